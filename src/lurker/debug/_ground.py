"""Laying figures on the ground of a level, whichever way is up."""

from __future__ import annotations

import math

import numpy as np
import shapely
from numpy.typing import ArrayLike

from lurker._jit import Floats2
from lurker.debug._shapes import Colour, Fan
from lurker.geometry._frame import Point
from lurker.levels._level import Level

_CHORD = math.radians(6)


def ground_axes(level: Level) -> list[int]:
    """The two of the game's axes that lie along the ground."""
    return [0, 2] if level.up == "y" else [0, 1]


def arc(
    level: Level, centre: Point, radius: float, facing: Point | None = None, angle: float = 360.0
) -> Floats2:
    """Points on a level circle: ``angle`` degrees of it, half to each side of ``facing``."""
    across, along = ground_axes(level)
    middle = math.atan2(facing[along], facing[across]) if facing else 0.0
    span = math.radians(angle)
    steps = max(math.ceil(span / _CHORD), 1)
    turns = middle + (np.arange(steps + 1) / steps - 0.5) * span
    points = np.full((steps + 1, len(centre)), centre, np.float64)
    points[:, across] += np.cos(turns) * radius
    points[:, along] += np.sin(turns) * radius
    return points


def filled(level: Level, outline: ArrayLike, colour: Colour) -> list[Fan]:
    """Fans that fill a level outline, which may be concave."""
    points, axes = np.asarray(outline, np.float64), ground_axes(level)
    plan = points[:, axes] @ (1, 1j)
    sides = np.diff(plan, append=plan[:2])
    bends = (sides[:-1].conj() * sides[1:]).imag
    if bends.min() >= 0 or bends.max() <= 0:
        return [Fan(points, colour)]
    pieces = shapely.constrained_delaunay_triangles(
        shapely.make_valid(shapely.Polygon(points[:, axes]))
    )
    corners = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3]
    triangles = np.full((len(corners), 3, points.shape[1]), points[0])
    triangles[:, :, axes] = corners
    return [Fan(triangle, colour) for triangle in triangles]
