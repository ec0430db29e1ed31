"""One map of where a target could be."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Floats, Floats2, Table, dtype_of, page_in, table, unchecked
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
from lurker.senses.belief._cutting import Bench, assemble, cut, empty_patch, new_bench, patch_of
from lurker.senses.belief._patch import WAYS, Chance, Lattice, Limits, Patch, Routes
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
from lurker.senses.belief._reserve import Reserve, Zeros
from lurker.senses.belief._wave import (
    Flow,
    Wave,
    advance,
    carry_over,
    launch,
    list_likely,
    locate,
    sweep,
)

KERNELS = (
    cut,
    assemble,
    launch,
    advance,
    list_likely,
    sweep,
    locate,
    carry_over,
    shortlist,
    choose,
)

Arrays = dict[str, NDArray[Any]]

_MARGIN = 0.15  # how far off centre a lead may be, as a share of the reach, before the patch moves
_NO_HEADING = Vec2(0.0, 0.0)
_CANDIDATES = 8
_RESERVE = 2**21  # bytes: a map of the usual size, and some fifteen more of the same ground
_USUAL_CELLS = 3000  # the desk is made for twice as many
_NUMBERS = ("speed", "front", "left", "done")
_ARRAYS = ("points", "ways", "lengths", "heads")
# Work, in the ratio of the times that it takes: to cut ground, plan a wave, and copy a map.
_CUT, _LAUNCH, _COPY = 28, 8, 2


class Lead(NamedTuple):
    """A clue: where, how fast and which way, how many seconds ago, and its share of the chance."""

    place: Inner
    speed: float
    heading: tuple[float, float]
    age: float
    trust: float


def _routes(cells: int, zeros: Zeros = np.zeros) -> Routes:
    routes = Routes(*(zeros((cells,), kind) for kind in (np.float64, np.int32, np.int32)))
    routes.distances[:] = math.inf
    return routes


def _flows(cells: int, zeros: Zeros = np.zeros) -> Table[Flow]:
    flows: Table[Flow] = zeros((cells,), dtype_of(Flow))
    flows["favour"] = 1.0
    return flows


def _with_own_chances(patch: Patch) -> Patch:
    """By bytes, since NumPy copies a table one field at a time."""
    return patch._replace(chances=patch.chances.view(np.uint8).copy().view(patch.chances.dtype))


def _arrays_of(patch: Patch, wave: Wave) -> Arrays:
    arrays: Arrays = {name: getattr(patch, name) for name in _ARRAYS}
    arrays |= {"distances": wave.routes.distances, "order": wave.routes.order}
    for rows in (patch.chances, patch.cells, wave.flows):
        arrays |= {f"cell_{name}": rows[name] for name in rows.dtype.names}
    return arrays


_NO_PATCH, _NO_WAVE = empty_patch(Lattice(0.0, 0.0, 1.0, 0), 0), Wave(_routes(0), _flows(0))


class Workshop:
    """The collision world, and the scratch that all of a world's maps share.

    Attributes:
        maps: Those in use, oldest first. Two of the same ground share all but their chances.
        work: What cutting and launching have cost, for a caller that keeps to a budget.
        zeros: Makes the arrays that a map keeps.
    """

    def __init__(self, collision: CollisionWorld) -> None:
        self.collision = collision
        self.maps: dict[BeliefMap, None] = {}
        self.work = 0
        self.zeros: Zeros = np.zeros
        self.found = np.zeros(_CANDIDATES, np.int32)
        self._desk = self._made(0)

    @cached_property
    def bench(self) -> Bench:
        """The scratch for cutting."""
        return new_bench()

    def prepare(self) -> None:
        """Take the memory for the first maps, so that a search need not do so in a frame."""
        if self.zeros is np.zeros:
            self.zeros = Reserve(_RESERVE).zeros
            page_in(*self.bench, self.desk(_USUAL_CELLS).heap)

    def desk(self, cells: int) -> Desk:
        """Room for a map of this many cells."""
        if cells > len(self._desk.weights):
            self._desk = self._made(2 * cells)
        return self._desk

    def _made(self, cells: int) -> Desk:
        self.likely, self.points = np.zeros(cells, np.int32), np.zeros((cells, 3))
        heap = new_heap((WAYS + 1) * cells)
        return Desk(_routes(cells), heap, np.zeros(cells), table(Spot, SPOTS), beams(BEAMS))


class BeliefMap:
    """It covers the ground within ``reach`` of the latest lead, and holds no polygon numbers.

    Only ``patch.chances`` is ever written to once it is made, so the other arrays can be shared.

    Attributes:
        origin: The cell and the heading that its wave set out from, if that was all its chance.
    """

    def __init__(self, workshop: Workshop, ground: DynamicMesh, reach: float) -> None:
        self._workshop = workshop
        self.ground = ground
        self.reach = reach
        self.patch, self.wave = _NO_PATCH, _NO_WAVE
        self.origin: list[float] | None = None
        self.centre: Inner = (0.0, 0.0, 0.0)
        self._revision = ground.revision
        self._speed = self._front = self._left = 0.0
        self._done = 0
        self._lent = False

    @property
    def chances(self) -> Floats:
        """For each cell."""
        chances: Floats = self.patch.chances["settled"] + self.patch.chances["moving"]
        return chances

    @property
    def outdated(self) -> bool:
        """Whether the ground has changed since it was cut."""
        return self._revision != self.ground.revision

    def take(self, lead: Lead, *, may_cut: bool) -> bool:
        """Give a lead its share of the chance, and send that out from where it points.

        If it would have to cut ground and may not, it does nothing and returns False.
        """
        found = self.ground.place(lead.place, math.inf) or self.ground.nearest(lead.place, math.inf)
        place, twin = lead.place if found is None else found[1], None
        astray = math.dist(place[:2], self.centre[:2]) > _MARGIN * self.reach
        if astray or self.outdated or not len(self.patch.cells):
            if not ((twin := self._twin_at(place)) or may_cut):
                return False
            self.centre = place
            self._adopt(self._cut(twin))
        if (start := self._cell_at(place)) == NONE:
            return True
        cells, total = self._own().chances, float(self.chances.sum())
        if total and lead.trust > 0.5:  # The target is here, and no longer on its way elsewhere.
            cells["settled"], cells["moving"] = self.chances, 0.0
        for name in ("settled", "moving") if total else ():
            cells[name] *= (1.0 - lead.trust) / total
        cells["moving"][start] += lead.trust if total else 1.0
        heading = Vec2(*lead.heading) if lead.trust > 0.5 else _NO_HEADING
        origin = None if total else [start, *heading]
        if twin and origin and twin.origin == origin:
            self._set_out(twin.wave, self.reach)
        else:
            self._launch(_flows(len(cells), self._workshop.zeros), self.reach, heading)
        self.origin, self._speed = origin, lead.speed
        self.spread(lead.age)
        return True

    def follow_ground(self, *, may_cut: bool) -> bool:
        """Cut the ground afresh, after a door, an obstacle or a link has changed it. See `take`."""
        if not ((twin := self._twin_at(self.centre)) or may_cut):
            return False
        old, new = self.patch, self._cut(twin)
        if not (np.array_equal(old.points, new.points) and np.array_equal(old.ways, new.ways)):
            self._adopt(new)
            self._launch(self.wave.flows, max(self._left - self._front, 1.0), _NO_HEADING)
        return True

    def spread(self, seconds: float) -> None:
        """Let the target run on."""
        if self._done < len(self.wave.routes.order):
            self._front += self._speed * seconds
            self._done = unchecked(advance)(self._own(), self.wave, self._done, self._front)

    def clear(
        self,
        scan: Callable[[Floats2], Table[Sighting]],
        keenness: Table[AwarenessParameters],
        seconds: float,
    ) -> None:
        """Take the chance off the cells that ``scan`` finds, which have been in view so long."""
        patch, workshop = self._own(), self._workshop
        gains = workshop.desk(len(patch.cells)).weights
        count = unchecked(list_likely)(patch, workshop.likely, workshop.points)
        sightings = scan(workshop.points[:count])
        unchecked(sweep)(patch, workshop.likely, sightings, keenness, seconds, gains)

    def best_spot(
        self, feet: Inner, seeker: Seeker, claims: Floats2, costs: Floats
    ) -> Inner | None:
        """Where a searcher should go, away from ``claims``. None if it can reach no chance."""
        patch, workshop = self.patch, self._workshop
        desk = workshop.desk(len(patch.cells))
        spots, rays = unchecked(shortlist)(patch, desk, self._cell_at(feet), seeker, claims, costs)
        clear = traced(workshop.collision, desk.rays, rays)
        cell = unchecked(choose)(patch, desk.spots[:spots], clear, seeker)
        if cell == NONE:
            return None
        x, y, z = patch.points[cell].tolist()
        return (x, y, z)

    def write_off(self, place: Inner, radius: float) -> None:
        """Give up on the ground round a place that a searcher could not get to."""
        near = np.linalg.norm(self.patch.points - place, axis=1) <= radius
        cells = self._own().chances
        cells["settled"][near] = cells["moving"][near] = 0.0

    def to_data(self) -> tuple[dict[str, Any], Callable[[], Arrays]]:
        """All of it, by name. Its arrays are not copied unless it changes, and can be had later."""
        meta: dict[str, Any] = {"centre": self.centre}
        meta |= {name: getattr(self, f"_{name}") for name in _NUMBERS}
        meta |= {"lattice": self.patch.lattice._asdict(), "outdated": self.outdated}
        if self.origin:
            meta["origin"] = self.origin
        self._lent = True
        return meta, partial(_arrays_of, self.patch, self.wave)

    def restore(self, meta: dict[str, Any], arrays: Arrays) -> None:
        """The reverse of `to_data`."""
        count = len(arrays["points"])
        self.patch = patch = empty_patch(Lattice(**meta["lattice"]), count)
        routes, flows = (
            _routes(count)._replace(order=arrays["order"].astype(np.int32)),
            _flows(count),
        )
        self.wave, routes.distances[:] = Wave(routes, flows), arrays["distances"]
        for name in _ARRAYS:
            getattr(patch, name)[:] = arrays[name]
        for rows in (patch.chances, patch.cells, flows):
            for name in rows.dtype.names:
                rows[name] = arrays[f"cell_{name}"]
        for name in _NUMBERS:
            setattr(self, f"_{name}", meta[name])
        x, y, z = meta["centre"]
        self.centre, self.origin = (x, y, z), meta.get("origin")
        self._revision = NONE if meta["outdated"] else self.ground.revision

    def _own(self) -> Patch:
        """Its patch, to be written to."""
        if self._lent:
            self.patch, self._lent = _with_own_chances(self.patch), False
        return self.patch

    def _twin_at(self, centre: Inner) -> BeliefMap | None:
        """The newest map that has the very ground that this would cut round a point."""
        for other in reversed(self._workshop.maps):
            alike = other.centre == centre and other.ground is self.ground
            if alike and other.reach == self.reach and not other.outdated and other is not self:
                return other
        return None

    def _cut(self, twin: BeliefMap | None) -> Patch:
        self._revision = self.ground.revision
        self._workshop.work += _COPY if twin else _CUT
        workshop = self._workshop
        if twin is None:
            radius = (1 + _MARGIN) * self.reach
            return patch_of(self.ground.mesh, self.centre, radius, workshop.bench, workshop.zeros)
        chances = workshop.zeros((len(twin.patch.cells),), dtype_of(Chance))
        return twin.patch._replace(chances=chances)

    def _adopt(self, patch: Patch) -> None:
        """Move its chances to other ground. It has no wave until the next launch."""
        flows, found = _flows(len(patch.cells)), self._workshop.found[:1]
        unchecked(carry_over)(self.patch, self.wave, self._front, patch, flows, found)
        routes = _routes(len(flows))
        self.patch, self.wave = patch, Wave(routes._replace(order=routes.order[:0]), flows)
        self._done, self.origin, self._lent = 0, None, False

    def _launch(self, flows: Table[Flow], reach: float, heading: Vec2) -> None:
        self._workshop.work += _LAUNCH
        routes = _routes(len(flows), self._workshop.zeros)
        heap = self._workshop.desk(len(flows)).heap
        limits = Limits(reach, math.inf, EVEN)
        count = unchecked(launch)(self.patch, Wave(routes, flows), heap, limits, heading)
        self._set_out(Wave(routes._replace(order=routes.order[:count]), flows), reach)

    def _set_out(self, wave: Wave, reach: float) -> None:
        self.wave, self._left, self._front, self._done = wave, reach, 0.0, 0

    def _cell_at(self, place: Inner) -> int:
        """The nearest cell that is not behind a wall, or failing that the nearest."""
        found, collision = self._workshop.found, self._workshop.collision
        cells: list[int] = found[: unchecked(locate)(self.patch, Vec3(*place), found)].tolist()
        start = (place[0], place[1], place[2] + LOOKS_AT)
        for cell in cells:
            x, y, z = self.patch.points[cell].tolist()
            if collision.is_clear(start, (x, y, z + LOOKS_AT), IMPASSABLE):
                return cell
        return cells[0] if cells else NONE
