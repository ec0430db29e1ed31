"""The schedule: a step is some fixed ticks, and a tick is the systems' phases in order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol

from lurker._errors import BrainError, LurkerError
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._events import EventQueue
from lurker.simulation.core._system import System

_SNAPSHOTS = ("snapshot", "snapshot_motion", "snapshot_body", "snapshot_in_depth", "explain")


@dataclass(slots=True, kw_only=True)
class Stats:
    """What the latest ``step`` or ``run`` did, and the seconds of real time that each phase took.

    Attributes:
        ticks: How many ticks it ran.
        thinks: How many times a brain was due.
        sense: Sight, hearing and memory.
        think: Brains, with the orders that they gave.
        move: Routes, avoidance and walking.
        resolve: Hits and removals.
        total: The whole call.
    """

    ticks: int = 0
    thinks: int = 0
    sense: float = 0.0
    think: float = 0.0
    move: float = 0.0
    resolve: float = 0.0
    total: float = 0.0


class Witness(Protocol):
    """What a recording or a replay is told of each step, and of each call that changes the world.

    Attributes:
        busy: A step or a call is under way, so further calls are its own doing.
    """

    busy: bool

    def call(
        self, owner: Any, name: str, function: Callable[..., Any], args: Any, kwargs: Any
    ) -> Any:
        """Make a call of the game's."""

    def begin(self, seconds: float) -> None:
        """A step is about to run."""

    def ticked(self) -> None:
        """A tick has run."""

    def end(self, whole: bool) -> None:
        """The step is over, unless something broke into it."""

    def remark(self, text: str) -> None:
        """Something has happened that belongs on the timeline, and is no event of the game's."""

    def lose_track(self, why: str) -> None:
        """The world is changing in a way that no replay could repeat."""

    def flush(self) -> None:
        """The game may be about to stand still for long, as in a debugger."""


class Schedule:
    """Runs the ticks.

    Attributes:
        thinker: The enemy whose brain is running, so that its orders are told from the game's.
        failures: What brains have raised. The step raises the first once the tick is whole.
        snapshots: By a hook's name, that hook of each system that has anything to say in it.
        unsettled: Finishes the edits that wait for the next call that changes the world, if any do.
    """

    def __init__(self, clock: Clock, events: EventQueue) -> None:
        self._clock = clock
        self._events = events
        self.stats = Stats()
        self.stepping = False
        self.witness: Witness | None = None
        self.thinker: EnemyState | None = None
        self.failures: list[BaseException] = []
        self.unsettled: Callable[[], None] | None = None
        self._in_mid_tick = False

    def plan(self, systems: Sequence[System]) -> None:
        """List the systems that take part in each phase."""
        self._beginning = _taking_part(systems, "begin_step")
        self._sensing = _taking_part(systems, "sense") + _taking_part(systems, "react")
        self._thinking = _taking_part(systems, "think")
        self._moving = _taking_part(systems, "move")
        self._resolving = _taking_part(systems, "resolve")
        self.snapshots = {hook: _taking_part(systems, hook) for hook in _SNAPSHOTS}

    def need_between_steps(self, call: str) -> None:
        """Refuse a call that needs a whole world: one from a brain, or after a broken tick."""
        if self.stepping or (self.thinker is not None and not self._in_mid_tick):
            raise LurkerError(f"world.{call}() cannot be called from a brain, inside a step.")
        if self._in_mid_tick:
            raise LurkerError(
                f"world.{call}() cannot be called: an earlier step was interrupted in the middle "
                "of a tick, as by Ctrl-C, so this world is half updated. Load a save, or make "
                "a new world."
            )

    def advance(self, seconds: float) -> list[Any]:
        """Run the ticks that cover that much more time, and hand over the events."""
        self.need_between_steps("step")
        if witness := self.witness:
            witness.begin(seconds)
        try:
            events = self._advance(seconds, witness)
        except BaseException as error:
            self.stepping = False
            if witness:
                witness.end(isinstance(error, BrainError))
            raise
        if witness:
            witness.end(True)
        return events

    def _advance(self, seconds: float, witness: Witness | None) -> list[Any]:
        clock, began = self._clock, perf_counter()
        stats = self.stats = Stats()
        if seconds:
            for begin in self._beginning:
                begin(seconds)
            count, ahead = clock.due(seconds)
            self.stepping, clock.ahead = True, 0.0
            while stats.ticks < count and not self.failures:
                self._in_mid_tick = True
                self._tick(stats)
                self._in_mid_tick = False
                if witness:
                    witness.ticked()
            self.stepping = False
            if stats.ticks == count:
                clock.ahead = ahead
        if self.failures:
            raise self._first_failure()
        stats.total = perf_counter() - began
        return self._events.take()

    def _first_failure(self) -> BaseException:
        """A request to quit goes before any error."""
        self.failures.sort(key=lambda each: isinstance(each, Exception))
        (first, *others), self.failures = self.failures, []
        if others:
            first.add_note(f"{len(others)} more brains failed in the same tick.")
        return first

    def _tick(self, stats: Stats) -> None:
        tick, began = self._clock.tick, perf_counter()
        for phase in self._sensing:
            phase(tick)
        sensed = perf_counter()
        for phase in self._thinking:
            phase(tick)
        thought = perf_counter()
        for phase in self._moving:
            phase(tick)
        moved = perf_counter()
        for phase in self._resolving:
            phase(tick)
        self._clock.tick += 1
        stats.ticks += 1
        stats.sense += sensed - began
        stats.think += thought - sensed
        stats.move += moved - thought
        stats.resolve += perf_counter() - moved


def _taking_part(systems: Sequence[System], phase: str) -> list[Callable[..., Any]]:
    idle = getattr(System, phase)
    return [getattr(each, phase) for each in systems if getattr(type(each), phase) is not idle]
