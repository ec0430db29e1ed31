"""Enemies that walk from one random goal to the next, and how well they get on."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

import lurker

STUCK_SECONDS, STUCK_METRES = 3.0, 0.5
_SAMPLE = 0.25


class Outcome(NamedTuple):
    """``prompt`` goals took no more than three times their free walking time, plus 5 s."""

    goals: int
    prompt: float
    most_stuck: float
    off_mesh: int
    off_ground: int


def roam(level: lurker.Level, profile: lurker.Profile, count: int, seconds: float) -> Outcome:
    """Walk enemies about the largest island of a level that is y up and in metres."""
    nav, world, chance = level.navmesh(profile), lurker.World(level), np.random.default_rng(1)
    places = nav.random_points(5000, seed=1)
    due: dict[lurker.Enemy, float] = {}

    def send(enemy: lurker.Enemy) -> None:
        path = None
        while path is None or path.length < 2 * STUCK_METRES:
            goal = chance.choice(places)
            path = nav.path(enemy.position, goal)
        enemy.go_to(goal)
        due[enemy] = world.time + 3 * path.length / profile.movement.walk_speed + 5

    for place in places[:count]:
        send(world.spawn(profile, place))
    prompt = goals = off_mesh = off_ground = most_stuck = 0
    recent = deque([world.positions], maxlen=round(STUCK_SECONDS / _SAMPLE) + 1)
    while world.time < seconds:
        for event in world.run(_SAMPLE):
            if isinstance(event, lurker.Arrived):
                goals, prompt = goals + 1, prompt + (event.time <= due[event.enemy])
                send(event.enemy)
        recent.append(feet := world.positions)
        off_mesh += sum(not nav.contains(point) for point in feet)
        off_ground += int(_airborne(level, feet, profile.body.climb).sum())
        if len(recent) == recent.maxlen:
            strayed = np.linalg.norm(np.array(recent) - recent[0], axis=2).max(axis=0)
            most_stuck = max(most_stuck, int((strayed < STUCK_METRES).sum()))
    goals += sum(world.time > deadline for deadline in due.values())
    return Outcome(goals, prompt / goals, most_stuck / count, off_mesh, off_ground)


def _airborne(level: lurker.Level, feet: np.ndarray, climb: float) -> np.ndarray:
    """Who has no triangle within a step's height of their feet. A crack does not count."""
    clear = np.ones(len(feet), bool)
    for x, z in ((0, 0), (0.1, 0.1), (-0.1, -0.1)):
        clear &= level.lines_of_sight(np.add(feet, (x, climb, z)), np.add(feet, (x, -climb, z)))
    return clear
