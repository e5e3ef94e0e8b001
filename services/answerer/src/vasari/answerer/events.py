"""Events in a work's history that the reader takes for one another, as "restored" for "recovered"."""

import re

# How a question names the event, and how a sentence about it may.
_EVENTS = [
    (re.compile(rf"\b(?:{asked})", re.IGNORECASE), re.compile(rf"\b(?:{told})", re.IGNORECASE))
    for asked, told in (
        ("restor", "restor|clean|conserv|repair|retouch|relin|treat"),
        ("commission", r"commission|order|patron|request|behest|ask|donor|(?:made|\w+ed) (?:\w+ ){0,5}for\b"),
        ("stole|steal|theft", "stole|steal|theft|thie|robb|loot|taken|took|seiz|plunder|confiscat|burglar"),
    )
]


def speaks_of_the_event(question: str, evidence: str) -> bool:
    """True also for a question that names none of these events."""
    return all(told.search(evidence) for asked, told in _EVENTS if asked.search(question))
