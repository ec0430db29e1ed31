"""What changes every tick, as columns of whole numbers with a row for each body in each sample."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Floats, Longs
from lurker.debug._recording import _columns
from lurker.senses._senses import Senses
from lurker.simulation.core._roster import Roster

_FINE = 1 / 256
_COARSE = 1 / 32

STEPS = {
    **dict.fromkeys(("id", "tick"), 1.0),
    **dict.fromkeys(("x", "y", "z"), _FINE),
    "facing": math.tau / 512,
    "noise": _COARSE,
    "awareness": 1 / 256,
    **dict.fromkeys(("seeing", "known_source", "known_id", "known_tick"), 1.0),
    **dict.fromkeys(("known_x", "known_y", "known_z"), _COARSE),
}
"""What 1 stands for in each column. It is written with them. Lengths are in metres, with z up."""


class _Sample(NamedTuple):
    tick: int
    ids: Longs
    known_ids: Longs
    noise: Floats
    awareness: Floats
    agents: bytes
    watchers: bytes
    traces: bytes


class Poses:
    """Copies rows out of the tables in each tick, and leaves the sorting out until it packs."""

    def __init__(self, roster: Roster, senses: Senses) -> None:
        self._roster, self._senses = roster, senses
        self._samples: list[_Sample] = []
        self._slots = self._ids = self._id_at = np.zeros(0, np.int64)

    def recount(self) -> None:
        """Note that bodies have come or gone."""
        # The extra place at the end is the one that NOBODY, which is -1, picks.
        ids = [body.id if body else 0 for body in (*self._roster.bodies, None)]
        self._id_at = np.array(ids, np.int64)
        self._slots = np.flatnonzero(self._id_at)
        self._ids = self._id_at[self._slots]

    def sample(self, tick: int) -> None:
        """Note how things stand."""
        senses, slots = self._senses, self._slots
        scene = senses.scene
        watchers = scene.watchers.take(slots)
        traces = scene.traces.take(slots * scene.traces.shape[1] + watchers["focus"], mode="clip")
        self._samples.append(
            _Sample(
                tick,
                self._ids,
                self._id_at.take(traces["who"], mode="wrap"),
                senses.scene.presences["noise"][slots],
                self._awareness(),
                scene.agents.take(slots).tobytes(),
                watchers.tobytes(),
                traces.tobytes(),
            )
        )

    def _awareness(self) -> Floats:
        """Each meter that fills gradually. The others follow from what is seen and known."""
        if (noticing := self._senses.noticing) is None:
            return np.zeros(len(self._slots))
        levels: Floats = noticing.entries["level"][self._slots].max(axis=1)
        return levels

    def pack(self) -> dict[str, Any]:
        """The samples since the last call. Each body's rows are together, in order of time."""
        samples, self._samples = self._samples, []
        if not samples:
            return {"ticks": [], "steps": {}, "planes": b""}
        columns = self._gathered(samples)
        packed = _columns.pack(columns, STEPS, np.argsort(columns["id"], kind="stable"))
        return packed | {"ticks": [each.tick for each in samples]}

    def _gathered(self, samples: list[_Sample]) -> dict[str, NDArray[Any]]:
        scene = self._senses.scene
        agents, watchers, traces = (
            np.frombuffer(
                b"".join(getattr(each, name) for each in samples), getattr(scene, name).dtype
            )
            for name in ("agents", "watchers", "traces")
        )
        knows = watchers["active"] & (watchers["focus"] >= 0)
        return {
            "id": np.concatenate([each.ids for each in samples]),
            "tick": np.repeat([each.tick for each in samples], [len(each.ids) for each in samples]),
            **{axis: agents[axis] for axis in "xyz"},
            "facing": np.arctan2(agents["face_y"], agents["face_x"]),
            "noise": np.concatenate([each.noise for each in samples]),
            "awareness": np.concatenate([each.awareness for each in samples]),
            "seeing": watchers["seeing"] & knows,
            "known_id": np.concatenate([each.known_ids for each in samples]) * knows,
            **{f"known_{name}": traces[name] * knows for name in ("source", "tick", *"xyz")},
        }
