"""Routes by way of shut doors: A* over a graph whose nodes are the sides of the doors.

The doors stay carved out of the mesh, so nothing can be pushed through one. An edge of the graph is
a walk on that mesh, and is measured only when the search comes to rely on it.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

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


class _Exit(NamedTuple):
    """A passage as a search reads it. ``number`` stands for it until the next edit."""

    number: int
    door: int
    near: Inner
    far: Inner
    across: float
    beyond: int


class Doorways:
    """The shut doors of one dynamic mesh. Nothing is worked out until somebody asks.

    Args:
        is_dug: Whether the ground in a box may differ from the bake's.

    Attributes:
        work: How many doors all searches have tried going through, for keeping to a budget.
    """

    def __init__(
        self,
        baked: BakedMesh,
        queries: Queries,
        blockers: Mapping[int, Blocker],
        is_dug: Callable[[Box], bool],
    ) -> None:
        self._baked, self._queries, self._blockers, self._is_dug = baked, queries, blockers, is_dug
        self.work = 0
        self._boxes: dict[int, Box] = {}
        self._passages: dict[int, list[Passage]] = {}
        self._exits: dict[int, dict[Passage, int]] | None = None
        self._rows: dict[int, list[_Exit]] = {}
        self._footings: dict[Passage, Sequence[int]] = {}  # its ends' polygons, and their marks
        self._walks: dict[bytes, dict[tuple[int, int], float]] = {}
        self._beyond: dict[tuple[int, int], set[int]] = {}
        self._tolls: dict[tuple[int, Hashable], dict[int, float]] = {}
        self._prices: dict[Hashable, dict[int, float]] = {}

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
        self._prices = {}
        for door in [each for each in self._passages if meets(self._boxes[each], edited)]:
            del self._passages[door]

    def survey(self) -> None:
        """Find the ways through the doors that are new or changed, at a millisecond or so each."""
        for door in self._boxes.keys() - self._passages.keys():
            self._passages[door] = list(self._find_passages(door))

    def exits(self, island: int) -> Mapping[Passage, int]:
        """The passages that start on an island, and the island that each leads to."""
        return self._joined().get(island, {})

    def island_at(self, point: Inner) -> int:
        """The island under a point of the mesh, or NONE."""
        found = self._queries.nearest(point, _ON_THE_MESH)
        return NONE if found is None else int(self._queries.mesh.polygons["island"][found[0]])

    def islands_from(self, island: int, shunned: int = NONE) -> set[int]:
        """Those that doors join to an island, by ways that keep off ``shunned``."""
        if (found := self._beyond.get((island, shunned))) is None:
            found, waiting = set(), [island]
            while waiting:
                if (each := waiting.pop()) not in found and each != shunned:
                    found.add(each)
                    waiting += self.exits(each).values()
            self._beyond[island, shunned] = found
        return found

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
        if prices.key not in self._prices:
            self._prices[prices.key] = {door: prices.of(door) for door in self._boxes}
        price = self._prices[prices.key]
        if (aim, prices.key) not in self._tolls:
            self._tolls[aim, prices.key] = self._tolls_to(aim, price)
        search = _Search(self._rows, last.point, aim, price, self._tolls[aim, prices.key], limit)
        if not search.begin(first[1], home, prices.free):
            return []

        def measure(a: Inner, b: Inner) -> float:
            _, length, complete = self._queries.trip(a, b, costs, False)
            return length if complete else math.inf

        way = search.run(measure, self._walks.setdefault(costs.tobytes(), {}))
        self.work += len(search.passed)
        return way

    def _tolls_to(self, aim: int, price: Mapping[int, float]) -> dict[int, float]:
        """For each island, the least that doors add to a way to ``aim``: Dijkstra's algorithm."""
        tolls: dict[int, float] = {}
        waiting = [(0.0, aim)]
        while waiting:
            toll, island = heapq.heappop(waiting)
            if island not in tolls:
                tolls[island] = toll
                for _, door, _, _, _, beyond in self._rows.get(island, ()):
                    if beyond not in tolls:
                        heapq.heappush(waiting, (toll + price[door], beyond))
        return tolls

    def _joined(self) -> dict[int, dict[Passage, int]]:
        """Work out which islands the passages join, unless that is known."""
        if self._exits is not None:
            return self._exits
        self._exits, self._rows = {}, {}
        self.survey()
        passages = [each for door in sorted(self._boxes) for each in self._passages[door]]
        for number, (passage, (near, far)) in enumerate(
            zip(passages, self._islands_of(passages), strict=True)
        ):
            if near != NONE and far != NONE:
                self._exits.setdefault(near, {})[passage] = far
                row = _Exit(number, *passage, math.dist(passage.near, passage.far), far)
                self._rows.setdefault(near, []).append(row)
        return self._exits

    def _islands_of(self, passages: list[Passage]) -> list[list[int]]:
        """Those of each one's ends, whose polygons are looked for again only if they have gone."""
        polygons, unknown = self._queries.mesh.polygons, (NONE, NONE, 0, 0)
        known = np.array([self._footings.get(it, unknown) for it in passages], np.int64)
        rows, marks = np.hsplit(known.reshape(-1, 4), 2)
        rows[rows >= len(polygons)] = NONE
        gone = (rows == NONE) | (polygons["count"][rows] == 0) | (polygons["mark"][rows] != marks)
        for number, end in np.argwhere(gone).tolist():
            passage = passages[number]
            found = self._queries.nearest(passage.far if end else passage.near, _ON_THE_MESH)
            rows[number, end] = NONE if found is None else found[0]
        footings = np.hstack([rows, polygons["mark"][rows]]).tolist()
        self._footings = dict(zip(passages, footings, strict=True))
        islands: list[list[int]] = np.where(rows == NONE, NONE, polygons["island"][rows]).tolist()
        return islands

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


# A walk to an exit, or with None to the goal: its bound, its serial number, whether it has been
# measured, the cost so far, the exit, and the exits that led to it.
_Step = tuple[float, int, bool, float, _Exit | None, tuple[_Exit, ...]]


class _Search:
    """Lazy A*: a step is queued at its straight length, and again at its true one."""

    def __init__(
        self,
        exits: Mapping[int, list[_Exit]],
        goal: Inner,
        island: int,
        price: Mapping[int, float],
        tolls: Mapping[int, float],
        limit: float,
    ) -> None:
        self._exits, self._price, self._tolls, self._limit = exits, price, tolls, limit
        self._start = self._goal = goal
        self._island = island
        self._queue: list[_Step] = []
        self.passed: set[int] = set()
        self._serials = itertools.count()

    def begin(self, start: Inner, island: int, free: int) -> bool:
        """Queue the first steps, and say whether any is to a door."""
        self._start = start
        self._branch(start, island, 0.0, (), free)
        return any(step[4] for step in self._queue)

    def run(
        self, measure: Callable[[Inner, Inner], float], walks: dict[tuple[int, int], float]
    ) -> list[Passage]:
        """The best way. ``walks`` keeps the lengths from one exit to another."""
        queue = self._queue
        while queue:
            bound, serial, measured, spent, exit, before = heapq.heappop(queue)
            if exit and exit.number in self.passed:
                continue
            if not measured:
                start = before[-1].far if before else self._start
                end = exit.near if exit else self._goal
                if not (exit and before):
                    walk = measure(start, end)
                elif (key := (before[-1].number, exit.number)) in walks:
                    walk = walks[key]
                else:
                    walk = walks[key] = measure(start, end)
                if (bound := bound + walk - math.dist(start, end)) < self._limit:
                    heapq.heappush(queue, (bound, serial, True, spent + walk, exit, before))
            elif exit is None:
                return [Passage(each.door, each.near, each.far) for each in before]
            else:
                self.passed.add(exit.number)
                self._branch(exit.far, exit.beyond, spent, (*before, exit), NONE)
        return []

    def _branch(
        self, start: Inner, island: int, spent: float, before: tuple[_Exit, ...], free: int
    ) -> None:
        """Queue every step from a point."""
        queue, serials, passed, limit = self._queue, self._serials, self.passed, self._limit
        goal, price, tolls, dist = self._goal, self._price, self._tolls, math.dist
        if island == self._island and (bound := spent + dist(start, goal)) < limit:
            heapq.heappush(queue, (bound, next(serials), False, spent, None, before))
        came_by = before[-1].door if before else NONE
        for exit in self._exits.get(island, ()):
            number, door, near, far, across, beyond = exit
            if number not in passed and door != came_by:
                cost = spent + (0.0 if door == free else price[door]) + across
                onward = dist(far, goal) + tolls.get(beyond, math.inf)
                if (bound := cost + dist(start, near) + onward) < limit:
                    heapq.heappush(queue, (bound, next(serials), False, cost, exit, before))
