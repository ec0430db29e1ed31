"""Shapes as a few vertex arrays, for engines that draw with the graphics card."""

from __future__ import annotations

import reprlib
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker._jit import Bytes2, Floats, Floats2
from lurker.debug import Dot, Fan, Label, Line, Shape, _palette
from lurker.debug._areas import tinted_areas
from lurker.debug._shapes import Colour, not_a_shape
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.geometry._shapes import Plan, Soup
from lurker.levels._level import Level, geometry_of


class Vertices(NamedTuple):
    """Points of two or three numbers, each with a colour and a size in pixels."""

    points: Floats2
    colours: Bytes2
    sizes: Floats

    def taken(self, rows: NDArray[Any]) -> Vertices:
        """Some of the vertices, by index or by mask."""
        return Vertices(self.points[rows], self.colours[rows], self.sizes[rows])


class Batch(NamedTuple):
    """Three vertices for each triangle, two for each segment, and one for each dot and label."""

    triangles: Vertices
    segments: Vertices
    dots: Vertices
    labels: Vertices
    texts: list[str]


def batched(shapes: Iterable[Shape]) -> Batch:
    """Sort shapes by kind. Each kind keeps its order."""
    if not isinstance(shapes, Iterable):
        raise BadValueError(f"shapes must be a list of shapes, not {reprlib.repr(shapes)}.")
    fans: list[_Run] = []
    lines: list[_Run] = []
    dots: list[_Run] = []
    labels: list[_Run] = []
    texts = []
    for shape in shapes:
        if isinstance(shape, Line):
            points = _points(shape.points)
            if shape.closed:
                points = np.concatenate([points, points[:1]])
            lines.append(_Run(points, shape.colour, shape.width))
        elif isinstance(shape, Fan):
            fans.append(_Run(_points(shape.points), shape.colour, 1.0))
        elif isinstance(shape, Dot):
            dots.append(_Run(_points([shape.position]), shape.colour, shape.size))
        elif isinstance(shape, Label):
            labels.append(_Run(_points([shape.position]), shape.colour, 1.0))
            texts.append(" ".join("".join(c if c >= " " else " " for c in shape.text).split()))
        else:
            raise not_a_shape(shape)
    return Batch(_triangles(fans), _segments(lines), _joined(dots)[0], _joined(labels)[0], texts)


_LEVELS: weakref.WeakKeyDictionary[Level, Batch] = weakref.WeakKeyDictionary()


def level_batch(level: Level) -> Batch:
    """The layer "level", made once: a 2D level's floor and walls, or a 3D one's edges."""
    if level not in _LEVELS:
        shape = geometry_of(level).shape
        if isinstance(shape, Plan):
            triangles, segments = _plan(shape)
        else:
            triangles, segments = _joined([])[0], _wireframe(shape)
        out = geometry_of(level).frame.flat.points_out
        _LEVELS[level] = batched([])._replace(
            triangles=triangles._replace(points=out(_spatial(triangles.points))),
            segments=segments._replace(points=out(_spatial(segments.points))),
        )
    return _LEVELS[level]


class _Run(NamedTuple):
    points: Floats2
    colour: Colour
    size: float


def _points(given: Any) -> Floats2:
    try:
        points: Floats2 = np.asarray(given, np.float64)
        if not points.size:
            return np.empty((0, 2))
        if points.ndim == 2 and points.shape[1] in (2, 3):
            return points
    except (TypeError, ValueError):
        pass
    raise BadValueError(f"A shape's points must have 2 or 3 numbers each: {reprlib.repr(given)}.")


def _joined(runs: Sequence[_Run]) -> tuple[Vertices, NDArray[np.intp]]:
    """All the vertices, and the place of each in its own run."""
    runs = [run for run in runs if len(run.points)]
    counts = np.array([len(run.points) for run in runs], np.intp)
    try:
        points = np.concatenate([run.points for run in runs] or [np.empty((0, 2))])
        colours = np.array([run.colour for run in runs], np.uint8).reshape(len(runs), 4)
        sizes = np.array([run.size for run in runs], np.float64)
    except (TypeError, ValueError, OverflowError):
        raise BadValueError(
            "Shapes must be all 2D or all 3D, with colours of four numbers from 0 to 255 (red, "
            "green, blue, opacity) and sizes that are numbers."
        ) from None
    places = np.arange(len(points)) - np.repeat(np.cumsum(counts) - counts, counts)
    return Vertices(points, colours.repeat(counts, axis=0), sizes.repeat(counts)), places


def _triangles(fans: Sequence[_Run]) -> Vertices:
    vertices, places = _joined(fans)
    last = np.flatnonzero(places >= 2)
    return vertices.taken(np.column_stack([last - places[last], last - 1, last]).ravel())


def _segments(lines: Sequence[_Run]) -> Vertices:
    vertices, places = _joined(lines)
    last = np.flatnonzero(places >= 1)
    return vertices.taken(np.column_stack([last - 1, last]).ravel())


def _plan(plan: Plan) -> tuple[Vertices, Vertices]:
    fills = []
    for area, colour in (
        (plan.outline, _palette.WALL),
        (plan.floor, _palette.FLOOR),
        *tinted_areas(plan),
    ):
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(area))
        fills.append(_Run(rings.reshape(-1, 4, 2)[:, :3].reshape(-1, 2), colour, 1.0))
    rims = [
        _Run(shapely.get_coordinates(ring), _palette.RIM, 1.0)
        for ring in shapely.get_rings(shapely.get_parts(plan.floor))
    ]
    return _joined(fills)[0], _segments(rims)


def _wireframe(soup: Soup) -> Vertices:
    runs = []
    for layer, colour in ((WALL, _palette.RIM), (COVER, _palette.GREEN), (BARRIER, _palette.BLUE)):
        ends = soup.triangles[soup.layers == layer][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        edges = np.unique(np.sort(ends, axis=1), axis=0)
        runs.append(_Run(soup.vertices[edges.ravel()], colour, 1.0))
    return _joined(runs)[0]


def _spatial(points: Floats2) -> Floats2:
    return np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
