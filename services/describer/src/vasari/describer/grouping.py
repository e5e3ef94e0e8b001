"""Puts together the wordings of one question: whatever their case, word order, filler words and typos."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vasari.core.text import fold

_FILLERS = frozenset(
    """
    a an the this that it its is are was were be been do does did has have had can could would you me us i we tell know
    please pls plz thanks thank hi hello hey so um uh ok and just really actually exactly like to wonder wondering of
    painting picture artwork piece
    """.split()  # noqa: SIM905
)
_ASKING = frozenset(["who", "whose", "what", "when", "where", "why", "how", "which"])
_CONTRACTED = {"whos": "who", "whom": "who", "whats": "what", "whens": "when", "wheres": "where", "hows": "how"}
_MAX_LOOKED_UP = 10_000


@dataclass(frozen=True)
class Group:
    wordings: dict[str, int]  # most frequent first

    @property
    def count(self) -> int:
        return sum(self.wordings.values())


def _mended(word: str, spellings: list[str]) -> str | None:
    for other, _, _ in process.extract(word, spellings, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2):
        # One changed letter makes another word of a short one, as with "cat" and "car".
        is_swap, is_clipped = sorted(word) == sorted(other), other in _ASKING and len(word) < len(other)
        if is_swap or is_clipped or (max(len(word), len(other)) > 4 and other not in _ASKING):
            return other
    return None


def _spellings(frequency: Counter[str], known: Collection[str]) -> dict[str, str]:
    """A word that is not known is taken for a slip of one that is, or of a more frequent one."""
    meant = {word: word for word in sorted({*_FILLERS, *_ASKING, *known})} | _CONTRACTED
    by_initial = defaultdict(list)
    for word in meant:
        by_initial[word[0]].append(word)
    for word, _ in frequency.most_common():
        if word not in meant:
            other = _mended(word, by_initial[word[0]]) if len(word) > 2 and word.isalpha() else None
            meant[word] = meant[other] if other else word
            by_initial[word[0]].append(word)
    return meant


def group(counts: Mapping[str, int], known: Callable[[Collection[str]], set[str]] = lambda words: set()) -> list[Group]:
    """Most frequent first. `known` picks out the words that are spelt right, so that "horse" is no slip of "house"."""
    words = {question: fold(question).split() for question in counts}
    frequency: Counter[str] = Counter()
    for question, count in counts.items():
        frequency.update(dict.fromkeys(words[question], count))
    meant = _spellings(frequency, known([word for word, _ in frequency.most_common(_MAX_LOOKED_UP)]))
    groups: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
    for question in sorted(counts, key=lambda question: -counts[question]):
        spelt = frozenset(meant[word] for word in words[question])
        groups[spelt - _FILLERS or spelt][question] = counts[question]
    return sorted(map(Group, groups.values()), key=lambda each: -each.count)
