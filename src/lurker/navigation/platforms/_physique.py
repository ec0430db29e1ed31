"""How one kind of body moves in a side view."""

from __future__ import annotations

import math
from typing import cast

import numpy as np

from lurker._jit import Record, Table, inline, table


class Physique(Record):
    """Its box and its physics, in metres and seconds."""

    radius: float
    height: float
    step: float  # the highest that it walks up
    slope: float  # the steepest that it stands on, as rise over run
    gravity: float
    jump: float  # its speed upwards at a full take-off
    run: float
    acceleration: float
    air: float  # its acceleration in the air
    max_fall: float
    climb: float  # its speed on a ladder
    deepest: float  # the longest fall that it chooses to take
    tick: float
    jump_price: float  # how many times longer each seems; infinite for what it never does
    drop_price: float
    ladder_price: float


def physique(**values: float) -> Table[Physique]:
    """A table of one, which is how kernels take it."""
    rows = table(Physique, 1)
    for name in rows.dtype.names or ():
        rows[name][0] = values[name]
    return rows


def only(rows: Table[Physique]) -> Physique:
    """The row, for Python to read by attribute."""
    return cast(Physique, rows.view(np.recarray)[0])


@inline
def towards(value: float, wanted: float, most: float) -> float:
    return min(max(wanted, value - most), value + most)


@inline
def clamp(value: float, low: float, high: float) -> float:
    """The middle, if the bounds have crossed."""
    return min(max(value, low), high) if low <= high else (low + high) / 2


@inline
def stopping_speed(distance: float, braking: float, lag: float) -> float:
    """The fastest that still stops within a distance, if the brakes come on ``lag`` late."""
    late = braking * lag
    return math.sqrt(2.0 * braking * distance + late * late) - late


@inline
def time_to_fall(rising: float, drop: float, gravity: float) -> float:
    """Until a body comes down to ``drop`` below where it is. Negative if it is never so high."""
    square = rising * rising + 2.0 * gravity * drop
    return (rising + math.sqrt(square)) / gravity if square >= 0.0 else -1.0
