"""The stimuli and the screen that a cohort's recordings name, and the protocol that they make."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace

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


def lacks_resolution(files: CohortFiles) -> bool:
    return not (files.protocol.geometry.size_px or all(trial.recording.geometry.size_px for trial in _trials(files)))


def contradicts(typed: Geometry, known: Geometry) -> bool:
    pairs = zip(asdict(typed).values(), asdict(known).values(), strict=True)
    return any(one and other and abs(one - other) >= 1 for one, other in pairs)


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
    return stimulus_key(found.name if found else name)


def viewers(cohort: Cohort) -> dict[str, int]:
    """How many people saw each stimulus, by `stimulus_key`."""
    seen = defaultdict(set)
    for person in cohort.participants:
        for name in {trial.stimulus for visit in person.visits for trial in visit.trials} - {NO_STIMULUS}:
            seen[_own_name(cohort, name)].add(person.id)
    return {name: len(people) for name, people in sorted(seen.items())}


def without_stimuli(cohort: Cohort, ignored: Collection[str]) -> Cohort:
    """Without the trials of these stimuli, by `stimulus_key`, and without anyone who then has none."""
    if not ignored:
        return cohort
    people, left_out = [], dict(cohort.left_out)
    for person in cohort.participants:
        visits = [
            replace(
                visit, trials=tuple(each for each in visit.trials if _own_name(cohort, each.stimulus) not in ignored)
            )
            for visit in person.visits
        ]
        if kept := tuple(visit for visit in visits if visit.trials):
            people.append(replace(person, visits=kept))
        else:
            left_out[person.id] = "Saw only stimuli that are ignored."
    stimuli = tuple(each for each in cohort.protocol.stimuli if stimulus_key(each.name) not in ignored)
    return Cohort(tuple(people), replace(cohort.protocol, stimuli=stimuli), cohort.groups, left_out)
