"""Something costly that is loaded at the first need."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Lazy(Generic[Value]):
    """Callers share one load, which outlives any that give up. A failed load is tried again by the next caller."""

    def __init__(self, load: Callable[[], Coroutine[Any, Any, Value]]) -> None:
        self.loaded: Value | None = None
        self._load = load
        self._loading: asyncio.Task[Value] | None = None

    async def get(self) -> Value:
        if self.loaded is not None:
            return self.loaded
        if self._loading is None or self._loading.done():
            self._loading = asyncio.create_task(self._keep())
        return await asyncio.shield(self._loading)

    def release(self) -> Value | None:
        """Give up a load in progress, and hand over what has been loaded for the caller to close."""
        if self._loading:
            self._loading.cancel()
        value, self.loaded, self._loading = self.loaded, None, None
        return value

    async def _keep(self) -> Value:
        self.loaded = await self._load()
        return self.loaded
