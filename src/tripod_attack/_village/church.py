"""St Osyth's: a nave with a gallery up a stair, a tower, and the graves around them."""

from __future__ import annotations

import math

from tripod_attack._village.masonry import DRESSED, FOOTING, OAK, PINE, Opening, Site, Wall, roof
from tripod_attack._village.plan import CHURCH, TOWER, Spot
from tripod_attack._village.slabs import Finish, Role

# The door faces south, so "along" runs west towards the tower.
END, SIDE = CHURCH.width / 2, CHURCH.depth / 2
EAVES, RIDGE = 7.6, 13.4
GALLERY, GALLERY_EDGE = 3.6, 6.0
STAIR_FOOT, STAIR_WIDTH = -1.0, 1.9
STONE = Finish("stone", (0.95, 0.93, 0.88))
LIMEWASH = Finish("stone", (1.25, 1.2, 1.08))


def build_church(floor: float) -> Site:
    """The church and all that is in it."""
    site = Site(CHURCH, floor)
    _nave(site)
    roof(site, EAVES, RIDGE, Finish("slate"), lambda along: abs(along + 3.5) / 2.6 - 0.35)
    _tower(site)
    _gallery(site)
    _furnish(site)
    return site


def _nave(site: Site) -> None:
    def top(at: Spot) -> float:
        return EAVES + (RIDGE - EAVES) * max(0.0, 1 - abs(at[1]) / SIDE)

    def lancets(*places: float) -> list[Opening]:
        return [Opening(at, 1.4, 2.3, 5.2, 1.2) for at in places]

    def door(at: float) -> Opening:
        return Opening(at, 2.0, 0, 2.3, 0.9)

    east, west = -END - 0.3, END + 0.3
    walls: list[tuple[tuple[Spot, Spot], list[Opening]]] = [
        (((west, SIDE), (east, SIDE)), [door(8.3), *lancets(12.3, 16.3, 20.3)]),
        (((east, -SIDE), (west, -SIDE)), [door(4.3), *lancets(8.3, 12.3)]),
        (((-END, SIDE - 0.3), (-END, 0.3 - SIDE)), [Opening(SIDE - 0.3, 3.2, 2.6, 6.2, 2.6)]),
        (((END, 0.3 - SIDE), (END, SIDE - 0.3)), []),
    ]
    walls[0][1].append(Opening(3.3, 1.4, 4.8, 5.9, 1.0))
    for ends, holes in walls:
        wall = Wall(site, ends, 0.6, top)
        wall.build(holes, STONE, LIMEWASH)
        for hole in holes:
            wall.frame(hole, DRESSED, DRESSED)
    site.prop("stained_glass", (-END, 0, 2.6), 90)
    for along in (-10, -6, -2, 2, 6, 10.8):
        for side in (-1, 1):
            foot = (along, side * (SIDE + 0.3)), (along, side * (SIDE + 1.3))
            site.slab(foot, 0.7, FOOTING, (6.0, 4.2), STONE)
        site.beam((along, -SIDE, EAVES - 0.2), (along, SIDE, EAVES - 0.2), 0.3, OAK)
        site.beam((along, 0, EAVES), (along, 0, RIDGE - 0.3), 0.24, OAK)


def _tower(site: Site) -> None:
    near, far, side, height = END + 0.3, END + TOWER.width, TOWER.depth / 2, 19.0
    site.slab(((near, 0), (far, 0)), 2 * side, FOOTING, 4.0, STONE)
    site.slab(((near, 0), (far, 0)), 2 * side, 4.0, 13.5, STONE)
    for level in (5.0, 13.3, height - 0.3):
        site.slab(((near, 0), (far + 0.15, 0)), 2 * side + 0.3, level, level + 0.3, DRESSED)
    ring = [(far - 0.3, side - 0.3), (near + 0.3, side - 0.3)]
    ring += [(near + 0.3, 0.3 - side), (far - 0.3, 0.3 - side)]
    for a, b in zip(ring, ring[1:] + ring[:1], strict=True):
        belfry = Wall(site, (a, b), 0.58, lambda _: height)
        belfry.build([Opening(belfry.length / 2, 1.7, 14.4, 16.5, 1.3)], STONE, None)
        for at in (1.2, belfry.length / 2, belfry.length - 1.2):
            belfry.board((at - 0.4, at + 0.4), height, height + 0.9, STONE, 0.0)
        site.prop("spire", (*a, height), size=0.24)
    middle = (near + far) / 2
    site.prop("spire", (middle, 0, height))
    site.prop("bell", (middle, 0, 15.2))
    site.prop("clock_face", (middle, side + 0.03, 10.6))


def _gallery(site: Site) -> None:
    inner = SIDE - 0.3
    for row in range(4):
        along = GALLERY_EDGE + (row + 0.5) * (END - GALLERY_EDGE) / 4
        for part in range(4):
            ends = (along, inner * (part / 2 - 1)), (along, inner * (part / 2 - 0.5))
            site.slab(ends, (END - GALLERY_EDGE) / 4, GALLERY - 0.25, GALLERY, PINE)
    for out in (-2.2, 2.2):
        site.beam(
            (GALLERY_EDGE + 0.2, out, 0), (GALLERY_EDGE + 0.2, out, 3.4), 0.3, OAK, Role.SOLID
        )

    middle, edge = -inner + STAIR_WIDTH / 2, -inner + STAIR_WIDTH
    flight = (STAIR_FOOT, middle), (GALLERY_EDGE, middle)
    site.slab(flight, STAIR_WIDTH, FOOTING, (0.0, GALLERY), None)
    steps = 18
    going = (GALLERY_EDGE - STAIR_FOOT) / steps
    for step in range(steps):
        tread = (STAIR_FOOT + step * going, middle), (STAIR_FOOT + (step + 1) * going, middle)
        site.slab(tread, STAIR_WIDTH, 0, GALLERY * (step + 0.6) / steps, PINE, Role.TRIM)
    _banister(site, (STAIR_FOOT + 0.8, edge), (GALLERY_EDGE, edge), (0.4, GALLERY))
    # The rail is broken at the south end: a way down for anyone cornered.
    _banister(site, (GALLERY_EDGE, edge), (GALLERY_EDGE, inner - 1.8), (GALLERY, GALLERY))

    site.prop("organ", (END - 0.8, 0, GALLERY), 90)
    site.prop("table", (END - 1.6, 3.7, GALLERY), 90)
    site.places["gallery"] = site.point(END - 1.75, 3.7, GALLERY + 0.8)
    site.candle((END - 1.4, 4.3, GALLERY + 0.8), 9)
    site.prop("candelabrum", (STAIR_FOOT - 0.2, edge + 0.5, 0))
    site.flame((STAIR_FOOT - 0.2, edge + 0.5, 1.62), 0.12, 9)


def _banister(site: Site, a: Spot, b: Spot, floors: tuple[float, float]) -> None:
    site.slab((a, b), 0.12, floors, (floors[0] + 1.05, floors[1] + 1.05), None, Role.RAILING)
    site.beam((*a, floors[0] + 1), (*b, floors[1] + 1), 0.1, OAK, Role.DETAIL)
    count = math.ceil(math.dist(a, b) / 0.36)
    for share in (index / count for index in range(count + 1)):
        x, y = a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
        z = floors[0] + (floors[1] - floors[0]) * share
        site.beam((x, y, z - 0.1), (x, y, z + 1), 0.05, OAK, Role.DETAIL)


def _furnish(site: Site) -> None:
    for along in (-6.6, -4.5, -2.4, -0.3, 1.8):  # a chaser must fit between them
        site.prop("pew", (along, 2.9, 0), 90 + site.random.uniform(-5, 5))
        if along < -2:
            site.prop("pew", (along, -2.4, 0), 90 + site.random.uniform(-7, 7))
    site.prop("altar", (-END + 1.4, 0, 0), -90)
    for out in (-2.0, 2.0):
        site.prop("candelabrum", (-END + 1.6, out, 0))
        site.flame((-END + 1.6, out, 1.62), 0.12, 10)
    site.prop("rubble", (-3.8, 0.3, 0), 40, 0.7)
    site.prop("candelabrum", (5.6, 4.4, 0))
    site.flame((5.6, 4.4, 1.62), 0.12, 8)
