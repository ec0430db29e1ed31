"""What jumps, falls and rides share."""

from __future__ import annotations

import math
from typing import Any

from lurker.geometry._frame import Inner
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._soup_index import SoupIndex
from lurker.geometry._sphere_cast import solids_of
from lurker.geometry._sweeps import Solids
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation.crowd import Signal
from lurker.navigation.crowd._suspension import Suspension
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.terrain._fixtures import LinkState
from lurker.simulation.systems.terrain._system import TerrainSystem

STILL: Inner = (0.0, 0.0, 0.0)
_BRISK = 2.0  # m/s: the least speed of a step to a take-off, or on to a platform


class Aloft:
    """The walkers that are off the ground.

    Attributes:
        states: Each one's crossing, fall or ride.
        rows: Their rows of the crowd's tables.
    """

    def __init__(self, core: Core, terrain: TerrainSystem, movement: MovementSystem) -> None:
        self.core, self.terrain, self.movement = core, terrain, movement
        self.seconds = 1 / core.clock.rate
        self.rows = Suspension(movement.crowd)
        self.states: dict[EnemyState, Any] = {}
        self._solids: Solids | None = None

    def mesh_of(self, enemy: EnemyState) -> DynamicMesh | None:
        """The mesh that an enemy walks on, if it does."""
        walking = self.movement.walking
        walks = self.movement.mover_of(enemy) is walking
        return walking.legs(enemy.archetype).mesh if walks else None

    def solids(self) -> Solids:
        """A 3D level as it is now, for sweeps."""
        if self._solids is None:
            collision = self.terrain.collision
            assert isinstance(collision.fixed, SoupIndex)
            self._solids = solids_of(collision.fixed, collision.prisms)
        return self._solids

    def note_level_changed(self) -> None:
        """A door or an obstacle may have changed."""
        self._solids = None

    def depth_under(
        self, point: Inner, above: float, below: float, mask: int = IMPASSABLE
    ) -> float:
        """How far under a point the first surface is, looking from above it. Else infinity."""
        x, y, z = point
        hit = self.terrain.collision.cast((x, y, z + above), (x, y, z - below), mask)
        return math.inf if hit is None else hit.share * (above + below) - above

    def in_view(self, a: Inner, b: Inner, height: float, mask: int = IMPASSABLE) -> bool:
        """Whether the line between two points, raised by a height, is clear."""
        ends = ((x, y, z + height) for x, y, z in (a, b))
        return self.terrain.collision.is_clear(next(ends), next(ends), mask)

    def stride(self, enemy: EnemyState) -> float:
        """The speed of its steps while it is off its mesh."""
        return max(self.rows.speed(enemy.slot), _BRISK)

    def begin(self, enemy: EnemyState, state: Any) -> None:
        """Take an enemy off the ground, or change what it does there."""
        self.states[enemy] = state
        self.rows.lift(enemy.slot)

    def start_link(self, enemy: EnemyState, link: LinkState, end: Inner, **fields: Any) -> None:
        """Tell the game that an enemy has set off along a link."""
        self.movement.travels[enemy].link = link
        fields |= {"start": enemy.position(), "end": self.core.frame.point_out(*end)}
        self.core.events.emit("LinkStarted", enemy, enemy=enemy.handle, link=link.handle, **fields)

    def finish_link(self, enemy: EnemyState) -> None:
        """Tell the game that an enemy is off its link, if it was on one."""
        self.movement.signal(enemy, Signal.LINK_FINISHED, 0)

    def passing_link(self, start: Inner, end: Inner, kind: str) -> LinkState:
        """A link that the game did not make, for the events of one crossing."""
        core, out = self.core, self.core.frame.point_out
        link = LinkState(core.space, self.terrain.areas, out(*start), out(*end), False, kind)
        core.roster.leave(core.roster.enter(link))
        return link

    def tell_landed(self, enemy: EnemyState, top: float) -> None:
        """Emit ``Landed``, for one that has been as high as ``top``."""
        fall = max(top - enemy.place()[2], 0.0) * self.core.frame.units_per_metre
        self.core.events.emit(
            "Landed", enemy, enemy=enemy.handle, position=enemy.position(), fall=fall
        )


def towards(start: Inner, end: Inner, most: float) -> Inner:
    """The point that is at most so far along the way from one point to another."""
    way = math.dist(start, end)
    return end if way <= most else between(start, end, most / way)


def between(a: Inner, b: Inner, share: float) -> Inner:
    """The point a share of the way from a to b."""
    return plus(a, minus(b, a, share))


def plus(a: Inner, b: Inner) -> Inner:
    """The sum of two vectors."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def minus(a: Inner, b: Inner, factor: float = 1.0) -> Inner:
    """The difference of two vectors, times a factor."""
    return (a[0] - b[0]) * factor, (a[1] - b[1]) * factor, (a[2] - b[2]) * factor
