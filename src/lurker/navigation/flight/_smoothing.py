"""Turning a search's zigzag into a flight path: pulled taut, raised to its height, and rounded.

A path is rows of x, y, z and slack: the metres to spare round the ball there, up to its margin.
Every change is checked by a cast, so a path that was clear stays clear.
"""

from __future__ import annotations

import math

from lurker._jit import Floats2, helper, inline
from lurker.geometry._space import UP, apart, dot3, mix, moved, point_at, set_point, sub, unit
from lurker.geometry._sweeps import Ball, Solids, ball_passes, nearest_surface
from lurker.geometry._vectors import Vec3
from lurker.navigation.flight._fitting import Hull, altitude, rise_from

SLACK = 3
COLUMNS = 4

_MARGIN, _WIDEST_MARGIN = 0.8, 0.5  # radii, and metres, kept from walls where there is room
_PULLS = 2
_LOPSIDED = 1.5  # how many times longer one side of a rounded corner may be than the other
_GENTLE = math.cos(math.radians(12.0))  # A bend of less than this is left as it is.
_SAMPLE, _MOST_SAMPLES = 2.0, 32  # metres between looks at the ground, on all but long paths
_CLIMB = 0.6  # metres gained for each one flown, on the way to the preferred height
_DEEPEST = 40.0  # Ground that is farther below than this is not followed.
_LEVEL = 0.08  # metres by which a path may leave its height, to save a point


@helper
def _put(solids: Solids, hull: Hull, path: Floats2, row: int, at: Vec3) -> None:
    """Write a point with its slack."""
    least = min(hull.ball)
    margin = min(_MARGIN * least, _WIDEST_MARGIN)
    near = nearest_surface(solids, at, hull.ball, 1.0 + margin / least, hull.mask)
    set_point(path, row, at)
    path[row, SLACK] = max(near.sizes - 1.0, 0.0) * least


@helper
def _passes(solids: Solids, hull: Hull, a: Vec3, b: Vec3, slack: float) -> bool:
    """Whether the ball gets from a to b with nearly so much to spare."""
    growth = 1.0 + 0.97 * slack / min(hull.ball)
    ball = Ball(hull.ball.radius * growth, hull.ball.half_height * growth)
    return ball_passes(solids, a, b, ball, hull.mask)


@inline
def _copy(source: Floats2, row: int, target: Floats2, to: int) -> None:
    for column in range(COLUMNS):
        target[to, column] = source[row, column]


@helper
def _shortcut(solids: Solids, hull: Hull, source: Floats2, count: int, target: Floats2) -> int:
    """Drop each point that can be skipped without coming nearer to a wall than at either end."""
    _copy(source, 0, target, 0)
    anchor, kept = 0, 1
    while anchor < count - 1:
        best, start = anchor + 1, point_at(source, anchor)
        for row in range(anchor + 2, count):
            slack = min(source[anchor, SLACK], source[row, SLACK])
            if _passes(solids, hull, start, point_at(source, row), slack):
                best = row
            elif row > best + 1:
                break
        _copy(source, best, target, kept)
        anchor, kept = best, kept + 1
    return kept


@helper
def _cut_corners(
    solids: Solids, hull: Hull, source: Floats2, count: int, target: Floats2, rounding: bool
) -> int:
    """Chaikin's corner cutting, as deep as there is room for. Rounding may use up some margin."""
    _copy(source, 0, target, 0)
    kept = 1
    for row in range(1, count):
        _copy(source, row, target, kept)
        kept += 1
        if row == count - 1 or kept + count - row >= len(target):
            continue
        before, at = point_at(source, row - 1), point_at(source, row)
        after = point_at(source, row + 1)
        if rounding and dot3(unit(sub(at, before)), unit(sub(after, at))) > _GENTLE:
            continue
        share, keep = (0.3, 0.5) if rounding else (0.48, 1.0)
        back, on = max(apart(at, before), 1e-12), max(apart(at, after), 1e-12)
        most = min(back, on) * (_LOPSIDED if rounding else math.inf)
        for _ in range(4):
            a = mix(at, before, share * min(most / back, 1.0))
            b = mix(at, after, share * min(most / on, 1.0))
            if _passes(solids, hull, a, b, 0.0):
                _put(solids, hull, target, kept - 1, a)
                _put(solids, hull, target, kept, b)
                slack = keep * min(target[kept - 1, SLACK], target[kept, SLACK])
                if _passes(solids, hull, a, b, slack):
                    kept += 1
                    break
                _copy(source, row, target, kept - 1)
            share *= 0.4
    return kept


@helper
def pull_taut(solids: Solids, hull: Hull, path: Floats2, count: int, spare: Floats2) -> int:
    """Shorten a path by string pulling, leaving a margin round the ball where there is room."""
    for row in range(count):
        _put(solids, hull, spare, row, point_at(path, row))
    count = _shortcut(solids, hull, spare, count, path)
    for _ in range(_PULLS if count > 2 else 0):
        count = _cut_corners(solids, hull, path, count, spare, False)
        count = _shortcut(solids, hull, spare, count, path)
    return count


@helper
def round_off(solids: Solids, hull: Hull, path: Floats2, count: int, spare: Floats2) -> int:
    """Turn a path's corners into curves."""
    count = _cut_corners(solids, hull, path, count, spare, True)
    return _cut_corners(solids, hull, spare, count, path, True)


@helper
def _resample(path: Floats2, count: int, samples: Floats2) -> int:
    """Copy a path with more points along its legs. Returns 0 if they would not fit."""
    total = 0.0
    for row in range(1, count):
        total += apart(point_at(path, row - 1), point_at(path, row))
    if count + _MOST_SAMPLES >= len(samples):
        return 0
    _copy(path, 0, samples, 0)
    spacing, made = max(_SAMPLE, total / _MOST_SAMPLES), 1
    for row in range(1, count):
        a, b = point_at(path, row - 1), point_at(path, row)
        pieces = int(apart(a, b) / spacing) + 1
        for piece in range(1, pieces + 1):
            set_point(samples, made, b if piece == pieces else mix(a, b, piece / pieces))
            made += 1
    return made


@inline
def _lifted(samples: Floats2, row: int) -> Vec3:
    """A sample, at the height that its last column adds."""
    return moved(point_at(samples, row), UP, samples[row, SLACK])


@helper
def _limit_slope(samples: Floats2, count: int) -> None:
    for index in range(2 * count - 2):
        row, last = index + 1, index
        if index >= count - 1:
            row, last = 2 * count - 3 - index, 2 * count - 2 - index
        most = _CLIMB * apart(point_at(samples, row), point_at(samples, last))
        low, high = min(samples[last, SLACK] - most, 0.0), max(samples[last, SLACK] + most, 0.0)
        samples[row, SLACK] = min(max(samples[row, SLACK], low), high)


@helper
def _choose_lifts(solids: Solids, hull: Hull, samples: Floats2, count: int, height: float) -> bool:
    """Find how far to raise each sample. Between ends that are higher, it may stay higher."""
    low = high = height + hull.ball.half_height
    for row in (0, count - 1):
        high = max(high, altitude(solids, point_at(samples, row), _DEEPEST, hull.mask))
        samples[row, SLACK] = 0.0
    for row in range(1, count - 1):
        at = point_at(samples, row)
        over = altitude(solids, at, _DEEPEST + low, hull.mask)
        lift = min(max(over, low), high) - over if over < _DEEPEST + low else 0.0
        samples[row, SLACK] = rise_from(solids, hull, at, lift) if abs(lift) > _LEVEL else 0.0
    for _ in range(4):
        _limit_slope(samples, count)
        clear = True
        for row in range(1, count):
            moves = samples[row - 1, SLACK] != 0.0 or samples[row, SLACK] != 0.0
            a, b = _lifted(samples, row - 1), _lifted(samples, row)
            if moves and not _passes(solids, hull, a, b, 0.0):
                samples[row - 1, SLACK] = samples[row, SLACK] = 0.0
                clear = False
        if clear:
            return True
    return False


@helper
def keep_height(
    solids: Solids, hull: Hull, path: Floats2, count: int, samples: Floats2, height: float
) -> int:
    """Make a path follow the ground at a height, as far as ceilings and openings allow."""
    made = _resample(path, count, samples)
    if made < 3 or not _choose_lifts(solids, hull, samples, made, height):
        return count
    kept = 1
    for row in range(1, made):
        last, at = point_at(path, kept - 1), _lifted(samples, row)
        if row < made - 1:
            after = _lifted(samples, row + 1)
            share = apart(last, at) / max(apart(last, at) + apart(at, after), 1e-12)
            straight = apart(at, mix(last, after, share)) < _LEVEL
            if straight and _passes(solids, hull, last, after, 0.0):
                continue
        _put(solids, hull, path, kept, at)
        kept += 1
    return kept
