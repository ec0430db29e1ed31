"""A crowd's state as named fields, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Ints
from lurker.navigation.crowd._ground import Ground
from lurker.navigation.crowd._state import WINDOW, Bodies

Data = tuple[dict[str, Any], dict[str, NDArray[Any]]]

# These follow from a body's gait, which the World gives again before restoring.
_FROM_GAIT = {"costs", "rank", "acceleration", "turn_cos", "turn_sin", "space", "link_speed"}


def _columns(bodies: Bodies) -> dict[str, NDArray[Any]]:
    columns: dict[str, NDArray[Any]] = {"asks": bodies.asks}
    for prefix, rows in (("agent", bodies.agents), ("walker", bodies.walkers)):
        names = [name for name in rows.dtype.names or () if name not in _FROM_GAIT]
        columns |= {f"{prefix}.{name}": rows[name] for name in names}
    return columns


def _in_use(bodies: Bodies, slots: Ints) -> NDArray[np.bool_]:
    """Which entries of those slots' corridors mean anything."""
    first, last, routed = (
        bodies.walkers[name][slots, None] for name in ("first", "last", "routed")
    )
    mask: NDArray[np.bool_] = routed & (first <= np.arange(WINDOW)) & (np.arange(WINDOW) < last)
    return mask


def write_bodies(bodies: Bodies, slots: Ints) -> dict[str, NDArray[Any]]:
    """One array for each field of these slots."""
    arrays = {name: column[slots] for name, column in _columns(bodies).items()}
    return arrays | {"slots": slots, "corridors": bodies.corridors[slots][_in_use(bodies, slots)]}


def read_bodies(bodies: Bodies, arrays: dict[str, NDArray[Any]]) -> bool:
    """Fill in the fields that were saved. False if the routes could not be kept."""
    slots, columns = arrays["slots"], _columns(bodies)
    for name, column in columns.items():
        if name in arrays:
            column[slots] = arrays[name]
    mask = _in_use(bodies, slots)
    if not columns.keys() <= arrays.keys() or mask.sum() != len(arrays.get("corridors", ())):
        return False
    rows, places = mask.nonzero()
    bodies.corridors[slots[rows], places] = arrays["corridors"]
    return True


def write_ground(ground: Ground, bodies: Bodies) -> dict[str, Any]:
    """What a mesh's walkers share. JSON has no infinity, so a ban is None."""
    beacons = ground.beacons
    names = [name for name in beacons.dtype.names or () if name not in ("costs", "flooded")]
    charged = beacons["lit"] | (beacons["spent"] > 0)
    costs = [
        [None if np.isinf(cost) else cost for cost in bodies.costs[row].tolist()] if used else []
        for row, used in zip(beacons["costs"], charged, strict=True)
    ]
    return {
        "slot": min(ground.slots),
        "seen": ground.seen,
        "unplanted": ground.unplanted,
        "beacons": {name: beacons[name].tolist() for name in names},
        "costs": costs,
    }


def read_ground(
    ground: Ground, saved: dict[str, Any], cost_row: Callable[[tuple[float, ...]], int]
) -> None:
    """The reverse of ``write_ground``."""
    ground.seen, ground.unplanted = saved["seen"], saved["unplanted"]
    for name, values in saved["beacons"].items():
        ground.beacons[name][:] = values
    for index, costs in enumerate(saved["costs"]):
        prices = tuple(np.inf if cost is None else cost for cost in costs)
        ground.beacons["costs"][index] = cost_row(prices)
