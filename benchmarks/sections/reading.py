"""Reading a vendor's export."""

from collections.abc import Iterator
from functools import partial

from .. import inputs
from ..bench import Bench
from ..table import Row, race
from ..timing import Timing, interleaved

_RACES = (
    ("SMI text", inputs.smi_export, 11, "pymovements", 10),
    ("EyeLink ASC", inputs.asc_export, 15, "MNE", 5),
)


def rows(bench: Bench) -> Iterator[Row]:
    for title, export, header_lines, name, aim in _RACES:
        path = export(bench, 30)
        runs = interleaved(
            bench.rounds(3),
            partial(bench.workload, "ours.read", path),
            partial(bench.workload, f"peers.{name.lower()}_read", path),
            partial(bench.workload, "floors.read", path, header_lines),
        )
        ours, peer, floor = map(Timing.of_work, runs)
        yield race(f"{title}, {path.stat().st_size / 1e6:.0f} MB", ours, name, peer, aim, floor)
