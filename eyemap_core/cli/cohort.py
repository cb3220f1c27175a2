"""The cohort that `train` and `score` take."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..records import Cohort, Geometry, Progress
from ..records.mapping import ColumnMapping, LabelMapping
from .options import stated_protocol

if TYPE_CHECKING:
    from ..records.cache import Cache
    from ..scoring import Model

CohortPath = Annotated[Path, typer.Argument(help="A cohort's folder or zip: recordings, or rendered pictures.")]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Keep no copy of the gaze in the data folder. Takes more time and memory.")
]


@contextmanager
def cohort_cache(no_cache: bool) -> Iterator["Cache | None"]:
    """Inside the data folder's cache, which erasure empties. Where that cannot be written, there is none."""
    from ..records.cache import Cache
    from ..records.data_folder import cache_in, data_folder, private_folder

    cache = None
    if not no_cache:
        with suppress(OSError):
            cache = Cache(private_folder(cache_in(data_folder()) / "cohorts"))
    try:
        yield cache
    finally:
        if cache:
            cache.trim()


def read_any_cohort(
    path: Path,
    geometry: Geometry,
    protocol: Path | None,
    mapping: ColumnMapping | None,
    labels: LabelMapping,
    progress: Progress,
    cache: "Cache | None",
    model: "Model | None" = None,
) -> Cohort:
    """A cohort that a `model` is to score needs no labels, and is read with the model's protocol if it has none."""
    from ..cohorts import read_cohort
    from ..cohorts.pictures import file_names, holds_pictures, read_picture_cohort
    from ..scoring import reading_protocol

    if holds_pictures([path]):
        return read_picture_cohort([path], progress)
    has_own = protocol or any(name.casefold().endswith("protocol.toml") for name in file_names(path))
    return read_cohort(
        path,
        geometry=geometry,
        protocol=stated_protocol(protocol) if has_own else reading_protocol(model),
        mapping=mapping,
        labels=labels,
        labelled=not model,
        progress=progress,
        cache=cache,
    )
