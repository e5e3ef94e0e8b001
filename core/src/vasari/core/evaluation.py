"""What every evaluation needs: a seeded sample, an orderly run, intervals, and what it takes to repeat it."""

import asyncio
import hashlib
import platform
import random
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from vasari.core.errors import InvalidInput

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Floats = NDArray[np.float64]

RESAMPLES = 1000
_PACKAGES = ("vasari", "numpy", "onnxruntime", "tokenizers")


def sample(items: Sequence[Item], size: int, seed: int = 0) -> list[Item]:
    """The same seed gives the same items, in their own order."""
    if size < 1:
        raise InvalidInput("A sample holds at least 1 example.")
    chosen = random.Random(seed).sample(range(len(items)), min(size, len(items)))
    return [items[position] for position in sorted(chosen)]


async def in_order(
    items: Iterable[Item], handle: Callable[[Item], Awaitable[Outcome]], concurrency: int
) -> AsyncGenerator[Outcome, None]:
    """Each item's outcome, in order, with up to `concurrency` running at once."""
    running: deque[asyncio.Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(asyncio.ensure_future(handle(item)))
            if len(running) == concurrency:
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


def bootstrap(rows: Floats, statistic: Callable[[Floats], Floats], seed: int) -> list[list[float] | None]:
    """The 95% percentile interval of each value that `statistic` makes from the sum of the rows.

    A row holds the counts of one independent unit, such as a painting. A value that is never defined gets None.
    """
    chance = np.random.default_rng(seed)
    weights = (np.bincount(chance.integers(len(rows), size=len(rows)), minlength=len(rows)) for _ in range(RESAMPLES))
    values = np.array([statistic(weight @ rows) for weight in weights])
    defined = (column[~np.isnan(column)] for column in values.T)
    return [np.percentile(column, [2.5, 97.5]).tolist() if len(column) else None for column in defined]


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error


def versions() -> dict[str, str]:
    installed = {name: found.version for name in _PACKAGES for found in distributions(name=name)}
    return {"python": platform.python_version(), **installed}
