"""The part of World that concerns its level: changing it, and asking about it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import numpy as np

from lurker._checks import number
from lurker.geometry._frame import Frame, PointLike
from lurker.geometry._layers import OPAQUE
from lurker.navigation._path import Path
from lurker.simulation import _shots
from lurker.simulation._body import Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._fixtures import Area, Blocks, Door, Link, Obstacle, Outline
from lurker.simulation._kind import as_profile, size_of
from lurker.simulation._profile import Profile
from lurker.simulation._terrain import Terrain

if TYPE_CHECKING:
    from lurker.simulation._world import World


class Stage:
    """Doors, obstacles, areas, links and digging, and the queries that know of them."""

    _frame: Frame
    _terrain: Terrain

    @property
    def _world(self) -> World:
        return cast("World", self)

    def add_door(
        self, outline: Outline, *, open: bool = False, height: float | None = None
    ) -> Door:
        """Add a door, shut at first, which blocks movement, sight and sound until it is opened.

        Every ``outline`` is a list of corners, a marker, the two ends of a thin wall, or in 2D a
        rectangle as (x, y, width, height). In 3D its points lie on the floor and it rises by
        ``height``, 2.5 m unless given. The corners of an upright face or of a box will also do.
        """
        return self._terrain.add(Door(self._world, outline, height, open))

    def add_obstacle(
        self, outline: Outline, *, blocks: Blocks = "all", height: float | None = None
    ) -> Obstacle:
        """Add something that can be moved and removed. It may block just sight, or movement."""
        return self._terrain.add(Obstacle(self._world, outline, height, blocks))

    def add_area(self, outline: Outline, name: str, *, height: float | None = None) -> Area:
        """Name some ground, for profiles' ``area_costs`` and ``banned_areas``."""
        return self._terrain.add(Area(self._world, outline, height, name))

    def add_link(
        self, start: PointLike, end: PointLike, *, two_way: bool = True, kind: str = "jump"
    ) -> Link:
        """Join two places that the floor does not. ``LinkStarted`` tells the game to animate."""
        link = Link(self._world, start, end, two_way, kind)
        for place, name in zip(link._ends, ("start", "end"), strict=True):
            ground = self._terrain.finest_ground()
            self._terrain.snap(ground, place, f"The link's {name}")
        return self._terrain.add(link)

    def set_cells(self, cells: Iterable[Iterable[int]], *, solid: bool) -> None:
        """Build walls on cells of a grid or tile level, or dig them out. Each is (column, row)."""
        self._terrain.set_cells(cells, bool(solid))

    @property
    def doors(self) -> list[Door]:
        """The doors, in order of making."""
        return self._terrain.of_type(Door)

    @property
    def obstacles(self) -> list[Obstacle]:
        """The obstacles, in order of making."""
        return self._terrain.of_type(Obstacle)

    @property
    def areas(self) -> list[Area]:
        """The areas, in order of making."""
        return self._terrain.of_type(Area)

    @property
    def links(self) -> list[Link]:
        """The links, in order of making."""
        return self._terrain.of_type(Link)

    def line_of_sight(self, a: PointLike, b: PointLike) -> bool:
        """Whether no wall, cover, shut door or obstacle lies between two points."""
        frame = self._frame
        return self._terrain.scenery.is_clear(
            frame.point_in(a, "a"), frame.point_in(b, "b"), OPAQUE
        )

    def path(self, start: PointLike, goal: PointLike, profile: Profile | str | None = None) -> Path:
        """The way that a body of this profile would take now, by doors, links and areas."""
        ends = self._frame.point_in(start, "start"), self._frame.point_in(goal, "goal")
        walker = Profile() if profile is None else as_profile(profile)
        costs = self._terrain.costs(walker.movement.area_costs, walker.movement.banned_areas)
        return self._terrain.ground(size_of(walker)).path(*ends, costs)

    def raycast(
        self, a: PointLike, b: PointLike, *, ignore: Iterable[Body] | Body = (), bodies: bool = True
    ) -> _shots.RayHit | None:
        """The first wall, shut door, obstacle or living body on the way from a to b, or None.

        A ray passes through cover, barriers, the bodies in ``ignore`` and any that it starts in.
        """
        start, end = self._frame.point_in(a, "a"), self._frame.point_in(b, "b")
        return _shots.cast(self._world, start, end, ignore, bodies)

    def enemies_within(self, at: PointLike, radius: float) -> list[Enemy]:
        """The living enemies whose positions are within a radius, nearest first, walls or no."""
        world, centre = self._world, self._frame.point_in(at, "at")
        radius = number(radius, "radius", least=0) / self._frame.units_per_metre
        slots = world._senses.listeners()
        offsets = world._crowd.shown_all(slots, 1.0 - world._clock.ahead) - centre
        ways = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        near = np.flatnonzero(ways <= radius + 1e-9)
        return world._roster.enemies_at(slots[near[np.argsort(ways[near], kind="stable")]].tolist())
