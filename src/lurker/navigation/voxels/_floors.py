"""Stage 2: find the places in each column where a body can stand, and the steps between them."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import F32, I32, U8, Ints, Ints2, Record, Table, inline, kernel
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._facets import FORBIDDEN, GENTLE
from lurker.navigation.voxels._lattice import (
    EAST,
    NORTH,
    SLACK,
    Body,
    Window,
    place_of,
    step_x,
    step_y,
    within,
)
from lurker.navigation.voxels._raster import Raster, first_fragment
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
    clearance: F32  # squared cells from the centre to the nearest obstacle, if one is near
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


@inline
def _stand(raster: Raster, head: int, body: Body, floor: Floor) -> bool:
    """Whether ``floor.top`` is within a step of gentle ground. If so, fill in the rest."""
    step, beside, under, faces_up = body.climb, -math.inf, -math.inf, False
    layers, lowest, highest = 0, math.inf, -math.inf
    while head != NONE:
        fragment = raster.fragments[head]
        head, drop, z = fragment.next, floor.top - fragment.high, float(fragment.middle)
        rise = fragment.rise + SLACK
        if drop < 0:
            if fragment.central and not fragment.lid:
                layers, lowest, highest = layers + 1, min(lowest, z), max(highest, z)
        elif fragment.kind == FORBIDDEN and fragment.facing != 0 and drop <= SLACK:
            return False
        elif fragment.kind == GENTLE and drop <= max(body.climb, min(rise, body.height)):
            step = max(step, min(rise, body.height * 0.95))
            faces_up = faces_up or (fragment.facing > 0 and drop <= rise)
            beside = max(beside, z)
            if fragment.central:
                under = max(under, z)
    # The centre may lie over a crack, with ground only beside it.
    floor.ground = under if under > -math.inf else beside
    floor.step, floor.clearance, floor.obstacle, floor.visitor = step, math.inf, NONE, NONE
    odd = layers > 0 and (layers % 2 == 1 or highest - lowest < SLACK)
    floor.clues = COVERED * (layers > 0) + ODD_COVER * odd + FACES_DOWN * (not faces_up)
    return beside > -math.inf


@inline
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
def find_floors(raster: Raster, body: Body, spans: Table[Span], found: Floors) -> int:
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
                if _stand(raster, head, body, floor):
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
