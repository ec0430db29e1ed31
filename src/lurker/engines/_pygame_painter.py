"""Shapes on a pygame surface.

``pygame.draw`` overwrites pixels and never blends, so each shape that is not opaque is drawn on a
clear sheet, and the part of the sheet that it touched is then blended in.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pygame
import shapely

from lurker._jit import Floats2
from lurker.debug import Dot, Fan, Label, Line, Shape, View
from lurker.debug._shapes import Colour, not_a_shape

_TEXT = 18
_FAR = 8000
"""pygame visits every row of a shape, on the surface or not, so larger ones are clipped first."""


def paint(surface: pygame.Surface, shapes: Iterable[Shape], view: View) -> None:
    """Draw shapes in order."""
    sheet = _Sheet(surface)
    try:
        for shape in shapes:
            if isinstance(shape, Line):
                sheet.line(view.to_pixels(shape.points), shape)
            elif isinstance(shape, Fan):
                sheet.fill(view.to_pixels(shape.points), shape.colour)
            elif isinstance(shape, Dot):
                sheet.stamp(_disc(round(shape.size), *shape.colour), view.to_pixel(shape.position))
            elif isinstance(shape, Label):
                x, y = view.to_pixel(shape.position)
                sheet.stamp(_text(shape.text, *shape.colour), (x, y - _TEXT))
            else:
                raise not_a_shape(shape)
    finally:
        sheet.flush()


class _Sheet:
    """A transparent layer that batches consecutive lines, or fans of one colour, into one blit."""

    def __init__(self, surface: pygame.Surface) -> None:
        self._surface, self._clear = surface, _clear_sheet(surface.get_size())
        self._dirty: list[pygame.Rect] = []
        self._fill: Colour | None = None

    def line(self, pixels: Floats2, line: Line) -> None:
        if len(pixels) < 2:
            return
        self._begin(None)
        if line.closed:
            pixels = np.concatenate([pixels, pixels[:1]])
        for part in self._clipped(pixels, shapely.linestrings):
            if line.width < 1.5:
                self._dirty.append(pygame.draw.aalines(self._clear, line.colour, False, part))
            else:
                self._dirty += [
                    pygame.draw.aaline(self._clear, line.colour, a, b, round(line.width))
                    for a, b in itertools.pairwise(part)
                ]

    def fill(self, pixels: Floats2, colour: Colour) -> None:
        if len(pixels) >= 3:
            self._begin(colour)
            for part in self._clipped(pixels, lambda ring: shapely.Polygon(ring).buffer(0)):
                self._dirty.append(pygame.draw.polygon(self._clear, colour, part))

    def stamp(self, picture: pygame.Surface, centre: tuple[float, float]) -> None:
        x, y = centre
        if max(abs(x), abs(y)) < _FAR:
            self.flush()
            self._surface.blit(picture, picture.get_rect(center=(round(x), round(y))))

    def flush(self) -> None:
        touched = [box for box in self._dirty if box.width and box.height]
        if touched:
            box = touched[0].unionall(touched)
            self._surface.blit(self._clear, box, box)
            self._clear.fill((0, 0, 0, 0), box)
        self._dirty.clear()

    def _begin(self, fill: Colour | None) -> None:
        if fill != self._fill:
            self.flush()
        self._fill = fill

    def _clipped(self, pixels: Floats2, make: Callable[[Floats2], Any]) -> list[Any]:
        if np.abs(pixels).max() < _FAR:
            return [pixels.tolist()]
        width, height = self._clear.get_size()
        parts = shapely.get_parts(shapely.clip_by_rect(make(pixels), -9, -9, width + 9, height + 9))
        return [shapely.get_coordinates(part).tolist() for part in parts if not part.is_empty]


@functools.lru_cache(maxsize=4)
def _clear_sheet(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size, pygame.SRCALPHA)


@functools.lru_cache(maxsize=1024)
def _disc(size: int, *colour: int) -> pygame.Surface:
    large = pygame.Surface((4 * max(size, 1),) * 2, pygame.SRCALPHA)
    large.fill((*colour[:3], 0))
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (max(size, 1),) * 2)


@functools.lru_cache(maxsize=1024)
def _text(text: str, *colour: int) -> pygame.Surface:
    # A kept font would die with pygame.quit(), so only the pictures of text are kept.
    pygame.font.init()
    font, line = pygame.font.Font(None, _TEXT), " ".join(text.replace("\0", " ").split())
    face, shadow = font.render(line, True, colour[:3]), font.render(line, True, (10, 12, 18))
    stamp = pygame.Surface((face.get_width() + 2, face.get_height() + 2), pygame.SRCALPHA)
    for corner in ((0, 1), (2, 1), (1, 0), (1, 2)):
        stamp.blit(shadow, corner)
    stamp.blit(face, (1, 1))
    stamp.set_alpha(pygame.Color(colour).a)
    return stamp
