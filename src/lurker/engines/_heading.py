"""What the engines' ``heading`` functions share."""

from __future__ import annotations

import math
import reprlib

from lurker._errors import BadValueError
from lurker.geometry._frame import PointLike


def on_ground(facing: PointLike, second_axis: int) -> tuple[float, float]:
    """A direction's x, and its other number along the ground: in 3D, that of ``second_axis``."""
    try:
        numbers = tuple(facing)
        if len(numbers) in (2, 3) and all(map(math.isfinite, numbers)):
            return numbers[0], numbers[min(second_axis, len(numbers) - 1)]
    except TypeError:
        pass
    raise BadValueError(
        f"facing must be a vector of 2 or 3 numbers, as enemy.facing is: {reprlib.repr(facing)}."
    )
