"""Loads a reader, in int8 only if that answers as fp32 does on this very host. Integer kernels differ by processor."""

import asyncio
import hashlib
import json
from importlib.resources import files
from pathlib import Path

import numpy as np
import structlog

from vasari.answerer.decoding import Decoder, decode
from vasari.answerer.reader import Reader
from vasari.answerer.settings import AnswererSettings
from vasari.core.sentences import Range
from vasari.inference.cache import cached_export
from vasari.inference.hub import ModelSource
from vasari.inference.model import Model
from vasari.inference.text_models import Precision, export_text_model

MIN_AGREEMENT = 0.9

log = structlog.get_logger()


async def load_reader(
    name: str, settings: AnswererSettings, adapter: Path | None = None, decoder: Decoder = decode
) -> Reader:
    source = ModelSource.parse(name)
    export = await asyncio.to_thread(export_text_model, settings.cache, source, "reader", adapter)

    def load(precision: Precision) -> Reader:
        return Reader(export, export.model(precision, settings.cores), settings, decoder)

    reader = await asyncio.to_thread(load, settings.reader_precision)
    if settings.reader_precision == "fp32":
        return reader

    def measure(folder: Path) -> None:
        log.info("comparing int8 with fp32 on this processor; this happens once", model=source.name)
        share = asyncio.run(_agreement(load("int8"), load("fp32")))
        (folder / "agreement.json").write_text(json.dumps(share))

    recipe = f"parity-{await _fingerprint(reader.batcher.model, export.takes_token_types)}"
    verdict = await asyncio.to_thread(cached_export, settings.cache, source, recipe, measure)
    agreement = json.loads((verdict / "agreement.json").read_bytes())
    if agreement >= MIN_AGREEMENT:
        return reader
    log.warning("int8 disagrees with fp32 on this processor; using fp32", model=source.name, agreement=agreement)
    reader.close()
    return await asyncio.to_thread(load, "fp32")


async def _fingerprint(model: Model, takes_token_types: bool) -> str:
    """What the model computes here for a fixed input. Hosts that share a cache share a verdict only if it matches."""
    ids = np.arange(10, 26, dtype=np.int64)[None]
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
    outputs = await model.run(inputs | ({"token_type_ids": np.zeros_like(ids)} if takes_token_types else {}))
    return hashlib.sha256(outputs["start_logits"].tobytes()).hexdigest()[:12]


async def _agreement(*readers: Reader) -> float:
    """The share of 30 fixed questions to which the readers give the same answer. It closes them."""
    texts: dict[str, list[str]] = json.loads(files(__package__).joinpath("parity_questions.json").read_bytes())
    asked = [(question, text) for text, questions in texts.items() for question in questions]
    try:
        answers = [await asyncio.gather(*(_answer(reader, *pair) for pair in asked)) for reader in readers]
    finally:
        for reader in readers:
            reader.close()
    return sum(len(set(given)) == 1 for given in zip(*answers, strict=True)) / len(asked)


async def _answer(reader: Reader, question: str, text: str) -> Range | None:
    found = await reader.read(reader.windower.question_ids(question), text, [(0, len(text))], top_k=1)
    return next(((candidate.start, candidate.end) for candidate in found if candidate.score > 0.5), None)
