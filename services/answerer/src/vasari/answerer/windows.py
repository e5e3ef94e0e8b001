"""Cuts text into the windows that a reader sees, keeping each token's place in the original."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers

from vasari.core.errors import TooLarge
from vasari.core.sentences import Range, stripped
from vasari.inference.model import Tensors

# Invisible characters that editors leave in text: soft hyphen, zero-width space, byte order mark.
_INVISIBLE = "[\u00ad\u200b\ufeff]"
_TOKEN = np.dtype(
    [("id", "i8"), ("start", "i8"), ("end", "i8"), ("piece", "i8"), ("opens_word", "?"), ("closes_word", "?")]
)


@dataclass(frozen=True)
class Window:
    """`tokens` are the text's tokens, as records of `_TOKEN`; in `inputs` they begin at `first`."""

    inputs: Tensors
    first: int
    tokens: NDArray[np.void]


class Windower:
    def __init__(self, tokenizer: Tokenizer, size: int, *, token_types: bool) -> None:
        self.max_question_tokens = size // 3
        self._size = size
        self._token_types = token_types
        self._tokenizer = tokenizer
        # Line ends, doubled spaces and decomposed accents must not change the answer. Offsets survive all this.
        tidy = [normalizers.Replace(Regex(_INVISIBLE), ""), normalizers.Replace(Regex(r"\s+"), " "), normalizers.NFC()]
        tokenizer.normalizer = normalizers.Sequence([*tidy, *filter(None, [tokenizer.normalizer])])

        # Each family of models has its own special tokens around the pair.
        pair = tokenizer.encode("a", "a")
        question_at, text_at = pair.sequence_ids.index(0), pair.sequence_ids.index(1)
        self._before = pair.ids[:question_at]
        self._between = pair.ids[question_at + pair.sequence_ids.count(0) : text_at]
        self._after = pair.ids[text_at + pair.sequence_ids.count(1) :]

    def question_ids(self, question: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(question.strip(), add_special_tokens=False).ids
        if len(ids) > self.max_question_tokens:
            raise TooLarge(f"The question has {len(ids)} tokens; the limit is {self.max_question_tokens}. Shorten it.")
        return ids

    def windows(self, question_ids: list[int], text: str, pieces: Sequence[Range]) -> list[Window]:
        """Overlapping windows that cover these pieces of the text, read one after another."""
        tokens = self._tokenise(text, pieces)
        head = np.array([*self._before, *question_ids, *self._between], np.int64)
        windows = []
        for first, last in overlapping(len(tokens), self._size - len(head) - len(self._after), self._size // 3):
            ids = np.concatenate([head, tokens["id"][first:last], np.array(self._after, np.int64)])
            inputs = {"input_ids": ids}
            if self._token_types:
                inputs["token_type_ids"] = (np.arange(len(ids)) >= len(head)).astype(np.int64)
            windows.append(Window(inputs, len(head), tokens[first:last]))
        return windows

    def _tokenise(self, text: str, pieces: Sequence[Range]) -> NDArray[np.void]:
        joined = " ".join(text[start:end] for start, end in pieces)
        # Unlike `encode`, this lets other threads run.
        encoding = self._tokenizer.encode_batch([joined], add_special_tokens=False)[0]
        tokens = np.zeros(len(encoding), _TOKEN)
        if not len(tokens):
            return tokens
        offsets = np.array(encoding.offsets)
        joined_starts = np.array([0, *accumulate(end - start + 1 for start, end in pieces)][:-1])
        piece = np.searchsorted(joined_starts, np.maximum(offsets[:, 1] - 1, 0), side="right") - 1
        bounds = np.array(pieces)[piece]
        in_text = (offsets - joined_starts[piece, None] + bounds[:, :1]).clip(bounds[:, :1], bounds[:, 1:])
        word_changes = np.diff(np.array(encoding.word_ids)) != 0
        visible = in_text[:, 0] < in_text[:, 1]
        tokens["id"], tokens["piece"] = encoding.ids, piece
        tokens["start"], tokens["end"] = in_text.T
        tokens["opens_word"] = np.r_[True, word_changes] & visible
        tokens["closes_word"] = np.r_[word_changes, True] & visible
        return tokens


def overlapping(length: int, room: int, overlap: int) -> Iterator[Range]:
    """Ranges of at most `room` that cover `length`, each sharing `overlap` with the one before."""
    step = room - min(overlap, room * 2 // 3)
    for start in range(0, length, step):
        yield start, min(start + room, length)
        if start + room >= length:
            return


def trimmed(text: str, start: int, end: int) -> Range:
    """The range without white space at its edges, and with the combining marks of its last letter."""
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    return stripped(text, start, end)
