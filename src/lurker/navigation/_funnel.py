"""The funnel algorithm (string pulling): the corners of a path through a corridor of polygons."""

from __future__ import annotations

from lurker._jit import I32, Ints, Record, Table, helper, inline
from lurker.geometry._vectors import Vec2, Vec3, between, dot, minus, nearest_share, side
from lurker.navigation._mesh import NONE, Mesh

_AT_CORNER = 1e-6
_NO_BEND = 1e-12


class Corner(Record):
    """A point where a path bends."""

    x: float
    y: float
    z: float
    index: I32  # in the corridor, of the polygon that the path is in after this corner
    link: I32  # the link that starts here and ends at the next corner, or NONE


@inline
def portal(mesh: Mesh, polygon: int, neighbour: int) -> int:
    """The edge from a polygon to its neighbour, or NONE if they do not meet."""
    shape = mesh.polygons[polygon]
    for edge in range(shape.first, shape.first + shape.count):
        if mesh.edges[edge].neighbour == neighbour:
            return edge
    return NONE


@inline
def _opening(mesh: Mesh, polygon: int, number: int) -> tuple[Vec3, Vec3]:
    """The right and left ends of a ``portal``, and of the edges in line that lead the same way."""
    shape, right = mesh.polygons[polygon], mesh.edges[number]
    left, last, neighbour = right, shape.first + shape.count - 1, right.neighbour
    back = last if number == shape.first else number
    while number < last and mesh.edges[number + 1].neighbour == neighbour:
        number += 1
        left = mesh.edges[number]
    while back > number and mesh.edges[back].neighbour == neighbour:
        right, back = mesh.edges[back], back - 1
    return Vec3(right.ax, right.ay, right.az), Vec3(left.bx, left.by, left.bz)


@inline
def put_corner(corner: Corner, point: Vec3, index: int, link: int) -> None:
    corner.x, corner.y, corner.z, corner.index, corner.link = point.x, point.y, point.z, index, link


@inline
def _bend(apex: Vec3, towards: Vec3, point: Vec3) -> float:
    return side(Vec2(apex.x, apex.y), Vec2(towards.x, towards.y), Vec2(point.x, point.y))


@inline
def _touches(point: Vec3, right: Vec3, left: Vec3) -> bool:
    a, b, plan = Vec2(right.x, right.y), Vec2(left.x, left.y), Vec2(point.x, point.y)
    gap = minus(between(a, b, nearest_share(a, b, plan)), plan)
    return dot(gap, gap) < _AT_CORNER * _AT_CORNER


@helper
def pull_string(mesh: Mesh, corridor: Ints, start: Vec3, end: Vec3, corners: Table[Corner]) -> int:
    """Write the corners after ``start``, as many as fit, and return their number.

    A corridor that an edit has broken gives the corners before the break.
    """
    apex = left = right = start
    count = index = left_index = right_index = 0
    fresh, last = True, len(corridor) - 1
    while count < len(corners):
        # The next opening: an edge, or the single point where a link starts or the path ends.
        onward = corridor[index + 1] if index < last else NONE
        if index == last:
            a = b = end
        elif onward < 0:
            link = mesh.links[~onward]
            a = b = Vec3(link.ax, link.ay, link.az)
        else:
            number = portal(mesh, corridor[index], onward)
            if number == NONE:
                break
            a, b = _opening(mesh, corridor[index], number)
        index += 1

        if fresh:
            if onward >= 0 and _touches(apex, a, b):
                continue
            right, left, right_index, left_index, fresh = a, b, index, index, False
        elif _bend(apex, left, a) > _NO_BEND:
            apex, index, fresh = left, left_index, True
        elif _bend(apex, right, b) < -_NO_BEND:
            apex, index, fresh = right, right_index, True
        else:
            if _bend(apex, right, a) >= 0.0:
                right, right_index = a, index
            if _bend(apex, left, b) <= 0.0:
                left, left_index = b, index

        if fresh:
            put_corner(corners[count], apex, index, NONE)
            count += 1
        elif index > last:
            put_corner(corners[count], end, last, NONE)
            return count + 1
        elif onward < 0:
            put_corner(corners[count], a, index, ~onward)
            link = mesh.links[~onward]
            apex, index, fresh, count = Vec3(link.bx, link.by, link.bz), index + 1, True, count + 1
            if count < len(corners):
                put_corner(corners[count], apex, index, NONE)
                count += 1
    return count
