"""A visit's trials as one file of plain arrays: exactly what was read, for one person, without their id."""

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..records import Events, Recording, Samples, Trial, fingerprint

_SAMPLE_COLUMNS = ("time_ms", "x_px", "y_px")
_EVENT_COLUMNS = tuple(Events.__dataclass_fields__)
_MIN_MOVES = 5


class _Heading(BaseModel):
    stimulus: str
    recording: Recording
    eyes: tuple[str, ...]


class _Headings(BaseModel):
    trials: list[_Heading]


def pack(trials: tuple[Trial, ...]) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    headings = []
    for number, trial in enumerate(trials):
        eyes = trial.samples.eyes if trial.samples is not None else {}
        headings.append(_Heading(stimulus=trial.stimulus, recording=trial.recording, eyes=tuple(eyes)))
        arrays |= {f"{number}/eye/{eye}": np.stack(positions) for eye, positions in eyes.items()}
        for part, columns in (("samples", _SAMPLE_COLUMNS), ("events", _EVENT_COLUMNS)):
            if (table := getattr(trial, part)) is not None:
                arrays |= {f"{number}/{part}/{name}": np.ascontiguousarray(getattr(table, name)) for name in columns}
    return save(arrays | {"headings": np.frombuffer(_Headings(trials=headings).model_dump_json().encode(), np.uint8)})


def unpack(content: bytes, participant: str) -> tuple[Trial, ...]:
    arrays, trials = load(content), []
    for number, heading in enumerate(_Headings.model_validate_json(arrays["headings"].tobytes()).trials):
        samples = events = None
        if f"{number}/samples/time_ms" in arrays:
            eyes = {eye: tuple(arrays[f"{number}/eye/{eye}"]) for eye in heading.eyes}
            samples = Samples(**{name: arrays[f"{number}/samples/{name}"] for name in _SAMPLE_COLUMNS}, eyes=eyes)
        if f"{number}/events/kind" in arrays:
            events = Events(**{name: arrays[f"{number}/events/{name}"] for name in _EVENT_COLUMNS})
        trials.append(Trial(participant, heading.stimulus, samples, events, heading.recording))
    return tuple(trials)


def gaze_digests(trials: tuple[Trial, ...]) -> set[str]:
    """The trials' fingerprints, but for those with hardly any gaze: two people's could be equal by chance."""
    return {fingerprint(trial) for trial in trials if _moves(trial) >= _MIN_MOVES}


def _moves(trial: Trial) -> int:
    table = trial.samples if trial.samples is not None else trial.events
    return 0 if table is None else int(np.count_nonzero(np.diff(table.x_px[np.isfinite(table.x_px)])))
