"""Bodies that touch, or are about to.

Each body may close only its own half of the gap to a neighbour in a tick, so overlap is prevented
and not merely repaired, and no pressure builds up in a queue. One with right of way may lean a
little into the other, who is pushed out. Those who are jammed face to face squeeze past: they
press aside as far as the walls allow, and overlap only by what is then lacking. When more
want a passage than it can hold, they elbow past those in front too, so that nobody stays stuck.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import inline
from lurker.geometry._vectors import Vec2, cross, dot, length, minus, plus, scaled
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._snapshot import find_figures, is_hidden, is_walking, level_with
from lurker.navigation.crowd._state import (
    FOLLOW,
    UNYIELDING,
    Bodies,
    Figure,
    Scratch,
    Snapshot,
    Walker,
    goal_of,
    heading_of,
    place_of,
    separation,
)

_LEAN = 0.02  # of the sum of two radii
_JAMMED = 0.2  # seconds of stalling before right of way is claimed, or squeezing starts
_WEDGED = 1.0  # seconds of stalling before it squeezes past anyone, by as much as it takes
# How far a body presses into another, and how fast that changes, in sums of their radii.
_ELBOWS = 0.3  # for one going the same way
_SHOULDERS, _THROUGH = 0.4, 1.2
_SQUEEZING, _RELAXING = 1.0, 0.3
_CREEP = 0.3  # metres a second at which it need squeeze no further
_KEEP_RIGHT = 0.25  # how far to the wrong side two may be and still pass on the usual one
_EASING = 25.0  # metres a second at which those who squeeze press aside, for a metre of overlap
_SIDESTEP = 5.0  # and the most
_RECOIL = 6.0  # metres a second: the fastest that overlap is undone, unless the other is faster
_GOLDEN_ANGLE = 2.399963229728653


class Contact(NamedTuple):
    """What neighbours leave of a body's step, and how they displace it."""

    step: Vec2
    shove: Vec2


@inline
def shares_goal(agent: Agent, walker: Walker, other: Agent) -> bool:
    """Whether two cannot both be at their goals. Followers saw theirs at different moments."""
    room = (agent.radius + other.radius) * (2.5 if walker.order == FOLLOW else 0.95)
    return separation(goal_of(agent), goal_of(other)) < room


@inline
def tact(walker: Walker) -> float:
    """From 1 down to 0 as a jam lasts: between slanting walls, stepping aside is stepping back."""
    return min(max(2.0 * _WEDGED - walker.stall, 0.0) / (0.5 * _WEDGED), 1.0)


@inline
def _towards(offset: Vec2, between: float, slot: int, other: int) -> Vec2:
    """The unit vector to a neighbour. Two at one point get opposite ones, by their slots."""
    if between > 1e-9:
        return scaled(offset, 1.0 / between)
    angle, sign = _GOLDEN_ANGLE * (slot + other), 1.0 if slot < other else -1.0
    return Vec2(sign * math.cos(angle), sign * math.sin(angle))


@inline
def _passable(agent: Agent, walker: Walker, other: Figure, theirs: Agent) -> bool:
    """Whether one of two may press past the other. Those who share a goal wait their turn."""
    if other.target or other.rank == UNYIELDING:
        return False
    ordered = (walker.resting or walker.routed) and (other.settled or is_walking(other))
    return not (ordered and shares_goal(agent, walker, theirs))


@inline
def _aside(walker: Walker, other: Figure, normal: Vec2) -> Vec2:
    """The way out of the line along which two are squeezing past each other."""
    line = minus(heading_of(walker), Vec2(other.head_x, other.head_y))
    if dot(line, line) < 0.5:
        return scaled(normal, -1.0)
    side = 1.0 if cross(line, normal) > -_KEEP_RIGHT * length(line) else -1.0
    return scaled(Vec2(line.y, -line.x), side / max(length(line), 1e-9))


@inline
def touch(
    bodies: Bodies, snapshot: Snapshot, slot: int, step: Vec2, seconds: float, scratch: Scratch
) -> Contact:
    """Cut a step short of the neighbours, and work out the push from any that overlap."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    here, head, reach = place_of(agent), heading_of(walker), 2.0 * length(step)
    shove, fastest, limits, obstructed = Vec2(0.0, 0.0), _RECOIL, 0, False

    for index in range(find_figures(snapshot, here, agent.radius + reach, scratch.found)):
        other = snapshot.figures[scratch.found[index]]
        offset, radii = Vec2(other.x - here.x, other.y - here.y), agent.radius + other.radius
        between = length(offset)
        if between >= radii + (0.0 if is_hidden(agent, walker, other) else reach):
            continue
        if other.slot == slot or not level_with(agent, other):
            continue
        normal, gap = _towards(offset, between, slot, other.slot), between - radii
        velocity = Vec2(other.vx, other.vy)
        pressing, pressed = dot(head, normal), -dot(Vec2(other.head_x, other.head_y), normal)

        squeeze = max(walker.squeeze, other.squeeze)
        opposed = walker.stall > _JAMMED or squeeze > 0.0
        if opposed and dot(head, Vec2(other.head_x, other.head_y)) > 0.1:
            opposed = squeeze > _SHOULDERS or walker.stall > _WEDGED
            squeeze = min(squeeze, _ELBOWS)
        opposed = opposed and _passable(agent, walker, other, bodies.agents[other.slot])
        if opposed:
            obstructed = obstructed or pressing > 0.0
            if squeeze > 0.0 and gap < 0.0:
                sidestep = min(-_EASING * gap, _SIDESTEP) * seconds * tact(walker)
                aside = _aside(walker, other, normal)
                aside = minus(aside, scaled(head, min(dot(aside, head), 0.0)))  # never backwards
                shove = plus(shove, scaled(aside, sidestep))
            gap += squeeze * radii

        share, lean = 0.5, 0.0
        if other.target:
            # It stops a body that walks into it, but cannot shove one about, and may stop dead.
            share, velocity = 0.0, Vec2(0.0, 0.0)
        elif other.rank > walker.rank:
            share, fastest = 1.0, max(fastest, 1.5 * length(velocity))
        elif other.rank < walker.rank:
            lean = _LEAN * radii
        elif walker.stall > _JAMMED and not opposed and pressing < pressed:
            lean = _LEAN * radii  # of two wedged in a doorway, the one in front goes first
        if gap < -lean:
            shove = plus(shove, scaled(normal, share * (gap + lean)))
        if limits < len(scratch.threats):
            limit = scratch.threats[limits]
            limit.x, limit.y = normal
            limit.gap = 0.5 * max(gap + lean, 0.0) + 0.5 * max(dot(velocity, normal), 0.0) * seconds
            limits += 1

    if walker.squeeze > _SHOULDERS and walker.stall <= _WEDGED:
        walker.squeeze = max(walker.squeeze - _SQUEEZING * seconds, _SHOULDERS)
    elif not obstructed:
        walker.squeeze = max(walker.squeeze - _RELAXING * seconds, 0.0)
    elif walker.stall > _JAMMED:
        most = max(walker.squeeze, _SHOULDERS)
        if walker.stall > _WEDGED and dot(Vec2(agent.vx, agent.vy), head) < _CREEP:
            most = _THROUGH
        walker.squeeze = min(walker.squeeze + _SQUEEZING * seconds, most)

    # Slide along each neighbour, then shorten whatever the sliding turned into another.
    for sweep in range(2):
        for index in range(limits):
            limit = scratch.threats[index]
            normal = Vec2(limit.x, limit.y)
            closing = dot(step, normal)
            if closing > limit.gap + 1e-9:
                slid = minus(step, scaled(normal, closing - limit.gap))
                step = slid if sweep == 0 else scaled(step, limit.gap / closing)
    return Contact(step, scaled(shove, min(1.0, fastest * seconds / max(length(shove), 1e-12))))
