"""Launches, pushes over ledges, and falls that the game's physics writes."""

import numpy as np
import pytest
from jumping import FLOOR, TICK, deck, goes_on_alike, is_clear, jumper, of_type, run, world_of
from ray_levels import box

import lurker


def fall(world, enemy, seconds=10):
    tracks, events = run(world, [enemy], seconds, until=lambda: not enemy.airborne)
    return tracks, events


def test_a_launch_is_ballistic_and_the_order_is_taken_up_again():
    world = world_of(FLOOR)
    enemy = world.spawn(lurker.Profile(), (2, 6, 0))
    enemy.go_to((2, 10, 0), run=True)
    enemy.launch((5, 0, 7))
    assert enemy.airborne
    _, events = fall(world, enemy)
    (landed,) = of_type(events, lurker.Landed)
    assert landed.position == pytest.approx((2 + 5 * 14 / 9.8, 6, 0), abs=0.1)
    assert landed.fall == pytest.approx(49 / 19.6, abs=0.02)
    assert of_type(world.run(4), lurker.Arrived)


def test_whatever_the_launch_a_body_passes_through_nothing_and_comes_to_stand():
    walls = [box((-1, -1, 0), (21, 0, 30)), box((-1, 12, 0), (21, 13, 30))]
    walls += [box((-1, 0, 0), (0, 12, 30)), box((20, 0, 0), (21, 12, 30))]
    clutter = [deck(2, x=4), box((9, 2, 0), (9.2, 9, 2.5)), box((13, 3, 3), (17, 8, 3.2))]
    world, chance = world_of(FLOOR, *walls, *clutter), np.random.default_rng(1)
    world.add_obstacle([(11, 9, 0), (14, 9, 0), (14, 11, 0), (11, 11, 0)], height=1)
    enemies = [world.spawn(lurker.Profile(), (5 + n % 14, 1 + n // 14, 0)) for n in range(140)]
    for enemy in enemies:
        enemy.launch(chance.uniform((-15, -15, -2), (15, 15, 14)))
    tracks, events = run(world, enemies, 12, until=lambda: not any(e.airborne for e in enemies))
    assert len(of_type(events, lurker.Landed)) == len(enemies)
    assert is_clear([FLOOR, *walls, *clutter], tracks)
    assert np.linalg.norm(np.diff(tracks, axis=0), axis=2).max() < 0.5
    assert all(world.level.navmesh().contains(enemy.position) for enemy in enemies)


@pytest.mark.parametrize(
    ("profile", "speed", "falls"),
    [
        (jumper(drop=1), 10, True),
        (jumper(drop=1), 2.5, False),
        (jumper(knock_off=4), 10, True),
        (lurker.Profile(), 10, False),
    ],
)
def test_a_strong_push_carries_a_body_over_a_ledge(profile, speed, falls):
    world = world_of(FLOOR, deck(5))
    enemy = world.spawn(profile, (7.3, 6, 5))
    enemy.push((speed, 0, 0))
    tracks, events = run(world, [enemy], 3, until=lambda: False)
    assert [round(event.fall) for event in of_type(events, lurker.Landed)] == [5] * falls
    assert is_clear([FLOOR, deck(5)], tracks)


def test_a_push_into_a_wall_is_no_fall():
    world = world_of(FLOOR, deck(5))
    enemy = world.spawn(jumper(drop=1), (9, 6, 0))
    enemy.push((-20, 0, 0))
    assert not of_type(world.run(1), lurker.Landed)
    assert enemy.position == pytest.approx((8.3, 6, 0), abs=0.05)


def test_a_body_that_falls_out_of_the_level_is_reported_and_stops():
    world = world_of(FLOOR)
    enemy = world.spawn(lurker.Profile(), (19, 6, 0))
    enemy.launch((8, 0, 3))
    events = world.run(3)
    (lost,) = of_type(events, lurker.FellOut)
    assert of_type(events, lurker.Died)
    assert enemy.position == pytest.approx(lost.position)
    assert of_type(world.run(3), lurker.Despawned)


@pytest.mark.parametrize("profile", [lurker.Profile(), jumper(drop=1)])
def test_the_games_physics_can_drop_an_enemy_off_a_roof(profile):
    world = world_of(FLOOR, deck(9))
    enemy = world.spawn(profile, (7, 6, 9))
    enemy.go_to((15, 2, 0), run=True)
    x, z, falling, events = 7.0, 9.0, 0.0, []
    while z > 0:
        falling += 9.8 * TICK * (x > 8.3)
        x, z = x + 3 * TICK, max(z - falling * TICK, 0)
        enemy.position = (x, 6, z)
        events += world.step(TICK)
        if 0.2 < z < 8.9:
            assert enemy.airborne
            assert enemy.position == pytest.approx((x, 6, z))
    assert [round(event.fall) for event in of_type(events, lurker.Landed)] == [9]
    world.run(4)
    assert enemy.move_status == "arrived"


def test_a_body_that_is_left_in_the_air_comes_down():
    world = world_of(FLOOR)
    enemy = world.spawn(lurker.Profile(), (5, 6, 0))
    enemy.position = (5, 6, 6)
    assert of_type(world.run(2), lurker.Landed)[0].position == pytest.approx((5, 6, 0), abs=0.01)
    with pytest.raises(lurker.BadValueError, match="units"):
        enemy.position = (500, 600, 0)


def test_a_fall_is_saved(tmp_path):
    world = world_of(FLOOR, deck(5))
    thrown, pushed = (world.spawn(jumper(drop=1), (6, y, 5)) for y in (3, 8))
    thrown.launch((4, 0, 3))
    pushed.push((14, 0, 0))
    world.run(0.05)
    assert goes_on_alike(world, tmp_path)
    assert max(thrown.position[2], pushed.position[2]) < 0.1


def test_a_launch_from_above_is_refused():
    enemy = lurker.World(lurker.Level.from_grid(["...."])).spawn(lurker.Profile(), (1, 0.5))
    with pytest.raises(lurker.BadValueError, match="push"):
        enemy.launch((1, 0))
