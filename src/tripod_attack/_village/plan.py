"""Where everything in Nether Wenlow is. Metres; x is east, y north and z up; angles in degrees."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Spot = tuple[float, float]
Point = tuple[float, float, float]

HALF_WIDTH, HALF_LENGTH = 100.0, 125.0
LANE_WIDTH = 4.6


class Plot(NamedTuple):
    """A building's ground. Its front door looks along ``facing``, anticlockwise from east."""

    x: float
    y: float
    facing: float
    width: float
    depth: float
    style: str = "brick"
    ruin: float = 0.5
    burning: bool = False

    def spot(self, along: float, out: float) -> Spot:
        """The place ``along`` the front, to the right when looking out, and ``out`` of it."""
        cos, sin = math.cos(math.radians(self.facing)), math.sin(math.radians(self.facing))
        return self.x + along * sin + out * cos, self.y - along * cos + out * sin

    def gap(self, x: Floats | float, y: Floats | float) -> Floats:
        """How far outside the walls points are; negative within."""
        cos, sin = math.cos(math.radians(self.facing)), math.sin(math.radians(self.facing))
        east, north = np.subtract(x, self.x), np.subtract(y, self.y)
        along, out = east * sin - north * cos, east * cos + north * sin
        return np.asarray(np.maximum(abs(along) - self.width / 2, abs(out) - self.depth / 2))


class Bowl(NamedTuple):
    """A round dip in the ground."""

    x: float
    y: float
    radius: float
    depth: float

    def share(self, x: Floats | float, y: Floats | float) -> Floats:
        """0 at the middle and 1 at the rim."""
        return np.asarray(np.hypot(x - self.x, y - self.y) / self.radius)


class Prop(NamedTuple):
    """A thing that stands on the ground, or at ``z`` where that is given."""

    kind: str
    x: float
    y: float
    turn: float = 0.0
    size: float = 1.0
    z: float | None = None


def _rounded(*corners: Spot) -> Floats:
    line = np.array(corners, dtype=float)
    for _ in range(3):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], 1)
        line = np.vstack([line[:1], cuts.reshape(-1, 2), line[-1:]])
    return line


START: Spot = (-5.2, -114.0)
GREEN = Bowl(0, 0, 30, 0)
CRATER = Bowl(58, 74, 19, 5.0)
HOLLOW = Bowl(66, -64, 23, 4.5)

LANES = (
    _rounded((-7, -150), (-5, -104), (4, -76), (2, -48), (0, -22)),
    _rounded((2, 22), (-2, 50), (6, 80), (0, 105), (4, 150)),
    _rounded((-19, 14), (-36, 27), (-58, 30), (-80, 21), (-125, 28)),
    _rounded((19, 14), (36, 28), (46, 52)),
    _rounded((25, -4), (50, -8), (75, -3), (125, -14)),
    _rounded((3, -70), (22, -73), (50, -66)),
    _rounded((3, -62), (-22, -60), (-48, -53), (-66, -30), (-70, 0), (-66, 27)),
)
RING = np.array([(25 * math.cos(a), 22 * math.sin(a)) for a in np.linspace(0, math.tau, 41)])

FIELD_HEDGES = (
    _rounded((-98, -72), (-72, -78), (-40, -84), (-26, -80)),
    _rounded((-36, -84), (-38, -104), (-34, -123)),
    _rounded((26, -96), (56, -100), (98, -96)),
    _rounded((30, -36), (60, -30), (98, -34)),
    _rounded((28, -40), (30, -54), (29, -66)),
    _rounded((52, 30), (76, 34), (98, 28)),
    _rounded((-98, 74), (-60, 76), (-24, 68)),
    _rounded((14, 104), (50, 108), (98, 104)),
    _rounded((26, 64), (25, 84), (28, 102)),
    _rounded((-58, -24), (-44, -26), (-28, -30)),
    _rounded((-66, 78), (-70, 100), (-66, 123)),
)

SURGERY = Plot(-45, -67, 75, 12, 8, "brick", 0.3)
INN = Plot(-43, -5, 0, 14, 8, "timber", 0.35)
CHURCH = Plot(-48, 49, 270, 24, 11, "church")
TOWER = Plot(-63, 49, 270, 6, 6.4, "church")
HOUSES = (
    SURGERY,
    INN,
    Plot(-15, -97, -10, 10, 7, "timber", 0.4),
    Plot(13, -89, 165, 11, 7, "brick", 0.9, burning=True),
    Plot(-10, -45, 0, 10, 7, "stone", 0.6),
    Plot(14, -47, 180, 12, 7.5, "timber", 0.5),
    Plot(-31, -45, 257, 10, 7, "timber", 0.9, burning=True),
    Plot(45, 6, 265, 11, 7.5, "timber", 0.8, burning=True),
    Plot(42, -20, 82, 10, 7, "brick", 0.45),
    Plot(-14, 48, 0, 11, 7, "brick", 0.5),
    Plot(13, 52, 175, 10, 7, "stone", 0.9, burning=True),
    Plot(-82, -14, 8, 10, 7, "stone", 0.4),
    Plot(75, 9, 270, 11, 7, "stone", 0.6),
    Plot(-9, 87, 5, 10, 7, "timber", 0.7),
    Plot(-44, 96, 290, 13, 8, "stone", 0.8, burning=True),
    Plot(-62, -100, 60, 12, 8, "timber", 0.6),
)
BUILDINGS = (*HOUSES, CHURCH)  # those that can be entered
PLOTS = (*BUILDINGS, TOWER)

PROPS = (
    Prop("cart", -2.6, -107.5, 70),
    Prop("cart", 7, -27, 200),
    Prop("cart", -60, -43, 130),
    Prop("cart", 33, 22, 20),
    Prop("cart", 40, -71, 10),
    Prop("cross", 0, 0),
    Prop("well", -12, -8),
    Prop("gun", 68, -61, 140),
    Prop("gun", 60, -70, 110),
    Prop("gun", 13, 7, 60),
    Prop("cylinder", 62, 78, 20),
    Prop("signpost", -1.5, -66.5, 8),
    Prop("signpost", -23, 21, 50),
    *(Prop("lamp", *at) for at in ((-2.2, -80), (4.6, -30), (-28, -3), (24, 12), (-43, 32.5))),
    *(Prop("lamp", *at) for at in ((-39, -58.8), (-2.5, 30))),
    *(Prop("haystack", *at) for at in ((-50, -110), (-80, -90), (44, -110), (62, -112), (80, 46))),
    *(Prop("haystack", *at) for at in ((-84, 96), (-30, 108), (40, -46), (-84, -52))),
    *(Prop("barrel", *at) for at in ((-38, -10.2), (-37.9, -11.1), (-10, -92), (9, -41.5))),
    *(Prop("crate", x, y, 30) for x, y in ((65, -62.6), (61.5, -66), (70, -66), (15.5, 4.5))),
)

OPEN_FIRES: tuple[Spot, ...] = ((9, -12), (-15, 10), (47, 62), (70, 66), (52, 86), (-72, 8))

MOTHER_ROUTE: tuple[Spot, ...] = ((2, -30), (24, -12), (24, 18), (0, 28), (-22, 14), (-20, -18))

SCOUT_HOMES: tuple[Spot, ...] = (
    (4, -58), (-26, -66), (-58, -52), (-66, -84), (36, -84), (38, -54), (76, -40), (60, -14),
    (78, 22), (34, 36), (60, 50), (38, 82), (6, 70), (-30, 30), (-62, 26), (-36, 68),
    (-62, -6), (-14, -22), (12, 12), (-20, 104), (76, -84), (80, 88), (-82, 56), (22, -28),
)  # fmt: skip


def building_at(x: float, y: float) -> Plot | None:
    """The building whose walls are round a place."""
    near = (plot for plot in BUILDINGS if math.dist((x, y), plot[:2]) < plot.width)
    return next((plot for plot in near if plot.gap(x, y) < 0), None)


def line_gap(lines: tuple[Floats, ...], x: Floats, y: Floats) -> Floats:
    """The distance from each point to the nearest of some lines."""
    every = shapely.MultiLineString([line.tolist() for line in lines])
    return np.asarray(shapely.distance(every, shapely.points(x, y)))


def spaced(line: Floats, step: float) -> Floats:
    """Points at even steps along a line."""
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])
    at = np.linspace(0, run[-1], max(2, round(run[-1] / step) + 1))
    return np.stack([np.interp(at, run, column) for column in line.T], axis=1)


def beside(line: Floats, offset: float) -> Floats:
    """A line moved to its left."""
    ahead = np.gradient(line, axis=0)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    return np.asarray(line + offset * np.stack([-ahead[:, 1], ahead[:, 0]], axis=1))


def blend(a: Point, b: Point, share: float) -> Point:
    """A point, or a colour, between two others."""
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def point(values: Sequence[float] | Floats) -> Point:
    """Any three numbers as a point."""
    return float(values[0]), float(values[1]), float(values[2])


def ploughed(x: Floats, y: Floats) -> Floats:
    """1 in the two bare fields, fading to 0 at their edges."""
    inside = np.maximum(np.minimum(x - 20, -102 - y), np.minimum(-72 - x, y - 80))
    return np.asarray(np.clip(inside / 2, 0, 1))
