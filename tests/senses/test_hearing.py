import math

import numpy as np
import pytest
from stages import DOORWAY, TICK, divided, field, storeys, two_rooms, walk, watcher
from support import only

import lurker


def blind(**hearing):
    return watcher(sight={"range": 0}, hearing=hearing)


@pytest.fixture
def alone():
    world = lurker.World(field())
    return world, world.add_target((2, 50))


def test_walking_grows_the_radius_by_four_fifths_of_the_speed_up_to_ten(alone):
    world, target = alone
    walk(world, target, (2.5, 0), 2)
    assert target.noise_radius == pytest.approx(0.8 * 2.5 * 2)
    assert target.velocity == pytest.approx((2.5, 0))
    walk(world, target, (2.5, 0), 10)
    assert target.noise_radius == pytest.approx(10)


def test_running_grows_it_faster_up_to_twenty_and_it_falls_by_ten_a_second(alone):
    world, target = alone
    walk(world, target, (4, 0), 1)
    assert target.noise_radius > 0.8 * 4 * 1.2
    walk(world, target, (4, 0), 6)
    assert target.noise_radius == pytest.approx(20)
    walk(world, target, (2, 0), 0.8)
    assert 12 <= target.noise_radius < 16
    walk(world, target, (2, 0), 2)
    assert target.noise_radius == pytest.approx(10)
    world.run(0.5)
    assert target.noise_radius == pytest.approx(5, abs=0.4)
    world.run(1)
    assert target.noise_radius == 0
    assert target.velocity == (0, 0)


def test_footsteps_can_be_set_in_the_games_units_or_silenced():
    world = lurker.World(lurker.Level.from_grid(["." * 60], cell=32))
    steps = lurker.Footsteps(growth=4, walk_radius=96)
    loud, silent = (
        world.add_target((16, 16), footsteps=steps),
        world.add_target((16, 16), footsteps=False),
    )
    walk(world, silent, (64, 0), 1)
    assert silent.noise_radius == 0
    walk(world, loud, (64, 0), 1)
    assert loud.noise_radius == pytest.approx(96)


@pytest.mark.parametrize(
    ("moves", "steps"), [(10, 60), (50, 60), (15, 15), (144, 144), (30, 240), (4, 60)]
)
def test_the_games_rate_makes_no_false_footsteps(alone, moves, steps):
    world, target = alone
    loudest = 0
    for frame in range(1, 10 * steps + 1):
        target.position = (2 + 2 * math.floor(frame * moves / steps) / moves, 50)
        world.step(1 / steps)
        loudest = max(loudest, target.noise_radius)
        if frame == 3 * steps:
            assert target.noise_radius == pytest.approx(0.8 * 2 * 3, abs=0.9)
    assert loudest == pytest.approx(10)


def test_warps_and_leaps_are_silent(alone):
    world, target = alone
    target.warp((3, 50))
    world.step(TICK)
    target.position = (30, 50)
    world.step(TICK)
    assert (target.noise_radius, target.velocity) == (0, (0, 0))


def test_footsteps_are_heard_all_round_every_fifth_of_a_second_and_announced_once():
    world = lurker.World(field())
    near, far = world.spawn(watcher(), (53, 50)), world.spawn(watcher(), (80, 50))
    deaf = world.spawn(blind(sensitivity=0), (47, 50))
    target = world.add_target((50, 45))
    events, times = [], set()
    for _ in range(240):
        events += walk(world, target, (0, 2.4), TICK)
        times |= {near.memory.time} if near.memory else set()
    (heard,) = only(events, lurker.Heard)
    assert (heard.enemy, heard.source) == (near, target)
    assert np.diff(sorted(times)) == pytest.approx([0.2] * (len(times) - 1))
    assert len(times) > 5
    assert target.heard_by == [near]
    assert far.last_known is deaf.last_known is None


def hears(level, at, noise, radius, **hearing):
    world = lurker.World(level)
    enemy = world.spawn(blind(**hearing), at)
    world.noise(noise, radius)
    heard = only(world.run(0.25), lurker.Heard)
    assert [(each.position, each.source) for each in heard] in ([], [(noise, None)])
    assert enemy.last_known == (noise if heard else None)
    return heard[0].loudness if heard else None


def test_sound_goes_round_corners_and_fades_by_the_way_it_travelled():
    way = divided().navmesh(radius=0.3).path((17, 10), (23, 10)).length - 0.3
    assert way > 14
    assert hears(divided(), (17, 10), (23, 10), way - 0.2) is None
    assert hears(divided(), (17, 10), (23, 10), 30) == pytest.approx(1 - way / 30, abs=0.01)
    assert hears(divided(), (17, 10), (11, 10), 30) == pytest.approx(1 - 5.7 / 30)


def test_walls_muffle_unless_the_profile_hears_through_them():
    assert hears(divided(), (19, 2), (21, 2), 10) is None
    assert hears(divided(), (19, 2), (21, 2), 20) == pytest.approx(1 - 17 / 20)
    assert hears(divided(), (19, 2), (21, 2), 20, muffled=0) is None
    assert hears(divided(), (19, 2), (21, 2), 2, through_walls=True)


def test_a_noise_at_the_listeners_own_spot_is_heard():
    assert hears(field(), (5, 5), (5, 5), 1) == 1


def test_sound_takes_the_ramp_between_storeys():
    assert hears(storeys(), (5, 8, 0), (5, 8, 3), 8) is None
    assert hears(storeys(), (5, 8, 0), (5, 8, 3), 45, muffled=0)


def test_sound_follows_a_door():
    world = lurker.World(two_rooms())
    door = world.add_door(DOORWAY)
    world.spawn(blind(), (7, 2))
    for is_open in (False, True, False):
        door.open = is_open
        world.noise((14, 2), 12)
        assert len(only(world.run(0.25), lurker.Heard)) == is_open


def test_a_friends_noise_is_heard_but_does_not_draw_an_enemy():
    world = lurker.World(field())
    listener, shooter = world.spawn(blind(), (50, 50)), world.spawn(blind(), (55, 50))
    world.noise(shooter.position, 20, source=shooter)
    (heard,) = only(world.run(0.25), lurker.Heard)
    assert (heard.enemy, heard.source) == (listener, shooter)
    assert (listener.last_known, listener.target) == (None, None)
