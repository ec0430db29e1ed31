"""Checking the projectiles that a game fires itself."""

from __future__ import annotations

import math

from lurker._errors import BadValueError
from lurker.geometry._frame import PointLike
from lurker.simulation.core._space import Space
from lurker.simulation.systems.combat._harm import Launch

_RANGE = 200.0  # metres: far beyond any screen, yet a miss is soon forgotten


def checked_launch(
    space: Space,
    origin: PointLike,
    velocity: PointLike,
    range: float | None,
    radius: float,
    gravity: float,
) -> Launch:
    """``world.shoot``'s arguments, in inner units."""
    frame = space.frame
    place, going = frame.point_in(origin, "origin"), frame.vector_in(velocity, "velocity")
    way = _RANGE if range is None else space.length_in(range, "range")
    fall, size = space.length_in(gravity, "gravity"), space.length_in(radius, "radius")
    if fall and not frame.has_heights:
        raise BadValueError(
            "gravity needs a 3D level or a side view. A top-down velocity has no way up."
        )
    # One that is merely dropped covers its range at the mean speed of that fall.
    if not (speed := max(math.hypot(*going), math.sqrt(fall * way / 2))):
        raise BadValueError("velocity must not be zero, or the projectile would never end.")
    return Launch(place, going, fall, size, way / speed)
