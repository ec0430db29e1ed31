"""Going round parked bodies that do not yield, by following their outline on one hand.

They are not in the mesh, so routes run straight through them, and they can be too wide for velocity
sampling to see past. This is the tangent bug algorithm: make for the tangent on one side, and keep
to that side until the way is clear. If it is shut, try the other, and then give up.
"""

from __future__ import annotations

import math

from lurker._jit import Floats, Ints, helper, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, length, minus, plus, scaled
from lurker.navigation._mesh import Mesh, plan_of
from lurker.navigation._surface_raycast import raycast
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._jams import INSIST
from lurker.navigation.crowd._snapshot import find_neighbours, level_with
from lurker.navigation.crowd._state import (
    FIRST_SIDE,
    NO_DETOUR,
    NO_WAY_ROUND,
    OTHER_SIDE,
    UNYIELDING,
    Neighbour,
    Scratch,
    Snapshot,
    Walker,
    corner_of,
    footing_of,
    heading_of,
    place_of,
)

_CRAWL = 0.25  # of a walker's speed: a body slower than this is as good as parked
_BERTH = 0.05  # metres left in passing
_LOOK_AHEAD = 3.0  # metres
_MOST_TANGENTS = 8  # bodies in a row that one choice of direction turns past
_SHUT = 10.0  # radians of turning that a side with a wall across it is worth
_LONGEST = 40.0  # metres walked on one side, so that it does not circle an enclosed goal for ever
_GRAZE = 1e-6  # metres by which a tangent may seem to cut its own circle


@inline
def is_parked(other: Neighbour, speed: float) -> bool:
    """Whether a neighbour is a fixed obstacle to one who walks at ``speed``."""
    return other.rank == UNYIELDING and length(Vec2(other.vx, other.vy)) < _CRAWL * speed


@inline
def _obstructs(agent: Agent, walker: Walker, other: Neighbour, way: Vec2) -> bool:
    """Whether a body would run into another along a unit vector, unless that is on its goal."""
    there, radii = Vec2(other.x, other.y), agent.radius + other.radius
    offset = minus(there, place_of(agent))
    clearance = min(radii + _BERTH, length(offset))
    ahead, aside = dot(offset, way), abs(cross(offset, way))
    if ahead <= _GRAZE or aside >= clearance - _GRAZE or not level_with(agent, other):
        return False
    if distance(there, Vec2(walker.end_x, walker.end_y)) + walker.stop < radii + _BERTH:
        return False
    room = distance(place_of(agent), corner_of(walker)) - (walker.stop if walker.last_leg else 0.0)
    return ahead - math.sqrt(clearance * clearance - aside * aside) < min(room, _LOOK_AHEAD)


@inline
def _tangent(agent: Agent, other: Neighbour, hand: int) -> Vec2:
    """The unit vector that passes a body on the left (1) or on the right (-1)."""
    offset = minus(Vec2(other.x, other.y), place_of(agent))
    between = length(offset)
    sin = hand * min((agent.radius + other.radius + _BERTH) / between, 1.0)
    cos, to = math.sqrt(1.0 - sin * sin), scaled(offset, 1.0 / between)
    return Vec2(to.x * cos - to.y * sin, to.y * cos + to.x * sin)


@helper
def _way_past(
    snapshot: Snapshot, parked: Ints, agent: Agent, walker: Walker, hand: int
) -> tuple[Vec2, int]:
    """The least turn to one hand that clears them all, and the last that it clears, or -1."""
    way, last = heading_of(walker), -1
    for _ in range(_MOST_TANGENTS):
        before = last
        for index in range(len(parked)):
            other = snapshot.neighbours[parked[index]]
            if parked[index] != last and _obstructs(agent, walker, other, way):
                way, last = _tangent(agent, other, hand), parked[index]
        if last == before:
            break
    return way, last


@helper
def _cost_of_side(
    mesh: Mesh,
    costs: Floats,
    agent: Agent,
    walker: Walker,
    other: Neighbour,
    way: Vec2,
    hand: int,
    trail: Ints,
) -> float:
    """The turn that a side takes, and much more if a wall leaves no room on that flank."""
    head = heading_of(walker)
    out = scaled(Vec2(-head.y, head.x), hand * (agent.radius + other.radius))
    flank = plus(Vec2(other.x, other.y), out)
    line = raycast(mesh, footing_of(agent, walker), flank, costs, trail)
    turn = math.atan2(hand * cross(head, way), dot(head, way)) % math.tau
    return turn + (_SHUT if distance(plan_of(line.end), flank) > _GRAZE else 0.0)


@inline
def _find_parked(snapshot: Snapshot, agent: Agent, speed: float, found: Ints) -> int:
    count = 0
    for index in range(
        find_neighbours(snapshot, place_of(agent), agent.radius + _LOOK_AHEAD, found)
    ):
        if is_parked(snapshot.neighbours[found[index]], speed):
            found[count] = found[index]
            count += 1
    return count


@helper
def way_round(
    mesh: Mesh,
    costs: Floats,
    snapshot: Snapshot,
    agent: Agent,
    walker: Walker,
    speed: float,
    scratch: Scratch,
) -> Vec2:
    """The direction to walk in: the body's heading, unless parked bodies are in the way."""
    parked = scratch.found[: _find_parked(snapshot, agent, speed, scratch.found)]
    left, on_left = _way_past(snapshot, parked, agent, walker, 1)
    right, on_right = _way_past(snapshot, parked, agent, walker, -1)
    if on_left < 0:
        walker.detour = NO_DETOUR
    elif walker.detour == NO_DETOUR:
        others, trail = snapshot.neighbours, scratch.trail
        by_left = _cost_of_side(mesh, costs, agent, walker, others[on_left], left, 1, trail)
        by_right = _cost_of_side(mesh, costs, agent, walker, others[on_right], right, -1, trail)
        walker.hand = 1 if by_left < by_right else -1
        walker.detour, walker.detoured = FIRST_SIDE, 0.0
    elif walker.detour != NO_WAY_ROUND and (walker.stall > INSIST or walker.detoured > _LONGEST):
        walker.detour = OTHER_SIDE if walker.detour == FIRST_SIDE else NO_WAY_ROUND
        walker.hand, walker.detoured, walker.stall = -walker.hand, 0.0, 0.0
    if walker.detour == NO_DETOUR or walker.detour == NO_WAY_ROUND:
        return heading_of(walker)
    return left if walker.hand > 0 else right
