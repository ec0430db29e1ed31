"""The ground that a belief map covers, as cells and the ways between them.

A cell is one connected piece of the mesh within one square of a lattice. So a square holds a cell
for each storey and for each side of a thin wall, and no doorway is too narrow to be found.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import (
    I8,
    I32,
    Floats,
    Floats2,
    Ints,
    Ints2,
    Record,
    Singles2,
    Table,
    helper,
    inline,
)
from lurker.geometry._vectors import Vec3
from lurker.navigation._heap import Slot, pop, push
from lurker.navigation._mesh import NONE, span
from lurker.senses._beams import point_at

WAYS = 12
"""The most ways that lead out of a cell."""


class Lattice(NamedTuple):
    """``side`` by ``side`` squares from the corner (x, y). Only its inner circle is used."""

    x: float
    y: float
    step: float
    side: int


class Cell(Record):
    """A piece of ground."""

    size: float
    square: I32
    next: I32  # another cell in the same square
    ways: I8
    area: I8


class Chance(Record):
    """The chance that the target is on a cell."""

    settled: float  # that it has stopped here
    moving: float  # that it is here on its way to somewhere


class Patch(NamedTuple):
    """Cell c is at ``points[c]``, and leads to the first ``cells[c].ways`` of ``ways[c]``."""

    lattice: Lattice
    cells: Table[Cell]
    chances: Table[Chance]
    points: Floats2
    ways: Ints2
    lengths: Singles2
    heads: Ints  # the first cell in each square


class Routes(NamedTuple):
    """Walking distances from some cells, the cells in that order, and the way back from each."""

    distances: Floats
    order: Ints
    parents: Ints


@inline
def line_at(lattice: Lattice, offset: float) -> int:
    """The row or column at an offset from the corner. Beyond the lattice it is -1 or ``side``."""
    return math.floor(min(max(offset / lattice.step, -1.0), float(lattice.side)))


@helper
def cells_near(patch: Patch, point: Vec3, found: Ints) -> int:
    """Write the cells in the nine squares round a point, the nearest first, and count them."""
    lattice, count = patch.lattice, 0
    column, row = line_at(lattice, point.x - lattice.x), line_at(lattice, point.y - lattice.y)
    for y in range(max(row - 1, 0), min(row + 2, lattice.side)):
        for x in range(max(column - 1, 0), min(column + 2, lattice.side)):
            cell = patch.heads[y * lattice.side + x]
            while cell != NONE:
                apart, place = span(point_at(patch.points, cell), point), count
                while place > 0 and span(point_at(patch.points, found[place - 1]), point) > apart:
                    if place < len(found):
                        found[place] = found[place - 1]
                    place -= 1
                if place < len(found):
                    found[place] = cell
                count = min(count + 1, len(found))
                cell = patch.cells[cell].next
    return count


class Limits(NamedTuple):
    """A flood stops at a distance, or once it has covered enough of the chance."""

    distance: float
    chance: float
    costs: Floats


@helper
def flood(patch: Patch, routes: Routes, heap: Table[Slot], limits: Limits) -> int:
    """Dijkstra's algorithm from the cells whose distance is 0. Returns how many it reached."""
    size = count = 0
    for cell in range(len(patch.cells)):
        if routes.distances[cell] == 0.0:
            routes.parents[cell] = cell
            size = push(heap, size, cell, 0.0)
    covered = 0.0
    while size > 0 and covered < limits.chance:
        distance, cell = heap[1].key, heap[1].node
        size = pop(heap, size)
        if distance > routes.distances[cell]:
            continue
        routes.order[count] = cell
        count += 1
        here = patch.cells[cell]
        covered += patch.chances[cell].settled + patch.chances[cell].moving
        for way in range(here.ways):
            other, onward = patch.ways[cell, way], distance + patch.lengths[cell, way]
            if onward < routes.distances[other] and onward <= limits.distance:
                area = patch.cells[other].area
                if area == here.area or math.isfinite(limits.costs[area]):
                    routes.distances[other], routes.parents[other] = onward, cell
                    size = push(heap, size, other, onward)
    return count
