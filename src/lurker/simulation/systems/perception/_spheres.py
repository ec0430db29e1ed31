"""A moving sphere against bodies, which are upright cylinders."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from lurker._jit import Bools, Table
from lurker.geometry._frame import Inner
from lurker.navigation.crowd import Agent
from lurker.simulation.core._entities import BodyState

_TOUCHING = 1e-9  # metres
_MOST_STEPS = 60


def first_touched(
    bodies: Iterable[BodyState], start: Inner, end: Inner, radius: float, flat: bool
) -> tuple[float, Inner, BodyState] | None:
    """The share of the way at which a sphere first touches a body, the normal, and the body.

    It passes through any body that it starts in contact with.
    """
    touches = [
        (*touch, body) for body in bodies if (touch := _touch(body, start, end, radius, flat))
    ]
    return min(touches, key=lambda each: (each[0], each[2].id), default=None)


def near_line(agents: Table[Agent], start: Inner, end: Inner, radius: float) -> Bools:
    """Which bodies a sphere may touch, seen from above, anywhere in their last step."""
    offsets = np.column_stack([agents["x"] - start[0], agents["y"] - start[1]])
    way = np.subtract(end, start)[:2]
    shares = (offsets @ way / max(float(way @ way), 1e-30)).clip(0.0, 1.0)
    step = np.hypot(agents["x"] - agents["last_x"], agents["y"] - agents["last_y"])
    near: Bools = np.hypot(*(offsets - shares[:, None] * way).T) <= radius + agents["radius"] + step
    return near


def _touch(
    body: BodyState, start: Inner, end: Inner, radius: float, flat: bool
) -> tuple[float, Inner] | None:
    """Newton's method on the gap. That is convex along a line, so no step passes the contact."""
    feet, share = body.shown(), 0.0
    way = [far - near for near, far in zip(start, end, strict=True)]
    for _ in range(_MOST_STEPS):
        x, y, z = (
            at + part * share - foot for at, part, foot in zip(start, way, feet, strict=True)
        )
        out = max(1.0 - body.radius / max(math.hypot(x, y), 1e-30), 0.0)
        x, y, z = x * out, y * out, 0.0 if flat else z - min(max(z, 0.0), body.height)
        apart = math.hypot(x, y, z)
        if apart - radius <= _TOUCHING:
            return (share, (x / apart + 0.0, y / apart + 0.0, z / apart + 0.0)) if share else None
        closing = -(x * way[0] + y * way[1] + z * way[2]) / apart
        if closing <= 0.0 or (share := share + (apart - radius) / closing) > 1.0:
            break
    return None
