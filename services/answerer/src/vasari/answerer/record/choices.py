"""Routes either/or questions, such as "is it oil or tempera", by what both choices are."""

import re

from vasari.answerer.record.makers import NATIONALITY, looks_like_a_name
from vasari.answerer.record.materials import KINDS, MATERIALS, terms_of

_MADE = "(?: (?:painted|made|done|drawn|created))?"
_WHEN = r"(?:in |from )?(?:the )?(?:\d{3,4}s?|\w+th(?: century)?)"
_BY_FORM = {
    "maker_nationality": rf"(?:is|was) (?:the artist|the painter|smith) {NATIONALITY} or {NATIONALITY}",
    "origin": rf"(?:is|was) (?:it|this) {NATIONALITY} or {NATIONALITY}",
    "date": rf"(?:is|was) (?:it|this){_MADE} {_WHEN} or {_WHEN}",
}
_BY_NAME = re.compile(
    rf"(?:is|was) (?:it|this){_MADE} by (.+) or (?:by )?(.+)|did (.+) or (.+) (?:paint|make|do) it"
    r"|was it (.+) or (.+) who (?:painted|made) it"
)


def route_of_choice(wording: str) -> str | None:
    if " or " not in wording:
        return None
    for route, form in _BY_FORM.items():
        if re.fullmatch(form, wording):
            return route
    if (names := _BY_NAME.fullmatch(wording)) and all(looks_like_a_name(name) for name in names.groups() if name):
        return "maker"
    choices = re.sub(rf"^(?:(?:is|was) (?:it|this){_MADE}|did (?:he|she|the artist|smith) use) ", "", wording)
    terms = terms_of(choices) - {"or", "is", "it"}
    if len(terms) < 2 or not terms <= KINDS | MATERIALS:
        return None
    return "type" if terms <= KINDS else "medium"
