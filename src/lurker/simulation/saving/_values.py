"""Blackboard values and events as JSON. What JSON lacks is an object with one ``$tag`` key."""

from __future__ import annotations

import dataclasses
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from lurker._errors import BadValueError
from lurker.simulation import _events
from lurker.simulation._body import Body
from lurker.simulation._fixtures import Fixture
from lurker.simulation._perceiver import Memory
from lurker.simulation._pool import Pool

Handle = Body | Fixture | Pool

_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in vars(_events).values()
    if isinstance(kind, type) and issubclass(kind, _events.Event)
}
_RECORDS["Memory"] = Memory
_PLAIN = (bool, int, float, str, type(None))


def encode(value: Any, where: str, handle: Callable[[Handle], int]) -> Any:
    """``handle`` gives the id to store for each one met. ``where`` names the value, for errors."""
    try:
        return _encode(value, where, handle)
    except RecursionError:
        raise BadValueError(f"{where} holds itself, and so cannot be saved.") from None


def _encode(value: Any, where: str, handle: Callable[[Handle], int]) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, dict):
        items = {key: _encode(item, f"{where}[{key!r}]", handle) for key, item in value.items()}
        if all(type(key) is str and not key.startswith("$") for key in items):
            return items
        return {"$dict": [[_encode(key, where, handle), item] for key, item in items.items()]}
    if isinstance(value, list | tuple):
        parts = [_encode(item, where, handle) for item in value]
        return parts if isinstance(value, list) else {"$tuple": parts}
    if isinstance(value, Handle):
        return {"$handle": handle(value)}
    if type(value) is _RECORDS.get(name := type(value).__name__):
        fields = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
        return {"$record": [name, _encode(fields, where, handle)]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"$array": [value.dtype.name, list(value.shape), value.ravel().tolist()]}
    if isinstance(value, np.bool_ | np.integer | np.floating):
        return value.item()
    if isinstance(value, str | int | float):  # an enum's member, which JSON writes as its value
        return value
    if (point := _as_point(value)) is not None:
        return {"$tuple": point}
    raise BadValueError(
        f"{where} holds {reprlib.repr(value)}, which cannot be saved. Keep to numbers, text, "
        "points, lists, tuples, dicts, and Lurker's handles and events."
    )


def _as_point(value: Any) -> list[float] | None:
    """The numbers of an engine's own vector, such as pygame's Vector2."""
    try:
        parts = [value[axis] for axis in range(len(value))] if len(value) in (2, 3) else []
    except (TypeError, LookupError):
        return None
    return parts if parts and all(type(part) is float for part in parts) else None


def decode(data: Any, handle: Callable[[int], Handle]) -> Any:
    """The reverse of `encode`."""
    if isinstance(data, list):
        return [decode(item, handle) for item in data]
    match data:
        case {"$tuple": parts}:
            return tuple(decode(parts, handle))
        case {"$dict": pairs}:
            return dict(decode(pairs, handle))
        case {"$handle": id}:
            return handle(id)
        case {"$record": [name, fields]}:
            return _RECORDS[name](**decode(fields, handle))
        case {"$array": [dtype, shape, numbers]}:
            return np.array(numbers, dtype).reshape(shape)
        case dict():
            return {key: decode(item, handle) for key, item in data.items()}
    return data
