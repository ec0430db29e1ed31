"""The crowd: who is in it, and its tick."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lurker._jit import Floats2, Ints, Longs, Table, table, unchecked
from lurker.geometry._frame import Inner
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import AREAS, NONE, Mesh
from lurker.navigation.crowd._advance import advance
from lurker.navigation.crowd._agent import Gait, Signal
from lurker.navigation.crowd._contact import LIMITS
from lurker.navigation.crowd._diversion import Diverter
from lurker.navigation.crowd._flow_fields import flood_on
from lurker.navigation.crowd._ground import Ground, replant
from lurker.navigation.crowd._motion import advance_meshless
from lurker.navigation.crowd._orders import Orders
from lurker.navigation.crowd._path_repair import check_routes
from lurker.navigation.crowd._planning import plan_routes
from lurker.navigation.crowd._route import CORNERS, string_of
from lurker.navigation.crowd._sampling import THREATS
from lurker.navigation.crowd._saving import (
    Data,
    read_bodies,
    read_corridors,
    read_ground,
    write_bodies,
    write_ground,
)
from lurker.navigation.crowd._snapshot import cell_width, new_snapshot, take_snapshot
from lurker.navigation.crowd._state import (
    ARRIVED,
    LINK_STARTED,
    LOST,
    MOVING,
    NO_ORDER,
    ON_GROUND,
    ON_LINK,
    RESTING,
    SLACK,
    TRAVELLING,
    UNYIELDING,
    WINDOW,
    Bodies,
    Limit,
    Scratch,
    Sweep,
    Threat,
)

KERNELS = (advance, plan_routes, flood_on, take_snapshot, advance_meshless, check_routes, string_of)

_AVOIDANCE_SECONDS = 0.1  # between a body's avoidance updates
_LEAST_SHARE = 500  # bodies for which it is worth waking a thread
_SIGNALS = {int(signal): signal for signal in Signal}


class Crowd(Orders):
    """All the bodies of a world, each known by its slot.

    A tick takes a snapshot of where everyone is, plans routes, then moves each body.
    """

    kernels = KERNELS

    def __init__(self, tick_seconds: float, threads: int = 1) -> None:
        super().__init__(tick_seconds)
        self._period = max(round(_AVOIDANCE_SECONDS / tick_seconds), 1)
        self._threads = threads
        self.diverter: Diverter | None = None
        self._pool: ThreadPoolExecutor | None = None
        self._grounds: dict[DynamicMesh | None, Ground] = {}
        self._ground_of: dict[int, Ground] = {}
        self._carried: set[int] = set()
        self._cost_rows: dict[tuple[float, ...], int] = {}
        self._radii: Counter[float] = Counter()
        self._numbers = itertools.count(1)
        self._used = 0
        self._resized = True
        self.reserve(1)

    def reserve(self, slots: int) -> None:
        """Make room for slots up to this many. It may replace ``agents``."""
        if slots > len(self.agents):
            self._grow(slots)
            self._snapshot, self._places = new_snapshot(slots), np.zeros(slots, np.int32)
            self._scratch = [_new_scratch(slots) for _ in range(self._threads)]
            self._resized = True

    def add(
        self,
        slot: int,
        at: Inner,
        facing: tuple[float, float],
        gait: Gait,
        ground: DynamicMesh | None,
    ) -> None:
        """Bring a walking body into play. With no ground, it goes straight through anything."""
        self.enter(slot, at, facing)
        self.configure(slot, gait, ground)

    def add_target(self, slot: int, at: Inner, radius: float, height: float) -> None:
        """Bring in a body that the game moves."""
        self.enter(slot, at, (1.0, 0.0))
        self._agent.radius[slot], self._agent.height[slot] = radius, height
        self._walker.target[slot] = True

    def enter(self, slot: int, at: Inner, facing: tuple[float, float]) -> None:
        """Give a body its row. It is on no mesh, and nothing moves it, until `configure`."""
        agent, walker = self._agent, self._walker
        self._used = max(self._used, slot + 1)
        self._set_position(slot, at)
        agent.face_x[slot], agent.face_y[slot] = facing
        agent.minds[slot] = walker.leader[slot] = walker.link[slot] = walker.polygon[slot] = NONE
        walker.solid[slot] = walker.crowded[slot] = True
        walker.slack[slot] = SLACK

    @property
    def bodies(self) -> Bodies:
        """The tables, for other ways of moving. ``reserve`` may replace them."""
        return self._bodies

    def carry(self, slot: int, gait: Gait) -> None:
        """Leave a body to another way of moving, until `configure` takes it back.

        The crowd still keeps its order, saves its rows, and has walkers avoid it.
        """
        self._set_gait(slot, gait)
        self._leave_ground(slot)
        self._carried.add(slot)
        walker = self._walker
        walker.mode[slot], walker.polygon[slot], walker.link[slot] = ON_GROUND, NONE, NONE
        walker.head_x[slot] = walker.head_y[slot] = 0.0
        walker.cornered[slot], walker.phase[slot] = False, TRAVELLING
        self._reroute(slot)

    def _set_gait(self, slot: int, gait: Gait) -> None:
        agent, walker = self._agent, self._walker
        if slot in self._ground_of or slot in self._carried:
            self._radii[agent.radius[slot]] -= 1
        self._radii[gait.radius] += 1
        self._resized = True
        agent.radius[slot], agent.height[slot] = gait.radius, gait.height
        turn = min(gait.turn_speed * self._seconds, math.pi)
        walker.turn_cos[slot], walker.turn_sin[slot] = math.cos(turn), math.sin(turn)
        walker.acceleration[slot], walker.space[slot] = gait.acceleration, gait.personal_space
        rank = min(max(gait.priority, -UNYIELDING), UNYIELDING - 1)
        walker.rank[slot] = rank if gait.yields else UNYIELDING
        walker.link_speed[slot], walker.costs[slot] = gait.link_speed, self._cost_row(gait.costs)

    def configure(self, slot: int, gait: Gait, ground: DynamicMesh | None) -> None:
        """Change how a body moves. It keeps its order."""
        walker, home = self._walker, self._ground_of.get(slot)
        self._set_gait(slot, gait)
        self._carried.discard(slot)
        if home is None or home.live is not ground:
            self._leave_ground(slot)
            if ground not in self._grounds:
                self._grounds[ground] = Ground(ground, next(self._numbers))
            self._ground_of[slot] = self._grounds[ground]
            self._grounds[ground].join(slot)
            self._bodies.homes[slot] = self._grounds[ground].number
            if ground is None:  # On any mesh, it finishes crossing a link.
                walker.mode[slot] = ON_GROUND
            if ground is not None and ground.pending:
                # Polygon numbers depend on when edits are applied, so loading must not do it.
                walker.polygon[slot], self._grounds[ground].unplanted = NONE, True
            elif ground is not None:
                replant(ground, self._bodies, slot)
        self._reroute(slot)

    def _cost_row(self, costs: tuple[float, ...]) -> int:
        if costs not in self._cost_rows:
            row = np.array([*costs, *[1.0] * (AREAS - len(costs))])
            known = np.flatnonzero((self._bodies.costs == row).all(axis=1))
            self._cost_rows[costs] = int(known[0]) if len(known) else len(self._bodies.costs)
            if not len(known):
                self._bodies = self._bodies._replace(costs=np.vstack([self._bodies.costs, row]))
        return self._cost_rows[costs]

    def _leave_ground(self, slot: int) -> None:
        if home := self._ground_of.pop(slot, None):
            home.leave(slot)
            self._bodies.homes[slot] = 0
            if not home.slots:
                del self._grounds[home.live]

    def _reroute(self, slot: int) -> None:
        self._walker.routed[slot] = False
        if self._walker.order[slot] != NO_ORDER:
            self._asks[slot] = max(self._asks[slot], LOST)

    def remove(self, slot: int) -> None:
        """Take a body out of play. Its followers go on to where it was."""
        if slot in self._ground_of or slot in self._carried:
            self._carried.discard(slot)
            self._radii[self._agent.radius[slot]] -= 1
            self._resized = True
            self._leave_ground(slot)
        if slot in self._leaders:
            self._leaders.remove(slot)
            leaders = self._bodies.walkers["leader"]
            leaders[leaders == slot] = NONE
        for rows in (self.agents, self._bodies.walkers):
            rows[slot : slot + 1].view(np.uint8).fill(0)
        self._asks[slot] = 0

    def set_blocking(self, slot: int, blocking: bool) -> None:
        """A body that does not block does not move either, except to finish a jump."""
        agent, walker = self._agent, self._walker
        walker.solid[slot] = blocking
        if not blocking and not walker.target[slot]:
            self.stop(slot)
            self._halt(slot)
            agent.want_x[slot] = agent.want_y[slot] = agent.want_z[slot] = 0.0

    def _halt(self, slot: int) -> None:
        agent, walker = self._agent, self._walker
        agent.vx[slot] = agent.vy[slot] = agent.vz[slot] = 0.0
        walker.drive_x[slot] = walker.drive_y[slot] = 0.0
        walker.kick_x[slot] = walker.kick_y[slot] = walker.stall[slot] = 0.0

    def _set_position(self, slot: int, at: Inner) -> None:
        agent = self._agent
        agent.x[slot], agent.y[slot], agent.z[slot] = at
        agent.last_x[slot], agent.last_y[slot], agent.last_z[slot] = at
        self._walker.cornered[slot] = False

    def warp(self, slot: int, at: Inner) -> None:
        """Put a body somewhere else, at a standstill. It keeps its order."""
        self._walker.mode[slot] = ON_GROUND
        self.place(slot, at)
        self._halt(slot)
        self._reroute(slot)
        self._walker.crowded[slot] = True

    def place(self, slot: int, at: Inner, polygon: int = NONE) -> None:
        """Put a body on its mesh near a point, or at the point if its ``polygon`` is known."""
        home, walker = self._ground_of.get(slot), self._walker
        if home is not None and home.live is not None and walker.mode[slot] == ON_GROUND:
            if walker.polygon[slot] == NONE:  # It was wedged, and so has no route.
                self._reroute(slot)
            if polygon == NONE:
                polygon, at = home.live.place(at, math.inf, home.live) or (NONE, at)
            walker.polygon[slot], walker.needs_aim[slot] = polygon, True
        self._set_position(slot, at)

    def tick(self, tick: int) -> list[tuple[int, Signal, int]]:
        """Move everyone. Returns each signal's slot, kind and link key, in the order of slots."""
        bodies, snapshot, seconds = self._bodies, self._snapshot, self._seconds
        if self._resized:
            total = math.fsum(radius * count for radius, count in self._radii.items())
            snapshot.summary["width"] = cell_width(total / max(self._radii.total(), 1))
            self._resized = False
        unchecked(take_snapshot)(
            bodies, snapshot, self._places[: self._used], self._scratch[0][0].found
        )
        raised = 0
        for live, ground in self._grounds.items():
            if live is None:
                raised += advance_meshless(bodies, ground.members(bodies), seconds)
            else:
                ground.plan(live, bodies, tick, self.diverter)
                raised += self._advance(
                    live.mesh, Sweep(tick, seconds, self._period, ground.number)
                )
        if not raised:
            return []
        slots = bodies.signals.nonzero()[0]
        kinds, keys = bodies.signals[slots].tolist(), bodies.walkers["link_key"][slots].tolist()
        bodies.signals[slots] = 0
        return [
            (slot, _SIGNALS[kind], key if kind >= LINK_STARTED else NONE)
            for slot, kind, key in zip(slots.tolist(), kinds, keys, strict=True)
        ]

    def _advance(self, mesh: Mesh, sweep: Sweep) -> int:
        members = self._snapshot.slots[: self._used]
        shared = (mesh, self._bodies, self._snapshot)
        count = min(self._threads, len(members) // _LEAST_SHARE)
        if count <= 1:
            return unchecked(advance)(*shared, members, sweep, *self._scratch[0])
        self._pool = self._pool or ThreadPoolExecutor(self._threads - 1, "lurker-crowd")
        mine, *others = np.array_split(members, count)
        jobs = [
            self._pool.submit(advance, *shared, share, sweep, *scratch)
            for share, scratch in zip(others, self._scratch[1:], strict=False)
        ]
        return advance(*shared, mine, sweep, *self._scratch[0]) + sum(job.result() for job in jobs)

    def shown(self, slot: int, share: float) -> Inner:
        """Where a body is, part of the way from the last tick to this one."""
        agent = self._agent
        x, y, z = agent.x[slot], agent.y[slot], agent.z[slot]
        if share >= 1.0 or self._walker.target[slot]:
            return x, y, z
        last_x, last_y, last_z = agent.last_x[slot], agent.last_y[slot], agent.last_z[slot]
        at = (
            last_x + (x - last_x) * share,
            last_y + (y - last_y) * share,
            last_z + (z - last_z) * share,
        )
        if self._walker.cornered[slot] and (live := self._ground_of[slot].live):
            return live.slide((last_x, last_y, last_z), at)
        return at

    def shown_all(self, slots: Ints | Longs, share: float) -> Floats2:
        """``shown`` for many walking bodies."""
        now = np.column_stack([self.agents[axis][slots] for axis in "xyz"])
        if share >= 1.0:
            return now
        last = np.column_stack([self.agents[f"last_{axis}"][slots] for axis in "xyz"])
        points: Floats2 = last + (now - last) * share
        for row in self._bodies.walkers["cornered"][slots].nonzero()[0].tolist():
            points[row] = self.shown(int(slots[row]), share)
        return points

    def is_on_link(self, slot: int) -> bool:
        """Whether a body is crossing a link."""
        return bool(self._walker.mode[slot] == ON_LINK)

    def landing(self, slot: int) -> Inner | None:
        """Where a body will land, if it is on a link."""
        walker = self._walker
        if not self.is_on_link(slot):
            return None
        return walker.land_x[slot], walker.land_y[slot], walker.land_z[slot]

    def crossing(self, slot: int) -> tuple[Inner, float]:
        """Where a body that has just started on a link will land, and in how many seconds."""
        walker = self._walker
        land = walker.land_x[slot], walker.land_y[slot], walker.land_z[slot]
        ticks = math.dist(self.shown(slot, 1.0), land) / (walker.link_speed[slot] * self._seconds)
        return land, max(math.ceil(ticks - 1e-9), 1) * self._seconds

    def is_under_way(self, slot: int) -> bool:
        """Whether a body has yet to come to the end of its order."""
        going = self._walker.order[slot] != NO_ORDER and self._walker.phase[slot] != RESTING
        return bool(going or self._agent.status[slot] == MOVING)

    def corners(self, slot: int) -> list[Inner]:
        """The corners still ahead of a body, ending where it will. Empty if it is not walking."""
        return self.route(slot)[0]

    def route(self, slot: int) -> tuple[list[Inner], bool]:
        """``corners``, and whether the body will have arrived at the end of them."""
        agent, home = self._agent, self._ground_of[slot]
        if not self.is_under_way(slot):
            return [], agent.status[slot] == ARRIVED
        if home.live is None:
            return [(agent.goal_x[slot], agent.goal_y[slot], agent.goal_z[slot])], True
        return home.preview(home.live, self._bodies, slot)

    def remaining(self, slot: int) -> float:
        """The length of the way through ``corners``."""
        points = [self.shown(slot, 1.0), *self.corners(slot)]
        return math.fsum(itertools.starmap(math.dist, itertools.pairwise(points)))

    def to_data(self) -> Data:
        """All state, by named fields, for the slots in use."""
        targets = self._bodies.walkers["target"].nonzero()[0]
        slots = np.array(sorted({*self._ground_of, *self._carried, *targets.tolist()}), np.int32)
        arrays = write_bodies(self._bodies, slots)
        grounds = sorted(self._grounds.values(), key=lambda ground: min(ground.slots))
        meta: dict[str, Any] = {
            "window": WINDOW,
            "grounds": [write_ground(ground, self._bodies) for ground in grounds if ground.live],
        }
        return meta, arrays

    def restore(self, meta: dict[str, Any], arrays: dict[str, Any], exact: bool) -> None:
        """Take up saved state, once every body has been added again.

        Unless the meshes are ``exact``, bodies find their footing and their routes afresh.
        Raises KeyError or ValueError if a stored name is missing or does not fit.
        """
        exact = exact and meta["window"] == WINDOW
        read_bodies(self._bodies, arrays)
        followers = (*self._ground_of, *self._carried)
        self._leaders = {self._walker.leader[slot] for slot in followers} - {NONE}
        if exact:
            read_corridors(self._bodies, arrays)
            for saved in meta["grounds"]:
                read_ground(self._ground_of[saved["slot"]], saved, self._cost_row)
            return
        for slot, ground in self._ground_of.items():
            if ground.live is not None:
                replant(ground.live, self._bodies, slot)
                self._reroute(slot)


def _new_scratch(slots: int) -> tuple[Scratch, Table[Corner]]:
    """The working space of one thread."""
    found, trail = np.zeros(slots + 1, np.int32), np.zeros(WINDOW, np.int32)
    scratch = Scratch(found, trail, table(Threat, THREATS), table(Limit, LIMITS))
    return scratch, table(Corner, CORNERS)
