"""One run of `vasari eval answers`."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from vasari.answerer.evaluation import Example, art, read_squad, sample
from vasari.answerer.evaluation.squad import is_squad
from vasari.answerer.evaluation.summary import FIGURES, Outcome, summarise
from vasari.cli.answers import answer_as_dict
from vasari.cli.batch import Line
from vasari.cli.evaluating.collection import copied, find_works, imported
from vasari.cli.evaluating.running import GENERATING_AT_ONCE, READING_AT_ONCE, count_errors, provenance, run_all
from vasari.cli.mesh import Api, connect
from vasari.cli.options import Method
from vasari.cli.output import tell
from vasari.core.errors import InvalidInput, NotFound
from vasari.v1.answerer_pb2 import AnswerRequest, Passage
from vasari.v1.artwork_pb2 import Artwork
from vasari.v1.gateway_pb2 import AskRequest


def _line(outcome: Outcome) -> Line:
    example, result = outcome.example, outcome.result
    return {
        "id": example.id,
        **({"artwork": example.work, "kind": example.kind or None} if example.work else {}),
        "question": example.question,
        "gold": example.answers,
        "answer": outcome.prediction,
        "source": outcome.source,
        "evidence": outcome.evidence,
        "score": round(outcome.confidence, 4),
        "exact_match": result.exact_match,
        "f1": round(result.f1, 4),
        "right": result.right,
        **({"error": outcome.error} if outcome.error else {}),
    }


def _whole_sheet(work: Artwork) -> str:
    return " ".join([*(field.value for field in work.fields if field.public), work.sheet.text])


@dataclass(frozen=True)
class AnswersRun:
    method: Method = Method.DEFAULT
    always_answer: bool = False
    sample: int | None = None
    seed: int = 0
    kind: art.Kind | None = None
    unseen: bool = False
    swap: bool = False
    join: int = 1

    async def report(
        self, file: Path, catalogue: Path | None, server: str | None, write: Callable[[Line], None]
    ) -> dict[str, Any]:
        if not is_squad(file):
            return await self._on_art(file, catalogue, server, write)
        if catalogue or self.kind or self.unseen or self.swap or self.method is not Method.DEFAULT:
            raise InvalidInput("--catalogue, --method, --kind, --unseen and --swap do not apply to a SQuAD file.")
        examples = self._sampled(read_squad(file, join=self.join))
        async with connect(server) as api:
            return await self._scores(examples, partial(self._read, api), write) | await provenance(api, questions=file)

    async def _on_art(
        self, file: Path, catalogue: Path | None, server: str | None, write: Callable[[Line], None]
    ) -> dict[str, Any]:
        known, bad_rows = art.read_art_questions(file)
        for row in bad_rows:
            tell(f"Skipped line {row.line}: {row.reason}.")
        known = [example for example in known if not self.unseen or art.is_unseen(example.work)]
        examples = self._sampled([example for example in known if self.kind in (None, example.kind)])
        names = {example.work for example in (known if self.swap else examples)}
        counts = {"skipped_rows": len(bad_rows)}
        async with self._collection(catalogue, server, names) as api:
            works = await find_works(api, names)
            if self.swap:
                counts["unswapped"] = len(examples)
                sheets = {name: _whole_sheet(work) for name, work in works.items()}
                examples = art.swap(examples, known, sheets, self.seed)
                counts["unswapped"] -= len(examples)
            scores = await self._scores(examples, partial(self._ask, api, works), write)
            return scores | counts | await provenance(api, questions=file, catalogue=catalogue)

    def _collection(
        self, catalogue: Path | None, server: str | None, names: set[str]
    ) -> AbstractAsyncContextManager[Api]:
        if catalogue:
            return imported(catalogue)
        # The paper's methods note no unanswered questions, and their generated text is worth keeping.
        return copied(server, names) if self.method is Method.DEFAULT else connect(server)

    def _sampled(self, examples: list[Example]) -> list[Example]:
        if not examples:
            raise InvalidInput("--kind and --unseen leave none of the file's questions.")
        return sample(examples, self.sample, self.seed) if self.sample else examples

    async def _read(self, api: Api, example: Example) -> Outcome:
        passages = [Passage(text=example.context)]
        request = AnswerRequest(question=example.question, passages=passages, always_answer=self.always_answer)
        if spans := (await api.answerer.Answer(request)).answers:
            return Outcome(example, spans[0].text, None, spans[0].score, spans[0].evidence)
        return Outcome(example)

    async def _ask(self, api: Api, works: dict[str, Artwork], example: Example) -> Outcome:
        if example.work not in works:
            raise NotFound(f"The collection has no single work named {example.work!r}.")
        request = AskRequest(
            artwork=example.work, question=example.question, method=self.method.number, always_answer=self.always_answer
        )
        reply = answer_as_dict(await api.gateway.Ask(request))
        return Outcome(example, reply["answer"], reply["source"], reply["score"], reply["evidence"])

    async def _scores(
        self, examples: list[Example], ask: Callable[[Example], Awaitable[Outcome]], write: Callable[[Line], None]
    ) -> dict[str, Any]:
        if not examples:
            raise InvalidInput("--swap found no other work to ask. It needs questions on several works.")
        outcomes = await run_all(
            examples,
            ask,
            lambda example, error: Outcome(example, error=error),
            READING_AT_ONCE if self.method is Method.DEFAULT else GENERATING_AT_ONCE,
            lambda outcome: write(_line(outcome)),
        )
        errors = count_errors([outcome.error for outcome in outcomes])
        # With --swap, a failure would pass for a refusal, which is the good result.
        counted = [outcome for outcome in outcomes if not (self.swap and outcome.error)]
        figures = summarise(counted, self.seed, ("answered",) if self.swap else FIGURES)
        return figures | {"errors": errors, "options": asdict(self)}
