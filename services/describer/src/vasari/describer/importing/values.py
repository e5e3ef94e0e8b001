"""A catalogue's values as plain text."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable
from html.entities import html5
from typing import Any, TypeVar
from urllib.parse import unquote

Value = TypeVar("Value")

_SAME_LANGUAGE = {"eng": "en", "english": "en", "none": "", "@none": "", "und": ""}

# Spelled exactly, since "Nan" is a name. "Unknown" and "n.d." are statements, and stay.
_PLACEHOLDERS = frozenset(
    {"-", "--", "---", "–", "—", "?", "[]", "{}", "\\N", "N/A", "N/a", "n/a", "NA", "n.a.", "null", "NULL", "(null)"}
    | {"None", "NaN", "nan", "#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
)

# Only real tags with well-formed attributes count, so that "a<b and c>d" and "<illegible>" stay.
_TAG = r"""</?(?:{})(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?>"""
_BLOCK_TAG = re.compile(_TAG.format("p|br|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|tr|table|blockquote|figure|pre"), re.I)
_CELL_TAG = re.compile(_TAG.format("td|th|figcaption"), re.I)
_INLINE_TAG = re.compile(
    _TAG.format("a|b|i|u|s|q|em|strong|span|font|sup|sub|small|big|cite|abbr|code|img|html|body|tbody|thead|o:p"), re.I
)
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1>", re.I | re.S)
_ENTITY = re.compile(r"&(?:amp;)*+(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)?")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|_x000D_|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")


def is_nested(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value))


def as_written(value: Any) -> str:
    """The value as trimmed text, or "" for a placeholder. For ids and addresses, where "&" and "<" are not markup."""
    if isinstance(value, list) and not is_nested(value):
        return "; ".join(filter(None, map(as_written, value)))
    # pandas writes the id 7 as 7.0.
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = _INVISIBLE.sub("", text).strip()
    return "" if text in _PLACEHOLDERS else text


def plain_text(value: Any) -> str:
    """The value without markup, entities or surplus space, a paragraph to a line."""
    text = _without_tags(as_written(value))
    if "&" in text:
        # Some exports escape their markup, or escape twice.
        text = _without_tags(_ENTITY.sub(_character, text))
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", as_written(text)).splitlines())
    return "\n".join(filter(None, lines))


def _without_tags(text: str) -> str:
    if "<" not in text:
        return text
    return _INLINE_TAG.sub("", _CELL_TAG.sub(" ", _BLOCK_TAG.sub("\n", _HIDDEN.sub("", text))))


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would turn "Smith&notary" into "Smith¬ary".
    name = entity[1] or ""
    return html.unescape(f"&{name}") if name.startswith("#") else html5.get(name, f"&{name}")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects_at(start: Any, *keys: str) -> list[dict[str, Any]]:
    """The objects at the end of a path through JSON in which any step may be one value or a list."""
    found = [item for item in as_list(start) if isinstance(item, dict)]
    for key in keys:
        found = [item for node in found for item in as_list(node.get(key)) if isinstance(item, dict)]
    return found


def english(tagged: Iterable[tuple[str, Value]]) -> list[Value]:
    """Of values by language tag, the English ones, else the untagged, else those in the first language."""
    by_language: dict[str, list[Value]] = {}
    for tag, value in tagged:
        language = tag.lower().partition("-")[0]
        by_language.setdefault(_SAME_LANGUAGE.get(language, language), []).append(value)
    return by_language.get("en") or by_language.get("") or next(iter(by_language.values()), [])


def filled(**values: Any) -> dict[str, Any]:
    """An empty maker stays, so that an attribution that was withdrawn is cleared."""
    return {name: value for name, value in values.items() if value or name == "maker"}


def date_range(earliest: str, latest: str) -> str:
    """The years of two ISO dates, as "1874–1921" or "500–450 BCE"."""
    years = sorted({int(found[0]) for date in (earliest, latest) if (found := re.match(r"-?\d{1,6}", date))} - {0})
    # A year that ends at midnight on 1 January ends the year before.
    if len(years) == 2 and "-01-01T00:00:00" in latest:
        years = sorted({years[0], years[1] - 1})
    return "–".join(f"{-year} BCE" if year < 0 else str(year) for year in years)


def last_segment(address: str) -> str:
    return unquote(address.rstrip("/").rpartition("/")[2])
