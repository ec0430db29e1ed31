"""The coloured areas of a 2D level."""

from __future__ import annotations

import shapely
from shapely.geometry.base import BaseGeometry

from lurker.debug import _palette
from lurker.debug._shapes import Colour
from lurker.geometry._shapes import Plan


def tinted_areas(plan: Plan) -> list[tuple[BaseGeometry, Colour]]:
    """The areas that are neither wall nor plain floor, with their colours, lowest first."""
    areas = [(plan.barriers, _palette.BARRIER), (plan.cover, _palette.COVER)]
    if (side := plan.side) is not None:
        swept = [
            shapely.MultiPoint(
                [(x + way, y) for x, y in t[:2] for way in (-t.width / 2, t.width / 2)]
            )
            for t in side.tracks
        ]
        tracks = shapely.union_all([each.convex_hull.buffer(0.08) for each in swept])
        areas += [
            (tracks, _palette.TRACK),
            (side.ladders, _palette.LADDER),
            (shapely.union_all(side.one_way), _palette.ONE_WAY),
            (side.hazards, _palette.HAZARD),
        ]
    return areas
