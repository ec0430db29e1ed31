"""Stage 4: cover with triangles the ground that is a radius clear, by marching squares.

A square is four linked floors, so storeys need no sorting out: the triangles form one surface
that may pass over itself.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import F32, Bytes, Ints, Ints2, Record, Table, helper, inline, kernel
from lurker.geometry._vectors import between
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._clearance import Obstacle, arms_of, centre_of, squared_gap
from lurker.navigation.voxels._floors import Floors
from lurker.navigation.voxels._lattice import EAST, NORTH, WEST, Window, place_of
from lurker.navigation.voxels._strokes import nearest_on, squared, stroke

FINE = 256
"""Vertices lie on this many parts of a cell, which keeps tests of orientation exact."""

_NEARLY = 0.98
"""The share of the radius that a floor needs, so that a gap of exactly one cell holds one."""

_SPREAD = 1 << 20
"""More columns or rows than any level has."""

_OUT, _RIM, _DEEP = range(3)
_ON_FLOOR = 2
SLOTS = 3
"""A floor may own a vertex to its east, one to its north and one at its centre."""


class Point(Record):
    """A vertex. On the outline, it knows the obstacle that put it there."""

    key: int  # the same in every tile that has it
    x: float
    y: float
    wall_x: float
    wall_y: float
    z: F32
    clearance: F32  # from that obstacle, counted no further than the radius
    width: F32  # of the ground behind it, in cells, counted no further than a few


class Sheet(NamedTuple):
    """A tile's triangles, and what it takes to make them."""

    found: Floors
    obstacles: Table[Obstacle]
    radius: float
    states: Bytes
    owned: Ints2  # the vertex in each slot of each floor
    points: Table[Point]
    triangles: Ints2
    counts: Ints  # of points and of triangles
    ring: Ints


_POINTS, _TRIANGLES = range(2)


@inline
def _diagonal(links: Ints2, index: int, direction: int) -> int:
    """The floor across the square to the left of a direction, if both ways round agree."""
    turned = (direction + 1) & 3
    ahead, left = links[index, direction], links[index, turned]
    if ahead == NONE or left == NONE or links[ahead, turned] != links[left, direction]:
        return NONE
    return int(links[ahead, turned])


@kernel
def grade(found: Floors, radius: float, states: Bytes) -> int:
    """Mark floors as too near an obstacle, on the rim or deep inside. Counts those on the rim."""
    links, rim = found.links, 0
    for index in range(len(states)):
        clear = found.floors[index].clearance >= (radius * _NEARLY) ** 2
        for direction in range(4):
            clear = clear and _diagonal(links, index, direction) != NONE
        states[index] = _DEEP if clear else _OUT
    for index in range(len(states)):
        if states[index] == _OUT:
            continue
        for direction in range(4):
            beside = links[index, direction]
            if states[beside] == _OUT or states[links[beside, (direction + 1) & 3]] == _OUT:
                states[index] = _RIM
        rim += states[index] == _RIM
    return rim


@inline
def _place_on_outline(sheet: Sheet, inner: int, direction: int, point: Point) -> None:
    """Put a vertex where the clearance falls to the radius, on the way to the next floor."""
    floors, links = sheet.found.floors, sheet.found.links
    outer = links[inner, direction]
    start, end = centre_of(floors[inner]), centre_of(floors[outer])
    # With no obstacle near, the next floor was refused for its links, and stands in for one.
    near = far = (stroke(end, end), stroke(end, end))
    if floors[outer].obstacle != NONE:
        near = far = arms_of(sheet.obstacles[floors[outer].obstacle])
    if floors[inner].obstacle != NONE:
        far = arms_of(sheet.obstacles[floors[inner].obstacle])
    share, stride = 0.0, 0.5
    while stride * FINE >= 1:
        trial = between(start, end, share + stride)
        gap = min(squared_gap(near, trial), squared_gap(far, trial))
        share += stride * (gap >= sheet.radius * sheet.radius)
        stride /= 2
    share = max(share, 1 / FINE)
    place, least = between(start, end, share), math.inf
    point.x, point.y = place
    for arm in near + far:
        wall = nearest_on(arm, place)
        if squared(wall, place) < least:
            least, point.wall_x, point.wall_y = squared(wall, place), wall.x, wall.y
    point.clearance = min(math.sqrt(least), sheet.radius)
    point.z, point.width = floors[inner].ground, share + 0.5
    for _ in range(3):
        inner = links[inner, direction ^ 2]
        if sheet.states[inner] == _OUT:
            break
        point.width += 1


@helper
def _vertex(sheet: Sheet, index: int, slot: int) -> int:
    """The vertex in one of a floor's slots, made when first asked for."""
    if sheet.owned[index, slot] == NONE:
        found, floor = sheet.found, sheet.found.floors[index]
        point = sheet.points[sheet.counts[_POINTS]]
        sheet.owned[index, slot] = sheet.counts[_POINTS]
        sheet.counts[_POINTS] += 1
        storey = index - found.starts[place_of(found.window, floor.column, floor.row)]
        point.key = ((storey * _SPREAD + floor.row) * _SPREAD + floor.column) * SLOTS + slot
        if slot == _ON_FLOOR:
            point.x, point.y = centre_of(floor)
            point.z, point.width, point.clearance = floor.ground, 0, 0
            point.wall_x, point.wall_y = centre_of(floor)
        else:
            backwards = sheet.states[index] == _OUT
            inner = int(found.links[index, slot]) if backwards else index
            _place_on_outline(sheet, inner, slot + 2 * backwards, point)
    return int(sheet.owned[index, slot])


@inline
def _add_triangle(sheet: Sheet, a: int, b: int, c: int) -> None:
    corners = sheet.triangles[sheet.counts[_TRIANGLES]]
    corners[0], corners[1], corners[2] = a, b, c
    sheet.counts[_TRIANGLES] += 1


@inline
def _is_full(sheet: Sheet, index: int) -> bool:
    """Whether all of the square to the north-east of a floor is clear."""
    links, states = sheet.found.links, sheet.states
    if states[index] == _OUT:
        return False
    east, north = links[index, EAST], links[index, NORTH]
    return bool(states[east] != _OUT and states[north] != _OUT and states[links[east, NORTH]])


@inline
def _cover_part(sheet: Sheet, index: int) -> None:
    """Cover the clear part of a square, which is convex: opposite corners are always joined."""
    count = 0
    for direction in range(4):
        following = sheet.found.links[index, direction]
        clear = sheet.states[index] != _OUT
        if clear:
            sheet.ring[count] = _vertex(sheet, index, _ON_FLOOR)
            count += 1
        if clear != (sheet.states[following] != _OUT):
            owner = index if direction < WEST else int(following)
            sheet.ring[count] = _vertex(sheet, owner, direction & 1)
            count += 1
        index = following
    for corner in range(2, count):
        _add_triangle(sheet, sheet.ring[0], sheet.ring[corner - 1], sheet.ring[corner])


@inline
def _cover_run(sheet: Sheet, index: int, last_column: int) -> None:
    """Cover a row of full squares as one strip, with vertices only where others need them."""
    links = sheet.found.links
    lower, upper = _vertex(sheet, index, _ON_FLOOR), _vertex(sheet, links[index, NORTH], _ON_FLOOR)
    ended = False
    while not ended:
        index = links[index, EAST]
        ended = sheet.found.floors[index].column == last_column or not _is_full(sheet, index)
        if ended or sheet.states[index] == _RIM:
            previous, lower = lower, _vertex(sheet, index, _ON_FLOOR)
            _add_triangle(sheet, previous, lower, upper)
        if ended or sheet.states[links[index, NORTH]] == _RIM:
            previous, upper = upper, _vertex(sheet, links[index, NORTH], _ON_FLOOR)
            _add_triangle(sheet, lower, upper, previous)


@kernel
def march(sheet: Sheet, tile: Window) -> None:
    """Cover the squares whose south-west floors lie in ``tile``."""
    found = sheet.found
    for row in range(tile.bottom, tile.bottom + tile.rows):
        place = place_of(found.window, tile.left, row)
        for index in range(found.starts[place], found.starts[place + tile.columns]):
            at_seam = found.floors[index].column == tile.left
            if sheet.states[index] == _DEEP and not at_seam:
                continue
            if _is_full(sheet, index):
                if at_seam or not _is_full(sheet, found.links[index, WEST]):
                    _cover_run(sheet, index, tile.left + tile.columns)
            elif _diagonal(found.links, index, EAST) != NONE:
                _cover_part(sheet, index)
