"""Distances and angles for arrays of points."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats2
from lurker.geometry._frame import Inner

_PAIRS_AT_ONCE = 100_000  # which bounds the memory


def distances_to(points: Floats2, place: Inner | Floats) -> Floats:
    """How far each point is from a place."""
    offsets = points - place
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return distances


def bearings(points: Floats2, centre: Inner, front: Inner) -> Floats:
    """The angle at a centre between each point and ``front``, on the ground, from 0 to pi."""
    x, y = points[:, 0] - centre[0], points[:, 1] - centre[1]
    east, north = front[0] - centre[0], front[1] - centre[1]
    angles: Floats = np.abs(np.arctan2(east * y - north * x, east * x + north * y))
    return angles


def distances_to_nearest(points: Floats2, others: Floats2) -> Floats:
    """How far each point is from the nearest of some others. Infinite if there are none."""
    squares, step = np.full(len(points), math.inf), _PAIRS_AT_ONCE // (len(points) + 1) + 1
    for first in range(0, len(others), step):
        offsets = points - others[first : first + step, None]
        np.minimum(squares, np.einsum("ijk,ijk->ij", offsets, offsets).min(axis=0), out=squares)
    np.sqrt(squares, out=squares)
    return squares
