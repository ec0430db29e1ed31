"""One tick of every projectile: a step of ballistic flight, swept against moving bodies."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Bools, Floats2, Record, Table, inline, kernel
from lurker.geometry._rays import Hit
from lurker.geometry._vectors import Vec3
from lurker.senses._bins import Bins, Spread, fill, in_row, line_of
from lurker.senses._bodies import cylinder_entry
from lurker.senses._tables import NOBODY, Scene

IN_FLIGHT, BODY, WALL, GROUND, SPENT = range(5)
# Rays forgive their ends, so a step that ended just on a wall would pass it. This looks further.
_OVERREACH = 1.01


class Shot(Record):
    """One projectile, apart from where it is."""

    vx: float
    vy: float
    vz: float
    gravity: float
    radius: float
    teams: int  # a bit for each that it can hit
    id: int
    ticks: I32  # left before it is spent
    owner: I32  # the slot that it passes through


class Ending(Record):
    """How one projectile ended in this tick."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    id: int
    row: I32
    how: I32
    who: I32


class Flight(NamedTuple):
    """All the projectiles. Each goes from its start to its end in this tick."""

    shots: Table[Shot]
    starts: Floats2
    ends: Floats2


class Walls(NamedTuple):
    """What the level's walls said of each step."""

    clear: Bools
    hits: Table[Hit]


@kernel
def step_shots(flight: Flight, seconds: float, probes: Floats2) -> None:
    """Begin each step where the last ended, and write the end of the ray that tests it."""
    starts, ends = flight.starts, flight.ends
    for row in range(len(flight.shots)):
        shot = flight.shots[row]
        x, y, z = ends[row, 0], ends[row, 1], ends[row, 2]
        starts[row, 0], starts[row, 1], starts[row, 2] = x, y, z
        fall = shot.gravity * seconds
        ends[row, 0], ends[row, 1] = x + shot.vx * seconds, y + shot.vy * seconds
        ends[row, 2] = z + (shot.vz - 0.5 * fall) * seconds
        probes[row, 0] = x + (ends[row, 0] - x) * _OVERREACH
        probes[row, 1] = y + (ends[row, 1] - y) * _OVERREACH
        probes[row, 2] = z + (ends[row, 2] - z) * _OVERREACH
        shot.vz -= fall
        shot.ticks -= 1


@inline
def _first_body(
    scene: Scene,
    bins: Bins,
    spread: Spread,
    shot: Shot,
    a: Vec3,
    b: Vec3,
    margin: float,
    level: bool,
) -> tuple[int, float]:
    """Each body is met in its own moving frame, so neither can slip past the other in a tick."""
    first, nearest, reach = NOBODY, math.inf, margin + shot.radius
    low = line_of(spread, min(a.y, b.y) - reach - spread.y)
    for line in range(low, line_of(spread, max(a.y, b.y) + reach - spread.y) + 1):
        begin, end = in_row(bins, spread, line, min(a.x, b.x) - reach, max(a.x, b.x) + reach)
        for place in range(begin, end):
            who = bins.binned[place]
            body = scene.agents[who]
            if abs(body.x - b.x) > reach + abs(b.x - a.x) or abs(body.y - b.y) > reach + abs(
                b.y - a.y
            ):
                continue
            if who == shot.owner or not (shot.teams >> scene.presences[who].team) & 1:
                continue
            start = Vec3(a.x - body.last_x, a.y - body.last_y, 0.0 if level else a.z - body.last_z)
            to = Vec3(b.x - body.x, b.y - body.y, 0.0 if level else b.z - body.z)
            feet, radius = Vec3(0.0, 0.0, -shot.radius), body.radius + shot.radius
            height = body.height + 2.0 * shot.radius
            share = cylinder_entry(feet, radius, height, start, to)
            if math.hypot(start.x, start.y) < radius and 0.0 <= start.z - feet.z <= height:
                share = 0.0
            if share < nearest or (share == nearest and who < first):
                first, nearest = int(who), share
    return first, nearest


@kernel
def settle_shots(
    scene: Scene, bins: Bins, flight: Flight, walls: Walls, flat: bool, endings: Table[Ending]
) -> int:
    """List the projectiles that end, close up the rows of the rest, and count the endings.

    In a flat level, a shot with no gravity hits at any height, and a lob ends on the ground.
    """
    spread, stride = fill(bins, scene.agents), 0.0
    for who in bins.members:
        body = scene.agents[who]
        stride = max(stride, abs(body.x - body.last_x), abs(body.y - body.last_y))
    starts, ends, count = flight.starts, flight.ends, 0
    for row in range(len(flight.shots)):
        shot = flight.shots[row]
        a = Vec3(starts[row, 0], starts[row, 1], starts[row, 2])
        b = Vec3(ends[row, 0], ends[row, 1], ends[row, 2])
        how, share, level = (
            SPENT if shot.ticks <= 0 else IN_FLIGHT,
            1.0,
            flat and shot.gravity == 0.0,
        )
        if not walls.clear[row]:
            how, share = WALL, walls.hits[row].share * _OVERREACH
        if flat and not level and b.z < 0.0 and max(a.z, 0.0) <= share * (a.z - b.z):
            how, share = GROUND, max(a.z, 0.0) / (a.z - b.z)
        who = NOBODY
        if len(bins.members):
            who, met = _first_body(scene, bins, spread, shot, a, b, spread.widest + stride, level)
            if met < share or (met == share and how != WALL):
                how, share = BODY, met
        if how != IN_FLIGHT:
            ending = endings[count]
            ending.x, ending.y = a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share
            ending.z = a.z + (b.z - a.z) * share
            ending.vx, ending.vy, ending.vz = shot.vx, shot.vy, shot.vz
            ending.id, ending.row, ending.how, ending.who = shot.id, row, how, who
            count += 1
        elif count:
            flight.shots[row - count] = shot
            starts[row - count, 0], starts[row - count, 1], starts[row - count, 2] = a
            ends[row - count, 0], ends[row - count, 1], ends[row - count, 2] = b
    return count
