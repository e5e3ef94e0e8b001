"""Fits the score to the share of held-out answers that are right."""

from collections.abc import Sequence

import torch

from vasari.answerer.art.decoding import SPAN, Calibration, Choice
from vasari.answerer.art.training.labels import Label
from vasari.answerer.evaluation import Example, score


def is_right(label: Label, choice: Choice) -> bool:
    if label.verdict != choice.verdict:
        return False
    return (
        label.verdict != SPAN
        or score(Example("", "", "", (label.answer,)), label.text[choice.start : choice.end]).right
    )


def fit_calibration(labels: Sequence[Label], choices: Sequence[Choice]) -> Calibration:
    signs = torch.tensor([(choice.presence, choice.agreement, choice.certainty) for choice in choices]).float()
    right = torch.tensor([float(is_right(*pair)) for pair in zip(labels, choices, strict=True)])
    slopes, offsets = torch.ones(3, requires_grad=True), torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.Adam([slopes, offsets], 0.02)
    for _ in range(500):
        probability = (signs * slopes + offsets).sigmoid().prod(dim=1)
        torch.nn.functional.binary_cross_entropy(probability, right).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        optimiser.zero_grad()
    return Calibration(slopes.detach().double().numpy(), offsets.detach().double().numpy())
