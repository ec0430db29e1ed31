"""Aiming a projectile: leading a moving target, lobbing, and fanning out."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker.geometry._frame import Inner
from lurker.geometry._inner import moved

_REFINEMENTS = 4  # of a lob's time of flight, which the lead depends on


class Solution(NamedTuple):
    """A velocity that gets there, and in how many seconds."""

    velocity: Inner
    seconds: float


def intercept_time(offset: Inner, drift: Inner, speed: float) -> float:
    """When a straight shot can meet a target. If it never can, when it would reach its place."""
    a = sum(part * part for part in drift) - speed * speed
    half_b = sum(x * v for x, v in zip(offset, drift, strict=True))
    c = sum(part * part for part in offset)
    root = half_b * half_b - a * c
    below = math.sqrt(root) - half_b if root >= 0.0 else 0.0
    return c / below if below > 1e-9 else math.sqrt(c) / speed


def solve(
    origin: Inner, mark: Inner, drift: Inner, speed: float, gravity: float, high: bool = False
) -> Solution | None:
    """How to hit a mark that moves at ``drift``. None if a lob cannot reach it."""
    offset = moved(mark, origin, -1.0)
    seconds = intercept_time(offset, drift, speed)
    for _ in range(_REFINEMENTS if gravity else 0):
        if (flight := _lob_time(moved(offset, drift, seconds), speed, gravity, high)) is None:
            return (
                solve(origin, mark, (0.0, 0.0, 0.0), speed, gravity, high) if any(drift) else None
            )
        offset_then, seconds = moved(offset, drift, seconds), flight
    x, y, z = offset_then if gravity else moved(offset, drift, seconds)
    if not gravity:
        seconds = math.hypot(x, y, z) / speed
    if seconds < 1e-9:
        return Solution((speed, 0.0, 0.0), 0.0)
    return Solution((x / seconds, y / seconds, z / seconds + gravity * seconds / 2), seconds)


def _lob_time(offset: Inner, speed: float, gravity: float, high: bool) -> float | None:
    """From |offset + g t² / 2| = speed × t, which is a quadratic in t²."""
    middle = speed * speed - gravity * offset[2]
    root = middle * middle - gravity * gravity * sum(part * part for part in offset)
    if root < 0.0 or middle <= 0.0:
        return None
    return math.sqrt(2 * (middle + (math.sqrt(root) if high else -math.sqrt(root)))) / gravity


def arc(origin: Inner, solution: Solution, gravity: float, legs: int) -> list[Inner]:
    """Points along a lob."""
    times = [solution.seconds * leg / legs for leg in range(legs + 1)]
    points = [moved(origin, solution.velocity, time) for time in times]
    return [(x, y, z - gravity * t * t / 2) for (x, y, z), t in zip(points, times, strict=True)]


def fan_angles(count: int, spread: float) -> list[float]:
    """Radians from the aim, for a fan ``spread`` degrees wide. 360 is a ring."""
    if spread >= 360.0:
        return [math.tau * number / count for number in range(count)]
    gap = math.radians(spread) / max(count - 1, 1)
    return [gap * (number - (count - 1) / 2) for number in range(count)]


def turned(vector: Inner, angle: float, upright: bool) -> Inner:
    """A vector turned about the vertical, or with ``upright`` in the plane of a side view."""
    (x, y, z), cos, sin = vector, math.cos(angle), math.sin(angle)
    return (
        (x * cos - z * sin, y, x * sin + z * cos)
        if upright
        else (x * cos - y * sin, x * sin + y * cos, z)
    )
