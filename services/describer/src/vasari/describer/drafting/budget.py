"""A job's tokens. The most that a request can cost is set aside, durably, before it is sent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from vasari.core.errors import Exhausted
from vasari.core.jobs.runner import Run
from vasari.describer.generators import Prompt

PICTURE_SIDE = 768
_PICTURE_TOKENS = 1500
_TEMPLATE_TOKENS = 50


@dataclass
class Charge:
    """It stays at the worst case unless the caller learns better."""

    tokens: int


class Budget:
    def __init__(self, run: Run, limit: int) -> None:
        self._run, self._limit, self._counts = run, limit, run.checkpoint
        self._counts.setdefault("tokens", 0)
        # What this server has charged beyond the worst case, as some do for pictures and system prompts.
        self._counts.setdefault("surcharge", 0)
        self._settled = asyncio.Condition()
        self._open = 0
        self._priced: set[bool] = set()

    @asynccontextmanager
    async def spending(self, prompt: Prompt, reply_tokens: int) -> AsyncIterator[Charge]:
        # No token is shorter than a byte.
        has_picture = bool(prompt.picture)
        worst = len(prompt.text.encode()) + _TEMPLATE_TOKENS + _PICTURE_TOKENS * has_picture + reply_tokens

        def fits() -> bool:
            return bool(self._counts["tokens"] + worst + self._counts["surcharge"] <= self._limit)

        async with self._settled:
            # Until one request of its sort has shown the price, a request goes alone.
            await self._settled.wait_for(lambda: not self._open or (fits() and has_picture in self._priced))
            reserved = worst + self._counts["surcharge"]
            if not fits():
                raise Exhausted(
                    f"The budget of {self._limit:,} tokens is spent: {self._counts['tokens']:,} are used, and the next "
                    f"draft may take {reserved:,}. Go on with `vasari jobs resume {self._run.job.id} --budget TOKENS`.",
                    reason="TOKEN_BUDGET",
                )
            self._counts["tokens"] += reserved
            self._open += 1
        charge = Charge(reserved)
        try:
            await self._run.save()
            yield charge
            self._priced.add(has_picture)
        finally:
            self._counts["tokens"] += charge.tokens - reserved
            self._counts["surcharge"] = max(self._counts["surcharge"], charge.tokens - worst)
            self._open -= 1
            async with self._settled:
                self._settled.notify_all()
