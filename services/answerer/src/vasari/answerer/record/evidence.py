"""Checks that a sentence says of this work what a span is taken to say.

A reader gives the likeliest name or year in a text, whoever's it is. These checks are strict on purpose: a span that
fails them is no answer, while one that passes wrongly is an invented attribution.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from vasari.answerer.record.claim import KIND, MADE, THIS, Claim, keeps_to_the_work, opens_with_the_work
from vasari.answerer.record.values import MEASUREMENT, is_unknown

_MATERIAL = (
    "(?:oils?|tempera|fresco|watercolou?r|gouache|acrylic|pastel|ink|chalk|charcoal|pencil|encaustic|canvas|panel"
    "|wood|oak|poplar|copper|paper|cardboard|vellum|silk|linen|marble|bronze|terracotta|ivory|porcelain|silver)"
)
_YEAR = re.compile(r"\b\d{3,4}s?\b|centur")
_MADE_THIS = re.compile(rf"\b{MADE} {THIS}\b(?! (?:frame|copy|of)\b)")
# "By the Dutch painter", but not "by a pupil of".
_CREDIT = re.compile(r"\b(?:by|attributed to|(?<=work )of)(?: (?!(?:of|in|to|with|at|on|from|by)\b)\w+){0,7}$")
_TAKEN_BACK = re.compile(r"\b(?:but|until|however|although|rejected|disproved|forgery|false|spurious)\b")
_KEPT_IN = re.compile(
    r"\b(?:(?:housed|held|located|kept|displayed|preserved|conserved|hangs|resides|belongs|display|view|now|currently"
    r"|today|is|has been) (?:in|at|by|to)|collections? of)(?: \w+){0,4}$"
)
_SIZE_LABEL = re.compile(rf"(?:the |it )?(?:dimensions|size|measuring|measurements)(?: of {THIS}|(?! of))|$")
_NO_LONGER = re.compile(r"\b(?:once|formerly|previously|originally|was|were|until \w+)(?: \w+){0,4} $")
_ANOTHER_WORK = re.compile(r"\b(?:cop(?:y|ies)|replica|another|other|pendant|companion|version|similar|sketch|study)\b")


def _names_the_maker(claim: Claim) -> bool:
    if not claim.has_a_name or _YEAR.search(claim.span) or is_unknown(claim.span) or _TAKEN_BACK.search(claim.after):
        return False
    if _MADE_THIS.match(claim.after) or claim.after.startswith("s TITLE"):
        return keeps_to_the_work(f"{claim.before} {claim.span}")
    credit = _CREDIT.search(claim.before)
    if credit is None:
        return False
    lead = claim.before[: credit.start()]
    # "By" also means "beside", and "the painting by X" may be any painting.
    is_credit = re.search(rf"\b(?:{MADE}|TITLE|(?:is|was|this|oil|tempera)\b.*\b{KIND})\b|(?:^|\bis |\bwas )$", lead)
    return is_credit is not None and opens_with_the_work(lead) and keeps_to_the_work(f"{credit[0]} {claim.span}")


def _gives_the_date(claim: Claim) -> bool:
    if not _YEAR.search(claim.span) or not keeps_to_the_work(re.sub("after|before", "", claim.span)):
        return False
    if re.search(r"\b(?:is|was) an?(?: \w+){0,2}$", claim.before):
        return opens_with_the_work(claim.before) and re.match(rf"(?:\w+ ){{0,5}}{KIND}\b", claim.after) is not None
    if claim.before in ("in", "around", "between"):
        made = _MADE_THIS.search(claim.after)
        return made is not None and keeps_to_the_work(claim.after[: made.start()])
    if not keeps_to_the_work(claim.before):
        return False
    # A bare year after the maker's name is the maker's own, so a year needs a verb or must follow the work itself.
    if re.search(rf"(?:{_MADE_THIS.pattern}|\b{MADE}\b).*\b(?:in|from|to|c|ca|circa|about|around|the)$", claim.before):
        return _MADE_THIS.search(claim.before) is not None or _is_subject(claim.before)
    follows = rf"\b(?:TITLE|{KIND}|{_MATERIAL}|{MADE})(?: (?:is|of|from|c|ca|circa|about|around))*$|signed and dated"
    return re.search(follows, claim.before) is not None and _is_subject(claim.before)


def _is_subject(before: str) -> bool:
    """The work is the subject up to its making or its maker, and no other work is named from there on."""
    head, *tail = re.split(rf"(?<=\w) (?=by\b)|(?<=\bdated) |(?<=\bpainted) |(?= {MADE} )", before, maxsplit=1)
    return opens_with_the_work(head) and not re.search(rf"\b(?:the|an?|his|her)(?: \w+)? {KIND}\b", "".join(tail))


def _gives_the_medium(claim: Claim) -> bool:
    is_material = re.match(rf"(?:\w+ ){{0,2}}{_MATERIAL}\b", claim.span) is not None
    return is_material and (not claim.before or opens_with_the_work(claim.before))


def _gives_the_size(claim: Claim) -> bool:
    if not re.search(rf"{MEASUREMENT}|\d+ by \d", f"{claim.span} {claim.after[:12]}"):
        return False
    is_label = _SIZE_LABEL.match(claim.before) is not None
    return is_label or (_is_subject(claim.before) and keeps_to_the_work(claim.before))


def _gives_the_location(claim: Claim) -> bool:
    kept = _KEPT_IN.search(claim.before)
    if kept is None or not claim.has_a_name or _NO_LONGER.search(claim.before[: kept.start()].rpartition(" is ")[2]):
        return False
    is_subject = re.match(rf"(?:(?:now|today|currently|since \d+) )?(?:{THIS}|in|at|housed|held)\b", claim.before)
    return is_subject is not None and not _ANOTHER_WORK.search(claim.before)


def _gives_the_place(claim: Claim) -> bool:
    made_in = re.search(rf"\b{MADE}\b.*\b(?:in|at)(?: the)?$", claim.before)
    if made_in is None or not claim.has_a_name or _YEAR.search(claim.span) or not keeps_to_the_work(claim.before):
        return False
    return _MADE_THIS.search(claim.before) is not None or _is_subject(claim.before)


@dataclass(frozen=True)
class Check:
    """The question that the reader understands best for a route, and the test that its answer must pass."""

    question: str
    passes: Callable[[Claim], bool]


_MAKER = Check("Who painted this painting?", _names_the_maker)
_DATE = Check("When was this painting painted?", _gives_the_date)
_PLACE = Check("Where was the painting painted?", _gives_the_place)
CHECKS = {
    "maker": _MAKER,
    "maker_and_date": _MAKER,
    "date": _DATE,
    "century": _DATE,
    "medium": Check("What materials is the painting made of?", _gives_the_medium),
    "dimensions": Check("What are the dimensions of the painting?", _gives_the_size),
    "location": Check("Where is the painting kept?", _gives_the_location),
    "place": _PLACE,
    "origin": _PLACE,
}
