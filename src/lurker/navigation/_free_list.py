"""Free lists of the unused rows of a mesh that is being edited, so that edits reuse memory."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Ints, Record, Table, helper, inline
from lurker.navigation._mesh import NONE, Edge, Mesh, Polygon

_EXACT_SIZES = 32
SIZE_CLASSES = 2 * _EXACT_SIZES


class Ledger(Record):
    """What is in use."""

    edges: int  # rows from this one on have never been used
    spare_entry: int  # heads the chain of unused entries
    queued: int
    stitched: int


class Contact(Record):
    """A stretch of a side, in metres from its start, that a neighbour lies along."""

    start: float
    stop: float
    start_x: float
    start_y: float
    stop_x: float
    stop_y: float
    neighbour: I32


class Bounds(Record):
    """The box round a polygon. It holds while the polygon in that row has the same mark."""

    west: float
    south: float
    east: float
    north: float
    mark: int
    known: bool


class FreeList(NamedTuple):
    """A mesh's unused rows, and scratch for stitching.

    ``blocks`` heads a chain of unused runs of edges for each size. The next five have a row for
    each polygon. Between edits ``place`` and ``seen`` are zero, and ``groups`` joins nothing.
    """

    ledger: Table[Ledger]
    blocks: Ints
    queue: Ints
    place: Ints  # in the queue, plus one
    near: Ints
    seen: Ints
    groups: Ints  # a forest of the polygons that the retired ones joined
    contacts: Table[Contact]
    draft: Table[Edge]
    sides: Table[Edge]  # that may lie along those of one polygon
    bounds: Table[Bounds]  # for each polygon


@inline
def _size_class(count: int) -> tuple[int, int]:
    """The chain that runs of this many edges belong to, and the rows that such a run takes."""
    chain, rows = min(count, _EXACT_SIZES), min(count, _EXACT_SIZES)
    while rows < count:
        chain, rows = chain + 1, 2 * rows
    return chain, rows


@helper
def free_edges(mesh: Mesh, free_list: FreeList, baked: int, shape: Polygon) -> None:
    """Put a polygon's edges on the free list. ``baked`` is how many edges the bake made."""
    # A long run from the bake is shorter than its class, so it cannot be used again.
    if shape.count <= _EXACT_SIZES or shape.first >= baked:
        chain = _size_class(shape.count)[0]
        mesh.edges[shape.first].twin, free_list.blocks[chain] = free_list.blocks[chain], shape.first
    shape.count = 0


@helper
def give_edges(mesh: Mesh, free_list: FreeList, polygon: int, edges: Table[Edge]) -> None:
    """Copy edges to unused rows, as a polygon's own."""
    (chain, rows), shape = _size_class(len(edges)), mesh.polygons[polygon]
    shape.first, shape.count = free_list.blocks[chain], len(edges)
    if shape.first == NONE:
        shape.first = free_list.ledger[0].edges
        free_list.ledger[0].edges += rows
    else:
        free_list.blocks[chain] = mesh.edges[shape.first].twin
    for number in range(len(edges)):
        mesh.edges[shape.first + number] = edges[number]
        mesh.edges[shape.first + number].polygon = polygon
