"""Shapes on a Pillow image."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lurker._jit import Floats2
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape, not_a_shape
from lurker.debug._view import View

_FINER = 2
_TEXT = 13


@functools.cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_TEXT * _FINER)


class Canvas:
    """Draws at twice the size and shrinks the result, which smooths every edge."""

    def __init__(self, image: Image.Image, view: View) -> None:
        size = (image.width * _FINER, image.height * _FINER)
        self._image = image.resize(size, Image.Resampling.NEAREST)
        self._pen = ImageDraw.Draw(self._image, "RGBA")
        self._view = view

    def draw(self, shapes: Iterable[Shape]) -> None:
        """Draw shapes in order."""
        for fill, run in itertools.groupby(shapes, _fill_of):
            if fill:
                self._fill([self._pixels(fan) for fan in run if isinstance(fan, Fan)], fill)
            else:
                for shape in run:
                    self._mark(shape)

    def finished(self) -> Image.Image:
        """The picture, at the size that it was given."""
        return self._image.reduce(_FINER)

    def _pixels(self, shape: Line | Fan) -> Floats2:
        return self._view.to_pixels(shape.points) * _FINER

    def _fill(self, outlines: list[Floats2], colour: Colour) -> None:
        if not (outlines := [each for each in outlines if len(each) >= 3]):
            return
        every = np.clip(np.concatenate(outlines), 0, self._image.size).astype(int)
        corner = every.min(axis=0)
        mask = Image.new("L", tuple(np.ptp(every, axis=0) + 1))
        pen = ImageDraw.Draw(mask)
        for outline in outlines:
            pen.polygon((outline - corner).ravel().tolist(), colour[3])
        self._image.paste(tuple(colour[:3]), tuple(corner.tolist()), mask)

    def _mark(self, shape: Shape) -> None:
        if isinstance(shape, Line):
            if len(path := self._pixels(shape).ravel().tolist()) >= 4:
                width = max(round(shape.width * _FINER), 1)
                self._pen.line(path + path[:2] if shape.closed else path, shape.colour, width)
            return
        if not isinstance(shape, Dot | Label):
            raise not_a_shape(shape)
        x, y = (part * _FINER for part in self._view.to_pixel(shape.position))
        if isinstance(shape, Dot):
            half = shape.size * _FINER / 2
            self._pen.ellipse((x - half, y - half, x + half, y + half), shape.colour)
        else:
            self._pen.text(
                (x, y - _TEXT * _FINER),
                " ".join(shape.text.split()),
                shape.colour,
                _font(),
                anchor="ms",
                stroke_width=_FINER,
                stroke_fill=(10, 12, 18, 220),
            )


def _fill_of(shape: Shape) -> Colour | None:
    return shape.colour if isinstance(shape, Fan) else None
