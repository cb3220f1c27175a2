"""What stops a training, and what is only worth knowing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...records import CohortError, Groups, counted, first_few
from .confounds import Confound, confounds
from .duplicates import duplicates
from .profile import MOST_NAMED, Profile

FEWEST_IN_A_GROUP = 10
STOP_AUC = 0.9
NOTE_AUC = 0.75


@dataclass(frozen=True)
class Stop:
    """A confound's `finding` goes into the bundle when overridden, so its people are named apart, in `who`."""

    finding: str
    remedy: str
    who: str = ""
    is_confound: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, [self.finding, self.who, self.remedy]))


@dataclass(frozen=True)
class Audit:
    """`confounds` holds every circumstance that varies in the cohort, harmless or not."""

    stops: tuple[Stop, ...] = ()
    notes: tuple[str, ...] = ()
    confounds: tuple[Confound, ...] = ()
    overridden: tuple[str, ...] = ()

    def enforce(self, override_confounds: bool = False) -> "Audit":
        """Refuse to go on if anything stops training. Only a confound can be overridden, and that is recorded."""
        standing = [stop for stop in self.stops if not (override_confounds and stop.is_confound)]
        if standing:
            raise CohortError("\n".join(["Training stopped.", *map(str, standing)]))
        return replace(self, overridden=tuple(stop.finding for stop in self.stops))


def audit(profiles: Sequence[Profile], groups: Groups) -> Audit:
    stops = [*_small_groups(profiles, groups), *map(_duplicate, duplicates({each.id: each.marks for each in profiles}))]
    found = confounds(profiles, groups)
    stops += [_confound(each) for each in found if each.auc >= STOP_AUC]
    notes = [
        f"{each.name.capitalize()} alone partly separates the groups (AUC {each.auc:.2f}), so some of the model's "
        "result may come from it."
        for each in found
        if NOTE_AUC <= each.auc < STOP_AUC
    ]
    return Audit(tuple(stops), tuple(notes), found)


def _small_groups(profiles: Sequence[Profile], groups: Groups) -> Iterator[Stop]:
    for is_case in (False, True):
        ids = [profile.id for profile in profiles if profile.is_case == is_case]
        if len(ids) < FEWEST_IN_A_GROUP:
            yield Stop(
                f"The {groups.name(is_case)} group has usable recordings of {counted(len(ids), 'person', 'people')}"
                f"{f' ({first_few(ids, MOST_NAMED)})' if ids else ''}; "
                f"training needs at least {FEWEST_IN_A_GROUP} in each group.",
                f"Add {FEWEST_IN_A_GROUP - len(ids)} more, or check the labels and who was left out.",
            )


def _duplicate(ids: Sequence[str]) -> Stop:
    return Stop(
        f"The same recording appears under more than one id: {first_few(ids, MOST_NAMED)}. "
        "The model would be tested on gaze that it had learnt.",
        "Remove the copy, or give the recordings one id if they are one person's.",
    )


def _confound(confound: Confound) -> Stop:
    return Stop(
        f"{confound.name.capitalize()} alone separates the groups (AUC {confound.auc:.2f}), so a model could learn "
        "that instead of the eyes.",
        f"Record both groups with the same {confound.name}, or add people so that each {confound.name} has both. "
        "For research the confound can be overridden, but that model can never be activated.",
        confound.breakdown,
        is_confound=True,
    )
