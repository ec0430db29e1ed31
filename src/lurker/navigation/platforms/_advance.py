"""A tick's movement: what each body presses, and where that takes those that Lurker moves."""

from __future__ import annotations

import math

from lurker._jit import Floats2, Ints, Table, helper, inline, kernel
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import ARRIVED, BLOCKED, MOVING, Walker
from lurker.navigation.platforms._arcs import DROP, JUMP, STEP_OFF, Link
from lurker.navigation.platforms._blocks import HAZARD, LADDER
from lurker.navigation.platforms._falling import aim_freely, air_speed, fall
from lurker.navigation.platforms._graph import Network
from lurker.navigation.platforms._ground import (
    NOWHERE,
    RUNGS,
    WALL_END,
    Ground,
    Surface,
    joined,
    point_on,
)
from lurker.navigation.platforms._movers import Mover, station_in, station_of
from lurker.navigation.platforms._physique import Physique, clamp, stopping_speed, towards
from lurker.navigation.platforms._pilot import end_order, footing_of, to_goal, to_link
from lurker.navigation.platforms._space import sweep, touches
from lurker.navigation.platforms._state import (
    FALLING,
    FELL_OUT,
    HIT_WALL,
    LEAVING,
    ON_SURFACE,
    STRANDED,
    Pack,
    Runner,
    Usage,
    come_loose,
    place_on,
)

_KICK_SECONDS = 0.25  # a knockback carries a body as far as its speed would in this time
_SPENT = 0.05  # m/s
_TURNS_AT = 0.3  # m/s, so that small corrections do not turn a body round
_SUNK = 1e-6  # metres below a floor at which a body is hanging on the ladder under it


@kernel
def advance(
    net: Network,
    pack: Pack,
    members: Ints,
    movers: Table[Mover],
    usage: Table[Usage],
    shared: bool,
    tick: int,
    no_trail: Floats2,
) -> int:
    """Move the bodies of one graph, and return how many have news."""
    ground, body, count = net.ground, net.bodies[0], 0
    for slot in members:
        agent, walker = pack.agents[slot], pack.walkers[slot]
        runner, arc = pack.runners[slot], pack.arcs[slot]
        agent.last_x, agent.last_z = agent.x, agent.z
        if runner.gone:
            continue
        seen = movers if shared or not runner.pressed else movers[:0]
        able = walker.solid and walker.stun_ticks == 0
        walker.stun_ticks = max(walker.stun_ticks - 1, 0)
        if runner.surface != NOWHERE and ground.surfaces[runner.surface].mover >= 0:
            _ride(ground, body, movers, agent, runner)
        if runner.surface != NOWHERE:
            wanted = (
                _wanted_on_surface(net, pack, slot + 0, seen, usage, tick, no_trail)
                if able
                else 0.0
            )
            if runner.surface != NOWHERE:
                wanted = _go_along(ground, body, movers, agent, walker, runner, wanted)
            elif runner.pressed:
                _press_in_the_air(body, arc, agent, runner)
        else:
            steers = able and not runner.limp
            lag = max(runner.frame, body.tick) + body.tick / 2 if runner.pressed else body.tick
            wanted = 0.0 if runner.pressed else agent.vx
            if steers:
                wanted = air_speed(ground, body, arc, seen, agent, runner, lag, no_trail)
            elif runner.stage < STRANDED:
                come_loose(runner, agent.z)
                aim_freely(ground, body, arc, agent, agent.x)
            if not runner.pressed:
                fall(ground, body, arc, movers, agent, runner, wanted, steers)
                runner.jump, runner.climb = runner.stage < FALLING and agent.vz > 0.0, 0.0
            elif steers:
                _press_in_the_air(body, arc, agent, runner)
                if runner.stage == LEAVING and arc.kind == STEP_OFF and arc.vx != 0.0:
                    wanted = math.copysign(
                        max(abs(arc.vx), wanted * math.copysign(1.0, arc.vx)), arc.vx
                    )
            wanted *= steers
        runner.move = clamp(wanted / body.run, -1.0, 1.0)
        agent.want_x, agent.want_z = wanted, runner.climb * body.climb
        if able:
            _turn(agent, walker, runner, wanted)
        if agent.z < ground.space.bottom:
            runner.gone, runner.move, agent.vx, agent.vz = True, 0.0, 0.0, 0.0
            runner.news |= FELL_OUT
        count += runner.news != 0
    return count


@inline
def _wanted_on_surface(
    net: Network,
    pack: Pack,
    slot: int,
    movers: Table[Mover],
    usage: Table[Usage],
    tick: int,
    no_trail: Floats2,
) -> float:
    agent, walker, runner = pack.agents[slot], pack.walkers[slot], pack.runners[slot]
    if not runner.routed or agent.status == BLOCKED:
        return 0.0
    ground, body = net.ground, net.bodies[0]
    surface = ground.surfaces[runner.surface]
    number = pack.routes[slot, runner.next] + 0 if runner.next < runner.length else -1
    expected = net.links[number].source if number >= 0 else runner.end_surface
    if not joined(ground.surfaces, runner.surface + 0, expected + 0):
        runner.routed = False
        return 0.0
    held = number >= 0 and 0 <= net.links[number].mover < len(movers)
    if held:
        leaves = runner.next + 1 < runner.length
        last = (
            net.links[pack.routes[slot, runner.next + 1]].source if leaves else runner.end_surface
        )
        link = net.links[number]
        held = not _safe_ride(ground.surfaces, movers[link.mover], link.seconds, last + 0)
    at = place_on(surface, movers, agent)
    now = footing_of(body, surface, agent, walker, runner, at, tick, held)
    if number < 0:
        end = runner.end_at - ground.surfaces[expected].anchor + surface.anchor
        return to_goal(body, surface, agent, walker, runner, now, end)
    dx, dz = agent.goal_x - agent.x, agent.goal_z - agent.z
    near = runner.stage == ON_SURFACE and math.hypot(dx, dz) < walker.within and not runner.short
    if (
        near
        and sweep(ground.space, agent.x, agent.z, dx, dz, math.inf)[1] < 0
        and dz < body.height / 2
    ):
        end_order(agent, runner, ARRIVED)
        return 0.0
    if agent.status == ARRIVED:
        agent.status = MOVING
    link, arc = net.links[number], pack.arcs[slot]
    return to_link(ground, body, link, arc, movers, usage, number, agent, runner, now, no_trail)


@helper
def _safe_ride(surfaces: Table[Surface], mover: Mover, boards_in: float, last: int) -> bool:
    """Whether a platform will get to a station before it carries a rider into harm."""
    station, way = station_in(mover, boards_in)
    for _ in range(2 * mover.stations):
        if station == last or not surfaces[station].usable:
            break
        if not mover.first <= station + way < mover.first + mover.stations:
            way = -way
        station += way * (mover.stations > 1)
    return surfaces[station].usable


@helper
def _ride(
    ground: Ground, body: Physique, movers: Table[Mover], agent: Agent, runner: Runner
) -> None:
    """Carry a body with its platform. A wall, a ceiling or a hazard scrapes it off."""
    mover = movers[ground.surfaces[runner.surface].mover]
    runner.surface = station_of(mover)
    if runner.pressed:
        return
    _shove(ground, agent, mover.moved_x)
    share, met = sweep(ground.space, agent.x, agent.z, 0.0, mover.z - agent.z, -math.inf)
    agent.z += (mover.z - agent.z) * share
    if met >= 0 or abs(agent.x - mover.x) > mover.half + body.radius + 1e-3:
        come_loose(runner, agent.z)


@helper
def _shove(ground: Ground, agent: Agent, way: float) -> None:
    x = agent.x + way * sweep(ground.space, agent.x, agent.z, way, 0.0, -math.inf)[0]
    if not touches(ground.space, x, agent.z, HAZARD, 0.01):
        agent.x = x


@inline
def _go_along(
    ground: Ground,
    body: Physique,
    movers: Table[Mover],
    agent: Agent,
    walker: Walker,
    runner: Runner,
    wanted: float,
) -> float:
    """Walk or climb for a tick, or press what would. Returns the speed across that it wants."""
    surface = ground.surfaces[runner.surface]
    runner.jump, runner.climb = False, 0.0
    if surface.kind == RUNGS:
        runner.climb = clamp(wanted / body.climb, -1.0, 1.0)
        # In most games a ladder's top is a one-way platform.
        runner.drop = wanted < 0.0 and agent.z > surface.high - body.step
        if not runner.pressed:
            agent.vx, agent.vz = 0.0, wanted
            agent.x, agent.z = point_on(ground.pieces, surface, agent.z + wanted * body.tick)
        off = surface.left - agent.x
        speed = stopping_speed(abs(off), body.acceleration, 2.0 * max(runner.frame, body.tick))
        return math.copysign(min(speed, body.run), off) if abs(off) > 0.02 else 0.0
    runner.drop = False
    if runner.pressed:
        sunk = surface.mover < 0 and agent.z < point_on(ground.pieces, surface, agent.x)[1] - _SUNK
        runner.climb = 1.0 if sunk and touches(ground.space, agent.x, agent.z, LADDER, 0.0) else 0.0
        return wanted

    agent.vx, agent.vz = towards(agent.vx, wanted, body.acceleration * body.tick), 0.0
    kick = walker.kick_x
    walker.kick_x = kick * (1.0 - body.tick / _KICK_SECONDS) if abs(kick) > _SPENT else 0.0
    x, low, high = agent.x + (agent.vx + kick) * body.tick, surface.low, surface.high
    if surface.mover >= 0:
        mover = movers[surface.mover]
        low, high = mover.x - mover.half - body.radius, mover.x + mover.half + body.radius
        _shove(ground, agent, clamp(x, low, high) - agent.x)
    else:
        agent.x, agent.z = point_on(ground.pieces, surface, x)
    if x < low or x > high:
        walled = (
            surface.mover < 0 and (surface.low_end if x < low else surface.high_end) == WALL_END
        )
        agent.vx, walker.kick_x = (0.0 if walled or kick == 0.0 else agent.vx + kick), 0.0
        runner.news |= HIT_WALL * (walled and kick != 0.0)
        if agent.vx != 0.0:
            come_loose(runner, agent.z)
            runner.limp = True
    return wanted


@inline
def _press_in_the_air(body: Physique, arc: Link, agent: Agent, runner: Runner) -> None:
    if runner.stage == LEAVING:
        runner.jump, runner.drop = arc.kind == JUMP, arc.kind == DROP
    elif runner.stage == STRANDED:
        runner.jump = abs(agent.vx) < _SPENT and runner.timer > 12
    near = abs(agent.x - arc.aim) < 2.0 * body.radius and runner.stage > LEAVING
    runner.climb = 1.0 if near and runner.turned and arc.floor <= agent.z <= arc.grip_top else 0.0
    if (
        runner.stage == LEAVING
        and arc.kind != JUMP
        and arc.vx == 0.0
        and abs(arc.aim - arc.x) < body.radius
    ):
        runner.climb = -1.0  # Down off the end of a ladder, or through the top of one.


@inline
def _turn(agent: Agent, walker: Walker, runner: Runner, wanted: float) -> None:
    """A body faces left or right. Told to spin, it looks the other way after each half turn."""
    if abs(wanted) > min(_TURNS_AT, walker.speed / 2):
        agent.face_x = math.copysign(1.0, wanted)
    elif walker.gaze_x != 0.0:
        agent.face_x = math.copysign(1.0, walker.gaze_x)
    elif walker.spin != 0.0:
        runner.spun += abs(walker.spin)
        if runner.spun >= math.pi / 2:
            agent.face_x, runner.spun = -agent.face_x, runner.spun - math.pi
