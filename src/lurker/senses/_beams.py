"""Room for the rays that one kernel asks for and another reads the answers to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Bytes, Floats2, inline
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._vectors import Vec3


class Beams(NamedTuple):
    """Ray n goes from ``starts[n]`` to ``ends[n]``, and the layers in ``masks[n]`` block it."""

    starts: Floats2
    ends: Floats2
    masks: Bytes


def beams(rows: int) -> Beams:
    """Room for this many rays."""
    return Beams(np.zeros((rows, 3)), np.zeros((rows, 3)), np.zeros(rows, np.uint8))


def traced(collision: CollisionWorld, rays: Beams, count: int) -> Bools:
    """Whether each of the first ``count`` rays is clear."""
    if not count:
        return np.zeros(0, np.bool_)
    return collision.clear(rays.starts[:count], rays.ends[:count], rays.masks[:count])


@inline
def point_at(points: Floats2, row: int) -> Vec3:
    return Vec3(points[row, 0], points[row, 1], points[row, 2])


@inline
def put_point(points: Floats2, row: int, point: Vec3) -> None:
    points[row, 0], points[row, 1], points[row, 2] = point


@inline
def put_beam(rays: Beams, row: int, start: Vec3, end: Vec3, mask: int) -> None:
    put_point(rays.starts, row, start)
    put_point(rays.ends, row, end)
    rays.masks[row] = mask
