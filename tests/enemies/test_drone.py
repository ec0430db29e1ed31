import numpy as np
import pytest
import trimesh
from flying import TICK, clearance, flier, fly, room, run, wall, world_of
from ray_levels import box
from scenario_files import loaded

import lurker
from lurker.playtest import audit

FIELD = box((-40, -40, -1), (40, 40, 0))


def count(events, kind):
    return sum(isinstance(event, kind) for event in events)


def test_it_patrols_above_a_route_on_the_ground():
    world, route = world_of(FIELD), [(0, 0, 0), (10, 0, 0), (10, 10, 0)]
    drone = world.spawn("drone", at=route[0], route=route)
    track = run(world, [drone], 25)[240:, 0]
    assert drone.state == "patrol"
    assert track[:, 2] == pytest.approx(2.5, abs=0.15)
    for x, y, _ in route:
        assert np.linalg.norm(track - (x, y, 2.5), axis=1).min() < 0.2


@pytest.mark.parametrize("x", [0, -1, 5])
def test_it_sees_what_is_below_it_unless_that_is_under_a_roof(x):
    for roof, seen in (((), True), ([box((-9, -9, 3), (9, 9, 3.2))], False)):
        world = world_of(FIELD, *roof)
        drone = world.spawn("drone", at=(0, 0, 15), facing=(1, 0, 0))
        player = world.add_target((x, 0, 0))
        world.run(0.3)
        assert drone.sees(player) == seen


def test_it_keeps_its_distance_from_one_who_walks_at_it_and_shoots():
    world = world_of(FIELD)
    drone, player = world.spawn("drone", at=(6, 0, 2.5)), world.add_target((0, 0, 0))
    events, gaps = [], []
    for _ in range(900):
        way = np.subtract(drone.position, player.position) * (1, 1, 0)
        player.position = player.position + way / np.linalg.norm(way) * 1.5 * TICK
        events += world.step(TICK)
        gaps.append(np.linalg.norm(np.subtract(drone.position, player.position)))
        assert drone.position[2] > 1.5
    assert 3.5 < min(gaps) <= max(gaps) < 10
    assert count(events, lurker.Attacked) >= 6
    assert count(events, lurker.Hit) >= 3


def test_one_who_keeps_running_across_its_fire_is_seldom_hit():
    world = world_of(FIELD)
    drone, player, events = world.spawn("drone", at=(6, 0, 2.5)), world.add_target((0, 0, 0)), []
    for _ in range(900):
        x, y, _ = np.subtract(drone.position, player.position)
        player.position = player.position + np.array([-y, x, 0]) / np.hypot(x, y) * 4 * TICK
        events += world.step(TICK)
    assert count(events, lurker.Attacked) >= 6
    assert count(events, lurker.Hit) <= 1


def test_it_comes_through_a_window_after_one_who_ducks_away_and_then_goes_home():
    house = room() + wall((6, 2), 1)
    world = world_of(*house)
    drone, player = world.spawn("drone", at=(6, 6, 2)), world.add_target((14, 6, 0))
    world.run(0.4)
    assert drone.sees(player)
    player.warp((11, 1, 0))
    track, events = [], []
    while not count(events, lurker.Hit):
        events = world.step(TICK)
        track.append(drone.position)
        assert world.time < 15
    assert drone.position[0] > 10.2
    assert clearance(house, track, drone) > 1
    world.despawn(player)
    assert run(world, [drone], 30)[-1, 0] == pytest.approx((6, 6, 2), abs=0.1)


def test_a_flier_dashes_in_three_dimensions_until_it_bumps():
    world = world_of(*room())
    enemy = world.spawn(flier(), at=(2, 6, 1))
    enemy.dash((4, 0, 3), speed=20, distance=5)
    assert fly(world, enemy)[0][-1] == pytest.approx((6, 6, 4))
    enemy.dash((4, 0, 3), speed=20, distance=5)
    track, events = fly(world, enemy)
    (bump,) = (event for event in events if isinstance(event, lurker.Bumped))
    assert track[-1, 2] == pytest.approx(5.4, abs=0.01)
    assert bump.normal == pytest.approx((0, 0, -1), abs=0.05)


def test_a_flier_strafes_and_can_be_slowed():
    world = world_of(*room())
    enemy = world.spawn(flier(), at=(2, 2, 3))
    enemy.go_to((18, 2, 3))
    enemy.look_at((4, 11, 0))
    enemy.speed_factor = 0.5
    run(world, [], 1)
    assert enemy.velocity == pytest.approx((2, 0, 0))
    assert enemy.facing[1] > 0.99
    assert enemy.gaze[2] < -0.3


def test_an_audit_takes_a_drones_route_in_the_air_and_finds_a_waypoint_shut_away(tmp_path):
    meshes = [*room(), box((14, 0, 0), (14.2, 12, 6))]
    trimesh.util.concatenate(meshes).export(tmp_path / "hall.obj")
    text = """
        [level]
        path = "hall.obj"
        up = "z"
        [player]
        start = [1, 1, 0]
        goal = [13, 11, 0]
        [[enemies]]
        profile = "drone"
        route = [[3, 6, 5], [12, 6, 4.5], [17, 6, 4]]
    """
    (fault,) = audit(loaded(tmp_path, text), seconds=2).faults
    assert (fault.kind, fault.position) == ("unreachable_waypoint", (17, 6, 4))
    assert "fits a flier" in fault.message
