"""Routes by way of shut doors: A* over a graph whose nodes are the sides of the doors.

The doors stay carved out of the mesh, so nothing can be pushed through one. An edge of the graph is
a walk on that mesh, and is measured only when the search comes to rely on it.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from lurker._jit import Floats
from lurker.geometry._frame import Inner
from lurker.navigation._baked import BakedMesh
from lurker.navigation._cutters import Box, bounds_of, meets
from lurker.navigation._mesh import EVEN, NONE
from lurker.navigation._obstructions import Blocker
from lurker.navigation._placement import SNAP
from lurker.navigation._queries import Queries
from lurker.navigation._sills import sides_of

# A walk from side to side that is more than this many times the gap does not go through the door.
_WINDING = 2.0
_ON_THE_MESH = 0.1  # metres


class Passage(NamedTuple):
    """One way through a shut door, from a place to stand at it to the like on the other side."""

    door: int
    near: Inner
    far: Inner


class Prices(NamedTuple):
    """The metres that each door adds to a way. Equal keys mean equal prices."""

    key: Hashable
    of: Callable[[int], float]
    free: int = NONE  # a door that adds nothing as the first


class Doorways:
    """The shut doors of one dynamic mesh. Nothing is worked out until somebody asks.

    Args:
        is_dug: Whether the ground in a box may differ from the bake's.
    """

    def __init__(
        self,
        baked: BakedMesh,
        queries: Queries,
        blockers: Mapping[int, Blocker],
        is_dug: Callable[[Box], bool],
    ) -> None:
        self._baked, self._queries, self._blockers, self._is_dug = baked, queries, blockers, is_dug
        self._boxes: dict[int, Box] = {}
        self._passages: dict[int, list[Passage]] = {}
        self._exits: dict[int, dict[Passage, int]] | None = None
        self._walks: dict[tuple[Inner, Inner, bytes], float] = {}
        self._beyond: dict[tuple[int, int], set[int]] = {}
        self._tolls: dict[tuple[int, Hashable], dict[int, float]] = {}

    def add(self, door: int) -> None:
        """Note that a blocker is a shut door."""
        outline = self._blockers[door].outline.tolist()
        self._boxes[door] = bounds_of(outline, 3 * self._baked.size.radius + _ON_THE_MESH)

    def discard(self, door: int) -> None:
        """Note that a blocker has gone."""
        self._boxes.pop(door, None)
        self._passages.pop(door, None)

    def forget(self, edited: list[Box]) -> None:
        """The mesh is being edited within these boxes."""
        self._exits, self._walks, self._beyond, self._tolls = None, {}, {}, {}
        for door in [each for each in self._passages if meets(self._boxes[each], edited)]:
            del self._passages[door]

    def survey(self) -> None:
        """Find the ways through the doors that are new or changed, at a millisecond or so each."""
        for door in self._boxes.keys() - self._passages.keys():
            self._passages[door] = list(self._find_passages(door))

    def exits(self, island: int) -> Mapping[Passage, int]:
        """The passages that start on an island, and the island that each leads to."""
        if self._exits is None:
            self._exits = {}
            self.survey()
            for door in sorted(self._boxes):
                for passage in self._passages[door]:
                    near, far = self.island_at(passage.near), self.island_at(passage.far)
                    if NONE not in (near, far):
                        self._exits.setdefault(near, {})[passage] = far
        return self._exits.get(island, {})

    def island_at(self, point: Inner) -> int:
        """The island under a point of the mesh, or NONE."""
        found = self._queries.nearest(point, _ON_THE_MESH)
        return NONE if found is None else int(self._queries.mesh.polygons["island"][found[0]])

    def islands_from(self, island: int, shunned: int = NONE) -> set[int]:
        """Those that doors join to an island, by ways that keep off ``shunned``."""
        if (island, shunned) not in self._beyond:
            found, waiting = set(), [island]
            while waiting:
                if (each := waiting.pop()) not in found and each != shunned:
                    found.add(each)
                    waiting += self.exits(each).values()
            self._beyond[island, shunned] = found
        return self._beyond[island, shunned]

    def way(
        self,
        start: Inner,
        goal: Inner,
        costs: Floats,
        prices: Prices,
        limit: float = math.inf,
    ) -> list[Passage]:
        """The passages on the shortest way. Empty if it needs none, or none is within ``limit``."""
        if (first := self._queries.placer.place(start, SNAP + self._baked.size.radius)) is None:
            return []
        islands = self._queries.mesh.polygons["island"]
        home = int(islands[first[0]])
        last = self._queries.placer.place_goal(goal, home)
        if last.polygon == NONE or islands[last.polygon] not in self.islands_from(home):
            return []
        aim = int(islands[last.polygon])
        search = _Search(self, last.point, aim, prices, limit)
        search.branch(first[1], home, 0.0, ())
        key = costs.tobytes()

        def measure(a: Inner, b: Inner, between_doors: bool) -> float:
            if (length := self._walks.get((a, b, key))) is None:
                _, length, complete = self._queries.trip(a, b, costs, False)
                length = length if complete else math.inf
                if between_doors:
                    self._walks[a, b, key] = length
            return length

        return search.run(measure) if search.tries_a_door else []

    def tolls(self, aim: int, prices: Prices) -> Mapping[int, float]:
        """For each island, the least that doors add to a way to ``aim``: Dijkstra's algorithm."""
        if (aim, prices.key) not in self._tolls:
            tolls: dict[int, float] = {}
            waiting = [(0.0, aim)]
            while waiting:
                toll, island = heapq.heappop(waiting)
                if island not in tolls:
                    tolls[island] = toll
                    for passage, beyond in self.exits(island).items():
                        heapq.heappush(waiting, (toll + prices.of(passage.door), beyond))
            self._tolls[aim, prices.key] = tolls
        return self._tolls[aim, prices.key]

    def _find_passages(self, door: int) -> Iterator[Passage]:
        sides, box = self._sides(door), self._boxes[door]
        pairs = list(itertools.permutations(sides, 2))
        if len(sides) == 1:  # Another door may stand too close behind it to leave any ground.
            behind = (each for each in sorted(self._boxes) if meets(self._boxes[each], [box]))
            pairs = [
                (sides[0], far) for each in behind if each != door for far in self._sides(each)
            ]
        for near_side, far_side in pairs:
            for near in near_side:
                far = min(far_side, key=lambda spot: math.dist(spot, near))
                if self._is_dug(box) or self._fits(near, far):
                    yield Passage(door, near, far)

    def _sides(self, door: int) -> list[list[Inner]]:
        return sides_of(self._queries.mesh, self._blockers[door], self._baked.size.radius)

    def _fits(self, near: Inner, far: Inner) -> bool:
        """Whether the body could get from one to the other if there were no doors."""
        _, length, complete = self._baked.queries().trip(near, far, EVEN, False)
        return complete and length <= _WINDING * math.dist(near, far)


class _Step(NamedTuple):
    """A walk from a point to a passage, or with None to the goal, and the way that led to it."""

    bound: float
    serial: int
    spent: float  # with the walk's own length, once it is measured
    measured: bool
    start: Inner
    passage: Passage | None
    island: int  # beyond the passage
    before: tuple[Passage, ...]


class _Search:
    """Lazy A*: a step is queued at its straight length, and again at its true one."""

    def __init__(
        self,
        doorways: Doorways,
        goal: Inner,
        island: int,
        prices: Prices,
        limit: float,
    ) -> None:
        self._doorways, self._prices, self._limit = doorways, prices, limit
        self._tolls = doorways.tolls(island, prices)
        self._goal, self._island = goal, island
        self._queue: list[_Step] = []
        self._passed: set[Passage] = set()
        self._serials = itertools.count()

    @property
    def tries_a_door(self) -> bool:
        return any(step.passage for step in self._queue)

    def branch(self, start: Inner, island: int, spent: float, before: tuple[Passage, ...]) -> None:
        """Queue every step from a point."""
        if island == self._island:
            bound = spent + math.dist(start, self._goal)
            self._push(_Step(bound, next(self._serials), spent, False, start, None, NONE, before))
        for passage, beyond in self._doorways.exits(island).items():
            if passage not in self._passed and not (before and before[-1].door == passage.door):
                door, near, far = passage
                price = self._prices.of(door) if before or door != self._prices.free else 0.0
                cost = spent + price + math.dist(near, far)
                onward = math.dist(far, self._goal) + self._tolls.get(beyond, math.inf)
                bound = cost + math.dist(start, near) + onward
                serial = next(self._serials)
                self._push(_Step(bound, serial, cost, False, start, passage, beyond, before))

    def run(self, measure: Callable[[Inner, Inner, bool], float]) -> list[Passage]:
        while self._queue:
            step = heapq.heappop(self._queue)
            if (passage := step.passage) in self._passed:
                continue
            if not step.measured:
                end = passage.near if passage else self._goal
                walk = measure(step.start, end, bool(passage and step.before))
                bound = step.bound + walk - math.dist(step.start, end)
                self._push(_Step(bound, step.serial, step.spent + walk, True, *step[4:]))
            elif passage is None:
                return list(step.before)
            else:
                self._passed.add(passage)
                self.branch(passage.far, step.island, step.spent, (*step.before, passage))
        return []

    def _push(self, step: _Step) -> None:
        if step.bound < self._limit:
            heapq.heappush(self._queue, step)
