"""Reads XML elements whatever their namespace prefix, in English where there is a choice."""

from collections.abc import Iterable
from typing import TypeAlias

from lxml import etree

from vasari.describer.importing.values import english

Element: TypeAlias = etree._Element

LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def find(element: Element, path: str) -> list[Element]:
    found = [element]
    for step in path.split("/"):
        found = [child for parent in found for child in parent.iterchildren("{*}" + step)]
    return found


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def language(element: Element) -> str:
    return next(filter(None, (inner.get(LANG) for inner in (element, *element.iterancestors()))), "")


def texts(elements: Iterable[Element]) -> list[str]:
    filled = ((language(element), text) for element in elements if (text := text_of(element)))
    return list(dict.fromkeys(english(filled)))


def first(element: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    return next((found[0] for path in paths if (found := texts(find(element, path)))), "")


def oai_identifier(record: Element) -> str:
    """From the header of the OAI-PMH envelope, if the record came in one."""
    return next(filter(None, (first(outer, "header/identifier") for outer in record.iterancestors("{*}record"))), "")
