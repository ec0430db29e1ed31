"""Cooldowns, magazines and recovery: when each of an enemy's attacks can next be made."""

from __future__ import annotations

from dataclasses import dataclass, field

from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._stored import Meta
from lurker.simulation.systems.combat._attacks import Move


@dataclass(slots=True)
class _Timers:
    """Times are ticks. The cooldown of an attack with no name is `EnemyState.ready_at`."""

    cooled_at: dict[str | None, int] = field(default_factory=dict)
    reloaded_at: dict[str | None, int] = field(default_factory=dict)
    fired: dict[str | None, int] = field(default_factory=dict)  # since the last reload
    recovery: tuple[int, int] = (0, 0)


_NONE = _Timers()


class Readiness:
    """Keeps timers only for the enemies whose attacks have more than one plain cooldown."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timers: dict[BodyState, _Timers] = {}

    def ready_at(self, enemy: EnemyState, move: Move) -> int:
        """The tick from which an attack can be made, stuns aside."""
        timers = self._timers.get(enemy)
        cooled = enemy.ready_at if move.name is None else 0
        if timers is None:
            return cooled
        own = timers.cooled_at.get(move.name, 0), timers.reloaded_at.get(move.name, 0)
        return max(cooled, timers.recovery[1], *own)

    def why_not(self, enemy: EnemyState, move: Move) -> str | None:
        """What keeps an enemy from an attack, wherever its target is."""
        tick = self._clock.tick
        if not is_unlocked(enemy, move):
            return "its health is too high"
        if tick >= self.ready_at(enemy, move):
            return None
        if self.recovery(enemy):
            return "recovering"
        return "reloading" if self.reloading(enemy, move) else "cooling down"

    def recovery(self, enemy: EnemyState) -> tuple[int, int] | None:
        """The ticks at which the recovery that it is in began and will end."""
        if enemy not in self._timers:
            return None
        span = self._timers[enemy].recovery
        return span if self._clock.tick < span[1] else None

    def recovering(self) -> list[BodyState]:
        """Those that are in a recovery."""
        tick = self._clock.tick
        return [body for body, timers in self._timers.items() if tick < timers.recovery[1]]

    def reloading(self, enemy: EnemyState, move: Move) -> bool:
        """Whether it is reloading for an attack."""
        return self._clock.tick < self._timers.get(enemy, _NONE).reloaded_at.get(move.name, 0)

    def rounds(self, enemy: EnemyState, move: Move) -> int | None:
        """What is left in an attack's magazine, if it has one."""
        fired = self._timers.get(enemy, _NONE).fired.get(move.name, 0)
        left = 0 if self.reloading(enemy, move) else max(move.settings.magazine - fired, 1)
        return left if move.settings.magazine else None

    def start_cooldown(self, enemy: EnemyState, move: Move) -> None:
        """An attack has begun."""
        tick = self._clock.tick + max(self._clock.ticks(move.settings.cooldown), 1)
        if move.name is None:
            enemy.ready_at = tick
        else:
            self._of(enemy).cooled_at[move.name] = tick

    def spend_round(self, enemy: EnemyState, move: Move) -> bool:
        """Take a round from the magazine, and say whether it was the last."""
        if not move.settings.magazine:
            return False
        fired = self._of(enemy).fired
        fired[move.name] = fired.get(move.name, 0) + 1
        return fired[move.name] >= move.settings.magazine

    def reload(self, enemy: EnemyState, move: Move) -> bool:
        """Begin to refill a magazine, and say whether there was any need."""
        if move.name not in self._timers.get(enemy, _NONE).fired:
            return False
        timers = self._of(enemy)
        del timers.fired[move.name]
        timers.reloaded_at[move.name] = self._clock.tick + self._clock.ticks(move.settings.reload)
        return True

    def recover(self, enemy: EnemyState, ticks: int) -> None:
        """Keep it from all attacks for a time, from the next tick."""
        self._of(enemy).recovery = (self._clock.tick, self._clock.tick + 1 + ticks)

    def forget(self, enemy: BodyState) -> None:
        """Drop an enemy's timers."""
        self._timers.pop(enemy, None)

    def to_data(self, enemy: BodyState) -> Meta:
        """Its fields of an enemy's record."""
        if (timers := self._timers.get(enemy)) is None:
            return {}
        tables = {
            "cooled_at": timers.cooled_at,
            "reloaded_at": timers.reloaded_at,
            "fired": timers.fired,
        }
        pairs = {name: list(each.items()) for name, each in tables.items()}
        return {"attack_timers": pairs | {"recovery": timers.recovery}}

    def restore(self, enemy: BodyState, data: Meta) -> None:
        """The reverse of `to_data`."""
        if saved := data.get("attack_timers"):
            began, ends = saved["recovery"]
            tables = dict(saved["cooled_at"]), dict(saved["reloaded_at"]), dict(saved["fired"])
            self._timers[enemy] = _Timers(*tables, (began, ends))

    def _of(self, enemy: BodyState) -> _Timers:
        return self._timers.setdefault(enemy, _Timers())


def is_unlocked(enemy: EnemyState, move: Move) -> bool:
    """Whether its health is low enough for an attack."""
    return enemy.health <= move.settings.below_health * enemy.profile.body.max_health
