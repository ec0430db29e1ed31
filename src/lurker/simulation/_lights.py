"""Lights and hiding places."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Inner, Point, PointLike
from lurker.senses._tables import CHEST, NOBODY
from lurker.simulation._body import Body
from lurker.simulation._fixtures import Fixture, Outline, _Outlined
from lurker.simulation._route import Place, checked_point

if TYPE_CHECKING:
    from lurker.simulation._world import World

ALL_ROUND = 360.0


class Light(Fixture):
    """A lamp, a fire, a torch or a searchlight, which casts shadows. Made by ``world.add_light``.

    All its settings but `bearer` can be changed, every frame if need be.
    """

    __slots__ = (
        *("_angle", "_bearer", "_built_in", "_direction", "_intensity", "_on", "_position"),
        "_range",
    )
    _carves = False

    def __init__(
        self,
        world: World,
        position: Place,
        range: float,
        direction: PointLike | None,
        angle: float,
        intensity: float,
        on: bool,
        bearer: int | None = None,
        built_in: bool = False,
    ) -> None:
        super().__init__(world)
        self._position = checked_point(world._frame, position, "at")
        self._range = number(range, "range", least=0)
        self._direction = self._checked(direction)
        self._angle = number(angle, "angle", above=0, most=ALL_ROUND)
        self._intensity = number(intensity, "intensity", least=0)
        self._on = bool(on)
        self._bearer = bearer
        self._built_in = built_in  # It comes from its bearer's profile.

    @property
    def bearer(self) -> Body | None:
        """The enemy or target that carries it, or None. It is removed along with its bearer."""
        roster, id = self._world._roster, self._bearer
        return None if id is None else roster.enemies.get(id) or roster.targets.get(id)

    @property
    def position(self) -> Point:
        """Where it is. An enemy carries it at its eye, and a target at its chest."""
        if (bearer := self.bearer) is None:
            return self._position
        if enemy := self._world._roster.enemies.get(bearer._id):
            return enemy.eye
        x, y, z = bearer._place()
        return self._world._frame.point_out(x, y, z + CHEST * bearer._height)

    @position.setter
    def position(self, point: Place) -> None:
        if (bearer := self.bearer) is not None:
            raise BadValueError(f"{self!r} is carried by {bearer!r}. Move that instead.")
        self._change(_position=checked_point(self._world._frame, point, "position"))

    @property
    def direction(self) -> Point | None:
        """A unit vector along its beam, or None if it has none.

        An enemy's light points where the enemy looks, unless this is set. None hands it back.
        """
        frame = self._world._frame
        if self._sweeps():
            return frame.direction_out(*self._world._stealth.aim_of(self))
        return None if self._direction is None else frame.direction_out(*self._aim())

    @direction.setter
    def direction(self, direction: PointLike | None) -> None:
        direction = self._checked(direction)
        self._need_aim(direction, self._angle)
        self._change(_direction=direction)

    @property
    def range(self) -> float:
        """The distance at which it has faded to nothing."""
        return self._range

    @range.setter
    def range(self, range: float) -> None:
        self._change(_range=number(range, "range", least=0))

    @property
    def angle(self) -> float:
        """The full width of its beam, in degrees. 360 is all round."""
        return self._angle

    @angle.setter
    def angle(self, angle: float) -> None:
        angle = number(angle, "angle", above=0, most=ALL_ROUND)
        self._need_aim(self._direction, angle)
        self._change(_angle=angle)

    @property
    def intensity(self) -> float:
        """The light that it adds close by. 1 is full light, and more stays full for farther."""
        return self._intensity

    @intensity.setter
    def intensity(self, intensity: float) -> None:
        self._change(_intensity=number(intensity, "intensity", least=0))

    @property
    def on(self) -> bool:
        """Whether it is switched on. An enemy's light goes out when the enemy dies."""
        return self._on

    @on.setter
    def on(self, on: bool) -> None:
        self._change(_on=bool(on))

    def _change(self, **values: object) -> None:
        self._need_in_play()
        for name, value in values.items():
            setattr(self, name, value)
        self._show()

    def _checked(self, direction: PointLike | None) -> Point | None:
        if direction is None:
            return None
        given = checked_point(self._world._frame, direction, "direction")
        if not math.hypot(*given) > 1e-12:
            raise BadValueError("direction must not be zero. Use None for a light with no beam.")
        return given

    def _need_aim(self, direction: Point | None, angle: float) -> None:
        by_enemy = self._bearer in self._world._roster.enemies
        if direction is None and angle < ALL_ROUND and not by_enemy:
            raise BadValueError(f"A beam of {angle:g} degrees needs a direction.")

    def _sweeps(self) -> bool:
        by_enemy = self._bearer in self._world._roster.enemies
        return by_enemy and self._direction is None and self.in_play

    def _aim(self) -> Inner:
        if self._direction is None:
            return (1.0, 0.0, 0.0)
        x, y, z = self._world._frame.vector_in(self._direction, "direction")
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size)

    def _row(self) -> tuple[float, ...]:
        """As a row of the table of lamps."""
        frame, bearer = self._world._frame, self.bearer
        return (
            *frame.point_in(self._position, "position"),
            *self._aim(),
            self._range / frame.units_per_metre,
            math.radians(self._angle) / 2,
            self._intensity * self._on,
            NOBODY if bearer is None else bearer._slot,
            self._bearer in self._world._roster.targets,
            self._sweeps(),
        )

    def _settings(self) -> dict[str, Any]:
        names = ("position", "range", "direction", "angle", "intensity", "on", "bearer", "built_in")
        return {name: getattr(self, f"_{name}") for name in names}

    def _show(self) -> None:
        self._world._stealth.put_light(self)

    def _hide(self) -> None:
        self._position = self.position
        self._world._stealth.drop_light(self)
        self._bearer = None


class HidingPlace(_Outlined):
    """A locker, a bush or long grass. Made by ``world.add_hiding_place``."""

    __slots__ = ("_found_within",)
    _carves = False

    def __init__(
        self, world: World, outline: Outline, height: float | None, found_within: float | None
    ) -> None:
        super().__init__(world, outline, height)
        self._found_within = (
            None if found_within is None else number(found_within, "found_within", least=0)
        )

    @property
    def found_within(self) -> float | None:
        """The gap across which an enemy sees into it all the same, or None."""
        return self._found_within

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"found_within": self._found_within}

    def _show(self) -> None:
        self._world._stealth.lay_hideouts()

    _hide = _show
