"""A service's own tables: migrated on opening, and used off the event loop."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa
from filelock import FileLock

from vasari.core.errors import Misconfigured, Unavailable
from vasari.core.settings import StorageSettings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_ALEMBIC = threading.Lock()  # `alembic.op` is one global for all services in a process


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite keeps no time zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def insert_rows(connection: sa.Connection, insert: sa.Insert, rows: Sequence[tuple[str | int, ...]]) -> None:
    """Plain values for every column, in the table's order. SQLAlchemy's work on each row would outweigh SQLite's."""
    if rows:
        connection.exec_driver_sql(str(insert.compile(connection)), list(rows))


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transactions leave out reads and schema changes, so `_run` begins them itself.
    connection.isolation_level = None
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")


def _migrate(connection: sa.Connection, migrations: Path) -> None:
    # Each file under versions/ starts with its revision. Alembic is slow to import, so it is left out when not needed.
    known = sorted(path.name.partition("_")[0] for path in (migrations / "versions").glob("[0-9]*.py"))
    stored = None
    if sa.inspect(connection).has_table("alembic_version"):
        stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if stored == known[-1]:
        return
    if stored and stored not in known:
        raise Misconfigured("The data under VASARI_HOME was written by a newer Vasari. Upgrade to open it.")

    from alembic.operations import Operations
    from alembic.runtime.migration import MigrationContext, MigrationStep
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory(migrations)

    def steps(current: Any, _context: object) -> list[Any]:
        pending = scripts.iterate_revisions("heads", current, implicit_base=True)
        return [MigrationStep.upgrade_from_script(scripts.revision_map, each) for each in reversed(list(pending))]

    # The context is configured directly, so that no service needs an env.py of its own.
    context = MigrationContext.configure(connection, opts={"fn": steps})
    with _ALEMBIC, Operations.context(context):
        context.run_migrations()


class Database:
    """Work is a plain function of a connection, and runs in one transaction."""

    def __init__(self, path: Path) -> None:
        # Parameters hold visitors' questions and private fields, so errors must not repeat them.
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = sa.create_engine(url, connect_args={"timeout": 30}, hide_parameters=True)
        sa.event.listen(self._engine, "connect", _configure)
        # Writers take turns anyway; in a pool of their own they never hold up a reader.
        self._readers = ThreadPoolExecutor(4, "database-read")
        self._writer = ThreadPoolExecutor(1, "database-write")

    @classmethod
    async def open(cls, name: str, migrations: Path, settings: StorageSettings) -> Self:
        path = settings.folder() / f"{name}.sqlite3"
        database = cls(path)

        def migrate() -> None:
            with FileLock(path.with_suffix(".lock")):
                database._run("BEGIN", _migrate, migrations)

        try:
            await asyncio.to_thread(migrate)
        except (sa.exc.DatabaseError, sqlite3.DatabaseError, OSError) as error:
            raise Misconfigured(f"Cannot open {path} in VASARI_HOME: {getattr(error, 'orig', error)}") from None
        return database

    async def read(
        self,
        work: Callable[Concatenate[sa.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await asyncio.wrap_future(self._readers.submit(lambda: self._run("BEGIN", work, *args, **kwargs)))

    async def write(
        self,
        work: Callable[Concatenate[sa.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await asyncio.wrap_future(
            self._writer.submit(lambda: self._run("BEGIN IMMEDIATE", work, *args, **kwargs))
        )

    async def is_ready(self) -> bool:
        try:
            return bool(await self.read(lambda db: db.exec_driver_sql("SELECT 1 FROM alembic_version").scalar()))
        except (Unavailable, sa.exc.DatabaseError):
            return False

    async def close(self) -> None:
        for pool in (self._writer, self._readers):
            await asyncio.to_thread(pool.shutdown)
        self._engine.dispose()

    def _run(self, begin: str, work: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                return work(connection, *args, **kwargs)
        except sa.exc.OperationalError as error:
            raise Unavailable(f"The database cannot be used: {error.orig}.") from error
