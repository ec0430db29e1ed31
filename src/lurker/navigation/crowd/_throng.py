"""Many bodies with one goal: who has taken it, and whether there is still room round it."""

from __future__ import annotations

import math

from lurker._jit import Ints, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, minus, scaled
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._snapshot import find_neighbours, is_walking
from lurker.navigation.crowd._state import (
    FOLLOW,
    TRAVELLING,
    Neighbour,
    Snapshot,
    Walker,
    falls_short,
    goal_of,
    heading_of,
    place_of,
    separation,
)

# Two goals count as one within this many sums of the bodies' radii. Followers get more, since
# they saw their leader at different moments.
_SAME_GOAL, _SAME_LEADER = 0.95, 2.5
# A throng is measured in spacings: the distance between two bodies that stand in it.
_PACKING = 2.0  # bodies in a full throng, for each square of its radius
# Nearer to the goal than this, no place is much better. A follower wants the front rank.
_THRONG_CORE, _FRONT_RANK = 1.5, 0.4
_WIDEST_THRONG = 8.0  # farther than this, the walk round would take too long
# Shares of its speed that a body turns aside, and gives up, to circle a throng and stay close.
_CIRCLING, _HOLDING_BACK = 0.9, 0.57


@inline
def shares_goal(agent: Agent, walker: Walker, other: Agent) -> bool:
    """Whether two cannot both be at their goals."""
    room = (agent.radius + other.radius) * (_SAME_LEADER if walker.order == FOLLOW else _SAME_GOAL)
    return separation(goal_of(agent), goal_of(other)) < room


@inline
def stands_firm(agent: Agent, walker: Walker, other: Neighbour, theirs: Agent) -> bool:
    """Whether a body in a throng ignores a neighbour's push of personal space.

    Only the one farther from the goal gives way, so that a throng spreads outwards and settles.
    """
    striking = walker.keeps_place > 0.0
    if not (striking or walker.phase != TRAVELLING) or not shares_goal(agent, walker, theirs):
        return False
    goal = Vec2(agent.goal_x, agent.goal_y)
    return striking or distance(place_of(agent), goal) <= distance(Vec2(other.x, other.y), goal)


@inline
def has_taken_goal(agent: Agent, walker: Walker, other: Neighbour, theirs: Agent) -> bool:
    """Whether a neighbour stands on a body's goal, or is ahead of it in the throng there."""
    here, there = place_of(agent), Vec2(other.x, other.y)
    goal, end = Vec2(agent.goal_x, agent.goal_y), Vec2(walker.end_x, walker.end_y)
    if dot(minus(there, here), heading_of(walker)) <= 0.0:
        return False
    # A body waits only for one that is nearer to the goal, so that no two wait for each other.
    if distance(there, goal) >= distance(here, goal):
        return False
    if other.settled and shares_goal(agent, walker, theirs):
        return True
    covers = distance(there, end) < agent.radius + other.radius
    return covers and walker.last_leg and not is_walking(other)


@inline
def has_room(snapshot: Snapshot, agent: Agent, walker: Walker, found: Ints) -> bool:
    """Whether too few have settled round a goal to fill the circle that a body is on."""
    goal, spacing = Vec2(agent.goal_x, agent.goal_y), max(2.0 * agent.radius, walker.space, 1e-3)
    out = distance(place_of(agent), goal)
    core = _FRONT_RANK if walker.order == FOLLOW else _THRONG_CORE
    if not core * spacing < out - walker.within < _WIDEST_THRONG * spacing:
        return False
    if falls_short(walker):
        return False
    filled = 0.0
    for index in range(find_neighbours(snapshot, goal, out, found)):
        other = snapshot.neighbours[found[index]]
        if other.settled or (
            other.radius > agent.radius and not (other.target or is_walking(other))
        ):
            width = max(2.0 * other.radius, spacing)
            filled += width * width
    return filled < _PACKING * (out * out - walker.within * walker.within)


@inline
def circle_throng(agent: Agent, walker: Walker, speed: float) -> Vec2:
    """The dodge that works round a throng to its thin side, the way that the body is drifting."""
    head = heading_of(walker)
    hand = math.copysign(1.0, cross(head, Vec2(agent.vx, agent.vy)))
    way = minus(scaled(Vec2(-head.y, head.x), _CIRCLING * hand), scaled(head, _HOLDING_BACK))
    return scaled(way, speed)
