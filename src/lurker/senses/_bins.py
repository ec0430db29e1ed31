"""A coarse grid over some of the bodies, so that a scan looks only at those nearby.

It sorts as the crowd's spatial hash does, but its bins stretch to cover the bodies. A scan reaches
tens of metres, and would visit hundreds of the hash's small cells to find a single player.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Ints, Table, helper, inline
from lurker.geometry._neighbours import sort_by_cell
from lurker.navigation.crowd import Agent

_BODIES_IN_A_BIN = 2.0


class Bins(NamedTuple):
    """``members`` are the slots to sort; bin b is ``binned[starts[b]:starts[b + 1]]``."""

    members: Ints
    binned: Ints
    starts: Ints
    places: Ints  # of each member in ``binned``


class Spread(NamedTuple):
    """Where the bins lie, and the widest body in them."""

    x: float
    y: float
    size: float
    side: int
    widest: float


def bins_for(members: Ints) -> Bins:
    """Room to sort these slots."""
    starts = np.zeros(len(members) + 2, np.int32)
    return Bins(members, np.zeros_like(members), starts, np.zeros_like(members))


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

    for index, slot in enumerate(bins.members):
        bins.places[index] = _bin_of(spread, agents[slot])
    sort_by_cell(bins.starts[: side * side + 1], bins.places)
    for index, slot in enumerate(bins.members):
        bins.binned[bins.places[index]] = slot
    return spread


@inline
def in_row(bins: Bins, spread: Spread, row: int, left: float, right: float) -> tuple[int, int]:
    """The stretch of ``binned`` for one row of bins, from x = ``left`` to ``right``."""
    first = bins.starts[row * spread.side + line_of(spread, left - spread.x)]
    end = bins.starts[row * spread.side + line_of(spread, right - spread.x) + 1]
    return first, end
