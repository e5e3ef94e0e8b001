"""Reduces a question to its wording: no politeness, shorthand or typos, and no names of this work or its maker."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from vasari.answerer.record.chatter import without_chatter
from vasari.answerer.record.makers import PARTICLES, name_in
from vasari.core.text import fold

WORK = "it"
MAKER = "smith"

_SHORTHAND = {
    **dict.fromkeys(("wat", "wht", "wut", "wot", "waht"), "what"),
    **dict.fromkeys(("wen", "whn"), "when"),
    **dict.fromkeys(("wher", "wer", "whr"), "where"),
    **dict.fromkeys(("hoo", "hu", "woh"), "who"),
    **dict.fromkeys(("dis", "ths", "tis", "that"), "this"),
    **{f"{word}s": f"{word} is" for word in ("what", "who", "where", "when", "how")},
    "wats": "what is",
    "its": "it",
    "u": "you",
    "r": "are",
    "yr": "year",
    "hw": "how",
    "da": "the",
    "teh": "the",
    "wich": "which",
    "witch": "which",
    "wuz": "was",
    "wos": "was",
    "iz": "is",
    "pic": "picture",
    "im": "i am",
    "maid": "made",
    "kinda": "kind of",
    "sorta": "sort of",
    "ur": "your",
    "abt": "about",
    "frm": "from",
    "num": "number",
    "nr": "number",
    "whod": "who",
    "whered": "where did",
    "whatd": "what did",
    "howd": "how did",
    "whend": "when did",
}
_IS = re.compile(r"\b(what|who|where|when|how|it|that)['’]s\b", re.IGNORECASE)
_WERE_FOR_WHERE = re.compile(r"^(?:were|wear|ware)(?= (?:is|was|are|can|did|do|does)\b)", re.IGNORECASE)
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)
_WORK_NOUNS = "painting|picture|artwork|art work|work of art|piece of art|work|piece|masterpiece|portrait|fresco|canvas"
_POINTED_NOUNS = (
    "one|thing|art|image|object|item|drawing|print|sculpture|panel|altarpiece|photo|photograph|still life|beauty"
    "|watercolou?r|engraving|etching|miniature|triptych|tapestry|artefact|artifact|exhibit"
)
_PRAISE = "(?:(?:beautiful|lovely|famous|amazing|particular|wonderful|great|nice|whole|actual|oil) )?"
# "Who painted this landscape" means the work, and "where is this landscape" means what it shows.
_VIEW = f"this {_PRAISE}(?:landscape|seascape|scene|view)"
_THIS_WORK = re.compile(
    rf"(?:(?<=painted )|(?<=made )|(?<=paint )|(?<=big is )){_VIEW}\b|\b{_VIEW}(?= (?:painted|made|created|called))|"
    rf"\b(?!the work of(?! art))(?:(?:this|the) {_PRAISE}(?:{_WORK_NOUNS})|this {_PRAISE}(?:{_POINTED_NOUNS}))\b"
    r"|(?<=of )the (?:object|item)$|\bthis(?: here)?$"
    r"|\bthis(?= (?:\w\w\w+ed|made|done|drawn|kept|held|hung|is|was|an?|and|in|on|at|by|from|now)\b)"
    r"|\bthis(?= (?:have|come|belong|date|measure|hang|get|end|for|to|with|be|been|into|enter|originate|go)\b)"
)
_NAMES_ITS_SUBJECT = re.compile(rf"\b(?:(?:this|the) (?:{_WORK_NOUNS}|artist|painter)|(?:painted|paint) (?:it|this))\b")
_REPEATED_WORK = re.compile(rf"\b(?:the )?(?:painting )?{WORK}(?: (?:{WORK}|painting|by {MAKER}))*\b")
_GRAMMAR = {
    "what",
    "which",
    "who",
    "when",
    "where",
    "why",
    "how",
    "is",
    "was",
    "are",
    "were",
    "do",
    "does",
    "did",
    "the",
    "a",
    "an",
    "of",
    "in",
    "on",
    "to",
    "it",
    "this",
}
_ENDING = re.compile(r"(?:ing|ed)$")
_STEM_LETTERS = 5
_TITLE_SIMILARITY = 90
_YES_OR_NO = re.compile(
    r"(?:is|was|are|were|does|did|do|has|have|had|can|could|will|would|should)(?:nt)? "
    r"(?!.* (?:or |(?:and|if so) (?:by )?(?:who|when|where|what|how)))"
)


def words_of(text: str) -> list[str]:
    spelt_out = _POSSESSIVE.sub("", _IS.sub(r"\1 is", _WERE_FOR_WHERE.sub("where", text)))
    return " ".join(_SHORTHAND.get(word, word) for word in fold(spelt_out).split()).split()


def tidy(words: Sequence[str]) -> str:
    """One wording for the many ways to be polite and to point at the work."""
    wording = _THIS_WORK.sub(WORK, without_chatter(_THIS_WORK.sub(WORK, " ".join(words))))
    return _REPEATED_WORK.sub(WORK, wording.replace(f"{MAKER} {WORK}", WORK))


def question_among_remarks(text: str) -> str | None:
    """The sentence that asks, as in "Who painted it? I adore the sky" and "I adore the sky. Who is the painter?"."""
    first, *rest = re.split(r"(?<=[?!]) ", text.strip())
    if rest and "?" in first and "?" not in "".join(rest):
        return first
    *remarks, last = re.split(r"[.?!,;] ", text.strip())
    # After a remark, a bare "it" may be what the remark was about.
    return last if remarks and _NAMES_ITS_SUBJECT.search(fold(last)) else None


def is_yes_or_no(wording: str) -> bool:
    return _YES_OR_NO.match(wording) is not None


def mentions_all(text: str, question: str) -> bool:
    """Whether the text has every word that the question is about. It takes two words to be about something."""
    subject = set(words_of(question)) - _GRAMMAR
    stems = {word[:_STEM_LETTERS] for word in fold(_POSSESSIVE.sub("", text)).split()}
    return len(subject) > 1 and all(word[:_STEM_LETTERS] in stems for word in subject)


def titles_of(fields: Mapping[str, str]) -> list[str]:
    """The names that people may give the work, as words without an article, longest first."""
    titles = [fields.get("title", ""), *re.split(r"[;|\n]", fields.get("other_titles", ""))]
    shortened = [re.split(r" \(|: ", title)[0] for title in titles]
    shortened += [head for title in titles if len((head := title.partition(", ")[0]).split()) > 2]
    names = {re.sub(r"^(?:the|a|an) ", "", " ".join(words_of(title))) for title in titles + shortened}
    return sorted(names - {""}, key=lambda name: (-len(name), name))


def mask_title(words: Sequence[str], fields: Mapping[str, str]) -> list[str]:
    text = f" {' '.join(words)} "
    # "This vase" is the work when the work is a vase, but "the landscape" may be a part of a landscape.
    names = [f"{article}{title}" for title in titles_of(fields) for article in ("the ", "this ", "a ", "an ", "")]
    kinds = [f"this {kind}" for kind in words_of(fields.get("type", "")) if kind not in _WORK_NOUNS]
    for name in names + kinds:
        if f" {name} " in text:
            return text.replace(f" {name} ", f" {WORK} ").split()
    for title in titles_of(fields):
        length = len(title.split())
        runs = [" ".join(words[at : at + length]) for at in range(len(words) - length + 1)]
        misspelt = process.extractOne(title, runs, scorer=fuzz.ratio, score_cutoff=_TITLE_SIMILARITY)
        if misspelt and length > 1:
            return [*words[: misspelt[2]], WORK, *words[misspelt[2] + length :]]
    return list(words)


def mask_maker(words: Sequence[str], fields: Mapping[str, str], ordinary: Collection[str]) -> list[str]:
    """Replace the maker's name, or any part of it that is not one of the `ordinary` words."""
    parts = set(words_of(name_in(fields.get("maker", ""))))
    telling = {part for part in parts - PARTICLES if len(part) > 2 and part not in ordinary}
    if not telling & set(words):
        return list(words)
    marked = " ".join(MAKER if word in telling else word for word in words)
    particles = "|".join(sorted(parts & PARTICLES - {"the"} | {MAKER}))
    return re.sub(rf"\b(?:(?:{particles}) )*{MAKER}\b", MAKER, marked).split()


class Speller:
    """Repairs typos of the words that questions are made of. Any other English word is left as it is."""

    def __init__(self, question_words: Sequence[str], english: Collection[str]) -> None:
        """`question_words` come most frequent first, which settles ties."""
        self._question_words = question_words
        self._familiar = set(question_words)
        self._english = {*english, *question_words}

    def repair(self, word: str) -> str:
        if word in self._english or len(word) < 3 or not word.isalpha():
            return word
        if (stem := _ENDING.sub("", word)) != word and len(stem) > 4 and self._english & {stem, f"{stem}e"}:
            return word
        edits = 1 if len(word) < 8 else 2
        nearest = process.extractOne(word, self._question_words, scorer=OSA.distance, score_cutoff=edits)
        return nearest[0] if nearest else word

    def one_slip_away(self, words: Sequence[str]) -> Iterator[list[str]]:
        """The questions that may have been meant if one strange word is a typo, as in "who pained it"."""
        for at, word in enumerate(words):
            if word not in self._familiar:
                for meant, _, _ in process.extract(word, self._question_words, scorer=OSA.distance, score_cutoff=1):
                    yield [*words[:at], meant, *words[at + 1 :]]
