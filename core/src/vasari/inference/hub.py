"""Where a model's files come from: the Hugging Face hub at a revision, or a local folder."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from vasari.core.errors import Misconfigured, Unavailable


@dataclass(frozen=True)
class ModelSource:
    name: str
    revision: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `owner/name`, `owner/name@revision` or a folder, whose revision changes whenever its files do."""
        folder = Path(text).expanduser()
        if folder.is_dir():
            stats = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
            listing = repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])
            return cls(str(folder.resolve()), hashlib.sha256(listing.encode()).hexdigest()[:16])
        if folder.is_absolute() or text.startswith("."):
            raise Misconfigured(f"The model folder {text} does not exist.")
        name, _, revision = text.partition("@")
        return cls(name, revision or "main")

    @property
    def is_local(self) -> bool:
        return Path(self.name).is_absolute()


def fetch(source: ModelSource, files: Sequence[str]) -> Path:
    """Return a folder that holds these files, downloading any that are missing with progress on stderr. It blocks.

    Files of a commit that are already in the hub's cache need no network.
    """
    if source.is_local:
        return Path(source.name)
    from huggingface_hub import hf_hub_download

    with explaining_hub_faults(source):
        paths = [Path(hf_hub_download(source.name, file, revision=source.revision)) for file in files]
    return paths[0].parents[files[0].count("/")]


@contextmanager
def explaining_hub_faults(source: ModelSource) -> Iterator[None]:
    """Turn the hub client's faults, also when transformers has wrapped them, into ones that give the remedy."""
    from huggingface_hub import errors

    try:
        yield
    except (OSError, errors.HFValidationError) as error:
        cause = error.__cause__ or error
        if any(isinstance(fault, errors.LocalEntryNotFoundError) for fault in (error, cause)):
            raise Unavailable(
                f"The model {source.name} is not on this machine, and the Hugging Face hub cannot be reached. "
                "Check the connection, HF_ENDPOINT and HF_HUB_OFFLINE, or copy the caches of a machine that has it."
            ) from error
        raise Misconfigured(
            f"The model {source.name} cannot be loaded at revision {source.revision}. Check its name, and set "
            f"HF_TOKEN if it is private. {str(error).strip().partition(chr(10))[0]}"
        ) from error
