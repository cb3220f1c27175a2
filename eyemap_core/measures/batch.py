"""Many visits at once: measured on every core and, given a cache, each only once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..records import (
    DetectorSettings,
    Geometry,
    MeasuredVisit,
    Progress,
    Protocol,
    Stimulus,
    Visit,
    fingerprint,
    no_progress,
)
from ..records.cache import Cache, key_of
from ..stimuli import stimulus_for
from .visit import measure_visit

FEWEST_FOR_PROCESSES = 100
"""Fewer visits are measured in about the time that processes take to start."""


@dataclass(frozen=True, eq=False)
class Digested:
    """A measured visit without its raw samples, and the fingerprint that each trial had with them."""

    measured: MeasuredVisit
    fingerprints: tuple[str, ...]


def measure_all(
    visits: Sequence[Visit],
    protocol: Protocol,
    geometry: Geometry,
    settings: DetectorSettings,
    progress: Progress = no_progress,
    cache: Cache | None = None,
) -> list[Digested]:
    """In the order of the visits."""
    import joblib

    given = key_of(protocol, geometry, settings) if cache else ""
    keys = [key_of(given, visit) if cache else "" for visit in visits]
    known: list[Any] = [cache and cache.get(key) for key in keys]
    new = [at for at, found in enumerate(known) if found is None]
    # Never on a cluster: a visit carries its person's id.
    parallel = joblib.Parallel(
        -1 if len(new) >= FEWEST_FOR_PROCESSES else 1, backend="loky", return_as="generator", max_nbytes=None
    )
    fresh = parallel(joblib.delayed(_digest)(visits[at], protocol, geometry, settings) for at in new)
    for done, (at, digested) in enumerate(zip(new, fresh, strict=True), 1):
        known[at] = digested
        if cache:
            cache.put(keys[at], digested)
        progress("Measuring", done, len(new))
    return [_with_stimuli(each, protocol) for each in known]


def _digest(visit: Visit, protocol: Protocol, geometry: Geometry, settings: DetectorSettings) -> Digested:
    """Without the stimuli too, whose pictures would otherwise be copied for every visit."""
    whole = measure_visit(visit, protocol, geometry=geometry, settings=settings)
    trials = tuple(
        replace(each, trial=replace(each.trial, samples=None), stimulus=Stimulus("")) for each in whole.trials
    )
    bare = replace(whole, trials=trials, visit=replace(visit, trials=tuple(each.trial for each in trials)))
    return Digested(bare, tuple(map(fingerprint, visit.contents)))


def _with_stimuli(digested: Digested, protocol: Protocol) -> Digested:
    trials = tuple(
        replace(each, stimulus=stimulus_for(each.trial.stimulus, protocol, each.screen.size_px))
        for each in digested.measured.trials
    )
    return replace(digested, measured=replace(digested.measured, trials=trials))
