"""What a system is handed when a world is saved or loaded."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

from lurker.simulation.profiles._profile import Profile

Meta = dict[str, Any]
"""Plain data that JSON can hold."""
Arrays = dict[str, NDArray[Any]]


class Writer(Protocol):
    """A save that is being written. The keys of `meta` and `arrays` are the stored names."""

    meta: Meta
    arrays: Arrays

    def value(self, value: Any, where: str) -> Any:
        """A value that may hold handles and events, as JSON. ``where`` names it in errors."""

    def deferred(self, value: Any, where: str, body: Any) -> Any:
        """`value`, for an enemy's record. A background save only copies it, and encodes it later.

        ``where`` is a template for ``body``. Store the result as it is.
        """

    def postponed(self, make: Callable[[], Any], where: str, body: Any) -> Any:
        """`deferred`, for a value with no handles that any thread may make, at any later time."""

    def profile(self, profile: Profile) -> int:
        """The number under which a profile is stored."""

    def later(self, folder: str, arrays: Callable[[], Arrays]) -> None:
        """Store arrays that will not change, and so need no copy. Any thread may ask for them."""


class Reader(Protocol):
    """A save that is being read. Looking up a name that it lacks refuses the whole save."""

    meta: Meta
    arrays: Arrays

    def value(self, data: Any) -> Any:
        """The reverse of `Writer.value`."""

    def profile(self, number: int) -> Profile:
        """The reverse of `Writer.profile`."""


def under(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """Arrays, with their names moved into a folder."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def within(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays of one folder."""
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def inner(numbers: Any) -> tuple[float, float, float]:
    """A stored point."""
    x, y, z = map(float, numbers)
    return x, y, z
