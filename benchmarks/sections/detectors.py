"""From samples in memory to events with their centres."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from .. import inputs
from ..bench import Bench
from ..table import Row, race
from ..timing import Timing, interleaved


def rows(bench: Bench) -> Iterator[Row]:
    samples, path = inputs.gaze(bench, 30), bench.new_folder() / "gaze.npy"
    np.save(path, [samples.time_ms, samples.x_px, samples.y_px])
    for detector, name in (("adaptive", "REMoDNaV"), ("ivt", "pymovements"), ("idt", "pymovements")):
        sides = (
            partial(bench.workload, each, path, detector) for each in ("ours.detect", f"peers.{name.lower()}_detect")
        )
        ours, peer = map(Timing.of_work, interleaved(bench.rounds(3), *sides))
        yield race(f"`{detector}`", ours, name, peer, 10)
