"""The open list of A*: a node for each edge and link, in a heap whose keys can be decreased."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Record, Table, inline, table
from lurker.navigation._heap import Slot as Slot
from lurker.navigation._heap import new_heap, row_of, sift_down, sift_up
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


def new_search(nodes: int) -> Search:
    """Scratch for searches of up to so many nodes."""
    return Search(table(Node, nodes), new_heap(nodes))


@inline
def new_stamp(search: Search) -> int:
    """Start a search: every node that lacks the stamp returned is unvisited."""
    search.heap[0].node += 1
    return search.heap[0].node


@inline
def last_stamp(search: Search) -> int:
    """The stamp with which to go on with the latest search."""
    return search.heap[0].node


@inline
def _note_places(search: Search, row: int, top: int) -> None:
    """Tell the nodes that a sift moved, from ``row`` up to its ancestor ``top``, where they are."""
    while row >= top:
        search.nodes[row_of(search.heap, row).node].place = row
        row >>= 1


@inline
def promote(search: Search, place: int, node: int, key: float) -> None:
    """Decrease the key of the node at ``place``. A place after the last adds the node."""
    _note_places(search, place, sift_up(search.heap, place, node, key))


@inline
def close_best(search: Search, size: int) -> None:
    """Take the top node off a heap of ``size`` nodes."""
    best = search.heap[1].node
    _note_places(search, sift_down(search.heap, size), 1)
    search.nodes[best].place = CLOSED
