"""The values that every shader shares: the sky's colours, the fog, and the lamps that move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from panda3d import core

from tripod_attack._settings import Quality
from tripod_attack._view.assets import Node
from tripod_attack._village.plan import Point, blend
from tripod_attack._village.slabs import Colour


class Lamp(NamedTuple):
    """A spotlight; ``angle`` is its full width, and 360 shines all round."""

    at: Point
    aim: Point
    angle: float
    reach: float
    colour: Colour


class Mood(NamedTuple):
    """How the scene is tinted. All but the last run from 0 to 1."""

    dawn: float = 0.0
    gas: float = 0.0
    hurt: float = 0.0
    dread: float = 0.0
    brightness: float = 1.0


_UNLIT = Lamp((0, 0, -99), (0, 0, -1), 10, 1, (0, 0, 0))


class Lighting:
    """Writes into arrays that the shaders read, so that no render state changes between frames."""

    def __init__(self, root: Node, quality: Quality) -> None:
        self._quality = quality
        singles = ("eye", "screen", "veil", "haze_tint", "moon_tint", "sky_tint")
        counts = dict.fromkeys(singles, 1)
        counts |= dict.fromkeys(("lamp_place", "lamp_aim", "lamp_tint"), quality.lamps)
        self._arrays = {name: core.PTA_LVecBase4f.empty_array(n) for name, n in counts.items()}
        root.set_shader_inputs(**self._arrays)

    def _set(self, name: str, values: tuple[float, ...], index: int = 0) -> None:
        self._arrays[name][index] = core.LVecBase4f(*values)

    def set_scene(self, eye: Point, time: float, size: tuple[int, int], mood: Mood) -> None:
        """Set the camera, the clock, and the colours of night, dawn, gas and pain."""
        haze = blend((0.15, 0.2, 0.27), (0.5, 0.42, 0.42), mood.dawn)
        haze = blend(haze, (0.17, 0.23, 0.11), mood.gas)
        sky = blend((0.16, 0.22, 0.36), (0.5, 0.44, 0.48), mood.dawn)
        sky = blend(sky, (0.16, 0.27, 0.1), mood.gas)
        moon = blend((0.55, 0.72, 1.05), (0.7, 0.5, 0.36), mood.dawn)
        density = 0.0165 * (1 - 0.45 * mood.dawn) + 0.075 * mood.gas
        vignette = 0.2 + 0.1 * mood.dread
        self._set("eye", (*eye, time % 3600))
        self._set("screen", (2 / size[0], 2 / size[1], vignette, density))
        self._set("veil", (0.55, 0, 0.01, min(0.9, 1.2 * mood.hurt + 0.12 * mood.dread)))
        self._set("haze_tint", (*haze, self._quality.far))
        self._set("moon_tint", (*moon, mood.dawn))
        self._set("sky_tint", (*(part * mood.brightness for part in sky), 0))

    def set_lamps(self, lamps: Sequence[Lamp]) -> None:
        """Light as many of these as the quality allows, from the first."""
        for index in range(self._quality.lamps):
            lamp = lamps[index] if index < len(lamps) else _UNLIT
            edge = math.cos(math.radians(lamp.angle / 2)) if lamp.angle < 360 else -99.0
            self._set("lamp_place", (*lamp.at, 1 / lamp.reach), index)
            self._set("lamp_aim", (*lamp.aim, edge), index)
            self._set("lamp_tint", (*lamp.colour, 0), index)
