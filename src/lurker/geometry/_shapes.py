"""A level's geometry in inner units: what readers make, and what baking and sight start from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from lurker._jit import Bools2, Bytes, Floats2, Ints2


@dataclass(frozen=True, eq=False)
class Cells:
    """A square or oblong grid of walls, which a game may dig out or build on.

    Cell ``[row, column]`` runs from ``corner + (column, row) * step`` for one more ``step``. A
    step is negative on an axis that the level flips. ``rest`` is the walls that are not cells.
    """

    solid: Bools2
    corner: tuple[float, float]
    step: tuple[float, float]
    rest: BaseGeometry


@dataclass(frozen=True, eq=False)
class Plan:
    """A 2D level. Each part is a valid polygon or multipolygon, and may be empty.

    ``floor`` is ``outline`` less all walls; whatever is not floor counts as wall, the outside too.
    ``cover`` and ``barriers`` may overlap anything. Only a side view has ``side``.
    """

    outline: BaseGeometry
    floor: BaseGeometry
    cover: BaseGeometry
    barriers: BaseGeometry
    cells: Cells | None = None
    side: SideParts | None = None


@dataclass(frozen=True, eq=False)
class Soup:
    """A 3D level: triangles, anticlockwise from outside where the file is tidy.

    ``layers`` holds WALL, COVER or BARRIER for each triangle. With ``ready``, the vertices and
    triangles of a navmesh made elsewhere, there is no bake.
    """

    vertices: Floats2
    triangles: Ints2
    layers: Bytes
    ready: tuple[Floats2, Ints2] | None = None


class Track(NamedTuple):
    """A platform that goes to and fro, by the middle of its top. ``start`` is a share of the way.

    A negative ``speed`` sets off towards ``a``.
    """

    a: tuple[float, float]
    b: tuple[float, float]
    width: float
    speed: float
    start: float = 0.0


@dataclass(frozen=True, eq=False)
class SideParts:
    """What a side view has besides walls, on the axes of its plan. Areas may be empty."""

    one_way: BaseGeometry
    ladders: BaseGeometry
    hazards: BaseGeometry
    tracks: tuple[Track, ...] = ()
