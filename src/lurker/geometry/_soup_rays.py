"""Raycasts through a BVH of triangles, which block from both sides."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, U8, Floats2, Ints, Quad, Record, Table, Table2, inline, kernel, quads
from lurker.geometry._bvh import WIDTH, leaf_run
from lurker.geometry._rays import FORGIVEN, Meeting, Rays, answer, ends_of, mask_of, no_meeting
from lurker.geometry._vectors import Vec3

SEAM = 1e-6
"""Metres by which each triangle is widened, so that no ray slips between neighbours."""
SIDES = ("low_x", "high_x", "low_y", "high_y", "low_z", "high_z")


class Facet(Record):
    """A triangle as four planes: its own, and one that faces inwards through each side.

    Each gives a point's distance from it as ``x * point.x + y * point.y + z * point.z + offset``.
    """

    x: float
    y: float
    z: float
    offset: float
    a_x: float
    a_y: float
    a_z: float
    a_offset: float
    b_x: float
    b_y: float
    b_z: float
    b_offset: float
    c_x: float
    c_y: float
    c_z: float
    c_offset: float
    layer: int


class Fork(Record):
    """What a ray needs of a branch of the BVH, besides its box."""

    child: I32
    layers: U8


class Surfaces(NamedTuple):
    """A 3D level as the kernel reads it. ``sides`` has a row for each of a node's ``SIDES``."""

    forks: Table2[Fork]
    sides: Floats2
    facets: Table[Facet]


@inline
def _least(a: float, b: float) -> float:
    # Unlike min(), this needs no thought for NaN, and so is one instruction.
    return a if a < b else b


@inline
def _most(a: float, b: float) -> float:
    return a if a > b else b


@inline
def _pace(distance: float) -> float:
    return 1.0 / distance if abs(distance) > 1e-30 else 1e30


@inline
def _each(value: float) -> Quad:
    return value, value, value, value


@inline
def _slab(sides: Floats2, row: int, origin: float, pace: float) -> tuple[Quad, Quad]:
    """The shares at which a ray enters and leaves four boxes, along one axis."""
    low = quads.times(quads.minus(quads.quad_at(sides, row), _each(origin)), _each(pace))
    high = quads.times(quads.minus(quads.quad_at(sides, row + 1), _each(origin)), _each(pace))
    return quads.least(low, high), quads.most(low, high)


@inline
def _entered(sides: Floats2, node: int, origin: Vec3, pace: Vec3, until: float) -> int:
    """A bit for each of a node's boxes that a ray enters."""
    enter_x, leave_x = _slab(sides, node * len(SIDES), origin.x, pace.x)
    enter_y, leave_y = _slab(sides, node * len(SIDES) + 2, origin.y, pace.y)
    enter_z, leave_z = _slab(sides, node * len(SIDES) + 4, origin.z, pace.z)
    enter = quads.most(quads.most(enter_x, enter_y), quads.most(enter_z, _each(0.0)))
    leave = quads.least(quads.least(leave_x, leave_y), quads.least(leave_z, _each(until)))
    return quads.not_above(enter, leave)


@inline
def _crossing(facet: Facet, a: Vec3, b: Vec3) -> float:
    """The share of the way from a to b at which it passes through the triangle, or else 1."""
    above_a = facet.x * a.x + facet.y * a.y + facet.z * a.z + facet.offset
    above_b = facet.x * b.x + facet.y * b.y + facet.z * b.z + facet.offset
    if _least(-_least(above_a, above_b), _most(above_a, above_b)) <= FORGIVEN:
        return 1.0
    share = above_a / (above_a - above_b)
    x, y, z = a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share
    within_a = facet.a_x * x + facet.a_y * y + facet.a_z * z + facet.a_offset
    within_b = facet.b_x * x + facet.b_y * y + facet.b_z * z + facet.b_offset
    within_c = facet.c_x * x + facet.c_y * y + facet.c_z * z + facet.c_offset
    return share if _least(_least(within_a, within_b), within_c) >= -SEAM else 1.0


@kernel
def trace_soup(surfaces: Surfaces, rays: Rays, stack: Ints) -> None:
    """Answer rays against a 3D level."""
    forks, sides, facets = surfaces
    any_will_do = len(rays.hits) == 0
    for index in range(len(rays.starts)):
        a, b = ends_of(rays, index)
        mask, met = mask_of(rays, index), no_meeting()
        pace = Vec3(_pace(b.x - a.x), _pace(b.y - a.y), _pace(b.z - a.z))
        node, waiting = 0, 0
        while node >= 0:
            entered = _entered(sides, node, a, pace, met.share)
            # Every branch is written, and kept only if entered: a guess gone wrong costs more.
            for slot in range(WIDTH):
                fork = forks[node, slot]
                stack[waiting] = fork.child
                waiting += (entered >> slot) & (fork.layers & mask != 0)
            node = -1
            while waiting > 0:
                waiting -= 1
                child = stack[waiting]
                if child > 0:
                    node = child
                    break
                first, stop = leaf_run(child)
                for row in range(first, stop):
                    facet = facets[row]
                    share = _crossing(facet, a, b)
                    if share < met.share and facet.layer & mask:
                        met = Meeting(share, facet.layer, Vec3(facet.x, facet.y, facet.z))
                if any_will_do and met.layer:
                    break
        rays.clear[index] = True
        if met.layer:
            answer(rays, index, met)
