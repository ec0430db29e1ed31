"""Noticing enemies that try to walk and get nowhere."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from lurker.geometry._frame import Inner
from lurker.navigation.crowd import Status
from lurker.playtest._faults import Fault
from lurker.playtest._text import written
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._events import Event, StateChanged
from lurker.simulation.api._handle import core_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import entity_of

_TETHER = 1.0  # metres
_PATIENCE = 10.0  # seconds of trying
_SAME_PLACE = 3.0


class _Progress:
    """How one enemy is getting on."""

    def __init__(self, enemy: Enemy) -> None:
        self.enemy = enemy
        self.anchor = entity_of(enemy).place()
        self.trying = 0.0
        self.got_away = self.wanders = False
        self.blocks: list[Inner] = []
        self.verdict: tuple[Inner, str] | None = None


class StuckWatch:
    """Finds enemies that make no progress. Call `note` each tick, and `measure` less often."""

    def __init__(self, world: World, enemies: Mapping[str, Enemy]) -> None:
        self._world = world
        self._names = {enemy: name for name, enemy in enemies.items()}
        self._progress = {enemy: _Progress(enemy) for enemy in enemies.values()}
        self._all = list(self._progress.values())
        self._slots = np.array([entity_of(enemy).slot for enemy in enemies.values()], np.int64)
        self._blocked = np.zeros(len(enemies), np.bool_)

    def note(self, events: list[Event]) -> None:
        """Count blocks, which last only a tick: a blocked patrol takes its next waypoint."""
        for event in events:
            wanders = isinstance(event, StateChanged) and event.new == "wander"
            if wanders and isinstance(event, StateChanged) and event.enemy in self._progress:
                self._progress[event.enemy].wanders = True
        blocked = core_of(self._world).space.table["status"][self._slots] == Status.BLOCKED.value
        for row in np.flatnonzero(blocked & ~self._blocked).tolist():
            progress = self._all[row]
            if not progress.enemy.alive or progress.enemy.state == "wander":
                continue
            here = entity_of(progress.enemy).place()
            if any(math.dist(here, earlier) < _SAME_PLACE for earlier in progress.blocks):
                progress.verdict = progress.verdict or (here, "something keeps blocking its way")
            progress.blocks.append(here)
        self._blocked = blocked

    def measure(self, seconds: float) -> None:
        """Note where each has got to, ``seconds`` after the last call."""
        for progress in self._all:
            enemy = progress.enemy
            if not enemy.alive or enemy.last_known:  # One that is fighting may well stand still.
                continue
            status, here = enemy.move_status, entity_of(enemy).place()
            if math.dist(here, progress.anchor) > _TETHER:
                progress.anchor, progress.trying, progress.got_away = here, 0.0, True
            elif status in ("moving", "blocked", "unreachable") and not _on_the_spot(enemy):
                progress.trying += seconds
            if progress.trying >= _PATIENCE and not progress.verdict:
                reason = f"it tried to walk for {_PATIENCE:g} s and got less than {_TETHER:g} m"
                progress.verdict = (here, reason)

    def faults(self) -> Iterator[Fault]:
        """One for each enemy that was stuck at any time."""
        for enemy, progress in self._progress.items():
            verdict, name = progress.verdict, self._names[enemy]
            if enemy.alive and progress.wanders and not progress.got_away and _shut_in(enemy):
                verdict = (progress.anchor, "it is shut in, with nowhere to wander")
            if verdict:
                position = core_of(self._world).frame.point_out(*verdict[0])
                message = f"Near {written(position)}, {name} gets stuck: {verdict[1]}."
                yield Fault(kind="stuck_enemy", subject=name, position=position, message=message)


def _on_the_spot(enemy: Enemy) -> bool:
    """Whether its destination is too near for walking there to count as progress."""
    near = 2 * _TETHER * enemy.world.level.units_per_metre
    return enemy.destination is None or math.dist(enemy.destination, enemy.position) < near


def _shut_in(enemy: Enemy) -> bool:
    metre = enemy.world.level.units_per_metre
    return enemy.random_point(4 * _TETHER * metre, least=2 * _TETHER * metre) is None
