"""The tracks of moving platforms, from the ways in which editors and engines describe them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from lurker._errors import BadValueError
from lurker.geometry._shapes import Track
from lurker.levels._drawing import Pair
from lurker.levels._marker import Marker

Box = tuple[float, float, float, float]
"""Least x, least y, greatest x and greatest y."""

ARCADE_KEYS = (
    *("change_x", "change_y", "boundary_left", "boundary_right", "boundary_bottom", "boundary_top"),
)
_ARCADE_FRAMES = 60  # a second, in which its speeds are given
_TILES_WIDE = 1.5  # where a map draws only the track
_TILES_A_SECOND = 2.0
_LARGEST = 1e9


def track_of(marker: Marker, box: Box, tile: float, height: float, scaling: float) -> Track:
    """A map's object as a track, with y down. ``height`` and ``scaling`` are as Arcade draws it.

    The object is Arcade's platform with its bounds, a platform with a point to go to, a line to
    follow, or a rectangle that is the track itself.
    """
    left, top, right, bottom = box
    values = {name.lower(): value for name, value in marker.properties.items()}
    if any(name in values for name in ARCADE_KEYS):
        drawn = (left, height - bottom, right, height - top)
        numbers = {k: _number(values, k, 0.0) / scaling for k in ARCADE_KEYS if k in values}
        track = arcade_track(drawn, numbers)
        return track._replace(
            a=(track.a[0], height - track.a[1]), b=(track.b[0], height - track.b[1])
        )
    speed = abs(_number(values, "speed", _TILES_A_SECOND * tile))
    width = abs(_number(values, "width", _TILES_WIDE * tile))
    (x, y), (far_x, far_y) = marker.points[0], marker.points[-1]
    middle: Pair = ((left + right) / 2, (top + bottom) / 2)
    if not marker.closed and (x, y) == middle:
        return Track((x, top), (far_x, far_y + top - y), right - left, speed)
    if not marker.closed:
        return Track((x, y), (far_x, far_y), width, speed)
    if "speed" not in values:
        return Track((middle[0], top), (middle[0], top), right - left, 0.0)
    if right - left >= bottom - top:
        return Track((left, middle[1]), (right, middle[1]), width, speed)
    return Track((middle[0], top), (middle[0], bottom), width, speed)


def arcade_track(box: Box, values: Mapping[str, float]) -> Track:
    """With y up. Arcade turns a platform round when its side meets a boundary."""
    left, bottom, right, top = box
    x, half = (left + right) / 2, (right - left) / 2
    across, up = values.get("change_x", 0.0), values.get("change_y", 0.0)
    a = b = (x, top)
    if across:
        a = (values.get("boundary_left", left) + half, top)
        b = (max(values.get("boundary_right", right) - half, a[0]), top)
    elif up:
        a = (x, values.get("boundary_bottom", bottom) + top - bottom)
        b = (x, max(values.get("boundary_top", top), a[1]))
    gone = (x - a[0] if across else top - a[1]) / (math.dist(a, b) or 1.0)
    return Track(a, b, 2 * half, (across or up) * _ARCADE_FRAMES, min(max(gone, 0.0), 1.0))


def _number(values: Mapping[str, Any], name: str, usual: float) -> float:
    try:
        if abs(value := float(values.get(name, usual))) < _LARGEST:
            return value
    except (TypeError, ValueError):
        pass
    raise BadValueError(f"A moving platform's {name} must be a number, not {values[name]!r}.")
