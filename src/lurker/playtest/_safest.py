"""The safest and the shortest ways across a heat map."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from lurker._jit import Floats, Floats2
from lurker.geometry._frame import Inner, Point
from lurker.playtest._spots import Spots
from lurker.playtest._ways import Ways

_HOPELESS = 20.0
_DREAD = 1e4  # how many metres of blind ground a metre that is always watched is worth


@dataclass(frozen=True, slots=True, kw_only=True)
class Way:
    """A way from the start to the goal.

    Attributes:
        points: Its corners, on the ground.
        length: In the game's units.
        exposure: The seconds in view that a player who walks it can expect, paying no heed to
            timing.
    """

    points: tuple[Point, ...]
    length: float
    exposure: float


class Crossing:
    """Finds ways, and weighs them by the heat map."""

    def __init__(self, spots: Spots, heat: Floats, walk_speed: float) -> None:
        self._spots, self._heat, self._speed = spots, heat, walk_speed
        self._frame = spots.ground.frame

    def both(self, start: Inner, goal: Inner) -> tuple[Way, Way] | None:
        """The safest way and the shortest, or None if there is no way at all."""
        spots = self._spots
        if not spots.ground.reachable(start, goal):
            return None
        shortest = self._as_way(self._straight(start, goal))
        # No timing gets a player across ground that is always watched, however little of it.
        for risks in (self._heat + _HOPELESS * (self._heat == 1), self._heat):
            trail = Ways(spots).cheapest(spots.at(start), spots.at(goal), 1.0 + _DREAD * risks)
            stops = np.array([start, *spots.feet[trail[1:-1]], goal])
            safest = self._as_way(self._pulled(stops, risks)[0])
            if safest.exposure < shortest.exposure:
                return safest, shortest
        return shortest, shortest

    def _pulled(self, stops: Floats2, risks: Floats) -> tuple[Floats2, float]:
        """String pulling: the line through the stops and its risk, with harmless corners cut."""
        straight = self._straight(tuple(stops[0]), tuple(stops[-1]))
        risk = self._summed(straight, risks)
        if len(stops) == 2 or not risk:
            return straight, risk
        middle = len(stops) // 2
        there, first = self._pulled(stops[: middle + 1], risks)
        onward, second = self._pulled(stops[middle:], risks)
        if risk <= first + second + 1e-9:
            return straight, risk
        return np.concatenate([there, onward[1:]]), first + second

    def _straight(self, a: Inner, b: Inner) -> Floats2:
        return self._frame.points_in(self._spots.ground.path(a, b).on_ground(), "way")

    def _summed(self, line: Floats2, values: Floats) -> float:
        """The spots' values over the seconds that it takes to walk a line."""
        points, step = evenly(line, self._spots.spacing / 2)
        return float(sum(values[self._spots.at(at)] for at in points)) * step / self._speed

    def _as_way(self, line: Floats2) -> Way:
        points = self._frame.points_out(line)
        length = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        corners = tuple(map(tuple, points.tolist()))
        return Way(points=corners, length=length, exposure=self._summed(line, self._heat))


def evenly(line: Floats2, most: float) -> tuple[list[Inner], float]:
    """The middles of equal steps along a line, and their length, which is no more than ``most``."""
    walked = np.cumsum(np.linalg.norm(np.diff(line, axis=0, prepend=line[:1]), axis=1))
    count = max(math.ceil(walked[-1] / most), 1)
    stops = (np.arange(count) + 0.5) * walked[-1] / count
    points = np.column_stack([np.interp(stops, walked, axis) for axis in line.T])
    return [(x, y, z) for x, y, z in points.tolist()], float(walked[-1]) / count
