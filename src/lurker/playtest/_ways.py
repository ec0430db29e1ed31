"""A* and Dijkstra over spots, with a price for each."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Floats, Longs, helper, kernel, prepare, table
from lurker.navigation._mesh import NONE
from lurker.navigation._open_list import CLOSED, Node, Search, Slot, close_best, new_stamp, promote
from lurker.playtest._spots import Graph, Indices, Spots

_NUDGE = 1e-3


class _Quest(NamedTuple):
    """It ends at ``goal``, or at any spot with no more than ``enough`` remaining."""

    start: int
    goal: int
    remaining: Floats
    enough: float


class Ways:
    """Searches, for one thread at a time. A price is the cost of a metre, and is 1 or more."""

    def __init__(self, spots: Spots) -> None:
        prepare(_find)
        self._spots, self._unknown = spots, np.zeros(len(spots))
        self._search = Search(table(Node, len(spots)), table(Slot, len(spots) + 1))
        self._trail = np.zeros(len(spots), np.int64)

    def cheapest(self, start: int, goal: int, prices: Floats) -> Indices:
        """The spots from start to goal, or none."""
        return self._found(_Quest(start, goal, self._unknown, -1.0), prices)

    def onward(self, start: int, remaining: Floats, metres: float, prices: Floats) -> Indices:
        """The cheapest way to get some metres nearer a goal, given its `distances`."""
        return self._found(
            _Quest(start, NONE, remaining, max(remaining[start] - metres, 0.0)), prices
        )

    def out_of(self, start: int, unwanted: Bools, prices: Floats) -> Indices:
        """The cheapest way out of a set of spots."""
        return self._found(_Quest(start, NONE, np.where(unwanted, _NUDGE, 0.0), 0.0), prices)

    def distances(self, spot: int) -> Floats:
        """The walk from each spot to one, or infinity."""
        backwards, quest = (
            self._spots.graph_of(self._spots.pairs[::-1]),
            _Quest(spot, NONE, self._unknown, -1.0),
        )
        _find(backwards, self._search, quest, self._unknown + 1.0, self._trail)
        nodes = self._search.nodes
        return np.where(nodes["stamp"] == nodes["stamp"][spot], nodes["cost"], np.inf)

    def _found(self, quest: _Quest, prices: Floats) -> Indices:
        count = _find(self._spots.graph, self._search, quest, prices, self._trail)
        return self._trail[:count][::-1].copy()


@helper
def _trace_back(search: Search, spot: int, trail: Longs) -> int:
    count = 0
    while spot != NONE:
        trail[count], spot = spot, search.nodes[spot].parent
        count += 1
    return count


@kernel
def _find(graph: Graph, search: Search, quest: _Quest, prices: Floats, trail: Longs) -> int:
    """A*. Writes the way backwards, and returns how many spots it has."""
    stamp, size, first = new_stamp(search), 1, search.nodes[quest.start]
    first.stamp, first.cost, first.parent = stamp, 0.0, NONE
    promote(search, 1, quest.start, 0.0)
    while size:
        spot = search.heap[1].node
        if spot == quest.goal or quest.remaining[spot] <= quest.enough:
            return _trace_back(search, spot, trail)
        close_best(search, size)
        size -= 1
        for way in range(graph.firsts[spot], graph.firsts[spot + 1]):
            other = graph.ends[way]
            node = search.nodes[other]
            cost = search.nodes[spot].cost + graph.lengths[way] * (prices[spot] + prices[other]) / 2
            if node.stamp != stamp:
                size += 1
                node.stamp, node.place = stamp, size
            elif node.place == CLOSED or cost >= node.cost:
                continue
            node.cost, node.parent = cost, spot
            promote(search, node.place, other, cost + quest.remaining[other])
    return 0
