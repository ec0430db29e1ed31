"""A player for when there is none: it makes for the goal, and runs for cover when it is seen."""

from __future__ import annotations

import math
import random

import numpy as np

from lurker import Enemy
from lurker.apps._demo._game import Controls, Game
from lurker.geometry._frame import Point
from lurker.playtest._avatar import Gait

_THINK_EVERY = 0.25
_NERVES = 1.5
_DANGER = 12.0
_BOLT = 16.0
_HIDING_PLACES = 24


class Bot:
    """Gives the controls for each frame."""

    def __init__(self, game: Game) -> None:
        self._game, self._nav = game, game.placement.places.nav
        self._chance = random.Random(game.setting.seed)
        self._way: list[Point] = []
        self._refuge: Point | None = None
        self._think_at = self._calm_at = 0.0

    def controls(self, seconds: float) -> Controls:
        """What to do in a frame of this length."""
        game = self._game
        if game.world.time >= self._think_at:
            self._think()
        gait: Gait = "run" if game.world.time < self._calm_at else "walk"
        stride = max(game.abilities.speed(gait) * game.metre * seconds, 1e-9)
        while self._way:
            offset = np.subtract(self._way[0], game.player.position)
            if game.level.up:
                offset["xyz".index(game.level.up)] = 0.0
            if (apart := math.hypot(*offset)) > 0.02 * game.metre:
                return Controls(tuple((offset / max(apart, stride)).tolist()), gait)
            del self._way[0]
        return Controls((0.0,) * game.level.dimensions, gait)

    def _think(self) -> None:
        game, now = self._game, self._game.world.time
        self._think_at = now + _THINK_EVERY
        near = game.world.enemies_within(game.player.position, _DANGER * game.metre)
        threats = [enemy for enemy in near if enemy.sees(game.player)]
        if threats:
            self._calm_at = now + _NERVES
            self._refuge = self._hiding_place(threats)
        elif now >= self._calm_at or not self._way:
            self._refuge = None
        way = game.path_to(self._refuge or game.goal)
        self._way = list(way.points[1:])

    def _hiding_place(self, threats: list[Enemy]) -> Point:
        """Somewhere out of their sight and nearer the goal, by a way that does not pass them."""
        game, here = self._game, self._game.player.position
        seed = self._chance.getrandbits(62)
        drawn = self._nav.random_points(_HIDING_PLACES, here, _BOLT * game.metre, seed=seed)
        places = [*map(tuple, drawn.tolist()), game.goal, self._refuge or game.goal]
        dangers = np.array([enemy.position for enemy in threats])
        hunter = min(threats, key=lambda enemy: game.metres_to(enemy.position))
        lift = np.subtract(hunter.eye, hunter.position)
        seen = game.level.lines_of_sight([hunter.eye] * len(places), places + lift)
        ways = self._nav.paths([here] * len(places), places, exact=False)
        onward = self._nav.paths(places, [game.goal] * len(places), exact=False).lengths

        def worth(index: int) -> float:
            points = np.array(ways[index].points)
            steps = np.linspace(points[:-1], points[1:], 5)[1:].reshape(-1, 1, len(here))
            gap = np.linalg.norm(steps - dangers, axis=2).min(initial=math.inf) / game.metre
            margin = min(ways[index].length / game.metre, 6.0) / 2 + 3 * min(gap, 4.0)
            loyalty = 1.5 * (places[index] == self._refuge)
            return float(margin + loyalty - 4 * seen[index] - 0.15 * onward[index] / game.metre)

        return places[max(range(len(places)), key=worth)]
