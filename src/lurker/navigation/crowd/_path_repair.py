"""Path repair: keeping bodies and their routes valid when the mesh is edited.

An edit disturbs only those that it concerns. A route that is cut far ahead is walked as far as it
goes while a new one is found, and one that is whole is looked at again only if a way through the
edited ground could be shorter.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Ints, inline, kernel
from lurker.geometry._vectors import Vec2, distance
from lurker.navigation._funnel import portal
from lurker.navigation._locate import nearest_in
from lurker.navigation._mesh import NONE, Mesh, plan_of, right_end
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    DRIFT,
    IMPROVE,
    LOST,
    NO_ORDER,
    RESTING,
    Bodies,
    Walker,
    falls_short,
    place_of,
)

_FAR_AHEAD = 4.0  # metres, or about a second's run


class _Box(NamedTuple):
    low: Vec2
    high: Vec2


@inline
def _unchanged(mesh: Mesh, polygon: int, since: int) -> bool:
    if not 0 <= polygon < len(mesh.polygons):
        return False
    return mesh.polygons[polygon].count > 0 and mesh.polygons[polygon].born <= since


@inline
def _intact(mesh: Mesh, corridor: Ints, since: int) -> int:
    """How much of a corridor still holds. Links do not, since their rows may be renumbered."""
    for index in range(len(corridor)):
        if not _unchanged(mesh, corridor[index], since):
            return index
        if index > 0 and portal(mesh, corridor[index - 1], corridor[index]) == NONE:
            return index
    return len(corridor)


@inline
def _survey(mesh: Mesh, since: int) -> tuple[_Box, int]:
    """A box round the polygons made after a revision, and the number of edges in the mesh."""
    low, high, edges = Vec2(math.inf, math.inf), Vec2(-math.inf, -math.inf), 0
    for polygon in range(len(mesh.polygons)):
        shape = mesh.polygons[polygon]
        edges += shape.count
        for edge in range(shape.first, shape.first + shape.count * (shape.born > since)):
            x, y = right_end(mesh.edges[edge])
            low, high = Vec2(min(low.x, x), min(low.y, y)), Vec2(max(high.x, x), max(high.y, y))
    return _Box(low, high), edges


@inline
def _distance_to(box: _Box, point: Vec2) -> float:
    x = max(box.low.x - point.x, point.x - box.high.x, 0.0)
    y = max(box.low.y - point.y, point.y - box.high.y, 0.0)
    return math.sqrt(x * x + y * y)


@inline
def _may_gain(agent: Agent, walker: Walker, edited: _Box) -> bool:
    """Whether a way through the edited ground could be shorter than the rest of a body's route."""
    least = _distance_to(edited, place_of(agent))
    least += _distance_to(edited, Vec2(walker.aimed_x, walker.aimed_y))
    return least < walker.span + DRIFT


@inline
def _shorten(mesh: Mesh, agent: Agent, walker: Walker, corridor: Ints, intact: int) -> bool:
    """End a route where it has been cut, unless that is too near to be worth walking to."""
    if intact == 0 or walker.phase == RESTING:
        return False
    end = nearest_in(mesh, corridor[intact - 1], place_of(agent))
    if distance(plan_of(end), place_of(agent)) < _FAR_AHEAD:
        return False
    walker.last, walker.whole, walker.needs_aim = walker.first + intact, False, True
    walker.end_x, walker.end_y, walker.end_z = end.x, end.y, end.z
    return True


@kernel
def check_routes(
    mesh: Mesh, bodies: Bodies, members: Ints, since: int, new_links: bool, uprooted: Ints
) -> tuple[int, int]:
    """Mend or drop the routes that edits after revision ``since`` have broken.

    Lists the bodies whose own polygons were replaced. Returns how many there are, and the number
    of edges in the mesh.
    """
    (edited, edges), count = _survey(mesh, since), 0
    for slot in members:
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        rooted = _unchanged(mesh, walker.polygon, since)
        if not rooted:
            uprooted[count] = slot
            count += 1
        if walker.order == NO_ORDER or (rooted and not walker.routed):
            continue
        corridor = bodies.corridors[slot][walker.first : walker.last]
        intact = _intact(mesh, corridor, since) if rooted else 0
        if rooted and intact == len(corridor):
            winding = not walker.last_leg and (new_links or _may_gain(agent, walker, edited))
            walker.needs_review |= winding or falls_short(walker)
        elif _shorten(mesh, agent, walker, corridor, intact):
            bodies.asks[slot] = max(bodies.asks[slot], IMPROVE)
        else:
            walker.routed = False
            bodies.asks[slot] = max(bodies.asks[slot], LOST)
    return count, edges
