"""The link between the game's units and axes and the inner ones: metres, z up, near the origin."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats, Floats2

Inner = tuple[float, float, float]
"""A point or vector in metres, with z up."""

Point = tuple[float, ...]
"""A point or vector as the game gets it: two or three floats, in its own units and axes."""

PointLike = Iterable[float]
"""Any sequence of two or three numbers."""

_FARTHEST = 1e12


@dataclass(frozen=True, slots=True)
class Frame:
    """Converts at the edge of the API. ``up`` is None for a 2D level.

    ``origin`` is the game's point that becomes (0, 0, 0), so that a level far from the game's own
    origin loses no precision. A y-up level is turned, not mirrored: (x, y, z) becomes (x, -z, y).

    A side view is a 2D level that stands in the inner x-z plane, at y = 0. Its ``side`` is 1 if
    the game's y runs up and -1 if it runs down. Any other level's is 0.
    """

    up: Literal["y", "z"] | None
    units_per_metre: float
    origin: Inner = (0.0, 0.0, 0.0)
    side: int = 0

    @property
    def has_heights(self) -> bool:
        """Whether the inner z matters, as it does in 3D and in a side view."""
        return self.up is not None or self.side != 0

    @property
    def flat(self) -> Frame:
        """The frame of a side view's ``Plan``, which lies flat like that of any 2D level."""
        return Frame(self.up, self.units_per_metre, self.origin)

    @property
    def dimensions(self) -> int:
        """How many numbers the game's points have."""
        return 2 if self.up is None else 3

    def point_in(self, point: Any, name: str) -> Inner:
        """Check a game's point and convert it. ``name`` is the argument's, for the error."""
        x, y, z = self._numbers(point, name)
        ox, oy, oz = self.origin
        return self._turned_in(x - ox, y - oy, z - oz)

    def vector_in(self, vector: Any, name: str) -> Inner:
        """Check a game's offset or velocity and convert it."""
        return self._turned_in(*self._numbers(vector, name))

    def point_out(self, x: float, y: float, z: float) -> Point:
        """An inner point as the game's."""
        scale = self.units_per_metre
        ox, oy, oz = self.origin
        if self.up is None:
            return (x * scale + ox, (z * self.side if self.side else y) * scale + oy)
        if self.up == "y":
            return (x * scale + ox, z * scale + oy, oz - y * scale)
        return (x * scale + ox, y * scale + oy, z * scale + oz)

    def vector_out(self, x: float, y: float, z: float) -> Point:
        """An inner offset or velocity as the game's."""
        scale = self.units_per_metre
        return self.direction_out(x * scale, y * scale, z * scale)

    def direction_out(self, x: float, y: float, z: float) -> Point:
        """An inner direction on the game's axes, with its length kept."""
        if self.up is None:
            return (x, z * self.side + 0.0 if self.side else y)
        return (x, z, 0.0 - y) if self.up == "y" else (x, y, z)

    def points_in(self, points: Any, name: str) -> Floats2:
        """Check many of the game's points, and convert them to a new array of shape (n, 3)."""
        size = self.dimensions
        try:
            if not isinstance(points, np.ndarray):
                points = [tuple(point) for point in points]
            given = np.asarray(points)
            if given.dtype.kind not in "fiuO":
                raise TypeError
            given = given.astype(np.float64, copy=False)
        except (TypeError, ValueError, OverflowError):
            raise BadValueError(f"{name} must be a list of points of {size} numbers.") from None
        if given.shape == (0,):
            given = given.reshape(0, size)
        if given.ndim != 2 or given.shape[1] != size:
            raise BadValueError(
                f"{name} must be points of {size} numbers in this {size}D level, "
                f"not an array of shape {given.shape}."
            )
        if given.size and not -_FARTHEST < given.min() <= given.max() < _FARTHEST:
            row = int(np.argmin((np.abs(given) < _FARTHEST).all(axis=1)))
            self._numbers(given[row].tolist(), f"{name}[{row}]")
        inner = np.zeros((len(given), 3))
        for axis, column, sign in self._axes():
            inner[:, axis] = (given[:, column] - self.origin[column]) / (
                sign * self.units_per_metre
            )
        return inner

    def points_out(self, inner: Floats2) -> Floats2:
        """Inner points, of shape (n, 3), as a new array of the game's."""
        points = np.empty((len(inner), self.dimensions))
        for axis, column, sign in self._axes():
            points[:, column] = inner[:, axis] * (sign * self.units_per_metre) + self.origin[column]
        return points

    def directions_out(self, x: Floats, y: Floats, z: Floats | float) -> Floats2:
        """`direction_out` for columns of inner directions, as a new array with a row for each."""
        directions = np.empty((len(x), self.dimensions))
        for axis, column, sign in self._axes():
            directions[:, column] = (x, y, z)[axis] * sign + 0.0
        return directions

    def _axes(self) -> tuple[tuple[int, int, int], ...]:
        """Each inner axis in use, with the game's column and its sign."""
        if self.up == "y":
            return ((0, 0, 1), (1, 2, -1), (2, 1, 1))
        if self.side:
            return ((0, 0, 1), (2, 1, self.side))
        return ((0, 0, 1), (1, 1, 1), (2, 2, 1))[: self.dimensions]

    def _turned_in(self, x: float, y: float, z: float) -> Inner:
        scale = self.units_per_metre
        if self.up == "y":
            return (x / scale, -z / scale, y / scale)
        if self.side:
            return (x / scale, 0.0, y * self.side / scale + 0.0)
        return (x / scale, y / scale, z / scale)

    def _numbers(self, point: Any, name: str) -> Inner:
        try:
            if self.up is None:
                (x, y), z = point, 0.0
            else:
                x, y, z = point
            # Comparing first refuses text, which float() would read, as well as NaN.
            if abs(x) < _FARTHEST and abs(y) < _FARTHEST and abs(z) < _FARTHEST:
                return (float(x), float(y), float(z))
        except (TypeError, ValueError):
            shape = "(x, y)" if self.up is None else "(x, y, z)"
            raise BadValueError(
                f"{name} must be {self.dimensions} numbers, {shape}, in this "
                f"{self.dimensions}D level, not {reprlib.repr(point)}."
            ) from None
        raise BadValueError(
            f"{name} must hold finite numbers under {_FARTHEST:g}, not {reprlib.repr(point)}."
        )


def point_text(point: Point) -> str:
    """A game's point, to one decimal place."""
    return f"({', '.join(f'{round(part, 1) + 0.0:.1f}' for part in point)})"
