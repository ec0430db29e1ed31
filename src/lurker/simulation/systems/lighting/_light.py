"""One light."""

from __future__ import annotations

import math
from typing import Any

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Inner, Point, PointLike
from lurker.senses._tables import NOBODY
from lurker.simulation.core._entities import BodyState, EnemyState, TargetState
from lurker.simulation.core._roster import Roster
from lurker.simulation.core._route import Place, checked_point
from lurker.simulation.core._space import Space
from lurker.simulation.systems.terrain._fixtures import FixtureState

ALL_ROUND = 360.0


class LightState(FixtureState):
    """Its settings are kept as the game gave them, in the game's units.

    Attributes:
        bearer_id: Who carries it, if anyone does.
        built_in: It comes from its bearer's profile.
    """

    stored_as = "light"
    carves = False

    def __init__(
        self,
        space: Space,
        roster: Roster,
        position: Place,
        range: float,
        direction: PointLike | None,
        angle: float,
        intensity: float,
        on: bool,
        bearer: int | None = None,
        built_in: bool = False,
    ) -> None:
        super().__init__(space)
        self._roster = roster
        self.given = checked_point(space.frame, position, "at")
        self.range = number(range, "range", least=0)
        self.direction = self.checked_direction(direction)
        self.angle = number(angle, "angle", above=0, most=ALL_ROUND)
        self.intensity = number(intensity, "intensity", least=0)
        self.on = bool(on)
        self.bearer_id = bearer
        self.built_in = built_in

    def bearer(self) -> BodyState | None:
        """Who carries it."""
        return None if self.bearer_id is None else self._roster.body(self.bearer_id)

    def position(self) -> Point:
        """Where it is: at an enemy's eye, at a target's chest, or where it was put."""
        if (bearer := self.bearer()) is None:
            return self.given
        held_at = bearer.eye() if isinstance(bearer, EnemyState) else bearer.chest()
        return self.space.frame.point_out(*held_at)

    def checked_direction(self, direction: PointLike | None) -> Point | None:
        """A direction for its beam, or an error."""
        if direction is None:
            return None
        given = checked_point(self.space.frame, direction, "direction")
        if not math.hypot(*given) > 1e-12:
            raise BadValueError("direction must not be zero. Use None for a light with no beam.")
        return given

    def need_aim(self, direction: Point | None, angle: float) -> None:
        """Refuse a beam that points nowhere."""
        if direction is None and angle < ALL_ROUND and not isinstance(self.bearer(), EnemyState):
            raise BadValueError(f"A beam of {angle:g} degrees needs a direction.")

    def sweeps(self) -> bool:
        """Whether it points where its bearer looks."""
        return self.in_play and self.direction is None and isinstance(self.bearer(), EnemyState)

    def aim(self) -> Inner:
        """Its own direction, as a unit vector."""
        if self.direction is None:
            return (1.0, 0.0, 0.0)
        x, y, z = self.space.frame.vector_in(self.direction, "direction")
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size)

    def row(self) -> tuple[float, ...]:
        """As a `Lamp`."""
        frame, bearer = self.space.frame, self.bearer()
        movement = bearer.profile.movement if isinstance(bearer, EnemyState) else None
        return (
            *frame.point_in(self.given, "position"),
            *self.aim(),
            self.range / frame.units_per_metre,
            math.radians(self.angle) / 2,
            self.intensity * self.on,
            NOBODY if bearer is None else bearer.slot,
            isinstance(bearer, TargetState),
            self.sweeps(),
            movement.fly_height if movement and movement.flies else 0.0,
        )

    def settings(self) -> dict[str, Any]:
        return {
            "position": self.given,
            "range": self.range,
            "direction": self.direction,
            "angle": self.angle,
            "intensity": self.intensity,
            "on": self.on,
            "bearer": self.bearer_id,
            "built_in": self.built_in,
        }
