"""Levels made of point lists."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._errors import BadValueError
from lurker.geometry._frame import Frame
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.levels import _limits
from lurker.levels._drawing import Drawing

_AS_GIVEN = Frame(None, 1.0)


def draw_polygons(outline: Any, obstacles: Any, cover: Any, barriers: Any) -> Drawing:
    """Check a user's point lists, and draw them."""
    walls, hides, bars = (
        _listed(obstacles, "obstacles"),
        _listed(cover, "cover"),
        _listed(barriers, "barriers"),
    )
    _limits.check_count(len(walls) + len(hides) + len(bars), _limits.SHAPES, "wall shapes")
    shapes = {
        WALL: _polygons(walls, "obstacles"),
        COVER: _polygons(hides, "cover"),
        BARRIER: _polygons(bars, "barriers"),
    }
    drawing = Drawing(_polygon(outline, "outline"))
    drawing.shapes |= shapes
    return drawing


def areas(given: Any, name: str) -> list[BaseGeometry]:
    """Check a user's list of point lists."""
    return _polygons(_listed(given, name), name)


def looks_like_pixels(drawing: Drawing) -> bool:
    """Whether the numbers are those of a screen: whole, in the hundreds, with no fine detail."""
    left, low, right, high = drawing.outline.bounds
    if not drawing.shapes[WALL] or min(right - left, high - low) < 240:
        return False
    points = shapely.get_coordinates(drawing.shapes[WALL])
    steps = np.abs(np.diff(points, axis=0)).max(axis=1)
    return bool((points % 1 == 0).all() and steps[steps > 0].min() >= 8)


def _listed(given: Any, name: str) -> list[Any]:
    if not isinstance(given, Iterable):
        raise BadValueError(f"{name} must be a list of point lists, not {reprlib.repr(given)}.")
    return _limits.listed_within(given, _limits.SHAPES, "wall shapes")


def _polygons(given: list[Any], name: str) -> list[BaseGeometry]:
    return [_polygon(points, f"{name}[{index}]") for index, points in enumerate(given)]


def _polygon(given: Any, name: str) -> BaseGeometry:
    points = _AS_GIVEN.points_in(given, name)[:, :2]
    if len(points) < 3:
        raise BadValueError(f"{name} needs at least 3 points, but has {len(points)}.")
    polygon = shapely.Polygon(points)
    if polygon.area == 0 and polygon.convex_hull.area == 0:
        raise BadValueError(f"{name} has no area: its points lie on one line. Give it a thickness.")
    return polygon
