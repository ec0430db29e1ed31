"""Path repair: keeping bodies and their routes valid when the mesh is edited."""

from __future__ import annotations

from lurker._jit import Ints, inline, kernel
from lurker.navigation._funnel import portal
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation.crowd._state import LOST, NO_ORDER, Bodies, falls_short


@inline
def _unchanged(mesh: Mesh, polygon: int, since: int) -> bool:
    if not 0 <= polygon < len(mesh.polygons):
        return False
    return mesh.polygons[polygon].count > 0 and mesh.polygons[polygon].born <= since


@inline
def _passable(mesh: Mesh, corridor: Ints, since: int) -> bool:
    """Links count as changed, since their rows may have been renumbered."""
    for index in range(len(corridor)):
        if not _unchanged(mesh, corridor[index], since):
            return False
        if index > 0 and portal(mesh, corridor[index - 1], corridor[index]) == NONE:
            return False
    return True


@kernel
def check_routes(mesh: Mesh, bodies: Bodies, members: Ints, since: int, uprooted: Ints) -> int:
    """Drop the routes that edits after revision ``since`` have broken.

    Lists the bodies whose own polygons were replaced, and returns how many there are.
    """
    count = 0
    for index in range(len(members)):
        slot = members[index]
        walker = bodies.walkers[slot]
        rooted = _unchanged(mesh, walker.polygon, since)
        if not rooted:
            uprooted[count] = slot
            count += 1
        if walker.order == NO_ORDER or not walker.routed:
            continue
        if rooted and _passable(mesh, bodies.corridors[slot][walker.first : walker.last], since):
            walker.needs_review |= falls_short(walker) or not walker.last_leg
        else:
            walker.routed = False
            bodies.asks[slot] = max(bodies.asks[slot], LOST)
    return count
