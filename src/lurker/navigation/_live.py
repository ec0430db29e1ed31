"""A World's own mesh for one size of body, which follows its doors, obstacles, links and areas."""

from __future__ import annotations

from typing import Any

from lurker._jit import Floats, Floats2
from lurker.geometry._frame import Inner
from lurker.navigation import _points, _trips
from lurker.navigation._frontier import Search
from lurker.navigation._mesh import EVEN, Mesh
from lurker.navigation._navmesh import NavMesh
from lurker.navigation._path import Path
from lurker.navigation._queries import Queries


class LiveMesh:
    """It shares the ``NavMesh``'s arrays until the first edit."""

    kernels = (*_trips.KERNELS, *_points.KERNELS)
    edit_kernels = ()

    def __init__(self, nav: NavMesh) -> None:
        self.nav = nav
        self.revision = self.links_revision = 0
        self._queries = Queries(nav._mesh, nav._terrain, nav._size)

    @property
    def mesh(self) -> Mesh:
        return self._queries.mesh

    @property
    def search(self) -> Search:
        return self._queries.search

    def refresh(self) -> None:
        """Apply the edits that are waiting."""

    def nearest(self, point: Inner, within: float) -> tuple[int, Inner] | None:
        return self._queries.nearest(point, within)

    def path(self, start: Inner, goal: Inner, costs: Floats | None = None) -> Path:
        return self._queries.path(start, goal, EVEN if costs is None else costs, self.nav._flat)

    def distances(self, starts: Floats2, ends: Floats2, limits: Floats) -> Floats:
        return self._queries.distances(starts, ends, limits)

    def random_point(
        self, around: Inner, least: float, most: float, seed: int, costs: Floats | None = None
    ) -> Inner | None:
        return self._queries.random_point(
            around, least, most, seed, EVEN if costs is None else costs
        )

    def reachable(self, start: Inner, goal: Inner, costs: Floats | None = None) -> bool:
        return self._queries.path(start, goal, EVEN if costs is None else costs, False).complete

    def slide(self, start: Inner, to: Inner) -> Inner:
        return self._queries.slide(start, to)

    def to_data(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}

    def restore(self, meta: dict[str, Any], arrays: dict[str, Any]) -> bool:
        return True
