"""Fuzz one target: `python -m tests.fuzz TARGET --minutes 10`. Needs Linux, for the memory cap.

Each distinct fault is listed with its seeds. `--replay SEED` tries those again, and leaves their inputs to look at.
"""

import argparse
import itertools
import multiprocessing
import resource
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

from tests.fuzz.targets import TARGETS, is_accepted

LIMIT_S = 20


def _serve(target, cap_mb, pipe):
    resource.setrlimit(resource.RLIMIT_DATA, (cap_mb << 20, cap_mb << 20))
    for seed, folder in iter(pipe.recv, None):
        try:
            pipe.send(("accepted" if is_accepted(target, seed, folder) else "refused", ""))
        except BaseException as fault:  # A panic in a Rust library is no Exception.
            frames = traceback.extract_tb(fault.__traceback__)
            last = ([each for each in frames if "eyemap_core" in each.filename] or frames)[-1]
            pipe.send((f"{type(fault).__name__} at {Path(last.filename).name}:{last.lineno}", str(fault)[:200]))


class Worker:
    """A process apart, so that a crash or a hang is one more finding."""

    def __init__(self, target, cap_mb):
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(target, cap_mb, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def outcome(self, seed, folder):
        self.pipe.send((seed, folder))
        try:
            if self.pipe.poll(LIMIT_S):
                return self.pipe.recv()
            self.process.kill()
            self.process.join()
            return "hang", f"over {LIMIT_S} s"
        except EOFError:
            self.process.join()
            return f"crash {self.process.exitcode}", ""


def fuzz(target, seeds, cap_mb, keep):
    counts, faults, worker = Counter(), defaultdict(list), None
    for seed in seeds:
        worker = worker if worker and worker.process.is_alive() else Worker(target, cap_mb)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-{seed}-") if keep else scratch)
            outcome, message = worker.outcome(seed, folder)
        counts[outcome] += 1
        if outcome not in ("accepted", "refused"):
            if not faults[outcome]:
                print(f"Seed {seed}: {outcome}: {message!r}", folder if keep else "", flush=True)
            faults[outcome].append(seed)
    for outcome, own in faults.items():
        print(f"{len(own)} × {outcome}: --replay", *own[:20])
    print(f"{target}: {counts.total()} inputs, {counts['accepted']} accepted, {len(faults)} distinct faults")
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--cap-mb", type=int, default=2048)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--replay", type=int, nargs="+", metavar="SEED")
    given = parser.parse_args()
    end = time.monotonic() + 60 * given.minutes
    seeds = given.replay or itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(given.first))
    sys.exit(fuzz(given.target, seeds, given.cap_mb, keep=bool(given.replay)))
