"""The cohort that `train` and `score` take."""

from pathlib import Path
from typing import Annotated

import typer

from ..records import Cohort, Geometry, Progress
from ..records.mapping import ColumnMapping, LabelMapping
from .options import stated_protocol

CohortPath = Annotated[Path, typer.Argument(help="A cohort's folder or zip: recordings, or rendered pictures.")]


def read_any_cohort(
    path: Path,
    geometry: Geometry,
    protocol: Path | None,
    mapping: ColumnMapping | None,
    labels: LabelMapping,
    progress: Progress,
    labelled: bool = True,
) -> Cohort:
    from ..cohorts import read_cohort
    from ..cohorts.pictures import holds_pictures, read_picture_cohort

    if holds_pictures([path]):
        return read_picture_cohort([path], progress)
    stated = stated_protocol(protocol) if protocol else None
    return read_cohort(
        path, geometry=geometry, protocol=stated, mapping=mapping, labels=labels, labelled=labelled, progress=progress
    )
