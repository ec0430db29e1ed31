"""Which of a sprite sheet's rows a facing belongs to, with hysteresis."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker.simulation.core._clock import LONGEST_FRAME

_MARGIN = math.radians(10)  # by which it must be past the border between two rows
_SHORTEST_SPELL = 0.25  # seconds before it may turn back to the row that it came from
_EXACTLY = 1e-9  # of a row


class Row(NamedTuple):
    """A row that was shown, the one before it, and when it was taken up and last asked for."""

    number: int
    before: int
    since: float
    asked: float


def next_row(old: Row | None, angle: float, count: int, now: float) -> Row:
    """The row for an angle in radians, given the one that was shown last."""
    place = angle * count / math.tau
    nearest = round(place) % count
    if old is None or now - old.asked > 2 * LONGEST_FRAME:
        return Row(nearest, nearest, now, now)
    off = abs(math.remainder(place - old.number, count))
    wavers = off < 0.5 + _MARGIN * count / math.tau
    wavers |= nearest == old.before and now - old.since < _SHORTEST_SPELL
    # A game that sets a facing square on to a row means it.
    set_square = now == old.asked and abs(place - round(place)) < _EXACTLY
    if nearest == old.number or (wavers and not set_square):
        return old._replace(asked=now)
    return Row(nearest, old.number, now, now)
