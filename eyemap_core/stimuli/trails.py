"""The trail layouts as stimuli for a given screen, and the choice of a stimulus for a trial."""

import io
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from ..records import Box, Geometry, MeasuredVisit, Protocol, Stimulus, Target, resolve_screen, stimulus_key
from .layouts import LAYOUTS, PAGE_PX, STANDARD

_PAPER, _INK = 244, 20
_OVERSAMPLING = 3


@lru_cache(maxsize=32)
def trail_stimulus(name: str, screen_px: tuple[int, int]) -> Stimulus:
    """One of our trails, as large as the screen allows, with a picture that fills the screen."""
    layout, page = LAYOUTS[name], Box.fitted(PAGE_PX, screen_px)
    scale = page.width_px / PAGE_PX[0]
    targets = tuple(
        Target(label, page.left_px + x * scale, page.top_px + y * scale, layout.radius_px * scale)
        for label, (x, y) in zip(layout.labels, layout.centres_px, strict=True)
    )
    return Stimulus(name, image=_picture(targets, screen_px), box=Box(0, 0, *screen_px), targets=targets)


def _picture(targets: Sequence[Target], screen_px: tuple[int, int]) -> bytes:
    side = 2 * round(targets[0].radius_px)
    large = side * _OVERSAMPLING
    font = ImageFont.load_default(0.52 * large)
    page = Image.new("L", screen_px, _PAPER)
    for target in targets:
        item = Image.new("L", (large, large), _PAPER)
        draw = ImageDraw.Draw(item)
        draw.ellipse((0, 0, large - 1, large - 1), fill=255, outline=_INK, width=round(large / 28))
        draw.text((large / 2, large / 2), target.label, _INK, font, anchor="mm", stroke_width=round(large / 120))
        page.paste(item.reduce(_OVERSAMPLING), (round(target.x_px - side / 2), round(target.y_px - side / 2)))
    content = io.BytesIO()
    page.save(content, "PNG", compress_level=3)
    return content.getvalue()


def trail_protocol(geometry: Geometry, names: Sequence[str] = STANDARD) -> Protocol:
    screen_px = resolve_screen(geometry).size_px
    return Protocol(geometry, tuple(trail_stimulus(name, screen_px) for name in names), "EyeMap trails")


def stimulus_for(name: str, protocol: Protocol, screen_px: tuple[int, int]) -> Stimulus:
    """The protocol's stimulus of that name, else our trail of that name, else a plain canvas.

    A protocol's picture and targets hold only at its own resolution.
    """
    found = protocol.find(name)
    if found and (found.image or found.targets or found.box) and protocol.geometry.size_px == screen_px:
        return found
    name = found.name if found else name
    return trail_stimulus(stimulus_key(name), screen_px) if stimulus_key(name) in LAYOUTS else Stimulus(name)


def stimulus_title(name: str) -> str:
    """What to call a stimulus on a page."""
    return LAYOUTS[name].title if name in LAYOUTS else name


def trial_titles(measured: MeasuredVisit) -> list[str]:
    """A distinct title for each trial: a stimulus shown again is numbered."""
    seen: Counter[str] = Counter()
    titles = []
    for trial in measured.trials:
        title = stimulus_title(trial.stimulus.name) or "Recording"
        seen[title] += 1
        titles.append(f"{title} ({seen[title]})" if seen[title] > 1 else title)
    return titles
