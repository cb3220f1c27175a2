"""A folder as one zip file, and back: how a model or a protocol travels."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..records import ReadError

MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_FILES = 2000
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, RuntimeError, ValueError)


def zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()


@contextmanager
def opened_zip(source: Path | BinaryIO, what: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source) as archive:
            yield archive
    except _DAMAGE:
        raise ReadError(f"This is not {what}, or it is damaged. Choose the zip file as EyeMap wrote it.") from None


def unzipped(content: bytes, folder: Path, landmark: str, what: str) -> Path:
    """Unpack into `folder`, and return the one file called `landmark`, at whatever depth."""
    with opened_zip(io.BytesIO(content), what) as archive:
        entries = archive.infolist()
        if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise ReadError(f"This is too large to be {what}: over {MAX_FILES} files or 2 GB. Choose another file.")
        archive.extractall(folder)
    found = list(folder.rglob(landmark))
    if len(found) != 1:
        raise ReadError(f"This is not {what}: it should hold one {landmark}, and holds {len(found)}.")
    return found[0]
