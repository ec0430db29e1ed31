"""The levels of the pinned scenes and the kept files. They share nothing with other tests, so
that an edit made for one of those cannot move a pin."""

import functools
import math

import numpy as np

import lurker

TICK = 1 / 60


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def cuboid(low, high):
    """The vertices and triangles of a box."""
    corners = np.array([[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)])
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return corners, np.array([t for a, b, c, d in quads for t in ((a, b, c), (a, c, d))])


def quad(*corners):
    return np.array(corners, float), np.array([(0, 1, 2), (0, 2, 3)])


def joined(*parts):
    """Pairs of vertices and triangles, as one such pair."""
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
    triangles = [faces + start for (_, faces), start in zip(parts, starts[:-1], strict=True)]
    return np.vstack([vertices for vertices, _ in parts]), np.vstack(triangles)


@functools.cache
def rooms():
    """30 by 14: a wall at x = 14 to 15, with doorways at y = 3 to 4 and 9 to 12."""
    gaps = (3, 9, 10, 11)
    return lurker.Level.from_grid(["." * 14 + "#."[y in gaps] + "." * 15 for y in range(14)])


@functools.cache
def yard():
    """60 by 40, with slanted buildings, a hedge and a pit."""
    return lurker.Level.from_polygons(
        box(0, 0, 60, 40),
        [
            [(12, 8), (22, 10), (21, 17), (11, 15)],
            [(34, 20), (44, 18), (46, 30), (40, 26), (35, 31)],
            box(26, 2, 27, 14),
            box(8, 26, 20, 27),
        ],
        cover=[box(28, 24, 30, 34)],
        barriers=[box(46, 6, 52, 12)],
    )


@functools.cache
def pillars():
    """64 tiles square at 16 pixels each, with a pillar in every eighth row and column."""
    solid = np.zeros((64, 64), bool)
    solid[4::8, 4::8] = solid[5::8, 4::8] = True
    return lurker.Level.from_grid(solid, cell=16)


@functools.cache
def house():
    """Z up. Ground of 30 by 14, a deck at z = 3 over x = 0 to 12, and a ramp at y = 0 to 3.

    Beneath the deck, a wall at x = 6 has a doorway at y = 6 to 8.
    """
    parts = joined(
        cuboid((0, 0, -0.2), (30, 14, 0)),
        cuboid((0, 0, 2.8), (12, 14, 3)),
        quad((12, 0, 3), (22, 0, 0), (22, 3, 0), (12, 3, 3)),
        cuboid((5.8, 0, 0), (6.2, 6, 2.8)),
        cuboid((5.8, 8, 0), (6.2, 14, 2.8)),
        cuboid((18, 8, 0), (20, 10, 2.2)),
        cuboid((24, 9, 0), (27, 12, 0.3)),
    )
    return lurker.Level.from_triangles(*parts, up="z")


@functools.cache
def hills():
    """Y up, 32 m square. The heights are sums of parabolas, which every system rounds alike."""
    across = np.arange(17.0)
    wave = (across % 8) * (8 - across % 8) / 16
    return lurker.Level.from_heightmap((wave[:, None] + wave) / 2, cell=2, height=2.5)


class Stroll:
    """Slides a target from point to point, as a player would, and leaves it at the last."""

    def __init__(self, target, points, speed):
        self.target, self.points, self.speed = target, list(points), speed
        self.level = (0, 2) if len(points[0]) == 3 and target.world.level.up == "y" else (0, 1)

    def __call__(self, dt=TICK):
        if not self.points or not self.target.alive:
            return
        gap = np.subtract(self.points[0], self.target.position)
        gap[[axis for axis in range(len(gap)) if axis not in self.level]] = 0
        length, step = math.sqrt(sum(each * each for each in gap)), self.speed * dt
        if length <= step:
            self.points.pop(0)
        else:
            self.target.slide(gap * (step / length))
