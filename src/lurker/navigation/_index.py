"""The spatial index: a uniform grid that lists the polygons in each cell, and follows edits."""

from __future__ import annotations

import math

from lurker._jit import Ints, helper, inline
from lurker.navigation._mesh import NONE, Mesh, column_at, row_at

# A polygon is listed in every cell that it comes this near, so that rounding cannot hide it.
_MARGIN = 1e-5


@inline
def rows_of(mesh: Mesh, polygon: int) -> tuple[int, int]:
    """The range of rows of cells that a polygon covers."""
    shape, low, high = mesh.polygons[polygon], math.inf, -math.inf
    for edge in range(shape.first, shape.first + shape.count):
        low, high = min(low, mesh.edges[edge].ay), max(high, mesh.edges[edge].ay)
    return row_at(mesh.grid, low - _MARGIN), row_at(mesh.grid, high + _MARGIN) + 1


@helper
def cells_of(mesh: Mesh, polygon: int, row: int) -> tuple[int, int]:
    """The range of cells that a polygon covers in one row."""
    grid, shape, low, high = mesh.grid, mesh.polygons[polygon], math.inf, -math.inf
    bottom = grid.y + row * grid.cell - 2.0 * _MARGIN
    top = bottom + grid.cell + 4.0 * _MARGIN
    for number in range(shape.first, shape.first + shape.count):
        edge = mesh.edges[number]
        if min(edge.ay, edge.by) <= top and max(edge.ay, edge.by) >= bottom:
            a, b = edge.ax, edge.bx
            if edge.ay != edge.by:
                lean = (edge.bx - edge.ax) / (edge.by - edge.ay)
                a += lean * (min(max(edge.ay, bottom), top) - edge.ay)
                b += lean * (min(max(edge.by, bottom), top) - edge.by)
            low, high = min(low, a, b), max(high, a, b)
    first = row * grid.columns
    return first + column_at(grid, low - _MARGIN), first + column_at(grid, high + _MARGIN) + 1


@helper
def gather(mesh: Mesh, first: int, stop: int, seen: Ints, found: Ints, count: int) -> int:
    """Add to ``found`` the polygons of a run of cells that are not yet ``seen``."""
    for cell in range(first, stop):
        entry = cell
        while entry != NONE and mesh.entries[entry].polygon != NONE:
            polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
            if not seen[polygon]:
                seen[polygon], found[count], count = 1, polygon, count + 1
    return count


@helper
def entries_needed(mesh: Mesh, polygon: int) -> int:
    """The most spare entries that ``enlist`` takes for a polygon."""
    count, (low, high) = 0, rows_of(mesh, polygon)
    for row in range(low, high):
        first, stop = cells_of(mesh, polygon, row)
        count += stop - first
    return count


@helper
def enlist(mesh: Mesh, polygon: int, spare: int) -> int:
    """List a polygon. ``spare`` heads a chain of unused entries; its new head is returned."""
    low, high = rows_of(mesh, polygon)
    for row in range(low, high):
        first, stop = cells_of(mesh, polygon, row)
        for cell in range(first, stop):
            head = mesh.entries[cell]
            if head.polygon != NONE:
                moved = mesh.entries[spare]
                following = moved.next
                moved.polygon, moved.next = head.polygon, head.next
                head.next, spare = spare, following
            head.polygon = polygon
    return spare


@helper
def delist(mesh: Mesh, polygon: int, spare: int) -> int:
    """Undo ``enlist``, while the polygon still has its shape."""
    low, high = rows_of(mesh, polygon)
    for row in range(low, high):
        first, stop = cells_of(mesh, polygon, row)
        for cell in range(first, stop):
            head, entry = mesh.entries[cell], cell
            while entry != NONE and mesh.entries[entry].polygon != polygon:
                entry = mesh.entries[entry].next
            if entry == NONE:
                continue
            # The head's polygon takes its place, and the second entry becomes the head.
            mesh.entries[entry].polygon, second = head.polygon, head.next
            if second == NONE:
                head.polygon = NONE
            else:
                freed = mesh.entries[second]
                head.polygon, head.next = freed.polygon, freed.next
                freed.polygon, freed.next, spare = NONE, spare, second
    return spare
