"""Reading one table of a scenario file, with errors that name the key and the likely fix."""

from __future__ import annotations

import contextlib
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from lurker._checks import number
from lurker._errors import BadValueError, suggest
from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.playtest._avatar import Abilities
from lurker.simulation.core._route import Route, checked_point, checked_route

Check = Callable[[Any, str], Any]
"""Takes a value and its key's full name, and returns the value as it is kept."""

_MAY_BE_ZERO = ("noise", "range", "entry")
_LARGE = 1e6
_LONGEST_WAIT = 3600.0


def read(
    given: Any, where: str, checks: Mapping[str, Check], required: Iterable[str] = ()
) -> dict[str, Any]:
    """A table's keys, each put through its check. ``where`` is empty at the top of a file."""
    prefix = f"{where}." if where else ""
    for key in table(given, where):
        if key not in checks:
            raise BadValueError(f"{prefix}{key} is not a scenario key. {suggest(key, checks)}")
    for key in required:
        if key not in given:
            raise BadValueError(f"{where} has no {key!r}. Add the line: {key} = ...")
    return {key: checks[key](value, prefix + key) for key, value in given.items()}


@contextlib.contextmanager
def under(where: str) -> Iterator[None]:
    """Put a key's name before errors that do not know it."""
    try:
        yield
    except BadValueError as error:
        raise BadValueError(f"{where}: {error}") from None


def unchecked(value: Any, name: str) -> Any:
    """For a value that whatever takes it will check."""
    return value


def table(value: Any, name: str) -> dict[str, Any]:
    """One table."""
    if not isinstance(value, dict):
        raise BadValueError(
            f"{name} must be a table of keys, not {reprlib.repr(value)}. "
            f"Write [{name}], in single brackets, above its keys."
        )
    return value


def tables(value: Any, name: str) -> list[tuple[str, dict[str, Any]]]:
    """A list of tables, each with what to call it: counting from 1, as a designer would."""
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise BadValueError(
            f"{name} must be a list of tables. Write [[{name}]], in double brackets, above each."
        )
    return [(f"{name}[{count}]", each) for count, each in enumerate(value, 1)]


def flag(value: Any, name: str) -> bool:
    """True or false."""
    if not isinstance(value, bool):
        raise BadValueError(f"{name} must be true or false, with no quotes, not {value!r}.")
    return value


def amount(value: Any, name: str) -> float:
    """A number that is not negative."""
    return number(value, name, least=0)


def share(value: Any, name: str) -> float:
    """A number from 0 to 1."""
    return number(value, name, least=0, most=1)


def duration(value: Any, name: str) -> float:
    """The length of a game."""
    return number(value, name, above=0, most=_LARGE)


def _ability(value: Any, name: str) -> float:
    most = _LONGEST_WAIT if name.endswith("entry") else _LARGE
    if name.endswith(_MAY_BE_ZERO):
        return number(value, name, least=0, most=most)
    return number(value, name, above=0, most=most)


ABILITIES: dict[str, Check] = dict.fromkeys(Abilities._fields, _ability)


class Geometry:
    """Checks for points and lines, which may be given as the names of a level's markers."""

    def __init__(self, level: Level) -> None:
        self._level = level

    def vector(self, value: Any, name: str) -> Point:
        """Two or three numbers."""
        if isinstance(value, list):
            value = [number(part, f"Each number of {name}") for part in value]
        return checked_point(self._level._frame, value, name)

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

    def route(self, value: Any, name: str) -> Route:
        """Waypoints in order."""
        return Route(self.line(value, name))

    def graph(self, value: Any, name: str) -> Route:
        """Lines that join wherever they share a point."""
        if not isinstance(value, list):
            raise BadValueError(f"{name} must be a list of lines, not {reprlib.repr(value)}.")
        joined: dict[Point, list[Point]] = {}
        for count, each in enumerate(value, 1):
            line = self.line(each, f"{name}[{count}]")
            for index, point in enumerate(line):
                joined.setdefault(point, []).extend(line[index + 1 : index + 2])
        return checked_route(self._level._frame, joined)
