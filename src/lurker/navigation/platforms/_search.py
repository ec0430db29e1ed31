"""A* over take-offs, in seconds, and the place on a surface that stands for a point."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Ints, Longs, Record, Table, helper, inline, kernel
from lurker.navigation._heap import Slot, pop, push
from lurker.navigation.platforms._arcs import JUMP, RIDE, Link
from lurker.navigation.platforms._blocks import HAZARD, SOLID
from lurker.navigation.platforms._graph import Network
from lurker.navigation.platforms._ground import (
    NEAR,
    NOWHERE,
    RUNGS,
    STATION,
    Ground,
    Spot,
    Surface,
    closest_on,
    floor_at,
    joined,
    ladder_at,
    nearest,
    point_on,
)
from lurker.navigation.platforms._movers import Mover, mover_under, station_of
from lurker.navigation.platforms._physique import Physique, clamp
from lurker.navigation.platforms._space import sweep, touches
from lurker.navigation.platforms._state import Usage

STANDING, ABOVE, HIGH_ABOVE, BESIDE, OFF = range(5)
"""How a point lies to the place that stands for it."""

_FIRM = 0.25  # metres above or below a floor at which a point counts as on it
_LEAST_HEADROOM = 2.0
_TRIES = 3
_SECONDS_A_MISS = 3.0
_WORTH_MOVING = 1.0  # how much nearer to a goal that it cannot reach another surface has to be


class Visit(Record):
    """The best way known to a take-off."""

    stamp: int
    cost: float
    parent: I32
    link: I32  # taken from the parent, or -1 for a walk
    closed: bool


class Search(NamedTuple):
    """Scratch. ``reached`` has a stamp for each surface, and the heap's row 0 counts searches."""

    visits: Table[Visit]
    heap: Table[Slot]
    reached: Longs


class Traveller(NamedTuple):
    """Who a search is for: if the game moves it, if it can ride, its `Runner.cut`, and when."""

    pressed: bool
    rides: bool
    cut: float
    tick: int


class Trip(NamedTuple):
    """How many links a route has, where it ends, and how many take-offs were tried to find it."""

    links: int
    end: Spot
    short: bool
    work: int


@helper
def spot_for(
    ground: Ground, body: Physique, movers: Table[Mover], x: float, z: float
) -> tuple[Spot, int]:
    """What a point is on, or else would fall on, or else is nearest to. And which of those."""
    aside = min(body.radius + 0.1, NEAR)
    found = floor_at(ground, x, z, aside, _FIRM)
    mover = mover_under(movers, x, z, aside, _FIRM)
    if found == NOWHERE and mover >= 0:
        found = station_of(movers[mover])
        return Spot(found, x - movers[mover].x + ground.surfaces[found].anchor), STANDING
    if found != NOWHERE:
        return Spot(found, x), STANDING
    found = ladder_at(ground, x, z, aside, 0.0)
    if found != NOWHERE:
        return Spot(found, z), STANDING
    if z > ground.space.bottom and not touches(ground.space, x, z, SOLID, 0.0):
        drop = z - ground.space.bottom
        drop *= sweep(ground.space, x, z, 0.0, -drop, math.inf)[0]
        found = floor_at(ground, x, z - drop, 1e-3, 1e-3)
        if found != NOWHERE:
            headroom = max(body.jump**2 / (2.0 * body.gravity) + body.height, _LEAST_HEADROOM)
            return Spot(found, x), ABOVE if drop <= headroom else HIGH_ABOVE
    spot = nearest(ground, x, z)
    if spot.surface == NOWHERE or touches(ground.space, x, z, HAZARD, 0.0):
        return spot, OFF
    distance = closest_on(ground.pieces, ground.surfaces[spot.surface], x, z)[1]
    return spot, BESIDE if distance <= body.radius + NEAR else OFF


@inline
def _walk(body: Physique, surface: Surface, way: float) -> float:
    return abs(way) * (body.ladder_price / body.climb if surface.kind == RUNGS else 1.0 / body.run)


@inline
def _price(body: Physique, link: Link, used: Usage, who: Traveller) -> float:
    misses = used.misses if used.missed_until > who.tick else 0
    if misses >= _TRIES or (link.mover >= 0 and not who.rides):
        return math.inf
    if who.pressed and link.kind == JUMP and link.vz < who.cut * body.jump:
        return math.inf
    return (link.pressed_cost if who.pressed else link.cost) + _SECONDS_A_MISS * misses


@helper
def _relax(
    search: Search, size: int, node: int, cost: float, rest: float, parent: int, link: int
) -> int:
    visit, stamp = search.visits[node], search.heap[0].node
    if visit.stamp == stamp and (visit.closed or visit.cost <= cost):
        return size
    visit.stamp, visit.cost, visit.parent, visit.link, visit.closed = (
        stamp,
        cost,
        parent,
        link,
        False,
    )
    return push(search.heap, size, node, cost + rest)


@helper
def _a_star(
    net: Network,
    usage: Table[Usage],
    search: Search,
    who: Traveller,
    start: Spot,
    goal: Spot,
    route: Ints,
) -> tuple[int, int]:
    """Write the first links of the quickest route. Returns their count or -1, and the work."""
    surfaces, nodes, links, body = net.ground.surfaces, net.nodes, net.links, net.bodies[0]
    search.heap[0].node += 1
    search.reached[start.surface] = stamp = search.heap[0].node
    if joined(surfaces, start.surface, goal.surface):
        return 0, 0
    goal_x = point_on(net.ground.pieces, surfaces[goal.surface], goal.at)[0]
    haste = 0.0 if surfaces[goal.surface].kind == STATION else 1.0 / body.run
    size, work, best, last_node, last_link = 0, 0, math.inf, -1, -1
    surface = surfaces[start.surface]
    for node in range(surface.first_node, surface.stop_node):
        cost = _walk(body, surface, nodes[node].at - start.at)
        size = _relax(search, size, node, cost, abs(nodes[node].x - goal_x) * haste, -1, -1)
    while size > 0 and search.heap[1].key < best:
        node = search.heap[1].node
        size = pop(search.heap, size)
        visit, here = search.visits[node], nodes[node]
        if visit.closed:
            continue
        visit.closed = True
        work += 1 + here.stop - here.first
        # The first turn walks on along this surface, and each other takes a link.
        for number in range(here.first - 1, here.stop):
            taken, cost, target, at, before, after = (
                -1,
                visit.cost,
                here.surface,
                here.at,
                node - 1,
                node + 1,
            )
            if number >= here.first:
                link = links[number]
                taken, cost, target, at = (
                    number,
                    cost + _price(body, link, usage[number], who),
                    link.target,
                    link.land,
                )
                before, after = link.next_node - 1, link.next_node + 0
            if cost == math.inf:
                continue
            surface, search.reached[target] = surfaces[target], stamp
            if joined(surfaces, target, goal.surface):
                total = cost + _walk(body, surface, goal.at - at) * (surface.kind != STATION)
                if total < best:
                    best, last_node, last_link = total, node, taken
                continue
            for other in (before, after):
                if surface.first_node <= other < surface.stop_node:
                    further = cost + _walk(body, surface, nodes[other].at - at)
                    rest = abs(nodes[other].x - goal_x) * haste
                    size = _relax(search, size, other, further, rest, node, taken)
    return (_trace(links, search, last_node, last_link, route) if last_node >= 0 else -1), work


@helper
def _trace(links: Table[Link], search: Search, last_node: int, last_link: int, route: Ints) -> int:
    """Count the links back from the goal, and then write them. A ride is only a wait."""
    count = 0
    for writing in range(2):
        node, link, row = last_node, last_link, count
        while node >= 0:
            if link >= 0 and links[link].kind != RIDE:
                row -= 1
                if not writing:
                    count += 1
                elif row < len(route):
                    route[row] = link
            node, link = search.visits[node].parent + 0, search.visits[node].link + 0
    return min(count, len(route))


@helper
def _nearest_reached(ground: Ground, search: Search, start: int, x: float, z: float) -> Spot:
    """The nearest place to a point that the last search got to, and that has a way back."""
    best, found = math.inf, Spot(start, 0.0)
    for number in range(len(ground.surfaces)):
        surface = ground.surfaces[number]
        returns = surface.group == ground.surfaces[start].group and surface.kind != STATION
        if search.reached[number] == search.heap[0].node and (returns or number == start):
            at, distance = closest_on(ground.pieces, surface, x, z)
            distance += _WORTH_MOVING * ((number != start) + 2 * (surface.kind == STATION))
            if distance < best:
                best, found = distance, Spot(number, clamp(at, surface.rest_low, surface.rest_high))
    return found


@helper
def find_trip(
    net: Network,
    usage: Table[Usage],
    search: Search,
    who: Traveller,
    start: Spot,
    goal: Spot,
    x: float,
    z: float,
    route: Ints,
) -> Trip:
    """The route to a goal that stands for the point (x, z), or else to as near as there is."""
    end, work, count = goal, 0, 0
    for attempt in range(2):
        count, more = _a_star(net, usage, search, who, start, end, route)
        work += more
        if count >= 0:
            return Trip(count, end, attempt > 0, work)
        end = _nearest_reached(net.ground, search, start.surface, x, z)
        work += len(net.ground.surfaces)
    return Trip(0, start, True, work)


@kernel
def find_spot(
    net: Network, movers: Table[Mover], x: float, z: float
) -> tuple[int, float, int, float, float]:
    """``spot_for``, and the x and z of that place."""
    spot, how = spot_for(net.ground, net.bodies[0], movers, x, z)
    if spot.surface != NOWHERE:
        surface = net.ground.surfaces[spot.surface]
        x, z = point_on(net.ground.pieces, surface, spot.at)
        if surface.mover >= 0:
            x, z = x + movers[surface.mover].x - surface.anchor, movers[surface.mover].z
    return spot.surface, spot.at, how, x, z


@kernel
def plan_trip(
    net: Network,
    usage: Table[Usage],
    search: Search,
    who: Traveller,
    start: Spot,
    goal: Spot,
    x: float,
    z: float,
    route: Ints,
) -> tuple[int, int, float, bool]:
    """``find_trip`` for Python: how many links, the surface and place of the end, and if short."""
    trip = find_trip(net, usage, search, who, start, goal, x, z, route)
    return trip.links, trip.end.surface, trip.end.at, trip.short
