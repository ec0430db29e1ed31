"""The rolling ground, as a grid of heights."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tripod_attack._village import plan
from tripod_attack._village.plan import Floats

STEP = 2.5
MARGIN = 25.0  # scenery beyond the boundary hedge, where nobody walks


def ease(low: float, high: float, value: Floats) -> Floats:
    """0 at ``low`` and 1 at ``high``, with no corners."""
    share = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def grid_triangles(rows: int, columns: int) -> NDArray[np.int64]:
    """Two triangles for each cell of a grid of points, anticlockwise with rows running north."""
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    corners = np.array([0, 1, columns + 1, 0, columns + 1, columns])
    return np.asarray((first[:, None] + corners).reshape(-1, 3))


def _hills(x: Floats, y: Floats) -> Floats:
    swell = 1.7 * np.sin(x / 27 + 0.6) * np.cos(y / 33) + 0.9 * np.sin(x / 14 - y / 19 + 2)
    swell *= 0.25 + 0.75 * ease(0.7, 1.8, plan.GREEN.share(x, y))
    church_rise = 3.5 * np.exp(-(np.hypot(x + 54, y - 52) ** 2) / 1100)
    south_down = 6.0 * ease(-62, -125, y)  # the opening view looks down on the village
    beyond = np.maximum(abs(x) - plan.HALF_WIDTH, abs(y) - plan.HALF_LENGTH)
    return np.asarray(swell + church_rise + south_down + 7 * ease(-4, MARGIN, beyond))


def _heights(x: Floats, y: Floats) -> Floats:
    z = _hills(x, y)
    for bowl in (plan.CRATER, plan.HOLLOW):
        share = bowl.share(x, y)
        z += (_hills(np.array(bowl.x), np.array(bowl.y)) - z) * ease(1.6, 0.9, share)
        z -= bowl.depth * ease(1.1, 0.2, share)
    z += 1.5 * np.exp(-(((plan.CRATER.share(x, y) - 1.08) / 0.24) ** 2))
    for plot in plan.PLOTS:
        anchor = plan.CHURCH if plot is plan.TOWER else plot
        level = _hills(np.array(anchor.x), np.array(anchor.y))
        z += (level - z) * ease(9, 2.8, plot.gap(x, y))
    return z


class Ground:
    """Heights that agree exactly with the triangles that are drawn and baked."""

    def __init__(self) -> None:
        self.west, self.south = -plan.HALF_WIDTH - MARGIN, -plan.HALF_LENGTH - MARGIN
        x, y = np.meshgrid(
            np.arange(self.west, STEP / 2 - self.west, STEP),
            np.arange(self.south, STEP / 2 - self.south, STEP),
        )
        self.points: Floats = np.stack([x, y, _heights(x, y)], axis=-1)
        self._rows: list[list[float]] = self.points[..., 2].tolist()

    def height(self, x: float, y: float) -> float:
        """The height at one place. Beyond the edge it is that of the edge."""
        rows = self._rows
        u = min(max((x - self.west) / STEP, 0.0), len(rows[0]) - 1.001)
        v = min(max((y - self.south) / STEP, 0.0), len(rows) - 1.001)
        column, row = int(u), int(v)
        u, v = u - column, v - row
        near, far = rows[row][column], rows[row + 1][column + 1]
        if u > v:
            return near + (rows[row][column + 1] - near) * (u - v) + (far - near) * v
        return near + (rows[row + 1][column] - near) * (v - u) + (far - near) * u

    def under(self, x: float, y: float, lift: float = 0.0) -> plan.Point:
        """The point ``lift`` above the ground at a place."""
        return x, y, self.height(x, y) + lift

    def drape(self, spots: Floats) -> Floats:
        """Many places, each with its height."""
        return np.array([self.under(x, y) for x, y in spots[:, :2].tolist()]).reshape(-1, 3)

    def playable(self) -> Floats:
        """The grid without its margin."""
        cells = round(MARGIN / STEP)
        return self.points[cells:-cells, cells:-cells]
