"""Carving: cutting polygons into the convex pieces that obstacles and areas (the cutters) leave.

The pieces depend only on the polygon and on the cutters that are there now, so a mesh does not
wear out however often it is edited. Large polygons are first halved along fixed lines, which
keeps a cutter's effect near to it: moving one leaves the pieces further off exactly as they were.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats2, Ints, Record, Table, helper, inline, kernel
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


@helper
def _overlaps(
    shapes: Mesh,
    source: int,
    tables: CutterTables,
    cutter: int,
    scratch: CarvingScratch,
    first: int,
    count: int,
) -> bool:
    """Whether a cutter overlaps a polygon, on the storey that the polygon is on."""
    shape = tables.cutters[cutter]
    for number in range(shape.count):
        line = _line(tables, cutter, number)
        first, count = first + count, clip(scratch.points, first, count, line, first + count)
    lowest, highest = math.inf, -math.inf
    for row in range(first, first + count):
        height = ground_height(shapes, source, point_in_row(scratch.points, row))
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
def _queue(
    scratch: CarvingScratch, size: int, first: int, count: int, cutters: tuple[int, int]
) -> int:
    task = scratch.tasks[size]
    task.first, task.count, (task.first_cutter, task.stop_cutter) = first, count, cutters
    return size + (count > 0)


@inline
def _misses(shape: Cutter, low: Vec2, high: Vec2) -> bool:
    return (
        max(shape.west - high.x, low.x - shape.east, shape.south - high.y, low.y - shape.north) > 0
    )


@helper
def _borders(
    tables: CutterTables, cutter: int, scratch: CarvingScratch, first: int, count: int
) -> bool:
    """Whether a cutter's outline may run through a polygon."""
    crossed = False
    for number in range(tables.cutters[cutter].count):
        line, outside = _line(tables, cutter, number), 0
        for row in range(first, first + count):
            outside += distance_outside(line, point_in_row(scratch.points, row)) > 0.0
        if outside == count:
            return False
        crossed |= outside > 0
    return crossed


@inline
def _nearby(
    tables: CutterTables, scratch: CarvingScratch, task: Task, low: Vec2, high: Vec2
) -> tuple[int, float]:
    """Copy the task's cutters that reach a box. Returns the copy's end, and how wide it may be.

    Pieces along the border of an area are kept small, since a path can turn onto or off a road
    only where they meet.
    """
    stop, widest = task.stop_cutter + 0, math.inf
    for row in range(task.first_cutter, task.stop_cutter):
        cutter = scratch.cutters[row]
        shape = tables.cutters[cutter]
        if not _misses(shape, low, high):
            scratch.cutters[stop], stop = cutter, stop + 1
            if shape.area == BLOCKED:
                width = max(shape.east - shape.west, shape.north - shape.south)
                widest = min(widest, _LEAF + 2.0 * width)
            elif _borders(tables, cutter, scratch, task.first, task.count):
                widest = _LEAF
    return stop, widest


@inline
def _has_room(scratch: CarvingScratch, task: Task, size: int) -> bool:
    """Whether one cutter can be applied to a task: each plane copies the polygon twice."""
    points = task.first + (2 * MOST_PLANES + 2) * (task.count + MOST_PLANES)
    cutters = 2 * task.stop_cutter - task.first_cutter
    tasks = size + MOST_PLANES + 2
    return (
        points < len(scratch.points)
        and cutters < len(scratch.cutters)
        and tasks < len(scratch.tasks)
    )


@inline
def _cut(
    shapes: Mesh, source: int, tables: CutterTables, scratch: CarvingScratch, made: int
) -> int:
    """Work through the stack of tasks, which starts with one."""
    size = 1
    while size and made != NONE:
        size -= 1
        task = scratch.tasks[size]
        if not _has_room(scratch, task, size):
            return NONE
        first, count, start = task.first + 0, task.count + 0, task.stop_cutter + 0
        low, high = box_of(scratch.points, first, count)
        stop, widest = _nearby(tables, scratch, task, low, high)
        top, cutter, width, depth = (
            first + count,
            scratch.cutters[start],
            high.x - low.x,
            high.y - low.y,
        )
        if stop == start:
            made = _emit(shapes, source, scratch, made, first, count, 0)
        elif max(width, depth) > widest:
            line = (
                HalfPlane(1.0, 0.0, _roundest(low.x, high.x))
                if width > depth
                else HalfPlane(0.0, 1.0, _roundest(low.y, high.y))
            )
            for half in (line, other_half(line)):
                corners = clip(scratch.points, first, count, half, top)
                size, top = _queue(scratch, size, top, corners, (start, stop)), top + corners
        elif not _overlaps(shapes, source, tables, cutter, scratch, first, count):
            size = _queue(scratch, size, first, count, (start + 1, stop))
        else:
            for number in range(tables.cutters[cutter].count):
                line = _line(tables, cutter, number)
                outside = clip(scratch.points, first, count, other_half(line), top)
                if outside:
                    size, top = (
                        _queue(scratch, size, top, outside, (start + 1, stop)),
                        top + outside,
                    )
                    first, count = top, clip(scratch.points, first, count, line, top)
                    top += count
            if tables.cutters[cutter].area != BLOCKED:
                made = _emit(
                    shapes, source, scratch, made, first, count, tables.cutters[cutter].area
                )
    return made


@kernel
def carve_polygons(
    shapes: Mesh, sources: Ints, tables: CutterTables, scratch: CarvingScratch, made: int
) -> int:
    """Add the pieces of some polygons to the ``made`` in the scratch, or NONE if it is full."""
    for source in sources:
        whole, listed = shapes.polygons[source], 0
        _queue(scratch, 0, 0, whole.count, (0, len(tables.order)))
        if not _has_room(scratch, scratch.tasks[0], 0):
            return NONE
        for corner in range(whole.count):
            edge = shapes.edges[whole.first + corner]
            scratch.points[corner, 0], scratch.points[corner, 1] = edge.ax, edge.ay
        low, high = box_of(scratch.points, 0, whole.count)
        for cutter in tables.order:
            shape = tables.cutters[cutter]
            if _misses(shape, low, high) or (shape.baked_only and whole.mark == NONE):
                continue
            if _overlaps(shapes, source, tables, cutter, scratch, 0, whole.count):
                scratch.cutters[listed], listed = cutter, listed + 1
        scratch.tasks[0].stop_cutter = listed
        made = _cut(shapes, source, tables, scratch, made)
    return made


KERNELS = (carve_polygons,)
