"""Gives every record of a file an id of its own."""

import hashlib
import json
import sqlite3

from vasari.core.errors import InvalidInput
from vasari.core.text import fold
from vasari.describer.record import Record

MAX_ID_CHARACTERS = 255

_IDENTIFYING_FIELDS = ("maker", "date", "medium", "dimensions", "location")


class Ids:
    """The ids met so far in one file. They spill to disk, so that memory does not grow with the file."""

    def __init__(self) -> None:
        # A caller may take successive records from different threads.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, line INTEGER, content TEXT) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def assign(self, record: Record, line: int) -> str:
        """The row's id, else its accession number, else one derived from it. Raises InvalidInput if that is taken."""
        content = _digest([sorted(record.fields.items()), record.text, record.text_credit, record.picture])
        given = record.id or record.fields.get("accession_number")
        if given and len(given) > MAX_ID_CHARACTERS:
            raise InvalidInput(f"the id is longer than the limit of {MAX_ID_CHARACTERS} characters; shorten it")
        candidates = [given] if given else [derived := _derived_id(record), f"{derived}-{content}"]
        for candidate in candidates:
            earlier = self._seen.execute("SELECT line, content FROM seen WHERE id = ?", (candidate,)).fetchone()
            if earlier is None:
                self._seen.execute("INSERT INTO seen VALUES (?, ?, ?)", (candidate, line, content))
                return candidate
            if earlier[1] == content:
                raise InvalidInput(f"the row repeats line {earlier[0]}, which was kept")
        raise InvalidInput(f"line {earlier[0]}, which was kept, also has the id {candidate!r}; give each work its own")


class FolderIds:
    """The ids met so far in all folders. Two museums' exports may give one id to different works."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, folder, number, title) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def is_taken(self, record: Record, folder: str) -> bool:
        """Whether another folder gave the record's id to a work with another accession number and title."""
        if not (number := record.fields.get("accession_number")):
            return False
        own = (folder, number, record.fields.get("title", ""))
        if self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?)", (record.id, *own)).rowcount:
            return False
        earlier = self._seen.execute("SELECT folder, number, title FROM seen WHERE id = ?", (record.id,)).fetchone()
        return all(old != new for old, new in zip(earlier, own, strict=True))


def _derived_id(record: Record) -> str:
    """Stays the same when the description is rewritten, unless nothing else tells the work from its namesakes."""
    title = fold(record.fields.get("title", ""))
    facts = [*(fold(record.fields.get(name, "")) for name in _IDENTIFYING_FIELDS), record.picture]
    digest = _digest([title, facts if any(facts) else record.text])
    return "-".join([*title[:40].split(), digest])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
