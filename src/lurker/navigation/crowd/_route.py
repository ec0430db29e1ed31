"""Following a route: the next corner, the corridor behind it, links, and when to stop."""

from __future__ import annotations

import math

from lurker._jit import Ints, Table, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, cross, distance, dot, length, minus, plus, scaled
from lurker.navigation._funnel import Corner, portal, pull_string
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    ARRIVED,
    BLOCKED,
    CUT_OFF,
    DRIFT,
    FOLLOW,
    GO_TO,
    IMPROVE,
    MOVING,
    NO_ORDER,
    NO_REQUEST,
    ON_LINK,
    QUEUING,
    RESTING,
    TRAVELLING,
    UNREACHABLE,
    Walker,
    corner_of,
    drift_of,
    falls_short,
    heading_of,
    is_pushed,
    place_of,
)

CORNERS = 3
"""The rows of scratch that ``aim`` needs."""

_BERTH = 0.02  # metres by which a corner is passed, so that rounding never snags a body on it
_BERTH_SHARE = 0.25  # and at most this much of the way to it, or a body would orbit it
_REFILL = 12  # polygons left of a long route when more is asked for
# The share of the way left by which a goal may move before the route is planned again.
_DRIFT_IN_VIEW = 0.03
_DRIFT_OUT_OF_VIEW = 0.15
_ON_CORNER = 1e-4  # metres within which a corner counts as passed
_SMOOTHING = 0.4  # the weight of each new reading of a goal's speed, which comes in jumps
_STILL = 0.01  # metres a second below which a goal counts as standing


@kernel
def string_of(mesh: Mesh, corridor: Ints, start: Vec3, end: Vec3, corners: Table[Corner]) -> int:
    """All the corners of a corridor, for showing a route."""
    return pull_string(mesh, corridor, start, end, corners)


@inline
def aim(mesh: Mesh, agent: Agent, walker: Walker, corridor: Ints, corners: Table[Corner]) -> None:
    """Choose the corner to make for."""
    here, end = place_of(agent), Vec3(walker.end_x, walker.end_y, walker.end_z)
    corner, count, index = Vec2(end.x, end.y), 1, 0
    walker.link = NONE
    if walker.last - walker.first > 1:
        ahead = corridor[walker.first : walker.last]
        # The funnel costs by the corner, so a third is found only for one who stands on the first.
        for wanted in range(CORNERS - 1, CORNERS + 1):
            count = pull_string(mesh, ahead, Vec3(agent.x, agent.y, agent.z), end, corners[:wanted])
            on_it = distance(here, Vec2(corners[0].x, corners[0].y)) < _ON_CORNER
            index = 1 if on_it and count > 1 and corners[0].link == NONE else 0
            if index == 0:
                break
        corner, walker.link = Vec2(corners[index].x, corners[index].y), corners[index].link
    if index + 1 < count and walker.link == NONE:
        way = minus(corner, here)
        onward = minus(Vec2(corners[index + 1].x, corners[index + 1].y), corner)
        berth = math.copysign(
            min(_BERTH / max(length(way), 1e-9), _BERTH_SHARE), cross(way, onward)
        )
        corner = plus(corner, scaled(Vec2(way.y, -way.x), berth))
    walker.corner_x, walker.corner_y = corner
    walker.last_leg = index + 1 == count and walker.whole
    walker.beyond = distance(corner, Vec2(end.x, end.y))
    if not walker.last_leg:
        walker.beyond += walker.stop + DRIFT


@helper
def enter(mesh: Mesh, walker: Walker, corridor: Ints, polygon: int) -> bool:
    """Make the corridor start at a polygon that the body has moved into. False if it cannot."""
    for index in range(walker.first, walker.last):
        if corridor[index] == polygon:
            walker.first = index
            return True
        if corridor[index] < 0:
            break
    if walker.first == 0 or portal(mesh, polygon, corridor[walker.first]) == NONE:
        return False
    # Stepping aside may cut a corner of the corridor, which must not then be walked back to.
    following = walker.first + 1
    if following < walker.last and corridor[following] >= 0:
        walker.first += portal(mesh, polygon, corridor[following]) != NONE
    walker.first -= 1
    corridor[walker.first] = polygon
    walker.needs_review = walker.needs_aim = True
    return True


@inline
def way_left(agent: Agent, walker: Walker) -> float:
    """No more than the distance to where it will stop, and exactly that on the last leg."""
    return distance(place_of(agent), corner_of(walker)) + walker.beyond - walker.stop


@inline
def rest(agent: Agent, walker: Walker) -> None:
    """End the walk, with the status that fits how far its route went."""
    agent.status = ARRIVED
    if falls_short(walker):
        agent.status = BLOCKED if walker.reach == CUT_OFF and walker.order == GO_TO else UNREACHABLE
    elif walker.order == GO_TO:
        walker.order, walker.routed = NO_ORDER, False
    walker.phase, walker.stall = RESTING, 0.0


@inline
def reconsider(agent: Agent, walker: Walker) -> None:
    """Decide whether a resting body's new route is a reason to set off again."""
    if walker.order == FOLLOW and walker.last_leg and way_left(agent, walker) <= walker.slack:
        rest(agent, walker)
    elif walker.order == FOLLOW or not falls_short(walker):
        walker.phase, agent.status = TRAVELLING, MOVING
        if walker.order == FOLLOW and is_pushed(walker):
            # Edged out of its place, it waits to see whether the place is still free.
            walker.phase = QUEUING


@inline
def watch_goal(agent: Agent, walker: Walker, seconds: float, reviewing: bool) -> int:
    """Note how the goal has moved in the last ``seconds``, and say if a new route is wanted."""
    goal, noted = Vec2(agent.goal_x, agent.goal_y), Vec2(walker.noted_x, walker.noted_y)
    walker.noted_x, walker.noted_y = goal
    if distance(goal, noted) > DRIFT:
        walker.roved = 0.0
    if walker.order == FOLLOW:
        away = min(max(dot(minus(goal, noted), heading_of(walker)) / seconds, 0.0), walker.speed)
        smoothed = (1.0 - _SMOOTHING) * walker.goal_speed + _SMOOTHING * away
        walker.goal_speed = smoothed if walker.goal_speed + away > _STILL else 0.0
        way = max(distance(place_of(agent), goal), walker.span)
        share = _DRIFT_IN_VIEW if walker.last_leg else _DRIFT_OUT_OF_VIEW
        drift = drift_of(agent, walker)
        if drift > DRIFT + share * way:
            return IMPROVE
        if walker.phase == RESTING and way_left(agent, walker) + drift > walker.slack:
            return IMPROVE
    else:
        walker.goal_speed = 0.0
    if not walker.whole and walker.last - walker.first < _REFILL:
        return IMPROVE
    return IMPROVE if walker.needs_review and reviewing else NO_REQUEST


@inline
def start_link(mesh: Mesh, walker: Walker, corridor: Ints) -> None:
    """Leave the ground by the link at the corner."""
    link = mesh.links[walker.link]
    while corridor[walker.first] >= 0:
        walker.first += 1
    walker.first += 1
    walker.polygon, walker.link_key = link.neighbour, link.key
    walker.land_x, walker.land_y, walker.land_z = link.bx, link.by, link.bz
    walker.mode, walker.link, walker.stall = ON_LINK, NONE, 0.0
