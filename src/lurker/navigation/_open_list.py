"""The working memory of a search: a node for each edge and link, and a heap of the open ones."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Record, Table, inline, table
from lurker.navigation._mesh import Mesh

CLOSED = 0


class Node(Record):
    """The best way known across one edge or link."""

    stamp: int  # the search that wrote this row
    x: float  # the last corner on the way: the root
    y: float
    z: float
    cost: float  # of the way to the root
    parent: I32
    polygon: I32  # the one that it enters
    gate: I32  # the edge that it crosses
    left: I32  # the edges whose ends bound the view from the root; NONE if nothing does
    right: I32
    place: I32  # in the heap, or CLOSED
    earlier: I32  # the node that was closed before this one


class Slot(Record):
    """A place in the heap."""

    key: float
    node: int


class Search(NamedTuple):
    """Scratch for one thread. What earlier searches left in it never affects a result.

    The nodes are the edges', then the links', and last the origin's. The heap starts at row 1,
    since row 0 counts the searches.
    """

    nodes: Table[Node]
    heap: Table[Slot]


def node_count(mesh: Mesh) -> int:
    """How many nodes a search of this mesh needs."""
    return len(mesh.edges) + len(mesh.links) + 1


def new_search(mesh: Mesh) -> Search:
    """Scratch that is large enough for a mesh."""
    return Search(table(Node, node_count(mesh)), table(Slot, node_count(mesh) + 1))


@inline
def new_stamp(search: Search) -> int:
    """Start a search: every node that lacks the stamp returned is unvisited."""
    search.heap[0].node += 1
    return search.heap[0].node


@inline
def _seat(search: Search, place: int, node: int, key: float) -> None:
    slot = search.heap[place]
    slot.key, slot.node = key, node
    search.nodes[node].place = place


@inline
def promote(search: Search, place: int, node: int, key: float) -> None:
    """Put a node in the heap, at ``place`` or as far above it as its key deserves."""
    while place > 1:
        above = search.heap[place >> 1]
        if above.key <= key:
            break
        _seat(search, place, above.node, above.key)
        place >>= 1
    _seat(search, place, node, key)


@inline
def close_best(search: Search, size: int) -> None:
    """Take the top node off a heap of ``size`` nodes."""
    heap, place = search.heap, 1
    best, node, key = heap[1].node, heap[size].node, heap[size].key
    while 2 * place < size:
        child = 2 * place
        child += heap[child + 1].key < heap[child].key
        if heap[child].key >= key:
            break
        _seat(search, place, heap[child].node, heap[child].key)
        place = child
    _seat(search, place, node, key)
    search.nodes[best].place = CLOSED
