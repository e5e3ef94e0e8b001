"""Reads a file of questions by route, such as questions.txt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from vasari.answerer.record.wording import tidy, words_of

QUESTIONS = Path(__file__).with_name("questions.txt")


@dataclass(frozen=True)
class Template:
    route: str
    questions: list[str]


def expand(pattern: str) -> list[str]:
    """Every text that a pattern stands for. "{a|b {c|d}}" gives "a", "b c" and "b d"."""
    finished: list[str] = []
    current = [""]
    enclosing: list[tuple[list[str], list[str]]] = []
    for piece in re.split(r"([{|}])", pattern):
        if piece == "{":
            enclosing.append((finished, current))
            finished, current = [], [""]
        elif piece == "|":
            finished, current = finished + current, [""]
        elif piece == "}":
            choices = finished + current
            finished, starts = enclosing.pop()
            current = [start + choice for start in starts for choice in choices]
        else:
            current = [start + piece for start in current]
    return [" ".join(text.split()) for text in finished + current]


def read_templates(path: Path = QUESTIONS) -> list[Template]:
    named: dict[str, str] = {}
    templates = []
    route = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if definition := re.fullmatch(r"(\$\w+) = (.*)", line):
            named[definition[1]] = definition[2]
        elif line.startswith("["):
            route = line.strip("[]")
        elif line and not line.startswith("#"):
            templates.append(Template(route, expand(re.sub(r"\$\w+", lambda name: named[name[0]], line))))
    return templates


def known_wordings(templates: Iterable[Template]) -> dict[str, str]:
    """Each wording with its route. Where two routes claim a wording, the first in the file has it."""
    known: dict[str, str] = {}
    for template in templates:
        for question in template.questions:
            known.setdefault(tidy(words_of(question)), template.route)
    return known
