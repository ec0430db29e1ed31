"""One world's graph for one kind of body: its scratch, what has been learnt of it, and queries."""

from __future__ import annotations

import math
import random
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2, Ints, Table, kernel, table
from lurker.navigation._heap import new_heap
from lurker.navigation.platforms._arcs import LONGEST_FLIGHT, MOUNT, Conditions, Link, rehearse
from lurker.navigation.platforms._graph import Graph, Network
from lurker.navigation.platforms._ground import FLOOR, NOWHERE, RUNGS, STATION, Spot
from lurker.navigation.platforms._movers import Mover
from lurker.navigation.platforms._search import (
    ABOVE,
    BESIDE,
    Search,
    Traveller,
    Visit,
    find_spot,
    plan_trip,
)
from lurker.navigation.platforms._state import Usage

Pair = tuple[float, float]

_TICKS_A_POINT = 4  # of an arc as it is drawn


class Found(NamedTuple):
    """The place that stands for a point, how the point lies to it, and its x and z."""

    spot: Spot
    how: int
    point: Pair

    @property
    def exact(self) -> bool:
        """Whether to be there is to have got to the point."""
        return self.how <= ABOVE or self.how == BESIDE


@kernel
def trace_arc(net: Network, arcs: Table[Link], movers: Table[Mover], trail: Floats2) -> int:
    """Write where the first arc is at each tick, and return for how many."""
    given = Conditions(net.bodies[0].tick, 0.0, 0.0, 1.0, 0.0, 0.0)
    return rehearse(net.ground.space, net.bodies[0], arcs[0], movers, given, trail).steps


class Course:
    """A graph in use.

    Attributes:
        slots: The bodies that move on it.
        usage: A row for each link.
    """

    def __init__(self, graph: Graph) -> None:
        self.slots: set[int] = set()
        self._members: Ints | None = None
        self._trail = np.zeros((int(LONGEST_FLIGHT / graph.body.tick), 2))
        self.adopt(graph)

    def adopt(self, graph: Graph) -> None:
        """Go over to another graph, of which nothing is known yet."""
        self.graph, self.network = graph, graph.network
        ground, links, nodes, _ = graph.network
        self.usage = table(Usage, len(links))
        heap = new_heap(2 * len(links) + 3 * len(nodes) + 2)
        self.search = Search(
            table(Visit, len(nodes)), heap, np.zeros(len(ground.surfaces), np.int64)
        )
        self._route = np.zeros(len(links) + 1, np.int32)

    def enrol(self, slot: int, member: bool) -> None:
        """Add a body, or take one off."""
        (self.slots.add if member else self.slots.discard)(slot)
        self._members = None

    @property
    def members(self) -> Ints:
        """The slots, in order."""
        if self._members is None:
            self._members = np.array(sorted(self.slots), np.int32)
        return self._members

    def find(self, movers: Table[Mover], x: float, z: float) -> Found | None:
        """What a point is on, or else would fall on, or else is nearest to."""
        surface, at, how, x, z = find_spot(self.network, movers, x, z)
        return None if surface == NOWHERE else Found(Spot(surface, at), how, (x, z))

    def trip(
        self, who: Traveller, start: Spot, goal: Spot, point: Pair
    ) -> tuple[list[int], Spot, bool]:
        """The links from one place to another, where they end, and whether that is short of it."""
        count, surface, at, short = plan_trip(
            self.network, self.usage, self.search, who, start, goal, *point, self._route
        )
        return self._route[:count].tolist(), Spot(surface, at), short

    def is_ladder(self, surface: int) -> bool:
        """Whether a surface is a ladder."""
        return bool(self.network.ground.surfaces["kind"].item(surface) == RUNGS)

    def point(self, spot: Spot) -> Pair:
        """The x and z of a place."""
        surface = self.network.ground.surfaces[spot.surface : spot.surface + 1]
        at = min(max(spot.at, surface["low"][0]), surface["high"][0])
        if surface["kind"][0] == RUNGS:
            return float(surface["left"][0]), float(at)
        xs, zs = zip(*self.outline(spot.surface), strict=True)
        return float(at), float(np.interp(at, xs, zs))

    def outline(self, number: int) -> list[Pair]:
        """The corners of a surface, from its low end to its high end."""
        ground = self.network.ground
        kind, first, stop, left, low, high = ground.surfaces[
            ["kind", "first", "stop", "left", "low", "high"]
        ][number].tolist()
        if kind == RUNGS:
            return [(left, low), (left, high)]
        corners: list[Pair] = []
        for x, far_x, z, slope, *_ in ground.pieces[first:stop].tolist():
            corners += [(x, z), (far_x, z + slope * (far_x - x))]
        return corners

    def walk(self, surface: int, start: float, end: float) -> list[Pair]:
        """The bends of a surface between two places, and then the second."""
        line = self.outline(surface)
        bends = [
            p
            for before, p, after in zip(line, line[1:], line[2:], strict=False)
            if _bends(before, p, after)
        ]
        between = [point for point in bends if min(start, end) < point[0] < max(start, end)]
        return [*(between if start < end else reversed(between)), self.point(Spot(surface, end))]

    def arc(self, link: Table[Link]) -> list[Pair]:
        """Points along the one link of a table, after its take-off."""
        row = link.copy()
        if row["kind"][0] >= MOUNT:
            return [(float(row["aim"][0]), float(row["aim_z"][0]))]
        deck = table(Mover, int(row["mover"][0] >= 0))
        if len(deck):
            surface = self.network.ground.surfaces[int(row["target"][0]) :][:1]
            deck["x"][:], deck["z"][:], row["mover"][:] = row["anchor"], row["aim_z"], 0
            deck["half"][:] = (surface["high"] - surface["low"]).sum() / 2
        return self.flown(row, deck)

    def flown(self, arc: Table[Link], movers: Table[Mover]) -> list[Pair]:
        """Points along the one arc of a table, as it goes among these platforms."""
        steps = trace_arc(self.network, arc, movers, self._trail)
        return [(x, z) for x, z in self._trail[:steps][::-_TICKS_A_POINT][::-1].tolist()]

    def way(self, start: Spot, links: list[int], end: Spot | None) -> list[Pair]:
        """The corners and arcs of a route, after its start."""
        points: list[Pair] = []
        table_, (surface, at) = self.network.links, start
        for number in links:
            row = table_[number : number + 1]
            source, take_off = int(row["source"][0]), float(row["start"][0])
            points += self.walk(source, at if source == surface else take_off, take_off) + self.arc(
                row
            )
            surface, at = int(row["target"][0]), float(row["land"][0])
        if end is not None:
            points += self.walk(end.surface, at if end.surface == surface else end.at, end.at)
        return points

    def random_point(
        self, start: int, centre: Pair, least: float, most: float, seed: int
    ) -> Pair | None:
        """A place on a floor that has a way there and back from a surface, even by length."""
        ground, (x, z) = self.network.ground, centre
        owners = ground.surfaces[ground.pieces["surface"]]
        usable = (owners["group"] == ground.surfaces["group"][start]) & (owners["kind"] == FLOOR)
        pieces, owners = ground.pieces[usable], owners[usable]
        low = np.maximum(pieces["left"], owners["rest_low"])
        high = np.minimum(pieces["right"], owners["rest_high"])
        rise = (
            pieces["z"]
            + pieces["slope"] * (np.clip(x, pieces["left"], pieces["right"]) - pieces["left"])
            - z
        )
        near, far = (np.sqrt(np.maximum(way * way - rise * rise, 0.0)) for way in (least, most))
        starts = np.append(np.maximum(low, x - far), np.maximum(low, x + near))
        lengths = np.append(np.minimum(high, x - near), np.minimum(high, x + far)) - starts
        totals = np.cumsum(np.maximum(lengths, 0.0))
        if not len(totals) or totals[-1] <= 0.0:
            return None
        drawn = random.Random(seed).random() * totals[-1]
        row = min(int(np.searchsorted(totals, drawn, "right")), len(totals) - 1)
        at = starts[row] + lengths[row] - (totals[row] - drawn)
        return self.point(Spot(int(pieces["surface"][row % len(pieces)]), at))

    def ends(self, number: int, movers: Table[Mover]) -> tuple[Pair, Pair]:
        """The furthest that a body stands firmly each way along a surface."""
        surface = self.network.ground.surfaces[number : number + 1]
        a, b = (
            self.point(Spot(number, float(surface[name][0]))) for name in ("rest_low", "rest_high")
        )
        if surface["kind"][0] != STATION:
            return a, b
        x, z = movers[["x", "z"]][int(surface["mover"][0])].tolist()
        shift = x - float(surface["anchor"][0])
        return (a[0] + shift, z), (b[0] + shift, z)


def _bends(a: Pair, b: Pair, c: Pair) -> bool:
    turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
    return (
        abs(turn) > 1e-9
        or (math.dist(a, b) < 1e-4 and abs(c[1] - b[1]) > 1e-4)
        or (math.dist(b, c) < 1e-4 and abs(b[1] - a[1]) > 1e-4)
    )
