"""Drawing on a Pillow image, in pixels. Pictures, plots and the viewer's panels all use it."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

Ink = tuple[int, ...]
"""Red, green, blue and perhaps opacity, each from 0 to 255."""
Align = Literal["left", "centre", "right"]

LONGEST_TEXT = 400
BASELINE = 0.35
"""How far a line's baseline lies below its middle, as a share of the font's size."""
_TEXT_SCALE = 3  # Small letters are spaced unevenly, so text is set this much larger, then shrunk.
_OWN_GLYPHS = "°·…±"
_SYSTEM_FONTS = ("Arial Unicode.ttf", "segoeui.ttf", "DejaVuSans.ttf")
_SHARE_LEFT_OF_ANCHOR = {"left": 0.0, "centre": 0.5, "right": 1.0}


class Canvas:
    """Draws over a copy of an RGB image.

    Pillow does not smooth edges. With a ``scale`` over 1 this supersamples: it draws that many
    times larger, and `finished` shrinks the result.
    """

    def __init__(self, background: Image.Image, scale: int = 1) -> None:
        size = (background.width * scale, background.height * scale)
        self._image, self._scale = background.resize(size, Image.Resampling.NEAREST), scale
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def finished(self, scale: int = 1) -> Image.Image:
        """The picture, at ``scale`` times the background's size."""
        return self._image if scale == self._scale else self._image.reduce(self._scale // scale)

    def line(self, points: ArrayLike, ink: Ink, width: float = 1, *, rounded: bool = False) -> None:
        """A line through points. ``rounded`` fills the gaps at the bends of a wide one."""
        if len(path := self._scaled(points)) >= 4:
            thickness = max(round(width * self._scale), 1)
            self._pen.line(path, ink, thickness, "curve" if rounded else None)

    def rectangle(self, box: ArrayLike, ink: Ink, outline: Ink | None = None) -> None:
        """A filled box, from its left, top, right and bottom."""
        self._pen.rectangle(self._scaled(box), ink, outline, self._scale)

    def disc(self, x: float, y: float, radius: float, ink: Ink) -> None:
        """A filled circle."""
        self._pen.ellipse(self._scaled((x - radius, y - radius, x + radius, y + radius)), ink)

    def polygons(self, outlines: Iterable[ArrayLike], ink: Ink) -> None:
        """Fill polygons as one shape, so that a translucent ink is no darker where they overlap."""
        scaled = [np.multiply(each, float(self._scale)) for each in outlines]
        if not (scaled := [each for each in scaled if len(each) >= 3]):
            return
        every = np.clip(np.concatenate(scaled), 0, self._image.size).astype(int)
        corner = every.min(axis=0)
        mask = Image.new("L", tuple(np.ptp(every, axis=0) + 1))
        pen = ImageDraw.Draw(mask)
        for outline in scaled:
            pen.polygon((outline - corner).ravel().tolist(), _opacity(ink))
        self._image.paste(tuple(ink[:3]), tuple(corner.tolist()), mask)

    def paste(self, image: Image.Image, left: int = 0, top: int = 0) -> None:
        """Lay an opaque image on top."""
        scale = self._scale
        image = image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)
        self._image.paste(image, (left * scale, top * scale))

    def text(
        self,
        x: float,
        middle: float,
        words: str,
        ink: Ink,
        size: int,
        align: Align = "left",
        outline: Ink | None = None,
    ) -> tuple[int, int]:
        """Write one line, and return the x at which it starts and ends."""
        width, scale = text_width(words, size), self._scale
        start = x - width * _SHARE_LEFT_OF_ANCHOR[align]
        left, top = round((start - 1) * scale), int((middle - size) * scale)
        if -(width + 2) * scale < left < self._image.width and abs(top) < 2 * self._image.height:
            for each, spread in ((outline, 1), (ink, 0)):
                if each:
                    mask = _text_mask(words, size, scale, spread, _opacity(each))
                    self._image.paste(tuple(each[:3]), (left, top), mask)
        return round(start), round(start) + width

    def _scaled(self, numbers: ArrayLike) -> list[float]:
        flat: list[float] = np.multiply(numbers, self._scale).ravel().tolist()
        return flat


def _opacity(ink: Ink) -> int:
    return ink[3] if len(ink) > 3 else 255


@functools.lru_cache(maxsize=4096)
def text_width(words: str, size: int) -> int:
    """How many pixels a line takes."""
    line = _one_line(words)
    return int(_font_for(line, size, _TEXT_SCALE).getlength(line) / _TEXT_SCALE) + 1


@functools.lru_cache(maxsize=4096)
def _text_mask(words: str, size: int, scale: int, spread: int, opacity: int) -> Image.Image:
    """A line's letters, made ``spread`` pixels fatter, with a pixel to spare at each end."""
    shrink = math.ceil(_TEXT_SCALE / scale)
    line, large = _one_line(words), scale * shrink
    mask = Image.new("L", ((text_width(words, size) + 2) * large, 2 * size * large))
    origin, font = (large, round((1 + BASELINE) * size) * large), _font_for(line, size, large)
    ImageDraw.Draw(mask).text(origin, line, opacity, font, "ls", stroke_width=spread * large)
    return mask.reduce(shrink)


def _one_line(words: str) -> str:
    """Pillow's own font has no × and no backtick."""
    kept = words[:LONGEST_TEXT].replace("×", "x").replace("`", "").replace("\0", " ")
    return " ".join(kept.split())


def _font_for(line: str, size: int, scale: int) -> Any:
    return _font(size, scale, all(each.isascii() or each in _OWN_GLYPHS for each in line))


@functools.cache
def _font(size: int, scale: int, plain: bool) -> Any:
    """Pillow's own font has little beyond ASCII, so a game's other letters need the system's."""
    for name in () if plain else _SYSTEM_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, (size - 1) * scale)  # These run a little larger.
    return ImageFont.load_default(size * scale)
