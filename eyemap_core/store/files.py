"""Files in the data folder, each named by its digest, so that no typed name ever becomes a path."""

import hashlib
import os
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..records import StoreError
from ..records.data_folder import private_folder


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """A file for its owner alone, which takes its name only once all of it is on the disk."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):  # Windows and some network drives cannot flush a folder, and journal the rename.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def read(self, digest: str) -> bytes:
        path = self.path(digest)
        content = path.read_bytes() if path.exists() else b""
        if digest_of(content) != digest:
            raise StoreError(f"The stored file {path} is missing or damaged. Restore it from a backup.")
        return content

    def write(self, digest: str, content: bytes) -> None:
        with written_whole(private_folder(self.folder) / digest) as file:
            file.write(content)

    def keep_only(self, digests: Set[str]) -> None:
        for path in self.folder.glob("*"):
            if path.name not in digests and path.is_file():
                path.unlink()
