"""What a body on a surface wants: to pass its next take-off at the right speed, or its goal."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats2, Table, helper, inline
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import ARRIVED, MOVING, UNREACHABLE, Walker
from lurker.navigation.platforms._arcs import (
    BOARDED,
    GRABBED,
    JUMP,
    LANDED,
    MOUNT,
    RISING,
    Conditions,
    Link,
    rehearse,
)
from lurker.navigation.platforms._ground import FLOOR, NOWHERE, RUNGS, Ground, Surface, floor_at
from lurker.navigation.platforms._movers import Mover, mover_in
from lurker.navigation.platforms._physique import Physique, clamp, stopping_speed
from lurker.navigation.platforms._state import (
    FLYING,
    LEAVING,
    ON_SURFACE,
    ORDER_ENDED,
    RUN_UP,
    Runner,
    Usage,
    note_miss,
    settle,
)

_THERE = 0.01  # metres
_SLACK = 0.15  # that a goal may move before a body at rest goes after it
_COMMIT = 0.3  # before its run-up, at which a body decides to go
_TURN_SECONDS = 0.2  # between two take-offs from one place
_LATE = 0.06  # seconds by which a jump on or past a moving platform must be able to be late
_REHEARSAL_TICKS = 3
_PATIENCE = 25.0  # seconds that it waits for a moving platform
_GIVE_UP = 3  # misses that this counts as
_SETTLING = 1.0  # m/s down, beyond what a slope explains, at which a body is still landing
_OVER_THE_TOP = 0.2  # how far above a floor it may leave a ladder


class Footing(NamedTuple):
    """Where a body is on its surface, and how it can move there."""

    at: float
    speed: float  # along the surface
    top: float  # the most that it was told to go at
    acceleration: float
    lag: float  # seconds from deciding to seeing the result
    leeway: float  # how exactly it can stop
    tick: int
    held: bool  # it is not to take off yet


@inline
def footing_of(
    body: Physique,
    surface: Surface,
    agent: Agent,
    walker: Walker,
    runner: Runner,
    at: float,
    tick: int,
    held: bool,
) -> Footing:
    lag, leeway = body.tick, _THERE
    speed, top, acceleration = agent.vx, walker.speed, body.acceleration
    if surface.kind == RUNGS:
        speed, top, acceleration = agent.vz, body.climb, 1e3
    if runner.pressed:
        # A game may take only the sign of what is pressed, and then goes a whole frame's way.
        lag = max(runner.frame, body.tick) + body.tick / 2
        leeway = 0.04 + 0.3 * lag * body.run
        # Feet just over a floor count as on it, but no game lets them jump until they are down.
        held |= surface.kind == FLOOR and agent.vz < -abs(agent.vx) * body.slope - _SETTLING
    return Footing(at, speed, top, acceleration, lag, leeway, tick, held)


@inline
def _towards(now: Footing, place: float) -> float:
    way = place - now.at
    return math.copysign(min(now.top, stopping_speed(abs(way), now.acceleration, now.lag)), way)


@inline
def end_order(agent: Agent, runner: Runner, status: int) -> None:
    if agent.status != status:
        agent.status = status
        runner.news |= ORDER_ENDED


@inline
def to_goal(
    body: Physique,
    surface: Surface,
    agent: Agent,
    walker: Walker,
    runner: Runner,
    now: Footing,
    end: float,
) -> float:
    """The speed that it wants along the last surface of its route."""
    margin = body.radius if runner.pressed else 3 * _THERE
    low = min(surface.low + margin, surface.rest_low)
    high = max(surface.high - margin, surface.rest_high)
    way = clamp(end, low, high) - now.at
    misses = runner.short or not runner.goal_exact
    within = 0.0 if runner.short else max(walker.within - abs(end - way - now.at), 0.0)
    resting = (
        agent.status == (UNREACHABLE if misses else ARRIVED) and runner.move == runner.climb == 0.0
    )
    if abs(way) - within <= (now.leeway + min(walker.slack, _SLACK) * resting):
        end_order(agent, runner, UNREACHABLE if misses else ARRIVED)
        return 0.0
    if agent.status == ARRIVED:
        agent.status = MOVING
    gap = abs(way) - max(within, runner.queue)
    waiting = runner.queue > within and gap <= (_SLACK if runner.move == 0.0 else now.leeway)
    return 0.0 if waiting else _towards(now, now.at + math.copysign(gap, way))


@inline
def to_link(
    ground: Ground,
    body: Physique,
    link: Link,
    arc: Link,
    movers: Table[Mover],
    usage: Table[Usage],
    number: int,
    agent: Agent,
    runner: Runner,
    now: Footing,
    no_trail: Floats2,
) -> float:
    """The speed that it wants along its surface. On getting to the link it takes it."""
    surface, source = ground.surfaces[runner.surface], ground.surfaces[link.source]
    start = link.start - source.anchor + surface.anchor
    needed, way = abs(link.vx), start - now.at
    there = abs(way) <= now.leeway
    if runner.pressed and surface.kind == RUNGS:
        there, start = -_OVER_THE_TOP <= way <= 1e-6, start + 2 * _THERE
    if link.kind == MOUNT:
        if not there:
            return _towards(now, start)
        _mount(link, number, agent, runner)
        return 0.0

    heading = math.copysign(1.0, link.vx if needed else way)
    ahead, speed = way * heading, now.speed * heading
    run_up = needed * needed / (2.0 * now.acceleration)
    nimble = now.acceleration * now.lag >= needed
    if runner.stage == RUN_UP and ahead < -(_COMMIT + now.leeway):
        runner.stage = ON_SURFACE
    if runner.stage != RUN_UP:
        mark = clamp(
            start - heading * (1.1 * run_up + now.leeway) * (needed > 0.0),
            surface.low,
            surface.high,
        )
        able = nimble or speed * speed + 2.0 * now.acceleration * ahead >= 0.9 * needed * needed
        if needed == 0.0:
            able = there and abs(speed) <= now.acceleration * now.lag + 0.3
        if ahead < -now.leeway or not able:
            return _towards(now, mark if needed else start)
        if ahead <= run_up + _COMMIT:
            delay = max(ahead, 0.0) / max((max(speed, 0.0) + needed) / 2, needed * nimble, 0.5)
            waits = now.held or usage[number].busy_until > now.tick
            if waits or not _may_go(
                ground,
                body,
                link,
                arc,
                movers,
                usage[number],
                now.tick,
                delay,
                no_trail,
            ):
                runner.timer += 1
                if link.timed and runner.timer * body.tick > _PATIENCE:
                    note_miss(usage, number, _GIVE_UP, now.tick, body.tick)
                    runner.routed = False
                return _towards(now, mark)
            runner.stage = RUN_UP
            usage[number].busy_until = now.tick + int(_TURN_SECONDS / body.tick) * (not link.timed)

    top = max(now.top, needed) if runner.stage == RUN_UP else now.top
    wanted = min(top, needed + stopping_speed(max(ahead, 0.0), now.acceleration, now.lag))
    reach = _take_off_reach(body, source, link, usage[number], runner)
    reach += max(wanted if nimble else speed, 0.0) * _take_off_lead(link, runner, now)
    if runner.stage == RUN_UP and (needed == 0.0 or (ahead <= reach and (speed >= 0.0 or nimble))):
        if _lands(ground, body, link, arc, movers, 0.0, no_trail) or runner.pressed:
            _take_off(arc, number, agent, runner)
            return link.vx
        runner.stage, agent.vx = ON_SURFACE, 0.0
        return 0.0
    return heading * wanted


@inline
def _take_off_lead(link: Link, runner: Runner, now: Footing) -> float:
    """The seconds before the place at which it takes off: for a game's jump, the nearest frame."""
    return runner.frame / 2 if runner.pressed and link.kind == JUMP else now.lag


@inline
def _take_off_reach(
    body: Physique, source: Surface, link: Link, used: Usage, runner: Runner
) -> float:
    """A game's long jump with no margin goes in the last frame that it can, every other try."""
    brink = source.high - link.start if link.vx > 0.0 else link.start - source.low
    long = link.kind == JUMP and not link.sure and abs(link.vx) > 0.9 * body.run
    if runner.pressed and long and brink < _COMMIT and used.misses % 2 == 0:
        # Where frames are quicker than ticks, several go by before it can press anything else.
        frames = math.ceil(body.tick / runner.frame - 1e-6)
        return body.run * runner.frame * (frames - 0.5) - brink + _THERE
    return _THERE


@helper
def _may_go(
    ground: Ground,
    body: Physique,
    link: Link,
    arc: Link,
    movers: Table[Mover],
    used: Usage,
    tick: int,
    delay: float,
    no_trail: Floats2,
) -> bool:
    """Whether the platforms will be where the jump needs them."""
    for late in (0.0, _LATE):
        if link.timed and not _lands(ground, body, link, arc, movers, delay + late, no_trail):
            used.busy_until = tick + _REHEARSAL_TICKS  # One rehearsal serves all who wait here.
            return False
    return True


@helper
def _lands(
    ground: Ground,
    body: Physique,
    link: Link,
    arc: Link,
    movers: Table[Mover],
    delay: float,
    no_trail: Floats2,
) -> bool:
    """Fit a body's copy of a link to where its platform will be, and rehearse it if need be."""
    source = ground.surfaces[link.source]
    arc.kind, arc.turn, arc.sure, arc.source, arc.target = (
        link.kind,
        link.turn,
        link.sure,
        link.source,
        link.target,
    )
    arc.x, arc.z, arc.vx, arc.vz, arc.via, arc.gate = (
        link.x,
        link.z,
        link.vx,
        link.vz,
        link.via,
        link.gate,
    )
    arc.aim, arc.aim_z, arc.pace, arc.floor = link.aim, link.aim_z, link.pace, link.floor
    arc.grip_top, arc.anchor, arc.mover = link.grip_top, link.anchor, link.mover
    if not link.timed or not len(movers):
        return True
    if source.mover >= 0:
        x, z = mover_in(movers[source.mover], delay)
        arc.x, arc.z = link.x + x - source.anchor, z
        if link.turn != RISING:
            arc.via, arc.gate = link.via + x - source.anchor, link.gate + z - link.z
    if link.mover >= 0:
        mover = movers[link.mover]
        arc.floor = mover.start_z + min(mover.along_z * mover.length, 0.0) - _SLACK
    end = rehearse(
        ground.space, body, arc, movers, Conditions(body.tick, 0.0, 0.0, 1.0, 0.0, delay), no_trail
    )
    if link.mover >= 0:
        middle = mover_in(movers[link.mover], delay + end.steps * body.tick)[0]
        return end.how == BOARDED + link.mover and abs(end.x - middle) < movers[link.mover].half
    return end.how == GRABBED or (
        end.how == LANDED and floor_at(ground, end.x, end.z, 1e-4, 1e-3) == link.target
    )


@inline
def _take_off(arc: Link, number: int, agent: Agent, runner: Runner) -> None:
    runner.link, runner.surface, runner.turned, runner.timer = number, NOWHERE, False, 0
    runner.stage, runner.peak = (LEAVING if runner.pressed else FLYING), arc.z
    runner.next += 1
    if not runner.pressed:
        agent.x, agent.z, agent.vx, agent.vz = arc.x, arc.z, arc.vx, arc.vz


@inline
def _mount(link: Link, number: int, agent: Agent, runner: Runner) -> None:
    settle(runner, link.target + 0)
    runner.link = number
    runner.next += 1
    if not runner.pressed:
        agent.x, agent.z, agent.vx, agent.vz = link.x, link.z, 0.0, 0.0
