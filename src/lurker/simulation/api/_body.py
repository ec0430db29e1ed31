"""What the handles of enemies and targets have in common."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING

from lurker._errors import BadValueError
from lurker.geometry._frame import Point
from lurker.simulation.api._handle import EntityHandle
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, entity_of

if TYPE_CHECKING:
    from lurker.simulation.api._world import World


class Body(EntityHandle):
    """An `Enemy` or a `Target`: an upright cylinder that can be seen, hit and hurt.

    A handle stands for one life. It can key a dict, and stays safe to read after that life ends.
    """

    __slots__ = ()
    _state: BodyState
    _world: World

    @property
    def id(self) -> int:
        """A number that no other body of this world has had. It survives saving."""
        return self._state.id

    @property
    def world(self) -> World:
        """The world that it belongs to."""
        return self._world

    @property
    def team(self) -> str:
        """The name of its team."""
        return self._state.team

    @property
    def alive(self) -> bool:
        """False once it has died or left the world."""
        return self._state.alive

    @property
    def in_play(self) -> bool:
        """False once it has left the world. A corpse is still in play."""
        return self._state.in_play

    @property
    def radius(self) -> float:
        """Its radius, in the game's units."""
        return self._state.radius * self._core.frame.units_per_metre

    @property
    def height(self) -> float:
        """Its height, in the game's units."""
        return self._state.height * self._core.frame.units_per_metre

    @property
    def position(self) -> Point:
        """Where its feet are."""
        return self._state.position()

    @property
    def velocity(self) -> Point:
        """Its velocity, in the game's units a second."""
        return self._core.frame.vector_out(*self._state.velocity())


def body_in(core: Core, value: object, name: str) -> BodyState:
    """The body behind an argument, if that is an enemy or a target of this world."""
    if not isinstance(value, Body):
        raise BadValueError(f"{name} must be an Enemy or a Target, not {reprlib.repr(value)}.")
    body: BodyState = entity_of(value)
    if body.space is not core.space:
        raise BadValueError(
            f"{name}, {value!r}, belongs to another world. After loading, find handles again "
            "with world.find(id)."
        )
    return body


def body_or_none(core: Core, value: object, name: str) -> BodyState | None:
    """`body_in`, for an argument that may be None."""
    return None if value is None else body_in(core, value, name)


def body_in_play(core: Core, value: object, name: str) -> BodyState:
    """`body_in`, for a body that must not have left."""
    body = body_in(core, value, name)
    body.need_in_play()
    return body
