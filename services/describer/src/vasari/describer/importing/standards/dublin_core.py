"""Dublin Core, simple or qualified, alone or in an OAI-PMH envelope."""

import re
from collections import defaultdict
from typing import Any

from vasari.describer.importing.standards.elements import Element, local_name, oai_identifier, text_of, texts
from vasari.describer.importing.values import filled, last_segment
from vasari.describer.record import is_remote

_PICTURE = re.compile(r"\.(?:jpe?g|png|tiff?|webp)$", re.I)
_MEDIA_TYPE = re.compile(r"(?:image|text|application|audio|video)/\S+$")
_SIZE = re.compile(r"\d\s*(?:[x×]|[cm]m\b|in\b)")


def is_record(element: Element) -> bool:
    return any(str(child.tag).startswith("{http://purl.org/dc/") for child in element)


def values_of(record: Element) -> dict[str, Any]:
    elements: defaultdict[str, list[Element]] = defaultdict(list)
    for child in record:
        elements[local_name(child)].append(child)

    def take(*names: str) -> list[str]:
        return next((texts(elements.pop(name)) for name in names if texts(elements[name])), [])

    titles = list(filter(None, map(text_of, elements["title"])))
    title = "".join(take("title")[:1])
    identifiers = list(filter(None, map(text_of, elements["identifier"])))
    pictures = [identifier for identifier in identifiers if _PICTURE.search(identifier)]
    numbers = [text for text in identifiers if text not in pictures and not re.match("(?i)https?:|oai:|urn:", text)]
    addresses = [last_segment(text) if is_remote(text) else text for text in identifiers if text not in pictures]
    formats = [text for text in take("format") if not _MEDIA_TYPE.match(text)]
    values = filled(
        id=re.sub(r"^oai:[^:]+:", "", oai_identifier(record)) or "".join((numbers or addresses)[:1]),
        other_ids=[text for text in (oai_identifier(record), *identifiers) if text not in ("", *pictures, *numbers)],
        accession_number=numbers[:1],
        title=title,
        other_titles=[text for text in titles if text != title] + take("alternative"),
        maker=take("creator"),
        date=take("created", "date")[:1],
        medium=take("medium") or [text for text in formats if not _SIZE.search(text)],
        dimensions=take("extent") or [text for text in formats if _SIZE.search(text)],
        type=take("type"),
        period=take("temporal"),
        rights=take("rights", "license"),
        description="\n".join(take("description") + take("abstract")),
        picture=pictures[:1],
    )
    return values | {f"dc:{name}": texts(rest) for name, rest in elements.items() if texts(rest)}
