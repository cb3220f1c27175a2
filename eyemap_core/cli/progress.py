"""Progress bars for long commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..records import Progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per stage on standard error, cleared at the end."""
    from rich import console, progress

    terminal = console.Console(stderr=True)
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(console=terminal, transient=True, disable=not terminal.is_terminal) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
