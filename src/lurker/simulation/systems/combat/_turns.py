"""Attack tokens: taking turns to strike one victim."""

from __future__ import annotations

from typing import Any, NamedTuple

from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.combat._attacks import Move

_KEEPS_ITS_PLACE = 0.5  # seconds for which an attacker that has stopped asking stays in the queue


class _Turn(NamedTuple):
    """An attacker's hold on a victim, or its place in the queue for one, up to a tick."""

    victim: int
    until: int
    striking: bool
    name: str | None


class Turns:
    """A queue for each victim and attack, of which the first ``group.attackers`` may strike."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turns: dict[int, _Turn] = {}  # by attacker, in order of asking

    def is_free(self, enemy: EnemyState, victim: BodyState, move: Move) -> bool:
        """Whether an enemy may strike now. Asking changes nothing."""
        if not (most := enemy.profile.group.attackers):
            return True
        ahead, passed = 0, False
        for id, turn in self._turns.items():
            if turn.until > self._clock.tick and (turn.victim, turn.name) == (victim.id, move.name):
                passed |= id == enemy.id and not turn.striking
                ahead += id != enemy.id and (turn.striking or not passed)
        return ahead < most

    def take(self, enemy: EnemyState, victim: BodyState, move: Move) -> bool:
        """Whether an enemy may strike now. If not, it queues, and keeps its place by asking."""
        clock, attack = self._clock, move.settings
        self._turns = {id: turn for id, turn in self._turns.items() if turn.until > clock.tick}
        mine = self._turns.get(enemy.id)
        if mine and (mine.striking or (mine.victim, mine.name) != (victim.id, move.name)):
            del self._turns[enemy.id]
        free = self.is_free(enemy, victim, move)
        held = max(clock.ticks(attack.wind_up) + 1, clock.ticks(attack.cooldown))
        ticks = held if free else clock.ticks(_KEEPS_ITS_PLACE)
        self._turns[enemy.id] = _Turn(victim.id, clock.tick + ticks, free, move.name)
        return free

    def drop(self, attacker: BodyState) -> None:
        """Give up an attacker's turn or place."""
        self._turns.pop(attacker.id, None)

    def to_data(self) -> list[Any]:
        """Under their stored names."""
        return [
            (
                id,
                {"victim": turn.victim, "until": turn.until, "striking": turn.striking}
                | _named(turn),
            )
            for id, turn in self._turns.items()
        ]

    def restore(self, data: list[Any]) -> None:
        """The reverse of `to_data`."""
        self._turns = {
            id: _Turn(t["victim"], t["until"], t["striking"], t.get("name")) for id, t in data
        }


def _named(turn: _Turn) -> dict[str, Any]:
    return {} if turn.name is None else {"name": turn.name}
