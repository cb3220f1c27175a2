"""Rows of results, and their place in the docs."""

import datetime as dt
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from .timing import Timing

_HEAD = "| What | EyeMap | Compared with | Floor | Result (aim) |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    what: str
    ours: Timing
    other_name: str = ""
    other: Timing | None = None
    floor: Timing | None = None
    results: Sequence[str] = ()


def against(figure: str, aim: str, met: bool) -> str:
    return f"{figure} ({aim})" if met else f"**{figure} (missed: {aim})**"


def race(what: str, ours: Timing, name: str, peer: Timing, aim: float, floor: Timing | None = None) -> Row:
    """We should be `aim` times faster."""
    ratio = peer.seconds / ours.seconds
    return Row(what, ours, name, peer, floor, [against(f"{ratio:.1f}× faster", f"{aim:g}×", ratio >= aim)])


def growth(what: str, large: Timing, name: str, small: Timing, most: float = 12) -> Row:
    """The larger case should take at most `most` times as long."""
    ratio = large.seconds / small.seconds
    return Row(what, large, name, small, None, [against(f"{ratio:.1f}× the time", f"at most {most:g}×", ratio <= most)])


def under(timing: Timing, most_gb: float) -> str:
    return against(f"{timing.peak_mb / 1000:.1f} GB", f"under {most_gb:g} GB", timing.peak_mb < 1000 * most_gb)


def markdown(row: Row) -> str:
    other = f"{row.other_name}: {_cell(row.other)}" if row.other else ""
    return f"| {row.what} | {_cell(row.ours)} | {other} | {_cell(row.floor)} | {'; '.join(row.results)} |"


def _cell(timing: Timing | None) -> str:
    if timing is None:
        return ""
    memory = f", {timing.peak_mb:,.0f} MB" if timing.peak_mb else ""
    return f"{timing.seconds:.{2 if timing.seconds < 10 else 1}f} s{memory} [{timing.runs}]"


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text("utf-8")) if cpuinfo.exists() else None
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, Python {platform.python_version()}"
    )


def rewrite(page: Path, section: str, rows: Sequence[Row]) -> None:
    """Replace what stands between the section's two comments, and nothing else."""
    before, opening, rest = page.read_text("utf-8").partition(f"<!-- {section} -->\n")
    closing = rest[rest.index("<!-- end -->") :]
    table = "\n".join([_HEAD, *map(markdown, rows), "", f"{hardware()}; {dt.date.today()}.", ""])
    page.write_text(before + opening + table + closing, "utf-8")
