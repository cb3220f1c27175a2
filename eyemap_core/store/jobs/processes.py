"""Running a program at low priority, and leaving none of its processes behind."""

import os
import secrets
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

POLL_S = 0.25
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
FAMILY = "EYEMAP_JOB"
"""Descendants inherit this variable, which leads to them even when their parent is dead."""
_SWEEPS = 3


def run_while(wanted: Callable[[], bool], command: Sequence[str | Path], folder: Path, log: Path) -> int:
    """The program's exit status."""
    family = secrets.token_hex(16)
    with log.open("wb") as output:
        process = psutil.Popen(
            command,
            cwd=folder,
            env=os.environ | {FAMILY: family},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        with suppress(psutil.NoSuchProcess):
            process.nice(LOW_PRIORITY)
            while process.poll() is None and wanted():
                time.sleep(POLL_S)
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        stop_family(family)
    return int(process.wait())


def stop_family(family: str) -> None:
    """Kill its processes, other than this one. More than once, since one that is just starting shows no variables."""
    this = psutil.Process()
    for _ in range(_SWEEPS):
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process != this and process.environ().get(FAMILY) == family:
                    process.kill()
        time.sleep(POLL_S / 10)
