"""The ground cut into small squares, with the ways between them.

A spot is one connected piece of a mesh within one square. So spots are joined exactly where the
mesh is, however narrow a doorway, and storeys and the two sides of a thin wall stay apart.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from lurker._jit import Floats, Floats2, Longs, kernel, prepare
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._locate import nearest_in
from lurker.navigation._mesh import NONE, Mesh

Indices = NDArray[np.int64]

_ASKEW = (1.13e-5, 1.71e-5)  # So that no edge of a mesh runs along the side of a square.
_SLIVER = 1e-12


class Graph(NamedTuple):
    """Spot n leads to ``ends[firsts[n]:firsts[n + 1]]``, which are ``lengths`` away."""

    firsts: Longs
    ends: Longs
    lengths: Floats


class Spots:
    """The spots of the islands that hold some given points. It is safe to share among threads.

    Attributes:
        feet: A point on the ground in the middle of each.
        areas: The square metres of each.
        squares: The column and the row of each.
        pieces: The convex shapes that they are made of, seen from above.
        owners: The spot that each piece is of.
        pairs: Each way from one spot to another, as two rows.
    """

    def __init__(
        self, ground: DynamicMesh, around: Iterable[Inner], finest: float, most: int
    ) -> None:
        prepare(_put_down)
        self.ground, mesh = ground, ground.mesh
        held = [found[0] for at in around if (found := ground.nearest(at, math.inf))]
        islands = mesh.polygons["island"]
        polygons = np.flatnonzero(np.isin(islands, islands[held]) & (mesh.polygons["count"] > 0))
        room = float(mesh.polygons["size"][polygons].sum())
        self.spacing = finest * math.ceil(math.sqrt(room / most) / finest * 2 + 1e-9) / 2
        self.spacing = max(self.spacing, finest)
        self._cut(mesh, polygons)

    def __len__(self) -> int:
        return len(self.feet)

    def at(self, point: Inner) -> int:
        """The spot that a point stands on, or else the nearest."""
        if found := self.ground.nearest(point, math.inf):
            piece = self._piece(found[0], *self._square_of(np.array(found[1][:2])))
            if piece != NONE:
                return int(self.owners[piece])
        return int(np.argmin(np.square(self.feet - point).sum(axis=1)))

    def graph_of(self, pairs: Indices) -> Graph:
        """Ways between spots, laid out for searching."""
        starts, ends = pairs[:, np.argsort(pairs[0], kind="stable")]
        firsts = np.searchsorted(starts, np.arange(len(self) + 1)).astype(np.int64)
        return Graph(
            firsts, ends.copy(), np.linalg.norm(self.feet[starts] - self.feet[ends], axis=1)
        )

    def _square_of(self, points: Any) -> Any:
        return np.floor((points - _ASKEW) / self.spacing).astype(np.int64).T

    def _key(self, polygons: Any, columns: Any, rows: Any) -> Any:
        width, depth = self._high - self._low + 3
        return (polygons * width + columns - self._low[0] + 1) * depth + rows - self._low[1] + 1

    def _piece(self, polygons: Any, columns: Any, rows: Any) -> Any:
        """The number of each polygon's piece in a square, or NONE."""
        keys = self._key(np.int64(polygons), columns, rows)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, places, NONE)

    def _clipped(self, shapes: Any) -> tuple[Indices, Indices, Any]:
        """Cut convex shapes into columns and then squares: each piece's shape, square and form."""
        owners, squares = np.arange(len(shapes)), np.zeros((len(shapes), 2), np.int64)
        for axis in (0, 1):
            bounds = shapely.bounds(shapes)
            first, last = (self._square_of(bounds[:, n : n + 2])[axis] for n in (0, 2))
            parents, steps = spread(last - first + 1)
            owners, squares, boxes = owners[parents], squares[parents], bounds[parents]
            squares[:, axis] = first[parents] + steps
            boxes += (-1, -1, 1, 1)
            boxes[:, axis] = squares[:, axis] * self.spacing + _ASKEW[axis]
            boxes[:, axis + 2] = boxes[:, axis] + self.spacing
            shapes = shapely.intersection(shapes[parents], shapely.box(*boxes.T))
            kept = ~shapely.is_empty(shapes)
            owners, squares, shapes = owners[kept], squares[kept], shapes[kept]
        return owners, squares, shapes

    def _cut(self, mesh: Mesh, polygons: Indices) -> None:
        owners, steps = spread(mesh.polygons["count"][polygons])
        edges = mesh.edges[mesh.polygons["first"][polygons][owners] + steps]
        corners = np.column_stack([edges["ax"], edges["ay"]])
        outlines = shapely.convex_hull(shapely.multipoints(corners, indices=owners))
        numbers, squares, shapes = self._clipped(outlines)
        held_by = polygons[numbers]
        self._low, self._high = squares.min(axis=0), squares.max(axis=0)
        self._keys = self._key(held_by, *squares.T)
        self.owners = self._merged(edges[edges["neighbour"] > edges["polygon"]])

        self.pieces = shapes
        sizes = shapely.area(shapes) + _SLIVER
        middles = shapely.get_coordinates(shapely.centroid(shapes))
        areas, feet = np.bincount(self.owners, sizes), np.zeros((self.owners.max() + 1, 3))
        for axis in (0, 1):
            feet[:, axis] = np.bincount(self.owners, sizes * middles[:, axis]) / areas
        apart = np.square(middles - feet[self.owners, :2]).sum(axis=1)
        ranked = np.lexsort((apart, self.owners))
        central = ranked[np.unique(self.owners[ranked], return_index=True)[1]]
        _put_down(mesh, held_by[central], feet)

        self.feet, self.areas, self.squares = feet, areas, squares[central]
        self.pairs = self._joined(mesh, held_by, squares)
        self.graph = self.graph_of(self.pairs)

    def _merged(self, portals: Any) -> Indices:
        """Join the pieces of a square into one spot wherever their polygons meet in it."""
        ends = np.column_stack([portals[name] for name in ("ax", "ay", "bx", "by")])
        crossing, squares, _ = self._clipped(shapely.linestrings(ends.reshape(-1, 2, 2)))
        sides = [self._piece(portals[n][crossing], *squares.T) for n in ("polygon", "neighbour")]
        pairs = np.array(sides)
        return components(len(self._keys), pairs[:, (pairs != NONE).all(axis=0)])

    def _joined(self, mesh: Mesh, held_by: Indices, squares: Indices) -> Indices:
        ways, beyond = [], []
        for step in ((1, 0), (0, 1)):
            pieces = self._piece(held_by, *(squares + step).T)
            here, there = self.owners[pieces != NONE], self.owners[pieces[pieces != NONE]]
            beyond.append(np.full(len(self) + 1, NONE))
            beyond[-1][here] = there
            ways.append(np.array([here, there]))
        east, north = beyond
        square = np.flatnonzero((east[north] == north[east]) & (east[north] != NONE))
        ways += [np.array([square, east[north[square]]]), np.array([east[square], north[square]])]
        ways += [way[::-1] for way in ways]
        links = mesh.links[mesh.links["open"]]
        for link in links[np.isin(links["polygon"], held_by)]:
            ends = [(link[f"{end}x"], link[f"{end}y"], link[f"{end}z"]) for end in "ab"]
            ways.append(np.array([[self.at(end)] for end in ends]))
        starts, stops = np.concatenate(ways, axis=1)
        return np.array(np.divmod(np.unique(starts * len(self) + stops), len(self)), np.int64)


def spread(counts: NDArray[Any]) -> tuple[Indices, Indices]:
    """Repeat each index by its count, and number the repeats: [2, 1] gives [0, 0, 1], [0, 1, 0]."""
    owners = np.repeat(np.arange(len(counts), dtype=np.int64), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def components(count: int, pairs: Indices) -> Indices:
    """Connected components: each item's label, from 0, in the graph whose edges are ``pairs``."""
    roots = np.arange(count, dtype=np.int64)
    while ((ends := roots[pairs])[0] != ends[1]).any():
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1].astype(np.int64)


@kernel
def _put_down(mesh: Mesh, polygons: Longs, feet: Floats2) -> None:
    """Move each point onto the ground of its polygon."""
    for row in range(len(feet)):
        spot = nearest_in(mesh, polygons[row], Vec2(feet[row, 0], feet[row, 1]))
        feet[row, 0], feet[row, 1], feet[row, 2] = spot.x, spot.y, spot.z
