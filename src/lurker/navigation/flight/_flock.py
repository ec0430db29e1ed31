"""The flock: who flies in which airspace, and its tick."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Columns, Ints, grown, table, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._neighbours import new_neighbours
from lurker.navigation.crowd import Crowd, Signal
from lurker.navigation.crowd._state import LOST, NO_ORDER, NO_REQUEST
from lurker.navigation.flight._advance import advance_fliers
from lurker.navigation.flight._airspace import QUERY_KERNELS, Airspace, Flight, Wings
from lurker.navigation.flight._avoidance import sort_traffic
from lurker.navigation.flight._routes import destination_of, review_routes
from lurker.navigation.flight._state import NEIGHBOURS, NOBODY, ROUTE, Beat, Flier, Swarm, Traffic

KERNELS = (advance_fliers, review_routes, destination_of, sort_traffic, *QUERY_KERNELS)

_LOOK_SECONDS = 0.1
# Searching, in nodes expanded: about a twentieth of one core. A plan is never cut short, but one
# that overspends is paid for in the ticks that follow.
_WORK_A_SECOND = 180_000
_WORK_OF_A_CALL = 100
_FALLING, _SINKING = 30.0, 0.5  # metres a second, for a corpse in the air and in water
_FROM_PROFILE = ("mask", "height")
_MOTION = ("drive", "dodge", "kick")

Arrays = dict[str, NDArray[Any]]


class Flock:
    """A world's fliers, each known by its slot in the crowd, which keeps its pose and its order.

    A tick repairs routes where that is cheap, plans the most urgent of the rest, and moves each
    flier in turn.
    """

    def __init__(self, crowd: Crowd, tick_seconds: float) -> None:
        self._crowd, self._seconds = crowd, tick_seconds
        self._period = max(round(_LOOK_SECONDS / tick_seconds), 1)
        self._homes: dict[int, tuple[Airspace, Wings]] = {}
        self._groups: dict[Airspace, Ints] | None = None
        self._debt = 0
        bodies = crowd.bodies
        self._swarm = Swarm(
            bodies.agents[:0],
            bodies.walkers[:0],
            bodies.asks[:0],
            table(Flier, 0),
            np.zeros((0, ROUTE, 3)),
            np.zeros((0, NEIGHBOURS), np.int32),
            np.zeros(0, np.uint8),
        )
        self.reserve()

    def __contains__(self, slot: int) -> bool:
        return slot in self._homes

    def reserve(self) -> None:
        """Catch up with the crowd's tables, after they have grown."""
        bodies = self._crowd.bodies
        if bodies.agents is self._swarm.agents:
            return
        slots = len(bodies.agents)
        own: list[Any] = [grown(rows, slots) for rows in self._swarm[3:]]
        self._swarm = Swarm(bodies.agents, bodies.walkers, bodies.asks, *own)
        self._agent, self._flier = Columns(bodies.agents), Columns(self._swarm.fliers)
        self._places = np.zeros(slots, np.int32)
        found, gaps = np.zeros(slots + 1, np.int32), np.zeros(NEIGHBOURS + 1)
        self._traffic = Traffic(new_neighbours(slots), self._places.copy(), found, gaps)

    def add(self, slot: int, airspace: Airspace, wings: Wings, swims: bool) -> None:
        """Take a body on, or change how it flies. It keeps its order and its velocity."""
        agent, flier = self._agent, self._flier
        if slot not in self._homes:
            self._swarm.neighbours[slot] = NOBODY
            flier.drive_x[slot], flier.drive_y[slot] = agent.vx[slot], agent.vy[slot]
        self._homes[slot], self._groups = (airspace, wings), None
        flier.mask[slot], flier.height[slot] = wings.hull.mask, wings.height
        flier.sink[slot] = _SINKING if swims else _FALLING
        self._reroute(slot)

    def remove(self, slot: int) -> None:
        """Let a body go."""
        if self._homes.pop(slot, None):
            self._groups = None
            self._swarm.fliers[slot : slot + 1].view(np.uint8).fill(0)
            self._debt *= bool(self._homes)  # With no fliers, nothing is saved.

    def forget(self, slot: int) -> None:
        """Strike a body that leaves the world from every flier's list of neighbours."""
        near = self._swarm.neighbours
        for row in np.flatnonzero((near == slot).any(axis=1)).tolist():
            near[row] = [*near[row][near[row] != slot], *[NOBODY] * NEIGHBOURS][:NEIGHBOURS]

    def halt(self, slot: int) -> None:
        """Bring a flier that has been put somewhere else to a standstill. It keeps its order."""
        for name in _MOTION:
            for axis in "xyz":
                getattr(self._flier, f"{name}_{axis}")[slot] = 0.0
        self._flier.stall[slot] = 0.0
        self._swarm.neighbours[slot] = NOBODY
        self._reroute(slot)

    def take_off(self, slot: int) -> None:
        """Have a flier that is on the floor rise to its preferred height, if it has no order."""
        if slot not in self._homes:
            return
        (airspace, wings), feet = self._homes[slot], self._feet(slot)
        if wings.height and (centre := airspace.settle(wings, feet, feet, wings.height)):
            self._flier.take_off[slot] = max(wings.feet(centre)[2] - feet[2], 0.0)

    def displace(self, slot: int) -> None:
        """Note that the game's own physics has moved a flier."""
        self._flier.free[slot] = 0.0

    def push(self, slot: int, velocity: Inner) -> None:
        """Knock a flier back. It travels as far as the velocity would take it in 0.25 s."""
        for axis, part in zip("xyz", velocity, strict=True):
            getattr(self._flier, f"kick_{axis}")[slot] += part

    def hover(self, slot: int, ticks: int) -> None:
        """Have a flier wait where it is. It keeps its order."""
        self._flier.waits[slot] = ticks

    def door_ahead(self, slot: int, reach: float) -> int | None:
        """The key of a shut door that lies within some metres along a flier's route."""
        flier = self._flier
        if slot not in self._homes or flier.resting[slot]:
            return None
        (airspace, wings), (x, y, z) = self._homes[slot], self._feet(slot)
        ahead = self._swarm.routes[slot, flier.next[slot] : flier.count[slot]].tolist()
        return airspace.first_door(wings, [(x, y, z + wings.waist), *ahead], reach)

    def note_change(self) -> None:
        """Have routes checked, since a door or an obstacle has changed."""
        fliers = self._swarm.fliers
        fliers["outdated"][:], fliers["free"][:] = fliers["mask"] != 0, 0.0

    def tick(self, tick: int) -> list[tuple[int, Signal]]:
        """Move every flier. Returns each signal with its slot, in the order of slots."""
        swarm, raised, asking = self._swarm, 0, 0
        beats = [
            (airspace.solids, members, Beat(tick, self._seconds, self._period, airspace.floor))
            for airspace, members in self._members().items()
        ]
        for solids, members, beat in beats:
            asking += unchecked(review_routes)(solids, swarm, members, beat)
        self._debt = max(self._debt - math.ceil(_WORK_A_SECOND * self._seconds), 0)
        if asking:
            self._plan_routes(np.concatenate([members for _, members, _ in beats]), tick)
        unchecked(sort_traffic)(swarm, self._traffic, self._places)
        for solids, members, beat in beats:
            raised += unchecked(advance_fliers)(solids, swarm, self._traffic, members, beat)
        if not raised:
            return []
        slots = swarm.signals.nonzero()[0]
        signals = [*zip(slots.tolist(), map(Signal, swarm.signals[slots].tolist()), strict=True)]
        swarm.signals[slots] = 0
        return signals

    def way(self, slot: int) -> tuple[list[Inner], bool]:
        """The points ahead of a flier's feet, and whether they get to its goal."""
        flier, wings = self._flier, self._homes[slot][1]
        if self._swarm.walkers["order"][slot] == NO_ORDER:
            return [], True
        if self._swarm.asks[slot] >= LOST or not flier.whole[slot]:
            flight = self._plan(slot)
            return [*map(wings.feet, flight.centres[1:].tolist())], flight.complete
        stop = flier.next[slot] if flier.resting[slot] else flier.count[slot]
        centres = self._swarm.routes[slot, flier.next[slot] : stop]
        return [*map(wings.feet, centres.tolist())], flier.complete[slot]

    def to_data(self) -> tuple[int, Arrays]:
        """What planning owes, and each flier's fields by name."""
        swarm, slots = self._swarm, np.array(sorted(self._homes), np.int32)
        arrays = {name: swarm.fliers[name][slots] for name in self._stored()}
        arrays["routes"] = swarm.routes[slots][np.arange(ROUTE) < arrays["count"][:, None]]
        return self._debt, arrays | {"slots": slots, "neighbours": swarm.neighbours[slots]}

    def restore(self, debt: int, arrays: Arrays) -> None:
        """Take up saved state, once every flier has been added again."""
        swarm, slots, count = self._swarm, arrays["slots"], arrays["count"]
        near = arrays["neighbours"]
        routed = (arrays["next"] >= 0) & (arrays["next"] < count) & (count <= ROUTE)
        known = (near >= NOBODY) & (near < len(swarm.fliers))
        if slots.tolist() != sorted(self._homes) or not (
            all(routed | (count == 0)) and known.all()
        ):
            raise ValueError("its fliers do not match its bodies")
        for name in self._stored():
            swarm.fliers[name][slots] = arrays[name]
        rows, places = (np.arange(ROUTE) < count[:, None]).nonzero()
        swarm.routes[slots[rows], places], swarm.neighbours[slots] = arrays["routes"], near
        self._debt = int(debt)

    def _stored(self) -> list[str]:
        return [name for name in self._swarm.fliers.dtype.names if name not in _FROM_PROFILE]

    def _members(self) -> dict[Airspace, Ints]:
        """Each airspace's slots, in an order that the history of the world has no part in."""
        if self._groups is None:
            groups: dict[Airspace, list[int]] = {}
            for slot in sorted(self._homes):
                groups.setdefault(self._homes[slot][0], []).append(slot)
            self._groups = {home: np.array(slots, np.int32) for home, slots in groups.items()}
        return self._groups

    def _feet(self, slot: int) -> Inner:
        return self._agent.x[slot], self._agent.y[slot], self._agent.z[slot]

    def _reroute(self, slot: int) -> None:
        flier, asks = self._flier, self._swarm.asks
        flier.count[slot], flier.free[slot], flier.take_off[slot] = 0, 0.0, 0.0
        if self._swarm.walkers["order"][slot] != NO_ORDER:
            asks[slot] = max(asks[slot], LOST)

    def _plan(self, slot: int) -> Flight:
        airspace, wings = self._homes[slot]
        goal, fits = unchecked(destination_of)(airspace.solids, self._swarm, slot)
        return airspace.plan_to(wings, self._feet(slot), goal, fits, smooth=True)

    def _plan_routes(self, members: Ints, tick: int) -> None:
        """Plan for the lost first, and among equals for whoever has gone longest without."""
        swarm, agent, flier = self._swarm, self._agent, self._flier
        slots = members[swarm.asks[members] != NO_REQUEST]
        order = np.lexsort((slots, swarm.fliers["planned"][slots], swarm.asks[slots] < LOST))
        for slot in slots[order].tolist():
            if self._debt >= _WORK_A_SECOND * self._seconds:
                return
            centres, complete, work = self._plan(slot)
            self._debt += work + _WORK_OF_A_CALL
            route = centres[min(len(centres) - 1, 1) :][:ROUTE]
            swarm.routes[slot, : len(route)], swarm.asks[slot] = route, NO_REQUEST
            flier.count[slot], flier.next[slot], flier.planned[slot] = len(route), 0, tick
            flier.whole[slot], flier.complete[slot] = len(centres) <= ROUTE + 1, complete
            flier.outdated[slot], flier.drifted[slot] = False, 0.0
            flier.beyond[slot] = math.fsum(map(math.dist, (ends := route.tolist()), ends[1:]))
            flier.aimed_x[slot], flier.aimed_y[slot] = agent.goal_x[slot], agent.goal_y[slot]
            flier.aimed_z[slot] = agent.goal_z[slot]
