"""More questions from the labelled ones: as people type them, and as a sheet cannot answer them."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from vasari.answerer.art.training.labels import Label
from vasari.answerer.record.questions import read_templates
from vasari.answerer.record.router import OFF_TOPIC
from vasari.answerer.terms import words

_THE_WORK = re.compile(r"\b(?:the|this) (?:painting|picture|work|artwork)\b", re.IGNORECASE)
# A word that many questions use, such as "background", does not tie a question to its own work.
_RARE_SHARE = 0.001


def retyped(label: Label, chance: random.Random) -> str:
    question = label.question
    if label.is_aqua:
        return question if chance.random() < 0.9 else f"{question.capitalize()}?"
    if chance.random() < 0.4:
        name = chance.choice(["it", "this", "the painting", "this picture", "the work", label.title.partition(" (")[0]])
        question = _THE_WORK.sub(lambda _: name, question)
    if chance.random() < 0.1 and len(question) > 4:
        at = chance.randrange(1, len(question) - 2)
        slips = (question[at + 1], question[at + 1] + question[at], question[at] + question[at : at + 2])
        question = question[:at] + chance.choice(slips) + question[at + 2 :]
    if chance.random() < 0.5:
        return question
    if question.islower():
        return f"{question[0].upper()}{question[1:].rstrip('?')}?"
    return question.lower().rstrip("?")


def misdirected(labels: Sequence[Label], count: int, chance: random.Random) -> list[Label]:
    """Questions put to another work, whose sheet lacks both their answer and something particular that they name."""
    uses = Counter(word for label in labels for word in words(label.question))
    held = {text: words(text) for text in {label.text for label in labels}}
    wordings = Counter(frozenset(words(label.question)) for label in labels)
    own = [label for label in labels if label.verdict is not None and wordings[frozenset(words(label.question))] == 1]
    found: list[Label] = []
    while len(found) < count:
        asked = chance.choice(own)
        particular = {
            word for word in words(asked.question) & held[asked.text] if uses[word] <= _RARE_SHARE * len(labels) + 1
        }
        # Of a few sheets, the one that shares most words tempts the reader most.
        rivals = chance.sample(labels, chance.choice((1, 8)))
        other = max(rivals, key=lambda label: len(words(asked.question) & held[label.text]))
        if particular - held[other.text] and asked.answer not in other.text:
            found.append(replace(asked, work=other.work, text=other.text, verdict=None, start=0, end=0))
    return found


def off_topic(labels: Sequence[Label], count: int, chance: random.Random) -> list[Label]:
    templates = [template for template in read_templates() if template.route == OFF_TOPIC]
    return [
        replace(label, question=chance.choice(chance.choice(templates).questions), verdict=None, start=0, end=0)
        for label in chance.choices(labels, k=count)
    ]
