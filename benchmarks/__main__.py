"""Measure some or all sections, and rewrite their tables in docs/performance.md."""

import argparse
import compileall
import os
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

from .bench import ROOT, Bench
from .table import markdown, rewrite

SECTIONS = ("pipeline", "reading", "detectors", "training", "commands", "viewer", "pages")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    parser.add_argument("--quick", action="store_true", help="tiny inputs and one run, to try it; writes nothing")
    parser.add_argument("--seed", type=int, default=0, help="of the simulated inputs")
    given = parser.parse_args()
    if unknown := set(given.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    # Every side runs from bytecode, as it does once installed, and none touches a clinic's database or cluster.
    for name in ("PYTHONDONTWRITEBYTECODE", "EYEMAP_DATABASE_URL", "EYEMAP_SCHEDULER"):
        os.environ.pop(name, None)
    for package in ("eyemap_core", "eyemap_ui", "benchmarks"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory(prefix="eyemap-benchmarks-") as scratch:
        bench = Bench(Path(scratch), given.seed, given.quick)
        failed = [name for name in given.sections or SECTIONS if not measured(name, bench)]
    if failed:
        sys.exit(f"Not measured: {', '.join(failed)}.")


def measured(name: str, bench: Bench) -> bool:
    """A section that breaks down leaves its table as it was, and does not stop the others."""
    start, rows = time.perf_counter(), []
    print(f"\n{name}", flush=True)
    try:
        for row in import_module(f".sections.{name}", __package__).rows(bench):
            rows.append(row)
            print(markdown(row), flush=True)
    except Exception:
        traceback.print_exc()
        return False
    if not bench.quick:
        rewrite(ROOT / "docs/performance.md", name, rows)
    print(f"{name} took {time.perf_counter() - start:.0f} s", flush=True)
    return True


if __name__ == "__main__":
    main()
