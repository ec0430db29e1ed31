"""A surface of triangles whose edges can be flipped and collapsed.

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


class Web(NamedTuple):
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
def position(web: Web, vertex: int) -> Vec2:
    return Vec2(web.vertices[vertex].x, web.vertices[vertex].y)


@kernel
def weave(web: Web) -> None:
    """Find the twins and the outline from ``origins``."""
    vertices, origins, others = web.vertices, web.origins, web.doubtful
    for edge in range(len(origins)):
        start = vertices[origins[edge]]
        others[edge], start.edge = start.edge, edge
    for edge in range(len(origins)):
        start, end = origins[edge], origins[following(edge)]
        twin = vertices[end].edge
        while twin != NONE and origins[following(twin)] != start:
            twin = others[twin]
        web.twins[edge] = twin
        if twin == NONE:
            vertices[start].after, vertices[start].successor = end, end
            vertices[end].before = start


@inline
def gather_fan(web: Web, vertex: int) -> int:
    """Put the edges that start at a vertex in ``web.fan``, and count them."""
    first = edge = int(web.vertices[vertex].edge)
    if web.vertices[vertex].after != NONE:
        while web.twins[first] != NONE:
            first = edge = following(web.twins[first])
    count = 0
    while True:
        web.fan[count] = edge
        count += 1
        edge = web.twins[preceding(edge)]
        if edge in (NONE, first):
            return count


@inline
def _pair(web: Web, edge: int, twin: int) -> None:
    """Make ``edge``, which is alive, the twin of ``twin``, which may be NONE."""
    web.twins[edge] = twin
    if twin != NONE:
        web.twins[twin] = edge


@inline
def _is_thin(web: Web, edge: int) -> bool:
    """Delaunay's test: whether the angles that face an edge add up to more than a half turn."""
    origins, twin = web.origins, web.twins[edge]
    if twin == NONE or origins[edge] == NONE:
        return False
    a, b = position(web, origins[edge]), position(web, origins[twin])
    c, d = position(web, origins[preceding(edge)]), position(web, origins[preceding(twin)])
    ca, cb, da, db = minus(a, c), minus(b, c), minus(a, d), minus(b, d)
    first, second = cross(ca, cb) * dot(db, da), dot(ca, cb) * cross(db, da)
    return first + second < -1e-9 * abs(first)


@inline
def flip(web: Web, edge: int) -> bool:
    """Swap the diagonal of two triangles, if that leaves both anticlockwise."""
    origins, twins, vertices = web.origins, web.twins, web.vertices
    twin = twins[edge]
    if twin == NONE:
        return False
    to_start, to_end = preceding(edge), preceding(twin)
    start, end, left, right = origins[edge], origins[twin], origins[to_start], origins[to_end]
    c, d = position(web, left), position(web, right)
    if side(c, position(web, start), d) <= 0 or side(d, position(web, end), c) <= 0:
        return False
    beyond_left, beyond_right = twins[to_start], twins[to_end]
    origins[edge], origins[twin] = right, left
    _pair(web, edge, beyond_right)
    _pair(web, twin, beyond_left)
    _pair(web, to_start, to_end)
    vertices[start].edge, vertices[end].edge = following(twin), following(edge)
    return True


@helper
def fatten(web: Web, count: int) -> None:
    """Flip the first ``count`` doubtful edges, and those it puts in doubt, towards Delaunay."""
    while count > 0:
        count -= 1
        edge = web.doubtful[count]
        twin = web.twins[edge]
        if _is_thin(web, edge) and flip(web, edge) and count + 4 <= len(web.doubtful):
            web.doubtful[count], web.doubtful[count + 1] = edge, following(edge)
            web.doubtful[count + 2], web.doubtful[count + 3] = twin, following(twin)
            count += 4


@inline
def can_collapse(web: Web, count: int, target: int) -> bool:
    """Whether the fan's triangles stay anticlockwise if its vertex moves on to ``target``."""
    place = position(web, target)
    for index in range(count):
        edge = web.fan[index]
        a, b = web.origins[following(edge)], web.origins[preceding(edge)]
        if a != target and b != target and side(place, position(web, a), position(web, b)) <= 0:
            return False
    return True


@helper
def collapse(web: Web, count: int, target: int, now: int) -> None:
    """Merge the fan's vertex into its neighbour ``target``, leaving its edges in doubt."""
    origins, twins = web.origins, web.twins
    gone = web.vertices[origins[web.fan[0]]]
    gone.edge = NONE
    if gone.after != NONE:
        web.vertices[gone.before].after, web.vertices[gone.after].before = gone.after, gone.before
    for index in range(count):
        origins[web.fan[index]] = target
    for index in range(count):
        edge = web.doubtful[index] = web.fan[index]
        far, back = following(edge), preceding(edge)
        web.vertices[origins[far]].touched = web.vertices[origins[back]].touched = now
        if origins[far] == target or origins[back] == target:
            one, other = twins[far], twins[back if origins[far] == target else edge]
            if one == NONE:
                one, other = other, one
            _pair(web, one, other)
            web.vertices[origins[one]].edge = one
            web.vertices[origins[following(one)]].edge = following(one)
            origins[edge] = origins[far] = origins[back] = NONE
