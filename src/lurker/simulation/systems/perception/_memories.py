"""Reading one enemy's memory out of the senses' tables."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Columns
from lurker.geometry._frame import Inner
from lurker.senses._senses import Senses
from lurker.senses._tables import NOBODY
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._roster import Roster


class Recollection(NamedTuple):
    """One memory record. ``who`` is a slot, and ``source`` a `Source`."""

    place: Inner
    vx: float
    vy: float
    tick: int
    who: int
    source: int


class Memories:
    """Brains ask these questions at every think, so they read memory views and not arrays.

    An enemy's focus is the record that it acts on.
    """

    def __init__(self, senses: Senses, roster: Roster) -> None:
        self._senses = senses
        self._roster = roster
        self.follow_tables()

    def follow_tables(self) -> None:
        """Note that the tables have been replaced."""
        self.watchers = Columns(self._senses.scene.watchers)
        self.records = Columns(self._senses.scene.records)

    def focus(self, enemy: EnemyState) -> int:
        """The row of its focus, or NOBODY."""
        row: int = self.watchers.focus[enemy.slot] if enemy.alive else NOBODY
        return row

    def row_of(self, enemy: EnemyState, other: BodyState) -> int:
        """The row of its record of a body, or NOBODY."""
        records, slot = self.records, enemy.slot
        for row in range(self.watchers.count[slot] if enemy.alive and other.alive else 0):
            if records.who[slot, row] == other.slot and records.source[slot, row]:
                return row
        return NOBODY

    def recall(self, enemy: EnemyState, other: BodyState | None = None) -> Recollection | None:
        """Its record of a body, or with none its focus."""
        row = self.focus(enemy) if other is None else self.row_of(enemy, other)
        if row == NOBODY:
            return None
        rows, at = self.records, (enemy.slot, row)
        place = (rows.x[at], rows.y[at], rows.z[at])
        fields = place, rows.vx[at], rows.vy[at], rows.tick[at], rows.who[at], rows.source[at]
        return tuple.__new__(Recollection, fields)  # which spares a call

    def source(self, enemy: EnemyState) -> int:
        """The `Source` of its focus, which is 0 if it has none."""
        slot = enemy.slot
        if not enemy.alive or (row := self.watchers.focus[slot]) == NOBODY:
            return 0
        source: int = self.records.source[slot, row]
        return source

    def last_known(self, enemy: EnemyState) -> Inner | None:
        """The place of its focus."""
        if (row := self.focus(enemy)) == NOBODY:
            return None
        rows, at = self.records, (enemy.slot, row)
        return (rows.x[at], rows.y[at], rows.z[at])

    def target(self, enemy: EnemyState) -> BodyState | None:
        """Who its focus is about."""
        row = self.focus(enemy)
        return None if row == NOBODY else self._roster.body_at(self.records.who[enemy.slot, row])

    def seeing(self, enemy: EnemyState) -> bool:
        """Whether its last scan found anybody."""
        return enemy.alive and self.watchers.seeing[enemy.slot]

    def visible(self, enemy: EnemyState) -> list[BodyState]:
        """The bodies that its last scan found."""
        if not self.seeing(enemy):
            return []
        records, slot, bodies = self.records, enemy.slot, self._roster.bodies
        seen = (row for row in range(self.watchers.count[slot]) if records.seen[slot, row])
        return [body for row in seen if (body := bodies[records.who[slot, row]])]
