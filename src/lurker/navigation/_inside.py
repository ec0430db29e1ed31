"""Picking the triangles of a triangulation that are inside its outlines."""

from __future__ import annotations

from typing import Any

import numpy as np
import pythoncdt
from numpy.typing import NDArray

from lurker._jit import Ints, Ints2, inline, kernel, prepare
from lurker.navigation._mesh import NONE

# The mesher starts from one huge triangle, whose corners come before ours.
_SCAFFOLD = 3
_MANY_SIDES = 20_000


def inner_triangles(
    mesher: pythoncdt.Triangulation, sides: NDArray[np.intp]
) -> tuple[NDArray[Any], Ints2]:
    """The mesher's vertices, and its triangles that are inside an odd number of rings.

    Its own way of finding them takes longer than triangulating. That is kept for small jobs,
    which are not worth compiling for, and for outlines whose sides it has had to split.
    """
    if len(sides) >= _MANY_SIDES:
        prepare(*KERNELS)
        plan, found = mesher.vertices_array(), mesher.triangles_array()
        corners, neighbours = (found[name].astype(np.int32) for name in ("vertices", "neighbors"))
        tails, heads = sides.T + _SCAFFOLD
        starts = np.cumsum(np.bincount(tails + 1, minlength=len(plan) + 1), dtype=np.int32)
        onward = heads[np.argsort(tails)].astype(np.int32)
        parity, queue = np.full(len(found), NONE, np.int32), np.empty(len(found), np.int32)
        queue[0] = corners.argmin() // 3
        if _flood(corners, neighbours, starts, onward, queue, parity) == 2 * len(sides):
            return plan[_SCAFFOLD:], corners[parity == 1] - _SCAFFOLD
    mesher.erase_outer_triangles_and_holes()
    return mesher.vertices_array(), mesher.triangles_array()["vertices"].astype(np.int32)


@inline
def _sides_between(starts: Ints, onward: Ints, tail: int, head: int) -> int:
    count = 0
    for side in range(starts[tail], starts[tail + 1]):
        count += onward[side] == head
    return count


@kernel
def _flood(
    corners: Ints2, neighbours: Ints2, starts: Ints, onward: Ints, queue: Ints, parity: Ints
) -> int:
    """Spread from the outer triangle that is queued. Returns how often it met a side."""
    parity[queue[0]], waiting, met = 0, 1, 0
    while waiting:
        waiting -= 1
        triangle = queue[waiting]
        for edge in range(3):
            a, b = corners[triangle, edge], corners[triangle, (edge + 1) % 3]
            crossed = _sides_between(starts, onward, a, b) + _sides_between(starts, onward, b, a)
            other, met = neighbours[triangle, edge], met + crossed
            if other != NONE and parity[other] == NONE:
                parity[other], queue[waiting] = (parity[triangle] + crossed) % 2, other
                waiting += 1
    return met


KERNELS = (_flood,)
