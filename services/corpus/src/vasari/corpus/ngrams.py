"""The n-grams of many texts, counted in a few array operations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Ngrams:
    """One entry for each distinct n-gram of each text. N-grams are numbered from 0 to below `kinds`."""

    text: Integers
    gram: Integers
    times: Integers
    kinds: int


def numbered(texts: Sequence[Sequence[str]]) -> list[list[int]]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    return [[numbers[token] for token in text] for text in texts]


def count_ngrams(texts: Sequence[Sequence[int]], longest: int) -> Iterator[Ngrams]:
    """The unigrams, then the bigrams, and so on. Tokens are numbers, as `numbered` gives them."""
    tokens = np.array([token for text in texts for token in text], dtype=np.int64)
    text_of = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    ends = np.cumsum([len(text) for text in texts])[text_of]
    starts, grams = np.arange(len(tokens)), np.zeros_like(tokens)
    for offset in range(longest):
        fits = starts + offset < ends[starts]
        starts = starts[fits]
        # An n-gram is a shorter one and a token. Numbering them afresh keeps the products small.
        distinct, grams = np.unique(grams[fits] * len(tokens) + tokens[starts + offset], return_inverse=True)
        kinds = max(len(distinct), 1)
        entries, times = np.unique(text_of[starts] * kinds + grams, return_counts=True)
        yield Ngrams(entries // kinds, entries % kinds, times, kinds)
