"""What every service requires of a question."""

from vasari.core.errors import InvalidInput, TooLarge

MAX_QUESTION_LENGTH = 2000


def check_question(question: str) -> None:
    if not question.strip():
        raise InvalidInput("The question is empty.")
    if len(question) > MAX_QUESTION_LENGTH:
        raise TooLarge(f"The question has {len(question)} characters; the limit is {MAX_QUESTION_LENGTH}.")
