"""A level's free space: how finely it is surveyed, the limit on that, and what is kept."""

from __future__ import annotations

import functools
import hashlib
import math
import weakref

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Bytes, Floats, Floats2, Ints, Table, prepare, table
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._soup_index import SoupIndex
from lurker.geometry._sphere_cast import solids_of
from lurker.geometry._sweeps import Ball
from lurker.geometry._vectors import Vec3
from lurker.navigation.flight._fitting import SKIN
from lurker.navigation.flight._octree import SMOOTH, Cell, Grid, grow_octree
from lurker.navigation.flight._regions import Portal, claim_regions, find_portals
from lurker.navigation.flight._roadmap import Roadmap, lay_roadmap, make_roadmap

BAKE_KERNELS = (lay_roadmap, grow_octree, claim_regions, find_portals)
MOST_CELLS = 4_000_000
"""The limit on an octree: 128 MB, and some ten seconds of work."""

# Lines this far apart pass through any opening that fits a ball of 0.25 m, whatever its angle. It
# is irrational so that no cell's centre falls on a wall that is drawn at round numbers.
_STEP = 0.25 * math.sqrt(2.0)
_CHEAP = MOST_CELLS // 4  # Up to this size, bodies share a finer octree than they need.
_SHEET_STEPS = 16.5
_HUB_STEPS = 7.0
_LEAST_HUB = 0.2  # steps of clearance; less is a crack, or the inside of a thin wall
_WELD = 1e-4  # metres within which corners are one
_MOST_DEPTH = 15
_SIZES = 0.01  # Half axes are rounded up to this many metres, so that near sizes share a roadmap.
_SKY = 12.0  # metres above the top of a level in which ways round are looked for
# Cells for each square of a surface, each square of a sheet (whose hubs cost more than its cells)
# and each step of a crease, as measured on real levels.
_CELLS_OF_SURFACE, _CELLS_OF_SHEET, _CELLS_OF_CREASE = 3.0, 16.0, 16.0


class Volume:
    """An octree with its regions and portals. Each size of body gets a roadmap from it."""

    def __init__(self, index: SoupIndex, cells: Table[Cell], grid: Grid, spacing: float) -> None:
        self._index, self.cells, self.grid = index, cells, grid
        self._roadmaps: dict[Ball, Roadmap] = {}
        self._hubs = self._claim_regions(spacing)
        self._portals = self._find_portals()

    def roadmap(self, ball: Ball) -> Roadmap:
        """The roadmap for a ball. The first call makes it."""
        if ball not in self._roadmaps:
            parts = self.cells, self.grid, self._hubs, self._portals
            self._roadmaps[ball] = make_roadmap(solids_of(self._index), ball, *parts)
        return self._roadmaps[ball]

    def _claim_regions(self, spacing: float) -> Ints:
        clearance = self.cells["clearance"]
        roomy = clearance > _LEAST_HUB * self.grid.step
        seeds = np.flatnonzero(roomy & (self.cells["child"] == 0)).astype(np.int32)
        seeds = seeds[np.argsort(-clearance[seeds], kind="stable")]
        queue, hubs = np.empty(len(self.cells), np.int32), np.empty(len(seeds), np.int32)
        count = claim_regions(solids_of(self._index), self.cells, seeds, spacing, queue, hubs)
        return hubs[:count].copy()

    def _find_portals(self) -> Table[Portal]:
        latest, room = np.empty(len(self._hubs), np.int32), 10 * len(self._hubs) + 1
        while True:
            portals = table(Portal, room)
            if (count := find_portals(solids_of(self._index), self.cells, latest, portals)) >= 0:
                return portals[:count].copy()
            room *= 4


_IN_USE: weakref.WeakValueDictionary[bytes, FreeSpace] = weakref.WeakValueDictionary()


def level_space(index: SoupIndex, box: Floats2) -> FreeSpace:
    """The free space of a whole level: the box round it, and some sky.

    Levels of the same triangles share it, so that loading a save does not survey them again.
    """
    thin = (box[1] - box[0] < 1.0) * (_SKY, _SKY, 0.0)  # A lone wall has two sides.
    contents = index.corners, index.surfaces.facets["layer"], box
    key = hashlib.sha256(b"".join(each.tobytes() for each in contents)).digest()
    space = FreeSpace(index, box[0] - thin, box[1] + thin + (0.0, 0.0, _SKY))
    return _IN_USE.setdefault(key, space)


class FreeSpace:
    """The space within a box that some triangles leave free. It never changes, so worlds share it.

    What a body gets depends only on its own size, and never on which bodies came before.
    """

    def __init__(self, index: SoupIndex, low: Floats, high: Floats) -> None:
        self.index, self.low, self.high = index, low, high
        self._volumes: dict[float, Volume] = {}
        self._roadmaps: dict[Ball, Roadmap] = {}
        self._solid = index.surfaces.facets["layer"] & IMPASSABLE != 0

    def roadmap(self, ball: Ball) -> Roadmap:
        """The roadmap for a ball, or an error if the level is too large for one so small."""
        if ball not in self._roadmaps:
            radius, half = (
                math.ceil((size - SKIN) / _SIZES - 1e-6) * _SIZES + SKIN for size in ball
            )
            self._roadmaps[ball] = self._volume_for(ball).roadmap(Ball(radius, half))
        return self._roadmaps[ball]

    def _volume_for(self, ball: Ball) -> Volume:
        needed = _STEP * 2.0 ** max(math.floor(math.log2(min(ball) / 0.25)), -1)
        if self._estimate(min(needed, _STEP)) <= _CHEAP:
            step = min(needed, _STEP)
        else:
            step = max(needed, _STEP)
        if step not in self._volumes:
            self._volumes[step] = self._survey(step)
        return self._volumes[step]

    def _survey(self, step: float) -> Volume:
        if (estimate := self._estimate(step)) > MOST_CELLS:
            raise self._refusal(step, f"about {estimate:,.0f}")
        prepare(*BAKE_KERNELS)
        grid = self._grid(step)
        for known, volume in self._volumes.items():
            if self._grid(known) == grid:
                return volume
        across = float((self.high - self.low).max())
        cells = table(Cell, MOST_CELLS)
        cells["depth"][0] = max(math.ceil(math.log2(across / grid.step)), 1)
        cells["clearance"][0] = 2.0 * across
        count = grow_octree(solids_of(self.index), self._creases[0], grid, cells)
        if not count:
            raise self._refusal(step, "more")
        spacing = max(_HUB_STEPS * max(step, _STEP), 3.0 * grid.step)
        return Volume(self.index, cells[:count].copy(), grid, spacing)

    def _grid(self, step: float) -> Grid:
        """Where all lies on a lattice, as voxels do, no opening is narrower than its cells."""
        low, high = Vec3(*self.low.tolist()), Vec3(*self.high.tolist())
        finest = self._lattice if self._lattice >= step else step
        return Grid(low, high, finest, _SHEET_STEPS * max(step, _STEP))

    def _estimate(self, step: float) -> float:
        """Roughly how many cells an octree would have."""
        grid = self._grid(step)
        if (self.high - self.low).max() > grid.step * 2**_MOST_DEPTH:
            return math.inf
        rough = _CELLS_OF_SURFACE * self._area / grid.step**2
        creased = _CELLS_OF_CREASE * self._creases[1] / grid.step
        sheets = _CELLS_OF_SHEET * self._area / max(grid.widest_sheet, grid.step) ** 2
        on_lattice = grid.step == self._lattice  # Cells then lie beside surfaces, not across them.
        return min(rough, creased) / (2.0 if on_lattice else 1.0) + sheets

    def _refusal(self, step: float, count: str) -> BadValueError:
        return BadValueError(
            f"The level is too large for a flier of this size: it needs {count} cells of "
            f"{step:.2g} m and up, and the limit is {MOST_CELLS:,}. Use a body at least "
            f"{math.sqrt(8.0) * step:.2g} m wide and high, keep it to an area with "
            "movement.keep_to, or check units_per_metre."
        )

    @functools.cached_property
    def _sides(self) -> Floats2:
        """The lengths of each triangle's sides, cut to the box: 0 for those that stop nothing."""
        corners = self.index.corners.clip(self.low, self.high)
        lengths: Floats2 = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        lengths[~self._solid] = 0.0
        return lengths

    @functools.cached_property
    def _area(self) -> float:
        a, b, c = self.index.corners[self._solid].clip(self.low, self.high).transpose(1, 0, 2)
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum()) / 2

    @functools.cached_property
    def _creases(self) -> tuple[Bytes, float]:
        """A bit for each side that no other triangle smoothly continues, and their length."""
        facets, corners = self.index.surfaces.facets, np.round(self.index.corners / _WELD)
        ahead = np.roll(corners, -1, axis=1)
        # A side's middle and extent name it whichever way it runs.
        names = np.concatenate([corners + ahead, np.abs(corners - ahead)], axis=2).reshape(-1, 6)
        inward = np.stack([facets[f"{side}_{axis}"] for side in "abc" for axis in "xyz"], axis=1)
        sides = np.flatnonzero(np.repeat(self._solid, 3))
        sides = sides[np.lexsort(names[sides].T)]
        names, inward = names[sides], inward.reshape(-1, 3)[sides]
        paired = (names[:-1] == names[1:]).all(axis=1)
        paired &= (inward[:-1] * inward[1:]).sum(axis=1) < -SMOOTH
        creased = np.ones((len(corners), 3), bool)
        creased.flat[sides[:-1][paired]] = creased.flat[sides[1:][paired]] = False
        bits = np.packbits(creased, axis=1, bitorder="little").ravel()
        return bits, float(self._sides[creased].sum()) / 2

    @functools.cached_property
    def _lattice(self) -> float:
        """The width of the cubes that the triangles are faces of, or 0 if there are none."""
        corners = self.index.corners[self._solid].clip(self.low, self.high) - self.low
        if not len(corners) or (np.ptp(corners, axis=1).min(axis=1) > _WELD).any():
            return 0.0
        places = np.unique(np.append(np.round(corners / _WELD), 0.0))
        gaps = np.diff(places)[np.diff(places) > 2]
        if not len(gaps):
            return 0.0
        width = places[-1] / round(places[-1] / gaps.min())
        if np.abs(places - np.round(places / width) * width).max() > 2:
            return 0.0
        width *= _WELD
        while width > 2.0 and 32 * width > (self.high - self.low).max():
            width /= 2  # A few huge cubes would leave too few hubs.
        return float(width)
