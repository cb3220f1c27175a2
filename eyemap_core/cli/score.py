"""`eyemap score`."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from ..records import VIEWS, EyeMapError, GeometryError, Score
from ..records.csv_text import csv_text
from ..records.mapping import ColumnMapping, LabelMapping
from . import options
from .cohort import CohortPath, NoCache, cohort_cache, read_any_cohort
from .mapping import column_options, label_options
from .progress import progress_bars

_COLUMNS = ("participant", *VIEWS, "fused", "status", "cautions")


@column_options
@label_options
def score(
    cohort: CohortPath,
    model: Annotated[str, typer.Option(metavar="BUNDLE|demo", help="The model that scores.", show_default=False)],
    output: options.Output,
    demonstrate: options.Demonstrate = False,
    no_cache: NoCache = False,
    screen: options.ScreenPx = None,
    screen_mm: options.ScreenMm = None,
    distance_mm: options.DistanceMm = None,
    protocol: options.ProtocolFile = None,
    *,
    mapping: ColumnMapping | None,
    labels: LabelMapping,
) -> None:
    """Score every participant of a cohort, each across all their visits. Needs no labels."""
    from ..scoring import score_participant

    chosen, geometry = options.chosen_model(model), options.stated_geometry(screen, screen_mm, distance_mm)
    if chosen is None:
        raise EyeMapError("Scoring needs a model. Give --model a bundle's folder, or demo.")
    if output.exists() and output.read_bytes().partition(b"\r")[0] not in (b"", ",".join(_COLUMNS).encode()):
        raise EyeMapError(f"{output} exists, and is not an earlier table of scores. Give another name.")
    scores = {}
    with progress_bars() as progress, cohort_cache(no_cache) as cache:
        people = read_any_cohort(cohort, geometry, protocol, mapping, labels, progress, cache, chosen)
        for done, each in enumerate(people.participants, 1):
            try:
                scores[each.id] = score_participant(
                    each,
                    chosen,
                    protocol=people.protocol,
                    geometry=geometry,
                    demonstrate=demonstrate or model == "demo",
                )
            except GeometryError as error:
                scores[each.id] = Score(reason=str(error))
            progress("Scoring", done, len(people.participants))
    for name, reason in people.left_out.items():
        if re.match(rf"{re.escape(name)}\b", reason):  # A refusal of a file begins with its name.
            typer.echo(f"Not read: {reason}", err=True)
        else:
            scores.setdefault(name, Score(reason=reason))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(csv_text([_COLUMNS, *(_row(*each) for each in sorted(scores.items()))]).encode())
    unscored = [each.reason for each in scores.values() if each.fused is None]
    typer.echo(f"Scored {len(scores) - len(unscored)} of {len(scores)}. Written to {output}.")
    if unscored:
        typer.echo(f"The commonest reason for no score: {max(unscored, key=unscored.count)}")


def _row(participant: str, score: Score) -> Sequence[object]:
    if score.fused is None:
        return participant, *[None] * (len(VIEWS) + 1), f"not scored: {score.reason}", None
    status = "demonstration" if score.demonstration else "scored out of fold" if score.out_of_fold else "scored"
    probabilities = [*(each.probability for each in score.streams[: len(VIEWS)]), score.fused]
    cautions = ["Too close to call."] * score.too_close + list(score.cautions)
    return participant, *(round(each, 6) for each in probabilities), status, " ".join(cautions)
