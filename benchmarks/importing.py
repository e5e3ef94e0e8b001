"""Time and memory of importing synthetic records through the command, and the latency of calls before and after.

    python benchmarks/importing.py 500000

Both measurements ask about the same 200 works, first alone and then among the rest. Run it on a quiet machine.
"""

import argparse
import asyncio
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

PROBES = 200
HEADER = ("Object ID", "Accession No.", "Title", "Artist", "Object date", "Medium", "Description", "Storage location")
MEDIA = ("Oil on canvas", "Etching", "Bronze", "Watercolour on paper", "Gelatin silver print")


def works(count: int) -> Iterator[tuple[str, ...]]:
    """Invented words with the frequencies of real ones (Zipf's law). A longer run begins with a shorter one."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    makers = [" ".join(chance.choices(words, k=2)).title() for _ in range(20_000)]

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=length)).capitalize()

    for number in range(count):
        year = chance.randint(1400, 2000)
        text = " ".join([f"The frame was gilded by {chance.choice(makers)}.", *(f"{phrase(12)}." for _ in range(4))])
        facts = (phrase(4), chance.choice(makers), str(year), chance.choice(MEDIA))
        yield f"w{number}", f"{year}.{number}", *facts, text, f"Rack {number % 900}"


def write(path: Path, count: int) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(HEADER)
        csv.writer(file).writerows(works(count))
    return path


def run_import(path: Path) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "vasari.cli", "import", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The import failed.")
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{seconds:.1f} s ({cpu:.1f} s of CPU), peak memory {megabytes:.0f} MB"


async def _latencies() -> dict[str, str]:
    from vasari.cli.mesh import connect
    from vasari.v1.describer_pb2 import SearchArtworksRequest
    from vasari.v1.gateway_pb2 import AskRequest

    async with connect(None) as api:

        def ask(artwork: str, text: str) -> Awaitable[object]:
            return api.gateway.Ask(AskRequest(artwork=artwork, question=text))

        def search(query: str) -> Awaitable[object]:
            return api.describer.SearchArtworks(SearchArtworksRequest(query=query))

        calls: dict[str, Callable[[tuple[str, ...]], Awaitable[object]]] = {
            "Ask, record field, by id": lambda work: ask(work[0], "Who made it?"),
            "Ask, record field, by accession number": lambda work: ask(work[1], "When was it made?"),
            "Ask, from the text": lambda work: ask(work[0], "Who gilded the frame?"),
            "Search by title": lambda work: search(work[2]),
            "Search by maker with a typo": lambda work: search(work[3][:-2] + "x" + work[3][-1]),
        }
        probes = list(works(PROBES))
        # Every sheet is indexed beforehand, or the first measurement alone would pay for that.
        for work in probes:
            await ask(work[0], "What was gilded?")
        results = {}
        for name, call in calls.items():
            times = []
            for work in probes:
                started = time.perf_counter()
                await call(work)
                times.append(1000 * (time.perf_counter() - started))
            results[name] = f"{median(times):.1f} / {quantiles(times, n=20)[-1]:.1f}"
        return results


def latencies() -> dict[str, str]:
    from vasari.core.logs import configure_logs

    configure_logs("warning", as_json=False)
    return asyncio.run(_latencies())


def measure() -> dict[str, str]:
    """In a process of its own, so that no cache carries over and the models do not count as the import's memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(latencies).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=int)
    count = parser.parse_args().records
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["VASARI_HOME"] = str(folder / "home")
        print(f"Import of {PROBES} records: {run_import(write(folder / 'few.csv', PROBES))}", flush=True)
        before = measure()
        catalogue = write(folder / "all.csv", count)
        print(f"Import of {count:,} records: {run_import(catalogue)}", flush=True)
        print(f"The same import again: {run_import(catalogue)}")
        size = sum(path.stat().st_size for path in (folder / "home").rglob("*"))
        print(f"File {catalogue.stat().st_size / 1e6:.0f} MB, stored {size / 1e6:.0f} MB\n", flush=True)
        after = measure()
    print(f"| Median / 95th percentile, ms | {PROBES} works | {count:,} works |\n|---|---|---|")
    for name in before:
        print(f"| {name} | {before[name]} | {after[name]} |")


if __name__ == "__main__":
    main()
