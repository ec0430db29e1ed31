"""The handles of what a game adds to a level: doors, obstacles, areas, links and hiding places."""

from __future__ import annotations

import operator
from collections.abc import Iterable

from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._handle import EntityHandle, batched, recorded, recorded_setter
from lurker.simulation.core._route import checked_point
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.awareness._hiding import HidingPlaceState
from lurker.simulation.systems.terrain._fixtures import (
    AreaState,
    Blocks,
    DoorState,
    FixtureState,
    LinkState,
    ObstacleState,
    Outline,
    OutlinedState,
)
from lurker.simulation.systems.terrain._prism import prism_of


class Fixture(EntityHandle):
    """Something added to one world's level."""

    __slots__ = ()
    _state: FixtureState

    @property
    def in_play(self) -> bool:
        """False once it has been removed."""
        return self._state.in_play

    @recorded
    @batched
    def remove(self) -> None:
        """Take it out of the level."""
        self._state.need_in_play()
        self._systems.terrain.remove(self._state)


class _Outlined(Fixture):
    __slots__ = ()
    _state: OutlinedState

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its corners, as they were given."""
        return self._state.prism.outline


class Door(_Outlined):
    """Blocks movement, sight and sound while it is shut. Made by ``world.add_door``."""

    __slots__ = ()
    _state: DoorState

    @property
    def open(self) -> bool:
        """Whether it is open. Walkers reroute when it changes."""
        return self._state.open

    @open.setter
    @recorded_setter
    def open(self, open: bool) -> None:
        self._state.need_in_play()
        if bool(open) != self._state.open:
            self._state.open = bool(open)
            self._systems.terrain.update(self._state)

    @property
    def opened_by(self) -> tuple[str, ...]:
        """The names of the profiles that open it. Set it to ``()`` to lock the door."""
        return self._state.opened_by

    @opened_by.setter
    @recorded_setter
    def opened_by(self, profiles: Iterable[Profile | str] | Profile | str) -> None:
        self._state.need_in_play()
        if (names := self._state.checked_openers(profiles)) != self._state.opened_by:
            self._state.opened_by = names
            self._systems.terrain.update(self._state)

    @property
    def open_time(self) -> float:
        """The seconds that an enemy takes to open it."""
        return self._state.open_time

    @property
    def opening(self) -> bool:
        """Whether an enemy is at work on it now."""
        if self._systems.flight and self.id in self._systems.flight.doors.under_way:
            return True
        return self._systems.doors.opener_of(self._state) is not None


class Obstacle(_Outlined):
    """A crate, a car or a cloud of smoke, which can be moved. Made by ``world.add_obstacle``."""

    __slots__ = ()
    _state: ObstacleState

    @property
    def blocks(self) -> Blocks:
        """What it stops."""
        return self._state.blocks

    @property
    def walkable(self) -> bool:
        """Whether it was made to be stood on."""
        return self._state.walkable

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its corners. Set them to turn or reshape it."""
        return self._state.prism.outline

    @outline.setter
    @recorded_setter
    @batched
    def outline(self, outline: Outline) -> None:
        self._reshape(outline)

    @property
    def position(self) -> Point:
        """The centre of its corners' bounding box. Set it to move the obstacle."""
        return tuple([(min(axis) + max(axis)) / 2 for axis in zip(*self.outline, strict=True)])

    @position.setter
    @recorded_setter
    @batched
    def position(self, point: PointLike) -> None:
        frame = self._core.frame
        shift = [*map(operator.sub, checked_point(frame, point, "position"), self.position)]
        if max(map(abs, shift)) > 1e-9 * frame.units_per_metre:
            self._reshape([tuple(map(operator.add, each, shift)) for each in self.outline])

    def _reshape(self, outline: Outline) -> None:
        state = self._state
        state.need_in_play()
        prism = prism_of(self._core.frame, outline, state.prism.height)
        if prism.outline != state.prism.outline:
            state.prism = prism
            self._systems.terrain.update(state)


class Area(_Outlined):
    """Ground that a profile can price or ban by name. Made by ``world.add_area``."""

    __slots__ = ()
    _state: AreaState

    @property
    def name(self) -> str:
        """Its name in a profile's ``area_costs`` and ``banned_areas``."""
        return self._state.name


class HidingPlace(_Outlined):
    """A locker, a bush or long grass. Made by ``world.add_hiding_place``."""

    __slots__ = ()
    _state: HidingPlaceState

    @property
    def found_within(self) -> float | None:
        """The gap across which an enemy sees into it all the same, or None."""
        return self._state.found_within


class Link(Fixture):
    """A jump, a drop or a ladder between two places on the floor. Made by ``world.add_link``.

    A found jump or a ride on a platform gets one too, for its events. That one is not `in_play`.
    """

    __slots__ = ()
    _state: LinkState

    @property
    def start(self) -> Point:
        """Where it starts."""
        return self._state.start

    @property
    def end(self) -> Point:
        """Where it ends."""
        return self._state.end

    @property
    def two_way(self) -> bool:
        """Whether it can also be taken from its end to its start."""
        return self._state.two_way

    @property
    def kind(self) -> str:
        """Its name for the game's animation, and in ``area_costs`` and ``banned_areas``."""
        return self._state.kind

    @property
    def enabled(self) -> bool:
        """Whether it can be taken. Walkers reroute when it changes, but finish a crossing."""
        return self._state.enabled

    @enabled.setter
    @recorded_setter
    def enabled(self, enabled: bool) -> None:
        self._state.need_in_play()
        if bool(enabled) != self._state.enabled:
            self._state.enabled = bool(enabled)
            self._systems.terrain.update(self._state)
