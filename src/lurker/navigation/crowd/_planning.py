"""The second phase of a tick: finding routes for those who ask, up to a count of work.

A straight line is tried first, then a shared flow field, then A*.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Ints, Record, Table, Table2, helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._approach import Zone, stop_short
from lurker.navigation._funnel import Corner
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import NONE, Mesh, Spot, plan_of
from lurker.navigation._reach import Tolerances, encloses
from lurker.navigation._search import (
    Lead,
    Route,
    Search,
    find_corridor,
)
from lurker.navigation._surface_raycast import raycast
from lurker.navigation.crowd._flow_fields import (
    FlowField,
    activate,
    charge,
    flow_field_for,
    from_flow_field,
    stints_for,
)
from lurker.navigation.crowd._state import (
    BLOCKED,
    COMPLETE,
    CUT_OFF,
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
)

_ANYWHERE = math.inf
_SAME_STOREY = 0.5  # metres between a goal and the ground under it
_LEAST_WORK = 6  # charged for any route, in the unit of a node searched
_PLACING_WORK = 150  # and for a goal that Python must place
# A body has its route; or Python must place its goal first; or its flow field is being flooded.
_SERVED, _UNPLACED, _PUT_OFF = range(3)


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
def _find_route(
    mesh: Mesh, planner: Planner, bodies: Bodies, slot: int, tick: int, urgent: bool
) -> tuple[int, int]:
    """Give one body a route if that can be done now. Returns how it went, and the work done."""
    agent, walker = bodies.agents[slot], bodies.walkers[slot]
    start, goal, aim = footing_of(agent, walker), goal_of(agent), Vec2(agent.goal_x, agent.goal_y)
    costs, corridor = bodies.costs[walker.costs], bodies.corridors[slot][HEADROOM:]

    index = flow_field_for(planner.flow_fields, agent, walker)
    if index != NONE and planner.flow_fields[index].stints:
        # One who waits goes on along its old corridor, so that must not be written to.
        if not urgent and raycast(mesh, start, aim, costs, corridor[:0]).wall != NONE:
            return _PUT_OFF, 0
        index = NONE

    line = raycast(mesh, start, aim, costs, corridor)
    route = Route(line.end, True, line.count, True, distance(plan_of(start), plan_of(line.end)), 0)
    there = line.wall == NONE and abs(line.end.z - goal.z) <= _SAME_STOREY
    if there and line.count < len(corridor) and _all_cheapest(mesh, costs, corridor[: line.count]):
        _adopt(walker, route, goal, True, walker.within)
        return _SERVED, line.count // 4

    if index != NONE:
        flow, field = planner.flow_fields[index], planner.leads[index]
        route = from_flow_field(mesh, planner.search, flow, field, start, costs, corridor)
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
        work, index = route.work, charge(planner.flow_fields, goal, walker.costs, route.work, tick)
        if index != NONE and planner.flow_fields[index].spent > planner.flood_work:
            flow = planner.flow_fields[index]
            stints = stints_for(planner.flow_fields, planner.flood_work, flow, walker, urgent)
            if stints != NONE:
                activate(flow, mesh, start, goal, end, stints)
                # Where something keeps moving, a field lasts one tick, so many must use it at once.
                work -= planner.flood_work * urgent
    _adopt_placed(mesh, planner, bodies, slot, route, costs)
    return _SERVED, work


@kernel
def plan_routes(
    mesh: Mesh,
    planner: Planner,
    bodies: Bodies,
    members: Ints,
    tick: int,
    urgent: bool,
    progress: tuple[int, int],
) -> tuple[int, int]:
    """Serve those with no usable route, then those who would like a better one.

    ``progress`` is the turn to go on from, NONE at first, and the work that may yet be done. It is
    returned with NONE when done, and otherwise when ``planner.placed`` must be filled in.
    If it is ``urgent``, as in the tick of an edit, nobody waits for a flood.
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
            outcome, work = _find_route(mesh, planner, bodies, slot, tick, urgent)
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
