"""IIIF Presentation 2 and 3. A manifest is one work."""

import re
from collections.abc import Iterator
from typing import Any

from vasari.describer.importing.mapping import header_key, target_of
from vasari.describer.importing.values import as_list, english, filled, last_segment, objects_at, plain_text

_DATE = r"(?:ca?\. |about )?\d{3,4}[-–/\d]*s?"
# Labels that mean something else in a manifest than in a table.
_RENAMED = {"attribution": "Credit", "identifier": "Manifest identifier", "id": "Manifest identifier"}
_FALLBACKS = {"maker": ("contributor",), "date": ("publicationcreation", "created", "published", "publicationdate")}


def kind_of(node: dict[str, Any]) -> str:
    """ "Manifest", "Collection" or "Canvas" for a IIIF resource, and otherwise nothing."""
    kind = str(node.get("@type") or node.get("type")).removeprefix("sc:")
    is_resource = "label" in node and "://" in str(node.get("@id") or node.get("id"))
    return kind if is_resource and kind in ("Manifest", "Collection", "Canvas") else ""


def manifests_in(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    members = [item for key in ("items", "members", "manifests", "collections") for item in objects_at(node, key)]
    if kind_of(node) == "Collection" and members:
        for member in members:
            yield from manifests_in(member)
    else:
        yield node


def is_embedded(node: dict[str, Any]) -> bool:
    return kind_of(node) == "Manifest" and bool(node.keys() & {"items", "sequences", "metadata"})


def values_of(manifest: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for entry in objects_at(manifest, "metadata"):
        if label := plain_text(_strings(entry.get("label"))[:1]).rstrip(": "):
            values.setdefault(_RENAMED.get(header_key(label), label), []).extend(_strings(entry.get("value")))
    given = {target_of(label): label for label in reversed(values) if values[label]}
    keyed = {header_key(label): plain_text(value) for label, value in values.items()}
    found: dict[str, Any] = {
        target: next((keyed[key] for key in keys if keyed.get(key)), "") for target, keys in _FALLBACKS.items()
    }
    if both := re.fullmatch(r"(?:(\D+), )?(.*\d.*)", keyed.get("cultureanddate", "")):
        found |= {"culture": both[1], "date": both[2]}

    canvases = objects_at(manifest, "items") or objects_at(manifest, "sequences", "canvases")
    title = plain_text(_strings(manifest.get("label"))[:1])
    # Labels are often captions: "Title (date), Maker" or "Title, date. Maker".
    if (maker := plain_text(values.get(given.get("maker", "")))) and title.endswith(f", {maker}"):
        title = title.removesuffix(f", {maker}")
        if dated := re.fullmatch(rf"(.+) \(({_DATE})\)", title):
            title, found["date"] = dated[1], found["date"] or dated[2]
    caption = plain_text(_strings(canvases[0].get("label"))[:1]) if canvases else ""
    if caption.startswith(title) and (
        dated := re.match(r", ((?:ca?\. |about )?\d{3,4}[^.]*)\. ", caption[len(title) :])
    ):
        found["date"] = found["date"] or dated[1]
    if len(titles := values.get(given.get("title", ""), [])) > 1:
        values[given["title"]], found["other_titles"] = titles[0], titles[1:]
    images = [
        *objects_at(canvases[:1], "images", "resource"),
        *objects_at(canvases[:1], "items", "items", "body"),
    ]
    images = [*objects_at(images, "default"), *objects_at(images, "items"), *images, *objects_at(manifest, "thumbnail")]
    found |= {
        "title": title,
        "picture": next(
            filter(None, (_id(image) for image in images if image.get("type") not in ("Sound", "Video"))), ""
        ),
        "rights": _strings(manifest.get("rights") or manifest.get("license")),
    }
    statement = [entry.get("value") for entry in objects_at(manifest, "requiredStatement")]
    return (
        filled(
            id=last_segment(re.sub(r"(?:[/._-]manifest)?(?:\.json)?/?$", "", _id(manifest))),
            **{target: value for target, value in found.items() if target not in given},
            public_description="\n".join(_strings(manifest.get("summary") or manifest.get("description"))),
            required_statement=_strings(statement or manifest.get("attribution")),
            other_ids=_id(manifest),
        )
        | values
    )


def _id(node: dict[str, Any]) -> str:
    return str(node.get("id") or node.get("@id") or "")


def _strings(value: Any) -> list[str]:
    """A string, a list of tagged strings (version 2) or a language map (version 3)."""
    tagged: list[tuple[str, Any]] = []
    for item in as_list(value):
        if not isinstance(item, dict):
            tagged.append(("", item))
        elif "@value" in item or "value" in item:
            tagged.append(
                (str(item.get("@language") or item.get("language") or ""), item.get("@value", item.get("value")))
            )
        else:
            tagged += [(language, text) for language, strings in item.items() for text in as_list(strings)]
    return english((language, str(text)) for language, text in tagged if text)
