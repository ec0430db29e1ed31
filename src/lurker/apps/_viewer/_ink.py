"""Text and colours for the viewer's panels. Pillow draws them, for window and picture alike."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from lurker.debug._canvas import LONGEST_TEXT, Align, Canvas, text_width

Colour = tuple[int, ...]
Box = tuple[int, int, int, int]

PANEL = (12, 14, 20)
RAISED = (28, 33, 45)
RULE = (44, 51, 68)
TEXT = (226, 232, 244)
DIM = (134, 144, 166)
ACCENT = (255, 206, 84)
GOOD = (96, 232, 150)
BAD = (255, 110, 110)

SIZE = 13


class Button(NamedTuple):
    """A part of a panel that answers a click."""

    box: Box
    action: Callable[[], object]


class Sheet(Canvas):
    """A panel's picture, and the buttons on it."""

    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__(Image.new("RGB", size, PANEL))
        self.buttons: list[Button] = []

    def write(
        self,
        x: float,
        middle: float,
        text: str,
        colour: Colour = TEXT,
        size: int = SIZE,
        align: Align = "left",
    ) -> tuple[int, int]:
        """`text`, by default in the panels' own style, and always opaque."""
        return self.text(x, middle, text, colour[:3], size, align)

    def click(self, x: int, y: int) -> bool:
        """Press whichever button is there, and say whether one was."""
        for (left, top, right, bottom), action in self.buttons:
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
    for word in text[:LONGEST_TEXT].split():
        if lines[-1] and width_of(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return tuple(lines)


@functools.lru_cache(maxsize=4096)
def clipped(text: str, width: int, size: int = SIZE) -> str:
    """As much of a line as fits."""
    if width_of(text, size) <= width:
        return text
    ends = range(min(len(text), LONGEST_TEXT))
    fitting = bisect.bisect(ends, width, key=lambda end: width_of(f"{text[:end]}…", size))
    return f"{text[: max(fitting - 1, 0)]}…"


def ago(seconds: float) -> str:
    """An age, in few words."""
    return f"{max(seconds, 0.0):.{int(seconds < 10)}f} s ago"


def width_of(text: str, size: int = SIZE) -> int:
    """How many pixels a line takes."""
    return text_width(text, size)
