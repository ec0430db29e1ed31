"""Flight, stepped as a game steps it: semi-implicit Euler, moving across and then up or down.

The bake and the bodies share these steps, so a body that Lurker moves flies exactly the arc that
was found. Steering is closed-loop, so one that a game moves corrects itself on the way.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I8, I32, Floats2, Record, Table, helper
from lurker.navigation.platforms._blocks import HAZARD, LADDER
from lurker.navigation.platforms._movers import Mover, mover_in, mover_met
from lurker.navigation.platforms._physique import (
    Physique,
    stopping_speed,
    time_to_fall,
    towards,
)
from lurker.navigation.platforms._space import SKIN, Space, is_open, sweep, touches

JUMP, STEP_OFF, DROP, MOUNT, RIDE = range(5)
"""The kinds of link. The first three fly. MOUNT gets on or off a ladder, and RIDE waits."""

DIRECT, RISING, SINKING = range(3)
"""When a body turns from ``via`` to ``aim``: at once, or as it rises or sinks past ``gate``."""

OPEN_AIR, NEAR_THINGS, AT_WALL, SLIDING, FAILED, LANDED, GRABBED, BOARDED = range(8)
"""How a step ends. From BOARDED up, the number beyond it is the platform's."""

LONGEST_FLIGHT = 20.0
THROUGH = 0.1
"""A drop passes through the one-way platforms that are at most this far below its start."""

_HURRY = 1.1  # so that it is over its aim a little before it comes down
_GRIP = 0.05  # how near a ladder's middle it has to pass


class Link(Record):
    """A way from one surface to another, with how to fly it."""

    start: float  # the place on the source
    x: float
    z: float
    vx: float
    vz: float
    via: float
    gate: float
    aim: float
    aim_z: float
    pace: float  # the least speed at which it heads for its aim
    floor: float  # falling below this, it has missed
    grip_top: float  # it catches a ladder at its aim between the floor and this; else -inf
    anchor: float  # the middle of the target platform, from which the aim is measured
    land: float  # the place on the target
    seconds: float
    cost: float
    pressed_cost: float  # for a body that the game moves; infinite if it is not to try
    source: I32
    target: I32
    mover: I32  # the target's platform, or -1
    next_node: I32  # the first of the target's take-offs at or beyond the landing
    kind: I8
    turn: I8
    sure: bool  # it works with a worse integrator, and a late or early take-off
    timed: bool  # a moving platform matters, so it is rehearsed before each take-off


class Motion(NamedTuple):
    """A body in the air. ``turned`` is whether it has passed its gate."""

    x: float
    z: float
    vx: float
    vz: float
    turned: bool


class Ending(NamedTuple):
    """How a rehearsal ended, where, and when. ``brushed`` is whether it touched a ladder."""

    how: int
    x: float
    z: float
    vx: float
    steps: int
    brushed: bool


class Conditions(NamedTuple):
    """How a rehearsal differs from the link as it stands."""

    step: float
    shift: float  # of the take-off, in x
    boost: float  # to the speed upwards
    run: float
    margin: float  # kept from hazards
    delay: float  # from now until the take-off, for moving platforms


@helper
def steer(
    body: Physique, link: Link, movers: Table[Mover], now: Motion, time: float, lag: float
) -> tuple[float, bool]:
    """The speed across that a body wants, and whether it has now passed its gate."""
    turned = now.turned or link.turn == DIRECT
    if link.turn == RISING:
        turned = turned or now.z >= link.gate or now.vz < 0.0
    elif link.turn == SINKING:
        turned = turned or (now.z <= link.gate and now.vz < 0.0)
    aim, aim_z = (link.aim if turned else link.via), link.aim_z
    if turned and link.mover >= 0:
        middle, aim_z = mover_in(movers[link.mover], time)
        aim += middle - link.anchor
    way = abs(aim - now.x)
    speed = stopping_speed(way, body.air, lag)
    if turned:
        left = time_to_fall(now.vz, now.z - aim_z, body.gravity)
        needed = way / max(left, lag)
        speed = max(min(speed, max(link.pace, needed * _HURRY)), needed)
    return math.copysign(min(speed, body.run), aim - now.x), turned


@helper
def fly(
    space: Space,
    body: Physique,
    link: Link,
    movers: Table[Mover],
    now: Motion,
    wanted: float,
    time: float,
    step: float,
) -> tuple[Motion, int]:
    """One step of flight, which ends ``time`` from the platforms' present, and how it ended."""
    vx = towards(now.vx, wanted, body.air * step)
    vz = max(now.vz - body.gravity * step, -body.max_fall)
    x, z, how = now.x + vx * step, now.z + vz * step, OPEN_AIR
    if not is_open(space, now.x, now.z, x, z):
        share, met = sweep(space, now.x, now.z, vx * step, 0.0, -math.inf)
        x, how = now.x + vx * step * share, NEAR_THINGS
        if met >= 0:
            vx, how = 0.0, AT_WALL
        ledges = link.z - THROUGH if link.kind == DROP else math.inf
        share, met = sweep(space, x, now.z, 0.0, vz * step, ledges if vz < 0.0 else -math.inf)
        z = now.z + vz * step * share
        if met >= 0:
            hull = space.hulls[met]
            steep = abs(hull.top_slope) > body.slope + 1e-6 and z < hull.top - SKIN
            if vz < 0.0 and steep:
                vx, how = vz / hull.top_slope, SLIDING
            else:
                vz, how = 0.0, LANDED if vz < 0.0 else how
        near = abs(x - link.aim) <= max(_GRIP, abs(vx) * step)
        if near and now.turned and link.floor <= z <= link.grip_top:
            x, how = link.aim, GRABBED
    if len(movers) and how < LANDED:
        met = mover_met(movers, x, now.z, z, body.radius, time, step)
        if met >= 0:
            z, how = mover_in(movers[met], time)[1], BOARDED + met
    return Motion(x, z, vx, vz, now.turned), how


@helper
def rehearse(
    space: Space,
    body: Physique,
    link: Link,
    movers: Table[Mover],
    given: Conditions,
    trail: Floats2,
) -> Ending:
    """Fly a link to its end. As many points as fit go into ``trail``."""
    now = Motion(link.x + given.shift, link.z, link.vx * given.run, link.vz + given.boost, False)
    step, brushed = given.step, False
    for count in range(1, int(LONGEST_FLIGHT / step)):
        time = given.delay + count * step
        wanted, turned = steer(body, link, movers, now, time, step)
        now = Motion(now.x, now.z, now.vx, now.vz, turned)
        now, how = fly(space, body, link, movers, now, wanted * given.run, time, step)
        if count <= len(trail):
            trail[count - 1, 0], trail[count - 1, 1] = now.x, now.z
        if how != OPEN_AIR:
            # A body may land beside a hazard that is flush with the ground.
            margin = given.margin if how < LANDED else 0.0
            if how == SLIDING or touches(space, now.x, now.z, HAZARD, margin):
                how = FAILED
            elif given.margin > 0.0:
                brushed = brushed or touches(space, now.x, now.z, LADDER, given.margin)
        if how < FAILED and now.vz < 0.0 and now.z < link.floor:
            how = FAILED
        if how >= FAILED:
            return Ending(how, now.x, now.z, now.vx, count, brushed)
    return Ending(FAILED, now.x, now.z, now.vx, 0, brushed)
