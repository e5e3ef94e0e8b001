"""Marks the sentences whose names, dates and places a work's record contradicts, or does not hold."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from vasari.core.sentences import split_sentences
from vasari.core.text import fold
from vasari.describer.claims import PARTICLES, Claim, dates_in, names_in

_MAKING = (
    "painted|made|created|completed|drawn|drew|begun|began|finished|produced|executed|carved|sculpted|designed|"
    "engraved|etched|printed|photographed|cast|woven"
)
_WORK = "painting|work|artwork|masterpiece|picture|portrait|canvas|panel|drawing|print|sculpture|piece|landscape"
_WHEN_OR_WHERE = r"(?:(?!\b(?:\w+ed|was|is|given|bought|lent|left|stolen|sold|held)\b)[^;]){1,40}?"
_BEFORE_MAKER = re.compile(
    rf"(?:\b(?:{_MAKING}|{_WORK})(?: (?:in|on|at|around|about|between|from|c\.|ca\.) {_WHEN_OR_WHERE})?,? by|"
    r"\battributed to|\bis the work of|\bis by|\b(?:artist|painter|maker) (?:is|was)|^the (?:artist|painter),?) "
    r"(?:(?:the|an?) (?:[\w-]+ ){0,4}?(?:artist|painter|master|sculptor),? )?(?:(?:van|von|de|da|del) )*$",
    re.IGNORECASE,
)
_AFTER_MAKER = re.compile(rf"(?: \([^)]*\))?,? (?:{_MAKING}) (?:it|this|the (?:{_WORK}))\b")
_AFTER_POSSESSIVE = re.compile(rf" (?:\w+ )?(?:{_WORK})\b")
_TRADE = re.compile(r"(?: [\w-]+){0,3} (?:artist|painter|master|sculptor)\b")
# Other artists and other works come up in a comparison, a denial or an old attribution.
_COMPARING = re.compile(
    r"\b(?:like|unlike|influenc\w+|inspir\w+|recall\w*|echo\w*|compar\w+|similar|cop(?:y|ies|ied)|another|based on|"
    r"earlier|frame|version|deriv\w+|allu\w+|pair|pendant|restor\w+ (?:was )?(?:begun|completed)|"
    r"not|formerly|previously|once|in the past)\b",
    re.IGNORECASE,
)
_EVENT = re.compile(
    rf"\b(?:(?P<date>{_MAKING}|dates?|dated|dating|(?:{_WORK}) (?:from|of))|(?P<maker_life>born|died)|"
    r"(?P<acquired>acquired)|\w{3,}ed|given|bought|sold|stolen|lent|shown|seen|left|until|since)\b",
    re.IGNORECASE,
)
_DATED_WORK = re.compile(rf" (?!the |this |an? )(?:\w+ )?(?:{_WORK})\b")
_APPROXIMATE = re.compile(r"\b(?:ca?\.|ca\b|circa|about|around|probably|possibly)|\?", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"\b(?:before|after|or later|or earlier|b\.?c\.?e?)(?!\w)", re.IGNORECASE)
_MUSEUM = re.compile(
    r"muse(?:um|e|o|i|u)\b|\bgal+er(?:y|ies|ie|ia)\b(?! \w{0,2}\d)|pina[ck]ote|pinakothek|kunsthalle|institute|"
    r"\b(?:louvre|uffizi|prado|hermitage|tate|mauritshuis|moma|belvedere|getty)\b"
)
_HOLDING = re.compile(
    r"\b(?:housed|held|hangs|located|kept|resides|belongs|on (?:display|view)|displayed|be (?:seen|found)|"
    r"collections? of|is (?:\w+ )?(?:in|at)|owned|holds|houses|owns)\b"
)
_FORMERLY = re.compile(r"\b(?:formerly|once|until|previously|lent|loan|was (?:housed|held|kept|displayed))\b")
_PLAIN = PARTICLES | {"the", "and", "museum", "musee", "museo", "gallery", "galleria", "art", "arts", "collection"}
_APPROXIMATE_YEARS = 10
_NARROW_YEARS = 25
_ALIKE = 85
_REACH = 50  # characters between a date and its verb


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    conflicting: bool
    reason: str


def _name_words(text: str) -> set[str]:
    return set(fold(re.sub(r"['’]s\b|\b[dlDL]['’]", " ", text)).split()) - _PLAIN


def _all_among(wanted: set[str], words: set[str]) -> bool:
    """An initial stands for any name, and a spelling may differ a little, as Bruegel's does."""
    return all(
        word in words or len(word) == 1 or process.extractOne(word, words, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        for word in wanted
    )


def _same_name(claimed: str, recorded: str) -> bool:
    ours = _name_words(claimed)
    theirs = {word for word in _name_words(re.sub(r"\(.*?\)", "", recorded)) if len(word) > 1}
    return _all_among(ours, _name_words(recorded)) or (bool(theirs) and _all_among(theirs, ours))


def _overlap(first: range, second: range, slack: int = 0) -> bool:
    return first.start - slack < second.stop and second.start - slack < first.stop


def _span(value: str) -> range | None:
    years = [date.years for date in dates_in(value) if date.years]
    return range(min(each.start for each in years), max(each.stop for each in years)) if years else None


def _role_of(sentence: str, name: Claim) -> str | None:
    """The field that the sentence gives this name as the value of."""
    before, end = sentence[: name.start], name.start + len(name.text)
    if _COMPARING.search(before):
        return None
    if _MUSEUM.search(fold(name.text)):
        return "location" if _HOLDING.search(sentence) and not _FORMERLY.search(sentence) else None
    after = _AFTER_POSSESSIVE if name.text.endswith(("'s", "’s")) else _AFTER_MAKER
    is_maker = (_BEFORE_MAKER.search(before) and not _TRADE.match(sentence, end)) or after.match(sentence, end)
    return "maker" if is_maker else None


def _event_of(sentence: str, date: Claim) -> str | None:
    """The field that the sentence gives this date as the value of: the verb before it decides, or else the next."""
    before, end = sentence[: date.start], date.start + len(date.text)
    if _COMPARING.search(before) or (before.endswith("(") and not before.endswith("_ (")):
        return None
    if before.endswith("_ (") or _DATED_WORK.match(sentence, end):
        return "date"
    if earlier := list(_EVENT.finditer(before)):
        return earlier[-1].lastgroup if date.start - earlier[-1].end() <= _REACH else None
    following = _EVENT.search(sentence, end)
    return following.lastgroup if following and following.start() - end <= _REACH else None


class _Record:
    def __init__(self, fields: Mapping[str, str], approved: str) -> None:
        self._fields = fields
        everything = "\n".join([*fields.values(), approved])
        self._words = _name_words(everything)
        self._dates = {date.years for date in dates_in(everything) if date.years}
        self._dates |= {span for span in [_span(fields.get("date", ""))] if span}

    def doubts(self, sentence: str) -> Iterator[tuple[bool, str]]:
        """Whether each is a conflict, and why."""
        # A title such as "The Third of May 1808" claims nothing.
        if title := self._fields.get("title"):
            sentence = re.sub(rf"(?<!\w){re.escape(title)}(?!\w)", lambda found: "_" * len(found[0]), sentence)
        for name in names_in(sentence):
            if conflict := self._name_conflict(name, _role_of(sentence, name)):
                yield True, conflict
            elif not (_all_among(_name_words(name.text), self._words) or self._is_value(name)):
                yield False, f"The record does not mention “{name.text}”."
        for date in dates_in(sentence):
            if conflict := self._date_conflict(date, _event_of(sentence, date)):
                yield True, conflict
            elif date.years and not self._holds(date.years):
                yield False, f"The record does not give the date “{date.text}”."

    def _is_value(self, name: Claim) -> bool:
        return any(_same_name(name.text, self._fields.get(field, "")) for field in ("maker", "location"))

    def _holds(self, years: range) -> bool:
        """A century in the record does not bear out one year of it."""
        return any(_overlap(years, known) and len(known) <= max(len(years), _NARROW_YEARS) for known in self._dates)

    def _name_conflict(self, name: Claim, field: str | None) -> str | None:
        recorded = self._fields.get(field or "", "")
        # A location such as "Room 12" does not say which museum.
        if (
            not recorded
            or _same_name(name.text, recorded)
            or (field == "location" and not _MUSEUM.search(fold(recorded)))
        ):
            return None
        return f"It gives the {field} as “{name.text}”, and the record has “{recorded}”."

    def _date_conflict(self, date: Claim, field: str | None) -> str | None:
        recorded = self._fields.get(field or "", "")
        span, slack = _span(recorded), _APPROXIMATE_YEARS if _APPROXIMATE.search(recorded) else 0
        if not (span and date.years) or _OPEN_ENDED.search(recorded) or _overlap(date.years, span, slack):
            return None
        return f"It gives the date as “{date.text}”, and the record has “{recorded}”."


def check(text: str, fields: Mapping[str, str], approved: str = "") -> list[Mark]:
    """One mark for each doubtful sentence. Text that is approved already counts as support, but never as conflict."""
    record, marks = _Record(fields, approved), []
    settled = {approved[start:end] for start, end in split_sentences(approved)}
    for start, end in split_sentences(text):
        if text[start:end] not in settled and (doubts := sorted(set(record.doubts(text[start:end])), reverse=True)):
            marks.append(Mark(start, end, doubts[0][0], " ".join(reason for _, reason in doubts)))
    return marks
