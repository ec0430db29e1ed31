"""A wider search for an arc, between surfaces that the usual plans leave with no way at all.

In a cluttered level the only way may be an odd one, such as straight up past a spike and then
across. No list of plans has them all, so take-offs, aims and turns are sampled evenly.
"""

from __future__ import annotations

import math

from lurker._jit import Ints2, Table, helper, inline, kernel
from lurker.navigation.platforms._arcs import (
    DROP,
    JUMP,
    RISING,
    SINKING,
    STEP_OFF,
    Conditions,
    Link,
    rehearse,
)
from lurker.navigation.platforms._ground import (
    OPEN_END,
    RUNGS,
    Ground,
    Surface,
    closest_on,
    piece_at,
)
from lurker.navigation.platforms._links import BRINK, aim_on, start_on
from lurker.navigation.platforms._physique import Physique, clamp, time_to_fall
from lurker.navigation.platforms._trials import (
    CLEAR,
    MISSES,
    RISK,
    SURE,
    Desk,
    Job,
    judge,
    set_ends,
    set_run_up,
)

_SAMPLES = 1000
# Most such pairs have a wall between them, so the search ends unless one of the first comes close.
_FIRST_SAMPLES, _CLOSE = 64, 0.8
# The multiples of the roots of primes fill a cube evenly.
_PRIMES = (2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0)
_STYLE, _START, _AIM, _TURN, _GATE, _ROUND, _VIA, _PACE = range(8)
_FALLS, _LOW_JUMPS = 0.25, 0.15  # shares of the samples
_AT_AN_END = 0.2  # of a range, added at each end, since most arcs begin or end at a ledge


@kernel
def scout_links(
    ground: Ground, bodies: Table[Physique], pairs: Ints2, desk: Desk
) -> tuple[int, int]:
    """`find_links`, by sampling. Each pair gets the surest link that is found, if any is."""
    body, trial, found = bodies[0], desk.trial[0], 0
    for row in range(len(pairs)):
        best, nearest = MISSES, math.inf
        for sample in range(1, _SAMPLES):
            if sample > _FIRST_SAMPLES and nearest > _CLOSE:
                break
            if not _draw(ground, body, trial, pairs[row, 0] + 0, pairs[row, 1] + 0, sample):
                continue
            if nearest > _CLOSE:
                nearest = _closest_approach(ground, body, desk)
            low = 0.0 < trial.vz < body.jump
            grade = judge(ground, body, desk, not low)
            if grade == MISSES or trial.cost == math.inf:
                continue
            trial.pressed_cost += RISK * low  # Not every game lets a jump be cut short.
            if best == MISSES or trial.pressed_cost < desk.links[found].pressed_cost:
                desk.links[found], best = trial, grade
            if best == SURE:
                break
        found += best != MISSES
    return len(pairs), found


@helper
def _closest_approach(ground: Ground, body: Physique, desk: Desk) -> float:
    """How near the link on trial comes to its target."""
    link, given = desk.trial[0], Conditions(body.tick, 0.0, 0.0, 1.0, 0.0, 0.0)
    end = rehearse(ground.space, body, link, desk.deck[:0], given, desk.trail)
    target = ground.surfaces[link.target]
    nearest = closest_on(ground.pieces, target, end.x, end.z)[1]
    for step in range(0, min(end.steps, len(desk.trail)), 2):
        x, z = desk.trail[step, 0], desk.trail[step, 1]
        nearest = min(nearest, closest_on(ground.pieces, target, x, z)[1])
    return nearest


@inline
def _share(sample: int, axis: int) -> float:
    return sample * math.sqrt(_PRIMES[axis]) % 1.0


@inline
def _between(low: float, high: float, share: float) -> float:
    return low + (high - low) * clamp(share * (1.0 + 2.0 * _AT_AN_END) - _AT_AN_END, 0.0, 1.0)


@inline
def _near(surface: Surface, other: Surface, reach: float, share: float) -> float:
    """A place on a surface that is within reach of another."""
    if surface.kind == RUNGS:
        return _between(surface.rest_low, max(surface.high - CLEAR, surface.rest_low), share)
    low = clamp(other.left - reach, surface.low, surface.high)
    return _between(low, clamp(other.right + reach, surface.low, surface.high), share)


@helper
def _draw(
    ground: Ground, body: Physique, link: Link, source: int, target: int, sample: int
) -> bool:
    """Fill in the numbered link to try. False if it is no link at all."""
    one, other = ground.surfaces[source], ground.surfaces[target]
    style, falls = _share(sample, _STYLE), _FALLS * (one.top > other.bottom)
    vz = body.jump
    if style < falls:
        vz = 0.0
    elif style < falls + _LOW_JUMPS:
        vz *= math.sqrt((style - falls) / _LOW_JUMPS)
    reach = body.run * max(time_to_fall(vz, one.top - other.bottom, body.gravity), 0.0)
    start, kind, side = _near(one, other, reach, _share(sample, _START)), STEP_OFF, 0.0
    if one.kind != RUNGS and vz > 0.0:
        brink = clamp(start, one.low + BRINK, one.high - BRINK)
        start = brink if sample & 1 else start_on(one, body, start)
    elif one.kind != RUNGS:
        if sample & 1 and ground.pieces[piece_at(ground.pieces, one, start)].one_way:
            start, kind = clamp(start, one.rest_low, one.rest_high), DROP
        else:
            side = 1.0 if start - one.low > one.high - start else -1.0
            start = one.high if side > 0.0 else one.low
            if (one.high_end if side > 0.0 else one.low_end) != OPEN_END:
                return False
    aim = _near(other, one, reach, _share(sample, _AIM))
    aim = aim_on(other, body, aim) if sample & 2 else aim
    job = Job(source, target, aim, 0.0, side, False, kind, 0, 0)
    if not set_ends(ground, body, link, job, start, vz):
        return False
    _steer(body, link, other, reach, sample)
    return set_run_up(ground, body, link, job)


@inline
def _steer(body: Physique, link: Link, target: Surface, reach: float, sample: int) -> None:
    """It first goes straight up or down, or beside an end of the target, or anywhere."""
    rises = link.kind == JUMP and _share(sample, _TURN) < 0.5
    top = link.z + link.vz**2 / (2.0 * body.gravity)
    low = link.z if rises else min(link.aim_z, top)
    link.turn, link.gate = (RISING if rises else SINKING), low + (top - low) * _share(sample, _GATE)
    choice, via = _share(sample, _ROUND), 2.0 * _share(sample, _VIA) - 1.0
    if choice < 0.15 and link.kind != STEP_OFF:
        link.via = link.x
    elif choice < 0.35:
        link.via = target.right + CLEAR if via > 0.0 else target.left - CLEAR
    else:
        link.via = link.x + via * reach
    link.pace = body.run * (_share(sample, _PACE) < 0.8)
