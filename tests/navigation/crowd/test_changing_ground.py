"""Storeys, doors, obstacles, links and areas, as a walker meets them."""

import math

import numpy as np
import pytest
from support import only
from walking import TICK, box, divided, film, room, send, slab, surface, two_storeys, walker

import lurker

DOORWAY = box(9.8, 5, 10.2, 7)


def test_it_takes_the_ramp_to_a_goal_straight_overhead():
    world = lurker.World(two_storeys())
    (enemy,) = send(world, [((20, 10, 0), (20, 10, 3))])
    seen = film(world, 16)
    (arrival,) = only(seen.events, lurker.Arrived)
    assert arrival.time > 8
    assert enemy.position == pytest.approx((20, 10, 3), abs=0.05)
    strides = np.diff(seen.tracks[:, 0], axis=0)
    across, up = np.linalg.norm(strides[:, :2], axis=1), strides[:, 2]
    assert across.max() / TICK == pytest.approx(3, abs=0.01)
    # Beyond the ramp's slope of 0.3, it takes one step up onto its side, over several ticks.
    assert np.maximum(up - 0.3 * across, 0).sum() <= 0.4
    assert -0.01 < up.min() <= up.max() < 0.15
    assert seen.tracks[:, 0, 0].min() < 6


def test_a_follower_does_not_arrive_through_the_floor():
    world = lurker.World(two_storeys())
    enemy = world.spawn(walker(), (20, 10, 0))
    enemy.follow(world.add_target((20, 10, 3)), within=5)
    arrivals = only(world.run(16), lurker.Arrived)
    assert [each.position[2] for each in arrivals] == [pytest.approx(3, abs=0.05)]


def test_bodies_on_different_storeys_take_no_notice_of_each_other():
    world, profile = lurker.World(two_storeys()), walker(personal_space=2)
    send(world, [((16, 10, 0), (22, 10, 0)), ((22, 10, 3), (16, 10, 3))], profile)
    assert np.ptp(film(world, 3).tracks[..., 1]) < 1e-6


@pytest.mark.parametrize("speed", [2, 15])
def test_feet_stay_on_a_hump_and_in_a_trench(speed):
    xs, zs = [0, 4, 8, 12, 16, 20, 24], [0, 0, 1.5, 0, -1.5, 0, 0]
    faces = [slab(xs[n], 0, xs[n + 1], 6, zs[n], zs[n + 1]) for n in range(6)]
    world = lurker.World(surface(*faces))
    (enemy,) = send(world, [((1, 3, 0), (23, 3, 0))], walker(speed=speed))
    x, _, z = film(world, 24 / speed + 1, dt=0.011).tracks[:, 0].T
    assert enemy.move_status == "arrived"
    assert z == pytest.approx(np.interp(x, xs, zs), abs=0.1)


def test_a_door_that_shuts_ahead_blocks_it_until_it_opens():
    world = lurker.World(divided(2))
    door = world.add_door(DOORWAY, open=True)
    (enemy,) = send(world, [((2, 6), (18, 6))])
    world.run(1)
    door.open = False
    seen = film(world, 5)
    assert seen.tracks[..., 0].max() == pytest.approx(9.5, abs=0.01)
    assert enemy.move_status == "blocked"
    assert not only(seen.events, lurker.Arrived)
    door.open = True
    assert len(only(world.run(5), lurker.Arrived)) == 1
    assert enemy.position == pytest.approx((18, 6))


def test_a_follower_waits_at_a_shut_door_and_goes_on_when_it_opens():
    world = lurker.World(divided(2))
    door, enemy = world.add_door(DOORWAY), world.spawn(walker(), (2, 6))
    enemy.follow(world.add_target((18, 6)))
    world.run(4)
    assert enemy.move_status == "unreachable"
    door.open = True
    world.run(4)
    assert enemy.move_status == "arrived"


def test_it_goes_round_by_another_way_and_turns_back_for_a_short_cut():
    world = lurker.World(room(20, 40, box(9.8, 0, 10.2, 5), box(9.8, 7, 10.2, 37)))
    door = world.add_door(DOORWAY, open=True)
    (enemy,) = send(world, [((2, 6), (18, 6))])
    world.run(1)
    door.open = False
    world.run(2)
    assert enemy.position[1] > 10
    door.open = True
    assert len(only(world.run(7), lurker.Arrived)) == 1


@pytest.mark.parametrize("x", [9.6, 9.95, 10.05, 10.4])
@pytest.mark.parametrize("y", [5.3, 6])
def test_a_door_that_shuts_on_a_body_moves_it_out_to_its_own_side(x, y):
    world = lurker.World(divided(2))
    door, enemy = world.add_door(DOORWAY, open=True), world.spawn(walker(), (x, y))
    world.step(TICK)
    door.open = False
    world.step(TICK)
    assert enemy.position[0] == pytest.approx(10 + math.copysign(0.5, x - 10), abs=0.02)


def test_an_obstacle_dropped_on_a_body_never_moves_it_through_a_wall():
    world = lurker.World(room(20, 12, box(10, 0, 10.05, 11)))
    enemy = world.spawn(walker(), (9.6, 4))
    world.step(TICK)
    world.add_obstacle(box(6, 1, 10, 7))
    world.step(TICK)
    assert enemy.position[0] < 10
    assert not (6 < enemy.position[0] < 10 and 1 < enemy.position[1] < 7)


def test_walkers_get_by_while_obstacles_come_and_go():
    world, chance = lurker.World(room(40, 20)), np.random.default_rng(5)
    enemies = send(world, [((1, 2 + n), (39, 18 - n)) for n in range(16)])
    standing = []
    for _ in range(50):
        x, y = chance.uniform((5, 1), (33, 17))
        standing.append((x, y, world.add_obstacle(box(x, y, x + 2, y + 2))))
        if len(standing) > 6:
            standing.pop(0)[2].remove()
        tracks = film(world, 0.4).tracks[1:]
        for x, y, _ in standing:
            outside = np.maximum(np.abs(tracks - (x + 1, y + 1)) - 1, 0)
            assert np.linalg.norm(outside, axis=2).min() > 0.28
    assert {enemy.move_status for enemy in enemies} == {"arrived"}


def chasm():
    return lurker.World(room(20, 12, box(9, 0, 11, 12)))


def test_it_crosses_a_link_and_says_so():
    world = chasm()
    link = world.add_link((8, 3), (12, 3))
    (enemy,) = send(world, [((2, 9), (18, 9))], walker(link_speed=2))
    started, finished, arrived = world.run(10)[1:]
    assert (type(started), started.link, started.end) == (lurker.LinkStarted, link, (12, 3))
    assert (type(finished), finished.position) == (lurker.LinkFinished, pytest.approx((12, 3)))
    assert finished.time - started.time == pytest.approx(started.duration)
    assert started.duration == pytest.approx(2, abs=0.05)
    assert type(arrived) is lurker.Arrived
    assert enemy.position == pytest.approx((18, 9))


def test_one_way_and_banned_links_are_not_taken():
    world = chasm()
    world.add_link((8, 3), (12, 3), two_way=False, kind="drop")
    enemies = send(world, [((2, 3), (18, 3)), ((18, 9), (2, 9))])
    enemies += send(world, [((2, 6), (18, 6))], walker(banned_areas=("drop",)))
    world.run(10)
    assert [enemy.move_status for enemy in enemies] == ["arrived", "unreachable", "unreachable"]


def test_a_crowd_gets_over_one_link_both_ways():
    world = chasm()
    world.add_link((8, 6), (12, 6))
    trips = [((2, 1 + n), (17, 1 + n)) for n in range(10)]
    trips += [((18, 1 + n), (3, 1 + n)) for n in range(10)]
    send(world, trips)
    events = world.run(25)
    for kind in (lurker.LinkStarted, lurker.LinkFinished, lurker.Arrived):
        assert len(only(events, kind)) == 20


def test_a_jump_is_finished_whatever_happens_in_the_air():
    world = chasm()
    link = world.add_link((8, 3), (12, 3))
    (enemy,) = send(world, [((7, 3), (18, 3))])
    world.run(1)
    assert 9 < enemy.position[0] < 11
    link.remove()
    enemy.go_to((14, 9))
    assert len(only(world.run(4), lurker.LinkFinished)) == 1
    assert enemy.position == pytest.approx((14, 9))


@pytest.mark.parametrize(
    ("movement", "goes_round"),
    [
        ({}, False),
        ({"area_costs": {"mud": 1.1}}, False),
        ({"area_costs": {"mud": 10}}, True),
        ({"banned_areas": ("mud",)}, True),
    ],
)
def test_areas_are_crossed_or_skirted_by_their_cost(movement, goes_round):
    world = lurker.World(room(20, 12))
    world.add_area(box(8, 0, 12, 9), "mud")
    (enemy,) = send(world, [((2, 2), (18, 2))], walker(**movement))
    assert (film(world, 10).tracks[..., 1].max() > 8.9) == goes_round
    assert enemy.move_status == "arrived"


def test_nothing_pushes_a_body_into_a_banned_area():
    world = lurker.World(room(20, 12))
    world.add_area(box(8, 0, 12, 12), "gas")
    enemy = world.spawn(walker(banned_areas=("gas",)), (7, 6))
    enemy.push((20, 0))
    assert film(world, 2).tracks[..., 0].max() <= 8 + 1e-6


@pytest.mark.parametrize("ticks", [0, 1, 30])
def test_a_world_saved_between_an_edit_and_a_step_goes_on_alike(ticks, tmp_path):
    world = lurker.World(divided(2))
    door = world.add_door(DOORWAY, open=True)
    world.add_link((9, 1), (11, 1))
    send(world, [((2, 1 + n), (18, 11 - n)) for n in range(10)])
    world.run(2.5)
    door.open = False
    world.run(ticks * TICK)
    world.save(tmp_path / "door.save")
    copy = lurker.World.load(tmp_path / "door.save")
    for each in (world, copy):
        each.run(2)
        each.doors[0].open = True
        each.run(2)
    assert copy.fingerprint() == world.fingerprint()
