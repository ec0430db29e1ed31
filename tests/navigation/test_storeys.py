"""Queries on meshes with heights: baked ones, and ones that another tool made."""

import itertools
import math

import numpy as np
import pytest
from mesh_oracles import quads, two_storeys

import lurker


@pytest.fixture(params=[True, False], ids=["ready-made", "baked"])
def nav(request):
    return two_storeys(request.param).navmesh(radius=0.3)


def true_heights(x, y):
    if x <= 10:
        return [0, 3]
    return [1.5] if x >= 16 else [(x - 10) / 4 if y < 3 else 3 - (x - 10) / 4]


def test_the_way_to_the_floor_above_is_by_the_ramp(nav):
    path = nav.path((5, 3, 0), (5, 3, 3))
    assert path.complete
    assert path.length == pytest.approx(23.5, abs=1.5)
    assert path.length == pytest.approx(sum(map(math.dist, path.points, path.points[1:])))
    for a, b in itertools.pairwise(path.on_ground()):
        for x, y, z in np.linspace(a, b, 9):
            assert min(abs(z - height) for height in true_heights(x, y)) < 0.1


def test_a_point_in_the_air_belongs_to_the_storey_beneath(nav):
    assert nav.nearest((5, 3, 1.9)) == pytest.approx((5, 3, 0), abs=0.1)
    assert nav.nearest((5, 3, 2.9)) == pytest.approx((5, 3, 3), abs=0.1)
    assert nav.nearest((5, 3, 40)) == pytest.approx((5, 3, 3), abs=0.1)
    assert nav.contains((5, 3, 3))
    assert not nav.contains((5, 3, 1.5))
    for point in np.random.default_rng(0).uniform(-3, 22, (200, 3)) / (1, 2, 4):
        assert nav.contains(nav.nearest(point))


def test_a_slide_keeps_the_feet_on_the_ground(nav):
    assert nav.slide((5, 1, 0), (13, 1, 0)) == pytest.approx((13, 1, 0.75), abs=0.1)
    assert nav.slide((5, 1, 3), (13, 1, 3)) == pytest.approx((9.8, 1, 3), abs=0.35)


def test_random_points_are_even_over_storeys():
    nav = two_storeys(True).navmesh()
    heights = nav.random_points(10_000, (9, 3, 1.5), 12, seed=3)[:, 2]
    assert np.mean(heights == 0) == pytest.approx(60 / 168, abs=0.02)
    assert np.mean(heights == 3) == pytest.approx(60 / 168, abs=0.02)


def test_a_ready_made_room_is_crossed_straight_however_it_is_divided():
    rng = np.random.default_rng(0)
    xs, ys = np.cumsum(rng.uniform(0.05, 2, (2, 16)), axis=1)
    faces = [
        [(a, c, 0), (b, c, 0), (b, d, 0), (a, d, 0)][:: rng.choice([1, -1])]
        for a, b in itertools.pairwise(xs)
        for c, d in itertools.pairwise(ys)
    ]
    mesh = quads(*faces)
    mesh[0][:, 2] = 0.01 * np.sin(mesh[0][:, 0] * mesh[0][:, 1])
    nav = lurker.Level.from_triangles(*mesh, up="z", navmesh=mesh).navmesh()
    assert len(nav.polygons) > 300
    paths = nav.paths(nav.random_points(300, seed=1), nav.random_points(300, seed=2))
    assert {len(path.points) for path in paths} == {2}


def test_a_ready_made_mesh_with_no_floor_is_refused():
    mesh = quads([(0, 0, 0), (4, 0, 0), (4, 0, 3), (0, 0, 3)])
    with pytest.raises(lurker.LurkerError, match="up="):
        lurker.Level.from_triangles(*mesh, up="z", navmesh=mesh).navmesh()


@pytest.mark.parametrize("name", ["dungeon", "nav_test", "undulating"])
def test_paths_are_no_longer_than_detours(data, name):
    level = lurker.load_level(data / "meshes" / f"{name}.obj")
    nav = level.navmesh(radius=0.6, height=2, climb=0.8, slope=45)
    rows = np.loadtxt(data / "meshes" / f"{name}.tsv", skiprows=1)
    paths = nav.paths(rows[:, :3], rows[:, 3:6])
    assert paths.complete.mean() >= 0.99
    assert paths.lengths[paths.complete].mean() <= 1.01 * rows[paths.complete, 6].mean()
    for path in paths:
        waist = np.add(path.on_ground(), (0, 1, 0))
        assert level.lines_of_sight(waist[:-1], waist[1:]).all()
