"""The heat map as a picture to lay over the level's own."""

from __future__ import annotations

import numpy as np
import shapely
from PIL import Image, ImageDraw

from lurker._jit import Floats
from lurker.debug._view import View
from lurker.levels._level import geometry_of
from lurker.playtest._spots import Spots
from lurker.playtest._storeys import Storey

RAMP = ((74, 44, 122), (158, 47, 127), (226, 78, 98), (252, 148, 84), (253, 236, 160))
"""From seldom watched to always, evenly by the square root of the share."""
BLIND = (31, 138, 122)
_OPACITY, _BLIND_OPACITY = 235, 170


def heat_pictures(
    spots: Spots, heat: Floats, storey: Storey, view: View, size: tuple[int, int]
) -> tuple[Image.Image, Image.Image]:
    """The watched ground and the blind ground, each clear elsewhere."""
    layers = [Image.new("RGBA", size) for _ in range(2)]
    pens = [ImageDraw.Draw(layer) for layer in layers]
    stops = np.linspace(0, 1, len(RAMP))
    colours = np.column_stack(
        [np.interp(np.sqrt(heat), stops, part) for part in zip(*RAMP, strict=True)]
    )
    pieces = np.flatnonzero(storey.shown[spots.owners])
    pieces = pieces[np.argsort(spots.feet[spots.owners[pieces], 2], kind="stable")]
    # A mesh stops a body's radius short of each wall, which would leave a dark rim.
    rim = spots.ground.size.radius
    wide = shapely.buffer(spots.pieces[pieces], rim, quad_segs=2)
    for shapes in (wide, spots.pieces[pieces]):
        corners, index = shapely.get_coordinates(shapes, return_index=True)
        points = geometry_of(view.level).frame.points_out(
            np.column_stack([corners, np.zeros(len(corners))])
        )
        flat = (view.to_pixels(points) - 0.5).round().ravel().tolist()
        ends = (2 * np.searchsorted(index, np.arange(len(pieces) + 1))).tolist()
        for number, spot in enumerate(spots.owners[pieces].tolist()):
            if len(outline := flat[ends[number] : ends[number + 1]]) >= 6:
                watched = (*map(round, colours[spot].tolist()), _OPACITY)
                fills = (watched, (0,) * 4) if heat[spot] else ((0,) * 4, (*BLIND, _BLIND_OPACITY))
                for pen, fill in zip(pens, fills, strict=True):
                    pen.polygon(outline, fill)
    return layers[0], layers[1]
