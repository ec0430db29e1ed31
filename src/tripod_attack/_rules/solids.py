"""What the player bumps into and stands on: the ground and the village's slabs."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from tripod_attack._village import plan
from tripod_attack._village.plan import Spot
from tripod_attack._village.slabs import Role, Slab
from tripod_attack._village.village import village

RADIUS = 0.3
STEP_UP = 0.45
_CELL = 2.0
_FOOTHOLD = 0.2  # how far past an edge a foot still holds


class _Touch(NamedTuple):
    """The nearest part of a slab: how far off, which way is out, and its heights there."""

    gap: float
    out_x: float
    out_y: float
    bottom: float
    top: float


def _touch(slab: Slab, x: float, y: float) -> _Touch:
    (ax, ay), (bx, by) = slab.a, slab.b
    length, half = math.hypot(bx - ax, by - ay), slab.width / 2
    ux, uy = (bx - ax) / length, (by - ay) / length
    along, left = (x - ax) * ux + (y - ay) * uy, (y - ay) * ux - (x - ax) * uy
    held = min(max(along, 0.0), length)
    past, wide = along - held, left - min(max(left, -half), half)
    if gap := math.hypot(past, wide):
        past, wide = past / gap, wide / gap
    else:
        gap, past, wide = max(
            (-along, -1.0, 0.0),
            (along - length, 1.0, 0.0),
            (abs(left) - half, 0.0, math.copysign(1, left)),
        )
    share = held / length
    bottom = slab.bottoms[0] + (slab.bottoms[1] - slab.bottoms[0]) * share
    top = slab.tops[0] + (slab.tops[1] - slab.tops[0]) * share
    return _Touch(gap, past * ux - wide * uy, past * uy + wide * ux, bottom, top)


class Solids:
    """Collision for an upright cylinder."""

    def __init__(self) -> None:
        self._ground = village().ground
        self._cells: dict[tuple[int, int], list[Slab]] = {}
        for slab in village().slabs:
            if slab.role in (Role.SOLID, Role.RAILING, Role.COVER):
                reach = slab.width / 2 + 2 * RADIUS
                spans = (
                    range(int((min(pair) - reach) // _CELL), int((max(pair) + reach) // _CELL) + 1)
                    for pair in zip(slab.a, slab.b, strict=True)
                )
                for column, row in itertools.product(*spans):
                    self._cells.setdefault((column, row), []).append(slab)

    def _near(self, x: float, y: float, low: float, high: float) -> list[Slab]:
        return [
            slab
            for slab in self._cells.get((int(x // _CELL), int(y // _CELL)), ())
            if slab.role is not Role.COVER and max(slab.tops) > low and min(slab.bottoms) < high
        ]

    def push_out(
        self, x: float, y: float, feet: float, height: float, doors: Sequence[Slab] = ()
    ) -> Spot | None:
        """The nearest place where a body fits, or None in a gap that is too tight for it."""
        slabs = self._near(x, y, feet + STEP_UP, feet + height)
        slabs += [door for door in doors if math.dist(door.a, (x, y)) < 2 * _CELL]
        for _ in range(4):
            deepest = None
            for slab in slabs:
                touch = _touch(slab, x, y)
                in_the_way = touch.top > feet + STEP_UP and touch.bottom < feet + height
                if in_the_way and touch.gap < (deepest.gap if deepest else RADIUS - 1e-4):
                    deepest = touch
            if deepest is None:
                east, north = plan.HALF_WIDTH - 1.2, plan.HALF_LENGTH - 1.2
                return min(max(x, -east), east), min(max(y, -north), north)
            x += deepest.out_x * (RADIUS - deepest.gap)
            y += deepest.out_y * (RADIUS - deepest.gap)
        return None

    def room(self, x: float, y: float, feet: float) -> tuple[float, float]:
        """The floor under a body, and the ceiling over it."""
        floor, ceiling = self._ground.height(x, y), math.inf
        for slab in self._near(x, y, floor, feet + 2.6):
            touch = _touch(slab, x, y)
            if touch.gap < _FOOTHOLD and touch.top <= feet + STEP_UP:
                floor = max(floor, touch.top)
            elif touch.gap < RADIUS - 0.01 and touch.bottom > feet + STEP_UP:
                ceiling = min(ceiling, touch.bottom)
        return floor, ceiling

    def in_bracken(self, x: float, y: float) -> bool:
        """Whether a place is within a patch of cover."""
        slabs = self._cells.get((int(x // _CELL), int(y // _CELL)), ())
        return any(slab.role is Role.COVER and _touch(slab, x, y).gap < 0 for slab in slabs)


@functools.cache
def solids() -> Solids:
    """The village's collision, which every game shares."""
    return Solids()
