"""How near bodies come to walls and ledges, and which gaps they pass."""

import numpy as np
import pytest
import shapely
from bake_levels import bake, box, level_of, placed, sheet, wall

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


def passes(gap, radius, thickness, turn, offset, half=3.0):
    sides = [(-half, -gap / 2), (gap / 2, half)]
    if thickness:
        walls = [box(-thickness / 2, y0, 0, thickness / 2, y1, 3) for y0, y1 in sides]
    else:
        walls = [wall((0, y0), (0, y1)) for y0, y1 in sides]
    # A fixed scrap of ground keeps the lattice from moving with the doorway.
    parts = [placed(part, turn, offset) for part in (sheet(-half, -half, half, half), *walls)]
    nav = bake(*parts, sheet(-1.6 * half, -1.6 * half, 1.6 * half, 1.6 * half, -9), radius=radius)
    return nav.path(*placed([(-2, 1, 0), (2, -1, 0)], turn, offset)).complete


def placements(count, seed):
    random = np.random.default_rng(seed)
    turns = [0, 0, 0, 45, 45, 90, *random.uniform(0, 180, count)][:count]
    return [(turn, (*random.uniform(-0.2, 0.2, 2), 0)) for turn in turns]


@pytest.mark.parametrize("thickness", [0, 0.05, 0.3, 2])
@pytest.mark.parametrize(
    ("gap", "radius", "open_"), [(1.0, 0.4, True), (0.7, 0.4, False), (1.2, 0.5, True)]
)
def test_a_doorway_is_judged_alike_at_any_angle_and_offset(gap, radius, open_, thickness):
    for turn, offset in placements(40, seed=1):
        assert passes(gap, radius, thickness, turn, offset) == open_, (turn, offset)


def test_a_doorway_is_judged_alike_in_a_large_level():
    for turn, offset in placements(8, seed=2)[4:]:
        assert passes(1.0, 0.4, 0.2, turn, offset, half=40)
        assert not passes(0.7, 0.4, 0.2, turn, offset, half=40)


def test_a_plank_is_judged_like_a_doorway():
    for turn, offset in placements(25, seed=3):
        for width, open_ in ((1.0, True), (0.7, False)):
            parts = sheet(-6, -2, -2, 2), sheet(2, -2, 6, 2), sheet(-2, -width / 2, 2, width / 2)
            nav = bake(*(placed(part, turn, offset) for part in parts))
            assert nav.path(*placed([(-4, 1, 0), (4, 1, 0)], turn, offset)).complete == open_


@pytest.mark.parametrize(("gap", "crossed"), [(0.15, True), (0.24, False)])
def test_a_crack_is_walked_over_and_a_gap_is_not(gap, crossed):
    for turn, offset in placements(60, seed=4):
        for turned in (turn, turn // 90 * 90, turn // 90 * 90 + 3):
            parts = sheet(-3, -2, 0, 2), sheet(gap, -2, 3, 2, 0.2)
            nav = bake(sheet(-4, -4, 4, 4, -9), *(placed(part, turned, offset) for part in parts))
            ends = placed([(-2, 0, 0), (2, 0, 0.2)], turned, offset)
            assert nav.path(*ends).complete == crossed, (turned, offset)


@pytest.mark.parametrize("radius", [0.2, 0.4, 1.0])
@pytest.mark.parametrize("seed", range(4))
def test_the_mesh_is_the_floor_less_a_radius_round_every_wall(seed, radius):
    random = np.random.default_rng(seed)
    parts, shadows = [sheet(0, 0, 60, 45)], []
    for _ in range(70):
        x, y = random.choice([0.01, 0.1, 0.5, 1.5]), random.uniform(0.05, 4)
        turn, offset = random.uniform(0, 360), (*random.uniform(0, (60, 45)), 0)
        parts.append(placed(box(-x, -y, 0, x, y, 1.5), turn, offset))
        shadows.append(shapely.multipoints(parts[-1].reshape(-1, 3)[:, :2]).convex_hull)
    floor = shapely.box(0, 0, 60, 45) - shapely.union_all(shadows)
    nav = bake(*parts, radius=radius)
    polygons = [shapely.Polygon(np.array(p)[:, :2]) for p in nav.polygons if p[0][2] < 0.1]
    mesh = shapely.union_all(polygons)
    assert mesh.area == pytest.approx(sum(polygon.area for polygon in polygons))
    assert floor.contains(mesh)
    assert shapely.distance(mesh, shadows).min() > 0.85 * radius
    assert mesh.distance(floor.boundary) > 0.5 * radius
    roomy = max(shapely.get_parts(floor.buffer(-1.45 * radius)), key=lambda part: part.area)
    assert (roomy - mesh).area < 1e-9
    # Seams between tiles leave no vertices behind.
    assert not shapely.intersects(
        mesh.buffer(-1e-6), shapely.points(shapely.get_coordinates(polygons))
    ).any()


@pytest.mark.parametrize("turn", [0, 17, 45])
def test_an_open_floor_is_one_polygon(turn):
    nav = bake(placed(sheet(0, 0, 90, 70), turn))
    assert [len(polygon) for polygon in nav.polygons] == [4]
    assert nav.area == pytest.approx(89.2 * 69.2, rel=2e-3)


@pytest.mark.parametrize(
    ("part", "as_wall", "as_cover", "as_barrier"),
    [
        (box(4, 0, 0, 6, 6, 2), False, True, False),
        (wall((5, 0), (5, 6)), False, True, False),
        (sheet(4, 0, 6, 6), True, True, False),
        (box(4, 0, 2.5, 6, 6, 3), True, True, True),
    ],
    ids=["block", "pane", "pit", "overhead"],
)
def test_cover_is_walked_through_and_barriers_are_not(part, as_wall, as_cover, as_barrier):
    marked = np.arange(2 + len(part)) >= 2
    for options, open_ in (
        ({}, as_wall),
        ({"cover": marked}, as_cover),
        ({"barriers": marked}, as_barrier),
    ):
        nav = level_of(sheet(0, 0, 10, 6), part, **options).navmesh(radius=0.4)
        assert nav.path((1, 3, 0), (9, 3, 0)).complete == open_
        if options:
            assert max(z for polygon in nav.polygons for _, _, z in polygon) < 0.01
