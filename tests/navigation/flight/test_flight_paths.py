import itertools

import numpy as np
import pytest
import trimesh
from flying import clearance, flier, length_of, room, wall, world_of
from ray_levels import box

import lurker


def line_of(path):
    legs = itertools.pairwise(np.array(path.points))
    return np.concatenate([np.linspace(a, b, 40) for a, b in legs])


def test_open_air_is_crossed_in_a_straight_line():
    path = world_of(*room()).path((1, 1, 1), (18, 9, 4), flier())
    assert path.complete
    assert np.array(path.points) == pytest.approx(np.array([(1, 1, 1), (18, 9, 4)]))


@pytest.mark.parametrize("seed", range(12))
def test_a_window_barely_wide_enough_is_found_at_any_place_and_angle(seed):
    random = np.random.default_rng(seed)
    radius, thick = random.choice([0.15, 0.3, 0.5, 0.9]), random.choice([0.02, 0.2, 1.0])
    at, turn = random.uniform((2, 1.5), (10, 4.5)), np.eye(4)
    if seed % 3:
        turn = trimesh.transformations.rotation_matrix(random.uniform(0, 7), (0, 0, 1))
    ends = trimesh.transform_points([(2, 2, 1), (18, 2, 1)], turn)
    for width, passes in ((2 * radius + 0.04, True), (2 * radius - 0.01, False)):
        meshes = [each.apply_transform(turn) for each in room() + wall(at, width, thick=thick)]
        world = world_of(*meshes)
        path = world.path(*ends, flier(radius))
        assert path.complete == passes
        assert clearance(meshes, line_of(path), world.spawn(flier(radius), at=ends[0])) > 1


def test_each_body_takes_the_opening_that_fits_its_shape():
    # A slot that is wide and low near one side, and one that is tall and narrow near the other.
    spans = [(0, 1, 0, 6), (3, 9, 0, 6), (9.8, 12, 0, 6), (1, 3, 0, 2), (1, 3, 2.6, 6)]
    spans += [(9, 9.8, 0, 2), (9, 9.8, 4.2, 6)]
    world = world_of(*room(), *(box((10, a, c), (10.2, b, d)) for a, b, c, d in spans))
    for profile, y in ((flier(0.7, 0.4), 2), (flier(0.3, 1.8), 9.4)):
        path = world.path((5, 6, 2), (15, 6, 2), profile)
        line = line_of(path)
        assert path.complete
        assert line[np.abs(line[:, 0] - 10.1).argmin(), 1] == pytest.approx(y, abs=0.4)
    assert not world.path((5, 6, 2), (15, 6, 2), flier(0.7, 1.8)).complete


def test_a_path_does_not_depend_on_which_bodies_asked_before():
    fresh, used = (world_of(*room(), *wall((8, 4), 2.5)) for _ in range(2))
    for radius in (0.1, 1.0):
        used.path((2, 2, 1), (18, 2, 1), flier(radius))
    assert fresh.path((2, 2, 1), (18, 2, 1), flier()) == used.path((2, 2, 1), (18, 2, 1), flier())


def test_a_way_round_a_wall_is_short_and_curved():
    meshes = [*room(), box((10, 0, 0), (10.2, 8, 6))]
    path = world_of(*meshes).path((5, 2, 3), (15, 2, 3), flier())
    ways = np.diff(path.points, axis=0)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    assert np.degrees(np.arccos((ways[1:] * ways[:-1]).sum(axis=1).min())) < 35
    assert path.length < 1.15 * length_of([(5, 2, 3), (10, 8, 3), (10.2, 8, 3), (15, 2, 3)])


def test_a_path_follows_hills_at_the_preferred_height():
    def ground(x):
        return 2 * np.sin(x / 6)

    level = lurker.Level.from_heightmap(np.tile(ground(np.arange(81.0)), (9, 1)), up="z")
    ends = [(x, 4, ground(x)) for x in (2, 78)]
    line = line_of(lurker.World(level).path(*ends, flier(fly_height=3)))
    line = line[line[:, 0] > 10]
    assert line[:, 2] - ground(line[:, 0]) == pytest.approx(3, abs=0.4)


def test_between_two_points_in_the_air_a_path_does_not_dip_to_its_preferred_height():
    path = world_of(*room()).path((1, 1, 4), (19, 9, 4), flier(fly_height=1.5))
    assert line_of(path)[:, 2] == pytest.approx(4)


@pytest.mark.parametrize("seed", range(8))
def test_obstacles_are_flown_round_or_over(seed):
    random, meshes = np.random.default_rng(seed), room()
    world = world_of(*meshes)
    for x in (4, 8, 12, 16):  # each leaves a gap: at one side, or along the ceiling
        y, top = [((-1, 10.8), 7), ((1.2, 13), 7), ((-1, 13), 4.8)][random.integers(3)]
        corners = [(x, y[0], 0), (x + 0.5, y[0], 0), (x + 0.5, y[1], 0), (x, y[1], 0)]
        world.add_obstacle(corners, height=top)
        meshes.append(box((x, y[0], 0), (x + 0.5, y[1], top)))
    path = world.path((1, 6, 1), (19, 6, 1), flier())
    assert path.complete
    assert clearance(meshes, line_of(path), world.spawn(flier(), at=(1, 6, 1))) > 1


def test_a_goal_that_is_shut_away_gets_a_path_that_says_so():
    path = world_of(*room(), box((10, 0, 0), (10.2, 12, 6))).path((2, 2, 1), (14, 9, 3), flier())
    assert not path.complete
    assert path.points[-1] == pytest.approx((9.7, 9, 3), abs=0.1)


def test_a_level_too_large_is_refused_with_the_limit_unless_the_body_is_large_too():
    heights = np.random.default_rng(0).uniform(0, 20, (80, 80))
    world = lurker.World(lurker.Level.from_heightmap(heights, cell=12, up="z"))
    with pytest.raises(lurker.BadValueError, match=r"too large for a flier.*limit is 4,000,000"):
        world.path((5, 5, 10), (600, 600, 10), flier(0.3))
    assert world.path((50, 50, 20), (600, 600, 20), flier(4.1)).complete
