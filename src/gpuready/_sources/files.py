"""The files behind a SOURCE: one file, standard input, a folder or an archive."""

import codecs
import gzip
import io
import os
import sys
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from gpuready._model.errors import GpureadyError

# Several times what 5,000 GPU nodes come to.
MOST_UNPACKED_BYTES = 4 * 2**30
_CHUNK = 2**24


@dataclass(frozen=True)
class File:
    # The name for messages.
    name: str
    # The path inside a folder or archive. None for a file that the user named.
    member: PurePosixPath | None
    text: bytes


def read_files(source: str) -> Iterator[File]:
    """Text comes as UTF-8 with no BOM, whatever it was saved in."""
    name = "standard input" if source == "-" else source
    try:
        if source == "-":
            yield from _unwrap(name, sys.stdin.buffer.read() if sys.stdin else b"")
        elif Path(source).is_dir():
            yield from _folder(Path(source))
        else:
            yield from _unwrap(name, Path(source).read_bytes())
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError):
        raise GpureadyError(f"{name} is a damaged or truncated archive; copy it again.") from None
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise GpureadyError(
            f"Cannot read {error.filename or name} ({reason}); check the path."
        ) from None


def _folder(top: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, subfolders, names in os.walk(top, onerror=refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            path = Path(folder, name)
            if path.is_file() and not name.startswith("."):
                member = PurePosixPath(path.relative_to(top).as_posix())
                yield File(str(path), member, _as_utf8(path.read_bytes()))


def _unwrap(name: str, content: bytes) -> Iterator[File]:
    if content.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(content)) as packed:
            content = _read_bounded(name, packed)
    if content[257:262] != b"ustar":
        yield File(name, None, _as_utf8(content))
        return
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for entry in archive:
            member = PurePosixPath(entry.name)
            # Sparse entries can claim any size; macOS adds a hidden "._" twin of each file.
            if entry.isreg() and not entry.issparse() and not member.name.startswith("."):
                stream = archive.extractfile(entry)
                yield File(f"{name}:{member}", member, _as_utf8(stream.read() if stream else b""))


def _read_bounded(name: str, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        content.write(chunk)
        if content.tell() > MOST_UNPACKED_BYTES:
            limit = f"{MOST_UNPACKED_BYTES // 2**30} GiB"
            raise GpureadyError(f"{name} unpacks to more than {limit}; pass the files you need.")
    return content.getvalue()


def _as_utf8(content: bytes) -> bytes:
    # Windows PowerShell redirects output as UTF-16.
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)
