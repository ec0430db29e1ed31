"""What only a side view has to draw: its surfaces, and the arcs between them."""

from __future__ import annotations

import weakref
from collections.abc import Iterator

import numpy as np

from lurker.debug._palette import GREEN, TEAL, VIOLET, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Line, Shape
from lurker.levels._level import geometry_of
from lurker.navigation.platforms._arcs import JUMP, MOUNT
from lurker.navigation.platforms._course import Course, Pair
from lurker.navigation.platforms._graph import Graph
from lurker.navigation.platforms._ground import STATION
from lurker.simulation.systems.side_view._graphs import usual_course

_DRAWN = weakref.WeakKeyDictionary[Graph, list[Line | Dot]]()


def surfaces(scope: Scope) -> Iterator[Shape]:
    """Where feet can be. Jumps are green and falls violet, and faint if they have no margin."""
    course = scope.course or usual_course(geometry_of(scope.level))
    if course.graph not in _DRAWN:
        _DRAWN[course.graph] = list(_graph(scope, course))
    yield from _DRAWN[course.graph]


def _graph(scope: Scope, course: Course) -> Iterator[Line | Dot]:
    def outward(points: list[Pair]) -> np.typing.NDArray[np.float64]:
        return scope.frame.points_out(np.array([(x, 0.0, z) for x, z in points]))

    ground, links = course.network.ground, course.network.links
    for number, (kind, x, z, sure) in enumerate(links[["kind", "x", "z", "sure"]].tolist()):
        if kind < MOUNT:
            colour = faded(GREEN if kind == JUMP else VIOLET, 0.5 if sure else 0.2)
            line = outward([(x, z), *course.arc(links[number : number + 1])])
            yield Line(line, colour)
            yield Dot(tuple(line[0].tolist()), colour, size=4)
    for number in np.flatnonzero(ground.surfaces["kind"] != STATION).tolist():
        yield Line(outward(course.outline(number)), TEAL, width=2)
