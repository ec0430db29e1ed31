"""Sounds with a wall in their way: they go through it, muffled, or round it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Floats, Floats2, Ints, Table, kernel
from lurker.senses._tables import Probe, Question, Scene


class Detours(NamedTuple):
    """The ways round that are worth looking for, and the probes that they are for."""

    starts: Floats2
    ends: Floats2
    limits: Floats
    probes: Ints


def new_detours(rows: int) -> Detours:
    """Room for so many."""
    return Detours(np.zeros((rows, 3)), np.zeros((rows, 3)), np.zeros(rows), np.zeros(rows, "i4"))


@kernel
def list_detours(scene: Scene, probes: Table[Probe], clear: Bools, air: int, into: Detours) -> int:
    """Note the blocked sounds of the listeners that one mesh serves, and return their number."""
    count = 0
    for index in range(len(clear)):
        probe = probes[index]
        if probe.question < Question.FOOTSTEPS or clear[index]:
            continue
        if scene.parameters[probe.slot].air == air:
            agent = scene.agents[probe.slot]
            starts, ends = into.starts, into.ends
            starts[count, 0], starts[count, 1], starts[count, 2] = agent.x, agent.y, agent.z
            ends[count, 0], ends[count, 1], ends[count, 2] = probe.x, probe.y, probe.z
            into.limits[count], into.probes[count] = probe.radius + agent.radius, index
            count += 1
    return count


@kernel
def take_shorter(scene: Scene, probes: Table[Probe], listed: Ints, lengths: Floats) -> None:
    """Give each listed sound the shorter of its ways: round, or through."""
    for number in range(len(lengths)):
        probe = probes[listed[number]]
        muffled = scene.parameters[probe.slot].muffled
        through = probe.way / muffled if muffled > 0.0 else math.inf
        around = max(lengths[number] - scene.agents[probe.slot].radius, probe.way)
        probe.way = min(through, around)
