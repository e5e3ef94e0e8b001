"""Input that is refused before any model sees it."""

from collections.abc import Sequence

from vasari.core.errors import TooLarge
from vasari.core.questions import check_unicode

MAX_PASSAGES = 1000


def check_texts(texts: Sequence[str], max_chars: int) -> None:
    if len(texts) > MAX_PASSAGES:
        raise TooLarge(f"There are {len(texts):,} passages; the limit is {MAX_PASSAGES:,}. Join or drop some.")
    if (size := sum(map(len, texts))) > max_chars:
        raise TooLarge(
            f"The text has {size:,} characters; the limit is {max_chars:,}. Split it, or raise VASARI_MAX_TEXT_CHARS."
        )
    for text in texts:
        check_unicode("text", text)
