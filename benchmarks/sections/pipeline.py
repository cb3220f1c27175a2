"""From a CSV file to fixations and three pictures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import inputs
from ..bench import Bench
from ..table import Row, against, race
from ..timing import Timing, interleaved

_WARM_UP_MINUTES = 0.5
_WORKLOADS = ("ours.pipeline", "peers.pymovements_pipeline", "floors.pipeline")


def rows(bench: Bench) -> Iterator[Row]:
    warm_up = inputs.plain_csv(bench, _WARM_UP_MINUTES)
    for minutes, rounds, api_aim, command_aim in ((3, 5, 8, 2.5), (30, 3, 25, 10)):
        path = inputs.plain_csv(bench, minutes)
        runs = interleaved(bench.rounds(rounds), *(partial(bench.workload, name, path, warm_up) for name in _WORKLOADS))
        ours, peer, floor = map(Timing.of_work, runs)
        yield race(f"{minutes} minutes, after import", ours, "pymovements", peer, api_aim, floor)

        command = partial(bench.eyemap, "analyze", path, "-o", "out", "--model", "none", *inputs.SCREEN_OPTIONS)
        others = (partial(bench.workload, name, path) for name in _WORKLOADS[1:])
        ours, peer, floor = map(Timing.of, interleaved(bench.rounds(rounds), command, *others))
        row = race(f"{minutes} minutes, `eyemap analyze --model none`", ours, "pymovements", peer, command_aim, floor)
        share = ours.peak_mb / peer.peak_mb
        memory = [against(f"{share:.0%} of the memory", "at most 50%", share <= 0.5)] * (minutes == 30)
        yield replace(row, results=[*row.results, *memory])
