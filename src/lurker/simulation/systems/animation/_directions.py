"""Which of a sprite sheet's rows a facing belongs to, with hysteresis."""

from __future__ import annotations

import math

from lurker.simulation.core._clock import LONGEST_FRAME

_MARGIN = math.radians(10)  # by which it must be past the border between two rows
_SHORTEST_SPELL = 0.25  # seconds before it may turn back to the row that it came from
_EXACTLY = 1e-9  # of a row


class Row:
    """The row that an enemy is shown by."""

    __slots__ = ("_asked", "_before", "_count", "_number", "_since")

    def __init__(self, count: int) -> None:
        self._count = count
        self._number = self._before = 0
        self._since = self._asked = -math.inf

    def follow(self, angle: float, now: float) -> int:
        """The row for a facing, in radians."""
        place = angle * self._count / math.tau
        nearest, unasked, self._asked = round(place) % self._count, now - self._asked, now
        if unasked > 2 * LONGEST_FRAME:
            self._number = self._before = nearest
        elif nearest != self._number:
            # A game that sets a facing square on to a row means it.
            set_square = not unasked and abs(place - round(place)) < _EXACTLY
            if set_square or not self._wavers(place, nearest, now):
                self._before, self._number, self._since = self._number, nearest, now
        return self._number

    def _wavers(self, place: float, nearest: int, now: float) -> bool:
        off = abs(math.remainder(place - self._number, self._count))
        turns_back = nearest == self._before and now - self._since < _SHORTEST_SPELL
        return turns_back or off < 0.5 + _MARGIN * self._count / math.tau
