import asyncio

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.evaluation import bootstrap, in_order


def mean(totals):
    return totals[1:] / totals[0]


def test_an_interval_agrees_with_the_normal_approximation():
    rows = np.column_stack([np.ones(400), np.arange(400) % 2])
    assert bootstrap(rows, mean, seed=0) == [pytest.approx([0.451, 0.549], abs=0.006)]


@given(st.lists(st.integers(0, 100), min_size=1, max_size=20), st.integers(0, 9))
def test_an_interval_repeats_and_stays_within_the_values(values, seed):
    rows = np.column_stack([np.ones(len(values)), values])
    [(low, high)] = intervals = bootstrap(rows, mean, seed)
    assert min(values) <= low <= high <= max(values)
    assert intervals == bootstrap(rows, mean, seed)


async def test_outcomes_keep_their_order():
    async def slower_at_first(number):
        await asyncio.sleep((5 - number) / 200)
        return number

    assert [number async for number in in_order(range(5), slower_at_first, 3)] == [0, 1, 2, 3, 4]
