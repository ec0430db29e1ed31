"""The tables of a crowd, and the orders, knockback and stuns that are written into them."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Columns, grown, table
from lurker.geometry._frame import Inner
from lurker.navigation._mesh import AREAS, NONE
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    FOLLOW,
    GO_TO,
    IMPROVE,
    LOST,
    MOVING,
    NEW_ORDER,
    NO_DETOUR,
    NO_ORDER,
    NO_REQUEST,
    NO_STATUS,
    SLACK,
    TRAVELLING,
    WINDOW,
    Bodies,
    Walker,
)

_KEEPS_PLACE = 3.0  # seconds: longer than a blow takes, and short enough not to hold up a queue
_LEAST_GAP = (
    0.01  # metres between a follower and its leader, or contact would keep it from arriving
)
_LEAST_SLACK = 0.02  # metres; with none, a follower would set off at every rounding error


class Orders:
    """What can be told to a body. Nothing here searches or moves: the next tick does that."""

    def __init__(self, tick_seconds: float) -> None:
        self._seconds = tick_seconds
        self._leaders: set[int] = set()
        empty = np.zeros(0, np.uint8)
        corridors = np.zeros((0, WINDOW), np.int32)
        homes, costs = np.zeros(0, np.int32), np.zeros((0, AREAS))
        self._keep(Bodies(table(Agent, 0), table(Walker, 0), corridors, empty, empty, homes, costs))

    def _keep(self, bodies: Bodies) -> None:
        self._bodies, self.agents, self._asks = bodies, bodies.agents, bodies.asks.data
        self._agent, self._walker = Columns(bodies.agents), Columns(bodies.walkers)

    def _grow(self, slots: int) -> None:
        tables = {name: rows for name, rows in self._bodies._asdict().items() if name != "costs"}
        larger = {name: grown(rows, slots) for name, rows in tables.items()}
        self._keep(self._bodies._replace(**larger))

    def go_to(self, slot: int, goal: Inner, speed: float, within: float = 0.0) -> None:
        """Walk to a point. One signal says how it ended.

        A body that could not get there tries again whenever the mesh changes.
        """
        self._order(slot, GO_TO, goal, speed, within, NONE)
        self._asks[slot] = NEW_ORDER

    def skip_braking(self, slot: int) -> None:
        """Have the `go_to` just given end at full speed, ready for the next order."""
        self._walker.flows[slot] = True

    def follow(
        self, slot: int, goal: Inner, speed: float, within: float, leader: int = NONE
    ) -> None:
        """Keep within a distance of a goal that moves with ``leader``, or as others write it."""
        walker = self._walker
        if leader != NONE:
            self._leaders.add(leader)
            radius = self._agent.radius
            within = max(within, radius[slot] + radius[leader] + _LEAST_GAP)
        # One that has its place in a throng keeps it when it is told the same again.
        resumes = (
            walker.phase[slot] != TRAVELLING
            and walker.within[slot] == within
            and (walker.order[slot] == FOLLOW or walker.keeps_place[slot] > 0.0)
        )
        self._order(slot, FOLLOW, goal, speed, within, leader)
        self._asks[slot] = max(self._asks[slot], LOST) if resumes else NEW_ORDER

    def set_slack(self, slot: int, metres: float) -> None:
        """Have a follower that has arrived set off again before it is this much farther away."""
        self._walker.slack[slot] = SLACK if metres > SLACK else max(metres, _LEAST_SLACK)

    def _order(
        self, slot: int, order: int, goal: Inner, speed: float, within: float, leader: int
    ) -> None:
        agent, walker = self._agent, self._walker
        agent.goal_x[slot], agent.goal_y[slot], agent.goal_z[slot] = goal
        agent.status[slot], walker.order[slot], walker.leader[slot] = MOVING, order, leader
        walker.speed[slot], walker.within[slot] = speed, within
        walker.spin[slot] = walker.gaze_x[slot] = walker.gaze_y[slot] = 0.0
        walker.keeps_place[slot], walker.flows[slot] = 0.0, False

    def change_speed(self, slot: int, new_for_old: dict[float, float]) -> None:
        """Carry on with the present order at another speed, if its own is among these."""
        speeds = self._walker.speed
        speeds[slot] = new_for_old.get(speeds[slot], speeds[slot])

    def stop(self, slot: int) -> None:
        """Drop the order and brake. A follower keeps its place a while, as for a blow."""
        walker = self._walker
        if walker.order[slot] == FOLLOW:
            walker.keeps_place[slot] = _KEEPS_PLACE
        elif walker.keeps_place[slot] == 0.0:
            walker.phase[slot] = TRAVELLING
        self._agent.status[slot], self._asks[slot] = NO_STATUS, NO_REQUEST
        walker.order[slot], walker.leader[slot], walker.spin[slot] = NO_ORDER, NONE, 0.0
        walker.routed[slot], walker.detour[slot] = False, NO_DETOUR

    def ask_again(self, slot: int, *, urgently: bool) -> None:
        """Have a body with an order planned for again. ``urgently``, it cannot arrive till then."""
        if self._walker.order[slot] != NO_ORDER:
            self._asks[slot] = max(self._asks[slot], LOST if urgently else IMPROVE)

    def wants_route(self, slot: int) -> bool:
        """Whether a body is waiting for a route, and has none for its present order."""
        return bool(self._asks[slot] >= LOST)

    def resume(self, slot: int) -> None:
        """Have a body that has stopped short of its goal set off again."""
        if self._walker.order[slot] != NO_ORDER:
            self._walker.phase[slot], self._agent.status[slot] = TRAVELLING, MOVING

    def keep_moving(self, slot: int) -> None:
        """Have a body that has stopped short count as still on its way, until `resume`."""
        self._agent.status[slot] = MOVING

    def face(self, slot: int, x: float, y: float) -> None:
        """Turn to a direction whenever not walking, until the next walk is ordered."""
        walker = self._walker
        walker.gaze_x[slot], walker.gaze_y[slot], walker.spin[slot] = x, y, 0.0

    def spin(self, slot: int, radians_a_second: float) -> None:
        """Turn on the spot until the next order."""
        walker = self._walker
        walker.gaze_x[slot] = walker.gaze_y[slot] = 0.0
        walker.spin[slot] = math.remainder(radians_a_second * self._seconds, math.tau)

    def push(self, slot: int, velocity: Inner) -> None:
        """Knock a body back. It travels as far as the velocity would take it in 0.25 s."""
        walker = self._walker
        walker.kick_x[slot] += velocity[0]
        walker.kick_y[slot] += velocity[1]
        walker.crowded[slot] = True

    def hold(self, slot: int, ticks: int) -> None:
        """Stop a body from steering or turning for a time. It keeps its order."""
        self._walker.stun_ticks[slot] = min(max(ticks, self._walker.stun_ticks[slot]), 2**31 - 1)

    def mind(self, slot: int, other: int) -> None:
        """Name the one target that a body may steer round, or -1."""
        self._agent.minds[slot] = other
