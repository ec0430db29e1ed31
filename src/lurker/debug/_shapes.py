"""Shapes that belong to no engine. Points are in the game's units and axes; sizes are in pixels."""

from __future__ import annotations

import reprlib
from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from lurker._errors import BadValueError
from lurker.geometry._frame import Point

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, each from 0 to 255."""


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A line through points, of shape (n, 2) or (n, 3). A closed one goes back to the first."""

    points: ArrayLike
    colour: Colour
    _: KW_ONLY
    width: float = 1.0
    closed: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Fan:
    """A filled area. Its triangles join the first point to each later pair of neighbours.

    On a flat picture, fans of one colour that come in a row are drawn as one area.
    """

    points: ArrayLike
    colour: Colour


@dataclass(frozen=True, slots=True, eq=False)
class Dot:
    """A spot that is ``size`` pixels across at any zoom."""

    position: Point
    colour: Colour
    _: KW_ONLY
    size: float = 6.0


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    """A line of text, centred just above a point."""

    position: Point
    text: str
    colour: Colour


Shape = Line | Fan | Dot | Label
"""Any of the things that `shapes` gives and ``draw_shapes`` takes."""


def not_a_shape(thing: object) -> BadValueError:
    """The error for something that a painter cannot draw."""
    return BadValueError(f"Shapes are Line, Fan, Dot or Label, not {reprlib.repr(thing)}.")
