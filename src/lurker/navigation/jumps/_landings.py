"""Kernels that look out from a mesh's edges for ground to jump to, or to jump up from.

Every jump passes over an edge at its higher end, so the search goes only level and downwards, and
tries each pair of places both ways.
"""

from __future__ import annotations

from lurker._jit import I8, I32, Floats, Record, Table, helper, inline, kernel
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._sweeps import Ball, Solids, cast_triangles
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._locate import ground_height, nearest, nearest_in
from lurker.navigation._mesh import (
    NONE,
    BodySize,
    Mesh,
    column_at,
    first_entry,
    plan_of,
    point_of,
    row_at,
)
from lurker.navigation.jumps._arcs import ANKLE, NO_ARC, across, fit_arc, highest, raised
from lurker.navigation.jumps._leap import Jump, Leap

# Brink.beyond: a gap or a drop; something that may be jumped over; something that cannot be.
OPEN, FENCED, WALLED = range(3)

_ROUGH = 0.06  # metres by which a baked edge or height may be out
# Even a body with no jump distance must get round a ledge's lip. It may cross this many radii, and
# one more for each metre of height up to this many.
_STRIDE, _STRIDE_GROWS_TO = 1.7, 3.0
_SAME_FLOOR = 0.6  # metres of height
_PROBE = Ball(0.01, 0.01)


class Brink(Record):
    """A point on the rim of a mesh, and the unit vector out of the mesh there."""

    x: float
    y: float
    out_x: float
    out_y: float
    back: float  # how far before it the take-off is
    polygon: I32
    number: I32  # shared by the take-offs of one point
    beyond: I8  # OPEN, FENCED or WALLED


class Landing(Record):
    """Ground, at b, that is within reach of the brink at a."""

    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    brink: I32
    start_island: I32
    end_island: I32


@inline
def _reach(size: BodySize, leap: Leap, height: float) -> float:
    """The longest jump, from centre to centre, between floors so far apart in height."""
    stride = size.radius * (_STRIDE + min(abs(height), _STRIDE_GROWS_TO))
    return 2.0 * size.radius + max(leap.distance, stride) + _ROUGH


def longest_reach(size: BodySize, leap: Leap) -> float:
    """The longest jump between any floors."""
    stride = size.radius * (_STRIDE + min(max(leap.height, leap.drop), _STRIDE_GROWS_TO))
    return 2.0 * size.radius + max(leap.distance, stride) + _ROUGH


@inline
def _allows(size: BodySize, leap: Leap, rise: float) -> bool:
    return -max(leap.drop, size.climb) - _ROUGH <= rise <= max(leap.height, size.climb) + _ROUGH


@inline
def _ground_at(mesh: Mesh, brink: Brink) -> Vec3:
    return Vec3(brink.x, brink.y, ground_height(mesh, brink.polygon, Vec2(brink.x, brink.y)))


@kernel
def list_landings(
    mesh: Mesh,
    size: BodySize,
    leap: Leap,
    brinks: Table[Brink],
    ways: Floats,
    slack: float,
    landings: Table[Landing],
) -> int:
    """List the ground within ``slack`` of the points that lie each of ``ways`` out from a brink.

    Returns how many there are, which may be more than there was room for.
    """
    count, deepest = 0, max(max(leap.height, leap.drop), size.climb) + _ROUGH
    for number in range(len(brinks)):
        brink = brinks[number]
        a, island = _ground_at(mesh, brink), mesh.polygons[brink.polygon].island
        if brink.back > 0.0:
            behind = Vec3(a.x - brink.out_x * brink.back, a.y - brink.out_y * brink.back, a.z)
            a = point_of(nearest(mesh, behind, 2.0 * brink.back, island))
        for way in ways:
            at = Vec2(a.x + brink.out_x * way, a.y + brink.out_y * way)
            entry = first_entry(mesh, column_at(mesh.grid, at.x), row_at(mesh.grid, at.y))
            while entry != NONE:
                polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
                spot = nearest_in(mesh, polygon, at)
                rise, length = spot.z - a.z, across(a, point_of(spot))
                near = polygon != brink.polygon and distance(plan_of(spot), at) <= slack
                level = -deepest <= rise <= size.climb + _ROUGH
                if near and level and size.radius < length <= _reach(size, leap, rise):
                    if count < len(landings):
                        row = landings[count]
                        row.ax, row.ay, row.az = a
                        row.bx, row.by, row.bz = point_of(spot)
                        row.brink, row.end_island = brink.number, mesh.polygons[polygon].island
                        row.start_island = island
                    count += 1
    return count


@helper
def _is_open(solids: Solids, size: BodySize, brink: Brink, here: Vec3) -> bool:
    out = 2.0 * size.radius
    there = Vec3(here.x + brink.out_x * out, here.y + brink.out_y * out, here.z)
    return cast_triangles(solids, here, there, _PROBE, IMPASSABLE, False).layer == 0


@kernel
def probe_brinks(
    mesh: Mesh, solids: Solids, size: BodySize, leap: Leap, brinks: Table[Brink]
) -> None:
    """Note what is beyond each brink. Probes less than a body apart miss no opening that fits."""
    half = 0.5 * size.height
    for number in range(len(brinks)):
        brink = brinks[number]
        a, way_up = _ground_at(mesh, brink), highest(leap) + size.radius + half
        roof = cast_triangles(
            solids, raised(a, half), raised(a, half + way_up), _PROBE, IMPASSABLE, True
        )
        height, clear, blocked = max(way_up * roof.share - half, 0.0) + _ROUGH, False, False
        while height > 0.0 and not clear:
            clear = _is_open(solids, size, brink, raised(a, height))
            height -= 0.9 * size.height
        for share in (0.25, 0.5):
            blocked |= not _is_open(solids, size, brink, raised(a, share * size.height))
        brink.beyond = (FENCED if blocked else OPEN) if clear else WALLED


@helper
def _is_sunk(solids: Solids, size: BodySize, feet: Vec3) -> bool:
    """Whether the mesh is so far under the true ground, as by a step, that feet would be in it."""
    knee, ankle = raised(feet, 0.5 * size.height), raised(feet, ANKLE)
    return cast_triangles(solids, knee, ankle, _PROBE, IMPASSABLE, False).layer != 0


@inline
def _is_served(found: Table[Jump], a: Vec3, b: Vec3, islands: tuple[int, int]) -> bool:
    """Whether one of a brink's jumps already goes this way between these two floors."""
    for row in range(len(found)):
        jump = found[row]
        if (jump.start_island, jump.end_island) == islands:
            same_way = (jump.bx - jump.ax) * (b.x - a.x) + (jump.by - jump.ay) * (b.y - a.y) > 0.0
            if same_way and abs(jump.az - a.z) + abs(jump.bz - b.z) < _SAME_FLOOR:
                return True
    return False


@kernel
def sweep_landings(
    solids: Solids,
    size: BodySize,
    leap: Leap,
    landings: Table[Landing],
    jumps: Table[Jump],
) -> int:
    """Keep the first clear arc each way between a brink and each floor. Returns how many."""
    count, first, brink = 0, 0, NONE
    for number in range(len(landings)):
        row = landings[number]
        a, b = Vec3(row.ax, row.ay, row.az), Vec3(row.bx, row.by, row.bz)
        islands = (row.start_island + 0, row.end_island + 0)
        if row.brink != brink:
            brink, first = row.brink + 0, count
        for _ in range(0 if _is_sunk(solids, size, a) or _is_sunk(solids, size, b) else 2):
            if _allows(size, leap, b.z - a.z) and not _is_served(jumps[first:count], a, b, islands):
                arc = fit_arc(solids, size, leap, a, b)
                if arc.apex != NO_ARC:
                    jump = jumps[count]
                    jump.ax, jump.ay, jump.az = a
                    jump.bx, jump.by, jump.bz = b
                    jump.apex, jump.lead, jump.kind = arc.apex, arc.lead, a.z - b.z > size.climb
                    jump.start_island, jump.end_island = islands
                    count += 1
            a, b, islands = b, a, (islands[1], islands[0])
    return count
