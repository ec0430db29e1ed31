"""Local avoidance, which each body updates about ten times a second.

A survey of the neighbours finds the threats to steer round, the push of personal space, and
whether the goal is taken. From those the body chooses its dodge, which holds until the next update.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Ints, Table, helper, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, length, minus, plus, scaled
from lurker.navigation._locate import holds
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._surface_raycast import raycast
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._detour import is_parked, way_round
from lurker.navigation.crowd._jams import (
    INSIST,
    JAMMED,
    ROVING,
    WEDGED,
    is_filing_past,
    sidestep_share,
)
from lurker.navigation.crowd._route import way_left
from lurker.navigation.crowd._sampling import MARGIN, best_velocity, note_threat
from lurker.navigation.crowd._snapshot import find_neighbours, is_hidden, level_with
from lurker.navigation.crowd._state import (
    NO_DETOUR,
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
from lurker.navigation.crowd._throng import circle_throng, has_room, has_taken_goal, stands_firm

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
_HINDRANCE = 0.6  # the most that the push may be of a walker's speed, so that it always gets on

_LONGEST_ROVE = 10.0  # metres round a throng, since the room that it seeks may be inside a wall
_SPARE = 0.1  # squeeze beyond what a passage's width calls for, since its walls may slant

# Making way for a body of higher rank.
_GIVE_WAY = 2.5  # seconds before it would hit, when one starts to step aside
_PARKED = 0.1  # metres a second below which it has no track to step out of
_LAST_MOMENT = 0.2  # the fewest seconds that a sidestep is planned to take
_HURRY, _LEAST_PACE = 1.5, 0.2  # a factor and metres a second, to be clear with time to spare
_TOP_PACE = 3.0  # metres a second, unless the other is faster


class Survey(NamedTuple):
    """What a body makes of its neighbours."""

    apart: Vec2  # the velocity that personal space adds
    aside: Vec2  # and that making way adds
    threats: int  # how many are in the scratch table
    crowded: bool  # it may touch one before its next update
    oncoming: bool  # one is close ahead and facing it
    goal_taken: bool
    parked: bool  # one that does not yield is standing near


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
    line = raycast(mesh, here, there, costs, trail)
    return line.wall == NONE or distance(plan_of(line.end), there) < other.radius


@inline
def _haste(walker: Walker, speed: float) -> float:
    """How fast a body may move, knockback included."""
    return speed + length(Vec2(walker.kick_x, walker.kick_y))


@inline
def _is_noticed(agent: Agent, walker: Walker, slot: int, other: Neighbour) -> bool:
    """A hidden target is noticed only by touch."""
    if other.slot == slot or not level_with(agent, other):
        return False
    if is_hidden(agent, walker, other):
        return distance(place_of(agent), Vec2(other.x, other.y)) < agent.radius + other.radius
    return True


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
def _push_and_claim(
    mesh: Mesh, bodies: Bodies, slot: int, other: Neighbour, taken: bool, trail: Ints
) -> tuple[Vec2, bool]:
    """A close neighbour's push of personal space, and whether the goal is now known to be taken."""
    agent, walker, theirs = bodies.agents[slot], bodies.walkers[slot], bodies.agents[other.slot]
    offset, push = minus(Vec2(other.x, other.y), place_of(agent)), Vec2(0.0, 0.0)
    between, space = length(offset), _space_between(walker, other)
    takes = not taken and has_taken_goal(agent, walker, other, theirs)
    pushes = 1e-6 < between < space and not stands_firm(agent, walker, other, theirs)
    costs, here = bodies.costs[walker.costs], footing_of(agent, walker)
    if (takes or pushes) and _in_the_open(mesh, costs, here, other, trail):
        taken |= takes
        if pushes:
            push = scaled(offset, -_PUSH * (_PUSH_REACH - between / space) / between)
    return push, taken


@inline
def _space_between(walker: Walker, other: Neighbour) -> float:
    return walker.space if other.space > 0.0 else 0.0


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
    apart, aside, threats = Vec2(0.0, 0.0), Vec2(0.0, 0.0), 0
    crowded = oncoming = taken = parked = False

    for index in range(find_neighbours(snapshot, here, reach, scratch.found)):
        other = snapshot.neighbours[scratch.found[index]]
        if not _is_noticed(agent, walker, slot, other):
            continue
        offset, radii = Vec2(other.x - here.x, other.y - here.y), agent.radius + other.radius
        between, ahead = length(offset), dot(head, offset)
        if _must_make_way(walker, other, speed):
            aside = plus(aside, _make_way(offset, other, MARGIN * radii))
        if between - radii > horizon and between > walker.space:
            continue
        crowded |= _may_touch(agent, walker, other, offset, speed, haste)
        if is_parked(other, speed):
            parked = True
        elif speed > 0.0 and _is_threat(walker, other, ahead, between):
            threats = note_threat(scratch.threats, threats, agent, walker, other, between)
        if between < max(radii, _space_between(walker, other)) + agent.radius:
            oncoming |= ahead > 0.0 and dot(head, Vec2(other.head_x, other.head_y)) < _ONCOMING
            push, taken = _push_and_claim(mesh, bodies, slot, other, taken, scratch.trail)
            apart = plus(apart, push)
    return Survey(apart, aside, threats, crowded, oncoming, taken, parked)


@inline
def _separation(walker: Walker, survey: Survey, speed: float) -> Vec2:
    """What personal space and making way add. The first never holds a walker up for good."""
    apart = survey.apart
    if speed > 0.0 and not survey.goal_taken and dot(apart, apart) > 0.0:
        most = _HINDRANCE * speed * max(1.0 - walker.stall / INSIST, 0.0)
        apart = scaled(apart, min(most / length(apart), 1.0))
    return plus(apart, survey.aside)


@helper
def _squeeze_needed(mesh: Mesh, costs: Floats, agent: Agent, walker: Walker, trail: Ints) -> float:
    """How far two such bodies must overlap to pass between the walls on either side of this one."""
    here, width, free = footing_of(agent, walker), 2.0 * agent.radius, 0.0
    for hand in (1.0, -1.0):
        to = plus(plan_of(here), scaled(Vec2(-walker.head_y, walker.head_x), hand * width))
        free += distance(plan_of(raycast(mesh, here, to, costs, trail).end), plan_of(here))
    return max(1.0 - free / max(width, 1e-9) + _SPARE, 0.0)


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
def _dodge(
    mesh: Mesh,
    bodies: Bodies,
    snapshot: Snapshot,
    slot: int,
    speed: float,
    survey: Survey,
    scratch: Scratch,
) -> Vec2:
    """What to add to the preferred velocity, to get past parked bodies and the threats."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    costs, head = bodies.costs[walker.costs], heading_of(walker)
    way = head
    if speed == 0.0:
        walker.detour = NO_DETOUR
    elif survey.parked or walker.detour != NO_DETOUR:
        way = way_round(mesh, costs, snapshot, agent, walker, speed, scratch)
    chosen = scaled(way, speed)
    if survey.threats > 0 and walker.stall < INSIST and not is_filing_past(walker):
        threats = scratch.threats[: survey.threats]
        chosen = best_velocity(mesh, costs, agent, walker, way, speed, threats, scratch.trail)
    elif survey.threats > 0 and (survey.oncoming or walker.stall < INSIST):
        chosen = plus(chosen, _keep_to_lane(agent, walker, speed))
    return minus(chosen, scaled(head, speed))


@inline
def avoid_neighbours(
    mesh: Mesh, bodies: Bodies, snapshot: Snapshot, slot: int, speed: float, scratch: Scratch
) -> bool:
    """Set a body's dodge and its push from others. True if those ahead have taken its goal."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    survey = _survey(mesh, bodies, snapshot, slot, speed, scratch)
    walker.crowded = survey.crowded
    walker.apart_x, walker.apart_y = _separation(walker, survey, speed)
    walker.horizon = _next_horizon(scratch.threats, survey.threats, _haste(walker, speed))
    # One that is filing past a stream stays in its lane through the gaps in that stream.
    meeting = survey.oncoming or (walker.pinch > 0.0 and walker.stall < JAMMED)
    walker.pinch = 0.0
    if speed > 0.0 and (walker.stall > WEDGED or (meeting and walker.squeeze > 0.0)):
        costs = bodies.costs[walker.costs]
        walker.pinch = _squeeze_needed(mesh, costs, agent, walker, scratch.trail)

    roving = survey.goal_taken and speed > 0.0 and walker.stall < ROVING
    roving &= walker.roved < _LONGEST_ROVE
    if roving and has_room(snapshot, agent, walker, scratch.found):
        walker.dodge_x, walker.dodge_y = circle_throng(agent, walker, speed)
        walker.roved += speed * _UNTIL_NEXT_UPDATE
        return False
    walker.dodge_x, walker.dodge_y = _dodge(mesh, bodies, snapshot, slot, speed, survey, scratch)
    return survey.goal_taken
