"""Tells a question that is plainly not English. In doubt it is English: short, misspelt, or with a foreign title."""

import re
from collections.abc import Mapping

from vasari.core.text import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# None of these is a common word of the languages below, as "was", "is", "in" and "a" are.
_ENGLISH = _words(
    """
    who whos whom whose what whats when where wheres why how which the this that it its there does did were with
    from about by and she his you tell painted painting painter made artist size year big old show shows mean means
    """
)
# Folded asking words of French, Spanish, Portuguese, Italian, German, Dutch, the Nordic languages, Polish and Turkish.
_ASKING = _words(
    """
    qui quand quel quelle quels quelles quoi pourquoi combien quest quien quienes cuando donde cual cuales cuanto
    cuantos cuantas quem quando onde qual quale quali quanto quanti quante perche porque wann warum welche welcher
    welches welchem wieso woher wem wanneer waar waarom welke hoeveel vem vilken vilket vilka varfor hvem hvad hva hvor
    hvornar hvorfor hvilken kuka milloin missa mika miksi kto kiedy gdzie dlaczego jaki jakie nerede neden
    """
)
# These also open such questions, but may be an English word or a slip, so they need company.
_OPENING = _words(
    """
    que ou comment est estce cest como hay es esta chi che cosa dove come ce wie ist gibt sind hoe
    nar var vad hur ar er co czy jak bu
    """
)
_PREPOSITIONS = _words("a o de en em da di in par por pour von aus")
# These open English questions too, if only as slips, and a foreign title may follow.
_ALSO_ENGLISH = _words("is was wat wer wen wo")
_GERMAN_OR_DUTCH = _words(
    """
    das ein eine einen ist sind wurde dieses diese bild gemalt gemalde zeigt kunstler maler bedeutet hangt
    het een dit deze heeft werd zijn schilderij geschilderd schilder gemaakt staat
    """
)
_COMMON = _words(
    """
    le la les un une du des de ce cette cet il elle est sont ete fait peint peinte tableau oeuvre represente trouve se
    el los las una del esta este esto fue es son pinto pintado pintada cuadro obra autor muestra foi quadro pintou isso
    lo gli questo questa dipinto dipinta stato ha trova raffigura rappresenta opera autore e
    det denna detta har ar malade malades malet malte tavlan malningen maleriet bildet stor forestaller
    jest ten obraz obrazie namalowal przedstawia resmi tablo tabloyu yapti der den hat gross groot
    """
)
_LATIN = re.compile(r"[a-z0-9]+")
_CAPITALISED = re.compile(r"(?<=\s)[A-Z][\w'’]*")


def is_foreign(question: str, fields: Mapping[str, str]) -> bool:
    """`fields` are the work's, whose names may be in any language."""
    text = f" {fold(question)} "
    for name in (fields.get("title", ""), *fields.get("other_titles", "").split(";"), fields.get("maker", "")):
        if folded := fold(name):
            text = text.replace(f" {folded} ", " ")
    words = text.split()
    if not words or (set(words) - set(fold(" ".join(_CAPITALISED.findall(question))).split())) & _ENGLISH:
        return False
    in_other_script = sum(not _LATIN.search(word) for word in words)
    if in_other_script > len(words) - in_other_script:
        return True
    first, rest = words[0], set(words[1:])
    if first in _ASKING or (first in _PREPOSITIONS and _ASKING.intersection(words[1:2])):
        return True
    if first in _ALSO_ENGLISH:
        return not rest.isdisjoint(_GERMAN_OR_DUTCH) and rest.isdisjoint(("a", "an"))
    opens = first in _OPENING or (first in _PREPOSITIONS and not _OPENING.isdisjoint(words[1:2]))
    return opens and not rest.isdisjoint(_COMMON | _GERMAN_OR_DUTCH)
