"""The answers to path queries."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Table
from lurker.geometry._frame import Frame, Inner, Point
from lurker.navigation._drape import drape
from lurker.navigation._funnel import Corner
from lurker.navigation._mesh import NONE, Mesh
from lurker.navigation._trips import Trip

Row = tuple[float, float, float, int, int]
"""A ``Corner`` as a tuple."""


class PathContext(NamedTuple):
    """What a path needs of its level. ``mesh`` is the baked one, or None if the ground is flat."""

    frame: Frame
    mesh: Mesh | None


class Path:
    """A way from a start to a goal, or to as near the goal as a body can get.

    Paths come from ``nav.path`` and ``world.path``, and never change.
    """

    __slots__ = ("_complete", "_context", "_corners", "_length", "_points")

    def __init__(
        self, context: PathContext, corners: list[Row], length: float, complete: bool
    ) -> None:
        point_out = context.frame.point_out
        self._context, self._corners, self._complete = context, corners, complete
        self._points = tuple([point_out(x, y, z) for x, y, z, _, _ in corners])
        self._length = length * context.frame.units_per_metre

    @property
    def points(self) -> tuple[Point, ...]:
        """The start, each corner and the end. The start and the end are on the mesh."""
        return self._points

    @property
    def length(self) -> float:
        """The sum of the straight lines between the points."""
        return self._length

    @property
    def complete(self) -> bool:
        """Whether it gets to the goal. If not, it ends at the nearest point that can be reached."""
        return self._complete

    def on_ground(self) -> tuple[Point, ...]:
        """The points, with more between them wherever the ground rises or falls.

        The straight line between two corners may pass through a hill, but this one follows the
        terrain. A link, such as a jump, stays one straight line.
        """
        frame, mesh = self._context
        if mesh is None:
            return self._points
        line: list[Inner] = [self._corners[0][:3]]
        for (x, y, z, _, link), end in itertools.pairwise(self._corners):
            line += [*(drape(mesh, (x, y, z), end[:3]) if link == NONE else ()), end[:3]]
        return tuple(frame.point_out(*point) for point in line)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        return (self._points, self._complete) == (other.points, other.complete)

    def __hash__(self) -> int:
        return hash((self._points, self._complete))

    def __repr__(self) -> str:
        kind = "complete" if self._complete else "incomplete"
        return f"<Path: {len(self._points)} points, length {self._length:.6g}, {kind}>"


class Paths(Sequence[Path]):
    """A batch of paths from ``nav.paths``: a sequence of ``Path``, with arrays for the whole."""

    def __init__(self, context: PathContext, trips: Table[Trip], corners: Table[Corner]) -> None:
        self._context, self._trips, self._corners = context, trips, corners

    @property
    def lengths(self) -> NDArray[np.float64]:
        """Each path's ``length``."""
        return np.asarray(self._trips["length"] * self._context.frame.units_per_metre)

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Whether each path is ``complete``."""
        return self._trips["complete"].copy()

    def __len__(self) -> int:
        return len(self._trips)

    @overload
    def __getitem__(self, index: int) -> Path: ...
    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...
    def __getitem__(self, index: Any) -> Path | list[Path]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number, stops = range(len(self))[index], self._trips["stop"]
        corners = self._corners[stops[number - 1] if number else 0 : stops[number]]
        length, complete = self._trips["length"][number], self._trips["complete"][number]
        return Path(self._context, corners.tolist(), float(length), bool(complete))

    def __repr__(self) -> str:
        return f"<Paths: {len(self)}, of which {int(self.complete.sum())} complete>"
