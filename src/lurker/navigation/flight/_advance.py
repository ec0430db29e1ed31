"""The last phase of a tick: each flier follows its route by pure pursuit, and takes its step."""

from __future__ import annotations

import math

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._space import UP, ZERO, add, apart, capped, dot3, moved, mul, norm, sub, unit
from lurker.geometry._sweeps import Solids, ball_passes
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._motion import braking_speed, flowing_speed, turn
from lurker.navigation.crowd._state import (
    ARRIVED,
    BLOCKED,
    DRIFT,
    FOLLOW,
    IMPROVE,
    LOST,
    MOVING,
    NO_ORDER,
    SLACK,
    UNREACHABLE,
)
from lurker.navigation.flight._avoidance import keep_apart, look_round
from lurker.navigation.flight._motion import accelerate, spend_kick, take_step
from lurker.navigation.flight._routes import measure
from lurker.navigation.flight._state import (
    FLYING_SKIN,
    Beat,
    Flier,
    Swarm,
    Traffic,
    centre_of,
    drive_of,
    hull_of,
    route_point,
)

_LOOK_AHEAD = 0.2  # seconds before a point of its route at which a flier may turn to the next
_CUT_MARGIN = 0.15  # radii to spare, if it is to cut a corner before it must
_SLOWEST_TURN = 0.3  # of its speed, when it turns right round
_HEADWAY = 0.3  # of its speed, that counts as getting on
_PATIENCE = 0.45  # seconds of stalling behind those at its goal, before a flier stays there
_GIVE_UP = 6.0  # seconds of stalling before it says that it is blocked
_NEARER = 1.0  # metres of new route for which it sets off again, if that too falls short
_EASE_OFF = 0.5  # seconds in which a follower that is too near drops back
_KEEPING_UP = 0.3  # metres a second at which a goal draws away, above which a follower never rests
_THERE = 1e-4  # metres
_FACING_SPEED = 0.25  # of its speed: slower than this across the ground, it does not turn
_TAKE_OFF = 1.5  # metres a second
_GRAVITY = 9.8


@inline
def _pass_points(solids: Solids, swarm: Swarm, slot: int, seconds: float) -> None:
    """Move on along the route, from each point that is reached or that is near and not needed."""
    agent, flier = swarm.agents[slot], swarm.fliers[slot]
    at, speed = centre_of(agent), norm(drive_of(flier))
    jostled = norm(Vec3(flier.dodge_x, flier.dodge_y, flier.dodge_z)) * _LOOK_AHEAD + flier.stall
    near = speed * _LOOK_AHEAD + agent.radius + 2.0 * jostled
    while flier.next < flier.count - 1:
        way = apart(at, route_point(swarm, slot, flier.next))
        if way > near:
            return
        if way > max(speed * seconds, _THERE):
            skin = FLYING_SKIN + (0.0 if jostled else _CUT_MARGIN * min(agent.radius, way))
            ball, mask = hull_of(agent, flier, skin)
            if not ball_passes(solids, at, route_point(swarm, slot, flier.next + 1), ball, mask):
                return
        flier.next += 1
        measure(swarm, slot)


@inline
def _preferred_speed(swarm: Swarm, slot: int, way: Vec3, left: float, seconds: float) -> float:
    """How fast to fly if nobody is in the way: slower for a sharp turn, and for the end."""
    walker, flier = swarm.walkers[slot], swarm.fliers[slot]
    chase = max(flier.goal_speed + min(left, 0.0) / _EASE_OFF, 0.0)
    if flier.resting:
        return 0.0
    speed = walker.speed
    if walker.flows and flier.complete:
        speed = flowing_speed(walker, left, seconds) if flier.next == flier.count - 1 else speed
    elif flier.whole:
        speed = min(speed, braking_speed(walker, max(left, 0.0), seconds) + chase)
    if flier.next < flier.count - 1:
        onward = sub(route_point(swarm, slot, flier.next + 1), route_point(swarm, slot, flier.next))
        turning = walker.speed * max(0.5 + 0.5 * dot3(unit(way), unit(onward)), _SLOWEST_TURN)
        speed = min(speed, math.sqrt(turning * turning + walker.acceleration * norm(way)))
    return speed


@helper
def _rest(swarm: Swarm, slot: int, left: float, status: int) -> None:
    agent, walker, flier = swarm.agents[slot], swarm.walkers[slot], swarm.fliers[slot]
    flier.resting, flier.rest_left, flier.stall, agent.status = True, max(left, 0.0), 0.0, status
    if status == ARRIVED and walker.order != FOLLOW:
        walker.order, flier.count = NO_ORDER, 0


@helper
def _gauge(swarm: Swarm, slot: int, want: Vec3, left: float, taken: bool, seconds: float) -> None:
    """Count the time without headway. Then settle among those at the goal, or report a jam."""
    agent, flier = swarm.agents[slot], swarm.fliers[slot]
    at, speed = centre_of(agent), norm(want)
    gained = dot3(sub(at, Vec3(flier.mark_x, flier.mark_y, flier.mark_z)), unit(want))
    flier.mark_x, flier.mark_y, flier.mark_z = at
    if speed == 0.0:
        return
    slow = (
        gained < min(_HEADWAY * speed, 0.5 * swarm.walkers[slot].acceleration * seconds) * seconds
    )
    flier.stall = min(max(flier.stall + (seconds if slow else -0.5 * seconds), 0.0), _GIVE_UP)
    if taken and flier.stall >= _PATIENCE and flier.next == flier.count - 1:
        status = BLOCKED if swarm.walkers[slot].order == FOLLOW else ARRIVED
        _rest(swarm, slot, left, status if flier.complete else UNREACHABLE)
    elif flier.stall >= _GIVE_UP:
        agent.status = BLOCKED
    elif not slow:
        agent.status = MOVING


@inline
def _way_left(swarm: Swarm, slot: int) -> float:
    """How much of the route is still to fly. A route that falls short is flown to its end."""
    flier = swarm.fliers[slot]
    way = apart(centre_of(swarm.agents[slot]), route_point(swarm, slot, flier.next)) + flier.beyond
    if flier.complete:
        return way - swarm.walkers[slot].within
    return way


@inline
def _finish(swarm: Swarm, slot: int) -> None:
    """Come to rest at the end of the route, or set off again if that has moved away."""
    agent, walker, flier = swarm.agents[slot], swarm.walkers[slot], swarm.fliers[slot]
    left = _way_left(swarm, slot)
    if flier.resting:
        slack = walker.slack if agent.status == ARRIVED else SLACK
        opened = flier.complete and agent.status == UNREACHABLE
        if opened or left > flier.rest_left + (slack if flier.complete else _NEARER):
            flier.resting, agent.status = False, MOVING
    elif not flier.whole:
        if flier.next >= flier.count - 4:
            swarm.asks[slot] = max(swarm.asks[slot], IMPROVE)
    elif flier.goal_speed > _KEEPING_UP:
        return
    elif left <= (DRIFT if norm(Vec3(flier.dodge_x, flier.dodge_y, flier.dodge_z)) else _THERE):
        _rest(swarm, slot, 0.0, ARRIVED if flier.complete else UNREACHABLE)
        stops = flier.goal_speed < DRIFT or walker.order != FOLLOW
        if stops and not (walker.flows and flier.complete):
            flier.drive_x = flier.drive_y = flier.drive_z = 0.0
            agent.vx = agent.vy = agent.vz = agent.want_x = agent.want_y = agent.want_z = 0.0


@inline
def _set_velocity(agent: Agent, went: Vec3, seconds: float) -> None:
    agent.vx, agent.vy, agent.vz = mul(went, 1.0 / seconds)


@helper
def _sink(solids: Solids, agent: Agent, flier: Flier, beat: Beat) -> None:
    """A corpse falls until it lies on something."""
    drive = capped(moved(drive_of(flier), UP, -_GRAVITY * beat.seconds), flier.sink)
    went, step = ZERO, mul(drive, beat.seconds)
    if agent.z > beat.floor and flier.sink > 0.0:
        went = take_step(solids, agent, flier, step, beat.seconds)
    if step.z < 0.0 and went.z > 0.5 * step.z:
        flier.sink, went = 0.0, ZERO
    _set_velocity(agent, went, beat.seconds)
    flier.drive_x, flier.drive_y, flier.drive_z = agent.vx, agent.vy, agent.vz


@inline
def _move(solids: Solids, swarm: Swarm, slot: int, want: Vec3, room: float, beat: Beat) -> None:
    """Turn what a flier wants into what its wings, its neighbours and the walls allow.

    ``room`` is the distance to the point that it makes for, or 0 if there is none.
    """
    agent, walker, flier = swarm.agents[slot], swarm.walkers[slot], swarm.fliers[slot]
    seconds, speed, head = beat.seconds, norm(want), unit(want)
    if walker.stun_ticks == 0:
        dodge = Vec3(flier.dodge_x, flier.dodge_y, flier.dodge_z)
        want = capped(add(want, dodge), max(speed, min(norm(dodge), _TAKE_OFF)))
    agent.want_x, agent.want_y, agent.want_z = want
    drive = accelerate(flier, want, walker.acceleration * seconds, room, seconds)
    step = mul(drive, seconds)
    if room > 0.0 and flier.next == flier.count - 1:
        # However fast it comes, it goes no farther than the end.
        left = max(_way_left(swarm, slot), 0.0) + max(flier.goal_speed, 0.0) * seconds
        if dot3(step, head) >= left:
            step = mul(head, left)
    kick = spend_kick(flier, seconds)
    went = keep_apart(swarm, slot, add(step, kick)) if flier.close else add(step, kick)
    went = take_step(solids, agent, flier, went, seconds)
    _set_velocity(agent, went, seconds)
    if norm(kick) == 0.0 and norm(went) < norm(step) - 1e-9:
        drive = mul(went, 1.0 / seconds)
    flier.drive_x, flier.drive_y, flier.drive_z = drive
    if walker.stun_ticks == 0:
        going = moved(drive, head, speed)
        across = room > 0.0 and math.hypot(going.x, going.y) > _FACING_SPEED * speed
        turn(agent, walker, Vec2(going.x, going.y) if across else Vec2(0.0, 0.0))


@inline
def _fly(solids: Solids, swarm: Swarm, traffic: Traffic, slot: int, beat: Beat) -> None:
    walker, flier = swarm.walkers[slot], swarm.fliers[slot]
    want, room, left, free = ZERO, 0.0, 0.0, walker.stun_ticks == 0 and flier.waits == 0
    flier.waits = max(flier.waits - 1, 0)
    if flier.count and free:
        _pass_points(solids, swarm, slot, beat.seconds)
        way = sub(route_point(swarm, slot, flier.next), centre_of(swarm.agents[slot]))
        left = _way_left(swarm, slot)
        want = mul(unit(way), _preferred_speed(swarm, slot, way, left, beat.seconds))
        room = norm(way) if norm(want) else 0.0
    elif flier.take_off > 0.0 and free:
        want = mul(UP, min(_TAKE_OFF, braking_speed(walker, flier.take_off, beat.seconds)))
        rise = min(want.z, flier.drive_z + walker.acceleration * beat.seconds) * beat.seconds
        flier.take_off = max(flier.take_off - max(rise, _THERE), 0.0)
    ordered = flier.count > 0 and swarm.asks[slot] < LOST and free
    if (beat.tick + slot) % beat.period == 0:
        taken = look_round(swarm, traffic, slot, want, left, beat.period * beat.seconds)
        if ordered and not flier.resting:
            _gauge(swarm, slot, want, left, taken, beat.period * beat.seconds)
    _move(solids, swarm, slot, want, room if flier.count else 0.0, beat)
    walker.stun_ticks = max(walker.stun_ticks - 1, 0)
    if ordered and flier.count:
        _finish(swarm, slot)


@kernel
def advance_fliers(
    solids: Solids, swarm: Swarm, traffic: Traffic, members: Ints, beat: Beat
) -> int:
    """Move the fliers of one airspace, and count the signals that they raise."""
    raised = 0
    for slot in members:
        agent = swarm.agents[slot]
        agent.last_x, agent.last_y, agent.last_z = agent.x, agent.y, agent.z
        if not swarm.walkers[slot].solid:
            _sink(solids, agent, swarm.fliers[slot], beat)
            continue
        before = agent.status
        _fly(solids, swarm, traffic, slot, beat)
        if agent.status != before and agent.status != MOVING:
            swarm.signals[slot] = agent.status
            raised += 1
    return raised
