"""Debug shapes drawn on a picture."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

import numpy as np
from PIL import Image

from lurker.debug._canvas import BASELINE, Canvas
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape, not_a_shape
from lurker.debug._view import View

_SUPERSAMPLING = 2
_TEXT_SIZE = 13
_TEXT_RISE = (1 + BASELINE) * _TEXT_SIZE  # A label's baseline is one line above its point.
_TEXT_OUTLINE = (10, 12, 18, 220)


def with_shapes(background: Image.Image, view: View, shapes: Iterable[Shape]) -> Image.Image:
    """A copy of a picture, with shapes drawn on it in order."""
    canvas = Canvas(background, _SUPERSAMPLING)
    for fill, run in itertools.groupby(shapes, _fill_of):
        if fill:
            canvas.polygons(
                [view.to_pixels(fan.points) for fan in run if isinstance(fan, Fan)], fill
            )
        else:
            for shape in run:
                _draw(canvas, view, shape)
    return canvas.finished()


def _fill_of(shape: Shape) -> Colour | None:
    return shape.colour if isinstance(shape, Fan) else None


def _draw(canvas: Canvas, view: View, shape: Shape) -> None:
    if isinstance(shape, Line):
        pixels = view.to_pixels(shape.points)
        closed = shape.closed and len(pixels) > 1
        canvas.line(
            np.vstack([pixels, pixels[:1]]) if closed else pixels, shape.colour, shape.width
        )
    elif isinstance(shape, Dot):
        canvas.disc(*view.to_pixel(shape.position), shape.size / 2, shape.colour)
    elif isinstance(shape, Label):
        x, y = view.to_pixel(shape.position)
        canvas.text(
            x, y - _TEXT_RISE, shape.text, shape.colour, _TEXT_SIZE, "centre", _TEXT_OUTLINE
        )
    else:
        raise not_a_shape(shape)
