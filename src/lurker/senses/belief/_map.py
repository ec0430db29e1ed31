"""One map of where a target could be."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Floats, Floats2, Table, table
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._heap import new_heap
from lurker.navigation._mesh import EVEN, NONE
from lurker.senses._beams import beams, traced
from lurker.senses._exposure import AwarenessParameters
from lurker.senses._lookout import Sighting
from lurker.senses.belief._cutting import assemble, cut, empty_patch, patch_of
from lurker.senses.belief._patch import WAYS, Lattice, Limits, Patch, Routes
from lurker.senses.belief._planning import (
    BEAMS,
    LOOKS_AT,
    SPOTS,
    Desk,
    Seeker,
    Spot,
    choose,
    shortlist,
)
from lurker.senses.belief._wave import Flow, Wave, advance, carry_over, launch, locate, sweep

KERNELS = (cut, assemble, launch, advance, sweep, locate, carry_over, shortlist, choose)

Arrays = dict[str, NDArray[Any]]

_MARGIN = 0.15  # how far off centre a lead may be, as a share of the reach, before the patch moves
_NO_HEADING = Vec2(0.0, 0.0)
_CANDIDATES = 8
_NUMBERS = ("centre", "speed", "front", "left", "done")
_ARRAYS = ("points", "ways", "lengths", "heads")
_WORTH_A_RAY = 2e-6


class Lead(NamedTuple):
    """A clue: where, how fast and which way, how many seconds ago, and its share of the chance."""

    place: Inner
    speed: float
    heading: tuple[float, float]
    age: float
    trust: float


def _routes(cells: int) -> Routes:
    return Routes(np.full(cells, math.inf), np.zeros(cells, np.int32), np.zeros(cells, np.int32))


def _flows(cells: int) -> Table[Flow]:
    flows = table(Flow, cells)
    flows["favour"] = 1.0
    return flows


class Workshop:
    """The scenery, and the scratch that all of a world's maps share."""

    def __init__(self, scenery: CollisionWorld) -> None:
        self.scenery = scenery
        self.found = np.zeros(_CANDIDATES, np.int32)
        self._desk = self._made(0)

    def desk(self, cells: int) -> Desk:
        """Room for a map of this many cells."""
        if cells > len(self._desk.weights):
            self._desk = self._made(2 * cells)
        return self._desk

    def _made(self, cells: int) -> Desk:
        heap = new_heap((WAYS + 1) * cells)
        return Desk(_routes(cells), heap, np.zeros(cells), table(Spot, SPOTS), beams(BEAMS))


class BeliefMap:
    """It covers the ground within ``reach`` of the latest lead, and holds no polygon numbers."""

    def __init__(self, workshop: Workshop, ground: DynamicMesh, reach: float) -> None:
        self._workshop = workshop
        self.ground = ground
        self.reach = reach
        self.patch = empty_patch(Lattice(0.0, 0.0, 1.0, 0), 0)
        self._wave = Wave(_routes(0), _flows(0))
        self._centre: Inner = (0.0, 0.0, 0.0)
        self._revision = ground.revision
        self._speed = self._front = self._left = 0.0
        self._done = 0

    @property
    def chances(self) -> Floats:
        """For each cell."""
        chances: Floats = self.patch.cells["settled"] + self.patch.cells["moving"]
        return chances

    @property
    def outdated(self) -> bool:
        """Whether the ground has changed since it was cut."""
        return self._revision != self.ground.revision

    def take(self, lead: Lead) -> None:
        """Give a lead its share of the chance, and send that out from where it points."""
        found = self.ground.nearest(lead.place, math.inf)
        place = lead.place if found is None else found[1]
        astray = math.dist(place[:2], self._centre[:2]) > _MARGIN * self.reach
        if astray or self.outdated or not len(self.patch.cells):
            self._centre = place
            self._adopt(self._cut())
        if (start := self._cell_at(place)) == NONE:
            return
        cells, total = self.patch.cells, float(self.chances.sum())
        if lead.trust > 0.5:  # The target is here, so it is no longer on its way elsewhere.
            cells["settled"], cells["moving"] = self.chances, 0.0
        for name in ("settled", "moving"):
            cells[name] *= (1.0 - lead.trust) / total if total else 0.0
        cells["moving"][start] += lead.trust if total else 1.0
        self._wave.flows["favour"] = 1.0
        self._speed = lead.speed
        self._launch(self.reach, Vec2(*lead.heading) if lead.trust > 0.5 else _NO_HEADING)
        self.spread(lead.age)

    def follow_ground(self) -> None:
        """Cut the ground afresh, after a door, an obstacle or a link has changed it."""
        old, new = self.patch, self._cut()
        if not (np.array_equal(old.points, new.points) and np.array_equal(old.ways, new.ways)):
            self._adopt(new)
            self._launch(max(self._left - self._front, 1.0), _NO_HEADING)

    def spread(self, seconds: float) -> None:
        """Let the target run on."""
        if self._done < len(self._wave.routes.order):
            self._front += self._speed * seconds
            self._done = advance(self.patch, self._wave, self._done, self._front)

    def clear(
        self,
        scan: Callable[[Floats2], Table[Sighting]],
        keenness: Table[AwarenessParameters],
        seconds: float,
    ) -> None:
        """Take the chance off the cells that ``scan`` finds, which have been in view so long."""
        likely = np.flatnonzero(self.chances > _WORTH_A_RAY)
        sightings = scan(self.patch.points.take(likely, axis=0))
        sightings["point"][:] = likely[sightings["point"]]
        gains = self._workshop.desk(len(self.patch.cells)).weights
        sweep(self.patch, sightings, keenness, seconds, gains)

    def best_spot(
        self, feet: Inner, seeker: Seeker, claims: Floats2, costs: Floats
    ) -> Inner | None:
        """Where a searcher should go, away from ``claims``. None if it can reach no chance."""
        patch, workshop = self.patch, self._workshop
        desk = workshop.desk(len(patch.cells))
        spots, rays = shortlist(patch, desk, self._cell_at(feet), seeker, claims, costs)
        cell = choose(patch, desk.spots[:spots], traced(workshop.scenery, desk.rays, rays), seeker)
        if cell == NONE:
            return None
        x, y, z = patch.points[cell].tolist()
        return (x, y, z)

    def write_off(self, place: Inner, radius: float) -> None:
        """Give up on the ground round a place that a searcher could not get to."""
        near = np.linalg.norm(self.patch.points - place, axis=1) <= radius
        self.patch.cells["settled"][near] = self.patch.cells["moving"][near] = 0.0

    def to_data(self) -> tuple[dict[str, Any], Arrays]:
        """All of it, by name."""
        patch, (routes, flows) = self.patch, self._wave
        meta = {name: getattr(self, f"_{name}") for name in _NUMBERS}
        meta |= {"lattice": patch.lattice._asdict(), "outdated": self.outdated}
        arrays: Arrays = {name: getattr(patch, name) for name in _ARRAYS}
        arrays |= {"distances": routes.distances, "order": routes.order}
        for rows in (patch.cells, flows):
            arrays |= {f"cell_{name}": rows[name] for name in rows.dtype.names}
        return meta, arrays

    def restore(self, meta: dict[str, Any], arrays: Arrays) -> None:
        """The reverse of `to_data`."""
        count = len(arrays["points"])
        self.patch = patch = empty_patch(Lattice(**meta["lattice"]), count)
        routes, flows = (
            _routes(count)._replace(order=arrays["order"].astype(np.int32)),
            _flows(count),
        )
        self._wave, routes.distances[:] = Wave(routes, flows), arrays["distances"]
        for name in _ARRAYS:
            getattr(patch, name)[:] = arrays[name]
        for rows in (patch.cells, flows):
            for name in rows.dtype.names:
                rows[name] = arrays[f"cell_{name}"]
        for name in _NUMBERS:
            setattr(self, f"_{name}", meta[name])
        self._revision = NONE if meta["outdated"] else self.ground.revision

    def _cut(self) -> Patch:
        self._revision = self.ground.revision
        return patch_of(self.ground.mesh, self._centre, (1 + _MARGIN) * self.reach)

    def _adopt(self, patch: Patch) -> None:
        flows = _flows(len(patch.cells))
        carry_over(self.patch, self._wave, self._front, patch, flows, self._workshop.found[:1])
        routes = _routes(len(patch.cells))
        self.patch, self._wave = patch, Wave(routes._replace(order=routes.order[:0]), flows)
        self._done = 0

    def _launch(self, reach: float, heading: Vec2) -> None:
        count, flows = len(self.patch.cells), self._wave.flows
        routes, heap = _routes(count), self._workshop.desk(count).heap
        count = launch(
            self.patch, Wave(routes, flows), heap, Limits(reach, math.inf, EVEN), heading
        )
        self._wave = Wave(routes._replace(order=routes.order[:count]), flows)
        self._left, self._front, self._done = reach, 0.0, 0

    def _cell_at(self, place: Inner) -> int:
        """The nearest cell that is not behind a wall, or failing that the nearest."""
        found, scenery = self._workshop.found, self._workshop.scenery
        cells: list[int] = found[: locate(self.patch, Vec3(*place), found)].tolist()
        start = (place[0], place[1], place[2] + LOOKS_AT)
        for cell in cells:
            x, y, z = self.patch.points[cell].tolist()
            if scenery.is_clear(start, (x, y, z + LOOKS_AT), IMPASSABLE):
                return cell
        return cells[0] if cells else NONE
