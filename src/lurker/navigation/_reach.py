"""When a point off the mesh counts as reached. Paths, walkers and ``can_reach`` all ask here."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import inline
from lurker.geometry._vectors import Vec2, Vec3, distance
from lurker.navigation._mesh import NONE, TOUCH, BodySize, Spot, plan_of

# A goal in a square corner is √2 radii from the mesh.
_RADII_ASIDE = 1.5
# A goal in a corner of 10° is 11.5 radii from it.
_RADII_INTO_A_CORNER = 12.0
# The edge of a mesh that was baked from voxels is only this precise.
_LEAST_ASIDE_IN_3D = 0.3
# The share of the radius that surely lies between the mesh and every wall.
_CLEAR_IN_2D, _CLEAR_IN_3D = 0.999, 0.8
_SUNK = 0.25  # metres below the ground at which a point still stands on it


class Tolerances(NamedTuple):
    """For one size of body on one level, in metres from a place where it can stand."""

    clear: float  # no wall is this near
    aside: float  # a goal this near is reached
    corner: float  # and so is one this near, in a corner that the body cannot go farther into
    height: float  # how far above or below the ground a goal may be


def tolerances_for(size: BodySize, *, flat: bool, eroded: bool) -> Tolerances:
    """``eroded`` is False for a mesh made elsewhere, which may run right up to the walls."""
    least = 1e-6 if flat else _LEAST_ASIDE_IN_3D
    clear = (_CLEAR_IN_2D if flat else _CLEAR_IN_3D) * size.radius * eroded
    aside = max(_RADII_ASIDE * size.radius, least)
    corner = max(_RADII_INTO_A_CORNER * size.radius, aside)
    return Tolerances(max(clear, TOUCH), aside, corner, max(size.height, least))


@inline
def encloses(tolerances: Tolerances, spot: Spot, point: Vec3) -> bool:
    """Whether a point is inside a body that stands at a spot, so that no wall can be between."""
    aside = distance(plan_of(spot), Vec2(point.x, point.y))
    level = -_SUNK <= point.z - spot.z <= tolerances.height
    return spot.polygon != NONE and aside <= tolerances.clear and level


def body_encloses(
    tolerances: Tolerances, feet: tuple[float, float, float], point: tuple[float, float, float]
) -> bool:
    """``encloses``, for Python."""
    aside = math.hypot(point[0] - feet[0], point[1] - feet[1])
    return aside <= tolerances.clear and -_SUNK <= point[2] - feet[2] <= tolerances.height
