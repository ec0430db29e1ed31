"""A building site: walls with openings and broken tops, roofs with holes, and joinery."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tripod_attack._village.openings import Doorway, Window
from tripod_attack._village.plan import Plot, Point, Prop, Spot
from tripod_attack._village.slabs import Finish, Flame, Role, Slab

Span = float | tuple[float, float]

OAK = Finish("wood", (0.42, 0.34, 0.28))
PINE = Finish("wood")
CHARRED = Finish("wood", (0.3, 0.27, 0.26))
PAINT = Finish("plaster", (0.95, 0.95, 0.88))
DRESSED = Finish("plaster", (0.68, 0.66, 0.6))
_LOW_SILL, _OVER_SILL = 2.5, 0.75  # the highest sill to look over, and by how much
FOOTING = -0.5  # walls start below the ground, so that no light shows beneath


class Opening(NamedTuple):
    """A door or a window, ``at`` metres along its wall. ``arch`` is the rise of a pointed head."""

    at: float
    width: float
    sill: float
    head: float
    arch: float = 0.0

    def lintel(self, along: float) -> float:
        """The height of the head at a place along the wall."""
        inward = max(0.0, 1 - abs(along - self.at) / (self.width / 2))
        return self.head + self.arch * math.sqrt(max(0.0, 4 - (2 - inward) ** 2) / 3)

    def cuts(self) -> list[float]:
        """Where the wall must be split to follow the opening."""
        shares = (-0.5, -0.33, 0, 0.33, 0.5) if self.arch else (-0.5, 0.5)
        return [self.at + share * self.width for share in shares]


class Site:
    """One building's parts. Places are (along, out) on its plot, and heights from its floor."""

    def __init__(self, plot: Plot, floor: float) -> None:
        self.plot, self.floor = plot, floor
        self.random = random.Random(f"{plot.x},{plot.y}")
        self.slabs: list[Slab] = []
        self.props: list[Prop] = []
        self.flames: list[Flame] = []
        self.places: dict[str, Point] = {}
        self.doorways: list[Doorway] = []
        self.windows: list[Window] = []
        self.alcoves: list[list[Point]] = []

    def point(self, along: float, out: float, up: float) -> Point:
        """A point of the site, in the village's axes."""
        return *self.plot.spot(along, out), self.floor + up

    def slab(
        self,
        ends: tuple[Spot, Spot],
        width: float,
        bottom: Span,
        top: Span,
        finish: Finish | None,
        role: Role = Role.SOLID,
        lining: Finish | None = None,
    ) -> None:
        """Add one slab. A height is one number, or one for each end."""
        a, b = (self.plot.spot(*end) for end in ends)
        low, high = (h if isinstance(h, tuple) else (h, h) for h in (bottom, top))
        bottoms, tops = ((self.floor + h[0], self.floor + h[1]) for h in (low, high))
        self.slabs.append(Slab(a, b, width, bottoms, tops, finish, role, lining))

    def beam(self, a: Point, b: Point, size: float, finish: Finish, role: Role = Role.TRIM) -> None:
        """A square timber between two points."""
        run = math.dist(a[:2], b[:2])
        if run < 1e-6:
            ends = (a[0] - size / 2, a[1]), (a[0] + size / 2, a[1])
            self.slab(ends, size, a[2], b[2], finish, role)
            return
        half = size / 2 * math.dist(a, b) / run
        bottom, top = (a[2] - half, b[2] - half), (a[2] + half, b[2] + half)
        self.slab((a[:2], b[:2]), size, bottom, top, finish, role)

    def prop(self, kind: str, at: Point, turn: float = 0.0, size: float = 1.0) -> None:
        """Stand a model on the site."""
        x, y, z = self.point(*at)
        self.props.append(Prop(kind, x, y, self.plot.facing - 90 + turn, size, z))

    def flame(self, at: Point, size: float, reach: float) -> None:
        """Light a fire or a candle."""
        self.flames.append(Flame(self.point(*at), size, reach))

    def candle(self, at: Point, reach: float = 7.0) -> None:
        """A lit candle in its stick."""
        self.prop("candle", at)
        self.flame((at[0], at[1], at[2] + 0.3), 0.09, reach)


class Wall:
    """A straight wall from ``a`` to ``b`` with the room on its left, as high as ``top`` says."""

    def __init__(
        self, site: Site, ends: tuple[Spot, Spot], thickness: float, top: Callable[[Spot], float]
    ) -> None:
        self.site, self.ends, self.thickness, self._top = site, ends, thickness, top
        self.length = math.dist(*ends)

    def spot(self, along: float, proud: float = 0.0) -> Spot:
        """A place on the wall's middle line, or ``proud`` of it on the outside."""
        (ax, ay), (bx, by) = self.ends
        dx, dy = (bx - ax) / self.length, (by - ay) / self.length
        return ax + dx * along + dy * proud, ay + dy * along - dx * proud

    def top(self, along: float) -> float:
        """How high the wall still stands."""
        return self._top(self.spot(along))

    def build(self, openings: Sequence[Opening], finish: Finish, lining: Finish | None) -> None:
        """Raise the wall in strips, narrow enough to follow its top and to take lamplight."""
        needed = {0.0, self.length / 2, self.length}
        needed.update(round(cut, 6) for hole in openings for cut in hole.cuts())
        cuts = [0.0]
        for start, end in itertools.pairwise(sorted(needed)):
            if end - start > 1e-4:
                level = abs(self.top(start) - self.top(end)) < 0.01
                pieces = math.ceil((end - start) / (1.7 if level else 0.55))
                cuts += [start + (end - start) * (i + 1) / pieces for i in range(pieces)]
        for hole in openings:
            self._note(hole)
        for start, end in itertools.pairwise(cuts):
            ends = self.spot(start), self.spot(end)
            tops = self.top(start), self.top(end)
            low = (FOOTING, FOOTING)
            holes = [hole for hole in openings if abs((start + end) / 2 - hole.at) < hole.width / 2]
            for hole in sorted(holes, key=lambda hole: hole.sill):
                high = min(hole.sill, tops[0]), min(hole.sill, tops[1])
                if hole.sill > 0 and high[0] > low[0] and high[1] > low[1]:
                    self.site.slab(ends, self.thickness, low, high, finish, lining=lining)
                low = hole.lintel(start), hole.lintel(end)
            if not holes and min(tops) > 2.2:
                self.site.slab(ends, self.thickness, low, 1.7, finish, lining=lining)
                low = (1.7, 1.7)
            if tops[0] > low[0] and tops[1] > low[1]:
                self.site.slab(ends, self.thickness, low, tops, finish, lining=lining)

    def _note(self, hole: Opening) -> None:
        """Tell the site of a doorway, or of a window that is whole and low enough to look in at."""
        site, face = self.site, self.thickness / 2
        sides = hole.at - hole.width / 2, hole.at + hole.width / 2
        if hole.sill == 0:
            a, b = (site.point(*self.spot(side, face), 0) for side in sides)
            site.doorways.append(Doorway(a, b, hole.head + hole.arch))
        elif hole.sill < _LOW_SILL and min(map(self.top, sides)) > hole.head:
            at, beyond = (
                site.point(*self.spot(hole.at, out), hole.sill + _OVER_SILL)
                for out in (face, face + 1)
            )
            site.windows.append(Window(at, (beyond[0] - at[0], beyond[1] - at[1]), site.plot))

    def board(
        self, along: tuple[float, float], bottom: Span, top: Span, finish: Finish, proud: float
    ) -> None:
        """Trim set through the wall, standing ``proud`` of both faces (or sunk, if negative)."""
        ends = self.spot(along[0]), self.spot(along[1])
        role = Role.DETAIL if proud < 0 else Role.TRIM
        self.site.slab(ends, self.thickness + 2 * proud, bottom, top, finish, role)

    def frame(self, hole: Opening, surround: Finish, bars: Finish) -> None:
        """A lintel, a sill and whatever is left of the glazing bars."""
        left, right = hole.at - hole.width / 2, hole.at + hole.width / 2
        if min(self.top(left), self.top(right)) < hole.head + hole.arch + 0.2:
            return
        sunk = 0.035 - self.thickness / 2
        if not hole.arch:
            self.board(
                (left - 0.15, right + 0.15), hole.head - 0.02, hole.head + 0.2, surround, 0.04
            )
        for side in (left, right - 0.07):
            self.board((side, side + 0.07), hole.sill, hole.head, bars, sunk + 0.05)
        if hole.sill > 0:
            self.board((left - 0.1, right + 0.1), hole.sill - 0.1, hole.sill + 0.02, surround, 0.08)
            peak, middle = hole.head + hole.arch, (hole.sill + hole.head + hole.arch) / 2
            self.board((hole.at - 0.025, hole.at + 0.025), hole.sill, peak, bars, sunk)
            self.board((left, right), middle - 0.025, middle + 0.025, bars, sunk - 0.005)


def roof(
    site: Site, eaves: float, ridge: float, finish: Finish, left: Callable[[float], float]
) -> None:
    """A pitched roof. ``left`` gives the share of the slope that survives at a place along it."""
    plot = site.plot
    thick = 0.5 if finish.texture == "thatch" else 0.16
    reach = plot.depth / 2 + 0.55
    low = eaves - 0.55 * (ridge - eaves) / (plot.depth / 2)
    count = round((plot.width + 0.9) / 0.8)
    width = (plot.width + 0.9) / count
    for index, side in itertools.product(range(count), (-1, 1)):
        along = (index + 0.5 - count / 2) * width
        whole = left(along)
        share = 1.0 if whole >= 1 else min(1.0, whole + site.random.uniform(-0.22, 0.22))
        if share > 0.15:
            ends = (along, side * reach), (along, side * reach * (1 - share))
            high = low + (ridge - low) * share
            site.slab(ends, width, (low, high), (low + thick, high + thick), finish)
        if whole > -0.5 and (whole > 0.2 or site.random.random() < 0.75):
            share = 1.0 if whole > -0.1 else site.random.uniform(0.55, 1)
            foot = along, side * (reach - 0.1), low - 0.02
            tip = along, side * reach * (1 - share), low - 0.1 + (ridge - low) * share
            site.beam(foot, tip, 0.13, CHARRED, Role.TRIM if whole < 1 else Role.DETAIL)
        if side > 0 and whole > -0.2:
            capped = whole >= 1
            top = ridge + (thick + 0.06 if capped else 0.05)
            ends = (along - width / 2, 0.0), (along + width / 2, 0.0)
            site.slab(ends, 0.3, ridge - 0.2, top, finish if capped else CHARRED, Role.TRIM)
