"""Small levels and plain enemies for the tests of the world and its senses."""

import functools

import numpy as np

import lurker

TICK = 1 / 60


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


@functools.cache
def field():
    """100 m square, and empty."""
    return lurker.Level.from_polygons(box(0, 0, 100, 100))


@functools.cache
def divided():
    """40 by 20, with a wall at x = 19.5 to 20.5 that leaves a gap at y = 16 to 20."""
    return lurker.Level.from_polygons(box(0, 0, 40, 20), [box(19.5, -1, 20.5, 16)])


@functools.cache
def two_rooms():
    """Two rooms, joined by a doorway at x = 10 to 11, y = 4 to 6."""
    rows = ["." * 10 + ("." if y in (4, 5) else "#") + "." * 10 for y in range(10)]
    return lurker.Level.from_grid(rows)


DOORWAY = box(10.3, 4, 10.7, 6)


def cuboid(low, high):
    """The vertices and triangles of a box."""
    corners = np.array([[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)])
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return corners, np.array([t for a, b, c, d in quads for t in ((a, b, c), (a, c, d))])


def built_of(*parts):
    """A z-up level from pairs of vertices and triangles."""
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
    vertices = np.vstack([vertices for vertices, _ in parts])
    triangles = np.vstack([faces + start for (_, faces), start in zip(parts, starts, strict=False)])
    return lurker.Level.from_triangles(vertices, triangles, up="z")


@functools.cache
def storeys():
    """Ground of 30 by 12; a deck at z = 3 over x = 0 to 12; a ramp down from it at y = 0 to 3."""
    ramp = np.array([(12, 0, 3), (22, 0, 0), (22, 3, 0), (12, 3, 3)], float)
    return built_of(
        cuboid((0, 0, -0.2), (30, 12, 0)),
        cuboid((0, 0, 2.8), (12, 12, 3)),
        (ramp, np.array([(0, 1, 2), (0, 2, 3)])),
    )


def watcher(**changes):
    """A profile with no brain, which sees 12 m over 90 degrees."""
    return lurker.Profile(sight={"range": 12, "angle": 90}).replace(**changes)


def walk(world, target, velocity, seconds, frame=TICK):
    """Move a target steadily, as a game would, and return the events."""
    events = []
    for _ in range(round(seconds / frame)):
        target.position = np.add(target.position, np.multiply(velocity, frame))
        events += world.step(frame)
    return events


def until(world, done, seconds):
    """Step until ``done()``, which must come in time, and return the events."""
    events = []
    for _ in range(round(seconds / TICK)):
        events += world.step(TICK)
        if done():
            return events
    raise AssertionError(f"not done after {seconds} s")


def blocks(*boxes):
    """A 3D level of boxes, each given by its lowest and its highest corner, with z up."""
    return built_of(*(cuboid(low, high) for low, high in boxes))
