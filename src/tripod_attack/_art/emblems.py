"""Flat pictures for the menus and the display: the title's lettering, icons and paper."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from tripod_attack._art.noise import Pixels, clouds, coordinates, mix, pixels
from tripod_attack._village.ground import ease

Stroke = list[tuple[float, float]]

_BOWL: Stroke = [(0, 0), (0, 10), (3.4, 10), (5, 8.7), (5, 5.8), (3.4, 4.5), (0, 4.5)]
_LETTERS: dict[str, list[Stroke]] = {
    "T": [[(-0.5, 10), (5.5, 10)], [(2.5, 10), (2.5, 0)]],
    "R": [_BOWL, [(2.6, 4.5), (5.2, 0)]],
    "I": [[(0, 0), (0, 10)]],
    "P": [_BOWL],
    "O": [[(2.5, 0), (1.5, 0), (0, 1.4), (0, 8.6), (1.5, 10), (3.5, 10), (5, 8.6), (5, 1.4),
           (3.5, 0), (2.4, 0)]],
    "D": [[(0, 5), (0, 10), (3.2, 10), (5, 8.3), (5, 1.7), (3.2, 0), (0, 0), (0, 5)]],
    # Each A is a tripod.
    "A": [[(-0.3, 0), (0.6, 4.6), (2.7, 8.6), (4.8, 4.6), (5.7, 0)],
          [(2.7, 8.6), (2.7, 2.2)],
          [(1, 9.2), (2, 10), (3.4, 10), (4.4, 9.2), (1, 9.2)]],
    "C": [[(5, 8.4), (3.5, 10), (1.5, 10), (0, 8.6), (0, 1.4), (1.5, 0), (3.5, 0), (5, 1.6)]],
    "K": [[(0, 0), (0, 10)], [(4.9, 10), (0.3, 5), (5.2, 0)]],
}  # fmt: skip


def title() -> Pixels:
    """The game's name in two lines, scorched."""
    side, unit = 1024, 19.0
    image = Image.new("L", (side, side // 2))
    draw = ImageDraw.Draw(image)
    for row, word in enumerate(("TRIPOD", "ATTACK")):
        left = 1.5
        for letter in word:
            for stroke in _LETTERS[letter]:
                line = [((left + x) * unit, (11.4 + row * 13 - y) * unit) for x, y in stroke]
                draw.line(line, 255, round(unit * (0.9 if letter == "A" else 1.25)), "curve")
            left += 2.9 if letter == "I" else 7.9
    rust = clouds(50, 14, stretch=2, size=side)[: side // 2]
    ink = np.asarray(image) / 255 * ease(2.0, 1.4, rust)
    down = coordinates(side)[1][: side // 2] * 2
    return pixels(
        mix((0.93, 0.9, 0.82), (0.85, 0.14, 0.08), ease(0.46, 0.52, down)), 0.92 - 0.07 * rust, ink
    )


def paper() -> Pixels:
    """A stained page with torn edges."""
    across, down = coordinates()
    edge = 0.5 - np.maximum(abs(across - 0.5), abs(down - 0.5)) + 0.004 * clouds(51, 9)
    colour = mix(
        (0.84, 0.79, 0.66), (0.55, 0.44, 0.29), ease(0.07, 0, edge) * 0.7 + 0.07 * clouds(52, 3)
    )
    return pixels(colour, 1 - 0.08 * ease(0.004, 0, abs(down - 0.5)), ease(0.012, 0.016, edge))


def shade() -> Pixels:
    """Darkness that fades towards the right, to put behind a menu."""
    return pixels((0.01, 0.015, 0.025), 1.0, 0.86 * ease(1.0, 0.3, coordinates(64)[0]))


def goggles() -> Pixels:
    """The inside of the gas mask."""
    across, down = coordinates(256)
    out = np.hypot((abs(across - 0.5) - 0.17) / 0.33, (down - 0.5) / 0.53)
    rim = ease(0.05, 0, abs(out - 0.95))
    return pixels(mix((0.02, 0.025, 0.02), (0.2, 0.16, 0.08), rim), 1.0, ease(0.8, 0.96, out))


def icon(name: str) -> Pixels:
    """A small white symbol: ``dot``, ``diamond``, ``cell`` or ``arc``."""
    x, y = (2 * axis - 1 for axis in coordinates(96))
    ring = np.hypot(x, y - 1.7)
    inside = {
        "dot": 0.9 - np.hypot(x, y),
        "diamond": 0.95 - abs(x) * 1.3 - abs(y),
        "cell": np.maximum(
            np.minimum(0.42 - abs(x) - 0.45 * y * y, 0.62 - abs(y)),
            np.minimum(0.36 - abs(x), 0.1 - abs(abs(y) - 0.82)),
        ),
        "arc": np.maximum(
            0.11 * (1 - x * x) - abs(ring - 1.9) - 0.01,
            np.minimum(y + 0.62 - abs(x) * 1.3, -0.2 - y),
        ),
    }[name]
    # An arc has a black edge, since it must show on a red wall too.
    ink, edge = ease(-0.02, 0.04, inside), 0.07 * (name == "arc") * (1 - x**8)
    return pixels((1.0, 1.0, 1.0), ink if name == "arc" else 1.0, ease(-0.02, 0.04, inside + edge))
