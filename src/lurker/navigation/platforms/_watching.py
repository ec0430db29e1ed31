"""Bodies that the game moves: working out from their positions alone what has become of them."""

from __future__ import annotations

import math

from lurker._jit import Ints, Table, helper, kernel
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import BLOCKED
from lurker.navigation.platforms._arcs import DROP, JUMP, MOUNT, THROUGH, Link
from lurker.navigation.platforms._blocks import SOLID
from lurker.navigation.platforms._falling import aim_freely, land
from lurker.navigation.platforms._graph import Network
from lurker.navigation.platforms._ground import (
    NEAR,
    NOWHERE,
    RUNGS,
    Ground,
    floor_at,
    joined,
    ladder_at,
    point_on,
)
from lurker.navigation.platforms._movers import Mover, mover_under, station_of
from lurker.navigation.platforms._physique import Physique
from lurker.navigation.platforms._pilot import end_order
from lurker.navigation.platforms._space import touches
from lurker.navigation.platforms._state import (
    BURIED,
    FALLING,
    FLYING,
    LEAVING,
    STRANDED,
    Pack,
    Runner,
    Usage,
    come_loose,
    note_miss,
    settle,
)

_ON = 0.025  # metres from a floor at which feet are on it: engines leave a pixel or so
_STILL = 0.012
_AT_REST = 0.12  # seconds at one height, which is longer than the top of any arc lasts
_STALLED = 0.3
_SLOW_TO_LEAVE = 0.6
_MOST_HOPS = 3
_FASTEST = 200.0  # m/s; any more is a warp
_FAST_ENOUGH = 0.3  # of a full jump's speed, for a cut to be measured


@kernel
def watch(
    net: Network,
    pack: Pack,
    members: Ints,
    movers: Table[Mover],
    usage: Table[Usage],
    shared: bool,
    tick: int,
) -> None:
    """Note who the game is moving, and follow those through take-offs, landings and misses."""
    ground, body, seen = net.ground, net.bodies[0], movers if shared else movers[:0]
    for slot in members:
        agent, runner, arc = pack.agents[slot], pack.runners[slot], pack.arcs[slot]
        if runner.pressed != (tick < runner.pressed_until):
            runner.pressed, runner.routed = not runner.pressed, False
            runner.seen_time = runner.written - 1.0
            runner.seen_x, runner.seen_z = agent.x, agent.z
            if not runner.pressed:
                _find_footing(ground, body, arc, movers, agent, runner)
            if runner.surface == NOWHERE and not (runner.pressed and runner.stage == FLYING):
                come_loose(runner, agent.z)
        if not runner.pressed or runner.written == runner.seen_time:
            continue
        seconds = _measure(agent, runner)
        if runner.surface != NOWHERE:
            missed = _on_surface(ground, body, arc, seen, agent, runner, seconds)
        else:
            missed = _in_the_air(ground, body, arc, seen, agent, runner)
        if missed:
            note_miss(usage, runner.link + 0, 1, tick, body.tick)
            runner.routed, runner.link = False, -1
        elif (
            runner.surface != NOWHERE and runner.link >= 0 and net.links[runner.link].kind != MOUNT
        ):
            usage[runner.link].misses, runner.link = 0, -1


@helper
def _measure(agent: Agent, runner: Runner) -> float:
    seconds = runner.written - runner.seen_time
    agent.vx, agent.vz = (agent.x - runner.seen_x) / seconds, (agent.z - runner.seen_z) / seconds
    if abs(agent.vx) + abs(agent.vz) > _FASTEST:
        agent.vx = agent.vz = 0.0
    runner.seen_time, runner.seen_x, runner.seen_z = runner.written, agent.x, agent.z
    runner.still += min(seconds, _AT_REST)
    if abs(agent.z - runner.still_z) > _STILL:
        runner.still, runner.still_z = 0.0, agent.z
    return min(seconds, _AT_REST)


@helper
def _slips_past(ground: Ground, floor: int, agent: Agent) -> bool:
    """Whether a body is just under the lip of a floor, and so has missed it."""
    surface = ground.surfaces[floor]
    under = agent.z < point_on(ground.pieces, surface, agent.x)[1] - 1e-3
    return under and min(agent.x - surface.low, surface.high - agent.x) < _ON


@helper
def _support(
    ground: Ground, body: Physique, movers: Table[Mover], agent: Agent, runner: Runner
) -> int:
    """What holds a body up, if anything. The game's shapes may differ a little from ours."""
    found = floor_at(ground, agent.x, agent.z, 1e-3, _ON) if agent.vz <= 0.0 else NOWHERE
    if found != NOWHERE and _slips_past(ground, found, agent):
        found = NOWHERE
    mover = mover_under(movers, agent.x, agent.z, body.radius, 3 * _ON)
    if found == NOWHERE and mover >= 0 and agent.vz <= movers[mover].speed * 1.2:
        return station_of(movers[mover])
    if found == NOWHERE and runner.still >= _AT_REST:
        found = floor_at(ground, agent.x, agent.z, body.radius, 4 * _ON)
        if found == NOWHERE:
            found = ladder_at(ground, agent.x, agent.z, NEAR, NEAR)
        if found == NOWHERE:
            found = floor_at(ground, agent.x, agent.z, NEAR, NEAR)
    return found


@helper
def _on_surface(
    ground: Ground,
    body: Physique,
    arc: Link,
    movers: Table[Mover],
    agent: Agent,
    runner: Runner,
    seconds: float,
) -> bool:
    surface = ground.surfaces[runner.surface]
    climbing = surface.kind == RUNGS
    at = agent.z if climbing else agent.x
    if surface.mover >= 0:
        stays = mover_under(movers, agent.x, agent.z, body.radius + _ON, body.step) == surface.mover
    else:
        x, z = point_on(ground.pieces, surface, at)
        aside = NEAR + body.radius if climbing or runner.still >= _AT_REST else _ON
        stays = (
            abs(agent.x - x) <= aside
            and abs(agent.z - z) <= max(body.step, NEAR * (runner.still > 0.0)) + _ON
        )
    if not stays:
        found = _support(ground, body, movers, agent, runner)
        if found == NOWHERE:
            come_loose(runner, agent.z)
        else:
            settle(runner, found)
        return False

    runner.stall += seconds
    if abs(runner.climb if climbing else runner.move) < 0.1 or abs(at - runner.stall_at) > 2 * _ON:
        runner.stall, runner.stall_at = 0.0, at
    if runner.stall < _STALLED * (1 + climbing):
        return False
    runner.stall = 0.0
    if climbing:
        runner.still = _AT_REST
        found = floor_at(ground, agent.x, agent.z, body.radius, body.step)
        if found != NOWHERE:
            settle(runner, found)
        return True
    # Something is in the way that is not in the level, or a step that the game does not walk up.
    runner.hops = runner.hops + 1 if abs(agent.x - arc.x) < body.radius else 1
    if body.jump == 0.0 or runner.hops > _MOST_HOPS:
        end_order(agent, runner, BLOCKED)
        return False
    aim = point_on(ground.pieces, surface, at + math.copysign(4.0 * body.radius, runner.move))[0]
    aim_freely(ground, body, arc, agent, aim)
    arc.kind, arc.vz, arc.source, arc.floor = JUMP, body.jump, runner.surface, surface.bottom - NEAR
    runner.surface, runner.stage, runner.link, runner.timer = NOWHERE, LEAVING, -1, 0
    runner.peak = agent.z
    return False


@helper
def _in_the_air(
    ground: Ground, body: Physique, arc: Link, movers: Table[Mover], agent: Agent, runner: Runner
) -> bool:
    runner.peak = max(runner.peak, agent.z)
    rise = agent.z - arc.z
    if runner.stage == LEAVING:
        source = ground.surfaces[arc.source]
        left = rise < -THROUGH - _ON or (arc.kind == JUMP and rise > THROUGH)
        if source.kind == RUNGS and arc.kind != JUMP:
            left = left or abs(agent.x - arc.x) > NEAR
        if not left:
            if runner.timer * body.tick < _SLOW_TO_LEAVE:
                return False
            come_loose(runner, agent.z)
            return True
        runner.stage, runner.still, runner.cut_speed = FLYING, 0.0, 0.0

    found = _support(ground, body, movers, agent, runner)
    if runner.stage == FLYING:
        _hold_jump(ground, body, arc, agent, runner)
        runner.drop = runner.drop and arc.kind == DROP and rise > -2 * THROUGH
        if (
            runner.turned
            and arc.floor <= agent.z <= arc.grip_top
            and abs(agent.x - arc.aim) <= body.radius
        ):
            found = ladder_at(ground, agent.x, agent.z, NEAR, 0.0)
    if found != NOWHERE:
        planned = runner.stage == FLYING and arc.target != NOWHERE
        land(agent, runner, found)
        return planned and not joined(ground.surfaces, found, arc.target + 0)
    if runner.still >= _AT_REST and runner.stage != STRANDED:
        land(agent, runner, NOWHERE)
        runner.stage = STRANDED
        return True
    if runner.stage < FALLING and agent.vz < 0.0 and agent.z < arc.floor - 4 * _ON:
        come_loose(runner, agent.z)
        return True
    return False


@helper
def _hold_jump(ground: Ground, body: Physique, arc: Link, agent: Agent, runner: Runner) -> None:
    """Let go at the top, or early for a low jump. How much that cuts it short is then learnt."""
    if runner.cut_speed > 0.0 and agent.vz <= 0.0:
        rise = max(runner.peak - runner.cut_z, 0.0)
        runner.cut = min(math.sqrt(2.0 * body.gravity * rise) / runner.cut_speed, 1.0)
        runner.cut_speed = 0.0
    if not runner.jump:
        return
    speed = agent.vz - body.gravity * runner.frame / 2
    soon = agent.z + speed * runner.frame / 2
    top = soon + (runner.cut * speed) ** 2 / (2.0 * body.gravity)
    if arc.vz < body.jump and top >= arc.z + arc.vz**2 / (2.0 * body.gravity):
        runner.jump = False
        runner.cut_speed, runner.cut_z = speed * (speed > _FAST_ENOUGH * body.jump), agent.z
    # Some engines would jump again from just above the ledge. From just below, it must hold on.
    over = floor_at(ground, agent.x, agent.z - 2 * _ON, 0.0, 2 * _ON) == arc.target != NOWHERE
    runner.jump = runner.jump and agent.vz > 0.0 and not over


@kernel
def replant(net: Network, pack: Pack, members: Ints, movers: Table[Mover]) -> None:
    """Find bodies' footing afresh, in a graph that is new to them."""
    for slot in members:
        agent, runner, arc = pack.agents[slot], pack.runners[slot], pack.arcs[slot]
        _find_footing(net.ground, net.bodies[0], arc, movers, agent, runner)


@helper
def _find_footing(
    ground: Ground, body: Physique, arc: Link, movers: Table[Mover], agent: Agent, runner: Runner
) -> None:
    """One in the air flies on, and one in a solid is reported, for `Runners` to move out."""
    runner.routed, runner.goal_surface, runner.link, arc.target = False, NOWHERE, -1, NOWHERE
    buried = not runner.pressed and touches(ground.space, agent.x, agent.z, SOLID, 0.0)
    found, off = NOWHERE, 0.1 if runner.pressed else 2 * _ON
    if runner.surface == NOWHERE and not buried:
        if runner.stage != LEAVING and arc.mover < len(movers):
            return
    else:
        found = floor_at(ground, agent.x, agent.z, off, off)
        mover = mover_under(movers, agent.x, agent.z, body.radius + off, off)
        if found == NOWHERE:
            found = ladder_at(ground, agent.x, agent.z, NEAR if runner.pressed else off, off)
        if found == NOWHERE and mover >= 0 and not buried:
            found = station_of(movers[mover])
    if found == NOWHERE and buried:
        runner.news |= BURIED
    if found == NOWHERE:
        come_loose(runner, agent.z)
        aim_freely(ground, body, arc, agent, agent.x)
    else:
        settle(runner, found)
