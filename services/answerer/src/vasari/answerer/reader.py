"""One extractive QA model, reading the pieces of text that it is given."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from vasari.answerer.decoding import Candidate, decode
from vasari.answerer.sentences import Range
from vasari.answerer.settings import AnswererSettings
from vasari.answerer.windows import Window, Windower, trimmed
from vasari.core.errors import Misconfigured
from vasari.inference.batcher import Batcher
from vasari.inference.model import Model
from vasari.inference.text_models import TextExport

# Windows queued by one call at a time, so that a short question never waits behind a whole book.
_WINDOWS_AT_ONCE = 8


class Reader:
    def __init__(self, export: TextExport, model: Model, settings: AnswererSettings) -> None:
        if settings.reader_window > export.max_tokens:
            raise Misconfigured(
                f"Bad setting VASARI_READER_WINDOW: {export.name} reads at most {export.max_tokens} tokens at once."
            )
        self.windower = Windower(export.tokenizer(), settings.reader_window, token_types=export.takes_token_types)
        self.batcher = Batcher(model, token_budget=settings.batch_tokens)

    async def read(self, question_ids: list[int], text: str, pieces: Sequence[Range], top_k: int) -> list[Candidate]:
        """Up to `top_k` candidates from each window, with offsets into `text`."""
        windows = await asyncio.to_thread(self.windower.windows, question_ids, text, pieces)
        found: list[list[Candidate]] = []
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            some = windows[first : first + _WINDOWS_AT_ONCE]
            found += await asyncio.gather(*(self._read_window(window, top_k) for window in some))
        places = ((candidate, *trimmed(text, candidate.start, candidate.end)) for candidate in chain(*found))
        return [replace(candidate, start=start, end=end) for candidate, start, end in places if start < end]

    async def _read_window(self, window: Window, top_k: int) -> list[Candidate]:
        outputs = await self.batcher.run(window.inputs)
        return decode(window, outputs["start_logits"], outputs["end_logits"], top_k)
