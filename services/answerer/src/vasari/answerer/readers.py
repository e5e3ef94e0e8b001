"""Which reader takes which questions, and how sure it has to be."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from vasari.answerer.art import weights
from vasari.answerer.encoder import Vectors
from vasari.answerer.parity import load_reader
from vasari.answerer.reader import Reader
from vasari.answerer.settings import DEFAULT_READER, AnswererSettings


@dataclass(frozen=True)
class Role:
    """`steer` adjusts a question's embedding before sentences are ranked by it."""

    reader: Reader
    min_score: float
    steer: Callable[[Vectors], Vectors] = lambda vector: vector
    settles_close_calls: bool = False


async def load_roles(settings: AnswererSettings) -> tuple[Role, Role]:
    """For any text, and for an artwork's sheet. The adapter fits the default model only, so another does both."""
    if settings.reader != DEFAULT_READER:
        plain = Role(await load_reader(settings.reader, settings), settings.min_score, settles_close_calls=True)
        return plain, plain
    steering, calibration = weights.load_heads()
    reader, art_reader = await asyncio.gather(
        load_reader(DEFAULT_READER, settings),
        load_reader(DEFAULT_READER, settings, weights.ADAPTER, calibration.decode),
    )
    return Role(reader, settings.min_score, settles_close_calls=True), Role(
        art_reader, settings.min_art_score, steering
    )
