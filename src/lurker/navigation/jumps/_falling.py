"""One tick of a fall: a spheroid is cast along its velocity, and slides along what it meets."""

from __future__ import annotations

from lurker._jit import kernel
from lurker.geometry._frame import Inner
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._space import add, dot3, moved, mul
from lurker.geometry._sweeps import Ball, Solids, cast_ball
from lurker.geometry._vectors import Vec3

NO_CONTACT = -2.0
"""In place of the upward part of a normal."""

_MOST_SLIDES = 4
_SKIN = 1e-4  # metres kept from a surface, so that rounding never puts a body behind it


@kernel
def fall(
    solids: Solids, ball: Ball, feet: Inner, move: Inner, velocity: Inner
) -> tuple[Inner, Inner, float]:
    """Where the feet end up, the velocity that is left, and the most upward normal that was met."""
    centre, support = Vec3(feet[0], feet[1], feet[2] + ball.half_height), NO_CONTACT
    left, speed = Vec3(*move), Vec3(*velocity)
    for _ in range(_MOST_SLIDES):
        met = cast_ball(solids, centre, add(centre, left), ball, IMPASSABLE)
        centre = moved(centre, left, met.share)
        if not met.layer:
            break
        centre, support = moved(centre, met.normal, _SKIN), max(support, met.normal.z)
        left = mul(left, 1.0 - met.share)
        left = moved(left, met.normal, -min(dot3(left, met.normal), 0.0))
        speed = moved(speed, met.normal, -min(dot3(speed, met.normal), 0.0))
    return (centre.x, centre.y, centre.z - ball.half_height), (speed.x, speed.y, speed.z), support
