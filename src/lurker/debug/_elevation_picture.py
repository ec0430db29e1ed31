"""A 3D level as a picture from the side: a section, with what lies behind it fading away."""

from __future__ import annotations

import numpy as np
from PIL import Image

from lurker.debug import _palette
from lurker.debug._canvas import Canvas
from lurker.debug._soup_picture import nearest_surfaces
from lurker.debug._view import Elevation
from lurker.geometry._layers import BARRIER, COVER
from lurker.geometry._shapes import Soup
from lurker.geometry._soup_index import cut_triangles
from lurker.levels._level import geometry_of

_HALF_FADE = 12.0  # metres behind the section at which a surface is half as clear
_STEP = 0.3  # metres of depth between two pixels that count as an edge
_SECTION = (190, 202, 226)


def elevation_picture(soup: Soup, view: Elevation, size: tuple[int, int]) -> Image.Image:
    """Floors have no area from the side, so they show where the section passes through them."""
    points = geometry_of(view.level).frame.points_out(soup.vertices)
    pixels, scale = view.to_pixels(points), view.level.units_per_metre
    nearness = -view.behind(points) / scale
    corners = np.column_stack([pixels, nearness])[soup.triangles]
    low, high = corners.min(axis=1), corners.max(axis=1)
    near = ((high[:, :2] >= -2) & (low[:, :2] <= np.add(size, 2))).all(axis=1) & (low[:, 2] <= 0)
    layers = soup.layers[near]
    canvas = nearest_surfaces(
        pixels + 1, nearness, soup.triangles[near], np.zeros(len(layers)), size
    )

    colours = np.full((len(layers) + 1, 3), np.multiply(_palette.FLOOR[:3], 1.15), np.float32)
    colours[1:][layers == COVER] = _palette.COVER[:3]
    colours[1:][layers == BARRIER] = _palette.BARRIER[:3]
    shown = (canvas["triangle"] > 0) & (canvas["height"] <= 0)
    depths = np.where(shown, -canvas["height"], 1e6)
    clarity = (_HALF_FADE / (_HALF_FADE + depths))[:, :, None]
    sky = np.array(_palette.WALL[:3])
    rgb = (sky + (colours[canvas["triangle"]] - sky) * clarity)[1:-1, 1:-1]
    # The second difference is nothing across a flat surface, however oblique.
    middle = depths[1:-1, 1:-1]
    bends = np.maximum(depths[:-2, 1:-1] + depths[2:, 1:-1], depths[1:-1, :-2] + depths[1:-1, 2:])
    edges = (bends - 2 * middle > _STEP)[:, :, None] * clarity[1:-1, 1:-1] * 0.6
    rgb += (_palette.RIM[:3] - rgb) * edges

    picture = Canvas(Image.fromarray(rgb.astype(np.uint8)))
    for ends in cut_triangles(corners[near & (high[:, 2] > 0) & (soup.layers != COVER)], 0.0):
        picture.line(ends, _SECTION, 2)
    return picture.finished()
