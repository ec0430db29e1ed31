import numpy as np
import pytest

from lurker import BadValueError, Level


@pytest.mark.parametrize(("up", "cell"), [("z", 1.0), ("y", 2.5)])
def test_neighbouring_voxels_see_each_other_unless_one_is_solid(up, cell):
    solid = np.random.default_rng(0).random((7, 5, 6)) < 0.3
    level = Level.from_voxels(solid, cell=cell, up=up)
    padded, free = np.pad(solid, 1, constant_values=True), np.argwhere(~solid)
    assert level.up == up
    for step in [*np.eye(3, dtype=int), *-np.eye(3, dtype=int)]:
        clear = level.lines_of_sight((free + 0.5) * cell, (free + step + 0.5) * cell)
        assert (clear == ~padded[tuple((free + step + 1).T)]).all()


def test_walkers_climb_a_step_of_voxels():
    solid = np.zeros((40, 12, 12), bool)
    solid[20:, :, 0] = True
    path = Level.from_voxels(solid, cell=0.25).navmesh().path((1, 1.5, 0), (9, 1.5, 0.25))
    assert path.complete
    assert path.points[-1] == pytest.approx((9, 1.5, 0.25), abs=0.05)


@pytest.mark.parametrize(
    ("solid", "words"),
    [
        (np.zeros((3, 3), bool), "indexed"),
        (np.zeros((3, 0, 3), bool), "indexed"),
        (np.zeros((3, 3, 3)), "booleans"),
        ([[[0, 1]], [[0]]], "one length"),
        (np.ones((2, 2, 2), bool), "Every voxel"),
        (np.broadcast_to(False, (2000, 2000, 2000)), "limit is 134,217,728"),
    ],
)
def test_bad_voxels_are_refused_with_the_cause(solid, words):
    with pytest.raises(BadValueError, match=words):
        Level.from_voxels(solid)
