"""Checking a scenario's tables against the schema, with errors that name the key and the fix."""

from __future__ import annotations

import contextlib
import functools
import math
import reprlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, inspect

from lurker._checks import number, text, whole
from lurker._errors import BadValueError, suggest
from lurker.geometry._frame import Point
from lurker.levels._level import Level, geometry_of
from lurker.playtest._schema import Positive, Table
from lurker.simulation.core._route import Route, checked_point, checked_route

S = TypeVar("S", bound=Struct)


class _Key(NamedTuple):
    annotation: Any
    required: bool
    geometry: str | None  # the method of Geometry that checks it, if any


@functools.cache
def _keys_of(schema: type[Struct]) -> dict[str, _Key]:
    keys = {}
    for field in msgspec.structs.fields(schema):
        extra = getattr(inspect.type_info(field.type), "extra", None) or {}
        keys[field.name] = _Key(field.type, field.required, extra.get("geometry"))
    return keys


def read(
    given: Any,
    where: str,
    schema: type[S],
    geometry: Geometry | None = None,
    also: Iterable[str] = (),
) -> S:
    """One table, checked. ``where`` is its name, and is empty at the top of a file.

    The keys in ``also`` are allowed as well, and are left to the caller.
    """
    keys, values = _keys_of(schema), {}
    check_names(checked(given, where, Table), where, [*keys, *also])
    for name, key in keys.items():
        if name in given and key.geometry:
            values[name] = getattr(geometry, key.geometry)(given[name], _joined(where, name))
        elif name in given:
            values[name] = checked(given[name], _joined(where, name), key.annotation)
        elif key.required:
            raise BadValueError(f"{where} has no {name!r}. Add the line: {name} = ...")
    return schema(**values)


def check_names(given: Iterable[str], where: str, known: Collection[str]) -> None:
    """Refuse a key that a table does not take."""
    for name in given:
        if name not in known:
            raise BadValueError(
                f"{_joined(where, name)} is not a scenario key. {suggest(name, known)}"
            )


def _joined(where: str, name: str) -> str:
    return f"{where}.{name}" if where else name


def checked(value: Any, name: str, annotation: Any) -> Any:
    """A value as its annotation has it. NumPy's numbers will do, as will one name for a list."""
    shape = inspect.type_info(annotation)
    if isinstance(shape, inspect.UnionType):
        shape = next(each for each in shape.types if not isinstance(each, inspect.NoneType))
    if (
        isinstance(shape, inspect.FloatType)
        and hasattr(value, "__float__")
        and type(value) is not bool
    ):
        with contextlib.suppress(TypeError, OverflowError):
            value = float(value)
    elif isinstance(shape, inspect.IntType) and isinstance(value, bool):
        value = int(value)  # Files of version 1 may have this.
    elif isinstance(shape, inspect.VarTupleType) and not isinstance(value, list):
        value = [value]
    try:
        return msgspec.convert(value, annotation)
    except (msgspec.ValidationError, OverflowError) as error:
        _explain(value, name, shape)
        raise BadValueError(f"{name}: {error}.") from None


def _explain(value: Any, name: str, shape: inspect.Type) -> None:
    """Raise an error in a designer's terms, where msgspec's would be in a programmer's."""
    shown = reprlib.repr(value)
    match shape:
        case inspect.FloatType(ge=least, gt=above, le=most):
            limits = {"least": least, "above": above, "most": most}
            number(value, name, **{key: at for key, at in limits.items() if at is not None})
        case inspect.IntType(ge=least):
            whole(value, name, least=-math.inf if least is None else least)
        case inspect.StrType():
            text(value, name)
        case inspect.VarTupleType(item_type=item):
            for each in value:
                _explain(each, name, item)
        case inspect.BoolType():
            raise BadValueError(f"{name} must be true or false, with no quotes, not {shown}.")
        case inspect.DictType():
            raise BadValueError(
                f"{name} must be a table of keys, not {shown}. "
                f"Write [{name}], in single brackets, above its keys."
            )
        case inspect.ListType():
            raise BadValueError(
                f"{name} must be a list of tables. "
                f"Write [[{name}]], in double brackets, above each."
            )


def duration(value: Any, name: str) -> float:
    """The length of a game, in seconds."""
    seconds: float = checked(value, name, Positive)
    return seconds


def numbered(name: str, tables: Iterable[Table]) -> list[tuple[str, Table]]:
    """Each table of a list with what to call it: counting from 1, as a designer would."""
    return [(f"{name}[{count}]", each) for count, each in enumerate(tables, 1)]


@contextlib.contextmanager
def under(where: str) -> Iterator[None]:
    """Put a key's name before errors that do not know it."""
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"{where}: {error}") from None


class Geometry:
    """Checks for points and lines, which may be given as the names of a level's markers."""

    def __init__(self, level: Level) -> None:
        self._level = level

    def vector(self, value: Any, name: str) -> Point:
        """Two or three numbers."""
        if isinstance(value, list):
            value = [number(part, f"Each number of {name}") for part in value]
        return checked_point(geometry_of(self._level).frame, value, name)

    def place(self, value: Any, name: str) -> Point:
        """A point, or a marker's position."""
        if not isinstance(value, str):
            return self.vector(value, name)
        with under(name):
            return self._level.marker(value).position

    def line(self, value: Any, name: str) -> tuple[Point, ...]:
        """A list of places, or a marker's points."""
        if isinstance(value, str):
            with under(name):
                return self._level.marker(value).points
        if not isinstance(value, list) or any(isinstance(each, int | float) for each in value):
            raise BadValueError(
                f"{name} must be a list of points, as [[1, 2], [3, 4]], or a marker's name, "
                f"not {reprlib.repr(value)}."
            )
        return tuple(self.place(each, f"{name}[{count}]") for count, each in enumerate(value, 1))

    def graph(self, value: Any, name: str) -> Route:
        """Lines that join wherever they share a point."""
        if not isinstance(value, list):
            raise BadValueError(f"{name} must be a list of lines, not {reprlib.repr(value)}.")
        joined: dict[Point, list[Point]] = {}
        for count, each in enumerate(value, 1):
            line = self.line(each, f"{name}[{count}]")
            for index, point in enumerate(line):
                joined.setdefault(point, []).extend(line[index + 1 : index + 2])
        return checked_route(geometry_of(self._level).frame, joined)
