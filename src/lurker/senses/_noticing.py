"""The finer senses, which overrule plain sight. A world that needs none never makes them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Bools, Table, grown, prepare, table, table2
from lurker.geometry._collision_world import CollisionWorld
from lurker.senses._awareness import Stir, Verdicts, notice, pick
from lurker.senses._beams import beams, traced
from lurker.senses._exposure import (
    BEAMS_A_LOOK,
    AwarenessEntry,
    AwarenessParameters,
    Look,
    Looks,
    Wits,
    aim,
    judge,
)
from lurker.senses._hideouts import Hideout, Hideouts
from lurker.senses._light import Lighting
from lurker.senses._tables import MEMORY_RECORDS, Probe, Scene, Turn

KERNELS = (pick, aim, judge, notice)


def _looks(rows: int) -> Looks:
    return Looks(table(Look, rows), beams(BEAMS_A_LOOK * rows), np.zeros((rows, 3)))


class Noticing:
    """Awareness, sight in the dark and hiding places, for all enemies at once.

    Attributes:
        stirs: What the latest tick brought, as tuples.
    """

    def __init__(self, collision: CollisionWorld, lighting: Lighting, flat: bool) -> None:
        prepare(*KERNELS)
        self._collision = collision
        self._lighting = lighting
        self._flat = flat
        self.parameters = table(AwarenessParameters, 0)
        self.entries = table2(AwarenessEntry, 0, MEMORY_RECORDS)
        self.hideouts = Hideouts(table(Hideout, 0), np.zeros((0, 2)))
        self.stirs: list[Any] = []
        self._looks = _looks(16)
        self._stirs = table(Stir, 0)

    @property
    def wits(self) -> Wits:
        """The tables, as kernels take them."""
        return Wits(self.parameters, self.entries, self.hideouts, self._lighting.lamps, self._flat)

    def reserve(self, rows: int) -> None:
        """Grow to match the crowd's table."""
        self.parameters, self.entries = grown(self.parameters, rows), grown(self.entries, rows)

    def tick(
        self,
        scene: Scene,
        turns: Table[Turn],
        probes: Table[Probe],
        clear: Bools,
        when: tuple[int, float],
    ) -> None:
        """Change ``clear`` to what is noticed. ``when`` is the tick and its length."""
        wits, (tick, seconds) = self.wits, when
        if len(self._looks.rows) < len(clear):
            self._looks = _looks(2 * len(clear))
        if len(self._stirs) < MEMORY_RECORDS * len(turns):
            self._stirs = table(Stir, 2 * MEMORY_RECORDS * len(turns))
        count = pick(wits, probes[: len(clear)], self._looks.rows) if len(clear) else 0
        looks = self._looks.rows[:count]
        beams_clear = self._judge(scene, wits, looks, tick) if count else clear
        verdicts = Verdicts(looks, beams_clear, clear, self._stirs, tick)
        stirred = notice(scene, wits, turns, verdicts, seconds)
        self.stirs = self._stirs[:stirred].tolist() if stirred else []

    def look(self, scene: Scene, slot: int, who: int, tick: int) -> dict[str, Any]:
        """The fields of the `Look` that a scan would take now, cone aside."""
        looks = self._looks.rows[:1]
        looks[:] = 0
        looks["slot"], looks["who"] = slot, who
        self._judge(scene, self.wits, looks, tick)
        return dict(zip(looks.dtype.names, looks.item(0), strict=True))

    def holders(self, who: int) -> tuple[NDArray[np.intp], ...]:
        """The slots and rows of every awareness entry of a body."""
        slots = np.flatnonzero(self.parameters["gradual"])
        entries = self.entries[slots]
        which, rows = np.nonzero((entries["who"] == who) & (entries["level"] > 0.0))
        return slots[which], rows

    def _judge(self, scene: Scene, wits: Wits, looks: Table[Look], tick: int) -> Bools:
        rays = aim(scene, wits, self._looks, len(looks))
        clear = traced(self._collision, self._looks.rays, rays)
        light = self._lighting.at(scene, self._looks.chests[: len(looks)])
        judge(scene, wits, looks, clear, light, tick)
        return clear
