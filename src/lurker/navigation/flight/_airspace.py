"""Flight queries in one world: a level's free space, with that world's doors and obstacles."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._layers import DOOR, IMPASSABLE
from lurker.geometry._prisms import Prisms, Sorted
from lurker.geometry._sphere_cast import solids_of
from lurker.geometry._sweeps import Ball, Solids, cast_in_space
from lurker.geometry._vectors import Vec3
from lurker.navigation.flight._fitting import ON_THE_FLOOR, SKIN, Hull
from lurker.navigation.flight._planning import Wish, glide_ball, place_ball, plan_flight
from lurker.navigation.flight._regions import THREAD
from lurker.navigation.flight._search import Quest, Search, new_search, nodes_needed
from lurker.navigation.flight._smoothing import COLUMNS
from lurker.navigation.flight._state import FLYING_SKIN
from lurker.navigation.flight._volume import FreeSpace

QUERY_KERNELS = (plan_flight, place_ball, glide_ball, cast_in_space)

_SPARE_POINTS = 512  # for slides and curves, beyond a point for each node
_DRAWS = 24
_ZIGZAG, _ON_AND_OFF = 1.5, 6.0  # times, and metres, by which a roadmap's way may exceed the best
_HEIGHTS = (0.85, 1.35)  # of its preferred height, between which a body wanders
_LOOK_DOWN = 60.0  # metres
_THREAD = Ball(THREAD, THREAD)


class Wings(NamedTuple):
    """How a kind of body flies: its shape for planning, and its preferred height, or 0."""

    hull: Hull
    height: float

    @classmethod
    def of(cls, radius: float, tall: float, mask: int, height: float) -> Wings:
        """The wings of a body that the layers in ``mask`` stop."""
        return cls(Hull(Ball(radius + SKIN, tall / 2 + SKIN), mask), float(height))

    @property
    def waist(self) -> float:
        """How far its centre is above its feet."""
        return self.hull.ball.half_height - SKIN

    def feet(self, centre: Inner) -> Inner:
        """Where the feet of a body with this centre are."""
        return centre[0], centre[1], centre[2] - self.waist


class Flight(NamedTuple):
    """A planned path. Its centres, from the start on, are good until the next plan."""

    centres: Floats2
    complete: bool
    work: int


class Airspace:
    """Plans flights and finds places. Asking changes nothing, but only one thread may ask."""

    def __init__(self, space: FreeSpace, prisms: Prisms) -> None:
        self.space, self._prisms = space, prisms
        self.floor = float(space.low[2])
        self._known: tuple[Sorted, Solids] | None = None
        self._scratch: tuple[Search, Floats2, Floats2] | None = None

    @property
    def solids(self) -> Solids:
        """The level and the prisms as they are now."""
        if self._known is None or self._known[0] is not self._prisms.sorted():
            self._known = self._prisms.sorted(), solids_of(self.space.index, self._prisms)
        return self._known[1]

    def settle(self, wings: Wings, feet: Inner, side: Inner, hover: float = 0.0) -> Vec3 | None:
        """The centre of a body that is put at a point, or None if it does not fit near there.

        From a point on the floor it rises by ``hover``.
        """
        centre, fits = self._place(wings, feet, side, hover)
        return centre if fits else None

    def plan(self, wings: Wings, start: Inner, goal: Inner, *, smooth: bool = True) -> Flight:
        """The way between two points for the feet. A goal on the floor means the air above it."""
        return self.plan_to(wings, start, *self._place(wings, goal, start, wings.height), smooth)

    def plan_to(
        self,
        wings: Wings,
        start: Inner,
        goal: Vec3,
        fits: bool,
        smooth: bool,
        longest: float = math.inf,
    ) -> Flight:
        """The way from a point for the feet to a centre, at which the body ``fits`` or not."""
        solids, roadmap = self.solids, self.space.roadmap(wings.hull.ball)
        nodes, lines = nodes_needed(roadmap, solids), len(roadmap.others)
        if self._scratch is None or not _suffices(self._scratch[0], nodes, lines):
            path = np.zeros((2 * nodes + _SPARE_POINTS, COLUMNS))
            self._scratch = new_search(nodes + nodes // 4, lines), path, np.zeros_like(path)
        search, path, spare = self._scratch
        first = self._place(wings, start, wings.feet(goal), 0.0)[0]
        wish = Wish(Quest(first, goal, fits, wings.hull, longest), wings.height, smooth)
        count, complete, work = unchecked(plan_flight)(solids, roadmap, search, wish, path, spare)
        return Flight(path[:count, :3], complete, work)

    def reachable(self, wings: Wings, start: Inner, goal: Inner) -> bool:
        """Whether a body can fly from one point to another."""
        return self.plan(wings, start, goal, smooth=False).complete

    def distance(self, wings: Wings, start: Inner, goal: Inner, limit: float) -> float:
        """The length of a body's shortest way, or infinity if that is more than ``limit``."""
        wings = wings._replace(height=0.0)
        end, fits = self._place(wings, goal, start, 0.0)
        flight = self.plan_to(wings, start, end, fits, True, _ZIGZAG * limit + _ON_AND_OFF)
        length = float(np.linalg.norm(np.diff(flight.centres, axis=0), axis=1).sum())
        return length if flight.complete and length <= limit else math.inf

    def slide(self, wings: Wings, start: Inner, to: Inner) -> Inner:
        """Where the feet end up, on a straight move that is turned along what it meets."""
        ball = Ball(*(size - SKIN + FLYING_SKIN for size in wings.hull.ball))
        flying = wings._replace(hull=wings.hull._replace(ball=ball))
        feet = start[0], start[1], start[2] + SKIN - FLYING_SKIN  # as the thinner skin is measured
        if (first := self.settle(flying, feet, to)) is None:
            return start
        step = Vec3(*(float(far - near) for near, far in zip(start, to, strict=True)))
        return wings.feet(unchecked(glide_ball)(self.solids, flying.hull, first, step))

    def cast(self, wings: Wings, start: Vec3, end: Vec3) -> Inner:
        """The centre at which a straight move ends."""
        share = cast_in_space(self.solids, start, end, *wings.hull).share
        x, y, z = (near + (far - near) * share for near, far in zip(start, end, strict=True))
        return x, y, z

    def first_door(self, wings: Wings, centres: list[Inner], reach: float) -> int | None:
        """The key of the first shut door that a body meets in the first metres of a path."""
        for a, b in itertools.pairwise(centres):
            met = cast_in_space(self.solids, Vec3(*a), Vec3(*b), wings.hull.ball, DOOR)
            if met.layer and met.share * math.dist(a, b) <= reach:
                return int(self.solids.prisms["key"][met.prism])
            if (reach := reach - math.dist(a, b)) < 0.0:
                break
        return None

    def nearest_node(
        self, wings: Wings, feet: Inner, allowed: Callable[[Inner], bool]
    ) -> Inner | None:
        """The nearest place on the roadmap, for a body that does not fit at a point."""
        roadmap = self.space.roadmap(wings.hull.ball)
        points = roadmap.points[roadmap.islands >= 0]
        for row in np.argsort(np.linalg.norm(points - feet, axis=1), kind="stable")[:_DRAWS]:
            place = wings.feet(points[row].tolist())
            if (centre := self.settle(wings, place, place)) and allowed(centre):
                return wings.feet(centre)
        return None

    def random_point(
        self, wings: Wings, start: Inner, around: Inner, reach: tuple[float, float], seed: int
    ) -> Inner | None:
        """A point within a range of distances from ``around`` that a body can fly to."""
        chance, (least, most) = random.Random(seed), reach
        for _ in range(_DRAWS):
            drawn = self._draw(wings, around, reach, chance)
            flight = self.plan_to(wings, start, *self._place(wings, drawn, start, 0.0), False)
            # Indoors most draws are beyond a wall, and then the way there may end at a fair place.
            end = wings.feet(flight.centres[-1].tolist())
            if not flight.complete and len(flight.centres) > 1:
                end = wings.feet(flight.centres[-2:].mean(axis=0).tolist())
                end = self._at_height(wings, end, chance)
                if not (
                    least <= math.dist(end, around) <= most and self.reachable(wings, start, end)
                ):
                    continue
            if least <= math.dist(end, around) <= most:
                return end
        return None

    def _draw(
        self, wings: Wings, around: Inner, reach: tuple[float, float], chance: random.Random
    ) -> Inner:
        out = math.sqrt(chance.uniform(reach[0] ** 2, reach[1] ** 2))
        turn, rise = chance.uniform(0.0, math.tau), chance.uniform(-1.0, 1.0) ** 3
        across, room = out * math.sqrt(1.0 - rise * rise), 2.0 * max(wings.hull.ball)
        offset = (across * math.cos(turn), across * math.sin(turn), out * rise)
        low, high = self.space.low + room / 2, self.space.high - room
        x, y, z = np.add(around, offset).clip(low, np.maximum(high, low)).tolist()
        return self._at_height(wings, self._unburied(wings, (x, y, z), around), chance)

    def _unburied(self, wings: Wings, feet: Inner, around: Inner) -> Inner:
        """A point under the level is put on the ground above it, if ``around`` has ground below."""
        (x, y, z), depth = feet, float(self.space.high[2] - self.space.low[2])

        def ray(start: Inner, rise: float) -> float:
            ends = Vec3(*start), Vec3(start[0], start[1], start[2] + rise)
            return cast_in_space(self.solids, *ends, _THREAD, IMPASSABLE).share

        middle = float(around[0]), float(around[1]), around[2] + wings.waist
        if ray(feet, -depth) < 1.0 or ray(middle, -depth) == 1.0:
            return feet
        share = ray(feet, depth)
        return feet if share == 1.0 else (x, y, z + share * depth + 2 * THREAD + SKIN)

    def _at_height(self, wings: Wings, feet: Inner, chance: random.Random) -> Inner:
        """A point moved up or down to about the preferred height, if there is ground below."""
        centre = self.settle(wings, feet, feet) if wings.height else None
        if centre is None:
            return feet
        ground = self.cast(wings, centre, centre._replace(z=centre.z - _LOOK_DOWN))
        if centre.z - ground[2] >= _LOOK_DOWN - 1e-6:
            return feet
        hover = wings.height * chance.uniform(*_HEIGHTS)
        return wings.feet(self.settle(wings, wings.feet(ground), feet, hover) or centre)

    def _place(self, wings: Wings, feet: Inner, side: Inner, hover: float) -> tuple[Vec3, bool]:
        ends = Vec3(*map(float, feet)), Vec3(*map(float, side))
        return unchecked(place_ball)(self.solids, wings.hull, *ends, hover, ON_THE_FLOOR)


def _suffices(search: Search, nodes: int, lines: int) -> bool:
    return len(search.visits) >= nodes and len(search.heap) > lines + 16 * nodes
