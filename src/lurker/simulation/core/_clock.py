"""Fixed ticks under frames of any length."""

from __future__ import annotations

import math

from lurker._checks import number
from lurker._errors import warn

LONGEST_FRAME = 0.25
_SLACK = 1e-6  # of a tick, so that rounding in sums of frames never adds or drops one
_SUSPICIOUS_FRAMES = 3


class Clock:
    """Ticks run up to one ahead of the game's time, so that interpolating adds no lag.

    Attributes:
        tick: The number of the tick in progress, or else of the next one.
        ahead: How far the ticks have run past the game's time, from 0 up to 1 tick.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.tick = 0
        self.ahead = 0.0
        self._long_frames = 0

    @property
    def now(self) -> float:
        """The game's time, or within a tick the time at which that tick starts."""
        return (self.tick - self.ahead) / self.rate

    def ticks(self, seconds: float) -> int:
        """The whole ticks that cover a time."""
        return math.ceil(seconds * self.rate - _SLACK)

    def frame(self, dt: float) -> float:
        """Check a frame's length, and return how much of it counts."""
        dt = number(dt, "dt", least=0)
        if self._long_frames < _SUSPICIOUS_FRAMES:
            self._long_frames = self._long_frames + 1 if dt >= 1 else 0
            if self._long_frames == _SUSPICIOUS_FRAMES:
                warn(
                    f"step() keeps getting a dt like {dt:g}, which looks like milliseconds. It "
                    f"takes seconds, and counts at most {LONGEST_FRAME} of them: divide by 1000, "
                    "or use run() to skip ahead."
                )
        return min(dt, LONGEST_FRAME)

    def due(self, seconds: float) -> tuple[int, float]:
        """How many ticks that much more time needs, and how far ahead they will leave us."""
        owed = seconds * self.rate - self.ahead
        count = max(math.ceil(owed - _SLACK), 0)
        return count, count - owed if count - owed > _SLACK else 0.0
