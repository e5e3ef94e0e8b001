"""Which sentences to read for a question, and in what order."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vasari.answerer.encoder import Vectors
from vasari.answerer.index import Index
from vasari.answerer.sentences import Range
from vasari.answerer.terms import DEFINITION, kinds_asked, words

# There is too little to skip in a text this short.
SHORT_TEXT_CHARS = 700

_TERM_WEIGHT = 0.4
_KIND_BONUS = 0.12
_NEIGHBOUR_WEIGHT = 0.1
_DEFINITION_BONUS = 0.2
_ROUND_CHARS = 360
# A question that names more things needs more sentences to confirm them, so past the first few, each of its
# terms that the text holds adds room.
_CHARS_PER_TERM = 180
_VAGUE_TERMS = 2
# A remainder smaller than this share of a round is read with it.
_SLACK = 0.6


def rounds(index: Index, question: str, question_vector: Vectors) -> Iterator[list[Range]]:
    """The pieces of text to read first, then those to read if the reader is still unsure."""
    if not len(index.sentences):
        return
    holders = [numbers for term in sorted(words(question)) if len(numbers := index.holding(term))]
    unread = np.argsort(-_relevance(index, question, question_vector, holders), kind="stable")
    places = index.places
    specific_terms = max(0, len(holders) - _VAGUE_TERMS)
    extra = _CHARS_PER_TERM * specific_terms
    for budget in (_ROUND_CHARS + extra, _ROUND_CHARS + 2 * extra):
        if not len(unread):
            return
        lengths = places[unread, 1] - places[unread, 0]
        spent = lengths.cumsum()
        # A sentence is taken when at least half of it fits.
        count = len(unread) if spent[-1] <= budget * (1 + _SLACK) else max(1, (spent - lengths / 2 <= budget).sum())
        yield _pieces(places, np.sort(unread[:count]))
        unread = unread[count:]


def _relevance(index: Index, question: str, vector: Vectors, holders: list[NDArray[np.uint32]]) -> NDArray[np.float64]:
    """Closeness in meaning, plus the share of the question's terms that a sentence holds, rare ones counting more."""
    cosines = index.cosines(vector)
    overlap = np.zeros(len(cosines))
    rarities = [np.log(1 + len(cosines) / len(numbers)) for numbers in holders]
    for numbers, rarity in zip(holders, rarities, strict=True):
        overlap[numbers] += rarity / max(sum(rarities), np.log(1 + len(cosines)))
    own = cosines + _TERM_WEIGHT * overlap
    # "He" and "it" point at the sentence before.
    padded = np.pad(own, 1, mode="edge")
    relevance: NDArray[np.float64] = own + _NEIGHBOUR_WEIGHT * (padded[:-2] + padded[2:])
    for kind in kinds_asked(question):
        relevance[index.holding(kind)] += _KIND_BONUS
    # The vaguer the question, the likelier it is about the work's main facts: where it is defined, or else the opening.
    relevance[next(iter(index.holding(DEFINITION)), 0)] += _DEFINITION_BONUS / max(1, len(holders))
    return relevance


def _pieces(places: NDArray[np.int64], numbers: NDArray[np.intp]) -> list[Range]:
    """Neighbouring sentences become one piece, so that a wrong split cannot cut an answer in two."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return [(int(places[run[0], 0]), int(places[run[-1], 1])) for run in runs]
