"""Working out a target's speed from the positions that the game gives it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from lurker.geometry._frame import Inner

_JUMP = 3.0  # metres in one go: a warp, not a stride
_PAUSE = 0.55  # seconds without a move, after which the next one starts afresh
_WINDOW = 0.3  # seconds to average over, which hides a beat between the game's rate and ours
_PATIENCE = (
    1.25  # how late, in its own intervals, a move may come before the target counts as still
)
_FASTEST_START = 12.0  # m/s. A first move that implies more has surely taken longer than its frame.


@dataclass(slots=True)
class Pace:
    """A game may move a target every frame, a few times a second, or in jumps.

    Attributes:
        place: Where it was at the last step.
        marks: For its latest moves, the time and the distance covered so far.
        until: When it counts as still, unless it moves again.
    """

    place: Inner
    marks: list[tuple[float, float]] = field(default_factory=list)
    until: float = 0.0

    def moved(self, place: Inner, now: float, frame: float) -> tuple[Inner, float]:
        """Its velocity and its speed over the ground, in a frame that starts ``now``."""
        (x, y, z), (was_x, was_y, was_z) = place, self.place
        x, y, z = x - was_x, y - was_y, z - was_z
        stride, end, marks = math.hypot(x, y), now + frame, self.marks
        self.place = place
        leap = math.hypot(stride, z) > _JUMP
        last, covered = marks[-1] if marks else (-math.inf, 0.0)
        if leap or now - last > _PAUSE:
            marks[:] = [(end, 0.0)]
            self.until = now + min(frame, 1.0)
            if leap or stride > _FASTEST_START * frame:
                return (0.0, 0.0, 0.0), 0.0
            return (x / frame, y / frame, z / frame), stride / frame
        interval = max(end - last, frame)
        last, covered = last + interval, covered + stride
        marks.append((last, covered))
        while end - marks[1][0] >= _WINDOW and len(marks) > 2:
            del marks[0]
        self.until = min(end + _PATIENCE * interval, now + 1.0)
        first, before = marks[0]
        return (x / interval, y / interval, z / interval), (covered - before) / (last - first)
