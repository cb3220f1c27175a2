"""A folder as one zip file, and back: how a model or a protocol travels."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..readers.sources import UNPACKING_FAULTS
from ..records import ReadError
from ..records.data_folder import is_disk_full

MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_FILES = 2000


def zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()


def damaged(what: str) -> ReadError:
    return ReadError(f"This is not {what}, or it is damaged. Choose the zip file as EyeMap wrote it.")


@contextmanager
def damage_refused(what: str) -> Iterator[None]:
    """Around the reading of a zip."""
    try:
        yield
    except UNPACKING_FAULTS as fault:
        if is_disk_full(fault) or isinstance(fault, PermissionError):
            raise
        raise damaged(what) from None


def unzipped(content: bytes, folder: Path, landmark: str, what: str) -> Path:
    """Unpack into `folder`, and return the one file called `landmark`, at whatever depth."""
    with damage_refused(what), zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise ReadError(f"This is too large to be {what}: over {MAX_FILES} files or 2 GB. Choose another file.")
        archive.extractall(folder)
    found = [path for path in folder.rglob(landmark) if path.is_file()]
    if len(found) != 1:
        raise ReadError(f"This is not {what}: it should hold one {landmark}, and holds {len(found)}.")
    return found[0]
