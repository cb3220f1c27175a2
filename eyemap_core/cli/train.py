"""`eyemap train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..records import VIEWS, DetectorSettings, EyeMapError, first_few
from ..records.mapping import ColumnMapping, LabelMapping
from ..records.measured import Detector
from . import options
from .cohort import CohortPath, NoCache, cohort_cache, read_any_cohort
from .mapping import column_options, label_options
from .progress import progress_bars

if TYPE_CHECKING:
    from ..training import TrainingSettings
    from ..training.selection import Selection

Pairings = list[str] | None


def _option(meaning: str, metavar: str | None = None) -> typer.models.OptionInfo:
    return typer.Option(help=meaning, metavar=metavar, show_default=False)


@column_options
@label_options
def train(
    cohort: CohortPath,
    output: options.Output,
    seed: options.Seed = 0,
    preset: Annotated[Literal["standard", "compare", "thorough"], typer.Option(help="What to train.")] = "standard",
    use: Annotated[
        Pairings, _option("A view's classifier, as aoi:knn. Several for one view are chosen among.", "VIEW:CLASSIFIER")
    ] = None,
    also: Annotated[Pairings, _option("A further classifier, shown but not fused.", "VIEW:CLASSIFIER")] = None,
    weights: Annotated[str | None, _option("Of heatmap, scanpath and AOI grid.", "0.25,0.25,0.5")] = None,
    scheme: Annotated[Literal["cross-validation", "paper"] | None, _option("paper: three 80/20 runs.")] = None,
    folds: Annotated[int | None, _option("Of the cross-validation.")] = None,
    repeats: Annotated[int | None, _option("Of the cross-validation.")] = None,
    tuning: Annotated[Literal["none", "grid", "tpe"] | None, _option("Inside each training fold.")] = None,
    metric: Annotated[Literal["f1", "auc"] | None, _option("What tuning and choice go by.")] = None,
    trials: Annotated[int | None, _option("Of each TPE search.")] = None,
    inner_folds: Annotated[int | None, _option("For tuning and choice.")] = None,
    max_epochs: Annotated[int | None, _option("Early stopping usually comes first.")] = None,
    permutations: Annotated[int | None, _option("Runs with shuffled labels, for a p-value.")] = None,
    detector: Annotated[Detector, typer.Option(help="How samples become events.")] = "adaptive",
    override_confounds: Annotated[
        bool, typer.Option("--override-confounds", help="Train despite one. Such a model can never be activated.")
    ] = False,
    imagenet_folder: Annotated[Path | None, _option("Holds vgg16.safetensors and resnet50.safetensors.")] = None,
    alexnet_weights: Annotated[Path | None, _option("A safetensors file of torchvision's AlexNet.")] = None,
    workers: Annotated[int | None, _option("Fits to run side by side; each takes 0.6 GB.")] = None,
    scheduler: Annotated[str | None, _option("A Dask scheduler, whose workers run the fits.", "ADDRESS")] = None,
    no_cache: NoCache = False,
    screen: options.ScreenPx = None,
    screen_mm: options.ScreenMm = None,
    distance_mm: options.DistanceMm = None,
    protocol: options.ProtocolFile = None,
    *,
    mapping: ColumnMapping | None,
    labels: LabelMapping,
) -> None:
    """Cross-validate a model on a labelled cohort, fit it on everyone, and save it as a bundle."""
    given = dict(locals(), detector=DetectorSettings(detector), weights=weights and weights.split(","))
    from .. import training
    from ..scoring.bundle import check_replaceable
    from ..training.evaluation.findings import with_interval
    from ..training.workers import workers_for

    settings = _settings(preset, use or [], also or [], given)
    geometry = options.stated_geometry(screen, screen_mm, distance_mm)
    check_replaceable(output)
    with workers_for(settings):  # A wrong address is better known before the cohort is read.
        pass
    with progress_bars() as progress, cohort_cache(no_cache) as cache:
        people = read_any_cohort(cohort, geometry, protocol, mapping, labels, progress, cache)
        checked = training.check(people, settings, progress, geometry=geometry, cache=cache)
        del people  # Frees the raw samples.
        for line in _left_out(checked.selection):
            typer.echo(line, err=True)
        evaluation = training.train(checked, output, settings, progress)
    typer.echo(f"{evaluation.scheme}. AUC with its 95% interval:")
    for result in [*evaluation.results.values(), *(each.other for each in evaluation.fitted_baselines)]:
        typer.echo(f"  {result.title:<34}{with_interval(result.auc)}")
    typer.echo("\n".join([*evaluation.findings, f"Written to {output}; card.md describes the model."]))


def _settings(preset: str, use: list[str], also: list[str], given: dict[str, object]) -> "TrainingSettings":
    from pydantic import ValidationError

    from ..training import PRESETS, Pairing, TrainingSettings

    base = PRESETS[preset]
    changes = {name: given[name] for name in TrainingSettings.model_fields if given.get(name) is not None}
    try:
        chosen = [Pairing.parse(text) for text in use]
        fused = [p for view in VIEWS for p in [each for each in chosen if each.view == view] or base.candidates(view)]
        further = [*base.further, *map(Pairing.parse, also)]
        return TrainingSettings.model_validate(dict(base, **changes, fused=fused, further=further))
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{name.replace('_', ' ')}: " for name in map(str, fault["loc"][:1]))
        message = fault["msg"].removeprefix("Value error, ")
        raise EyeMapError(f"Cannot train with these options: {where}{message}. See `eyemap train --help`.") from None


def _left_out(selection: "Selection") -> list[str]:
    lines = [f"Left out {name}: {reason}" for name, reason in selection.left_out.items()]
    if selection.unused:
        lines.append(f"Not used, being outside the protocol or seen by too few: {first_few(selection.unused)}.")
    return lines
