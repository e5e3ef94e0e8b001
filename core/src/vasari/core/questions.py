"""What every service requires of a question."""

from vasari.core.errors import InvalidInput, TooLarge

MAX_QUESTION_CHARS = 2000


def check_question(question: str) -> None:
    if not question.strip():
        raise InvalidInput("The question is empty.")
    if len(question) > MAX_QUESTION_CHARS:
        raise TooLarge(f"The question has {len(question):,} characters; the limit is {MAX_QUESTION_CHARS:,}.")
    check_unicode("question", question)


def check_unicode(role: str, text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInput(f"The {role} has half of a surrogate pair at character {error.start}. Remove it.") from None
