"""2D levels from an engine's rectangles and outlines."""

from __future__ import annotations

import itertools
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import Floats2
from lurker.geometry._frame import Point
from lurker.geometry._shapes import Plan, Track
from lurker.levels import _limits
from lurker.levels._drawing import NO_FLOOR, tracks_in
from lurker.levels._level import Level, geometry_of
from lurker.levels._marker import Marker

T = TypeVar("T")

_STEPS_IN_A_METRE = 1 << 14
_HEADROOM = 4.0  # metres of air over a side view's highest part, if its bounds are not given


def box(given: Any, name: str) -> Floats2:
    """The corners of (x, y, width, height), or of an object with left, right, top and bottom."""
    try:
        if hasattr(given, "left"):
            left, right, low, high = given.left, given.right, given.bottom, given.top
        else:
            left, low, width, height = (*given[0], *given[1]) if len(given) == 2 else given
            right, high = left + width, low + height
    except (TypeError, ValueError, AttributeError, LookupError):
        raise BadValueError(
            f"{name} must be a rectangle or (x, y, width, height), not {reprlib.repr(given)}."
        ) from None
    left, low, right, high = (number(side, name) for side in (left, low, right, high))
    return np.array([(left, low), (right, low), (right, high), (left, high)])


def each_of(given: Any, name: str, what: str, read: Callable[[Any, str], T]) -> list[T]:
    """``read(item, its name)`` for each item of a list."""
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise BadValueError(f"{name} must be a list of {what}, not {reprlib.repr(given)}.")
    items = _limits.listed_within(given, _limits.SHAPES, "wall shapes")
    return [read(item, f"{name}[{index}]") for index, item in enumerate(items)]


def flat_level(
    walls: list[Floats2],
    cover: list[Floats2],
    barriers: list[Floats2],
    *,
    bounds: Any,
    units_per_metre: float,
    markers: Iterable[Marker],
    side: int = 0,
    parts: Mapping[str, list[Floats2] | None] | None = None,
) -> Level:
    """The level inside ``bounds``, or else inside the box round all of the outlines.

    ``side`` is a ``Frame``'s, and ``parts`` holds a side view's outlines by their arguments' names.
    """
    step = number(units_per_metre, "units_per_metre", least=1e-9, most=1e9) / _STEPS_IN_A_METRE
    # A power of two, so that whole numbers stay whole.
    step = 2.0 ** np.floor(np.log2(step))
    walls, cover, barriers = (_snapped(each, step) for each in (walls, cover, barriers))
    more: dict[str, Any] = {
        name: _snapped(each, step) for name, each in (parts or {}).items() if each is not None
    }
    if bounds is not None:
        outline = np.round(box(bounds, "bounds") / step) * step
    elif every := [*walls, *cover, *barriers, *itertools.chain(*more.values())]:
        points = np.concatenate(every)
        points = np.concatenate([points, np.add(points, (0, side * _HEADROOM * units_per_metre))])
        outline = box((points.min(axis=0), np.ptp(points, axis=0)), "bounds")
    else:
        raise BadValueError("With no walls, the level's size is unknown. Give bounds=.")
    if not np.ptp(outline, axis=0).all():
        raise BadValueError(f"bounds must have a width and a height, not {reprlib.repr(bounds)}.")
    try:
        return Level.from_polygons(
            outline,
            walls,
            units_per_metre=units_per_metre,
            cover=cover,
            barriers=barriers,
            markers=markers,
            side_view=side != 0,
            y_up=side > 0,
            **more,
        )
    except BadValueError as error:
        if bounds is None and str(error) == NO_FLOOR:
            raise BadValueError(f"{NO_FLOOR} If they do not go round it, give bounds=.") from None
        raise


def moved(level: Level, scaling: float, offset: tuple[float, float]) -> Level:
    """The same 2D level, with each of its points at ``point * scaling + offset``."""

    def place(point: Point) -> tuple[float, float]:
        return point[0] * scaling + offset[0], point[1] * scaling + offset[1]

    geometry = geometry_of(level)
    origin = (*place(geometry.frame.origin), 0.0)
    frame = replace(geometry.frame, units_per_metre=level.units_per_metre * scaling, origin=origin)
    markers = [
        replace(marker, position=place(marker.position), points=tuple(map(place, marker.points)))
        for marker in level.markers
    ]
    return Level(geometry.shape, frame, markers, in_pixels=True)


def with_tracks(level: Level, tracks: Iterable[Track]) -> Level:
    """The same side view with moving platforms, which are given in the game's units."""
    geometry = geometry_of(level)
    plan, frame = geometry.shape, geometry.frame
    assert isinstance(plan, Plan)
    assert plan.side is not None
    side = replace(plan.side, tracks=tracks_in(frame, tracks))
    return Level(replace(plan, side=side), frame, level.markers, in_pixels=geometry.in_pixels)


def _snapped(outlines: list[Floats2], step: float) -> list[Floats2]:
    """Round corners to a grid, and drop the outlines that then have no area.

    Scaled tiles miss each other by a rounding error, which would leave a crack.
    """
    outlines = [outline for outline in outlines if len(outline) >= 3]
    if not outlines:
        return []
    counts = np.array([len(outline) for outline in outlines])
    starts = np.cumsum(counts) - counts
    points = np.round(np.concatenate(outlines) / step) * step
    # Each outline's first corner becomes (0, 0), so pairs that span two outlines add nothing.
    x, y = (points - points[starts].repeat(counts, axis=0)).T
    has_area = np.logical_or.reduceat(x[:-1] * y[1:] != x[1:] * y[:-1], starts)
    _limits.check_count(int(has_area.sum()), _limits.SHAPES, "wall shapes")
    spans = zip(starts[has_area].tolist(), counts[has_area].tolist(), strict=True)
    return [points[start : start + count] for start, count in spans]
