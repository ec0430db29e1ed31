"""Routes that mind a threat: out of its view, round its flank, and away from it."""

from __future__ import annotations

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lurker._jit import Bools, Floats, Floats2, table, unchecked
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import OPAQUE
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._heap import new_heap
from lurker.navigation._mesh import NONE
from lurker.senses._tables import CHEST
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.systems.tactics._claims import elbow_room
from lurker.simulation.systems.tactics._dead_ends import peel_dead_ends
from lurker.simulation.systems.tactics._ground import Flooder, Footing, Threat
from lurker.simulation.systems.tactics._measures import bearings, distances_to
from lurker.simulation.systems.tactics._waypoints import (
    SOURCES,
    Chase,
    Graph,
    Waypoint,
    Ways,
    lay_waypoints,
    measure_room,
    spread,
)

_MOST_WAYPOINTS = 12_000
_SPACING, _WIDE_SPACING = 1.5, 2.2  # metres between waypoints; the second is for escapes
_ON_THE_MESH = 3.0  # metres from it within which a threat or a goal is taken to stand on it
_SELF, _THREAT = range(SOURCES)

_SEEN_TOLL = 6.0  # a metre in view costs this many more
_BERTH, _BERTH_TOLL = 5.0, 3.0  # metres to keep from a threat, and the toll for each one less
_DETOUR = 20.0  # metres beyond its goal that a covert route may stray

_FLANK_REACH = 40.0  # metres
LEAST_FLANK, _BEST_FLANK = math.radians(55.0), math.radians(100.0)
_EACH_RADIAN_OFF = 25.0  # metres of walking

_HORIZON = 45.0  # metres that an escape looks ahead
_FAR_ENOUGH = 40.0  # metres of the pursuer's walk
_CHASE = Chase(pace=0.35, lead=3.0, toll=0.6)  # Few pursuers take the best short cut.
_ROOM = 4.0  # metres from a wall, beyond which more is of no use
_HARD_PRESSED = 6.0  # metres of lead. With less it breaks out, while there is still time to.
# What a refuge is worth, in metres of the pursuer's walk.
_NO_DEAD_END, _EACH_METRE_OF_ROOM, _OUT_OF_SIGHT, _SAME_AS_BEFORE = 30.0, 2.0, 2.0, 4.0
_EACH_METRE_RUN, _NO_REST = 0.1, 100.0
_SHORTLIST, _MOST_POLYGONS_NEAR = 160, 48


class Way(NamedTuple):
    """Waypoints from where it stands, their length, and how much of that is in view."""

    points: Floats2
    length: float
    exposed: float


class RouteFinder:
    """Holds the scratch. Asking changes nothing in the world."""

    def __init__(self, collision: CollisionWorld, flooder: Flooder) -> None:
        self._collision, self._flooder = collision, flooder
        most = _MOST_WAYPOINTS
        points, runs = np.zeros((most, 3)), np.zeros((0, 2), np.int32)
        self._graph = Graph(points, table(Waypoint, most), runs, new_heap(4 * most))
        self._ways = Ways(np.zeros(most), np.zeros(most), np.zeros(most, np.int32))
        self._free, self._unchased = np.zeros(most), np.full(most, math.inf)
        self._through = WeakKeyDictionary[DynamicMesh, tuple[int, Bools]]()

    def ground(self, footing: Footing, within: float, spacing: float) -> Floats2:
        """Points spread over the ground within a walk."""
        points = self._lay(footing, None, within, spacing)
        count = len(points)
        self._spread(_SELF, self._free[:count])
        near = points[SOURCES:][self._ways.lengths[SOURCES:count] <= within]
        _, firsts = np.unique(near.round(3), axis=0, return_index=True)  # Edges have twins.
        return near[np.sort(firsts)]

    def covert(
        self, enemy: EnemyState, footing: Footing, threat: Threat, goal: Inner
    ) -> Way | None:
        """The way to a goal that best keeps out of a threat's view."""
        plain, end = (
            footing.mesh.path(footing.place, goal, footing.costs),
            footing.mesh.place(goal, _ON_THE_MESH),
        )
        if not (plain.complete and end):
            return None
        reach = plain.length / footing.mesh.frame.units_per_metre + _DETOUR
        points = self._lay(footing, None, reach, max(_SPACING, reach / 50.0))
        self._sneak(enemy, points, threat)
        there = np.flatnonzero(self._graph.waypoints["polygon"][: len(points)] == end[0])
        last_step = distances_to(points[there], end[1]) * (2.0 + _SEEN_TOLL)
        totals = self._ways.costs[there] + last_step
        if not np.isfinite(totals).any():
            return None
        way = self._way_to(int(there[totals.argmin()]), points)
        return self._measured(enemy, np.vstack([way, end[1]]), threat)

    def flank(
        self,
        enemy: EnemyState,
        footing: Footing,
        threat: Threat,
        front: Inner,
        ranges: tuple[float, float],
        claims: Floats2,
    ) -> Way | None:
        """The covert way to where it sees a threat from another side than ``front``."""
        reach = min(math.dist(footing.place, threat.place) + ranges[1], _FLANK_REACH)
        points = self._lay(footing, None, reach, _SPACING)
        seen, away = self._sneak(enemy, points, threat)
        turn = bearings(points, threat.place, front)
        totals = self._ways.costs[: len(points)] + _EACH_RADIAN_OFF * np.abs(turn - _BEST_FLANK)
        fit = seen & (turn >= LEAST_FLANK) & (away >= ranges[0]) & (away <= ranges[1])
        rows = np.flatnonzero(fit & np.isfinite(totals))
        for row in rows[totals[rows].argsort(kind="stable")].tolist():
            if not (distances_to(claims, points[row]) < elbow_room(enemy)).any():
                return self._measured(enemy, self._way_to(row, points), threat)
        return None

    def escape(
        self, enemy: EnemyState, footing: Footing, threat: Threat, before: Inner | None
    ) -> Way:
        """The way to the best refuge that it can get to well ahead of a pursuer."""
        points = self._lay(footing, threat, _HORIZON, _WIDE_SPACING)
        count, ways = len(points), self._ways
        self._spread(_THREAT, self._free[:count])
        chased, straight = ways.lengths[:count].copy(), distances_to(points, threat.place)
        chased[_SELF] = straight[_SELF]
        self._spread(_SELF, self._free[:count], chased)
        rows = SOURCES + np.flatnonzero(np.isfinite(ways.costs[SOURCES:count]))
        if not len(rows):
            return self._measured(enemy, points[:1].copy(), threat)
        waypoints, run = self._graph.waypoints, ways.lengths[rows]
        # From a threat that cannot walk here, plain distance is all the safety that there is.
        lead = np.where(np.isfinite(chased[rows]), chased[rows], straight[rows])
        worth = np.minimum(lead, _FAR_ENOUGH) - (ways.costs[rows] - run) - _EACH_METRE_RUN * run
        worth += _NO_DEAD_END * self._ways_through(footing.mesh)[waypoints["polygon"][rows]]
        worth -= _NO_REST * (lead - _CHASE.pace * run < _HARD_PRESSED)
        if before is not None:
            worth += _SAME_AS_BEFORE * np.maximum(
                1.0 - distances_to(points[rows], before) / 15.0, 0.0
            )
        best = (-worth).argsort(kind="stable")[:_SHORTLIST]
        rows, room = rows[best], np.full(len(best), _ROOM)
        stack = np.zeros(_MOST_POLYGONS_NEAR, np.int32)
        unchecked(measure_room)(footing.mesh.mesh, self._graph, rows.astype(np.int64), stack, room)
        worth = worth[best] + _EACH_METRE_OF_ROOM * room
        worth -= _OUT_OF_SIGHT * self._seen(enemy, points[rows], threat)
        return self._measured(enemy, self._way_to(int(rows[worth.argmax()]), points), threat)

    def _lay(
        self, footing: Footing, threat: Threat | None, reach: float, spacing: float
    ) -> Floats2:
        mesh = footing.mesh.mesh
        if len(self._graph.runs) < len(mesh.polygons):
            self._graph = self._graph._replace(runs=np.zeros((len(mesh.polygons), 2), np.int32))
        graph, there = self._graph, threat and footing.mesh.nearest(threat.place, _ON_THE_MESH)
        polygon, place = there or (NONE, footing.place)
        graph.points[:SOURCES] = footing.place, place
        graph.waypoints[:SOURCES] = [(0.0, footing.polygon, NONE), (0.0, polygon, NONE)]
        flood, polygons = self._flooder.flood(footing, reach)
        lay, stamp = unchecked(lay_waypoints), self._flooder.stamp
        return graph.points[: lay(mesh, flood, stamp, polygons, reach, spacing, graph)]

    def _spread(self, source: int, tolls: Floats, chased: Floats | None = None) -> None:
        chased = self._unchased if chased is None else chased
        unchecked(spread)(self._graph, source, tolls, chased, _CHASE, self._ways)

    def _sneak(self, enemy: EnemyState, points: Floats2, threat: Threat) -> tuple[Bools, Floats]:
        """Search with tolls for being seen and near. Returns which are seen, and how far off."""
        seen, away = self._seen(enemy, points, threat), distances_to(points, threat.place)
        self._spread(_SELF, _SEEN_TOLL * seen + _BERTH_TOLL * np.maximum(_BERTH - away, 0.0))
        return seen, away

    def _seen(self, enemy: EnemyState, points: Floats2, threat: Threat) -> Bools:
        chests = np.add(points, (0.0, 0.0, CHEST * enemy.profile.body.height))
        return self._collision.clear(np.full_like(chests, threat.eye()), chests, OPAQUE)

    def _way_to(self, row: int, points: Floats2) -> Floats2:
        rows, before = [row], self._ways.before.data
        while before[rows[-1]] != NONE:
            rows.append(before[rows[-1]])
        return points[rows[::-1]]

    def _measured(self, enemy: EnemyState, points: Floats2, threat: Threat) -> Way:
        steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
        seen = self._seen(enemy, (points[1:] + points[:-1]) / 2, threat)
        return Way(
            points[np.append(True, steps > 1e-3)], float(steps.sum()), float(steps[seen].sum())
        )

    def _ways_through(self, mesh: DynamicMesh) -> Bools:
        """Which polygons are in no dead end."""
        if mesh not in self._through or self._through[mesh][0] != mesh.revision:
            count = len(mesh.mesh.polygons)
            kept, queued = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
            unchecked(peel_dead_ends)(mesh.mesh, kept, queued, np.zeros(count, np.int32))
            self._through[mesh] = (mesh.revision, kept)
        return self._through[mesh][1]
