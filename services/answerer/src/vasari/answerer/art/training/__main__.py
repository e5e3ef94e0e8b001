"""Trains the art reader and writes its weights into the package. It takes an hour on two cores."""

import argparse
import asyncio
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForQuestionAnswering

from vasari.answerer.art import weights
from vasari.answerer.art.decoding import choose
from vasari.answerer.art.training.calibration import fit_calibration
from vasari.answerer.art.training.dataset import Dataset, widened
from vasari.answerer.art.training.fit import Row, fit, forward
from vasari.answerer.art.training.labels import Label, aqua_labels, written_labels
from vasari.answerer.extractor import Extractor
from vasari.answerer.index import Index
from vasari.answerer.settings import DEFAULT_READER, AnswererSettings
from vasari.answerer.windows import Windower
from vasari.inference.adapter import AdaptedReader
from vasari.inference.hub import ModelSource

RANK, LEARNING_RATE = 24, 7e-4


async def _embedded(labels: list[Label]) -> tuple[Dataset, Windower]:
    extractor = await Extractor.load(AnswererSettings.load(reader=DEFAULT_READER))
    texts, questions = list({label.text for label in labels}), list({label.question for label in labels})
    built = zip(texts, await asyncio.gather(*map(extractor.build_index, texts)), strict=True)
    indexes = {text: index for text, data in built if (index := Index.parse(data, text))}
    vectors = dict(zip(questions, await extractor.encoder.embed(questions, remember=False), strict=True))
    extractor.close()
    return Dataset(labels, indexes, vectors), extractor.reader.windower


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with artpedia.json, aqua_val.json and semart_val.csv")
    parser.add_argument("--share", type=float, default=0.18, help="how much of the rows to train on, up to 1")
    arguments = parser.parse_args()
    data = arguments.data
    labels = written_labels(data / "artpedia.json") + aqua_labels(data / "aqua_val.json", data / "semart_val.csv")
    dataset, windower = asyncio.run(_embedded(widened(labels)))
    steering = dataset.steering()

    source = ModelSource.parse(DEFAULT_READER)
    reader = AutoModelForQuestionAnswering.from_pretrained(
        source.name, revision=source.revision, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    model, rows = AdaptedReader(reader, RANK), dataset.rows(steering, windower)
    fit(model, [rows[int(at)] for at in np.linspace(0, len(rows) - 1, int(len(rows) * arguments.share))], LEARNING_RATE)

    held_out, choices = dataset.held_out(steering, windower), []
    with torch.inference_mode():
        for _, window in held_out:
            outputs = forward(model, [Row(window.inputs["input_ids"], 0, 0, 0)])
            choices += choose(window, {name: logits[0].cpu().numpy() for name, logits in outputs.items()}, 1)
    model.save(weights.ADAPTER)
    weights.save_heads(steering, fit_calibration([label for label, _ in held_out], choices))


if __name__ == "__main__":
    main()
