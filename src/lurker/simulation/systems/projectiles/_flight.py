"""One tick of every projectile: a step of ballistic flight, swept against moving bodies."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Bools, Floats2, Ints, Record, Table, helper, inline, kernel
from lurker.geometry._rays import Hit
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd import Agent
from lurker.senses._bins import Bins, Spread, fill, in_row, line_of
from lurker.senses._bodies import cylinder_entry
from lurker.senses._tables import NOBODY, Scene

IN_FLIGHT, BODY, WALL, GROUND, SPENT = range(5)
# Rays forgive their ends, so a step that ended just on a wall would pass it. This looks further.
_OVERREACH = 1.01
FARTHEST_LOOK = 240  # ticks
_SPARE = 2  # ticks before a wall, from which each step is tested by itself
_NEAR_A_WALL = -1  # in place of a count of clear steps, so that it does not look ahead again
# A grid spares most projectiles the search for bodies. A cell names the one body near it, if any.
_SEVERAL = NOBODY - 1
CELLS, _CELL = 256, 0.5  # along a side, a power of two; and metres
_SHORT_STEP = 0.5  # metres, its radius included, up to which a step can trust the grid
_ROUNDING = 1e-6  # metres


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
    how: I32
    who: I32


class Outcomes(NamedTuple):
    """The projectiles that end in this tick.

    Attributes:
        axes: A row for each of the game's axes: its inner direction, and then its origin.
        shown: A column for each ending, in the game's terms: its position, and then its normal.
    """

    endings: Table[Ending]
    axes: Floats2
    scale: float
    shown: Floats2


class Flight(NamedTuple):
    """All the projectiles. Each goes from its start to its end in this tick.

    Attributes:
        clear: How many more steps are known to meet no wall. This only saves rays, so a loaded
            game goes on alike without it.
    """

    shots: Table[Shot]
    starts: Floats2
    ends: Floats2
    clear: Ints


class Probes(NamedTuple):
    """Rays, in order of row: one for a step, and maybe then a long one that looks ahead."""

    rows: Ints
    starts: Floats2
    ends: Floats2


class Walls(NamedTuple):
    """What the level's walls said of the probes for these rows."""

    rows: Ints
    clear: Bools
    hits: Table[Hit]


@inline
def _probe(probes: Probes, index: int, row: int, start: Vec3, step: Vec3, steps: float) -> None:
    probes.rows[index] = row
    probes.starts[index, 0], probes.starts[index, 1], probes.starts[index, 2] = start
    probes.ends[index, 0] = start.x + step.x * steps
    probes.ends[index, 1] = start.y + step.y * steps
    probes.ends[index, 2] = start.z + step.z * steps


@inline
def _step(shot: Shot, seconds: float) -> Vec3:
    rise = shot.vz - 0.5 * (shot.gravity * seconds)
    return Vec3(shot.vx * seconds, shot.vy * seconds, rise * seconds)


@inline
def _steps_ahead(shot: Shot, look: int) -> int:
    return min(look, shot.ticks + _SPARE)


@kernel
def probe_shots(flight: Flight, seconds: float, look: int, probes: Probes) -> int:
    """Write rays for the shots whose next step may meet a wall, and count them.

    A straight shot also looks up to ``look`` steps ahead.
    """
    shots, ends, clear, count = flight.shots, flight.ends, flight.clear, 0
    for row in range(len(clear)):
        if clear[row] > 0:
            continue
        shot, start = shots[row], Vec3(ends[row, 0], ends[row, 1], ends[row, 2])
        step = _step(shot, seconds)
        _probe(probes, count, row, start, step, _OVERREACH)
        count += 1
        if clear[row] != _NEAR_A_WALL and shot.gravity == 0.0 and look > 2 * _SPARE:
            _probe(probes, count, row, start, step, _steps_ahead(shot, look))
            count += 1
    return count


@inline
def _clear_steps(walls: Walls, probe: int, steps: int) -> int:
    """How many steps after this one a long ray found clear."""
    share = 1.0 if walls.clear[probe] else walls.hits[probe].share
    clear = int(share * steps) - _SPARE - 1
    return clear if clear > 0 else _NEAR_A_WALL


@inline
def _share_to(scene: Scene, who: int, shot: Shot, a: Vec3, b: Vec3, level: bool) -> float:
    """Each body is met in its own moving frame, so neither can slip past the other in a tick."""
    if who == shot.owner or not (shot.teams >> scene.presences[who].team) & 1:
        return math.inf
    body = scene.agents[who]
    start = Vec3(a.x - body.last_x, a.y - body.last_y, 0.0 if level else a.z - body.last_z)
    to = Vec3(b.x - body.x, b.y - body.y, 0.0 if level else b.z - body.z)
    feet, radius = Vec3(0.0, 0.0, -shot.radius), body.radius + shot.radius
    height = body.height + 2.0 * shot.radius
    if math.hypot(start.x, start.y) < radius and 0.0 <= start.z - feet.z <= height:
        return 0.0
    return cylinder_entry(feet, radius, height, start, to)


@inline
def _is_near(body: Agent, a: Vec3, b: Vec3, reach: float) -> bool:
    return max(abs(body.x - b.x) - abs(b.x - a.x), abs(body.y - b.y) - abs(b.y - a.y)) <= reach


@helper
def _first_body(
    scene: Scene,
    bins: Bins,
    spread: Spread,
    shot: Shot,
    a: Vec3,
    b: Vec3,
    reach: float,
    level: bool,
) -> tuple[int, float]:
    first, nearest = NOBODY, math.inf
    low = line_of(spread, min(a.y, b.y) - reach - spread.y)
    for line in range(low, line_of(spread, max(a.y, b.y) + reach - spread.y) + 1):
        begin, end = in_row(bins, spread, line, min(a.x, b.x) - reach, max(a.x, b.x) + reach)
        for place in range(begin, end):
            who = int(bins.binned[place])
            if not _is_near(scene.agents[who], a, b, reach):
                continue
            share = _share_to(scene, who, shot, a, b, level)
            if share < nearest or (share == nearest and who < first):
                first, nearest = who, share
    return first, nearest


@inline
def _cell(at: float) -> int:
    return math.floor(at * (1.0 / _CELL))


@inline
def _wrapped(column: int, line: int) -> int:
    return (line & (CELLS - 1)) * CELLS + (column & (CELLS - 1))


@inline
def _span(shot: Shot, seconds: float) -> float:
    return max(abs(shot.vx), abs(shot.vy)) * seconds + shot.radius


@helper
def _longest_short_step(shots: Table[Shot], seconds: float) -> float:
    longest = 0.0
    for row in range(len(shots)):
        span = _span(shots[row], seconds)
        if longest < span <= _SHORT_STEP:
            longest = span
    return longest


@helper
def _mark_bodies(scene: Scene, bins: Bins, occupied: Ints, span: float) -> float:
    """Mark the cells in which a short step could meet a body. Returns how near that must end.

    The grid wraps round, which marks some cells needlessly but covers a level of any size.
    """
    occupied[:] = NOBODY
    margin = 0.0
    for who in bins.members:
        body = scene.agents[who]
        reach = body.radius + max(abs(body.x - body.last_x), abs(body.y - body.last_y))
        margin, wide = max(margin, reach), reach + span + _ROUNDING
        left, bottom = _cell(body.x - wide), _cell(body.y - wide)
        for line in range(bottom, min(_cell(body.y + wide) + 1, bottom + CELLS)):
            for column in range(left, min(_cell(body.x + wide) + 1, left + CELLS)):
                cell = _wrapped(column, line)
                occupied[cell] = who if occupied[cell] == NOBODY else _SEVERAL
    return margin


@inline
def _facing(hit: Hit, step: Vec3) -> Vec3:
    """The unit normal on the side that a shot came from."""
    x, y, z = hit.normal_x, hit.normal_y, hit.normal_z
    if x == y == z == 0.0:  # It began inside the wall.
        x, y, z = step
    size = max(math.sqrt(x * x + y * y + z * z), 1e-300)
    size = -size if x * step.x + y * step.y + z * step.z > 0.0 else size
    return Vec3(x / size + 0.0, y / size + 0.0, z / size + 0.0)


@helper
def _show(out: Outcomes, column: int, place: Vec3, normal: Vec3) -> None:
    size = len(out.axes)
    for axis in range(size):
        x, y, z = out.axes[axis, 0], out.axes[axis, 1], out.axes[axis, 2]
        along = place.x * x + place.y * y + place.z * z
        out.shown[axis, column] = along * out.scale + out.axes[axis, 3]
        out.shown[size + axis, column] = normal.x * x + normal.y * y + normal.z * z + 0.0


@kernel
def fly_shots(
    scene: Scene,
    bins: Bins,
    occupied: Ints,
    flight: Flight,
    seconds: float,
    look: int,
    walls: Walls,
    flat: bool,
    out: Outcomes,
) -> tuple[int, int]:
    """Step the projectiles, list those that end, and close up the rows of the rest.

    In a flat level, a shot with no gravity hits at any height, and a lob ends on the ground.
    Returns the number of endings, and a bit for each team that the rest can hit.
    """
    span = _longest_short_step(flight.shots, seconds)
    spread, margin = fill(bins, scene.agents), _mark_bodies(scene, bins, occupied, span)
    shots, starts, ends, count, probe, teams = flight.shots, flight.starts, flight.ends, 0, 0, 0
    for row in range(len(shots)):
        shot, clear = shots[row], int(flight.clear[row])
        a, step = Vec3(ends[row, 0], ends[row, 1], ends[row, 2]), _step(shot, seconds)
        b = Vec3(a.x + step.x, a.y + step.y, a.z + step.z)
        how, share, normal = SPENT if shot.ticks <= 1 else IN_FLIGHT, 1.0, Vec3(0.0, 0.0, 0.0)
        if clear > 0:
            clear -= 1
        else:
            if not walls.clear[probe]:
                hit = walls.hits[probe]
                how, share, normal = WALL, hit.share * _OVERREACH, _facing(hit, step)
            probe += 1
            if probe < len(walls.rows) and walls.rows[probe] == row:
                clear = _clear_steps(walls, probe, _steps_ahead(shot, look))
                probe += 1
        level, who = flat and shot.gravity == 0.0, NOBODY
        if flat and not level and b.z < 0.0 and max(a.z, 0.0) <= share * (a.z - b.z):
            how, share, normal = GROUND, max(a.z, 0.0) / (a.z - b.z), Vec3(0.0, 0.0, 1.0)
        met, anyone = math.inf, _SEVERAL if len(bins.members) else NOBODY
        is_short, reach = _span(shot, seconds) <= span, margin + shot.radius
        near = int(occupied[_wrapped(_cell(b.x), _cell(b.y))]) if is_short else anyone
        if near == _SEVERAL:
            who, met = _first_body(scene, bins, spread, shot, a, b, reach, level)
        elif near != NOBODY and _is_near(scene.agents[near], a, b, reach):
            who, met = near, _share_to(scene, near, shot, a, b, level)
        if met < share or (met == share and how != WALL):
            how, share, normal = BODY, met, Vec3(0.0, 0.0, 0.0)
        rise, ticks = shot.vz - shot.gravity * seconds, shot.ticks - 1
        if how != IN_FLIGHT:
            ending = out.endings[count]
            ending.x, ending.y = a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share
            ending.z = a.z + (b.z - a.z) * share
            ending.vx, ending.vy, ending.vz = shot.vx, shot.vy, rise
            _show(out, count, Vec3(ending.x, ending.y, ending.z), normal)
            ending.id, ending.how, ending.who = shot.id, how, who
            count += 1
            continue
        kept, teams = row - count, teams | shot.teams
        moved = shots[kept]
        moved.vx, moved.vy, moved.vz, moved.ticks = shot.vx, shot.vy, rise, ticks
        moved.gravity, moved.radius, moved.teams = shot.gravity, shot.radius, shot.teams
        moved.id, moved.owner = shot.id, shot.owner
        starts[kept, 0], starts[kept, 1], starts[kept, 2] = a
        ends[kept, 0], ends[kept, 1], ends[kept, 2] = b
        flight.clear[kept] = clear
    return count, teams
