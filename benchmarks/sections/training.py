"""A fold of the default trio, and the transfer networks. ImageNet weights are downloaded on first use."""

from collections.abc import Iterator
from functools import partial

from .. import inputs
from ..bench import Bench
from ..table import Row, race
from ..timing import Timing, interleaved


def rows(bench: Bench) -> Iterator[Row]:
    given = round(bench.size(30, 1)), *inputs.group_sizes(bench, 40), bench.seed
    sides = (partial(bench.workload, f"networks.{side}_fold", *given) for side in ("our", "keras"))
    ours, keras = map(Timing.of_work, interleaved(1, *sides))
    yield race("One fold of the default trio, 40 people × 3 stimuli", ours, "Keras `fit` at 224×224", keras, 10)
    for title in ("VGG16", "ResNet50"):
        passes = partial(bench.workload, "networks.transfer", title.lower())
        sides = (partial(passes, output, round(bench.size(2, 1))) for output in ("cached", "recomputed"))
        cached, recomputed = map(Timing.of_work, interleaved(1, *sides))
        yield race(f"{title}, 18 passes over 2 pictures", cached, "without the cached trunk", recomputed, 2)
