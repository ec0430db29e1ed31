"""Levels and measurements for the tests of movement."""

from typing import NamedTuple

import numpy as np

import lurker

TICK = 1 / 60


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def room(width, depth, *obstacles):
    return lurker.Level.from_polygons(box(0, 0, width, depth), obstacles)


def divided(gap, thickness=0.4):
    """A room of 20 by 12, with a wall down its middle and a gap in the middle of that."""
    left, right = 10 - thickness / 2, 10 + thickness / 2
    return room(20, 12, box(left, 0, right, 6 - gap / 2), box(left, 6 + gap / 2, right, 12))


def walker(radius=0.3, speed=3.0, **movement):
    """A body with no brain."""
    movement = {"walk_speed": speed, "run_speed": speed} | movement
    return lurker.Profile().replace(body={"radius": radius}, movement=movement)


def send(world, trips, profile=None):
    """Spawn an enemy for each start and goal, and order it there."""
    enemies = [world.spawn(profile or walker(), start) for start, _ in trips]
    for enemy, (_, goal) in zip(enemies, trips, strict=True):
        enemy.go_to(goal)
    return enemies


class Film(NamedTuple):
    """``tracks[tick, enemy]`` is a position."""

    tracks: np.ndarray
    events: list

    def nearest(self):
        """For each tick and enemy, the distance to the nearest other."""
        apart = np.linalg.norm(self.tracks[:, None] - self.tracks[:, :, None], axis=3)
        return (apart + np.diag(np.full(apart.shape[1], np.inf))).min(axis=2)

    def closest(self):
        return self.nearest().min()

    def overlapping(self, distance):
        """The share of their time that enemies spent nearer than this to another."""
        return (self.nearest() < distance).mean()

    def speeds(self, enemy=0):
        return np.linalg.norm(np.diff(self.tracks[:, enemy], axis=0), axis=1) / TICK


def film(world, seconds, dt=TICK):
    """Step a world, and keep all that happens."""
    tracks, events = [world.positions], []
    for _ in range(round(seconds / dt)):
        events += world.step(dt)
        tracks.append(world.positions)
    return Film(np.array(tracks), events)


def surface(*quads):
    """A level, z up, from four-cornered faces."""
    corners = np.array(quads, float).reshape(-1, 3)
    first = 4 * np.arange(len(quads))[:, None]
    triangles = np.vstack([first + np.array([0, 1, 2]), first + np.array([0, 2, 3])])
    return lurker.Level.from_triangles(corners, triangles, up="z")


def slab(left, top, right, bottom, z, z_right=None):
    """A face that is level, or slopes along x."""
    high = z if z_right is None else z_right
    return [(left, top, z), (right, top, high), (right, bottom, high), (left, bottom, z)]


def two_storeys():
    """A floor at 3 over a floor at 0, joined by a ramp that rises along x beside it."""
    return surface(slab(0, 0, 24, 14, 0), slab(4, 0, 14, 4, 0, 3), slab(14, 0, 24, 14, 3))
