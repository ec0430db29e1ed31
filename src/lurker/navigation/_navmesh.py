"""The public navigation mesh."""

from __future__ import annotations

import itertools
import math
import os
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker._jit import Floats2, Ints
from lurker._storage import write_bytes
from lurker.geometry._frame import Point, PointLike
from lurker.navigation._baked import BakedMesh
from lurker.navigation._mesh import EVEN
from lurker.navigation._path import Path, Paths

_ON_MESH = 1e-6  # metres
# Engines keep points in 32 bits, which moves one on the mesh's rim by this share of its distance
# from the origin. That is forgiven up to a centimetre, as it is 80 km out.
_SINGLE_PRECISION, _MOST_ROUNDING = 2.0**-23, 0.01
_LEAST_LEEWAY = 0.25
_MOST_POINTS = 50_000_000

Outline = tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Island:
    """A part of a mesh that a body can walk all over, and cannot walk out of.

    Attributes:
        area: Its area, seen from above.
        polygons: The corners of each of its convex polygons.
    """

    area: float
    polygons: tuple[Outline, ...]


class NavMesh:
    """Where the centre of a body of one size can stand, and the ways between such places.

    Get one from ``level.navmesh``. It never changes and any thread may use it. It knows the level
    alone: ``world.path`` also knows a world's doors, obstacles, links and areas. Points and
    lengths are in the game's units.
    """

    def __init__(self, baked: BakedMesh) -> None:
        self._baked, self._frame, self._size = baked, baked.frame, baked.size
        self._mesh, self._surface = baked.mesh, baked.surface
        self._queries = baked.queries

    @property
    def area(self) -> float:
        """The area of the whole mesh, seen from above."""
        return float(self._mesh.polygons["size"].sum()) * self._frame.units_per_metre**2

    @cached_property
    def polygons(self) -> tuple[Outline, ...]:
        """The corners of each convex polygon, for drawing."""
        vertices, corners, starts, _ = self._surface
        points = list(map(tuple, self._frame.points_out(vertices[corners]).tolist()))
        return tuple(tuple(points[a:b]) for a, b in itertools.pairwise(starts))

    @cached_property
    def islands(self) -> tuple[Island, ...]:
        """The connected parts, largest first."""
        labels: Ints = self._mesh.polygons["island"]
        areas = np.bincount(labels, self._mesh.polygons["size"]) * self._frame.units_per_metre**2
        members: list[list[Outline]] = [[] for _ in areas]
        for label, outline in zip(labels.tolist(), self.polygons, strict=True):
            members[label].append(outline)
        order = np.argsort(-areas, kind="stable")
        return tuple(Island(float(areas[label]), tuple(members[label])) for label in order)

    def path(self, start: PointLike, goal: PointLike, *, exact: bool = True) -> Path:
        """The shortest way from ``start`` to ``goal``.

        Each is first moved to the nearest point of the mesh on its own side of the walls. The path
        is ``complete`` if it gets as near to the goal as the body's size allows; if the goal is
        sealed off or in a wall, it leads to the nearest point that can be reached.

        On a flat level it is exactly shortest. Elsewhere, or with ``exact=False``, a faster search
        finds one that is on average under 1% longer.
        """
        point_in = self._frame.point_in
        return self._queries().path(
            point_in(start, "start"), point_in(goal, "goal"), EVEN, self._baked.flat and bool(exact)
        )

    def paths(
        self, starts: Iterable[PointLike], goals: Iterable[PointLike], *, exact: bool = True
    ) -> Paths:
        """``path`` for many pairs at once, without the cost of a Python call for each."""
        a, b = self._frame.points_in(starts, "starts"), self._frame.points_in(goals, "goals")
        if len(a) != len(b):
            raise BadValueError(f"There are {len(a)} starts but {len(b)} goals: give one of each.")
        return Paths(
            self._baked.context, *self._queries().paths(a, b, self._baked.flat and bool(exact))
        )

    def contains(self, p: PointLike) -> bool:
        """Whether a body can stand here. In 3D its feet may be a step above or below the ground."""
        x, y, _ = inner = self._frame.point_in(p, "The point")
        largest = max(map(abs, self._frame.point_out(*inner))) / self._frame.units_per_metre
        aside = min(max(largest * _SINGLE_PRECISION, _ON_MESH), _MOST_ROUNDING)
        leeway = aside if self._frame.up is None else max(self._size.climb, _LEAST_LEEWAY)
        found = self._queries().nearest(inner, leeway)
        return found is not None and math.dist(found[1][:2], (x, y)) <= aside

    def nearest(self, p: PointLike) -> Point:
        """The nearest place to stand. Between two storeys, it prefers the one beneath."""
        inner = self._frame.point_in(p, "The point")
        found = self._queries().nearest(inner, math.inf)
        assert found is not None
        return self._frame.point_out(*found[1])

    def slide(self, start: PointLike, to: PointLike) -> Point:
        """Where a body ends up that tries to move straight to a point, sliding along walls."""
        a, b = self._frame.point_in(start, "start"), self._frame.point_in(to, "to")
        return self._frame.point_out(*self._queries().slide(a, b, None))

    def random_point(
        self,
        around: PointLike | None = None,
        radius: float | None = None,
        *,
        seed: int | None = None,
    ) -> Point:
        """One of ``random_points``."""
        return tuple(self.random_points(1, around, radius, seed=seed)[0].tolist())

    def random_points(
        self,
        count: int,
        around: PointLike | None = None,
        radius: float | None = None,
        *,
        seed: int | None = None,
    ) -> Floats2:
        """Points that can be reached from ``around``, and within ``radius`` of it, even by area.

        With no ``around`` they are on the largest island. The same ``seed`` gives the same points.
        """
        count = whole(count, "count", least=0, most=_MOST_POINTS)
        seed = secrets.randbits(63) if seed is None else whole(seed, "seed")
        if around is None and radius is not None:
            raise BadValueError("A radius needs a centre: give around= as well.")
        centre = self._heart if around is None else self._frame.point_in(around, "around")
        most = math.inf if radius is None else number(radius, "radius", above=0.0)
        queries = self._queries()
        points = queries.random_points(centre, 0.0, most / self._frame.units_per_metre, seed, count)
        if len(points) < count:
            raise BadValueError(
                f"There is next to no ground within {most:g} of {self._frame.point_out(*centre)}. "
                "Give a larger radius, or a point on the mesh, such as nav.nearest(around)."
            )
        return self._frame.points_out(points)

    def save_obj(self, path: str | os.PathLike[str]) -> None:
        """Write the polygons as a Wavefront OBJ file, in the game's units and axes."""
        vertices, corners, starts, _ = self._surface
        used, numbers = np.unique(corners, return_inverse=True)
        points = self._frame.points_out(vertices[used]).tolist()
        lines = ["v {!r} {!r} {!r}".format(*point, 0.0) for point in points]
        lines += ["f " + " ".join(map(str, face)) for face in np.split(numbers + 1, starts[1:-1])]
        write_bytes(path, "\n".join(["o navmesh", *lines, ""]).encode())

    def __repr__(self) -> str:
        return f"<NavMesh: {len(self._mesh.polygons)} polygons, area {self.area:.6g}>"

    @cached_property
    def _heart(self) -> tuple[float, float, float]:
        """The middle of the largest polygon of the largest island."""
        labels, sizes = self._mesh.polygons["island"], self._mesh.polygons["size"]
        best = np.argmax(sizes * (labels == np.bincount(labels, sizes).argmax()))
        vertices, corners, starts, _ = self._surface
        x, y, z = vertices[corners[starts[best] : starts[best + 1]]].mean(axis=0).tolist()
        return (x, y, z)


def baked_of(nav: NavMesh) -> BakedMesh:
    """What a public mesh is made of, for the rest of Lurker."""
    return nav._baked  # noqa: SLF001
