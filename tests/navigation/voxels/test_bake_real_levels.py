"""Other people's levels, against Recast's areas, Detour's paths and the triangles themselves."""

import functools

import numpy as np
import pytest
import trimesh

import lurker

DETOUR = {"radius": 0.6, "height": 2.0, "climb": 0.8, "slope": 45}
LARGEST_AREAS = {"dungeon": 1432, "nav_test": 1675, "undulating": 8796}


@functools.cache
def baked(file, **size):
    level = lurker.load_level(file)
    return level, level.navmesh(**size)


def cuts_a_triangle(level, paths, waist):
    lines = [np.add(path.on_ground(), (0, waist, 0)) for path in paths]
    starts = np.concatenate([line[:-1] for line in lines])
    return not level.lines_of_sight(starts, np.concatenate([line[1:] for line in lines])).all()


@pytest.mark.parametrize("name", LARGEST_AREAS)
def test_paths_and_areas_match_detours(data, name):
    level, nav = baked(data / "meshes" / f"{name}.obj", **DETOUR)
    pairs = np.loadtxt(data / "meshes" / f"{name}.tsv", skiprows=1)
    paths = nav.paths(pairs[:, :3], pairs[:, 3:6])
    done = paths.complete
    assert done.mean() >= 0.99
    assert paths.lengths[done].mean() <= 1.01 * pairs[done, 6].mean()
    assert nav.islands[0].area == pytest.approx(LARGEST_AREAS[name], rel=0.1)
    assert not cuts_a_triangle(level, paths, waist=1.0)


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj", "zdm2.glb"])
def test_a_person_walks_on_the_ground_and_through_nothing(data, name):
    level, nav = baked(data / "meshes" / name, radius=0.4, height=1.8, climb=0.4, slope=45)
    points = nav.random_points(1000, seed=3)
    assert not level.lines_of_sight(points + np.array([0, 0.45, 0]), points - (0, 0.45, 0)).any()
    assert level.lines_of_sight(points + np.array([0, 0.1, 0]), points - (0, 0.1, 0)).mean() < 0.05
    paths = nav.paths(points[:500], points[500:])
    assert paths.complete.all()
    assert not cuts_a_triangle(level, paths, waist=0.9)


def test_a_smaller_copy_bakes_the_same_for_a_smaller_body(data):
    fifth = {"radius": 0.12, "height": 0.4, "climb": 0.16, "slope": 45}
    _, small = baked(data / "meshes" / "level.glb", **fifth)
    _, large = baked(data / "meshes" / "nav_test.obj", **DETOUR)
    assert 25 * small.islands[0].area == pytest.approx(large.islands[0].area, rel=0.01)


@pytest.mark.parametrize("share", [0.5, 1.0])
@pytest.mark.parametrize("name", LARGEST_AREAS)
def test_winding_does_not_matter(data, name, share):
    mesh = trimesh.load(data / "meshes" / f"{name}.obj", force="mesh", process=False)
    turned = np.random.default_rng(1).random((len(mesh.faces), 1)) < share
    faces = np.where(turned, mesh.faces[:, ::-1], mesh.faces)
    nav = lurker.Level.from_triangles(mesh.vertices, faces).navmesh(**DETOUR)
    pairs = np.loadtxt(data / "meshes" / f"{name}.tsv", skiprows=1)
    paths = nav.paths(pairs[:, :3], pairs[:, 3:6])
    assert paths.complete.mean() >= 0.99
    assert paths.lengths.mean() == pytest.approx(pairs[:, 6].mean(), rel=0.03)


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj", "zdm2.glb"])
def test_a_level_wound_backwards_has_the_same_ground(data, name):
    mesh = trimesh.load_mesh(data / "meshes" / name, process=False)
    right, backwards = (
        lurker.Level.from_triangles(mesh.vertices, mesh.faces[:, ::order]).navmesh(**DETOUR)
        for order in (1, -1)
    )
    assert backwards.islands[0].area == pytest.approx(right.islands[0].area, rel=0.01)
    assert backwards.area == pytest.approx(right.area, rel=0.02)
