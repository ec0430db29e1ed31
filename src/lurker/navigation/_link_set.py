"""The off-mesh links of one dynamic mesh, kept as the tables that kernels read."""

from __future__ import annotations

import bisect
import copy
import math
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from lurker._jit import Bools, Floats, Floats2, Ints, table
from lurker.geometry._frame import Inner
from lurker.navigation._cutters import Box, meets
from lurker.navigation._links import UNTIED, Anchor
from lurker.navigation._mesh import NONE, Link
from lurker.navigation._placement import Placer

A = TypeVar("A", bound=np.ndarray[Any, Any])

_REACH = 1.0  # metres, beyond 1.5 radii, by which an end is moved onto the mesh
_LEEWAY = 0.3  # and by which it may be off the baked mesh, and still be pinned to that
# The share of the radius by which an edit may move a pinned end: too little to pass a shut door.
_GIVE = 0.9
_NOWHERE = -1.0  # as an anchor's ``within``
_EXACTLY = 1e-6
_ON_ITS_ARC = 0.01  # metres by which an end of a found jump may move


class _Loose(NamedTuple):
    """An end with no baked ground near it, as in a dug cell. Edits nearby place it again."""

    point: Inner
    box: Box


class LinkSet:
    """Rows 2n and 2n + 1 are the two ways of the link with the nth lowest key.

    Found jumps come first, since their keys run up to -2.

    Attributes:
        links: A new array after each change. Rows that are new are ``UNTIED``.
    """

    def __init__(self, radius: float) -> None:
        self.links, self.anchors = table(Link, 0), table(Anchor, 0)
        self._radius, self._reach = radius, _REACH + 1.5 * radius
        self._keys: list[int] = []
        self._loose: dict[tuple[int, int], _Loose] = {}
        self._unplaced: set[tuple[int, int]] = set()

    def __len__(self) -> int:
        return len(self._keys)

    def fork(self) -> LinkSet:
        """A copy whose links can be tied to another mesh, but not added or removed."""
        twin = copy.copy(self)
        twin.links, twin.anchors = self.links.copy(), self.anchors.copy()
        return twin

    def put(
        self, key: int, ends: tuple[Inner, Inner], two_way: bool, area: int, baked: Placer
    ) -> None:
        """Add a link, or replace the one with this key."""
        self.drop(key)
        links, anchors = table(Link, 2), table(Anchor, 2)
        links["key"], links["area"], links["polygon"] = key, area, UNTIED
        for end, (point, is_open) in enumerate(zip(ends, (True, two_way), strict=True)):
            found = baked.place(point, self._reach)
            if found and math.dist(found[1][:2], point[:2]) <= 1.5 * self._radius + _LEEWAY:
                anchors[end] = (*found[1], max(_GIVE * self._radius, _EXACTLY), is_open)
                continue
            anchors[end] = (*point, _NOWHERE, is_open)
            x, y, reach = point[0], point[1], self._reach + self._radius
            self._loose[key, end] = _Loose(point, (x - reach, y - reach, x + reach, y + reach))
            self._unplaced.add((key, end))
        number = bisect.bisect(self._keys, key)
        self._keys.insert(number, key)
        self.links = _spliced(self.links, 2 * number, 0, links)
        self.anchors = _spliced(self.anchors, 2 * number, 0, anchors)

    def put_found(self, starts: Floats2, ends: Floats2, areas: Ints) -> None:
        """Lay the found jumps, as one-way links that are shut, in place of any before."""
        keys, before = list(range(NONE - len(starts), NONE)), bisect.bisect(self._keys, NONE)
        links, anchors = table(Link, 2 * len(keys)), table(Anchor, 2 * len(keys))
        links["key"], links["area"] = np.repeat(keys, 2), np.repeat(areas, 2)
        links["polygon"], anchors["within"] = UNTIED, _ON_ITS_ARC
        for rows, points in ((anchors[::2], starts), (anchors[1::2], ends)):
            rows["x"], rows["y"], rows["z"] = points.T
        self._keys[:before] = keys
        self.links = _spliced(self.links, 0, 2 * before, links)
        self.anchors = _spliced(self.anchors, 0, 2 * before, anchors)

    def open_found(self, clear: Bools) -> bool:
        """Open or shut each found link, and say whether any changed."""
        gates = self.anchors["open"][: 2 * len(clear) : 2]
        if np.array_equal(gates, clear):
            return False
        gates[:], self.links = clear, _spliced(self.links, 0, 0, self.links[:0])
        return True

    def drop(self, key: int) -> bool:
        """Remove a link, and say whether it was there."""
        number = bisect.bisect_left(self._keys, key)
        if self._keys[number : number + 1] != [key]:
            return False
        del self._keys[number]
        self.links = _spliced(self.links, 2 * number, 2, self.links[:0])
        self.anchors = _spliced(self.anchors, 2 * number, 2, self.anchors[:0])
        for end in range(2):
            self._loose.pop((key, end), None)
            self._unplaced.discard((key, end))
        return True

    def place_loose_ends(self, placer: Placer, edited: list[Box]) -> None:
        """Find ground for the loose ends that are new, or near an edit."""
        if edited:
            self._unplaced.update(
                name for name, end in self._loose.items() if meets(end.box, edited)
            )
        for key, end in self._unplaced:
            point, row = self._loose[key, end].point, 2 * bisect.bisect_left(self._keys, key) + end
            found = placer.place(point, self._reach)
            place = (*found[1], _EXACTLY) if found else (*point, _NOWHERE)
            self.anchors[row] = (*place, self.anchors["open"][row])
            self.links["polygon"][row] = UNTIED
        self._unplaced.clear()

    def has_one_way_or_banned(self, costs: Floats) -> bool:
        """Whether some link joins two islands that a body with these costs cannot pass between."""
        return bool(self._keys) and not (
            self.anchors["open"].all() and np.isfinite(costs[self.links["area"]]).all()
        )


def _spliced(rows: A, at: int, dropped: int, added: A) -> A:
    """A copy with some rows replaced. It goes by bytes, as NumPy copies records field by field."""
    parts = [part.view(np.uint8) for part in (rows[:at], added, rows[at + dropped :])]
    return cast(A, np.concatenate(parts).view(rows.dtype))
