"""Sentence boundaries in catalogue prose, as offsets into the original."""

import re
from collections.abc import Iterator
from itertools import pairwise

Range = tuple[int, int]

# Longer sentences are cut, so that one of them cannot use up a question's whole reading budget.
MAX_SENTENCE_CHARS = 500
# Shorter ones, such as the "1." of a list, join the next. That also bounds the size of an index.
_MIN_SENTENCE_CHARS = 12

_ABBREVIATIONS = frozenset(
    """
    acc approx attrib bros ca capt cat cf ch co col coll dept dr ed eds esp fig figs fl fol fr ft gen inc inv jr lt ltd
    mlle mme mr mrs ms mss mt no nos op pl pp prof rev sgt sr ss st sta ste sto sts viz vol vols vs
    jan feb mar apr aug sep sept oct nov dec
    """.split()  # noqa: SIM905
)
_STOP = re.compile(r"""(?P<stop>[.!?…。！？])["'”’)\]]{0,3}(?P<gap>\s*)|(?P<blank_line>\n[^\S\n]*\n\s*)""")
_LAST_WORD = re.compile(r"\w*\Z")
_OPENERS = "\"'“‘(["


def split_sentences(text: str) -> list[Range]:
    """Ranges, in order and without overlap, that hold everything but white space."""
    cuts = [0]
    for stop in _STOP.finditer(text):
        if stop.end() - cuts[-1] >= _MIN_SENTENCE_CHARS and _ends_sentence(text, stop):
            cuts.append(stop.end())
    whole = (stripped(text, start, end) for start, end in pairwise([*cuts, len(text)]))
    return [part for start, end in whole for part in _parts(text, start, end)]


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop["blank_line"] or stop["stop"] in "。！？" or stop["gap"].count("\n") > 1:
        return True
    following = text[stop.end() : stop.end() + 4].lstrip(_OPENERS)
    if not following[:1].isalnum() or following[0].islower():
        return False
    word = _LAST_WORD.findall(text[max(0, stop.start() - 12) : stop.start()])[0]
    is_initial = len(word) == 1 and word.isalpha()
    if stop["stop"] == "." and (is_initial or word.lower() in _ABBREVIATIONS):
        return False
    # Paragraphs that were run together, as in "doubtful.From", but not "12.5" or "notes.TXT".
    return bool(stop["gap"]) or (following[0].isupper() and not following[1:2].isupper())


def _parts(text: str, start: int, end: int) -> Iterator[Range]:
    """Cut at a line end or a clause where there is one, else between words."""
    while end - start > MAX_SENTENCE_CHARS:
        earliest, latest = start + MAX_SENTENCE_CHARS // 3, start + MAX_SENTENCE_CHARS
        found = (text.rfind(mark, earliest, latest) for mark in ("\n", "; ", ": ", ", ", " "))
        cut = next((at + 1 for at in found if at >= 0), latest)
        yield stripped(text, start, cut)
        start = next(at for at in range(cut, end) if not text[at].isspace())
    if start < end:
        yield start, end


def stripped(text: str, start: int, end: int) -> Range:
    """The range without white space at its edges."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
