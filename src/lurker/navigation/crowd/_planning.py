"""The second phase of a tick: finding routes for those who ask, up to a count of work.

A straight line is tried first, then a shared flow field, then A*. The cost of the searches for
each goal is counted, and once it passes that of flooding the whole mesh, the goal gets a flow
field, which serves all who go there.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats, Ints, Record, Table, Table2, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._search import (
    Lead,
    Route,
    Search,
    find_corridor,
    flood,
    follow_field,
    on_island_of,
)
from lurker.navigation._surface_raycast import walk
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    COMPLETE,
    CUT_OFF,
    DRIFT,
    FOLLOW,
    HEADROOM,
    IMPROVE,
    LOST,
    NEW_ORDER,
    NO_ORDER,
    NO_REQUEST,
    PARTIAL,
    RESTING,
    TRAVELLING,
    UNPLANNED,
    Bodies,
    Walker,
    footing_of,
    goal_of,
    separation,
)

FLOW_FIELDS = 4

_ANYWHERE = math.inf
_SAME_STOREY = 0.5  # metres between a goal and the ground under it
_SAME_CROWD = 6.0  # metres between goals whose searches are charged together
_STALE_SHARE = 0.1  # of its way to go, by which a follower's field may miss its goal
_IDLE_TICKS = 120  # unused for this long, an active flow field may be given to another goal
_LEAST_WORK = 6  # charged for any route, in the unit of a node searched


class FlowField(Record):
    """The goal of a flow field, and what searches for that goal have cost."""

    near_x: float  # where searches have lately been going
    near_y: float
    near_z: float
    goal_x: float  # the goal that it was activated for
    goal_y: float
    goal_z: float
    end_x: float  # the nearest that its users can get to that
    end_y: float
    end_z: float
    spent: int  # nodes searched
    used: int  # the last tick
    polygon: I32
    costs: I32
    active: bool  # routes are read from it; until then it only counts their cost
    complete: bool
    flooded: bool  # its leads are filled in. Not saved: they are simply made again


class Planner(NamedTuple):
    """What one mesh's bodies share for finding routes."""

    search: Search
    flow_fields: Table[FlowField]
    leads: Table2[Lead]  # a row for each flow field
    flood_work: int


@helper
def _adopt(agent: Agent, walker: Walker, route: Route, aimed: Vec3, ground: Spot) -> None:
    """Take up a route whose corridor has been written. ``ground`` is the nearest to ``aimed``."""
    end, gap = route.end, distance(plan_of(ground), Vec2(aimed.x, aimed.y))
    # A goal against a wall, or in a corner, is as good as reached from a radius away.
    beside = gap <= max(walker.within, 1.5 * agent.radius + DRIFT)
    level = abs(ground.z - aimed.z) <= max(agent.height, walker.within)
    if route.complete and beside and level:
        walker.reach, walker.stop = COMPLETE, max(walker.within - gap, 0.0)
    else:
        had_a_way = walker.reach == COMPLETE or walker.reach == CUT_OFF
        walker.reach, walker.stop = CUT_OFF if had_a_way else PARTIAL, 0.0
    walker.first, walker.last = HEADROOM, HEADROOM + route.count
    walker.aimed_x, walker.aimed_y, walker.aimed_z = aimed
    walker.end_x, walker.end_y, walker.end_z = end.x, end.y, end.z
    walker.whole, walker.span = route.whole, route.length
    walker.routed, walker.needs_aim, walker.needs_review = True, True, False


@helper
def _all_cheapest(mesh: Mesh, costs: Floats, polygons: Ints) -> bool:
    """Whether no way round could be on cheaper ground."""
    dearest = 0.0
    for index in range(len(polygons)):
        dearest = max(dearest, costs[mesh.polygons[polygons[index]].area])
    for area in range(len(costs)):
        if costs[area] < dearest:
            return False
    return True


@inline
def _flow_field_for(flow_fields: Table[FlowField], agent: Agent, walker: Walker) -> int:
    """The active flow field nearest to a body's goal, if that is near enough to steer by."""
    goal, best, least = goal_of(agent), NONE, 0.0
    if walker.order == FOLLOW:
        way = separation(Vec3(agent.x, agent.y, agent.z), goal)
        least = _STALE_SHARE * max(way, walker.span)
    for index in range(len(flow_fields)):
        flow = flow_fields[index]
        miss = separation(goal, Vec3(flow.goal_x, flow.goal_y, flow.goal_z))
        if flow.active and flow.costs == walker.costs and miss <= least:
            best, least = index, miss
    return best


@helper
def _charge(flow_fields: Table[FlowField], goal: Vec3, costs: int, work: int, tick: int) -> int:
    """Add a search's work to its goal's flow field, taking over the idlest if there is none."""
    chosen = NONE
    for index in range(len(flow_fields)):
        flow = flow_fields[index]
        near = separation(goal, Vec3(flow.near_x, flow.near_y, flow.near_z)) < _SAME_CROWD
        if near and flow.costs == costs and (flow.active or flow.spent > 0):
            chosen = index
            work += flow.spent if tick - flow.used < _IDLE_TICKS else 0
            break
        if tick - flow.used >= _IDLE_TICKS:
            flow.active, flow.spent = False, 0
        if not flow.active and (chosen == NONE or flow.spent < flow_fields[chosen].spent):
            chosen = index
    if chosen != NONE:
        flow = flow_fields[chosen]
        flow.near_x, flow.near_y, flow.near_z = goal
        flow.costs, flow.spent, flow.used = costs, work, tick
    return chosen


@inline
def _activate(flow: FlowField, mesh: Mesh, start: Spot, goal: Vec3, end: Spot) -> None:
    reachable = on_island_of(mesh, start, end)
    flow.complete = reachable.polygon == end.polygon
    flow.goal_x, flow.goal_y, flow.goal_z = goal
    flow.polygon, flow.end_x, flow.end_y, flow.end_z = reachable
    flow.active, flow.flooded, flow.spent = True, False, 0


@inline
def _find_route(mesh: Mesh, planner: Planner, bodies: Bodies, slot: int, tick: int) -> int:
    """Give one body a route, and return the work that it took."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    start, goal = footing_of(agent, walker), goal_of(agent)
    costs, corridor = bodies.costs[walker.costs], bodies.corridors[slot][HEADROOM:]

    line = walk(mesh, start, Vec2(goal.x, goal.y), costs, corridor)
    there = line.wall == NONE and abs(line.end.z - goal.z) <= _SAME_STOREY
    if there and line.count < len(corridor) and _all_cheapest(mesh, costs, corridor[: line.count]):
        way = distance(plan_of(start), plan_of(line.end))
        _adopt(agent, walker, Route(line.end, True, line.count, True, way, 0), goal, line.end)
        return line.count // 4

    index = _flow_field_for(planner.flow_fields, agent, walker)
    if index != NONE:
        flow, field = planner.flow_fields[index], planner.leads[index]
        end = Spot(flow.polygon + 0, flow.end_x, flow.end_y, flow.end_z)
        if not flow.flooded:
            flood(mesh, planner.search, end, costs, field)
            flow.flooded = True
        route = follow_field(mesh, field, start, end, costs, corridor)
        if route.count > 0:
            flow.used = tick
            route = Route(route.end, flow.complete, route.count, route.whole, route.length, 0)
            _adopt(agent, walker, route, Vec3(flow.goal_x, flow.goal_y, flow.goal_z), end)
            return route.count // 4

    end = nearest(mesh, goal, _ANYWHERE, NONE)
    route = find_corridor(mesh, planner.search, start, end, costs, corridor)
    _adopt(agent, walker, route, goal, end)
    index = _charge(planner.flow_fields, goal, walker.costs, route.work, tick)
    if index != NONE and planner.flow_fields[index].spent > planner.flood_work:
        _activate(planner.flow_fields[index], mesh, start, goal, end)
    return route.work


@kernel
def plan_routes(
    mesh: Mesh, planner: Planner, bodies: Bodies, members: Ints, tick: int, budget: int
) -> None:
    """Serve those with no usable route, then those who would like a better one."""
    count = len(members)
    # Starting somewhere else each tick keeps any slot from always being last.
    index = int(tick * 0.6180339887 % 1.0 * count)
    for turn in range(2 * count):
        index = index + 1 if index + 1 < count else 0
        slot = members[index]
        ask = bodies.asks[slot]
        if ask < (LOST if turn < count else IMPROVE):
            continue
        walker = bodies.walkers[slot]
        if ask == NEW_ORDER:
            if walker.phase == RESTING:
                walker.phase, walker.stall = TRAVELLING, 0.0
            walker.reach, walker.span = UNPLANNED, 0.0
        if walker.order != NO_ORDER and walker.polygon != NONE:
            budget -= _LEAST_WORK + _find_route(mesh, planner, bodies, slot, tick)
        bodies.asks[slot] = NO_REQUEST
        if budget <= 0:
            return
