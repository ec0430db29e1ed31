"""When brains think, and how they share control of a body with the game."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, cast

import numpy as np

from lurker._errors import BrainError
from lurker._jit import Longs
from lurker.brains._mind import BrainInstance
from lurker.senses._tables import WAKE_NOW
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import StateChanged

if TYPE_CHECKING:
    from lurker.simulation._walker import Walker
    from lurker.simulation._world import World

NEVER = 2**63 - 1
_FOR_EVER = 1e12  # seconds
POLL = 0.2
"""Seconds between the thinks of a brain that has something to poll."""

# Timers that were set together, as after a mass spawn, would all ring in one tick. So in a large
# world a tick does the usual work and a little more, and the rest wait their turn. Those woken by
# news go first, and count their short wait downwards from WAKE_NOW.
_LONGEST_WAIT = 2  # ticks
_RANKS = np.array([WAKE_NOW - _LONGEST_WAIT + 1, 0])
_LARGE_WORLD = 500
_SPARE_WORK = 1 / 50  # for each enemy
_BACKLOG_WORK = 1 / 8  # for each brain that is waiting
_AVERAGING = 1 / 40
_POLL_WORK, _THINK_WORK, _ACTION_WORK = 1, 3, 15  # in the ratio of their times


class Thinker:
    """Runs each brain when its senses change, its order ends or its timer rings.

    Attributes:
        current: The enemy whose brain is running, so that its orders are told from the game's.
        rung: The enemies that were woken in the latest tick, which a recording looks at.
        usual: The running average of the work that a tick does.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.wake_at: Longs = np.zeros(0, np.int64)
        self._alarms = self.wake_at.data  # the same, but quicker for one number at a time
        self.current: Enemy | None = None
        self.usual = 0.0
        self._ordered = False
        self._period = world._clock.ticks(POLL)
        self.rung: list[Enemy] = []
        self.failures: list[BrainError] = []

    def reserve(self, slots: int) -> None:
        """Make room for more bodies."""
        self.wake_at = np.append(self.wake_at, np.full(slots - len(self.wake_at), NEVER))
        self._alarms = self.wake_at.data

    def give_brain(self, enemy: Enemy, name: str | None) -> None:
        """Halt the brain that an enemy has, and start the named one."""
        brain = None if name is None else self._world._brains.find(name)
        self.halt(enemy)
        enemy._brain_name, enemy._brain = name, brain
        enemy._mind = None if brain is None else brain.start()
        self.wake(enemy)

    def wake(self, enemy: Enemy) -> None:
        """Have it think in the next round."""
        if enemy._alive:
            self._alarms[enemy._slot] = WAKE_NOW

    def post(self, enemy: Enemy, event: object) -> None:
        """Keep an event for a brain's next think, if the brain could react to it."""
        if enemy._brain is not None and enemy._brain.listens(event) and enemy._alive:
            enemy._mail += (event,)
            self._alarms[enemy._slot] = WAKE_NOW

    def claim(self) -> bool:
        """Note that the running brain is giving an order, and say whether to carry it out."""
        mind, self._ordered = self.current and self.current._mind, True
        return not mind or mind.claim()

    def command(self, walker: Walker, taking_over: bool) -> None:
        """Let the game take control of an enemy, or hand it back."""
        enemy = cast(Enemy, walker)
        self.halt(enemy)
        enemy._commanded = taking_over

    def halt(self, enemy: Enemy, *, for_good: bool = False) -> None:
        """Stop whatever a brain has running. If it may think, it starts afresh.

        ``for_good`` is for the end of a life, which does not pass through ``idle``.
        """
        brain, mind = enemy._brain, enemy._mind
        if brain is None or mind is None:
            return
        if mind.thinking:
            mind.doomed = True
        elif mind.records:
            outer, self.current = self.current, enemy
            try:
                brain.halt(mind, enemy, self._world._clock.now)
            except BrainError as error:
                self._fail(enemy, error)
            finally:
                self.current = outer
            if not for_good:
                self._conclude(enemy, mind)
        self.wake(enemy)

    def tick(self, tick: int) -> int:
        """Run the brains that are due, and return how many there were."""
        self.rung.clear()
        due = (self.wake_at <= tick).nonzero()[0]
        population = len(self._world._roster.enemies)
        if population < _LARGE_WORLD:
            for slot in due.tolist():
                self._ring(slot, tick)
            return len(due)

        times = self.wake_at[due]
        order = times.argsort(kind="stable")
        overdue, woken = times[order].searchsorted(_RANKS).tolist()
        queue = due[order].tolist()
        allowed = self.usual + _SPARE_WORK * population + _BACKLOG_WORK * len(queue)
        served = work = 0
        while served < len(queue) and (work < allowed or served < overdue):
            work += self._ring(queue[served], tick)
            served += 1
        for slot in queue[served:woken]:
            if self._alarms[slot] != NEVER:
                self._alarms[slot] -= 1
        self.usual += _AVERAGING * (min(work, allowed) - self.usual)
        return served

    def _ring(self, slot: int, tick: int) -> int:
        """Wake whoever is in a slot, and return the work that took."""
        woken, self._alarms[slot] = self._alarms[slot] <= WAKE_NOW, NEVER
        enemy = self._world._roster.bodies[slot]
        if not (isinstance(enemy, Enemy) and enemy._alive):
            return 0
        self.rung.append(enemy)
        self._ordered = False
        self._think(enemy, tick, woken)
        if enemy._mind is None or enemy._mind.watch:
            return _POLL_WORK
        return _ACTION_WORK if self._ordered else _THINK_WORK

    def _think(self, enemy: Enemy, tick: int, woken: bool) -> None:
        brain, mind = enemy._brain, enemy._mind
        if tick < enemy._stunned_until:
            self._alarms[enemy._slot] = enemy._stunned_until
            if mind is not None:
                mind.watch = ()  # What woke it meanwhile is still to be thought about.
            return
        mail, enemy._mail = enemy._mail, ()
        if brain is None or mind is None or enemy._commanded or not enemy._brain_enabled:
            return
        clock = self._world._clock
        now = tick / clock.rate
        # Polls keep to a beat of the enemy's own, so that those who woke together do not stay so.
        # The quotient spreads the beats of one kind when kinds are spawned in turn.
        beat = tick + enemy._id + enemy._id // self._period
        poll = (self._period - beat % self._period) / clock.rate
        self.current = enemy
        try:
            when = brain.think(mind, enemy, now, mail, poll, woken)
        except BrainError as error:
            self._fail(enemy, error)
            when = now + POLL
        except BaseException:
            self.wake(enemy)
            raise
        finally:
            self.current = None
        if mind.dropped or mind.state != enemy._state:
            self._conclude(enemy, mind)
        if tick < enemy._ready_at:
            mind.wake = min(mind.wake, enemy._ready_at / clock.rate)
            when = min(when, mind.wake)
        if when < _FOR_EVER and enemy._alive and self._alarms[enemy._slot] == NEVER:
            self._alarms[enemy._slot] = max(math.ceil(when * clock.rate - 1e-6), tick + 1)

    def _conclude(self, enemy: Enemy, mind: BrainInstance) -> None:
        """Act on a think or a halt, which may have given the enemy another mind."""
        if not enemy._alive:
            return
        if mind.dropped:
            mind.dropped = False
            enemy._stand()
        if mind.state != enemy._state:
            self.rename(enemy, mind.state)

    def rename(self, enemy: Enemy, state: str) -> None:
        """Change the state that an enemy shows."""
        world, old, enemy._state = self._world, enemy._state, state
        world._events.append(StateChanged(time=world._clock.now, enemy=enemy, old=old, new=state))

    def _fail(self, enemy: Enemy, error: BrainError) -> None:
        """The step raises it once the tick is whole, so that the world stays usable."""
        error.args = (f"In the brain of {enemy!r}, {error}",)
        self.failures.append(error)
