"""The machines, in parts that the renderer moves. Bodies face +y, and limbs run along +y."""

from __future__ import annotations

import numpy as np

from tripod_attack._art.model import Model, ball, box, curve, lathe, together, tube
from tripod_attack._village.slabs import Finish

ARMOUR = Finish("metal", (0.47, 0.46, 0.48))
BRONZE = Finish("metal", (0.62, 0.45, 0.32))
SINEW = Finish("sinew", (0.36, 0.34, 0.37))
BLACK = Finish("plain", (0.1, 0.1, 0.11))
RED = Finish("plain", (1.0, 0.2, 0.1))
GREEN = Finish("plain", (0.35, 1.0, 0.6))

MOTHER_EYE = (0.0, 5.3, -0.55)
SCOUT_EYE = (0.0, 0.62, -0.1)
_CHASER_SIZE = 0.75
CHASER_EYE = (0.0, 0.75, 0.05)
CHASER_NOSE, CHASER_TAIL = 1.15, 1.0  # how far its model reaches, ahead and behind


def _eye(radius: float, lens: Finish | None) -> Model:
    """A lens in a hooded socket, looking along +y."""
    socket = lathe(BRONZE, [(0.9, -1.6), (1.3, -0.4), (1.25, 0.35), (1.0, 0.3), (0.9, 0)], 12)
    glass = lathe(lens or BLACK, [(0.92, 0), (0.8, 0.36), (0.48, 0.66), (0, 0.76)], 12)
    glass = glass.glowing(1.0 if lens else 0)
    return (socket + glass).turned(x=-90).scaled(radius)


def mother_hood() -> Model:
    """Her head: overlapping cowls over a ribbed belly, with one great eye."""
    cowl = [
        (3.6, -0.25),
        (4.7, -0.5),
        (4.6, -0.15),
        (3.9, 0.75),
        (2.6, 1.6),
        (1.2, 2.05),
        (0, 2.15),
    ]
    shell = lathe(ARMOUR, cowl, 20)
    parts = [
        shell.scaled((1, 1.3, 1)).turned(x=-7).at(0, 0.3, 0.5),
        shell.scaled((0.84, 1.15, 1)).turned(x=-14).at(0, -2.2, 1.35),
        shell.scaled((0.56, 1.0, 0.9)).turned(x=-23).at(0, -4.4, 2.3),
        lathe(SINEW, [(0.9, -2.9), (2.2, -2.2), (3.4, -1.0), (3.8, 0.4)], 16).scaled((1, 1.2, 1)),
        _eye(0.95, RED).turned(x=-14).at(*MOTHER_EYE),
        ball(GREEN, 0.17, 6).glowing().at(3.3, 0, -1.25).around(14).scaled((1, 1.2, 1)),
    ]
    for side in (-1, 1):
        parts.append(_eye(0.4, RED).turned(-side * 20, x=-12).at(side * 1.85, 4.75, -0.55))
        parts.append(_eye(0.27, RED).turned(-side * 38, x=-12).at(side * 2.8, 3.9, -0.5))
        tusk = curve((side * 2, 3, -1.4), (side * 3.2, 5.5, -2.2), (side * 0.9, 6.4, -4.2))
        parts.append(tube(BRONZE, tusk, (0.42, 0.3, 0.02), 6))
        for y, z in ((-2.0, 2.4), (-3.8, 2.8)):
            stack = curve(
                (side * 1.5, y, z), (side * 2.2, y - 0.5, z + 1.3), (side * 2.3, y - 2, z + 2)
            )
            parts.append(tube(SINEW, stack, (0.42, 0.28, 0.36), 6))
    for y, z in ((3.0, 1.8), (1.4, 2.4), (-0.6, 3.2), (-2.6, 3.6)):
        parts.append(
            tube(
                BRONZE, curve((0, y, z - 0.4), (0, y, z + 0.9), (0, y - 1.5, z + 1.5)), (0.34, 0.01)
            )
        )
    return together(parts)


def mother_hips() -> Model:
    """The turntable that her legs hang from, and the cage that the chasers drop out of."""
    drum = lathe(
        BRONZE, [(0.6, -1.5), (1.9, -1.0), (2.3, -0.2), (2.0, 0.3), (1.0, 0.7), (0.9, 1.6)], 12
    )
    rib = tube(ARMOUR, curve((1.5, 0, -1), (2.6, 0, -3), (0.5, 0, -4.4)), (0.16, 0.05), 4)
    womb = ball(Finish("sinew", (0.5, 1.3, 0.75)), 1.05).scaled((1, 1, 1.3)).glowing(0.75)
    return together([drum, rib.around(9), womb.at(0, 0, -2.5)])


def limb(length: float, girth: float, *, last: bool = False) -> Model:
    """One part of a leg: a joint, an armoured shank and its pistons. The last ends in a claw."""
    taper = [(0.5, 0), (1.0, 0.1), (0.95, 0.3), (0.6, 0.52), (0.72, 0.54), (0.4, 0.57)]
    shank = lathe(ARMOUR, np.multiply(taper, (girth, length)), 8).scaled((0.75, 1.15, 1))
    rod = lathe(
        SINEW, [(girth * 0.45, length * 0.5), (girth * (0.28 if last else 0.42), length)], 6
    )
    hinge = lathe(BRONZE, [(0, -1), (1.1, -0.9), (1.35, 0), (1.1, 0.9), (0, 1)], 10).scaled(girth)
    piston = tube(
        BRONZE, [(0, girth * 1.5, 0.05 * length), (0, girth * 0.5, 0.85 * length)], girth * 0.16, 4
    )
    spur = tube(
        ARMOUR,
        curve((0, 0, 0), (0, -girth, -girth * 2), (0, -girth * 0.8, -girth * 4.5), steps=4),
        (girth * 0.6, 0.0),
    )
    parts = [shank, rod, hinge.turned(y=90), piston, spur]
    if last:
        toe = curve(
            (0, 0, -3.4 * girth),
            (2.6 * girth, 0, -2.6 * girth),
            (3 * girth, 0, 0.8 * girth),
            steps=5,
        )
        parts.append(tube(BRONZE, toe, (girth * 0.5, girth * 0.4, 0.02)).around(3).at(0, 0, length))
    return together(parts).turned(x=-90)


def tentacles(count: int, spread: float, length: float, girth: float) -> Model:
    """Feelers that hang from the origin. The shader makes them writhe."""
    random = np.random.default_rng(count)
    parts = []
    for index in range(count):
        drop = length * random.uniform(0.65, 1)
        path = curve(
            (spread, 0, 0), (spread * 1.7, 0, -drop * 0.3), (spread * 0.6, 0, -drop), steps=12
        )
        parts.append(
            tube(SINEW, path, (girth, girth * 0.6, girth * 0.12), 4).turned(360 * index / count)
        )
    return together(parts)


def scout_body() -> Model:
    """A floating carapace, like a horseshoe crab's, with a lamp for a face."""
    outline = [
        (0, -0.36),
        (0.36, -0.26),
        (0.52, -0.02),
        (0.8, -0.08),
        (0.62, 0.16),
        (0.3, 0.34),
        (0, 0.38),
    ]
    parts = [
        lathe(ARMOUR, outline, 12).scaled((1, 1.1, 1)),
        _eye(0.2, None).turned(x=-16).at(*SCOUT_EYE),
    ]
    parts.append(
        tube(BRONZE, curve((0, -0.5, 0.15), (0, -1.2, 0.2), (0, -1.6, 0.75)), (0.13, 0.0), 4)
    )
    parts.append(ball(GREEN, 0.028, 6).glowing().at(0.48, 0, -0.17).around(8))
    for side in (-1, 1):
        horn = curve((side * 0.6, -0.2, 0), (side * 1.25, 0.2, 0), (side * 0.7, 1.05, -0.3))
        parts.append(tube(BRONZE, horn, (0.12, 0.08, 0.0), 4))
    return together(parts)


def chaser_body() -> Model:
    """A plated thing between a wolf and a flea, all eyes and mandibles in front."""
    plate = lathe(ARMOUR, [(0.3, -0.32), (0.42, -0.3), (0.36, 0.0), (0.2, 0.3)], 8).turned(x=-90)
    rows = ((0.42, 0.05, 0.9), (0.05, 0.12, 1.1), (-0.35, 0.12, 0.95), (-0.68, 0.08, 0.68))
    parts = [plate.scaled(size).at(0, y, z) for y, z, size in rows]
    for y, z, size in rows:
        parts.append(
            tube(BRONZE, [(0, y, z + 0.3 * size), (0, y - 0.3, z + 0.75 * size)], (0.07, 0), 4)
        )
    parts.append(ball(SINEW, 0.27).scaled((1, 1.3, 0.85)).at(0, 0.7, 0))
    parts.append(
        tube(
            SINEW,
            curve((0, -0.7, 0.1), (0, -1.7, 0.3), (0, -1.2, 1.3), (0, -0.6, 1.15), steps=9),
            (0.17, 0.08, 0.0),
        )
    )
    for side in (-1, 1):
        for x, y, z, size in (
            (0.1, 1.02, 0.04, 0.062),
            (0.22, 0.9, 0.08, 0.045),
            (0.07, 0.95, 0.17, 0.035),
        ):
            parts.append(_eye(size, RED).turned(-side * x * 170, x=z * 130).at(side * x, y, z))
        for z, reach in ((-0.08, 1.5), (-0.18, 1.25)):
            jaw = curve(
                (side * 0.18, 0.8, z), (side * 0.6, reach - 0.2, z), (side * 0.08, reach, z - 0.2)
            )
            parts.append(tube(Finish("rock", (1.0, 0.95, 0.8)), jaw, (0.055, 0.04, 0.0), 4))
    return together(parts).scaled(_CHASER_SIZE)


def blade(*, last: bool) -> Model:
    """Half of a chaser's leg, 1 m long."""
    outline = [(0.04, -0.04), (0.065, 0.06), (0.055, 0.4), (0.0 if last else 0.035, 1.0)]
    barb = tube(BRONZE, [(0, 0, 0.08), (0, -0.06, -0.18)], (0.04, 0), 3)
    return together([lathe(ARMOUR, outline, 5).scaled((0.7, 1.3, 1)), barb]).turned(x=-90)


def power_cell() -> Model:
    """A glowing flask in a bronze cage."""
    core = lathe(Finish("plain", (0.35, 0.95, 1.0)), [(0.05, 0.05), (0.085, 0.18), (0.05, 0.31)], 8)
    cap = lathe(BRONZE, [(0, 0), (0.09, 0), (0.1, 0.04), (0.05, 0.07)], 8)
    bars = tube(BRONZE, curve((0.08, 0, 0.03), (0.14, 0, 0.18), (0.08, 0, 0.33), steps=5), 0.011, 4)
    return together([core.glowing(), cap, cap.turned(x=180).at(0, 0, 0.36), bars.around(5)])


def gas_mask() -> Model:
    """A canvas hood with two eyepieces and a tin snout."""
    brass = Finish("plain", (0.75, 0.6, 0.3))
    rim = lathe(brass, [(0.052, 0), (0.052, 0.035), (0.04, 0.03)]) + lathe(
        BLACK, [(0.04, 0.03), (0, 0.034)]
    )
    snout = lathe(Finish("sinew"), [(0.04, 0), (0.04, 0.1), (0.062, 0.1), (0.062, 0.18), (0, 0.18)])
    face = ball(Finish("plaster", (0.7, 0.66, 0.45)), 0.14, 10).scaled((1, 0.9, 1.2))
    eyes = [rim.turned(-side * 18, x=-90).at(side * 0.06, 0.1, 0.04) for side in (-1, 1)]
    strap = box(BLACK, (0.29, 0.1, 0.03), (0, -0.02, 0.02))
    return together([face, strap, *eyes, snout.turned(x=-118).at(0, 0.08, -0.05)]).at(0, 0, 0.17)
