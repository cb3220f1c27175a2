"""Pupil Labs gaze that was mapped onto a surface, which is taken to be the whole screen."""

from dataclasses import replace

from ..cells import is_false, number
from ..layout import Flag, Layout, Point
from ..trials import fixation_if_numbered

MIN_CONFIDENCE = 0.6  # Pupil Player's own default.
_ON_SURFACE = "on(surf|srf)"

_NEON = Layout(
    "Pupil Labs Neon surface",
    "Pupil Labs",
    "timestampns",
    (
        Point(
            "gazepositiononsurfacexnormalized",
            "gazepositiononsurfaceynormalized",
            lost=Flag("gazedetectedonsurface", is_false),
        ),
    ),
    position_unit="fraction",
    origin_shown_by="recordingid | sectionid",  # Pupil Cloud documents its origin; Neon Player grew out of Core.
    sections=("recordingid", "sectionid"),
    kind="fixationid",
    kind_of=fixation_if_numbered,
    index="fixationid",
)
_CORE = Layout(
    "Pupil Labs Core surface",
    "Pupil Labs",
    "gazetimestamp | timestamp",
    (Point("xnorm", "ynorm", lost=Flag(_ON_SURFACE, is_false)),),
    needs=(_ON_SURFACE,),
    time_unit="s",
    position_unit="fraction",
    origin="bottom-left",
    lost=Flag("confidence", lambda cell: (number(cell, ".") or 0) < MIN_CONFIDENCE),
)

LAYOUTS = (
    _NEON,
    replace(
        _NEON,
        time="starttimestampns",
        duration="durationms",
        points=(Point("fixationxnormalized", "fixationynormalized", lost=Flag("fixationdetectedonsurface", is_false)),),
        kind="",
    ),
    _CORE,
    replace(
        _CORE,
        time="starttimestamp",
        duration="duration",
        points=(Point("normposx", "normposy", lost=Flag(_ON_SURFACE, is_false)),),
        index="fixationid | id",
    ),
)
