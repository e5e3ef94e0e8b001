"""The tables as the latest migration leaves them."""

from pathlib import Path

import sqlalchemy as sa

from vasari.core.database import UtcDateTime

MIGRATIONS = Path(__file__).parent / "migrations"
metadata = sa.MetaData()

artworks = sa.Table(
    "artworks",
    metadata,
    sa.Column("key", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("fields", sa.JSON, nullable=False),
    sa.Column("picture_source", sa.Text, nullable=False),
    sa.Column("picture", sa.Text, index=True),  # a key in the media store
)

sheets = sa.Table(
    "sheets",
    metadata,
    sa.Column("artwork", sa.ForeignKey("artworks.key"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("credit", sa.Text, nullable=False),
    sa.Column("created", UtcDateTime, nullable=False),
    sa.Column("index_revision", sa.Text, nullable=False, server_default=""),
    sa.Column("sentence_index", sa.LargeBinary),
    sa.Index("sheets_to_index", "state", "index_revision"),
)

# Every spelling under which a work can be asked for. The lowest rank that matches wins.
names = sa.Table(
    "names",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("rank", sa.Integer, primary_key=True),
    sa.Column("artwork", sa.ForeignKey("artworks.key"), primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# The words that search knows, for mending typos.
words = sa.Table(
    "words",
    metadata,
    sa.Column("word", sa.Text, primary_key=True),
    sa.Column("ending", sa.Text, nullable=False, index=True),
    sqlite_with_rowid=False,
)

# An FTS5 table, whose rowid is the artwork's key.
full_text = sa.table("full_text", sa.column("rowid"), sa.column("title"), sa.column("maker"), sa.column("text"))

generations = sa.Table(
    "generations",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("artwork", sa.Integer, index=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("prompt", sa.Text, nullable=False),
    sa.Column("created", UtcDateTime, nullable=False),
    sa.Column("saw_picture", sa.Boolean, nullable=False),
    sa.Column("truncated", sa.Boolean, nullable=False),
    sa.Column("dropped", sa.JSON, nullable=False),
)

unanswered = sa.Table(
    "unanswered",
    metadata,
    sa.Column("artwork", sa.ForeignKey("artworks.key"), primary_key=True),
    sa.Column("folded", sa.Text, primary_key=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("count", sa.Integer, nullable=False),
)
