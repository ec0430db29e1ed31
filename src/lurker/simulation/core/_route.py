"""Hand-placed waypoints: a route, or a graph."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lurker._errors import BadValueError
from lurker.geometry._frame import Frame, Inner, Point, PointLike
from lurker.levels._marker import Marker

RouteLike = Iterable[PointLike | Marker] | Mapping[Any, Iterable[PointLike]] | Marker
Place = PointLike | Marker


class Route(NamedTuple):
    """Waypoints, and for a graph the numbers of each one's neighbours."""

    points: tuple[Point, ...] = ()
    neighbours: tuple[tuple[int, ...], ...] = ()


NO_ROUTE = Route()
_UNDERFOOT = 0.5  # metres


def checked_point(frame: Frame, place: Any, name: str) -> Point:
    """A game's point, or a marker's position, as a tuple of floats."""
    if isinstance(place, Marker):
        place = place.position
    elif hasattr(place, "__next__"):
        place = tuple(place)
    frame.point_in(place, name)
    return tuple(map(float, place))


def checked_route(frame: Frame, route: RouteLike | None) -> Route:
    """A list of points, a marker's line, or a dict from each point to those that it leads to."""
    if route is None:
        return NO_ROUTE
    if isinstance(route, Marker):
        route = route.points or (route.position,)
    if not isinstance(route, Iterable) or isinstance(route, str):
        raise BadValueError(f"route must be a list of points or a marker, not {route!r}.")
    points = [checked_point(frame, point, f"route[{index}]") for index, point in enumerate(route)]
    if not isinstance(route, Mapping):
        return Route(tuple(points))

    joined: dict[Point, dict[Point, None]] = {point: {} for point in points}
    for point, others in zip(points, route.values(), strict=True):
        if not isinstance(others, Iterable):
            raise BadValueError(f"route[{point}] must be a list of points, not {others!r}.")
        for other in others:
            end = checked_point(frame, other, f"A point in route[{point}]")
            joined[point][end] = joined.setdefault(end, {})[point] = None
    numbers = {point: index for index, point in enumerate(joined)}
    return Route(tuple(joined), tuple(tuple(map(numbers.__getitem__, j)) for j in joined.values()))


def heading_along(frame: Frame, route: Route, place: Inner) -> tuple[float, float]:
    """The direction from a place to the first waypoint that is not underfoot, or else +x."""
    for waypoint in route.points:
        x, y, _ = frame.point_in(waypoint, "route")
        if (way := math.hypot(x - place[0], y - place[1])) > _UNDERFOOT:
            return (x - place[0]) / way, (y - place[1]) / way
    return (1.0, 0.0)
