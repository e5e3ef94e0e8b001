"""Compares the materials, or the kind of object, that a visitor names with those in the record."""

import re

from vasari.core.text import fold

# A record that names a word of one family rules out the family's other groups, but not the rest of its own group.
_MARKS = (
    "oil|tempera distemper|fresco|acrylic|encaustic|watercolor gouache wash ink bodycolor"
    "|pastel chalk charcoal pencil crayon|etching engraving drypoint aquatint ink|woodcut ink|lithograph ink"
)
_BODIES = (
    "canvas linen fabric cloth silk|wood oak poplar mahogany walnut board|paper cardboard board vellum parchment"
    "|copper bronze brass metal|marble stone limestone alabaster|terracotta clay porcelain ceramic|ivory|glass"
)
_KINDS = "painting drawing|sculpture|print|photograph"
_FAMILIES = [[set(group.split()) for group in family.split("|")] for family in (_MARKS, _BODIES, _KINDS)]
_SPELLINGS = {
    "watercolour": "watercolor",
    "bodycolour": "bodycolor",
    "graphite": "pencil",
    "panel": "wood",
    "wooden": "wood",
    "woodblock": "woodcut",
    "photo": "photograph",
    "statue": "sculpture",
}
_IS_ALSO = {
    **dict.fromkeys(("oak", "poplar", "mahogany", "walnut"), "wood"),
    **dict.fromkeys(("copper", "bronze", "brass"), "metal"),
    **dict.fromkeys(("marble", "limestone", "alabaster"), "stone"),
}
MATERIALS = frozenset(word for family in _FAMILIES[:2] for group in family for word in group)
KINDS = frozenset(word for group in _FAMILIES[2] for word in group)
_FILLER = {"a", "an", "on", "in", "with", "of", "from", "out", "and", "using", "paint", "paints"}
_DOUBT = re.compile(r"\?|\b(?:or|mixed|possibly|probably|transferred|imitat\w+|simulat\w+|other)\b", re.IGNORECASE)


def terms_of(phrase: str) -> set[str]:
    words = re.sub(r"\bwater colo", "watercolo", fold(phrase)).split()
    singular = (re.sub(r"(?<=[^s])s$", "", word) if word != "canvas" else word for word in words if word not in _FILLER)
    return {_SPELLINGS.get(word, word) for word in singular}


def consists_of(asked: set[str], stated: str) -> bool | None:
    """True if the record names every term, and false if it names something else in the place of one."""
    terms = terms_of(stated)
    terms |= {_IS_ALSO[term] for term in terms & _IS_ALSO.keys()}
    if not asked or _DOUBT.search(stated):
        return None
    if asked <= terms:
        return True
    for family in _FAMILIES:
        named = [group for group in family if group & terms]
        missing = {term for group in family for term in group & asked}.difference(*named)
        if named and missing:
            return False
    return None
