"""Cohorts of rendered pictures, laid out as {Heatmaps,Scanpaths,Gridded AOI}/STIMULUS/GROUP/PERSON.jpg."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from ..readers import unpacked
from ..readers.sources import UNPACKING_FAULTS
from ..records import (
    PICTURE_SIDE_PX,
    VIEW_TITLES,
    VIEWS,
    Cohort,
    CohortError,
    Groups,
    Participant,
    Pictures,
    Progress,
    ReadError,
    Visit,
    no_progress,
)
from ..stimuli.picture import open_picture
from .labels import diagnosis_key

_VIEW_FOLDERS = {"heatmaps": "heatmap", "scanpaths": "scanpath", "griddedaoi": "aoi"}
_SUFFIXES = (".jpg", ".jpeg", ".png")


@dataclass(frozen=True)
class _Place:
    """What a picture's path says about it. The group's folder may be absent."""

    view: str
    stimulus: str
    group: str
    person: str


def _place(name: str) -> _Place | None:
    path = PurePosixPath(name)
    for depth in (3, 2):
        folders = path.parts[-1 - depth : -1]
        view = _VIEW_FOLDERS.get(re.sub(r"[\W_]", "", folders[0].casefold())) if len(folders) == depth else None
        if view and path.suffix.casefold() in _SUFFIXES:
            return _Place(view, folders[1], "".join(folders[2:]), path.stem)
    return None


def file_names(path: Path) -> list[str]:
    """Of a file, or of the files in a folder or zip, without unpacking it."""
    if path.is_dir():
        return [each.as_posix() for each in path.absolute().rglob("*") if each.is_file()]
    if path.suffix.casefold() == ".zip":
        with suppress(*UNPACKING_FAULTS), zipfile.ZipFile(path) as archive:
            return [name.replace("\\", "/") for name in archive.namelist()]
    return [path.absolute().as_posix()]


def holds_pictures(paths: Sequence[Path]) -> bool:
    """Whether the paths hold all three views as such pictures, or nothing but such pictures."""
    places = [_place(name) for path in paths for name in file_names(path)]
    return len({place.view for place in places if place}) == len(VIEWS) or (bool(places) and all(places))


def read_picture_cohort(paths: Sequence[Path], progress: Progress = no_progress) -> Cohort:
    """A trial needs all three of its views. Without a folder of controls and one of cases, nobody has a group."""
    found: dict[tuple[str, str], dict[str, dict[str, Image.Image]]] = defaultdict(lambda: defaultdict(dict))
    left_out = {}
    with unpacked(paths) as sources:
        for done, source in enumerate(sources, 1):
            progress("Reading", done, len(sources))
            if place := _place(source.path.absolute().as_posix()):
                views = found[place.person, place.group][place.stimulus]
                if place.view in views:
                    raise CohortError(f"{source.name} is a second picture of the same trial. Remove one of them.")
                try:
                    views[place.view] = _shrunk(open_picture(source.path.read_bytes(), source.name))
                except ReadError as error:
                    left_out[source.name] = str(error)
    groups, labels = _groups({group for _, group in found})
    is_unique = len({person for person, _ in found}) == len(found)
    participants = []
    for (person, group), trials in sorted(found.items()):
        id = person if is_unique else f"{group}-{person}"
        whole = tuple(_trial(name, views) for name, views in sorted(trials.items()) if len(views) == len(VIEWS))
        if whole:
            participants.append(Participant(id, labels.get(group), (Visit(id, (), pictures=whole),)))
        else:
            left_out[id] = f"No stimulus has all of its pictures: {', '.join(VIEW_TITLES[view] for view in VIEWS)}."
    if not participants:
        raise CohortError(
            "Nobody has a heatmap, a scanpath and a grid of one stimulus. Give each person's pictures one file name "
            "under Heatmaps, Scanpaths and Gridded AOI."
        )
    return Cohort(tuple(participants), groups=groups, left_out=left_out)


def read_picture_visit(paths: Sequence[Path]) -> tuple[Visit, dict[str, str]]:
    """One person's pictures, and the reason for each that could not be used."""
    cohort = read_picture_cohort(paths)
    if len(cohort.participants) > 1:
        raise ReadError(f"These are pictures of {len(cohort.participants)} people. Give one's, or use `eyemap score`.")
    return cohort.participants[0].visits[0], dict(cohort.left_out)


def _shrunk(picture: Image.Image) -> Image.Image:
    """On white where it is transparent, and with its former size in `info`."""
    page = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    small = page.convert("RGB").resize((PICTURE_SIDE_PX, PICTURE_SIDE_PX), Image.Resampling.BOX)
    small.info["size_px"] = picture.size
    return small


def _trial(stimulus: str, views: dict[str, Image.Image]) -> Pictures:
    arrays = {view: np.asarray(picture) for view, picture in views.items()}
    return Pictures(stimulus, arrays, {view: picture.info["size_px"] for view, picture in views.items()})


def _groups(folders: set[str]) -> tuple[Groups, dict[str, bool]]:
    controls = [name for name in folders if diagnosis_key(name) == "control"]
    cases = list(folders - {"", *controls})
    if len(controls) == len(cases) == 1:
        return Groups(controls[0], cases[0]), {controls[0]: False, cases[0]: True}
    return Groups(), {}
