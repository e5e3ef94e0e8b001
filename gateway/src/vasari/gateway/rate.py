"""A token bucket for each caller."""

import time

from vasari.core.errors import Exhausted

_BURST_SECONDS = 2


class RateLimiter:
    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, caller: str, per_second: float) -> None:
        now, capacity = time.monotonic(), max(1, per_second * _BURST_SECONDS)
        tokens, counted_at = self._buckets.get(caller, (capacity, now))
        tokens = min(capacity, tokens + (now - counted_at) * per_second)
        if tokens < 1:
            raise Exhausted(f"This key may make {per_second:g} calls a second. Slow down.", reason="RATE_LIMITED")
        self._buckets[caller] = (tokens - 1, now)
