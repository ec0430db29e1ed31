"""The handles of what spawns enemies: pools and directors."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from lurker._errors import BadValueError
from lurker.geometry._frame import Point
from lurker.simulation.api._body import Body, body_in, body_in_play
from lurker.simulation.api._handle import EntityHandle, recorded_setter
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile, as_profile
from lurker.simulation.systems.director._director import DirectorState, Phase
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
    def profile(self) -> Profile:
        """Its members' profile. Setting another changes only those that are still inside."""
        return self._state.profile

    @profile.setter
    @recorded_setter
    def profile(self, profile: Profile | str) -> None:
        profile = as_profile(profile)
        self._systems.pools.make_ready(profile)
        self._systems.pools.change_profile(self._state, profile)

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


class Director(EntityHandle):
    """Decides when enemies come, and when the player may rest. Made by ``world.add_director``."""

    __slots__ = ()
    _state: DirectorState

    @property
    def phase(self) -> Phase:
        """``"build_up"``, ``"peak"``, ``"fade"`` or ``"relax"``. It spawns in the first two."""
        return self._state.progress.phase

    @property
    def intensity(self) -> float:
        """The `stress` of the most stressed target."""
        return self._state.intensity()

    @property
    def pressure(self) -> float:
        """How hard it presses: 1 at first, more for a strong player, and less for a weak one.

        It multiplies ``rate``, and leans the mobs, peaks and rests to one end of their spans.
        """
        return self._state.progress.pressure

    def stress(self, target: Body) -> float:
        """How hard pressed a target is, from 0 to 1."""
        found = self._state.stresses.get(body_in(self._core, target, "target").id)
        return found.level if found else 0.0

    @property
    def wave(self) -> int:
        """The number of the wave, or of the cycle of phases, from 1."""
        return self._state.progress.wave

    @property
    def finished(self) -> bool:
        """Whether the last of its ``waves`` is dead or gone."""
        return self._state.finished()

    @property
    def members(self) -> list[Enemy]:
        """The living enemies that it has spawned, oldest first."""
        return [enemy.handle for enemy in self._state.members]

    @property
    def hunter(self) -> Enemy | None:
        """An enemy that it sends near the player while pressing, and draws off for a rest."""
        hunter = self._state.hunter
        return cast("Enemy", hunter.handle) if hunter else None

    @hunter.setter
    @recorded_setter
    def hunter(self, enemy: Enemy | None) -> None:
        state = None if enemy is None else body_in_play(self._core, enemy, "hunter")
        if state is not None and not (isinstance(state, EnemyState) and state.alive):
            raise BadValueError(f"hunter must be a living enemy or None, not {enemy!r}.")
        self._state.hunter = state

    @property
    def enabled(self) -> bool:
        """Set it False to hold the phase and spawn nothing, as in a safe room."""
        return self._state.progress.enabled

    @enabled.setter
    @recorded_setter
    def enabled(self, enabled: bool) -> None:
        self._state.progress.enabled = bool(enabled)
