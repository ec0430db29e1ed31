"""A side view's geometry as upright trapezoids, which are convex and quick to sweep a box past."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from lurker._jit import Floats2
from lurker.geometry._shapes import Plan, Track

SOLID, ONE_WAY, HAZARD, LADDER = 1, 2, 4, 8
LEFT, RIGHT, LOW_LEFT, LOW_RIGHT, TOP_LEFT, TOP_RIGHT, KIND = range(7)
"""The columns of an array of blocks."""

_SKY = 1e4  # how far the level's sides go on above and below it
_THIN = 0.01  # of a one-way platform, of which only the top matters
_LADDER_SPACING = 1.0  # a net or a wall of vines is climbed in columns so far apart
_SLIVER = 1e-7


class Scenery(NamedTuple):
    """A side view as it is at one moment, in the inner x and z.

    Attributes:
        blocks: Solids first and ladders last, since of two tops that coincide the first counts.
        ladders: Rows of left, right, bottom and top.
        box: Left, bottom, right and top.
    """

    blocks: Floats2
    ladders: Floats2
    tracks: tuple[Track, ...]
    box: tuple[float, float, float, float]


def scenery_of(
    plan: Plan,
    side: int,
    walls: BaseGeometry | None = None,
    added: Sequence[BaseGeometry] = (),
    tracks: Sequence[Track] = (),
) -> Scenery:
    """A plan stood upright, with other ``walls`` if it was dug, and the solids that were added.

    Its sides are solid, and its top and bottom are open. ``tracks`` are upright already.
    """
    assert plan.side is not None

    def upright(shapes: Sequence[BaseGeometry]) -> NDArray[np.object_]:
        turned = shapely.transform(np.array(shapes, object), lambda points: points * (1, side))
        parts = shapely.get_parts(shapely.get_parts(turned))
        return np.asarray(parts[shapely.area(parts) > 0])

    left, bottom, right, top = shapely.total_bounds(upright([plan.outline])).tolist()
    walls = plan.outline.difference(plan.floor) if walls is None else walls
    ladders = _columns(upright([plan.side.ladders]))
    ledges = trapezoids(upright([plan.side.one_way]), ONE_WAY)
    ledges = np.concatenate([ledges, _boxes(ladders, ONE_WAY)])
    ledges[:, LOW_LEFT : LOW_RIGHT + 1] = ledges[:, TOP_LEFT : TOP_RIGHT + 1] - _THIN
    sides = [(x, x + 1.0, bottom - _SKY, top + _SKY) for x in (left - 1.0, right)]
    blocks = [
        trapezoids(upright([shapely.simplify(walls, 0.0), plan.barriers, *added]), SOLID),
        _boxes(np.array(sides), SOLID),
        ledges,
        trapezoids(upright([plan.side.hazards]), HAZARD),
        _boxes(ladders, LADDER),
    ]
    return Scenery(np.concatenate(blocks), ladders, tuple(tracks), (left, bottom, right, top))


def runs(firsts: NDArray[np.int64], counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
    """For each row, ``counts`` numbers on from ``firsts``: the rows, and the numbers."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts - firsts)[rows]


def trapezoids(polygons: NDArray[np.object_], kind: int) -> Floats2:
    """Slab decomposition: a block for each stretch over which two edges face each other."""
    rings, owners = shapely.get_rings(polygons, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    keep = (ring[:-1] == ring[1:]) & (points[:-1, 0] != points[1:, 0])
    a, b, owner = points[:-1][keep], points[1:][keep], owners[ring[:-1][keep]]
    if not len(a):
        return np.zeros((0, KIND + 1))
    backwards = (a[:, 0] > b[:, 0])[:, None]
    a, b = np.where(backwards, b, a), np.where(backwards, a, b)

    def height(edge: NDArray[np.int64], x: NDArray[np.float64]) -> NDArray[np.float64]:
        share = (x - a[edge, 0]) / (b[edge, 0] - a[edge, 0])
        return np.asarray(a[edge, 1] + (b[edge, 1] - a[edge, 1]) * share)

    # Each polygon has slabs of its own, so that one far above another does not cut it up.
    xs, ranks = np.unique(np.concatenate([a[:, 0], b[:, 0]]), return_inverse=True)
    cuts, ends = np.unique(np.tile(owner, 2) * len(xs) + ranks, return_inverse=True)
    xs, (first, last) = xs[cuts % len(xs)], ends.reshape(2, -1)
    edge, slab = runs(first, last - first)
    order = np.lexsort((height(edge, (xs[slab] + xs[slab + 1]) / 2), slab))
    low, top, slab = edge[order[::2]], edge[order[1::2]], slab[order[::2]]

    order = np.lexsort((slab, top, low))
    low, top, slab = low[order], top[order], slab[order]
    goes_on = (low[1:] == low[:-1]) & (top[1:] == top[:-1]) & (slab[1:] == slab[:-1] + 1)
    begins, stops = np.append(True, ~goes_on), np.append(~goes_on, True)
    left, right = xs[slab[begins]], xs[slab[stops] + 1]
    heights = [height(edges[begins], x) for edges in (low, top) for x in (left, right)]
    blocks = np.column_stack([left, right, *heights, np.full(len(left), kind)])
    return np.asarray(blocks[right - left > _SLIVER])


def _boxes(boxes: Floats2, kind: int) -> Floats2:
    return np.column_stack([boxes[:, [0, 1, 2, 2, 3, 3]], np.full(len(boxes), kind)])


def _columns(ladders: NDArray[np.object_]) -> Floats2:
    columns = []
    for ladder in ladders:
        left, bottom, right, top = ladder.bounds
        count = max(round((right - left) / _LADDER_SPACING), 1)
        half = (right - left) / count / 2
        for x in np.linspace(left + half, right - half, count).tolist():
            line = ladder.intersection(shapely.LineString([(x, bottom), (x, top)]))
            for part in shapely.get_parts(shapely.line_merge(line)):
                columns.append((x - half, x + half, part.bounds[1], part.bounds[3]))
    return np.array(columns).reshape(-1, 4)
