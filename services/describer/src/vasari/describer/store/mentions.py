"""Where a question names a work, judged by its words alone. All words here are folded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("the a an")
_LINKS = _words("of in on at with from to for and or near under over before after during as than like")
_AUXILIARIES = _words("is was are were does did do has have had can could will would")
_MAKING = _words("painted paint made make created create drew drawn draw sculpted finished completed")
_WORKS = _words("painting paintings picture pictures work works artwork artworks piece one")
_VERBS = _MAKING | _words(
    """
    show shows shown showing depict depicts depicted depicting mean means represent represents stole stolen steal owns
    own bought buy sold gave given kept held hang hangs hung found hidden lost cut see find tell describe explain
    use used
    measure look come called titled born die live wearing holding
    """
)
GRAMMAR = (
    ARTICLES
    | _LINKS
    | _AUXILIARIES
    | _WORKS
    | _words("who whos whom whose what whats when where wheres why how which by about it its this that there s")
    | _words("he she his her him they their i me you we us be been so any some please")
)
# What questions are made of, as against what they are about.
FRAME = (
    GRAMMAR
    | _VERBS
    | _words(
        """
        artist painter maker author creator sitter subject model title name date year century period age size height
        width dimensions medium material materials technique style location museum owner meaning story history colour
        colours color colors big large tall wide old many much now today currently located famous important worth
        first last originally exactly background foreground left right centre center middle number accession id
        nationality credit line inscription type kind happening creation acquisition exact current original main
        ok okay hi hello know
        """
    )
)
_POINTING = _words("it its this his her their he she him")
_FIELD = r"artist|painter|maker|author|date|year|century|size|dimensions|medium|materials?|style|location|museum"
_DONE = r"\w\w+ed|made|drawn|stolen|kept|sold"
_SLOTS = [
    re.compile(rf"(?:.* )?{form}")
    for form in (
        r"who (?:\w\w+ed|made|drew|stole|owns|bought|sold|gave) (?P<name>.+?)",
        rf"(?:when|where|why|how|year|century) (?:was|is|were) (?P<name>.+?) (?:{_DONE})\b.*",
        r"(?:when|where|why|how|year) did .+? (?:paint|make|create|draw|finish) (?P<name>.+?)",
        r"(?:how (?:big|large|tall|wide|old) (?:is|are)|where (?:is|are|can i (?:see|find))) (?P<name>.+?)(?: now)?",
        r"(?:what|who) (?:is|was|does) (?P<name>.+?) (?:made of|painted on|about|by|show|depict|worth)",
        rf"(?:{_FIELD}) (?:\w+ )??(?:of|is|was|has|owns|holds|for|in) (?P<name>.+?)(?: from| in| now)?",
        rf"^(?:(?:what|who) (?:is|was) )?(?!wh|how|is |was )(?P<name>.+?)(?: s)? (?:{_FIELD})",
        r"(?:tell me about|describe) (?P<name>.+?)",
        r"(?:background|foreground|left|right|centre|center|middle|subject|meaning|story|history) of (?P<name>.+?)",
        r"why (?:is|was) (?P<name>.+?) (?:so )?(?:famous|important|special)",
        r"(?:who (?:is|are)|what is happening) (?:.+? )??in (?P<name>.+?)",
        r"(?:was|is) (?P<name>.+?) (?:painted|made|by)\b.*",
    )
]


@dataclass(frozen=True)
class Mention:
    """The words that name a work, with its article and maker. `maker` holds words that the maker's name must have."""

    start: int
    end: int
    maker: tuple[str, ...] = ()


def content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FRAME]


def asks_of_the_making(words: Sequence[str]) -> bool:
    return not _MAKING.isdisjoint(words)


def name_slot(words: Sequence[str]) -> Mention | None:
    """The place where a question about a whole work has its name, if something other than "it" stands there."""
    text = " ".join(words)
    for slot in _SLOTS:
        if found := slot.fullmatch(text):
            start, name = text[: found.start("name")].count(" "), found["name"].split()
            if not content(name) or name[0] in _LINKS or not _POINTING.isdisjoint(name[:1] + name[-1:]):
                return None
            return Mention(start, start + len(name), _said_to_have_made(words, start))
    return None


def whole_name(words: Sequence[str], start: int, end: int) -> Mention | None:
    """None where a title found at this place seems to be only a part of a longer name, as "Night" in "night cafe"."""
    is_long = len(content(words[start:end])) > 1
    while start and (words[start - 1] in ARTICLES or words[start - 1] in _WORKS):
        start -= 1
    maker: list[str] = []
    # A possessive, with or without its apostrophe.
    if start and (words[start - 1] == "s" or (words[start - 1].endswith("s") and not _is_frame(words[start - 1]))):
        start -= words[start - 1] == "s"
        while start and not _is_frame(words[start - 1]):
            start -= 1
            maker.append(words[start])
    after = list(words[end:])
    # In "is it by Vermeer" the maker is what is asked.
    if after[:1] == ["by"] and not (words[0] in _AUXILIARIES and start == 1):
        named = next((at for at, word in enumerate(after[1:]) if _is_frame(word)), len(after) - 1)
        maker += after[1 : named + 1]
        end += named + 1 if named else 0
    if _opens(words, start, is_long=is_long) and _closes(words, start, end, is_long=is_long):
        return Mention(start, end, (*maker, *_said_to_have_made(words, start)))
    return None


def _is_frame(word: str) -> bool:
    return word in FRAME or (word.endswith("ed") and len(word) > 5)


def _said_to_have_made(words: Sequence[str], start: int) -> tuple[str, ...]:
    found = re.search(r". did (.+) (?:paint|make|create|draw)$", " ".join(words[:start]))
    return tuple(content(found[1].split())) if found else ()


def _opens(words: Sequence[str], start: int, *, is_long: bool) -> bool:
    if not start:
        return True
    before = words[start - 1]
    if before not in _LINKS:
        return _is_frame(before) or (is_long and words[start] == "the")
    if before in ("than", "like", "as", "or"):
        return False
    if start == 1 or _is_frame(words[start - 2]):
        return True
    # "Who is the girl in the Night Watch" names a work, but "who painted the hunters in the snow" does not name Snow.
    slot = name_slot(words)
    within_a_name = slot and slot.start < start and (asks_of_the_making(words) or not is_long)
    return not within_a_name and (before == "in" or (is_long and before in ("of", "on", "from")))


def _closes(words: Sequence[str], start: int, end: int, *, is_long: bool) -> bool:
    after, slot = words[end:], name_slot(words)
    if slot and content(words[end : slot.end]):
        return False
    if not after or (_is_frame(after[0]) and (after[0] not in _LINKS or not content(after))):
        return True
    if after[0] == "and" and after[1] in GRAMMAR - ARTICLES:
        return True
    # What follows the subject of "is it in Amsterdam" or "why is it dark" is no part of its name.
    is_subject = start > 0 and words[start - 1] in _AUXILIARIES
    return is_subject and (is_long or len(after) == 1) and not slot and after[0] not in ("of", "with")
