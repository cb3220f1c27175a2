"""Changes to a protocol. Each gives a new one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from ..records import Box, Floats, Geometry, Protocol, ReadError, Stimulus, Target, resolve_screen, stimulus_key
from .layouts import LAYOUTS
from .picture import open_picture
from .trails import trail_stimulus

Placement = Literal["fitted", "actual size", "stretched"]


def with_stimuli(protocol: Protocol, stimuli: Sequence[Stimulus]) -> Protocol:
    keys = [key for each in stimuli for key in {stimulus_key(name) for name in (each.name, *each.aliases)}]
    if len(set(keys)) < len(keys):
        raise ReadError(f"Two stimuli are called {max(keys, key=keys.count)!r}. Rename one of them.")
    return replace(protocol, stimuli=tuple(stimuli))


def with_stimulus(protocol: Protocol, stimulus: Stimulus) -> Protocol:
    """With `stimulus` in place of the one of its name, or else at the end."""
    return with_stimuli(protocol, list(({each.name: each for each in (*protocol.stimuli, stimulus)}).values()))


def with_picture(protocol: Protocol, name: str, content: bytes, placement: Placement = "fitted") -> Protocol:
    """Give the stimulus that `name` means a picture, or add one. Its targets stay where they are on the picture."""
    (width, height), screen_px = open_picture(content, name).size, resolve_screen(protocol.geometry).size_px
    box = {
        "fitted": Box.fitted((width, height), screen_px),
        "actual size": Box((screen_px[0] - width) / 2, (screen_px[1] - height) / 2, width, height),
        "stretched": Box(0, 0, *screen_px),
    }[placement]
    known = protocol.find(name) or Stimulus(name)
    return with_stimulus(protocol, replace(_moved(known, known.box or box, box), image=content))


def with_geometry(protocol: Protocol, geometry: Geometry) -> Protocol:
    """At another resolution our trails are drawn afresh, and other stimuli are scaled as the whole screen would be."""
    old_px, new_px = protocol.geometry.size_px, resolve_screen(geometry).size_px
    if old_px in (None, new_px):
        return replace(protocol, geometry=geometry)
    screen, page = Box(0, 0, *old_px), Box.fitted(old_px, new_px)

    def refitted(stimulus: Stimulus) -> Stimulus:
        if stimulus.name in LAYOUTS:
            return replace(trail_stimulus(stimulus.name, new_px), aliases=stimulus.aliases)
        if not (stimulus.box or stimulus.image or stimulus.targets):
            return stimulus
        box, scale = stimulus.box or screen, page.width_px / screen.width_px
        corner = _mapped(box.left_px, box.top_px, screen, page)
        return _moved(stimulus, box, Box(*corner, box.width_px * scale, box.height_px * scale))

    return replace(protocol, geometry=geometry, stimuli=tuple(map(refitted, protocol.stimuli)))


def _mapped(x_px: float, y_px: float, old: Box, new: Box) -> tuple[float, float]:
    across, down = (x_px - old.left_px) / old.width_px, (y_px - old.top_px) / old.height_px
    return new.left_px + across * new.width_px, new.top_px + down * new.height_px


def _moved(stimulus: Stimulus, old: Box, new: Box) -> Stimulus:
    if old == new:
        return replace(stimulus, box=new)
    scale = new.width_px / old.width_px
    targets = (Target(t.label, *_mapped(t.x_px, t.y_px, old, new), t.radius_px * scale) for t in stimulus.targets)
    return replace(stimulus, box=new, targets=tuple(targets))


def target_labels(kind: str, count: int) -> list[str]:
    """The labels of a trail of "numbers", "letters", or both "alternating"."""
    numbers = [str(number + 1) for number in range(count)]
    letters = [chr(ord("A") + number % 26) * (number // 26 + 1) for number in range(count)]
    alternating = [label for pair in zip(numbers, letters, strict=True) for label in pair][:count]
    return {"numbers": numbers, "letters": letters, "alternating": alternating}[kind]


def share_on_targets(targets: Sequence[Target], points_px: Floats) -> float:
    """The share of the (x, y) rows that lie within some target."""
    centres, radii = np.array([(each.x_px, each.y_px) for each in targets]), [each.radius_px for each in targets]
    return float((np.linalg.norm(points_px[:, None] - centres, axis=2) <= radii).any(axis=1).mean())
