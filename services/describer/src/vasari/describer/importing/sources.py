"""The catalogue files that a path stands for: itself, or those of a folder or an archive."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row, read_rows
from vasari.describer.importing.archives import is_archive, unpack
from vasari.describer.importing.xml_rows import is_xml, read_xml

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".jp2", ".gif", ".bmp", ".avif")

_NOT_CATALOGUES = (*PICTURE_SUFFIXES, ".md", ".pdf", ".doc", ".docx", ".html", ".toml", ".xsd", ".xsl", ".db", ".ini")
_IGNORED = (".", "~$", "__macosx", "readme", "license", "licence")


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    # As reports give it, such as "export.zip/objects.csv".
    name: str
    # The folder or unpacked archive that it was found in.
    root: Path | None = None

    def rows(self, is_known: Callable[[str], bool]) -> Iterator[Row | BadRow]:
        try:
            if is_xml(self.path):
                yield from read_xml(self.path, self.name, is_known)
            else:
                yield from read_rows(self.path, is_known=is_known, name=self.name)
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror}.") from error


def sibling_groups(paths: Sequence[Path], scratch: ExitStack) -> Iterator[list[Source] | InvalidInput]:
    """Files that share a folder come together. Unpacked copies last until `scratch` is closed."""
    for is_folder, same_kind in groupby(paths, Path.is_dir):
        if is_folder:
            for folder in same_kind:
                yield from _in_folder(folder, str(folder), scratch, unpacked=False)
        else:
            for _, files in groupby(same_kind, lambda path: path.parent):
                yield from _opened([Source(path, str(path)) for path in files], scratch)


def _in_folder(root: Path, name: str, scratch: ExitStack, *, unpacked: bool) -> Iterator[list[Source] | InvalidInput]:
    found = False
    faults: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=faults.append):
        folders[:] = sorted(inner for inner in folders if not inner.lower().startswith(_IGNORED))
        shown = Path(name, Path(folder).relative_to(root))
        sources = [
            Source(path, str(shown / file), root)
            for file in sorted(files)
            if not (file.lower().startswith(_IGNORED) or file.lower().endswith(_NOT_CATALOGUES))
            and (path := Path(folder, file)).is_file()
        ]
        if sources:
            found = True
            # An archive within an archive stays shut, and its reader says to unpack it.
            yield from [sources] if unpacked else _opened(sources, scratch)
    yield from (InvalidInput(f"Cannot read {fault.filename}: {fault.strerror}.") for fault in faults)
    if not found:
        yield InvalidInput(f"{name} holds no catalogue file.")


def _opened(sources: list[Source], scratch: ExitStack) -> Iterator[list[Source] | InvalidInput]:
    def new_folder() -> Path:
        return Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="vasari-")))

    plain = []
    for source in sources:
        try:
            if not source.path.is_file():
                with source.path.open("rb") as pipe, (copy := new_folder() / "input").open("wb") as file:
                    shutil.copyfileobj(pipe, file)
                source = Source(copy, source.name)
            if not is_archive(source.path):
                plain.append(source)
            elif (content := unpack(source.path, source.name, new_folder())).is_dir():
                yield from _in_folder(content, source.name, scratch, unpacked=True)
            else:
                plain.append(Source(content, source.name, source.root or source.path.parent))
        except OSError as error:
            yield InvalidInput(f"Cannot read {source.name}: {error.strerror}.")
        except InvalidInput as error:
            yield error
    yield plain
