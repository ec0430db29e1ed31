"""Flight in a side view. Its air is a plane, so fliers are a crowd of discs on a mesh of it."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Columns, Longs
from lurker.geometry._frame import Inner
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import EVEN
from lurker.navigation._path import Path
from lurker.navigation.crowd import Crowd, Signal
from lurker.navigation.crowd._state import GO_TO, NO_ORDER
from lurker.simulation.core._archetype import Archetype, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._walking import gait_of
from lurker.simulation.systems.side_view._running import path_through
from lurker.simulation.systems.terrain._system import SNAP, TerrainSystem

_TURNS_AT = 0.3  # m/s across
_DRAWS = 24


def _disc(profile: Profile) -> float:
    """The radius of the circle round a body's box."""
    return math.hypot(profile.body.radius, profile.body.height / 2)


class Hovering(Mover):
    """Moves the enemies that fly, and those that go through anything.

    Attributes:
        air: The crowd that does it, on the axes of the level's plan, by the middles of the bodies.
    """

    def __init__(self, crowd: Crowd, core: Core, terrain: TerrainSystem) -> None:
        super().__init__(crowd)
        self._core, self._terrain, self._side = core, terrain, core.frame.side
        self.air = Crowd(1 / core.clock.rate)
        self.slots: list[int] = []

    def suits(self, profile: Profile) -> bool:
        return profile.movement.flies or not profile.movement.navmesh

    def prepare(self, archetype: Archetype) -> None:
        self._mesh(archetype.profile)

    def enter(self, enemy: EnemyState, old: Archetype | None) -> None:
        slot, gait = enemy.slot, gait_of(enemy.profile)
        self.crowd.carry(slot, gait)
        self.air.reserve(len(self.crowd.agents))
        if fresh := slot not in self.slots:
            self.slots = sorted([*self.slots, slot])
            self.air.enter(slot, self._flat(enemy.profile, enemy.place()), (1.0, 0.0))
        self.air.configure(
            slot, gait._replace(radius=_disc(enemy.profile)), self._mesh(enemy.profile)
        )
        if fresh and self.crowd.bodies.walkers["order"][slot]:
            self.crowd.bodies.asks[slot] = 1

    def leave(self, enemy: EnemyState) -> None:
        if enemy.slot in self.slots:
            self.slots.remove(enemy.slot)
            self.air.remove(enemy.slot)

    def tick(self, tick: int) -> Iterable[tuple[int, Signal, int]]:
        if not self.slots:
            return ()
        slots, outer, inner = np.array(self.slots), self.crowd.bodies, self.air.bodies
        poses, orders, flat, side = outer.agents, outer.walkers, inner.agents, self._side
        led = slots[orders["leader"][slots] >= 0]
        for axis in "xz":
            poses[f"goal_{axis}"][led] = poses[axis][orders["leader"][led]]
        half = poses["height"][slots] / 2
        flat["goal_x"][slots] = poses["goal_x"][slots]
        flat["goal_y"][slots] = (poses["goal_z"][slots] + half) * side
        for name in ("speed", "stun_ticks"):
            inner.walkers[name][slots] = orders[name][slots]
        changed = (outer.asks[slots] > 0) | (
            orders["order"][slots] != inner.walkers["order"][slots]
        )
        for slot in slots[changed].tolist():
            self._pass_on_order(slot)
        outer.asks[slots] = 0
        signals = self.air.tick(tick)
        for name in ("x", "vx", "last_x", "want_x", "status"):
            poses[name][slots] = flat[name][slots]
        for name, lower in (("{}", half), ("last_{}", half), ("v{}", 0.0), ("want_{}", 0.0)):
            poses[name.format("z")][slots] = flat[name.format("y")][slots] * side - lower
        orders["stun_ticks"][slots] = inner.walkers["stun_ticks"][slots]
        self._turn(slots, tick)
        return signals

    def _pass_on_order(self, slot: int) -> None:
        orders, flat = Columns(self.crowd.bodies.walkers), self.air.agents
        goal = (flat["goal_x"].item(slot), flat["goal_y"].item(slot), 0.0)
        if orders.order[slot] == NO_ORDER:
            self.air.stop(slot)
        else:
            give = self.air.go_to if orders.order[slot] == GO_TO else self.air.follow
            give(slot, goal, orders.speed[slot], orders.within[slot])

    def _turn(self, slots: Longs, tick: int) -> None:
        """Left or right: the way that it goes, or else the way that it was told to look."""
        poses, orders = self.crowd.agents, self.crowd.bodies.walkers
        spin = np.abs(orders["spin"][slots])
        flips = np.floor(spin * (tick + slots) / math.pi) != np.floor(
            spin * (tick + slots + 1) / math.pi
        )
        way = np.where(flips, -1.0, 1.0) * poses["face_x"][slots]
        way = np.where(orders["gaze_x"][slots] != 0.0, orders["gaze_x"][slots], way)
        way = np.where(np.abs(poses["want_x"][slots]) > _TURNS_AT, poses["want_x"][slots], way)
        poses["face_x"][slots] = np.where(way < 0.0, -1.0, 1.0)

    def snap(self, archetype: Archetype, place: Inner, name: str) -> Inner:
        profile = archetype.profile
        if (mesh := self._mesh(profile)) is None:
            return place
        found = mesh.place(self._flat(profile, place), SNAP + mesh.size.radius)
        if found is None:
            x, y = self._core.frame.point_out(*place)
            raise BadValueError(f"{name}, ({x:g}, {y:g}), is far from any air that it fits in.")
        return self._upright(profile, found[1])

    def place(self, enemy: EnemyState, place: Inner) -> None:
        self.air.place(enemy.slot, self._flat(enemy.profile, place))
        self._copy_place(enemy)

    def warp(self, enemy: EnemyState, place: Inner) -> None:
        self.air.warp(enemy.slot, self._flat(enemy.profile, place))
        self._copy_place(enemy)

    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        self.air.push(enemy.slot, (velocity[0], velocity[2] * self._side, 0.0))

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        self.push(enemy, velocity)

    def airborne(self, enemy: EnemyState) -> bool:
        return True

    def corners(self, enemy: EnemyState) -> list[Inner]:
        return [self._upright(enemy.profile, each) for each in self.air.corners(enemy.slot)]

    def path(self, enemy: EnemyState, goal: Inner) -> Path:
        points = [each[::2] for each in (enemy.place(), *self.corners(enemy))]
        return path_through(self._core.frame, points, self.can_reach(enemy, goal))

    def plan(self, profile: Profile, start: Inner, goal: Inner) -> Path:
        frame, mesh = self._core.frame, self._mesh(profile)
        if mesh is None:
            return path_through(frame, [start[::2], goal[::2]], True)
        found = mesh.path(self._flat(profile, start), self._flat(profile, goal), EVEN)
        line = (self._upright(profile, frame.flat.point_in(each, "path")) for each in found.points)
        return path_through(frame, [each[::2] for each in line], found.complete)

    def can_reach(self, enemy: EnemyState, place: Inner) -> bool:
        profile = enemy.profile
        if (mesh := self._mesh(profile)) is None:
            return True
        found = mesh.nearest(self._flat(profile, place), mesh.size.radius)
        return bool(found and mesh.reachable(self._flat(profile, enemy.place()), found[1], EVEN))

    def random_point(
        self, archetype: Archetype, centre: Inner, least: float, most: float, seed: int
    ) -> Inner | None:
        profile = archetype.profile
        mesh = self._mesh(profile) or self._terrain.finest_mesh()
        middle, top = self._flat(profile, centre), self._core.geometry.box[1, 2]
        for attempt in range(_DRAWS):
            found = mesh.random_point(middle, least, most, seed + (attempt << 52), EVEN)
            if found is None or found[1] * self._side <= top:  # The sky is off the screen.
                return found and self._upright(profile, found)
        return None

    def wander_point(
        self, enemy: EnemyState, around: Inner | None, least: float, most: float
    ) -> Inner | None:
        centre = around or enemy.place()
        found = self.random_point(enemy.archetype, centre, least, most, enemy.random.seed())
        return found if found and self.can_reach(enemy, found) else None

    def nearest(self, archetype: Archetype, place: Inner) -> Inner | None:
        if (mesh := self._mesh(archetype.profile)) is None:
            return place
        found = mesh.nearest(self._flat(archetype.profile, place), math.inf)
        return found and self._upright(archetype.profile, found[1])

    def slide(self, archetype: Archetype, start: Inner, to: Inner) -> Inner:
        profile = archetype.profile
        if (mesh := self._mesh(profile)) is None:
            return to
        return self._upright(
            profile, mesh.slide(self._flat(profile, start), self._flat(profile, to))
        )

    def _mesh(self, profile: Profile) -> DynamicMesh | None:
        if not profile.movement.navmesh:
            return None
        return self._terrain.mesh_for(size_of(Profile())._replace(radius=_disc(profile)))

    def _flat(self, profile: Profile, feet: Inner) -> Inner:
        return feet[0], (feet[2] + profile.body.height / 2) * self._side, 0.0

    def _upright(self, profile: Profile, middle: Inner) -> Inner:
        return middle[0], 0.0, middle[1] * self._side - profile.body.height / 2

    def _copy_place(self, enemy: EnemyState) -> None:
        x, _, z = self._upright(enemy.profile, self.air.shown(enemy.slot, 1.0))
        poses, slot = self._core.space.poses, enemy.slot
        poses.x[slot] = poses.last_x[slot] = x
        poses.z[slot] = poses.last_z[slot] = z
