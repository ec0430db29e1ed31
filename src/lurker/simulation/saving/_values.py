"""Blackboard values and events as JSON. What JSON lacks is an object with one ``$tag`` key."""

from __future__ import annotations

import dataclasses
import reprlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from lurker._errors import BadValueError
from lurker.simulation.core._entities import Entity, Handle, entity_of

Classes = Mapping[str, Any]
_PLAIN = (bool, int, float, str, type(None))


def encode(value: Any, where: str, id_of: Callable[[Entity], int], classes: Classes) -> Any:
    """``id_of`` gives the id to store for a handle. ``where`` names the value, for errors."""
    try:
        return _Encoder(id_of, classes).encode(value, where)
    except RecursionError:
        raise BadValueError(f"{where} holds itself, and so cannot be saved.") from None


class _Encoder(NamedTuple):
    id_of: Callable[[Entity], int]
    classes: Classes

    def encode(self, value: Any, where: str) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, dict):
            items = {key: self.encode(item, f"{where}[{key!r}]") for key, item in value.items()}
            if all(type(key) is str and not key.startswith("$") for key in items):
                return items
            return {"$dict": [[self.encode(key, where), item] for key, item in items.items()]}
        if isinstance(value, list | tuple):
            parts = [self.encode(item, where) for item in value]
            return parts if isinstance(value, list) else {"$tuple": parts}
        if isinstance(value, Handle):
            return {"$handle": self.id_of(entity_of(value))}
        if type(value) is self.classes.get(name := type(value).__name__):
            fields = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
            return {"$record": [name, self.encode(fields, where)]}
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


def decode(data: Any, handle: Callable[[int], Any], classes: Classes) -> Any:
    """The reverse of `encode`."""
    if isinstance(data, list):
        return [decode(item, handle, classes) for item in data]
    match data:
        case {"$tuple": parts}:
            return tuple(decode(parts, handle, classes))
        case {"$dict": pairs}:
            return dict(decode(pairs, handle, classes))
        case {"$handle": id}:
            return handle(id)
        case {"$record": [name, fields]}:
            return classes[name](**decode(fields, handle, classes))
        case {"$array": [dtype, shape, numbers]}:
            return np.array(numbers, dtype).reshape(shape)
        case dict():
            return {key: decode(item, handle, classes) for key, item in data.items()}
    return data
