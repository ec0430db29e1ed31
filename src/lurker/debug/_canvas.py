"""Shapes on a Pillow image."""

from __future__ import annotations

import functools

from PIL import Image, ImageDraw, ImageFont

from lurker.debug._shapes import Dot, Fan, Label, Line, Shape, not_a_shape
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

    def draw(self, shape: Shape) -> None:
        """Draw one shape over all that came before."""
        pen, view = self._pen, self._view
        if isinstance(shape, Line | Fan):
            path = (view.to_pixels(shape.points) * _FINER).ravel().tolist()
            if isinstance(shape, Fan) and len(path) >= 6:
                pen.polygon(path, shape.colour)
            elif isinstance(shape, Line) and len(path) >= 4:
                width = max(round(shape.width * _FINER), 1)
                pen.line(path + path[:2] if shape.closed else path, shape.colour, width)
        elif isinstance(shape, Dot | Label):
            x, y = (part * _FINER for part in view.to_pixel(shape.position))
            if isinstance(shape, Dot):
                half = shape.size * _FINER / 2
                pen.ellipse((x - half, y - half, x + half, y + half), shape.colour)
            else:
                pen.text(
                    (x, y - _TEXT * _FINER),
                    " ".join(shape.text.split()),
                    shape.colour,
                    _font(),
                    anchor="ms",
                    stroke_width=_FINER,
                    stroke_fill=(10, 12, 18, 220),
                )
        else:
            raise not_a_shape(shape)

    def finished(self) -> Image.Image:
        """The picture, at the size that it was given."""
        return self._image.reduce(_FINER)
