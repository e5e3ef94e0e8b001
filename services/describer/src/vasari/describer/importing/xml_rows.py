"""Streams the records of an XML file. No external entity or DTD is ever loaded."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from vasari.core.errors import InvalidInput, TooLarge
from vasari.core.tables import BadRow, Row
from vasari.core.tables.rows import DEEP_ROW, MAX_NESTING, checked_row
from vasari.describer.importing.standards import dublin_core, lido
from vasari.describer.importing.standards.elements import LANG, Element, local_name

MAX_RECORD_BYTES = 16_000_000

_CHUNK_BYTES = 1 << 16
_SAMPLE_EVENTS = 20_000
_STANDARD_RECORDS = ("lido", "dc", "qualifieddc")
_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<[?!A-Za-z_]")
_MARKUP = {"p", "br", "em", "i", "b", "strong", "span", "div"}


def is_xml(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_START.match(file.read(1000).replace(b"\0", b"")))


def read_xml(path: Path, name: str, is_known: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    record_path = _record_path(path, name, is_known)
    trail: list[str] = []
    record, start = None, 0
    for event, element, position in _events(path, name):
        if record is None and event == "start":
            trail.append(local_name(element))
            if trail[-1] in _STANDARD_RECORDS or tuple(trail) == record_path:
                record, start = element, position
        elif record is None or element is record:
            if record is not None:
                yield _row(element)
            record = None
            trail.pop()
            # An OAI-PMH header has to outlive its end, since it names the record that follows.
            if "header" not in (*trail, local_name(element)) and (parent := element.getparent()) is not None:
                element.clear()
                del parent[: parent.index(element)]
        elif position - start > MAX_RECORD_BYTES:
            raise TooLarge(
                f"{name}: the record on line {record.sourceline} is past the limit of {MAX_RECORD_BYTES:,} bytes."
            )


def _events(path: Path, name: str) -> Iterator[tuple[str, Element, int]]:
    parser: Any = etree.XMLPullParser(
        ("start", "end"), resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    with path.open("rb") as file:
        try:
            chunk = file.read(_CHUNK_BYTES).lstrip()
            while chunk:
                parser.feed(chunk)
                position = file.tell()
                yield from ((event, element, position) for event, element in parser.read_events())
                chunk = file.read(_CHUNK_BYTES)
            parser.close()
        except etree.XMLSyntaxError as error:
            # The parser runs on after a fault, so only what ended on an earlier line can be trusted.
            events = list(parser.read_events())
            while events and not (events[-1][0] == "start" and events[-1][1].sourceline < error.position[0]):
                events.pop()
            yield from ((event, element, file.tell()) for event, element in events)
            raise InvalidInput(
                f"{name} cannot be read past a fault in its XML: {error.msg}. "
                "Mend it or export it again, without external entities."
            ) from error


def _record_path(path: Path, name: str, is_known: Callable[[str], bool]) -> tuple[str, ...] | None:
    """The element with the most known names in it, unless one around it repeats and looks like a record too."""
    known: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    counts: Counter[tuple[str, ...]] = Counter()
    trail: tuple[str, ...] = ()
    try:
        for (event, element, _), _ in zip(_events(path, name), range(_SAMPLE_EVENTS), strict=False):
            if event == "end":
                trail = trail[:-1]
                continue
            if local_name(element) in _STANDARD_RECORDS:
                return None
            known[trail].update(filter(is_known, [_field_name(element)]))
            trail = (*trail, local_name(element))
            counts[trail] += 1
            if not _is_named_field(element):
                known[trail].update(filter(is_known, _attributes(element)))
    except InvalidInput:
        # The records before the fault are still worth reading.
        if not any(known.values()):
            raise
    candidates = sorted((trail for trail in counts if known[trail]), key=len)
    if not candidates:
        raise InvalidInput(
            f"{name} has no element with a known field name. Name its fields in a mapping file.", reason="NO_HEADER"
        )
    best = max(candidates, key=lambda trail: len(known[trail]))
    around = (best[:depth] for depth in range(1, len(best)))
    return next((trail for trail in around if counts[trail] > 1 and len(known[trail]) > 1), best)


def _row(element: Element) -> Row | BadRow:
    line = element.sourceline or 0
    if element.find("/".join("*" * MAX_NESTING)) is not None:
        return BadRow(line, DEEP_ROW)
    if local_name(element) == "lido":
        return checked_row(line, lido.values_of(element))
    return checked_row(line, dublin_core.values_of(element) if dublin_core.is_record(element) else _members(element))


def _attributes(element: Element) -> dict[str, Any]:
    return {str(name).rpartition("}")[2]: value for name, value in element.items()}


def _is_named_field(element: Element) -> bool:
    """As in <field name="Title">."""
    return local_name(element).lower() in ("field", "column", "atom", "property") and "name" in element.attrib


def _field_name(element: Element) -> str:
    return element.get("name", "") if _is_named_field(element) else local_name(element)


def _members(element: Element) -> dict[str, Any]:
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for child in element:
        found[_field_name(child)].append(_value(child))
    return _attributes(element) | {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _value(element: Element) -> Any:
    if len(element) and not (element.text or "").strip() and local_name(element[0]) not in _MARKUP:
        return _members(element)
    for inner in element.iter("{*}p", "{*}br", "{*}div"):
        inner.tail = "\n" + (inner.tail or "")
    text = "".join(map(str, element.itertext())).strip()
    telling = LANG in element.attrib or {"lang", "role", "qualifier"} & set(element.keys())
    if element.keys() and not _is_named_field(element) and (telling or not text):
        return _attributes(element) | ({"value": text} if text else {})
    return text
