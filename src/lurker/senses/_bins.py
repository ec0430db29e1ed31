"""A coarse grid over some of the bodies, so that a scan looks only at those nearby."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Ints, Table, helper, inline
from lurker.navigation.crowd import Agent

_BODIES_IN_A_BIN = 2.0


class Bins(NamedTuple):
    """``members`` are the slots to sort; bin b is ``binned[starts[b]:starts[b + 1]]``."""

    members: Ints
    binned: Ints
    starts: Ints


class Spread(NamedTuple):
    """Where the bins lie, and the widest body in them."""

    x: float
    y: float
    size: float
    side: int
    widest: float


def bins_for(members: Ints) -> Bins:
    """Room to sort these slots."""
    return Bins(members, np.zeros_like(members), np.zeros(len(members) + 3, np.int32))


@inline
def line_of(spread: Spread, offset: float) -> int:
    """The row or column at an offset from the corner. Those outside get the nearest."""
    return int(min(max(offset / spread.size, 0.0), spread.side - 1.0))


@inline
def _bin_of(spread: Spread, agent: Agent) -> int:
    return line_of(spread, agent.y - spread.y) * spread.side + line_of(spread, agent.x - spread.x)


@helper
def fill(bins: Bins, agents: Table[Agent]) -> Spread:
    """Sort the members into bins, by counting."""
    left = bottom = math.inf
    right = top = -math.inf
    widest = 0.0
    for slot in bins.members:
        agent = agents[slot]
        left, right = min(left, agent.x), max(right, agent.x)
        bottom, top = min(bottom, agent.y), max(top, agent.y)
        widest = max(widest, agent.radius)
    side = max(int(math.sqrt(len(bins.members) / _BODIES_IN_A_BIN)), 1)
    spread = Spread(left, bottom, max(right - left, top - bottom, 1.0) / side, side, widest)

    starts = bins.starts
    for index in range(side * side + 2):
        starts[index] = 0
    for slot in bins.members:
        starts[_bin_of(spread, agents[slot]) + 2] += 1
    for index in range(side * side):
        starts[index + 2] += starts[index + 1]
    for slot in bins.members:
        index = _bin_of(spread, agents[slot]) + 1
        bins.binned[starts[index]] = slot
        starts[index] += 1
    return spread


@inline
def in_row(bins: Bins, spread: Spread, row: int, left: float, right: float) -> tuple[int, int]:
    """The stretch of ``binned`` for one row of bins, from x = ``left`` to ``right``."""
    first = bins.starts[row * spread.side + line_of(spread, left - spread.x)]
    end = bins.starts[row * spread.side + line_of(spread, right - spread.x) + 1]
    return first, end
