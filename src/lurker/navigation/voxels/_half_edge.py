"""A half-edge mesh of triangles, with edge flips and edge collapses.

Triangle t has half-edges 3t to 3t + 2, anticlockwise. Every change is local and keeps all the
triangles anticlockwise, so the surface may pass over itself, as storeys do.
"""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Ints, Record, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, cross, dot, minus, side
from lurker.navigation._mesh import NONE


class Vertex(Record):
    """``before`` and ``after`` are neighbours on the outline, which has the ground on its left."""

    x: float
    y: float
    z: float  # near enough to tell the storey
    edge: I32  # one that starts here; NONE once the vertex is gone
    before: I32  # NONE away from the outline
    after: I32
    successor: I32  # what ``after`` was at first
    last: I32  # it stands for the first outline's vertices from itself to this one
    touched: I32  # the last round in which a triangle here changed


class HalfEdgeMesh(NamedTuple):
    """``origins`` is NONE for the edges of a triangle that is gone, ``twins`` on the outline."""

    vertices: Table[Vertex]
    origins: Ints
    twins: Ints
    fan: Ints  # scratch: the edges that start at one vertex
    doubtful: Ints  # scratch: edges that may need flipping


@inline
def following(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@inline
def preceding(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


@inline
def position(mesh: HalfEdgeMesh, vertex: int) -> Vec2:
    return Vec2(mesh.vertices[vertex].x, mesh.vertices[vertex].y)


@kernel
def link_twins(mesh: HalfEdgeMesh) -> None:
    """Find the twins and the outline from ``origins``."""
    vertices, origins, others = mesh.vertices, mesh.origins, mesh.doubtful
    for edge in range(len(origins)):
        start = vertices[origins[edge]]
        others[edge], start.edge = start.edge, edge
    for edge in range(len(origins)):
        start, end = origins[edge], origins[following(edge)]
        twin = vertices[end].edge
        while twin != NONE and origins[following(twin)] != start:
            twin = others[twin]
        mesh.twins[edge] = twin
        if twin == NONE:
            vertices[start].after, vertices[start].successor = end, end
            vertices[end].before = start


@inline
def gather_fan(mesh: HalfEdgeMesh, vertex: int) -> int:
    """Put the edges that start at a vertex in ``mesh.fan``, and count them."""
    first = edge = int(mesh.vertices[vertex].edge)
    if mesh.vertices[vertex].after != NONE:
        while mesh.twins[first] != NONE:
            first = edge = following(mesh.twins[first])
    count = 0
    while True:
        mesh.fan[count] = edge
        count += 1
        edge = mesh.twins[preceding(edge)]
        if edge in (NONE, first):
            return count


@inline
def _pair(mesh: HalfEdgeMesh, edge: int, twin: int) -> None:
    """Make ``edge``, which is alive, the twin of ``twin``, which may be NONE."""
    mesh.twins[edge] = twin
    if twin != NONE:
        mesh.twins[twin] = edge


@inline
def _is_thin(mesh: HalfEdgeMesh, edge: int) -> bool:
    """Delaunay's test: whether the angles that face an edge add up to more than a half turn."""
    origins, twin = mesh.origins, mesh.twins[edge]
    if twin == NONE or origins[edge] == NONE:
        return False
    a, b = position(mesh, origins[edge]), position(mesh, origins[twin])
    c, d = position(mesh, origins[preceding(edge)]), position(mesh, origins[preceding(twin)])
    ca, cb, da, db = minus(a, c), minus(b, c), minus(a, d), minus(b, d)
    first, second = cross(ca, cb) * dot(db, da), dot(ca, cb) * cross(db, da)
    return first + second < -1e-9 * abs(first)


@inline
def flip(mesh: HalfEdgeMesh, edge: int) -> bool:
    """Swap the diagonal of two triangles, if that leaves both anticlockwise."""
    origins, twins, vertices = mesh.origins, mesh.twins, mesh.vertices
    twin = twins[edge]
    if twin == NONE:
        return False
    to_start, to_end = preceding(edge), preceding(twin)
    start, end, left, right = origins[edge], origins[twin], origins[to_start], origins[to_end]
    c, d = position(mesh, left), position(mesh, right)
    if side(c, position(mesh, start), d) <= 0 or side(d, position(mesh, end), c) <= 0:
        return False
    beyond_left, beyond_right = twins[to_start], twins[to_end]
    origins[edge], origins[twin] = right, left
    _pair(mesh, edge, beyond_right)
    _pair(mesh, twin, beyond_left)
    _pair(mesh, to_start, to_end)
    vertices[start].edge, vertices[end].edge = following(twin), following(edge)
    return True


@helper
def make_delaunay(mesh: HalfEdgeMesh, count: int) -> None:
    """Lawson's flips, from the first ``count`` doubtful edges to those that they put in doubt."""
    while count > 0:
        count -= 1
        edge = mesh.doubtful[count]
        twin = mesh.twins[edge]
        if _is_thin(mesh, edge) and flip(mesh, edge) and count + 4 <= len(mesh.doubtful):
            mesh.doubtful[count], mesh.doubtful[count + 1] = edge, following(edge)
            mesh.doubtful[count + 2], mesh.doubtful[count + 3] = twin, following(twin)
            count += 4


@inline
def can_collapse(mesh: HalfEdgeMesh, count: int, target: int) -> bool:
    """Whether the fan's triangles stay anticlockwise if its vertex moves on to ``target``."""
    place = position(mesh, target)
    for index in range(count):
        edge = mesh.fan[index]
        a, b = mesh.origins[following(edge)], mesh.origins[preceding(edge)]
        if a != target and b != target and side(place, position(mesh, a), position(mesh, b)) <= 0:
            return False
    return True


@helper
def collapse(mesh: HalfEdgeMesh, count: int, target: int, now: int) -> None:
    """Merge the fan's vertex into its neighbour ``target``, leaving its edges in doubt."""
    origins, twins = mesh.origins, mesh.twins
    gone = mesh.vertices[origins[mesh.fan[0]]]
    gone.edge = NONE
    if gone.after != NONE:
        mesh.vertices[gone.before].after, mesh.vertices[gone.after].before = gone.after, gone.before
    for index in range(count):
        origins[mesh.fan[index]] = target
    for index in range(count):
        edge = mesh.doubtful[index] = mesh.fan[index]
        far, back = following(edge), preceding(edge)
        mesh.vertices[origins[far]].touched = mesh.vertices[origins[back]].touched = now
        if origins[far] == target or origins[back] == target:
            one, other = twins[far], twins[back if origins[far] == target else edge]
            if one == NONE:
                one, other = other, one
            _pair(mesh, one, other)
            mesh.vertices[origins[one]].edge = one
            mesh.vertices[origins[following(one)]].edge = following(one)
            origins[edge] = origins[far] = origins[back] = NONE
