"""A 3D level as a picture from above, cut open at a storey."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from lurker._jit import (
    I32,
    Floats,
    Floats2,
    Ints2,
    Record,
    Singles2,
    Table2,
    helper,
    kernel,
    prepare,
    table2,
)
from lurker.debug import _palette
from lurker.debug._view import HEADROOM, View, cut_height
from lurker.geometry._layers import BARRIER, COVER
from lurker.geometry._shapes import Soup
from lurker.geometry._vectors import Vec2, side
from lurker.levels._level import geometry_of

_SUN = np.array([-0.45, 0.55, 0.7])
_OVERHEAD = -1e9
"""Added to the rank of a surface that shows only where nothing else does."""


class Pixel(Record):
    """The surface of the highest rank so far. ``triangle`` counts from 1."""

    rank: float
    height: float
    triangle: I32


class _Projected(NamedTuple):
    pixels: Floats2
    heights: Floats
    triangles: Ints2
    cuts: Floats


@helper
def _span(a: float, b: float, c: float, count: int) -> tuple[int, int]:
    low, high = min(a, b, c), max(a, b, c) + 1.0
    return int(min(max(low, 0.0), count)), int(min(max(high, 0.0), count))


@kernel
def rasterise(mesh: _Projected, canvas: Table2[Pixel]) -> None:
    """Keep the highest surface under each triangle's cut, or else the lowest one over it."""
    for index in range(len(mesh.triangles)):
        i, j, k = mesh.triangles[index, 0], mesh.triangles[index, 1], mesh.triangles[index, 2]
        a = Vec2(mesh.pixels[i, 0], mesh.pixels[i, 1])
        b = Vec2(mesh.pixels[j, 0], mesh.pixels[j, 1])
        c = Vec2(mesh.pixels[k, 0], mesh.pixels[k, 1])
        area = side(a, b, c)
        top, bottom = _span(a.y, b.y, c.y, canvas.shape[0])
        left, right = _span(a.x, b.x, c.x, canvas.shape[1])
        for row in range(top, bottom if abs(area) > 1e-9 else top):
            for column in range(left, right):
                point = Vec2(column + 0.5, row + 0.5)
                u, v = side(b, c, point) / area, side(c, a, point) / area
                if min(u, v, 1.0 - u - v) < -1e-9:
                    continue
                height = u * mesh.heights[i] + v * mesh.heights[j] + (1 - u - v) * mesh.heights[k]
                rank = height if height <= mesh.cuts[index] else _OVERHEAD - height
                pixel = canvas[row, column]
                if pixel.triangle == 0 or rank > pixel.rank:
                    pixel.rank, pixel.height, pixel.triangle = rank, height, index + 1


def nearest_surfaces(
    pixels: Floats2, heights: Floats, triangles: Ints2, cuts: Floats, size: tuple[int, int]
) -> Table2[Pixel]:
    """`rasterise`, on a new canvas with a border of one pixel."""
    canvas = table2(Pixel, size[1] + 2, size[0] + 2)
    prepare(rasterise)
    rasterise(_Projected(np.ascontiguousarray(pixels), heights.copy(), triangles, cuts), canvas)
    return canvas


def soup_picture(soup: Soup, view: View, size: tuple[int, int]) -> Image.Image:
    """Ground lit by its slope and shaded by its height, with a line at every drop."""
    level, cut = view.level, cut_height(view.level, view.storey)
    frame, box = geometry_of(level).frame, geometry_of(level).box
    pixels = view.to_pixels(frame.points_out(soup.vertices)) + 1
    near = np.ones(len(soup.triangles), bool)
    for along, most in zip(pixels.T, size, strict=True):
        for beyond in (along < 0, along > most + 2):
            near &= ~beyond[soup.triangles].all(axis=1)
    triangles, layers = soup.triangles[near], soup.layers[near]
    a, b, c = soup.vertices[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    # With no storey to cut at, ceilings are left out instead.
    cuts = np.where((normals[:, 2] < 0) & (cut == math.inf), -math.inf, cut)

    canvas = nearest_surfaces(pixels, soup.vertices[:, 2], triangles, cuts, size)

    colours = np.full((len(triangles) + 1, 3), _palette.FLOOR[:3], np.float32)
    colours[1:][layers == COVER] = _palette.COVER[:3]
    colours[1:][layers == BARRIER] = _palette.BARRIER[:3]
    colours[1:] *= (0.55 + 0.8 * np.maximum(normals @ _SUN * np.sign(normals[:, 2]), 0))[:, None]
    shown = canvas["triangle"]
    heights = np.where(shown > 0, canvas["height"], box[0, 2] - 1e3).astype(np.float32)
    shade = _shade(heights, cut, *box[:, 2].tolist())
    rgb = np.minimum(colours.take(shown, axis=0) * shade[:, :, None], 255).astype(np.uint8)
    rgb[shown == 0] = _palette.WALL[:3]
    image = Image.fromarray(rgb[1:-1, 1:-1])
    lowest = np.minimum.reduce(
        [heights[:-2, 1:-1], heights[2:, 1:-1], heights[1:-1, :-2], heights[1:-1, 2:]]
    )
    # A slope of up to 60 degrees is no drop, however few pixels there are to the metre.
    drop = heights[1:-1, 1:-1] - lowest - 1.75 / (view.zoom * level.units_per_metre)
    edges = np.clip(drop * 160, 0, 130) * np.minimum(shade[1:-1, 1:-1], 1)
    image.paste(_palette.RIM[:3], mask=Image.fromarray(edges.astype(np.uint8)))
    return image


def _shade(heights: Singles2, cut: float, low: float, high: float) -> Singles2:
    """Brightest at the storey, or at the top if there is none."""
    if cut == math.inf:
        return np.maximum(0.7 + 1.1 * (heights - low) / max(high - low, 1.0), 0.0)
    above = heights - (cut - HEADROOM)
    overhead = np.maximum(1.25 - 0.2 * above, 0.55)
    return np.where(above > HEADROOM, overhead, np.maximum(1.15 + 0.07 * above, 0.5))
