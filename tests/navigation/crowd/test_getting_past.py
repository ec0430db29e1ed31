"""Whatever is in the way: parked bodies, targets, corners, personal space, and links cut short."""

import math

import numpy as np
import pytest
from support import only
from walking import box, film, room, send, walker

import lurker

CUP = [((11 + 2.2 * math.cos(a), 9 + 2.2 * math.sin(a)), 0.6) for a in np.linspace(-1.8, 1.8, 9)]


def among_parked(parked, *walls, goal=(20, 9)):
    world = lurker.World(room(22, 18, *walls))
    (enemy,) = send(world, [((2, 9), goal)])
    for at, radius in parked:
        world.spawn(walker(radius, yields=False, navmesh=False), at)
    return world, enemy


@pytest.mark.parametrize(
    ("parked", "walls"),
    [
        ([((11, 9), 0.3)], []),
        ([((11, 9), 4.0)], []),
        ([((11, 8.8), 1.5)], [box(4, 10, 18, 11)]),
        ([((11, 9.2), 1.5)], [box(4, 7, 18, 8)]),
        ([((11, 5 + n), 0.5) for n in range(9)], []),
        ([((10, 12), 1.5)], [box(10, 0, 11, 12)]),
        (CUP, []),
    ],
    ids=["small", "wide", "wall on one hand", "on the other", "a row", "on a corner", "a cup"],
)
def test_a_walker_goes_round_parked_bodies_that_do_not_yield(parked, walls):
    world, enemy = among_parked(parked, *walls)
    tracks = film(world, 9).tracks
    assert enemy.position == pytest.approx((20, 9))
    assert np.ptp(tracks[:, 1:], axis=0).max() == 0
    for at, radius in parked:
        assert np.linalg.norm(tracks[:, 0] - at, axis=1).min() > 0.98 * (radius + 0.3)


def test_a_passage_that_one_plugs_is_reported_blocked_until_it_leaves():
    world, enemy = among_parked([((11, 9), 1.5)], box(5, 0, 17, 8), box(5, 10, 17, 18))
    world.run(14)
    assert enemy.move_status == "blocked"
    world.despawn(world.enemies[1])
    world.run(5)
    assert enemy.move_status == "arrived"


def test_a_goal_under_a_parked_body_is_reached_at_its_near_edge():
    world, enemy = among_parked([((11, 9), 2.5)], goal=(11, 9))
    world.run(5)
    assert enemy.move_status == "arrived"
    assert math.dist(enemy.position, (8.2, 9)) < 0.5


@pytest.mark.parametrize("speed", [1.5, 12])
def test_one_who_walks_squarely_into_a_hidden_target_goes_round_it(speed):
    world = lurker.World(room(20, 10))
    world.add_target((10, 5), footsteps=False)
    (enemy,) = send(world, [((6, 5), (14, 5))], walker(speed=speed).replace(sight={"range": 0}))
    assert np.linalg.norm(film(world, 8).tracks[:, 0] - (10, 5), axis=1).min() > 0.58
    assert enemy.move_status == "arrived"


def test_a_target_drives_nobody_back_but_is_stepped_out_of_once_it_stands():
    world = lurker.World(room(20, 10))
    target, enemy = world.add_target((9, 5)), world.spawn(walker(), (10, 5))
    for step in range(1, 46):
        target.position = 9 + step / 50, 5
        world.step(1 / 60)
    assert enemy.position == (10, 5)
    world.run(1)
    assert math.dist(enemy.position, target.position) == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize("radius", [0.04, 0.3])
def test_a_lone_walker_never_snags_on_the_corners_of_turned_obstacles(radius):
    chance, world = np.random.default_rng(13), lurker.World(room(12, 12))
    for x, y, turn in chance.uniform(2, 10, (9, 3)):
        turns = turn + np.arange(3) * math.tau / 3
        world.add_obstacle(np.column_stack([x + np.cos(turns), y + np.sin(turns)]))
    enemy = world.spawn(walker(radius, 1.5), (0.5, 0.5))
    for _ in range(120):
        enemy.go_to(enemy.random_point(12))
        world.run(1.05 * enemy.remaining_distance / 1.5 + 0.5)
        assert enemy.move_status == "arrived"


@pytest.mark.parametrize(
    ("space", "each", "length"), [(0, 50, 12), (0.8, 50, 1), (1.4, 10, 12), (4, 1, 12), (4, 10, 3)]
)
def test_two_crowds_get_through_one_passage_whatever_their_personal_space(space, each, length):
    far = 24 + length
    world = lurker.World(room(far, 12, box(12, 0, 12 + length, 5.5), box(12, 6.5, 12 + length, 12)))
    starts = [(1 + n // 10 * 1.1, 1 + n % 10 * 1.1) for n in range(each)]
    trips = [((x, y), (far - x, y)) for x, y in starts]
    enemies = send(world, trips + [trip[::-1] for trip in trips], walker(personal_space=space))
    world.run(50)
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    assert world.positions[:each, 0].min() > 12 + length
    assert world.positions[each:, 0].max() < 12


def test_two_streams_file_past_each_other_in_a_long_passage():
    world = lurker.World(room(44, 12, box(12, 0, 32, 5.4), box(12, 6.6, 32, 12)))
    starts = [(1 + n // 3 * 2, 2 + n % 3 * 4) for n in range(15)]
    trips = [((x, y), (43 - x, y + 1)) for x, y in starts]
    enemies = send(world, trips + [trip[::-1] for trip in trips], walker(speed=4))
    world.run(19.5)  # Alone, the longest trip takes 11 s.
    assert {enemy.move_status for enemy in enemies} == {"arrived"}


@pytest.mark.parametrize("width", [0.8, 0.9])
def test_a_passage_too_tight_for_shoulders_costs_little_more_than_one_that_is_not(width):
    def seconds(width):
        world, y = lurker.World(room(40, width)), width / 2
        trips = [((8, y), (39, y))] + [((18 + 3 * n, y), (1 + n, y)) for n in range(6)]
        lone, *_ = send(world, trips, walker(speed=4))
        return next(it.time for it in only(world.run(15), lurker.Arrived) if it.enemy is lone)

    assert seconds(width) < seconds(1.0) + 0.7


def test_without_braking_it_arrives_at_full_speed_and_then_stops():
    world = lurker.World(room(20, 10))
    enemy = world.spawn(walker(), (2, 5))
    enemy.go_to((10, 5), brake=False)
    while not only(world.step(1 / 60), lurker.Arrived):
        assert world.time < 3
    assert enemy.position == pytest.approx((10, 5))
    assert enemy.velocity == pytest.approx((3, 0), abs=0.1)
    world.run(1)
    assert enemy.velocity == (0, 0)


def in_mid_jump():
    world = lurker.World(room(24, 4, box(5, 0, 15, 4)))
    link = world.add_link((4, 2), (16, 2))
    (enemy,) = send(world, [((3, 2), (22, 2))])
    world.run(2.4)
    assert enemy.link is link
    return world, enemy


@pytest.mark.parametrize(
    "cut",
    [
        lambda enemy: enemy.warp((18, 1)),
        lambda enemy: setattr(enemy, "profile", walker(navmesh=False)),
    ],
    ids=["a warp", "leaving the mesh"],
)
def test_a_crossing_that_is_cut_short_is_finished_once(cut):
    world, enemy = in_mid_jump()
    cut(enemy)
    assert enemy.link is None
    assert len(only(world.run(8), lurker.LinkFinished)) == 1
    assert enemy.move_status == "arrived"


@pytest.mark.parametrize("profile", [walker(speed=2), walker(0.7)], ids=["slower", "wider"])
def test_a_new_profile_in_mid_jump_lets_the_jump_go_on(profile):
    world, enemy = in_mid_jump()
    enemy.profile = profile
    assert enemy.link is not None
    seen = film(world, 8)
    assert seen.speeds().max() < 3.01
    assert len(only(seen.events, lurker.LinkFinished)) == 1
    assert enemy.position == pytest.approx((22, 2))
