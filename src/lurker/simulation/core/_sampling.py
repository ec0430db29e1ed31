"""Kernels for what a recording reads of every body in every tick."""

from __future__ import annotations

import math

from lurker._jit import Bytes, Floats, Ints2, Longs, Table, Table2, inline, kernel
from lurker.navigation.crowd import Agent
from lurker.senses._tables import MEMORY_RECORDS, MemoryRecord, Presence, Watcher

_FINE = 1 / 256
_COARSE = 1 / 32
_TURN = math.tau / 512

STEPS = {
    **dict.fromkeys(("id", "tick"), 1.0),
    **dict.fromkeys(("x", "y", "z"), _FINE),
    "facing": _TURN,
    "noise": _COARSE,
    "awareness": _FINE,
    **dict.fromkeys(("seeing", "known_source", "known_id", "known_tick"), 1.0),
    **dict.fromkeys(("known_x", "known_y", "known_z"), _COARSE),
}
"""What 1 stands for in each column. It is written with them. Lengths are in metres, with z up."""


@inline
def _steps(value: float, step: float) -> int:
    return math.floor(value / step + 0.5)


@kernel
def sample_poses(
    agents: Table[Agent],
    presences: Table[Presence],
    watchers: Table[Watcher],
    records: Table2[MemoryRecord],
    awareness: Floats,
    ids: Longs,
    tick: int,
    rows: Ints2,
    count: int,
) -> int:
    """Add a row of `STEPS` for each slot that has an id, and return the new count of rows.

    ``awareness`` is by slot, or empty.
    """
    for slot in range(len(ids)):
        if ids[slot] == 0:
            continue
        agent, watcher, row = agents[slot], watchers[slot], rows[count]
        row[0], row[1] = ids[slot], tick
        row[2], row[3] = _steps(agent.x, _FINE), _steps(agent.y, _FINE)
        row[4] = _steps(agent.z, _FINE)
        row[5] = _steps(math.atan2(agent.face_y, agent.face_x), _TURN)
        row[6] = _steps(presences[slot].noise, _COARSE)
        row[7] = _steps(awareness[slot], _FINE) if len(awareness) else 0
        for column in range(8, len(row)):
            row[column] = 0
        if watcher.active and watcher.focus >= 0:
            known = records[slot, watcher.focus]
            row[8], row[9] = 1 if watcher.seeing else 0, known.source
            row[10], row[11] = ids[known.who] if 0 <= known.who < len(ids) else 0, known.tick
            row[12], row[13] = _steps(known.x, _COARSE), _steps(known.y, _COARSE)
            row[14] = _steps(known.z, _COARSE)
        count += 1
    return count


@kernel
def gather_checked(
    agents: Table[Agent],
    watchers: Table[Watcher],
    records: Table2[MemoryRecord],
    poses: Floats,
    flags: Bytes,
    ticks: Longs,
) -> None:
    """Lay the columns that a checksum covers end to end, for as many slots as there are ticks."""
    used = len(ticks)
    for slot in range(used):
        agent, watcher = agents[slot], watchers[slot]
        poses[slot], poses[used + slot], poses[2 * used + slot] = agent.x, agent.y, agent.z
        poses[3 * used + slot], poses[4 * used + slot] = agent.face_x, agent.face_y
        flags[slot], flags[used + slot] = watcher.focus & 0xFF, 1 if watcher.seeing else 0
        ticks[slot] = records[
            slot, watcher.focus if watcher.focus >= 0 else MEMORY_RECORDS - 1
        ].tick


KERNELS = (sample_poses, gather_checked)
