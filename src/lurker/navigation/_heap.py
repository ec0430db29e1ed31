"""A binary min-heap for kernels: the priority queue of every search.

The heap fills rows 1 to ``size`` of a table, and its user keeps ``size``. Row 1 has the least key.
Row 0 is never touched. The order of equal keys depends only on the order of the calls.
"""

from __future__ import annotations

from lurker._jit import Record, Table, inline, table


class Slot(Record):
    """A row of a heap: the number of a node, and the key that it waits by."""

    key: float
    node: int


def new_heap(capacity: int) -> Table[Slot]:
    """An empty heap with room for so many nodes."""
    return table(Slot, capacity + 1)


@inline
def sift_up(heap: Table[Slot], row: int, node: int, key: float) -> int:
    """Put a node at ``row``, or as far above it as its key deserves. Returns its row."""
    while row > 1:
        above = heap[row >> 1]
        if above.key <= key:
            break
        heap[row] = above
        row >>= 1
    slot = heap[row]
    slot.key, slot.node = key, node
    return row


@inline
def sift_down(heap: Table[Slot], size: int) -> int:
    """Drop the top node, and sink the last one from its place. Returns the row where that stops."""
    row, last = 1, heap[size]
    key = last.key
    while 0 < 2 * row < size:
        left, right = heap[2 * row].key, heap[2 * row + 1].key
        if min(left, right) >= key:
            break
        child = 2 * row + (right < left)
        heap[row] = heap[child]
        row = child
    heap[row] = last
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
