"""What a layer is asked to draw: part of a level, and a snapshot of what is in it.

A live world and a recording both fill one in, so the same layers draw both.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lurker._jit import Bools, Floats, Floats2
from lurker.debug._view import on_storey
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Frame, Inner, Point
from lurker.levels._level import Level, geometry_of
from lurker.navigation._mesh import Mesh

if TYPE_CHECKING:
    from lurker.navigation.platforms._course import Course

T = TypeVar("T")

_ANKLE = 0.1  # metres above the feet, which clears a floor that is not quite flat


@dataclass(slots=True, kw_only=True)
class DrawnBody:
    """A body's pose in the game's units, and what the systems' snapshots say of it."""

    id: int
    position: Point
    radius: float
    noise_radius: float = 0.0
    facts: Mapping[str, Any]


@dataclass(slots=True, kw_only=True)
class DrawnEnemy(DrawnBody):
    """An enemy.

    Attributes:
        sightings: The positions of the bodies that it sees.
        path: The rest of its way, along the ground.
        rays: The end of each sight ray, and whether something stopped it there.
    """

    facing: Point
    eye: Point
    awareness: float
    last_known: Point | None
    sightings: Sequence[Point]
    path: Sequence[Point] | Floats2
    rays: Sequence[tuple[Point, bool]] = ()


class DrawnLight(NamedTuple):
    """A light that is on. ``feet`` are its bearer's, or else its own position."""

    position: Point
    feet: Point
    direction: Point | None
    range: float
    angle: float
    intensity: float


class DrawnBelief(NamedTuple):
    """As ``Belief``, with ids for its searchers."""

    searchers: Sequence[int]
    points: Floats2
    chances: Floats
    cell: float


@dataclass(slots=True)
class Scope:
    """A part of a level: a circle on the ground plane, in metres, and a storey.

    Attributes:
        facts: What the systems' snapshots say of the world. Empty for a bare level.
        fixtures: Each one's snapshot, in order of making.
        collision: What cuts cones and light.
        mesh: The smallest body's mesh as edits have left it, if that is known.
        course: In a side view, the graph of the body that jumps highest, likewise.
    """

    level: Level
    centre: Inner = (0.0, 0.0, 0.0)
    radius: float = math.inf
    storey: float | None = None
    enemies: Sequence[DrawnEnemy] = ()
    targets: Sequence[DrawnBody] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    fixtures: Sequence[Mapping[str, Any]] = ()
    lights: Sequence[DrawnLight] = ()
    beliefs: Sequence[DrawnBelief] = ()
    collision: CollisionWorld | None = None
    mesh: Mesh | None = None
    course: Course | None = None

    @property
    def frame(self) -> Frame:
        """Converts the inner points of facts to the game's."""
        return geometry_of(self.level).frame

    @property
    def has_lights(self) -> bool:
        """Whether any light is on."""
        return any(it["type"] == "light" and it["settings"]["on"] for it in self.fixtures)

    @property
    def living(self) -> list[DrawnEnemy]:
        """The enemies that still sense and move."""
        return [enemy for enemy in self.enemies if enemy.facts["alive"]]

    def fan(
        self, at: Point, facing: Point | None, angle: float, reach: float, mask: int
    ) -> Floats2:
        """What shows from a point, as inner points. ``reach`` is in metres."""
        assert self.collision is not None
        x, y, z = self.frame.vector_in(facing, "facing") if facing else (1.0, 0.0, 0.0)
        y = z if self.frame.side else y
        place = self.frame.point_in(at, "eye")
        return self.collision.view_outline(place, (x, y), math.radians(angle), reach, mask)

    def laid(self, outline: Floats2, feet: Point) -> Floats2:
        """In 3D, a level outline of inner points moved to the height of some feet."""
        if self.level.up is None:
            return outline
        height = self.frame.point_in(feet, "feet")[2] + _ANKLE
        return np.column_stack([outline[:, :2], np.full(len(outline), height)])

    def holds(self, feet: ArrayLike, margin: ArrayLike = 0.0) -> Bools:
        """Which of the game's points are on the storey, and in the circle or ``margin`` from it."""
        inner = self.frame.points_in(feet, "points")
        away = np.hypot(inner[:, 0] - self.centre[0], inner[:, 1] - self.centre[1])
        held: Bools = away <= self.radius + np.divide(margin, self.level.units_per_metre)
        held[held] = on_storey(self.level, inner[held], self.storey)
        return held

    def among(
        self,
        things: Iterable[T],
        place: Callable[[T], Point],
        margin: Callable[[T], float] = lambda _: math.inf,
    ) -> list[T]:
        """The things that stand on the storey and reach into the circle."""
        every = list(things)
        held = self.holds([place(each) for each in every], [margin(each) for each in every])
        return [each for each, kept in zip(every, held.tolist(), strict=True) if kept]
