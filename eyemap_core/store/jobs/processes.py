"""Running a program at low priority, and leaving none of its processes behind."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

POLL_S = 0.25
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def run_while(wanted: Callable[[], bool], command: Sequence[str | Path], folder: Path, log: Path) -> int:
    """The program's exit status. Its descendants are noted as they appear: once it is dead, nothing leads to them."""
    with log.open("wb") as output:
        process = psutil.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    descendants: set[psutil.Process] = set()
    try:
        with suppress(psutil.NoSuchProcess):
            process.nice(LOW_PRIORITY)
            while process.poll() is None and wanted():
                descendants.update(process.children(recursive=True))
                time.sleep(POLL_S)
            process.suspend()  # So that it starts no more.
            descendants.update(process.children(recursive=True))
    finally:
        stop([process, *descendants])
    return int(process.wait())


def stop(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
