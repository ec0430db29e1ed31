"""How far sound has to go round walls, measured along a navigation mesh."""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats2
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import SOLID
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import TOUCH

# Where to look for floor round a sound: out to the half-width of a large table, crate or pit.
_RING = [
    (reach * math.cos(turn * math.tau / 8), reach * math.sin(turn * math.tau / 8))
    for reach in (0.0, 1.0, 2.0, 4.0)
    for turn in range(8 if reach else 1)
]
_FARTHEST_FLOOR = 4.0  # metres from a point of the ring
_RAISED = 0.3  # metres. A sound on a surface must not be stopped by that surface.
_HEAD_HEIGHT = 1.5
_MOST_KEPT = 256


class Air:
    """Sound follows the floor, but its source need not be on floor that the listener can walk to.

    From a table, a pit or a ledge it first goes straight to an outlet: the nearest point of each
    island of the mesh that it has a clear line to.
    """

    def __init__(self, mesh: DynamicMesh, collision: CollisionWorld) -> None:
        self.mesh = mesh
        self._collision = collision
        self._revision = -1
        self._in_one_piece = True
        self._outlets: dict[Inner, list[Inner]] = {}

    def lengths(self, listeners: Floats2, sources: Floats2, limits: Floats) -> Floats:
        """The length of each way, or infinity if there is none within its limit."""
        lengths = self.mesh.distances(listeners, sources, limits, self._floor_of)
        if math.inf not in lengths.tolist():
            return lengths
        lost = (lengths == math.inf).nonzero()[0]
        self._follow_mesh()
        by_source: dict[Inner, list[int]] = {}
        for row, (x, y, z) in zip(lost.tolist(), sources[lost].tolist(), strict=True):
            by_source.setdefault((x, y, z), []).append(row)
        for source, rows in by_source.items():
            for outlet in (
                () if self._all_joined(source, listeners[rows]) else self._outlets_of(source)
            ):
                first_leg, ends = math.dist(source, outlet), np.full((len(rows), 3), outlet)
                rest = self.mesh.distances(
                    listeners[rows], ends, limits[rows] - first_leg, self._floor_of
                )
                lengths[rows] = np.minimum(lengths[rows], first_leg + rest)
        return lengths

    def forget(self) -> None:
        """Note that what blocks sound has changed."""
        self._outlets.clear()

    def _floor_of(self, point: Inner) -> Inner | None:
        """The nearest floor may be beyond a thin wall, as it is from deep in a sharp corner."""
        found = self.mesh.nearest(point, math.inf)
        if found and math.dist(found[1], point) > TOUCH and not self._carries(point, found[1]):
            found = self.mesh.place(point, math.inf)
        return found and found[1]

    def _carries(self, a: Inner, b: Inner) -> bool:
        return self._collision.is_clear((*a[:2], a[2] + _RAISED), (*b[:2], b[2] + _RAISED), SOLID)

    def _follow_mesh(self) -> None:
        if self._revision != self.mesh.revision:
            polygons, self._revision = self.mesh.mesh.polygons, self.mesh.revision
            self._in_one_piece = len(set(polygons["island"][polygons["count"] > 0].tolist())) < 2
            self.forget()

    def _all_joined(self, source: Inner, listeners: Floats2) -> bool:
        """Whether the source is on the listeners' own floor, so that it was merely too far."""
        found = self.mesh.nearest(source, _HEAD_HEIGHT + _RAISED)
        if found is None or math.dist(found[1][:2], source[:2]) > _RAISED:
            return False
        if self._in_one_piece:
            return True
        islands = self.mesh.mesh.polygons["island"]
        theirs = (self.mesh.nearest((x, y, z), math.inf) for x, y, z in listeners.tolist())
        return all(each is None or islands[each[0]] == islands[found[0]] for each in theirs)

    def _outlets_of(self, source: Inner) -> list[Inner]:
        x, y, z = source
        if source in self._outlets:
            return self._outlets[source]
        if len(self._outlets) >= _MOST_KEPT:
            self.forget()
        found = [
            it
            for dx, dy in _RING
            if (it := self.mesh.nearest((x + dx, y + dy, z), _FARTHEST_FLOOR))
        ]
        nearest: dict[int, Inner] = {}
        for polygon, at in sorted(found, key=lambda each: (math.dist(each[1], source), each[1])):
            island, above = (
                int(self.mesh.mesh.polygons["island"][polygon]),
                (*at[:2], at[2] + _HEAD_HEIGHT),
            )
            if island not in nearest and self._collision.is_clear(
                (x, y, z + _RAISED), above, SOLID
            ):
                nearest[island] = at
        self._outlets[source] = list(nearest.values())
        return self._outlets[source]


class UprightAir(Air):
    """The air of a side view, whose mesh lies flat on the axes of the level's plan."""

    def __init__(self, mesh: DynamicMesh, collision: CollisionWorld, side: int) -> None:
        super().__init__(mesh, collision)
        self._side = side

    def lengths(self, listeners: Floats2, sources: Floats2, limits: Floats) -> Floats:
        ends = self._laid_flat(listeners), self._laid_flat(sources)
        return self.mesh.distances(*ends, limits, self._floor_of)

    def _carries(self, a: Inner, b: Inner) -> bool:
        return super()._carries(*((x, 0.0, y * self._side - _RAISED) for x, y, _ in (a, b)))

    def _laid_flat(self, feet: Floats2) -> Floats2:
        up = (feet[:, 2] + _RAISED) * self._side
        return np.column_stack([feet[:, 0], up, np.zeros(len(feet))])
