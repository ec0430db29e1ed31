"""Blackboard values and events as JSON. What JSON lacks is an object with one ``$tag`` key."""

from __future__ import annotations

import dataclasses
import enum
import json
import reprlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from lurker._errors import BadValueError
from lurker.simulation.core._entities import Entity, Handle, entity_of

Classes = Mapping[str, Any]

_PLAIN = frozenset({bool, float, str, type(None)})
_DEEPEST = 100  # levels of nesting, well within what reading them back can recurse to
_MOST_BITS = 10_000  # of an integer. Python will not read much longer ones from text.
_MAPPINGS: dict[str, Any] = {"$counter": Counter, "$ordered": OrderedDict}
_SETS: dict[str, Any] = {"$set": set, "$frozenset": frozenset}
_TAGS = {kind: tag for tag, kind in (_MAPPINGS | _SETS).items()}
# The only functions that a save can name, since loading never runs code from a file.
_FACTORIES: dict[str | None, Any] = {None: None} | {
    kind.__name__: kind for kind in (bool, int, float, str, list, tuple, dict, set, deque, Counter)
}


class Encoded:
    """Stands for a part of a value, or of a save, that is JSON already."""

    __slots__ = ("data",)

    def __init__(self, data: Any) -> None:
        self.data = data


def encode(
    value: Any,
    where: str,
    id_of: Callable[[Entity], int],
    classes: Classes,
    on_change: Callable[[str], None] | None = None,
) -> Any:
    """A value as JSON, or an error if it could not be loaded.

    Args:
        where: Names the value, for messages.
        id_of: Gives the id to store for a handle.
        classes: Lurker's own records and enums, by their stored names.
        on_change: Is told of each part that will come back as another type.
    """
    return _Encoder(id_of, classes, on_change, where).encode(value, where, 0)


class _Encoder(NamedTuple):
    id_of: Callable[[Entity], int]
    classes: Classes
    on_change: Callable[[str], None] | None
    whole: str

    def encode(self, value: Any, where: str, depth: int) -> Any:
        kind = type(value)
        if kind in _PLAIN or (kind is int and value.bit_length() <= _MOST_BITS):
            return value
        if kind is Encoded:
            return value.data
        if depth > _DEEPEST:
            raise BadValueError(
                f"{self.whole} holds itself or is over {_DEEPEST} deep, and so cannot be saved."
            )
        if kind is list or kind is tuple:
            parts = [
                it if type(it) in _PLAIN else self.encode(it, where, depth + 1) for it in value
            ]
            return parts if kind is list else {"$tuple": parts}
        if isinstance(value, dict):
            return self._mapping(value, where, depth + 1)
        if isinstance(value, list | tuple | deque | set | frozenset):
            return self._collection(value, where, depth + 1)
        if isinstance(value, Handle):
            return {"$handle": self.id_of(entity_of(value))}
        if kind is self.classes.get(kind.__name__):
            if isinstance(value, enum.Enum):
                return {"$member": [kind.__name__, value.value]}
            fields = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
            return {"$record": [kind.__name__, self.encode(fields, where, depth + 1)]}
        if isinstance(value, np.ndarray | np.generic) and not isinstance(value, str):
            return self._numbers(value, where)
        return self._converted(value, where)

    def _mapping(self, value: dict[Any, Any], where: str, depth: int) -> Any:
        items, plain_keys = {}, True
        for key, item in value.items():
            plain = type(item) in _PLAIN
            items[key] = item if plain else self.encode(item, f"{where}[{key!r}]", depth)
            plain_keys &= type(key) is str and key[:1] != "$"
        data: Any = items
        if not plain_keys:
            data = {"$dict": [[self.encode(key, where, depth), it] for key, it in items.items()]}
        if type(value) is dict:
            return data
        if type(value) in _TAGS:
            return {_TAGS[type(value)]: data}
        if type(value) is defaultdict:
            name = getattr(value.default_factory, "__name__", None)
            if _FACTORIES.get(name) is value.default_factory:
                return {"$defaultdict": [name, data]}
        self._note(value, dict, where)
        return data

    def _collection(self, value: Any, where: str, depth: int) -> Any:
        kind = next(it for it in (list, tuple, deque, set, frozenset) if isinstance(value, it))
        parts = [self.encode(item, where, depth) for item in value]
        self._note(value, kind, where)
        if kind in _TAGS:  # A set's own order differs from run to run.
            return {_TAGS[kind]: sorted(parts, key=json.dumps)}
        if kind is deque:
            return {"$deque": [value.maxlen, parts]}
        return parts if kind is list else {"$tuple": parts}

    def _numbers(self, value: Any, where: str) -> Any:
        # A plain array has no mask, and the first mention of np.ma takes 10 ms.
        masked = hasattr(value, "mask") and np.ma.is_masked(value)
        if value.dtype.kind not in "biuf" or value.dtype.itemsize > 8 or masked:
            _refuse(value, where)
        if isinstance(value, np.generic):
            return {"$scalar": [value.dtype.name, value.item()]}
        self._note(value, np.ndarray, where)
        return {"$array": [value.dtype.name, list(value.shape), np.asarray(value).ravel().tolist()]}

    def _converted(self, value: Any, where: str) -> Any:
        """An enum's member becomes its value, and an engine's vector a tuple."""
        for kind in (str, int, float) if type(value) is not int else ():
            if isinstance(value, kind):
                self._note(value, kind, where)
                return json.loads(json.dumps(value))
        if (point := _as_point(value)) is None:
            _refuse(value, where)
        self._note(value, tuple, where)
        return {"$tuple": point}

    def _note(self, value: Any, kind: type, where: str) -> None:
        if self.on_change and type(value) is not kind:
            self.on_change(
                f"{where} holds a {type(value).__name__}, which will be a plain {kind.__name__} "
                f"when the save is loaded. Store a {kind.__name__}, or convert it after loading."
            )


def _refuse(value: Any, where: str) -> NoReturn:
    shown = "a huge integer" if type(value) is int else reprlib.repr(value)
    raise BadValueError(
        f"{where} holds {shown}, which cannot be saved. Keep to numbers, text, points, lists, "
        "tuples, dicts, sets, deques, and Lurker's handles and events."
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
    if not isinstance(data, dict):
        return data
    inside = {key: decode(item, handle, classes) for key, item in data.items()}
    match inside:
        case {"$tuple": parts}:
            return tuple(parts)
        case {"$dict": pairs}:
            return dict(pairs)
        case {"$handle": id}:
            return handle(id)
        case {"$record": [name, fields]}:
            return classes[name](**fields)
        case {"$member": [name, value]}:
            return classes[name](value)
        case {"$array": [dtype, shape, numbers]}:
            return np.array(numbers, dtype).reshape(shape)
        case {"$scalar": [dtype, number]}:
            return np.array(number, dtype)[()]
        case {"$deque": [most, parts]}:
            return deque(parts, most)
        case {"$defaultdict": [name, items]}:
            return defaultdict(_FACTORIES[name], items)
    for tag, kind in (_MAPPINGS | _SETS).items():
        if tag in inside:
            return kind(inside[tag])
    return inside
