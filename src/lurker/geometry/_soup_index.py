"""A 3D level's BVH, laid out for rays, and its cross-section at the height of an eye."""

from __future__ import annotations

import numpy as np

from lurker._jit import Bytes, Floats2, Floats3, Table, prepare, table, table2, unchecked
from lurker.geometry._bvh import WIDTH, build_bvh, grow_tree
from lurker.geometry._frame import Inner
from lurker.geometry._rays import FORGIVEN, Rays
from lurker.geometry._shapes import Soup
from lurker.geometry._soup_rays import SEAM, SIDES, Facet, Fork, Surfaces, trace_soup

_THINNEST = 1e-9


class SoupIndex:
    """The fixed triangles of a 3D level."""

    kernels = (trace_soup,)

    def __init__(self, soup: Soup) -> None:
        prepare(grow_tree, trace_soup)
        corners = soup.vertices[soup.triangles]
        sides = np.roll(corners, -1, axis=1) - corners
        areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
        lengths = np.linalg.norm(sides, axis=2)
        kept = np.flatnonzero(areas > _THINNEST * lengths.max(axis=1))
        corners = corners[kept]
        low, high = corners.min(axis=1) - 2 * SEAM, corners.max(axis=1) + 2 * SEAM
        bvh = build_bvh(low, high, soup.layers[kept])
        self.corners = corners[bvh.order]
        forks = table2(Fork, *bvh.nodes.shape)
        forks["child"][:], forks["layers"][:] = bvh.nodes["child"], bvh.nodes["layers"]
        self.surfaces = Surfaces(
            forks,
            np.stack([bvh.nodes[name] for name in SIDES], axis=1).reshape(-1, WIDTH),
            _facets(self.corners, soup.layers[kept[bvh.order]]),
        )
        self.stack_size = (bvh.depth + 1) * WIDTH
        leaves = bvh.nodes[bvh.nodes["child"] < 0]
        self._leaves = {name: leaves[name].copy() for name in leaves.dtype.names}

    def trace(self, rays: Rays) -> None:
        """Answer the rays afresh."""
        unchecked(trace_soup)(self.surfaces, rays, np.empty(self.stack_size, np.int32))

    def edges_near(self, eye: Inner, reach: float, mask: int) -> Floats2:
        """Rows of (ax, ay, bx, by) where triangles within reach meet the eye's horizontal plane."""
        leaves = self._leaves
        near = leaves["layers"] & mask != 0
        for name, middle, half in zip("xyz", eye, (reach, reach, 0.0), strict=True):
            near &= leaves[f"low_{name}"] <= middle + half
            near &= leaves[f"high_{name}"] >= middle - half
        stop = leaves["stop"][near]
        counts = stop - leaves["first"][near]
        rows = np.repeat(stop - np.cumsum(counts), counts) + np.arange(counts.sum())
        return cut_triangles(
            self.corners[rows[self.surfaces.facets["layer"][rows] & mask != 0]], eye[2]
        )


def _facets(corners: Floats3, layers: Bytes) -> Table[Facet]:
    sides = np.roll(corners, -1, axis=1) - corners
    normals = np.cross(sides[:, 0], sides[:, 1])
    planes = {"": (normals, corners[:, 0])}
    for index, prefix in enumerate(("a_", "b_", "c_")):
        planes[prefix] = (np.cross(normals, sides[:, index]), corners[:, index])
    facets = table(Facet, len(corners))
    for prefix, (towards, through) in planes.items():
        unit = towards / np.linalg.norm(towards, axis=1, keepdims=True)
        for axis, name in enumerate("xyz"):
            facets[prefix + name][:] = unit[:, axis]
        facets[prefix + "offset"][:] = -(unit * through).sum(axis=1)
    facets["layer"][:] = layers
    return facets


def cut_triangles(corners: Floats3, height: float) -> Floats2:
    """Where triangles meet a horizontal plane. As for rays, one that lies in the plane does not."""
    above = corners[:, :, 2] - height
    above[np.abs(above) <= FORGIVEN] = 0.0
    # A side that lies in the plane counts, whether its triangle rises or hangs from it.
    above[above.max(axis=1) == 0.0] *= -1.0
    ahead, next_above = np.roll(corners, -1, axis=1), np.roll(above, -1, axis=1)
    crosses = (above > 0.0) != (next_above > 0.0)
    shares = above[crosses] / (above[crosses] - next_above[crosses])
    points: Floats2 = corners[crosses] + (ahead[crosses] - corners[crosses]) * shares[:, None]
    return points[:, :2].reshape(-1, 4)
