"""The part of World that concerns light, hiding and searching."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number
from lurker.geometry._frame import PointLike
from lurker.senses._tables import CHEST
from lurker.simulation._body import Body, body_of
from lurker.simulation._enemy import Enemy
from lurker.simulation._fixtures import Outline
from lurker.simulation._lights import ALL_ROUND, HidingPlace, Light
from lurker.simulation._route import Place
from lurker.simulation._stage import Stage

if TYPE_CHECKING:
    from collections.abc import Iterable

    from lurker.simulation._searches import Belief
    from lurker.simulation._stealth import Stealth

_BEAM = 50.0  # degrees


class LitStage(Stage):
    """Light matters to profiles that set ``sight.dark_range`` or ``awareness.gradual``."""

    _stealth: Stealth

    @property
    def ambient_light(self) -> float:
        """The light that is everywhere, from 0 to 1. It starts at 1: lower it for night."""
        return self._stealth.lighting.ambient

    @ambient_light.setter
    def ambient_light(self, level: float) -> None:
        self._stealth.lighting.ambient = number(level, "ambient_light", least=0, most=1)

    def add_light(
        self,
        at: Place | Body,
        range: float,
        *,
        direction: PointLike | None = None,
        angle: float | None = None,
        intensity: float = 1.0,
        on: bool = True,
    ) -> Light:
        """Add a light, which fades to nothing at ``range``, and casts shadows.

        Args:
            at: A point or a marker. Or a target, whose torch it is and whom it gives away. Or an
                enemy, whose searchlight it is, and which points it where it looks.
            range: How far it reaches.
            direction: Makes it a spotlight.
            angle: The full width of its beam in degrees: 50 for a spotlight or a searchlight
                unless given, and otherwise 360.
            intensity: The light that it adds close by, where 1 is full light.
            on: Whether it starts switched on.
        """
        world, bearer = self._world, None
        if angle is None:
            angle = ALL_ROUND if direction is None and not isinstance(at, Enemy) else _BEAM
        if isinstance(at, Body):
            body_of(world, at, "at")._need_in_play()
            bearer = at._id
            at = self._frame.point_out(*at._place())
        light = Light(world, at, range, direction, angle, intensity, on, bearer)
        light._need_aim(light._direction, light._angle)
        return self._terrain.add(light)

    @property
    def lights(self) -> list[Light]:
        """The lights, torches and searchlights included, in order of making."""
        return self._terrain.of_type(Light)

    def light_at(self, at: Place | Body) -> float:
        """How lit a point is, from 0 to 1. For a body: as enemies find it, its torch included."""
        if not isinstance(at, Body):
            return float(self._stealth.light_at(np.array([self._world._place(at)]))[0])
        x, y, z = body_of(self._world, at, "at")._place()
        level = self._stealth.light_at(np.array([(x, y, z + CHEST * at._height)]))[0]
        torches = [each._intensity for each in self._stealth.borne_by(at) if each._on]
        return min(max([float(level), *torches]), 1.0)

    def light_levels(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        """`light_at` for many points at once."""
        return self._stealth.light_at(self._frame.points_in(points, "points"))

    def add_hiding_place(
        self, outline: Outline, *, height: float | None = None, found_within: float | None = None
    ) -> HidingPlace:
        """Add a place that conceals a body from every enemy that did not see it go in.

        The body's centre must be inside the outline, and its crown no higher than ``height``, so
        that long grass can hide only those who crouch. A lit torch gives it away. So does an enemy
        coming to a gap of ``found_within``, if that is given.
        """
        return self._terrain.add(HidingPlace(self._world, outline, height, found_within))

    @property
    def hiding_places(self) -> list[HidingPlace]:
        """The hiding places, in order of making."""
        return self._terrain.of_type(HidingPlace)

    @property
    def beliefs(self) -> list[Belief]:
        """A copy of each map that enemies are searching by."""
        return self._stealth.searches.beliefs()
