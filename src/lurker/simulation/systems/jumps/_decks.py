"""Decks: the moving platforms of a 3D level, and the docks at which they meet its floors."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import shapely

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner, PointLike
from lurker.geometry._layers import PLATFORM
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.simulation.core._route import checked_point
from lurker.simulation.core._space import Space
from lurker.simulation.core._stored import inner
from lurker.simulation.core._system import Facts
from lurker.simulation.systems.jumps._aloft import between, minus, plus
from lurker.simulation.systems.terrain._areas import AreaNames
from lurker.simulation.systems.terrain._fixtures import FixtureState, Outline
from lurker.simulation.systems.terrain._prism import prism_of

KIND = "platform"
"""Its links' kind, as ``area_costs`` and ``banned_areas`` name it."""
STEP = 0.3
"""Metres of height within which a deck is level with a floor."""
MOST_DOCKS = 32
KEY_SHIFT = 32
"""A link's key is its deck's id, with the link's own number above this many bits."""

_THINNEST, _SOLES = 0.1, 0.02  # metres under its top, between which it stops rays
_PAUSE = 1.5  # seconds at each end of a track
_GANGWAY = 0.7  # metres from its edge, within which floor is in reach
_WORTH_A_WAIT = 8.0  # metres. A ride must save more than this, and half its own length.


class DeckState(FixtureState):
    """A level floor. It lays a link between each two docks that are not a short walk apart.

    Attributes:
        top: The centre of its surface.
        last: That, as of the tick before.
        seen: Where it was shown at the start of the latest step.
        surveyed: Where it last looked for docks.
        phase: The seconds that it has spent on its own track.
    """

    stored_as = "deck"

    def __init__(
        self,
        space: Space,
        areas: AreaNames,
        outline: Outline,
        to: PointLike | None,
        speed: float,
        motion: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(space)
        prism = prism_of(space.frame, outline, None)
        corners = space.frame.points_in(prism.outline, "outline")
        low, high = corners.min(axis=0), corners.max(axis=0)
        self.outline, self.rise = prism.outline, float(high[2] - low[2]) / 2
        self.start = plus(inner((low + high) / 2), (0.0, 0.0, self.rise))
        self.shape = shapely.Polygon(prism.footprint - self.start[:2])
        self._corners = prism.footprint - self.start[:2]
        self.width = float((high - low)[:2].max())
        self.to = None if to is None else checked_point(space.frame, to, "to")
        self.speed = number(speed, "speed", least=0)
        if self.speed and self.to is None:
            raise BadValueError("A platform with a speed needs to=, the other end of its track.")
        self.end = self.start if self.to is None else self.top_at(space.place_in(self.to))
        self.area = areas.number(KIND)
        shapely.prepare(self.shape)

        motion = motion or {}
        places = (inner(motion.get(name, self.start)) for name in ("top", "last", "seen", "survey"))
        self.top, self.last, self.seen, self.surveyed = places
        self.phase, self.by_game = float(motion.get("phase", 0.0)), bool(motion.get("by_game"))
        self.docks = [inner(each) for each in motion.get("docks", ())]

    def top_at(self, position: Inner) -> Inner:
        """Where its `top` is when its outline's centre is at a position."""
        return plus(position, (0.0, 0.0, self.rise))

    def shown(self) -> Inner:
        """Its `top`, between the last two ticks as its riders are."""
        return between(self.top, self.last, 0.0 if self.by_game else self.space.clock.ahead)

    def run_on(self, seconds: float) -> None:
        """Go on along its own track, if it has one."""
        if self._runs_itself():
            self.last, (self.phase, self.top) = self.top, self._in(seconds)

    def is_leaving(self, dock: Inner, seconds: float) -> bool:
        """Whether it rests at a dock on each trip, and will be gone from there in so long."""
        if not self._runs_itself() or not any(
            self.is_at(dock, top=end) for end in (self.start, self.end)
        ):
            return False
        return not self.is_at(dock, top=self._in(min(seconds, _PAUSE / 2))[1])

    def covers(self, point: Inner, top: Inner | None = None) -> bool:
        """Whether a point is over or under it."""
        x, y, _ = minus(point, top or self.top)
        return max(abs(x), abs(y)) <= self.width and bool(shapely.intersects_xy(self.shape, x, y))

    def bears(self, point: Inner, top: Inner | None = None) -> bool:
        """Whether feet at a point are on it."""
        return abs(point[2] - (top or self.top)[2]) <= STEP and self.covers(point, top)

    def is_at(self, dock: Inner, margin: float = 0.0, top: Inner | None = None) -> bool:
        """Whether a body can step between it and a dock, or a place ``margin`` behind one."""
        x, y, z = minus(dock, top or self.top)
        return abs(z) <= STEP and self.shape.distance(shapely.Point(x, y)) <= _GANGWAY + margin

    def sides(self, top: Inner) -> Iterator[tuple[Inner, Inner]]:
        """The ends of each of its edges, anticlockwise, when it is at a place."""
        ring = shapely.orient_polygons(self.shape).exterior.coords
        corners = (plus(top, (x, y, 0.0)) for x, y in ring)
        return ((a, b) for a, b in itertools.pairwise(corners) if a != b)

    def seat_facing(self, dock: Inner, radius: float) -> Inner:
        """The place to stand that is nearest to a dock, from its `top`."""
        room = self.shape.buffer(-0.9 * radius) or self.shape.representative_point()
        x, y = shapely.shortest_line(room, shapely.Point(minus(dock, self.top)[:2])).coords[0]
        return x, y, 0.0

    def seats(self, radius: float) -> Iterable[Inner]:
        """Places for bodies to stand, from its `top`, the middle ones first."""
        room, apart = self.shape.buffer(-0.9 * radius), 2.05 * radius
        count = min(int(self.width / apart / 2) + 1, 8)
        x, y = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1) * apart
        inside = shapely.intersects_xy(room, x, y)
        seats = [(a, b, 0.0) for a, b in zip(x[inside].tolist(), y[inside].tolist(), strict=True)]
        middle = self.shape.representative_point()
        return sorted(seats, key=lambda seat: math.hypot(*seat)) or [(middle.x, middle.y, 0.0)]

    def docks_of(self, key: int) -> tuple[Inner, Inner]:
        """The two ends of one of its links."""
        first, second = divmod(key >> KEY_SHIFT, MOST_DOCKS)
        return self.docks[first], self.docks[second]

    def lay(self, mesh: DynamicMesh) -> None:
        for key in self._keys():
            a, b = self.docks_of(key)
            limit = np.array([1.5 * math.dist(a, b) + _WORTH_A_WAIT])
            if np.isinf(mesh.baked.queries().distances(np.array([a]), np.array([b]), limit)[0]):
                mesh.link(key, a, b, True, self.area)

    def lift(self, mesh: DynamicMesh) -> None:
        for key in self._keys():
            mesh.unlink(key)

    def show(self, collision: CollisionWorld) -> None:
        x, y, z = self.top
        outline = np.add(self._corners, (x, y))
        collision.put(self.id, outline, z - max(2 * self.rise, _THINNEST), z - _SOLES, PLATFORM)

    def settings(self) -> dict[str, Any]:
        places = {"top": self.top, "last": self.last, "seen": self.seen, "survey": self.surveyed}
        motion = places | {"phase": self.phase, "by_game": self.by_game, "docks": list(self.docks)}
        return {"outline": self.outline, "to": self.to, "speed": self.speed, "motion": motion}

    def snapshot(self) -> Facts:
        """It is drawn from the facts of each tick."""
        return {}

    def _runs_itself(self) -> bool:
        return not self.by_game and self.speed > 0 and self.end != self.start

    def _in(self, seconds: float) -> tuple[float, Inner]:
        """Its `phase` and its `top`, so much later on its own track."""
        trip = math.dist(self.start, self.end) * self.space.frame.units_per_metre / self.speed
        phase = (self.phase + seconds) % (2 * (trip + _PAUSE))
        back, time = divmod(phase, trip + _PAUSE)
        share = max(time - _PAUSE, 0.0) / trip
        return phase, between(self.start, self.end, 1 - share if back else share)

    def _keys(self) -> Iterator[int]:
        for first, second in itertools.combinations(range(len(self.docks)), 2):
            yield self.id | (first * MOST_DOCKS + second) << KEY_SHIFT
