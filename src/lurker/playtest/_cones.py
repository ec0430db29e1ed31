"""View cones for the poses that a bot predicts for enemies, by the real sight kernels."""

from __future__ import annotations

import numpy as np

from lurker._jit import Floats, Floats2, Table, prepare, table, table2
from lurker.geometry._collision_world import CollisionWorld
from lurker.navigation.crowd import Agent
from lurker.playtest._spots import Indices
from lurker.senses._beams import beams, traced
from lurker.senses._lookout import Sighting, Sightings, survey
from lurker.senses._tables import MemoryRecord, Presence, Scene, SenseParameters, Watcher


class Cones:
    """Looks for a body of one height at each of some points."""

    def __init__(
        self, collision: CollisionWorld, feet: Floats2, light: Floats, height: float
    ) -> None:
        prepare(survey)
        self._collision, self._feet, self._height = collision, feet, height
        self._light = light
        self._found = Sightings(table(Sighting, 0), beams(0))
        self._unused = table(Presence, 0), table2(MemoryRecord, 0, 0), np.zeros(0, np.int64)

    def seen(
        self, agents: Table[Agent], parameters: Table[SenseParameters], dark_ranges: Floats
    ) -> tuple[Indices, Indices]:
        """Each point that is in sight, and beside it the row of the one that sees it."""
        presences, records, wake_at = self._unused
        scene = Scene(agents, presences, parameters, table(Watcher, len(agents)), records, wake_at)
        rows = np.arange(len(agents), dtype=np.int32)
        count = survey(scene, rows, self._feet, self._height, self._found)
        if count > len(self._found.rows):
            self._found = Sightings(table(Sighting, 2 * count), beams(2 * count))
            return self.seen(agents, parameters, dark_ranges)
        clear = np.flatnonzero(traced(self._collision, self._found.rays, count))
        points, slots, ways = (self._found.rows[n][clear] for n in ("point", "slot", "distance"))
        dark = dark_ranges[slots]
        near = ways <= dark + (parameters["range"][slots] - dark) * self._light[points]
        return points[near], slots[near]
