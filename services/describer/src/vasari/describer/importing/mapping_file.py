"""A TOML file that says what the headers mean, and which side files to join."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError, field_validator

from vasari.core.errors import InvalidInput
from vasari.describer.importing.mapping import PRIVATE, TARGETS, header_key, is_known
from vasari.describer.importing.nested import understood
from vasari.describer.importing.values import as_list, is_nested, objects_at


class Join(BaseModel, extra="forbid", frozen=True):
    # A name or pattern, beside the main file.
    file: str
    key: str
    # The main file's column, if it is not also called `key`.
    on: str = ""


class MappingFile(BaseModel, extra="forbid"):
    fields: dict[str, str | list[str]] = {}
    private: list[str] = []
    join: list[Join] = []

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise InvalidInput(f"{path} is not a mapping file. {faults}.") from error
        except (OSError, ValueError, RecursionError) as error:
            raise InvalidInput(f"Cannot read {path} as TOML in UTF-8: {error}.") from error

    @field_validator("fields")
    @classmethod
    def _check_targets(cls, fields: dict[str, str | list[str]]) -> dict[str, str | list[str]]:
        for target, headers in fields.items():
            if target not in TARGETS:
                raise ValueError(f"there is no field {target!r}; the fields are {', '.join(TARGETS)}")
            if target != "text" and len(as_list(headers)) != 1:
                raise ValueError(f"{target} takes one column")
        return fields

    @cached_property
    def targets(self) -> dict[str, str]:
        """Each named header's targets, a space apart."""
        targets: dict[str, str] = {}
        for target, headers in self.fields.items():
            for header in as_list(headers):
                targets[header] = f"{targets.get(header, '')} {target}".strip()
        return targets | dict.fromkeys(self.private, PRIVATE)

    @cached_property
    def _keys(self) -> set[str]:
        headers = [*self.targets, *(name for join in self.join for name in (join.key, join.on))]
        return {header_key(name) for header in headers for name in (header, header.partition(".")[0])} - {""}

    def is_known(self, header: str) -> bool:
        return is_known(header) or header_key(header) in self._keys

    def apply(self, values: dict[str, Any]) -> dict[str, Any]:
        """The row with each named column spelled as here. "a.b" reaches into a nested value."""
        if not self.targets:
            return values
        values = dict(values)
        for header, target in self.targets.items():
            *outer, last = header.split(".")
            if (written := column(values, header)) is not None:
                values[header] = values.pop(written)
            elif outer and (holders := [node for node in objects_at(values, *outer) if last in node]):
                found = [item for node in holders for item in as_list(node[last])]
                values[header] = found[:1] if target in ("id", "title") else found
            if is_nested(value := values.get(header)) and (plain := understood(header, target.split()[0], value)):
                values = plain | values | {header: plain[header], f"{header} (as given)": value}
        return values


def column(values: dict[str, Any], header: str) -> str | None:
    """The row's own spelling of a header."""
    return (
        header if header in values else next((name for name in values if header_key(name) == header_key(header)), None)
    )
