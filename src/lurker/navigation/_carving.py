"""Cutting polygons into the convex pieces that the cutters leave.

The pieces depend only on the polygon and on the cutters that are there now, so a mesh does not
wear out however often it is edited. Large polygons are first halved along fixed lines, which
keeps a cutter's effect near to it: moving one leaves the pieces further off exactly as they were.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats2, Ints, Record, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, between, side
from lurker.navigation._cutters import BLOCKED, MOST_PLANES, Blades, Cutter
from lurker.navigation._locate import ground_height
from lurker.navigation._mesh import NONE, TOUCH, Edge, Mesh, Polygon

_LEAF = 6.0
# The halving lines are off round numbers, where levels have their walls.
_ODD_SHIFT = 0.2137


class Task(Record):
    """A polygon that is yet to be cut, and the run of cutters that may touch it."""

    first: I32
    count: I32
    first_cutter: I32
    stop_cutter: I32


class Bench(NamedTuple):
    """Scratch for cutting, and the pieces made. The first three are stacks."""

    tasks: Table[Task]
    points: Floats2
    cutters: Ints
    pieces: Table[Polygon]
    edges: Table[Edge]


class _Line(NamedTuple):
    x: float
    y: float
    offset: float


@inline
def _point(bench: Bench, row: int) -> Vec2:
    return Vec2(bench.points[row, 0], bench.points[row, 1])


@inline
def _height_over(line: _Line, point: Vec2) -> float:
    height = line.x * point.x + line.y * point.y - line.offset
    return height if abs(height) > TOUCH else 0.0


@inline
def _flipped(line: _Line) -> _Line:
    return _Line(-line.x, -line.y, -line.offset)


@inline
def _line(blades: Blades, cutter: int, number: int) -> _Line:
    plane = blades.planes[cutter, number]
    return _Line(plane.x, plane.y, plane.offset)


@helper
def _clip(bench: Bench, first: int, count: int, line: _Line, to: int) -> int:
    """Copy the part of a polygon that is under a line to row ``to``. Returns its corners, or 0."""
    made, any_under = 0, False
    for corner in range(count):
        a = _point(bench, first + corner)
        b = _point(bench, first + corner + 1 if corner + 1 < count else first)
        over_a, over_b = _height_over(line, a), _height_over(line, b)
        any_under |= over_a < 0.0
        if over_a <= 0.0:
            bench.points[to + made, 0], bench.points[to + made, 1] = a
            made += 1
        if over_a * over_b < 0.0:
            crossing = between(a, b, over_a / (over_a - over_b))
            bench.points[to + made, 0], bench.points[to + made, 1] = crossing
            made += 1
    return made if any_under else 0


@inline
def _bounds(bench: Bench, first: int, count: int) -> tuple[Vec2, Vec2]:
    low = high = _point(bench, first)
    for row in range(first + 1, first + count):
        x, y = _point(bench, row)
        low, high = Vec2(min(low.x, x), min(low.y, y)), Vec2(max(high.x, x), max(high.y, y))
    return low, high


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
def _bites(
    shapes: Mesh, source: int, blades: Blades, cutter: int, bench: Bench, first: int, count: int
) -> bool:
    """Whether a cutter overlaps a polygon, on the storey that the polygon is on."""
    blade = blades.cutters[cutter]
    for number in range(blade.count):
        line = _line(blades, cutter, number)
        first, count = first + count, _clip(bench, first, count, line, first + count)
    lowest, highest = math.inf, -math.inf
    for row in range(first, first + count):
        height = ground_height(shapes, source, _point(bench, row))
        lowest, highest = min(lowest, height), max(highest, height)
    return count > 0 and lowest <= blade.high and highest >= blade.low


@helper
def _emit(
    shapes: Mesh, source: int, bench: Bench, made: int, first: int, count: int, area: int
) -> int:
    """Add a piece. Returns how many there are now, or NONE if there is no room."""
    start = bench.pieces[made - 1].first + bench.pieces[made - 1].count if made else 0
    if made == NONE or made == len(bench.pieces) or start + count > len(bench.edges):
        return NONE
    whole = shapes.polygons[source]
    bench.pieces[made] = whole
    piece, uncut = bench.pieces[made], count == whole.count
    piece.first, piece.count, piece.area, piece.size = start, count, area, 0.0
    mark = whole.source * 32 + area
    for corner in range(count):
        a, b = _point(bench, first + corner), _point(bench, first + (corner + 1) % count)
        edge = bench.edges[start + corner]
        edge.ax, edge.ay, edge.az = a.x, a.y, ground_height(shapes, source, a)
        edge.bx, edge.by, edge.bz = b.x, b.y, ground_height(shapes, source, b)
        edge.neighbour, edge.twin, edge.seam = NONE, NONE, False
        piece.size += side(_point(bench, first), a, b) / 2.0
        mark = _stirred(_stirred(mark, a.x), a.y)
        if uncut:
            original = shapes.edges[whole.first + corner]
            uncut = original.ax == a.x and original.ay == a.y
    for corner in range(count if uncut else 0):
        edge, original = bench.edges[start + corner], shapes.edges[whole.first + corner]
        edge.az, edge.bz = original.az, original.bz
    piece.mark = whole.mark if uncut and area == 0 and whole.mark != NONE else mark
    return made + 1


@inline
def _stirred(mark: int, number: float) -> int:
    mixed = (mark ^ int(number * 2.0**40)) * 0x2545F4914F6CDD1D
    return mixed ^ ((mixed >> 32) & 0xFFFFFFFF)


@helper
def _queue(bench: Bench, size: int, first: int, count: int, cutters: tuple[int, int]) -> int:
    task = bench.tasks[size]
    task.first, task.count, (task.first_cutter, task.stop_cutter) = first, count, cutters
    return size + (count > 0)


@inline
def _misses(blade: Cutter, low: Vec2, high: Vec2) -> bool:
    return (
        max(blade.west - high.x, low.x - blade.east, blade.south - high.y, low.y - blade.north) > 0
    )


@helper
def _borders(blades: Blades, cutter: int, bench: Bench, first: int, count: int) -> bool:
    """Whether a cutter's outline may run through a polygon."""
    crossed = False
    for number in range(blades.cutters[cutter].count):
        line, outside = _line(blades, cutter, number), 0
        for row in range(first, first + count):
            outside += _height_over(line, _point(bench, row)) > 0.0
        if outside == count:
            return False
        crossed |= outside > 0
    return crossed


@inline
def _nearby(blades: Blades, bench: Bench, task: Task, low: Vec2, high: Vec2) -> tuple[int, float]:
    """Copy the task's cutters that reach a box. Returns the copy's end, and how wide it may be.

    Pieces along the border of an area are kept small, since a path can turn onto or off a road
    only where they meet.
    """
    stop, widest = task.stop_cutter + 0, math.inf
    for row in range(task.first_cutter, task.stop_cutter):
        cutter = bench.cutters[row]
        blade = blades.cutters[cutter]
        if not _misses(blade, low, high):
            bench.cutters[stop], stop = cutter, stop + 1
            if blade.area == BLOCKED:
                width = max(blade.east - blade.west, blade.north - blade.south)
                widest = min(widest, _LEAF + 2.0 * width)
            elif _borders(blades, cutter, bench, task.first, task.count):
                widest = _LEAF
    return stop, widest


@inline
def _has_room(bench: Bench, task: Task, size: int) -> bool:
    """Whether one cutter can be applied to a task: each plane copies the polygon twice."""
    points = task.first + (2 * MOST_PLANES + 2) * (task.count + MOST_PLANES)
    cutters = 2 * task.stop_cutter - task.first_cutter
    tasks = size + MOST_PLANES + 2
    return points < len(bench.points) and cutters < len(bench.cutters) and tasks < len(bench.tasks)


@inline
def _cut(shapes: Mesh, source: int, blades: Blades, bench: Bench, made: int) -> int:
    """Work through the stack of tasks, which starts with one."""
    size = 1
    while size and made != NONE:
        size -= 1
        task = bench.tasks[size]
        if not _has_room(bench, task, size):
            return NONE
        first, count, start = task.first + 0, task.count + 0, task.stop_cutter + 0
        low, high = _bounds(bench, first, count)
        stop, widest = _nearby(blades, bench, task, low, high)
        top, cutter, width, depth = (
            first + count,
            bench.cutters[start],
            high.x - low.x,
            high.y - low.y,
        )
        if stop == start:
            made = _emit(shapes, source, bench, made, first, count, 0)
        elif max(width, depth) > widest:
            line = (
                _Line(1.0, 0.0, _roundest(low.x, high.x))
                if width > depth
                else _Line(0.0, 1.0, _roundest(low.y, high.y))
            )
            for half in (line, _flipped(line)):
                corners = _clip(bench, first, count, half, top)
                size, top = _queue(bench, size, top, corners, (start, stop)), top + corners
        elif not _bites(shapes, source, blades, cutter, bench, first, count):
            size = _queue(bench, size, first, count, (start + 1, stop))
        else:
            for number in range(blades.cutters[cutter].count):
                line = _line(blades, cutter, number)
                outside = _clip(bench, first, count, _flipped(line), top)
                if outside:
                    size, top = _queue(bench, size, top, outside, (start + 1, stop)), top + outside
                    first, count = top, _clip(bench, first, count, line, top)
                    top += count
            if blades.cutters[cutter].area != BLOCKED:
                made = _emit(shapes, source, bench, made, first, count, blades.cutters[cutter].area)
    return made


@kernel
def cut_polygons(shapes: Mesh, sources: Ints, blades: Blades, bench: Bench, made: int) -> int:
    """Add the pieces of some polygons to the ``made`` on the bench. NONE means it is too small."""
    for source in sources:
        whole, listed = shapes.polygons[source], 0
        _queue(bench, 0, 0, whole.count, (0, len(blades.order)))
        if not _has_room(bench, bench.tasks[0], 0):
            return NONE
        for corner in range(whole.count):
            edge = shapes.edges[whole.first + corner]
            bench.points[corner, 0], bench.points[corner, 1] = edge.ax, edge.ay
        low, high = _bounds(bench, 0, whole.count)
        for cutter in blades.order:
            blade = blades.cutters[cutter]
            if _misses(blade, low, high) or (blade.baked_only and whole.mark == NONE):
                continue
            if _bites(shapes, source, blades, cutter, bench, 0, whole.count):
                bench.cutters[listed], listed = cutter, listed + 1
        bench.tasks[0].stop_cutter = listed
        made = _cut(shapes, source, blades, bench, made)
    return made


KERNELS = (cut_polygons,)
