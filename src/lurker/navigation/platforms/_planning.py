"""A tick's planning: where each body's goal is, its route there, and its place in the queue."""

from __future__ import annotations

from lurker._jit import Ints, Table, inline, kernel
from lurker.navigation._heap import Slot, pop, push
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    ARRIVED,
    BLOCKED,
    FOLLOW,
    GO_TO,
    MOVING,
    NEW_ORDER,
    NO_ORDER,
    NO_REQUEST,
)
from lurker.navigation.platforms._graph import Network
from lurker.navigation.platforms._ground import FLOOR, NOWHERE, Spot, joined
from lurker.navigation.platforms._movers import Mover
from lurker.navigation.platforms._search import (
    ABOVE,
    BESIDE,
    STANDING,
    Search,
    Traveller,
    find_trip,
    spot_for,
)
from lurker.navigation.platforms._state import ON_SURFACE, Pack, Runner, Usage, place_on

_WORK_A_TICK = 6000  # take-offs and links tried; whoever is left over keeps to its old route
_LONGEST_HOP = 1.5  # seconds for which a goal in the air is taken to be where it last stood
_GOAL_DRIFT = 3.0  # metres that a goal moves along its surface before another route may be better
_SHORT_DRIFT = 1.0
_RETRY = 2.0  # seconds between tries for a goal that cannot be reached
_TURN = 61  # how far the first in line moves on each tick, so that nobody is always last


@kernel
def plan_routes(
    net: Network,
    pack: Pack,
    members: Ints,
    movers: Table[Mover],
    usage: Table[Usage],
    search: Search,
    shared: bool,
    tick: int,
) -> None:
    """``shared`` is whether the game moves the platforms, so that its bodies can ride them."""
    surfaces, seconds, work = net.ground.surfaces, net.bodies[0].tick, 0
    for turn in range(len(members)):
        slot = members[(turn + tick * _TURN) % len(members)]
        agent, walker, runner = pack.agents[slot], pack.walkers[slot], pack.runners[slot]
        if pack.asks[slot] >= NEW_ORDER:
            runner.routed, runner.goal_surface, runner.hops = False, NOWHERE, 0
        pack.asks[slot] = NO_REQUEST
        if walker.order == NO_ORDER or (walker.order == GO_TO and agent.status == ARRIVED):
            runner.routed = False
            continue
        if walker.leader >= 0:
            leader = pack.agents[walker.leader]
            agent.goal_x, agent.goal_z = leader.x, leader.z
        if agent.status == BLOCKED and walker.order == FOLLOW:
            runner.routed &= (tick - runner.planned_tick) * seconds < _RETRY
        rides = shared or not runner.pressed
        _track_goal(net, movers if rides else movers[:0], agent, runner, walker.order == FOLLOW)
        if runner.surface == NOWHERE or runner.goal_surface == NOWHERE:
            continue
        if work < _WORK_A_TICK and _needs_route(
            net, agent, runner, (tick - runner.planned_tick) * seconds
        ):
            route = pack.routes[slot]
            was = route[runner.next] if runner.routed and runner.next < runner.length else -1
            start = Spot(runner.surface + 0, place_on(surfaces[runner.surface], movers, agent))
            goal, who = (
                Spot(runner.goal_surface + 0, runner.goal_at),
                Traveller(runner.pressed, rides, runner.cut, tick),
            )
            trip = find_trip(
                net, usage, search, who, start, goal, agent.goal_x, agent.goal_z, route
            )
            work += trip.work
            runner.routed, runner.short, runner.next, runner.length = (
                True,
                trip.short,
                0,
                trip.links,
            )
            runner.end_surface, runner.end_at = trip.end.surface, trip.end.at
            runner.planned_x, runner.planned_z, runner.planned_tick = (
                agent.goal_x,
                agent.goal_z,
                tick,
            )
            if trip.links == 0 or route[0] != was:
                runner.stage, runner.timer = ON_SURFACE, 0
            if not trip.short and runner.goal_exact and agent.status != ARRIVED:
                agent.status = MOVING
        if (
            runner.routed
            and not runner.short
            and joined(surfaces, runner.end_surface, runner.goal_surface)
        ):
            runner.end_surface, runner.end_at = runner.goal_surface, runner.goal_at


@inline
def _track_goal(
    net: Network, movers: Table[Mover], agent: Agent, runner: Runner, follows: bool
) -> None:
    """Put the goal on a surface. One that is in mid-jump draws nobody into the pit below it."""
    known = runner.goal_surface != NOWHERE
    moved = agent.goal_x != runner.seen_goal_x or agent.goal_z != runner.seen_goal_z
    if known and not moved and not (0 < runner.hover * net.bodies[0].tick <= _LONGEST_HOP):
        return
    runner.seen_goal_x, runner.seen_goal_z = agent.goal_x, agent.goal_z
    spot, how = spot_for(net.ground, net.bodies[0], movers, agent.goal_x, agent.goal_z)
    if follows and known and how != STANDING and spot.surface != runner.goal_surface:
        runner.hover += 1
        if runner.hover * net.bodies[0].tick <= _LONGEST_HOP:
            return
    runner.goal_surface, runner.goal_at, runner.hover = spot.surface, spot.at, 0
    runner.goal_exact = how <= ABOVE or how == BESIDE


@inline
def _needs_route(net: Network, agent: Agent, runner: Runner, age: float) -> bool:
    if not runner.routed:
        return True
    drift = abs(agent.goal_x - runner.planned_x) + abs(agent.goal_z - runner.planned_z)
    if runner.short:
        return age > _RETRY or (drift > _SHORT_DRIFT and runner.hover == 0)
    if not joined(net.ground.surfaces, runner.end_surface, runner.goal_surface):
        return True
    return runner.stage == ON_SURFACE and runner.next < runner.length and drift > _GOAL_DRIFT


@kernel
def line_up(net: Network, pack: Pack, members: Ints, heap: Table[Slot]) -> None:
    """Followers with a personal space keep it from those who are nearer to the same goal."""
    for side in (-1.0, 1.0):
        size = 0
        for slot in members:
            runner, walker = pack.runners[slot], pack.walkers[slot]
            way = (pack.agents[slot].x - runner.end_at) * side
            if side < 0.0:
                runner.queue = 0.0
            # One that has stopped to strike keeps its place.
            closing = walker.order == FOLLOW and runner.routed and runner.next == runner.length
            queues = (closing or walker.order == NO_ORDER) and walker.solid and walker.space > 0.0
            there = runner.surface == runner.end_surface != NOWHERE and way > 0.0
            if queues and there and net.ground.surfaces[runner.surface].kind == FLOOR:
                # Floors are far enough apart in the key for each one's queue to come out whole.
                size = push(heap, size, slot + 0, runner.surface * 1e6 + way)
        surface, goal, taken = NOWHERE, 0.0, 0.0
        while size > 0:
            slot = heap[1].node
            size = pop(heap, size)
            runner, space = pack.runners[slot], pack.walkers[slot].space
            if runner.surface == surface and abs(runner.end_at - goal) < space:
                runner.queue = taken + space
            surface, goal = runner.surface + 0, runner.end_at
            taken = abs(pack.agents[slot].x - goal)
