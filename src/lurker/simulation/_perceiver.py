"""What an enemy sees and remembers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number
from lurker._jit import dtype_of
from lurker.geometry._frame import Inner, Point
from lurker.senses._tables import NOBODY, MemoryRecord, Source
from lurker.simulation._body import GONE, Body, body_of
from lurker.simulation._chance import Chance

if TYPE_CHECKING:
    from lurker.simulation._kind import Kind
    from lurker.simulation._profile import Profile
    from lurker.simulation._world import World

_SOURCES: list[Any] = [source.name.lower() for source in Source]
_VX, _VY, _TICK, _WHO, _SOURCE = map(
    (dtype_of(MemoryRecord).names or ()).index, ("vx", "vy", "tick", "who", "source")
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """The last that an enemy knew of something.

    Attributes:
        position: Where it was.
        velocity: How it was moving, if it was seen; otherwise zero.
        time: When, on the world's clock.
        source: How the enemy came to know.
        target: Who it was, or None for a noise or an alert with nobody behind it.
    """

    position: Point
    velocity: Point
    time: float
    source: Literal["sight", "glimpse", "noise", "report", "hurt", "body", "relentless"]
    target: Body | None


class Perceiver(Body):
    """The part of `Enemy` that senses."""

    __slots__ = ("_kind", "_profile", "_random")
    _kind: Kind
    _profile: Profile

    def __init__(self, world: World, id: int, slot: int) -> None:
        super().__init__(world, id, slot)
        self._random = Chance(world._seed, id)

    @property
    def target(self) -> Body | None:
        """Who it is after: the nearest in sight, or else the one most lately known of.

        A brain that plays fair goes by `last_known`, not by this body's own position.
        """
        if (row := self._watch("focus", NOBODY)) == NOBODY:
            return None
        return self._world._roster.body_at(self._world._senses.traces["who"].item(self._slot, row))

    @property
    def last_known(self) -> Point | None:
        """Where it last saw, heard or was told of what it is after, or None."""
        trace = self._focus()
        return None if trace is None else self._world._frame.point_out(*trace[:3])

    @property
    def memory(self) -> Memory | None:
        """`last_known`, with its time and its source."""
        trace = self._focus()
        return None if trace is None else self._recalled(trace)

    def memory_of(self, target: Body) -> Memory | None:
        """What it last knew of one body, whether or not it is after that one now."""
        row = self._row_of(body_of(self._world, target, "target"))
        if row is None:
            return None
        return self._recalled(self._world._senses.scene.traces.item(self._slot, row))

    def forget(self) -> None:
        """Drop everything in memory but what it sees now."""
        self._need_alive()
        senses, slot = self._world._senses, self._slot
        traces = senses.traces
        for row in range(self._watch("count", 0)):
            if traces["source"].item(slot, row) and not traces["held"].item(slot, row):
                who = traces["who"].item(slot, row)
                senses.forget(np.array([slot], np.int32), who, self._world._clock.tick)

    def sees(self, target: Body | None = None) -> bool:
        """Whether its last scan found that body. With no argument: whether it found any."""
        if target is None:
            return bool(self._watch("seeing", False))
        body_of(self._world, target, "target")
        if not (self._watch("seeing", False) and target._alive):
            return False
        senses = self._world._senses
        if (row := self._row_of(target)) is not None:
            return bool(senses.traces["seen"].item(self._slot, row))
        # With more in sight than it keeps in mind, the rest are looked at on request.
        crowded = bool(senses.traces["held"][self._slot].all())
        self._world._stealth.refresh()
        return crowded and senses.would_see(self._slot, target._slot)

    @property
    def visible(self) -> list[Body]:
        """The bodies that its last scan found: the nearest 8 at most."""
        if not self._watch("seeing", False):
            return []
        traces, bodies = self._world._senses.traces, self._world._roster.bodies
        slots = traces["who"][self._slot][traces["seen"][self._slot]].tolist()
        return [body for slot in slots if (body := bodies[slot])]

    def is_near(self, target: Body | None = None, *, within: float | None = None) -> bool:
        """Sight's first test alone: whether a body is within range, walls and facing aside.

        With no target, any that it hunts will do. ``within`` replaces its sight range.
        """
        world, kind = self._world, self._kind
        reach = kind.sight_range if within is None else self._length(within, "within")
        if target is not None and not body_of(world, target, "target")._alive:
            return False
        if not self._alive:
            return False
        if target is None:
            slots = world._senses.hunted_by(kind.hunts)
            slots = slots[slots != self._slot]
        else:
            slots = np.array([target._slot])
        rows, (x, y, z) = world._crowd.agents, self._place()
        near = np.hypot(rows["x"][slots] - x, rows["y"][slots] - y) <= reach
        limit = kind.acuity["vertical_range"].item(0)
        return bool((near & (np.abs(rows["z"][slots] - z) <= limit)).any())

    @property
    def sight_range(self) -> float:
        """How far it sees, in the game's units."""
        return self._kind.sight_range * self._world._frame.units_per_metre

    @property
    def sight_angle(self) -> float:
        """The full width of its view now, in degrees. It may widen while it sees a target."""
        return self._kind.chase_angle if self.sees() else self._profile.sight.angle

    def view_polygon(self, *, height: float | None = None) -> NDArray[np.float64]:
        """Its cone of view, cut exactly by obstacles, as a triangle fan that starts at its eye.

        In 3D this is the cut at ``height`` above its feet: by default, that of its eye.
        """
        world, kind = self._world, self._kind
        x, y, z = self._shown()
        scale = world._frame.units_per_metre
        z += kind.eye_height if height is None else number(height, "height") / scale
        reach = kind.sight_range if self._alive else 0.0
        fan = world._terrain.scenery.view_outline(
            (x, y, z), self._heading(), math.radians(self.sight_angle), reach, kind.sight_mask
        )
        return world._frame.points_out(fan)

    def _wear(self, profile: Profile, kind: Kind) -> None:
        self._profile, self._kind, self._team = profile, kind, profile.team
        self._radius, self._height = profile.body.radius, profile.body.height

    def _shown(self) -> Inner:
        return self._place()

    def _heading(self) -> tuple[float, float]:
        if self._slot == GONE:
            return (1.0, 0.0)
        agents = self._world._roster.agents
        return agents.face_x[self._slot], agents.face_y[self._slot]

    def _length(self, value: float, name: str) -> float:
        """A length or a speed in the game's units, checked and in metres."""
        if not (type(value) is float and 0.0 <= value < math.inf):
            value = number(value, name, least=0)
        return value / self._world._frame.units_per_metre

    def _watch(self, name: str, otherwise: int) -> int:
        return self._world._senses.watchers[name].item(self._slot) if self._alive else otherwise

    def _focus(self) -> Any:
        """The trace that it acts on, as a tuple that starts with the place; or None."""
        row = self._watch("focus", NOBODY)
        return None if row == NOBODY else self._world._senses.scene.traces.item(self._slot, row)

    def _row_of(self, other: Body) -> int | None:
        traces, slot = self._world._senses.traces, self._slot
        for row in range(self._watch("count", 0) if other._alive else 0):
            if traces["who"].item(slot, row) == other._slot and traces["source"].item(slot, row):
                return row
        return None

    def _recalled(self, trace: Any) -> Memory:
        world = self._world
        return Memory(
            position=world._frame.point_out(*trace[:3]),
            velocity=world._frame.vector_out(trace[_VX], trace[_VY], 0.0),
            time=trace[_TICK] / world._clock.rate,
            source=_SOURCES[trace[_SOURCE]],
            target=world._roster.body_at(trace[_WHO]),
        )
