"""Questions with the place of their answers: model-written ones on Artpedia sheets, and AQUA's on SemArt comments."""

import csv
import html
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from vasari.answerer.art.decoding import NO, SPAN, YES

QUESTIONS = Path(__file__).with_name("questions.tsv")
_VERDICTS = {"span": SPAN, "yes": YES, "no": NO, "none": None}


@dataclass(frozen=True)
class Label:
    """`verdict` is None where the text does not answer."""

    work: str
    title: str
    text: str
    question: str
    verdict: int | None
    start: int = 0
    end: int = 0

    @property
    def answer(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_aqua(self) -> bool:
        return self.work.endswith(".jpg")

    @property
    def is_held_out(self) -> bool:
        """These works set the calibration, and teach nothing else."""
        return zlib.crc32(self.work.encode()) // 2 % 8 == 0


def _rows(path: Path, encoding: str) -> list[dict[str, str]]:
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def written_labels(artpedia: Path) -> list[Label]:
    works = json.loads(artpedia.read_bytes())
    texts = {key: " ".join(work["visual_sentences"] + work["contextual_sentences"]) for key, work in works.items()}
    return [
        Label(key, works[key]["title"], texts[key], row["question"], _VERDICTS[row["kind"]], *_place(row))
        for row in _rows(QUESTIONS, "utf-8")
        for key in [row["artpedia_id"]]
    ]


def _place(row: dict[str, str]) -> tuple[int, int]:
    return int(row["start"] or 0), int(row["end"] or 0)


def aqua_labels(aqua: Path, semart: Path) -> list[Label]:
    """Paintings whose name has an odd CRC-32 are left for evaluation."""
    paintings = {row["IMAGE_FILE"]: row for row in _rows(semart, "latin-1")}
    labels = []
    for asked in json.loads(aqua.read_bytes()):
        if asked["need_external_knowledge"] and zlib.crc32(asked["image"].encode()) % 2 == 0:
            painting = paintings[asked["image"]]
            text = html.unescape(painting["DESCRIPTION"])
            if place := _locate(asked["answer"], asked["question"], text):
                labels.append(Label(asked["image"], painting["TITLE"], text, asked["question"], SPAN, *place))
    return labels


def _locate(answer: str, question: str, text: str) -> tuple[int, int] | None:
    """The mention that has most of the question's words around it. AQUA's answers have lost their accented letters."""
    words = [r"[^\x00-\x7f]?".join(word) for word in re.findall(r"[a-z0-9]+", answer.lower())]
    asked = set(re.findall(r"\w+", question))

    def support(mention: re.Match[str]) -> int:
        return len(
            asked.intersection(re.findall(r"\w+", text[max(0, mention.start() - 80) : mention.end() + 80].lower()))
        )

    mentions = re.finditer(r"\b" + r"\W{0,4}".join(words) + r"\b", text, re.IGNORECASE) if words else ()
    best = max(mentions, key=support, default=None)
    return best.span() if best else None
