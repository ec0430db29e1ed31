"""What a layer is asked to draw."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lurker._jit import Bools
from lurker.debug._view import on_storey
from lurker.geometry._frame import Inner, Point
from lurker.levels._level import Level

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._target import Target
    from lurker.simulation._world import World

T = TypeVar("T")


@dataclass(slots=True)
class Scope:
    """A part of a level: a circle on the ground plane, in metres, and a storey."""

    level: Level
    world: World | None
    centre: Inner = (0.0, 0.0, 0.0)
    radius: float = math.inf
    storey: float | None = None
    enemies: Sequence[Enemy] = field(default_factory=list)
    targets: Sequence[Target] = field(default_factory=list)

    @property
    def living(self) -> list[Enemy]:
        """The enemies that still sense and move."""
        return [enemy for enemy in self.enemies if enemy.alive]

    def holds(self, feet: ArrayLike, margin: ArrayLike = 0.0) -> Bools:
        """Which of the game's points are on the storey, and in the circle or ``margin`` from it."""
        inner = self.level._frame.points_in(feet, "points")
        away = np.hypot(inner[:, 0] - self.centre[0], inner[:, 1] - self.centre[1])
        held: Bools = away <= self.radius + np.divide(margin, self.level.units_per_metre)
        held[held] = on_storey(self.level, inner[held], self.storey)
        return held

    def among(
        self,
        things: Iterable[T],
        place: Callable[[T], Point],
        margin: Callable[[T], float] = lambda _: math.inf,
    ) -> list[T]:
        """The things that stand on the storey and reach into the circle."""
        every = list(things)
        held = self.holds([place(each) for each in every], [margin(each) for each in every])
        return [each for each, kept in zip(every, held.tolist(), strict=True) if kept]
