"""How lit a point is: an ambient level, and lamps that cast shadows."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import I32, Bools, Floats, Floats2, Record, Table, helper, kernel, table
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._layers import OPAQUE
from lurker.geometry._vectors import Vec3
from lurker.senses._beams import Beams, beams, point_at, put_beam, traced
from lurker.senses._sight import chest_of, eye_of, gaze_of
from lurker.senses._tables import NOBODY, Scene, Source

_SWEEPS_AT = 0.6  # the share of its range at which an idle searchlight meets level ground
_AIMS_ABOVE = 1.0  # metres above the feet of what a searchlight is trained on
_SOFT_EDGE = 0.25  # the outer share of a beam's angle, over which it fades


class Lamp(Record):
    """One light. The pose of one that is borne is worked out from its bearer's."""

    x: float
    y: float
    z: float
    aim_x: float
    aim_y: float
    aim_z: float
    range: float
    spread: float  # half the beam's angle, in radians
    intensity: float  # 0 while it is off
    bearer: I32
    torch: bool  # borne by a target
    sweeps: bool  # it points where its bearer looks
    altitude: float  # how far above the ground its bearer flies


class _Shaft(Record):
    """Light that reaches a point unless something is in the way."""

    point: int
    strength: float


class _Shafts(NamedTuple):
    rows: Table[_Shaft]
    rays: Beams


@helper
def _gaze(scene: Scene, lamp: Lamp, flat: bool) -> Vec3:
    """At what the bearer has in view, or else at the ground ahead."""
    agent, focus = scene.agents[lamp.bearer], scene.watchers[lamp.bearer].focus
    ahead = _SWEEPS_AT * lamp.range
    gaze = gaze_of(agent, scene.parameters[lamp.bearer])
    x, y, z = gaze.x * ahead, gaze.y * ahead, agent.z - lamp.altitude - lamp.z
    if focus != NOBODY:
        record = scene.records[lamp.bearer, focus]
        in_front = (record.x - lamp.x) * x + (record.y - lamp.y) * y > 0.0
        if record.seen or (record.source == Source.GLIMPSE and in_front):
            x, y, z = record.x - lamp.x, record.y - lamp.y, record.z + _AIMS_ABOVE - lamp.z
    z = 0.0 if flat else z
    size = math.sqrt(x * x + y * y + z * z)
    return Vec3(x / size, y / size, z / size) if size > 0.0 else Vec3(1.0, 0.0, 0.0)


@kernel
def carry(scene: Scene, lamps: Table[Lamp], flat: bool) -> None:
    """Put each borne lamp where its bearer is."""
    for index in range(len(lamps)):
        lamp = lamps[index]
        if lamp.bearer != NOBODY:
            agent = scene.agents[lamp.bearer]
            at = chest_of(agent) if lamp.torch else eye_of(agent, scene.parameters[lamp.bearer])
            lamp.x, lamp.y, lamp.z = at
            if lamp.sweeps:
                lamp.aim_x, lamp.aim_y, lamp.aim_z = _gaze(scene, lamp, flat)


@helper
def _strength(lamp: Lamp, point: Vec3, flat: bool) -> float:
    x, y, z = point.x - lamp.x, point.y - lamp.y, 0.0 if flat else point.z - lamp.z
    square = x * x + y * y + z * z
    if square >= lamp.range * lamp.range:
        return 0.0
    strength = lamp.intensity * (1.0 - square / (lamp.range * lamp.range))
    if lamp.spread >= math.pi or square < 1e-12:
        return strength
    cosine = (x * lamp.aim_x + y * lamp.aim_y + z * lamp.aim_z) / math.sqrt(square)
    if cosine < 1.0 - lamp.spread * lamp.spread / 2:  # Surely outside, without the cost of acos.
        return 0.0
    inside = 1.0 - math.acos(min(max(cosine, -1.0), 1.0)) / lamp.spread
    return strength * min(max(inside / _SOFT_EDGE, 0.0), 1.0)


@kernel
def shine(lamps: Table[Lamp], points: Floats2, torches: bool, flat: bool, out: _Shafts) -> int:
    """Write the shafts from lamps to points, and return their number, even if it is too many."""
    west = south = math.inf
    east = north = -math.inf
    for row in range(len(points)):
        west, east = min(west, points[row, 0]), max(east, points[row, 0])
        south, north = min(south, points[row, 1]), max(north, points[row, 1])
    count = 0
    for index in range(len(lamps)):
        lamp = lamps[index]
        away = max(west - lamp.x, lamp.x - east, south - lamp.y, lamp.y - north)
        if away >= lamp.range or lamp.intensity == 0.0 or (lamp.torch and not torches):
            continue
        for row in range(len(points)):
            point = point_at(points, row)
            strength = _strength(lamp, point, flat)
            if strength > 0.0:
                if count < len(out.rows):
                    shaft = out.rows[count]
                    shaft.point, shaft.strength = row, strength
                    put_beam(out.rays, count, Vec3(lamp.x, lamp.y, lamp.z), point, OPAQUE)
                count += 1
    return count


@kernel
def add_up(shafts: Table[_Shaft], clear: Bools, levels: Floats) -> None:
    """Add the shafts that arrive, up to full light."""
    for index in range(len(clear)):
        if clear[index]:
            shaft = shafts[index]
            levels[shaft.point] = min(levels[shaft.point] + shaft.strength, 1.0)


KERNELS = (carry, shine, add_up)


class Lighting:
    """One world's light."""

    def __init__(self, collision: CollisionWorld, flat: bool) -> None:
        self._collision = collision
        self._flat = flat
        self.ambient = 1.0
        self.lamps = table(Lamp, 0)
        self._shafts = _Shafts(table(_Shaft, 0), beams(0))

    def pose(self, scene: Scene) -> Table[Lamp]:
        """The lamps, with those that are borne brought up to date."""
        carry(scene, self.lamps, self._flat)
        return self.lamps

    def at(self, scene: Scene, points: Floats2, torches: bool = True) -> Floats:
        """From 0 to 1, for each point."""
        levels = np.full(len(points), self.ambient)
        if self.ambient < 1.0 and len(self.lamps):
            lamps = self.pose(scene)
            count = shine(lamps, points, torches, self._flat, self._shafts)
            if count > len(self._shafts.rows):
                self._shafts = _Shafts(table(_Shaft, 2 * count), beams(2 * count))
                shine(lamps, points, torches, self._flat, self._shafts)
            add_up(self._shafts.rows, traced(self._collision, self._shafts.rays, count), levels)
        return levels
