"""Flow fields: the way to one goal from everywhere, shared by all who go there.

The cost of the searches for each goal is counted, and once it passes that of flooding the whole
mesh (``flood_work``), the goal gets a field. On a large mesh, the flood is spread over ticks.
"""

from __future__ import annotations

import math

from lurker._jit import I32, Floats, Floats2, Ints, Record, Table, Table2, helper, inline, kernel
from lurker.geometry._vectors import Vec3
from lurker.navigation._astar import TO_THE_END, Stint
from lurker.navigation._mesh import NONE, Mesh, Spot
from lurker.navigation._search import (
    Lead,
    Route,
    Search,
    flood,
    follow_field,
    on_island_of,
)
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    FOLLOW,
    GO_TO,
    Walker,
    goal_of,
    separation,
)

FLOW_FIELDS = 4

_SAME_CROWD = 6.0  # metres between goals whose searches are charged together
_STALE_SHARE = 0.1  # of its way to go, by which a follower's field may miss its goal
_IDLE_TICKS = 120  # unused for this long, an active flow field may be given to another goal
_NODES_TO_WORK = 2  # the most nodes that a flood has, for each of `Planner.flood_work`
_LEAST_STINT, _MOST_STINTS = 2500, 8  # nodes in a tick; and ticks, for which bodies have to wait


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


@inline
def flow_field_for(flow_fields: Table[FlowField], agent: Agent, walker: Walker) -> int:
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
def charge(flow_fields: Table[FlowField], goal: Vec3, costs: int, work: int, tick: int) -> int:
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
def activate(flow: FlowField, mesh: Mesh, start: Spot, goal: Vec3, end: Spot, stints: int) -> None:
    """Give a field a goal, to be flooded in so many stints, or else when it is first read.

    Until its stints are over it stays earned, so that it can be given a newer goal at once.
    """
    reachable = on_island_of(mesh, start, end)
    flow.complete = reachable.polygon == end.polygon
    flow.goal_x, flow.goal_y, flow.goal_z = goal
    flow.polygon, flow.end_x, flow.end_y, flow.end_z = reachable
    flow.active, flow.flooded, flow.stints, flow.waiting = True, False, stints, 0
    flow.spent *= stints > 0


@inline
def _stint_of(flood_work: int) -> int:
    """The nodes of a flood in one tick."""
    return max(_LEAST_STINT, _NODES_TO_WORK * flood_work // _MOST_STINTS + 1)


@inline
def stints_for(
    flow_fields: Table[FlowField], flood_work: int, flow: FlowField, walker: Walker, urgent: bool
) -> int:
    """The ticks over which to flood a field: 0 for at once, or NONE if it must wait its turn."""
    nodes, stint = _NODES_TO_WORK * flood_work, _stint_of(flood_work)
    # A place to go to that has moved once will move again, and a late field would serve nobody.
    if urgent or nodes <= stint or (flow.active and walker.order == GO_TO):
        return 0
    for index in range(len(flow_fields)):
        if flow_fields[index].stints:  # Floods share their scratch.
            return NONE
    return math.ceil(nodes / stint)


@inline
def _end_of(flow: FlowField) -> Spot:
    return Spot(flow.polygon + 0, flow.end_x, flow.end_y, flow.end_z)


@kernel
def flood_on(
    mesh: Mesh,
    search: Search,
    flow_fields: Table[FlowField],
    leads: Table2[Lead],
    flood_work: int,
    costs: Floats2,
    tick: int,
) -> int:
    """Do a tick's stint of the flood that is under way, and return the work to charge for it.

    The ticks are counted beforehand, so the field is ready in the same one in a loaded game, which
    has to begin again and does the rest in the last stint.
    """
    for index in range(len(flow_fields)):
        flow, field = flow_fields[index], leads[index]
        if not flow.stints:
            continue
        flow.stints, flow.used = flow.stints - 1, tick
        flow.spent *= flow.stints > 0
        if not flow.flooded:
            most = _stint_of(flood_work) if flow.stints else TO_THE_END
            stint = Stint(math.inf, most, flow.waiting + 0)
            flow.waiting = flood(mesh, search, _end_of(flow), costs[flow.costs], field, stint)
            flow.flooded = flow.waiting == 0
    return _LEAST_STINT


@inline
def from_flow_field(
    mesh: Mesh,
    search: Search,
    flow: FlowField,
    field: Table[Lead],
    start: Spot,
    costs: Floats,
    corridor: Ints,
) -> Route:
    """The route that a field gives. This floods it if that is still to be done."""
    end = _end_of(flow)
    if not flow.flooded:
        flood(mesh, search, end, costs, field, Stint(math.inf, TO_THE_END, 0))
        flow.flooded = True
    route = follow_field(mesh, field, start, end, costs, corridor)
    return Route(route.end, flow.complete, route.count, route.whole, route.length, route.count // 4)
