"""Tobii Pro Lab and Tobii Studio. The preferred layouts have samples; the last ones only fixations."""

from dataclasses import replace

from ..cells import is_missing, key
from ..layout import Flag, Layout, Point
from ..trials import fixation_if_numbered

_PX = "(dacspx|px)?"


def is_invalid(validity: str) -> bool:
    """A word in Pro Lab; in Studio, a code from 0 (certain) to 4 (not found)."""
    return validity[:1] in ("2", "3", "4") or key(validity) == "invalid"


def _eyes(x: str) -> tuple[Point, ...]:
    """`x` has {} where the eye is named, and X for the axis."""
    return tuple(
        Point(x.format(eye).replace("X", "x"), x.format(eye).replace("X", "y"), eye, Flag(f"validity{eye}", is_invalid))
        for eye in ("left", "right", "")
    )


_PRO_LAB = Layout(
    "Tobii Pro Lab",
    "Tobii",
    "recordingtimestamp(ms|us)?",
    _eyes("gazepoint{}X" + _PX),
    needs=("eyemovementtype|sensor|participantname|recordingname|presentedstimulusname",),
    skip=(Flag("sensor", lambda cell: key(cell) != "eyetracker"), Flag("event", lambda cell: not is_missing(cell))),
    participant="participantname",
    stimulus="presentedstimulusname | presentedmedianame",
    shown=("event", "eventvalue"),
    sections=("recordingname",),
    kind="eyemovementtype",
    index="eyemovementtypeindex",
)
_STUDIO = Layout(
    "Tobii Studio",
    "Tobii",
    "recordingtimestamp",
    _eyes("gazepoint{}Xadcspx"),
    skip=(Flag("validityleft", is_missing),),
    participant="participantname",
    stimulus="medianame",
    shown=("studioevent", "studioeventdata"),
    sections=("recordingname",),
    kind="gazeeventtype",
    index="fixationindex",
)
_OLDER_STUDIO = replace(
    _STUDIO,
    time="timestamp",
    points=_eyes("gazepointX{}"),
    needs=("validityleft",),
    position_unit=None,
    stimulus="stimuliname",
    shown=("event", "descriptor"),
    kind="fixationindex",
    kind_of=fixation_if_numbered,
)
_IN_MEDIA = Point("mediaposx(adcspx)?", "mediaposy(adcspx)?")
_DURATION = "(gaze|eyemovement)eventduration(ms)?"

LAYOUTS = (
    _STUDIO,
    _PRO_LAB,
    _OLDER_STUDIO,
    replace(_OLDER_STUDIO, points=(Point("gazepointx", "gazepointy"),), needs=("stimuliname|gazepointxleft",)),
    replace(_STUDIO, points=(Point("gazepointxmcspx", "gazepointymcspx"),), offset=_IN_MEDIA),
    replace(_PRO_LAB, points=(Point(f"fixationpointx{_PX}", f"fixationpointy{_PX}"),), duration=_DURATION),
    replace(
        _STUDIO, points=(Point("fixationpointxmcspx", "fixationpointymcspx"),), duration=_DURATION, offset=_IN_MEDIA
    ),
    replace(
        _OLDER_STUDIO,
        points=(Point("mappedfixationpointx", "mappedfixationpointy"),),
        needs=(),
        duration="fixationduration",
        offset=_IN_MEDIA,
    ),
)
