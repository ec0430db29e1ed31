"""Fliers over a sheet of terrain, which has an underside and edges to fly round."""

import numpy as np
import pytest
from flying import flier, world_of
from ray_levels import box

import lurker
from lurker.levels._level import geometry_of

SLOPE = 0.3


def hillside():
    x, y = np.meshgrid(np.arange(0, 61, 4.0), np.arange(0, 41, 4.0))
    first = (np.arange(10)[:, None] * 16 + np.arange(15)).ravel()
    triangles = (first[:, None] + (0, 1, 17, 0, 17, 16)).reshape(-1, 3)
    points = np.stack([x, y, SLOPE * x], axis=-1).reshape(-1, 3)
    # Two specks of scenery widen the bounds, which leaves room to fly round the edge.
    specks = np.vstack([np.eye(3) - 10, np.add(np.eye(3), (70, 50, 0))])
    triangles = np.vstack([triangles, len(points) + np.arange(6).reshape(2, 3)])
    return lurker.Level.from_triangles(np.vstack([points, specks]), triangles, up="z")


def altitude(point):
    return point[2] - SLOPE * point[0]


@pytest.mark.parametrize("height", [0, 2.5])
def test_nobody_wanders_under_the_ground(height):
    enemy = lurker.World(hillside()).spawn(flier(fly_height=height), (36, 20, 13))
    points = [enemy.random_point(15) for _ in range(200)]
    assert min(map(altitude, points)) > -0.01
    assert 70 < sum(x > 36 for x, _, _ in points) < 130, "uphill is as likely as downhill"


def test_a_goal_in_a_banned_room_is_not_approached_from_below():
    world = lurker.World(hillside())
    corners = (30, 14), (42, 14), (42, 26), (30, 26)
    world.add_area([(x, y, SLOPE * x) for x, y in corners], "room", height=8)
    path = world.path((10, 20, 5), (36, 20, 10.8), flier(banned_areas=["room"]))
    assert not path.complete
    assert min(map(altitude, path.points)) > -0.01
    assert np.linalg.norm(np.subtract(path.points[-1], (36, 20, 10.8))) < 9


def test_a_goal_that_is_under_the_ground_is_still_flown_to():
    assert lurker.World(hillside()).path((36, 20, 13), (44, 20, 5), flier()).complete


def test_an_idle_searchlight_meets_the_ground_ahead_from_the_height_of_flight():
    profile = flier(fly_height=4).replace(body={"eye_height": 0.5}, searchlight={"range": 10})
    enemy = lurker.World(hillside()).spawn(profile, (36, 20, 14.8), facing=(0, 1, 0))
    assert enemy.searchlight.direction == pytest.approx((0, 6 / 7.5, -4.5 / 7.5), abs=1e-6)


def test_a_loaded_save_shares_the_survey(tmp_path):
    world = lurker.World(hillside())
    world.spawn(flier(), (36, 20, 13))
    world.save(tmp_path / "save.lurker")
    loaded = lurker.World.load(tmp_path / "save.lurker")
    assert geometry_of(loaded.level).free_space is geometry_of(world.level).free_space


def test_a_ban_stops_no_sound():
    shed = box((28, 19, 8), (29, 21, 14))  # so that the sound has to come round something
    world = world_of(box((0, 0, 7), (60, 40, 8)), shed)
    world.add_area([(30, 14, 8), (42, 14, 8), (42, 26, 8), (30, 26, 8)], "room", height=8)
    enemy = world.spawn(flier(banned_areas=["room"]), (25, 20, 9))
    world.noise((35, 20, 9), 15)
    world.run(0.5)
    assert enemy.last_known == pytest.approx((35, 20, 9))
