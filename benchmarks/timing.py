"""Timing processes, and taking turns between contenders."""

import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SLOW_S = 15
_SAMPLE_S, _SAMPLES_PER_CENSUS = 0.01, 50


@dataclass(frozen=True)
class Run:
    """`work_s` is the part of a workload that it timed itself."""

    seconds: float
    peak_mb: float | None = None
    work_s: float | None = None


@dataclass(frozen=True)
class Timing:
    """The median time and the highest peak of some runs."""

    seconds: float
    runs: int
    peak_mb: float | None = None

    @classmethod
    def of(cls, runs: Sequence[Run]) -> "Timing":
        peak_mb = max((run.peak_mb for run in runs if run.peak_mb), default=None)
        return cls(statistics.median(run.seconds for run in runs), len(runs), peak_mb)

    @classmethod
    def of_work(cls, runs: Sequence[Run]) -> "Timing":
        return cls.of([Run(run.work_s, run.peak_mb) for run in runs])


def interleaved(rounds: int, *contenders: Callable[[], Run]) -> list[list[Run]]:
    """Each contender's runs. They take turns, so that a busy moment hurts all alike. A very slow one runs once."""
    runs: list[list[Run]] = [[] for _ in contenders]
    for _ in range(rounds):
        for own, contender in zip(runs, contenders, strict=True):
            if not own or own[0].seconds < SLOW_S:
                own.append(contender())
    return runs


def timed(command: Sequence[object], folder: Path, environment: Mapping[str, str]) -> tuple[Run, str]:
    """A whole process, and what it printed. Its peak memory includes its descendants'."""
    start, peaks, ended = time.perf_counter(), [0], threading.Event()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = psutil.Popen(list(map(str, command)), cwd=folder, env=environment, **pipes)
    threading.Thread(target=_watch, args=(process, peaks, ended), daemon=True).start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{errors[-3000:]}")
    return Run(seconds, max(peaks) / 1e6), output


def _watch(process: psutil.Process, peaks: list[int], ended: threading.Event) -> None:
    family = [process]
    while not ended.wait(_SAMPLE_S):
        peaks.append(_resident(family))
        if len(peaks) % _SAMPLES_PER_CENSUS == 0:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]


def _resident(family: Sequence[psutil.Process]) -> int:
    """The libraries that processes share count once, where the system tells them apart."""
    own, shared = 0, [0]
    for process in family:
        with suppress(psutil.Error):
            memory = process.memory_info()
            shared.append(getattr(memory, "shared", 0))
            own += memory.rss - shared[-1]
    return own + max(shared)
