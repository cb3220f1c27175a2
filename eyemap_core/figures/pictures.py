"""The three views as pictures, for files and the report. They need no browser."""

from collections.abc import Callable
from itertools import pairwise

import cv2
import numpy as np

from ..measures import aoi
from ..records import Floats, MeasuredTrial, View
from .backdrop import Pixels, backdrop
from .layers import (
    CELLS,
    HEAT,
    MOST_ARROWS,
    MOST_NUMBERS,
    TIME,
    Display,
    Ramp,
    cell_values,
    marker_shares,
    seconds_near,
)

_INK, _WHITE = (40, 40, 40), (255, 255, 255)
_KEY_SHARE = 0.06
_LEVELS = 100
"""Steps of a tint. More cannot be told apart, and make the PNG slower to write."""


def picture(trial: MeasuredTrial, view: View, display: Display = Display()) -> Pixels:
    """One view over the stimulus, with its colour key in a strip below."""
    return _PAINTERS[view](backdrop(trial.stimulus, trial.box), trial, display)


def _colours(ramp: Ramp, shares: Floats) -> Floats:
    """Blue, green, red and opacity for shares from 0 to 1."""
    stops = np.array(ramp)[:, [2, 1, 0, 3]]
    return np.stack([np.interp(shares, np.linspace(0, 1, len(ramp)), column) for column in stops.T], axis=-1)


def _tinted(ground: Pixels, ramp: Ramp, shares: Floats, opacity: float, interpolation: int) -> Pixels:
    levels = np.rint(shares.clip(0, 1) * _LEVELS).astype(np.uint8)
    spread = cv2.cvtColor(cv2.resize(levels, ground.shape[1::-1], interpolation=interpolation), cv2.COLOR_GRAY2BGR)
    colours = _colours(ramp, np.arange(256) / _LEVELS)[None]
    alpha = opacity * colours[..., 3:]
    showing, tint = (
        cv2.LUT(spread, np.rint(each).astype(np.uint8)) for each in (255 - 255 * alpha, colours[..., :3] * alpha)
    )
    return np.asarray(cv2.add(cv2.multiply(ground, showing, showing, 1 / 255), tint, tint), np.uint8)


def _write(pixels: Pixels, text: str, centre: tuple[float, float], height: float, colour: tuple[int, ...]) -> None:
    weight = max(1, round(height / 12))
    scale = cv2.getFontScaleFromHeight(cv2.FONT_HERSHEY_SIMPLEX, max(4, round(height)), weight)
    (width, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
    corner = round(centre[0] - width / 2), round(centre[1] + tall * 0.4)
    cv2.putText(pixels, text, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, weight, cv2.LINE_AA)


def _with_key(pixels: Pixels, ramp: Ramp, opacity: float, low: str, high: str) -> Pixels:
    width = pixels.shape[1]
    tall = max(8, round(width * _KEY_SHARE))
    strip = np.full((tall, width, 3), 255, np.uint8)
    bar = strip[tall // 3 : 2 * tall // 3, width // 3 : 2 * width // 3]
    if bar.size:
        bar[:] = _tinted(bar.copy(), ramp, np.linspace(0, 1, 64)[None], opacity, cv2.INTER_LINEAR)
    _write(strip, low, (width / 6, tall / 2), tall * 0.5, _INK)
    _write(strip, high, (5 * width / 6, tall / 2), tall * 0.5, _INK)
    return np.vstack([pixels, strip])


def _heatmap(ground: Pixels, trial: MeasuredTrial, display: Display) -> Pixels:
    seconds = seconds_near(trial, display.kernel_deg)
    most = display.most_seconds or max(seconds.max(), 0.1)
    pixels = _tinted(ground, HEAT, seconds / most, display.opacity, cv2.INTER_LINEAR)
    return _with_key(pixels, HEAT, display.opacity, "0 s", f"{most:.1f} s")


def _scanpath(ground: Pixels, trial: MeasuredTrial, display: Display) -> Pixels:
    pixels, fixations = ground.copy(), trial.events.fixations
    height, width = pixels.shape[:2]
    points = np.rint(np.column_stack(trial.normalised(fixations)).clip(-5, 5) * (width, height)).astype(np.int32)
    radii = np.rint(marker_shares(fixations) * height / 2).astype(int).tolist()
    colours = _colours(TIME, fixations.start_ms / max(trial.duration_ms, 1))[:, :3].tolist()
    sparse = len(points) <= MOST_ARROWS
    line = cv2.LINE_AA if len(points) <= 4 * MOST_ARROWS else cv2.LINE_8
    cv2.polylines(pixels, [points], False, (150, 130, 110), 2 if sparse else 1, line)
    if sparse:
        for start, end in pairwise(points):
            if (length := np.hypot(*(end - start))) > height / 16:
                along = (end - start) / length * height / 110
                middle, aside = (start + end) / 2, along[::-1] * (0.6, -0.6)
                head = np.array([middle + along, middle - along + aside, middle - along - aside], np.int32)
                cv2.fillConvexPoly(pixels, head, (120, 95, 70), line)
    for number, (point, radius, colour) in enumerate(zip(points.tolist(), radii, colours, strict=True), 1):
        cv2.circle(pixels, point, radius, colour, cv2.FILLED, line)
        if len(points) <= MOST_NUMBERS:
            _write(pixels, str(number), point, radius * 1.1, _WHITE)
    return _with_key(pixels, TIME, 1, "start", f"end, {trial.duration_ms / 1000:.0f} s")


def _aoi(ground: Pixels, trial: MeasuredTrial, display: Display) -> Pixels:
    values, words = cell_values(aoi.grid(trial, display.grid), display)
    pixels = _tinted(ground, CELLS, values / (values.max() or 1), display.opacity, cv2.INTER_NEAREST)
    tall, wide = np.divide(pixels.shape[:2], display.grid)
    for row, column in np.ndindex(values.shape):
        left, top = round(column * wide), round(row * tall)
        cv2.rectangle(pixels, (left, top), (round(left + wide), round(top + tall)), (120, 120, 120), 1)
        if words[row][column]:
            cv2.rectangle(pixels, (left + 1, top + 1), (round(left + wide * 0.4), round(top + wide * 0.14)), _WHITE, -1)
            _write(pixels, words[row][column], (left + wide * 0.2, top + wide * 0.07), wide * 0.1, _INK)
    row, column = np.unravel_index(values.argmax(), values.shape)
    return _with_key(pixels, CELLS, display.opacity, "0", words[row][column])


_PAINTERS: dict[View, Callable[[Pixels, MeasuredTrial, Display], Pixels]] = {
    "heatmap": _heatmap,
    "scanpath": _scanpath,
    "aoi": _aoi,
}
