"""A sentence cut around a span, and whether it keeps to the work that was asked about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from vasari.answerer.record.wording import titles_of, words_of

KIND = (
    "(?:painting|picture|work|artwork|portrait|canvas|panel|fresco|altarpiece|triptych|diptych|polyptych|drawing|print"
    "|sculpture|watercolou?r|pastel|etching|woodcut|mural|masterpiece|landscape|still life|piece|composition|oil|tondo)"
)
MADE = (
    "(?:painted|made|created|executed|produced|completed|finished|drawn|drew|carved|sculpted|printed|done"
    "|dat(?:e[ds]|ing))"
)
THIS = rf"(?:TITLE|it|this(?: \w+){{0,3}}? {KIND}|the (?:present )?{KIND}|this(?= is| was))"

# A sentence opens with the work or, as labels do, with no subject at all.
_OPENING = re.compile(
    rf"(?:in (?=this ))?{THIS}\b|(?=(?:probably |signed and )?(?:{MADE}|attributed|oil|tempera|by)\b)"
)
_HARMLESS_VERB = re.compile(
    rf"{MADE}|known|called|titled|entitled|signed|attributed|housed|located|displayed|unfinished|shaped|sized"
    r"|celebrated|renowned|noted|acclaimed|considered|believed|red|\w*fred|mohammed|united|gilded"
)
_PAST_VERB = re.compile(r"\w+ed|bought|sold|stolen|given|gave|gift|bequest|left|lent|lost|found|born|shown|seen|built")
_ANOTHER_THING = re.compile(
    r"\b(?:cop(?:y|ies)|replica|another|other|pendant|companion|frame|similar|like|unlike|manner|style|influence"
    r"|after|before|recalls?|resembles?|reminiscent|follow(?:s|er|ers)|pupil|circle|workshop|imitat\w+|whose|who"
    r"|once|formerly|previously|originally|wrongly|erroneously|mistakenly|traditionally|earlier|until|not|never|no"
    r"|beside|next to|alongside|opposite|than|for|depict\w*|shows?|showing|represents?|illustrat\w+|echoes)\b"
)
# Any noun phrase but the one in "is a ..." or "in the 1640s" brings in something else that a fact could belong to.
_SECOND_THING = re.compile(r"(?<!\bis )(?<!\bwas )\b(?:the|an?|his|her|its|their|one)\b(?! (?:\d|year|early|mid|late))")
_DEFINITION = re.compile(r"(.*?) ?\b(?:is|was) an?\b")


@dataclass(frozen=True)
class Claim:
    """The three parts are folded words, with TITLE for the work's name."""

    before: str
    span: str
    after: str
    has_a_name: bool

    @classmethod
    def of(cls, before: str, span: str, after: str, fields: Mapping[str, str]) -> Self:
        titles = titles_of(fields)
        # A span may begin with its own verb or preposition, as in "painted in 1642".
        words = " ".join(words_of(span))
        rest = re.sub(rf"^(?:(?:{MADE}|by|in|at|attributed to) )*", "", words)
        opening = f"{_plain(before, titles)} {words.removesuffix(rest)}".strip()
        return cls(_with_subject_masked(opening, titles), rest, _plain(after, titles), span != span.lower())


def keeps_to_the_work(text: str) -> bool:
    """No other event than the work's making, and no comparison, hedge or denial."""
    events = (word for word in text.split() if _PAST_VERB.fullmatch(word) and not _HARMLESS_VERB.fullmatch(word))
    return not any(events) and not _ANOTHER_THING.search(text)


def opens_with_the_work(text: str) -> bool:
    """The work is the subject, and nothing else has been named by the end of the text."""
    opening = _OPENING.match(text)
    return opening is not None and not _SECOND_THING.search(text, opening.end()) and keeps_to_the_work(text)


def _plain(text: str, titles: list[str]) -> str:
    # Closed brackets hold translations and lifetimes, which say nothing about the rest of the sentence.
    words = f" {' '.join(words_of(re.sub(r'[(][^()]*[)]', ' ', text)))} "
    for title in titles:
        words = words.replace(f" {title} ", " TITLE ")
    return re.sub(r"\b(?:the|a|an) TITLE", "TITLE", words).strip()


def _with_subject_masked(text: str, titles: list[str]) -> str:
    """In "X, also known as Y, is a ...", X is the work even where the text spells the title in its own way."""
    definition = _DEFINITION.match(text)
    if definition is None:
        return text
    subject = re.sub(r" (?:also|sometimes|often|or|known as|called)\b.*", "", definition[1])
    named = {word for word in subject.split() if len(word) > 3}
    shared = named & {word for title in titles for word in title.split()}
    if subject == "TITLE" or (2 * len(shared) >= len(named) and not _ANOTHER_THING.search(subject)):
        return f"TITLE {text[definition.end(1) :].strip()}"
    return text
