"""A crowd in a saved game: the names that format 1 stores, and the fields that they hold.

The stored names never change, so a field may be renamed freely. A save that lacks one is refused.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Ints
from lurker.navigation.crowd._ground import Ground
from lurker.navigation.crowd._state import (
    COMPLETE,
    CUT_OFF,
    NO_DETOUR,
    ON_GROUND,
    ON_LINK,
    PARTIAL,
    QUEUING,
    RESTING,
    SLACK,
    TRAVELLING,
    UNPLANNED,
    WINDOW,
    Bodies,
)

Arrays = dict[str, NDArray[Any]]
Data = tuple[dict[str, Any], Arrays]


def _same(names: str) -> dict[str, str]:
    """Stored names whose fields are, so far, called the same."""
    return {name: name for name in names.split()}


# Each stored name, after "agent." or "walker.", and its field.
_AGENT = _same(
    """x y z vx vy vz radius height face_x face_y last_x last_y last_z
    want_x want_y want_z goal_x goal_y goal_z minds status"""
)
_WALKER = _same(
    """head_x head_y squeeze leader order target solid routed whole crowded bumped
    polygon first last link speed corner_x corner_y beyond stop
    drive_x drive_y dodge_x dodge_y apart_x apart_y kick_x kick_y gaze_x gaze_y spin
    stall mark_x mark_y noted_x noted_y horizon span within aimed_x aimed_y aimed_z
    end_x end_y end_z land_x land_y land_z link_key"""
) | {
    "fresh": "needs_aim",
    "review": "needs_review",
    "final": "last_leg",
    "bent": "cornered",
    "held": "stun_ticks",
    "flee": "goal_speed",
}


class _Flags(NamedTuple):
    """A state that is stored as booleans: their names, and their values in each state."""

    names: tuple[str, ...]
    states: dict[int, tuple[int, ...]]


_WALKER_STATES = {
    "mode": _Flags(("crossing",), {ON_GROUND: (0,), ON_LINK: (1,)}),
    "phase": _Flags(("resting", "waiting"), {TRAVELLING: (0, 0), QUEUING: (0, 1), RESTING: (1, 0)}),
    "reach": _Flags(
        ("short", "promised"),
        {UNPLANNED: (0, 0), COMPLETE: (0, 1), PARTIAL: (1, 0), CUT_OFF: (1, 1)},
    ),
}

# Walker fields that the first saves did not have: the stored name, the field, and the value that
# those saves get.
_WALKER_ADDED: dict[str, tuple[str, float]] = {
    "flows": ("flows", False),
    "slack": ("slack", SLACK),
    "keeps_place": ("keeps_place", 0.0),
    "detour": ("detour", NO_DETOUR),
    "hand": ("hand", 0),
    "roved": ("roved", 0.0),
    "detoured": ("detoured", 0.0),
    "pinch": ("pinch", 0.0),
}

# A flow field's stored names. Its costs are stored apart, and its leads are flooded again.
_FLOW_FIELD = _same(
    "near_x near_y near_z goal_x goal_y goal_z end_x end_y end_z spent used polygon"
) | {"lit": "active", "complete": "complete"}

FROM_GAIT = {"costs", "rank", "acceleration", "turn_cos", "turn_sin", "space", "link_speed"}
"""Walker fields that are not stored, since each body is configured again before it is restored."""


def _columns(bodies: Bodies) -> Arrays:
    """The columns that are stored as they are, by their stored names."""
    return {
        "asks": bodies.asks,
        **{f"agent.{name}": bodies.agents[field] for name, field in _AGENT.items()},
        **{f"walker.{name}": bodies.walkers[field] for name, field in _WALKER.items()},
        **{f"walker.{name}": bodies.walkers[field] for name, (field, _) in _WALKER_ADDED.items()},
    }


def _in_use(bodies: Bodies, slots: Ints) -> NDArray[np.bool_]:
    """Which entries of those slots' corridors mean anything."""
    first, last, routed = (
        bodies.walkers[name][slots, None] for name in ("first", "last", "routed")
    )
    mask: NDArray[np.bool_] = routed & (first <= np.arange(WINDOW)) & (np.arange(WINDOW) < last)
    return mask


def write_bodies(bodies: Bodies, slots: Ints) -> Arrays:
    """One array for each stored name, with a row for each of these slots."""
    arrays = {name: column[slots] for name, column in _columns(bodies).items()}
    for field, flags in _WALKER_STATES.items():
        states = bodies.walkers[field][slots]
        for index, name in enumerate(flags.names):
            true_in = [states == state for state, values in flags.states.items() if values[index]]
            arrays[f"walker.{name}"] = np.any(true_in, axis=0)
    return arrays | {"slots": slots, "corridors": bodies.corridors[slots][_in_use(bodies, slots)]}


def _stored(arrays: Arrays, name: str, rows: int) -> NDArray[Any]:
    if arrays[name].shape != (rows,):
        raise ValueError(f"the crowd's {name} should have {rows} rows")
    return arrays[name]


def read_bodies(bodies: Bodies, arrays: Arrays) -> None:
    """The reverse of ``write_bodies``, but for the corridors."""
    slots = arrays["slots"]
    older = {f"walker.{name}": np.full(len(slots), old) for name, (_, old) in _WALKER_ADDED.items()}
    arrays = older | arrays
    for name, column in _columns(bodies).items():
        column[slots] = _stored(arrays, name, len(slots))
    for field, flags in _WALKER_STATES.items():
        stored = np.column_stack([_stored(arrays, f"walker.{n}", len(slots)) for n in flags.names])
        matches = {state: (stored == values).all(axis=1) for state, values in flags.states.items()}
        if not np.any(list(matches.values()), axis=0).all():
            raise ValueError(f"the crowd's {' and '.join(flags.names)} contradict each other")
        for state, rows in matches.items():
            bodies.walkers[field][slots[rows]] = state
    if "corridors" not in arrays:
        raise KeyError("corridors")


def read_corridors(bodies: Bodies, arrays: Arrays) -> None:
    """Take up the saved routes, which hold only on the very meshes that they were found on."""
    slots = arrays["slots"]
    rows, places = _in_use(bodies, slots).nonzero()
    bodies.corridors[slots[rows], places] = _stored(arrays, "corridors", len(rows))


def write_ground(ground: Ground, bodies: Bodies) -> dict[str, Any]:
    """What a mesh's walkers share. JSON has no infinity, so a ban is None."""
    flow_fields = ground.flow_fields
    charged = flow_fields["active"] | (flow_fields["spent"] > 0)
    costs = [
        [None if np.isinf(cost) else cost for cost in bodies.costs[row].tolist()] if used else []
        for row, used in zip(flow_fields["costs"], charged, strict=True)
    ]
    return {
        "slot": min(ground.slots),
        "seen": ground.seen,
        "unplanted": ground.unplanted,
        "beacons": {name: flow_fields[field].tolist() for name, field in _FLOW_FIELD.items()},
        "costs": costs,
    } | ({"stints": flow_fields["stints"].tolist()} if flow_fields["stints"].any() else {})


def read_ground(
    ground: Ground, saved: dict[str, Any], cost_row: Callable[[tuple[float, ...]], int]
) -> None:
    """The reverse of ``write_ground``."""
    ground.seen, ground.unplanted = saved["seen"], saved["unplanted"]
    for name, field in _FLOW_FIELD.items():
        ground.flow_fields[field][:] = saved["beacons"][name]
    ground.flow_fields["stints"] = saved.get("stints", 0)
    for index, costs in enumerate(saved["costs"]):
        prices = tuple(np.inf if cost is None else cost for cost in costs)
        ground.flow_fields["costs"][index] = cost_row(prices)
