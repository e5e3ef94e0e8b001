"""Builds a record from one row's values, whatever format they came from."""

import re
from collections.abc import Mapping
from typing import Any

from vasari.describer.importing.makers import maker_fields, people_in
from vasari.describer.importing.mapping import private_name
from vasari.describer.importing.values import as_list, as_written, is_nested, plain_text
from vasari.describer.record import Record

# "Oil on canvas, 105 x 184 cm", but not "Film, 16 mm"
_MEDIUM_WITH_SIZE = re.compile(
    r"(?P<medium>\D{1,200}), "
    r"(?P<dimensions>(?:(?:diameter|height|width):? |[\d.,]+ ?(?:[cm]m )?[x×]).{1,200}[cm]m(?: \([^()]*\))?)"
)
# Spreadsheets and pandas format a year as a number: "1,888" or "1888.0".
_YEAR_AS_NUMBER = re.compile(r"^([12])[,. ]?(\d{3})(?:\.0+)?$")


def build_record(values: Mapping[str, Any], targets: Mapping[str, list[str]]) -> Record:
    """The record's id is empty if the row gives none."""
    record = Record(id="")
    paragraphs: dict[str, None] = {}
    maker: dict[str, str] = {}
    for header, value in values.items():
        if value is None or value == "":
            continue
        # A nested value may hold anything, whatever its header says.
        if is_nested(value) or not targets[header]:
            record.fields[private_name(header)] = as_written(value) if is_nested(value) else plain_text(value)
            continue
        for target in targets[header]:
            match target:
                case "id":
                    record.id = as_written(value)
                case "picture":
                    record.picture = as_written(value[:1] if isinstance(value, list) else value)
                case "text":
                    paragraphs |= dict.fromkeys(map(plain_text, as_list(value)))
                case "text_credit":
                    record.text_credit = plain_text(value)
                case "maker":
                    maker = maker_fields(people_in(plain_text(value)))
                case "date" | "acquired":
                    record.fields[target] = _YEAR_AS_NUMBER.sub(r"\1\2", _one_line(value))
                case _:
                    record.fields[target] = _one_line(value)
    record.text = "\n".join(filter(None, paragraphs))
    record.fields = {name: value for name, value in (maker | record.fields).items() if value}
    _split(record.fields, "medium", _MEDIUM_WITH_SIZE)
    return record


def _one_line(value: Any) -> str:
    return plain_text(value).replace("\n", " ")


def _split(fields: dict[str, str], name: str, pattern: re.Pattern[str]) -> None:
    """Spreads a value that holds several fields over them, unless the row gives any of the others itself."""
    parts = pattern.fullmatch(fields.get(name, ""))
    if parts and fields.keys() & pattern.groupindex.keys() == {name}:
        fields.update(parts.groupdict())
