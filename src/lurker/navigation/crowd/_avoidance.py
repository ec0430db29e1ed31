"""Looking round, about ten times a second: reciprocal avoidance, personal space, queues and jams.

Avoidance tries velocities on either side of the preferred one, and takes the one that best trades
its detour against how soon and how squarely it would run into someone. Unlike a solver of
half-planes, this always has an answer in a crush, and walks round a standing group.
"""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats2, Table, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, length, minus, plus, scaled
from lurker.navigation._locate import holds
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._surface_raycast import walk
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._contact import shares_goal, tact
from lurker.navigation.crowd._route import way_left
from lurker.navigation.crowd._snapshot import find_figures, is_hidden, is_walking, level_with
from lurker.navigation.crowd._state import (
    UNYIELDING,
    Bodies,
    Figure,
    Scratch,
    Snapshot,
    Threat,
    Walker,
    footing_of,
    heading_of,
    place_of,
)

THREATS = 6
"""How many of the nearest neighbours a body steers round."""

_FORESIGHT = 1.5  # seconds
_UNTIL_NEXT_LOOK = 0.13  # seconds, with some to spare
_SWERVE = 0.03  # seconds' travel by which a body may stray from its line before then
_MARGIN = 1.2  # of the sum of two radii, kept between passers-by
_MUTUAL = 1.5  # how much of a sidestep counts, when the other is expected to take one too
_WALL_SECONDS = 0.3  # how far ahead a sidestep must be clear of walls
_INSIST = 0.6  # seconds of stalling after which a body stops being polite
_VEER = 0.7  # the tangent of the angle at which it then keeps to its side
_ROVING = 3.0  # seconds for which it looks for a nearer place in the throng at its goal
_PACKING = 2.0  # bodies in a full throng, for each square of its radius in spacings
_WIDEST_THRONG = 8.0  # spacings
_PUSH = 2.5  # metres a second, between two at one point who both have personal space
_GIVE_WAY = 2.5  # seconds before an overbearing body would hit, when one steps aside

_NEGLIGIBLE = 0.01  # a risk that is not worth a sidestep
_WAVERING = 0.15  # the cost of changing velocity by as much as the preferred speed


def _tries() -> Floats2:
    """Velocities as shares of the preferred one, cheapest first: cost, ahead and aside.

    A right angle costs about as much as standing still. Everyone leans to the same hand, so that
    two who meet never mirror each other.
    """
    fan = {1.0: (5, 11, 18, 27, 38, 52, 70, 90), 0.6: (18, 38, 70), 0.25: (45,)}
    turns = [(pace, 0.0) for pace in fan]
    turns += [(pace, math.radians(a * hand)) for pace in fan for a in fan[pace] for hand in (1, -1)]
    rows = []
    for pace, turn in turns:
        cost = (0.7 * turn + 0.03 if turn > 0 else -0.45 * turn) + 0.9 * (1.0 - pace)
        rows.append((cost, pace * math.cos(turn), pace * math.sin(turn)))
    return np.array(sorted(rows))


_TRIES = _tries()


@inline
def _danger(threat: Threat, tried: Vec2, foresight: float) -> float:
    """Zero for a miss, and more the sooner and more squarely a velocity would hit."""
    offset = Vec2(threat.x, threat.y)
    closing = minus(scaled(tried, threat.gain), Vec2(threat.vx, threat.vy))
    approach, square = dot(offset, closing), dot(closing, closing)
    aside, widest = cross(offset, closing), threat.clearance * threat.clearance * square
    depth = widest - aside * aside
    if min(approach, depth) <= 0.0:
        return 0.0
    early = max(approach - math.sqrt(depth), 0.0)  # seconds to the hit, times square
    if early >= foresight * square:
        return 0.0
    urgency = (foresight * square - early) / ((early + 0.3 * square) * (foresight + 0.3))
    return urgency * math.sqrt(depth / widest)


@inline
def _choose(
    mesh: Mesh, costs: Floats, agent: Agent, walker: Walker, speed: float, scratch: Scratch
) -> Vec2:
    """The best velocity among ``scratch.threats``, for a body that would go at ``speed``."""
    here, head, threats = footing_of(agent, walker), heading_of(walker), scratch.threats
    now = Vec2(walker.drive_x, walker.drive_y)
    foresight = min(_FORESIGHT, way_left(agent, walker) / speed + 0.1)
    best, least, worst = scaled(head, speed), math.inf, 0
    for number in range(len(_TRIES)):
        cost, ahead, aside = _TRIES[number, 0], _TRIES[number, 1], _TRIES[number, 2]
        if cost >= least:
            break
        tried = scaled(
            Vec2(head.x * ahead - head.y * aside, head.y * ahead + head.x * aside), speed
        )
        cost += _WAVERING * distance(tried, now) / speed
        # The threat that ruled out the last try will most likely rule out this one.
        risk, index = 0.0, worst
        for _ in range(len(threats)):
            danger = _danger(threats[index], tried, foresight)
            if danger > risk:
                risk, worst = danger, index
            if cost + risk >= least:
                break
            index = index + 1 if index + 1 < len(threats) else 0
        if number == 0 and risk < _NEGLIGIBLE:
            break
        cost += risk
        to = plus(plan_of(here), scaled(tried, _WALL_SECONDS))
        if cost < least and aside != 0.0 and not holds(mesh, here.polygon, to):
            line = walk(mesh, here, to, costs, scratch.trail)
            cost += distance(plan_of(line.end), to) / (_WALL_SECONDS * speed)
        if cost < least:
            best, least = tried, cost
    return best


@inline
def _make_way(offset: Vec2, other: Figure, clearance: float) -> Vec2:
    """The sidestep that takes a body out of the track of one that will not turn for it."""
    velocity = Vec2(other.vx, other.vy)
    speed = length(velocity)
    if speed < 0.1:
        return Vec2(0.0, 0.0)
    track = scaled(velocity, 1.0 / speed)
    ahead, aside = -dot(offset, track), cross(offset, track)
    if ahead < 0.0 or ahead - clearance > _GIVE_WAY * speed or abs(aside) > clearance:
        return Vec2(0.0, 0.0)
    seconds = max((ahead - clearance) / speed, 0.2)
    pace = min(1.5 * (clearance - abs(aside)) / seconds + 0.2, max(speed, 3.0))
    return scaled(Vec2(-track.y, track.x), math.copysign(pace, aside))


@inline
def _note_threat(
    threats: Table[Threat], count: int, agent: Agent, walker: Walker, other: Figure, between: float
) -> int:
    """Add a neighbour to the threats, if need be in place of a farther one. Returns their count."""
    radii, row = agent.radius + other.radius, count
    if count == len(threats):
        row = 0
        for index in range(1, count):
            if threats[index].gap > threats[row].gap:
                row = index
        if threats[row].gap <= between - radii:
            return count
    threat = threats[row]
    mutual = is_walking(other) and other.rank == walker.rank
    threat.gain = _MUTUAL if mutual else 1.0
    threat.x, threat.y = other.x - agent.x, other.y - agent.y
    threat.vx = other.vx + agent.vx * (threat.gain - 1.0)
    threat.vy = other.vy + agent.vy * (threat.gain - 1.0)
    threat.gap, threat.clearance = between - radii, min(_MARGIN * radii, between)
    return max(count, row + 1)


@inline
def _in_the_open(mesh: Mesh, costs: Floats, here: Spot, other: Figure, scratch: Scratch) -> bool:
    """Whether no wall parts two bodies. The other may be smaller, and so just off this mesh."""
    there = Vec2(other.x, other.y)
    if holds(mesh, here.polygon, there):
        return True
    line = walk(mesh, here, there, costs, scratch.trail)
    return line.wall == NONE or distance(plan_of(line.end), there) < other.radius


@inline
def _has_taken_goal(agent: Agent, walker: Walker, other: Figure, theirs: Agent) -> bool:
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
    return covers and walker.final and not is_walking(other)


@inline
def _has_room(snapshot: Snapshot, agent: Agent, walker: Walker, scratch: Scratch) -> bool:
    """Whether too few have settled round a goal to fill the circle that a body is on."""
    goal, spacing = Vec2(agent.goal_x, agent.goal_y), max(2.0 * agent.radius, walker.space, 1e-3)
    out = distance(place_of(agent), goal)
    if not 1.5 * spacing < out - walker.within < _WIDEST_THRONG * spacing or walker.short:
        return False
    settled = 0
    for index in range(find_figures(snapshot, goal, out, scratch.found)):
        settled += snapshot.figures[scratch.found[index]].settled
    return settled * spacing * spacing < _PACKING * (out * out - walker.within * walker.within)


@inline
def look_round(
    mesh: Mesh, bodies: Bodies, snapshot: Snapshot, slot: int, speed: float, scratch: Scratch
) -> bool:
    """Set a body's dodge and its push from others. True if those ahead have taken its goal."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    costs, threats = bodies.costs[walker.costs], scratch.threats
    here, head = footing_of(agent, walker), heading_of(walker)
    haste = speed + length(Vec2(walker.kick_x, walker.kick_y))
    horizon = min(min(1.2 + 0.7 * haste, 6.0) + agent.radius, walker.horizon or math.inf)
    reach = max(horizon + agent.radius, walker.space)
    apart, count, taken, crowded, oncoming = Vec2(0.0, 0.0), 0, False, False, False

    for index in range(find_figures(snapshot, plan_of(here), reach, scratch.found)):
        other = snapshot.figures[scratch.found[index]]
        if other.slot == slot or is_hidden(agent, walker, other) or not level_with(agent, other):
            continue
        offset, radii = Vec2(other.x - here.x, other.y - here.y), agent.radius + other.radius
        between, ahead = length(offset), dot(head, offset)
        gap, overbearing = between - radii, other.rank > walker.rank and not other.target
        if overbearing and (speed == 0.0 or other.rank == UNYIELDING):
            apart = plus(apart, _make_way(offset, other, _MARGIN * radii))
        if gap > horizon and between > walker.space:
            continue
        closing = max(speed * ahead, dot(Vec2(agent.vx, agent.vy), offset), 0.0)
        closing += max(-dot(Vec2(other.vx, other.vy), offset), 0.0)
        crowded |= (gap - 0.1 - _SWERVE * haste) * between <= _UNTIL_NEXT_LOOK * closing

        space = walker.space if other.space > 0.0 else 0.0
        if between < max(radii, space) + agent.radius:
            oncoming |= ahead > 0.0 and dot(head, Vec2(other.head_x, other.head_y)) < -0.3
            takes = not taken and _has_taken_goal(agent, walker, other, bodies.agents[other.slot])
            if (takes or between < space) and _in_the_open(mesh, costs, here, other, scratch):
                taken |= takes
                if 1e-6 < between < space:
                    apart = minus(apart, scaled(offset, _PUSH * (1.05 - between / space) / between))
        # Those behind, and those of lower rank, look out for themselves.
        matters = ahead > -0.3 * between and (other.rank >= walker.rank or other.target)
        if speed > 0.0 and (matters or overbearing):
            count = _note_threat(threats, count, agent, walker, other, between)

    walker.crowded, walker.horizon = crowded, 0.0
    walker.apart_x, walker.apart_y = apart
    for index in range(count if count == len(threats) else 0):
        walker.horizon = max(walker.horizon, threats[index].gap + _UNTIL_NEXT_LOOK * haste, 0.3)
    walker.dodge_x, walker.dodge_y = 0.0, 0.0
    roving = taken and speed > 0.0 and walker.stall < _ROVING
    if roving and _has_room(snapshot, agent, walker, scratch):
        # Work round the throng to its thin side, rather than add to a tail.
        hand = math.copysign(1.0, cross(head, Vec2(agent.vx, agent.vy)))
        way = minus(scaled(Vec2(-head.y, head.x), 0.9 * hand), scaled(head, 0.57))
        walker.dodge_x, walker.dodge_y = scaled(way, speed)
        return False
    if count > 0 and walker.stall < _INSIST:
        nearest = Scratch(scratch.found, scratch.trail, threats[:count])
        chosen = _choose(mesh, costs, agent, walker, speed, nearest)
        walker.dodge_x, walker.dodge_y = minus(chosen, scaled(head, speed))
    elif count > 0 and oncoming:
        # Streams that are jammed face to face sort themselves into lanes.
        veer = _VEER * tact(walker) * min(0.5 * way_left(agent, walker), 1.0)
        walker.dodge_x, walker.dodge_y = scaled(Vec2(head.y, -head.x), veer * speed)
    return taken
