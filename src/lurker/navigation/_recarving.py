"""Carving again only the regions that an edit can have changed.

Carving first halves a large polygon along fixed lines. Where a cutter that the edit left alone
calls for a halving, the polygon was halved there before too, and a half that the edit misses keeps
its pieces. So an edit costs about the same however many obstacles share its polygon.
"""

from __future__ import annotations

from lurker._jit import Floats2, Ints, Record, Table, helper, inline, kernel
from lurker.geometry._clipping import box_of, clip, other_half
from lurker.geometry._vectors import Vec2
from lurker.navigation._carving import (
    CarvingScratch,
    Task,
    carve,
    halving_line,
    has_room,
    misses,
    overlaps,
    queue_task,
    widest_piece,
)
from lurker.navigation._cutters import Cutter, CutterTables
from lurker.navigation._index import gather
from lurker.navigation._mesh import NONE, Mesh, column_at, row_at

_ROUNDING = 1e-12  # metres


class Region(Record):
    """A box within which the pieces of one source were carved again."""

    west: float
    south: float
    east: float
    north: float
    source: int


@inline
def _is_edited(boxes: Floats2, low: Vec2, high: Vec2) -> bool:
    """Whether any of the edit's boxes (west, south, east, north) meets another."""
    for box in range(len(boxes)):
        across = boxes[box, 0] <= high.x and boxes[box, 2] >= low.x
        if across and boxes[box, 1] <= high.y and boxes[box, 3] >= low.y:
            return True
    return False


@inline
def _may_be_new(boxes: Floats2, shape: Cutter) -> bool:
    middle = Vec2((shape.west + shape.east) / 2.0, (shape.south + shape.north) / 2.0)
    return _is_edited(boxes, middle, middle)


@helper
def _copy_corners(shapes: Mesh, source: int, points: Floats2, to: int) -> int:
    whole = shapes.polygons[source]
    for corner in range(whole.count):
        edge = shapes.edges[whole.first + corner]
        points[to + corner, 0], points[to + corner, 1] = edge.ax, edge.ay
    return whole.count


@helper
def _cuts_source(
    shapes: Mesh, source: int, tables: CutterTables, cutter: int, points: Floats2, top: int
) -> bool:
    """Whether a cutter affects the whole polygon at all. Rows from ``top`` on are free."""
    if tables.cutters[cutter].baked_only and shapes.polygons[source].mark == NONE:
        return False
    count = _copy_corners(shapes, source, points, top)
    return overlaps(shapes, source, tables, cutter, points, top, count)


@inline
def _keep_near(tables: CutterTables, cutters: Ints, task: Task, low: Vec2, high: Vec2) -> None:
    """Give a task a new run of cutters: those that reach its box."""
    start = stop = task.stop_cutter + 0
    for row in range(task.first_cutter, task.stop_cutter):
        cutters[stop] = cutters[row]
        stop += not misses(tables.cutters[cutters[row]], low, high)
    task.first_cutter, task.stop_cutter = start, stop


@inline
def _was_halved(
    shapes: Mesh,
    source: int,
    tables: CutterTables,
    scratch: CarvingScratch,
    task: Task,
    size: float,
    boxes: Floats2,
) -> bool:
    """Whether a task ``size`` across is too wide for a cutter that was there before the edit."""
    for cutter in scratch.cutters[task.first_cutter : task.stop_cutter]:
        if (
            size > widest_piece(tables, cutter, scratch.points, task)
            and not _may_be_new(boxes, tables.cutters[cutter])
            and _cuts_source(
                shapes, source, tables, cutter, scratch.points, task.first + task.count
            )
        ):
            return True
    return False


@inline
def _drop_idle_cutters(
    shapes: Mesh, source: int, tables: CutterTables, scratch: CarvingScratch, task: Task
) -> None:
    stop = task.first_cutter + 0
    for cutter in scratch.cutters[task.first_cutter : task.stop_cutter]:
        if _cuts_source(shapes, source, tables, cutter, scratch.points, task.first + task.count):
            scratch.cutters[stop], stop = cutter, stop + 1
    task.stop_cutter = stop


@kernel
def recarve(
    shapes: Mesh,
    sources: Ints,
    tables: CutterTables,
    boxes: Floats2,
    scratch: CarvingScratch,
    regions: Table[Region],
    made: int,
) -> tuple[int, int]:
    """Add to the ``made`` pieces those of some polygons that edits in ``boxes`` may have changed.

    Returns the number of pieces, or NONE if the scratch is too small, and the number of regions.
    """
    noted = 0
    if len(tables.order) >= len(scratch.cutters):
        return NONE, 0
    for row in range(len(tables.order)):
        scratch.cutters[row] = tables.order[row]
    for source in sources:
        corners = shapes.polygons[source].count
        size = queue_task(scratch, 0, 0, corners, (0, len(tables.order)))
        if not has_room(scratch, scratch.tasks[0], 0, corners):
            return NONE, 0
        _copy_corners(shapes, source, scratch.points, 0)
        while size:
            size -= 1
            task = scratch.tasks[size]
            first, count = task.first + 0, task.count + 0
            low, high = box_of(scratch.points, first, count)
            if not _is_edited(boxes, low, high):
                continue
            if made == NONE or noted == len(regions) or not has_room(scratch, task, size, corners):
                return NONE, 0
            _keep_near(tables, scratch.cutters, task, low, high)
            across = max(high.x - low.x, high.y - low.y)
            if _was_halved(shapes, source, tables, scratch, task, across, boxes):
                line, top = halving_line(low, high), first + count
                cutters = task.first_cutter + 0, task.stop_cutter + 0
                for half in (line, other_half(line)):
                    kept = clip(scratch.points, first, count, half, top)
                    size, top = queue_task(scratch, size, top, kept, cutters), top + kept
            else:
                region, noted = regions[noted], noted + 1
                region.west, region.south, region.east, region.north = low.x, low.y, high.x, high.y
                region.source = source
                _drop_idle_cutters(shapes, source, tables, scratch, task)
                made = carve(shapes, source, tables, scratch, size, made)
    return made, noted


@inline
def _lies_in(mesh: Mesh, polygon: int, region: Region) -> bool:
    shape, x, y = mesh.polygons[polygon], 0.0, 0.0
    if shape.source != region.source:
        return False
    for edge in range(shape.first, shape.first + shape.count):
        x, y = x + mesh.edges[edge].ax, y + mesh.edges[edge].ay
    x, y = x / shape.count, y / shape.count
    return max(region.west - x, x - region.east, region.south - y, y - region.north) <= _ROUNDING


@kernel
def pieces_in(mesh: Mesh, regions: Table[Region], seen: Ints, near: Ints, found: Ints) -> int:
    """List the polygons that the mesh now has in some regions."""
    grid, total = mesh.grid, 0
    for number in range(len(regions)):
        region, count = regions[number], 0
        west, east = column_at(grid, region.west), column_at(grid, region.east) + 1
        for row in range(row_at(grid, region.south), row_at(grid, region.north) + 1):
            first = row * grid.columns
            count = gather(mesh, first + west, first + east, seen, near, count)
        for polygon in near[:count]:
            seen[polygon] = 0
            if _lies_in(mesh, polygon, region):
                found[total], total = polygon, total + 1
    return total


KERNELS = (recarve, pieces_in)
