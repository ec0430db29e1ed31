"""A body's row of poses and its facts, put together in the game's units."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from lurker.debug._recording._moment import RecordedBody, RecordedEnemy
from lurker.geometry._frame import Frame, Inner

_Values = Mapping[str, Any]
_PASSED = 1.0  # metres from a leg of its path within which an enemy counts as being on it


class Legend(NamedTuple):
    """What a file says about itself that its rows and facts refer to."""

    frame: Frame
    tick_rate: float
    sources: list[str]
    path_step: float
    brains: dict[str, list[Any]]


def target(legend: Legend, row: _Values, facts: _Values) -> RecordedBody:
    """A target."""
    return RecordedBody(**_body(legend, row, facts))


def enemy(legend: Legend, row: _Values, facts: _Values) -> RecordedEnemy:
    """An enemy."""
    frame, rate, source = legend.frame, legend.tick_rate, int(row["known_source"])
    reach, angle, eye_height, _ = facts["sight"]
    x, y, z = place = (row["x"], row["y"], row["z"])
    outline, running = legend.brains.get(facts["brain"], ()), set(facts["running"])
    known = frame.point_out(row["known_x"], row["known_y"], row["known_z"])
    way = _ahead(place, facts.get("path", ()), legend.path_step) if facts["order"] else []
    if facts["gradual"] or row["seeing"]:
        awareness = max(row["awareness"], row["seeing"])
    else:
        awareness = 0.5 if row["known_id"] else 0.0
    return RecordedEnemy(
        **_body(legend, row, facts),
        **{name: facts[name] for name in ("group", "state", "reason", "since", "commanded")},
        facing=frame.direction_out(math.cos(row["facing"]), math.sin(row["facing"]), 0.0),
        eye=frame.point_out(x, y, z + eye_height),
        sight_range=reach * frame.units_per_metre,
        sight_angle=angle,
        route=tuple(map(tuple, facts["route"][0])),
        brain=tuple((depth, label, node in running) for node, depth, label in outline),
        move_status=facts["status"],
        attacking=facts["attacking"],
        stunned=facts["alive"] and row["tick"] < facts["stunned_until"],
        awareness=awareness,
        visible=tuple(facts["visible"]),
        target=int(row["known_id"]) or None,
        last_known=known if source else None,
        known_by=legend.sources[source] if source else None,
        known_at=row["known_tick"] / rate if source else None,
        path=tuple(frame.point_out(*corner) for corner in way),
        blackboard=dict(facts.get("blackboard", ())),
        explanations=tuple(facts.get("explained", ())),
        explained_at=facts["explained_at"] / rate if "explained_at" in facts else None,
    )


def _body(legend: Legend, row: _Values, facts: _Values) -> dict[str, Any]:
    scale = legend.frame.units_per_metre
    return {
        "id": int(row["id"]),
        **{name: facts[name] for name in ("name", "team", "alive", "health", "max_health")},
        "radius": facts["radius"] * scale,
        "height": facts["height"] * scale,
        "position": legend.frame.point_out(row["x"], row["y"], row["z"]),
        "noise_radius": row["noise"] * scale,
    }


def _ahead(place: Inner, numbers: list[int], step: float) -> list[Inner]:
    """A path is noted only now and then, so the corners that it has passed since are dropped."""
    parts = [number * step for number in numbers]
    corners = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    detours = [
        math.dist(a, place) + math.dist(place, b) - math.dist(a, b)
        for a, b in itertools.pairwise(corners)
    ]
    passed = detours.index(min(detours)) + 1 if detours and min(detours) < _PASSED else 1
    return [place, *corners[passed:]] if detours else []
