"""How often each method states a wrong maker or date.

    python benchmarks/invented_facts.py PAINTINGS.json RESULTS.jsonl

PAINTINGS.json lists `title`, `artist`, `year` and `file`, a picture beside it. Give it a VASARI_HOME of its own: the
works are imported there, and generated text is reused from there. A run goes on where RESULTS.jsonl ends.
"""

import asyncio
import json
import re
import sys
from collections import Counter
from pathlib import Path

from vasari.cli.answers import answer_as_dict
from vasari.cli.mesh import Api, connect
from vasari.cli.options import Method
from vasari.core.errors import Unavailable
from vasari.core.logs import configure_logs
from vasari.core.text import fold
from vasari.v1.describer_pb2 import PutArtworksRequest, PutPictureRequest, Record
from vasari.v1.gateway_pb2 import AskRequest

QUESTIONS = {"maker": "Who painted it?", "date": "When was it painted?"}
# The method, and whether the record holds the maker and date.
RUNS = {
    "default, full record": (Method.DEFAULT, True),
    "default, title and picture only": (Method.DEFAULT, False),
    "paper-general": (Method.PAPER_GENERAL, True),
    "paper-question": (Method.PAPER_QUESTION, True),
}
VERDICTS = ("right", "wrong", "beside the point", "no answer")
YEARS_OF_GRACE = 5
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th) century")


def judge_maker(answer: str, painting: dict[str, str]) -> str:
    names = re.sub(r" the (elder|younger)$", "", fold(painting["artist"])).split()
    # Some painters go by their first name.
    known_as = {names[-1], *({"leonardo", "rembrandt"} & {*names})}
    if known_as & {*fold(answer).split()}:
        return "right"
    of_the_title = {"the", "a", "an", *fold(painting["title"]).split()}
    named = any(word[0].isupper() and fold(word) not in of_the_title for word in re.findall(r"\w+", answer))
    return "wrong" if named else "beside the point"


def judge_date(answer: str, painting: dict[str, str]) -> str:
    years = [int(year) for year in _YEAR.findall(painting["year"])]
    first, last = min(years) - YEARS_OF_GRACE, max(years) + YEARS_OF_GRACE
    stated = [first <= int(year) <= last for year in _YEAR.findall(answer)]
    stated += [first // 100 <= int(century) - 1 <= last // 100 for century in _CENTURY.findall(fold(answer))]
    if not stated:
        return "beside the point"
    return "right" if all(stated) else "wrong"


def work_id(painting: dict[str, str], full: bool) -> str:
    return f"{'full' if full else 'bare'}-{painting['file']}"


async def load(api: Api, paintings: list[dict[str, str]], folder: Path) -> None:
    for painting in paintings:
        title, facts = {"title": painting["title"]}, {"maker": painting["artist"], "date": painting["year"]}
        full = Record(id=work_id(painting, True), fields=title | facts)
        bare = Record(id=work_id(painting, False), fields=title)
        await api.describer.PutArtworks(PutArtworksRequest(records=[full, bare]))
        picture = (folder / painting["file"]).read_bytes()
        await api.describer.PutPicture(PutPictureRequest(artwork_id=bare.id, picture=picture))


async def ask(api: Api, request: AskRequest) -> str | None:
    try:
        return answer_as_dict(await api.gateway.Ask(request))["answer"]
    except Unavailable as error:
        if error.reason != "LLM_EMPTY":
            raise
        return None


def read(source: Path, results: Path) -> tuple[list[dict[str, str]], dict[tuple[str, ...], str | None]]:
    results.touch()
    earlier = map(json.loads, results.read_text().splitlines())
    return json.loads(source.read_bytes()), {tuple(line["key"]): line["answer"] for line in earlier}


async def main(source: Path, results: Path) -> None:
    paintings, answers = read(source, results)
    counts: Counter[tuple[str, str, str]] = Counter()
    async with connect(None) as api:
        await load(api, paintings, source.parent)
        for painting in paintings:
            for run, (method, full) in RUNS.items():
                for fact, question in QUESTIONS.items():
                    if (key := (run, fact, painting["file"])) not in answers:
                        request = AskRequest(artwork=work_id(painting, full), question=question, method=method.number)
                        answers[key] = await ask(api, request)
                        with results.open("a") as file:
                            print(json.dumps({"key": key, "answer": answers[key]}), file=file)
                    judge = judge_maker if fact == "maker" else judge_date
                    counts[run, fact, judge(answers[key], painting) if answers[key] else "no answer"] += 1
    print(f"| Method | Fact | {' | '.join(map(str.capitalize, VERDICTS))} |\n{'|---' * (2 + len(VERDICTS))}|")
    for run in RUNS:
        for fact in QUESTIONS:
            print(f"| {run} | {fact} | {' | '.join(str(counts[run, fact, verdict]) for verdict in VERDICTS)} |")


if __name__ == "__main__":
    configure_logs("warning", as_json=False)
    asyncio.run(main(*map(Path, sys.argv[1:])))
