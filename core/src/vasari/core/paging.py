"""Page sizes and tokens, as every list call takes them."""

from dataclasses import dataclass
from typing import Self

from vasari.core.errors import InvalidInput

DEFAULT_SIZE = 20
MAX_SIZE = 200


@dataclass(frozen=True)
class Page:
    size: int
    start: int

    @classmethod
    def of(cls, size: int, token: str) -> Self:
        if size < 0:
            raise InvalidInput("page_size cannot be negative.")
        if token and not (token.isdecimal() and len(token) < 16):
            raise InvalidInput("page_token is not one that an earlier page gave.")
        return cls(min(size or DEFAULT_SIZE, MAX_SIZE), int(token or 0))
