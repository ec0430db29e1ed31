"""Taking in a navigation mesh that another tool made."""

from __future__ import annotations

import numpy as np
import shapely

from lurker._errors import BadValueError
from lurker._jit import Floats2, Ints, Ints2
from lurker.navigation._merge import merge_triangles, pair_edges
from lurker.navigation._mesh import NONE, Surface

# Exporters repeat vertices, and round them to single precision.
_WELD = 1e-4


def ready_surface(vertices: Floats2, triangles: Ints2, climb: float) -> Surface:
    """Weld triangles of either winding, merge those in one plane, and join them at T-junctions."""
    _, kept, numbers = np.unique(
        np.round(vertices / _WELD).astype(np.int64), axis=0, return_index=True, return_inverse=True
    )
    vertices, triangles = vertices[kept], numbers.ravel()[triangles].astype(np.int32)
    triangles = triangles[np.sort(np.unique(np.sort(triangles), axis=0, return_index=True)[1])]
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    floors = np.abs(normals[:, 2]) > np.maximum(1e-3 * np.linalg.norm(normals, axis=1), 1e-12)
    if not floors.any():
        raise BadValueError(
            "The ready-made navmesh has no triangle that could be stood on. Check the level's up=."
        )
    triangles = np.where(normals[:, 2:] < 0.0, triangles[:, ::-1], triangles)[floors]
    slopes = normals[floors] / normals[floors, 2:]
    planes = np.column_stack([slopes[:, :2], np.einsum("ij,ij->i", slopes, a[floors])])
    groups = np.unique(np.round(planes / _WELD).astype(np.int64), axis=0, return_inverse=True)[1]
    corners, starts, _ = merge_triangles(vertices, triangles, groups.ravel().astype(np.int32))
    return Surface(vertices, *_split_at_junctions(vertices, corners, starts, climb))


def _split_at_junctions(
    vertices: Floats2, corners: Ints, starts: Ints, climb: float
) -> tuple[Ints, Ints]:
    """Give each unmatched edge the corners of other polygons that lie along it."""
    after = np.arange(1, len(corners) + 1)
    after[starts[1:] - 1] = starts[:-1]
    walls = np.flatnonzero(pair_edges(corners, corners[after]) == NONE)
    a, b = vertices[corners[walls]], vertices[corners[after[walls]]]
    loose = np.unique(corners[walls])
    wall, near = shapely.STRtree(np.asarray(shapely.points(vertices[loose, :2]))).query(
        shapely.linestrings(np.stack([a[:, :2], b[:, :2]], axis=1)), "dwithin", _WELD
    )
    line, offset = (b - a)[wall], vertices[loose[near]] - a[wall]
    length = np.hypot(line[:, 0], line[:, 1])
    run = np.einsum("ij,ij->i", line[:, :2], offset[:, :2]) / length
    rise = offset[:, 2] - line[:, 2] * run / length
    splits = (run > _WELD) & (run < length - _WELD) & (np.abs(rise) <= max(climb, _WELD))
    edges = np.concatenate([np.arange(len(corners)), walls[wall[splits]]])
    order = np.lexsort([np.concatenate([np.zeros(len(corners)), run[splits]]), edges])
    joined = np.concatenate([corners, loose[near[splits]]])[order]
    return joined, np.searchsorted(edges[order], starts).astype(np.int32)
