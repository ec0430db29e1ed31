"""Laying a straight line on the ground, thinned by the Ramer-Douglas-Peucker algorithm."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats2, kernel
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2
from lurker.navigation._locate import ground_height, holds
from lurker.navigation._mesh import NONE, Mesh, column_at, first_entry, row_at

_STEP = 0.1
_TOLERANCE = 0.02


def drape(mesh: Mesh, start: Inner, end: Inner) -> list[Inner]:
    """The points between two corners of a path at which the ground's slope changes."""
    line = np.linspace(start, end, math.ceil(math.dist(start[:2], end[:2]) / _STEP) + 2)
    _settle(mesh, line)
    heights, kept, runs = line[:, 2], [], [(0, len(line) - 1)]
    while runs:
        first, last = runs.pop()
        level = np.linspace(heights[first], heights[last], last - first + 1)
        errors = np.abs(heights[first : last + 1] - level)
        if errors.max() > _TOLERANCE:
            worst = first + int(errors.argmax())
            kept.append(worst)
            runs += [(first, worst), (worst, last)]
    return [(x, y, z) for x, y, z in line[sorted(kept)].tolist()]


@kernel
def _settle(mesh: Mesh, line: Floats2) -> None:
    """Each point takes the height of the floor nearest to the one before, so keeps its storey."""
    for row in range(1, len(line) - 1):
        point, before, least = Vec2(line[row, 0], line[row, 1]), line[row - 1, 2], math.inf
        entry = first_entry(mesh, column_at(mesh.grid, point.x), row_at(mesh.grid, point.y))
        while entry != NONE:
            polygon, entry = mesh.entries[entry].polygon, mesh.entries[entry].next
            height = ground_height(mesh, polygon, point)
            if holds(mesh, polygon, point) and abs(height - before) < least:
                line[row, 2], least = height, abs(height - before)


KERNELS = (_settle,)
