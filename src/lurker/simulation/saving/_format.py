"""The stored names of format 1. They are the format: never change or drop one.

A save that lacks one is refused. Later formats add names, and whoever reads those gives them a
default. The columns of tables are named beside the tables: see ``perception._stored``,
``awareness._system``, ``crowd._saving`` and ``belief._map``.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lurker.simulation.core._stored import Meta

Names = Mapping[str, Any]
"""Names in their stored order. Each has None, or the names inside it or inside its items."""


def _plain(names: str) -> dict[str, None]:
    return dict.fromkeys(names.split())


_OPTIONAL = frozenset({"brain", "swing"})  # An enemy may have neither.

TARGET: Names = _plain(
    "alive followed health max_health team radius height standing id slot position place "
    "footsteps pace"
)
ENEMY: Names = _plain(
    "alive followed health state order commanded brain_enabled own_brain group ready_at "
    "stunned_until remove_at blackboard mail home leader link pool brain swing id slot profile "
    "place facing chance route"
)
STATE: Names = {
    **_plain("seed chance tick_rate tick ahead next_id slots usual_thinks crowd ambient_light"),
    "stealth": {"searches": None, "teamwork": _plain("shouts hoarse found turns")},
    **_plain("noises fixtures"),
    "targets": TARGET,
    "enemies": ENEMY,
    **_plain("pools blackboards events departed profiles"),
}
"""All that changes in a world."""

DOCUMENT: Names = {**STATE, **_plain("level areas meshes capacity")}
"""A whole save's."""


def in_order(data: Any, names: Names) -> Any:
    """The data with its names in their stored order, so that equal worlds give equal bytes."""
    if isinstance(data, list):
        return [in_order(each, names) for each in data]
    known = {
        name: data[name] if inside is None else in_order(data[name], inside)
        for name, inside in names.items()
        if name in data
    }
    return known | {name: data[name] for name in sorted(data.keys() - known.keys())}


def check(data: Meta | list[Meta], names: Names = DOCUMENT, where: str = "") -> None:
    """Raise KeyError for the first stored name that is missing."""
    for record in data if isinstance(data, list) else [data]:
        for name, inside in names.items():
            if name not in record and name not in _OPTIONAL:
                raise KeyError(where + name)
            if inside is not None:
                check(record[name], inside, f"{where}{name}.")
