"""Runners in a saved game: the stored names, and the fields that they hold.

The stored names never change, so a field may be renamed freely. A save that lacks one is refused.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from lurker._jit import Table


def _same(names: str) -> dict[str, str]:
    """Stored names whose fields are, so far, called the same."""
    return {name: name for name in names.split()}


RUNNER = _same(
    """stage news surface link timer turned limp gone peak fall spun
    goal_surface goal_at goal_exact seen_goal_x seen_goal_z hover
    routed short next length end_surface end_at planned_x planned_z planned_tick queue
    move climb jump drop pressed pressed_until written frame seen_time seen_x seen_z
    still still_z stall stall_at cut cut_speed cut_z hops"""
)
ARC = _same(
    """start x z vx vz via gate aim aim_z pace floor grip_top anchor land seconds cost
    pressed_cost source target mover next_node kind turn sure timed"""
)
USAGE = _same("busy_until missed_until misses")


def columns(
    prefix: str, rows: Table[Any], names: dict[str, str]
) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each column of a table, by its name in a save."""
    for name, field in names.items():
        yield f"{prefix}.{name}", rows[field]
