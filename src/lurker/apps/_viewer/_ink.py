"""Text and colours for the viewer's panels. Pillow draws them, for window and picture alike."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, ...]
Box = tuple[int, int, int, int]

PANEL = (12, 14, 20)
RAISED = (28, 33, 45)
RULE = (44, 51, 68)
TEXT = (226, 232, 244)
DIM = (134, 144, 166)
ACCENT = (255, 206, 84)
GOOD = (96, 232, 150)

SIZE = 13
_LONGEST = 400
_FINER = 3  # Small letters are spaced unevenly, so text is set large and then shrunk.
_OWN_GLYPHS = "°·…±"
_SYSTEM_FONTS = ("Arial Unicode.ttf", "segoeui.ttf", "DejaVuSans.ttf")


class Spot(NamedTuple):
    """A part of a panel that answers a click."""

    box: Box
    action: Callable[[], object]


class Sheet:
    """A panel's picture, and the spots on it."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.image = Image.new("RGB", size, PANEL)
        self.pen = ImageDraw.Draw(self.image)
        self.spots: list[Spot] = []

    def write(
        self,
        x: float,
        middle: float,
        text: str,
        colour: Colour = TEXT,
        size: int = SIZE,
        align: Literal["left", "centre", "right"] = "left",
    ) -> tuple[int, int]:
        """Write one line, and return where it starts and ends."""
        mask = _stamp(text, size)
        left = round(x - mask.width * {"left": 0, "centre": 0.5, "right": 1}[align])
        self.image.paste(colour[:3], (left, int(middle) - size), mask)
        return left, left + mask.width

    def click(self, x: int, y: int) -> bool:
        """Act on whichever spot is there, and say whether one was."""
        for (left, top, right, bottom), action in self.spots:
            if left <= x < right and top <= y < bottom:
                action()
                return True
        return False


def mixed(colour: Colour, share: float) -> Colour:
    """A colour, faded into the panel."""
    return tuple(round(b + (a - b) * share) for a, b in zip(colour[:3], PANEL, strict=True))


@functools.lru_cache(maxsize=4096)
def wrapped(text: str, width: int) -> tuple[str, ...]:
    """A text in lines that fit."""
    lines = [""]
    for word in text[:_LONGEST].split():
        if lines[-1] and width_of(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return tuple(lines)


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: int = SIZE) -> int:
    """How many pixels a line takes."""
    line, font = _settable(text, size)
    return int(font.getlength(line) / _FINER) + 1


@functools.lru_cache(maxsize=4096)
def _stamp(text: str, size: int) -> Image.Image:
    line, font = _settable(text, size)
    mask = Image.new("L", (width_of(text, size) * _FINER, 2 * size * _FINER))
    ImageDraw.Draw(mask).text((0, round(1.35 * size) * _FINER), line, 255, font, anchor="ls")
    return mask.reduce(_FINER)


def _settable(text: str, size: int) -> tuple[str, Any]:
    line = " ".join(text[:_LONGEST].replace("×", "x").replace("`", "").replace("\0", " ").split())
    return line, _font(size, all(each.isascii() or each in _OWN_GLYPHS for each in line))


@functools.cache
def _font(size: int, plain: bool) -> Any:
    """Pillow's own font has little beyond ASCII, so a game's other letters need the system's."""
    for name in () if plain else _SYSTEM_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, (size - 1) * _FINER)
    return ImageFont.load_default(size * _FINER)
