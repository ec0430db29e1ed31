"""Random places for a start, a goal or enemies that a level's markers do not give."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Sequence

import numpy as np

from lurker.geometry._frame import Point
from lurker.navigation._navmesh import NavMesh, baked_of
from lurker.playtest._markers import Post

_CHOICES = 96
_HEAD_START = 14.0
_BEAT = 14.0


class Places:
    """The same seed and the same calls give the same places."""

    def __init__(self, nav: NavMesh, seed: int) -> None:
        self.nav, self.chance = nav, random.Random(seed)
        self._metre = baked_of(nav).frame.units_per_metre

    def near(self, around: Point | None, count: int, metres: float | None = None) -> list[Point]:
        """Places that can be reached from ``around``, or else on the largest island."""
        radius = metres and metres * self._metre
        points = self.nav.random_points(count, around, radius, seed=self.chance.getrandbits(62))
        return [tuple(point) for point in points.tolist()]

    def far_from(self, place: Point) -> Point:
        """A place that is a long walk from another."""
        choices = self.near(place, _CHOICES)
        walks = self.nav.paths([place] * len(choices), choices, exact=False)
        return choices[int(np.argmax(walks.lengths * walks.complete))]

    def away_from(self, dangers: list[Point], around: Point | None = None) -> Point:
        """A place far from all dangers, on the ground that ``around`` is on or else the largest."""
        choices = self.near(around, _CHOICES)
        if not dangers:
            return self.far_from(choices[0])
        return max(choices, key=lambda at: min(math.dist(at, danger) for danger in dangers))

    def scattered(self, kinds: Sequence[str], count: int, start: Point, goal: Point) -> list[Post]:
        """Enemies with short beats, clear of the start, and half of them near the player's way."""
        places = self._along_the_way(count // 2, start, goal) + self.near(start, 4 * count)
        places.sort(key=lambda at: -min(math.dist(at, start), _HEAD_START * self._metre))
        return [
            Post(kind, at, (at, *self.near(at, 2, _BEAT)))
            for at, kind in zip(places[:count], itertools.cycle(kinds))
        ]

    def _along_the_way(self, count: int, start: Point, goal: Point) -> list[Point]:
        """Places near the player's shortest way, so that even a vast level has someone to meet."""
        corners = np.array(self.nav.path(start, goal, exact=False).points)
        walked = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
        stops = np.linspace(0, walked[-1], count + 1)[1:]
        points = np.column_stack([np.interp(stops, walked, axis) for axis in corners.T])
        return [self.near(self.nav.nearest(point), 1, _BEAT / 2)[0] for point in points]
