"""Layers for position queries and claims."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lurker.debug._palette import AMBER, BLUE, GREEN, GREY, RED, TEAL, VIOLET, WHITE, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Colour, Dot, Label, Line, Shape
from lurker.geometry._frame import Point
from lurker.simulation.systems.tactics._system import SNAPSHOT_STEP

_LOSERS = (RED, VIOLET, BLUE, (255, 130, 200, 255), (200, 144, 80, 255))
_NOT_JUDGED = ("untried", "could not have won", "over the budget")
_MOST_EXPLAINED = 3  # enemies, beyond which the words would bury the picture


def queries(scope: Scope) -> Iterator[Shape]:
    """Each enemy's latest candidates: amber to green by score, and losers by their reason."""
    asked = [query for enemy in scope.living if (query := enemy.facts.get("query"))]
    reasons = sorted({it for query in asked for it in query["verdicts"] if isinstance(it, str)})
    for query in asked:
        verdicts = list(zip(_points(scope, query["points"]), query["verdicts"], strict=True))
        losers: dict[str, list[Point]] = {}
        for point, verdict in verdicts:
            if isinstance(verdict, str):
                losers.setdefault(verdict, []).append(point)
        for why, points in losers.items():
            colour = GREY if why in _NOT_JUDGED else _LOSERS[reasons.index(why) % len(_LOSERS)]
            yield from (Dot(point, faded(colour, 0.8), size=4) for point in points)
            if len(asked) <= _MOST_EXPLAINED:
                yield Label(points[len(points) // 2], why, colour)
        scored = sorted((score, point) for point, score in verdicts if not isinstance(score, str))
        if scored:
            (worst, _), (best, winner) = scored[0], scored[-1]
            yield Dot(winner, WHITE, size=11)
            for score, point in scored:
                yield Dot(
                    point,
                    _graded((score - worst) / (best - worst) if best > worst else 1.0),
                    size=7,
                )


def claims(scope: Scope) -> Iterator[Shape]:
    """The place that each enemy holds, with a line to where it peeks from."""
    for enemy in scope.living:
        if claim := enemy.facts.get("claim"):
            points = _points(scope, claim)
            if len(points) > 1:
                yield Line(points, TEAL, width=2)
            yield Dot(points[0], TEAL, size=8)


def _points(scope: Scope, steps: list[int]) -> list[Point]:
    inner = np.reshape(steps, (-1, 3)) * SNAPSHOT_STEP
    return [tuple(point) for point in scope.frame.points_out(inner).tolist()]


def _graded(share: float) -> Colour:
    red, green, blue, _ = (round(a + (b - a) * share) for a, b in zip(AMBER, GREEN, strict=True))
    return red, green, blue, 255
