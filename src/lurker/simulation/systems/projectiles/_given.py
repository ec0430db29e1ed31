"""Checking the projectiles that a game fires itself."""

from __future__ import annotations

import math

from lurker._errors import BadValueError, warn
from lurker.geometry._frame import PointLike
from lurker.senses._tables import CHEST
from lurker.simulation.core._entities import BodyState
from lurker.simulation.core._space import Space
from lurker.simulation.systems.combat._harm import Launch

_RANGE = 200.0  # metres: far beyond any screen, yet a miss is soon forgotten


def checked_launch(
    space: Space,
    origin: PointLike | BodyState,
    velocity: PointLike,
    range: float | None,
    radius: float,
    gravity: float,
) -> Launch:
    """``world.shoot``'s arguments, in inner units."""
    frame = space.frame
    if isinstance(origin, BodyState):
        x, y, z = frame.point_in(origin.position(), "origin")
        place = (x, y, z + CHEST * origin.height * frame.has_heights)
    else:
        place = frame.point_in(origin, "origin")
    going = frame.vector_in(velocity, "velocity")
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


def mind_the_floor(space: Space, launch: Launch, shooter: BodyState | None) -> None:
    """Warn of a level shot from a body's ``position``, which where heights matter is its feet."""
    level = space.frame.has_heights and not launch.velocity[2] and not launch.gravity
    if level and shooter and launch.origin == space.frame.point_in(shooter.position(), "by"):
        warn(
            "This shot starts at the shooter's feet, and so runs along the floor. To fire from "
            "its chest, give the body itself: world.shoot(player, velocity, damage=...)."
        )
