"""Small models that decode greedily fall into loops.

The reply is ended there. Forbidding repeats instead would make the model misspell a name the second time it writes it.
"""

from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator

LOOP_TOKENS = 20  # more than a title or a name that is fairly given twice


async def until_loop(pieces: AsyncIterator[str]) -> AsyncGenerator[str, None]:
    """Pass pieces on, holding back any run that repeats an earlier one, and stop if it grows to LOOP_TOKENS."""
    seen: list[str] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    runs: dict[int, int] = {}  # where an earlier copy of the latest pieces ends -> its length
    released = 0
    async for piece in pieces:
        runs = {place: runs.get(place - 1, 0) + 1 for place in places[piece]}
        places[piece].append(len(seen))
        seen.append(piece)
        repeated = max(runs.values(), default=0)
        if repeated == LOOP_TOKENS:
            seen = seen[: _end_of_sentence(seen, released)]
            break
        while released < len(seen) - repeated:
            yield seen[released]
            released += 1
    for piece in seen[released:]:
        yield piece


def _end_of_sentence(pieces: list[str], start: int) -> int:
    """A repeat often starts with the last words of a new sentence, which are kept."""
    ends = (end for end in range(start, len(pieces)) if "".join(pieces[:end]).rstrip().endswith((".", "!", "?")))
    return next(ends, start)
