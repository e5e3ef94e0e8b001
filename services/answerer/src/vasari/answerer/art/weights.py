"""The trained files that ship in the package. CARD.md says what they were trained on."""

from pathlib import Path

import numpy as np

from vasari.answerer.art.decoding import Calibration
from vasari.answerer.art.ranking import Steering

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_HEADS = Path(__file__).with_name("heads.npz")


def load_heads() -> tuple[Steering, Calibration]:
    with np.load(_HEADS) as stored:
        steering = Steering(*(stored[name].astype(np.float32) for name in ("down", "up", "prior")))
        return steering, Calibration(stored["slopes"], stored["offsets"])


def save_heads(steering: Steering, calibration: Calibration) -> None:
    halved = {name: value.astype(np.float16) for name, value in vars(steering).items()}
    np.savez(_HEADS, **halved, **vars(calibration))
