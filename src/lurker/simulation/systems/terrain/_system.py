"""The terrain system: one world's level as it is now."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Ints2, prepare
from lurker.geometry._frame import Inner
from lurker.geometry._shapes import Cells
from lurker.navigation._build_order import BuildOrder
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation._navmesh import NavMesh
from lurker.navigation._placement import SNAP as SNAP
from lurker.navigation.jumps._leap import KINDS, Leap
from lurker.simulation.core._archetype import Archetype, leap_of, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import Entity
from lurker.simulation.core._features import EDITS, Feature
from lurker.simulation.core._stored import Meta, Reader, Writer, within
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.terrain._areas import AreaNames
from lurker.simulation.systems.terrain._fixtures import (
    AreaState,
    DoorState,
    FixtureState,
    LinkState,
    ObstacleState,
)
from lurker.simulation.systems.terrain._meshes import Meshes

F = TypeVar("F", bound=FixtureState)

# Of the changes to obstacles between two steps, the first few are carved at once, which spares most
# games the copy for a preview. None is if the step before had many.
_AT_ONCE, _MANY = 2, 16
# How many are carved together. New ones cut up whole polygons, which takes longer.
_BATCH, _BATCH_OF_NEW = 64, 16


class TerrainSystem(System):
    """Keeps the collision world, and a mesh for each size of body, in line with every change.

    A change is applied at once, but a run of changes to obstacles is carved in batches. A batch
    ends by count, at the next step, or at the next call that changes the world. It never ends at a
    mere question, or polygons would be numbered by when the game asked, and a replay could differ.

    Attributes:
        cells: The grid cells that differ from the level's, and whether each is now solid.
        makers: For each type of fixture, by its stored name, what makes one from its settings.
        numbered_as_saved: False if loading found that a mesh now bakes differently.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        self.collision = core.geometry.collision_world.fork()
        self.meshes = Meshes(core, self._new_mesh)
        self.areas = AreaNames()
        self.cells: dict[tuple[int, int], bool] = {}
        self.makers: dict[str, Callable[..., FixtureState]] = {
            "door": partial(DoorState, core.space),
            "obstacle": partial(ObstacleState, core.space),
            "area": partial(AreaState, core.space, self.areas),
            "link": partial(LinkState, core.space, self.areas),
        }
        self.build_order = BuildOrder()
        self.numbered_as_saved = True
        self._changes = 0  # to obstacles, since the last step

    def kernels(self) -> Iterable[Kernel]:
        return (*self.collision.kernels, *DynamicMesh.kernels)

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        if feature == "paths":
            return DynamicMesh.path_kernels
        return DynamicMesh.edit_kernels if feature in EDITS else ()

    def prepare_feature(self, feature: Feature) -> None:
        for mesh in self.meshes.in_use() if feature in EDITS else ():
            mesh.make_editable(cells=feature == "cells")

    def mesh_for(
        self, size: BodySize, holder: object = None, leap: Leap | None = None
    ) -> DynamicMesh:
        """The mesh for a size of body, with the jumps of a ``leap``. The first call bakes it.

        It follows edits only while it is held: by the archetype that is being prepared, or by
        ``holder`` until that is given to ``meshes.release``.
        """
        if size.flies and self._core.frame.has_heights:
            size = size_of(Profile())  # A flier searches for what walks, on a walker's floor.
        return self.meshes.get(size, holder, leap)

    def mesh_for_body(
        self, size: BodySize, holder: object = None, leap: Leap | None = None
    ) -> DynamicMesh:
        """`mesh_for`, for a body that the game made: only those are warned of narrow gaps."""
        mesh = self.mesh_for(size, holder, leap)
        self._core.geometry.give_warnings(mesh.size)
        return mesh

    def would_block(
        self, fixture: FixtureState, profile: Profile, start: Inner, goal: Inner
    ) -> bool:
        """Whether a fixture that is not in the level would shut every way, on a scratch mesh."""
        fixture.id = self._core.roster.next_id
        baked = self._core.geometry.navmesh(self.meshes.baked_size(size_of(profile)))
        fixture.lay(mesh := self._new_mesh(baked, leap_of(profile), opener=profile.name))
        movement = profile.movement
        costs = self.areas.costs(movement.area_costs, movement.banned_areas, movement.keep_to)
        return not mesh.path(start, goal, costs).complete

    def finest_mesh(self) -> DynamicMesh:
        """The mesh with the most floor of those in use, or else the standard body's."""
        sizes = [mesh.size for mesh in self.meshes.in_use() if not mesh.size.flies]
        mesh = self.mesh_for(min(sizes, default=size_of(Profile())))
        mesh.refresh()
        return mesh

    def snap(
        self, mesh: DynamicMesh, place: Inner, name: str, came_by: DynamicMesh | None = None
    ) -> Inner:
        """The nearest point of a mesh on a place's own side of the walls, or an error.

        For a body that is in the level already, ``came_by`` is the mesh that it has walked on.
        """
        if found := mesh.place(place, SNAP + mesh.size.radius, came_by):
            return found[1]
        self.check_near_floor(mesh, place, name)
        radius = mesh.size.radius * self._core.frame.units_per_metre
        raise BadValueError(
            f"{name}, {_rounded(self._core.frame.point_out(*place))}, has no room for a body of "
            f"radius {radius:g} on its side of the walls, doors and obstacles round it. "
            "Choose a more open place, or a smaller body."
        )

    def check_near_floor(self, mesh: DynamicMesh, place: Inner, name: str) -> None:
        """Raise if a place is far from a mesh, as a mistake in units or axes would put it."""
        limit = SNAP + mesh.size.radius
        if mesh.nearest(place, limit):
            return
        frame, found = self._core.frame, mesh.nearest(place, math.inf)
        hint = "There is no floor wide enough for this body."
        if found:
            hint = f"The nearest is at {_rounded(frame.point_out(*found[1]))}. Check the units"
            hint += " and the axes." if frame.up else ", and which way y runs."
        raise BadValueError(
            f"{name}, {_rounded(frame.point_out(*place))}, is more than "
            f"{limit * frame.units_per_metre:g} from any floor that it can stand on. {hint}"
        )

    def fixtures(self) -> list[FixtureState]:
        """Every fixture, in order of making."""
        return self._core.roster.of_type(FixtureState)

    def add(self, fixture: F, id: int | None = None) -> F:
        """Put a new or a loaded fixture in the level."""
        if fixture.carves:
            prepare(*DynamicMesh.edit_kernels)
        self._core.roster.enter(fixture, id).show(self.collision)
        self._edit(fixture, fixture.lay, _BATCH_OF_NEW)
        return fixture

    def add_link(self, link: LinkState) -> LinkState:
        """`add`, for a new link, whose ends must be near the floor."""
        for place, name in zip(link.ends, ("start", "end"), strict=True):
            self.check_near_floor(self.finest_mesh(), place, f"The link's {name}")
        return self.add(link)

    def update(self, fixture: FixtureState) -> None:
        """Apply a change to a fixture."""
        fixture.show(self.collision)
        self._edit(fixture, fixture.lay)

    def remove(self, fixture: FixtureState) -> None:
        """Take a fixture out of the level."""
        self._core.roster.leave(fixture)
        self.collision.drop(fixture.id)
        self._edit(fixture, fixture.lift)

    def set_cells(self, given: Any, solid: bool) -> None:
        """Build on or dig out cells."""
        grid: Cells | None = getattr(self._core.geometry.shape, "cells", None)
        if grid is None:
            raise BadValueError(
                "set_cells needs a level whose walls are a square grid: one from from_grid, or "
                "from tiles or an IntGrid. For other levels, use add_obstacle."
            )
        cells = _checked_cells(given, grid)
        prepare(*DynamicMesh.edit_kernels)
        listed = [(column, row) for column, row in cells.tolist()]
        if solid:
            fresh = [at for at in listed if not self.cells.get(at, grid.solid[at[1], at[0]])]
            self.build_order.note_built(fresh, self._core.clock.tick)
        else:
            self.build_order.note_dug(listed)
        for column, row in listed:
            if grid.solid[row, column] == solid:
                self.cells.pop((column, row), None)
            else:
                self.cells[column, row] = solid
        self.collision.set_cells(cells, solid)
        self._edit(None, lambda mesh: mesh.set_cells(cells, solid))

    def settle(self) -> None:
        """Carve the batch of changes that the meshes are holding."""
        self._core.schedule.unsettled = None
        for mesh in self.meshes:
            mesh.holding = False
            mesh.refresh()

    def begin_step(self, seconds: float) -> None:
        self._changes = _AT_ONCE if self._changes > _MANY else 0
        if self._core.schedule.unsettled:
            self.settle()

    def on_archetype_idle(self, archetype: Archetype) -> None:
        self.meshes.sweep()

    def on_archetype_dropped(self, archetype: Archetype) -> None:
        self.meshes.forget(archetype)

    def save(self, out: Writer) -> None:
        for mesh in self.meshes:
            mesh.drop_preview()
        out.meta["fixtures"] = [each.record() for each in self.fixtures()]
        out.arrays["built_cells"] = self._changed_cells(True)
        out.arrays["dug_cells"] = self._changed_cells(False)
        if len(order := self.build_order.to_array()):
            out.arrays["build_order"] = order

    def save_derived(self, out: Writer) -> None:
        out.meta["areas"], out.meta["meshes"] = self.areas.names, []
        if self._changes:
            out.meta["obstacle_changes"] = self._changes
        for number, mesh in enumerate(self.meshes.in_use()):
            about, arrays = mesh.to_data()
            leap = {"leap": mesh.jumps.leap._asdict()} if mesh.jumps else {}
            out.meta["meshes"].append({"size": mesh.size._asdict(), "mesh": about, **leap})
            out.later(f"meshes/{number}", arrays)

    def load_level(self, saved: Reader) -> None:
        self.areas.names = list(saved.meta["areas"])
        for name, solid in (("dug_cells", False), ("built_cells", True)):
            if len(saved.arrays[name]):
                self.set_cells(saved.arrays[name], solid)
        if "build_order" in saved.arrays:
            self.build_order.restore(saved.arrays["build_order"])
        for data in saved.meta["fixtures"]:
            self.add(self.makers[data["type"]](**data["settings"]), data["id"])
        for number, data in enumerate(saved.meta["meshes"]):
            leap = Leap(**data["leap"]) if "leap" in data else None
            mesh, arrays = self.mesh_for(BodySize(**data["size"]), leap=leap), saved.arrays
            self.meshes.note_history(mesh)
            self.numbered_as_saved &= mesh.restore(data["mesh"], within(f"meshes/{number}", arrays))
            mesh.holding = mesh.pending and "obstacle_changes" in saved.meta

    def load(self, saved: Reader) -> None:
        self._changes = int(saved.meta.get("obstacle_changes", 0))

    def after_load(self) -> None:
        self.meshes.sweep()
        if any(mesh.holding for mesh in self.meshes):
            self._core.schedule.unsettled = self.settle

    def load_departed(self, data: Meta) -> Entity | None:
        maker = self.makers.get(data["type"])
        return maker(**data["settings"]) if maker else None

    def snapshot(self) -> Facts:
        return {"cells": [(*cell, solid) for cell, solid in self.cells.items()]}

    def _edit(
        self,
        fixture: FixtureState | None,
        change: Callable[[DynamicMesh], None],
        batch: int = _BATCH,
    ) -> None:
        meshes = self.meshes.to_edit() if fixture is None or fixture.carves else ()
        can_wait = isinstance(fixture, ObstacleState) and not fixture.has_top
        held = can_wait and self._joins_a_batch(batch)
        for mesh in meshes:
            if mesh.holding and not can_wait:
                self.settle()
            mesh.holding = False
            change(mesh)
            if not held:
                mesh.refresh()
        for system in self._core.systems:
            system.on_level_changed(fixture)
        for mesh in meshes if held else ():
            mesh.hold()
            self._core.schedule.unsettled = self.settle

    def _joins_a_batch(self, size: int) -> bool:
        """Count a change to an obstacle, and say whether its carving can wait."""
        if self._core.schedule.stepping or self._core.roster.loading:
            return False
        self._changes += 1
        return self._changes > _AT_ONCE and self._changes % size != 0

    def _changed_cells(self, solid: bool) -> Ints2:
        """The cells that have been built on, or those that have been dug out."""
        chosen = sorted(cell for cell, state in self.cells.items() if state == solid)
        return np.array(chosen, np.int32).reshape(-1, 2)

    def _new_mesh(
        self, nav: NavMesh, leap: Leap | None = None, opener: str | None = None
    ) -> DynamicMesh:
        """A mesh with every edit in force, but for the doors that a profile of some name opens."""
        mesh = DynamicMesh(nav, self.build_order)
        if leap:
            from lurker.navigation.jumps._jump_set import JumpSet

            mesh.take_jumps(JumpSet(mesh.baked, leap, [*map(self.areas.number, KINDS)]))
        for solid in (False, True):
            if len(cells := self._changed_cells(solid)):
                mesh.set_cells(cells, solid)
        for fixture in self.fixtures():
            if not (isinstance(fixture, DoorState) and opener in fixture.opened_by):
                fixture.lay(mesh)
        mesh.refresh()
        return mesh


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
