"""Belief maps in a trace. They are large, so each chunk has just one, and they take turns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lurker.debug._recording import _columns
from lurker.debug._scope import DrawnBelief
from lurker.geometry._frame import Frame
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World

CHUNKS_SHOWN = 8
"""For how many chunks a map stays on show, if no later one of the same search comes."""

_MOST_CELLS = 4096
_TIER = 0.25  # metres


def noted(world: World, turn: int) -> dict[str, Any]:
    """Who leads each search, and the likeliest cells of the one whose turn it is."""
    searches, enemies = systems_of(world).search, core_of(world).roster.enemies
    leaders = searches.leaders() or []
    belief = leaders and searches.belief_of(enemies[leaders[turn % len(leaders)]])
    if not belief or not len(belief.chances):
        return {"leaders": leaders}
    # Ground that is a great deal less likely than the rest is not drawn, so it is not kept.
    odds = np.log2(belief.chances)
    kept = np.argsort(-odds, kind="stable")[:_MOST_CELLS]
    kept = kept[odds[kept] > belief.chances @ odds - 3]
    cell, (x, y, z) = belief.cell, belief.points[kept].T
    columns = {"x": x // cell * cell, "y": y // cell * cell, "z": z, "log2_chance": odds[kept]}
    steps = {"x": cell, "y": cell, "z": _TIER, "log2_chance": 1.0}
    return {
        "leaders": leaders,
        "searchers": sorted(belief.searchers),
        "cells": _columns.pack(columns, steps, np.lexsort((x, columns["y"]))),
    }


def recalled(frame: Frame, notes: Iterable[Mapping[str, Any]]) -> list[DrawnBelief]:
    """The latest map of each search that is still going on, from notes in order of time."""
    latest: dict[int, Mapping[str, Any]] = {}
    for note in notes:
        latest = {id: each for id, each in latest.items() if id in note["leaders"]}
        if "cells" in note:
            latest[note["searchers"][0]] = note
    return [_unpacked(frame, note) for note in latest.values()]


def _unpacked(frame: Frame, note: Mapping[str, Any]) -> DrawnBelief:
    columns, cell = _columns.unpack(note["cells"]), note["cells"]["steps"]["x"]
    inner = np.column_stack([columns["x"] + cell / 2, columns["y"] + cell / 2, columns["z"]])
    chances = np.exp2(columns["log2_chance"])
    points, width = frame.points_out(inner), cell * frame.units_per_metre
    return DrawnBelief(note["searchers"], points, chances / chances.sum(), width)
