"""Faults that a caller may see. Their messages are written for users and are safe to send."""


class VasariError(Exception):
    """A fault with a message for people and an UPPER_SNAKE reason for programs."""

    reason = "INTERNAL"

    def __init__(self, message: str, *, reason: str | None = None) -> None:
        super().__init__(message)
        self.reason = reason or self.reason


class InvalidInput(VasariError):
    reason = "INVALID_INPUT"


class TooLarge(InvalidInput):
    """Input past a stated limit. The message gives the size and the limit."""

    reason = "TOO_LARGE"


class NotFound(VasariError):
    reason = "NOT_FOUND"


class Conflict(VasariError):
    """Someone else changed the same thing first."""

    reason = "CONFLICT"


class Misconfigured(VasariError):
    """The operator has to change a setting or install something. The message says which."""

    reason = "MISCONFIGURED"


class Unauthenticated(VasariError):
    reason = "UNAUTHENTICATED"


class Forbidden(VasariError):
    reason = "FORBIDDEN"


class Exhausted(VasariError):
    """A queue, rate limit, quota or token budget is used up."""

    reason = "EXHAUSTED"


class Unavailable(VasariError):
    """Something that the call needs is down or not ready. Trying again may work."""

    reason = "UNAVAILABLE"


class DeadlineExceeded(VasariError):
    reason = "DEADLINE_EXCEEDED"
