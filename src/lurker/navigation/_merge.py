"""Hertel-Mehlhorn merging of triangles into few, fat convex polygons."""

from __future__ import annotations

import numpy as np

from lurker._jit import Floats2, Ints, Ints2, Longs, inline, kernel
from lurker.navigation._mesh import NONE

# Polygons with more corners than this are slow to test points against.
MOST_CORNERS = 16


def pair_edges(tails: Ints, heads: Ints) -> Ints:
    """For each edge between numbered vertices, the one that runs the other way, or NONE."""
    low, high = np.minimum(tails, heads).astype(np.int64), np.maximum(tails, heads)
    keys = (low << 32) | (high.astype(np.int64) << 1) | (tails < heads)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    pairs = np.flatnonzero((keys[:-1] & 1 == 0) & (keys[1:] == keys[:-1] + 1))
    twins = np.full(len(tails), NONE, np.int32)
    twins[order[pairs]], twins[order[pairs + 1]] = order[pairs + 1], order[pairs]
    return twins


def merge_triangles(vertices: Floats2, triangles: Ints2, groups: Ints) -> tuple[Ints, Ints, Ints]:
    """Join anticlockwise triangles of the same group, across their longest edges first.

    Returns the ``corners`` and ``starts`` of a ``Surface``, and each polygon's group.
    """
    tails = np.ascontiguousarray(triangles, np.int32).ravel()
    edges = np.arange(len(tails), dtype=np.int32).reshape(-1, 3)
    after, before = np.roll(edges, -1, axis=1).ravel(), np.roll(edges, 1, axis=1).ravel()
    twins = pair_edges(tails, tails[after])
    inner = np.flatnonzero(twins > edges.ravel())
    inner = inner[groups[inner // 3] == groups[twins[inner] // 3]]
    points = np.take(vertices[:, :2], tails, axis=0)
    lines = points.take(inner, axis=0) - points.take(after[inner], axis=0)
    order = inner[np.argsort(-np.einsum("ij,ij->i", lines, lines), kind="stable")]
    kept, starts = np.empty(len(tails), np.int32), np.zeros(len(triangles) + 1, np.int32)
    count = _dissolve(points, after, before, twins, order, kept, starts)
    starts = starts[: count + 1].copy()
    return tails[kept[: starts[-1]]], starts, groups[kept[starts[:-1]] // 3]


@inline
def _is_convex(points: Floats2, first: int, corner: int, last: int) -> bool:
    in_x, in_y = points[corner, 0] - points[first, 0], points[corner, 1] - points[first, 1]
    out_x, out_y = points[last, 0] - points[corner, 0], points[last, 1] - points[corner, 1]
    turn, ahead = in_x * out_y - in_y * out_x, in_x * out_x + in_y * out_y
    return bool(turn >= -1e-12 * ahead if ahead > 0.0 else turn > 0.0)


@inline
def _ring_size(after: Ints, edge: int) -> int:
    size, other = 1, after[edge]
    while other != edge:
        size, other = size + 1, after[other]
    return size


@kernel
def _dissolve(
    points: Floats2, after: Ints, before: Ints, twins: Ints, order: Longs, kept: Ints, starts: Ints
) -> int:
    """Remove each edge that convexity can spare, then list the rings of edges that are left."""
    for edge in order:
        twin = twins[edge]
        if (
            _is_convex(points, before[edge], edge, after[after[twin]])
            and _is_convex(points, before[twin], twin, after[after[edge]])
            and _ring_size(after, edge) + _ring_size(after, twin) - 2 <= MOST_CORNERS
        ):
            after[before[edge]], before[after[twin]] = after[twin], before[edge]
            after[before[twin]], before[after[edge]] = after[edge], before[twin]
            after[edge] = after[twin] = NONE
    count = filled = 0
    for first in range(len(after)):
        edge = first
        while after[edge] != NONE:
            kept[filled], filled = edge, filled + 1
            onward = after[edge]
            after[edge], edge = NONE, onward
        if filled > starts[count]:
            count += 1
            starts[count] = filled
    return count


KERNELS = (_dissolve,)
