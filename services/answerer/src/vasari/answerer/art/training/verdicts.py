"""Yes and no questions made from ones with short answers: with the work's own answer, and with another work's."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from vasari.answerer.art.decoding import NO, SPAN, YES
from vasari.answerer.art.training.labels import Label
from vasari.answerer.terms import words

_LONGEST_ANSWER_WORDS = 5
_PREPOSITION = re.compile(r"^(?:in|at|by|for|from|on) ", re.IGNORECASE)
# A question, and the ways to ask whether @ is its answer. Only questions with one answer can be denied by another.
_FORMS = {
    r"who (?:painted|made|created) (?:it|this.*|the painting)|(?:who is|.*name of) the (?:author|artist|painter)": (
        "is it by @",
        "did @ paint it",
        "was it painted by @",
        "is @ the artist",
        "is this a work of @",
    ),
    r"who (commissioned|ordered) (.+)": (r"was \2 \1 by @", r"was it @ who \1 \2"),
    r"(?:when|(?:in )?(?:what|which) year) (was|did|were) (.+)": (r"\1 \2 in @",),
    r"(?:where|in (?:what|which) (?:museum|city|collection)) is (it|this|the painting)( now| kept| held| housed)?": (
        r"is \1\2 in @",
        r"does \1 hang in @",
        r"can i see \1 at @",
    ),
    r"(?:what|which) colou?r (is|are) (.+)": (r"\1 \2 @",),
    r"how many (\w+) (?:are|can|do) .+": (r"are there @ \1", r"does it show @ \1"),
    r"what (is|are) (.+ (?:holding|wearing|carrying|playing|sitting on))": (r"\1 \2 @",),
    r"what (does) (.+ (?:hold|wear|carry))": (r"\1 \2 @",),
    r"who is (?:the (?:sitter|man|woman|model)|portrayed|depicted|this (?:man|woman))": (
        "is it a portrait of @",
        "does it portray @",
        "is this @",
    ),
    r"(?:what|which) (?:technique|medium|material)s?\b.*": ("is it @", "was it done in @", "is the technique @"),
}


def verdicts_from(labels: Sequence[Label], chance: random.Random) -> list[Label]:
    groups: dict[str, list[tuple[Label, re.Match[str]]]] = defaultdict(list)
    for label in labels:
        if label.verdict == SPAN and not label.is_aqua and len(label.answer.split()) <= _LONGEST_ANSWER_WORDS:
            for pattern in _FORMS:
                if match := re.fullmatch(pattern, label.question.lower().rstrip("?")):
                    groups[pattern].append((label, match))
    made = []
    for pattern, group in groups.items():
        for label, match in group:
            rival = chance.choice(group)[0].answer
            if words(rival) - words(label.text) and not words(rival) & words(label.answer):
                for verdict, answer in ((YES, label.answer), (NO, rival)):
                    question = match.expand(chance.choice(_FORMS[pattern])).replace("@", _PREPOSITION.sub("", answer))
                    made.append(replace(label, question=f"{question[0].upper()}{question[1:]}?", verdict=verdict))
    return made
