"""Keeping routes up to date without a search: straight lines, patched ends and borrowed routes."""

from __future__ import annotations

from lurker._jit import Ints, helper, inline, kernel
from lurker.geometry._space import apart, dot3, norm, set_point, sub, unit
from lurker.geometry._sweeps import Solids, ball_passes, cast_prisms
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd._state import (
    DRIFT,
    FOLLOW,
    IMPROVE,
    LOST,
    NEW_ORDER,
    NO_ORDER,
    NO_REQUEST,
    goal_of,
)
from lurker.navigation.flight._fitting import ON_THE_FLOOR, SKIN, Hull, settle
from lurker.navigation.flight._state import (
    FLYING_SKIN,
    NOBODY,
    ROUTE,
    Beat,
    Swarm,
    centre_of,
    hull_of,
    route_point,
)

_CHEST = 1.0  # metres above the ground at which a flier closes with what it follows
_WAIST = 0.6  # or this share of its height, if that is known and is less
_STAND_OFF = 0.5  # metres higher for each metre of gap that it keeps, up to its preferred height
_SHORT_HOP = 6.0  # metres that are flown straight, whatever the preferred height
_RETRY, _REVIEW = 0.5, 2.0  # seconds between plans, for a route that fails and one that works
_STUCK = 0.7  # seconds of stalling before a flier plans again
_FAR_DRIFT = 2.0  # metres by which a goal moves before a patched route is planned again
_SAME_GOAL = 1.5  # metres


@helper
def destination(solids: Solids, swarm: Swarm, slot: int) -> tuple[Vec3, bool]:
    """The centre that an order leads to, and whether the body fits there."""
    agent, walker, flier = swarm.agents[slot], swarm.walkers[slot], swarm.fliers[slot]
    hover, below = flier.height, ON_THE_FLOOR
    if walker.order == FOLLOW:
        known = walker.leader if walker.leader != NOBODY else agent.minds
        chest = _CHEST if known == NOBODY else min(_CHEST, _WAIST * swarm.agents[known].height)
        below = max(chest - 0.5 * agent.height, 0.0)
        if hover > below:
            below = min(hover, below + _STAND_OFF * walker.within)
        hover = below
    feet = Vec3(agent.x, agent.y, agent.z)
    return settle(solids, hull_of(agent, flier, SKIN), goal_of(agent), feet, hover, below)


@kernel
def destination_of(solids: Solids, swarm: Swarm, slot: int) -> tuple[Vec3, bool]:
    """``destination``, from Python."""
    return destination(solids, swarm, slot)


@helper
def measure(swarm: Swarm, slot: int) -> None:
    """Work out how long a route is after its next point."""
    flier, total = swarm.fliers[slot], 0.0
    for index in range(flier.next + 1, flier.count):
        total += apart(route_point(swarm, slot, index - 1), route_point(swarm, slot, index))
    flier.beyond = total


@inline
def _passes(solids: Solids, hull: Hull, a: Vec3, b: Vec3) -> bool:
    return ball_passes(solids, a, b, hull.ball, hull.mask)


@helper
def _patch(solids: Solids, swarm: Swarm, slot: int, hull: Hull, end: Vec3) -> bool:
    """Move a route's end to a goal that has moved, or add a leg to it."""
    flier = swarm.fliers[slot]
    if not (flier.count and flier.complete and flier.whole):
        return False
    for last in range(max(flier.count - 2, flier.next), min(flier.count, ROUTE - 1)):
        if _passes(solids, hull, route_point(swarm, slot, last), end):
            set_point(swarm.routes[slot], last + 1, end)
            flier.count = last + 2
            return True
    return False


@helper
def _borrow(solids: Solids, swarm: Swarm, slot: int, hull: Hull, end: Vec3) -> bool:
    """Copy the route of a neighbour of the same build that is going to the same place."""
    agent, flier = swarm.agents[slot], swarm.fliers[slot]
    for other in swarm.neighbours[slot]:
        if other == NOBODY:
            break
        body, guide = swarm.agents[other], swarm.fliers[other]
        alike = (body.radius, body.height, guide.height) == (
            agent.radius,
            agent.height,
            flier.height,
        )
        sound = guide.complete and guide.whole and not guide.outdated and guide.mask == flier.mask
        if not (alike and sound and guide.count and swarm.asks[other] == NO_REQUEST):
            continue
        count, last = guide.count - guide.next, route_point(swarm, other, guide.count - 1)
        if count == ROUTE or apart(last, end) > _SAME_GOAL or not _passes(solids, hull, last, end):
            continue
        if _passes(solids, hull, centre_of(agent), route_point(swarm, other, guide.next)):
            for index in range(count):
                set_point(swarm.routes[slot], index, route_point(swarm, other, guide.next + index))
            set_point(swarm.routes[slot], count - (apart(last, end) < DRIFT), end)
            flier.next, flier.count = 0, count + (apart(last, end) >= DRIFT)
            return True
    return False


@helper
def _repair(solids: Solids, swarm: Swarm, slot: int, ask: int) -> int:
    """Match a route to the goal by the cheap means. Returns what it must still ask for."""
    agent, flier = swarm.agents[slot], swarm.fliers[slot]
    end, fits = destination(solids, swarm, slot)
    hull, at = hull_of(agent, flier, FLYING_SKIN), centre_of(agent)
    if not fits:
        return LOST
    level = flier.height == 0.0 or apart(at, end) < _SHORT_HOP
    if (level or ask >= LOST or flier.count - flier.next < 2) and _passes(solids, hull, at, end):
        set_point(swarm.routes[slot], 0, end)
        flier.next, flier.count, flier.outdated = 0, 1, False
        ask = NO_REQUEST if level else IMPROVE if ask >= LOST else ask
    elif ask < LOST and _patch(solids, swarm, slot, hull, end):
        ask = IMPROVE if flier.drifted > _FAR_DRIFT + 0.2 * flier.beyond else ask
    elif flier.stall < _STUCK and _borrow(solids, swarm, slot, hull, end):
        ask, flier.drifted, flier.outdated = NO_REQUEST, 0.0, False
    else:
        return LOST
    flier.whole = flier.complete = True
    flier.aimed_x, flier.aimed_y, flier.aimed_z = goal_of(agent)
    measure(swarm, slot)
    return ask


@helper
def _is_cut(solids: Solids, swarm: Swarm, slot: int) -> bool:
    """Whether a door or an obstacle now lies across a route."""
    agent, flier = swarm.agents[slot], swarm.fliers[slot]
    at, (ball, mask) = centre_of(agent), hull_of(agent, flier, FLYING_SKIN)
    for index in range(flier.next, flier.count):
        to = route_point(swarm, slot, index)
        if cast_prisms(solids.prisms, solids.corners, at, to, ball, mask).layer:
            return True
        at = to
    return False


@helper
def _review(solids: Solids, swarm: Swarm, slot: int, beat: Beat) -> int:
    """What a flier that is under way, or has got as far as it can, should ask for."""
    agent, flier, ask = swarm.agents[slot], swarm.fliers[slot], int(swarm.asks[slot])
    shift = sub(goal_of(agent), Vec3(flier.aimed_x, flier.aimed_y, flier.aimed_z))
    drift, age = norm(shift), (beat.tick - flier.planned) * beat.seconds
    away = dot3(shift, unit(sub(goal_of(agent), Vec3(agent.x, agent.y, agent.z))))
    away = min(away / (beat.period * beat.seconds), swarm.walkers[slot].speed)
    flier.goal_speed += 0.3 * ((away if flier.complete else 0.0) - flier.goal_speed)
    if drift > DRIFT:
        flier.drifted += drift
        wanted = _repair(solids, swarm, slot, ask)
        if wanted < LOST:
            ask = wanted
        elif flier.complete or age > _RETRY:
            return LOST
    if not flier.resting and flier.outdated and _is_cut(solids, swarm, slot):
        return LOST
    if min(flier.stall, age) > _STUCK and flier.count and not flier.resting:
        # If only other bodies hold it up, a new plan would be the same.
        hull, ahead = hull_of(agent, flier, FLYING_SKIN), route_point(swarm, slot, flier.next)
        if not _passes(solids, hull, centre_of(agent), ahead):
            return max(ask, IMPROVE)
    if flier.outdated and age > (_REVIEW if flier.complete else _RETRY):
        return max(ask, IMPROVE)
    return ask


@kernel
def review_routes(solids: Solids, swarm: Swarm, members: Ints, beat: Beat) -> int:
    """Take up new orders, and check on those under way. Counts the fliers that need a plan."""
    asking = 0
    for slot in members:
        flier, ask = swarm.fliers[slot], swarm.asks[slot] + 0
        if swarm.walkers[slot].order == NO_ORDER:
            ask, flier.count, flier.resting, flier.stall = NO_REQUEST, 0, False, 0.0
        elif ask == NEW_ORDER:
            flier.resting, flier.take_off, flier.drifted = False, 0.0, 0.0
            flier.goal_speed *= swarm.walkers[slot].order == FOLLOW
            ask = _repair(solids, swarm, slot, ask)
        elif (beat.tick + slot) % beat.period == 0:
            if ask >= LOST:
                ask = _repair(solids, swarm, slot, ask)
            else:
                ask = _review(solids, swarm, slot, beat)
        swarm.asks[slot] = ask
        asking += ask != NO_REQUEST
    return asking
