"""The whole village, put together from its plan."""

from __future__ import annotations

import functools
import itertools
import math
import random

import numpy as np
import shapely

import lurker
from tripod_attack._village import plan
from tripod_attack._village.church import build_church
from tripod_attack._village.ground import Ground, grid_triangles
from tripod_attack._village.houses import build_house
from tripod_attack._village.openings import Doorway, Window
from tripod_attack._village.plan import Floats, Point, Prop
from tripod_attack._village.slabs import FACES, Flame, Role, Slab, corners

HEDGE_HEIGHT, HEDGE_WIDTH = 2.1, 1.3
BRACKEN_HEIGHT = 1.15  # hides someone crouching, but not someone standing
GAS_DEPTH = 3.9  # above the floor of the hollow

# Length, width and height of the unseen slab that stands in for each solid model.
BULK = {
    "altar": (2.2, 0.9, 1.05),
    "barrel": (0.7, 0.7, 0.95),
    "bed": (2.0, 1.1, 0.6),
    "cart": (2.7, 1.7, 1.35),
    "clock": (0.5, 0.35, 2.1),
    "crate": (0.9, 0.7, 0.65),
    "cross": (2.4, 2.4, 1.2),
    "cylinder": (13.0, 6.0, 6.0),
    "dresser": (1.5, 0.5, 2.0),
    "embers": (1.1, 1.1, 0.5),
    "grave": (0.65, 0.2, 0.95),
    "grave_cross": (0.5, 0.3, 1.3),
    "gun": (2.2, 1.7, 1.3),
    "haystack": (3.4, 3.4, 3.2),
    "lamp": (0.22, 0.22, 3.2),
    "oak": (0.8, 0.8, 5.0),
    "dead_tree": (0.7, 0.7, 5.0),
    "organ": (3.2, 0.9, 3.0),
    "pew": (3.0, 0.55, 0.95),
    "pole": (0.25, 0.25, 7.0),
    "signpost": (0.16, 0.16, 2.6),
    "table": (1.6, 0.9, 0.8),
    "well": (1.8, 1.8, 0.95),
}


class Village:
    """Everything that never moves. ``places`` names the spots where things can be left."""

    def __init__(self) -> None:
        self.ground = ground = Ground()
        self.slabs: list[Slab] = []
        self.props: list[Prop] = list(plan.PROPS)
        self.flames = [Flame(ground.under(x, y, 0.15), 2.0, 14) for x, y in plan.OPEN_FIRES]
        self.hedges: list[Floats] = []
        self.wires: list[tuple[Point, Point]] = []
        self.places: dict[str, Point] = {}
        self.doorways: list[Doorway] = []
        self.windows: list[Window] = []
        self.alcoves: list[list[Point]] = []
        self.gas_level = ground.height(plan.HOLLOW.x, plan.HOLLOW.y) + GAS_DEPTH
        self._random = random.Random(1898)
        self._raise_buildings()
        self._plant_hedges()
        self._line_the_street()
        self._dig_graves()
        self._scatter()
        self.props = [
            prop._replace(z=ground.height(prop.x, prop.y)) if prop.z is None else prop
            for prop in self.props
        ]
        for prop in self.props:
            self._give_bulk(prop)

    def in_gas(self, at: Point) -> bool:
        """Whether a mouth at this point breathes the black smoke."""
        hollow = plan.HOLLOW
        return at[2] < self.gas_level and math.dist(at[:2], hollow[:2]) < hollow.radius

    def in_flames(self, at: Point) -> bool:
        """Whether feet at this point are in a fire."""
        return any(math.dist(at, each.at) < 0.3 * each.size for each in self._blazes)

    def in_alcove(self, at: Point) -> bool:
        """Whether a place is behind one of the curtains."""
        return bool(shapely.contains_xy(self._curtained, at[0], at[1]))

    @functools.cached_property
    def _curtained(self) -> shapely.MultiPolygon:
        floors = shapely.MultiPolygon([shapely.Polygon(alcove) for alcove in self.alcoves])
        shapely.prepare(floors)
        return floors

    @functools.cached_property
    def _blazes(self) -> list[Flame]:
        return [flame for flame in self.flames if flame.size > 1]

    @functools.cached_property
    def level(self) -> lurker.Level:
        """The ground and the slabs, as the Martians know them."""
        grid = self.ground.playable()
        slabs = [slab for slab in self.slabs if slab.role not in (Role.TRIM, Role.DETAIL)]
        halves = [(a, b, c, a, c, d) for a, b, c, d in FACES.values()]
        boxes = np.arange(len(slabs))[:, None] * 8 + np.ravel(halves) + grid.size // 3
        floor = grid_triangles(*grid.shape[:2])
        roles = [Role.SOLID] * len(floor) + [slab.role for slab in slabs for _ in range(12)]
        return lurker.Level.from_triangles(
            np.vstack([grid.reshape(-1, 3), corners(slabs).reshape(-1, 3)]),
            np.vstack([floor, boxes.reshape(-1, 3)]),
            up="z",
            cover=[role is Role.COVER for role in roles],
            barriers=[role is Role.RAILING for role in roles],
        )

    def _raise_buildings(self) -> None:
        height = self.ground.height
        sites = {plot: build_house(plot, height(plot.x, plot.y)) for plot in plan.HOUSES}
        sites[plan.CHURCH] = build_church(height(plan.CHURCH.x, plan.CHURCH.y))
        for site in sites.values():
            self.slabs += site.slabs
            self.props += site.props
            self.flames += site.flames
            self.doorways += site.doorways
            self.windows += site.windows
            self.alcoves += site.alcoves
        self.places["surgery"] = sites[plan.SURGERY].places["table"]
        self.places["inn"] = sites[plan.INN].places["table"]
        self.places["gallery"] = sites[plan.CHURCH].places["gallery"]
        self.places["roadside"] = self.ground.under(-4.4, -109.2, 0.65)
        self.places["hollow"] = self.ground.under(65, -62.6, 0.65)
        self.places["crater"] = self.ground.under(55.2, 71.6, 0.15)
        self.props.append(Prop("crate", -4.4, -109.2, 15))
        x, y, z = self.places["roadside"]
        self.props.append(Prop("lantern", x + 0.3, y + 0.2, z=z))
        self.flames.append(Flame((x + 0.3, y + 0.2, z + 0.12), 0.09, 8))
        self.props += [Prop("embers", x, y, x * 40) for x, y in plan.OPEN_FIRES]

    def _open_ground(self, spots: Floats, room: float) -> Floats:
        """1 where a spot is clear of buildings, lanes, bowls and props, else 0."""
        x, y = spots.T
        clear = plan.line_gap((*plan.LANES, plan.RING), x, y) > plan.LANE_WIDTH / 2 + 0.9
        for plot in plan.PLOTS:
            clear &= plot.gap(x, y) > room
        for bowl in (plan.CRATER, plan.HOLLOW, plan.GREEN):
            clear &= bowl.share(x, y) > 1.05
        for prop in plan.PROPS:
            clear &= np.hypot(x - prop.x, y - prop.y) > 2.6
        return clear.astype(float)

    def _plant_hedges(self) -> None:
        verges = [plan.beside(plan.spaced(lane, 2), s) for lane in plan.LANES for s in (-4.1, 4.1)]
        for line in (*verges, *plan.FIELD_HEDGES):
            spots = plan.spaced(line, 2.0)
            keep = self._open_ground(spots, 6.0) * _within_bounds(spots, 3.5)
            gap = self._random.randrange(5, 11)
            while gap < len(spots):
                keep[gap] = 0
                gap += self._random.randrange(7, 13)
            for kept, run in itertools.groupby(range(len(spots)), key=keep.__getitem__):
                if len(indices := list(run)) > 2 and kept:
                    self._hedge(spots[indices], HEDGE_HEIGHT)
        x, y = plan.HALF_WIDTH - 0.8, plan.HALF_LENGTH - 0.8
        for a, b in itertools.pairwise([(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)]):
            self._hedge(plan.spaced(np.array([a, b]), 2.5), 3.2)

    def _hedge(self, spots: Floats, height: float) -> None:
        line = self.ground.drape(spots)
        self.hedges.append(np.column_stack([line, np.full(len(line), height)]))
        for (ax, ay, az), (bx, by, bz) in itertools.pairwise(line.tolist()):
            bottoms, tops = (az - 0.6, bz - 0.6), (az + height, bz + height)
            self.slabs.append(Slab((ax, ay), (bx, by), HEDGE_WIDTH, bottoms, tops))

    def _line_the_street(self) -> None:
        for lane in plan.LANES[:2]:
            spots = plan.spaced(plan.beside(plan.spaced(lane, 2), 2.9), 24)
            self.props += [Prop("pole", x, y) for x, y in spots.tolist()]
            tops = [self.ground.under(x, y, 6.6) for x, y in spots.tolist()]
            self.wires += itertools.pairwise(tops)
        for lamp in (prop for prop in plan.PROPS if prop.kind == "lamp"):
            self.flames.append(Flame(self.ground.under(lamp.x, lamp.y, 3.12), 0.2, 11))

    def _dig_graves(self) -> None:
        uniform = self._random.uniform
        for along, out in itertools.product(range(-13, 19, 3), (-12.0, -9.5, 9.0, 11.4)):
            if abs(along - (4 if out > 0 else -8)) > 2 and self._random.random() < 0.8:
                x, y = plan.CHURCH.spot(along + uniform(-0.5, 0.5), out + uniform(-0.4, 0.4))
                kind = self._random.choice(("grave", "grave", "grave_cross"))
                self.props.append(Prop(kind, x, y, uniform(-14, 14), uniform(0.9, 1.25)))

    def _scatter(self) -> None:
        uniform = self._random.uniform
        reach = plan.HALF_WIDTH + 16, plan.HALF_LENGTH + 16
        spots = np.array([[uniform(-side, side) for side in reach] for _ in range(2600)])
        hedge_gap = plan.line_gap(tuple(hedge[:, :2] for hedge in self.hedges), *spots.T)
        lane_gap = plan.line_gap(plan.LANES, *spots.T)
        free = self._open_ground(spots, 5.5) * (hedge_gap > 2.6) * (lane_gap > 5.2)
        free *= plan.CHURCH.gap(*spots.T) > 9
        inside = _within_bounds(spots, 0)
        taken = np.empty((0, 2))
        for index in np.flatnonzero(free):
            x, y = spots[index].tolist()
            if len(taken) and np.hypot(*(taken - (x, y)).T).min() < 7:
                continue
            wooded = math.sin(x / 17 + 1) * math.sin(y / 21) > 0.4 or hedge_gap[index] < 4
            roll = self._random.random()
            if roll < (0.5 if not inside[index] else 0.36 if wooded else 0.05):
                scorched = min(bowl.share(x, y) for bowl in (plan.CRATER, plan.HOLLOW)) < 1.9
                kind = "dead_tree" if scorched or self._random.random() < 0.4 else "oak"
                self.props.append(Prop(kind, x, y, uniform(0, 360), uniform(0.85, 1.35)))
            elif (
                roll > 0.78
                and inside[index]
                and not plan.ploughed(spots[index, 0], spots[index, 1])
            ):
                self.props.append(Prop("bracken", x, y, uniform(0, 90), uniform(1.8, 2.5)))
            else:
                continue
            taken = np.vstack([taken, (x, y)])
        for x, y in ((-14, 3), (7, 14), (15, -8), (-6, -14)):
            self.props.append(Prop("bracken", x, y, x * 9, 2.0))
        self.props += [Prop("dead_tree", x, y, y * 7) for x, y in ((-7, 12), (58, -56), (76, -70))]

    def _give_bulk(self, prop: Prop) -> None:
        z = prop.z or 0.0
        if prop.kind == "bracken":
            length = width = 2 * prop.size
            height, role = BRACKEN_HEIGHT, Role.COVER
        elif prop.kind in BULK:
            length, width, height = (side * prop.size for side in BULK[prop.kind])
            role = Role.SOLID
        else:
            return
        turn = math.radians(prop.turn)
        dx, dy = math.cos(turn) * length / 2, math.sin(turn) * length / 2
        a, b = (prop.x - dx, prop.y - dy), (prop.x + dx, prop.y + dy)
        ends = (self.ground.height(*a), self.ground.height(*b)) if role is Role.COVER else (z, z)
        sunk = 0.2 if length < 3.3 else 1.2
        bottoms, tops = (ends[0] - sunk, ends[1] - sunk), (ends[0] + height, ends[1] + height)
        self.slabs.append(Slab(a, b, width, bottoms, tops, role=role))


def _within_bounds(spots: Floats, margin: float) -> Floats:
    limits = plan.HALF_WIDTH - margin, plan.HALF_LENGTH - margin
    return np.asarray((abs(spots) < limits).all(axis=1), dtype=float)


@functools.cache
def village() -> Village:
    """The one village, which every game shares."""
    return Village()
