"""What a platformer deals with: moving platforms, and what an enemy presses."""

from __future__ import annotations

from typing import NamedTuple

from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._handle import EntityHandle, recorded, recorded_setter
from lurker.simulation.systems.side_view._platforms import PlatformState


class Controls(NamedTuple):
    """What an enemy in a side view presses, for a game that moves it with its own physics.

    Attributes:
        move: From -1, left, to 1, right: the share of its ``run_speed`` that it wants.
        jump: Held from the take-off for as long as it wants to rise.
        drop: Held to fall through a one-way platform.
        climb: From -1, down, to 1, up, whichever way the game's y runs.
    """

    move: float
    jump: bool
    drop: bool
    climb: float


class Platform(EntityHandle):
    """A floor that moves, and carries those on it. From the level, or ``world.add_platform``."""

    __slots__ = ()
    _state: PlatformState

    @property
    def id(self) -> int:
        """A number that survives saving; see ``world.find``."""
        return self._state.id

    @property
    def in_play(self) -> bool:
        """False once it has been removed."""
        return self._state.in_play

    @property
    def width(self) -> float:
        """Its width, in the game's units."""
        return self._state.track.width * self._core.frame.units_per_metre

    @property
    def position(self) -> Point:
        """The centre of its outline, or for one of the level's own the middle of its top.

        Once the game sets it, Lurker no longer moves the platform.
        """
        x, z = self._state.shown()
        return self._core.frame.point_out(x, 0.0, z)

    @position.setter
    @recorded_setter
    def position(self, point: PointLike) -> None:
        self._state.need_in_play()
        place = self._core.frame.point_in(point, "position")
        self._systems.side_view.move_platform(self._state, place)

    @recorded
    def remove(self) -> None:
        """Take it out of the level."""
        self._state.need_in_play()
        self._systems.side_view.remove_platform(self._state)
