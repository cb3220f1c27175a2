"""The stimulus as the ground under a picture of gaze."""

import base64
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ..records import Box, Stimulus
from ..stimuli.picture import open_picture

Pixels = NDArray[np.uint8]
"""Rows, columns and three channels, in OpenCV's order: blue, green, red."""

_LONGEST_SIDE_PX = 1920
_CANVAS = 244


def backdrop(stimulus: Stimulus, box: Box) -> Pixels:
    """The stimulus's picture, or a plain canvas, at the size that it had on the screen. Read-only."""
    scale = min(1, _LONGEST_SIDE_PX / max(box.width_px, box.height_px))
    return _decoded(stimulus.image, max(1, round(box.width_px * scale)), max(1, round(box.height_px * scale)))


@lru_cache(maxsize=8)
def _decoded(image: bytes | None, width: int, height: int) -> Pixels:
    pixels = np.full((height, width, 3), _CANVAS, np.uint8)
    if image:
        picture = open_picture(image, "The stimulus")
        if picture.has_transparency_data:
            *_, alpha = cv2.split(rgba := np.asarray(picture.convert("RGBA").resize((width, height))))
            opacity = alpha.astype(np.float32) / 255
            pixels[:] = cv2.blendLinear(cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR), pixels, opacity, 1 - opacity)
        else:
            pixels[:] = cv2.cvtColor(np.asarray(picture.convert("RGB").resize((width, height))), cv2.COLOR_RGB2BGR)
    pixels.flags.writeable = False
    return pixels


def png(pixels: Pixels) -> bytes:
    return cv2.imencode(".png", pixels)[1].tobytes()


@lru_cache(maxsize=32)
def backdrop_uri(stimulus: Stimulus, box: Box) -> str:
    """The same for a browser."""
    content = cv2.imencode(".jpg", backdrop(stimulus, box), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return f"data:image/jpeg;base64,{base64.b64encode(content.tobytes()).decode()}"
