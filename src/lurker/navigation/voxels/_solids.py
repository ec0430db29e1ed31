"""Stage 7: drop the islands that nobody could stand on: those inside solids, or above ceilings.

No single triangle can be trusted to say which side is outside, so each floor gathers clues and
the floors of an island vote. Rays then settle what the nearest surfaces cannot.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Floats, Floats2, Floats3, Ints2, Longs, Table
from lurker.navigation._mesh import Surface
from lurker.navigation.voxels._facets import Facet
from lurker.navigation.voxels._lattice import Body, Z
from lurker.navigation.voxels._probes import TOUCHING, depths, look_around, may_be_deeper

CLUES = 8
COVERED = 1
"""There is a surface somewhere above."""
ODD_COVER = 2
"""The way up to the sky passes through an odd number of surfaces."""
FACES_DOWN = 4
"""The ground is the back of a triangle."""
OVER_A_ROOM = 8
"""The next floor down is the front of a triangle."""
BY_LEDGE = 16
"""The nearest obstacle is a drop or a steep slope."""
BY_WALL = 32
BEHIND_WALL = 64
"""That wall shows its back."""
OPEN_BEYOND = 128
"""The ground carries on beyond that wall, and there it is not under an odd cover."""

_BARE_POLYGONS = 3
_LARGEST_BOX = 250.0  # square metres of floor
_MANY_POLYGONS = 50
_PROBES = 3
# A gap between two surfaces that is wider than this, in metres or as a share of the space that
# they enclose, may as well be a passage round a pillar.
_THICKEST_WALL = 1.01
_ROOM_TO_WALL = 5


class Verdict(NamedTuple):
    """What to make of a bake."""

    kept: Bools  # for each polygon
    places: Floats2  # a vertex of each island that is kept
    areas: Floats
    backwards: bool  # the level seems to be wound backwards throughout


class _Surroundings(NamedTuple):
    """What rays say of each island."""

    depth: Longs  # the solids that it is inside, if all its rays agree, and otherwise 0
    thick_walls: Bools  # each way, a slab of any winding is the nearest thing
    over_walls: Bools  # walls end at it, or it is open to the sky and has walls beneath


def judge(
    surface: Surface, votes: Ints2, voters: Longs, facets: Table[Facet], body: Body, cell: float
) -> Verdict:
    """Each polygon has ``voters`` floors, and ``votes`` says how many of them have each clue."""
    islands, sizes = island_numbers(surface), polygon_areas(surface)
    areas, polygons = np.bincount(islands, sizes).astype(float), np.bincount(islands)

    def share(clue: int) -> Floats:
        return np.bincount(islands, votes[:, clue.bit_length() - 1]) / np.bincount(islands, voters)

    walls, covered, faces_down = share(BY_WALL), share(COVERED) > 0.95, share(FACES_DOWN) > 0.9
    enclosed = covered & (walls > share(BY_LEDGE))
    inside_out = enclosed & (share(BEHIND_WALL) > 0.75 * walls)
    on_ground = enclosed & (share(ODD_COVER) > 0.75) & (share(OPEN_BEYOND) > 0.2 * walls)
    # That clue does not tell a box from a hall on a field, but a hall has things in it.
    on_ground &= polygons <= _BARE_POLYGONS
    # A large space that is wound just as a room should be is more likely one than a faulty box.
    as_a_room = (share(BEHIND_WALL) < 0.1 * walls) & ~faces_down
    on_ground &= ~(as_a_room & (areas * cell**2 > _LARGEST_BOX))
    ceiling = faces_down & (share(OVER_A_ROOM) > 0.5)
    plain = ~(inside_out | on_ground | ceiling)
    # Rooms wound backwards look like solids, but no solid is more intricate than all outside it.
    intricate = polygons > 2 * np.max(polygons[plain], initial=0)
    large = areas > np.max(areas[plain], initial=0.0) / 2
    backwards = bool((inside_out & ~on_ground & intricate & faces_down & large).any())
    # Its open floors look like ceilings, but those have few walls standing on their backs.
    yards = ceiling & (share(BEHIND_WALL) > share(BY_LEDGE) / 2)
    backwards |= bool(polygons[yards].sum() > max(polygons[plain].sum(), _MANY_POLYGONS))

    middles = _middles(surface, islands, sizes)
    around = _surroundings(
        facets, middles, areas, covered, ceiling, body.height, _THICKEST_WALL / cell
    )
    solid = inside_out | on_ground | (around.depth > 0)
    solid &= ~(enclosed & around.thick_walls & (around.depth < 2))
    real = ~solid & ~(ceiling & around.over_walls)
    # A box stands on something. With no ground outside but its own roof, it is the level's room.
    heights = middles[:, 0, Z]
    is_lowest = heights + body.height / 2 < np.min(heights[real], initial=np.inf)
    real |= enclosed & is_lowest & ~faces_down & ~on_ground & (around.depth < 2)
    # A perch smaller than the body only catches points that were meant for the floor beside it.
    kept = real & (areas >= min((2 * body.radius) ** 2, float(np.max(areas[real], initial=0.0))))
    firsts = np.unique(islands, return_index=True)[1]
    places = surface.vertices[surface.corners[surface.starts[firsts[kept]]]]
    return Verdict(kept[islands], places, areas[kept], backwards)


def _middles(surface: Surface, islands: Longs, sizes: Floats) -> Floats3:
    """For each island, the middles of its largest few polygons, repeated if it has fewer."""
    counts = np.bincount(islands)[:, None]
    ranks = np.cumsum(counts)[:, None] - counts + np.arange(_PROBES) % counts
    sums = np.add.reduceat(surface.vertices[surface.corners], surface.starts[:-1])
    # The vertices count columns' centres as whole numbers, and the facets count their sides.
    middles = sums / np.diff(surface.starts)[:, None] + (0.5, 0.5, 0.0)
    return np.asarray(middles[np.lexsort([-sizes, islands])[ranks]])


def _surroundings(
    facets: Table[Facet],
    middles: Floats3,
    areas: Floats,
    covered: Bools,
    ceiling: Bools,
    height: float,
    thickest: float,
) -> _Surroundings:
    """Only islands that are ``covered``, or may be a ``ceiling``, are looked at."""
    count, waist = len(middles), np.array([0.0, 0.0, height / 2])
    found = _Surroundings(np.zeros(count, np.int64), np.zeros(count, bool), np.zeros(count, bool))
    inner, tops = middles[covered].reshape(-1, 3), middles[ceiling, 0]
    if not len(inner) and not len(tops):
        return found
    every = look_around(facets, np.vstack([inner + waist, tops + waist, tops - waist]))
    rays = every[: 4 * len(inner)]

    depth = depths(rays).reshape(-1, 4 * _PROBES)
    # If the largest room is in no solid even with the shell, that is its thick walls' outside.
    strict = (rays["backs"] - rays["fronts"] + rays["shell"]).reshape(depth.shape)
    if len(inner) and rays["shell"].any() and not strict[areas[covered].argmax()].any():
        depth = strict
    deepest, at_most = depth.max(axis=1), depth + may_be_deeper(rays).reshape(depth.shape)
    found.depth[covered] = np.where(deepest <= at_most.min(axis=1), deepest, 0)
    first = rays["first"].reshape(-1, 2)
    limit = np.minimum(first.sum(axis=1, keepdims=True) / _ROOM_TO_WALL, thickest)
    second, even = rays["second"].reshape(-1, 2), (rays["fronts"] + rays["backs"]) % 2 == 0
    slab = (first + TOUCHING < second) & (second <= first + limit) & even.reshape(-1, 2)
    found.thick_walls[covered] = slab.reshape(-1, _PROBES, 4).all(axis=2).any(axis=1)

    above, below = every["wall"][len(rays) :].reshape(2, -1, 4)
    walled = (np.isfinite(below).sum(axis=1) > 1) & ~covered[ceiling]
    found.over_walls[ceiling] = walled | (below + 1 < above).any(axis=1)
    return found


def polygon_areas(surface: Surface) -> Floats:
    """Seen from above."""
    here = surface.vertices[surface.corners]
    ahead = np.roll(here, -1, axis=0)
    ahead[surface.starts[1:] - 1] = here[surface.starts[:-1]]
    strips = (here[:, 0] + ahead[:, 0]) * (ahead[:, 1] - here[:, 1]) / 2
    return np.add.reduceat(strips, surface.starts[:-1])


def island_numbers(surface: Surface) -> Longs:
    """A number for each polygon, from 0 up, shared by all that are joined by their vertices."""
    firsts = surface.corners[surface.starts[:-1]]
    partners = np.repeat(firsts, np.diff(surface.starts))
    leaders = np.arange(len(surface.vertices))
    while True:
        one, other = leaders[surface.corners], leaders[partners]
        if np.array_equal(one, other):
            return np.unique(leaders[firsts], return_inverse=True)[1]
        np.minimum.at(leaders, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(leaders, leaders[leaders]):
            leaders = leaders[leaders]
