"""The data folder. Every working copy of a patient's file goes into its cache, which erasure empties."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH = "scratch-"
_ABANDONED_AFTER_S = 86_400
_FULL = {errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "53100"}


def data_folder() -> Path:
    import platformdirs

    folder = os.environ.get("EYEMAP_DATA_DIR") or platformdirs.user_data_dir("EyeMap", appauthor=False)
    return Path(folder).expanduser().resolve()


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache_in(folder: Path) -> Path:
    return private_folder(private_folder(folder) / "cache")


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A temporary folder in this data folder's cache. Those that a crash left behind go after a day."""
    cache = cache_in(folder)
    for other in cache.glob(f"{_SCRATCH}*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_AFTER_S:
                shutil.rmtree(other)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=cache, ignore_cleanup_errors=True) as scratch:
        yield Path(scratch)


def is_disk_full(error: BaseException) -> bool:
    """As the system, SQLite or PostgreSQL says it."""
    cause = getattr(error, "orig", error)
    return bool(_FULL & {getattr(cause, code, None) for code in ("errno", "sqlite_errorname", "sqlstate")})
