"""Choosing the fewest views from above that between them show all the ground."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lurker._jit import Bools
from lurker.debug._view import HEADROOM, on_storey
from lurker.levels._level import Level, geometry_of
from lurker.playtest._spots import Spots

_MOST, _MOST_TRIED = 12, 48
_NEGLIGIBLE = 2.0  # square metres
_STEP = 0.5


class Storey(NamedTuple):
    """``height`` is as a ``View`` takes it, and ``shown`` says which spots that view shows."""

    height: float | None
    shown: Bools


def storeys(level: Level, spots: Spots) -> list[Storey]:
    """From the lowest up. A 2D level has one, with no height."""
    if level.up is None:
        return [Storey(None, np.ones(len(spots), np.bool_))]
    floors = spots.feet[:, 2]
    step = max(_STEP, float(np.ptp(floors)) / _MOST_TRIED)
    bands = np.unique(np.round(floors / step), return_inverse=True)[1]
    areas = np.bincount(bands, spots.areas)
    heights = np.bincount(bands, spots.areas * floors) / areas
    tried = []
    for floor in heights.tolist():
        height = geometry_of(level).frame.point_out(0.0, 0.0, floor)["xyz".index(level.up)]
        shown = _one_for_each_square(spots, on_storey(level, spots.feet, height), floor + HEADROOM)
        # Ground is drawn best in a view that is cut just above it.
        tried.append((Storey(height, shown), shown / (1 + 0.1 * np.abs(floors - floor))))
    chosen, left = list[Storey](), spots.areas.copy()
    while len(chosen) < _MOST:
        best, _ = max(tried, key=lambda each: float(left @ each[1]))
        if chosen and left[best.shown].sum() < _NEGLIGIBLE:
            break
        chosen.append(best)
        left[best.shown] = 0.0
    return sorted(chosen, key=lambda storey: storey.height or 0.0)


def _one_for_each_square(spots: Spots, shown: Bools, cut: float) -> Bools:
    """Where a ledge parts a square between two floors, only the one nearer the cut counts."""
    rows = np.flatnonzero(shown)
    squares = np.unique(spots.squares[rows], axis=0, return_inverse=True)[1].ravel()
    apart, least = np.abs(spots.feet[rows, 2] - cut), np.full(len(rows), np.inf)
    np.minimum.at(least, squares, apart)
    shown[rows[apart > least[squares] + 2 * HEADROOM]] = False
    return shown
