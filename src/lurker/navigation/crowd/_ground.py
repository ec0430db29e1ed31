"""The part of a crowd that walks on one mesh."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Ints, Table, table, table2, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import NONE
from lurker.navigation._open_list import node_count
from lurker.navigation._search import Lead
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._path_repair import check_routes
from lurker.navigation.crowd._planning import FLOW_FIELDS, FlowField, Planner, plan_routes
from lurker.navigation.crowd._route import string_of
from lurker.navigation.crowd._state import DRIFT, HEADROOM, LOST, ON_LINK, Bodies, Walker

# Nodes searched in a tick: this many, and one more for each body.
_BUDGET = 3000
_BEARINGS = [(math.cos(n * math.tau / 12), math.sin(n * math.tau / 12)) for n in range(12)]
_FIRST_ROW = np.zeros(1, np.int32)


class Ground:
    """Who walks on a mesh, and what they share. With no mesh, those who need none."""

    def __init__(self, live: DynamicMesh | None, number: int) -> None:
        self.live, self.number = live, number
        self.slots: set[int] = set()
        self.flow_fields = table(FlowField, FLOW_FIELDS)
        self.seen = 0 if live is None else live.revision
        self.unplanted = False
        self._members: Ints | None = None
        self._planner: Planner | None = None

    def join(self, slot: int) -> None:
        self.slots.add(slot)
        self._members = None

    def leave(self, slot: int) -> None:
        self.slots.remove(slot)
        self._members = None

    def members(self, bodies: Bodies) -> Ints:
        """The slots, in order."""
        if self._members is None:
            self._members = np.flatnonzero(bodies.homes == self.number).astype(np.int32)
        return self._members

    def plan(self, live: DynamicMesh, bodies: Bodies, tick: int) -> None:
        """Catch up with edits to the mesh, and find this tick's routes."""
        live.refresh()
        members = self.members(bodies)
        if live.revision != self.seen or self.unplanted:
            uprooted = np.empty(len(members), np.int32)
            count = check_routes(live.mesh, bodies, members, self.seen, uprooted)
            for slot in uprooted[:count].tolist():
                replant(live, bodies, slot)
            self.seen, self.unplanted, self._planner = live.revision, False, None
            self.flow_fields = table(FlowField, FLOW_FIELDS)
        if self._planner is None:
            leads = table2(Lead, FLOW_FIELDS, node_count(live.mesh))
            portals = int(live.mesh.polygons["count"].sum()) // 4
            self._planner = Planner(
                live.search, self.flow_fields, leads, max(portals, _BUDGET // 8)
            )
        unchecked(plan_routes)(
            live.mesh, self._planner, bodies, members, tick, _BUDGET + len(members)
        )

    def preview(self, live: DynamicMesh, bodies: Bodies, slot: int) -> list[Inner]:
        """The corners of a body's route to its goal, worked out on a copy if it has none yet."""
        live.refresh()
        row = slice(slot, slot + 1)
        agents, walkers = bodies.agents[row].copy(), bodies.walkers[row].copy()
        corridor = bodies.corridors[slot]
        aimed = [walkers[f"aimed_{axis}"][0] == agents[f"goal_{axis}"][0] for axis in "xyz"]
        current = live.revision == self.seen and bodies.asks[slot] < LOST and all(aimed)
        on_route = corridor[walkers["first"][0]] == walkers["polygon"][0]
        if not (current and on_route and walkers["routed"][0] and walkers["whole"][0]):
            corridors = np.empty((1, HEADROOM + 2 * len(live.mesh.polygons) + 1), np.int32)
            asks = np.full(1, LOST, np.uint8)
            copy = bodies._replace(agents=agents, walkers=walkers, corridors=corridors, asks=asks)
            if live.revision != self.seen or self.unplanted:
                replant(live, copy, 0)
            if walkers["polygon"][0] == NONE:
                return []
            planner = Planner(live.search, table(FlowField, 0), table2(Lead, 0, 0), 0)
            plan_routes(live.mesh, planner, copy, _FIRST_ROW, 0, 1)
            corridor = corridors[0]
        corridor = corridor[walkers["first"][0] : walkers["last"][0]]
        start = footing(agents, walkers, 0)
        end = Vec3(*walkers[["end_x", "end_y", "end_z"]][0].tolist())
        corners = table(Corner, len(corridor) + 2)
        count = string_of(live.mesh, corridor, Vec3(*start), end, corners)
        landing = [start] if walkers["mode"][0] == ON_LINK else []
        return [*landing, *corners[["x", "y", "z"]][:count].tolist()]


def footing(agents: Table[Agent], walkers: Table[Walker], slot: int) -> Inner:
    """Where a body stands, or will when it has crossed its link."""
    rows, prefix = (walkers, "land_") if walkers["mode"][slot] == ON_LINK else (agents, "")
    x, y, z = (float(rows[prefix + axis][slot]) for axis in "xyz")
    return x, y, z


def replant(live: DynamicMesh, bodies: Bodies, slot: int) -> None:
    """Find the polygon under a body, moving the body to the nearest ground if there is none."""
    agents, walkers = bodies.agents, bodies.walkers
    was = footing(agents, walkers, slot)
    polygon, point = _way_out(live, was)
    walkers["polygon"][slot] = polygon
    if math.dist(was, point) > 1e-9:
        rows, prefix = (walkers, "land_") if walkers["mode"][slot] == ON_LINK else (agents, "")
        for axis, value in zip("xyz", point, strict=True):
            rows[prefix + axis][slot] = value


def _way_out(live: DynamicMesh, at: Inner) -> tuple[int, Inner]:
    """The nearest ground that a buried body could have stepped to, so never one beyond a wall."""
    nearest = live.nearest(at, math.inf) or (NONE, at)
    distance, level = math.dist(at, nearest[1]), live.nav._queries()
    if distance < DRIFT or level.nearest(at, DRIFT) is None:
        return nearest

    def in_reach(found: tuple[int, Inner] | None) -> bool:
        return found is not None and math.dist(level.slide(at, found[1]), found[1]) < DRIFT

    if in_reach(nearest):
        return nearest
    for reach in (distance * 2.0**doubling for doubling in range(1, 7)):
        tries = [(at[0] + reach * x, at[1] + reach * y, at[2]) for x, y in _BEARINGS]
        found = [live.nearest(level.slide(at, point), math.inf) for point in tries]
        if exits := [each for each in found if each and in_reach(each)]:
            return min(exits, key=lambda each: math.dist(at, each[1]))
    return nearest
