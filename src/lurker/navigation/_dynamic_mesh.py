"""The dynamic mesh: one world's mesh for one size of body, with its doors, links and so on."""

from __future__ import annotations

import hashlib
import itertools
import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats, Floats2, Ints2, prepare
from lurker.geometry._frame import Inner
from lurker.navigation import _assemble, _drape, _editor, _exits, _merge, _points, _polyanya, _trips
from lurker.navigation._assemble import tables_of
from lurker.navigation._build_order import BuildOrder
from lurker.navigation._cutters import BLOCKED, Box, CutterSet, Effect, bounds_of, meets
from lurker.navigation._digging import Digs
from lurker.navigation._doorways import Doorways
from lurker.navigation._editor import Editor, Patch
from lurker.navigation._link_set import LinkSet
from lurker.navigation._mesh import EVEN, NONE, TOUCH, Mesh, Surface
from lurker.navigation._navmesh import NavMesh, baked_of
from lurker.navigation._obstructions import Blocker, Obstructions
from lurker.navigation._open_list import Search
from lurker.navigation._path import Path, Row
from lurker.navigation._placement import Arrival, Goal, Placed, Placer
from lurker.navigation._queries import Queries, Settle
from lurker.navigation._tops import ROUGH, Tops

if TYPE_CHECKING:
    from lurker.navigation.jumps._jump_set import JumpSet

Arrays = dict[str, np.ndarray[Any, Any]]

# The order in which shapes cut.
_TILE, _BLOCKER, _PAINT = range(3)
# How far baked ground may be from the height at which a game puts things on it.
_LEEWAY = 0.3
_UNDERFOOT = 0.05  # metres of a top that a jump on or off it may seem to touch
_RANDOM_TRIES = 12
# A written position this near, in metres beyond the body's width, is a step and not a teleport.
_LONGEST_STEP = 0.5
_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
# Previews have revisions of their own, so that nothing remembered about one is used again.
_FIRST_PREVIEW = 2**30


class _Aside(NamedTuple):
    """A mesh as it was before a preview, and the batches of edits that the preview has taken."""

    editor: Editor
    links: LinkSet
    revisions: tuple[int, int]
    stale_links: bool
    batches: list[list[Box]]


class DynamicMesh:
    """A ``NavMesh`` that can be edited. It copies the baked arrays only at the first edit.

    Edits wait for ``refresh``, which every query calls. The ground then depends only on the edits
    in force, but polygon numbers depend on when it was refreshed. So while edits are held for one
    batch, a query sees them in a preview, which is a copy and leaves no trace.

    Attributes:
        holding: Whether ``refresh`` only previews. See `hold`.
        jumps: Those found for its bodies, if they jump.
    """

    kernels = (
        *_trips.KERNELS,
        *_points.KERNELS,
        *_exits.KERNELS,
        *_assemble.KERNELS,
        *_merge.KERNELS,
    )
    edit_kernels = _editor.KERNELS
    path_kernels = (*_polyanya.KERNELS, *_drape.KERNELS)

    def __init__(self, nav: NavMesh, build_order: BuildOrder | None = None) -> None:
        self.nav, self.baked = nav, baked_of(nav)
        self.size, self.frame = self.baked.size, self.baked.frame
        self.revision = self.links_revision = 0
        self._cutters, self._links = CutterSet(), LinkSet(self.size.radius)
        self._things = Obstructions(self.baked.shape, self.size, build_order or BuildOrder())
        blockers_in = partial(self._cutters.keys_in, _BLOCKER)
        self._placer = Placer(self.baked.mesh, self.baked.tolerances, self._things, blockers_in)
        self._queries = Queries(self._placer, self.baked.context)
        self._editor: Editor | None = None
        self._paints: dict[int, int] = {}
        self._patches: dict[int, Patch] = {}
        self._tops: Tops | None = None
        self._stale_boxes: list[Box] = []
        self._stale_tiles: set[int] = set()
        self._stale_links = False
        self.holding = False
        self._aside: _Aside | None = None
        self._previews = itertools.count(_FIRST_PREVIEW, 2)
        self.jumps: JumpSet | None = None
        self.doorways = Doorways(self.baked, self._queries, self._things.blockers, self._is_dug)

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
        return bool(self._stale_boxes or self._stale_tiles or self._stale_links or self._aside)

    @cached_property
    def arrival(self) -> Arrival:
        """Tells ``place`` that a point is a body which has been walking on this mesh."""
        return Arrival(self.baked.mesh, self.size.radius)

    def nearest(self, point: Inner, within: float) -> Placed | None:
        """The nearest polygon and its nearest point, walls or no. To move a body, use ``place``."""
        self.refresh()
        return self._queries.nearest(point, within)

    def place(
        self, point: Inner, within: float, came_by: DynamicMesh | None = None
    ) -> Placed | None:
        """The nearest ground on a point's own side of every wall, door and obstacle, or None.

        For a body that is already in the level, ``came_by`` is the mesh that it has walked on.
        """
        self.refresh()
        return self._placer.place(point, within, came_by.arrival if came_by else None)

    def place_after_move(self, was: Inner, point: Inner, within: float) -> Placed | None:
        """``place``, for a body that the game has moved from ``was``.

        A point on the mesh is the game's decision. But physics may also push a body into a wall, or
        just through a thin one, and it then stays on the side that it came from.
        """
        placed = self.place(point, within)
        if placed and math.dist(placed[1][:2], point[:2]) <= TOUCH:
            return placed
        is_step = math.dist(was, point) <= 2.0 * self.size.radius + _LONGEST_STEP
        if self._placer.is_buried(point) or (is_step and self._placer.are_parted(was, point)):
            stop = self.slide(was, point)
            if math.dist(stop, point) <= within:
                return self.place(stop, within, self)
        return placed

    def own_side(self, point: Inner, places: Floats2) -> tuple[list[int], bool] | None:
        """`Placer.own_side`, for bodies that are not on this mesh but mind the same walls."""
        return self._placer.own_side(point, places)

    def place_goal(self, goal: Inner, island: int) -> Goal:
        """Where a body on an island should head for a goal, and whether it then has reached it."""
        self.refresh()
        return self._placer.place_goal(goal, island)

    def path(self, start: Inner, goal: Inner, costs: Floats | None = None) -> Path:
        """Exactly shortest where the ground is flat and of even cost, and there are no links."""
        self.refresh()
        costs = EVEN if costs is None else costs
        even = all(costs[area] == costs[0] for area in self._paints.values())
        flat = self.baked.flat and not (self._tops and self._tops.by_key)
        return self._queries.path(start, goal, costs, flat and even and not self._links)

    def trip(self, start: Inner, goal: Inner, costs: Floats) -> tuple[list[Row], float, bool]:
        """The corners that a walker would take, their length, and whether they get there."""
        self.refresh()
        return self._queries.trip(start, goal, costs, False)

    def distances(
        self, starts: Floats2, ends: Floats2, limits: Floats, settle: Settle | None = None
    ) -> Floats:
        """`Queries.distances`: the length of each walk, or infinity."""
        self.refresh()
        return self._queries.distances(starts, ends, limits, settle)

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
        """Where a move ends that slides along the walls in its way. With no room, it stays."""
        self.refresh()
        return self._queries.slide(start, to, self.arrival)

    def make_editable(self, *, cells: bool) -> None:
        """Copy the baked arrays now, as the first edit would, and those of a grid's ``cells``."""
        self._edited()
        if cells and self.baked.plan and self.baked.plan.cells:
            self._digs.rehearse()

    def block(self, key: int, outline: Floats2, bottom: float, top: float) -> None:
        """Keep bodies clear of a prism. Using a key again moves it."""
        # What reaches up only to a floor is under it, and what is above the head is passed under.
        self._keep_clear(key, outline, bottom, max(top - _LEEWAY, bottom + _LEEWAY))
        if self.jumps:
            self.jumps.block(key, outline, bottom, top)

    def block_with_top(self, key: int, outline: Floats2, bottom: float, top: float) -> None:
        """`block`, for a prism in a 3D level whose top is ground. Such an edit cannot be held."""
        self._tops = self._tops or Tops(self.baked)
        rim, step = self._tops.put(key, outline, bottom, top).rim, self.size.climb + ROUGH
        self._keep_clear(key, outline, bottom, top - step)
        # Ground that is within a step of it comes right up to its rim.
        self._put((_TILE, key), rim, 0.0, Effect(BLOCKED, top - step, top + step, baked_only=True))
        if self.jumps:
            self.jumps.block(key, outline, bottom, top - _UNDERFOOT)

    def _keep_clear(self, key: int, outline: Floats2, bottom: float, high: float) -> None:
        """Block the ground up to a height, unless a body on it passes under ``bottom``."""
        low = bottom - self.size.height
        self._put((_BLOCKER, key), outline, self.size.radius, Effect(BLOCKED, low, high))
        heights = (-math.inf, math.inf) if self._things.flat else (low, high)
        self._things.blockers[key] = Blocker(outline, *heights)

    def unblock(self, key: int) -> None:
        """Remove a prism, if it is there."""
        self._stale_boxes += self._cutters.drop((_BLOCKER, key))
        self._things.blockers.pop(key, None)
        self.doorways.discard(key)
        if self._tops:
            self._stale_boxes += self._cutters.drop((_TILE, key))
            self._tops.drop(key)
        if self.jumps:
            self.jumps.unblock(key)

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
        self._links.put(key, (start, end), two_way, area, self.baked.queries().placer)
        self._stale_links = True

    def take_jumps(self, jumps: JumpSet) -> None:
        """Lay a link for each found jump. This must come before any other edit."""
        self.jumps, self._stale_links = jumps, True
        self._edited()
        self._links.put_found(jumps.starts, jumps.ends, jumps.areas)

    def unlink(self, key: int) -> None:
        """Remove a link, if it is there."""
        self._stale_links |= self._links.drop(key)

    def set_cells(self, cells: Ints2, solid: bool) -> None:
        """Build or dig out the walls of a grid, given as (column, row)."""
        self._stale_tiles.update(self._digs.set(cells, solid))
        self._things.set_cells(cells, solid)
        if self.jumps:
            self.jumps.note_cells(self._things.walls, cells)
        self._edited()

    def refresh(self) -> None:
        """Apply the edits that are waiting. If the mesh changes, so does ``revision``."""
        if not (self._stale_boxes or self._stale_tiles or self._stale_links or self._aside):
            return
        if self.holding:
            self._preview()
        elif self._aside and len(self._aside.batches) == 1 and not self._stale_boxes:
            self._keep_preview(self._aside)
        else:
            self.drop_preview()
            self._apply()

    def hold(self) -> None:
        """Keep the waiting prisms for a batch, which clearing ``holding`` and refreshing ends."""
        self.holding = True
        # Whether they shut any jump is not known to a game that is loaded meanwhile.
        self._stale_links |= self.jumps is not None and bool(self._stale_boxes)

    def drop_preview(self) -> None:
        """Go back to the mesh as it was before any query saw the edits that are held."""
        if aside := self._aside:
            self._editor, self._links, self._aside = aside.editor, aside.links, None
            self.revision, self.links_revision = aside.revisions
            self._stale_boxes = [*itertools.chain(*aside.batches), *self._stale_boxes]
            self._stale_links = aside.stale_links
            self._queries.adopt(aside.editor.mesh)
            self.doorways.forget(self._stale_boxes)

    def _preview(self) -> None:
        if not self._stale_boxes:
            return
        if self._aside is None:
            editor, revisions = self._edited(), (self.revision, self.links_revision)
            self._aside = _Aside(editor, self._links, revisions, self._stale_links, [])
            self._links = self._links.fork()
            self._editor = editor.fork(self._links.links)
        self._aside.batches.append(self._stale_boxes)
        self.revision = next(self._previews)
        self._apply()
        self._queries.adopt(self._edited().mesh)

    def _keep_preview(self, aside: _Aside) -> None:
        """One that took all the edits together differs from the real thing only in its revision."""
        born, (before, _) = self.mesh.polygons["born"], aside.revisions
        born[born > _FIRST_PREVIEW] = before + 1
        self.revision, self._aside = before + self.revision % 2, None
        if self.links_revision > _FIRST_PREVIEW:
            self.links_revision = self.revision

    def _apply(self) -> None:
        editor, boxes = self._edited(), self._stale_boxes
        patches = self._rebuild_tops() | self._rebake_tiles()
        self._stale_links |= self._gate_jumps()
        near = {tile: patch for tile, patch in self._patches.items() if meets(patch.box, boxes)}
        patches = near | patches
        changed = bool(boxes) and editor.recarve(
            boxes,
            [patches[tile] for tile in sorted(patches)],
            self._cutters.tables(),
            self.revision + 1,
        )
        self.doorways.forget(boxes)
        if changed or self._stale_links:
            self.revision += 1
            if self._stale_links:
                self.links_revision = self.revision
            self._reconnect(editor, boxes, retie=changed)
        self._stale_boxes, self._stale_tiles, self._stale_links = [], set(), False

    def to_data(self) -> tuple[dict[str, Any], Callable[[], Arrays]]:
        """How the polygons are numbered now. The arrays are worked out later, from a copy.

        It does not refresh, so that saving changes nothing.
        """
        self.drop_preview()
        meta: dict[str, Any] = {"bake": self._digest, "edited": self._editor is not None}
        if self._editor is None:
            return meta, dict
        meta |= {"revision": self.revision, "links_revision": self.links_revision}
        meta |= {"stale_tiles": sorted(self._stale_tiles), "stale_links": self._stale_links}
        editor = self._editor.fork(self._links.links)
        boxes = {"stale_boxes": np.array(self._stale_boxes, float).reshape(-1, 4)}
        return meta, lambda: editor.to_arrays() | boxes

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
        self._gate_jumps()
        self.doorways.forget([_EVERYWHERE])
        self._reconnect(editor, [_EVERYWHERE], retie=True)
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
        if self.jumps:
            digest.update(self.jumps.signature)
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
            effect = Effect(effect.area, -math.inf, math.inf)
        self._stale_boxes += self._cutters.put(name, outline, margin, effect)

    def _rebake_tiles(self) -> dict[int, Patch]:
        """A patch takes the place of the baked ground, which a cutter removes, in its tile."""
        rebaked = {}
        for tile in sorted(self._stale_tiles):
            outline, source = self._digs.outline(tile), len(self.baked.mesh.polygons) + tile
            rebaked[tile] = patch = Patch(None, bounds_of(outline.tolist(), 0.0), source)
            self._stale_boxes.append(patch.box)
            self._cutters.drop((_TILE, tile))
            self._patches.pop(tile, None)
            if (surface := self._digs.bake(tile)) is not None:
                effect = Effect(BLOCKED, -math.inf, math.inf, baked_only=True)
                self._cutters.put((_TILE, tile), outline, 0.0, effect)
                ground = self._patch_ground(surface, source, 0.0)
                rebaked[tile] = self._patches[tile] = patch._replace(ground=ground)
        return rebaked

    def _rebuild_tops(self) -> dict[int, Patch]:
        """Tops are patches too. Only a 3D level has them, and only a 2D one has tiles."""
        if self._tops is None or not (changed := self._tops.rebuild()):
            return {}
        rebuilt, step = {}, self.size.climb + 2 * ROUGH
        for key, box in changed.items():
            source = len(self.baked.mesh.polygons) + key
            rebuilt[key] = Patch(None, box, source)
            self._patches.pop(key, None)
            if (surface := self._tops.ground.get(key)) is not None:
                ground = self._patch_ground(surface, source, step)
                rebuilt[key] = Patch(ground, box, source)
                self._patches[key] = Patch(ground, self._tops.by_key[key].box(0.0), source)
        if self.jumps:
            self.jumps.follow_tops(self._tops, changed)
            self._links.put_found(self.jumps.starts, self.jumps.ends, self.jumps.areas)
            self._stale_links = True
        return rebuilt

    def _patch_ground(self, surface: Surface, source: int, step: float) -> Mesh:
        polygons, edges = tables_of(surface)
        polygons["source"], polygons["mark"], polygons["step"] = source, NONE, step
        return self.baked.mesh._replace(polygons=polygons, edges=edges)

    def _reconnect(self, editor: Editor, edited: list[Box], *, retie: bool) -> None:
        self._queries.adopt(editor.mesh)
        self._links.place_loose_ends(self._placer, edited)
        editor.reconnect(self._links.links, self._links.anchors, retie=retie)
        self._queries.adopt(editor.mesh)

    def _gate_jumps(self) -> bool:
        """Shut the jumps that something is in the way of. True if any changed."""
        return self.jumps is not None and self._links.open_found(self.jumps.recheck())

    def _is_dug(self, box: Box) -> bool:
        return any(meets(patch.box, [box]) for patch in self._patches.values())

    def _splits_islands(self, costs: Floats) -> bool:
        """Whether a ban or a one-way link may keep a body from part of its island."""
        banned = any(costs[area] == math.inf for area in self._paints.values())
        return banned or self._links.has_one_way_or_banned(costs)
