"""Finds the field, of those that a curator published under their own label, that a question names."""

import re
from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz, process

from vasari.answerer.record.wording import is_yes_or_no, mask_title, tidy, words_of
from vasari.core.fields import PUBLIC_FIELDS

_FILLER = {
    "what",
    "which",
    "is",
    "was",
    "are",
    "were",
    "the",
    "a",
    "an",
    "of",
    "for",
    "it",
    "this",
    "by",
    "did",
    "does",
    "has",
    "have",
    "tell",
    "give",
    "show",
    "me",
    "about",
}
_SAME = {"when": "date", "year": "date", "where": "place", "location": "place", "made": "make", "no": "number"}
_PERSON = re.compile(r"(?:ers?|ors?|ists?|\bby)$")
_TYPO_SIMILARITY = 84


def _stems(words: Iterable[str]) -> set[str]:
    plain = (_SAME.get(word, word) for word in words if word not in _FILLER)
    return {re.sub(r"(?<=\w{3})(?:ation|er|or|ed|ing|e)?s?$", "", word) for word in plain}


def _names(asked: list[str], label: list[str]) -> bool:
    nearest = (process.extractOne(word, label, scorer=fuzz.ratio, score_cutoff=_TYPO_SIMILARITY) for word in asked)
    respelt = [match[0] if match else word for word, match in zip(asked, nearest, strict=True)]
    stems = _stems(word for word in respelt if word != "who")
    if not stems or stems != _stems(label):
        return False
    is_person = _PERSON.search(" ".join(label)) is not None
    return is_person if "who" in asked else not is_person or set(label) <= set(asked)


def named_field(question: str, fields: Mapping[str, str]) -> str | None:
    """The label whose words are the question's, no more and no fewer.

    "Frame maker" is named by "who made the frame", and not by "when was the frame made".
    """
    labels = [label for label in fields if label not in PUBLIC_FIELDS]
    if not labels:
        return None
    wording = tidy(mask_title(words_of(question), fields))
    if is_yes_or_no(wording):
        return None
    return next((label for label in labels if _names(wording.split(), tidy(words_of(label)).split())), None)
