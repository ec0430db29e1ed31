"""The evading bot, which also plays the demo."""

from __future__ import annotations

import math

import numpy as np

from lurker.geometry._frame import Point
from lurker.playtest._player import Player, Sighting, pilot_of
from lurker.playtest._schema import Gait

_FRIGHT = 1.5  # seconds for which it runs after it was last seen
_DANGER = 12.0  # metres; it ignores those that see it from farther off
_BOLT = 16.0  # metres within which it looks for cover
_CANDIDATES = 24

# A refuge's score, in metres of flight.
_FAR_ENOUGH, _WIDE_ENOUGH = 6.0, 4.0  # A longer flight, or a wider berth, earns no more.
_FLIGHT, _BERTH, _IN_VIEW, _STILL_TO_GO = 0.5, 3.0, -4.0, -0.15
_LOYALTY = 1.5  # for the refuge that it is already making for, so that it does not dither


class Evade:
    """Walks the shortest way, and runs for cover when it is seen."""

    def __init__(self) -> None:
        self._refuge: Point | None = None
        self._calm_at = 0.0

    def __call__(self, player: Player) -> None:
        near = _DANGER * player.level.units_per_metre
        threats = [
            each
            for each in player.enemies
            if each.sees_player and math.dist(each.position, player.position) <= near
        ]
        if threats:
            self._calm_at = player.time + _FRIGHT
            self._refuge = self._best_refuge(player, threats)
        elif player.time >= self._calm_at or not player.moving:
            self._refuge = None
        gait: Gait = "run" if player.time < self._calm_at else "walk"
        player.go_to(self._refuge or player.goal, gait=gait)

    def _best_refuge(self, player: Player, threats: list[Sighting]) -> Point:
        """Somewhere out of their sight and nearer the goal, by a way that does not pass them."""
        here, goal, metre = player.position, player.goal, player.level.units_per_metre
        nav = player.level.navmesh(pilot_of(player).avatar.profile)
        seed = int(player.random.random() * 2**53)
        drawn = nav.random_points(_CANDIDATES, here, _BOLT * metre, seed=seed)
        places = [*map(tuple, drawn.tolist()), goal, self._refuge or goal]
        dangers, hunter = np.array([enemy.position for enemy in threats]), threats[0]
        lift = np.subtract(hunter.eye, hunter.position)
        seen = player.level.lines_of_sight([hunter.eye] * len(places), places + lift)
        ways = nav.paths([here] * len(places), places, exact=False)
        onward = nav.paths(places, [goal] * len(places), exact=False).lengths

        def score(index: int) -> float:
            points = np.array(ways[index].points)
            steps = np.linspace(points[:-1], points[1:], 5)[1:].reshape(-1, 1, len(here))
            berth = np.linalg.norm(steps - dangers, axis=2).min(initial=math.inf) / metre
            return float(
                _FLIGHT * min(ways[index].length / metre, _FAR_ENOUGH)
                + _BERTH * min(berth, _WIDE_ENOUGH)
                + _IN_VIEW * seen[index]
                + _STILL_TO_GO * onward[index] / metre
                + _LOYALTY * (places[index] == self._refuge)
            )

        return places[max(range(len(places)), key=score)]
