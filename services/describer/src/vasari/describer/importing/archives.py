"""Unpacks zip, tar and gzip files to a scratch folder, within limits."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import IO

from vasari.core.errors import InvalidInput, TooLarge
from vasari.core.tables.workbook import is_workbook

# Catalogues shrink by 10 to 50 times, and bombs by about 1,000.
MAX_RATIO = 300
FREE_BYTES = 100_000_000
MAX_FILES = 2_000_000
MAX_FOLDER_DEPTH = 50

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, ValueError)


def is_archive(path: Path) -> bool:
    head = _head(path)
    return head.startswith(_GZIP) or _is_tar(head) or (head.startswith(_ZIP) and not is_workbook(path))


def unpack(path: Path, name: str, scratch: Path) -> Path:
    """A folder of the archive's files or, for one compressed file, that file."""
    folder = scratch / "files"
    try:
        if _head(path).startswith(_GZIP):
            path = _gunzip(path, name, scratch / "content")
            if not _is_tar(_head(path)):
                return path
        folder.mkdir()
        for number, (member, content) in zip(count(1), _members(path, name)):
            parts = PureWindowsPath(member)
            if parts.anchor or ".." in parts.parts:
                raise InvalidInput(f"{name} holds {member!r}, which points outside it. Pack it again from its folder.")
            if number > MAX_FILES or len(parts.parts) > MAX_FOLDER_DEPTH:
                raise TooLarge(f"{name} is past the limit of {MAX_FILES:,} files or {MAX_FOLDER_DEPTH} folder levels.")
            target = folder.joinpath(*parts.parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                while chunk := content.read(1 << 20):
                    file.write(chunk)
    except _DAMAGE as error:
        raise InvalidInput(f"{name} is a damaged or locked archive ({error}). Pack it again.") from error
    return folder


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head


def _check_ratio(name: str, unpacked: int, packed: int) -> None:
    if unpacked > FREE_BYTES + MAX_RATIO * packed:
        raise TooLarge(f"{name} unpacks to more than {MAX_RATIO} times its size. If you trust it, unpack it yourself.")


def _gunzip(path: Path, name: str, target: Path) -> Path:
    with path.open("rb") as packed, gzip.open(packed) as content, target.open("wb") as file:
        while chunk := content.read(1 << 20):
            _check_ratio(name, file.tell(), packed.tell())
            file.write(chunk)
    return target


def _members(path: Path, name: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Plain files only: a link could point anywhere."""
    if not _is_tar(_head(path)):
        with zipfile.ZipFile(path) as archive:
            _check_ratio(name, sum(entry.file_size for entry in archive.infolist()), path.stat().st_size)
            for entry in archive.infolist():
                if not entry.is_dir():
                    with archive.open(entry) as content:
                        yield entry.filename, content
        return
    with tarfile.open(path, "r:") as tar:
        while member := tar.next():
            # The module would keep every header that it has read.
            tar.members.clear()  # type: ignore[attr-defined]
            if member.isfile() and not member.issparse() and (file := tar.extractfile(member)):
                yield member.name, file
