"""F1 of the default reading path beside fp32 reading the whole text, on seeded samples of SQuAD.

python benchmarks/reader_quality.py dev-v1.1.json dev-v2.0.json
"""

import argparse
import asyncio
from pathlib import Path

from vasari.answerer.evaluation import Example, evaluate, read_squad, sample
from vasari.answerer.extractor import Extractor, Passage
from vasari.answerer.settings import AnswererSettings
from vasari.core.logs import configure_logs


async def measure(settings: AnswererSettings, examples: list[Example]) -> str:
    """Table cells: F1 when it may abstain, F1 when it always answers, and reader tokens per question."""
    extractor = await Extractor.load(settings)

    async def f1(always_answer: bool) -> float:
        async def answer(question: str, context: str) -> str | None:
            spans = await extractor.extract(question, [Passage(context)], always_answer=always_answer)
            return spans[0].text if spans else None

        return (await evaluate(examples, answer)).f1

    always = await f1(True)
    tokens = extractor.reader.batcher.tokens_run / len(examples)
    abstaining = await f1(False)
    extractor.close()
    return f"{abstaining:.1f} | {always:.1f} | {tokens:.0f}"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("v1", type=Path, help="a SQuAD v1.1 file")
    parser.add_argument("v2", type=Path, help="a SQuAD v2.0 file")
    parser.add_argument("--sample", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    configure_logs("info", as_json=False)

    data = {
        "SQuAD v1.1": read_squad(arguments.v1),
        "SQuAD v2.0": read_squad(arguments.v2),
        "SQuAD v1.1, paragraphs joined in fives": read_squad(arguments.v1, join=5),
    }
    paths = {
        "default": AnswererSettings.load(),
        "fp32, whole text": AnswererSettings.load(reader_precision="fp32", read_everything=True),
    }
    print("| Data | Path | F1 | F1, always answering | Tokens a question |\n|---|---|---|---|---|")
    for name, examples in data.items():
        for path, settings in paths.items():
            cells = await measure(settings, sample(examples, arguments.sample, arguments.seed))
            print(f"| {name} | {path} | {cells} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
