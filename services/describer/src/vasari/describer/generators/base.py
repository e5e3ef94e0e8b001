"""What every text generator takes and gives."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Prompt:
    text: str
    picture: bytes | None = field(default=None, repr=False)  # an upright sRGB JPEG, see vasari.core.pictures
    greedy: bool = False  # plain greedy decoding, as the paper methods need
    max_tokens: int | None = None  # in place of the configured limit


@dataclass(frozen=True, slots=True)
class Finished:
    text: str  # the pieces joined and stripped; never blank
    model: str
    prompt_tokens: int = 0  # both counts are 0 where a server reports none
    completion_tokens: int = 0
    saw_picture: bool = False
    truncated: bool = False  # stopped by the token limit
    dropped: tuple[str, ...] = ()  # what the model would not take: "temperature", "picture"


class Generator(Protocol):
    model: str
    embedded: bool

    def stream(self, prompt: Prompt) -> AsyncGenerator[str | Finished, None]:
        """Yield pieces of text and then one Finished, within the current call's deadline.

        Raises the classes in vasari.core.errors. Closing or cancelling the stream stops the work.
        """

    async def close(self) -> None: ...
