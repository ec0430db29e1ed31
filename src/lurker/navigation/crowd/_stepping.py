"""A body's step: what it wants, cut down to what its legs, its neighbours and the walls allow."""

from __future__ import annotations

from lurker._jit import Ints, Table, inline
from lurker.geometry._vectors import Vec2, distance, dot, length, minus, plus, scaled
from lurker.navigation._locate import ground_height, holds
from lurker.navigation._mesh import NONE, Mesh, plan_of
from lurker.navigation._surface_raycast import slide
from lurker.navigation.crowd._contact import resolve_contacts, share_allowed
from lurker.navigation.crowd._motion import accelerate, spend_kick, turn
from lurker.navigation.crowd._route import enter
from lurker.navigation.crowd._state import (
    UNYIELDING,
    Bodies,
    Limit,
    Scratch,
    Snapshot,
    Walker,
    corner_of,
    footing_of,
    heading_of,
    is_detouring,
    place_of,
)
from lurker.navigation.crowd._targets import keep_out_of_targets

_NO_VECTOR = Vec2(0.0, 0.0)
_LAST_STEPS = 2.0  # ticks from the end within which a step may be cut to land on it


@inline
def _wanted_velocity(walker: Walker, speed: float) -> Vec2:
    """The preferred velocity, with avoidance and separation added."""
    apart = Vec2(walker.apart_x, walker.apart_y)
    if speed <= 0.0:
        return _NO_VECTOR if walker.stun_ticks > 0 else apart
    steered = plus(scaled(heading_of(walker), speed), Vec2(walker.dodge_x, walker.dodge_y))
    want, top = plus(apart, steered), max(speed, length(apart))
    return scaled(want, top / length(want)) if dot(want, want) > top * top else want


@inline
def _no_overshoot(walker: Walker, step: Vec2, room: float, speed: float, seconds: float) -> Vec2:
    """However fast a body comes, it goes no farther than its route's end or a link's start."""
    if speed <= 0.0 or not (walker.last_leg or walker.link != NONE):
        return step
    head, left = heading_of(walker), room
    if walker.last_leg:
        left = max(room - walker.stop, 0.0) + walker.goal_speed * seconds
    if dot(step, head) >= left and left < _LAST_STEPS * speed * seconds + length(step):
        return scaled(head, left)
    return step


@inline
def _move_on_mesh(
    mesh: Mesh, bodies: Bodies, slot: int, step: Vec2, limits: Table[Limit], trail: Ints
) -> bool:
    """Move along the ground, keeping the corridor up to date. True if a wall was met."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    to = plus(place_of(agent), step)
    if holds(mesh, walker.polygon, to):
        agent.x, agent.y, agent.z = to.x, to.y, ground_height(mesh, walker.polygon, to)
        return False
    here, costs = footing_of(agent, walker), bodies.costs[walker.costs]
    moved = slide(mesh, here, to, costs, trail)
    wall = moved.wall
    if wall != NONE:  # which may have turned the step into a neighbour
        slid = minus(plan_of(moved.end), plan_of(here))
        share = share_allowed(slid, limits)
        if share < 1.0:
            moved = slide(mesh, here, plus(plan_of(here), scaled(slid, share)), costs, trail)
    walker.polygon, agent.x, agent.y, agent.z = moved.end
    walker.cornered = wall != NONE and moved.count > 1
    if walker.routed:
        walker.needs_aim = wall != NONE
        for index in range(1, moved.count):
            if not enter(mesh, walker, bodies.corridors[slot], trail[index]):
                walker.needs_aim = True
                break
    return wall != NONE


@inline
def move(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    slot: int,
    speed: float,
    seconds: float,
    scratch: Scratch,
) -> None:
    """Take one tick's step at a preferred ``speed``, and turn to face the way."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    want, room = _wanted_velocity(walker, speed), distance(place_of(agent), corner_of(walker))
    agent.want_x, agent.want_y = want
    drive = accelerate(walker, want, room, seconds)
    kick, shove, limits = spend_kick(walker, seconds), _NO_VECTOR, 0
    step = plus(_no_overshoot(walker, scaled(drive, seconds), room, speed, seconds), kick)
    if walker.crowded and walker.rank != UNYIELDING:
        step, shove, limits = resolve_contacts(bodies, snapshot, slot, step, seconds, scratch)
    else:
        walker.squeeze = 0.0
    if walker.bumped and walker.rank != UNYIELDING:
        step, shove = keep_out_of_targets(snapshot, agent, step, shove, seconds, scratch.found)
    walker.bumped = False

    # Its legs keep only the speed that neighbours and walls leave, and none from being pushed.
    rate, total = 1.0 / seconds, plus(step, shove)
    if dot(kick, kick) == 0.0:
        drive = scaled(step, rate)
    walled = dot(total, total) > 1e-20 and _move_on_mesh(
        mesh, bodies, slot, total, scratch.limits[:limits], scratch.trail
    )
    agent.vx, agent.vy = (agent.x - agent.last_x) * rate, (agent.y - agent.last_y) * rate
    agent.vz = agent.want_z = (agent.z - agent.last_z) * rate
    if walled and length(Vec2(agent.vx, agent.vy)) < length(drive):
        drive = Vec2(agent.vx, agent.vy)
    walker.drive_x, walker.drive_y = drive
    if walker.stun_ticks == 0:
        intent = want if is_detouring(walker) else scaled(heading_of(walker), speed)
        going = plus(drive, intent) if speed > 0.0 else _NO_VECTOR
        turn(agent, walker, going)
