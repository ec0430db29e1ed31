"""What can be wrong with a scenario, and the faults that show without running it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from lurker.geometry._frame import Point
from lurker.geometry._layers import IMPASSABLE
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._setup import standing
from lurker.playtest._text import written
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._archetype import size_of
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.terrain._system import SNAP

FaultKind = Literal[
    "spawn_in_wall",
    "unreachable_goal",
    "unreachable_waypoint",
    "narrow_doorway",
    "stuck_enemy",
    "perch",
]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)
PLAYER = "the player"

_RADII_ASIDE = 1.5  # A point in the corner of a room is √2 radii from the mesh.
_ROUGH_EDGE = 0.3  # how far the edge of a 3D mesh may be out
_KNEE = 0.15  # above the highest step


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """Something that a designer should mend.

    Attributes:
        kind: ``spawn_in_wall``, ``unreachable_goal``, ``unreachable_waypoint``,
            ``narrow_doorway``, ``stuck_enemy`` or ``perch``.
        subject: Whom it concerns: an enemy's name, a pool's, or ``the player``.
        position: Where to look.
        message: What is wrong, in a sentence or two.
    """

    kind: FaultKind
    subject: str
    position: Point
    message: str


def misplaced(scenario: Scenario, world: World) -> Iterator[Fault]:
    """Spawns in walls, and a goal out of reach."""
    setup, player = setup_of(scenario), setup_of(scenario).player.as_jumper()
    places = [(PLAYER, player, scenario.start)]
    places += [(spawn.name, spawn.profile, spawn.at) for spawn in setup.spawns]
    places += [(n, kind, home) for n, kind, home, _ in setup.reserves if not isinstance(home, str)]
    for name, profile, at in places:
        if _in_a_wall(world, at, profile):
            floor = written(standing(world, at, profile))
            yield Fault(
                kind="spawn_in_wall",
                subject=name,
                position=at,
                message=f"The start of {name}, {written(at)}, is in a wall or has no room to "
                f"stand. The nearest floor is at {floor}.",
            )
    if reason := _why_unreachable(world, scenario.start, scenario.goal, player):
        message = f"The player cannot reach the goal, {written(scenario.goal)}: {reason}."
        yield Fault(
            kind="unreachable_goal", subject=PLAYER, position=scenario.goal, message=message
        )


def unreachable_waypoints(scenario: Scenario, world: World) -> Iterator[Fault]:
    """Each waypoint that its enemy cannot walk to from where it starts."""
    for name, profile, at, route, *_ in setup_of(scenario).spawns:
        for point in dict.fromkeys(route.points if profile.movement.navmesh else ()):
            if point != at and (reason := _why_unreachable(world, at, point, profile)):
                which = f"Waypoint {route.points.index(point) + 1} of {name}, {written(point)},"
                message = f"{which} cannot be reached: {reason}."
                yield Fault(
                    kind="unreachable_waypoint", subject=name, position=point, message=message
                )


def _in_a_wall(world: World, at: Point, profile: Profile) -> bool:
    """A point that is merely close to a wall, or a little above the floor, is no fault."""
    if not profile.movement.navmesh:
        return False
    place, body = core_of(world).space.place_in(at), profile.body
    if (flying := systems_of(world).flight.flying).suits(profile):
        room = flying.skies.nearest(profile, place)
        return room is None or math.dist(room, place) > body.radius + body.height
    found = systems_of(world).terrain.mesh_for(size_of(profile)).nearest(place, SNAP + body.radius)
    if found is None:
        return True
    (x, y, z), leeway = found[1], _ROUGH_EDGE if world.level.up else 1e-6
    if math.dist((x, y), place[:2]) > _RADII_ASIDE * body.radius + leeway:
        return True
    knee = z + min(body.climb + _KNEE, body.height)
    return not systems_of(world).terrain.collision.is_clear(
        (x, y, knee), (*place[:2], knee), IMPASSABLE
    )


def _why_unreachable(world: World, start: Point, end: Point, profile: Profile) -> str | None:
    if _in_a_wall(world, end, profile):
        return "it is in a wall, or there is no room to stand there"
    start, end = standing(world, start, profile), standing(world, end, profile)
    if world.path(start, end, profile).complete:
        return None
    if profile.movement.flies:
        return f"no open way there fits a flier {2 * profile.body.radius:g} m wide"
    if world.level.navmesh(profile).path(start, end, exact=False).complete:
        return "a shut door, an obstacle or a banned area is in the way"
    return f"no way there fits a body {2 * profile.body.radius:g} m wide"
