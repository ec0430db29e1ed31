"""A wrecked house: two rooms, two doors, and one end torn open by the heat ray."""

from __future__ import annotations

import math

from tripod_attack._village.masonry import (
    CHARRED,
    DRESSED,
    FOOTING,
    OAK,
    PAINT,
    PINE,
    Opening,
    Site,
    Wall,
    roof,
)
from tripod_attack._village.plan import Plot, Spot
from tripod_attack._village.slabs import Finish, Role

THICKNESS = 0.36
DOOR = 1.5  # wide enough for a chaser, whatever the angle of the wall to the bake's grid
CEILING = 2.85
ALCOVE = 1.05  # from the middle of the end wall to the curtain
BRICK = Finish("brick")
STYLES = {
    "brick": (BRICK, Finish("slate"), 5.4),
    "stone": (Finish("stone"), Finish("slate", (1.0, 0.72, 0.6)), 5.0),
    "timber": (Finish("plaster", (0.92, 0.87, 0.74)), Finish("thatch"), 3.3),
}
PAPERS = ((0.75, 0.85, 0.72), (0.95, 0.72, 0.66), (0.72, 0.8, 0.92), (0.95, 0.88, 0.68))


def build_house(plot: Plot, floor: float) -> Site:
    """One house, the same every time."""
    return _House(Site(plot, floor)).build()


class _House:
    def __init__(self, site: Site) -> None:
        self.site, self.plot = site, site.plot
        self.walling, self.roofing, self.eaves = STYLES[self.plot.style]
        self.ridge = self.eaves + self.plot.depth * 0.54
        self.paper = Finish("wallpaper", site.random.choice(PAPERS))
        self.end, self.side = self.plot.width / 2, self.plot.depth / 2

    def build(self) -> Site:
        self._walls()
        roof(self.site, self.eaves, self.ridge, self.roofing, self._roof_left)
        self._chimney()
        self._ceiling()
        self._furnish()
        self._alcove()
        self._wreckage()
        return self.site

    def _roof_left(self, along: float) -> float:
        return (self.end - self.plot.ruin * self.plot.width * 0.62 - along) / 2.2 + 0.35

    def _top(self, at: Spot) -> float:
        gable = (self.ridge - self.eaves) * max(0.0, 1 - abs(at[1]) / self.side)
        whole = self.eaves + gable
        bite = 1 - math.dist(at, (self.end, self.side * 0.5)) / (2.5 + 5.5 * self.plot.ruin)
        if bite <= 0:
            return whole
        ragged = 0.3 * math.sin(at[0] * 9.1 + at[1] * 7.3) + 0.2 * math.sin(at[0] * 23 + at[1] * 17)
        stump = 3.4 - 2.0 * self.plot.ruin
        return min(whole, whole + (stump - whole) * min(1.0, bite * 1.7) + ragged)

    def _walls(self) -> None:
        end, side, lap = self.end, self.side, THICKNESS / 2
        width, depth = self.plot.width + THICKNESS, self.plot.depth - THICKNESS
        front = ((end + lap, side), (-end - lap, side))
        back = ((-end - lap, -side), (end + lap, -side))
        bays = [width * share for share in (0.16, 0.36, 0.6, 0.84)]
        self._wall(front, bays, door=2)
        self._wall(back, bays, door=3)
        self._wall(((end, -side + lap), (end, side - lap)), [depth / 2], door=None)
        self._wall(((-end, side - lap), (-end, -side + lap)), [], door=None)

        ends = (0.6, -side + lap), (0.6, side - lap)
        inner = Wall(self.site, ends, 0.2, lambda at: min(CEILING, self._top(at)))
        doorway = Opening(depth / 2 + 0.5, DOOR, 0, 2.25)
        inner.build([doorway], self.paper, None)
        inner.frame(doorway, OAK, OAK)

    def _wall(self, ends: tuple[Spot, Spot], bays: list[float], door: int | None) -> None:
        wall = Wall(self.site, ends, THICKNESS, self._top)
        holes = [
            Opening(at, DOOR, 0, 2.25) if index == door else Opening(at, 1.1, 1.15, 2.25)
            for index, at in enumerate(bays)
        ]
        timbered = self.plot.style == "timber"
        if not timbered:
            holes += [Opening(at, 1.1, 3.4, 4.5) for at in bays]
        wall.build(holes, self.walling, self.paper)
        for hole in holes:
            wall.frame(hole, OAK if timbered else DRESSED, OAK if timbered else PAINT)
        if timbered:
            self._timbers(wall, holes)

    def _timbers(self, wall: Wall, holes: list[Opening]) -> None:
        count = round(wall.length / 1.15)
        posts = [0.08 + (wall.length - 0.16) * index / count for index in range(count + 1)]

        def blank(start: float, end: float) -> bool:
            return all(start > h.at + h.width / 2 or end < h.at - h.width / 2 for h in holes)

        for index, at in enumerate(posts):
            foot = FOOTING if blank(at - 0.1, at + 0.1) else 2.4
            if wall.top(at) > foot + 0.3:
                wall.board((at - 0.09, at + 0.09), foot, wall.top(at) + 0.02, OAK, 0.03)
            if index == count:
                break
            span = at, posts[index + 1]
            standing = min(wall.top(span[0]), wall.top(span[1]))
            for rail in (2.5, 4.0, 5.4):
                if standing > rail + 0.2:
                    wall.board(span, rail, rail + 0.18, OAK, 0.022)
            if blank(*span) and standing > 2.6:
                low, high = (0.5, 2.25) if at < wall.length / 2 else (2.25, 0.5)
                wall.board(span, (low, high), (low + 0.28, high + 0.28), OAK, 0.015)
            if all(hole.sill > 0 or abs(hole.at - sum(span) / 2) > 1.3 for hole in holes):
                wall.board(span, FOOTING, 0.5, Finish("stone"), 0.05)

    def _chimney(self) -> None:
        site, x, top = self.site, -self.end + 0.5, self.ridge + 1.3
        for side in (-1, 1):
            site.slab(((x, side * 0.55), (x, side * 0.95)), 0.7, FOOTING, 1.05, BRICK)
        site.slab(((x, -0.95), (x, 0.95)), 0.7, 1.05, CEILING, BRICK)
        site.slab(((x - 0.28, -0.55), (x - 0.28, 0.55)), 0.1, 0, 1.05, CHARRED, Role.DETAIL)
        site.slab(((x + 0.1, -1.05), (x + 0.1, 1.05)), 0.8, 1.28, 1.37, OAK, Role.DETAIL)
        site.slab(((x - 0.2, -0.6), (x - 0.2, 0.6)), 1.05, CEILING, top, BRICK, Role.TRIM)
        site.slab(((x - 0.2, -0.7), (x - 0.2, 0.7)), 1.25, top - 0.3, top - 0.1, BRICK, Role.TRIM)
        for out in (-0.3, 0.3):
            site.prop("chimney_pot", (x - 0.2, out, top))
        site.prop("picture", (x + 0.37, 0, 2.0), -90)
        site.prop("embers", (x + 0.1, 0, 0.03), size=0.3)
        site.flame((x + 0.15, 0, 0.1), 0.45, 6.5)

    def _ceiling(self) -> None:
        site, side = self.site, self.side - 0.1
        along = -self.end + 0.6
        while self._top((along, side)) > CEILING + 0.3 and along < self.end - 1.5:
            height = CEILING - 0.09
            site.beam((along, -side, height), (along, side, height), 0.17, OAK, Role.DETAIL)
            if along < -1.4:
                for half in (-side, side):
                    site.slab(((along, 0), (along, half)), 1.2, CEILING, CEILING + 0.08, PINE)
            along += 1.2

    def _furnish(self) -> None:
        site, end, side = self.site, self.end, self.side
        table = -end * 0.5, -side + 1.15
        site.prop("table", (*table, 0))
        site.places["table"] = site.point(table[0], table[1] + 0.15, 0.8)
        site.candle((table[0] - 0.62, table[1] - 0.1, 0.8))
        site.prop("chair", (table[0] + 1.3, table[1] + 0.1, 0), 70)
        site.prop("fallen_chair", (-end + 2.0, 1.7, 0), site.random.uniform(0, 360))
        site.prop("dresser", (0.22, -side + 1.3, 0), 90)
        site.prop("clock", (-end + 0.42, side - 0.9, 0), -90)
        site.prop("rug", (-end + 2.5, 0, 0))
        site.prop("bed", (1.9, -side + 0.85, 0))

    def _alcove(self) -> None:
        """A curtain across the recess beside the chimney, to hide behind."""
        site, back, front = self.site, -self.end + THICKNESS / 2, -self.end + ALCOVE
        near, far = -0.95, -self.side + THICKNESS / 2
        outline = (back, far), (front, far), (front, near), (back, near)
        site.alcoves.append([site.point(*corner, 0) for corner in outline])
        site.beam((front, far, 2.32), (front, near, 2.32), 0.05, OAK, Role.DETAIL)
        site.beam((front, near, 2.32), (back, near, 2.32), 0.05, OAK, Role.DETAIL)
        for out in (far + 0.54, near - 0.54):  # with a gap between them, to watch through
            site.prop("curtain", (front, out, 0), -90)

    def _wreckage(self) -> None:
        site, end, side, uniform = self.site, self.end, self.side, self.site.random.uniform
        kind = "bricks" if self.plot.style == "brick" else "rubble"
        for along, out in ((end - 1, side - 1.1), (end + 1.1, side - 1.6), (end - 0.8, side + 1)):
            site.prop(kind, (along, out, 0), uniform(0, 360), 0.8 + self.plot.ruin * 0.6)
        for _ in range(3):
            foot = end - uniform(1.2, 2.4), side - uniform(0.6, 1.8), 0.0
            site.beam(foot, (end + 0.3, foot[1] + uniform(-1, 1), uniform(2, 3.2)), 0.16, CHARRED)
        if self.plot.burning:
            site.flame((end - 1.1, side - 1.2, 0.3), 3.6, 17)
            site.flame((end + 1.2, side - 1.4, 0.2), 2.2, 17)
            site.flame((-end * 0.5, side * 0.5, (self.eaves + self.ridge) / 2), 3.4, 21)
