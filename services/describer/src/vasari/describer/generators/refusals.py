"""Reading a server's faults. Its own words may hold a key, an address or the prompt, so they go no further."""

import re
from typing import Literal

import openai

from vasari.core.errors import Exhausted, InvalidInput, Misconfigured, TooLarge, Unavailable, VasariError

Feature = Literal["max_tokens", "max_completion_tokens", "temperature", "stream_options", "picture"]

_MENTIONS: dict[Feature, re.Pattern[str]] = {
    "max_tokens": re.compile("max_tokens"),
    "max_completion_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature"),
    "stream_options": re.compile("stream_options|include_usage"),
    "picture": re.compile(r"image|\bvision|multi-?modal|content\W+must be a string"),
}
_REMEDIES: dict[Feature, str] = {
    "max_tokens": "the token limit. Check VASARI_LLM_TOKEN_LIMIT_NAME",
    "max_completion_tokens": "the token limit. Check VASARI_LLM_TOKEN_LIMIT_NAME",
    "temperature": "the temperature. Check VASARI_LLM_TEMPERATURE",
    "stream_options": "to count tokens. See its log",
    "picture": "the picture. Choose a model that can see, or set VASARI_LLM_VISION to auto or off",
}
_TOO_MUCH = re.compile(r"too (large|long|big)|exceed|context.(length|size|window)|less than|at most [1-9]")
_BAD_PICTURE = re.compile(r"invalid.image|image.parse|unsupported image|(decode|load|identify) image|content.policy")


def refused_feature(error: openai.APIStatusError, sent: set[Feature], model: str) -> Feature | None:
    """The part of the request that this server never takes, if that is what the fault says."""
    # The name of a model, such as llama3.2-vision, says nothing about the fault.
    text = re.sub(rf"\b{re.escape(model.lower())}\b", "", _words(error))
    # llama.cpp and Ollama refuse pictures with a 500, and OpenRouter with a 404.
    if error.status_code not in (400, 404, 415, 422, 500, 501) or _TOO_MUCH.search(text) or _BAD_PICTURE.search(text):
        return None
    return next((name for name, mention in _MENTIONS.items() if name in sent and mention.search(text)), None)


def is_transient(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        return error.status_code in (408, 429, 500, 502, 503, 504, 529) and not _is_out_of_quota(error)
    return isinstance(error, openai.APIConnectionError) and not isinstance(error, openai.APITimeoutError)


def retry_after(error: BaseException | None) -> int | None:
    """The seconds that the server asks us to wait."""
    value = error.response.headers.get("retry-after", "") if isinstance(error, openai.APIStatusError) else ""
    return int(whole[0]) if (whole := re.match(r"[0-9]{1,12}", value)) else None


def explain(error: openai.APIError, sent: set[Feature], model: str) -> VasariError:
    if not isinstance(error, openai.APIStatusError):
        message = "The language model's server cannot be reached. Check that it runs at VASARI_LLM_URL."
        return Unavailable(message, reason="LLM_UNREACHABLE")
    status, text = error.status_code, _words(error)
    if _is_out_of_quota(error):
        return Exhausted("The language model's quota is used up. Check the account's billing.", reason="LLM_QUOTA")
    if status == 429:
        when = f"in {seconds:,} s" if (seconds := retry_after(error)) else "later"
        return Exhausted(f"The language model's rate limit is reached. Try again {when}.", reason="LLM_RATE_LIMIT")
    if status in (401, 403):
        return Misconfigured("The language model's server refused the key. Check VASARI_LLM_API_KEY.", reason="LLM_KEY")
    if feature := refused_feature(error, sent, model):
        return Misconfigured(f"The language model's server refused {_REMEDIES[feature]}.", reason="LLM_REFUSED")
    if status in (404, 405) or re.search(r"model.not.found|(invalid|unknown) model", text):
        message = f"The server does not offer {model!r}. Check VASARI_LLM_MODEL and VASARI_LLM_URL (often ends in /v1)."
        return Misconfigured(message, reason="LLM_MODEL")
    if status >= 500 or status == 408:
        return Unavailable(f"The language model's server failed (HTTP {status}). Try again.", reason="LLM_FAILED")
    if status == 413 or _TOO_MUCH.search(text):
        return TooLarge("The request is too large for the language model. Shorten it or lower VASARI_LLM_MAX_TOKENS.")
    if _BAD_PICTURE.search(text):
        return InvalidInput("The language model would not take this prompt or picture.", reason="LLM_DECLINED")
    message = f"The language model's server refused the request (HTTP {status}). See its log, and check VASARI_LLM_*."
    return Misconfigured(message, reason="LLM_REFUSED")


def _is_out_of_quota(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or "insufficient_quota" in _words(error)


def _words(error: openai.APIStatusError) -> str:
    return str(error.body).lower()
