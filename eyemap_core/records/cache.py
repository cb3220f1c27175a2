"""Work that is done once: results on disk, found again by all that went into them and by the code that made them."""

import hashlib
import os
import pickle
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .errors import EyeMapError
from .gaze import Samples

MAX_BYTES = 4 * 2**30
MAX_IDLE_DAYS = 30
_LIBRARIES = ("numpy", "pyarrow", "python-calamine", "charset-normalizer")
_FAULTS = (OSError, KeyError, EOFError, zipfile.BadZipFile)


@cache
def source_digest() -> str:
    """Changes with any edit of EyeMap's computation, released or not."""
    package = Path(__file__).parent.parent
    files = sorted(set(package.rglob("*.py")) - set(package.glob("_shipped/**/*.py")), key=Path.as_posix)
    return hashlib.sha256("\0".join(path.read_text("utf-8") for path in files).encode()).hexdigest()


@cache
def _software() -> str:
    from importlib.metadata import version

    import cv2

    return " ".join([source_digest(), sys.version, cv2.__version__, *map(version, _LIBRARIES)])


def key_of(*inputs: object) -> str:
    """A digest of records, arrays and plain values by content, and of the software that works on them."""
    digest = hashlib.sha256(_software().encode())
    for piece in _pieces(inputs):
        digest.update(len(piece).to_bytes(8) + piece)
    return digest.hexdigest()


def _pieces(value: object) -> Iterator[bytes]:
    if is_dataclass(value):
        value = [type(value).__name__, *(getattr(value, each.name) for each in fields(value))]
    elif isinstance(value, np.ndarray):
        value = [value.dtype.str, value.shape, value.tobytes()]
    elif isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, tuple | list):
        yield f"[{len(value)}".encode()
        for each in value:
            yield from _pieces(each)
    else:
        yield value if isinstance(value, bytes) else ascii(value).encode()


@dataclass(frozen=True)
class SamplesOnDisk:
    """Stands in for `Samples`, and loads them only while they are used. They can be read, but not `replace`d."""

    path: Path
    number: int
    length: int

    def __len__(self) -> int:
        return self.length

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_loaded(self), name)


@lru_cache(maxsize=4)
def _loaded(samples: SamplesOnDisk) -> Samples:
    try:
        return _member(samples.path, str(samples.number))
    except _FAULTS:
        samples.path.unlink(missing_ok=True)
        raise EyeMapError("EyeMap's cache was emptied or damaged meanwhile. Run the command again.") from None


def _member(path: Path, name: str) -> Any:
    with zipfile.ZipFile(path) as archive:
        return pickle.loads(archive.read(name))  # The zip's checksum has passed by now.


@dataclass(frozen=True)
class Cache:
    """Entries are pickles, so nobody but the user may be able to write to `folder`."""

    folder: Path

    def get(self, key: str) -> Any:
        """None if there is no sound entry."""
        with suppress(*_FAULTS):
            os.utime(self.folder / key)
            return _member(self.folder / key, "value")
        return None

    def on_disk(self, key: str, number: int, length: int) -> Samples:
        """One of the `samples` that were put under this key."""
        return SamplesOnDisk(self.folder / key, number, length)  # type: ignore[return-value]

    def put(self, key: str, value: object, samples: Sequence[Samples | None] = ()) -> bool:
        """False if it could not be kept, as on a full disk or after an erasure. That costs only time."""
        with suppress(OSError), tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            partial = Path(scratch, key)
            partial.touch(0o600)
            with zipfile.ZipFile(partial, "w") as archive:
                for name, content in [("value", value), *enumerate(samples)]:
                    archive.writestr(str(name), pickle.dumps(content, pickle.HIGHEST_PROTOCOL))
            partial.replace(self.folder / key)
            return True
        return False

    def trim(self, max_bytes: int = MAX_BYTES) -> None:
        """Drop what has lain idle, and beyond `max_bytes` what was used longest ago."""
        with suppress(OSError):
            entries = [(path.stat(), path) for path in self.folder.rglob("*") if path.is_file()]
            for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                max_bytes -= stat.st_size
                if max_bytes < 0 or time.time() - stat.st_mtime > MAX_IDLE_DAYS * 86_400:
                    path.unlink()
