"""Walking: the crowd, as a way of moving."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from lurker._errors import BadValueError
from lurker._jit import Floats
from lurker.geometry._frame import Inner
from lurker.geometry._layers import IMPASSABLE
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import NONE
from lurker.navigation._path import Path, PathContext, Row
from lurker.navigation.crowd import Crowd, Gait, Signal
from lurker.simulation.core._archetype import Archetype, leap_of, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._off_floor import OffFloor
from lurker.simulation.systems.terrain._system import SNAP, TerrainSystem

_SECONDS_TO_TOP_SPEED = 0.25
_LONGEST_LANDING = 1000.0  # metres, for a flier that is given a walker's profile
_ROUND_TRIP_DRAWS = 12
_ON_THE_MESH = 1e-6  # metres
_STEP_SLACK = 0.1  # metres above its climb at which a point still counts as on the floor


class Legs(NamedTuple):
    """How an archetype walks. With no mesh, it goes straight through anything."""

    gait: Gait
    mesh: DynamicMesh | None
    costs: Floats


class DoorWay(NamedTuple):
    """A way that goes by shut doors: through those that the walker opens, and up to any other."""

    corners: list[Row]
    complete: bool


class Doors(Protocol):
    """What walking asks of the door system."""

    def sift(self, news: Iterable[tuple[int, Signal, int]]) -> Iterable[tuple[int, Signal, int]]:
        """The crowd's signals that are to be passed on."""

    def knock(self, enemy: EnemyState, beyond: Inner) -> bool:
        """Have one who is off its mesh open a door before a place. False if it is out of reach."""

    def way(
        self,
        profile: Profile,
        mesh: DynamicMesh,
        costs: Floats,
        ends: tuple[Inner, Inner],
        enemy: EnemyState | None = None,
    ) -> DoorWay | None:
        """The way between two points, if it goes by a door. ``enemy`` is one who is on it."""


def gait_of(profile: Profile, costs: Iterable[float] = ()) -> Gait:
    """A profile's numbers, as the crowd's tables take them."""
    body, movement = profile.body, profile.movement
    top_speed = max(movement.walk_speed, movement.run_speed, 1.0)
    return Gait(
        radius=body.radius,
        height=body.height,
        acceleration=movement.acceleration or top_speed / _SECONDS_TO_TOP_SPEED,
        turn_speed=math.radians(movement.turn_speed),
        priority=movement.priority,
        personal_space=movement.personal_space,
        link_speed=movement.link_speed,
        yields=movement.yields,
        costs=tuple(costs),
    )


class Walking(Mover):
    """Moves every enemy that no other mover suits.

    Attributes:
        doors: Set while any door is shut.
        off_floor: Moves the walkers that jump, fall or ride.
    """

    def __init__(self, crowd: Crowd, core: Core, terrain: TerrainSystem) -> None:
        super().__init__(crowd)
        self._core = core
        self._terrain = terrain
        self.doors: Doors | None = None
        self.off_floor = OffFloor()

    def legs(self, archetype: Archetype) -> Legs:
        """How a walking archetype walks."""
        legs: Legs = archetype.parts[self]
        return legs

    def suits(self, profile: Profile) -> bool:
        return True

    def prepare(self, archetype: Archetype) -> None:
        profile = archetype.profile
        if profile.body.radius == 0 and not self._core.flat:
            raise BadValueError("body.radius must be more than 0 in a 3D level.")
        costs = self._costs(profile)
        mesh = None
        if profile.movement.navmesh:
            mesh = self._terrain.mesh_for_body(archetype.size, leap=leap_of(profile))
        archetype.parts[self] = Legs(gait_of(profile, costs.tolist()), mesh, costs)

    def enter(self, enemy: EnemyState, old: Archetype | None) -> None:
        gait, mesh, _ = self.legs(enemy.archetype)
        moved, lands = None, mesh is not None and self.crowd.is_on_link(enemy.slot)
        if (
            old is not None
            and not lands
            and (self not in old.parts or self.legs(old).mesh is not mesh)
        ):
            moved = self.refit(enemy.archetype, old, enemy.place(), "The position")
        self.crowd.configure(enemy.slot, gait, mesh)
        if moved is not None:
            self.warp(enemy, moved)

    def leave(self, enemy: EnemyState) -> None:
        """The next mover, or the crowd's own ``remove``, takes it off its mesh."""
        self.off_floor.release(enemy)

    def tick(self, tick: int) -> Iterable[tuple[int, Signal, int]]:
        news = self.off_floor.after_crowd(self.crowd.tick(tick), tick)
        return self.doors.sift(news) if news and self.doors else news

    def snap(self, archetype: Archetype, place: Inner, name: str) -> Inner:
        mesh = self.legs(archetype).mesh
        if mesh is None:
            return place
        return self.off_floor.footing(archetype, place) or self._terrain.snap(mesh, place, name)

    def refit(self, archetype: Archetype, old: Archetype, place: Inner, name: str) -> Inner:
        mesh = self.legs(archetype).mesh
        came_by = self.legs(old).mesh if self in old.parts else None
        if mesh is None or mesh is came_by:
            return place
        if old.size.flies and self._core.frame.up:  # It lands below, never on a nearer floor above.
            x, y, z = place
            if hit := self._terrain.collision.cast(place, (x, y, z - _LONGEST_LANDING), IMPASSABLE):
                place = x, y, z - hit.share * _LONGEST_LANDING + _ON_THE_MESH
        return self._terrain.snap(mesh, place, name, came_by)

    def place(self, enemy: EnemyState, place: Inner) -> None:
        if self.off_floor.takes_position(enemy, place):
            return
        mesh, polygon = self.legs(enemy.archetype).mesh, NONE
        if mesh is not None:
            was, limit = enemy.place(), SNAP + mesh.size.radius
            if math.dist(was, place) > limit:
                self._terrain.check_near_floor(mesh, place, "position")
            if not self.crowd.is_on_link(enemy.slot):
                polygon, place = mesh.place_after_move(was, place, limit) or (NONE, was)
        self.crowd.place(enemy.slot, place, polygon)

    def warp(self, enemy: EnemyState, place: Inner) -> None:
        self.off_floor.release(enemy)
        self.crowd.warp(enemy.slot, place)
        self.off_floor.note_warp(enemy, place)

    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        if not self.off_floor.takes_push(enemy, velocity):
            self.crowd.push(enemy.slot, velocity)

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        self.off_floor.launch(enemy, velocity)

    def airborne(self, enemy: EnemyState) -> bool:
        return self.off_floor.airborne(enemy)

    def corners(self, enemy: EnemyState) -> list[Inner]:
        if way := self._way_by_doors(enemy):
            return [corner[:3] for corner in way.corners[1:]]
        return self.crowd.corners(enemy.slot)

    def path(self, enemy: EnemyState, goal: Inner) -> Path:
        _, mesh, costs = self.legs(enemy.archetype)
        if mesh and (way := self._way_by_doors(enemy)):
            return _as_path(mesh, way)
        ahead, arrives = self.crowd.route(enemy.slot)
        corners = [enemy.place(), *ahead]
        context = PathContext(self._core.frame, None) if mesh is None else mesh.baked.context
        length = sum(itertools.starmap(math.dist, itertools.pairwise(corners)))
        complete = arrives or mesh is None or mesh.reachable(corners[0], goal, costs)
        return Path(context, [(*corner, 0, NONE) for corner in corners], length, complete)

    def plan(self, profile: Profile, start: Inner, goal: Inner) -> Path:
        costs = self._costs(profile)
        mesh = self._terrain.meshes.to_ask(size_of(profile), leap_of(profile))
        way = self.doors.way(profile, mesh, costs, (start, goal)) if self.doors else None
        return _as_path(mesh, way) if way else mesh.path(start, goal, costs)

    def can_reach(self, enemy: EnemyState, place: Inner) -> bool:
        _, mesh, costs = self.legs(enemy.archetype)
        ends = enemy.place(), place
        if mesh is None or mesh.reachable(*ends, costs):
            return True
        way = self.doors.way(enemy.profile, mesh, costs, ends) if self.doors else None
        return way is not None and way.complete

    def fits(self, enemy: EnemyState, place: Inner) -> bool:
        if (mesh := self.legs(enemy.archetype).mesh) is None:
            return True
        found = mesh.nearest(place, enemy.profile.body.climb + _STEP_SLACK)
        return found is not None and math.dist(found[1][:2], place[:2]) <= _ON_THE_MESH

    def random_point(
        self, archetype: Archetype, centre: Inner, least: float, most: float, seed: int
    ) -> Inner | None:
        _, mesh, costs = self.legs(archetype)
        return None if mesh is None else mesh.random_point(centre, least, most, seed, costs)

    def wander_point(
        self, enemy: EnemyState, around: Inner | None, least: float, most: float
    ) -> Inner | None:
        _, mesh, costs = self.legs(enemy.archetype)
        here = enemy.place()
        x, y, z = centre = around or here
        if mesh is None:
            turn = enemy.random.uniform(0.0, math.tau)
            out = math.sqrt(enemy.random.uniform(least * least, most * most))
            return (x + out * math.cos(turn), y + out * math.sin(turn), z)
        # One that drops does not wander to where it has no way back from.
        for _ in range(_ROUND_TRIP_DRAWS if mesh.jumps else 1):
            found = mesh.random_point(centre, least, most, enemy.random.seed(), costs)
            if not found or (around is not None and not mesh.reachable(here, found, costs)):
                return None
            if not mesh.jumps or mesh.reachable(found, here, costs):
                return found
        return None

    def nearest(self, archetype: Archetype, place: Inner) -> Inner | None:
        if (mesh := self.legs(archetype).mesh) is None:
            return place
        found = mesh.place(place, math.inf)
        return found[1] if found else None

    def slide(self, archetype: Archetype, start: Inner, to: Inner) -> Inner:
        mesh = self.legs(archetype).mesh
        return to if mesh is None else mesh.slide(start, to)

    def _way_by_doors(self, enemy: EnemyState) -> DoorWay | None:
        (_, mesh, costs), poses = self.legs(enemy.archetype), self._core.space.poses
        if not (self.doors and mesh and self.crowd.is_under_way(enemy.slot)):
            return None
        ends = enemy.place(), enemy.vector(poses.goal_x, poses.goal_y, poses.goal_z)
        return self.doors.way(enemy.profile, mesh, costs, ends, enemy)

    def _costs(self, profile: Profile) -> Floats:
        movement = profile.movement
        return self._terrain.areas.costs(
            movement.area_costs, movement.banned_areas, movement.keep_to
        )


def _as_path(mesh: DynamicMesh, way: DoorWay) -> Path:
    legs = itertools.pairwise(corner[:3] for corner in way.corners)
    length = math.fsum(itertools.starmap(math.dist, legs))
    return Path(mesh.baked.context, way.corners, length, way.complete)
