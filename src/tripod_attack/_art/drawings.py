"""Textures that are drawn stroke by stroke: leaves, twigs, ferns, and pictures on walls."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from tripod_attack._art.noise import Pixels, clouds, coordinates, mix, pixels
from tripod_attack._village.ground import ease

Ink = tuple[int, int, int]
UP = -1j  # pictures count rows downwards


class _Canvas:
    """A square picture, with places as complex numbers from 0 to 1+1j."""

    def __init__(self, ground: Ink, seed: int, size: int = 256, *, solid: bool = False) -> None:
        # Clear pixels keep the leaf's colour, or filtering would give every edge a dark fringe.
        self._image = Image.new("RGBA", (size, size), (*ground, 255 * solid))
        self._draw, self._size = ImageDraw.Draw(self._image), size
        self.uniform = random.Random(seed).uniform

    def _place(self, at: complex) -> tuple[float, float]:
        return at.real * self._size, at.imag * self._size

    def line(self, a: complex, b: complex, width: float, ink: Ink) -> None:
        self._draw.line([self._place(a), self._place(b)], ink, max(1, round(width * self._size)))

    def leaf(self, stalk: complex, reach: complex, breadth: float, ink: Ink) -> None:
        side = breadth * 1j
        outline = (0, 0.3 + side, 0.65 + side * 0.8, 1, 0.65 - side * 0.8, 0.3 - side)
        self._draw.polygon([self._place(stalk + reach * corner) for corner in outline], ink)

    def shade(self, ink: Ink, low: float, high: float) -> Ink:
        light = self.uniform(low, high)
        red, green, blue = (min(255, int(c * light * self.uniform(0.94, 1.06))) for c in ink)
        return red, green, blue

    def any_way(self, length: float) -> complex:
        return cmath.rect(length, self.uniform(0, math.tau))

    def done(self) -> Pixels:
        return np.array(self._image)


LEAF: Ink = (84, 112, 66)


def _hedge() -> Pixels:
    canvas = _Canvas((26, 34, 24), 1, 512, solid=True)
    for count in range(4200):
        at = complex(canvas.uniform(0, 1), canvas.uniform(0, 1))
        reach, ink = canvas.any_way(0.036), canvas.shade(LEAF, 0.4, 0.6 + count / 5600)
        for x in (0, 1 if at.real < 0.5 else -1):
            for y in (0, 1j if at.imag < 0.5 else -1j):
                canvas.leaf(at + x + y, reach, 0.3, ink)
    return canvas.done()


def _leaves() -> Pixels:
    canvas = _Canvas((62, 84, 50), 2, 512)
    for count in range(46):
        sprig = 0.5 + 0.5j + canvas.any_way(0.37 * math.sqrt(canvas.uniform(0.02, 1)))
        canvas.line(0.5 + 0.55j, sprig, 0.005, (44, 38, 30))
        for _ in range(34):
            at = sprig + canvas.any_way(canvas.uniform(0, 0.075))
            canvas.leaf(at, canvas.any_way(0.042), 0.3, canvas.shade(LEAF, 0.5, 0.8 + count / 80))
    return canvas.done()


def _branching(ink: Ink, seed: int, width: float, bend: float) -> Pixels:
    canvas = _Canvas(ink, seed, 512)

    def grow(at: complex, reach: complex, thick: float, depth: int) -> None:
        for _ in range(3):
            reach *= cmath.rect(1, canvas.uniform(-bend, bend))
            if abs(at + reach / 3 - (0.5 + 0.52j)) > 0.5:
                return
            canvas.line(at, at + reach / 3, thick, canvas.shade(ink, 0.75, 1.25))
            at += reach / 3
        for side in (-1, 1, canvas.uniform(-1, 1))[: 2 + depth % 2] if depth else ():
            turn = cmath.rect(canvas.uniform(0.6, 0.9), side * canvas.uniform(0.25, 0.75))
            grow(at, reach * turn, thick * 0.72, depth - 1)

    grow(0.5 + 1j, UP * 0.26, width, 5)
    return canvas.done()


def _far_oak() -> Pixels:
    canvas = _Canvas((56, 76, 46), 10, 128)
    for tip in (-0.2, 0.0, 0.2):
        canvas.line(0.5 + 0.72j, 0.5 + tip + 0.45j, 0.035, (62, 54, 46))
    canvas.line(0.5 + 1j, 0.5 + 0.7j, 0.07, (62, 54, 46))
    for _ in range(26):
        out = canvas.any_way(math.sqrt(canvas.uniform(0, 1)))
        bough = complex(0.5 + 0.32 * out.real, 0.37 + 0.22 * out.imag)
        for _ in range(22):
            at = bough + canvas.any_way(canvas.uniform(0, 0.09))
            canvas.leaf(at, canvas.any_way(0.055), 0.35, canvas.shade(LEAF, 0.5, 1.0))
    return canvas.done()


def _fern() -> Pixels:
    ink = (112, 116, 62)
    canvas = _Canvas(ink, 3, 512)
    for lean in (-0.3, 0.3, -0.17, 0.16, -0.05, 0.06):
        at, step = 0.5 + 1j, UP * cmath.rect(canvas.uniform(0.036, 0.041) - abs(lean) / 40, lean)
        colour = canvas.shade(ink, 0.65, 1.2)
        for joint in range(24):
            canvas.line(at, at + step, 0.006, colour)
            at += step
            step *= cmath.rect(1, lean * 0.11)
            for side in (-1.2, 1.2) if joint > 5 else ():
                canvas.leaf(at, step * cmath.rect((25 - joint) * 0.17, side), 0.13, colour)
    return canvas.done()


def _grass() -> Pixels:
    ink = (104, 120, 74)
    canvas = _Canvas(ink, 4)
    for _ in range(64):
        root = canvas.uniform(0.15, 0.85)
        reach = UP * cmath.rect(canvas.uniform(0.35, 0.98), root - 0.5 + canvas.uniform(-0.2, 0.2))
        reach *= 1 - abs(root - 0.5) * 1.3
        canvas.leaf(root + 1.05j, reach, 0.014, canvas.shade(ink, 0.65, 1.3))
    return canvas.done()


def _stained_glass() -> Pixels:
    across, down = coordinates(256)
    x, y = (across - 0.5) * 3.2, (1 - down) * 6.2
    spoke, ring = np.arctan2(x, y - 4.2) * 12 / math.tau, np.hypot(x, y - 4.2) * 2.6
    u = np.where(ring < 3, spoke, x * 2.6 + y * 1.7)
    v = np.where(ring < 3, ring, x * 2.6 - y * 1.7)
    inks = np.array([(0.15, 0.25, 0.8), (0.75, 0.12, 0.12), (0.9, 0.65, 0.2), (0.2, 0.35, 0.75)])
    pane = (np.floor(u) % 2 + 2 * np.floor(v) + (ring < 3)).astype(int) % 4
    lead = (np.minimum(abs(u - np.round(u)), abs(v - np.round(v))) < 0.08) | (abs(ring - 3) < 0.14)
    broken = np.sin(np.floor(u) * 7.7 + np.floor(v) * 3.1) > 0.8
    light = np.where(lead, 0.05, 0.8 + 0.14 * clouds(5, 6, size=256))
    return pixels(inks[pane], light, lead | ~broken)


def _clock_face() -> Pixels:
    canvas = _Canvas((30, 34, 44), 5)
    middle, gilt = 0.5 + 0.5j, (220, 190, 120)
    for spoke in range(120):
        canvas.line(middle, middle + cmath.rect(0.48, spoke * math.tau / 120), 0.03, (30, 34, 44))
    for hour in range(12):
        way = cmath.rect(1, hour * math.tau / 12)
        canvas.line(middle + way * 0.33, middle + way * 0.45, 0.03, gilt)
    canvas.leaf(middle, UP * cmath.rect(0.27, -0.1), 0.12, gilt)
    canvas.leaf(middle, UP * cmath.rect(0.4, -1.0), 0.06, gilt)
    return canvas.done()


def _painting() -> Pixels:
    across, down = coordinates(128)
    brush = clouds(6, 5, size=128)
    colour = mix((0.4, 0.5, 0.58), (0.85, 0.72, 0.48), down * 1.7 + 0.1 * brush)
    for level, green in ((0.5, (0.35, 0.42, 0.38)), (0.68, (0.22, 0.3, 0.17))):
        hill = level + 0.06 * np.sin(across * 7 + level * 20) + 0.012 * brush
        colour = mix(colour, green, ease(0, 0.02, down - hill))
    return pixels(colour)


def _writing() -> Pixels:
    canvas = _Canvas((232, 222, 196), 7, 128, solid=True)
    for row in range(2, 12):
        x = 0.12
        while (end := x + canvas.uniform(0.05, 0.2)) < 0.9:
            canvas.line(x + row * 0.075j, end + row * 0.075j, 0.015, (80, 70, 70))
            x = end + 0.04
    return canvas.done()


DRAWINGS: dict[str, Callable[[], Pixels]] = {
    "clock_face": _clock_face,
    "far_oak": _far_oak,
    "far_tree": lambda: _branching((62, 54, 46), 11, 0.065, 0.2),
    "fern": _fern,
    "grass": _grass,
    "hedge": _hedge,
    "leaves": _leaves,
    "painting": _painting,
    "stained_glass": _stained_glass,
    "twigs": lambda: _branching((62, 54, 46), 8, 0.022, 0.25),
    "weed": lambda: _branching((178, 36, 38), 9, 0.05, 0.6),
    "writing": _writing,
}
CUT_OUT = frozenset(DRAWINGS) - {"hedge", "painting", "writing"}
