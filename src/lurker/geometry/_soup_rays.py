"""Rays through triangles, which block from both sides."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Ints, Record, Table, Table2, inline, kernel
from lurker.geometry._rays import FORGIVEN, Meeting, Rays, answer, ends_of, mask_of, no_meeting
from lurker.geometry._tree import WIDTH, Branch
from lurker.geometry._vectors import Vec3

SEAM = 1e-6
"""Metres by which each triangle is widened, so that no ray slips between neighbours."""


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


class Surfaces(NamedTuple):
    """A 3D level as the kernel reads it."""

    nodes: Table2[Branch]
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
def _enters(box: Branch, origin: Vec3, pace: Vec3, until: float) -> bool:
    x0, x1 = (box.low_x - origin.x) * pace.x, (box.high_x - origin.x) * pace.x
    y0, y1 = (box.low_y - origin.y) * pace.y, (box.high_y - origin.y) * pace.y
    z0, z1 = (box.low_z - origin.z) * pace.z, (box.high_z - origin.z) * pace.z
    enter = _most(_most(_least(x0, x1), _least(y0, y1)), _most(_least(z0, z1), 0.0))
    leave = _least(_least(_most(x0, x1), _most(y0, y1)), _least(_most(z0, z1), until))
    return enter <= leave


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
    """Answer rays against a 3D level. The stack holds branches, as ``node * WIDTH + slot``."""
    nodes, facets = surfaces
    any_will_do = len(rays.hits) == 0
    for index in range(len(rays.starts)):
        a, b = ends_of(rays, index)
        mask, met = mask_of(rays, index), no_meeting()
        pace = Vec3(_pace(b.x - a.x), _pace(b.y - a.y), _pace(b.z - a.z))
        node, waiting = 0, 0
        while node >= 0:
            # Every branch is written, and kept only if entered: a guess gone wrong costs more.
            for slot in range(WIDTH):
                box = nodes[node, slot]
                stack[waiting] = node * WIDTH + slot
                waiting += _enters(box, a, pace, met.share) & (box.layers & mask != 0)
            node = -1
            while waiting > 0:
                waiting -= 1
                branch = nodes[stack[waiting] // WIDTH, stack[waiting] % WIDTH]
                if branch.child:
                    node = branch.child
                    break
                for row in range(branch.first, branch.stop):
                    facet = facets[row]
                    share = _crossing(facet, a, b)
                    if share < met.share and facet.layer & mask:
                        met = Meeting(share, facet.layer, Vec3(facet.x, facet.y, facet.z))
                if any_will_do and met.layer:
                    break
        rays.clear[index] = True
        if met.layer:
            answer(rays, index, met)
