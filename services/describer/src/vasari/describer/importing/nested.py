"""Turns the nested values of JSON and XML rows into plain ones, where their meaning is clear."""

import re
from collections.abc import Container, Iterator
from itertools import zip_longest
from typing import Any

from vasari.describer.importing.makers import Person, life_span, maker_fields, people_in
from vasari.describer.importing.mapping import header_key, target_of
from vasari.describer.importing.values import as_list, as_written, english, is_nested, plain_text

_NAMES = ("displayname", "name", "fullname", "preferredname", "artist", "artistname", "maker", "creator", "label")
_TEXTS = ("value", "text", "content", "term", "name", "label", "title")
_ROLES = ("role", "roletype", "artistrole", "creatorrole")
_PICTURES = ("web", "large", "primary", "url", "baseimageurl", "imageurl", "image", "file", "filename", "src", "full")
_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?:-[A-Za-z]+)?|eng|@?none")
# Groups whose members are the record's own fields.
_GROUPS = {"field", "attribute", "metadata", "propertie", "physicaldescription"}


def flatten(values: dict[str, Any], keep: Container[str] = ()) -> dict[str, Any]:
    """A nested value that is understood gives way to its text, and is kept under "HEADER (as given)"."""
    if not any(map(is_nested, values.values())):
        return values
    flat: dict[str, Any] = {}
    for header, value in values.items():
        if is_nested(value) and header not in keep and (plain := understood(header, target_of(header), value)):
            flat |= {name: text for name, text in plain.items() if name == header or name not in values}
            flat[f"{header} (as given)"] = value
        else:
            flat[header] = value
        # Without their roles, "people" may as well be those depicted.
        if header_key(header) == "people" and all(_get(entry, *_ROLES) for entry in _entries(value)):
            flat = understood("Constituents", "maker", value) | flat
    for header, value in values.items():
        if isinstance(value, dict) and header not in keep and header_key(header) in _GROUPS:
            flat = flatten(value) | {name: kept for name, kept in flat.items() if name != header}
    return flat


def understood(header: str, target: str | None, value: Any) -> dict[str, Any]:
    if target is None or target == "id":
        return {}
    if target == "picture":
        return {header: address} if (address := _address(value)) else {}
    if isinstance(value, dict) and value and all(map(_LANGUAGE_TAG.fullmatch, value)) and "id" not in value:
        chosen = english(value.items())[0]
        return {} if is_nested(chosen) else {header: chosen}
    entries = sorted(_entries(value), key=_order)
    if target == "maker":
        people = [person for entry in entries for person in _people(entry)]
        fields = maker_fields(people)
        return {header: fields.pop("maker")} | {k: v for k, v in fields.items() if v} if people else {}
    # A typed description may be a note on value or condition.
    if target == "text":
        entries = [entry for entry in entries if re.search("^$|descr|label|wall|public", _get(entry, "type").lower())]
    texts = [(entry, text) for entry in entries if (text := _get(entry, header_key(header), *_TEXTS))]
    if target == "title" and texts:
        texts.sort(key=lambda pair: bool(re.search("(?i)alter|previous|former", _get(pair[0], "titletype", "type"))))
    chosen = english((_get(entry, "lang", "language"), text) for entry, text in texts)
    if target == "title" and len(texts) > 1:
        return {header: chosen[0], "other_titles": [text for _, text in texts if text != chosen[0]]}
    return {header: chosen} if chosen else {}


def with_qualified_maker(values: dict[str, Any], header: str, role: str | None, prefix: str | None) -> dict[str, Any]:
    """Applies role and prefix columns. Several people are parted by "|" in each, as the Met does it."""
    names, roles, prefixes = (plain_text(values.get(name or "")).split("|") for name in (header, role, prefix))
    people = (Person(*map(str.strip, parts)) for parts in zip_longest(names, roles, prefixes, fillvalue=""))
    return values | {header: maker_fields(people)["maker"]}


def names_a_person(values: dict[str, Any]) -> bool:
    keys = set(map(header_key, values))
    return bool(keys.intersection(_ROLES) and keys.intersection(_NAMES)) and "title" not in keys


def _entries(value: Any) -> Iterator[dict[str, Any]]:
    """XML wraps a list twice, as in Titles/Title."""
    for item in as_list(value):
        if not isinstance(item, dict):
            yield {"name": item}
        elif len(item) == 1 and (is_nested(inner := next(iter(item.values()))) or isinstance(inner, list)):
            yield from _entries(inner)
        else:
            yield {header_key(name): member for name, member in item.items()}


def _get(entry: dict[str, Any], *keys: str) -> str:
    for value in (entry[key] for key in keys if key in entry):
        if isinstance(value, dict):
            text = _get({header_key(name): member for name, member in value.items()}, *_TEXTS)
        else:
            text = "" if is_nested(value) else as_written(value)
        if text:
            return text
    return ""


def _order(entry: dict[str, Any]) -> int:
    order = _get(entry, *(key for key in entry if key.endswith("order")))
    return int(order) if order.isdecimal() and len(order) < 9 else 0


def _people(entry: dict[str, Any]) -> list[Person]:
    name = _get(entry, *_NAMES, "value", "title", "description")
    name = name or f"{_get(entry, 'firstname')} {_get(entry, 'lastname')}"
    role, qualifier = _get(entry, *_ROLES), _get(entry, "qualifier", "prefix", "attributionqualifier")
    nationality, life = _get(entry, "nationality"), life_span(_get(entry, "birthyear"), _get(entry, "deathyear"))
    return [
        Person(person.name, role or person.role, qualifier, nationality or person.nationality, person.life or life)
        for person in people_in(plain_text(name))
    ]


def _address(value: Any) -> str:
    for item in as_list(value):
        if isinstance(item, str):
            return item
        members = {header_key(name): member for name, member in item.items()} if isinstance(item, dict) else {}
        if address := next(filter(None, (_address(members.get(key)) for key in _PICTURES)), ""):
            return address
    return ""
