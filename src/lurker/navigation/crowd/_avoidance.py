"""Local avoidance, which each body updates about ten times a second.

A survey of the neighbours finds the threats to steer round, the push of personal space, and
whether the goal is taken. From those the body chooses its dodge, which holds until the next update.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Ints, Table, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, length, minus, plus, scaled
from lurker.navigation._locate import holds
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._surface_raycast import walk
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._jams import INSIST, ROVING, sidestep_share
from lurker.navigation.crowd._route import way_left
from lurker.navigation.crowd._sampling import MARGIN, best_velocity, note_threat
from lurker.navigation.crowd._snapshot import find_neighbours, is_hidden, level_with
from lurker.navigation.crowd._state import (
    UNYIELDING,
    Bodies,
    Neighbour,
    Scratch,
    Snapshot,
    Threat,
    Walker,
    footing_of,
    heading_of,
    place_of,
)
from lurker.navigation.crowd._throng import circle_throng, has_room, has_taken_goal

# A body surveys gaps up to this many metres, plus this many seconds' travel, within these bounds.
_HORIZON, _HORIZON_SECONDS = 1.2, 0.7
_NEAREST_HORIZON, _FARTHEST_HORIZON = 0.3, 6.0

# Contact is worked out only for bodies that might touch before their next update.
_UNTIL_NEXT_UPDATE = 0.13  # seconds, with some to spare
_SWERVE = 0.03  # seconds' travel by which a body may stray from its line before then
_JOSTLE = 0.1  # metres by which it may be pushed

_BEHIND = -0.3  # the cosine of the bearing beyond which a neighbour is behind
_ONCOMING = -0.3  # the cosine between two headings below which they are opposed
_VEER = 0.7  # the tangent of the angle at which a jammed body keeps to its side
_VEER_FADE = 0.5  # of that for each metre left, so that it does not veer past its goal

_PUSH = 2.5  # metres a second, between two at one point who both have personal space
_PUSH_REACH = 1.05  # of the space: where the push would fade out, so that two do get fully apart

# Making way for a body of higher rank.
_GIVE_WAY = 2.5  # seconds before it would hit, when one starts to step aside
_PARKED = 0.1  # metres a second below which it has no track to step out of
_LAST_MOMENT = 0.2  # the fewest seconds that a sidestep is planned to take
_HURRY, _LEAST_PACE = 1.5, 0.2  # a factor and metres a second, to be clear with time to spare
_TOP_PACE = 3.0  # metres a second, unless the other is faster


class Survey(NamedTuple):
    """What a body makes of its neighbours."""

    apart: Vec2  # the velocity that personal space and making way add
    threats: int  # how many are in the scratch table
    crowded: bool  # it may touch one before its next update
    oncoming: bool  # one is close ahead and facing it
    goal_taken: bool


@inline
def _make_way(offset: Vec2, other: Neighbour, clearance: float) -> Vec2:
    """The sidestep that takes a body out of the track of one that will not turn for it."""
    velocity = Vec2(other.vx, other.vy)
    speed = length(velocity)
    if speed < _PARKED:
        return Vec2(0.0, 0.0)
    track = scaled(velocity, 1.0 / speed)
    ahead, aside = -dot(offset, track), cross(offset, track)
    if ahead < 0.0 or ahead - clearance > _GIVE_WAY * speed or abs(aside) > clearance:
        return Vec2(0.0, 0.0)
    seconds = max((ahead - clearance) / speed, _LAST_MOMENT)
    pace = min(_HURRY * (clearance - abs(aside)) / seconds + _LEAST_PACE, max(speed, _TOP_PACE))
    return scaled(Vec2(-track.y, track.x), math.copysign(pace, aside))


@inline
def _in_the_open(mesh: Mesh, costs: Floats, here: Spot, other: Neighbour, trail: Ints) -> bool:
    """Whether no wall parts two bodies. The other may be smaller, and so just off this mesh."""
    there = Vec2(other.x, other.y)
    if holds(mesh, here.polygon, there):
        return True
    line = walk(mesh, here, there, costs, trail)
    return line.wall == NONE or distance(plan_of(line.end), there) < other.radius


@inline
def _haste(walker: Walker, speed: float) -> float:
    """How fast a body may move, knockback included."""
    return speed + length(Vec2(walker.kick_x, walker.kick_y))


@inline
def _is_noticed(agent: Agent, walker: Walker, slot: int, other: Neighbour) -> bool:
    return other.slot != slot and not is_hidden(agent, walker, other) and level_with(agent, other)


@inline
def _must_make_way(walker: Walker, other: Neighbour, speed: float) -> bool:
    """One who walks steers round a higher rank as round anyone, unless that never yields."""
    outranked = other.rank > walker.rank and not other.target
    return outranked and (speed == 0.0 or other.rank == UNYIELDING)


@inline
def _is_threat(walker: Walker, other: Neighbour, ahead: float, between: float) -> bool:
    """Equals behind a body, and all of lower rank, look out for themselves."""
    if other.rank > walker.rank and not other.target:
        return True
    return ahead > _BEHIND * between and (other.rank == walker.rank or other.target)


@inline
def _may_touch(
    agent: Agent, walker: Walker, other: Neighbour, offset: Vec2, speed: float, haste: float
) -> bool:
    """Whether two could close the gap between them before the next update."""
    between = length(offset)
    gap = between - (agent.radius + other.radius)
    # Speeds along the offset are left multiplied by its length, to spare a division.
    closing = max(
        speed * dot(heading_of(walker), offset), dot(Vec2(agent.vx, agent.vy), offset), 0.0
    )
    closing += max(-dot(Vec2(other.vx, other.vy), offset), 0.0)
    return (gap - _JOSTLE - _SWERVE * haste) * between <= _UNTIL_NEXT_UPDATE * closing


@inline
def _weigh_close_neighbour(
    mesh: Mesh, bodies: Bodies, slot: int, other: Neighbour, survey: Survey, trail: Ints
) -> Survey:
    """Add what matters only at arm's length: personal space, a taken goal, and meeting head on."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    offset, head = minus(Vec2(other.x, other.y), place_of(agent)), heading_of(walker)
    between, space = length(offset), walker.space if other.space > 0.0 else 0.0
    if between >= max(agent.radius + other.radius, space) + agent.radius:
        return survey
    apart, threats, crowded, oncoming, taken = survey
    oncoming |= dot(head, offset) > 0.0 and dot(head, Vec2(other.head_x, other.head_y)) < _ONCOMING
    takes = not taken and has_taken_goal(agent, walker, other, bodies.agents[other.slot])
    costs, here = bodies.costs[walker.costs], footing_of(agent, walker)
    if (takes or between < space) and _in_the_open(mesh, costs, here, other, trail):
        taken |= takes
        if 1e-6 < between < space:
            apart = minus(apart, scaled(offset, _PUSH * (_PUSH_REACH - between / space) / between))
    return Survey(apart, threats, crowded, oncoming, taken)


@inline
def _survey(
    mesh: Mesh, bodies: Bodies, snapshot: Snapshot, slot: int, speed: float, scratch: Scratch
) -> Survey:
    """Go through the neighbours, and fill ``scratch.threats``."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    here, head, haste = place_of(agent), heading_of(walker), _haste(walker, speed)
    horizon = min(_HORIZON + _HORIZON_SECONDS * haste, _FARTHEST_HORIZON) + agent.radius
    horizon = min(horizon, walker.horizon or math.inf)
    reach = max(horizon + agent.radius, walker.space)
    apart, threats, crowded, oncoming, taken = Vec2(0.0, 0.0), 0, False, False, False

    for index in range(find_neighbours(snapshot, here, reach, scratch.found)):
        other = snapshot.neighbours[scratch.found[index]]
        if not _is_noticed(agent, walker, slot, other):
            continue
        offset, radii = Vec2(other.x - here.x, other.y - here.y), agent.radius + other.radius
        between = length(offset)
        if _must_make_way(walker, other, speed):
            apart = plus(apart, _make_way(offset, other, MARGIN * radii))
        if between - radii > horizon and between > walker.space:
            continue
        crowded |= _may_touch(agent, walker, other, offset, speed, haste)
        if speed > 0.0 and _is_threat(walker, other, dot(head, offset), between):
            threats = note_threat(scratch.threats, threats, agent, walker, other, between)
        so_far = Survey(apart, threats, crowded, oncoming, taken)
        apart, _, _, oncoming, taken = _weigh_close_neighbour(
            mesh, bodies, slot, other, so_far, scratch.trail
        )
    return Survey(apart, threats, crowded, oncoming, taken)


@inline
def _next_horizon(threats: Table[Threat], count: int, haste: float) -> float:
    """With a full table of threats, the next survey need not look much beyond the farthest."""
    horizon = 0.0
    for index in range(count if count == len(threats) else 0):
        horizon = max(horizon, threats[index].gap + _UNTIL_NEXT_UPDATE * haste, _NEAREST_HORIZON)
    return horizon


@inline
def _keep_to_lane(agent: Agent, walker: Walker, speed: float) -> Vec2:
    """The dodge by which streams that are jammed face to face sort themselves into lanes."""
    veer = _VEER * sidestep_share(walker) * min(_VEER_FADE * way_left(agent, walker), 1.0)
    return scaled(Vec2(walker.head_y, -walker.head_x), veer * speed)


@inline
def avoid_neighbours(
    mesh: Mesh, bodies: Bodies, snapshot: Snapshot, slot: int, speed: float, scratch: Scratch
) -> bool:
    """Set a body's dodge and its push from others. True if those ahead have taken its goal."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    survey = _survey(mesh, bodies, snapshot, slot, speed, scratch)
    walker.crowded = survey.crowded
    walker.apart_x, walker.apart_y = survey.apart
    walker.horizon = _next_horizon(scratch.threats, survey.threats, _haste(walker, speed))

    roving = survey.goal_taken and speed > 0.0 and walker.stall < ROVING
    if roving and has_room(snapshot, agent, walker, scratch.found):
        walker.dodge_x, walker.dodge_y = circle_throng(agent, walker, speed)
        return False
    dodge = Vec2(0.0, 0.0)
    if survey.threats > 0 and walker.stall < INSIST:
        costs, threats = bodies.costs[walker.costs], scratch.threats[: survey.threats]
        chosen = best_velocity(mesh, costs, agent, walker, speed, threats, scratch.trail)
        dodge = minus(chosen, scaled(heading_of(walker), speed))
    elif survey.threats > 0 and survey.oncoming:
        dodge = _keep_to_lane(agent, walker, speed)
    walker.dodge_x, walker.dodge_y = dodge
    return survey.goal_taken
