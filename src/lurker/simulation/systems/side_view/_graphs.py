"""One world's graphs of surfaces, kept in line with its doors, obstacles, digging and platforms."""

from __future__ import annotations

import math
import weakref
from collections.abc import Mapping, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Table, prepare
from lurker.geometry._shapes import Plan, Track
from lurker.levels._drawing import Grid
from lurker.levels._geometry import LevelGeometry
from lurker.navigation.platforms._blocks import scenery_of
from lurker.navigation.platforms._course import Course, trace_arc
from lurker.navigation.platforms._graph import BAKE_KERNELS, Graph
from lurker.navigation.platforms._physique import Physique, physique
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._walking import gait_of

Cells = Mapping[tuple[int, int], bool]

_NO_LIMIT = 1e3  # m/s
_USUAL_TICK = 1 / 60
_SLOWEST = 0.01
_BAKED = weakref.WeakKeyDictionary[LevelGeometry, dict[bytes, Graph]]()
"""The graphs of each level as it was made, which all of its worlds start from."""


def physique_of(profile: Profile, tick_seconds: float) -> Table[Physique]:
    """A profile's numbers, as a graph is baked for them."""
    body, movement = profile.body, profile.movement
    acceleration = gait_of(profile).acceleration
    prices = dict(movement.area_costs) | dict.fromkeys(movement.banned_areas, math.inf)
    return physique(
        radius=body.radius,
        height=body.height,
        step=min(body.climb, body.height / 2),
        slope=math.tan(math.radians(body.slope)),
        gravity=movement.gravity,
        jump=math.sqrt(2 * movement.gravity * movement.jump_height)
        * (prices.get("jump") != math.inf),
        run=max(movement.run_speed, movement.walk_speed, _SLOWEST),
        acceleration=acceleration,
        air=acceleration * movement.air_control,
        max_fall=movement.max_fall_speed or _NO_LIMIT,
        climb=movement.link_speed,
        deepest=movement.drop_height or math.inf,
        tick=tick_seconds,
        jump_price=prices.get("jump", 1.0),
        drop_price=prices.get("drop", 1.0),
        ladder_price=prices.get("ladder", 1.0),
    )


def usual_course(geometry: LevelGeometry) -> Course:
    """The preset jumper's course, in a level as it was made."""
    prepare(*BAKE_KERNELS, trace_arc)
    return Graphs(geometry, _USUAL_TICK).course(Profile.preset("jumper"))


class Graphs:
    """A course for each physique that has been asked for.

    Attributes:
        tracks: Those of the level's own platforms.
    """

    def __init__(self, geometry: LevelGeometry, tick_seconds: float) -> None:
        assert isinstance(geometry.shape, Plan)
        assert geometry.shape.side is not None
        self._plan, self._side, self._seconds = geometry.shape, geometry.frame.side, tick_seconds
        self._baked = _BAKED.setdefault(geometry, {})
        self.tracks = [
            track._replace(
                a=(track.a[0], track.a[1] * self._side), b=(track.b[0], track.b[1] * self._side)
            )
            for track in geometry.shape.side.tracks
        ]
        self._first = self._scenery = scenery_of(self._plan, self._side, tracks=self.tracks)
        self._dug: tuple[Cells, BaseGeometry | None] = ({}, None)
        self.courses: dict[bytes, Course] = {}

    def course(self, profile: Profile) -> Course:
        """The course of a profile's body. The first call bakes it."""
        bodies = physique_of(profile, self._seconds)
        if (key := bodies.tobytes()) not in self.courses:
            if key not in self._baked:
                self._baked[key] = Graph(self._first, bodies)
            self.courses[key] = Course(self._fitted(self._baked[key]))
        return self.courses[key]

    def change(self, cells: Cells, solids: Sequence[BaseGeometry], tracks: Sequence[Track]) -> bool:
        """Follow the level as it now is. Returns whether that differs for those who move in it."""
        if cells != self._dug[0]:
            self._dug = dict(cells), self._walls(cells) if cells else None
        scenery = scenery_of(self._plan, self._side, self._dug[1], solids, tracks)
        if scenery.tracks == self._scenery.tracks and np.array_equal(
            scenery.blocks, self._scenery.blocks
        ):
            return False
        self._scenery = scenery
        for course in self.courses.values():
            course.adopt(self._fitted(course.graph))
        return True

    def _fitted(self, graph: Graph) -> Graph:
        if self._scenery is self._first:
            return graph
        return Graph(self._scenery, graph.network.bodies, graph)

    def _walls(self, cells: Cells) -> BaseGeometry:
        grid = self._plan.cells
        assert grid is not None
        solid = grid.solid.copy()
        for (column, row), state in cells.items():
            solid[row, column] = state
        return shapely.union(Grid(solid, grid.corner, grid.step).area(solid), grid.rest)
