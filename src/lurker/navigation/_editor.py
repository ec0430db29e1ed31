"""The editable copy behind a dynamic mesh, whose polygons are replaced by their carved pieces."""

from __future__ import annotations

import copy
import itertools
import mmap
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lurker._jit import Floats2, Ints, Table, grown, table, unchecked
from lurker.navigation import _cutters, _islands, _links, _merge, _recarving, _stitching
from lurker.navigation._carving import CarvingScratch, Task
from lurker.navigation._cutters import Box, CutterTables
from lurker.navigation._free_list import SIZE_CLASSES, Bounds, Contact, FreeList, Ledger
from lurker.navigation._islands import inherit_islands, label_islands
from lurker.navigation._links import Anchor, tie_links
from lurker.navigation._mesh import NONE, Edge, Link, Mesh, Polygon
from lurker.navigation._recarving import Region, pieces_in, recarve
from lurker.navigation._stitching import polygons_near, stitch, swap_polygons

KERNELS = (
    *_cutters.KERNELS,
    *_recarving.KERNELS,
    *_stitching.KERNELS,
    *_links.KERNELS,
    *_islands.KERNELS,
    *_merge.KERNELS,
)

_TABLES = ("polygons", "edges", "entries")
_RESERVE = 8 << 20  # bytes of addresses after a table, which take no memory until they are used
_HEADROOM = 1024
_EVERYWHERE = np.array([[-np.inf, -np.inf, np.inf, np.inf]])

A = TypeVar("A", bound=np.ndarray[Any, Any])


class Patch(NamedTuple):
    """Ground that stands in for the baked mesh in one tile, or None if it no longer does."""

    ground: Mesh | None
    box: Box
    source: int


class Editor:
    """A source is a baked polygon, or a patch, which is numbered after all of those."""

    def __init__(self, baked: Mesh) -> None:
        self.baked = self.mesh = baked
        self._linked: Ints = np.zeros(0, np.int32)  # the polygons that have links
        self._unused: list[int] = []
        self._reserved: dict[str, Any] = {}  # the arrays of which the mesh's tables are the start
        self._make_scratch(_HEADROOM)
        self._islands_hold = True
        ledger, nothing = table(Ledger, 1), np.zeros(0, np.int32)
        ledger["edges"], ledger["spare_entry"] = len(baked.edges), NONE
        blocks = np.full(SIZE_CLASSES, NONE, np.int32)
        contacts, draft, sides = table(Contact, 64), table(Edge, 128), table(Edge, 256)
        self._free_list = FreeList(
            ledger,
            blocks,
            nothing,
            nothing,
            nothing,
            nothing,
            nothing,
            contacts,
            draft,
            sides,
            table(Bounds, 0),
        )
        self._grow_polygons(0)
        self._grow_edges(0)
        self._grow_entries(0)

    def fork(self, links: Table[Link]) -> Editor:
        """A copy to edit in its place, given a copy of its links. The two share their scratch."""
        twin, free_list = copy.copy(self), self._free_list
        tables = {name: _copied(getattr(self.mesh, name)) for name in _TABLES}
        vars(twin).update(
            mesh=self.mesh._replace(**tables, links=links),
            _unused=self._unused.copy(),
            _free_list=free_list._replace(
                ledger=free_list.ledger.copy(), blocks=free_list.blocks.copy()
            ),
        )
        return twin

    def recarve(
        self, boxes: list[Box], patches: list[Patch], tables: CutterTables, revision: int
    ) -> bool:
        """Carve again the baked ground in some boxes, and some patches. True if any changed."""
        pieces, regions = self._carve(np.array(boxes, float).reshape(-1, 4), patches, tables)
        free_list = self._free_list
        count = unchecked(pieces_in)(
            self.mesh, regions, free_list.seen, free_list.near, free_list.queue
        )
        present = free_list.queue[:count].tolist()
        kept = dict(zip(self.mesh.polygons["mark"][present].tolist(), present, strict=True))
        marks = pieces.polygons["mark"].tolist()
        rows = np.fromiter(map(kept.pop, marks, itertools.repeat(NONE)), np.int32, len(marks))
        old, new = np.array(sorted(kept.values()), np.int32), np.flatnonzero(rows == NONE)
        if not len(old) and not len(new):
            return False

        self._unused += old[::-1].tolist()
        if len(self._unused) < len(new):
            self._grow_polygons(len(new))
        spare = len(self._unused) - len(new)
        rows[new], self._unused[spare:] = self._unused[spare:][::-1], []
        pieces.polygons["born"] = revision
        self._swap(old, pieces, new.astype(np.int32), rows[new], revision)
        return True

    def reconnect(self, links: Table[Link], anchors: Table[Anchor], *, retie: bool) -> None:
        """Tie new links, or all with ``retie``, and renumber islands if need be."""
        if len(links) or len(self.mesh.links):
            before = self.mesh.links["polygon"].copy()
            self.mesh.polygons["link"][self._linked] = NONE
            same_links, self.mesh = links is self.mesh.links, self.mesh._replace(links=links)
            unchecked(tie_links)(self.mesh, anchors, retie)
            self._linked = links["polygon"][links["polygon"] != NONE]
            self._islands_hold &= same_links and np.array_equal(before, links["polygon"])
        if not self._islands_hold:
            label_islands(self.mesh, self._free_list.near)
        self._islands_hold = True

    def to_arrays(self) -> dict[str, np.ndarray[Any, Any]]:
        """The rows that differ from the baked mesh, and which rows are unused."""
        ledger = self._free_list.ledger
        sizes = [len(getattr(self.mesh, name)) for name in _TABLES]
        arrays: dict[str, np.ndarray[Any, Any]] = {
            "sizes": np.array([*sizes, ledger["edges"][0], ledger["spare_entry"][0]], np.int64),
            "blocks": self._free_list.blocks.copy(),
            "unused": np.array(self._unused, np.int32),
        }
        for name in _TABLES:
            now, before = getattr(self.mesh, name), getattr(self.baked, name)
            differs, baked = np.zeros(len(now), bool), len(before)
            for field in _saved_fields(now):
                differs[:baked] |= now[field][:baked] != before[field]
                differs[baked:] |= now[field][baked:] != 0
            arrays[name] = rows = np.flatnonzero(differs).astype(np.int32)
            arrays |= {f"{name}.{field}": now[field][rows] for field in _saved_fields(now)}
        return arrays

    def restore(self, arrays: dict[str, np.ndarray[Any, Any]]) -> None:
        """Undo ``to_arrays``. Call ``reconnect`` afterwards."""
        *sizes, edges, spare_entry = arrays["sizes"].tolist()
        tables = {}
        for name, size in zip(_TABLES, sizes, strict=True):
            tables[name] = _enlarged(getattr(self.baked, name), size)
            for field in _saved_fields(tables[name]):
                tables[name][field][arrays[name]] = arrays[f"{name}.{field}"]
        self.mesh = self.baked._replace(**tables)
        self.mesh.polygons["link"], self._islands_hold = NONE, False
        self._linked = self._linked[:0]
        self._free_list.ledger["edges"], self._free_list.ledger["spare_entry"] = edges, spare_entry
        self._free_list.blocks[:], self._unused = arrays["blocks"], arrays["unused"].tolist()
        self._fit_scratch()

    def _carve(
        self, boxes: Floats2, patches: list[Patch], tables: CutterTables
    ) -> tuple[Mesh, Table[Region]]:
        """The new pieces, and the regions that they fill."""
        found = self._free_list.near
        sources = found[: unchecked(polygons_near)(self.baked, boxes, self._free_list.seen, found)]
        sources.sort()
        while True:
            scratch, regions, spare = self._scratch, *self._regions
            made, noted = unchecked(recarve)(
                self.baked, sources, tables, boxes, scratch, regions, 0
            )
            for patch in patches:
                if patch.ground is not None:
                    every = np.arange(len(patch.ground.polygons), dtype=np.int32)
                    made, _ = unchecked(recarve)(
                        patch.ground, every, tables, _EVERYWHERE, scratch, spare, made
                    )
            if made != NONE and noted + len(patches) <= len(regions):
                for row, patch in enumerate(patches, noted):
                    regions[row] = (*patch.box, patch.source)
                pieces = self.baked._replace(polygons=scratch.pieces[:made], edges=scratch.edges)
                return pieces, regions[: noted + len(patches)]
            self._make_scratch(2 * len(scratch.pieces))

    def _make_scratch(self, rows: int) -> None:
        self._scratch = CarvingScratch(
            table(Task, rows),
            np.zeros((16 * rows, 2)),
            np.zeros(4 * rows, np.int32),
            table(Polygon, rows),
            table(Edge, 6 * rows),
        )
        self._regions = table(Region, rows), table(Region, rows)

    def _swap(self, old: Ints, pieces: Mesh, new: Ints, rows: Ints, revision: int) -> None:
        wanted = 2 * int(pieces.polygons["count"][new].sum())
        if self._free_list.ledger["edges"][0] + wanted > len(self.mesh.edges):
            self._grow_edges(wanted)
        baked, linked = len(self.baked.edges), (self.mesh.polygons["link"][old] != NONE).any()
        while wanted := unchecked(swap_polygons)(
            self.mesh, self._free_list, baked, old, pieces, new, rows
        ):
            self._grow_entries(wanted)
        while wanted := unchecked(stitch)(self.mesh, self.baked, self._free_list, revision):
            if wanted != NONE:
                self._grow_edges(wanted)
            else:
                rows_now = len(self._free_list.draft)
                self._free_list = self._free_list._replace(
                    contacts=table(Contact, rows_now),
                    draft=table(Edge, 2 * rows_now),
                    sides=table(Edge, 4 * rows_now),
                )
        free_list = self._free_list
        self._islands_hold = not linked and unchecked(inherit_islands)(
            self.mesh, free_list, revision
        )
        touched = np.concatenate([old, free_list.queue[: free_list.ledger["queued"][0]]])
        free_list.place[touched], free_list.seen[touched], free_list.groups[touched] = 0, 0, touched
        free_list.ledger["queued"] = free_list.ledger["stitched"] = 0

    def _grow_polygons(self, wanted: int) -> None:
        before = len(self.mesh.polygons)
        self._grow("polygons", wanted)
        self._unused[:0] = range(len(self.mesh.polygons) - 1, before - 1, -1)
        self._fit_scratch()

    def _grow_edges(self, wanted: int) -> None:
        self._grow("edges", wanted + 3 * _HEADROOM)

    def _grow(self, name: str, wanted: int) -> None:
        """A table grows into reserved addresses, since copying a large one would stall a frame."""
        rows, room = getattr(self.mesh, name), self._reserved.get(name)
        size = len(rows) + len(rows) // 4 + wanted + _HEADROOM
        if room is None or rows.base is not room or len(room) < size:
            length = (size + _RESERVE // rows.itemsize) * rows.itemsize
            room = np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), rows.dtype)
            room[: len(rows)].view(np.uint8)[:] = rows.view(np.uint8)
            self._reserved = self._reserved | {name: room}
        longer: dict[str, Any] = {name: room[:size]}
        self.mesh = self.mesh._replace(**longer)

    def _grow_entries(self, wanted: int) -> None:
        before = len(self.mesh.entries)
        self._grow("entries", wanted)
        entries = self.mesh.entries
        entries["next"][before:] = np.arange(before + 1, len(entries) + 1)
        entries["next"][-1] = self._free_list.ledger["spare_entry"][0]
        self._free_list.ledger["spare_entry"] = before

    def _fit_scratch(self) -> None:
        queue, place, near, seen = np.zeros((4, len(self.mesh.polygons)), np.int32)
        groups = np.arange(len(queue), dtype=np.int32)
        self._free_list = self._free_list._replace(
            queue=queue,
            place=place,
            near=near,
            seen=seen,
            groups=groups,
            bounds=table(Bounds, len(queue)),
        )


def _copied(rows: A) -> A:
    return _enlarged(rows, len(rows))


def _enlarged(rows: A, size: int) -> A:
    """``grown``, by bytes, since NumPy copies a table one field at a time."""
    larger = grown(rows[:0], size)
    larger[: len(rows)].view(np.uint8)[:] = rows.view(np.uint8)
    return larger  # type: ignore[return-value]


def _saved_fields(rows: np.ndarray[Any, Any]) -> list[str]:
    """Islands and links are left out, since ``reconnect`` works them out."""
    return [field for field in rows.dtype.names or () if field not in ("island", "link")]
