"""Where things are: a world's units, its clock and its pose table."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import Columns, Floats2, Ints, Table, table
from lurker.geometry._frame import Frame, Inner
from lurker.navigation.crowd import Agent
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._route import checked_point


class Space:
    """All that an entity needs to say where it is. Each world has one.

    Attributes:
        table: The pose table, with a row for each slot. Every way of moving writes to it.
        poses: The same by field, which is quicker for one number.
        between_ticks: Where a slot's body is, a share of the way from the last tick to this one.
    """

    between_ticks: Callable[[int, float], Inner]

    def __init__(self, frame: Frame, clock: Clock) -> None:
        self.frame = frame
        self.clock = clock
        self.adopt(table(Agent, 0))

    def adopt(self, rows: Table[Agent]) -> None:
        """Use another pose table, as when it has grown."""
        self.table, self.poses = rows, Columns(rows)

    def place_in(self, place: Any, name: str = "at") -> Inner:
        """A game's point or a marker, checked and converted."""
        plain = place if type(place) is tuple else checked_point(self.frame, place, name)
        return self.frame.point_in(plain, name)

    def length_in(self, value: float, name: str) -> float:
        """A length or a speed in the game's units, checked and in metres."""
        if not (type(value) is float and 0.0 <= value < math.inf):
            value = number(value, name, least=0)
        return value / self.frame.units_per_metre

    def facings_out(self, slots: Ints) -> Floats2:
        """Some bodies' facings, in the game's axes."""
        rows = self.table
        return self.frame.directions_out(rows["face_x"][slots], rows["face_y"][slots], 0.0)

    def velocities_out(self, slots: Ints) -> Floats2:
        """Some bodies' velocities, in the game's units."""
        turned = self.frame.directions_out(*(self.table[f"v{a}"][slots] for a in "xyz"))
        return turned * self.frame.units_per_metre

    def need_side_view(self, what: str, instead: str = "") -> None:
        """Refuse what makes sense only in a side view."""
        if not self.frame.side:
            raise BadValueError(
                f"{what} is for levels that were made with side_view=True. {instead}".strip()
            )

    def refuse_in_side_view(self, what: str, why: str) -> None:
        """Refuse what makes no sense in a side view."""
        if self.frame.side:
            raise BadValueError(f"{what} does not work in a side view: {why}.")

    def heading_in(self, direction: Any, name: str = "facing") -> tuple[float, float]:
        """A game's direction as a unit vector on the ground plane."""
        x, y, _ = self.frame.vector_in(direction, name)
        if not (size := math.hypot(x, y)):
            raise BadValueError(f"{name} must point along the ground, and {direction!r} does not.")
        return x / size, y / size
