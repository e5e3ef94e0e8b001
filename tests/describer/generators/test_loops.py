import asyncio
import itertools
import re

from hypothesis import given
from hypothesis import strategies as st

from vasari.describer.generators.loops import LOOP_TOKENS, until_loop


def passed(pieces):
    async def source():
        for piece in pieces:
            yield piece

    async def collect():
        return [piece async for piece in until_loop(source())]

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(collect())


def words(text):
    return re.findall(r" ?\w+|\S", text)


def test_an_endless_loop_ends_after_its_first_turn_and_a_whole_sentence():
    opening, loop = " Boats lie on the sea.", " The sky is grey. Gulls fly over the sea."
    assert "".join(passed(itertools.chain(words(opening), itertools.cycle(words(loop))))) == opening + loop


def test_a_loop_inside_a_sentence_ends():
    assert "".join(passed(itertools.chain(words("It is"), itertools.cycle(words(" red,"))))) == "It is red,"


def test_a_name_may_be_given_twice():
    text = "Rembrandt Harmenszoon van Rijn made it. It is signed by Rembrandt Harmenszoon van Rijn"
    assert "".join(passed(words(text))) == text


@given(st.lists(st.sampled_from([" a", " b", ".", ""]), min_size=1, max_size=30), st.integers(1, 4))
def test_gives_a_prefix_and_cuts_only_where_there_is_a_long_repeat(turn, turns):
    pieces = turn * turns
    runs = [tuple(pieces[start : start + LOOP_TOKENS]) for start in range(len(pieces) - LOOP_TOKENS + 1)]
    kept = passed(pieces)
    assert kept == pieces[: len(kept)]
    assert (kept == pieces) == (len(set(runs)) == len(runs))
