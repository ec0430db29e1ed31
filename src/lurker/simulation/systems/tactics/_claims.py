"""Claims on places, so that no two enemies choose the same."""

from __future__ import annotations

import struct
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats2
from lurker.geometry._frame import Inner
from lurker.simulation.core._entities import BodyState, EnemyState

_NOWHERE = 1e15  # metres
_FAR_OFF = (_NOWHERE, _NOWHERE, _NOWHERE)
_TWO_ROWS = struct.Struct("6d")
_GAP = 0.9  # metres between bodies at neighbouring claims


class Claim(NamedTuple):
    """A place, which may be cover with a stance and a place to peek from."""

    place: Inner
    peek: Inner | None = None
    crouch: bool = False
    is_cover: bool = False


def elbow_room(enemy: EnemyState) -> float:
    """How far it keeps from others' claims."""
    return 2.0 * enemy.radius + _GAP


class Claims:
    """Each enemy has at most one.

    Attributes:
        held: Each holder's claim.
        made_by: The node of the holder's brain that made it, unless the game did.
    """

    def __init__(self) -> None:
        self.held: dict[BodyState, Claim] = {}
        self.made_by: dict[BodyState, int] = {}
        self._rows: dict[BodyState, int] = {}
        self._free: list[int] = []
        self._points = np.zeros((0, 3))  # two rows for each claim

    def put(self, enemy: BodyState, claim: Claim, node: int | None) -> None:
        """Give an enemy a claim in place of any that it has."""
        if self.held.get(enemy) is not claim:
            self.drop(enemy)
            if not self._free:
                self._free.append(len(self._points))
                self._points = np.concatenate([self._points, np.zeros((2, 3))])
            row = self._rows[enemy] = self._free.pop()
            self._write(row, claim.place, claim.peek or claim.place)
            self.held[enemy] = claim
        if node is None:
            self.made_by.pop(enemy, None)
        else:
            self.made_by[enemy] = node

    def drop(self, enemy: BodyState) -> None:
        """End an enemy's claim, if it has one."""
        if self.held.pop(enemy, None):
            self.made_by.pop(enemy, None)
            self._free.append(row := self._rows.pop(enemy))
            self._write(row, _FAR_OFF, _FAR_OFF)

    def _write(self, row: int, place: Inner, peek: Inner) -> None:
        # NumPy takes several times as long to store six numbers.
        _TWO_ROWS.pack_into(self._points.data, row * _TWO_ROWS.size // 2, *place, *peek)

    def of_others(self, enemy: BodyState) -> Floats2:
        """The places that others hold, in no order, among some that are nowhere."""
        if (row := self._rows.get(enemy)) is None:
            return self._points
        points = self._points.copy()
        points[row : row + 2] = _NOWHERE
        return points
