"""The part of a crowd that walks on one mesh."""

from __future__ import annotations

import math
from typing import Any, cast

import numpy as np

from lurker._jit import Columns, Ints, Table, Table2, page_in, table, table2, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import NONE
from lurker.navigation._open_list import Search, new_search
from lurker.navigation._search import Lead
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._diversion import Diverter, divert, new_routes, postponed
from lurker.navigation.crowd._flow_fields import FLOW_FIELDS, FlowField, flood_on
from lurker.navigation.crowd._path_repair import check_routes
from lurker.navigation.crowd._planning import (
    PlacedGoal,
    Planner,
    plan_routes,
)
from lurker.navigation.crowd._route import string_of
from lurker.navigation.crowd._state import (
    COMPLETE,
    HEADROOM,
    IMPROVE,
    LOST,
    NO_REQUEST,
    ON_LINK,
    WINDOW,
    Bodies,
    Walker,
)

# Nodes searched in a tick: this many, and one more for each body.
_BUDGET = 3000
_NO_BUDGET = 2**62  # for diversions, which are no more than the routes that the budget allowed
_CROWD = 50  # bodies in its first tick, for which the memory of floods is taken in advance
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
        self._stints = Columns(self.flow_fields).stints
        self._flooding: Search | None = None  # scratch that other searches leave alone

    def join(self, slot: int) -> None:
        self.slots.add(slot)
        self._members = None

    def leave(self, slot: int) -> None:
        self.slots.remove(slot)
        self._members = None

    def members(self, bodies: Bodies) -> Ints:
        """The slots, in order."""
        if self._members is None:
            self._members = np.flatnonzero(abs(bodies.homes) == self.number).astype(np.int32)
        return self._members

    def plan(self, live: DynamicMesh, bodies: Bodies, tick: int, diverter: Diverter | None) -> None:
        """Catch up with edits to the mesh, and find this tick's routes."""
        live.refresh()
        members, edited = self.members(bodies), live.revision != self.seen or self.unplanted
        starting = self._planner is None
        if edited:
            self._planner = self._planner_for(live, self._repair(live, bodies, members))
        elif self._planner is None or self._planner.search is not live.search:
            # The first edit enlarges the mesh's tables, even if it changes no polygon.
            self._planner = self._planner_for(live, int(live.mesh.polygons["count"].sum()))
        planner, budget = self._planner, _BUDGET + len(members)
        if starting and len(members) >= _CROWD:
            self._flooding = new_search(len(live.search.nodes))
            page_in(*self._flooding, *live.search, planner.leads[0])
        if any(self._stints):
            self._flooding = self._flooding or new_search(len(live.search.nodes))
            fields = planner.flow_fields, planner.leads, planner.flood_work
            budget -= unchecked(flood_on)(live.mesh, self._flooding, *fields, bodies.costs, tick)
        if diverter is None:
            _plan(live, planner, bodies, members, tick, edited, budget)
            return
        asked = members[bodies.asks[members] != NO_REQUEST]
        waiting = postponed(bodies, asked, tick)
        bodies.asks[waiting] = NO_REQUEST
        _plan(live, planner, bodies, members, tick, edited, budget)
        bodies.asks[waiting] = IMPROVE
        if len(asked) and (diversions := diverter(new_routes(live, bodies, asked))):
            divert(
                bodies,
                diversions,
                lambda slots: _plan(live, planner, bodies, slots, tick, True, _NO_BUDGET),
            )

    def _repair(self, live: DynamicMesh, bodies: Bodies, members: Ints) -> int:
        """Mend routes, and evict those that an edit came down on. Returns the number of edges."""
        uprooted, new_links = np.empty(len(members), np.int32), live.links_revision > self.seen
        count, edges = unchecked(check_routes)(
            live.mesh, bodies, members, self.seen, new_links, uprooted
        )
        for slot in uprooted[:count].tolist():
            replant(live, bodies, slot)
        self.seen, self.unplanted = live.revision, False
        # What searches cost still counts, or a horde could never share one while a crate moves.
        self.flow_fields["active"], self.flow_fields["stints"] = False, 0
        return edges

    def _planner_for(self, live: DynamicMesh, edges: int) -> Planner:
        flood_work = max(edges // 4, _BUDGET // 8)
        if self._planner is not None and self._planner.search is live.search:
            return self._planner._replace(flood_work=flood_work)
        self.flow_fields["flooded"], self.flow_fields["waiting"], self._flooding = False, 0, None
        leads = table2(Lead, FLOW_FIELDS, len(live.search.nodes))
        return _new_planner(live, self.flow_fields, leads, WINDOW, flood_work)

    def preview(self, live: DynamicMesh, bodies: Bodies, slot: int) -> tuple[list[Inner], bool]:
        """The corners of a body's route and whether it arrives, found on a copy if need be."""
        live.refresh()
        agents, walkers = _row_of(bodies.agents, slot), _row_of(bodies.walkers, slot)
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
                return [], False
            longest = corridors.shape[1] if walkers["within"][0] else 0
            planner = _new_planner(live, table(FlowField, 0), table2(Lead, 0, 0), longest, 0)
            _plan(live, planner, copy, _FIRST_ROW, 0, False, 1)
            corridor = corridors[0]
        corridor = corridor[walkers["first"][0] : walkers["last"][0]]
        start = footing(agents, walkers, 0)
        end = Vec3(walkers["end_x"].item(), walkers["end_y"].item(), walkers["end_z"].item())
        corners = table(Corner, len(corridor) + 2)
        count = string_of(live.mesh, corridor, Vec3(*start), end, corners)
        landing = [start] if walkers["mode"][0] == ON_LINK else []
        ahead = [corner[:3] for corner in corners[:count].tolist()]
        return [*landing, *ahead], bool(walkers["reach"][0] == COMPLETE)


def _row_of(rows: Table[Any], slot: int) -> Table[Any]:
    """A copy of one row. ``copy`` goes field by field, which takes ten times as long."""
    row: Any = np.frombuffer(bytearray(rows[slot : slot + 1].tobytes()), rows.dtype)
    return cast("Table[Any]", row)


def plan_apart(live: DynamicMesh, bodies: Bodies, slot: int) -> Bodies:
    """A copy of one body's rows, with a route that is searched afresh for it alone."""
    row = slice(slot, slot + 1)
    copy = bodies._replace(
        agents=bodies.agents[row].copy(),
        walkers=bodies.walkers[row].copy(),
        corridors=bodies.corridors[row].copy(),
        asks=np.full(1, LOST, np.uint8),
        signals=np.zeros(1, np.uint8),
    )
    planner = _new_planner(live, table(FlowField, 0), table2(Lead, 0, 0), WINDOW, 0)
    _plan(live, planner, copy, _FIRST_ROW, 0, False, 1)
    return copy


def _new_planner(
    live: DynamicMesh, flow_fields: Table[FlowField], leads: Table2[Lead], longest: int, work: int
) -> Planner:
    """A planner for corridors up to ``longest``, to which a flood costs so much ``work``."""
    placed, corners = table(PlacedGoal, 1), table(Corner, longest + 2)
    return Planner(live.search, flow_fields, leads, placed, corners, live.baked.tolerances, work)


def _plan(
    live: DynamicMesh,
    planner: Planner,
    bodies: Bodies,
    members: Ints,
    tick: int,
    urgent: bool,
    budget: int,
) -> None:
    """Run the planning kernel, placing each goal that it stops for."""
    progress = (NONE, budget)
    while True:
        progress = unchecked(plan_routes)(
            live.mesh, planner, bodies, members, tick, urgent, progress
        )
        if progress[0] == NONE:
            return
        x, y, z, island = planner.placed.item()[:4]
        polygon, point, reached, enclosed = live.place_goal((x, y, z), island)
        planner.placed[0] = (x, y, z, island, polygon, *point, reached, enclosed)


def footing(agents: Table[Agent], walkers: Table[Walker], slot: int) -> Inner:
    """Where a body stands, or will when it has crossed its link."""
    rows, prefix = (walkers, "land_") if walkers["mode"][slot] == ON_LINK else (agents, "")
    x, y, z = (float(rows[prefix + axis][slot]) for axis in "xyz")
    return x, y, z


def replant(live: DynamicMesh, bodies: Bodies, slot: int) -> None:
    """Find the polygon under a body, or else move it to ground on its own side of every wall.

    With no room there, it stays where it is, with no polygon, until an edit makes room.
    """
    agents, walkers = bodies.agents, bodies.walkers
    was = footing(agents, walkers, slot)
    polygon, point = live.place(was, math.inf, live) or (NONE, was)
    walkers["polygon"][slot] = polygon
    if polygon == NONE:
        for axis in "xyz":
            agents[f"want_{axis}"][slot] = 0.0
    if math.dist(was, point) > 1e-9:
        rows, prefix = (walkers, "land_") if walkers["mode"][slot] == ON_LINK else (agents, "")
        for axis, value in zip("xyz", point, strict=True):
            rows[prefix + axis][slot] = value
