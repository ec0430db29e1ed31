"""The layers that show jumps and lifts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lurker.debug._palette import AMBER, VIOLET, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Line, Shape


def arcs(scope: Scope) -> Iterator[Shape]:
    """The arc that each jumping enemy is on, with a dot where it will land."""
    for enemy in scope.living:
        if arc := enemy.facts.get("arc"):
            points = scope.frame.points_out(np.array(arc))
            yield Line(points, faded(VIOLET, 0.8), width=2)
            yield Dot(tuple(points[-1].tolist()), VIOLET, size=6)


def platforms(scope: Scope) -> Iterator[Shape]:
    """The outline of each moving platform of a 3D level."""
    for ring in scope.facts.get("decks", ()):
        yield Line(scope.frame.points_out(np.array(ring)), AMBER, width=3, closed=True)
