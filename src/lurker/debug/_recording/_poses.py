"""What changes every tick, as columns of whole numbers with a row for each body in each sample."""

from __future__ import annotations

from typing import Any

import numpy as np

from lurker._jit import grown, unchecked
from lurker.debug._recording import _columns
from lurker.senses._senses import Senses
from lurker.simulation.core._roster import Roster
from lurker.simulation.core._sampling import STEPS, sample_poses

_NO_METERS = np.zeros(0)


class Poses:
    """Adds rows in each tick, and leaves the sorting out until it packs."""

    def __init__(self, roster: Roster, senses: Senses) -> None:
        self._roster, self._senses = roster, senses
        self._rows, self._count = np.zeros((0, len(STEPS)), np.int32), 0
        self._ticks: list[int] = []
        self._ids = np.zeros(0, np.int64)

    def recount(self) -> None:
        """Note that bodies have come or gone."""
        self._ids = np.array([body.id if body else 0 for body in self._roster.bodies], np.int64)

    def sample(self, tick: int) -> None:
        """Note how things stand."""
        if (needed := self._count + len(self._ids)) > len(self._rows):
            self._rows = grown(self._rows, 2 * needed)
        scene, noticing = self._senses.scene, self._senses.noticing
        # Only meters that fill gradually are kept. The others follow from what is seen and known.
        meters = _NO_METERS if noticing is None else noticing.entries["level"].max(axis=1)
        tables = scene.agents, scene.presences, scene.watchers, scene.records
        self._count = unchecked(sample_poses)(
            *tables, meters.astype(float, copy=False), self._ids, tick, self._rows, self._count
        )
        self._ticks.append(tick)

    def pack(self) -> dict[str, Any]:
        """The samples since the last call. Each body's rows are together, in order of time."""
        rows, ticks, self._count, self._ticks = self._rows[: self._count], self._ticks, 0, []
        if not ticks:
            return {"ticks": [], "steps": {}, "planes": b""}
        by_body = rows.take(np.argsort(rows[:, 0], kind="stable"), axis=0)
        return _columns.pack_whole(by_body.T, STEPS) | {"ticks": ticks}
