"""The level's own picture, on which shapes are drawn."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image

from lurker.debug import _palette
from lurker.debug._elevation_picture import elevation_picture
from lurker.debug._plan_picture import plan_picture
from lurker.debug._shape_picture import with_shapes
from lurker.debug._shapes import Line
from lurker.debug._soup_picture import soup_picture
from lurker.debug._view import Elevation, View, cut_height
from lurker.geometry._layers import WALL
from lurker.geometry._shapes import Plan
from lurker.geometry._soup_index import cut_triangles
from lurker.levels._level import geometry_of


def backdrop(view: View, size: tuple[int, int]) -> Image.Image:
    """What a view shows of its level. Pictures of neighbouring parts join without a seam."""
    shape = geometry_of(view.level).shape
    if isinstance(shape, Plan):
        return plan_picture(shape, view, size)
    if isinstance(view, Elevation):
        return elevation_picture(shape, view, size)
    image, cut = soup_picture(shape, view, size), cut_height(view.level, view.storey)
    if cut == math.inf:
        return image
    # Upright walls have no area from above, so they are drawn where the cut passes through them.
    above = (shape.vertices[:, 2] > cut)[shape.triangles]
    crossing = above.any(axis=1) & ~above.all(axis=1) & (shape.layers == WALL)
    ends = cut_triangles(shape.vertices[shape.triangles[crossing]], cut).reshape(-1, 2)
    points = geometry_of(view.level).frame.points_out(np.column_stack([ends, np.zeros(len(ends))]))
    pixels = view.to_pixels(points).reshape(-1, 2, 2)
    near = ((pixels.max(axis=1) >= -2) & (pixels.min(axis=1) <= np.add(size, 2))).all(axis=1)
    walls = [Line(pair, _palette.RIM, width=2) for pair in points.reshape(-1, 2, 3)[near]]
    return with_shapes(image, view, walls)


def blank(size: tuple[int, int]) -> Image.Image:
    """A picture with no level in it."""
    return Image.new("RGB", size, _palette.WALL[:3])
