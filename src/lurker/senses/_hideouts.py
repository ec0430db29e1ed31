"""Hiding places, as upright prisms."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Floats2, Record, Table, helper
from lurker.geometry._vectors import Vec3
from lurker.senses._tables import NOBODY


class Hideout(Record):
    """Its outline is ``corners[first:end]``."""

    key: int
    first: int
    end: int
    bottom: float
    top: float
    found_within: float  # negative if nearness never gives its occupant away


class Hideouts(NamedTuple):
    """All of a world's hiding places."""

    rows: Table[Hideout]
    corners: Floats2


@helper
def hideout_at(hideouts: Hideouts, feet: Vec3, height: float) -> int:
    """The row of the first hiding place that holds a whole body, or NOBODY."""
    corners = hideouts.corners
    for row in range(len(hideouts.rows)):
        place = hideouts.rows[row]
        if feet.z < place.bottom or feet.z + height > place.top + 1e-9:
            continue
        inside, last = False, place.end - 1
        for corner in range(place.first, place.end):
            ax, ay, bx, by = (
                corners[last, 0],
                corners[last, 1],
                corners[corner, 0],
                corners[corner, 1],
            )
            if (ay > feet.y) != (by > feet.y):
                inside ^= feet.x < ax + (feet.y - ay) / (by - ay) * (bx - ax)
            last = corner
        if inside:
            return row
    return NOBODY
