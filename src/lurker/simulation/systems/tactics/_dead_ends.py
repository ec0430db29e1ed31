"""Topological thinning: peels the dead ends off a mesh, and leaves where one cannot be cornered."""

from __future__ import annotations

from lurker._jit import Bools, Ints, inline, kernel
from lurker.geometry._vectors import distance
from lurker.navigation._mesh import NONE, Mesh, left_end, right_end

_WIDE = 4.5  # metres from the middle of a polygon to its sides, in which a runner can get round
_MOST_AT_A_VERTEX = 32


@inline
def _leads_on(mesh: Mesh, kept: Bools, edge: int) -> bool:
    neighbour = mesh.edges[edge].neighbour
    return neighbour != NONE and bool(kept[neighbour])


@inline
def _ends_inside(mesh: Mesh, kept: Bools, edge: int) -> bool:
    """Whether kept polygons lie all round the vertex at which an edge ends."""
    home = mesh.edges[edge].polygon
    for _ in range(_MOST_AT_A_VERTEX):
        if not _leads_on(mesh, kept, edge):
            return False
        if mesh.edges[edge].neighbour == home:
            return True
        shape = mesh.polygons[mesh.edges[edge].neighbour]
        edge = shape.first + (mesh.edges[edge].twin - shape.first + shape.count - 1) % shape.count
    return False


@inline
def _is_a_tip(mesh: Mesh, kept: Bools, polygon: int) -> bool:
    """Whether a polygon is narrow, and taking it away would cut no loop and no way through."""
    shape, outline, open_sides, joints = mesh.polygons[polygon], 0.0, 0, 0
    for edge in range(shape.first, shape.first + shape.count):
        outline += distance(right_end(mesh.edges[edge]), left_end(mesh.edges[edge]))
        open_sides += _leads_on(mesh, kept, edge)
        joints += _ends_inside(mesh, kept, edge)
    return 2.0 * shape.size < _WIDE * outline and (open_sides == 0 or open_sides - joints == 1)


@kernel
def peel_dead_ends(mesh: Mesh, kept: Bools, queued: Bools, queue: Ints) -> None:
    """Keep the polygons that are wide, on a loop, or on the way from one such to another."""
    count = len(mesh.polygons)
    for polygon in range(count):
        kept[polygon], queued[polygon] = mesh.polygons[polygon].count > 0, True
        queue[polygon] = polygon
    head, tail = 0, count
    while head < tail:
        tip = queue[head % count]
        head, queued[tip] = head + 1, False
        if not (kept[tip] and _is_a_tip(mesh, kept, tip)):
            continue
        kept[tip], shape = False, mesh.polygons[tip]
        for edge in range(shape.first, shape.first + shape.count):
            neighbour = mesh.edges[edge].neighbour
            if _leads_on(mesh, kept, edge) and not queued[neighbour]:
                queue[tail % count], queued[neighbour] = neighbour, True
                tail += 1
