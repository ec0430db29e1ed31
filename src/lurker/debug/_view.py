"""Where the game's points fall on a flat picture."""

from __future__ import annotations

import math
import reprlib
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import Bools, Floats, Floats2
from lurker.geometry._frame import Point, PointLike
from lurker.geometry._layers import BARRIER, IMPASSABLE, OPAQUE
from lurker.levels._level import Level, geometry_of

HEADROOM = 1.9
"""Metres above a storey's floor at which a 3D level is cut open."""

_BUMP = 0.75  # metres of rise that do not redraw the level
_DIP = 0.05  # and of fall. Any more would lift the cut into the lintels of doors.
_KNEE = 0.3  # metres above a body's feet from which to look for its floor


@dataclass(frozen=True, slots=True)
class View:
    """A camera that looks straight down on a level.

    A 2D point lands on the pixel ``point * zoom - offset``, as with the usual scrolling camera.
    ``y_up`` turns y round first. A 3D level shows x to the right, and z downwards if y is up, or y
    upwards if z is. ``storey`` is the height of a floor: what is overhead there is cut away.
    """

    level: Level
    _: KW_ONLY
    zoom: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)
    y_up: bool = False
    storey: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.level, Level):
            raise BadValueError(f"level must be a Level, not {reprlib.repr(self.level)}.")
        number(self.zoom, "zoom", least=1e-9, most=1e9)
        if self.storey is not None:
            number(self.storey, "storey")
        try:
            x, y = self.offset
        except (TypeError, ValueError):
            given = reprlib.repr(self.offset)
            raise BadValueError(f"offset must be two numbers, in pixels, not {given}.") from None
        object.__setattr__(self, "offset", (number(x, "offset"), number(y, "offset")))

    def to_pixel(self, point: PointLike) -> tuple[float, float]:
        """The pixel for one of the game's points."""
        numbers = tuple(point)
        down = numbers[self._down_axis] * self._down_sign
        return numbers[0] * self.zoom - self.offset[0], down * self.zoom - self.offset[1]

    def to_pixels(self, points: ArrayLike) -> Floats2:
        """The pixels, of shape (n, 2), for many points."""
        given, size = np.asarray(points, np.float64), self.level.dimensions
        if given.size and (given.ndim != 2 or given.shape[1] != size):
            raise BadValueError(
                f"points must have {size} numbers each in this level, not the shape {given.shape}."
            )
        plan = given.reshape(-1, size)[:, :: self._down_axis][:, :2]
        pixels: Floats2 = plan * (self.zoom, self.zoom * self._down_sign) - self.offset
        return pixels

    def to_point(self, pixel: PointLike) -> Point:
        """The game's point under a pixel. In 3D it is at the height of the storey, or else 0."""
        x, y = pixel
        point = [float(self.storey or 0)] * self.level.dimensions
        point[0] = (x + self.offset[0]) / self.zoom
        point[self._down_axis] = (y + self.offset[1]) / self.zoom * self._down_sign
        return tuple(point)

    def centred(self, point: PointLike, size: tuple[int, int]) -> View:
        """This view, moved to put a point in the middle of a picture of ``size`` pixels."""
        x, y = self.to_pixel(point)
        left, top = self.offset
        return replace(self, offset=(left + x - size[0] / 2, top + y - size[1] / 2))

    def fitted(self, size: tuple[int, int]) -> View:
        """This view, zoomed and moved to show the whole level in a picture of ``size`` pixels."""
        corners = np.array(self.level.bounds)
        extent = np.maximum(np.ptp(self.to_pixels(corners), axis=0), 1e-6 * self.zoom)
        zoom = self.zoom * float(np.min(np.array(size) / extent)) * 0.96
        return replace(self, zoom=zoom).centred(corners.mean(axis=0).tolist(), size)

    def covering(self, size: tuple[int, int]) -> tuple[Point, float]:
        """The centre and radius of a circle round all that a picture of ``size`` pixels shows."""
        return self.to_point((size[0] / 2, size[1] / 2)), math.hypot(*size) / 2 / self.zoom

    def shows(self, feet: ArrayLike) -> Bools:
        """For points on the ground, whether their floor is the one that this storey shows."""
        return on_storey(
            self.level, geometry_of(self.level).frame.points_in(feet, "feet"), self.storey
        )

    @property
    def _down_axis(self) -> int:
        return 2 if self.level.up == "y" else 1

    @property
    def _down_sign(self) -> int:
        if geometry_of(self.level).frame.side > 0:
            return -1  # A side view is never upside down.
        return -1 if self.level.up == "z" or (self.level.up is None and self.y_up) else 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Elevation(View):
    """A camera that looks level at a 3D level, which is cut open by an upright plane.

    It looks up the plan, or with ``turned`` from the plan's right. ``section`` is where the plane
    crosses the axis that it looks along.
    """

    turned: bool = False
    section: float = 0.0

    @property
    def depth_axis(self) -> int:
        """The game's axis that it looks along."""
        return 0 if self.turned else 3 - self._up_axis

    def to_pixel(self, point: PointLike) -> tuple[float, float]:
        x, y = self.to_pixels([tuple(point)])[0].tolist()
        return x, y

    def to_pixels(self, points: ArrayLike) -> Floats2:
        given = np.reshape(np.asarray(points, np.float64), (-1, 3))
        pixels: Floats2 = given[:, self._axes] * self._scales - self.offset
        return pixels

    def to_point(self, pixel: PointLike) -> Point:
        point = np.full(3, self.section)
        point[self._axes] = np.add(tuple(pixel), self.offset) / self._scales
        return tuple(point.tolist())

    def covering(self, size: tuple[int, int]) -> tuple[Point, float]:
        reach = math.dist(*self.level.bounds) + math.hypot(*size) / self.zoom
        return self.to_point((size[0] / 2, size[1] / 2)), reach

    def behind(self, points: ArrayLike) -> Floats:
        """How far beyond the section some points lie."""
        away = -1 if self.turned else -self._down_sign
        depths: Floats = (np.asarray(points)[:, self.depth_axis] - self.section) * away
        return depths

    @property
    def _up_axis(self) -> int:
        return 1 if self.level.up == "y" else 2

    @property
    def _axes(self) -> list[int]:
        return [3 - self._up_axis - self.depth_axis, self._up_axis]

    @property
    def _scales(self) -> tuple[float, float]:
        return self.zoom * (-self._down_sign if self.turned else 1), -self.zoom


def storey_for(level: Level, position: Point, present: float | None) -> float:
    """The storey at which to show a body of a 3D level: its floor, or else near enough ``present``.

    A jumper's or a flier's is the floor beneath it.
    """
    geometry, metre = geometry_of(level), level.units_per_metre
    x, y, z = geometry.frame.point_in(position, "position")
    top, bottom = z + _KNEE, min(float(geometry.box[0, 2]), z) - 1.0
    hit = geometry.prepared_collision_world.cast((x, y, top), (x, y, bottom), IMPASSABLE)
    drop = max((top - bottom) * hit.share - _KNEE, 0.0) if hit else 0.0
    floor = position["xyz".index(level.up or "z")] - drop * metre
    if present is not None and -_DIP <= (floor - present) / metre <= _BUMP:
        return present
    return floor


def cut_height(level: Level, storey: float | None) -> float:
    """The inner height above which a storey's picture leaves things out."""
    if storey is None or level.up is None:
        return math.inf
    return geometry_of(level).frame.point_in((storey,) * 3, "storey")[2] + HEADROOM


def on_storey(level: Level, feet: Floats2, storey: float | None) -> Bools:
    """Which inner points stand on the highest floor under the cut, or else the lowest over it.

    Those in the open air above the cut count too.
    """
    cut = cut_height(level, storey)
    if cut == math.inf:
        return np.ones(len(feet), np.bool_)
    starts, ends, below = feet.copy(), feet.copy(), feet[:, 2] <= cut
    starts[:, 2] += np.where(below, 0.6, -1.5)
    ends[:, 2] = np.where(below, np.maximum(cut, starts[:, 2]), geometry_of(level).box[0, 2] - 2.0)
    collision = geometry_of(level).prepared_collision_world
    shown = collision.clear(starts, ends, OPAQUE | BARRIER)
    if (aloft := ~below & ~shown).any():
        starts, ends = feet[aloft] + (0.0, 0.0, _KNEE), feet[aloft]
        ends[:, 2] = np.minimum(cut, ends[:, 2] - _KNEE)
        shown[aloft] = collision.clear(starts, ends, OPAQUE | BARRIER)
    return shown
