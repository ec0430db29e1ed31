"""The 2D bake, and the queries that answer with points."""

import math
import warnings

import numpy as np
import pytest
import shapely
from mesh_oracles import floor_of, random_level, union_of

import lurker

cut_apart = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


@cut_apart
@pytest.mark.parametrize("radius", [0, 0.05, 0.3, 0.49, 0.9])
@pytest.mark.parametrize("seed", range(4))
def test_the_mesh_is_the_floor_less_the_radius(seed, radius):
    solid = np.random.default_rng(seed).random((20, 20)) < 0.15
    level, floor = (
        random_level(seed) if seed % 2 else (lurker.Level.from_grid(solid), floor_of(solid))
    )
    nav = level.navmesh(radius=radius)
    pieces = [shapely.Polygon(outline) for outline in nav.polygons]
    ground = union_of(nav.polygons)
    assert ground.boundary.distance(floor.boundary) >= radius - 1e-5
    assert ground.difference(floor).area < 1e-6
    assert floor.buffer(-1.036 * radius, quad_segs=64).difference(ground).area < 1e-4
    assert shapely.area(shapely.convex_hull(pieces)) == pytest.approx(shapely.area(pieces))
    assert nav.area == pytest.approx(ground.area)
    areas = sorted(shapely.area(shapely.get_parts(ground)), reverse=True)
    assert [island.area for island in nav.islands] == pytest.approx(areas, abs=1e-6)


def test_barriers_stop_bodies_and_cover_does_not():
    room, strip = [(0, 0), (9, 0), (9, 5), (0, 5)], [(4, 0), (5, 0), (5, 5), (4, 5)]
    glass = lurker.Level.from_polygons(room, barriers=[strip]).navmesh(radius=0)
    hedge = lurker.Level.from_polygons(room, cover=[strip]).navmesh(radius=0)
    assert (glass.area, hedge.area) == pytest.approx((40, 45))


@cut_apart
@pytest.mark.parametrize("seed", range(3))
def test_nearest_is_nearest_and_is_accepted_everywhere(seed):
    nav = random_level(seed)[0].navmesh(radius=0.3)
    ground = union_of(nav.polygons)
    for point in np.random.default_rng(seed).uniform(-15, 35, (300, 2)):
        found, gap = nav.nearest(point), ground.distance(shapely.Point(point))
        assert math.dist(found, point) == pytest.approx(gap, abs=1e-6)
        assert nav.contains(point) == (gap == 0)
        assert nav.contains(found)
        assert nav.path(found, found).complete


@pytest.mark.parametrize("radius", [7.0, 4000.0, None])
def test_random_points_are_in_range_reachable_and_even(radius):
    solid = np.random.default_rng(2).random((16, 24)) < 0.05
    solid[:, 14], solid[8, 10] = True, False
    nav, centre = lurker.Level.from_grid(solid).navmesh(radius=0.2), shapely.Point(10.5, 8.5)
    points = nav.random_points(10_000, (10.5, 8.5), radius, seed=1)
    region = union_of(nav.islands[0].polygons).intersection(centre.buffer(radius or 99, 256))
    assert shapely.contains_xy(region.buffer(1e-3), *points.T).all()

    x, y = np.mgrid[0:14:2, 0:16:2].reshape(2, -1)
    expected = shapely.area(region.intersection(shapely.box(x, y, x + 2, y + 2))) / region.area
    counts = np.histogram2d(*points.T, bins=(7, 8), range=[(0, 14), (0, 16)])[0].ravel()
    assert (np.abs(counts - expected * 10_000) <= 4.5 * np.sqrt(expected * 10_000) + 1).all()


def test_random_points_follow_the_seed_and_refuse_the_impossible():
    nav = lurker.Level.from_grid([".#......"] * 3).navmesh(radius=0.2)
    assert nav.random_point(seed=4) == nav.random_point(seed=4) != nav.random_point(seed=5)
    assert nav.random_points(50)[:, 0].min() > 2
    with pytest.raises(lurker.LurkerError, match="no ground within 2"):
        nav.random_point((50, 50), 2)
    with pytest.raises(lurker.LurkerError, match="around="):
        nav.random_point(radius=2)
    with pytest.raises(lurker.LurkerError, match="count"):
        nav.random_points(-1)


def test_a_slide_follows_a_wall_and_stops_in_a_corner():
    nav = lurker.Level.from_grid(["......"] * 4).navmesh(radius=0.5)
    assert nav.slide((1, 1), (2, 3)) == pytest.approx((2, 3))
    assert nav.slide((1, 1), (4, -2)) == pytest.approx((4, 0.5))
    assert nav.slide((1, 1), (400, -200)) == pytest.approx((5.5, 0.5))


@cut_apart
@pytest.mark.parametrize("radius", [0, 0.3])
def test_random_slides_never_leave_their_island(radius):
    nav, rng = random_level(5, count=45)[0].navmesh(radius=radius), np.random.default_rng(5)
    home = union_of(nav.islands[0].polygons).buffer(1e-6)
    track = [nav.random_point(seed=1)]
    for move in rng.normal(0, 1, (3000, 2)) * rng.choice([0.05, 1, 30], (3000, 1)):
        track.append(nav.slide(track[-1], track[-1] + move))
        assert nav.path(*track[-2:]).length <= np.linalg.norm(move) + 1e-6
    assert shapely.contains_xy(home, *np.transpose(track)).all()
    assert np.ptp(track, axis=0).min() > 10


def test_a_radius_that_cuts_the_level_apart_is_warned_of():
    level = lurker.Level.from_grid(["....#....#...", ".........#...", "....#....#..."])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        level.navmesh(radius=0.4)
    with pytest.warns(UserWarning, match="radius 0.6 m .* cuts the level apart"):
        level.navmesh(radius=0.6)
    with pytest.raises(lurker.LurkerError, match="fits nowhere"):
        level.navmesh(radius=2)


def test_an_obj_file_holds_the_polygons(tmp_path):
    nav = lurker.Level.from_grid(["...", ".#.", "..."], cell=16).navmesh(radius=2)
    nav.save_obj(tmp_path / "mesh.obj")
    lines = [line.split() for line in (tmp_path / "mesh.obj").read_text().splitlines()]
    points = [tuple(map(float, line[1:3])) for line in lines if line[0] == "v"]
    faces = [tuple(points[int(n) - 1] for n in line[1:]) for line in lines if line[0] == "f"]
    assert tuple(faces) == nav.polygons


@cut_apart
@pytest.mark.parametrize("radius", [0.3, 0.5, 1.0])
def test_a_level_with_hundreds_of_holes_and_gaps_that_fit_exactly(radius):
    solid = np.random.default_rng(0).random((64, 64)) < 0.1
    solid[20:30, 20:30], solid[22:28, 22:28], solid[24, 24] = True, False, True
    nav, floor = lurker.Level.from_grid(solid).navmesh(radius=radius), floor_of(solid)
    assert shapely.get_num_interior_rings(shapely.get_parts(floor)).sum() > 200
    ground = union_of(nav.polygons)
    assert ground.difference(floor.buffer(-0.999 * radius)).area < 1e-6
    assert floor.buffer(-1.04 * radius).difference(ground).area < 1e-6
    assert min(min(map(math.dist, ring, ring[1:])) for ring in nav.polygons) > 1e-9


@pytest.mark.parametrize("radius", [0.0, 0.3])
def test_a_level_of_very_many_walls_has_floor_in_just_its_open_cells(radius):
    solid = np.random.default_rng(3).random((200, 200)) < 0.25
    nav = lurker.Level.from_grid(solid).navmesh(radius=radius)
    found = [[nav.contains((x + 0.5, y + 0.5)) for x in range(200)] for y in range(0, 200, 3)]
    assert np.array_equal(found, ~solid[::3])
    if radius == 0:
        assert nav.area == pytest.approx((~solid).sum())


@pytest.mark.parametrize("origin", [0, 300, 20_000])
def test_points_on_the_rim_are_contained_after_rounding_to_32_bits(origin):
    ring = np.array([(0, 0), (17.3, 1.1), (15.9, 12.7), (0.7, 9.9)]) + origin
    nav = lurker.Level.from_polygons(ring).navmesh()
    for turn in np.linspace(0, math.tau, 60):
        outwards = np.array([math.cos(turn), math.sin(turn)])
        point = nav.nearest(origin + 7 + 40 * outwards)
        assert nav.contains(np.float32(point))
        assert not nav.contains(point + 0.02 * outwards)


@pytest.mark.parametrize("turns", range(4))
def test_a_ready_navmesh_is_crossed_straight_where_polygons_share_several_edges(turns):
    plan = np.array([(x, y) for x in (0, 6, 12) for y in (0, 3, 6, 9)], float)
    turned = plan @ np.linalg.matrix_power([[0, 1], [-1, 0]], turns)
    vertices = np.column_stack([turned, np.maximum(plan[:, 0] - 6, 0) / 4])
    quads = [(n, n + 4, n + 5, n + 1) for n in (0, 1, 2, 4, 5, 6)]
    triangles = [(a, *rest) for a, b, c, d in quads for rest in ((b, c), (c, d))]
    level = lurker.Level.from_triangles(vertices, triangles, up="z", navmesh=(vertices, triangles))
    for row in range(4):
        start, goal = (
            vertices[row] * 0.9 + vertices[5] * 0.1,
            vertices[8 + row] * 0.9 + vertices[6] * 0.1,
        )
        assert len(level.navmesh().path(start, goal).points) == 2
