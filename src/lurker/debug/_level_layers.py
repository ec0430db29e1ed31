"""Layers for the things that stand still."""

from __future__ import annotations

from collections.abc import Iterator

from lurker.debug._palette import AMBER, WHITE, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Label, Line, Shape


def markers(scope: Scope) -> Iterator[Shape]:
    """The level's named things."""
    for marker in scope.among(scope.level.markers, lambda marker: marker.position):
        yield Line(marker.points, faded(AMBER, 0.7), closed=marker.closed)
        yield Dot(marker.position, AMBER)
        yield Label(marker.position, marker.name or marker.kind, WHITE)
