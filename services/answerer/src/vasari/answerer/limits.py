"""Input that is refused before any model sees it."""

from collections.abc import Sequence

from vasari.core.errors import InvalidInput, TooLarge

MAX_QUESTION_CHARS = 2000
MAX_PASSAGES = 1000


def check_question(question: str) -> None:
    if not question.strip():
        raise InvalidInput("The question is empty.")
    if len(question) > MAX_QUESTION_CHARS:
        raise TooLarge(f"The question has {len(question):,} characters; the limit is {MAX_QUESTION_CHARS:,}.")
    _check_unicode("question", question)


def check_texts(texts: Sequence[str], max_chars: int) -> None:
    if len(texts) > MAX_PASSAGES:
        raise TooLarge(f"There are {len(texts):,} passages; the limit is {MAX_PASSAGES:,}. Join or drop some.")
    if (size := sum(map(len, texts))) > max_chars:
        raise TooLarge(
            f"The text has {size:,} characters; the limit is {max_chars:,}. Split it, or raise VASARI_MAX_TEXT_CHARS."
        )
    for text in texts:
        _check_unicode("text", text)


def _check_unicode(role: str, text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInput(f"The {role} has half of a surrogate pair at character {error.start}. Remove it.") from None
