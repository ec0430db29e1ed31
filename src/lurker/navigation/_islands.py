"""Islands: numbering the connected components of a mesh, by union-find."""

from __future__ import annotations

from lurker._jit import Ints, inline, kernel
from lurker.navigation._free_list import FreeList
from lurker.navigation._mesh import NONE, Mesh


@inline
def root_of(parents: Ints, item: int) -> int:
    """The item that stands for a set, in a forest of sets."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@inline
def unite(parents: Ints, a: int, b: int) -> None:
    """Join two sets. The lowest item stands for both."""
    first, second = root_of(parents, a), root_of(parents, b)
    parents[max(first, second)] = min(first, second)


@kernel
def label_islands(mesh: Mesh, parents: Ints) -> None:
    """Give each polygon the number of its island. Links join islands, even one-way links."""
    for polygon in range(len(mesh.polygons)):
        parents[polygon], shape = polygon, mesh.polygons[polygon]
        for edge in range(shape.first, shape.first + shape.count):
            if NONE < mesh.edges[edge].neighbour < polygon:
                unite(parents, polygon, mesh.edges[edge].neighbour)
    for number in range(len(mesh.links)):
        if mesh.links[number].open:
            unite(parents, mesh.links[number].polygon, mesh.links[number].neighbour)
    islands = 0
    for polygon in range(len(mesh.polygons)):
        if parents[polygon] == polygon:
            mesh.polygons[polygon].island, islands = islands, islands + 1
        else:
            mesh.polygons[polygon].island = mesh.polygons[parents[polygon]].island


@kernel
def inherit_islands(mesh: Mesh, free_list: FreeList, revision: int) -> bool:
    """Give the polygons born at a revision the islands of those around them, which are queued.

    Returns False if the edit may have parted or joined islands, so that all need new numbers.
    """
    queue, parents, polygons = (
        free_list.queue[: free_list.ledger[0].queued],
        free_list.near,
        mesh.polygons,
    )
    for polygon in queue:
        parents[polygon] = polygon
        if polygons[polygon].born == revision:
            polygons[polygon].island = NONE
    for polygon in queue:
        shape = polygons[polygon]
        for edge in range(shape.first, shape.first + shape.count):
            neighbour = mesh.edges[edge].neighbour
            if neighbour != NONE and free_list.place[neighbour]:
                unite(parents, polygon, neighbour)
    for polygon in queue:
        if polygons[polygon].count and polygons[polygon].born != revision:
            root, before = root_of(parents, polygon), root_of(free_list.groups, polygon)
            parted = free_list.seen[before] != 0 and free_list.seen[before] != root + 1
            if polygons[root].island == NONE:
                polygons[root].island = polygons[polygon].island
            if parted or polygons[root].island != polygons[polygon].island:
                return False
            free_list.seen[before] = root + 1
    for polygon in queue:
        polygons[polygon].island = polygons[root_of(parents, polygon)].island
        if polygons[polygon].count and polygons[polygon].island == NONE:
            return False
    return True


KERNELS = (label_islands, inherit_islands)
