"""Finds the work that a question is about: by name, else from the previous turn, else by maker and text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from vasari.core.fields import label_of
from vasari.core.sentences import split_sentences
from vasari.describer.claims import names_in
from vasari.describer.store import mentions, resolve, search, titles, works
from vasari.describer.store.titles import words_of
from vasari.describer.store.works import Work

_MAX_WORDS = 48
_MAX_CHECKED = 60
_WHICH = re.compile(
    r"(?:.* )?(?:(?:which|what) (?:painting|picture|work|artwork|piece|one|portrait)s?"
    r"(?: (?:shows?|depicts?|features?|contains?|includes?|has|have|is|are|was|were|did|do|does)\b|(?= with| of| by))"
    r"|(?:is there|are there|do you have|show me|find) (?:an?|any|the) (?:painting|picture|work|artwork)s?"
    r"(?= with| of| by| showing))(?P<wanted>.+)"
)
_SHOWING = frozenset(["show", "shows", "showing", "shown", "depict", "depicts", "depicted", "paint", "painted", "made"])
# These make "the girl with a turban" a description. Without one, as in "the starry night", it is a title.
_DESCRIBING = frozenset(["with", "wearing", "holding", "showing", "painting", "picture", "one"])
_ANOTHER_WORK = re.compile(r"(?:(?:and|what about|how about) )+it")
_DENIAL = re.compile(r"\b(?:no|not|without|never|unlike)\b[^,;]*$", re.IGNORECASE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Support:
    """Words that show a work to fit. Offsets are into its sheet or, for a field, into `evidence`."""

    evidence: str
    start: int
    end: int
    evidence_start: int = 0
    field: str | None = None


@dataclass(frozen=True)
class Finding:
    """`support` is set where the question asks which work, so that the work is the answer."""

    question: str
    work: Work | None = None
    candidates: list[Work] = field(default_factory=list)
    ambiguous: bool = False
    support: Support | None = None


def find(db: sa.Connection, question: str, previous_id: str = "", previous_question: str = "") -> Finding:
    words = words_of(question)[:_MAX_WORDS]
    previous = works.by_ids(db, [previous_id]).get(previous_id)
    which = _WHICH.fullmatch(" ".join(words))
    wanted = which["wanted"].split() if which else []
    if not {"it", "this"} & set(wanted[:1]) and (
        sought := [word for word in wanted if word not in mentions.GRAMMAR | _SHOWING]
    ):
        return _by_words(db, question, sought, as_answer=True)

    slot = mentions.name_slot(words)
    if named := titles.by_number(db, question) or titles.by_title(db, words):
        asks_again = bool(previous) and bool(_ANOTHER_WORK.fullmatch(named.question.lower()))
        # In a conversation, "the dog" is more likely in the picture than the title of another.
        is_a_detail = previous and named.is_slight and (not slot or _speaks_of(previous, mentions.content(words)))
        if named.by_another_maker:
            return Finding(question, candidates=named.works)
        if not is_a_detail or (asks_again and previous and not _speaks_of(previous, mentions.content(words))):
            asked = find(db, previous_question).question if asks_again and previous_question else named.question
            return _one_of(asked, named.works)

    name = words[slot.start : slot.end] if slot else []
    names = _capitalised(question)
    subject = mentions.content(name) + ([] if {"it", "its", "this"} & set(words) else names)
    if previous and _speaks_of(previous, subject) and not _names_another(question, name, previous):
        return Finding(question, previous)
    if not slot:
        return Finding(question)
    telling = [*mentions.content(name), *slot.maker]
    found = _by_words(db, titles.with_it(words, slot), telling, as_answer=False)
    fitting = [found.work] if found.work else found.candidates
    has_a_maker = any(titles.is_by(work, [word]) for work in fitting for word in telling)
    is_a_description = name[0] in ("the", "that") and not _DESCRIBING.isdisjoint(name[:-1]) and not names
    if fitting and (has_a_maker or is_a_description):
        return found
    return Finding(question, candidates=resolve.resolve(db, " ".join(name)).candidates)


def _one_of(question: str, found: Sequence[Work]) -> Finding:
    if len(found) == 1:
        return Finding(question, found[0])
    return Finding(question, candidates=list(found[: resolve.MAX_CANDIDATES]), ambiguous=bool(found))


def _capitalised(question: str) -> list[str]:
    """The words of any names, unless capitals tell nothing because no word is without one."""
    if not any(word.islower() for word in question.split()):
        return []
    return mentions.content(words_of(" ".join(name.text for name in names_in(question))))


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text)}


def _speaks_of(work: Work, words: Sequence[str]) -> bool:
    return _stems(" ".join(words)) <= _stems(" ".join([*work.public_fields.values(), work.text]))


def _names_another(question: str, name: Sequence[str], work: Work) -> bool:
    """A sheet may mention another work, with capitals. "Who painted" that one is no question about this one."""
    telling = mentions.content(name)
    return bool(telling) and mentions.asks_of_the_making(words_of(question)) and not _support(work, telling, False)


def _by_words(db: sa.Connection, question: str, words: list[str], *, as_answer: bool) -> Finding:
    words = [search.mended(db, word) for word in words]
    checked = search.having(db, words, _MAX_CHECKED)
    supported = [(work, support) for work in checked if (support := _support(work, words, as_answer))]
    fitting = [work for work, _ in supported]
    if len(checked) == _MAX_CHECKED:
        # Others that were not read may fit as well.
        return Finding(question, candidates=fitting[: resolve.MAX_CANDIDATES], ambiguous=bool(fitting))
    finding = _one_of(question, fitting)
    return replace(finding, support=supported[0][1]) if finding.work and as_answer else finding


def _support(work: Work, words: Sequence[str], names_count: bool) -> Support | None:
    """One sentence must hold every word that the title and maker lack."""
    wanted = _stems(" ".join(words))
    maker = work.public_fields.get("maker", "")
    lacking = wanted - _stems(f"{work.title} {maker}")
    for start, end in split_sentences(work.text):
        sentence = work.text[start:end]
        # A word with a capital may be part of another work's title.
        usable = [word for word in _WORD.finditer(sentence) if names_count or not word[0][0].isupper()]
        hits = [word for word in usable if _stems(word[0]) & (lacking or wanted)]
        holds_all = (lacking or wanted) <= _stems(" ".join(word[0] for word in hits))
        if hits and holds_all and not _DENIAL.search(sentence[: hits[0].start()]):
            return Support(sentence, start + hits[0].start(), start + hits[-1].end(), start)
    if lacking:
        return None
    name = "maker" if wanted <= _stems(maker) else "title"
    evidence = f"{label_of(name)}: {work.public_fields[name]}"
    return Support(evidence, len(evidence) - len(work.public_fields[name]), len(evidence), field=name)
