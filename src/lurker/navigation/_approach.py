"""Stopping short of a goal that is off the mesh: where a path first comes within a distance of it.

The ground nearest to the middle of a tower lies on one side of it. A body that is to stop 4 m from
the middle must not go round to that side first.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Ints, Table, helper, inline
from lurker.geometry._vectors import Vec2, Vec3, between, distance, dot, minus, nearest_share
from lurker.navigation._funnel import Corner, pull_string
from lurker.navigation._locate import holds, spot_at
from lurker.navigation._mesh import (
    NONE,
    Mesh,
    Spot,
    column_at,
    first_entry,
    plan_of,
    point_of,
    row_at,
)
from lurker.navigation._search import Route
from lurker.navigation._surface_raycast import raycast

_STRIDE = 0.2  # metres between the places where other ground is looked for
_NEVER = 2.0  # in place of a share


class Zone(NamedTuple):
    """Where a body may stop: within a distance of a goal, and no more than ``height`` off it."""

    goal: Vec3
    within: float
    height: float
    clear: float  # no wall is this near to a path
    enclosed: bool  # the goal is inside something, so it may be approached from any side


@inline
def _entry_share(a: Vec2, b: Vec2, centre: Vec2, radius: float) -> float:
    """The share of the way from a to b at which it is first inside a circle."""
    line, offset = minus(b, a), minus(a, centre)
    outside, half, square = (
        dot(offset, offset) - radius * radius,
        dot(offset, line),
        dot(line, line),
    )
    if outside <= 0.0:
        return 0.0
    if half >= 0.0 or half * half < square * outside:
        return _NEVER
    return (-half - math.sqrt(half * half - square * outside)) / square


@inline
def _runs_straight(start: Vec2, corners: Table[Corner], zone: Zone) -> bool:
    """Whether the rest of a path keeps so near the line to the goal that no wall can cut that."""
    goal = Vec2(zone.goal.x, zone.goal.y)
    for number in range(len(corners)):
        corner = Vec2(corners[number].x, corners[number].y)
        aside = distance(corner, between(start, goal, nearest_share(start, goal, corner)))
        if aside > zone.clear or corners[number].link != NONE:
            return False
    return True


@inline
def _has_ground(mesh: Mesh, at: Vec2, z: float, height: float) -> bool:
    entry = first_entry(mesh, column_at(mesh.grid, at.x), row_at(mesh.grid, at.y))
    while entry != NONE:
        polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
        if holds(mesh, polygon, at) and abs(spot_at(mesh, polygon, at).z - z) < height:
            return True
    return False


@inline
def _faces(mesh: Mesh, spot: Spot, zone: Zone, costs: Floats, no_trail: Ints) -> bool:
    """Whether the first wall on the way to the goal is that of what the goal is in."""
    goal = Vec2(zone.goal.x, zone.goal.y)
    wall = raycast(mesh, spot, goal, costs, no_trail).end
    strides = int(distance(plan_of(wall), goal) / _STRIDE)
    for stride in range(1, strides + 1):
        if _has_ground(mesh, between(plan_of(wall), goal, stride / strides), wall.z, _STRIDE * 2):
            return False
    return True


@helper
def stop_short(
    mesh: Mesh,
    start: Spot,
    route: Route,
    corridor: Ints,
    zone: Zone,
    costs: Floats,
    corners: Table[Corner],
) -> Route:
    """A route cut off where it enters a zone, or one with a ``count`` of 0 if it never does."""
    count = pull_string(
        mesh, corridor[: route.count], point_of(start), point_of(route.end), corners
    )
    a, index, on_link = plan_of(start), 0, False
    for number in range(count):
        b = Vec2(corners[number].x, corners[number].y)
        share = _entry_share(a, b, Vec2(zone.goal.x, zone.goal.y), zone.within)
        at = between(a, b, share)
        in_line = zone.enclosed or _runs_straight(at, corners[number : count - 1], zone)
        if share <= 1.0 and in_line and not on_link:
            while index < route.count and (
                corridor[index] < 0 or not holds(mesh, corridor[index], at)
            ):
                index += 1
            if index < route.count:
                spot = spot_at(mesh, corridor[index] + 0, at)
                level = abs(spot.z - zone.goal.z) <= zone.height
                if level and (not zone.enclosed or _faces(mesh, spot, zone, costs, corridor[:0])):
                    return Route(spot, True, index + 1, True, route.length, route.work)
        a, index, on_link = b, corners[number].index + 0, corners[number].link != NONE
    return Route(route.end, False, 0, True, route.length, route.work)
