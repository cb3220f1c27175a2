"""The stimuli and the screen that a cohort's recordings name, and the protocol that they make."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import astuple, replace

from ..readers import NO_STIMULUS
from ..records import Box, Cohort, CohortError, Geometry, Protocol, ReadError, Stimulus, Trial, stimulus_key
from ..stimuli import LAYOUTS
from ..stimuli.picture import open_picture
from .files import CohortFiles


def _trials(files: CohortFiles) -> Iterable[Trial]:
    return (trial for trials in files.trials.values() for trial in trials)


def recorded_geometry(files: CohortFiles) -> Geometry:
    """What most of the recordings that state a resolution say about their screen, else what the protocol does."""
    stated = Counter(trials[0].recording.geometry for trials in files.trials.values())
    usual = next((geometry for geometry, _ in stated.most_common() if geometry.size_px), Geometry())
    same_screen = usual.size_px in (None, files.protocol.geometry.size_px) or not files.protocol.geometry.size_px
    return usual.filled_from(files.protocol.geometry) if same_screen else usual


def all_state_a_screen(files: CohortFiles) -> bool:
    return all(trial.recording.geometry.size_px for trial in _trials(files))


def overruling(typed: Geometry, files: CohortFiles) -> Geometry:
    """What was typed as a correction. A screen that was given for the files that lack one leaves the others alone."""
    known = recorded_geometry(files)
    pairs = zip(astuple(typed), astuple(known), strict=True)
    differs = any(one and other and abs(one - other) >= 1 for one, other in pairs)
    fills_gaps = typed.size_px == files.protocol.geometry.size_px and not all_state_a_screen(files)
    return typed if differs and not fills_gaps else Geometry()


def with_pictures(files: CohortFiles) -> Protocol:
    """The protocol, with each loose picture on the stimulus of its name, centred and as large as the screen allows."""
    protocol = files.protocol
    screen_px = protocol.geometry.size_px or recorded_geometry(files).size_px
    pictures = {name: picture for name, picture in files.pictures.items() if name not in LAYOUTS}
    if not (pictures and screen_px):
        return protocol
    names = {stimulus_key(trial.stimulus): trial.stimulus for trial in _trials(files) if trial.stimulus != NO_STIMULUS}
    # A model learns only from a protocol's stimuli, so one that is made here must name those without a picture too.
    stimuli = {stimulus_key(each.name): each for each in protocol.stimuli or map(Stimulus, names.values())}
    for name, picture in pictures.items():
        stimulus = protocol.find(name) or stimuli.get(name)
        if stimulus and not stimulus.image:
            try:
                box = Box.fitted(open_picture(picture, stimulus.name).size, screen_px)
            except ReadError as error:
                raise CohortError(f"The picture for {error}") from None
            stimuli[stimulus_key(stimulus.name)] = replace(stimulus, image=picture, box=stimulus.box or box)
    geometry = Geometry(*screen_px).filled_from(protocol.geometry)
    return replace(protocol, geometry=geometry, stimuli=tuple(stimuli.values()))


def _own_name(cohort: Cohort, name: str) -> str:
    found = cohort.protocol.find(name)
    return found.name if found else stimulus_key(name) if stimulus_key(name) in LAYOUTS else name


def viewers(cohort: Cohort) -> dict[str, int]:
    """How many people saw each stimulus, under one of its spellings."""
    seen, names = defaultdict(set), dict[str, str]()
    for person in cohort.participants:
        for name in sorted({trial.stimulus for visit in person.visits for trial in visit.trials} - {NO_STIMULUS}):
            own = _own_name(cohort, name)
            seen[names.setdefault(stimulus_key(own), own)].add(person.id)
    return {name: len(people) for name, people in sorted(seen.items())}


def without_stimuli(cohort: Cohort, ignored: Collection[str]) -> Cohort:
    """Without the trials of these stimuli, and without anyone who then has none."""
    if not ignored:
        return cohort
    keys = set(map(stimulus_key, ignored))

    def is_kept(name: str) -> bool:
        return stimulus_key(_own_name(cohort, name)) not in keys

    people, left_out = [], dict(cohort.left_out)
    for person in cohort.participants:
        visits = [
            replace(visit, trials=tuple(each for each in visit.trials if is_kept(each.stimulus)))
            for visit in person.visits
        ]
        if kept := tuple(visit for visit in visits if visit.trials):
            people.append(replace(person, visits=kept))
        else:
            left_out[person.id] = "Saw only stimuli that are ignored."
    stimuli = tuple(each for each in cohort.protocol.stimuli if is_kept(each.name))
    return Cohort(tuple(people), replace(cohort.protocol, stimuli=stimuli), cohort.groups, left_out)
