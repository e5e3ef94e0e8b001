"""Questions that got no answer. Nothing about the visitor is kept, not even the time."""

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from vasari.core.text import fold
from vasari.describer.store import works
from vasari.describer.store.schema import unanswered

MAX_PER_WORK = 1000


def log(db: sa.Connection, artwork_id: str, question: str) -> None:
    key = works.by_id(db, artwork_id).key
    row = insert(unanswered).values(artwork=key, folded=fold(question), question=question, count=1)
    db.execute(row.on_conflict_do_update(["artwork", "folded"], set_={"count": unanswered.c["count"] + 1}))
    # Visitors must not be able to fill the disk. The rarest questions go first.
    of_work = unanswered.c.artwork == key
    rarest = sa.select(unanswered.c.folded).where(of_work).order_by(unanswered.c["count"].desc()).offset(MAX_PER_WORK)
    db.execute(unanswered.delete().where(of_work, unanswered.c.folded.in_(rarest)))
