import pytest
from flight_trials import IN_VOXELS, read_voxels, soak, touches_solid

import lurker


@pytest.mark.parametrize("name", ["Simple", "Complex"])
def test_published_voxel_queries_get_clear_short_paths(data, name):
    solid, starts, goals, optima = read_voxels(data / "voxels" / f"{name}.3dmap")
    world, total = lurker.World(lurker.Level.from_voxels(solid)), 0.0
    for start, goal in zip(starts + 0.5, goals + 0.5, strict=True):
        path = world.path(start, goal, IN_VOXELS)
        assert path.complete
        assert path.points[0] == pytest.approx(start, abs=0.01)
        assert path.points[-1] == pytest.approx(goal, abs=0.01)
        assert not touches_solid(solid, path)
        total += path.length
    assert total <= 1.02 * optima.sum()


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj", "zdm2.glb"])
def test_fliers_reach_random_goals_and_embree_sees_none_cross_a_triangle(data, name):
    pytest.importorskip("embreex")
    goals, late, crossings, stuck = soak(data / "meshes" / name, 140, 40)
    assert goals > 280
    assert late <= goals / 100
    assert (crossings, stuck) == (0, 0)
