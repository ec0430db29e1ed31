"""Diversions: a body keeps its order and its goal, but its route ends somewhere else first.

Such a route counts as one that falls short, so the kernels need know nothing of diversions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lurker._jit import Ints, Table
from lurker.geometry._frame import Inner
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import NONE
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    GO_TO,
    IMPROVE,
    LOST,
    NO_ORDER,
    NO_REQUEST,
    PARTIAL,
    Bodies,
    Walker,
)

_AXES = "xyz"
# Each such route costs Python some work, and every edit makes all of them worth a second look.
_REVIEWS_IN_A_TICK = 10


class NewRoutes(NamedTuple):
    """The bodies that have just been given routes on a mesh, and the tables that hold those."""

    mesh: DynamicMesh
    slots: Ints
    agents: Table[Agent]
    walkers: Table[Walker]

    @property
    def fall_short(self) -> np.typing.NDArray[np.bool_]:
        """Whether each route ends short of its goal."""
        return np.asarray(self.walkers["reach"][self.slots] >= PARTIAL)


class Diversion(NamedTuple):
    """Where a body's route is to end instead, and how near to that it must get."""

    slot: int
    to: Inner
    within: float


Diverter = Callable[[NewRoutes], Sequence[Diversion]]


def postponed(bodies: Bodies, asking: Ints, tick: int) -> Ints:
    """Of those with a usable route that falls short, the ones who must wait to have it reviewed."""
    if len(asking) <= _REVIEWS_IN_A_TICK:
        return asking[:0]
    walkers = bodies.walkers
    patient = (bodies.asks[asking] == IMPROVE) & (walkers["reach"][asking] >= PARTIAL)
    slots = asking[patient & walkers["whole"][asking]]
    if len(slots) <= _REVIEWS_IN_A_TICK:
        return asking[:0]
    # The turn sweeps along the slots, so that nobody always waits.
    first = slots.searchsorted(tick * _REVIEWS_IN_A_TICK % (int(slots[-1]) + 1))
    return np.concatenate([slots[first:], slots[:first]])[_REVIEWS_IN_A_TICK:]


def new_routes(mesh: DynamicMesh, bodies: Bodies, asked: Ints) -> NewRoutes:
    """Those of the bodies that asked for a route that now have it."""
    walkers = bodies.walkers
    served = (bodies.asks[asked] == NO_REQUEST) & (walkers["order"][asked] != NO_ORDER)
    served &= walkers["polygon"][asked] != NONE
    return NewRoutes(mesh, asked[served], bodies.agents, walkers)


def divert(bodies: Bodies, diversions: Sequence[Diversion], plan: Callable[[Ints], None]) -> None:
    """Have ``plan`` route some bodies as if they had other orders, and put their own back."""
    listed, places, within = zip(*diversions, strict=True)
    slots, agents, walkers = np.array(listed, np.int32), bodies.agents, bodies.walkers
    goals = [agents[f"goal_{axis}"][slots] for axis in _AXES]
    kept = {name: walkers[name][slots] for name in ("order", "within", "reach")}
    for axis, column in zip(_AXES, np.transpose(places), strict=True):
        agents[f"goal_{axis}"][slots] = column
    # A follower would make do with the flow field of any goal near by, such as its own.
    walkers["order"][slots], walkers["within"][slots], bodies.asks[slots] = GO_TO, within, LOST
    plan(slots)
    for axis, column in zip(_AXES, goals, strict=True):
        agents[f"goal_{axis}"][slots] = walkers[f"aimed_{axis}"][slots] = column
    walkers["order"][slots], walkers["within"][slots] = kept["order"], kept["within"]
    walkers["reach"][slots] = np.maximum(kept["reach"], PARTIAL)
