"""Finding perches: ground that a jumping player can get to, and no enemy can."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lurker.geometry._frame import Inner, Point
from lurker.navigation._mesh import Mesh
from lurker.playtest._faults import PLAYER, Fault
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._setup import standing
from lurker.playtest._text import written
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._archetype import leap_of, size_of
from lurker.simulation.profiles._profile import Profile


def perches(scenario: Scenario, world: World) -> Iterator[Fault]:
    """One fault for each island of the player's mesh that is a perch."""
    setup = setup_of(scenario)
    walker, jumper = setup.player.as_profile(), setup.player.as_jumper()
    hunters = {(enemy.profile, enemy.position) for enemy in world.enemies}
    hunters |= {(pool.profile, pool.position) for pool in world.pools}
    if not (leap_of(jumper) and hunters):
        return
    start, mesh = (
        standing(world, scenario.start, walker),
        systems_of(world).terrain.mesh_for(size_of(walker)).mesh,
    )
    for middle, area in list(_islands(mesh)):
        place = core_of(world).frame.point_out(*middle)
        if _gets_to(world, walker, start, place) or not _gets_to(world, jumper, start, place):
            continue
        if not any(_gets_to(world, profile, at, place) for profile, at in hunters):
            message = (
                f"The player can jump or drop to {written(place)}, with {area:,.1f} square metres "
                "to move in, and no enemy can follow. Let one jump, or add a link."
            )
            yield Fault(kind="perch", subject=PLAYER, position=place, message=message)


def _gets_to(world: World, profile: Profile, start: Point, end: Point) -> bool:
    return not profile.movement.navmesh or world.path(start, end, profile).complete


def _islands(mesh: Mesh) -> Iterator[tuple[Inner, float]]:
    """The middle of each island's largest polygon, and the island's area."""
    polygons = mesh.polygons[mesh.polygons["count"] > 0]
    polygons = polygons[np.argsort(-polygons["size"], kind="stable")]
    areas = np.bincount(polygons["island"], polygons["size"])
    largest = polygons[np.sort(np.unique(polygons["island"], return_index=True)[1])]
    for first, count, island in largest[["first", "count", "island"]].tolist():
        x, y, z = (float(mesh.edges[f"a{axis}"][first : first + count].mean()) for axis in "xyz")
        yield (x, y, z), float(areas[island])
