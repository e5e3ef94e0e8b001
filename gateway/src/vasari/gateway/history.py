"""The earlier turns that a caller carries."""

from collections.abc import Sequence

from vasari.core.errors import TooLarge
from vasari.core.questions import MAX_QUESTION_CHARS
from vasari.v1.answerer_pb2 import Turn

MAX_TURNS = 50
MAX_HISTORY_CHARS = 100_000


def check_history(history: Sequence[Turn]) -> None:
    if len(history) > MAX_TURNS:
        raise TooLarge(f"The history has {len(history):,} turns; the limit is {MAX_TURNS}. Send the latest.")
    size = sum(len(turn.question) + len(turn.answer) + len(turn.artwork_id) for turn in history)
    if size > MAX_HISTORY_CHARS:
        raise TooLarge(f"The history has {size:,} characters; the limit is {MAX_HISTORY_CHARS:,}. Send the latest.")
    if any(len(turn.question) > MAX_QUESTION_CHARS for turn in history):
        raise TooLarge(f"A question in the history is over the limit of {MAX_QUESTION_CHARS:,} characters.")


def latest_with_a_work(history: Sequence[Turn]) -> Turn | None:
    return next((turn for turn in reversed(history) if turn.artwork_id), None)


def about(artwork_id: str, history: Sequence[Turn]) -> Sequence[Turn]:
    """The turns since the conversation came to this work. Nobody from another work's turns is "he"."""
    others = [at for at, turn in enumerate(history) if turn.artwork_id not in ("", artwork_id)]
    return history[others[-1] + 1 :] if others else history
