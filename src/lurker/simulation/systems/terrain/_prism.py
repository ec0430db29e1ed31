"""Turning a game's outline into an upright prism."""

from __future__ import annotations

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import Floats2
from lurker.geometry._frame import Frame, Inner, Point
from lurker.levels._marker import Marker

_THICKNESS = 0.1  # metres, for an outline that is only a line
_HEIGHT = 2.5
_FEW = 16  # points
_SKIRT = 0.3  # It reaches this far below its points, so that nothing slips under on uneven ground.


class Prism(NamedTuple):
    """A footprint of shape (n, 2) between two heights, and the game's words that made it."""

    footprint: Floats2
    bottom: float
    top: float
    outline: tuple[Point, ...]
    height: float | None


def prism_of(frame: Frame, outline: Any, height: float | None) -> Prism:
    """An outline is a polygon, a line, a marker's shape, a 2D rectangle, or a 3D face or box."""
    frame = frame.flat if frame.side else frame
    given = outline.points if isinstance(outline, Marker) else outline
    if hasattr(given, "__next__"):
        given = [each if isinstance(each, Real) else tuple(each) for each in given]
    if frame.up is None and _is_rectangle(given):
        x, y, width, depth = (number(side, "Each number of outline") for side in given)
        given = [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]
    points = _points_in(frame, given)
    if len(points) > 1 and points[0] == points[-1]:
        points = points[:-1]
    corners = [(x, y) for x, y, _ in points]
    distinct = len(set(corners))
    if distinct < 2:
        raise BadValueError("outline needs at least two different points on the ground.")
    heights = [z for _, _, z in points]
    low, high = min(heights), max(heights)
    upright = distinct < len(corners) and high > low

    ground = np.array(corners)
    footprint = ground if _is_convex(corners) else _footprint(ground, upright)

    if height is not None:
        height = number(height, "height", above=0)
        top = low + height / frame.units_per_metre
    else:
        top = high if upright else high + _HEIGHT
    as_given = tuple([tuple(map(float, point)) for point in given])
    return Prism(np.ascontiguousarray(footprint), low - _SKIRT, top, as_given, height)


def _points_in(frame: Frame, given: Any) -> list[Inner]:
    """A few points are converted one by one, which is quicker than making an array."""
    if type(given) is list and len(given) <= _FEW:
        try:
            return [frame.point_in(point, "outline") for point in given]
        except BadValueError:
            pass  # The array's check says which point is at fault.
    return [(x, y, z) for x, y, z in frame.points_in(given, "outline").tolist()]


def _is_rectangle(given: Any) -> bool:
    try:
        if len(given) != 4 or (type(given) is list and type(given[0]) is tuple):
            return False
        return all(isinstance(side, Real) for side in given)
    except TypeError:
        return False


def _is_convex(corners: list[tuple[float, float]]) -> bool:
    """A quick yes for the boxes that games move every frame. Five corners could make a star."""
    if len(corners) >= 5:
        return False
    (ax, ay), (bx, by), turns = corners[-2], corners[-1], []
    for cx, cy in corners:
        turns.append((bx - ax) * (cy - by) - (by - ay) * (cx - bx))
        ax, ay, bx, by = bx, by, cx, cy
    return min(turns) > 1e-6 or max(turns) < -1e-6


def _footprint(ground: Floats2, upright: bool) -> Floats2:
    shape: BaseGeometry = shapely.MultiPoint(ground).convex_hull
    if shape.area < 1e-9:
        shape = shape.buffer(_THICKNESS / 2, cap_style="flat", join_style="mitre")
    elif not upright and not (shape := shapely.Polygon(ground)).is_valid:
        raise BadValueError("outline crosses itself. Give its corners in order, round the edge.")
    return shapely.get_coordinates(shapely.remove_repeated_points(shape))[:-1]
