"""Text reduced to what matters when two spellings are compared."""

import unicodedata

# Letters that Unicode does not decompose, as people type them without the key.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_APOSTROPHES = "'’‘ʼʻ`"


def _replacement(character: str) -> str:
    category = unicodedata.category(character)
    # Marks outside these ranges are vowels or voicing in their scripts, and tell words apart.
    is_accent = "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe2f"
    if is_accent or category == "Cf" or character in _APOSTROPHES:
        return ""
    return _PLAIN_LETTERS.get(character, character) if category[0] in "LMN" else " "


class _Replacements(dict[int, str]):
    """A translation table that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = _replacement(chr(code))
        return self[code]


_REPLACEMENTS = _Replacements()


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, one space apart. "L’Étoile (Study)" gives "letoile study"."""
    decomposed = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
    return unicodedata.normalize("NFC", " ".join(decomposed.translate(_REPLACEMENTS).split()))
