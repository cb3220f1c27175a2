"""Progress bars for long commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..records import Progress, no_progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per stage on standard error, cleared at the end."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, progress

    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(console=console.Console(stderr=True), transient=True) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
