"""Locomotion: speeding up, braking, knockback, turning to face, and moving off the mesh."""

from __future__ import annotations

import math

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, cross, dot, length, minus, plus, scaled
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    ARRIVED,
    DRIFT,
    FOLLOW,
    GO_TO,
    MOVING,
    NO_ORDER,
    NO_REQUEST,
    Bodies,
    Walker,
    goal_of,
    separation,
)

_TURNING_CIRCLE = 0.4  # metres of radius, at any speed, so that no body skids past a corner
_KICK_SECONDS = 0.25  # knockback carries a body as far as its velocity would in this time
_KICK_SPENT = 0.0025  # the square of the speed at which knockback ends, as too slow to see


@inline
def braking_speed(walker: Walker, way: float, seconds: float) -> float:
    """The highest speed from which whole ticks of braking stop a body in ``way`` metres."""
    half = 0.5 * walker.acceleration * seconds
    return min(math.sqrt(half * half + 2.0 * walker.acceleration * way) - half, way / seconds)


@inline
def flowing_speed(walker: Walker, way: float, seconds: float) -> float:
    """The highest speed at which whole ticks cover ``way`` metres, so that no step is cut short."""
    stride = walker.speed * seconds
    if min(way, stride) <= 0.0:
        return walker.speed
    return way / (max(math.ceil(way / stride - 1e-6), 1.0) * seconds)


@inline
def accelerate(walker: Walker, want: Vec2, room: float, seconds: float) -> Vec2:
    """Its velocity after a tick of trying for ``want``, with ``room`` metres in which to turn."""
    drive, most = Vec2(walker.drive_x, walker.drive_y), walker.acceleration * seconds
    change, speed = minus(want, drive), length(want)
    if dot(change, change) <= most * most:
        return want
    way = scaled(want, 1.0 / speed) if speed > 1e-9 else scaled(drive, 1.0 / length(drive))
    along = dot(drive, way)
    skid = minus(drive, scaled(way, along))
    grip = max(most, dot(drive, drive) * seconds / min(_TURNING_CIRCLE, 0.5 * room + 1e-3))
    skid = scaled(skid, max(1.0 - grip / max(length(skid), 1e-12), 0.0))
    drive = plus(scaled(way, along + min(max(speed - along, -most), most)), skid)
    top = max(speed, length(Vec2(walker.drive_x, walker.drive_y)))
    return scaled(drive, min(1.0, top / max(length(drive), 1e-12)))


@inline
def spend_kick(walker: Walker, seconds: float) -> Vec2:
    """This tick's share of a knockback."""
    kick = Vec2(walker.kick_x, walker.kick_y)
    left = max(1.0 - seconds / _KICK_SECONDS, 0.0) if dot(kick, kick) > _KICK_SPENT else 0.0
    walker.kick_x, walker.kick_y = scaled(kick, left)
    return scaled(kick, seconds)


@inline
def turn(agent: Agent, walker: Walker, going: Vec2) -> None:
    """Turn towards where it is going, or as it was told to, or else to what it follows."""
    face, goal = Vec2(agent.face_x, agent.face_y), going
    cos, sin = walker.turn_cos, walker.turn_sin
    if dot(going, going) < 1e-12:
        goal = Vec2(walker.gaze_x, walker.gaze_y)
        if walker.spin != 0.0:
            cos, sin = math.cos(walker.spin), math.sin(walker.spin)
        elif dot(goal, goal) == 0.0:
            goal = Vec2(agent.goal_x - agent.x, agent.goal_y - agent.y)
            if walker.order != FOLLOW or dot(goal, goal) <= DRIFT * DRIFT:
                return
    size = length(goal)
    if size == 0.0 or dot(face, goal) < cos * size:
        sin = -sin if cross(face, goal) < 0.0 else sin
        goal = Vec2(face.x * cos - face.y * sin, face.x * sin + face.y * cos)
        size = length(goal)
    agent.face_x, agent.face_y = scaled(goal, 1.0 / size)


@helper
def glide(agent: Agent, walker: Walker, to: Vec3, speed: float, seconds: float) -> bool:
    """Move straight through space towards a point. True on getting there."""
    way = separation(Vec3(agent.x, agent.y, agent.z), to)
    there = way <= speed * seconds + 1e-9
    rate = 1.0 / seconds if there else speed / way
    agent.vx = agent.want_x = (to.x - agent.x) * rate
    agent.vy = agent.want_y = (to.y - agent.y) * rate
    agent.vz = agent.want_z = (to.z - agent.z) * rate
    if there:
        agent.x, agent.y, agent.z = to
    else:
        agent.x += agent.vx * seconds
        agent.y += agent.vy * seconds
        agent.z += agent.vz * seconds
    if walker.stun_ticks == 0:
        turn(agent, walker, Vec2(agent.vx, agent.vy))
    return there


@kernel
def advance_meshless(bodies: Bodies, members: Ints, seconds: float) -> int:
    """Move the bodies that need no mesh, and count the signals that they raise."""
    raised = 0
    for index in range(len(members)):
        slot = members[index]
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        agent.last_x, agent.last_y, agent.last_z = agent.x, agent.y, agent.z
        bodies.asks[slot] = NO_REQUEST
        if not walker.solid:
            continue
        here, goal = Vec3(agent.x, agent.y, agent.z), goal_of(agent)
        way = max(separation(here, goal) - walker.within, 0.0)
        if walker.order != NO_ORDER and way > DRIFT:
            agent.status = MOVING
        speed = separation(Vec3(agent.vx, agent.vy, agent.vz), Vec3(0.0, 0.0, 0.0))
        most = walker.acceleration * seconds
        going = agent.status == MOVING and walker.stun_ticks == 0
        if going:
            speed = min(max(walker.speed, speed - most), speed + most)
            limit = (
                flowing_speed(walker, way, seconds)
                if walker.flows
                else braking_speed(walker, way, seconds)
            )
            speed = min(speed, limit)
        else:
            speed, goal = max(speed - most, 0.0), Vec3(here.x + agent.vx, here.y + agent.vy, here.z)
        glide(agent, walker, goal, speed, seconds)
        agent.x, agent.y = plus(Vec2(agent.x, agent.y), spend_kick(walker, seconds))
        walker.stun_ticks = max(walker.stun_ticks - 1, 0)
        if going and way <= speed * seconds + 1e-9:
            if not walker.flows:
                agent.vx = agent.vy = agent.vz = agent.want_x = agent.want_y = agent.want_z = 0.0
            agent.status = bodies.signals[slot] = ARRIVED
            walker.order = NO_ORDER if walker.order == GO_TO else walker.order
            raised += 1
    return raised
