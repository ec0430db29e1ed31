"""The two large pictures: the night sky, and the ground seen from above."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tripod_attack._art.noise import Pixels, clouds, mix, pixels
from tripod_attack._village import plan
from tripod_attack._village.ground import ease
from tripod_attack._village.plan import Floats
from tripod_attack._village.village import Village

MOON = (-0.355, 0.8, 0.484)
"""The direction of the moon: behind the mother, for someone coming up the south lane."""
MAP_SIZE = 1024


def sky() -> Pixels:
    """Cloud, as seen looking straight up: red is its thickness, green its lit edge, blue stars."""
    size = 1024
    x, y = np.meshgrid(np.linspace(-1, 1, size), np.linspace(1, -1, size))
    # Stereographic, so that the horizon gets most of the pixels.
    spread = x**2 + y**2
    up = np.maximum(1 - spread, 0) / (1 + spread)
    across = 2 / (1 + spread) / (up + 0.22)
    field = clouds(40, 2.5, size=size)

    def cover(shift: float) -> Floats:
        u, v = (
            (x * across + MOON[0] * shift) * 70 % (size - 1),
            (y * across + MOON[1] * shift) * 130 % (size - 1),
        )
        column, row, right, down = u.astype(int), v.astype(int), u % 1, v % 1
        top = field[row, column] * (1 - right) + field[row, column + 1] * right
        bottom = field[row + 1, column] * (1 - right) + field[row + 1, column + 1] * right
        return np.asarray(top * (1 - down) + bottom * down)

    from_moon = np.hypot(x - MOON[0] / (1 + MOON[2]), y - MOON[1] / (1 + MOON[2]))
    here = cover(0)
    opened = here - 1.3 * np.exp(-((from_moon / 0.07) ** 2))
    thickness = ease(-0.7, 1.0, opened)
    edge = ease(-0.7, -0.1, opened) * ease(1.3, -0.2, opened) + 0.3 * ease(
        0, 0.8, here - cover(0.08)
    )
    stars = np.random.default_rng(41).random((size, size)) ** 2600 * (1 - thickness) ** 3
    return pixels(np.stack([thickness, edge * 0.75, stars], axis=-1))


def moon() -> Pixels:
    """The full moon."""
    x, y = np.meshgrid(*[np.linspace(-1.05, 1.05, 128)] * 2)
    seas = ease(-0.2, 1.0, clouds(42, 1.0, size=128))
    return pixels((0.93, 0.96, 1.0), 1 - 0.24 * seas, ease(1.0, 0.94, np.hypot(x, y)))


class _Chart:
    """Soft-edged masks over the whole ground, north at the top."""

    def __init__(self, village: Village) -> None:
        self._west, self._north = village.ground.west, -village.ground.south
        self.x, self.y = np.meshgrid(
            np.linspace(self._west, -self._west, MAP_SIZE),
            np.linspace(self._north, -self._north, MAP_SIZE),
        )

    def mask(self, lines: list[Floats], width: float, blur: float) -> Floats:
        image = Image.new("L", (MAP_SIZE, MAP_SIZE))
        draw = ImageDraw.Draw(image)
        scale = MAP_SIZE / 2 / np.array([-self._west, -self._north])
        half = width * scale[0] / 2
        for line in lines:
            places = (line[:, :2] - (self._west, self._north)) * scale
            for x, y in (plan.spaced(places, half / 2) if len(line) > 1 else places).tolist():
                draw.ellipse((x - half, y - half, x + half, y + half), 255)
        soft = image.filter(ImageFilter.GaussianBlur(blur * scale[0]))
        return np.asarray(np.asarray(soft) / 255)


def ground_map(village: Village) -> Pixels:
    """The ground's colour. Alpha picks its grain: 0 for grass, a half for earth, 1 for cobbles."""
    chart = _Chart(village)
    x, y = chart.x, chart.y
    broad, fine = clouds(43, 7, size=MAP_SIZE), clouds(44, 70, size=MAP_SIZE)
    colour = mix((0.27, 0.36, 0.22), (0.44, 0.45, 0.28), 0.45 + 0.22 * broad + 0.12 * fine)

    lanes = [*plan.LANES, plan.RING]
    earth = ease(0.3, 0.7, chart.mask(lanes, plan.LANE_WIDTH + 1.2, 0.6) + 0.12 * fine)
    ploughed = plan.ploughed(x, y)
    burnt = np.zeros_like(x)
    for plot in plan.PLOTS:
        earth = np.maximum(earth, ease(3.0, 0.8, plot.gap(x, y) + fine * 0.7))
    for bowl in (plan.CRATER, plan.HOLLOW):
        spokes = 0.09 * np.sin(np.arctan2(y - bowl.y, x - bowl.x) * 13 + broad)
        reach = 1.55 if bowl is plan.CRATER else 1.0
        burnt = np.maximum(burnt, ease(reach, reach - 0.4, bowl.share(x, y) + spokes + 0.05 * fine))
    earth = np.maximum(earth, np.maximum(burnt, ploughed))
    colour = mix(colour, (0.42, 0.36, 0.29), earth)
    colour *= (1 - 0.2 * ploughed * np.sin(x * math.pi / 0.9))[..., None]
    cobbles = ease(0.35, 0.65, chart.mask(lanes, plan.LANE_WIDTH - 0.9, 0.4) + 0.1 * fine)
    colour = mix(colour, (0.5, 0.49, 0.47), cobbles)
    colour = mix(
        colour,
        (0.42, 0.15, 0.13),
        0.8 * ease(0.3, 0.9, weediness(x, y) + 0.18 * fine) * (1 - cobbles),
    )

    fires = [np.array([flame.at]) for flame in village.flames if flame.size > 1]
    trunks = [np.array([prop[1:3]]) for prop in village.props if prop.kind != "bracken"]
    shade = 0.5 * chart.mask(fires, 5, 1.0) + 0.45 * chart.mask(village.hedges, 2.2, 0.5)
    shade += 0.3 * chart.mask(trunks, 1.8, 0.5) + 0.12 * burnt
    return pixels(colour, 1 - np.minimum(shade, 0.6), (earth + cobbles) / 2)


def weediness(x: Floats, y: Floats) -> Floats:
    """How far the red weed has taken over: it spreads from the crater in tongues."""
    tongues = np.sin(x / 7.3 + 2 * np.sin(y / 11)) * np.sin(y / 8.1 + 2 * np.sin(x / 13))
    near = 1.0 - abs(plan.CRATER.share(x, y) - 1.3) / 2.6
    return np.asarray(np.clip(tongues * 0.75 + np.maximum(near, -0.08), 0, 1))
