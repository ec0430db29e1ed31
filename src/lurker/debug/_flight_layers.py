"""The layers that show flight."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lurker.debug._palette import BLUE, TEAL, faded
from lurker.debug._scope import DrawnEnemy, Scope
from lurker.debug._shapes import Dot, Line, Shape
from lurker.geometry._frame import Point
from lurker.geometry._layers import IMPASSABLE
from lurker.levels._level import geometry_of

_LOOK_DOWN = 200.0  # metres
_ROUND_A_FLIER = 8.0  # metres of the roadmap that are drawn; all of it would be a thicket
_MOST_FLIERS = 16


def altitudes(scope: Scope) -> Iterator[Shape]:
    """A plumb line from each flier to the ground, without which its height is hard to judge."""
    for enemy in scope.living:
        if ground := ground_under(scope, enemy):
            yield Line((enemy.position, ground), faded(BLUE, 0.5))
            yield Dot(ground, faded(BLUE, 0.5), size=4)


def ground_under(scope: Scope, enemy: DrawnEnemy) -> Point | None:
    """The ground beneath an enemy, if it is a flier and there is any."""
    if "flies" not in enemy.facts or scope.collision is None:
        return None
    x, y, z = scope.frame.point_in(enemy.position, "position")
    hit = scope.collision.cast((x, y, z), (x, y, z - _LOOK_DOWN), IMPASSABLE)
    return scope.frame.point_out(x, y, z - hit.share * _LOOK_DOWN) if hit else None


def airspace(scope: Scope) -> Iterator[Shape]:
    """The lines near each flier that the level leaves room for a body of its size to fly."""
    fliers = [each for each in scope.living if "flies" in each.facts and not each.facts["flies"][2]]
    for enemy in fliers[:_MOST_FLIERS]:
        from lurker.navigation.flight._airspace import Wings

        radius, height, _ = enemy.facts["flies"]
        wings = Wings.of(radius, height, IMPASSABLE, 0.0)
        _, _, points, firsts, others, _ = geometry_of(scope.level).free_space.roadmap(
            wings.hull.ball
        )
        ways = np.linalg.norm(points - scope.frame.point_in(enemy.position, "position"), axis=1)
        for node in np.flatnonzero(ways < _ROUND_A_FLIER).tolist():
            for other in others[firsts[node] : firsts[node + 1]].tolist():
                if other > node or ways[other] >= _ROUND_A_FLIER:
                    yield Line(scope.frame.points_out(points[[node, other]]), faded(TEAL, 0.35))
