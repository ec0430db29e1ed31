"""The budget of brains' work for a tick. It is a count, never a time, so that replays are exact.

Timers that were set together, as after a mass spawn, would all ring in one tick. So in a large
world a tick does the usual work and a little more, and the rest wait their turn. News goes first,
and waits two ticks at most, unless so many have news at once that a frame would stall.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lurker._jit import Longs
from lurker.senses._tables import WAKE_NOW
from lurker.simulation.core._events import NEVER

POLL_WORK, THINK_WORK, ACTION_WORK = 1, 3, 15  # in the ratio of their times

_LONGEST_WAIT = 2  # ticks, which an alarm counts downwards from WAKE_NOW
_RANKS = np.array([WAKE_NOW - _LONGEST_WAIT + 1, 0])
_LARGE_WORLD = 500
_SPARE_WORK = 1 / 50  # for each enemy
_BACKLOG_WORK = 1 / 8  # for each brain that is waiting
_BURST = 50 * ACTION_WORK  # above the usual, in any world: two or three milliseconds
_BURST_WORK = 1 / 10  # and this much more for each enemy
_AVERAGING = 1 / 40


class Queue(NamedTuple):
    """The brains that are due in a tick.

    Attributes:
        slots: In the order in which to serve them.
        overdue: How many at the front have waited their longest. In a small world, that is all.
        woken: How many at the front have news.
        allowed: The work after which only the overdue are served.
        ceiling: The work after which none is, but those that have yet to start.
    """

    slots: list[int]
    overdue: int
    woken: int
    allowed: float
    ceiling: float


class Budget:
    """Decides who thinks in a tick, and who waits.

    Attributes:
        usual: The running average of a tick's work.
    """

    def __init__(self) -> None:
        self.usual = 0.0

    def queue(self, alarms: Longs, tick: int, population: int) -> Queue:
        """Line up those whose alarms have rung."""
        due = (alarms <= tick).nonzero()[0]
        allowed = ceiling = self.usual + _BURST + _BURST_WORK * population
        if population >= _LARGE_WORLD:
            allowed = self.usual + _SPARE_WORK * population + _BACKLOG_WORK * len(due)
        elif len(due) * ACTION_WORK <= _BURST:
            return Queue(due.tolist(), 0, 0, allowed, ceiling)
        times = alarms[due]
        order = times.argsort(kind="stable")
        overdue, woken = times[order].searchsorted(_RANKS).tolist()
        overdue = len(due) if population < _LARGE_WORLD else overdue
        return Queue(due[order].tolist(), overdue, woken, min(allowed, ceiling), ceiling)

    def close(self, alarms: Longs, queue: Queue, served: int, work: int) -> None:
        """End a tick. News that was not served moves up the next tick's queue."""
        if served < queue.woken:
            waiting = np.array(queue.slots[served : queue.woken])
            alarms[waiting] -= alarms[waiting] != NEVER
        self.usual += _AVERAGING * (min(work, queue.allowed) - self.usual)
