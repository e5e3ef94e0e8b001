"""What an import did, summed over its files."""

import json
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from vasari.cli.output import show

_MAX_PRIVATE_SHOWN = 40


class Spool:
    """A list of JSON values that is kept on disk, since every row of a large file may add one."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 20, "w+")  # noqa: SIM115
        self._length = 0
        weakref.finalize(self, self._file.close)

    def append(self, value: Any) -> None:
        self._file.write(json.dumps(value) + "\n")
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(json.loads, self._file)


@dataclass
class Report:
    source: str
    dry_run: bool = False
    files: int = 0
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    pictures: int = 0
    pictures_unchanged: int = 0
    pictures_not_found: int = 0
    mapping: dict[str, str] = field(default_factory=dict)
    joins: list[str] = field(default_factory=list)
    rejected: Spool = field(default_factory=Spool)
    warnings: Spool = field(default_factory=Spool)
    errors: Spool = field(default_factory=Spool)

    @property
    def stored(self) -> int:
        return self.created + self.updated + self.unchanged

    def reject(self, file: str, line: int, reason: str) -> None:
        self.rejected.append({"file": file, "line": line, "reason": reason})

    def show_json(self) -> None:
        lists = {name: value for name, value in vars(self).items() if isinstance(value, Spool)}
        print(json.dumps({name: value for name, value in vars(self).items() if name not in lists})[:-1], end="")
        for name, values in lists.items():
            print(f', "{name}": [', end="")
            for position, value in enumerate(values):
                print(", " * bool(position) + json.dumps(value), end="")
            print("]", end="")
        print("}", flush=True)

    def show(self) -> None:
        counts = [f"{self.created} created, {self.updated} updated, {self.unchanged} unchanged"]
        counts.append(f"{len(self.rejected)} rejected")
        counts += [f"{self.pictures} pictures"] * bool(self.pictures)
        counts += [f"{self.pictures_unchanged} pictures unchanged"] * bool(self.pictures_unchanged)
        files = f" ({self.files} files)" if self.files > 1 else ""
        show(f"{self.source}{files}: {', '.join(counts)}{' (dry run)' if self.dry_run else ''}")
        for join in self.joins:
            show(f"  joined {join}")
        for header, target in self.mapping.items():
            if target != "private":
                show(f"  {header} -> {target}")
        if private := [header for header, target in self.mapping.items() if target == "private"]:
            more = f" and {extra} more" if (extra := len(private) - _MAX_PRIVATE_SHOWN) > 0 else ""
            show(f"  kept private: {', '.join(private[:_MAX_PRIVATE_SHOWN])}{more}")
        if self.pictures_not_found:
            show(f"  {self.pictures_not_found} pictures were not found. --pictures names their folder.")
        for row in self.rejected:
            file = "" if row["file"] == self.source else f"{row['file']} "
            show(f"  rejected {file}line {row['line']}: {row['reason']}")
        for warning in self.warnings:
            show(f"  warning: {warning}")
