"""Stage 2: find the places in each column where a body can stand, and the steps between them."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import (
    F32,
    I32,
    U8,
    Bytes,
    Ints,
    Ints2,
    Record,
    Singles,
    Table,
    helper,
    inline,
    kernel,
)
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._facets import FORBIDDEN, GENTLE
from lurker.navigation.voxels._lattice import (
    EAST,
    NORTH,
    SLACK,
    Body,
    Window,
    X,
    Y,
    place_of,
    step_x,
    step_y,
    within,
)
from lurker.navigation.voxels._raster import Fragment, Raster, Source, cut_row, first_fragment, trim
from lurker.navigation.voxels._solids import (
    COVERED,
    FACES_DOWN,
    ODD_COVER,
    OVER_A_ROOM,
)


class Span(Record):
    """Fragments of a column with no room for a body between them."""

    low: F32
    high: F32
    gentle: F32  # the highest ground that is not too steep
    upward: F32  # the same, of triangles that face up
    forbidden: F32  # the highest top of a barrier
    under: F32  # the highest gentle ground at the centre
    beside: F32  # the same, or as near to the centre as it comes
    rise: F32
    lowest_layer: F32  # of the surfaces over the centre
    highest_layer: F32
    layers: I32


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
    central: bool  # there is ground at the centre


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
    """Find where a column's spans begin and end, lowest first."""
    count = 0
    while head != NONE:
        fragment = raster.fragments[head]
        low, high, head = fragment.low, fragment.high, fragment.next
        # Most fragments belong with the one before.
        while head != NONE and _near(raster.fragments[head], low, high, height):
            fragment = raster.fragments[head]
            low, high, head = min(low, fragment.low), max(high, fragment.high), fragment.next
        kept = 0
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
    return count


@inline
def _near(fragment: Fragment, low: F32, high: F32, height: float) -> bool:
    return max(fragment.low - high, low - fragment.high) < height


@inline
def _describe_spans(raster: Raster, head: int, spans: Table[Span], count: int) -> None:
    for index in range(count):
        span = spans[index]
        span.gentle = span.upward = span.forbidden = span.under = span.beside = -math.inf
        span.lowest_layer, span.highest_layer, span.layers, span.rise = math.inf, -math.inf, 0, 0
    while head != NONE:
        fragment = raster.fragments[head]
        head, index = fragment.next, 0
        if fragment.facing == 0:
            continue
        for below in range(count - 1):
            index += fragment.high > spans[below].high
        span = spans[index]
        gentle, layer = fragment.kind == GENTLE, fragment.central & (not fragment.shell)
        span.layers += layer
        span.lowest_layer = min(span.lowest_layer, fragment.middle if layer else span.lowest_layer)
        span.highest_layer = _raised(span.highest_layer, fragment.middle, layer)
        span.gentle = _raised(span.gentle, fragment.high, gentle)
        span.upward = _raised(span.upward, fragment.high, gentle & (fragment.facing > 0))
        span.forbidden = _raised(span.forbidden, fragment.high, fragment.kind == FORBIDDEN)
        span.under = _raised(span.under, fragment.middle, gentle & fragment.central)
        span.beside = _raised(span.beside, fragment.middle, gentle)
        span.rise = _raised(span.rise, fragment.rise, gentle)


@inline
def _raised(value: F32, other: F32, counts: bool) -> F32:
    return max(value, other if counts else value)


@inline
def _cover_clues(spans: Table[Span], first: int, count: int) -> int:
    """What the spans from ``first`` up say of a floor beneath them."""
    layers, lowest, highest = 0, math.inf, -math.inf
    for index in range(first, count):
        span = spans[index]
        layers += span.layers
        lowest, highest = min(lowest, span.lowest_layer), max(highest, span.highest_layer)
    odd = layers > 0 and (layers % 2 == 1 or highest - lowest < SLACK)
    return COVERED * (first < count) + ODD_COVER * odd


@inline
def _stand(span: Span, body: Body, floor: Floor) -> bool:
    """Whether a span's top is within a step of gentle ground. If so, make ``floor`` of it."""
    step = max(body.climb, min(span.rise + SLACK, body.height * 0.95))
    if span.high - span.gentle > step or span.high - span.forbidden <= SLACK:
        return False
    # The centre may lie over a crack, with ground only beside it.
    floor.central = span.gentle - span.under <= step + span.rise
    floor.ground = span.under if floor.central else span.beside
    floor.top, floor.step = span.high, step
    floor.clearance, floor.obstacle, floor.visitor = math.inf, NONE, NONE
    floor.clues = FACES_DOWN * (span.gentle - span.upward > span.rise + SLACK)
    return True


@helper
def _shortfall(source: Source, floor: Floor, direction: int) -> float:
    """How far short of one side of its column a floor's triangles stop, in cells."""
    points, spare = source.shard
    head, reach = first_fragment(source.raster, floor.column, floor.row), -0.5
    while head != NONE and reach < 0.499:
        fragment = source.raster.fragments[head]
        head = fragment.next
        if 0 <= floor.top - fragment.high <= floor.step:
            count = cut_row(source.facets[fragment.triangle], floor.row, points)
            for corner in range(trim(points, count, spare, X, floor.column, floor.column + 1)):
                x, y = spare[corner, X] - floor.column - 0.5, spare[corner, Y] - floor.row - 0.5
                reach = max(reach, x * step_x(direction) + y * step_y(direction))
    return 0.5 - reach


@inline
def _link(source: Source, found: Floors, index: int, direction: int) -> None:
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
            if not (here.central and there.central):
                # Ground that barely reaches into two columns leaves more than a crack between.
                gap = _shortfall(source, here, direction)
                if gap > 0.001 and gap + _shortfall(source, there, direction + 2) > 1:
                    return
            found.links[index, direction], found.links[other, direction + 2] = other, index


@kernel
def find_floors(source: Source, body: Body, spans: Table[Span], found: Floors) -> int:
    """Fill ``found`` and count its floors, or return NONE if it has too little room."""
    raster, window, count = source.raster, found.window, 0
    for row in range(window.bottom, window.bottom + window.rows):
        for column in range(window.left, window.left + window.columns):
            head, first = first_fragment(raster, column, row), count
            if head == NONE:
                found.starts[place_of(window, column, row) + 1] = count
                continue
            storeys = _gather_spans(raster, head, body.height, spans)
            if count + storeys > len(found.floors):
                return NONE
            _describe_spans(raster, head, spans, storeys)
            for storey in range(storeys):
                floor = found.floors[count]
                if _stand(spans[storey], body, floor):
                    above = spans[storey + 1].low if storey + 1 < storeys else math.inf
                    floor.column, floor.row, floor.ceiling = column, row, above - body.height
                    floor.clues |= _cover_clues(spans, storey + 1, storeys)
                    if count > first and not found.floors[count - 1].clues & FACES_DOWN:
                        floor.clues |= OVER_A_ROOM
                    for direction in range(4):
                        found.links[count, direction] = NONE
                    count += 1
            found.starts[place_of(window, column, row) + 1] = count
    for index in range(count):
        _link(source, found, index, EAST)
        _link(source, found, index, NORTH)
    return count


@kernel
def strip(found: Floors, tile: Window, counts: Ints, heights: Singles, clues: Bytes) -> int:
    """Copy out what outlives a tile: each column's number of floors, their heights and clues."""
    kept = 0
    for row in range(tile.rows):
        first = place_of(found.window, tile.left, tile.bottom + row)
        starts = found.starts[first : first + tile.columns + 1]
        for column in range(tile.columns):
            counts[row * tile.columns + column] = starts[column + 1] - starts[column]
        for index in range(starts[0], starts[tile.columns]):
            heights[kept], clues[kept] = found.floors[index].ground, found.floors[index].clues
            kept += 1
    return kept
