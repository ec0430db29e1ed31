"""Levels and an opponent that the tests of tactics share."""

import math
import random

import lurker


def box(x, y, width, depth):
    return [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]


def pillared(seed, size=40, pillars=22):
    """A square yard with blocks at random, and the blocks."""
    chance = random.Random(seed)
    rows = [["."] * size for _ in range(size)]
    for _ in range(pillars):
        x, y = chance.randrange(2, size - 5), chance.randrange(2, size - 5)
        for row in range(y, y + chance.randint(1, 3)):
            for column in range(x, x + chance.randint(1, 3)):
                rows[row][column] = "#"
    return lurker.Level.from_grid(["".join(row) for row in rows])


def yard(width, depth, *walls, hedges=()):
    """An open grid with rectangles of wall and of hedge, each (x, y, width, depth) in cells."""
    rows = [["."] * width for _ in range(depth)]
    for sign, blocks in (("#", walls), ("~", hedges)):
        for x, y, across, down in blocks:
            for row in range(y, y + down):
                rows[row][x : x + across] = sign * across
    return lurker.Level.from_grid(["".join(row) for row in rows], cover="~")


def shielded(world, threat, point):
    return world.raycast(threat, point, bodies=False) is not None


def chase(world, pursuer, quarry, speed, seconds):
    """Run a target straight along the shortest way to an enemy. Returns the nearest that it got."""
    nearest = math.inf
    for _ in range(round(seconds * 10)):
        here, stride = pursuer.position, speed / 10
        for corner in world.path(here, quarry.position).points[1:]:
            step = min(stride, away := math.dist(here, corner))
            here = [a + (b - a) * step / (away or 1) for a, b in zip(here, corner, strict=True)]
            stride -= step
        pursuer.position = here
        world.step(0.1)
        nearest = min(nearest, math.dist(pursuer.position, quarry.position))
    return nearest
