"""Which questions a picture can answer: colour, presence, count, what is shown, pose and setting."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from vasari.core.text import fold
from vasari.describer.claims import names_in

_MAX_WORDS = 16


class Kind(Enum):
    YES_OR_NO = auto()
    COLOUR = auto()
    COUNT = auto()
    OPEN = auto()
    WHOLE = auto()


@dataclass(frozen=True)
class VisualQuestion:
    """`presumed` are the things that the question takes to be in the picture."""

    wording: str
    kind: Kind
    presumed: tuple[str, ...]


COLOURS = (
    "black|white|red|green|blue|yellow|brown|gr[ae]y|gold|golden|silver|pink|purple|violet|orange|beige|tan|blonde?"
)
_SPELT_OUT = {"whats": "what is", "wat": "what", "colour": "color", "colours": "colors", "u": "you", "r": "are"}
_PADDING = re.compile(r"^(?:(?:and|so|ok|but|please|(?:can|could) you tell me|tell me) )+| please$")
_WORK = r"(?:it|this|(?:this|the) (?:painting|picture|image|work|artwork|scene|portrait))"
_IN_THE_WORK = re.compile(rf" (?:(?:shown|depicted|visible|pictured) )?(?:in|on|of) {_WORK}$| (?:shown|depicted|here)$")
# Words that point beyond what anyone could see in a picture: to history, meaning, identity, or the museum.
_UNSEEN = re.compile(
    r"\b(?:who|whom|whose|why|when|by|artists?|painters?|makers?|authors?|names?|named|called|titles?|years?|dates?"
    r"|century|centuries|old|age|period|style|movement|mean\w*|symbol\w*|messages?|story|stories|histor\w+|famous|real"
    r"|original\w*|cop(?:y|ies)|versions?|replicas?|sketch\w*|stud(?:y|ies)|series|worth|price|cost|value|sale|insur\w+"
    r"|museums?|galler\w+|exhibit\w+|collections?|tickets?|tours?|guides?|cafes?|cafeteria|restaurants?|shops?|exits?"
    r"|toilets?|restrooms?|bathrooms?|cloakrooms?|lockers?|lifts?|elevators?|wifi|parking|entrance|wheelchairs?|nearby"
    r"|discounts?|fees?|atm|visit\w+|today|tomorrow|now|i|me|my|your|our|frames?|sign(?:ed|atures?)|inscriptions?"
    r"|written|text|restor\w+"
    r"|near here|way|damage\w*|hidden|underneath|back|evidence|proof|records?|reasons?|doubts?|debates?"
    r"|controvers\w+|theor\w+|connections?|links?|influenc\w+|differences?|information|else|other|more|times|ever"
    r"|paintings|works|pictures|country|located|favou?rite|pigments?|layers?|world|life|stations?|days|weeks?|hours|god|\w*\d\w*)\b"
)
_THING = r"(?P<thing>[a-z]+(?: [a-z]+){0,6}?)"
_SUBJECT = rf"(?P<presumed>he|she|they|(?:the|this|that|his|her|their) {_THING})"
_POSES = (
    "wearing|holding|carrying|doing|riding|playing|eating|drinking|reading|looking|pointing|sitting|standing|lying"
    "|kneeling|walking|running|dancing|sleeping|smiling|crying|flying|leaning|facing"
)
_REGION = "background|foreground|distance|left|right|top|bottom|middle|centre|center|sky"
_SETTING = r"indoors?|outdoors?|inside|outside|day|night|daytime|nighttime|raining|snowing|sunny|cloudy|winter|summer"
_FORMS = [
    (kind, re.compile(form))
    for kind, form in [
        (Kind.COLOUR, rf"(?:what|which) colors? (?:is|are) (?:{_WORK}|used|there|dominant)"),
        (Kind.COLOUR, r"what (?:is|are) the (?:(?:main|dominant|predominant) )?colors?"),
        (Kind.COLOUR, rf"(?:(?:what|which) colors? (?:is|are)|what is the color of) {_SUBJECT}"),
        (Kind.COUNT, rf"how many (?P<presumed>{_THING})(?: are there| are| (?:can|do) you see| does {_WORK} show)?"),
        (
            Kind.YES_OR_NO,
            rf"(?:is|are) there (?!.* (?:to|for|about|that)\b(?<!next to)(?! the (?:left|right))){_THING}",
        ),
        (Kind.YES_OR_NO, rf"(?:(?:can|do) you see|does {_WORK} (?:show|depict|contain)) (?:an?|any|some) {_THING}"),
        (Kind.YES_OR_NO, rf"is {_WORK} (?:set )?(?:at |in )?(?:{_SETTING})"),
        (Kind.YES_OR_NO, rf"(?:is|are) {_SUBJECT} (?:(?:{_POSES})\b.*|{COLOURS}|seated|naked|nude|barefoot|asleep)"),
        (Kind.YES_OR_NO, rf"(?:does|do) {_SUBJECT} (?:wear .+|hold .+|have (?:an? )?(?:beard|moustache|hat|glasses))"),
        (Kind.OPEN, rf"what (?:is|are) {_SUBJECT} (?:{_POSES})(?: (?:at|on|in|with)\b.*)?"),
        (Kind.OPEN, rf"what (?:does|do) {_SUBJECT} (?:wear|hold|carry)\b.*"),
        (Kind.OPEN, rf"(?:is|are) {_SUBJECT} (?:{_POSES}) or (?:{_POSES})"),
        (Kind.OPEN, rf"is {_WORK} (?:{_SETTING}) or (?:{_SETTING})"),
        (Kind.OPEN, rf"what (?:is|can you see) (?:there )?(?:in|on|at|to) the (?:{_REGION})(?: side)?"),
        (Kind.OPEN, rf"what is (?:on|behind|beside|next to|above|under|in front of|in(?= his| her)) {_SUBJECT}"),
        (Kind.WHOLE, rf"what (?:does {_WORK} (?:show|depict)|(?:can|do) you see|is(?: happening| going on)?)"),
        (
            Kind.OPEN,
            r"(?:what|which) (?:kind of )?(?P<presumed>animal|bird|fruit|flower)s?(?: is| are)?(?: this| there)?",
        ),
        (Kind.OPEN, r"what (?:is the (?:weather(?: like)?|setting|season)|(?:season|time of day) is(?: it)?)"),
    ]
]
_PEOPLE = re.compile(r"^(?:he|she|(?:the )?(?:sitter|subject|figure|model)s?)$")


def visual_question(question: str) -> VisualQuestion | None:
    """Only known forms of question count, since the model would answer anything."""
    words = [_SPELT_OUT.get(word, word) for word in fold(re.sub(r"(?<=\w)['’]s\b(?<!hat.s)", " s", question)).split()]
    wording = _PADDING.sub("", " ".join(words))
    has_a_name = not question.isupper() and not question.istitle() and names_in(question)
    if len(words) > _MAX_WORDS or has_a_name or _UNSEEN.search(wording):
        return None
    core = _IN_THE_WORK.sub("", wording)
    for kind, form in _FORMS:
        if found := form.fullmatch(core):
            presumed = found.groupdict().get("presumed") or ""
            if kind is Kind.COUNT and re.search(r"\b(?:did|does|do|has|have|had|was|were|will|live)\b", presumed):
                return None
            return VisualQuestion(wording.replace(" s ", "'s "), kind, _things(presumed))
    return None


def _things(phrase: str) -> tuple[str, ...]:
    """ "The dog's collar" presumes a dog and a collar."""
    owner = ["person"] if re.match(r"(?:his|her) ", phrase) else []
    parts = re.split(r" s | of the ", re.split(r" (?:are|is) ", phrase)[0])
    things = [re.sub(r"^(?:the|this|that|his|her|their) ", "", _PEOPLE.sub("person", part)) for part in parts]
    return tuple(thing for thing in owner + things if thing and not re.fullmatch(f"they|{_REGION}", thing))
