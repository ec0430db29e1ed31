"""What a platformer deals with: moving platforms, and what an enemy presses."""

from __future__ import annotations

from typing import NamedTuple

from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._handle import EntityHandle, recorded, recorded_setter
from lurker.simulation.systems.jumps._decks import DeckState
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
    _state: PlatformState | DeckState

    @property
    def in_play(self) -> bool:
        """False once it has been removed."""
        return self._state.in_play

    @property
    def width(self) -> float:
        """Its width, in the game's units. In 3D, the greater of those along the two axes."""
        state = self._state
        width = state.width if isinstance(state, DeckState) else state.track.width
        return width * self._core.frame.units_per_metre

    @property
    def position(self) -> Point:
        """The centre of its outline, or for one of the level's own the middle of its top.

        Once the game sets it, Lurker no longer moves the platform.
        """
        if isinstance(self._state, DeckState):
            x, y, z = self._state.shown()
            return self._core.frame.point_out(x, y, z - self._state.rise)
        x, z = self._state.shown()
        return self._core.frame.point_out(x, 0.0, z)

    @position.setter
    @recorded_setter
    def position(self, point: PointLike) -> None:
        self._state.need_in_play()
        place = self._core.frame.point_in(point, "position")
        if isinstance(self._state, DeckState):
            self._systems.jumps.rides.put(self._state, place)
        else:
            self._systems.side_view.move_platform(self._state, place)

    @recorded
    def remove(self) -> None:
        """Take it out of the level."""
        self._state.need_in_play()
        if isinstance(self._state, DeckState):
            self._systems.terrain.remove(self._state)
        else:
            self._systems.side_view.remove_platform(self._state)
