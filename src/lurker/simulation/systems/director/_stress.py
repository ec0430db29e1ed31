"""How hard pressed a target is, from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from lurker.geometry._frame import Inner

_WOUND = 2.0  # Losing half of its health at once takes it from calm to the most.
_USUAL_HEALTH = 100.0  # for a target that has none
_DEATH, _DEATH_WITHIN = 0.1, 12.0  # for an enemy that dies at its feet; metres, for nothing
_HUNTED, _MOST_HUNTED = 0.04, 0.12  # a second, for one hunter at its heels, and for any number
_HUNTED_WITHIN = 15.0  # metres
_SETTLES_AFTER, _SETTLES_IN = 4.0, 30.0  # seconds of quiet; seconds from 1 to 0
_TURNS_AFTER = 4.0  # metres that it must go for its heading to change


@dataclass(slots=True)
class Stress:
    """One target's stress, and which way it is going.

    Attributes:
        full_health: The most that it has been seen with.
        trail: A place a little way back along its walk.
        quiet: The seconds since anything raised it.
    """

    trail: Inner
    full_health: float = 0.0
    level: float = 0.0
    quiet: float = 0.0

    def follow(self, place: Inner, health: float | None) -> None:
        """Take in where the target is, and how it is."""
        self.full_health = max(self.full_health, health or 0.0)
        if (away := math.dist(place, self.trail)) > _TURNS_AFTER:
            share = _TURNS_AFTER / away
            x, y, z = (at + (was - at) * share for at, was in zip(place, self.trail, strict=True))
            self.trail = x, y, z

    def is_behind(self, place: Inner, other: Inner) -> bool:
        """Whether ``other`` lies behind the target, which is at ``place``."""
        going = zip(self.trail, place, other, strict=True)
        return sum((at - was) * (there - at) for was, at, there in going) < 0

    def wound(self, damage: float) -> None:
        """It was hurt."""
        self._rise(_WOUND * damage / (self.full_health or _USUAL_HEALTH))

    def witness_death(self, metres: float) -> None:
        """An enemy died this far away."""
        self._rise(_DEATH * max(1 - metres / _DEATH_WITHIN, 0.0))

    def endure(self, seconds: float, hunters: Iterable[float]) -> None:
        """Time passes, in sight of hunters at these distances. A pause in a fight is no rest."""
        menace = sum(max(1 - metres / _HUNTED_WITHIN, 0.0) for metres in hunters)
        self.quiet += seconds
        self._rise(seconds * min(_HUNTED * menace, _MOST_HUNTED))
        if self.quiet > _SETTLES_AFTER:
            self.level = max(self.level - seconds / _SETTLES_IN, 0.0)

    def _rise(self, by: float) -> None:
        if by:
            self.level, self.quiet = min(self.level + by, 1.0), 0.0
