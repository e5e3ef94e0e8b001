"""What the commands have in common."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec

import typer

from vasari.core.errors import InvalidInput
from vasari.core.logs import configure_logs
from vasari.v1 import artwork_pb2

Arguments = ParamSpec("Arguments")


class Method(StrEnum):
    DEFAULT = "default"
    PAPER_GENERAL = "paper-general"
    PAPER_QUESTION = "paper-question"

    @property
    def number(self) -> artwork_pb2.Method.ValueType:
        return artwork_pb2.Method.Value("METHOD_UNSPECIFIED" if self is Method.DEFAULT else f"METHOD_{self.name}")


Server = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A gateway's gRPC address. VASARI_KEY is the key.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AlwaysAnswer = Annotated[bool, typer.Option("--always-answer", help="Give the best guess in place of no answer.")]
Batch = Annotated[Path | None, typer.Option(metavar="FILE", help="JSON Lines or CSV; - is standard input.")]
MethodOption = Annotated[Method, typer.Option(help="The paper's methods generate their text from the title alone.")]
Port = Annotated[int | None, typer.Option(help="gRPC port; 0 takes a free one.")]
HttpPort = Annotated[int | None, typer.Option(help="HTTP port; 0 takes a free one.")]
Host = Annotated[str | None, typer.Option(help="Address to listen on. Any but loopback needs credentials.")]


def new_app(**options: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        **options,
    )


def blocking(command: Callable[Arguments, Coroutine[Any, Any, None]]) -> Callable[Arguments, None]:
    """Lets Typer run an async command."""

    @wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        configure_logs("warning", as_json=False)
        # asyncio's own handler only cancels, which a command that is reading a file or a pipe would not notice.
        signal.signal(signal.SIGINT, lambda *details: signal.default_int_handler(*details))
        try:
            asyncio.run(command(*args, **kwargs))
        except UnicodeEncodeError:
            raise InvalidInput("An argument is not valid text in this terminal's encoding.") from None

    return run
