"""The gap between two bodies. Plain Python, which kernels compile too, so that both agree."""

from __future__ import annotations

import math

from lurker._jit import inline


def gap(apart: float, radii: float, rise: float, height: float, other_height: float) -> float:
    """Between two upright cylinders, the other's feet being ``rise`` above this one's."""
    across = max(apart - radii, 0.0)
    upright = max(rise - height, -rise - other_height, 0.0)
    return math.sqrt(across * across + upright * upright)


compiled_gap = inline(gap)
