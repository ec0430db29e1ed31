"""A bounding volume hierarchy (BVH), four branches wide, split by the surface-area heuristic."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import (
    I32,
    U8,
    Bytes,
    Floats,
    Floats2,
    Ints,
    Record,
    Table,
    Table2,
    helper,
    inline,
    kernel,
    table,
    table2,
)

WIDTH = 4
_LEAF = 4
_COUNT_BITS = _LEAF.bit_length()
_BINS = 16


class Branch(Record):
    """A box round the items from ``first`` to ``stop``, and all the layers among them.

    ``child`` is the node that divides them further. In a leaf it is the run itself, packed and
    negated, so that a search need not come back for it. An unused branch has no layers.
    """

    low_x: float
    low_y: float
    low_z: float
    high_x: float
    high_y: float
    high_z: float
    first: I32
    stop: I32
    child: I32
    layers: U8


class Bvh(NamedTuple):
    """Nodes with the root first, the items in the order that branches count them, and the depth."""

    nodes: Table2[Branch]
    order: Ints
    depth: int


class _Work(NamedTuple):
    items: Table[Branch]
    centres: Floats2
    order: Ints
    bins: Table[Branch]
    costs: Floats


@inline
def leaf_run(child: int) -> tuple[int, int]:
    """The first and the stop of the items in a leaf."""
    first = -child >> _COUNT_BITS
    return first, first + (-child & ((1 << _COUNT_BITS) - 1))


@helper
def _empty(box: Branch) -> None:
    box.low_x = box.low_y = box.low_z = math.inf
    box.high_x = box.high_y = box.high_z = -math.inf
    box.first = box.stop = box.layers = 0


@helper
def _absorb(box: Branch, other: Branch) -> None:
    """Grow a box to hold another, and its run by the other's length."""
    box.low_x, box.high_x = min(box.low_x, other.low_x), max(box.high_x, other.high_x)
    box.low_y, box.high_y = min(box.low_y, other.low_y), max(box.high_y, other.high_y)
    box.low_z, box.high_z = min(box.low_z, other.low_z), max(box.high_z, other.high_z)
    box.stop += other.stop - other.first
    box.layers |= other.layers


@helper
def _cost(box: Branch) -> float:
    """How likely a ray is to enter the box, times the work that it finds there."""
    if box.stop == box.first:
        return math.inf
    x, y, z = box.high_x - box.low_x, box.high_y - box.low_y, box.high_z - box.low_z
    return (x * y + y * z + z * x) * (box.stop - box.first)


@helper
def _enclose(work: _Work, box: Branch, first: int, stop: int) -> None:
    _empty(box)
    for index in range(first, stop):
        _absorb(box, work.items[work.order[index]])
    box.first, box.stop = first, stop


@inline
def _bin_of(centre: float, low: float, size: float) -> int:
    return min(int((centre - low) / size * _BINS), _BINS - 1)


@helper
def _best_cut(work: _Work, first: int, stop: int, axis: int) -> tuple[float, float]:
    """The cost and position of the cheapest way to part a run along an axis."""
    low, high = math.inf, -math.inf
    for index in range(first, stop):
        centre = work.centres[work.order[index], axis]
        low, high = min(low, centre), max(high, centre)
    best, cut = math.inf, low
    if high <= low:
        return best, cut
    for slot in range(_BINS + 1):
        _empty(work.bins[slot])
    for index in range(first, stop):
        item = work.order[index]
        _absorb(work.bins[_bin_of(work.centres[item, axis], low, high - low)], work.items[item])
    swept = work.bins[_BINS]
    for slot in range(_BINS):
        work.costs[slot] = _cost(swept)
        _absorb(swept, work.bins[slot])
    _empty(swept)
    for slot in range(_BINS - 1, 0, -1):
        _absorb(swept, work.bins[slot])
        if work.costs[slot] + _cost(swept) < best:
            best, cut = work.costs[slot] + _cost(swept), low + (high - low) * slot / _BINS
    return best, cut


@helper
def _part(work: _Work, first: int, stop: int) -> int:
    """Reorder a run into two, neither empty, and return where the second begins."""
    best, best_cut, best_axis = math.inf, -math.inf, 0
    for axis in range(3):
        cost, cut = _best_cut(work, first, stop, axis)
        if cost < best:
            best, best_cut, best_axis = cost, cut, axis
    middle = first
    for index in range(first, stop):
        item = work.order[index]
        if work.centres[item, best_axis] < best_cut:
            work.order[index], work.order[middle] = work.order[middle], item
            middle += 1
    return middle if first < middle < stop else (first + stop) >> 1


@helper
def _fill(work: _Work, node: Table[Branch]) -> None:
    """Starting from one branch that holds all, split the costliest until the node is full."""
    for spare in range(1, WIDTH):
        worst, most = 0, -1.0
        for slot in range(spare):
            if node[slot].stop - node[slot].first > _LEAF and _cost(node[slot]) > most:
                worst, most = slot, _cost(node[slot])
        if most < 0.0:
            return
        first, stop = node[worst].first, node[worst].stop
        middle = _part(work, first, stop)
        _enclose(work, node[worst], first, middle)
        _enclose(work, node[spare], middle, stop)


@kernel
def grow_tree(work: _Work, nodes: Table2[Branch]) -> tuple[int, int]:
    """Build the BVH one depth after another. Returns the number of nodes, and the depth."""
    _enclose(work, nodes[0, 0], 0, len(work.order))
    count, done, depth = 1, 0, 0
    while done < count:
        depth, row_end = depth + 1, count
        for index in range(done, row_end):
            _fill(work, nodes[index])
            for slot in range(WIDTH):
                branch = nodes[index, slot]
                if branch.stop - branch.first > _LEAF:
                    _enclose(work, nodes[count, 0], branch.first, branch.stop)
                    branch.child = count
                    count += 1
                else:
                    branch.child = -((branch.first << _COUNT_BITS) + branch.stop - branch.first)
        done = row_end
    return count, depth


def build_bvh(low: Floats2, high: Floats2, layers: Bytes) -> Bvh:
    """A BVH over boxes given by their corners, each of shape (n, 3)."""
    items = table(Branch, len(low))
    for axis, name in enumerate("xyz"):
        items[f"low_{name}"][:], items[f"high_{name}"][:] = low[:, axis], high[:, axis]
    items["stop"][:], items["layers"][:] = 1, layers
    order = np.arange(len(low), dtype=np.int32)
    centres = np.ascontiguousarray((low + high) / 2)
    work = _Work(items, centres, order, table(Branch, _BINS + 1), np.zeros(_BINS))
    nodes = table2(Branch, len(low) // (WIDTH - 1) + 1, WIDTH)
    count, depth = grow_tree(work, nodes)
    return Bvh(nodes[:count].copy(), order, depth)
