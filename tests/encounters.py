"""Levels and scripts for watching the presets."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from stages import box, until, walk

import lurker

DEN = (2.5, 2.5)
"""A sealed room in the corner of the arena, where a target cannot be seen or reached."""


@functools.cache
def arena():
    """120 by 120 of open ground, but for the den."""
    den = ["#####", "#...#", "#...#", "#...#", "#####"]
    return lurker.Level.from_grid([row.ljust(120, ".") for row in den + [""] * 115])


@functools.cache
def walled():
    """60 by 60, with a wall from (30, 10) to (31, 50)."""
    return lurker.Level.from_polygons(box(0, 0, 60, 60), [box(30, 10, 31, 50)])


def stage(preset, at=(60, 60), *, level=None, seed=0, **options):
    """A world with one enemy, which faces along +x."""
    world = lurker.World(level or arena(), seed=seed)
    return world, world.spawn(preset, at, **{"facing": (1, 0)} | options)


class Frame(NamedTuple):
    time: float
    state: str
    position: tuple
    facing: tuple
    speed: float
    destination: tuple | None


def film(world, enemy, seconds, dt=0.05):
    """What the enemy is doing after each step."""
    frames = []
    for _ in range(round(seconds / dt)):
        world.step(dt)
        speed = math.hypot(*enemy.velocity)
        pose = enemy.position, enemy.facing, speed, enemy.destination
        frames.append(Frame(world.time, enemy.state, *pose))
    return frames


def spells(frames, state):
    """The runs of frames in one state."""
    runs = itertools.groupby(frames, key=lambda frame: frame.state)
    return [list(run) for name, run in runs if name == state]


def until_state(world, enemy, state, limit):
    return until(world, lambda: enemy.state == state, limit)


def changes(events, enemy=None):
    """The StateChanged events of one enemy, or of all."""
    changed = [event for event in events if isinstance(event, lurker.StateChanged)]
    return [event for event in changed if enemy in (None, event.enemy)]


def states(events, enemy=None):
    return [event.new for event in changes(events, enemy)]


def walk_to(world, target, goal, speed):
    """Move a target in a straight line, and return the events on the way."""
    way = np.subtract(goal, target.position)
    seconds = max(round(math.hypot(*way) / speed / 0.05), 1) * 0.05
    return walk(world, target, way / seconds, seconds, 0.05)


def turned(frames):
    """The degrees that a facing swept through."""
    total = 0.0
    for (ax, ay), (bx, by) in itertools.pairwise(frame.facing for frame in frames):
        total += abs(math.atan2(ax * by - ay * bx, ax * bx + ay * by))
    return math.degrees(total)
