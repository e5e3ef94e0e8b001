"""Keeps the tables that find a work, by name or by words, in step with it."""

import re
from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from vasari.core.text import fold
from vasari.describer.store.schema import full_text, names, words
from vasari.describer.store.works import Work

CODE, TITLE, OTHER_TITLE, LOOSE_TITLE = range(4)
ENDING_LENGTH = 2
_ARTICLE = re.compile(r"^(the|an?) ")
_MENDABLE = re.compile(r"(?<!\S)[^\W\d]{3,30}(?!\S)")


def code_name(code: str) -> str:
    """Punctuation tells accession numbers apart, so codes lose only their case."""
    return code.strip().casefold()


def title_name(title: str) -> str:
    return fold(title) or code_name(title)


def loose_name(title: str) -> str:
    return _ARTICLE.sub("", title_name(title))


def _names_of(work: Work) -> set[tuple[str, int]]:
    other_titles = work.fields.get("other_titles", "").split(";")
    found = {(code_name(code), CODE) for code in (work.id, work.fields.get("accession_number", ""))}
    found |= {(title_name(work.title), TITLE), *((title_name(title), OTHER_TITLE) for title in other_titles)}
    found |= {(loose_name(title), LOOSE_TITLE) for title in (work.title, *other_titles)}
    return {(name, rank) for name, rank in found if name}


def forget(db: sa.Connection, keys: Sequence[int]) -> None:
    db.execute(names.delete().where(names.c.artwork.in_(keys)))
    db.execute(full_text.delete().where(full_text.c.rowid.in_(keys)))


def refresh(db: sa.Connection, works: Sequence[Work]) -> None:
    if not works:
        return
    keys = [work.key for work in works]
    forget(db, keys)
    db.execute(
        names.insert(),
        [{"name": name, "rank": rank, "artwork": work.key} for work in works for name, rank in _names_of(work)],
    )
    documents = [
        {
            "title": fold(f"{work.title} {work.fields.get('other_titles', '')}"),
            "maker": fold(work.fields.get("maker", "")),
            "text": fold(work.text),
        }
        for work in works
    ]
    db.execute(full_text.insert(), [{"rowid": key, **document} for key, document in zip(keys, documents, strict=True)])
    distinct = {word for document in documents for text in document.values() for word in text.split()}
    if mendable := _MENDABLE.findall(" ".join(sorted(distinct))):
        rows = [{"word": word, "ending": word[-ENDING_LENGTH:]} for word in mendable]
        db.execute(insert(words).on_conflict_do_nothing(), rows)
