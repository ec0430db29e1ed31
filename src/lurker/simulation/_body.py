"""What enemies and targets have in common."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from lurker._errors import BadValueError, GoneError
from lurker.geometry._frame import Inner, Point

if TYPE_CHECKING:
    from lurker.simulation._world import World

GONE = -1


class Handle:
    """Stands for something in a world, so a copy of it is itself."""

    __slots__ = ()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Body(Handle):
    """An `Enemy` or a `Target`: an upright cylinder that can be seen, hit and hurt.

    A handle stands for one life. It can key a dict, and stays safe to read after that life ends.
    """

    __slots__ = (
        *("_alive", "_followed", "_height", "_id", "_parting", "_radius", "_slot", "_team"),
        *("_world", "__weakref__"),
    )

    def __init__(self, world: World, id: int, slot: int) -> None:
        self._world = world
        self._id = id
        self._slot = slot
        self._alive = slot != GONE
        self._team = ""
        self._radius = self._height = 0.0
        self._followed = False
        self._parting: Inner = (0.0, 0.0, 0.0)

    @property
    def id(self) -> int:
        """A number that no other body of this world has had. It survives saving."""
        return self._id

    @property
    def world(self) -> World:
        """The world that it belongs to."""
        return self._world

    @property
    def team(self) -> str:
        """The name of its team."""
        return self._team

    @property
    def alive(self) -> bool:
        """False once it has died or left the world."""
        return self._alive

    @property
    def in_play(self) -> bool:
        """False once it has left the world. A corpse is still in play."""
        return self._slot != GONE

    @property
    def radius(self) -> float:
        """Its radius, in the game's units."""
        return self._radius * self._world._frame.units_per_metre

    @property
    def height(self) -> float:
        """Its height, in the game's units."""
        return self._height * self._world._frame.units_per_metre

    @property
    def position(self) -> Point:
        """Where its feet are."""
        return self._world._frame.point_out(*self._place())

    @property
    def velocity(self) -> Point:
        """Its velocity, in the game's units a second."""
        agents = self._world._roster.agents
        return self._world._frame.vector_out(*self._vector(agents.vx, agents.vy, agents.vz))

    def _vector(self, x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> Inner:
        slot = self._slot
        return (0.0, 0.0, 0.0) if slot == GONE else (x[slot], y[slot], z[slot])

    def _place(self) -> Inner:
        """Where the latest tick left it."""
        slot, agents = self._slot, self._world._roster.agents
        return self._parting if slot == GONE else (agents.x[slot], agents.y[slot], agents.z[slot])

    def _need_in_play(self) -> None:
        if self._slot == GONE:
            raise GoneError(
                f"{self!r} has left the world, so its handle can only be read. "
                "Drop handles on Despawned, or check .alive first."
            )

    def _need_alive(self) -> None:
        if not self._alive:
            self._need_in_play()
            raise GoneError(f"{self!r} is dead and takes no orders. Check .alive first.")


def body_of(world: World, value: object, name: str) -> Body:
    """``value``, if it is an enemy or a target of this world."""
    if not isinstance(value, Body):
        raise BadValueError(f"{name} must be an Enemy or a Target, not {reprlib.repr(value)}.")
    if value._world is not world:
        raise BadValueError(
            f"{name}, {value!r}, belongs to another world. After loading, find handles again "
            "with world.find(id)."
        )
    return value
