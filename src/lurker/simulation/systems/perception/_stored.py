"""The stored names of the senses' tables. They are the save format: never change one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from lurker.senses._tables import Scene


def _same(names: str) -> dict[str, str]:
    return {name: name for name in names.split()}


COLUMNS = {
    "watchers": _same("jumpy_until phase count focus active seeing in_reach pursuing"),
    "traces": _same("x y z vx vy strength tick heard_until who source heard_by lair seen held"),
    "presences": _same(
        "noise speed moving_until standing growth run_boost run_speed walk_radius run_radius "
        "decay known"
    ),
}
"""For each table, each stored name with the field that holds it today."""

ADDED: frozenset[str] = frozenset()
"""Names that format 1 lacks, such as ``"watchers/x"``. They load as a new body has them."""

DERIVED = frozenset({"presences/team", "watchers/pace"})
"""The fields that are worked out afresh on loading."""


def columns(scene: Scene) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each column that is saved, with its stored name."""
    tables: dict[str, Any] = {
        "watchers": scene.watchers,
        "traces": scene.records,
        "presences": scene.presences,
    }
    for table, fields in COLUMNS.items():
        yield from ((f"{table}/{name}", tables[table][field]) for name, field in fields.items())
