"""The colours of debug drawing, chosen to read on a dark floor."""

from __future__ import annotations

import colorsys
import zlib

from lurker.debug._shapes import Colour

WHITE = (255, 255, 255, 255)
RED = (255, 72, 72, 255)
GREEN = (80, 220, 120, 255)
BLUE = (70, 150, 255, 255)
AMBER = (255, 184, 64, 255)
GREY = (150, 158, 172, 255)
TEAL = (70, 200, 200, 255)
VIOLET = (190, 140, 255, 255)

FLOOR = (50, 57, 71, 255)
WALL = (19, 22, 30, 255)
RIM = (122, 136, 164, 255)
COVER = (44, 96, 66, 255)
BARRIER = (48, 92, 130, 255)
ONE_WAY = (150, 122, 78, 255)
LADDER = (58, 110, 120, 255)
HAZARD = (150, 48, 52, 255)
TRACK = (124, 98, 190, 255)
DOOR = (200, 144, 80, 255)

_STATES = {
    "idle": (170, 200, 220, 255),
    "wander": (130, 215, 170, 255),
    "patrol": (150, 205, 255, 255),
    "investigate": (255, 220, 90, 255),
    "search": (255, 160, 60, 255),
    "chase": RED,
    "attack": (255, 60, 150, 255),
    "return": VIOLET,
    "follow": GREEN,
    "cover": TEAL,
    "flank": (255, 130, 60, 255),
    "flee": (255, 235, 200, 255),
    "dead": (100, 100, 108, 255),
}


def state_colour(state: str) -> Colour:
    """The colour that stands for a state. A name of your own gets one too, the same every time."""
    if state in _STATES:
        return _STATES[state]
    hue = zlib.crc32(state.encode(errors="replace")) % 360 / 360
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.55, 1.0))
    return red, green, blue, 255


def faded(colour: Colour, opacity: float) -> Colour:
    """A colour with its opacity multiplied."""
    return (*colour[:3], round(colour[3] * opacity))
