"""Exports of glasses whose gaze lies in the scene camera's picture, which moves with the head."""

from ...records import ReadError
from ..cells import key
from ..naming import is_picture
from ..table import Table

_PROBLEM = "comes from head-worn glasses: its gaze is in the scene camera's picture and cannot be laid over a screen. "
_PUPIL = "Define the screen as a surface (Surface Tracker or Marker Mapper) and give the surface export."
_OTHERS = "Map the gaze onto a picture of the screen in the maker's software and export that, or use a screen tracker."


def refuse_scene_gaze(table: Table) -> None:
    if _is_pupil_labs(table):
        raise ReadError(_PROBLEM + _PUPIL)
    if _is_tobii_glasses(table) or _is_smi_glasses(table):
        raise ReadError(_PROBLEM + _OTHERS)


def _labels(table: Table, pattern: str) -> set[str]:
    column = table.find(pattern)
    return set() if column is None else set(map(key, table.cells(column)))


def _is_pupil_labs(table: Table) -> bool:
    core = table.has("normposx") and table.has("confidence|dispersion")
    neon = table.has("(start)?timestampns") and table.has("(gaze|fixation|gazepositioninreferenceimage)xpx")
    return (core or neon) and not table.has("on(surf|srf)|.*detectedonsurface")


def _is_tobii_glasses(table: Table) -> bool:
    on_screen = table.has("recordingresolution.*|presented(stimulus|media)name|.*dacs(px|mm)")
    worn = table.has("gazepoint3dx.*|recordingmediawidth.*|gyrox.*|mapped(fixation|gazepoint)x.*")
    return table.has("recordingtimestamp.*") and (worn or "gyroscope" in _labels(table, "sensor")) and not on_screen


def _is_smi_glasses(table: Table) -> bool:
    """BeGaze says Visual Intake for glasses. Gaze that was mapped has a picture as its stimulus."""
    labels, stimulus = _labels(table, "category(binocular|right|left)?"), table.find("stimulus")
    glasses = "visualintake" in labels or table.has("visualintakepositionxpx")
    glasses |= table.has("videotime.*|pointofregardbinocular.*") and "fixation" not in labels
    mapped = stimulus is not None and all(map(is_picture, table.cells(stimulus)))
    return glasses and table.has("pointofregard.*|.*positionxpx") and not mapped
