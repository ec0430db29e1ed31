"""Bodies in the air: flying their arcs, saving themselves from falls, and landing."""

from __future__ import annotations

import math

from lurker._jit import Floats2, Table, helper, inline
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.platforms._arcs import (
    AT_WALL,
    BOARDED,
    DIRECT,
    GRABBED,
    LANDED,
    STEP_OFF,
    Conditions,
    Link,
    Motion,
    fly,
    rehearse,
    steer,
)
from lurker.navigation.platforms._blocks import SOLID
from lurker.navigation.platforms._ground import (
    NOWHERE,
    Ground,
    floor_at,
    ladder_at,
    nearest,
    point_on,
)
from lurker.navigation.platforms._movers import Mover, station_of
from lurker.navigation.platforms._physique import Physique
from lurker.navigation.platforms._space import sweep, touches
from lurker.navigation.platforms._state import (
    CAME_DOWN,
    FALLING,
    HIT_WALL,
    LEAVING,
    STRANDED,
    Runner,
    come_loose,
    settle,
)

_RETHINK = 12  # ticks between looks for somewhere to land
_TRIES = 13
_STUMBLE = 0.05  # a fall too short to count as one


@helper
def air_speed(
    ground: Ground,
    body: Physique,
    arc: Link,
    movers: Table[Mover],
    agent: Agent,
    runner: Runner,
    lag: float,
    no_trail: Floats2,
) -> float:
    """The speed across that a body in the air wants."""
    if runner.stage >= FALLING and runner.timer % _RETHINK == 0:
        _choose_landing(ground, body, arc, movers, agent, runner, no_trail)
    runner.timer += 1
    # Until the game is seen to take off, the speed upwards that it shows is that of the ground.
    rising = arc.vz if runner.stage == LEAVING else agent.vz
    now = Motion(agent.x, agent.z, agent.vx, rising, runner.turned)
    wanted, runner.turned = steer(body, arc, movers, now, 0.0, lag)
    return wanted


@inline
def aim_freely(ground: Ground, body: Physique, arc: Link, agent: Agent, aim: float) -> None:
    """Make a body's arc one that heads flat out for an x, and ends wherever it comes down."""
    arc.kind, arc.turn, arc.mover, arc.target = STEP_OFF, DIRECT, -1, NOWHERE
    arc.x, arc.z, arc.vx, arc.vz = agent.x, agent.z, agent.vx, agent.vz
    arc.aim, arc.aim_z, arc.pace = aim, ground.space.bottom, body.run
    arc.floor, arc.grip_top = ground.space.bottom, -math.inf


@helper
def _choose_landing(
    ground: Ground,
    body: Physique,
    arc: Link,
    movers: Table[Mover],
    agent: Agent,
    runner: Runner,
    no_trail: Floats2,
) -> None:
    """Keep to the present aim if it ends on a surface, or else try further and further aside."""
    drift = arc.aim if runner.timer else agent.x + 0.25 * agent.vx
    given = Conditions(body.tick, 0.0, 0.0, 1.0, 0.0, 0.0)
    for attempt in range(_TRIES if runner.stage == FALLING else 0):
        aside = 0.25 * 2.0 ** ((attempt + 1) // 2) * (1.0 if attempt & 1 else -1.0)
        aim_freely(ground, body, arc, agent, drift + aside * (attempt > 0))
        end = rehearse(ground.space, body, arc, movers, given, no_trail)
        if end.how >= BOARDED:
            return
        found = floor_at(ground, end.x, end.z, 1e-4, 1e-3) if end.how == LANDED else NOWHERE
        if (
            found != NOWHERE
            and ground.surfaces[found].rest_low - 0.05
            <= end.x
            <= ground.surfaces[found].rest_high + 0.05
        ):
            return
    spot = nearest(ground, agent.x, agent.z)
    if spot.surface != NOWHERE:
        drift = point_on(ground.pieces, ground.surfaces[spot.surface], spot.at)[0]
        drift += math.copysign(body.radius, drift - agent.x)
    aim_freely(ground, body, arc, agent, drift)


@inline
def land(agent: Agent, runner: Runner, surface: int) -> None:
    runner.fall = runner.peak - agent.z
    if runner.stage != STRANDED and (runner.fall > _STUMBLE or runner.link >= 0):
        runner.news |= CAME_DOWN
    settle(runner, surface)


@helper
def fall(
    ground: Ground,
    body: Physique,
    arc: Link,
    movers: Table[Mover],
    agent: Agent,
    runner: Runner,
    wanted: float,
    steers: bool,
) -> None:
    """Move a body through the air for a tick."""
    if touches(ground.space, agent.x, agent.z, SOLID, 0.0):
        agent.vx = agent.vz = 0.0  # It has no way out, and would fall through what it overlaps.
        return
    if runner.stage == STRANDED:
        agent.vx = wanted = wanted * steers
    now = Motion(agent.x, agent.z, agent.vx, agent.vz, runner.turned)
    now, how = fly(ground.space, body, arc, movers, now, wanted, 0.0, body.tick)
    if agent.vx != 0.0 and (how == AT_WALL or (how == LANDED and now.vx == 0.0)):
        runner.news |= HIT_WALL * (not steers)
    agent.x, agent.z, agent.vx, agent.vz = now.x, now.z, now.vx, now.vz
    runner.peak = max(runner.peak, agent.z)
    if how < LANDED:
        if runner.stage < FALLING and agent.vz < 0.0 and agent.z < arc.floor:
            come_loose(runner, agent.z)
        return
    if how >= BOARDED:
        found = station_of(movers[how - BOARDED])
    elif how == GRABBED:
        found, agent.vx = ladder_at(ground, agent.x, agent.z, 1e-3, 1e-3), 0.0
    else:
        found = floor_at(ground, agent.x, agent.z, 1e-4, 1e-3)
    if found != NOWHERE:
        land(agent, runner, found)
        agent.vz = 0.0
    elif how == GRABBED:
        come_loose(runner, agent.z)
    elif runner.stage != STRANDED:
        land(agent, runner, NOWHERE)
        runner.stage = STRANDED
    elif (
        steers
        and sweep(ground.space, agent.x, agent.z, math.copysign(0.05, wanted), 0.0, -math.inf)[1]
        >= 0
    ):
        agent.vz = body.jump
