"""Layers for light, awareness and belief maps."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from lurker._jit import Floats2, Floats3
from lurker.debug._ground import arc
from lurker.debug._palette import AMBER, RED, WHITE, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Fan, Line, Shape
from lurker.geometry._frame import Point
from lurker.geometry._layers import OPAQUE
from lurker.levels._level import Level, geometry_of

LAMPLIGHT = (255, 226, 150, 255)
_GLOWS = 3
# From the least likely ground to the likeliest. Each shade is for twice the chance of the last.
_HEAT = (
    (120, 90, 255, 36),
    (150, 90, 255, 60),
    (190, 90, 245, 88),
    (230, 90, 215, 118),
    (255, 110, 180, 150),
)
_CLEARED = 0.05
_TIER = 0.25  # metres of height within which cells are drawn as one


def light(scope: Scope) -> Iterator[Shape]:
    """What each light reaches, in rings that fade as it does. In 3D, a carried one is laid low."""
    frame, lights = scope.frame, [each for each in scope.lights if each.intensity]
    for each in scope.among(lights, lambda each: each.feet, lambda each: each.range):
        at, reach = each.position, each.range / frame.units_per_metre
        centre = frame.point_in(at, "position")
        fan = scope.fan(at, each.direction, each.angle, reach, OPAQUE)
        spokes = _finely(fan[1:] - centre, reach / 16)
        lengths = np.maximum(np.hypot(spokes[:, 0], spokes[:, 1]), 1e-9)
        for ring in range(_GLOWS):
            shares = np.minimum(reach * math.sqrt(1 - (ring + 0.5) / _GLOWS) / lengths, 1.0)
            rim = np.vstack([centre, centre + spokes * shares[:, None]])
            # No two rings are of quite one colour, or they would merge.
            colour = (*LAMPLIGHT[:2], LAMPLIGHT[2] + ring, round(26 * min(each.intensity, 1.5)))
            carried = each.feet != at
            yield Fan(frame.points_out(scope.laid(rim, each.feet) if carried else rim), colour)
        yield Dot(at, LAMPLIGHT, size=7)


def _finely(line: Floats2, step: float) -> Floats2:
    """A line with points added, so that it stays true when pulled in to a circle."""
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
    stops = np.sort(np.append(along, np.arange(0.0, along[-1], max(step, 1e-3))))
    return np.column_stack([np.interp(stops, along, axis) for axis in line.T])


def awareness(scope: Scope) -> Iterator[Shape]:
    """A meter round each enemy that notices gradually."""
    for enemy in scope.living:
        if enemy.facts.get("gradual") and (share := enemy.awareness):
            yield from meter(scope.level, enemy.position, enemy.radius, enemy.facing, share)


def meter(level: Level, at: Point, radius: float, facing: Point, share: float) -> Iterator[Shape]:
    """A ring round a body, which fills from the front."""
    radius += 0.45 * level.units_per_metre
    yield Line(arc(level, at, radius), faded(WHITE, 0.25), width=4)
    yield Line(arc(level, at, radius, facing, 360 * share), RED if share >= 1 else AMBER, width=4)


def belief(scope: Scope) -> Iterator[Shape]:
    """Where lost targets could be: the warmer, the likelier. Cleared ground is left bare."""
    chosen = {enemy.id for enemy in scope.enemies}
    for each in scope.beliefs:
        if chosen.isdisjoint(each.searchers) or not len(each.chances):
            continue
        # The chance of the cell that the target is typically in, which a few peaks hardly move.
        typical = np.exp(each.chances @ np.log(each.chances))
        shades = np.clip(np.round(np.log2(each.chances / typical)) + 2, 0, len(_HEAT) - 1)
        held = scope.holds(each.points, each.cell) & (each.chances > _CLEARED * typical)
        for shade, colour in enumerate(_HEAT):
            bars = _bars(scope.level, each.points[held & (shades == shade)], each.cell)
            yield from (Fan(corners, colour) for corners in bars)


def _bars(level: Level, points: Floats2, cell: float) -> Floats3:
    """The squares round some points, joined along rows so that there are fewer to draw."""
    frame, step = geometry_of(level).frame, cell / level.units_per_metre
    x, y, z = frame.points_in(points, "points").T
    column, row, tier = np.floor(x / step), np.floor(y / step), np.round(z / _TIER)
    order = np.lexsort((column, row, tier))
    column, row, tier, z = column[order], row[order], tier[order], z[order]
    parts = (np.diff(column) > 1) | (np.diff(row) != 0) | (np.diff(tier) != 0)
    first, last = (np.flatnonzero(np.r_[ends][: len(z)]) for ends in ((True, parts), (parts, True)))
    west, east, south = column[first] * step, (column[last] + 1) * step, row[first] * step
    corners = [
        (west, south, z[first]),
        (east, south, z[last]),
        (east, south + step, z[last]),
        (west, south + step, z[first]),
    ]
    inner = np.transpose(corners, (2, 0, 1)).reshape(-1, 3)
    return frame.points_out(inner).reshape(-1, 4, level.dimensions)
