"""The doorways and windows of the buildings, as the rules see them."""

from __future__ import annotations

from typing import NamedTuple

from tripod_attack._village.plan import Plot, Point, Spot
from tripod_attack._village.slabs import Slab

_LEAF = 0.1  # the thickness of a shut door


class Doorway(NamedTuple):
    """The feet of its two posts, on the outer face of the wall. Indoors is on their left."""

    a: Point
    b: Point
    height: float

    @property
    def middle(self) -> Point:
        """The middle of its threshold."""
        return (self.a[0] + self.b[0]) / 2, (self.a[1] + self.b[1]) / 2, self.a[2]

    @property
    def slab(self) -> Slab:
        """Its door, shut."""
        floor, top = self.a[2], self.a[2] + self.height
        return Slab(self.a[:2], self.b[:2], _LEAF, (floor, floor), (top, top))


class Window(NamedTuple):
    """Its middle, on the outer face of the wall, and the unit vector that points out of it."""

    at: Point
    outwards: Spot
    plot: Plot

    def outside(self, distance: float) -> Point:
        """The point so far in front of it."""
        (x, y, z), (east, north) = self.at, self.outwards
        return x + east * distance, y + north * distance, z
