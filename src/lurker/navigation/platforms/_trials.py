"""Trying arcs between a take-off and an aim, and keeping the best.

A link is sure if it also works when flown badly: at 30 frames a second from an early take-off, and
with an integrator that overshoots from a late one.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Floats2, Table, helper, inline
from lurker.navigation.platforms._arcs import (
    BOARDED,
    DIRECT,
    GRABBED,
    JUMP,
    LANDED,
    RISING,
    SINKING,
    STEP_OFF,
    Conditions,
    Ending,
    Link,
    rehearse,
)
from lurker.navigation.platforms._ground import RUNGS, STATION, Ground, floor_at, point_on
from lurker.navigation.platforms._movers import Mover
from lurker.navigation.platforms._physique import Physique, clamp, stopping_speed, time_to_fall
from lurker.navigation.platforms._space import SKIN

SLOW_FRAME = 1 / 30
CLEAR = 0.12
"""How far beside a ledge a body passes it."""
RISK = 8.0
"""The seconds that a game's own body adds for a link that is not sure."""

MISSES, WORKS, CRAMPED, SURE = range(4)
"""The grades of a link on trial."""

_NO_JUMP, _FULL, _LOW, _MIDDLING, _UTMOST = range(5)
_PLAIN_PLANS, _CLOSE_PLANS, _WIDE_PLANS, _SWINGS, _PLANS = 3, 6, 15, 21, 45
_ASIDES = (0.0, 0.6, 1.2, 2.2)  # how far the later plans swing out, to get round something
_GATES = (0.35, 0.6, 0.85)  # and the share of the way up or down at which they turn back
_SWING_WIDTHS = (0.5, 1.0, 2.0)  # in the run-up that it needs for its top speed
_SWING_GATES = (0.03, 0.06, 0.1, 0.14, 0.19, 0.25, 0.32, 0.4)
_CUT_SHORT = 0.5  # of its free flight, for a jump that has hit a low ceiling
_SLOWER = 0.97
_HAZARD_MARGIN = 0.02
_EFFORT = 0.3  # seconds that a jump seems to take beyond its flight, so that nobody hops for fun
_SNAG = (
    2.0  # what a game's own body adds for one that touches a ladder, on which some engines catch it
)
_WAIT = 2.0  # what anyone adds for a moving platform
_LEAST_STEP_OFF = 1.0  # m/s


class Desk(NamedTuple):
    """Working space: the links found, one on trial, a platform held still, take-offs, an arc."""

    links: Table[Link]
    trial: Table[Link]
    deck: Table[Mover]
    starts: Floats
    trail: Floats2
    no_trail: Floats2


class Job(NamedTuple):
    """An aim, and how many take-offs to try. The first ``falls`` of them need no jump."""

    source: int
    target: int
    aim: float
    ledge: float  # the x of the ledge to get round
    side: float  # which way from it the open air is
    downwards: bool
    fall_kind: int
    falls: int
    starts: int


@helper
def connect(ground: Ground, body: Physique, desk: Desk, job: Job, found: int) -> int:
    """Add up to two links: the surest fall or full jump, and a lower jump that looks calmer."""
    trial, grade, before = desk.trial[0], MISSES, found
    for lift in range(_UTMOST + 1 if body.jump > 0.0 else _FULL):
        if lift == _LOW and grade != MISSES:
            found += 1
            if desk.links[before].kind != JUMP or desk.links[before].timed:
                return found
        if (lift == _FULL and grade == SURE) or (lift == _UTMOST and found > before):
            continue
        first, stop = (0, job.falls) if lift == _NO_JUMP else (job.falls, job.starts)
        for attempt in range(first * _PLANS, stop * _PLANS):
            start, plan = attempt // _PLANS, attempt % _PLANS
            wide = plan >= _CLOSE_PLANS and (start > first or grade != MISSES)
            if wide or (lift >= _LOW and plan >= _PLAIN_PLANS):
                continue
            if not _compose(ground, body, trial, job, desk.starts[start], lift, plan):
                continue
            got = judge(ground, body, desk, lift <= _FULL)
            if lift >= _LOW and got != MISSES:
                # Not every game lets a jump be cut short, or jumps as high as its formula says.
                trial.pressed_cost = math.inf if grade > WORKS else trial.cost + 2 * RISK
                desk.links[found] = trial
                return found + 1
            if got > grade:
                desk.links[found], grade = trial, got
            if got == SURE:
                break
    return max(found, before + (grade != MISSES))


@inline
def _take_off_speed(body: Physique, lift: int, rise: float, way: float) -> float:
    """Negative for a jump that would hardly differ from a full one."""
    if lift <= _FULL:
        return body.jump if lift == _FULL else 0.0
    highest = body.jump**2 / (2.0 * body.gravity)
    if lift == _UTMOST:
        # Stepped by frames, a jump falls short of its height. This one makes up for that.
        loss = body.gravity * body.tick
        short = rise > highest - body.jump * body.tick
        return math.sqrt(body.jump**2 + loss**2) + loss / 2 if short else -1.0
    height = max(rise, 0.0) + max(0.4, 0.22 * way)
    if lift == _MIDDLING:
        height = (height + highest) / 2
    return math.sqrt(2.0 * body.gravity * height) if height < 0.9 * highest else -1.0


@helper
def _compose(
    ground: Ground, body: Physique, link: Link, job: Job, start: float, lift: int, plan: int
) -> bool:
    """Fill in a link to try. False if it is plainly out of reach, or the plan does not apply."""
    source, target = ground.surfaces[job.source], ground.surfaces[job.target]
    x, z = point_on(ground.pieces, source, start)
    aim, aim_z = point_on(ground.pieces, target, z if target.kind == RUNGS else job.aim)
    vz = _take_off_speed(body, lift, aim_z - z, abs(aim - x))
    return (
        set_ends(ground, body, link, job, start, vz)
        and _set_course(body, link, job, plan)
        and set_run_up(ground, body, link, job)
    )


@helper
def set_ends(ground: Ground, body: Physique, link: Link, job: Job, start: float, vz: float) -> bool:
    """Fill in a link's take-off and aim. False if that is plainly out of reach."""
    source, target = ground.surfaces[job.source], ground.surfaces[job.target]
    x, z = point_on(ground.pieces, source, start)
    aim, aim_z = point_on(ground.pieces, target, z if target.kind == RUNGS else job.aim)
    longest = time_to_fall(vz, z - target.bottom, body.gravity)
    if vz < 0.0 or longest < 0.0 or z - aim_z > body.deepest:
        return False
    longest += max(z - target.bottom + vz * vz / (2.0 * body.gravity), 0.0) / body.max_fall
    if max(target.left - x, x - target.right) > body.run * (longest + 2.0 * body.tick):
        return False

    link.kind = JUMP if vz > 0.0 else job.fall_kind
    stepping = link.kind == STEP_OFF and source.kind != RUNGS
    link.source, link.target, link.start = job.source, job.target, start
    link.x, link.z, link.vz = x + (4.0 * SKIN * job.side if stepping else 0.0), z, vz
    link.aim, link.aim_z, link.floor = aim, aim_z, target.bottom - SKIN
    link.grip_top = target.top if target.kind == RUNGS else -math.inf
    link.mover, link.anchor = (0 if target.kind == STATION else -1), target.anchor
    link.timed = source.kind == STATION or target.kind == STATION
    return True


@helper
def set_run_up(ground: Ground, body: Physique, link: Link, job: Job) -> bool:
    """Fill in the speed across at the take-off. False for a step off a ledge that heads back."""
    source = ground.surfaces[job.source]
    x, aim = point_on(ground.pieces, source, link.start)[0], link.aim
    stepping = link.kind == STEP_OFF and source.kind != RUNGS
    way = (aim if link.turn == DIRECT else link.via) - x
    speed = link.pace if link.turn == DIRECT else stopping_speed(abs(way), body.air, body.tick)
    if stepping:
        if way * job.side <= 0.0:
            return False
        speed = max(speed, _LEAST_STEP_OFF)
    room = 0.0 if source.kind == RUNGS else (x - source.low if way > 0.0 else source.high - x)
    reached = math.sqrt(1.5 * body.acceleration * max(room - body.radius / 2, 0.0))
    link.vx = math.copysign(min(speed, body.run, reached), way) if abs(way) > 0.01 else 0.0
    return True


@helper
def _set_course(body: Physique, link: Link, job: Job, plan: int) -> bool:
    """The plans: an even parabola, round the ledge, flat out, aside and back, over, a swing."""
    link.turn, link.via, link.gate, link.pace = DIRECT, link.aim, 0.0, body.run
    rise = link.aim_z - link.z
    if plan == 0:
        seconds = max(time_to_fall(link.vz, -rise, body.gravity), body.tick)
        link.pace = min(abs(link.aim - link.x) / seconds, body.run)
    if plan == 0 or plan == 2:
        return plan == 0 or abs(link.aim - link.x) > CLEAR
    link.turn, link.via = (SINKING if job.downwards else RISING), job.ledge + job.side * CLEAR
    link.gate = link.z - CLEAR if job.downwards else link.aim_z
    if plan >= _SWINGS:
        # Out and back as it falls, so that a body which is slow to turn tucks under at full speed.
        run_up = body.run * body.run / (2.0 * max(body.air, 1e-9))
        link.via = job.ledge + job.side * run_up * _SWING_WIDTHS[plan % 3]
        link.gate = link.z + rise * _SWING_GATES[(plan - _SWINGS) // 3]
        back = (link.aim - job.ledge) * job.side < 0.0
        return link.kind == STEP_OFF and job.downwards and back and run_up > CLEAR
    if plan >= _WIDE_PLANS:
        # Over or beside whatever is in the way, and to the aim only on the way down.
        link.turn, link.via = SINKING, link.x if plan & 1 else link.aim - job.side * _ASIDES[2]
        top = link.z + link.vz**2 / (2.0 * body.gravity)
        link.gate = link.aim_z + (top - link.aim_z) * _GATES[plan % 3]
        return link.kind == JUMP and job.side != 0.0
    if plan > 1:
        aside, share = _ASIDES[(plan - _PLAIN_PLANS) // 3], _GATES[(plan - _PLAIN_PLANS) % 3]
        link.via = (link.via if job.downwards else link.x) + job.side * aside
        link.gate = link.z + rise * share
    if job.downwards:
        return plan == 1 or -rise > 2.0 * body.height
    return job.side != 0.0 and rise > CLEAR


@inline
def _arrives(ground: Ground, link: Link, end: Ending) -> bool:
    if end.how == LANDED:
        return floor_at(ground, end.x, end.z, 1e-4, 1e-3) == link.target
    target = ground.surfaces[link.target]
    return end.how == GRABBED or (end.how == BOARDED and target.low <= end.x <= target.high)


@helper
def judge(ground: Ground, body: Physique, desk: Desk, thoroughly: bool) -> int:
    """Fly the link on trial, and fill in its landing and its costs."""
    link = desk.trial[0]
    source, target = ground.surfaces[link.source], ground.surfaces[link.target]
    desk.deck[0].x, desk.deck[0].z = target.anchor, target.top
    desk.deck[0].half = max(target.high - target.anchor, target.anchor - target.low) - body.radius
    deck = desk.deck[: link.mover + 1]
    jumps = link.kind == JUMP
    # However slowly a jump sets off, a game may come to it at a run.
    coming = math.copysign(body.run, link.vx or link.aim - link.x) if jumps else link.vx
    slip = 0.0 if source.kind == RUNGS else coming * SLOW_FRAME * 0.6
    early = clamp(link.x - slip, source.left, source.right) - link.x if jumps else 0.0
    late = clamp(link.x + slip, source.left, source.right) - link.x if jumps else slip
    boost = body.gravity * (SLOW_FRAME + body.tick / 2) if jumps else 0.0
    sure, brushed = thoroughly and not (jumps and source.kind == RUNGS), False
    cramped = False
    for attempt in range(3):
        given = Conditions(body.tick, 0.0, 0.0, 1.0, 0.0, 0.0)
        if attempt == 1:
            given = Conditions(max(SLOW_FRAME, body.tick), early, 0.0, _SLOWER, _HAZARD_MARGIN, 0.0)
        elif attempt == 2:
            given = Conditions(body.tick, late, boost, 1.0, _HAZARD_MARGIN, 0.0)
        end = rehearse(ground.space, body, link, deck, given, desk.no_trail)
        arrives = _arrives(ground, link, end)
        if attempt == 0:
            if not arrives:
                return MISSES
            link.land = end.z if target.kind == RUNGS else end.x
            link.seconds = end.steps * body.tick
            # Under a ceiling there may be one frame in which to get on, so flat out is best.
            free = time_to_fall(link.vz, link.z - end.z, body.gravity)
            bumps = jumps and end.how == LANDED and link.seconds < _CUT_SHORT * free
            cramped = bumps and (link.turn != DIRECT or link.pace < body.run)
        stops_at = end.x + end.vx * abs(end.vx) / (2.0 * body.acceleration)
        sure = sure and arrives and (end.how == GRABBED or target.low <= stops_at <= target.high)
        brushed = brushed or end.brushed
        if not sure:
            break
    # A take-off on the brink leaves no room to be a frame late.
    room = link.x - source.low if link.vx < 0.0 else source.high - link.x
    link.sure = sure and not (jumps and room < abs(link.vx) * SLOW_FRAME)
    price = body.jump_price if jumps else body.drop_price
    link.cost = (link.seconds + _EFFORT * (1.0 if jumps else 0.3)) * price + _WAIT * link.timed
    snags = brushed and target.kind != RUNGS and source.kind != RUNGS
    link.pressed_cost = link.cost + (_SNAG * snags if link.sure else RISK)
    return (CRAMPED if cramped else SURE) if link.sure else WORKS
