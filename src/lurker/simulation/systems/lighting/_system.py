"""The lighting system: keeps the table of lamps in line with the world's lights."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import numpy as np

from lurker._jit import Floats, Floats2, prepare, table
from lurker.geometry._frame import Inner, PointLike
from lurker.senses import _light
from lurker.senses._light import Lamp
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity
from lurker.simulation.core._features import Feature
from lurker.simulation.core._route import Place
from lurker.simulation.core._system import Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.lighting._light import ALL_ROUND, LightState
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

_BEAM = 50.0  # degrees: the width of a beam whose angle is not given


class LightingSystem(System):
    """Lights are fixtures, so the terrain saves them. Lamps are updated when next needed."""

    def __init__(self, core: Core, terrain: TerrainSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._terrain = terrain
        self._senses, self._field = perception.senses, perception.light
        self._make = terrain.makers["light"] = partial(LightState, core.space, core.roster)
        self._lights: dict[int, LightState] = {}
        self._borne: dict[int, dict[int, LightState]] = {}
        self._rows: dict[int, int] | None = {}  # None after a light has come or gone
        self._changed: dict[int, LightState] = {}
        perception.before_looking.append(self._refresh)

    def add(
        self,
        at: Place | BodyState,
        range: float,
        direction: PointLike | None,
        angle: float | None,
        intensity: float,
        on: bool,
    ) -> LightState:
        """Add a light at a place, or in a body's hands. Arguments are as the game gave them."""
        bearer = None
        if angle is None:
            angle = ALL_ROUND if direction is None and not isinstance(at, EnemyState) else _BEAM
        if isinstance(at, BodyState):
            bearer, at = at.id, self._core.frame.point_out(*at.place())
        light = self._make(at, range, direction, angle, intensity, on, bearer)
        light.need_aim(light.direction, light.angle)
        return self._terrain.add(light)

    def change(self, light: LightState, **settings: object) -> None:
        """Set some of a light's attributes."""
        light.need_in_play()
        vars(light).update(settings)
        self._changed[light.id] = light

    def borne_by(self, body: BodyState) -> list[LightState]:
        """The lights that a body carries."""
        return list(self._borne[body.id].values()) if body.id in self._borne else []

    def searchlight_of(self, enemy: EnemyState) -> LightState | None:
        """The light that an enemy has from its profile."""
        return next((each for each in self.borne_by(enemy) if each.built_in), None)

    def aim_of(self, light: LightState) -> Inner | None:
        """Where a light's beam points, if it has one."""
        if not light.sweeps():
            return None if light.direction is None else light.aim()
        row, lamps = self._refresh()[light.id], self._field.pose(self._senses.scene)
        return lamps["aim_x"].item(row), lamps["aim_y"].item(row), lamps["aim_z"].item(row)

    def levels(self, points: Floats2) -> Floats:
        """How lit each point is."""
        self._refresh()
        return self._field.at(self._senses.scene, points)

    def level_on(self, body: BodyState) -> float:
        """How lit a body is, its own lights included."""
        torches = [each.intensity for each in self.borne_by(body) if each.on]
        return min(max([float(self.levels(np.array([body.chest()]))[0]), *torches]), 1.0)

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return _light.KERNELS if feature == "lights" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return _light.KERNELS if profile.searchlight.range else ()

    def on_spawn(self, enemy: EnemyState) -> None:
        self.on_profile_changed(enemy)

    def on_profile_changed(self, enemy: EnemyState) -> None:
        settings, light = enemy.profile.searchlight, self.searchlight_of(enemy)
        reach = settings.range * self._core.frame.units_per_metre
        if light and reach:
            self.change(light, range=reach, angle=settings.angle, intensity=settings.intensity)
        elif light:
            self._terrain.remove(light)
        elif reach:
            at = self._core.frame.point_out(*enemy.place())
            beam = (reach, None, settings.angle, settings.intensity)
            self._terrain.add(self._make(at, *beam, True, enemy.id, True))

    def on_death(self, body: BodyState) -> None:
        for light in self.borne_by(body) if isinstance(body, EnemyState) else ():
            self.change(light, on=False)

    def on_remove(self, body: BodyState) -> None:
        for light in self.borne_by(body):
            self._terrain.remove(light)
        self._borne.pop(body.id, None)

    def on_level_changed(self, fixture: Entity | None) -> None:
        if not isinstance(light := fixture, LightState):
            return
        self._rows = None
        if light.in_play:
            prepare(*_light.KERNELS)
            self._lights[light.id] = light
            if light.bearer_id is not None:
                self._borne.setdefault(light.bearer_id, {})[light.id] = light
            return
        del self._lights[light.id]
        if light.bearer_id is not None:
            del self._borne[light.bearer_id][light.id]
        light.given, light.bearer_id = light.position(), None

    def _refresh(self) -> dict[int, int]:
        """Write the changes to the table of lamps, and return each light's row."""
        if self._rows is None:
            self._rows = {id: row for row, id in enumerate(self._lights)}
            self._field.lamps, self._changed = table(Lamp, len(self._rows)), dict(self._lights)
        while self._changed:
            id, light = self._changed.popitem()
            self._field.lamps[self._rows[id]] = light.row()
        return self._rows
