"""The handle of a spawn pool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.geometry._frame import Point
from lurker.simulation.api._handle import EntityHandle, recorded_setter
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.pools._pool import PoolState

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy


class Pool(EntityHandle):
    """Reinforcements that wait out of play, made by ``world.add_pool``.

    A member that despawns, or whose corpse is cleared away, goes back in and carries nothing over.
    """

    __slots__ = ()
    _state: PoolState

    @property
    def id(self) -> int:
        """A number that survives saving; see ``world.find``."""
        return self._state.id

    @property
    def profile(self) -> Profile:
        """Its members' profile."""
        return self._state.profile

    @property
    def size(self) -> int:
        """How many members it has, waiting or out."""
        return self._state.tally.size

    @property
    def waiting(self) -> int:
        """How many are still inside."""
        return self._state.tally.waiting

    @property
    def members(self) -> list[Enemy]:
        """Those that are out, in order of release."""
        enemies, pool_of = self._core.roster.enemies.values(), self._systems.pools.pool_of
        return [enemy.handle for enemy in enemies if pool_of(enemy) is self._state]

    @property
    def position(self) -> Point:
        """Where its home is now. If that is an enemy who has gone, where it last stood."""
        return self._core.frame.point_out(*self._state.place())

    @property
    def enabled(self) -> bool:
        """Set it False to release no more. Members that are out carry on."""
        return self._state.tally.enabled

    @enabled.setter
    @recorded_setter
    def enabled(self, enabled: bool) -> None:
        self._state.tally.enabled = bool(enabled)
