"""The handle of a light."""

from __future__ import annotations

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._body import Body
from lurker.simulation.api._fixtures import Fixture
from lurker.simulation.api._handle import recorded_setter
from lurker.simulation.core._route import Place, checked_point
from lurker.simulation.systems.lighting._light import ALL_ROUND, LightState


class Light(Fixture):
    """A lamp, a fire, a torch or a searchlight, which casts shadows. Made by ``world.add_light``.

    All its settings but `bearer` can be changed, every frame if need be.
    """

    __slots__ = ()
    _state: LightState

    @property
    def bearer(self) -> Body | None:
        """The enemy or target that carries it, or None. It is removed along with its bearer."""
        bearer = self._state.bearer()
        return bearer.handle if bearer else None

    @property
    def position(self) -> Point:
        """Where it is. An enemy carries it at its eye, and a target at its chest."""
        return self._state.position()

    @position.setter
    @recorded_setter
    def position(self, point: Place) -> None:
        if (bearer := self.bearer) is not None:
            raise BadValueError(f"{self!r} is carried by {bearer!r}. Move that instead.")
        self._change(given=checked_point(self._core.frame, point, "position"))

    @property
    def direction(self) -> Point | None:
        """A unit vector along its beam, or None if it has none.

        An enemy's light points where the enemy looks, unless this is set. None hands it back.
        """
        aim = self._systems.lighting.aim_of(self._state)
        return aim and self._core.frame.direction_out(*aim)

    @direction.setter
    @recorded_setter
    def direction(self, direction: PointLike | None) -> None:
        direction = self._state.checked_direction(direction)
        self._state.need_aim(direction, self._state.angle)
        self._change(direction=direction)

    @property
    def range(self) -> float:
        """The distance at which it has faded to nothing."""
        return self._state.range

    @range.setter
    @recorded_setter
    def range(self, range: float) -> None:
        self._change(range=number(range, "range", least=0))

    @property
    def angle(self) -> float:
        """The full width of its beam, in degrees. 360 is all round."""
        return self._state.angle

    @angle.setter
    @recorded_setter
    def angle(self, angle: float) -> None:
        angle = number(angle, "angle", above=0, most=ALL_ROUND)
        self._state.need_aim(self._state.direction, angle)
        self._change(angle=angle)

    @property
    def intensity(self) -> float:
        """The light that it adds close by. 1 is full light, and more stays full for farther."""
        return self._state.intensity

    @intensity.setter
    @recorded_setter
    def intensity(self, intensity: float) -> None:
        self._change(intensity=number(intensity, "intensity", least=0))

    @property
    def on(self) -> bool:
        """Whether it is switched on. An enemy's light goes out when the enemy dies."""
        return self._state.on

    @on.setter
    @recorded_setter
    def on(self, on: bool) -> None:
        self._change(on=bool(on))

    def _change(self, **settings: object) -> None:
        self._systems.lighting.change(self._state, **settings)
