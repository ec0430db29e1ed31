"""Sills: where a mesh ends because a shut door has been carved out of it.

What is found here depends on the shape of the ground alone, and not on how it is split into
polygons. So it may be kept while edits happen elsewhere, and a loaded game finds the same.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from lurker.geometry._frame import Inner
from lurker.geometry._inner import between
from lurker.navigation._cutters import Box
from lurker.navigation._flat import WIDEST
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation._obstructions import Blocker
from lurker.navigation._points import nearest_ground

_SLACK = 1e-3  # metres
_INSET = 0.005  # metres from the edge, so that rounding leaves a point on the mesh
_STEPS_IN_A_METRE = 1021  # A prime, so that no round coordinate lies half way between two steps.
_ONE_FLOOR = 0.5  # metres of height
_SPACING, _MOST_SPOTS = 1.5, 8  # metres between the places to stand along a wide gate


class _Segment(NamedTuple):
    """Part of an edge of the mesh, with the ground on its left."""

    a: Inner
    b: Inner


def sides_of(mesh: Mesh, door: Blocker, radius: float) -> list[list[Inner]]:
    """For each side of a door that has ground, the places to stand right at it."""
    sills: list[list[_Segment]] = []
    for segment in _segments_at(mesh, door, radius):
        joined = [sill for sill in sills if any(_touch(segment, each) for each in sill)]
        sills = [sill for sill in sills if sill not in joined]
        sills.append([segment, *itertools.chain(*joined)])
    return sorted(filter(None, (sorted(_spots_on(mesh, sill)) for sill in sills)))


def _segments_at(mesh: Mesh, door: Blocker, radius: float) -> Iterator[_Segment]:
    zone = shapely.Polygon(door.outline).buffer(radius * WIDEST * 1.01 + _SLACK)
    walls = [
        _Segment(edge[:3], edge[3:6])
        for polygon in _polygons_in(mesh, zone.bounds)
        for first, count in [mesh.polygons.item(polygon)[:2]]
        for edge in mesh.edges[first : first + count].tolist()
        if edge[7] == NONE and edge[:2] != edge[3:5]
    ]
    if not walls:
        return
    lines = shapely.linestrings([(a[:2], b[:2]) for a, b in walls])
    parts, sources = shapely.get_parts(shapely.intersection(lines, zone), return_index=True)
    for part, source in zip(parts, sources.tolist(), strict=True):
        if part.length > 0:
            wall = walls[source]
            shares = [_share(wall, end) for end in part.coords]
            a, b = (between(wall[0], wall[1], pick(shares)) for pick in (min, max))
            if door.low <= (a[2] + b[2]) / 2 <= door.high and math.dist(a[:2], b[:2]) > 1e-9:
                yield _Segment(a, b)


def _polygons_in(mesh: Mesh, box: Box) -> list[int]:
    grid, found = mesh.grid, set()
    cells = ((np.reshape(box, (2, 2)) - (grid.x, grid.y)) // grid.cell).astype(int)
    (west, south), (east, north) = np.clip(cells, 0, (grid.columns - 1, grid.rows - 1)).tolist()
    for row, column in itertools.product(range(south, north + 1), range(west, east + 1)):
        entry = row * grid.columns + column
        while entry != NONE and mesh.entries.item(entry)[0] != NONE:
            polygon, entry = mesh.entries.item(entry)
            found.add(polygon)
    return sorted(found)


def _spots_on(mesh: Mesh, sill: list[_Segment]) -> Iterator[Inner]:
    """Its middle, or several points if it is wide."""
    ends = sorted({_rounded(end) for segment in sill for end in segment})
    if len(ends) < 2:
        return
    chord = _Segment(*max(itertools.combinations(ends, 2), key=lambda pair: math.dist(*pair)))
    count = min(max(int(math.dist(*chord) / _SPACING), 1), _MOST_SPOTS)
    for number in range(count):
        wanted = between(*chord, (number + 0.5) / count)
        a, b = nearest = min(
            sill, key=lambda each: math.dist(between(each.a, each.b, _share(each, wanted)), wanted)
        )
        x, y, z = between(*nearest, _share(nearest, wanted))
        inset = _INSET / math.dist(a[:2], b[:2])
        spot = _rounded((x - (b[1] - a[1]) * inset, y + (b[0] - a[0]) * inset, z))
        if ground := nearest_ground(mesh, spot, _ONE_FLOOR):
            yield _rounded(ground[1])


def _touch(one: _Segment, other: _Segment) -> bool:
    return any(
        math.dist(a[:2], b[:2]) < _SLACK and abs(a[2] - b[2]) < _ONE_FLOOR
        for a, b in itertools.product(one, other)
    )


def _share(segment: _Segment, point: tuple[float, ...]) -> float:
    """How far along a segment, seen from above, it comes nearest to a point."""
    (ax, ay, _), (bx, by, _) = segment
    along = (point[0] - ax) * (bx - ax) + (point[1] - ay) * (by - ay)
    return min(max(along / ((bx - ax) ** 2 + (by - ay) ** 2), 0.0), 1.0)


def _rounded(point: Inner) -> Inner:
    x, y, z = (round(part * _STEPS_IN_A_METRE) / _STEPS_IN_A_METRE for part in point)
    return x, y, z
