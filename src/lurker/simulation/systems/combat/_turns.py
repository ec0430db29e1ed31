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

    def outlasts(self, victim: int, name: str | None) -> bool:
        """As its holder asks again: it waits in one queue, but keeps turns at other attacks."""
        return self.name != name if self.striking else (self.victim, self.name) == (victim, name)


class Turns:
    """A queue for each victim and attack, of which the first ``group.attackers`` may strike."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turns: dict[tuple[int, str | None], _Turn] = {}  # by attacker and attack, as asked

    def is_free(self, enemy: EnemyState, victim: BodyState, move: Move) -> bool:
        """Whether an enemy may strike now. Asking changes nothing."""
        if not (most := enemy.profile.group.attackers):
            return True
        ahead, passed = 0, False
        for (id, _), turn in self._turns.items():
            if turn.until > self._clock.tick and (turn.victim, turn.name) == (victim.id, move.name):
                passed |= id == enemy.id and not turn.striking
                ahead += id != enemy.id and (turn.striking or not passed)
        return ahead < most

    def take(self, enemy: EnemyState, victim: BodyState, move: Move) -> bool:
        """Whether an enemy may strike now. If not, it queues, and keeps its place by asking."""
        clock, attack = self._clock, move.settings
        self._turns = {
            (id, name): turn
            for (id, name), turn in self._turns.items()
            if turn.until > clock.tick and (id != enemy.id or turn.outlasts(victim.id, move.name))
        }
        free = self.is_free(enemy, victim, move)
        held = max(clock.ticks(attack.wind_up) + 1, clock.ticks(attack.cooldown))
        ticks = held if free else clock.ticks(_KEEPS_ITS_PLACE)
        self._turns[enemy.id, move.name] = _Turn(victim.id, clock.tick + ticks, free, move.name)
        return free

    def drop(self, attacker: BodyState) -> None:
        """Give up an attacker's turns and its place."""
        if self._turns:
            self._turns = {key: turn for key, turn in self._turns.items() if key[0] != attacker.id}

    def to_data(self) -> list[Any]:
        """Under their stored names."""
        return [
            (
                id,
                {"victim": turn.victim, "until": turn.until, "striking": turn.striking}
                | _named(turn),
            )
            for (id, _), turn in self._turns.items()
        ]

    def restore(self, data: list[Any]) -> None:
        """The reverse of `to_data`."""
        self._turns = {
            (id, t.get("name")): _Turn(t["victim"], t["until"], t["striking"], t.get("name"))
            for id, t in data
        }


def _named(turn: _Turn) -> dict[str, Any]:
    return {} if turn.name is None else {"name": turn.name}
