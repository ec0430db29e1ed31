"""One world's level as it is now: its scenery, its meshes, and the changes made to them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from lurker._checks import text
from lurker._errors import BadValueError
from lurker._jit import Floats, Ints2, prepare
from lurker.geometry._frame import Inner
from lurker.geometry._shapes import Cells
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import AREAS, NONE, BodySize
from lurker.navigation._navmesh import NavMesh
from lurker.navigation._path import Path
from lurker.navigation._path import Terrain as PathTerrain
from lurker.simulation._fixtures import Fixture
from lurker.simulation._kind import size_of
from lurker.simulation._profile import Profile

if TYPE_CHECKING:
    from lurker.simulation._world import World

F = TypeVar("F", bound=Fixture)

SNAP = 2.0
"""How far beyond its own radius, in metres, a body is moved to put it on its mesh."""
_AT_THE_GOAL = 0.05


class Terrain:
    """Keeps the scenery, and a mesh for each size of body, in line with every change.

    Each change is applied at once. Left for the next query, polygons would be numbered by when the
    game happened to ask, and a mere question could change how a replay goes.

    Attributes:
        areas: The names of areas and link kinds, by number.
        cells: The grid cells that differ from the level's, and whether each is now solid.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.scenery = world.level._scenery.fork()
        self.grounds: dict[BodySize, DynamicMesh] = {}
        self.fixtures: dict[int, Fixture] = {}
        self.areas = ["ground"]
        self.cells: dict[tuple[int, int], bool] = {}
        self._by_bake: dict[NavMesh, DynamicMesh] = {}

    def ground(self, size: BodySize) -> DynamicMesh:
        """The mesh for a size of body. The first call bakes it."""
        if size not in self.grounds:
            nav = self._world.level._navmesh(size)
            if nav not in self._by_bake:
                self._by_bake[nav] = self._bring_up_to_date(DynamicMesh(nav))
            self.grounds[size] = self._by_bake[nav]
        return self.grounds[size]

    def meshes(self) -> dict[BodySize, DynamicMesh]:
        """Each mesh once. In 2D, bodies that differ only in height share one."""
        return {nav._size: ground for nav, ground in self._by_bake.items()}

    def finest_ground(self) -> DynamicMesh:
        """The mesh with the most floor of those in use, or else the standard body's."""
        return self.ground(min(self.grounds, default=size_of(Profile())))

    def snap(self, ground: DynamicMesh | None, place: Inner, name: str) -> Inner:
        """The nearest point of a mesh, or an error if that is far away."""
        if ground is None:
            return place
        limit = SNAP + ground.nav._size.radius
        if found := ground.nearest(place, limit):
            return found[1]
        frame, found = self._world._frame, ground.nearest(place, math.inf)
        hint = "There is no floor wide enough for this body."
        if found:
            hint = f"The nearest is at {_rounded(frame.point_out(*found[1]))}. Check the units"
            hint += " and the axes." if frame.up else ", and which way y runs."
        raise BadValueError(
            f"{name}, {_rounded(frame.point_out(*place))}, is more than "
            f"{limit * frame.units_per_metre:g} from any floor that it can stand on. {hint}"
        )

    def path_through(
        self, corners: list[Inner], goal: Inner, ground: DynamicMesh | None, costs: Floats
    ) -> Path:
        """A walker's corners as a public path."""
        frame = self._world._frame
        terrain = PathTerrain(frame, None) if ground is None else ground.nav._terrain
        length = sum(itertools.starmap(math.dist, itertools.pairwise(corners)))
        complete = ground is None or math.dist(corners[-1], goal) < _AT_THE_GOAL
        complete = complete or bool(ground and ground.reachable(corners[0], goal, costs))
        return Path(terrain, [(*corner, 0, NONE) for corner in corners], length, complete)

    def area_number(self, name: str, what: str) -> int:
        """The number of an area or a link kind."""
        if text(name, what) not in self.areas:
            if len(self.areas) == AREAS:
                raise BadValueError(
                    f"A world has at most {AREAS - 1} names for areas and links, "
                    f"and {name!r} is one more."
                )
            self.areas.append(name)
        return self.areas.index(name)

    def costs(self, prices: Mapping[str, float], bans: Iterable[str]) -> Floats:
        """A profile's price for a metre of each area."""
        costs = np.ones(AREAS)
        for name, price in (*sorted(prices.items()), *((name, math.inf) for name in bans)):
            costs[self.area_number(name, "An area's name")] = price
        return costs

    def add(self, fixture: F, id: int | None = None) -> F:
        """Put a new or a loaded fixture in the level."""
        if fixture._carves:
            prepare(*DynamicMesh.edit_kernels)
        fixture._id = self._world._roster.new_id() if id is None else id
        self.fixtures[fixture._id] = fixture
        self.update(fixture)
        return fixture

    def update(self, fixture: Fixture) -> None:
        """Apply a change to a fixture."""
        fixture._show()
        for ground in self._by_bake.values():
            fixture._lay(ground)
            ground.refresh()

    def remove(self, fixture: Fixture) -> None:
        """Take a fixture out of the level."""
        del self.fixtures[fixture._id]
        fixture._hide()
        for ground in self._by_bake.values():
            fixture._lift(ground)
            ground.refresh()

    def of_type(self, kind: type[F]) -> list[F]:
        """The fixtures of one class, in order of making."""
        return [each for each in self.fixtures.values() if isinstance(each, kind)]

    def set_cells(self, given: Any, solid: bool) -> None:
        """Build on or dig out cells."""
        grid: Cells | None = getattr(self._world.level._shape, "cells", None)
        if grid is None:
            raise BadValueError(
                "set_cells needs a level whose walls are a square grid: one from from_grid, or "
                "from tiles or an IntGrid. For other levels, use add_obstacle."
            )
        cells = _checked_cells(given, grid)
        prepare(*DynamicMesh.edit_kernels)
        for column, row in cells.tolist():
            if grid.solid[row, column] == solid:
                self.cells.pop((column, row), None)
            else:
                self.cells[column, row] = solid
        self.scenery.set_cells(cells, solid)
        for ground in self._by_bake.values():
            ground.set_cells(cells, solid)
            ground.refresh()

    def changed_cells(self, solid: bool) -> Ints2:
        """The cells that have been built on, or those that have been dug out."""
        chosen = sorted(cell for cell, state in self.cells.items() if state == solid)
        return np.array(chosen, np.int32).reshape(-1, 2)

    def _bring_up_to_date(self, ground: DynamicMesh) -> DynamicMesh:
        for solid in (False, True):
            if len(cells := self.changed_cells(solid)):
                ground.set_cells(cells, solid)
        for fixture in self.fixtures.values():
            fixture._lay(ground)
        ground.refresh()
        return ground


def _rounded(point: Iterable[float]) -> str:
    return f"({', '.join(f'{round(part, 2) + 0.0:.10g}' for part in point)})"


def _checked_cells(given: Any, grid: Cells) -> Ints2:
    try:
        cells = np.array([tuple(cell) for cell in given])
    except (TypeError, ValueError):
        cells = np.zeros(1)
    if not cells.size:
        return np.zeros((0, 2), np.int32)
    if cells.ndim != 2 or cells.shape[1] != 2 or cells.dtype.kind not in "iu":
        raise BadValueError("cells must be a list of (column, row) pairs of whole numbers.")
    rows, columns = grid.solid.shape
    outside = ((cells < 0) | (cells >= (columns, rows))).any(axis=1)
    if outside.any():
        raise BadValueError(
            f"The cell {tuple(cells[outside.argmax()].tolist())} is outside this grid of "
            f"{columns} columns and {rows} rows."
        )
    return cells.astype(np.int32)
