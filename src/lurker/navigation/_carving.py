"""Carving: cutting polygons into the convex pieces that obstacles and areas (the cutters) leave.

The pieces depend only on the polygon and on the cutters that are there now, so a mesh does not
wear out however often it is edited. Large polygons are first halved along fixed lines, which
keeps a cutter's effect near to it: moving one leaves the pieces further off exactly as they were.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats2, Ints, Record, Table, helper, inline
from lurker.geometry._clipping import (
    HalfPlane,
    box_of,
    clip,
    distance_outside,
    other_half,
    point_in_row,
)
from lurker.geometry._vectors import Vec2, side
from lurker.navigation._cutters import BLOCKED, MOST_PLANES, Cutter, CutterTables
from lurker.navigation._locate import ground_height
from lurker.navigation._mesh import NONE, Edge, Mesh, Polygon

_LEAF = 6.0  # metres across, below which a polygon is not halved
# The halving lines are off round numbers, where levels have their walls.
_ODD_SHIFT = 0.2137


class Task(Record):
    """A polygon that is yet to be cut, and the run of cutters that may touch it."""

    first: I32
    count: I32
    first_cutter: I32
    stop_cutter: I32


class CarvingScratch(NamedTuple):
    """Scratch for cutting, and the pieces made. The first three are stacks."""

    tasks: Table[Task]
    points: Floats2
    cutters: Ints
    pieces: Table[Polygon]
    edges: Table[Edge]


@inline
def _line(tables: CutterTables, cutter: int, number: int) -> HalfPlane:
    plane = tables.planes[cutter, number]
    return HalfPlane(plane.x, plane.y, plane.offset)


@inline
def _roundest(low: float, high: float) -> float:
    """The multiple of the largest power of two in the middle of a range."""
    inset, step = (high - low) / 8.0, 2.0**30
    while True:
        place = math.ceil((low + inset - _ODD_SHIFT) / step) * step + _ODD_SHIFT
        if place < high - inset:
            return place
        step /= 2.0


@inline
def halving_line(low: Vec2, high: Vec2) -> HalfPlane:
    """The line that halves a box across its longer side."""
    if high.x - low.x > high.y - low.y:
        return HalfPlane(1.0, 0.0, _roundest(low.x, high.x))
    return HalfPlane(0.0, 1.0, _roundest(low.y, high.y))


@helper
def overlaps(
    shapes: Mesh,
    source: int,
    tables: CutterTables,
    cutter: int,
    points: Floats2,
    first: int,
    count: int,
) -> bool:
    """Whether a cutter overlaps a polygon, on the storey that the polygon is on."""
    shape = tables.cutters[cutter]
    for number in range(shape.count):
        line = _line(tables, cutter, number)
        first, count = first + count, clip(points, first, count, line, first + count)
    lowest, highest = math.inf, -math.inf
    for row in range(first, first + count):
        height = ground_height(shapes, source, point_in_row(points, row))
        lowest, highest = min(lowest, height), max(highest, height)
    return count > 0 and lowest <= shape.high and highest >= shape.low


@helper
def _emit(
    shapes: Mesh, source: int, scratch: CarvingScratch, made: int, first: int, count: int, area: int
) -> int:
    """Add a piece. Returns how many there are now, or NONE if there is no room."""
    start = scratch.pieces[made - 1].first + scratch.pieces[made - 1].count if made else 0
    if made == NONE or made == len(scratch.pieces) or start + count > len(scratch.edges):
        return NONE
    whole = shapes.polygons[source]
    scratch.pieces[made] = whole
    piece, uncut = scratch.pieces[made], count == whole.count
    piece.first, piece.count, piece.area, piece.size = start, count, area, 0.0
    mark = whole.source * 32 + area
    if whole.mark == NONE and whole.z != 0.0:  # A patch may be moved straight up.
        mark = _hashed(mark, whole.z)
    for corner in range(count):
        a, b = (
            point_in_row(scratch.points, first + corner),
            point_in_row(scratch.points, first + (corner + 1) % count),
        )
        edge = scratch.edges[start + corner]
        edge.ax, edge.ay, edge.az = a.x, a.y, ground_height(shapes, source, a)
        edge.bx, edge.by, edge.bz = b.x, b.y, ground_height(shapes, source, b)
        edge.neighbour, edge.twin, edge.seam = NONE, NONE, False
        piece.size += side(point_in_row(scratch.points, first), a, b) / 2.0
        mark = _hashed(_hashed(mark, a.x), a.y)
        if uncut:
            original = shapes.edges[whole.first + corner]
            uncut = original.ax == a.x and original.ay == a.y
    for corner in range(count if uncut else 0):
        edge, original = scratch.edges[start + corner], shapes.edges[whole.first + corner]
        edge.az, edge.bz = original.az, original.bz
    piece.mark = whole.mark if uncut and area == 0 and whole.mark != NONE else mark
    return made + 1


@inline
def _hashed(mark: int, number: float) -> int:
    """A hash with one more number mixed in."""
    mixed = (mark ^ int(number * 2.0**40)) * 0x2545F4914F6CDD1D
    return mixed ^ ((mixed >> 32) & 0xFFFFFFFF)


@helper
def queue_task(
    scratch: CarvingScratch, size: int, first: int, count: int, cutters: tuple[int, int]
) -> int:
    task = scratch.tasks[size]
    task.first, task.count, (task.first_cutter, task.stop_cutter) = first, count, cutters
    return size + (count > 0)


@inline
def misses(shape: Cutter, low: Vec2, high: Vec2) -> bool:
    return (
        max(shape.west - high.x, low.x - shape.east, shape.south - high.y, low.y - shape.north) > 0
    )


@helper
def widest_piece(tables: CutterTables, cutter: int, points: Floats2, task: Task) -> float:
    """How wide a task may be, with a cutter near it, before it is halved.

    Pieces along the border of an area are kept small, since a path can turn onto or off a road
    only where they meet.
    """
    shape, crossed = tables.cutters[cutter], False
    if shape.area == BLOCKED:
        return _LEAF + 2.0 * max(shape.east - shape.west, shape.north - shape.south)
    for number in range(shape.count):
        line, outside = _line(tables, cutter, number), 0
        for row in range(task.first, task.first + task.count):
            outside += distance_outside(line, point_in_row(points, row)) > 0.0
        if outside == task.count:
            return math.inf
        crossed |= outside > 0
    return _LEAF if crossed else math.inf


@inline
def _nearby(
    tables: CutterTables, scratch: CarvingScratch, task: Task, low: Vec2, high: Vec2
) -> tuple[int, float]:
    """Copy the task's cutters that reach a box. Returns the copy's end, and how wide it may be."""
    stop, widest = task.stop_cutter + 0, math.inf
    for row in range(task.first_cutter, task.stop_cutter):
        cutter = scratch.cutters[row]
        if not misses(tables.cutters[cutter], low, high):
            scratch.cutters[stop], stop = cutter, stop + 1
            widest = min(widest, widest_piece(tables, cutter, scratch.points, task))
    return stop, widest


@inline
def has_room(scratch: CarvingScratch, task: Task, size: int, corners: int) -> bool:
    """Whether one cutter can be applied to a task, or to a polygon of so many corners."""
    # Each plane copies the polygon twice.
    points = task.first + (2 * MOST_PLANES + 2) * (max(task.count, corners) + MOST_PLANES)
    cutters = 2 * task.stop_cutter - task.first_cutter
    tasks = size + MOST_PLANES + 2
    return (
        points < len(scratch.points)
        and cutters < len(scratch.cutters)
        and tasks < len(scratch.tasks)
    )


@inline
def carve(
    shapes: Mesh, source: int, tables: CutterTables, scratch: CarvingScratch, base: int, made: int
) -> int:
    """Add the pieces of the task at row ``base`` to the ``made``. NONE if there is no room."""
    size, points = base + 1, scratch.points
    while size > base and made != NONE:
        size -= 1
        task = scratch.tasks[size]
        if not has_room(scratch, task, size, 0):
            return NONE
        first, count, start = task.first + 0, task.count + 0, task.stop_cutter + 0
        low, high = box_of(points, first, count)
        stop, widest = _nearby(tables, scratch, task, low, high)
        top, cutter, others = first + count, scratch.cutters[start], (start + 1, stop)
        if stop == start:
            made = _emit(shapes, source, scratch, made, first, count, 0)
        elif max(high.x - low.x, high.y - low.y) > widest:
            line = halving_line(low, high)
            for half in (line, other_half(line)):
                corners = clip(points, first, count, half, top)
                size, top = queue_task(scratch, size, top, corners, (start, stop)), top + corners
        elif not overlaps(shapes, source, tables, cutter, points, first, count):
            size = queue_task(scratch, size, first, count, others)
        else:
            shape = tables.cutters[cutter]
            for number in range(shape.count):
                line = _line(tables, cutter, number)
                outside = clip(points, first, count, other_half(line), top)
                if outside:
                    size, top = queue_task(scratch, size, top, outside, others), top + outside
                    first, count = top, clip(points, first, count, line, top)
                    top += count
            if shape.area != BLOCKED:
                made = _emit(shapes, source, scratch, made, first, count, shape.area)
    return made
