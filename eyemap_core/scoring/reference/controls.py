"""The controls that a visit is compared with, and their place in a bundle."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ...readers.sources import UNPACKING_FAULTS
from ...records import BundleError, Floats, MeasuredVisit, Participant, age_of, stimulus_key
from ...views import heatmap

FILE_NAME = "reference.npz"
WHOLE_VISIT = "/visit/"
MAP_SHAPE = (32, 32)
MOST_BYTES = 2**30

Measures = Mapping[str, float | None]


@dataclass(frozen=True, eq=False)
class Control:
    """One control's visit. `measures` (known values only) and `heatmaps` are by stimulus key."""

    id: str
    age: float | None
    measures: Mapping[str, Mapping[str, float]]
    heatmaps: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def listed(cls, id: str, age: float | None, visit: Measures, trials: Iterable[tuple[str, Measures]]) -> "Control":
        """From saved figures: the visit's measures, and each usable trial's stimulus and measures."""
        values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for stimulus, measures in [(WHOLE_VISIT, visit), *trials]:
            for key, value in measures.items():
                if value is not None and math.isfinite(value):
                    values[stimulus_key(stimulus)][key].append(value)
        return cls(id, age, {name: {key: sum(v) / len(v) for key, v in each.items()} for name, each in values.items()})

    @classmethod
    def of(cls, id: str, age: float | None, visit: MeasuredVisit) -> "Control":
        maps = defaultdict(list)
        for trial in visit.usable:
            maps[stimulus_key(trial.stimulus.name)].append(heatmap(trial, MAP_SHAPE))
        control = cls.listed(id, age, visit.measures, [(each.stimulus.name, each.measures) for each in visit.usable])
        return replace(control, heatmaps={name: np.mean(each, axis=0) for name, each in maps.items()})


@dataclass(frozen=True, eq=False)
class Reference:
    controls: tuple[Control, ...] = ()

    @classmethod
    def of(cls, controls: Iterable[tuple[Participant, Sequence[MeasuredVisit]]]) -> "Reference":
        """Each control counts once, by their first visit, before practice could speed them up."""
        return cls(tuple(Control.of(each.id, age_of(each.details), visits[0]) for each, visits in controls))

    def others(self, visit: MeasuredVisit, *ids: str) -> "Reference":
        """Without this person: under the visit's id, one of `ids`, or any id that holds this very recording."""
        own = Control.listed("", None, {}, [(each.stimulus.name, each.measures) for each in visit.usable]).measures
        names = {name.casefold() for name in (visit.visit.participant, *ids)}
        return Reference(
            tuple(
                control
                for control in self.controls
                if control.id.casefold() not in names
                and not any(_same(measures, control.measures.get(name, {})) for name, measures in own.items())
            )
        )

    def heatmap(self, stimulus: str) -> tuple[Floats, int] | None:
        """The controls' mean seconds per cell over the stimulus's box, and how many of them saw it."""
        key = stimulus_key(stimulus)
        maps = [control.heatmaps[key] for control in self.controls if key in control.heatmaps]
        return (np.mean(maps, axis=0, dtype=float), len(maps)) if maps else None

    def renamed(self, names: Mapping[str, str]) -> "Reference":
        return Reference(tuple(replace(control, id=names[control.id]) for control in self.controls))


def _same(one: Mapping[str, float], other: Mapping[str, float]) -> bool:
    """Two trials of different people do not agree on these to four figures, unless there is hardly any gaze."""
    keys = ("viewing_time_s", "fixation_count", "scanpath_length_deg")
    return all(math.isclose(one.get(key) or math.nan, other.get(key, math.nan), rel_tol=1e-5) for key in keys)


def save_reference(reference: Reference, folder: Path) -> None:
    """One row for each control and stimulus."""
    rows = [(index, control, name) for index, control in enumerate(reference.controls) for name in control.measures]
    keys = sorted({key for _, control, name in rows for key in control.measures[name]})
    unseen = np.full(MAP_SHAPE, np.nan)
    np.savez_compressed(
        folder / FILE_NAME,
        ids=np.array([control.id for control in reference.controls], str),
        ages=np.array([control.age for control in reference.controls], float),
        keys=np.array(keys, str),
        owners=np.array([index for index, _, _ in rows], int),
        stimuli=np.array([name for _, _, name in rows], str),
        measures=np.array([[control.measures[name].get(key) for key in keys] for _, control, name in rows], float),
        heatmaps=np.array([control.heatmaps.get(name, unseen) for _, control, name in rows], np.float16),
    )


def load_reference(folder: Path) -> Reference:
    """A bundle trained on pictures has no measures, and so no controls."""
    if not (folder / FILE_NAME).exists():
        return Reference()
    try:
        with np.load(folder / FILE_NAME) as saved:
            if sum(member.file_size for member in saved.zip.infolist()) > MOST_BYTES:
                raise ValueError("too large")
            return _from_arrays(dict(saved))
    except (*UNPACKING_FAULTS, LookupError, TypeError, MemoryError) as error:
        raise BundleError(f"{folder.name}: {FILE_NAME} is damaged or over 1 GB. Copy the whole model again.") from error


def _from_arrays(saved: Mapping[str, np.ndarray]) -> Reference:
    ids, keys = saved["ids"].tolist(), saved["keys"].tolist()
    measures: list[dict[str, dict[str, float]]] = [{} for _ in ids]
    heatmaps: list[dict[str, Floats]] = [{} for _ in ids]
    rows = zip(saved["owners"], saved["stimuli"].tolist(), saved["measures"].tolist(), saved["heatmaps"], strict=True)
    for owner, name, values, seconds in rows:
        measures[owner][name] = {key: value for key, value in zip(keys, values, strict=True) if math.isfinite(value)}
        if np.isfinite(seconds[0, 0]):
            heatmaps[owner][name] = seconds
    ages = [age_of({"age": age}) for age in saved["ages"]]
    return Reference(tuple(map(Control, ids, ages, measures, heatmaps)))
