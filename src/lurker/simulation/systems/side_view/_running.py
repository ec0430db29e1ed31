"""Running and jumping, as a way of moving."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats2, prepare
from lurker.geometry._frame import Frame, Inner
from lurker.navigation._mesh import NONE
from lurker.navigation._path import Path, PathContext
from lurker.navigation.crowd import Crowd, Signal
from lurker.navigation.platforms._course import Course, Found, Pair
from lurker.navigation.platforms._ground import Spot
from lurker.navigation.platforms._runners import KERNELS, Runners
from lurker.navigation.platforms._search import ABOVE, STANDING
from lurker.navigation.platforms._state import CAME_DOWN, FELL_OUT, ORDER_ENDED
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._walking import gait_of
from lurker.simulation.systems.side_view._graphs import Graphs
from lurker.simulation.systems.terrain._system import SNAP, TerrainSystem

_ENDINGS = {int(signal) for signal in (Signal.ARRIVED, Signal.UNREACHABLE, Signal.BLOCKED)}


def path_through(frame: Frame, points: Iterable[Pair], complete: bool) -> Path:
    """A public path through points of the inner x and z."""
    line = [point for point, _ in itertools.groupby(points)]
    length = math.fsum(itertools.starmap(math.dist, itertools.pairwise(line)))
    return Path(PathContext(frame, None), [(x, 0.0, z, 0, NONE) for x, z in line], length, complete)


class Running(Mover):
    """Moves every enemy of a side view that does not fly."""

    def __init__(
        self,
        crowd: Crowd,
        core: Core,
        terrain: TerrainSystem,
        graphs: Graphs,
        lose: Callable[[EnemyState], None],
    ) -> None:
        super().__init__(crowd)
        self._core, self._graphs, self._lose = core, graphs, lose
        self._terrain = terrain
        self.runners = Runners(crowd, 1 / core.clock.rate, self._own_side)

    def course(self, archetype: Archetype) -> Course:
        """The graph that an archetype moves on."""
        course: Course = archetype.parts[self]
        return course

    def ends(self, enemy: EnemyState) -> tuple[Inner, Inner] | None:
        """The two ends of the surface that it is on, or is about to land on."""
        if (spot := self.runners.spot(enemy.slot)) is None:
            return None
        a, b = self.course(enemy.archetype).ends(spot.surface, self.runners.movers)
        return (a[0], 0.0, a[1]), (b[0], 0.0, b[1])

    def suits(self, profile: Profile) -> bool:
        return True

    def prepare(self, archetype: Archetype) -> None:
        archetype.parts[self] = self._course_for(archetype.profile)

    def enter(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.crowd.carry(enemy.slot, gait_of(enemy.profile))
        self.runners.enter(enemy.slot, self.course(enemy.archetype))

    def leave(self, enemy: EnemyState) -> None:
        if enemy.slot in self.runners.course_of:
            self.runners.leave(enemy.slot)

    def tick(self, tick: int) -> Iterable[tuple[int, Signal, int]]:
        core = self._core
        for slot, news in self.runners.tick(tick):
            if not isinstance(enemy := core.roster.bodies[slot], EnemyState):
                continue
            if news & CAME_DOWN:
                fall = self.runners.runner.fall[slot] * core.frame.units_per_metre
                core.events.emit(
                    "Landed", enemy, enemy=enemy.handle, position=enemy.position(), fall=fall
                )
            if news & ORDER_ENDED and (status := core.space.poses.status[slot]) in _ENDINGS:
                yield slot, Signal(status), NONE
            if news & FELL_OUT:
                core.events.emit("FellOut", enemy, enemy=enemy.handle, position=enemy.position())
                self._lose(enemy)

    def snap(self, archetype: Archetype, place: Inner, name: str) -> Inner:
        found, frame = self._find(self.course(archetype), place), self._core.frame
        limit, hint = SNAP + archetype.size.radius, "There is no surface that this body fits on."
        if found is not None:
            if found.how <= ABOVE or math.dist(found.point, place[::2]) <= limit:
                return found.point[0], 0.0, found.point[1]
            near = frame.point_out(found.point[0], 0.0, found.point[1])
            hint = f"One is at ({near[0]:g}, {near[1]:g}). Check the units, and which way y runs."
        x, y = frame.point_out(*place)
        raise BadValueError(
            f"{name}, ({x:g}, {y:g}), is more than {limit * frame.units_per_metre:g} from any "
            f"surface that it can stand on. {hint}"
        )

    def place(self, enemy: EnemyState, place: Inner) -> None:
        clock = self._core.clock
        self.runners.place(enemy.slot, place[0], place[2], clock.now, clock.tick)

    def warp(self, enemy: EnemyState, place: Inner) -> None:
        self.runners.warp(enemy.slot, place[0], place[2])

    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        self.runners.push(enemy.slot, velocity[0], velocity[2])

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        if self.runners.runner.pressed[enemy.slot]:
            raise BadValueError(
                f"The game sets the position of {enemy!r}, so its own physics must throw it."
            )
        self.runners.launch(enemy.slot, velocity[0], velocity[2])

    def airborne(self, enemy: EnemyState) -> bool:
        return self.runners.airborne(enemy.slot)

    def climbing(self, enemy: EnemyState) -> bool:
        return self.runners.climbing(enemy.slot)

    def corners(self, enemy: EnemyState) -> list[Inner]:
        if self._core.space.poses.status[enemy.slot] == Signal.ARRIVED:
            return []
        return [(x, 0.0, z) for x, z in self.runners.way(enemy.slot, self._core.clock.tick)[0]]

    def path(self, enemy: EnemyState, goal: Inner) -> Path:
        points, complete = list[Pair](), True
        if self._core.space.poses.status[enemy.slot] != Signal.ARRIVED:
            points, complete = self.runners.way(enemy.slot, self._core.clock.tick)
        return path_through(self._core.frame, [enemy.place()[::2], *points], complete)

    def plan(self, profile: Profile, start: Inner, goal: Inner) -> Path:
        course = self._course_for(profile)
        a, b = self._find(course, start), self._find(course, goal)
        if a is None or b is None:
            return path_through(self._core.frame, [start[::2]], False)
        who = self.runners.traveller(None, self._core.clock.tick)
        links, end, short = course.trip(who, a.spot, b.spot, goal[::2])
        points = [a.point, *course.way(a.spot, links, end)]
        return path_through(self._core.frame, points, b.exact and not short)

    def can_reach(self, enemy: EnemyState, place: Inner) -> bool:
        course, start = self.course(enemy.archetype), self.runners.spot(enemy.slot)
        found = self._find(course, place)
        if start is None or found is None or found.how > ABOVE:
            return False
        who = self.runners.traveller(enemy.slot, self._core.clock.tick)
        return not course.trip(who, start, found.spot, place[::2])[2]

    def random_point(
        self, archetype: Archetype, centre: Inner, least: float, most: float, seed: int
    ) -> Inner | None:
        found = self._find(self.course(archetype), centre)
        return self._random_point(archetype, found and found.spot, centre, least, most, seed)

    def wander_point(
        self, enemy: EnemyState, around: Inner | None, least: float, most: float
    ) -> Inner | None:
        start, centre = self.runners.spot(enemy.slot), around or enemy.place()
        return self._random_point(enemy.archetype, start, centre, least, most, enemy.random.seed())

    def nearest(self, archetype: Archetype, place: Inner) -> Inner | None:
        found = self._find(self.course(archetype), place)
        return found and (found.point[0], 0.0, found.point[1])

    def slide(self, archetype: Archetype, start: Inner, to: Inner) -> Inner:
        course = self.course(archetype)
        found = self._find(course, start)
        if found is None or found.how != STANDING or course.is_ladder(found.spot.surface):
            return start
        # A moving platform is not quite at its station.
        (x, z), (was_x, was_z) = found.point, course.point(found.spot)
        far_x, far_z = course.point(Spot(found.spot.surface, found.spot.at + to[0] - start[0]))
        return x + far_x - was_x, 0.0, z + far_z - was_z

    def _own_side(self, point: Pair, places: Floats2) -> tuple[list[int], bool] | None:
        """Any mesh knows the walls, doors and obstacles, on the axes of the level's flat plan."""
        (x, z), side = point, self._core.frame.side
        flat = np.column_stack([places * (1, side), np.zeros(len(places))])
        return self._terrain.finest_mesh().own_side((x, z * side, 0.0), flat)

    def _course_for(self, profile: Profile) -> Course:
        if profile.body.radius == 0:
            raise BadValueError("body.radius must be more than 0 in a side view.")
        prepare(*KERNELS)
        return self._graphs.course(profile)

    def _find(self, course: Course, place: Inner) -> Found | None:
        return course.find(self.runners.movers, place[0], place[2])

    def _random_point(
        self,
        archetype: Archetype,
        start: Spot | None,
        centre: Inner,
        least: float,
        most: float,
        seed: int,
    ) -> Inner | None:
        course = self.course(archetype)
        found = start and course.random_point(start.surface, centre[::2], least, most, seed)
        return found and (found[0], 0.0, found[1])
