"""Every command as a whole process, on a usual input and on ten times as much."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyemap_core.records.shipped import DEMO_MODEL

from .. import inputs
from ..bench import Bench
from ..table import Row, growth, race, under
from ..timing import Run, Timing, interleaved

_HURRY = ("--folds", "2", "--repeats", "1", "--max-epochs", "1")


def rows(bench: Bench) -> Iterator[Row]:
    yield Row("`--help`", Timing.of(*interleaved(bench.rounds(3), partial(bench.eyemap, "--help"))))
    yield from _samples(bench)
    yield from _participants(bench)
    yield from _stimuli(bench)
    yield from _stored_visits(bench)


def _tenfold(command: str, unit: str, usual: int, run: Callable[[int], Run], rounds: int = 1) -> Row:
    small, large = map(Timing.of, interleaved(rounds, partial(run, usual), partial(run, 10 * usual)))
    return growth(f"`{command}`, {10 * usual:,} {unit}", large, f"{usual:,} {unit}", small)


def _samples(bench: Bench) -> Iterator[Row]:
    def run(command: str, minutes: int) -> Run:
        return bench.eyemap(*command.split(), inputs.plain_csv(bench, minutes), "-o", "out", *inputs.SCREEN_OPTIONS)

    for command in ("convert", "events", "analyze --model demo --report"):
        yield _tenfold(command, "minutes", 3, partial(run, command), bench.rounds(3))


def _train(bench: Bench, cohort: Path, model: Path) -> Run:
    return bench.eyemap("train", cohort, "-o", model, *_HURRY * bench.quick)


def _score(bench: Bench, cohort: Path, model: Path) -> Run:
    """The model must not have been trained on these people, or it would only look up their out-of-fold scores."""
    return bench.eyemap("score", cohort, "--model", model, "-o", "out.csv")


def _participants(bench: Bench) -> Iterator[Row]:
    cohorts = {people: bench.new_folder() for people in (40, 400)}

    def simulate(people: int) -> Run:
        cases, controls = inputs.group_sizes(bench, people)
        options = "--cases", cases, "--controls", controls, "--seed", bench.seed + people
        return bench.eyemap("simulate", "--raw", "-o", cohorts[people], *options)

    yield _tenfold("simulate --raw", "visits", 40, simulate)
    train = _tenfold("train", "raw visits", 40, lambda people: _train(bench, cohorts[people], bench.new_folder()))
    yield replace(train, results=[*train.results, under(train.ours, 4), f"40 visits in {under(train.other, 2)}"])
    yield _tenfold("score", "raw visits", 40, lambda people: _score(bench, cohorts[people], DEMO_MODEL))
    yield _one_more_visit(bench, cohorts[400])


def _one_more_visit(bench: Bench, cohort: Path) -> Row:
    run = partial(bench.workload, "ours.read_and_measure", cohort, bench.new_folder())
    newest = max((cohort / "recordings").iterdir())
    aside = newest.rename(bench.new_folder() / newest.name)
    cold = Timing.of_work([run()])
    aside.rename(newest)
    return race("Reading and measuring 400 raw visits, one of them new", Timing.of_work([run()]), "all new", cold, 2)


def _stimuli(bench: Bench) -> Iterator[Row]:
    models, others = {count: bench.new_folder() for count in (10, 100)}, replace(bench, seed=bench.seed + 1)
    yield _tenfold(
        "train", "stimuli", 10, lambda count: _train(bench, inputs.many_stimuli(bench, count), models[count])
    )
    yield _tenfold(
        "score", "stimuli", 10, lambda count: _score(bench, inputs.many_stimuli(others, count), models[count])
    )


def _stored_visits(bench: Bench) -> Iterator[Row]:
    backups: dict[int, Path] = {}

    def backup(visits: int) -> Run:
        backups[visits] = bench.new_folder() / "backup.zip"
        return bench.eyemap("backup", "-o", backups[visits], data_folder=inputs.data_folder(bench, visits))

    yield _tenfold("backup", "stored visits", 1000, backup)
    yield _tenfold("restore", "stored visits", 1000, lambda visits: bench.eyemap("restore", backups[visits]))
