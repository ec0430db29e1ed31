"""The dynamic mesh: one world's mesh for one size of body, with its doors, links and so on."""

from __future__ import annotations

import hashlib
import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats, Floats2, Ints2, Table, prepare, table
from lurker.geometry._frame import Inner
from lurker.navigation import _assemble, _editor, _merge, _points, _trips
from lurker.navigation._assemble import tables_of
from lurker.navigation._cutters import BLOCKED, Box, CutterSet, Effect, bounds_of
from lurker.navigation._digging import Digs
from lurker.navigation._editor import Editor, Shapes
from lurker.navigation._links import Anchor
from lurker.navigation._mesh import EVEN, NONE, Link, Mesh
from lurker.navigation._navmesh import NavMesh, baked_of
from lurker.navigation._open_list import Search
from lurker.navigation._path import Path
from lurker.navigation._queries import Queries

Arrays = dict[str, np.ndarray[Any, Any]]

# The order in which shapes cut.
_TILE, _BLOCKER, _PAINT = range(3)
# How far baked ground may be from the height at which a game puts things on it.
_LEEWAY = 0.3
_LINK_REACH = 1.0
_RANDOM_TRIES = 12


class _Jump(NamedTuple):
    start: tuple[float, float, float, float]  # with how far from there it may be moved
    end: tuple[float, float, float, float]
    two_way: bool
    area: int


class _Patch(NamedTuple):
    shapes: Shapes
    box: Box


class DynamicMesh:
    """A ``NavMesh`` that can be edited. It copies the baked arrays only at the first edit.

    Edits wait for ``refresh``, which every query calls. The ground then depends only on the edits
    in force, but polygon numbers depend on when it was refreshed.
    """

    kernels = (*_trips.KERNELS, *_points.KERNELS, *_assemble.KERNELS, *_merge.KERNELS)
    edit_kernels = _editor.KERNELS

    def __init__(self, nav: NavMesh) -> None:
        self.nav, self.baked = nav, baked_of(nav)
        self.size, self.frame = self.baked.size, self.baked.frame
        self.revision = self.links_revision = 0
        self._queries = Queries(self.baked.mesh, self.baked.context, self.size)
        self._editor: Editor | None = None
        self._cutters = CutterSet()
        self._jumps: dict[int, _Jump] = {}
        self._anchors = table(Anchor, 0)
        self._paints: dict[int, int] = {}
        self._patches: dict[int, _Patch] = {}
        self._stale_boxes: list[Box] = []
        self._stale_tiles: set[int] = set()
        self._stale_links = False

    @property
    def mesh(self) -> Mesh:
        """The mesh as of the last ``refresh``."""
        return self._queries.mesh

    @property
    def search(self) -> Search:
        """Scratch that is large enough for ``mesh``."""
        return self._queries.search

    @property
    def pending(self) -> bool:
        """Whether ``refresh`` has anything to do."""
        return bool(self._stale_boxes or self._stale_tiles or self._stale_links)

    def nearest(self, point: Inner, within: float) -> tuple[int, Inner] | None:
        """The nearest polygon and its nearest point, preferring the storey beneath."""
        self.refresh()
        return self._queries.nearest(point, within)

    def path(self, start: Inner, goal: Inner, costs: Floats | None = None) -> Path:
        """Exactly shortest where the ground is flat and of even cost, and there are no links."""
        self.refresh()
        costs = EVEN if costs is None else costs
        even = all(costs[area] == costs[0] for area in self._paints.values())
        return self._queries.path(start, goal, costs, self.baked.flat and even and not self._jumps)

    def distances(self, starts: Floats2, ends: Floats2, limits: Floats) -> Floats:
        """The length of each walk, or infinity if there is none within its limit."""
        self.refresh()
        return self._queries.distances(starts, ends, limits)

    def random_point(
        self, around: Inner, least: float, most: float, seed: int, costs: Floats | None = None
    ) -> Inner | None:
        """A point that can be reached, between two distances from ``around``, even by area."""
        self.refresh()
        costs = EVEN if costs is None else costs
        if not self._splits_islands(costs):
            return self._queries.random_point(around, least, most, seed, costs)
        for attempt in range(_RANDOM_TRIES):
            point = self._queries.random_point(around, least, most, seed + (attempt << 48), costs)
            if point is None or self.reachable(around, point, costs):
                return point
        return None

    def reachable(self, start: Inner, goal: Inner, costs: Floats | None = None) -> bool:
        """Whether the path would be complete."""
        self.refresh()
        costs = EVEN if costs is None else costs
        if not self._queries.on_one_island(start, goal):
            return False
        return (
            not self._splits_islands(costs)
            or self._queries.path(start, goal, costs, False).complete
        )

    def slide(self, start: Inner, to: Inner) -> Inner:
        """Where a move ends that slides along the walls in its way."""
        self.refresh()
        return self._queries.slide(start, to)

    def block(self, key: int, outline: Floats2, bottom: float, top: float) -> None:
        """Keep bodies clear of a prism. Using a key again moves it."""
        # What reaches up only to a floor is under it, and what is above the head is passed under.
        low, high = bottom - self.size.height, max(top - _LEEWAY, bottom + _LEEWAY)
        self._put((_BLOCKER, key), outline, self.size.radius, Effect(BLOCKED, low, high))

    def unblock(self, key: int) -> None:
        """Remove a prism, if it is there."""
        self._stale_boxes += self._cutters.drop((_BLOCKER, key))

    def paint(self, key: int, outline: Floats2, bottom: float, top: float, area: int) -> None:
        """Give the ground in a prism an area number. Where they overlap, the higher key wins."""
        effect = Effect(area, bottom - _LEEWAY, max(top, bottom + _LEEWAY))
        self._put((_PAINT, -key), outline, 0.0, effect)
        self._paints[key] = area

    def unpaint(self, key: int) -> None:
        """Remove an area, if it is there."""
        self._stale_boxes += self._cutters.drop((_PAINT, -key))
        self._paints.pop(key, None)

    def link(self, key: int, start: Inner, end: Inner, two_way: bool, area: int) -> None:
        """Join two places. The link is shut for as long as either has no ground."""
        self._edited()
        self._jumps[key] = _Jump(self._anchor(start), self._anchor(end), two_way, area)
        self._stale_links = True

    def unlink(self, key: int) -> None:
        """Remove a link, if it is there."""
        self._stale_links |= self._jumps.pop(key, None) is not None

    def set_cells(self, cells: Ints2, solid: bool) -> None:
        """Build or dig out the walls of a grid, given as (column, row)."""
        self._stale_tiles.update(self._digs.set(cells, solid))
        self._edited()

    def refresh(self) -> None:
        """Apply the edits that are waiting. If the mesh changes, so does ``revision``."""
        if not (self._stale_boxes or self._stale_tiles or self._stale_links):
            return
        editor, tiles = self._edited(), self._stale_tiles
        self._rebake_tiles()
        boxes = self._stale_boxes
        tiles |= {tile for tile, patch in self._patches.items() if _meets(patch.box, boxes)}
        baked, first_patch = editor.baked_near(boxes), len(editor.baked.polygons)
        sources = [*baked.tolist(), *(first_patch + tile for tile in sorted(tiles))]
        shapes = [Shapes(editor.baked, baked)]
        shapes += [self._patches[tile].shapes for tile in sorted(tiles) if tile in self._patches]
        changed = editor.replace(sources, shapes, self._cutters.tables(), self.revision + 1)
        if changed or self._stale_links:
            self.revision += 1
            if self._stale_links:
                self.links_revision = self.revision
            self._reconnect(editor, self._link_table() if self._stale_links else editor.mesh.links)
        self._stale_boxes, self._stale_tiles, self._stale_links = [], set(), False

    def to_data(self) -> tuple[dict[str, Any], Arrays]:
        """How the polygons are numbered. It does not refresh, so that saving changes nothing."""
        meta: dict[str, Any] = {"bake": self._digest, "edited": self._editor is not None}
        if self._editor is None:
            return meta, {}
        meta |= {"revision": self.revision, "links_revision": self.links_revision}
        meta |= {"stale_tiles": sorted(self._stale_tiles), "stale_links": self._stale_links}
        arrays = self._editor.to_arrays()
        arrays["stale_boxes"] = np.array(self._stale_boxes, float).reshape(-1, 4)
        return meta, arrays

    def restore(self, meta: dict[str, Any], arrays: Arrays) -> bool:
        """Take up saved numbering, once the same edits are in force. False if the bake differs."""
        if meta.get("bake") != self._digest:
            self.refresh()
            return False
        if not meta["edited"]:
            return self._editor is None
        editor = self._edited()
        self._rebake_tiles()
        editor.restore(arrays)
        self._reconnect(editor, self._link_table())
        self.revision, self.links_revision = meta["revision"], meta["links_revision"]
        self._stale_boxes = list(map(tuple, arrays["stale_boxes"].tolist()))
        self._stale_tiles, self._stale_links = set(meta["stale_tiles"]), meta["stale_links"]
        return True

    @cached_property
    def _digest(self) -> str:
        """Of the baked polygons and their layout, which saved polygon numbers depend on."""
        mesh, surface = self.baked.mesh, self.baked.surface
        layout = [rows.dtype.names for rows in (mesh.polygons, mesh.edges, mesh.entries)]
        digest = hashlib.sha256(repr((layout, tuple(mesh.grid))).encode())
        for array in (surface.vertices, surface.corners, surface.starts):
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def _digs(self) -> Digs:
        plan = self.baked.plan
        if plan is None or plan.cells is None:
            raise BadValueError("Only a level with a grid of walls has cells to dig or build on.")
        return Digs(plan, plan.cells, self.size.radius)

    def _edited(self) -> Editor:
        if self._editor is None:
            prepare(*self.edit_kernels)
            self._editor = Editor(self.baked.mesh)
            self._queries.adopt(self._editor.mesh)
        return self._editor

    def _put(self, name: tuple[int, int], outline: Floats2, margin: float, effect: Effect) -> None:
        self._edited()
        if self.frame.up is None:
            effect = effect._replace(low=-math.inf, high=math.inf)
        self._stale_boxes += self._cutters.drop(name)
        self._stale_boxes.append(self._cutters.put(name, outline, margin, effect))

    def _rebake_tiles(self) -> None:
        """A patch takes the place of the baked ground, which a cutter removes, in its tile."""
        for tile in sorted(self._stale_tiles):
            outline = self._digs.outline(tile)
            box = bounds_of(outline.tolist(), 0.0)
            self._stale_boxes.append(box)
            self._cutters.drop((_TILE, tile))
            self._patches.pop(tile, None)
            if (surface := self._digs.bake(tile)) is not None:
                effect = Effect(BLOCKED, -math.inf, math.inf, baked_only=True)
                self._cutters.put((_TILE, tile), outline, 0.0, effect)
                polygons, edges = tables_of(surface)
                polygons["source"], polygons["mark"] = len(self.baked.mesh.polygons) + tile, NONE
                mesh = self.baked.mesh._replace(polygons=polygons, edges=edges)
                shapes = Shapes(mesh, np.arange(len(polygons), dtype=np.int32))
                self._patches[tile] = _Patch(shapes, box)

    def _anchor(self, point: Inner) -> tuple[float, float, float, float]:
        """A link's end on the baked mesh, and how far edits may move it: never past a door."""
        radius = self.size.radius
        found = self.baked.queries().nearest(point, _LINK_REACH + 1.5 * radius)
        if found is None or math.dist(found[1][:2], point[:2]) > 1.5 * radius + _LEEWAY:
            return (*point, _LINK_REACH + 1.5 * radius)
        return (*found[1], max(0.9 * radius, 1e-6))

    def _link_table(self) -> Table[Link]:
        links, self._anchors = (
            table(Link, 2 * len(self._jumps)),
            table(Anchor, 2 * len(self._jumps)),
        )
        for number, (key, jump) in enumerate(sorted(self._jumps.items())):
            both = slice(2 * number, 2 * number + 2)
            links["key"][both], links["area"][both] = key, jump.area
            self._anchors[both] = [(*jump.start, True), (*jump.end, jump.two_way)]
        return links

    def _reconnect(self, editor: Editor, links: Table[Link]) -> None:
        editor.reconnect(links, self._anchors)
        self._queries.adopt(editor.mesh)

    def _splits_islands(self, costs: Floats) -> bool:
        """Whether a ban or a one-way link may keep a body from part of its island."""
        return any(costs[area] == math.inf for area in self._paints.values()) or any(
            costs[jump.area] == math.inf or not jump.two_way for jump in self._jumps.values()
        )


def _meets(box: Box, others: list[Box]) -> bool:
    west, south, east, north = box
    return any(w <= east and e >= west and s <= north and n >= south for w, s, e, n in others)
