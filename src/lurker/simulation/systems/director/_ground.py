"""Where the enemies of one profile can be, and whether they can get from there to a target."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker.geometry._frame import Inner
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._chance import RandomStream
from lurker.simulation.systems.movement._mover import Mover


class Ground(NamedTuple):
    """Draws places for one archetype. In a side view, ``upright``, they lie in the x-z plane."""

    mover: Mover
    archetype: Archetype
    random: RandomStream
    upright: bool

    def reached_from(self, centre: Inner, least: float, most: float) -> Inner | None:
        """A random place that can be reached from a centre, between two distances from it."""
        floor = self.mover.nearest(self.archetype, centre)
        return floor and self.mover.random_point(
            self.archetype, floor, least, most, self.random.seed()
        )

    def anywhere_round(self, centre: Inner, least: float, most: float) -> Inner | None:
        """As `reached_from`, but also behind shut doors, and on ledges with only a way down."""
        (x, y, z), turn = centre, self.random.uniform(0.0, math.tau)
        away = self.random.uniform(least, most)
        east, other = away * math.cos(turn), away * math.sin(turn)
        spot = (x + east, y, z + other) if self.upright else (x + east, y + other, z)
        place = self.mover.nearest(self.archetype, spot)
        return place if place and least <= math.dist(place, centre) <= most else None

    def leads_to(self, start: Inner, goal: Inner) -> bool:
        """Whether it has a way to the ground nearest to a goal. Drops and links may be one-way."""
        floor = self.mover.nearest(self.archetype, goal)
        return floor is not None and self.mover.plan(self.archetype.profile, start, floor).complete
