"""The years that a catalogue date or a visitor's phrase stands for."""

import re
from dataclasses import dataclass
from math import inf

# How far "c. 1650" may be from 1650.
SLACK = 10
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
    " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_NUMBERED = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_CENTURY = rf"(\d\d?)(?:st|nd|rd|th)?|({'|'.join(_NUMBERED)})"
_ASKED = re.compile(
    r"(?:(?P<relation>before|after|around|about|circa)|in|from|during|to) (?:the )?(?:year )?"
    rf"(?P<when>\d{{3,4}}|\d{{3}}0s|(?:{_CENTURY}) century)"
)
_ROUGHLY = re.compile(r"\?|\b(?:ca?|circa|about|around|approx\w*|probably|possibly|omkring|troligen|um|vers)(?![a-z])")
_BEFORE_CHRIST = re.compile(r"(?<![a-z])(?:b\.? ?c|f\. ?kr|v\. ?chr)")
_OTHER_CALENDAR = re.compile(r"\b(?:a\.? ?h|b\.?p|samvat|dynasty|years)\b|-tal|^-")
_YEARS = re.compile(r"(?<!\d)(\d{3,4})(?:-\d\d-\d\d|(['’]?s)|\??\s?[-–—/]\s?(\d\d?)(?!\d))?")


@dataclass(frozen=True)
class Years:
    first: float
    last: float
    is_rough: bool = False


def stated_years(date: str) -> Years | None:
    """The narrowest range that holds every year in a date, such as "1763, published 1800–07"."""
    date = date.lower()
    if _BEFORE_CHRIST.search(date):
        return None if re.search(r"\b(?:a\.? ?d|c\.?e)\b", _BEFORE_CHRIST.sub("", date)) else Years(-inf, 0)
    if _OTHER_CALENDAR.search(date):
        return None
    years: list[float] = []
    for year, plural, short_end in _YEARS.findall(date):
        years += [int(year), int(year) + _length(year) * bool(plural)]
        if short_end:
            end = int(year[: -len(short_end)] + short_end)
            years.append(end if end >= int(year) else end + 10 ** len(short_end))
    if "cent" in date:
        for number in re.findall(r"(?<!\d)(\d\d?)(?:st|nd|rd|th)\b(?! (?:half|quarter|third))", date):
            years += [int(number) * 100 - 100, int(number) * 100]
    if not years:
        return None
    first = -inf if re.search(r"\b(?:before|by|earlier|pre|före|senast)\b", date) else min(years)
    last = inf if re.search(r"\b(?:after|later|post|begun|efter|tidigast)\b", date) else max(years)
    return Years(first, last, _ROUGHLY.search(date) is not None)


def asked_years(phrase: str) -> Years | None:
    """For folded words such as "in 1642", "before 1900" and "from the 17th century"."""
    if between := re.fullmatch(r"between (\d{3,4}) and (\d{3,4})", phrase):
        return Years(min(map(int, between.groups())), max(map(int, between.groups())))
    asked = _ASKED.fullmatch(phrase)
    if asked is None:
        return None
    if century := re.fullmatch(rf"(?:{_CENTURY}) century", asked["when"]):
        last = 100 * int(century[1] or _NUMBERED[century[2]])
        first = last - 100
    else:
        year = asked["when"].removesuffix("s")
        first, last = int(year), int(year) + _length(year) * (year != asked["when"])
    if asked["relation"] == "before":
        return Years(-inf, first - 1)
    if asked["relation"] == "after":
        return Years(last + 1, inf)
    return Years(first, last, is_rough=asked["relation"] is not None)


def falls_in(stated: Years, asked: Years) -> bool | None:
    """None where the two ranges only partly agree."""
    margin = SLACK * (asked.is_rough or -stated.is_rough)
    if asked.first - margin <= stated.first and stated.last <= asked.last + margin:
        return True
    gap = max(stated.first - asked.last, asked.first - stated.last) - SLACK * (stated.is_rough + 2 * asked.is_rough)
    # Neighbouring centuries share their round year.
    only_touch = gap == 0 and asked.last - asked.first == 100 and stated.first < stated.last
    return False if gap > 0 or only_touch else None


def _length(round_year: str) -> int:
    """The years that follow the first in "the 1600s" or "the 1640s"."""
    return 99 if round_year.endswith("00") else 9
