"""Fits the adapter to tokenised windows, on a GPU where there is one."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from vasari.inference.adapter import AdaptedReader

BATCH = 12


class Row(NamedTuple):
    """The tokens at which the answer starts and ends. Both are 0 where the window holds none."""

    ids: NDArray[np.int64]
    start: int
    end: int
    verdict: int


def forward(model: AdaptedReader, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    device = model.spans.weight.device
    ids = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(row.ids) for row in rows], True, 1).to(device)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(row.ids) for row in rows])[:, None]
    mask = mask.to(device)
    with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
        outputs = {name: logits.float() for name, logits in model(ids, mask.long()).items()}
    return {name: logits.masked_fill(~mask, -1e4) if logits.ndim == 2 else logits for name, logits in outputs.items()}


def _loss(model: AdaptedReader, rows: Sequence[Row]) -> torch.Tensor:
    outputs = forward(model, rows)
    starts, ends, verdicts = torch.tensor([row[1:] for row in rows], device=model.spans.weight.device).T
    verdict_logits = outputs["verdict_logits"][torch.arange(len(rows)), starts]
    verdict_loss = (cross_entropy(verdict_logits, verdicts, reduction="none") * (starts > 0)).mean()
    loss: torch.Tensor = (
        cross_entropy(outputs["start_logits"], starts) + cross_entropy(outputs["end_logits"], ends) + 2 * verdict_loss
    )
    return loss


def fit(model: AdaptedReader, rows: Sequence[Row], learning_rate: float) -> None:
    """One pass, since the rows already hold each question in several forms."""
    chance = random.Random(0)
    by_length = sorted(rows, key=lambda row: len(row.ids) * chance.uniform(0.7, 1.3))
    batches = [by_length[first : first + BATCH] for first in range(0, len(rows), BATCH)]
    chance.shuffle(batches)
    model.to("cuda" if torch.cuda.is_available() else "cpu").train()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, learning_rate, weight_decay=0.0)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / len(batches)))
    for batch in batches:
        _loss(model, batch).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.eval()
