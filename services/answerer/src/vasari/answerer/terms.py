"""What a question and a sentence can be seen to share without a model: words, and kinds of fact."""

import re
import zlib
from dataclasses import dataclass

from vasari.core.text import fold

_STEM_LETTERS = 5
_FUNCTION_WORDS = frozenset(
    """
    a about an and are as at be been by can could did do does for from had has have he her his how i in is it its many
    me much of on or she that the their there these they this to was we were what whats when where which who whom whose
    why will with would you
    """.split()  # noqa: SIM905
)
# Visitors say these for "it", so they tell nothing about which sentence is meant.
_THE_WORK = frozenset({"painting", "picture", "artwork", "work"})


@dataclass(frozen=True)
class _Kind:
    """A kind of fact that embeddings miss, as "when" has little in common with "1641"."""

    asked: re.Pattern[str]
    told: re.Pattern[str]


def _kind(asked: str, told: str) -> _Kind:
    return _Kind(re.compile(rf"\b(?:{asked})\b"), re.compile(rf"\b(?:{told})\b"))


_KINDS = {
    "<maker>": _kind("author|artist|painter|who (?:painted|made|created)", "artist|painter|master|paint(?:ed|ing) by"),
    "<date>": _kind("when|years?|dated?|century|period", r"1\d{3}s?|20[0-2]\ds?|century"),
    "<holder>": _kind("where|museum|owns", r"mus(?:eum|eo|ee)|galler(?:y|ia|ie)|collection|housed|hangs|church"),
    "<size>": _kind("big|large|size|dimensions?|tall|wide", r"\d*cm|centimet\w+|metres|meters|inches|feet|measur\w+"),
    "<colour>": _kind("colou?rs?", "black|white|red|green|blue|yellow|brown|gr[ae]y|gold|golden|pink|purple|orange"),
}
_DEFINES = re.compile(r"\b(?:is|was) (?:an?|one of|the)\b.{0,150}?\b(?:by|artist|painter|master)\b")


def _hash(term: str) -> int:
    return zlib.crc32(term.encode())


# Marks a sentence like "X is a painting by Y", which holds the facts most asked for and few of a question's words.
DEFINITION = _hash("<definition>")


def words(text: str) -> set[int]:
    """Hashes of the content words' first letters, so that "restored" meets "restoration"."""
    content = (word for word in fold(text).split() if word not in _FUNCTION_WORDS and word not in _THE_WORK)
    return {_hash(word.removesuffix("s")[:_STEM_LETTERS]) for word in content}


def kinds_asked(question: str) -> list[int]:
    folded = fold(question)
    return [_hash(name) for name, kind in _KINDS.items() if kind.asked.search(folded)]


def sentence_terms(sentence: str) -> set[int]:
    folded = fold(sentence)
    kinds = {_hash(name) for name, kind in _KINDS.items() if kind.told.search(folded)}
    return words(sentence) | kinds | ({DEFINITION} if _DEFINES.search(folded) else set())
