"""The trained classifier: one hidden layer over a sentence embedding and hashed word n-grams."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("weights.npz")
BUCKETS = 4096
_UNFAMILIAR = "?"
_LAYERS = ("from_embedding", "from_ngrams", "hidden_bias", "to_routes", "route_bias")

Floats = NDArray[np.float32]


def ngram_buckets(wording: str, familiar: Collection[str]) -> list[int]:
    """Unfamiliar words share one token, so "how big is the giraffe" is learnt from "how big is the unicorn"."""
    words = [word if word in familiar else _UNFAMILIAR for word in wording.split()]
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *words, "$"])]
    with_opening = [f"{words[0]}+{word}" for word in words[1:]]
    return [zlib.crc32(ngram.encode()) % BUCKETS for ngram in {*words, *pairs, *with_opening}]


@dataclass(frozen=True)
class Model:
    routes: list[str]
    # Every wording in the question data, with its route. These need no model run.
    known: dict[str, str]
    # The words of the question data, most frequent first.
    question_words: list[str]
    # Words that are never taken for typos.
    english: list[str]
    from_embedding: Floats
    from_ngrams: Floats
    hidden_bias: Floats
    to_routes: Floats
    route_bias: Floats

    def probabilities(self, embedding: Floats, buckets: list[int]) -> Floats:
        hidden = embedding @ self.from_embedding + self.from_ngrams[buckets].sum(axis=0) + self.hidden_bias
        logits = np.maximum(hidden, 0) @ self.to_routes + self.route_bias
        probabilities: Floats = np.exp(logits - np.logaddexp.reduce(logits))
        return probabilities

    def save(self, path: Path) -> None:
        words = {
            "routes": self.routes,
            "known": sorted(f"{route}:{wording}" for wording, route in self.known.items()),
            "question_words": self.question_words,
            "english": self.english,
        }
        arrays = {name: np.frombuffer("\n".join(lines).encode(), np.uint8) for name, lines in words.items()}
        layers = {name: getattr(self, name).astype(np.float16) for name in _LAYERS}
        np.savez_compressed(path, allow_pickle=False, **arrays, **layers)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        with np.load(path) as arrays:

            def lines(name: str) -> list[str]:
                return bytes(arrays[name]).decode().split("\n")

            return cls(
                lines("routes"),
                {wording: route for route, wording in (line.split(":") for line in lines("known"))},
                lines("question_words"),
                lines("english"),
                *(arrays[name].astype(np.float32) for name in _LAYERS),
            )
