"""Wounds, stuns, death, and the clearing away of corpses."""

from __future__ import annotations

from collections.abc import Callable

from lurker.senses._tables import NOBODY, Source
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.perception._system import PerceptionSystem


class Wounds:
    """Takes health, and ends lives.

    Args:
        book: Asks for an enemy to be looked at in a tick.

    Attributes:
        remove_at: The tick at which each corpse is removed.
    """

    def __init__(
        self, core: Core, perception: PerceptionSystem, book: Callable[[EnemyState, int], None]
    ) -> None:
        self._core = core
        self._perception = perception
        self._book = book
        self.remove_at: dict[BodyState, int] = {}
        self._dying: set[BodyState] = set()  # Their halt hooks are running, and may deal damage.

    def hurt(self, victim: BodyState, amount: float, attacker: BodyState | None) -> None:
        """Take health from a living body, which alerts or kills it."""
        if not victim.alive or victim in self._dying:
            return
        self._core.events.emit(
            "Hit",
            victim,
            victim=victim.handle,
            attacker=attacker and attacker.handle,
            damage=amount,
            position=victim.position(),
        )
        if victim.health is not None:
            victim.health = max(victim.health - amount, 0.0)
        if victim.health == 0:
            self.kill(victim, attacker)
        elif isinstance(victim, EnemyState):
            self._alert(victim, attacker)

    def kill(self, victim: BodyState, killer: BodyState | None) -> None:
        """End a life. An enemy lies for its profile's time, and is then removed."""
        if victim in self._dying:
            return
        core, by, at = self._core, killer and killer.handle, victim.position()
        core.events.emit("Died", killer, victim=victim.handle, killer=by, position=at)
        self._dying.add(victim)
        try:
            core.roster.end_life(victim)
        finally:
            self._dying.remove(victim)
        if isinstance(victim, EnemyState) and victim.in_play:
            core.roster.change_state(victim, "dead")
            self.lay_out(
                victim, core.clock.tick + core.clock.ticks(victim.profile.body.corpse_time)
            )

    def lay_out(self, corpse: EnemyState, until: int) -> None:
        """Have a corpse removed in a tick."""
        self.remove_at[corpse] = until
        self._book(corpse, until)

    def _alert(self, victim: EnemyState, attacker: BodyState | None) -> None:
        """It turns on a foe. Hurt by a friend or by nobody, it looks around where it stands."""
        who, place = NOBODY, victim.place()
        if attacker and attacker is not victim and victim.archetype.hunts(attacker.team):
            who, place = attacker.slot if attacker.alive else NOBODY, attacker.place()
        self._perception.tell([victim.slot], who, place, Source.HURT)
        self._core.alarms.wake(victim)
