"""Answers a visual question from a picture, or not at all. The model is never the source of a name, date or place."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vasari.describer.claims import claims_in, names_in
from vasari.describer.visual import COLOURS, Kind, VisualQuestion

if TYPE_CHECKING:
    from PIL.Image import Image

    from vasari.inference.vision import VisionLanguageModel

# Between these chances of a yes, the model is in doubt.
SURE_NO, SURE_YES = 0.2, 0.8
# Lower than SURE_YES, since a question that speaks of a thing is some evidence that it is there.
MIN_PRESENCE = 0.6
MIN_CONFIDENCE = 0.4
_MAX_TOKENS = 40
# Asked what a picture shows, the model says "Painting".
_WHOLE_PROMPT = "Describe the scene in one short sentence."
# The model cannot count a crowd.
_SHAPES = {
    Kind.COLOUR: re.compile(rf"\b(?:{COLOURS})\b"),
    Kind.COUNT: re.compile(r"\b(?:[1-5]|one|two|three|four|five)\b"),
    Kind.WHOLE: re.compile(r"^[^\d\"“]+$"),
    Kind.OPEN: re.compile(r"^(?!(?:yes|no|nothing|none|unknown|painting|picture)$)[^\d\"“]+$"),
}


@dataclass(frozen=True)
class Sight:
    answer: str
    confidence: float


async def look(model: "VisionLanguageModel", picture: "Image", question: VisualQuestion) -> Sight | None:
    async def chance_of_yes(wording: str) -> float:
        return model.yes_probability(await model.read(f"{wording.capitalize()}? Answer yes or no.", picture))

    for thing in question.presumed:
        plural = re.search(r"(?:[^s]s|people|men|children)$", thing)
        if await chance_of_yes(f"{'are there any' if plural else 'is there a'} {thing} in the picture") < MIN_PRESENCE:
            return None
    if question.kind is Kind.YES_OR_NO:
        yes = await chance_of_yes(question.wording)
        return Sight("yes", yes) if yes >= SURE_YES else Sight("no", 1 - yes) if yes <= SURE_NO else None

    prompt = _WHOLE_PROMPT if question.kind is Kind.WHOLE else f"{question.wording.capitalize()}? Answer briefly."
    context = await model.read(prompt, picture)
    text, confidence = await model.reply(context, _MAX_TOKENS)
    text = text.strip(" .\n")
    if confidence < MIN_CONFIDENCE or claims_in(text) or not _SHAPES[question.kind].search(text.lower()):
        return None
    if question.kind in (Kind.OPEN, Kind.WHOLE) and _opens_with_a_name(model, text):
        return None
    return Sight(text[0].lower() + text[1:], confidence)


def _opens_with_a_name(model: "VisionLanguageModel", text: str) -> bool:
    """A reply's first word has a capital anyway, so the model's vocabulary has to tell "Venice" from "Trees"."""
    return bool(names_in(f"It is {text}")) and model.prefers_capital(text.split()[0].strip(","))
