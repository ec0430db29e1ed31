"""A level's geometry in metres, and the structures built from it: what other packages work with."""

from __future__ import annotations

import dataclasses
import functools
import math
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray

from lurker._errors import BadValueError, warn
from lurker._jit import prepare
from lurker.geometry._frame import Frame
from lurker.geometry._shapes import Plan, Soup
from lurker.levels._drawing import NO_FLOOR

if TYPE_CHECKING:
    from lurker.geometry._collision_world import CollisionWorld
    from lurker.navigation._mesh import BodySize
    from lurker.navigation._navmesh import NavMesh
    from lurker.navigation.flight._volume import FreeSpace

# Sight this many times longer than the level is wide suggests a range given in pixels.
_SUSPECT_SIGHT_IN_WIDTHS = 10
_SUSPECT_JUMP = 20.0  # metres: less may be meant, even in a tiny level
# Metres of open air over a side view: above any jump or lob, and over the head of one on its top.
_SKY_FOR_RAYS, _SKY_FOR_FLIERS = 50.0, 4.0


class LevelGeometry:
    """The internal side of a ``Level``. Get it with ``geometry_of(level)``.

    The collision world and the navmeshes are built at first use, and shared by every world.

    Attributes:
        shape: The polygons of a 2D level, or the triangles of a 3D one.
        frame: Converts between the game's units and axes and the inner ones.
        in_pixels: Whether the game's units seem to be pixels. Only warnings depend on it.
    """

    def __init__(self, shape: Plan | Soup, frame: Frame, in_pixels: bool) -> None:
        self.shape, self.frame, self.in_pixels = shape, frame, in_pixels
        self._navmeshes: dict[tuple[float, ...], NavMesh] = {}
        self._held_warnings: dict[tuple[float, ...], list[str]] = {}

    @functools.cached_property
    def box(self) -> NDArray[np.float64]:
        """The bounding box, as its least and its greatest corner in inner coordinates."""
        if isinstance(self.shape, Soup):
            return np.array([self.shape.vertices.min(axis=0), self.shape.vertices.max(axis=0)])
        left, low, right, high = self.shape.outline.bounds
        if side := self.frame.side:
            return np.sort([[left, 0.0, low * side], [right, 0.0, high * side]], axis=0)
        return np.array([[left, low, 0.0], [right, high, 0.0]])

    @functools.cached_property
    def collision_world(self) -> CollisionWorld:
        """What rays are cast against. A world changes a ``fork()`` of it, never this one."""
        from lurker.geometry._collision_world import collision_world_of
        from lurker.geometry._upright import UprightWorld

        if self.frame.side and isinstance(self.shape, Plan):
            return UprightWorld(self._under_sky(_SKY_FOR_RAYS), self.frame.side)
        return collision_world_of(self.shape)

    @functools.cached_property
    def prepared_collision_world(self) -> CollisionWorld:
        """The collision world, with its kernels compiled."""
        prepare(*self.collision_world.kernels)
        return self.collision_world

    @functools.cached_property
    def free_space(self) -> FreeSpace:
        """Where bodies can fly, in a 3D level."""
        from lurker.geometry._soup_index import SoupIndex
        from lurker.navigation.flight._volume import level_space

        index = self.collision_world.fixed
        assert isinstance(index, SoupIndex)
        return level_space(index, self.box)

    def navmesh(self, size: BodySize, *, quiet: bool = False) -> NavMesh:
        """The navmesh for a size of body. The first call bakes it. A side view's is of its air.

        Give ``quiet`` if the game made no such body, as for the mesh that carries sound. The bake's
        warnings are then held until the mesh is wanted for a real one.
        """
        key = self._key(size)
        if key not in self._navmeshes:
            from lurker.navigation._bake import bake

            if isinstance(self.shape, Plan) and self.shape.floor.is_empty:
                raise BadValueError(NO_FLOOR)
            shape = self._under_sky(_SKY_FOR_FLIERS) if self.frame.side else self.shape
            held = self._held_warnings[key] = []
            self._navmeshes[key] = bake(shape, self.frame.flat, size, held.append)
        if not quiet:
            self.give_warnings(size)
        return self._navmeshes[key]

    def give_warnings(self, size: BodySize) -> None:
        """Issue, once, the warnings that were held when this size was baked quietly."""
        for message in self._held_warnings.pop(self._key(size), ()):
            warn(message)

    def _under_sky(self, height: float) -> Plan:
        """A side view's plan with open air above it, as those who run and jump there find it."""
        plan, ((left, _, bottom), (right, _, top)) = self.shape, self.box.tolist()
        assert isinstance(plan, Plan)
        low, high = sorted(self.frame.side * z for z in (bottom, top + height))
        outline = shapely.box(left, low, right, high)
        floor = outline.difference(plan.outline.difference(plan.floor))
        return dataclasses.replace(plan, outline=outline, floor=floor)

    def _key(self, size: BodySize) -> tuple[float, ...]:
        return (size.radius, size.flies) if self.frame.dimensions == 2 else tuple(size)

    def check_scale(self, radius: float, sight: float = 0.0, jump: float = 0.0) -> None:
        """Warn if a profile's radius, sight range or jump, in metres, makes no sense here."""
        across, scale = math.dist(*self.box), self.frame.units_per_metre
        fix = (
            "Profiles are in metres: check that, and that units_per_metre "
            f"(now {scale:g}) is the number of the game's units in a metre."
        )
        if self.in_pixels and 0 < 2 * radius * scale < 1:
            warn(f"A body of radius {radius:g} m is smaller than a pixel of this level. {fix}")
        elif 2 * radius > across:
            warn(f"A body of radius {radius:g} m is wider than this {across:.3g} m level. {fix}")
        elif jump > max(across, _SUSPECT_JUMP):
            warn(f"A jump of {jump:g} m is larger than this {across:.3g} m level. {fix}")
        elif sight > _SUSPECT_SIGHT_IN_WIDTHS * across:
            warn(f"A sight range of {sight:g} m is far beyond this {across:.3g} m level. {fix}")
