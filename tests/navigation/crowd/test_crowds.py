"""Many bodies: avoidance, contact, jams, shared goals, and sameness."""

import math

import numpy as np
import pytest
import shapely
from support import only
from walking import TICK, box, divided, film, room, send, slab, surface, walker

import lurker

WIDTH = 0.6


def ring(count, radius):
    turns = np.arange(count) * math.tau / count
    offsets = radius * np.column_stack([np.cos(turns), np.sin(turns)])
    return list(zip(10 + offsets, 10 - offsets, strict=True))


def ranks(count, left=1.0, top=2.0, columns=5):
    return [(left + n % columns, top + n // columns * 0.8) for n in range(count)]


def assert_all_there(enemies, trips, tolerance=1e-6):
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    for enemy, (_, goal) in zip(enemies, trips, strict=True):
        assert math.dist(enemy.position, goal) < tolerance


@pytest.mark.parametrize("speed", [1.5, 8])
@pytest.mark.parametrize(
    "trips",
    [
        [((2, 10), (18, 10)), ((18, 10), (2, 10))],
        [((10, 2), (10, 18)), ((10, 18), (10, 2))],
        [((2, 10), (18, 10)), ((10, 2), (10, 18))],
        ring(8, 8),
    ],
    ids=["along x", "along y", "crossing", "circle"],
)
def test_they_pass_without_overlap_or_much_delay(trips, speed):
    world = lurker.World(room(20, 20))
    enemies = send(world, trips, walker(speed=speed))
    assert film(world, 16 / speed + 2.5).closest() > WIDTH * 0.98
    assert_all_there(enemies, trips)


def test_forty_cross_a_circle():
    world = lurker.World(room(20, 20))
    enemies = send(world, ring(40, 8))
    seen = film(world, 15)
    assert seen.closest() > WIDTH * 0.6
    assert seen.overlapping(WIDTH * 0.8) < 0.01
    assert_all_there(enemies, ring(40, 8), tolerance=WIDTH)


@pytest.mark.parametrize("count", [2, 30])
def test_those_at_one_point_part(count):
    world = lurker.World(room(20, 20))
    for _ in range(count):
        world.spawn(walker(), (10, 10))
    world.run(4)
    after = film(world, 0.5)
    assert after.closest() > WIDTH * 0.98
    assert np.abs(after.tracks - 10).max() < 4


def test_two_at_one_point_go_their_ways():
    world, trips = lurker.World(room(20, 20)), [((10, 10), (2, 10)), ((10, 10), (18, 10))]
    enemies = send(world, trips)
    world.run(4)
    assert_all_there(enemies, trips)


@pytest.mark.parametrize("space", [0.0, 0.9])
@pytest.mark.parametrize("goal", [(15, 6), (19.7, 11.7)])
def test_twenty_who_share_a_goal_come_to_rest_near_it(space, goal):
    world = lurker.World(room(20, 12))
    enemies = send(world, [(start, goal) for start in ranks(20)], walker(personal_space=space))
    seen = film(world, 20)
    assert seen.closest() > WIDTH * 0.9
    assert len(only(seen.events, lurker.Arrived)) == 20
    assert max(math.dist(enemy.position, goal) for enemy in enemies) < 5
    assert np.ptp(film(world, 1).tracks, axis=0).max() < 0.01


@pytest.mark.parametrize(("speed", "farthest"), [(1.5, 3.5), (4, 3.0)])
@pytest.mark.parametrize("starts", [ranks(20), ranks(20, columns=20)], ids=["block", "row"])
def test_those_who_come_from_one_side_gather_round_the_goal(speed, farthest, starts):
    world = lurker.World(room(30, 30))
    send(world, [(start, (16, 16)) for start in starts], walker(0.4, speed))
    assert len(only(world.run(30), lurker.Arrived)) == 20
    assert np.linalg.norm(world.positions - (16, 16), axis=1).max() < farthest


def test_followers_surround_a_target_and_move_on_with_it():
    world = lurker.World(room(30, 12))
    target = world.add_target((14, 6))
    for start in ranks(30):
        world.spawn(walker(), start).follow(target)
    world.run(15)
    offsets = world.positions - (14, 6)
    assert np.linalg.norm(offsets, axis=1).min() > WIDTH
    assert len({(x > 0, y > 0) for x, y in offsets}) == 4
    assert np.ptp(film(world, 1).tracks, axis=0).max() < 0.01
    target.warp((26, 6))
    world.run(10)
    assert np.linalg.norm(world.positions - (26, 6), axis=1).max() < 4


@pytest.mark.parametrize("gap", [1.0, 1.4, 2.0])
@pytest.mark.parametrize("speed", [1.5, 4.0])
def test_ten_each_way_pass_one_doorway(gap, speed):
    starts = [(2 + n % 2 * 1.2, 3.6 + n // 2 * 1.2) for n in range(10)]
    trips = [((x, y), (20 - x, y)) for x, y in starts] + [((20 - x, y), (x, y)) for x, y in starts]
    world = lurker.World(divided(gap))
    enemies = send(world, trips, walker(speed=speed))
    assert film(world, 10 + 16 / speed).closest() > WIDTH * 0.5
    assert_all_there(enemies, trips, tolerance=1.0)


def test_those_with_one_goal_file_through_a_doorway_without_overlapping():
    trips = [(start, (17, 6)) for start in ranks(25, top=4)]
    world = lurker.World(divided(1.0))
    send(world, trips)
    assert film(world, 25).closest() > WIDTH * 0.9
    assert world.positions[:, 0].min() > 12


@pytest.mark.parametrize(("width", "radius"), [(1.0, 0.3), (1.2, 0.5), (0.62, 0.3)])
@pytest.mark.parametrize("standing", [False, True])
def test_two_get_past_each_other_in_a_corridor_too_narrow_for_both(width, radius, standing):
    world, middle = lurker.World(room(20, width)), width / 2
    other = ((10, middle), (10, middle)) if standing else ((19, middle), (1, middle))
    trips = [((1, middle), (19, middle)), other]
    enemies = send(world, trips, walker(radius))
    assert film(world, 12).closest() > 0.9 * (width - 2 * radius) - 0.02
    assert_all_there(enemies, trips, tolerance=1.0)


@pytest.mark.parametrize("degrees", [40, 75, 110])
@pytest.mark.parametrize("width", [1.25, 1.5])
def test_two_get_past_each_other_at_a_narrow_bend(degrees, width):
    turn = math.radians(degrees)
    ends = (-6, 0), (6 * math.cos(turn), 6 * math.sin(turn))
    passage = shapely.LineString([ends[0], (0, 0), ends[1]]).buffer(width / 2, cap_style="square")
    world = lurker.World(lurker.Level.from_polygons(passage.exterior.coords))
    enemies = send(world, [ends, ends[::-1]], walker(0.6))
    world.run(8)
    assert_all_there(enemies, [ends, ends[::-1]])


def test_the_lower_priority_makes_way():
    world = lurker.World(room(20, 10))
    send(world, [((2, 5), (18, 5))], walker(priority=90))
    send(world, [((18, 5), (2, 5))], walker(priority=10))
    world.spawn(walker(priority=10), (15, 5.1))
    seen = film(world, 8)
    assert np.ptp(seen.tracks[:, 0, 1]) < 1e-6
    assert seen.closest() > WIDTH * 0.98
    assert len(only(seen.events, lurker.Arrived)) == 2


def test_one_who_stands_is_walked_round_and_a_corpse_is_walked_over():
    world = lurker.World(room(20, 10))
    send(world, [((2, 2), (18, 2)), ((2, 8), (18, 8))])
    world.spawn(walker(), (10, 2))
    world.spawn(walker().replace(body={"corpse_time": 60}), (10, 8)).damage(1000)
    tracks = film(world, 7).tracks
    assert np.ptp(tracks[:, 0, 1]) > WIDTH * 0.98
    assert np.ptp(tracks[:, 1, 1]) == 0
    assert np.ptp(tracks[:, 2:], axis=0).max() == 0


def test_bodies_of_different_sizes_keep_clear_of_each_other():
    world, radii = lurker.World(room(20, 20)), [0.15, 0.3, 1.4] * 2 + [0.6] * 2
    for trip, radius in zip(ring(8, 8), radii, strict=True):
        send(world, [trip], walker(radius))
    seen = film(world, 14)
    first, second = np.triu_indices(8, 1)
    apart = np.linalg.norm(seen.tracks[:, first] - seen.tracks[:, second], axis=2)
    assert (apart / np.add.outer(radii, radii)[first, second]).min() > 0.9
    assert len(only(seen.events, lurker.Arrived)) == 8


def test_fifty_cannot_press_one_through_a_thin_wall():
    world = lurker.World(room(20, 12, box(10, 0, 10.05, 12)))
    world.spawn(walker(priority=0), (9.7, 6))
    enemies = send(world, [(start, (15, 6)) for start in ranks(50)], walker(speed=8))
    for _ in range(8):
        assert film(world, 0.5).tracks[..., 0].max() <= 9.7 + 1e-6
        for enemy in enemies:
            enemy.push((30, 0))


def test_fifty_cannot_press_one_off_a_ledge():
    world = lurker.World(surface(slab(0, 0, 10, 12, 3), slab(10, 0, 20, 12, 0)))
    world.spawn(walker(priority=0), (9.5, 6, 3))
    enemies = send(world, [((*start, 3), (15, 6, 0)) for start in ranks(50)], walker(speed=8))
    for _ in range(8):
        tracks = film(world, 0.5).tracks
        assert tracks[..., 0].max() < 10
        assert tracks[..., 2] == pytest.approx(3, abs=0.05)
        for enemy in enemies:
            enemy.push((30, 0, 0))


@pytest.mark.parametrize("navmesh", [False, True])
def test_a_giant_walks_through_a_crowd_that_keeps_clear_of_her(navmesh):
    films = []
    for count in (0, 40):
        world = lurker.World(room(50, 24))
        send(world, [((4, 12), (46, 12))], walker(2.5, 5.5, yields=False, navmesh=navmesh))
        for start in ranks(count, left=20, top=10, columns=8):
            world.spawn(walker(), start)
        films.append(film(world, 9).tracks)
    alone, among = films
    assert (among[:, 0] == alone[:, 0]).all()
    assert tuple(among[-1, 0]) == pytest.approx((46, 12))
    assert np.linalg.norm(among[:, 1:] - among[:, :1], axis=2).min() > 2.8 * 0.95


def test_personal_space_pushes_harder_when_nearer():
    gained = []
    for apart in (0.7, 1.2, 1.7, 2.1):
        world, profile = lurker.World(room(20, 10)), walker(personal_space=2)
        pair = [world.spawn(profile, (x, 5)) for x in (8, 8 + apart)]
        world.run(0.3)
        gained.append(math.dist(*(each.position for each in pair)) - apart)
        world.run(4)
        assert 2 <= math.dist(*(each.position for each in pair)) < 2.15
    assert gained[0] > gained[1] > gained[2] > 0.01 > gained[3]


def test_personal_space_does_not_reach_through_a_wall():
    world = lurker.World(room(20, 12, box(10, 0, 10.05, 12)))
    for x in (9.6, 10.45):
        world.spawn(walker(personal_space=2), (x, 6))
    assert np.ptp(film(world, 1).tracks, axis=0).max() == 0


def test_a_target_is_solid_and_never_pushed():
    world = lurker.World(room(20, 10))
    target = world.add_target((10, 5))
    (enemy,) = send(world, [((2, 5.01), (18, 5))])
    tracks = film(world, 12).tracks
    assert np.linalg.norm(tracks[:, 0] - (10, 5), axis=1).min() > WIDTH * 0.9
    assert enemy.move_status == "arrived"
    assert target.position == (10, 5)


def test_a_target_that_nobody_touches_changes_no_track():
    films = []
    for hideout in ((10, 0.4), (10.2, 7.9), (900, 900)):
        world = lurker.World(room(20, 20, box(9, 7, 11.4, 7.55), box(9, 8.25, 11.4, 8.3)))
        world.add_target(hideout, footsteps=False)
        send(world, ring(12, 7), walker().replace(sight={"range": 0}))
        films.append(film(world, 8).tracks)
    assert (films[0] == films[1]).all()
    assert (films[0] == films[2]).all()


def test_the_frame_rate_changes_nothing():
    ends = []
    for rate in (15, 60, 240):
        world = lurker.World(room(20, 20, box(8, 8, 9, 9)))
        send(world, ring(12, 7))
        seen = film(world, 10, dt=1 / rate)
        ends.append(
            (seen.tracks[-1].tolist(), [(each.time, each.enemy.id) for each in seen.events])
        )
    assert ends[0] == ends[1] == ends[2]


def test_an_empty_frame_moves_nobody_and_a_long_one_scatters_nobody():
    world = lurker.World(room(20, 20))
    send(world, ring(12, 3))
    world.run(0.8)
    before = world.positions
    world.step(0)
    assert (world.positions == before).all()
    world.step(5)
    assert np.linalg.norm(world.positions - before, axis=1).max() < 3 * 0.25 + 0.05


def pillars(count, threads=1):
    """Many who follow one target among many obstacles, so that they come to share a field."""
    obstacles = [box(x, y, x + 2, y + 2) for x in range(4, 76, 5) for y in range(4, 76, 5)]
    world = lurker.World(room(80, 80, *obstacles), threads=threads)
    target, profile = world.add_target((78, 78)), walker(personal_space=0.7)
    for start in np.random.default_rng(3).uniform(1, 70, (count, 2)):
        world.spawn(profile, start).follow(target)
    return world


def test_threads_change_nothing():
    worlds = [pillars(1600, threads) for threads in (1, 2, 3)]
    for world in worlds:
        world.run(1.5)
    assert len({world.fingerprint() for world in worlds}) == 1


def test_thousands_who_chase_one_goal_are_all_under_way_in_half_a_second():
    world = pillars(2000)
    world.run(0.5)
    assert world._systems.movement.crowd._bodies.walkers["routed"].sum() == 2000
    before = np.array([enemy.remaining_distance for enemy in world.enemies[::20]])
    world.run(2)
    gained = before - [enemy.remaining_distance for enemy in world.enemies[::20]]
    assert np.median(gained) > 5


@pytest.mark.parametrize("ticks", [0, 1, 3, 50])
def test_a_saved_crowd_goes_on_alike(ticks, tmp_path):
    world = pillars(400)
    world.run(ticks * TICK)
    world.despawn(world.enemies[7])
    world.enemies[3].push((4, 4))
    world.save(tmp_path / "crowd.save")
    copy = lurker.World.load(tmp_path / "crowd.save")
    for each in (world, copy):
        each.targets[0].position = (70, 78)
        each.run(2)
    assert copy.fingerprint() == world.fingerprint()
