"""A binary min-heap for kernels: the priority queue of every search.

The heap fills rows 1 to ``size`` of a table, and its user keeps ``size``. Row 1 has the least key.
Row 0 is never touched. The order of equal keys depends only on the order of the calls.
"""

from __future__ import annotations

import numpy as np

from lurker._jit import Record, Table, inline, table


class Slot(Record):
    """A row of a heap: the number of a node, and the key that it waits by."""

    key: float
    node: int


def new_heap(capacity: int) -> Table[Slot]:
    """An empty heap with room for so many nodes."""
    return table(Slot, capacity + 1)


@inline
def row_of(heap: Table[Slot], row: int) -> Slot:
    """``heap[row]``. An unsigned index spares the test for a negative one, in the hottest loops."""
    return heap[np.uint64(row)]  # type: ignore[call-overload, no-any-return]


@inline
def sift_up(heap: Table[Slot], row: int, node: int, key: float) -> int:
    """Put a node at ``row``, or as far above it as its key deserves. Returns its row."""
    slot = row_of(heap, row)
    while row > 1:
        above = row_of(heap, row >> 1)
        if above.key <= key:
            break
        slot.key, slot.node, slot, row = above.key, above.node, above, row >> 1
    slot.key, slot.node = key, node
    return row


@inline
def sift_down(heap: Table[Slot], size: int) -> int:
    """Drop the top node, and sink the last one from its place. Returns the row where that stops."""
    row, slot, last = 1, heap[1], row_of(heap, size)
    key, node = last.key, last.node
    while 2 * row < size:
        child = 2 * row
        child += row_of(heap, child + 1).key < row_of(heap, child).key
        below = row_of(heap, child)
        if below.key >= key:
            break
        slot.key, slot.node, slot, row = below.key, below.node, below, child
    slot.key, slot.node = key, node
    return row


@inline
def push(heap: Table[Slot], size: int, node: int, key: float) -> int:
    """Add a node, and return the new size."""
    sift_up(heap, size + 1, node, key)
    return size + 1


@inline
def pop(heap: Table[Slot], size: int) -> int:
    """Drop the top node, which the caller has read from row 1, and return the new size."""
    sift_down(heap, size)
    return size - 1
