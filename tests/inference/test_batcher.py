import asyncio

import numpy as np
import pytest

from vasari.inference.batcher import Batcher
from vasari.inference.model import ModelInfo


class Summer:
    """Adds up each row, records the shapes that it is given, and can be held or broken."""

    info = ModelInfo("summer", "1", "fp32")

    def __init__(self, concurrency=1):
        self.concurrency = concurrency
        self.shapes = []
        self.released = asyncio.Event()
        self.released.set()

    async def run(self, inputs):
        self.shapes.append(inputs["input_ids"].shape)
        await self.released.wait()
        if (inputs["input_ids"] < 0).any():
            raise RuntimeError("negative id")
        return {"sum": inputs["input_ids"].sum(axis=1), "length": inputs["attention_mask"].sum(axis=1)}

    def close(self):
        pass


def row(length, value=1):
    return {"input_ids": np.full(length, value)}


async def start(batcher, *rows):
    calls = [asyncio.create_task(batcher.run(inputs)) for inputs in rows]
    for _ in range(3):
        await asyncio.sleep(0)
    return calls


async def test_rows_of_one_bucket_share_runs_up_to_the_token_budget():
    model = Summer()
    batcher = Batcher(model, token_budget=256, bucket=64)
    results = await asyncio.gather(*(batcher.run(row(length, 2)) for length in range(40, 56)))
    assert model.shapes == [(4, 64)] * 4
    assert [(result["sum"], result["length"]) for result in results] == [(2 * n, n) for n in range(40, 56)]


async def test_a_row_has_the_same_width_alone_and_among_longer_ones():
    model = Summer()
    batcher = Batcher(model, token_budget=512, bucket=8)
    await batcher.run(row(5))
    await asyncio.gather(batcher.run(row(5)), batcher.run(row(30)), batcher.run(row(7)))
    assert model.shapes == [(1, 8), (2, 8), (1, 32)]


async def test_a_row_past_the_budget_runs_alone():
    assert (await Batcher(Summer(), token_budget=8).run(row(100)))["sum"] == 100


async def test_waiting_rows_are_shared_between_the_workers():
    model = Summer(concurrency=2)
    model.released.clear()
    calls = await start(Batcher(model, token_budget=512), row(4), row(4))
    assert model.shapes == [(1, 4), (1, 4)]
    model.released.set()
    await asyncio.gather(*calls)


async def test_cancelled_rows_never_reach_the_model():
    model = Summer()
    model.released.clear()
    running, dropped, kept = await start(Batcher(model, token_budget=512), row(1), row(2), row(3))
    running.cancel()
    dropped.cancel()
    model.released.set()
    assert (await kept)["sum"] == 3
    assert model.shapes == [(1, 1), (1, 3)]


async def test_a_fault_reaches_its_caller_and_the_next_call_succeeds():
    batcher = Batcher(Summer(), token_budget=512)
    with pytest.raises(RuntimeError, match="negative"):
        await batcher.run(row(3, -1))
    assert (await batcher.run(row(3)))["sum"] == 3


async def test_closing_leaves_no_caller_waiting():
    model = Summer()
    model.released.clear()
    batcher = Batcher(model, token_budget=512)
    calls = await start(batcher, row(1), row(2))
    batcher.close()
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [asyncio.CancelledError] * 2
