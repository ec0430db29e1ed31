import numpy as np
import pytest
from flying import TICK, clearance, flier, fly, length_of, reloaded, room, run, wall, world_of
from ray_levels import box

import lurker

DOORWAY = [(10.1, 5, 0), (10.1, 7, 0)]


def arrivals(events):
    return sum(isinstance(event, lurker.Arrived) for event in events)


def least_gap(tracks):
    """The nearest that any two centres came."""
    apart = np.linalg.norm(tracks[:, :, None] - tracks[:, None], axis=3)
    return apart[:, ~np.eye(tracks.shape[1], dtype=bool)].min()


def test_it_flies_to_a_point_at_its_speed_and_arrives_once():
    world = world_of(*room())
    enemy = world.spawn(flier(), at=(1, 1, 1))
    enemy.go_to((17, 9, 5))
    assert enemy.remaining_distance == pytest.approx(np.linalg.norm((16, 8, 4)))
    track, events = fly(world, enemy)
    assert track[-1] == pytest.approx((17, 9, 5), abs=1e-3)
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).max() == pytest.approx(4 * TICK)
    assert len(track) * TICK < 5.1
    assert enemy.facing == pytest.approx((0.894, 0.447, 0), abs=0.01)
    assert arrivals(events + world.step(1)) == 1
    assert enemy.position == pytest.approx(track[-1])


@pytest.mark.parametrize("speed", [1, 4, 30])
@pytest.mark.parametrize("thick", [0.02, 0.6])
def test_it_passes_a_window_barely_wide_enough_without_touching(speed, thick):
    meshes = room() + wall((7.37, 3.21), 0.64, thick=thick)
    world = world_of(*meshes)
    enemy = world.spawn(flier(walk_speed=speed), at=(7, 2, 0.5))
    enemy.go_to((13, 3, 4))
    length = enemy.remaining_distance
    track, events = fly(world, enemy)
    assert arrivals(events) == 1
    assert clearance(meshes, track, enemy) > 1
    assert len(track) * TICK < 1.3 * length / speed + 1


@pytest.mark.parametrize("x", [9.7, 9.999, 10.0])
def test_a_target_against_a_thin_wall_puts_no_waypoint_beyond_it(x):
    world = world_of(*room(), *wall((6, 3), 2, thick=0.02))
    enemy, target = world.spawn(flier(fly_height=2), at=(2, 9, 2)), world.add_target((x, 2, 0))
    enemy.follow(target)
    assert max(point[0] for point in enemy.path.points) < 10
    track = run(world, [enemy], 6)[:, 0]
    assert track[:, 0].max() < 9.7
    assert enemy.move_status == "arrived"
    assert np.linalg.norm(track[-1] - target.position) < 2.2


@pytest.mark.parametrize(("top", "fits"), [(0.75, True), (0.4, False)])
def test_it_goes_under_a_table_for_a_target_there_if_it_fits(top, fits):
    meshes = [*room(), box((8, 4, top), (12, 8, top + 0.03))]
    world = world_of(*meshes)
    enemy = world.spawn(flier(fly_height=2), at=(10, 6, 3))
    enemy.follow(world.add_target((10, 6, 0), radius=0.2, height=0.35))
    track = run(world, [enemy], 8)[:, 0]
    assert clearance(meshes, track, enemy) > 1
    assert enemy.move_status == ("arrived" if fits else "unreachable")
    assert not fits or (track[-1, 2] < top and np.linalg.norm(track[-1] - (10, 6, 0)) < 1)
    assert length_of(track[-60:]) < 0.01


def test_it_keeps_up_smoothly_with_a_target_that_walks_round_a_wall():
    world = world_of(*room(), box((10, 0, 0), (10.2, 8, 6)))
    enemy, target = world.spawn(flier(), at=(3, 2, 1)), world.add_target((5, 2, 0))
    enemy.follow(target)
    corners, speeds = np.array([(5, 2, 0), (8, 9, 0), (12, 9, 0), (15, 2, 0)]), []
    for share in np.linspace(0, 3, 500):
        target.position = [np.interp(share, range(4), corners[:, axis]) for axis in range(3)]
        world.step(TICK)
        speeds.append(np.linalg.norm(enemy.velocity))
        assert np.linalg.norm(np.subtract(enemy.position, target.position)) < 2.5
    assert min(speeds[60:]) > 0.3


def test_a_door_that_shuts_stops_it_and_one_that_opens_lets_it_on():
    world = world_of(*room(), *wall((6, 1.25), 2, 2.5))
    door, enemy = world.add_door(DOORWAY, open=True), world.spawn(flier(), at=(2, 6, 1))
    enemy.go_to((18, 6, 1))
    world.step(0.2)
    door.open = False
    track, _ = fly(world, enemy)
    assert (enemy.move_status, enemy.path.complete) == ("unreachable", False)
    assert 9 < track[-1, 0] <= track[:, 0].max() < 9.76
    assert not enemy.can_reach((18, 6, 1))
    door.open = True
    run(world, [enemy], 4)
    assert enemy.position == pytest.approx((18, 6, 1), abs=1e-3)


def test_a_door_that_shuts_on_it_pushes_it_out():
    world = world_of(*room(), *wall((6, 1.25), 2, 2.5))
    door, enemy = world.add_door(DOORWAY, open=True), world.spawn(flier(), at=(10.08, 6, 1))
    door.open = False
    assert run(world, [enemy], 0.5)[-1, 0] == pytest.approx((9.75, 6, 1), abs=0.02)


def test_an_obstacle_that_moves_into_its_way_is_flown_round():
    world = world_of(*room())
    crate = world.add_obstacle([(9, 0, 0), (11, 0, 0), (11, 3, 0), (9, 3, 0)], height=9)
    enemy = world.spawn(flier(), at=(2, 6, 1))
    enemy.go_to((18, 6, 1))
    world.step(0.2)
    crate.position = (10, 6, 0)
    track, events = fly(world, enemy, 6)
    assert arrivals(events) == 1
    assert clearance([box((9, 4.5, 0), (11, 7.5, 9))], track, enemy) > 1


def test_a_ball_of_fliers_swaps_sides_without_overlap():
    world, ways = world_of(*room(20, 20, 20)), np.random.default_rng(0).normal(size=(40, 3))
    ways[1], ways[2], ways[3] = -ways[0], (0, 0, 1), (0, 0, -1)
    ways *= 8 / np.linalg.norm(ways, axis=1, keepdims=True)
    enemies = [world.spawn(flier(), at=10 + way) for way in ways]
    for enemy, way in zip(enemies, ways, strict=True):
        enemy.go_to(10 - way)
    tracks = run(world, enemies, 8)
    assert least_gap(tracks[30:]) > 0.55
    assert {enemy.move_status for enemy in enemies} == {"arrived"}


def test_two_crowds_get_through_one_small_window():
    meshes, random = room() + wall((6, 3), 0.9), np.random.default_rng(0)
    world = world_of(*meshes)
    starts = random.uniform((2, 1, 1), (7, 11, 5), (16, 3)) + np.arange(16)[:, None] % 2 * (
        11,
        0,
        0,
    )
    enemies = [world.spawn(flier(), at=start) for start in starts]
    for enemy, goal in zip(enemies, np.roll(starts, 1, axis=0), strict=True):
        enemy.go_to(goal)
    tracks = run(world, enemies, 20)
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    assert clearance(meshes[6:], tracks[::3], enemies[0]) > 1


def test_many_that_are_sent_to_one_point_settle_round_it():
    world, random = world_of(*room()), np.random.default_rng(0)
    enemies = [world.spawn(flier(), at=at) for at in random.uniform(1, (19, 11, 5), (30, 3))]
    for enemy in enemies:
        enemy.go_to((10, 6, 3))
    tracks = run(world, enemies, 12)
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    assert np.linalg.norm(tracks[-1] - (10, 6, 3), axis=1).max() < 2.5
    assert np.abs(tracks[-1] - tracks[-60]).max() < 0.05
    assert least_gap(tracks[-1:]) > 0.59


def test_knockback_stops_at_a_wall_and_a_stun_holds_it_in_the_air():
    meshes = room() + wall((6, 3), 2, thick=0.01)
    world = world_of(*meshes)
    enemy = world.spawn(flier(), at=(8, 2, 2))
    enemy.push((500, 0, 0))
    track = run(world, [enemy], 3)[:, 0]
    assert clearance(meshes, track, enemy) > 1
    assert track[-1] == pytest.approx((9.7, 2, 2), abs=0.05)
    enemy.go_to((2, 2, 2))
    enemy.stun(1)
    assert length_of(run(world, [enemy], 0.9)[:, 0]) < 1e-6
    assert arrivals(fly(world, enemy)[1]) == 1


def test_it_takes_off_from_the_floor_and_falls_back_when_it_dies():
    world = world_of(*room())
    enemy = world.spawn(flier(fly_height=2.5), at=(5, 5, 0))
    assert run(world, [enemy], 3)[-1, 0] == pytest.approx((5, 5, 2.5), abs=0.05)
    enemy.damage(1000)
    assert run(world, [enemy], 1.5)[-1, 0] == pytest.approx((5, 5, 0), abs=0.05)


@pytest.mark.parametrize("height", [0, 2])
def test_random_points_are_within_reach_and_range(height):
    world = world_of(*room(), box((10, 0, 0), (10.2, 12, 6)))
    enemy = world.spawn(flier(fly_height=height), at=(8, 6, 2))
    points = np.array([enemy.random_point(25, least=3) for _ in range(40)])
    assert (np.linalg.norm(points - (8, 6, 2), axis=1) >= 3).all()
    assert ((points >= 0) & (points < (9.7, 11.7, 5.4))).all()
    assert np.ptp(points[:, 1]) > 5
    assert not height or points[:, 2] == pytest.approx(2.2, abs=0.55)


def test_a_swimmer_keeps_to_its_water_round_a_bend_and_below_its_surface():
    world, fish = world_of(*room()), flier(0.2, keep_to="water")
    with pytest.raises(lurker.BadValueError, match="no area of that name"):
        world.spawn(fish, at=(2, 2, 1))
    world.add_area([(1, 1, 0), (18, 1, 0), (18, 3, 0), (1, 3, 0)], "water", height=2)
    arm = world.add_area([(16, 3, 0), (18, 3, 0), (18, 11, 0), (16, 11, 0)], "water", height=3)
    with pytest.raises(lurker.BadValueError, match="the area 'water'"):
        world.spawn(fish, at=(5, 9, 1))
    enemy = world.spawn(fish, at=(2, 2, 1))
    enemy.go_to((17, 10, 2.5))
    track, events = fly(world, enemy)
    x, y, z = track.T
    assert arrivals(events) == 1
    assert (((y < 3) & (z < 1.6)) | (x > 16) & (y > 2.8) | (x > 16) & (z < 1.6)).all()
    enemy.go_to((17, 8, 5))
    assert fly(world, enemy)[0][-1] == pytest.approx((17, 8, 2.6), abs=0.1)
    assert enemy.move_status == "unreachable"
    arm.remove()
    assert enemy.position[1] < 3


def test_a_swimmer_waits_while_its_water_is_gone(tmp_path):
    world, outline = world_of(*room()), [(1, 1, 0), (18, 1, 0), (18, 9, 0), (1, 9, 0)]
    water = world.add_area(outline, "water")
    enemy, target = world.spawn(flier(keep_to="water"), at=(2, 2, 1)), world.add_target((9, 9, 0))
    enemy.go_to((16, 2, 1))
    water.remove()
    assert length_of(run(world, [enemy], 1)[:, 0]) == 0
    assert "stranded" in str(enemy.explain(target))
    world = reloaded(world, tmp_path)
    world.add_area(outline, "water", height=4)
    assert arrivals(fly(world, world.enemies[0])[1]) == 1


def test_a_banned_area_is_flown_round_but_stops_no_ray_and_no_other_flier():
    world = world_of(*room())
    wary, bold = world.spawn(flier(banned_areas=["fire"]), at=(2, 5, 1)), flier()
    world.add_area([(8, 3, 0), (12, 3, 0), (12, 9, 0), (8, 9, 0)], "fire", height=8)
    wary.go_to((18, 5, 1))
    track, events = fly(world, wary)
    assert arrivals(events) == 1
    assert clearance([box((8, 3, 0), (12, 9, 8))], track, wary) > 1
    assert world.line_of_sight((2, 6, 1), (18, 6, 1))
    assert len(world.path((2, 6, 1), (18, 6, 1), bold).points) == 2


def test_without_braking_it_passes_a_point_at_speed():
    world = world_of(*room())
    enemy = world.spawn(flier(), at=(1, 6, 1))
    enemy.go_to((9, 6, 3), brake=False)
    assert fly(world, enemy)[0][-1] == pytest.approx((9, 6, 3), abs=1e-3)
    assert np.linalg.norm(enemy.velocity) > 3.5
