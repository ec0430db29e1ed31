import numpy as np
import pytest
import trimesh
from ray_levels import box, first_crossings, level_of

from lurker import Level


@pytest.mark.parametrize("count", [1, 4, 5, 17, 300])
def test_sight_equals_brute_force(count):
    random = np.random.default_rng(count)
    corners = random.uniform(0, 10, (count, 1, 3)) + random.normal(size=(count, 3, 3)) * 2
    glass = np.arange(count) % 3 == 1
    level = Level.from_triangles(
        corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3), barriers=glass
    )
    starts = random.uniform(0, 10, (600, 3))
    through = corners.mean(axis=1)[random.integers(count, size=600)] + random.normal(size=(600, 3))
    ends = starts + (through - starts) * random.uniform(0, 2, (600, 1))
    expected = np.isinf(first_crossings(corners[~glass], starts, ends))
    assert 0 < expected.mean() < 1
    assert (level.lines_of_sight(starts, ends) == expected).all()
    assert (level.lines_of_sight(ends, starts) == expected).all()


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj", "zdm2.glb"])
def test_sight_agrees_with_embree(data, name):
    scenes = pytest.importorskip("embreex.rtcore_scene")
    from embreex.mesh_construction import TriangleMesh

    mesh = trimesh.load(data / "meshes" / name, force="mesh", process=False)
    vertices = np.asarray(mesh.vertices, np.float32)
    scene = scenes.EmbreeScene()
    TriangleMesh(scene, vertices, np.asarray(mesh.faces, np.int32))

    def embree(starts, ends):
        lengths = np.linalg.norm(ends - starts, axis=1, keepdims=True)
        rays = (starts.astype(np.float32), ((ends - starts) / lengths).astype(np.float32))
        return scene.run(*rays, dists=lengths.ravel().astype(np.float32), query="OCCLUDED") == -1

    random = np.random.default_rng(0)
    starts = random.uniform(*mesh.bounds, (100_000, 3))
    ends = starts + random.normal(size=starts.shape) * mesh.scale / 8
    ours = Level.from_triangles(vertices, mesh.faces).lines_of_sight(starts, ends)
    assert 0.1 < ours.mean() < 0.9
    differing = np.flatnonzero(ours != embree(starts, ends))
    assert len(differing) <= 5
    for ray in differing:
        # Only a graze may differ: Embree then changes its own mind within a millimetre.
        shaken = random.uniform(-1e-3, 1e-3, (2, 50, 3))
        assert ours[ray] in embree(starts[ray] + shaken[0], ends[ray] + shaken[1])


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("shape", ["box", "turned box", "ball"])
def test_no_ray_leaks_through_an_edge_or_a_corner_of_a_closed_room(shape, offset):
    random = np.random.default_rng(3)
    room = trimesh.creation.icosphere(2, 5) if shape == "ball" else box([-4] * 3, [4] * 3)
    room = room.subdivide()
    if shape != "box":
        room.apply_transform(trimesh.transformations.euler_matrix(0.3, 1.1, 2.0))
    level = level_of(room.copy().apply_translation([offset] * 3))
    a, b = room.vertices[room.edges_unique].transpose(1, 0, 2)
    seams = np.concatenate([room.vertices, (a + b) / 2, a + (b - a) * random.random((len(a), 1))])
    for eye in [np.zeros(3), *random.uniform(-2, 2, (5, 3))]:
        eyes = np.broadcast_to(eye + offset, seams.shape)
        assert not level.lines_of_sight(eyes, eyes + (seams - eye) * 2).any()
        assert not level.lines_of_sight(eyes + (seams - eye) * 2, eyes).any()
        assert level.lines_of_sight(eyes, eyes + (seams - eye) * 0.999).all()


def test_boxes_that_share_an_edge_do_not_leak():
    level = level_of(box((0, 0, 0), (1, 1, 3)), box((1, 1, 0), (2, 2, 3)))
    edge = np.array([1, 1, 1.5])
    offsets = np.random.default_rng(0).uniform(0.1, 1, (1000, 3)) * (1, -1, 1)
    assert not level.lines_of_sight(edge + offsets, edge - offsets).any()


def test_an_eye_in_a_solid_is_cut_off_from_all_outside():
    level = level_of(box((-1, -1, -1), (1, 1, 1)))
    outside = trimesh.creation.icosphere(2, 3).vertices
    inside = np.full_like(outside, 0.25)
    assert not level.lines_of_sight(inside, outside).any()
    assert not level.lines_of_sight(outside, inside).any()


def test_feet_on_a_slope_see_along_it_but_not_under_a_wall():
    tilt = trimesh.transformations.euler_matrix(0.2, 0.3, 0.4)
    parts = box((-9, -9, -1), (9, 9, 0)), box((0, -9, 0), (0.1, 9, 3))
    level = level_of(*(part.apply_transform(tilt) for part in parts))
    starts, ends = np.random.default_rng(0).uniform(-8, 8, (2, 500, 3)) * (1, 1, 0)
    same_side = (np.maximum(starts, ends)[:, 0] < 0) | (np.minimum(starts, ends)[:, 0] > 0.1)
    crossing = (np.minimum(starts, ends)[:, 0] < 0.1) & (np.maximum(starts, ends)[:, 0] > 0)
    clear = level.lines_of_sight(starts @ tilt[:3, :3].T, ends @ tilt[:3, :3].T)
    assert clear[same_side].all()
    assert not clear[crossing].any()


def test_heaps_of_equal_and_empty_triangles():
    vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (2, 0, 0)]
    level = Level.from_triangles(vertices, [(0, 1, 2), (0, 0, 1), (0, 3, 1)] * 500, up="z")
    assert not level.line_of_sight((1, 1, 1), (1, 1, -1))
    assert level.line_of_sight((3, 3, 1), (3, 3, -1))
    assert level.line_of_sight((1, 1, 1), (1, 1, 1))
