"""A 2D level as a picture."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2
from lurker.debug import _palette
from lurker.debug._areas import tinted_areas
from lurker.debug._view import View
from lurker.geometry._shapes import Plan
from lurker.levels._level import geometry_of

_FINER = 2
_BLEED = 24
"""Pixels drawn beyond each side, so that pictures of neighbouring parts join without a seam."""


def plan_picture(plan: Plan, view: View, size: tuple[int, int]) -> Image.Image:
    """The floor with a faint grid of metres, walls with a lit rim, cover and barriers."""
    whole = (size[0] + 2 * _BLEED, size[1] + 2 * _BLEED)
    floor = _mask(plan.floor, view, whole)
    if not floor.getbbox():
        return Image.new("RGB", size, _palette.WALL[:3])
    metre = view.zoom * view.level.units_per_metre
    image = Image.new("RGB", whole, _palette.FLOOR[:3])
    _rule(image, view, metre)
    for region, colour in tinted_areas(plan):
        if not region.is_empty and (mask := _mask(region, view, whole)).getbbox():
            image.paste(colour[:3], mask=mask)
            image.paste(tuple(min(part * 3 // 2, 255) for part in colour[:3]), mask=_rim(mask))
    walls = ImageChops.invert(floor)
    shadow = walls.reduce(2).filter(ImageFilter.GaussianBlur(min(metre * 0.1, _BLEED / 8)))
    image.paste((20, 23, 31), mask=shadow.resize(whole, Image.Resampling.BILINEAR))
    image.paste(_palette.WALL[:3], mask=walls)
    image.paste(_palette.RIM[:3], mask=_rim(walls))
    return image.crop((_BLEED, _BLEED, _BLEED + size[0], _BLEED + size[1]))


def _rim(mask: Image.Image) -> Image.Image:
    """The pixels just inside the edge of a mask."""
    inner = ImageChops.subtract(mask, mask.filter(ImageFilter.BoxBlur(1.5)))
    return ImageChops.add(inner, inner)


def _rule(image: Image.Image, view: View, metre: float) -> None:
    pitch = metre * 10 ** max(math.ceil(math.log10(12 / metre)), 0)
    pen, colour = ImageDraw.Draw(image), tuple(part + 5 for part in _palette.FLOOR[:3])
    for x in np.arange((_BLEED - view.offset[0]) % pitch, image.width, pitch).tolist():
        pen.line([(x, 0), (x, image.height)], colour)
    for y in np.arange((_BLEED - view.offset[1]) % pitch, image.height, pitch).tolist():
        pen.line([(0, y), (image.width, y)], colour)


def _mask(region: BaseGeometry, view: View, size: tuple[int, int]) -> Image.Image:
    """How much of each pixel the region covers."""
    frame = geometry_of(view.level).frame.flat
    corners = [(-_BLEED - 2, -_BLEED - 2), (size[0] - _BLEED + 2, size[1] - _BLEED + 2)]
    (x0, y0, _), (x1, y1, _) = (frame.point_in(view.to_point(each), "offset") for each in corners)
    part = shapely.clip_by_rect(region, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
    mask = Image.new("L", (size[0] * _FINER, size[1] * _FINER))
    pen = ImageDraw.Draw(mask)
    for ring, fill in _rings(part):
        pixels = (view.to_pixels(frame.points_out(ring)) + _BLEED) * _FINER
        pen.polygon(np.floor(pixels).ravel().tolist(), fill)
    return mask.reduce(_FINER)


def _rings(region: BaseGeometry) -> Iterator[tuple[Floats2, int]]:
    """Outlines to fill and holes to clear, with each island after the hole that it lies in."""
    polygons = [part for part in shapely.get_parts(region) if part.geom_type == "Polygon"]
    for polygon in sorted(polygons, key=lambda each: -each.envelope.area):
        for index, ring in enumerate(shapely.get_rings(polygon)):
            yield shapely.get_coordinates(ring), 0 if index else 255
