"""Reads a maker's name and nationality as catalogues write them, and compares them with what a visitor typed."""

import re

from rapidfuzz import fuzz

from vasari.core.text import fold

# Catalogues disagree about the words within one group, so none of them excludes another.
_KINDRED_NATIONS = (
    "british english scottish welsh irish|dutch flemish netherlandish belgian|german austrian swiss bohemian czech"
    "|italian venetian florentine roman sienese|spanish catalan|russian ukrainian|persian iranian|turkish ottoman"
    "|french|portuguese|greek|polish|hungarian|swedish|danish|norwegian|finnish|american|canadian|mexican|brazilian"
    "|australian|chinese|japanese|korean|indian|tibetan|egyptian|romanian|croatian|cuban|nigerian|argentine"
)
_KIN = {nation: group for group in _KINDRED_NATIONS.split("|") for nation in group.split()}
NATIONALITY = f"(?:{'|'.join(_KIN)})"

# Names that are plainly a painter's, even in "is it a Monet" or one letter from another's.
FAMOUS = (
    "(?:bellini|bosch|botticelli|bruegel|canaletto|caravaggio|cassatt|cezanne|chagall|constable|courbet|dali|degas"
    "|delacroix|durer|eyck|gainsborough|gauguin|giotto|gogh|goya|greco|hals|hockney|hokusai|holbein|hopper|kahlo"
    "|kandinsky|klimt|leonardo|magritte|manet|matisse|michelangelo|miro|mondrian|monet|munch|picasso|pissarro|pollock"
    "|poussin|raphael|rembrandt|renoir|rodin|rothko|rubens|sargent|seurat|tintoretto|titian|turner|velazquez|vermeer"
    "|warhol|whistler)"
)
_BETTER_KNOWN_AS = {
    "bondone": "giotto",
    "buonarroti": "michelangelo",
    "caliari": "veronese",
    "canal": "canaletto",
    "davinci": "leonardo",
    "filipepi": "botticelli",
    "gellee": "lorrain",
    "merisi": "caravaggio",
    "raffaello": "raphael",
    "rijn": "rembrandt",
    "robusti": "tintoretto",
    "sanzio": "raphael",
    "theotokopoulos": "greco",
    "tiziano": "titian",
    "vangogh": "gogh",
    "vecellio": "titian",
    "vinci": "leonardo",
}
PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "della", "le", "la", "el", "the"}
# The named person is someone other than the maker.
ANOTHER_HAND = "after|followers?|workshop|studio|circle|school|imitator|manner|style|copy|pupil|formerly|efter|skola"
_DOUBT = re.compile(
    rf"\?|\b(?:{ANOTHER_HAND}|attrib\w*|attr|ascribed|possibly|probably|or|master|unknown|unidentified|anonymous"
    r"|tillskriven|okänd|ateljé|toegeschreven|zugeschrieben|attribué)\b",
    re.IGNORECASE,
)
_LIFE = re.compile(r"\([^()]*\d{3}[^()]*\)")
_AFTER_THE_NAME = re.compile(rf"[(;\n]|,? {NATIONALITY}(?:,|$)|,? \d", re.IGNORECASE)
ROLE = "(?:artist|painter|maker|creator|author|sculptor)"
# What may follow "by" or "did" and is no one's name. "Da" has been read as shorthand for "the".
_NOT_A_NAME = re.compile(
    rf"^the\b(?! vinci)|\b(?:{ROLE}s?|{NATIONALITY}"
    r"|an?|any\w*|some\w*|one|two|three|several|many|more|no\w*y|every\w+|others?"
    r"|another|i|me|you|we|us|he|him|she|her|his|its?|they|them|their|my|your|our|this|these|those|\w+sel(?:f|ves)"
    r"|who\w*|what|which|and|or|not|in|on|at|for|from|of|with|to|when|while|alone|only|also|ever|first|help|\w{3,}ly"
    r"|hands?|eye|heart|memory|\w*light|candles?|night|day|now|then|chance|accident|mistake|design|choice|request|order"
    r"|commission|numbers|machines?|computers?|robots?|ai|brush\w*|knife|fingers?|spray\w*|\w{3,}(?:ing|ists?)|people"
    r"|humans?|m[ae]n|wom[ae]n|child\w*|kids|students|pupils|assistants|monks|nuns|slaves|itself|far|water|sea)\b"
)
_TYPO_SIMILARITY = 85
_LIKENESS = 70


def name_in(maker: str) -> str:
    """The first maker's name, without nationality or dates."""
    return _AFTER_THE_NAME.split(maker, maxsplit=1)[0]


def looks_like_a_name(words: str) -> bool:
    return not _NOT_A_NAME.search(words)


def is_by(asked: str, maker: str) -> bool | None:
    """None where the record hedges, or where the two names are neither the same nor clearly different."""
    name = name_in(maker)
    wanted, own = _parts(asked), _parts(name)
    if not wanted or not own or _DOUBT.search(_LIFE.sub("", maker)) or re.match(NATIONALITY + r"\b", fold(name)):
        return None
    if all(_likeness(part, _parts(maker)) < _LIKENESS for part in wanted):
        return False
    # A forename alone does not settle it: Rembrandt Peale is not Rembrandt.
    surname_leads = len(own) == 1 or "," in name or name.split()[0].isupper()
    surnames = _parts(name.partition(",")[0]) if surname_leads else own[1:]
    is_same = all(_likeness(part, own) >= _TYPO_SIMILARITY for part in wanted)
    return True if is_same and any(_likeness(part, surnames) >= _TYPO_SIMILARITY for part in wanted) else None


def has_nationality(asked: str, stated: str) -> bool | None:
    nations = re.findall(rf"\b{NATIONALITY}\b", fold(stated))
    if asked in nations or (asked == "british" and {"english", "scottish", "welsh"} & set(nations)):
        return True
    return False if nations and all(_KIN[nation] != _KIN[asked] for nation in nations) else None


def _parts(name: str) -> list[str]:
    return [_BETTER_KNOWN_AS.get(word, word) for word in fold(name).split() if word not in PARTICLES]


def _likeness(word: str, parts: list[str]) -> float:
    is_famous = re.fullmatch(FAMOUS, word)
    comparable = (part for part in parts if part == word or not (is_famous and re.fullmatch(FAMOUS, part)))
    return max((fuzz.ratio(word, part) for part in comparable), default=0)
