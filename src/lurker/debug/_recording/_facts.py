"""What a trace holds besides the systems' snapshots: events, blackboards and explanations."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
import reprlib
from collections.abc import Hashable, Mapping
from typing import Any, cast

from lurker.simulation.api._body import Body
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._events import Event
from lurker.simulation.core._entities import Handle, entity_of
from lurker.simulation.core._system import Facts

_EVENT_BITS = 8
_MOST_ENTRIES = 16
_MOST_EXPLAINED = 3
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 2, 60, 60


def as_text(enemy: Enemy) -> Facts:
    """Its account of what it senses."""
    return {"explained": [str(enemy.explain(each)) for each in _of_interest(enemy)]}


def of_blackboard(board: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Its first entries, as text."""
    entries = itertools.islice(board.items(), _MOST_ENTRIES)
    return [(str(key), _brief(value)) for key, value in entries]


def of_event(event: Event, units_per_metre: float) -> tuple[str, Facts]:
    """Its class's name and its fields, with ``{"id": n}`` for a handle."""
    # Rounded to a power of two, a point's numbers end in zero bits, which compress to nothing.
    fields, step = {}, 2.0 ** (min(math.floor(math.log2(units_per_metre)), 0) - _EVENT_BITS)
    for name in _field_names(cast(Hashable, type(event))):
        value = getattr(event, name)
        if type(value) is tuple:
            value = [round(part / step) * step for part in value]
        elif name == "loudness":
            value = round(value * 2**_EVENT_BITS) / 2**_EVENT_BITS
        fields[name] = {"id": entity_of(value).id} if isinstance(value, Handle) else value
    return type(event).__name__, fields


@functools.cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def _of_interest(enemy: Enemy) -> list[Body]:
    """Whom it is after, and the nearest of the targets."""
    if len(targets := enemy.world.targets) > _MOST_EXPLAINED:
        here = enemy.position
        targets.sort(key=lambda each: math.dist(each.position, here))
    quarry = enemy.target
    return list(dict.fromkeys([quarry, *targets] if quarry else targets))[:_MOST_EXPLAINED]


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.5g}"
    if type(value) is tuple and len(value) <= 3 and all(type(each) is float for each in value):
        return f"({', '.join(map(_brief, value))})"
    return _BRIEF.repr(value)
