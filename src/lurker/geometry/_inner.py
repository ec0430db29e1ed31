"""Arithmetic on inner points, for Python code. Kernels have theirs in ``_space``."""

from __future__ import annotations

from lurker.geometry._frame import Inner


def moved(start: Inner, way: Inner, factor: float) -> Inner:
    """``start + way * factor``, such as where a velocity leads in some seconds."""
    return start[0] + way[0] * factor, start[1] + way[1] * factor, start[2] + way[2] * factor


def between(start: Inner, end: Inner, share: float) -> Inner:
    """The point a share of the way along a line."""
    x, y, z = (near + (far - near) * share for near, far in zip(start, end, strict=True))
    return x, y, z
