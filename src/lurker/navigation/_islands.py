"""Numbering the connected parts of a mesh."""

from __future__ import annotations

from lurker._jit import Ints, inline, kernel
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


KERNELS = (label_islands,)
