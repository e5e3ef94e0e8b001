"""Decides what each of a catalogue's headers means. Whatever is in doubt stays private."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from vasari.core.fields import PUBLIC_FIELDS
from vasari.core.text import fold

PRIVATE = "private"

# The usual headers for each target, surest first. Case, spacing, punctuation and a plural do not matter.
_HEADERS = {
    "id": "id, object id, artwork id, work id, item id, record id, identifier, unique id, uid, uuid",
    "title": "title, object title, artwork title, work title, primary title, display title, title of work, "
    "painting title, titel, titre, titulo, titolo, artwork name, painting name, artwork, name",
    "other_titles": "other title, alternative title, alternate title, alt title, also known as, original title, "
    "title in original language",
    "maker": "artist, maker, creator, artist display name, artist name, maker name, creator name, artist/maker, "
    "artist/creator, primary maker, principal maker, painter, artiste, artista, künstler, kunstenaar, attribution, "
    "artist display, principal or first maker, artist title, author, auteur, autor, autore, constituent",
    "maker_nationality": "maker nationality, artist nationality, creator nationality, nationality",
    "maker_life": "maker life, artist life, artist life dates, maker life dates, life dates, artist lifespan, "
    "lifespan, born-died, artist display bio",
    "date": "object date, display date, date display, creation date, date of creation, date made, production date, "
    "date of production, date text, artwork date, date painted, dated, date, year, year made, year created, "
    "date created, datierung, datering, jahr, année, fecha, año, anno",
    "period": "period, timeframe, era, century",
    "medium": "medium, medium display, materials and techniques, material/technique, medium and support, technique, "
    "material, technik, técnica",
    "dimensions": "measurements, dimensions, display dimensions, size, maße",
    "type": "type, object type, work type, artwork type, artwork type title, classification, object name, genre",
    "style": "style, style title, movement, art movement",
    "culture": "culture, culture or school, school",
    "place": "place made, place of origin, place of creation, place of production, production place, creation place, "
    "place created",
    "location": "location, display location, gallery, gallery title, gallery number, current location, museum, "
    "repository, institution",
    "department": "department, department title",
    "credit": "credit line, credit",
    "acquired": "acquired, date acquired, acquisition date, date of acquisition, year acquired, acquisition year, "
    "accession date, accession year",
    "accession_number": "accession number, acc number, accession, inventory number, inv number, object number, "
    "museum number, main reference number, inventarnummer, numéro d'inventaire",
    "inscription": "inscription",
    "rights": "rights, copyright, copyright notice, rights and reproduction, rights statement, licence, license, "
    "share license status",
    "text": "description, wall description, wall text, label text, gallery label, public description, "
    "object description, artwork description, short description, brief description, long description, "
    "digital description, physical description, text, desc, beschreibung, descripción, descrizione, beschrijving",
    "text_credit": "text credit, description credit",
    "picture": "picture, image, image url, picture url, primary image, image web, image file, image filename, "
    "image path, picture file, web image, file, filename, img url",
}
_NUMBER = re.compile(r"(?:number|num|nr)$")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    words = fold(header.replace("#", " no").replace("&", " and ").replace("’s", "").replace("'s", ""))
    return _NUMBER.sub("no", words.replace(" ", "").removesuffix("s"))


_KEYS = {target: [header_key(header) for header in headers.split(",")] for target, headers in _HEADERS.items()}
_TARGETS = {key: target for target, keys in _KEYS.items() for key in keys}
TARGETS = tuple(_KEYS)
_RESERVED_KEYS = {header_key(name) for name in (*PUBLIC_FIELDS, *PUBLIC_FIELDS.values())}


def is_known(header: str) -> bool:
    return header_key(header) in _TARGETS


def target_of(header: str) -> str | None:
    return _TARGETS.get(header_key(header))


def choose_targets(headers: Sequence[str], given: Mapping[str, str] | None = None) -> dict[str, list[str]]:
    """Each header's targets: none if it is private, and two if a picture's file name is also the id.

    Every description joins the text. Any other target goes to its surest header alone, because beside "Object date"
    a plain "Date" may be anything. `given` holds a mapping file's targets by header, and overrules all that.
    """
    given = given or {}
    targets = {header: [name for name in given.get(header, "").split() if name != PRIVATE] for header in headers}
    taken = {name for names in given.values() for name in names.split()}
    keys = {header: "" if header in given else header_key(header) for header in headers}
    for target, known in _KEYS.items():
        if target in taken:
            continue
        matches = sorted((header for header in headers if keys[header] in known), key=lambda h: known.index(keys[h]))
        for header in matches if target == "text" else matches[:1]:
            targets[header].append(target)
    # SemArt names each work by its picture's file.
    if not any({"id", "accession_number"} & set(chosen) for chosen in targets.values()):
        for header in [header for header in headers if keys[header] == "imagefile"][:1]:
            targets[header].insert(0, "id")
    return targets


@lru_cache(maxsize=1024)
def private_name(header: str) -> str:
    """The header itself, marked if it could pass for a public field."""
    looks_public = header_key(header.replace(" (unmapped)", "")) in _RESERVED_KEYS
    return f"{header} (unmapped)" if looks_public else header
