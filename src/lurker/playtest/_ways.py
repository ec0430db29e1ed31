"""The cheapest way over spots, when some cost more than others."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats, Floats2, Longs, helper, inline, kernel, prepare, table
from lurker.navigation._frontier import CLOSED, Node, Search, Slot, close_best, new_stamp, promote
from lurker.navigation._mesh import NONE
from lurker.playtest._spots import Graph, Indices, Spots


class _Ends(NamedTuple):
    start: int
    goal: int


class Ways:
    """For one thread at a time."""

    def __init__(self, spots: Spots) -> None:
        prepare(_find)
        self._graph = spots.graph
        self._search = Search(table(Node, len(spots)), table(Slot, len(spots) + 1))
        self._trail = np.zeros(len(spots), np.int64)

    def cheapest(self, start: int, goal: int, prices: Floats) -> Indices:
        """The spots from start to goal, or none. A price is for a metre, and is 1 or more."""
        count = _find(self._graph, self._search, _Ends(start, goal), prices, self._trail)
        return self._trail[:count][::-1].copy()


@inline
def _apart(feet: Floats2, a: int, b: int) -> float:
    x, y = feet[a, 0] - feet[b, 0], feet[a, 1] - feet[b, 1]
    return math.sqrt(x * x + y * y)


@helper
def _trace_back(search: Search, spot: int, trail: Longs) -> int:
    count = 0
    while spot != NONE:
        trail[count], spot = spot, search.nodes[spot].parent
        count += 1
    return count


@kernel
def _find(graph: Graph, search: Search, ends: _Ends, prices: Floats, trail: Longs) -> int:
    """A*. Writes the way backwards, and returns how many spots it has."""
    stamp, size, first = new_stamp(search), 1, search.nodes[ends.start]
    first.stamp, first.cost, first.parent = stamp, 0.0, NONE
    promote(search, 1, ends.start, 0.0)
    while size:
        spot = search.heap[1].node
        if spot == ends.goal:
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
            promote(search, node.place, other, cost + _apart(graph.feet, other, ends.goal))
    return 0
