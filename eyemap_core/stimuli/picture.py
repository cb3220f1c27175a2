"""Stimulus pictures, decoded within a size limit."""

import io

from PIL import Image

from ..records import ReadError

MAX_PICTURE_PIXELS = 40_000_000
_PICTURE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")


def open_picture(content: bytes, name: str) -> Image.Image:
    """A stimulus picture, decoded."""
    try:
        picture = Image.open(io.BytesIO(content), formats=_PICTURE_FORMATS)
        if picture.width * picture.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        picture.load()
    except Image.DecompressionBombError:
        raise ReadError(f"{name} has over {MAX_PICTURE_PIXELS:,} pixels. Save it at the screen's size.") from None
    except (OSError, SyntaxError, ValueError):
        raise ReadError(f"{name} is not a whole picture. Save it again as PNG or JPEG.") from None
    return picture
