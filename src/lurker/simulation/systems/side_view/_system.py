"""The side-view system: sets up its ways of moving, and keeps them in line with the level."""

from __future__ import annotations

import math
from collections.abc import Iterable

import shapely

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import prepare
from lurker.geometry._frame import Inner, PointLike
from lurker.geometry._layers import IMPASSABLE, SOLID
from lurker.geometry._shapes import Track
from lurker.navigation.platforms._course import Course
from lurker.navigation.platforms._movers import advance_movers
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer, under, within
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.systems.combat._system import CombatSystem
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.side_view._graphs import Graphs
from lurker.simulation.systems.side_view._hovering import Hovering
from lurker.simulation.systems.side_view._platforms import PlatformState, gathered, platform_from
from lurker.simulation.systems.side_view._running import Running
from lurker.simulation.systems.terrain._fixtures import Outline, OutlinedState
from lurker.simulation.systems.terrain._prism import prism_of
from lurker.simulation.systems.terrain._system import TerrainSystem

Presses = tuple[float, bool, bool, float]
"""Move, jump, drop and climb."""

_IDLE: Presses = (0.0, False, False, 0.0)
_BEYOND_THE_LEVEL = 100.0  # metres
_KNEE = 0.25  # metres, since feet may be a little way into the ground


class SideViewSystem(System):
    """Runs a platformer's enemies. Only a world whose level is a side view has it."""

    events = ("Landed", "FellOut")

    def __init__(
        self, core: Core, terrain: TerrainSystem, movement: MovementSystem, combat: CombatSystem
    ) -> None:
        self._core, self._terrain, self._movement, self._combat = core, terrain, movement, combat
        self.graphs = Graphs(core.geometry, 1 / core.clock.rate)
        self.running = Running(movement.crowd, core, terrain, self.graphs, self._lose)
        self.hovering = Hovering(movement.crowd, core, terrain)
        self._runners = self.running.runners
        movement.movers += [self.running, self.hovering]

    def add_level_platforms(self) -> None:
        """Bring in the level's own platforms, once the world can make handles."""
        for track in self.graphs.tracks:
            self._core.roster.enter(PlatformState(self._core.space, track, 0.0, False))
        self._runners.movers = gathered(self.platforms())

    def controls(self, enemy: EnemyState) -> Presses:
        """What an enemy presses."""
        if not enemy.alive or enemy.slot not in self._runners.course_of:
            return _IDLE
        runner, slot = self._runners.runner, enemy.slot
        move = runner.move[slot]
        if self._movement.travels[enemy].order == "dash":
            move = self._core.space.poses.face_x[slot]
        return move, runner.jump[slot], runner.drop[slot], runner.climb[slot]

    def ends(self, enemy: EnemyState) -> tuple[Inner, Inner] | None:
        """The two ends of the surface that an enemy is on."""
        runs = enemy.in_play and enemy.slot in self._runners.course_of
        return self.running.ends(enemy) if runs else None

    def liveliest(self) -> Course | None:
        """The course of the body that jumps highest, which is the one to draw."""
        courses = self._runners.in_order()
        return max(courses, key=lambda each: each.graph.body.jump, default=None)

    def platforms(self) -> list[PlatformState]:
        """In order of making, the level's own first."""
        return self._core.roster.of_type(PlatformState)

    def add_platform(self, outline: Outline, to: PointLike | None, speed: float) -> PlatformState:
        """Add a platform, which goes to and fro if it has somewhere to go to."""
        space, side = self._core.space, self._core.frame.side
        corners = prism_of(space.frame, outline, None).footprint * (1, side)
        (left, low), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        start = end = ((left + right) / 2, top)
        rise, speed = (top - low) / 2, space.length_in(number(speed, "speed", least=0), "speed")
        if to is not None:
            x, _, z = space.place_in(to, "to")
            end = self._within_reach((x, z + rise), "to")
        elif speed:
            raise BadValueError("A platform with a speed needs to=, the other end of its track.")
        platform = PlatformState(space, Track(start, end, right - left, speed), rise, to is None)
        self._within_reach(start, "outline")
        self._core.roster.enter(platform)
        self._follow_platforms()
        return platform

    def move_platform(self, platform: PlatformState, place: Inner) -> None:
        """Take a platform's position from the game, which moves it from then on."""
        if platform.put(*self._within_reach((place[0], place[2]), "position")):
            self._follow_platforms()

    def remove_platform(self, platform: PlatformState) -> None:
        """Take a platform out of the level."""
        self._core.roster.leave(platform)
        self._follow_platforms()

    def kernels(self) -> Iterable[Kernel]:
        return (advance_movers,) if self.graphs.tracks else ()

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return (advance_movers,) if feature == "platforms" else ()

    def prepare(self, archetype: Archetype) -> None:
        if archetype.profile.movement.keep_to:
            self._core.space.refuse_in_side_view("movement.keep_to", "it has no areas")
        if self.hovering.suits(archetype.profile) and archetype.profile.movement.navmesh:
            self.running.prepare(archetype)  # For its fall, when it dies.

    def reserve(self, slots: int) -> None:
        self._runners.reserve()

    def begin_step(self, seconds: float) -> None:
        for target in self._core.roster.targets.values():
            self._stoop(target)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if not enemy.alive:
            self.on_death(enemy)

    def on_death(self, body: BodyState) -> None:
        if (
            isinstance(body, EnemyState)
            and self.running in body.archetype.parts
            and body.slot in self.hovering.slots
        ):
            self._movement.hand_over(body, self.running)

    def on_level_changed(self, fixture: Entity | None) -> None:
        blockers = (each for each in self._terrain.fixtures() if isinstance(each, OutlinedState))
        solids = [
            shapely.Polygon(each.prism.footprint) for each in blockers if each.layer & IMPASSABLE
        ]
        if self.graphs.change(
            self._terrain.cells, solids, [each.track for each in self.platforms()]
        ):
            for course in self.graphs.courses.values():
                self._runners.replant(course, course.members)

    def save(self, out: Writer) -> None:
        signatures, arrays = self._runners.to_data()
        platforms = [each.record() for each in self.platforms()]
        out.meta["side_view"] = {"graphs": signatures, "platforms": platforms}
        out.arrays |= under("side_view/runners", arrays)
        if self.hovering.slots:
            out.meta["side_view"]["air"], arrays = self.hovering.air.to_data()
            out.arrays |= under("side_view/air", arrays)

    def load_level(self, saved: Reader) -> None:
        for platform in self.platforms():
            self._core.roster.leave(platform)
        for data in saved.meta["side_view"]["platforms"]:
            self._core.roster.enter(platform_from(self._core.space, data), data["id"])
        self._follow_platforms()

    def load_departed(self, data: Meta) -> Entity | None:
        return platform_from(self._core.space, data) if data["type"] == "platform" else None

    def load(self, saved: Reader) -> None:
        meta = saved.meta["side_view"]
        self._runners.restore(meta["graphs"], within("side_view/runners", saved.arrays))
        if self.hovering.slots:
            arrays = within("side_view/air", saved.arrays)
            self.hovering.air.restore(meta["air"], arrays, self._terrain.numbered_as_saved)

    def snapshot_motion(self) -> Facts:
        tops = self._runners.movers[["x", "z", "half"]].tolist()
        return {"platforms": [[round(value, 3) for value in top] for top in tops]} if tops else {}

    def _stoop(self, target: TargetState) -> None:
        """Keep a target under the ceiling, where it can be seen and hit, however tall it is."""
        (x, y, z), full = target.place(), target.given_height
        knee = min(_KNEE, full / 2)
        hit = self._terrain.collision.cast((x, y, z + knee), (x, y, z + full), SOLID)
        height = knee + hit.share * (full - knee) if hit and hit.share > 0.0 else full
        target.height = self._core.space.poses.height[target.slot] = height

    def _follow_platforms(self) -> None:
        prepare(advance_movers)
        self._runners.movers = gathered(self.platforms())
        self.on_level_changed(None)

    def _within_reach(self, point: tuple[float, float], name: str) -> tuple[float, float]:
        """A track is baked along its whole length, so one that leads far away is a mistake."""
        low, high = self._core.geometry.box[:, ::2].tolist()
        inside = [min(max(at, a), b) for at, a, b in zip(point, low, high, strict=True)]
        if math.dist(point, inside) > _BEYOND_THE_LEVEL:
            raise BadValueError(f"A platform's {name} is far outside the level. Check the units.")
        return point

    def _lose(self, enemy: EnemyState) -> None:
        if enemy.alive:
            self._combat.kill(enemy, None)
