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
        x, y, z = place[0] - self.place[0], place[1] - self.place[1], place[2] - self.place[2]
        stride, end, marks = math.hypot(x, y), now + frame, self.marks
        self.place = place
        leap = math.hypot(stride, z) > _JUMP
        if leap or not marks or now - marks[-1][0] > _PAUSE:
            marks[:] = [(end, 0.0)]
            self.until = now + min(frame, 1.0)
            if leap or stride > _FASTEST_START * frame:
                return (0.0, 0.0, 0.0), 0.0
            return (x / frame, y / frame, z / frame), stride / frame
        interval = max(end - marks[-1][0], frame)
        marks.append((marks[-1][0] + interval, marks[-1][1] + stride))
        while len(marks) > 2 and end - marks[1][0] >= _WINDOW:
            del marks[0]
        self.until = min(end + _PATIENCE * interval, now + 1.0)
        speed = (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])
        return (x / interval, y / interval, z / interval), speed
