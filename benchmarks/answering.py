"""Speed and F1 of first-time questions on Artpedia sheets, beside peers that read the whole sheet.

    python benchmarks/answering.py DATA

DATA holds artpedia.json and artpedia_qa.jsonl. Run it on a quiet machine.
"""

import argparse
import asyncio
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from vasari.answerer.answerer import Answerer
from vasari.answerer.decoding import decode
from vasari.answerer.evaluation import Answer, Example, evaluate, sample, score
from vasari.answerer.extractor import Passage
from vasari.answerer.reader import Reader
from vasari.answerer.settings import AnswererSettings
from vasari.answerer.windows import Windower
from vasari.core.logs import configure_logs
from vasari.inference.hub import ModelSource
from vasari.inference.model import ModelInfo
from vasari.inference.runtime import OnnxModel
from vasari.inference.text_models import export_text_model

# Windows are sorted by length first, so that these batches hold almost no padding.
TORCH_BATCH = 8
WARM_UP = Example("", "Who gilded the frame?", "The frame was gilded by Ilse Marrow. " * 30, ())


class Measured(NamedTuple):
    seconds: float
    f1: float
    tokens: int


def read_artpedia(folder: Path) -> list[Example]:
    works = json.loads((folder / "artpedia.json").read_bytes())
    sheets = {key: " ".join(work["visual_sentences"] + work["contextual_sentences"]) for key, work in works.items()}
    rows = map(json.loads, (folder / "artpedia_qa.jsonl").read_bytes().splitlines())
    return [Example(str(row["id"]), row["question"], sheets[row["artpedia_id"]], (row["answer"],)) for row in rows]


async def timed(examples: list[Example], answer: Answer, tokens_run: Callable[[], int]) -> Measured:
    await answer(WARM_UP.question, WARM_UP.context)
    before, started = tokens_run(), time.perf_counter()
    report = await evaluate(examples, answer)
    return Measured(time.perf_counter() - started, report.f1, tokens_run() - before)


async def vasari(settings: AnswererSettings, examples: list[Example]) -> tuple[Measured, Measured]:
    """As Ask answers, and with the peers' own weights."""
    answerer = await Answerer.load(settings)
    extractor = answerer.extractor
    sheets = list({example.context for example in examples})
    started = time.perf_counter()
    indexes = dict(zip(sheets, await asyncio.gather(*map(extractor.build_index, sheets)), strict=True))
    each, size = (time.perf_counter() - started) / len(sheets), sum(map(len, indexes.values())) / len(sheets)
    print(f"Indexing {len(sheets)} sheets, once: {1000 * each:.0f} ms and {size / 1000:.1f} kB a sheet.\n")

    def passages(question: str, sheet: str) -> list[Passage]:
        # A wording that recurs on another sheet is a first-time question too.
        extractor.encoder.recent.pop(question, None)
        return [Passage(sheet, indexes.get(sheet, b""))]

    async def ask(question: str, sheet: str) -> str:
        return (
            (await answerer.answer(question, passages(question, sheet), fields={}, always_answer=True)).answers[0].text
        )

    async def extract(question: str, sheet: str) -> str:
        return (await extractor.extract(question, passages(question, sheet), always_answer=True))[0].text

    return (
        await timed(examples, ask, lambda: extractor.art_reader.batcher.tokens_run),
        await timed(examples, extract, lambda: extractor.reader.batcher.tokens_run),
    )


async def plain_int8(settings: AnswererSettings, examples: list[Example]) -> Measured:
    """ONNX Runtime's own dynamic quantisation, with the options that keep F1, and one run per core."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    export = export_text_model(settings.cache, ModelSource.parse(settings.reader), "reader")
    graph = onnx.load(export.folder / "fp32.onnx")
    graph.graph.ClearField("value_info")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        quantize_dynamic(graph, path, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"])
        model = OnnxModel(path, ModelInfo(export.name, export.revision, "int8"), concurrency=settings.cores)
    reader = Reader(export, model, settings)

    async def answer(question: str, sheet: str) -> str:
        found = await reader.read(reader.windower.question_ids(question), sheet, [(0, len(sheet))], top_k=1)
        best = max(found, key=lambda candidate: candidate.score)
        return sheet[best.start : best.end]

    return await timed(examples, answer, lambda: reader.batcher.tokens_run)


async def pytorch(settings: AnswererSettings, examples: list[Example]) -> Measured:
    """The same windows and decoding, with every question known ahead so that batches are as good as they can be."""
    import torch
    from transformers import AutoModelForQuestionAnswering

    export = export_text_model(settings.cache, ModelSource.parse(settings.reader), "reader")
    windower = Windower(export.tokenizer(), settings.reader_window, token_types=export.takes_token_types)
    model = AutoModelForQuestionAnswering.from_pretrained(export.name, revision=export.revision).eval()
    torch.set_num_threads(settings.cores)

    @torch.inference_mode()
    def read(examples: list[Example]) -> tuple[dict[tuple[str, str], str], int]:
        windows = [
            (example, window)
            for example in examples
            for window in windower.windows(
                windower.question_ids(example.question), example.context, [(0, len(example.context))]
            )
        ]
        windows.sort(key=lambda pair: len(pair[1].inputs["input_ids"]))
        found, tokens = [], 0
        for first in range(0, len(windows), TORCH_BATCH):
            batch = windows[first : first + TORCH_BATCH]
            rows = [
                {**window.inputs, "attention_mask": np.ones_like(window.inputs["input_ids"])} for _, window in batch
            ]
            inputs = {
                name: torch.nn.utils.rnn.pad_sequence([torch.from_numpy(row[name]) for row in rows], batch_first=True)
                for name in rows[0]
            }
            output = model(**inputs)
            tokens += inputs["input_ids"].numel()
            for (example, window), starts, ends in zip(batch, output.start_logits, output.end_logits, strict=True):
                logits = {"start_logits": starts.numpy(), "end_logits": ends.numpy()}
                found += [(example, candidate) for candidate in decode(window, logits, 1)]
        found.sort(key=lambda pair: pair[1].score)
        return {(asked.question, asked.context): asked.context[best.start : best.end] for asked, best in found}, tokens

    read([WARM_UP])
    started = time.perf_counter()
    answers, tokens = read(examples)
    seconds = time.perf_counter() - started
    f1 = fmean(score(example, answers[example.question, example.context]).f1 for example in examples)
    return Measured(seconds, 100 * f1, tokens)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, help="ask only this many of the questions")
    arguments = parser.parse_args()
    configure_logs("info", as_json=False)
    settings = AnswererSettings.load()
    examples = read_artpedia(arguments.data)
    examples = sample(examples, arguments.sample or len(examples))

    asked, extracted = await vasari(settings, examples)
    results = {
        "Vasari, as Ask answers": asked,
        "Vasari, without the adapter": extracted,
        "ONNX Runtime int8, whole sheet": await plain_int8(settings, examples),
        "PyTorch fp32, whole sheet": (baseline := await pytorch(settings, examples)),
    }
    print(f"{len(examples)} questions on {settings.cores} cores, always answering.\n")
    print("| Path | Questions a second | Times PyTorch | F1 | Tokens a question |\n|---|---|---|---|---|")
    for name, (seconds, f1, tokens) in results.items():
        count = len(examples)
        print(
            f"| {name} | {count / seconds:.1f} | {baseline.seconds / seconds:.1f} | {f1:.1f} | {tokens / count:.0f} |"
        )


if __name__ == "__main__":
    asyncio.run(main())
