"""A 2D level laid out for rays, and its edges near an eye."""

from __future__ import annotations

import copy
import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2, Ints2, Table, Table2, table, table2, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.geometry._plan_rays import MARGIN, PROBE, Bucket, Edge, Lattice, Walls, trace_plan
from lurker.geometry._rays import Rays
from lurker.geometry._shapes import Plan

_MOST_BUCKETS = 250_000


class PlanIndex:
    """The fixed walls of a 2D level. Cells need no index, so they are quick to load and edit."""

    kernels = (trace_plan,)

    def __init__(self, plan: Plan) -> None:
        solid, lattice, floor = np.zeros((0, 0), bool), Lattice(0.0, 0.0, 1.0, 1.0), plan.floor
        if cells := plan.cells:
            solid = np.array(cells.solid, bool, order="C")
            lattice = Lattice(*map(float, (*cells.corner, *cells.step)))
            floor = plan.outline if cells.rest.is_empty else plan.outline.difference(cells.rest)
        regions = {WALL: floor, COVER: plan.cover, BARRIER: plan.barriers}
        self.walls = Walls(solid, lattice, *_bucketed(regions))
        self._shares_cells = False

    def fork(self) -> PlanIndex:
        """A copy that shares its cells with this one until either is edited."""
        self._shares_cells = True
        return copy.copy(self)

    def trace(self, rays: Rays) -> None:
        """Answer the rays afresh."""
        unchecked(trace_plan)(self.walls, rays)

    def set_cells(self, cells: Ints2, solid: bool) -> None:
        """Build on or dig out the cells at (column, row)."""
        if self._shares_cells:
            self.walls = self.walls._replace(solid=self.walls.solid.copy())
            self._shares_cells = False
        self.walls.solid[cells[:, 1], cells[:, 0]] = solid

    def edges_near(self, eye: Inner, reach: float, mask: int) -> Floats2:
        """Rows of (ax, ay, bx, by), among them every edge within reach that the eye may see."""
        walls = self.walls
        near = np.asarray(walls.buckets)[_window(walls.bucket_lattice, eye, reach)]
        runs = zip(near["first"][:, :1].flat, near["stop"][:, -1:].flat, strict=True)
        edges = np.concatenate(
            [_plain(walls.edges[:0]), *(_plain(walls.edges[a:b]) for a, b in runs)]
        )
        lines = edges[edges[:, 4].view(np.int64) & mask != 0, :4]
        if mask & WALL and walls.solid.size:
            return np.concatenate([lines, *self._cell_faces(eye, reach)])
        return lines

    def _cell_faces(self, eye: Inner, reach: float) -> list[Floats2]:
        lattice = self.walls.cell_lattice
        rows, columns = _window(lattice, eye, reach)
        near = self.walls.solid[rows, columns]
        solid = np.zeros((near.shape[0] + 2, near.shape[1] + 2), bool)
        solid[1:-1, 1:-1] = near
        upright, level = solid[1:-1, 1:] != solid[1:-1, :-1], solid[1:, 1:-1] != solid[:-1, 1:-1]
        faces = []
        for changes, across, down in ((upright, 0, 1), (level, 1, 0)):
            row, column = np.nonzero(changes)
            ends = np.column_stack([column, row, column + across, row + down])
            ends += (columns.start, rows.start) * 2
            faces.append(ends * (lattice[2:] * 2) + lattice[:2] * 2)
        return faces


def _plain(edges: Table[Edge]) -> Floats2:
    """Edges as rows of plain numbers, which NumPy joins far faster than records."""
    return np.asarray(edges).view(np.float64).reshape(-1, 5)


def _window(lattice: Lattice, eye: Inner, reach: float) -> tuple[slice, slice]:
    """The rows and columns within reach of the eye."""

    def span(offset: float, step: float) -> slice:
        middle, half = offset / step, reach / abs(step) + MARGIN
        return slice(max(math.floor(middle - half), 0), max(math.ceil(middle + half), 0))

    return span(eye[1] - lattice.y, lattice.step_y), span(eye[0] - lattice.x, lattice.step_x)


def _edges_of(region: BaseGeometry) -> Floats2:
    rings = shapely.get_rings(shapely.get_parts(region))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    return np.hstack([points[:-1], points[1:]]).compress(ring[:-1] == ring[1:], axis=0)


def _bucketed(regions: dict[int, BaseGeometry]) -> tuple[Table2[Bucket], Lattice, Table[Edge]]:
    """Sort the regions' edges into squares. The region given for WALL is all that is not wall."""
    by_layer = [_edges_of(region) for region in regions.values()]
    lines = np.concatenate(by_layer)
    layers = np.repeat(list(regions), [len(each) for each in by_layer])
    lattice, rows, columns = _lattice_round(lines)
    squares, members = _squares_touched(lines, lattice, columns)

    edges = table(Edge, len(members))
    for name, values in zip(("ax", "ay", "bx", "by", "layer"), (*lines.T, layers), strict=True):
        edges[name][:] = values[members]
    buckets = table2(Bucket, rows, columns)
    bounds = np.searchsorted(squares, np.arange(rows * columns + 1))
    buckets["first"].flat[:], buckets["stop"].flat[:] = bounds[:-1], bounds[1:]
    x = lattice.x + (np.arange(columns) + PROBE[0]) * lattice.step_x
    y = lattice.y + (np.arange(rows)[:, None] + PROBE[1]) * lattice.step_y
    buckets["inside"][:] = WALL
    for layer, region in regions.items():
        # Preparing changes a geometry, and this one may be in use on another thread.
        own = copy.copy(region)
        shapely.prepare(own)
        buckets["inside"][shapely.contains_xy(own, x, y)] ^= layer
    return buckets, lattice, edges


def _lattice_round(lines: Floats2) -> tuple[Lattice, int, int]:
    """About a square for each edge, with room to spare all round."""
    points = lines.reshape(-1, 2) if len(lines) else np.zeros((1, 2))
    low = points.min(axis=0)
    size = np.maximum(points.max(axis=0) - low, 1.0)
    count = min(max(len(lines), 16), _MOST_BUCKETS)
    step = max(math.sqrt(size.prod() / count), float(size.max()) / count, 0.05)
    columns, rows = (size / step + 0.25).astype(int) + 1
    return Lattice(float(low[0] - step / 8), float(low[1] - step / 8), step, step), rows, columns


def _squares_touched(lines: Floats2, lattice: Lattice, columns: int) -> tuple[Ints2, Ints2]:
    """Pairs of a square and an edge in it, by square. Edges are cut to span two squares at most."""
    starts = (lines[:, :2] - lattice[:2]) / lattice.step_x
    along = (lines[:, 2:] - lines[:, :2]) / lattice.step_x
    cuts = (np.abs(along).max(axis=1) / 0.9).astype(np.int64) + 1
    edge = np.repeat(np.arange(len(lines)), cuts)
    piece = np.arange(len(edge)) - np.repeat(np.cumsum(cuts) - cuts, cuts)
    stride = (along / cuts[:, None])[edge]
    middle, half = starts[edge] + stride * (piece[:, None] + 0.5), np.abs(stride) / 2 + MARGIN
    corners = (middle - half).astype(np.int64), (middle + half).astype(np.int64)
    pairs = np.sort(
        [(y[:, 1] * columns + x[:, 0]) * len(lines) + edge for x in corners for y in corners],
        axis=None,
    )
    return np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], max(len(lines), 1))
