"""What a body can jump, and the table of the jumps that are found for it."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Record

KINDS = ("jump", "drop")
"""The kinds of found link, as ``area_costs`` and ``banned_areas`` name them."""


class Leap(NamedTuple):
    """In metres: how high a body jumps, the widest gap that it clears, and its longest drop."""

    height: float
    distance: float
    drop: float


class Jump(Record):
    """One way from a to b: a level run of ``lead`` metres, and then a parabola.

    Gravity sets how long the parabola takes, but not its shape.
    """

    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    apex: float  # above a
    lead: float
    kind: I32  # indexes KINDS
    start_island: I32
    end_island: I32
