"""`OffFloor`: what walking asks of the system that takes walkers off the ground."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from lurker._errors import LurkerError
from lurker.geometry._frame import Inner
from lurker.navigation.crowd import Signal
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._entities import EnemyState

News = list[tuple[int, Signal, int]]
Doing = Literal["jump", "fall", "walk", "idle"]


class OffFloor:
    """This base keeps every walker on its mesh."""

    def after_crowd(self, news: News, tick: int) -> News:
        """Move those who are off the ground, and return the crowd's news that is left to tell."""
        return news

    def footing(self, archetype: Archetype, place: Inner) -> Inner | None:
        """Where a body would stand at a place that has no mesh, as on a platform."""
        return None

    def takes_position(self, enemy: EnemyState, place: Inner) -> bool:
        """Take a position from the game's own physics, if it is not one on the mesh."""
        return False

    def takes_push(self, enemy: EnemyState, velocity: Inner) -> bool:
        """Take a push, if it is not one along the ground."""
        return False

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        """Throw an enemy into the air."""
        raise LurkerError("This build of Lurker has no jumps system.")

    def airborne(self, enemy: EnemyState) -> bool:
        """Whether nothing holds an enemy up."""
        return False

    def aloft(self) -> Collection[EnemyState]:
        """Those who are off the ground."""
        return ()

    def activity(self, enemy: EnemyState) -> Doing | None:
        """What an animator should show, for one of those."""
        return None

    def release(self, enemy: EnemyState) -> None:
        """An enemy is about to be warped, or to stop walking."""

    def note_warp(self, enemy: EnemyState, place: Inner) -> None:
        """An enemy has been warped to a place, or as near to it as its mesh goes."""
