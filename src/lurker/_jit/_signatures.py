"""A kernel's signature, flattened into the steps that ``bridge.c`` follows."""

from __future__ import annotations

import hashlib
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lurker._jit._types import Record, Table, Table2, cached, dtype_of, hints, layout_of

# The letters of bridge.c. Numbers have NumPy's letter for their kind.
TUPLE, ARRAY, RECORD, NONE = "T", "A", "R", "N"
FLOAT, SIGNED, UNSIGNED, BOOL = "f", "i", "u", "b"
# Numba passes an array as its owner, object, length, item size and data, then shape and strides.
_ARRAY_HEAD = 5


class Step(NamedTuple):
    """One value. A tuple's step is followed by those of its items."""

    letter: str
    size: int = 0
    """A tuple's items, an array's dimensions or a number's bytes."""
    kind: Any = None
    """A named tuple's class, or the dtype of an array or a record."""

    @property
    def slots(self) -> int:
        """How many machine words it is, as an argument."""
        if self.letter == ARRAY:
            return _ARRAY_HEAD + 2 * self.size
        return 0 if self.letter == TUPLE else 1


class Signature(NamedTuple):
    """What a kernel takes and gives."""

    names: tuple[str, ...]
    takes: tuple[Step, ...]
    gives: tuple[Step, ...]
    digest: str
    """Changes with the place of any field in memory."""


def kernel_name(function: Callable[..., Any]) -> str:
    """What a kernel is known by, in the cache and in the library's manifest."""
    return f"{function.__module__}:{function.__qualname__}"


def symbol_of(name: str) -> str:
    """What the library exports a kernel as."""
    return name.replace(".", "_").replace(":", "__")


def signature_of(function: Callable[..., Any]) -> Signature:
    """The signature that a function's annotations spell."""
    kinds = hints(function)
    words = repr([(name, _described(hint)) for name, hint in kinds.items()])
    gives = _steps(kinds.pop("return"))
    takes = tuple(step for hint in kinds.values() for step in _steps(hint))
    return Signature(tuple(kinds), takes, gives, hashlib.sha256(words.encode()).hexdigest()[:16])


@cached
def _steps(hint: Any) -> tuple[Step, ...]:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint is type(None) or hint is None:
        return (Step(NONE),)
    if layout := layout_of(hint):
        item = np.dtype(layout.code)
        if layout.dimensions:
            return (Step(ARRAY, layout.dimensions, item),)
        if item.kind in (FLOAT, SIGNED, UNSIGNED, BOOL):
            return (Step(item.kind, item.itemsize),)
    elif origin in (Table, Table2):
        return (Step(ARRAY, 1 if origin is Table else 2, dtype_of(parts[0])),)
    elif origin is tuple:
        return _tuple_steps(parts, None)
    elif isinstance(hint, type) and issubclass(hint, Record):
        return (Step(RECORD, 0, dtype_of(hint)),)
    elif isinstance(hint, type) and issubclass(hint, tuple):
        return _tuple_steps(tuple(hints(hint).values()), hint)
    raise TypeError(f"{hint!r} cannot be the type of a kernel's argument or result")


def _tuple_steps(parts: tuple[Any, ...], named: type | None) -> tuple[Step, ...]:
    return (Step(TUPLE, len(parts), named), *(step for part in parts for step in _steps(part)))


@cached
def _described(hint: Any) -> str:
    return repr([(step.letter, step.size, _fields(step.kind)) for step in _steps(hint)])


@cached
def _fields(kind: Any) -> str:
    if not isinstance(kind, np.dtype):
        return repr(getattr(kind, "_fields", None))
    fields = [(name, field[0].str, field[1]) for name, field in (kind.fields or {}).items()]
    return f"{kind.str} {fields}"
