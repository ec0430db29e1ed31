"""Turning a bake's polygons into a mesh: neighbours, ground, islands and the index."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats2, Table, kernel, prepare, table
from lurker.geometry._vectors import Vec2
from lurker.navigation._index import enlist, entries_needed
from lurker.navigation._islands import label_islands
from lurker.navigation._locate import holds
from lurker.navigation._merge import pair_edges
from lurker.navigation._mesh import (
    NONE,
    Edge,
    Entry,
    Grid,
    Link,
    Mesh,
    Polygon,
    Surface,
    column_at,
    first_entry,
    row_at,
)

# Even a bare room gets this many cells, since a game may fill it with obstacles.
_FEWEST_CELLS = 1024
_CELLS_FOR_EACH_POLYGON = 2


def assemble(surface: Surface, extent: Floats2 | None = None) -> Mesh:
    """The mesh of a surface. Its index also covers the points of ``extent``, where edits may go."""
    prepare(*KERNELS)
    polygons, edges = tables_of(surface)
    points = surface.vertices[:, :2]
    grid = _grid(points if extent is None else np.vstack([points, extent]), len(polygons))
    heights = np.zeros(0, np.float32)
    if surface.detail is not None:
        shapes, origins, steps, heights = surface.detail
        sizes = shapes[:, 0] * shapes[:, 1]
        polygons["samples"], polygons["step"] = np.cumsum(sizes) - sizes, steps
        polygons["columns"], polygons["rows"] = shapes.T
        polygons["x"][sizes > 0], polygons["y"][sizes > 0] = origins[sizes > 0].T
    heights = np.require(heights, np.float32, ["C", "W"])
    mesh = Mesh(polygons, edges, table(Link, 0), table(Entry, 0), heights, grid)

    label_islands(mesh, np.empty(len(polygons), np.int32))
    needed, _ = _fill_index(mesh, False)
    cells = grid.columns * grid.rows
    entries = table(Entry, cells + needed)
    entries["polygon"], entries["next"][:cells] = NONE, NONE
    entries["next"][cells:] = np.arange(cells + 1, len(entries) + 1)
    used, storeys = _fill_index(mesh._replace(entries=entries), not is_flat(surface))
    return mesh._replace(entries=entries[:used].copy(), grid=grid._replace(storeys=storeys))


def is_flat(surface: Surface) -> bool:
    """Whether all the ground is at one height, to a millimetre."""
    heights = surface.vertices[:, 2]
    if surface.detail is not None:
        heights = np.concatenate([heights, surface.detail.heights])
    return len(heights) == 0 or bool(np.ptp(heights) < 1e-3)


def tables_of(surface: Surface) -> tuple[Table[Polygon], Table[Edge]]:
    """A surface's polygons and edges, joined to their neighbours, with planes for ground."""
    firsts, counts = surface.starts[:-1], np.diff(surface.starts)
    polygons, edges = table(Polygon, len(counts)), table(Edge, len(surface.corners))
    after = np.arange(1, len(edges) + 1)
    after[surface.starts[1:] - 1] = firsts
    owners = np.repeat(np.arange(len(polygons), dtype=np.int32), counts)
    twins = pair_edges(surface.corners, surface.corners[after])
    a = surface.vertices.take(surface.corners, axis=0)
    b = a.take(after, axis=0)
    edges["ax"], edges["ay"], edges["az"] = a.T
    edges["bx"], edges["by"], edges["bz"] = b.T
    edges["polygon"], edges["twin"] = owners, twins
    edges["neighbour"] = np.where(twins == NONE, NONE, owners[twins])

    polygons["first"], polygons["count"] = firsts, counts
    polygons["link"], polygons["island"] = NONE, NONE
    polygons["source"] = polygons["mark"] = np.arange(len(polygons))
    if len(polygons):
        anchors = a[firsts]
        (x, y, z), (dx, dy, dz) = (a - np.repeat(anchors, counts, axis=0)).T, (b - a).T
        upward = np.maximum(np.add.reduceat(x * dy - y * dx, firsts), 1e-30)
        polygons["x"], polygons["y"], polygons["z"] = anchors.T
        if dz.any():
            polygons["slope_x"] = np.add.reduceat(z * dy - y * dz, firsts) / upward
            polygons["slope_y"] = np.add.reduceat(x * dz - z * dx, firsts) / upward
        polygons["size"] = upward / 2.0
    return polygons, edges


def _grid(points: Floats2, polygons: int) -> Grid:
    x, y = (float(axis.min()) for axis in points.T)
    width, depth = (max(float(np.ptp(axis)), 1e-3) for axis in points.T)
    cells = max(_FEWEST_CELLS, _CELLS_FOR_EACH_POLYGON * polygons)
    cell = max(math.sqrt(width * depth / cells), max(width, depth) / cells)
    return Grid(x, y, cell, int(width / cell) + 1, int(depth / cell) + 1, 1)


@kernel
def _fill_index(mesh: Mesh, count_storeys: bool) -> tuple[int, int]:
    """List every polygon. Returns the entries used, and the most floors over any one's middle.

    With no entries to fill, it returns how many may be needed.
    """
    if len(mesh.entries) == 0:
        needed = 0
        for polygon in range(len(mesh.polygons)):
            needed += entries_needed(mesh, polygon)
        return needed, 1
    spare, storeys = mesh.grid.columns * mesh.grid.rows, 1
    for polygon in range(len(mesh.polygons)):
        spare = enlist(mesh, polygon, spare)
    for polygon in range(len(mesh.polygons) if count_storeys else 0):
        shape, x, y, floors = mesh.polygons[polygon], 0.0, 0.0, 0
        for edge in range(shape.first, shape.first + shape.count):
            x, y = x + mesh.edges[edge].ax / shape.count, y + mesh.edges[edge].ay / shape.count
        # A little off the middle, which is often just where another storey's polygons meet.
        middle = Vec2(x + 3e-4, y + 7e-4)
        entry = first_entry(mesh, column_at(mesh.grid, x), row_at(mesh.grid, y))
        while entry != NONE:
            floors += holds(mesh, mesh.entries[entry].polygon, middle)
            entry = mesh.entries[entry].next
        storeys = max(storeys, floors)
    return spare, storeys


KERNELS = (label_islands, _fill_index)
