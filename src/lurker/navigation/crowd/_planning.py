"""The second phase of a tick: finding routes for those who ask, up to a count of work.

A straight line is tried first, then a shared flow field, then A*. The cost of the searches for
each goal is counted, and once it passes that of flooding the whole mesh, the goal gets a flow
field, which serves all who go there. On a large mesh, its flood is spread over several ticks.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I32, Floats, Floats2, Ints, Record, Table, Table2, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._approach import Zone, stop_short
from lurker.navigation._astar import TO_THE_END, Stint
from lurker.navigation._funnel import Corner
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._reach import Tolerances, encloses
from lurker.navigation._search import (
    Lead,
    Route,
    Search,
    find_corridor,
    flood,
    follow_field,
    on_island_of,
)
from lurker.navigation._surface_raycast import raycast
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    BLOCKED,
    COMPLETE,
    CUT_OFF,
    FOLLOW,
    GO_TO,
    HEADROOM,
    IMPROVE,
    LOST,
    MOVING,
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
FLOOD_STINT = 2500
"""The nodes of a flood in one tick."""

_ANYWHERE = math.inf
_SAME_STOREY = 0.5  # metres between a goal and the ground under it
_SAME_CROWD = 6.0  # metres between goals whose searches are charged together
_STALE_SHARE = 0.1  # of its way to go, by which a follower's field may miss its goal
_IDLE_TICKS = 120  # unused for this long, an active flow field may be given to another goal
_NODES_TO_WORK = 2  # the most nodes that a flood has, for each of `Planner.flood_work`
_LEAST_WORK = 6  # charged for any route, in the unit of a node searched
_PLACING_WORK = 150  # and for a goal that Python must place
# A body has its route; or Python must place its goal first; or its flow field is being flooded.
_SERVED, _UNPLACED, _PUT_OFF = range(3)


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
    stints: I32  # the ticks of flooding before it can be read
    waiting: I32  # the open nodes of a flood that is under way. Not saved: it begins again
    polygon: I32
    costs: I32
    active: bool  # routes are read from it; until then it only counts their cost
    complete: bool
    flooded: bool  # its leads are filled in. Not saved: they are simply made again


class PlacedGoal(Record):
    """The latest goal that was put on the mesh in this tick.

    The kernel places a goal that is plainly on the mesh. For any other it stops, so that Python can
    ask ``DynamicMesh.place_goal`` and fill in the rest, and is then called again.
    """

    goal_x: float
    goal_y: float
    goal_z: float
    island: int
    polygon: int
    x: float
    y: float
    z: float
    reached: bool
    enclosed: bool


class Planner(NamedTuple):
    """What one mesh's bodies share for finding routes."""

    search: Search
    flow_fields: Table[FlowField]
    leads: Table2[Lead]  # a row for each flow field
    placed: Table[PlacedGoal]  # one row
    corners: Table[Corner]  # as many as a corridor can have
    tolerances: Tolerances
    flood_work: int


@inline
def _place_goal(mesh: Mesh, planner: Planner, start: Spot, goal: Vec3) -> bool:
    """Make ``planner.placed`` describe a goal. False if only Python can."""
    placed, island = planner.placed[0], mesh.polygons[start.polygon].island
    if placed.island == island and goal == Vec3(placed.goal_x, placed.goal_y, placed.goal_z):
        return True
    ground = nearest(mesh, goal, _ANYWHERE, NONE)
    placed.goal_x, placed.goal_y, placed.goal_z = goal
    placed.polygon, placed.x, placed.y, placed.z = ground
    placed.island, placed.reached, placed.enclosed = island, True, False
    return encloses(planner.tolerances, ground, goal)


@inline
def _adopt_placed(
    mesh: Mesh, planner: Planner, bodies: Bodies, slot: int, route: Route, costs: Floats
) -> None:
    """Take up a route to the placed goal, stopping short of it if the order says so."""
    agent, walker, placed = bodies.agents[slot], bodies.walkers[slot], planner.placed[0]
    goal, height = (
        Vec3(placed.goal_x, placed.goal_y, placed.goal_z),
        max(agent.height, walker.within),
    )
    gap = distance(Vec2(placed.x, placed.y), Vec2(goal.x, goal.y))
    near_enough = gap <= walker.within and abs(placed.z - goal.z) <= height
    arrives, stop = (
        route.complete and (placed.reached or near_enough),
        max(walker.within - gap, 0.0),
    )
    # A follower of someone beside a wall is spared the work, and stops a little nearer than told.
    exact = placed.enclosed or (arrives and gap > (0.0 if walker.order == GO_TO else agent.radius))
    if exact and route.whole and walker.within > 0.0:
        zone = Zone(goal, walker.within, height, planner.tolerances.clear, placed.enclosed)
        start, corridor = footing_of(agent, walker), bodies.corridors[slot]
        short = stop_short(mesh, start, route, corridor[HEADROOM:], zone, costs, planner.corners)
        if short.count > 0:
            route, arrives, stop = short, True, 0.0
    _adopt(walker, route, goal, arrives, stop)


@helper
def _adopt(walker: Walker, route: Route, aimed: Vec3, arrives: bool, stop: float) -> None:
    """Take up a route whose corridor is written. If it arrives, that is ``stop`` from its end."""
    end = route.end
    if arrives:
        walker.reach, walker.stop = COMPLETE, stop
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
def _is_due(planner: Planner, flow: FlowField) -> bool:
    """Whether a goal has earned a field. Floods share their scratch, so they go one at a time."""
    for index in range(len(planner.flow_fields)):
        if planner.flow_fields[index].stints:
            return False
    return flow.spent > planner.flood_work


@inline
def _end_of(flow: FlowField) -> Spot:
    return Spot(flow.polygon + 0, flow.end_x, flow.end_y, flow.end_z)


@kernel
def flood_on(mesh: Mesh, search: Search, planner: Planner, costs: Floats2, tick: int) -> None:
    """Do a tick's stint of the flood that is under way.

    The ticks are counted beforehand, so the field is ready in the same one in a loaded game, which
    has to begin again and does the rest in the last stint.
    """
    for index in range(len(planner.flow_fields)):
        flow, field = planner.flow_fields[index], planner.leads[index]
        if not flow.stints:
            continue
        flow.stints, flow.spent, flow.used = flow.stints - 1, 0, tick
        if not flow.flooded:
            stint = Stint(math.inf, FLOOD_STINT if flow.stints else TO_THE_END, flow.waiting + 0)
            flow.waiting = flood(mesh, search, _end_of(flow), costs[flow.costs], field, stint)
            flow.flooded = flow.waiting == 0


@inline
def _from_flow_field(
    mesh: Mesh, planner: Planner, index: int, start: Spot, costs: Floats, corridor: Ints
) -> Route:
    flow, field = planner.flow_fields[index], planner.leads[index]
    end = _end_of(flow)
    if not flow.flooded:
        flood(mesh, planner.search, end, costs, field, Stint(math.inf, TO_THE_END, 0))
        flow.flooded = True
    route = follow_field(mesh, field, start, end, costs, corridor)
    return Route(route.end, flow.complete, route.count, route.whole, route.length, route.count // 4)


@inline
def _find_route(
    mesh: Mesh, planner: Planner, bodies: Bodies, slot: int, tick: int, edited: bool
) -> tuple[int, int]:
    """Give one body a route if that can be done now. Returns how it went, and the work done."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    start, goal = footing_of(agent, walker), goal_of(agent)
    costs, corridor = bodies.costs[walker.costs], bodies.corridors[slot][HEADROOM:]

    line = raycast(mesh, start, Vec2(goal.x, goal.y), costs, corridor)
    route = Route(line.end, True, line.count, True, distance(plan_of(start), plan_of(line.end)), 0)
    there = line.wall == NONE and abs(line.end.z - goal.z) <= _SAME_STOREY
    if there and line.count < len(corridor) and _all_cheapest(mesh, costs, corridor[: line.count]):
        _adopt(walker, route, goal, True, walker.within)
        return _SERVED, line.count // 4

    index = _flow_field_for(planner.flow_fields, agent, walker)
    if index != NONE and planner.flow_fields[index].stints:
        return _PUT_OFF, line.count // 4
    if index != NONE:
        route = _from_flow_field(mesh, planner, index, start, costs, corridor)
    shared = index != NONE and route.count > 0
    if shared:
        flow = planner.flow_fields[index]
        goal, flow.used = Vec3(flow.goal_x, flow.goal_y, flow.goal_z), tick
    if not _place_goal(mesh, planner, start, goal):
        return _UNPLACED, _PLACING_WORK
    work = route.work
    if not shared:
        placed = planner.placed[0]
        end = Spot(placed.polygon, placed.x, placed.y, placed.z)
        route = find_corridor(mesh, planner.search, start, end, costs, corridor)
        work, index = route.work, _charge(planner.flow_fields, goal, walker.costs, route.work, tick)
        if index != NONE and _is_due(planner, planner.flow_fields[index]):
            flow, nodes = planner.flow_fields[index], _NODES_TO_WORK * planner.flood_work
            _activate(flow, mesh, start, goal, end)
            # Where something keeps moving, a field lasts one tick, so many must use it at once.
            work -= planner.flood_work * edited
            if not edited and nodes > FLOOD_STINT:
                flow.stints, flow.waiting = math.ceil(nodes / FLOOD_STINT), 0
    _adopt_placed(mesh, planner, bodies, slot, route, costs)
    return _SERVED, work


@kernel
def plan_routes(
    mesh: Mesh,
    planner: Planner,
    bodies: Bodies,
    members: Ints,
    tick: int,
    edited: bool,
    progress: tuple[int, int],
) -> tuple[int, int]:
    """Serve those with no usable route, then those who would like a better one.

    ``progress`` is the turn to go on from, NONE at first, and the work that may yet be done. It is
    returned with NONE when done, and otherwise when ``planner.placed`` must be filled in.
    """
    (first, budget), count = progress, len(members)
    if first == NONE:
        first, planner.placed[0].island = 0, NONE
    # Starting somewhere else each tick keeps any slot from always being last.
    index = (int(tick * 0.6180339887 % 1.0 * count) + first) % max(count, 1)
    for turn in range(first, 2 * count):
        index = index + 1 if index + 1 < count else 0
        slot = members[index]
        ask = bodies.asks[slot]
        if ask < (LOST if turn < count else IMPROVE):
            continue
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        if ask == NEW_ORDER:
            if walker.phase == RESTING:
                walker.phase, walker.stall = TRAVELLING, 0.0
            walker.reach, walker.span = UNPLANNED, 0.0
        outcome = _SERVED
        if walker.order != NO_ORDER and walker.polygon != NONE:
            outcome, work = _find_route(mesh, planner, bodies, slot, tick, edited)
            budget -= _LEAST_WORK + work
            if outcome == _UNPLACED:
                return turn, budget
        elif agent.status == MOVING:  # It is wedged, with no ground to stand on.
            agent.status = bodies.signals[slot] = BLOCKED
        if outcome == _SERVED:
            bodies.asks[slot] = NO_REQUEST
        if budget <= 0:
            break
    return NONE, budget
