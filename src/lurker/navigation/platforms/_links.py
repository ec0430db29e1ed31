"""The links between pairs of surfaces: where to take off, and where to aim."""

from __future__ import annotations

import math

from lurker._jit import Floats, Ints2, Table, helper, inline, kernel
from lurker.navigation.platforms._arcs import (
    DIRECT,
    DROP,
    JUMP,
    LANDED,
    MOUNT,
    STEP_OFF,
    Conditions,
    rehearse,
)
from lurker.navigation.platforms._ground import (
    FLOOR,
    OPEN_END,
    RUNGS,
    STATION,
    WALL_END,
    Ground,
    Surface,
    floor_at,
    piece_at,
    point_on,
)
from lurker.navigation.platforms._physique import Physique, clamp, time_to_fall
from lurker.navigation.platforms._space import SKIN
from lurker.navigation.platforms._trials import CLEAR, SLOW_FRAME, Desk, Job, connect

MOST_PER_PAIR = 32
MOST_STARTS = 12
PROBES = 16
"""The falls that are tried from each surface, to find what is far below it."""
BRINK = 0.03
"""The nearest to an end that a jump ever starts."""

_COLUMN_SPACING = 3.0  # of the ways up or down through a one-way platform
_MOST_COLUMNS = 8
_MOUNT_SECONDS = 0.15


@kernel
def find_links(
    ground: Ground, bodies: Table[Physique], pairs: Ints2, desk: Desk
) -> tuple[int, int]:
    """Link pairs of a source and a target until the desk is full. Returns both counts."""
    body, found = bodies[0], 0
    for row in range(len(pairs)):
        if found + MOST_PER_PAIR > len(desk.links):
            return row, found
        source, target, before = pairs[row, 0] + 0, pairs[row, 1] + 0, found
        found = _mount(ground, body, desk, source, target, found)
        if found > before:
            continue
        # The plain ways come first, and those that double back only if there is none.
        for way in range(_MOST_COLUMNS + 8):
            if way >= _MOST_COLUMNS + 4 and found > before:
                break
            job = _job(ground, body, desk.starts, source, target, way, found > before)
            if job.starts:
                found = connect(ground, body, desk, job, found)
    return len(pairs), found


@helper
def _mount(ground: Ground, body: Physique, desk: Desk, source: int, target: int, found: int) -> int:
    """Get on or off a ladder where a floor crosses it."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    ladder, floor = (one, other) if one.kind == RUNGS else (other, one)
    if ladder.kind != RUNGS or floor.kind != FLOOR or not floor.low <= ladder.left <= floor.high:
        return found
    x, z = point_on(ground.pieces, floor, ladder.left)
    if not ladder.low - 1e-3 <= z <= ladder.high + 1e-3:
        return found
    link = desk.links[found]
    link.kind, link.source, link.target, link.mover = MOUNT, source, target, -1
    link.x, link.z, link.aim, link.aim_z = x, z, x, z
    link.start, link.land = (z, x) if one.kind == RUNGS else (x, z)
    link.cost = link.pressed_cost = link.seconds = _MOUNT_SECONDS
    link.sure = True
    return found + 1


@helper
def _job(
    ground: Ground, body: Physique, starts: Floats, source: int, target: int, way: int, linked: bool
) -> Job:
    """The numbered way: columns through a one-way platform, then down or up by each side."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    none = Job(source, target, 0.0, 0.0, 0.0, False, STEP_OFF, 0, 0)
    if one.kind == RUNGS:
        return _off_ladder(ground, body, starts, source, target) if way == 0 else none
    if way < _MOST_COLUMNS:
        return _column(ground, body, starts, source, target, way)
    way -= _MOST_COLUMNS
    side, plain = (1.0 if way & 1 else -1.0), way < 4
    if way & 2:
        ledge = other.right if side > 0.0 else other.left
        beyond = (one.right - ledge if side > 0.0 else ledge - one.left) > 0.0
        if beyond != plain or (linked and other.one_way and one.left <= ledge <= one.right):
            return none
        return _upwards(ground, body, starts, source, target, side)
    beyond = (other.right - one.right if side > 0.0 else one.left - other.left) > 0.0
    return _downwards(ground, body, starts, source, target, side) if beyond == plain else none


@inline
def aim_on(surface: Surface, body: Physique, x: float) -> float:
    """The nearest x at which a whole body is on a surface, with a little to spare."""
    room = 2.0 * body.radius + CLEAR
    low = surface.left + (CLEAR if surface.low_end == WALL_END else room)
    high = surface.right - (CLEAR if surface.high_end == WALL_END else room)
    return clamp(clamp(x, low, high), surface.left, surface.right)


@inline
def start_on(surface: Surface, body: Physique, x: float) -> float:
    """The nearest x from which a jump can be a slow frame late."""
    room = BRINK + body.run * SLOW_FRAME
    low = surface.low + (BRINK if surface.low_end == WALL_END else room)
    high = surface.high - (BRINK if surface.high_end == WALL_END else room)
    return clamp(clamp(x, low, high), surface.low, surface.high)


@helper
def _offer(starts: Floats, first: int, count: int, start: float) -> int:
    """Add a take-off, unless it is among those from ``first`` on."""
    for index in range(first, count):
        if abs(starts[index] - start) < BRINK:
            return count
    starts[count] = start
    return count + 1


@helper
def _column(
    ground: Ground, body: Physique, starts: Floats, source: int, target: int, number: int
) -> Job:
    one, other = ground.surfaces[source], ground.surfaces[target]
    low, high = max(one.rest_low, other.rest_low), min(one.rest_high, other.rest_high)
    columns = min(int((high - low) / _COLUMN_SPACING + 1.5), _MOST_COLUMNS)
    if other.kind == RUNGS:
        low = high = other.left
        columns = int(one.low <= low <= one.high)
    if low > high or number >= columns:
        return Job(source, target, 0.0, 0.0, 0.0, False, DROP, 0, 0)
    x = starts[0] = low + (high - low) * (number / (columns - 1) if columns > 1 else 0.5)
    if (
        point_on(ground.pieces, one, x)[1] < point_on(ground.pieces, other, x)[1]
        and other.kind != RUNGS
    ):
        passable = other.one_way or other.kind == STATION
        return Job(source, target, x, x, 0.0, False, DROP, 0, int(passable))
    if other.kind == RUNGS and other.low > point_on(ground.pieces, one, x)[1]:
        return Job(source, target, x, x, 0.0, False, DROP, 0, 1)
    drops = int(ground.pieces[piece_at(ground.pieces, one, x)].one_way)
    return Job(source, target, x, x, 0.0, True, DROP, drops, drops)


@helper
def _upwards(
    ground: Ground, body: Physique, starts: Floats, source: int, target: int, side: float
) -> Job:
    """Round the target's end on one side, from at least as low."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    ledge = other.right if side > 0.0 else other.left
    z = point_on(ground.pieces, one, ledge)[1]
    rise = point_on(ground.pieces, other, z if other.kind == RUNGS else ledge)[1] - z
    count = 0
    if rise > -1e-3:
        reach = body.run * max(
            time_to_fall(body.jump, -rise, body.gravity), body.jump / body.gravity
        )
        for away in (min(0.3 * reach, 1.0), CLEAR, 0.5 * reach, 0.8 * reach):
            count = _offer(starts, 0, count, start_on(one, body, ledge + side * away))
        if one.top > z + CLEAR:
            count = _offer(starts, 0, count, start_on(one, body, one.peak))
        count = _offer(starts, 0, count, start_on(one, body, starts[0] + side))
        count = _offer(starts, 0, count, clamp(ledge, one.low + BRINK, one.high - BRINK))
    return Job(source, target, aim_on(other, body, ledge), ledge, side, False, JUMP, 0, count)


@helper
def _downwards(
    ground: Ground, body: Physique, starts: Floats, source: int, target: int, side: float
) -> Job:
    """Over the source's end on one side, to somewhere lower."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    ledge, end = (one.right, one.high_end) if side > 0.0 else (one.left, one.low_end)
    z = point_on(ground.pieces, one, ledge)[1]
    depth = z - point_on(ground.pieces, other, other.low if other.kind == RUNGS else ledge)[1]
    if depth <= 1e-3:
        return Job(source, target, 0.0, ledge, side, True, STEP_OFF, 0, 0)
    carried = 0.8 * body.run * time_to_fall(0.0, depth, body.gravity)
    aim = aim_on(other, body, ledge + side * clamp(carried, 2.0 * CLEAR, 3.0))
    starts[0] = ledge
    count = falls = int(end == OPEN_END)
    for back in (0.0, 1.0, 2.5):
        count = _offer(starts, falls, count, start_on(one, body, ledge - side * back))
    count = _offer(starts, falls, count, clamp(ledge, one.low + BRINK, one.high - BRINK))
    return Job(source, target, aim, ledge, side, True, STEP_OFF, falls, count)


@helper
def _off_ladder(ground: Ground, body: Physique, starts: Floats, source: int, target: int) -> Job:
    """Let go from a little above the target, or from higher, or else jump."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    aim = aim_on(other, body, one.left)
    z = point_on(ground.pieces, other, other.low if other.kind == RUNGS else aim)[1]
    falls = 0
    for above in (0.3, 1.0, 2.5, math.inf):
        falls = _offer(starts, 0, falls, clamp(z + above, one.rest_low, one.high - CLEAR))
    count = falls
    for above in (-1.0, 0.3, 2.5):
        count = _offer(starts, falls, count, clamp(z + above, one.rest_low, one.high - CLEAR))
    side = 1.0 if aim > one.left else -1.0
    return Job(source, target, aim, one.left, side, z < one.high, STEP_OFF, falls, count)


@kernel
def probe_falls(ground: Ground, bodies: Table[Physique], desk: Desk, landings: Ints2) -> None:
    """Fall and jump from each floor's ends at several speeds, and note where each ends."""
    body, link = bodies[0], desk.trial[0]
    given = Conditions(body.tick, 0.0, 0.0, 1.0, 0.0, 0.0)
    for number in range(len(ground.surfaces)):
        surface = ground.surfaces[number]
        for probe in range(PROBES if surface.kind != STATION else 0):
            side, style = (1.0 if probe & 1 else -1.0), probe >> 1
            link.x, link.z = point_on(
                ground.pieces, surface, surface.high if probe & 1 else surface.low
            )
            link.x += 4.0 * SKIN * side * (style < 5)
            link.kind, link.turn, link.mover = (DROP if style == 7 else STEP_OFF), DIRECT, -1
            link.vx, link.vz = side * body.run * (2 < style < 7), body.jump * (4 < style < 7)
            away = (CLEAR, 1.0, 2.0, 4.0, 1e3, 7.0, 1e3, -1.0)[style]
            link.aim, link.aim_z, link.pace = link.x + side * away, ground.space.bottom, body.run
            link.floor, link.grip_top = max(ground.space.bottom, link.z - body.deepest), -math.inf
            end = rehearse(ground.space, body, link, desk.deck[:0], given, desk.no_trail)
            if end.how == LANDED:
                landings[number, probe] = floor_at(ground, end.x, end.z, 1e-4, 1e-3)
