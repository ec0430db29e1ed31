"""Stage 2: find the places in each column where a body can stand, and the steps between them."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import F32, I32, U8, Ints, Ints2, Record, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, side
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._lattice import (
    EAST,
    FORBIDDEN,
    GENTLE,
    NORTH,
    SLACK,
    Body,
    Scene,
    Window,
    place_of,
    step_x,
    step_y,
    within,
)
from lurker.navigation.voxels._raster import Raster, X, Y, Z, first_fragment
from lurker.navigation.voxels._solids import (
    COVERED,
    FACES_DOWN,
    ODD_COVER,
    OVER_A_ROOM,
)


class Span(Record):
    """Fragments of a column with no room for a body between them."""

    low: float
    high: float


class Floor(Record):
    """Standing room in one column."""

    top: F32  # the highest point underfoot
    ground: F32  # the height at the column's centre
    ceiling: F32  # the highest that feet can be with the head still clear
    step: F32  # how much higher or lower a neighbour may be
    clearance: F32  # cells from the centre to the nearest obstacle, if one is near
    column: I32
    row: I32
    obstacle: I32
    visitor: I32  # the last obstacle that measured its distance to here
    clues: U8  # bits of _solids


class Floors(NamedTuple):
    """Column n has ``floors[starts[n]:starts[n + 1]]``, lowest first.

    ``links`` holds the floor that is one step away in each direction, or NONE.
    """

    window: Window
    starts: Ints
    floors: Table[Floor]
    links: Ints2


@inline
def _gather_spans(raster: Raster, head: int, height: float, spans: Table[Span]) -> int:
    """Merge a column's fragments into spans, lowest first."""
    count = 0
    while head != NONE:
        fragment = raster.fragments[head]
        low, high, kept = float(fragment.low), float(fragment.high), 0
        for index in range(count):
            span = spans[index]
            if span.low - high < height and low - span.high < height:
                low, high = min(low, span.low), max(high, span.high)
            else:
                spans[kept].low, spans[kept].high = span.low, span.high
                kept += 1
        count = kept + 1
        while kept > 0 and spans[kept - 1].low > low:
            spans[kept].low, spans[kept].high = spans[kept - 1].low, spans[kept - 1].high
            kept -= 1
        spans[kept].low, spans[kept].high = low, high
        head = fragment.next
    return count


@helper
def _covers(scene: Scene, triangle: int, point: Vec2) -> bool:
    corners, facing = scene.corners[triangle], scene.facets[triangle].facing
    a = Vec2(corners[0, X], corners[0, Y])
    b = Vec2(corners[1, X], corners[1, Y])
    c = Vec2(corners[2, X], corners[2, Y])
    least = min(facing * side(a, b, point), facing * side(b, c, point))
    return facing != 0 and min(least, facing * side(c, a, point)) >= 0


@inline
def _height_at(scene: Scene, triangle: int, point: Vec2) -> float:
    corner, facet = scene.corners[triangle, 0], scene.facets[triangle]
    rise = facet.slope_x * (point.x - corner[X]) + facet.slope_y * (point.y - corner[Y])
    return float(corner[Z] + rise)


@inline
def _stand(scene: Scene, raster: Raster, head: int, body: Body, floor: Floor) -> bool:
    """Whether ``floor.top`` is within a step of gentle ground. If so, fill in the rest."""
    centre = Vec2(floor.column + 0.5, floor.row + 0.5)
    step, beside, under, faces_up = body.climb, -math.inf, -math.inf, False
    layers, lowest, highest = 0, math.inf, -math.inf
    while head != NONE:
        fragment = raster.fragments[head]
        head, facet = fragment.next, scene.facets[fragment.triangle]
        drop = floor.top - fragment.high
        if drop > body.height:
            continue
        z = _height_at(scene, fragment.triangle, centre)
        if drop < 0:
            if not facet.lid and _covers(scene, fragment.triangle, centre):
                layers, lowest, highest = layers + 1, min(lowest, z), max(highest, z)
        elif facet.kind == FORBIDDEN:
            if drop <= SLACK and facet.facing != 0:
                return False
        elif facet.kind == GENTLE:
            rise = abs(facet.slope_x) + abs(facet.slope_y) + SLACK
            if drop <= max(body.climb, rise):
                step = max(step, min(rise, body.height * 0.95))
                faces_up = faces_up or (facet.facing > 0 and drop <= rise)
                beside = max(beside, min(max(z, float(fragment.low)), float(fragment.high)))
                if _covers(scene, fragment.triangle, centre):
                    under = max(under, z)
    # The centre may lie over a crack, with ground only beside it.
    floor.ground = under if under > -math.inf else beside
    floor.step, floor.clearance, floor.obstacle, floor.visitor = step, math.inf, NONE, NONE
    odd = layers > 0 and (layers % 2 == 1 or highest - lowest < SLACK)
    floor.clues = COVERED * (layers > 0) + ODD_COVER * odd + FACES_DOWN * (not faces_up)
    return beside > -math.inf


@helper
def _link(found: Floors, index: int, direction: int) -> None:
    """Join a floor to the one, if any, that a body can step to in the next column."""
    here = found.floors[index]
    column, row = here.column + step_x(direction), here.row + step_y(direction)
    if not within(found.window, column, row):
        return
    place = place_of(found.window, column, row)
    for other in range(found.starts[place], found.starts[place + 1]):
        there = found.floors[other]
        in_step = abs(there.top - here.top) <= max(here.step, there.step)
        if in_step and min(here.ceiling, there.ceiling) >= max(here.top, there.top):
            found.links[index, direction], found.links[other, direction + 2] = other, index


@kernel
def find_floors(scene: Scene, raster: Raster, body: Body, spans: Table[Span], found: Floors) -> int:
    """Fill ``found`` and count its floors, or return NONE if it has too little room."""
    window, count = raster.window, 0
    for row in range(window.bottom, window.bottom + window.rows):
        for column in range(window.left, window.left + window.columns):
            head, first = first_fragment(raster, column, row), count
            storeys = _gather_spans(raster, head, body.height, spans)
            if count + storeys > len(found.floors):
                return NONE
            for storey in range(storeys):
                floor = found.floors[count]
                floor.column, floor.row, floor.top = column, row, spans[storey].high
                above = spans[storey + 1].low if storey + 1 < storeys else math.inf
                floor.ceiling = above - body.height
                if _stand(scene, raster, head, body, floor):
                    if count > first and not found.floors[count - 1].clues & FACES_DOWN:
                        floor.clues |= OVER_A_ROOM
                    for direction in range(4):
                        found.links[count, direction] = NONE
                    count += 1
            found.starts[place_of(window, column, row) + 1] = count
    for index in range(count):
        _link(found, index, EAST)
        _link(found, index, NORTH)
    return count
