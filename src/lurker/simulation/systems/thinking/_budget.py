"""The budget of brains' work for a tick. It is a count, never a time, so that replays are exact.

Timers that were set together, as after a mass spawn, would all ring in one tick. So in a large
world a tick does the usual work and a little more, and the rest wait their turn. News goes first,
and waits two ticks at most. In a small world nothing waits.

The exception, in any world, is news for so many at once that the frame would stall, as when an
alarm reaches hundreds. That is served in bursts, over several ticks.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from lurker.senses._tables import WAKE_NOW
from lurker.simulation.core._events import NEVER, Alarms

POLL_WORK, THINK_WORK, ACTION_WORK = 1, 3, 15  # in the ratio of their times

_LONGEST_WAIT = 2  # ticks, which an alarm counts downwards from WAKE_NOW
_NOT_OVERDUE = WAKE_NOW - _LONGEST_WAIT + 1
_LARGE_WORLD = 500
_SPARE_WORK = 1 / 50  # for each enemy
_BACKLOG_WORK = 1 / 8  # for each brain that is waiting
_AT_ONCE = 50  # brains that a small world serves in one tick, whatever their news
_BURST = 40 * ACTION_WORK  # above the usual: a millisecond or two
_BURST_WORK = 1 / 10  # and this much more for each enemy
_AVERAGING = 1 / 40


class Queue(NamedTuple):
    """The brains that are due in a tick.

    Attributes:
        slots: In the order in which to serve them.
        overdue: How many at the front are served even past ``allowed``.
        allowed: The work after which the rest wait.
        burst: The work on news after which all wait.
    """

    slots: list[int]
    overdue: int
    allowed: float
    burst: float


class Budget:
    """Decides who thinks in a tick, and who waits.

    Attributes:
        usual: The running average of a tick's work. In a small world only bursts count.
    """

    def __init__(self) -> None:
        self.usual = 0.0

    def queue(self, alarms: Alarms, tick: int, population: int) -> Queue:
        """Line up those whose alarms have rung. There are few, so lists are quicker than arrays."""
        due, time_of = (alarms.at <= tick).nonzero()[0].tolist(), alarms.cells.__getitem__
        if population < _LARGE_WORLD and len(due) <= _AT_ONCE:
            return Queue(due, 0, math.inf, math.inf)
        burst = self.usual + _BURST + _BURST_WORK * population
        if population < _LARGE_WORLD:
            # Timers go first, so that they are never late.
            due.sort(key=lambda slot: -NEVER if time_of(slot) > WAKE_NOW else time_of(slot))
            return Queue(due, 0, math.inf, burst)
        due.sort(key=time_of)
        allowed = self.usual + _SPARE_WORK * population + _BACKLOG_WORK * len(due)
        overdue = bisect_right(due, WAKE_NOW, key=time_of)
        if overdue * ACTION_WORK <= burst:  # Otherwise the bursts had better begin now.
            overdue = bisect_left(due, _NOT_OVERDUE, key=time_of)
        return Queue(due, overdue, allowed, burst)

    def close(self, alarms: Alarms, queue: Queue, served: int, work: int, news: int) -> None:
        """End a tick. News that was not served moves up the next tick's queue."""
        cells = alarms.cells
        for slot in queue.slots[served:]:
            if cells[slot] <= WAKE_NOW:
                cells[slot] -= 1
        if queue.allowed < math.inf:
            self.usual += _AVERAGING * (min(work, queue.allowed) - self.usual)
        elif self.usual >= 1.0 or news >= _BURST:
            self.usual += _AVERAGING * (news - self.usual)
