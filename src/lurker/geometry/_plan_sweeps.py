"""Circle casts through a 2D level's walls, doors and obstacles."""

from __future__ import annotations

from lurker._jit import Floats2, Table, helper, inline, kernel
from lurker.geometry._layers import WALL
from lurker.geometry._plan_rays import Lattice, Walls, layers_at, squares_between
from lurker.geometry._prisms import Prism
from lurker.geometry._space import ZERO, sub, unit
from lurker.geometry._sweeps import NO_PRISM, Ball, Contact, cast_prisms
from lurker.geometry._unit_sphere import Touch, touch_edge
from lurker.geometry._vectors import Vec2, Vec3


@inline
def _columns(lattice: Lattice, a: Vec3, b: Vec3, radius: float, count: int) -> tuple[int, int]:
    left, right = min(a.x, b.x) - radius - lattice.x, max(a.x, b.x) + radius - lattice.x
    return squares_between(left / lattice.step_x, right / lattice.step_x, count)


@helper
def _rows(
    lattice: Lattice, a: Vec3, b: Vec3, radius: float, column: int, count: int
) -> tuple[int, int]:
    """The rows of a column that the circle may touch on its way."""
    pace = 1.0 / (b.x - a.x) if abs(b.x - a.x) > 1e-30 else 1e30
    middle = lattice.x + (column + 0.5) * lattice.step_x - a.x
    half = 0.5 * abs(lattice.step_x) + radius
    one = a.y + (b.y - a.y) * min(max((middle - half) * pace, 0.0), 1.0)
    other = a.y + (b.y - a.y) * min(max((middle + half) * pace, 0.0), 1.0)
    low, high = min(one, other) - radius - lattice.y, max(one, other) + radius - lattice.y
    return squares_between(low / lattice.step_y, high / lattice.step_y, count)


@inline
def _shrunk(x: float, y: float, origin: Vec3, radius: float) -> Vec3:
    return Vec3((x - origin.x) / radius, (y - origin.y) / radius, 0.0)


@helper
def _touch_cells(walls: Walls, a: Vec3, b: Vec3, radius: float, best: Touch) -> Touch:
    lattice, move = walls.cell_lattice, _shrunk(b.x, b.y, a, radius)
    left, right = _columns(lattice, a, b, radius, walls.solid.shape[1])
    for column in range(left, right):
        first, stop = _rows(lattice, a, b, radius, column, walls.solid.shape[0])
        for row in range(first, stop):
            if walls.solid[row, column]:
                x, y = lattice.x + column * lattice.step_x, lattice.y + row * lattice.step_y
                p = _shrunk(x, y, a, radius)
                r = _shrunk(x + lattice.step_x, y + lattice.step_y, a, radius)
                q, s = Vec3(r.x, p.y, 0.0), Vec3(p.x, r.y, 0.0)
                best = touch_edge(q, r, move, touch_edge(p, q, move, best))
                best = touch_edge(s, p, move, touch_edge(r, s, move, best))
    return best


@helper
def cast_walls(walls: Walls, a: Vec3, b: Vec3, radius: float, mask: int) -> Contact:
    """The first wall of the layers in ``mask`` that a circle meets. In one, that is at share 0."""
    buried = layers_at(walls, Vec2(a.x, a.y)) & mask
    if buried:
        return Contact(0.0, buried & -buried, unit(sub(a, b)), NO_PRISM)
    lattice, move = walls.bucket_lattice, _shrunk(b.x, b.y, a, radius)
    best = Touch(1.0, ZERO)
    if mask & WALL:
        best = _touch_cells(walls, a, b, radius, best)
    layer = WALL if best.share < 1.0 else 0
    left, right = _columns(lattice, a, b, radius, walls.buckets.shape[1])
    for column in range(left, right):
        first, stop = _rows(lattice, a, b, radius, column, walls.buckets.shape[0])
        for row in range(first, stop):
            bucket = walls.buckets[row, column]
            for index in range(bucket.first, bucket.stop):
                edge = walls.edges[index]
                if edge.layer & mask:
                    p = _shrunk(edge.ax, edge.ay, a, radius)
                    touch = touch_edge(p, _shrunk(edge.bx, edge.by, a, radius), move, best)
                    if touch.share < best.share:
                        best, layer = touch, edge.layer
    return Contact(best.share, layer, unit(best.normal), NO_PRISM)


@kernel
def cast_in_plan(
    walls: Walls, prisms: Table[Prism], corners: Floats2, a: Vec3, b: Vec3, radius: float, mask: int
) -> Contact:
    """The first wall or prism that a circle meets as it moves from a to b."""
    a, b = Vec3(a.x, a.y, 0.0), Vec3(b.x, b.y, 0.0)
    wall = cast_walls(walls, a, b, radius, mask)
    prism = cast_prisms(prisms, corners, a, b, Ball(radius, radius), mask)
    return prism if prism.share < wall.share else wall
