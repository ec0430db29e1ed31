"""The surfaces of things. Each tiles, and covers two metres."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tripod_attack._art.noise import Pixels, clouds, coordinates, courses, mix, pixels, relief
from tripod_attack._village.ground import ease


def _brick() -> Pixels:
    joint, block = courses(1, 8, 22)
    grit, soot = clouds(2, 60), clouds(3, 2, stretch=2.5)
    clay = mix((0.42, 0.23, 0.18), (0.66, 0.41, 0.29), block)
    colour = mix((0.47, 0.44, 0.4), clay, ease(0.9, 2.0, joint + 0.35 * grit))
    return pixels(colour, relief(ease(0, 3, joint) + grit * 0.1, 0.4) * (0.92 + 0.11 * soot))


def _stone() -> Pixels:
    joint, block = courses(4, 4, 8, wobble=1.0)
    grit, moss = clouds(5, 22), clouds(6, 3, stretch=2)
    rock = mix((0.44, 0.43, 0.41), (0.64, 0.6, 0.52), block)
    colour = mix((0.29, 0.28, 0.26), rock, ease(0.6, 3.0, joint + 0.5 * grit))
    colour = mix(colour, (0.3, 0.35, 0.24), 0.55 * ease(0.4, 2.2, moss + 0.4 * grit))
    return pixels(colour, relief(ease(0, 8, joint) + grit * 0.12, 1.0) * (1 + 0.05 * grit))


def _plaster() -> Pixels:
    stain, grit = clouds(7, 2, stretch=3), clouds(8, 30)
    crack = ease(0.03, 0.0, abs(clouds(9, 1.5))) * ease(0.2, 1.0, clouds(10, 2))
    colour = mix((0.76, 0.75, 0.72), (0.5, 0.48, 0.41), 0.8 * ease(-0.6, 2.6, stain + 0.25 * grit))
    return pixels(colour, relief(grit, 0.06) * (1 - 0.4 * crack))


def _wallpaper() -> Pixels:
    across, down = coordinates()
    x, y = across * 8 % 1 - 0.5, (down * 6 + np.floor(across * 8) / 2) % 1 - 0.5
    petals = np.hypot(x * 1.2, y) < 0.2 + 0.08 * np.cos(6 * np.arctan2(x, y))
    pattern = petals * (np.hypot(x * 1.2, y) > 0.06) + 0.7 * (abs(abs(x) - 0.44) < 0.018)
    paper = mix((0.66, 0.64, 0.58), (0.46, 0.45, 0.41), pattern)
    peeled = ease(1.45, 1.55, clouds(11, 1.5, stretch=1.7))
    colour = mix(paper, (0.56, 0.5, 0.44), peeled)
    return pixels(colour, relief(peeled, -0.4) * (0.93 + 0.09 * clouds(12, 2, stretch=4)))


def _wood() -> Pixels:
    across, _ = coordinates()
    plank = np.floor(across * 10)
    grain = clouds(13, 40, stretch=14) + 0.5 * clouds(14, 5, stretch=4)
    colour = mix(
        (0.36, 0.26, 0.18), (0.58, 0.45, 0.31), 0.5 + 0.16 * grain + 0.2 * np.sin(plank**2)
    )
    return pixels(colour, 0.45 + 0.55 * ease(0.5, 0.455, abs(across * 10 % 1 - 0.5)))


def _slate() -> Pixels:
    joint, block = courses(15, 6, 8)
    _, down = coordinates()
    colour = mix((0.33, 0.35, 0.39), (0.52, 0.52, 0.54), block + 0.1 * clouds(16, 14))
    colour = mix(colour, (0.36, 0.42, 0.27), 0.7 * ease(0.9, 2.0, clouds(17, 4)))
    return pixels(colour, (0.4 + 0.6 * ease(0, 2.5, joint)) * (0.62 + 0.5 * (down * 8 % 1)))


def _thatch() -> Pixels:
    _, down = coordinates()
    straw = clouds(18, 70, stretch=12)
    layer = (down * 4 + 0.07 * straw + 0.06 * clouds(19, 4)) % 1
    colour = mix((0.33, 0.28, 0.19), (0.62, 0.54, 0.36), 0.5 + 0.2 * straw + 0.14 * clouds(20, 2))
    return pixels(colour, 0.76 + 0.32 * layer)


def _bark() -> Pixels:
    ridges = abs(clouds(21, 16, stretch=6))
    colour = mix((0.2, 0.17, 0.14), (0.46, 0.41, 0.34), ridges * 0.7)
    return pixels(mix(colour, (0.3, 0.37, 0.26), 0.6 * ease(0.5, 2, clouds(22, 3))))


def _metal() -> Pixels:
    joint, block = courses(23, 2, 2)
    across, down = coordinates()
    stud = np.hypot(across * 20 % 1 - 0.5, (down * 2 + 0.1) % 1 * 10 - 1.5)
    rivet = ease(0.22, 0.08, stud)
    streak = clouds(24, 5, stretch=5)
    colour = mix((0.5, 0.52, 0.53), (0.63, 0.62, 0.58), block)
    colour = mix(colour, (0.36, 0.27, 0.2), 0.7 * ease(0.2, 2.4, streak))
    seam = ease(0, 4, joint)
    return pixels(colour, relief(seam + rivet, 0.9) * (0.45 + 0.55 * seam))


def _sinew() -> Pixels:
    _, down = coordinates()
    rib = abs(np.sin(down * np.pi * 12))
    return pixels((0.62, 0.6, 0.6), (0.3 + 0.7 * rib) * (1 + 0.1 * clouds(25, 12)))


def _rock() -> Pixels:
    lumps = clouds(26, 7)
    return pixels((0.55, 0.53, 0.49), relief(lumps, 0.5) * (0.92 + 0.12 * lumps))


def _rug() -> Pixels:
    across, down = coordinates()
    x, y = abs(across - 0.5), abs(down - 0.5)
    edge = np.maximum(x, y)
    lozenge = np.where(edge > 0.38, np.sin(x * 90) * np.sin(y * 90), np.sin((x + y) * 48))
    field = mix((0.42, 0.13, 0.12), (0.17, 0.2, 0.3), (edge > 0.38) | (x + y < 0.2))
    colour = mix(field, (0.62, 0.52, 0.34), (lozenge > 0.72) | (abs(edge - 0.38) < 0.008))
    return pixels(colour, 0.9 + 0.1 * clouds(27, 5))


def _ground() -> Pixels:
    """Not a colour: red is the grain of grass, green that of a cobbled lane, blue that of earth."""
    blades = 0.5 + 0.1 * clouds(28, 90, stretch=2.2) + 0.06 * clouds(29, 7)
    joint, block = courses(30, 14, 20, wobble=0.8)
    dome = ease(0, 6, joint)
    cobbles = (0.24 + 0.3 * dome + 0.16 * block * dome) * relief(dome, 0.8)
    clods = clouds(31, 16)
    earth = (0.5 + 0.06 * clods) * relief(clods, 0.35)
    cobbles += (earth * 0.85 - cobbles) * ease(0.3, 1.3, clouds(32, 3))
    return pixels(np.stack([blades, cobbles, earth], axis=-1))


def _billows() -> Pixels:
    """Three unrelated noises, for flames, smoke and drifting beams."""
    return pixels(np.stack([0.5 + 0.19 * clouds(33 + i, 3, size=128) for i in range(3)], axis=-1))


TEXTURES: dict[str, Callable[[], Pixels]] = {
    "bark": _bark,
    "billows": _billows,
    "brick": _brick,
    "ground": _ground,
    "metal": _metal,
    "plain": lambda: pixels(np.ones((2, 2, 3))),
    "plaster": _plaster,
    "rock": _rock,
    "rug": _rug,
    "sinew": _sinew,
    "slate": _slate,
    "stone": _stone,
    "thatch": _thatch,
    "wallpaper": _wallpaper,
    "wood": _wood,
}
