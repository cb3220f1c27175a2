"""Wrapped text for the PDF, in most scripts, and never read as markup."""

import re
import unicodedata
from functools import cache
from io import BytesIO
from itertools import groupby

import pymupdf_fonts
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont, shapeStr
from reportlab.platypus import Flowable

# FiraGO is embedded, and covers Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Georgian and Thai.
_REGULAR, _BOLD = "figo", "figbo"
# The PDF viewer supplies these. Each covers one national character set.
_EAST_ASIAN = {
    "gb2312": "STSong-Light",
    "shift_jis": "HeiseiKakuGo-W5",
    "euc_kr": "HYGothic-Medium",
    "gbk": "STSong-Light",
}
_WIDE = "\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef"
_WORD = re.compile(rf"[{_WIDE}]|[^\s{_WIDE}]{{1,40}}| +")
_LEADING = 1.35


@cache
def _embedded_characters() -> frozenset[int]:
    fonts = [TTFont(name, BytesIO(pymupdf_fonts.myfont(name)), shapable=True) for name in (_REGULAR, _BOLD)]
    for font in [*fonts, *map(UnicodeCIDFont, set(_EAST_ASIAN.values()))]:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph)


def _typeset(word: str, font: str, size: float) -> tuple[str, str]:
    """A word's font and glyphs. A character that no font has is spelt by its code, so that nothing is lost."""
    known = _embedded_characters()
    if len(word) == 1 and ord(word) not in known:
        for encoding, name in _EAST_ASIAN.items():
            if word.encode(encoding, "ignore"):
                return name, word
    word = "".join(each if ord(each) in known else f"[U+{ord(each):04X}]" for each in word)
    return font, word if word.isascii() else shapeStr(word, font, size)


def _direction(word: str) -> bool | None:
    """True for right to left; None for spaces, digits and punctuation."""
    strong = (kind for kind in map(unicodedata.bidirectional, word) if kind in ("L", "R", "AL"))
    return next((kind != "L" for kind in strong), None)


def _left_to_right(words: list[str], backwards: bool) -> list[str]:
    """A line's words as they stand on the page. A neutral word joins its neighbours when they agree."""
    directions = [_direction(word) for word in words]

    def resolved(place: int) -> bool:
        before = next((each for each in directions[place::-1] if each is not None), backwards)
        after = next((each for each in directions[place:] if each is not None), backwards)
        return before if before == after else backwards

    runs = [[words[at] for at in run][:: -1 if right else 1] for right, run in groupby(range(len(words)), resolved)]
    return [word for run in runs[:: -1 if backwards else 1] for word in run]


class Text(Flowable):
    def __init__(self, text: str, size: float = 8.5, *, bold: bool = False, colour: str = "#1a1a1a") -> None:
        super().__init__()
        self.text, self.size, self.colour = unicodedata.normalize("NFC", text), size, colour
        self.font = _BOLD if bold else _REGULAR
        self.lines: list[list[str]] = []

    def _width(self, word: str) -> float:
        font, glyphs = _typeset(word, self.font, self.size)
        return pdfmetrics.stringWidth(glyphs, font, self.size)

    def wrap(self, available_width: float, available_height: float) -> tuple[float, float]:
        self.lines = []
        for paragraph in self.text.expandtabs(4).splitlines():
            lines: list[list[str]] = [[]]
            used = 0.0
            for word in _WORD.findall(paragraph):
                width = self._width(word)
                if used + width > available_width and used and not word.isspace():
                    lines.append([])
                    used = 0
                lines[-1].append(word)
                used += width
            self.lines += [_left_to_right(line, bool(_direction(paragraph))) for line in lines]
        return available_width, len(self.lines) * self.size * _LEADING

    def draw(self) -> None:
        self.canv.setFillColor(self.colour)
        for rows_below, line in enumerate(reversed(self.lines)):
            pen = self.canv.beginText(0, (rows_below * _LEADING + 0.3) * self.size)
            for word in line:
                font, glyphs = _typeset(word, self.font, self.size)
                pen.setFont(font, self.size)
                pen.textOut(glyphs)
            self.canv.drawText(pen)
