"""Stitching: putting new polygons in place of old ones, and joining them to their neighbours.

A polygon's sides are split, at seams, wherever its neighbour changes. Stitching a polygon undoes
its seams, finds the sides that lie along each of its own, and splits it anew.
"""

from __future__ import annotations

from lurker._jit import Floats2, Ints, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, between, distance, dot, minus, nearest_share, side
from lurker.navigation._free_list import Bounds, FreeList, free_edges, give_edges
from lurker.navigation._index import cells_of, delist, enlist, entries_needed, gather, rows_of
from lurker.navigation._islands import unite
from lurker.navigation._locate import ground_height
from lurker.navigation._mesh import (
    NONE,
    TOUCH,
    Edge,
    Mesh,
    Polygon,
    column_at,
    left_end,
    right_end,
    row_at,
)

_IN_LINE = 1e-8
# Square metres, as a cross product. Sides under 10 km long that are in line are well within it.
_ROUGHLY_IN_LINE = 1e-3


@inline
def _enqueue(free_list: FreeList, polygon: int) -> None:
    if free_list.place[polygon] == 0:
        free_list.queue[free_list.ledger[0].queued] = polygon
        free_list.ledger[0].queued += 1
        free_list.place[polygon] = free_list.ledger[0].queued


@inline
def _detach(mesh: Mesh, free_list: FreeList, polygon: int, requeue: bool) -> None:
    """Make walls of the edges that lead to a polygon."""
    shape = mesh.polygons[polygon]
    for number in range(shape.first, shape.first + shape.count):
        edge = mesh.edges[number]
        if edge.twin != NONE:
            mesh.edges[edge.twin].neighbour = mesh.edges[edge.twin].twin = NONE
            if requeue:
                _enqueue(free_list, edge.neighbour)
                unite(free_list.groups, polygon, edge.neighbour)


@kernel
def swap_polygons(
    mesh: Mesh, free_list: FreeList, baked: int, old: Ints, pieces: Mesh, new: Ints, rows: Ints
) -> int:
    """Retire the ``old`` polygons, and put the ``new`` pieces in ``rows``, ready to be stitched.

    If the index lacks room, nothing is done and the number of entries wanted is returned.
    """
    ledger, wanted = free_list.ledger[0], 0
    for piece in new:
        wanted += entries_needed(pieces, piece)
    spare = ledger.spare_entry
    for _ in range(wanted):
        if spare == NONE:
            return wanted
        spare = mesh.entries[spare].next
    for polygon in old:
        _detach(mesh, free_list, polygon, True)
        ledger.spare_entry = delist(mesh, polygon, ledger.spare_entry)
        free_edges(mesh, free_list, baked, mesh.polygons[polygon])
    for number in range(len(new)):
        piece, polygon = pieces.polygons[new[number]], rows[number]
        mesh.polygons[polygon] = piece
        give_edges(mesh, free_list, polygon, pieces.edges[piece.first : piece.first + piece.count])
        ledger.spare_entry = enlist(mesh, polygon, ledger.spare_entry)
        _enqueue(free_list, polygon)
    return 0


@kernel
def polygons_near(mesh: Mesh, boxes: Floats2, seen: Ints, found: Ints) -> int:
    """List the polygons that share a cell with any box (west, south, east, north)."""
    grid, count = mesh.grid, 0
    for box in range(len(boxes)):
        west, east = column_at(grid, boxes[box, 0]), column_at(grid, boxes[box, 2]) + 1
        for row in range(row_at(grid, boxes[box, 1]), row_at(grid, boxes[box, 3]) + 1):
            first = row * grid.columns
            count = gather(mesh, first + west, first + east, seen, found, count)
    for number in range(count):
        seen[found[number]] = 0
    return count


@inline
def _side_stop(mesh: Mesh, shape: Polygon, edge: int) -> int:
    """The row after the last edge of the side that starts with ``edge``."""
    edge += 1
    while edge < shape.first + shape.count and mesh.edges[edge].seam:
        edge += 1
    return edge


@inline
def _in_line(a: Vec2, b: Vec2, c: Vec2, d: Vec2) -> bool:
    """Whether two sides lie in one line, judged by the longer, whose direction is the surer."""
    if distance(a, b) < distance(c, d):
        a, b, c, d = c, d, a, b
    return max(abs(side(a, b, c)), abs(side(a, b, d))) <= _IN_LINE * distance(a, b)


@inline
def _may_join(baked: Mesh, source: int, other: int, point: Vec2) -> bool:
    """Pieces of two baked polygons join only where those did, or storeys would run together."""
    if source == other or max(source, other) >= len(baked.polygons):
        return True
    shape = baked.polygons[source]
    for number in range(shape.first, shape.first + shape.count):
        if baked.edges[number].neighbour == other:
            a, b = right_end(baked.edges[number]), left_end(baked.edges[number])
            if distance(point, between(a, b, nearest_share(a, b, point))) <= TOUCH:
                return True
    return False


@inline
def _is_a_step(mesh: Mesh, baked: Mesh, one: int, other: int, point: Vec2) -> bool:
    """A patch joins only the ground that is about level with it."""
    patch = mesh.polygons[one if mesh.polygons[one].source >= len(baked.polygons) else other]
    if patch.source < len(baked.polygons):
        return True
    return abs(ground_height(mesh, one, point) - ground_height(mesh, other, point)) <= patch.step


@inline
def _find_contacts(
    mesh: Mesh, baked: Mesh, free_list: FreeList, sides: int, polygon: int, a: Vec2, b: Vec2
) -> int:
    """List, in order, what lies along the side from a to b. NONE if the list is too short."""
    count, length, line = 0, distance(a, b), minus(b, a)
    for number in range(sides):
        other = free_list.sides[number]
        c, d = Vec2(other.ax, other.ay), Vec2(other.bx, other.by)
        # Nearly all fail this, which needs no division.
        if max(abs(side(a, b, c)), abs(side(a, b, d))) > _ROUGHLY_IN_LINE:
            continue
        start = max(dot(minus(d, a), line) / length, 0.0)
        stop = min(dot(minus(c, a), line) / length, length)
        if stop - start <= TOUCH or not _in_line(a, b, c, d):
            continue
        middle, source = between(a, b, (start + stop) / 2.0 / length), mesh.polygons[polygon].source
        if not _may_join(baked, source, mesh.polygons[other.polygon].source, middle):
            continue
        if not _is_a_step(mesh, baked, polygon, other.polygon + 0, middle):
            continue
        if count == len(free_list.contacts):
            return NONE
        place, count = count, count + 1
        while place > 0 and free_list.contacts[place - 1].start > start:
            free_list.contacts[place], place = free_list.contacts[place - 1], place - 1
        contact = free_list.contacts[place]
        contact.start, contact.stop, contact.neighbour = start, stop, other.polygon
        contact.start_x, contact.start_y, contact.stop_x, contact.stop_y = d.x, d.y, c.x, c.y
    return count


@helper
def _split_last(draft: Table[Edge], count: int, at: Vec2) -> int:
    """Cut the last edge of a draft in two at a point. The new one is a wall."""
    edge, rest = draft[count - 1], draft[count]
    height = edge.az + (edge.bz - edge.az) * nearest_share(right_end(edge), left_end(edge), at)
    draft[count] = edge
    edge.bx, edge.by, edge.bz = rest.ax, rest.ay, rest.az = at.x, at.y, height
    rest.seam, rest.neighbour = True, NONE
    return count + 1


@helper
def _measure(edges: Table[Edge], box: Bounds) -> None:
    box.west, box.south = box.east, box.north = right_end(edges[0])
    for number in range(1, len(edges)):
        x, y = right_end(edges[number])
        box.west, box.east = min(box.west, x), max(box.east, x)
        box.south, box.north = min(box.south, y), max(box.north, y)


@inline
def _bounds(mesh: Mesh, free_list: FreeList, polygon: int) -> tuple[Vec2, Vec2]:
    shape, box = mesh.polygons[polygon], free_list.bounds[polygon]
    if not box.known or box.mark != shape.mark:
        _measure(mesh.edges[shape.first : shape.first + shape.count], box)
        box.known, box.mark = True, shape.mark
    return Vec2(box.west, box.south), Vec2(box.east, box.north)


@inline
def _list_sides(mesh: Mesh, free_list: FreeList, near: int, polygon: int) -> int:
    """List the sides of those near a polygon that touch its box. NONE if the list is too short."""
    (low, high), kept = _bounds(mesh, free_list, polygon), 0
    for other in free_list.near[:near]:
        free_list.seen[other], free_list.near[kept] = 0, other
        least, most = _bounds(mesh, free_list, other)
        gap = max(least.x - high.x, low.x - most.x, least.y - high.y, low.y - most.y)
        kept += (gap <= TOUCH) & (other != polygon)
    count, room = 0, len(free_list.sides) - 1
    for other in free_list.near[:kept]:
        shape = mesh.polygons[other]
        edge = shape.first + 0
        while edge < shape.first + shape.count:
            c, edge = right_end(mesh.edges[edge]), _side_stop(mesh, shape, edge)
            d, row = left_end(mesh.edges[edge - 1]), free_list.sides[min(count, room)]
            row.ax, row.ay, row.bx, row.by, row.polygon = c.x, c.y, d.x, d.y, other
            across = max(min(c.x, d.x) - high.x, low.x - max(c.x, d.x))
            count += max(across, min(c.y, d.y) - high.y, low.y - max(c.y, d.y)) <= TOUCH
    return count if count <= room else NONE


@inline
def _draft_edges(mesh: Mesh, baked: Mesh, free_list: FreeList, polygon: int) -> int:
    """Work out a polygon's edges and their neighbours. NONE if the scratch is too small."""
    near, (low, high), shape = 0, rows_of(mesh, polygon), mesh.polygons[polygon]
    for row in range(low, high):
        first_cell, stop_cell = cells_of(mesh, polygon, row)
        near = gather(mesh, first_cell, stop_cell, free_list.seen, free_list.near, near)
    sides = _list_sides(mesh, free_list, near, polygon)
    if sides == NONE:
        return NONE

    count, number = 0, shape.first + 0
    while number < shape.first + shape.count:
        first, number = mesh.edges[number], _side_stop(mesh, shape, number)
        last = mesh.edges[number - 1]
        a, b = right_end(first), left_end(last)
        contacts, reached = _find_contacts(mesh, baked, free_list, sides, polygon, a, b), 0.0
        if contacts == NONE or count + 2 * contacts + 1 > len(free_list.draft):
            return NONE
        free_list.draft[count] = first
        edge, count = free_list.draft[count], count + 1
        edge.bx, edge.by, edge.bz, edge.neighbour, edge.twin = last.bx, last.by, last.bz, NONE, NONE
        for index in range(contacts):
            contact = free_list.contacts[index]
            if contact.stop > reached + TOUCH:
                if contact.start > reached + TOUCH:
                    count = _split_last(
                        free_list.draft, count, Vec2(contact.start_x, contact.start_y)
                    )
                free_list.draft[count - 1].neighbour, reached = contact.neighbour, contact.stop
                if contact.stop < distance(a, b) - TOUCH:
                    count = _split_last(
                        free_list.draft, count, Vec2(contact.stop_x, contact.stop_y)
                    )
    return count


@inline
def _pair(mesh: Mesh, number: int) -> None:
    """Find an edge's twin in the neighbour that it names. With none, it is a wall."""
    edge = mesh.edges[number]
    shape, best, least = mesh.polygons[edge.neighbour], NONE, 8.0 * TOUCH
    for other in range(shape.first, shape.first + shape.count):
        twin = mesh.edges[other]
        if abs(edge.ax - twin.bx) + abs(edge.ay - twin.by) > 16.0 * TOUCH:
            continue
        miss = distance(right_end(edge), left_end(twin)) + distance(left_end(edge), right_end(twin))
        if twin.twin == NONE and miss < least:
            best, least = other, miss
    if best == NONE:
        edge.neighbour = NONE
    else:
        edge.twin, mesh.edges[best].twin, mesh.edges[best].neighbour = best, number, edge.polygon


@kernel
def stitch(mesh: Mesh, baked: Mesh, free_list: FreeList, revision: int) -> int:
    """Stitch the queue, and the neighbours of polygons born at this revision.

    Returns 0 when done. Otherwise call it again, with that many unused edges or, for NONE, with
    more scratch.
    """
    ledger = free_list.ledger[0]
    while ledger.stitched < ledger.queued:
        polygon = free_list.queue[ledger.stitched]
        shape = mesh.polygons[polygon]
        if shape.count:
            count = _draft_edges(mesh, baked, free_list, polygon)
            if count == NONE:
                return NONE
            if ledger.edges + 2 * count > len(mesh.edges):
                return 2 * count
            _detach(mesh, free_list, polygon, False)
            free_edges(mesh, free_list, len(baked.edges), shape)
            give_edges(mesh, free_list, polygon, free_list.draft[:count])
            for number in range(count if shape.born == revision else 0):
                if free_list.draft[number].neighbour != NONE:
                    _enqueue(free_list, free_list.draft[number].neighbour)
        ledger.stitched += 1
    for polygon in free_list.queue[: ledger.queued]:
        shape = mesh.polygons[polygon]
        for number in range(shape.first, shape.first + shape.count):
            if mesh.edges[number].neighbour != NONE and mesh.edges[number].twin == NONE:
                _pair(mesh, number)
    return 0


KERNELS = (swap_polygons, polygons_near, stitch)
