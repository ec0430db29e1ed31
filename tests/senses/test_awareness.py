"""Gradual awareness."""

import numpy as np
import pytest
from stages import TICK, box, built_of, cuboid, divided, field, until, walk, watcher

import lurker


def wary(**changes):
    return watcher(awareness={"gradual": True}).replace(**changes)


def facing_pair(profile=None, at=(58, 50), level=None):
    world = lurker.World(level or field())
    enemy = world.spawn(profile or wary(), (50, 50), facing=(1, 0))
    return world, enemy, world.add_target(at, footsteps=False)


def time_to_spot(world, enemy, target):
    began = world.time
    until(world, lambda: enemy.sees(target), 60)
    return world.time - began


def stages(events):
    return [(e.old, e.new) for e in events if isinstance(e, lurker.AwarenessChanged)]


def test_it_passes_through_each_stage_and_only_then_spots():
    world, enemy, target = facing_pair()
    events, levels = [], []
    while not enemy.sees(target):
        events += world.step(TICK)
        levels.append(enemy.awareness(target))
    assert levels == sorted(levels)
    assert len(set(levels)) > 8
    assert levels[-1] == 1
    assert stages(events) == [("unaware", "suspicious"), ("suspicious", "alert")]
    assert isinstance(events[-1], lurker.Spotted)
    assert target.noticed_by == {enemy: 1.0}


def test_the_time_to_notice_is_the_profiles():
    profile = wary(awareness={"time": (1, 4), "still": 1})
    assert time_to_spot(*facing_pair(profile)) == pytest.approx(1 + 3 * 8 / 12, abs=0.21)


@pytest.mark.parametrize("cause", ["distance", "angle", "light", "stance", "shown"])
def test_each_factor_slows_it(cause):
    post = lurker.Level.from_polygons(box(0, 0, 100, 100), [box(57, 49.9, 57.3, 52)])
    at = {"distance": (61.5, 50), "angle": (50 + 8 * np.cos(0.7), 50 + 8 * np.sin(0.7))}
    world, enemy, target = facing_pair(
        at=at.get(cause, (58, 50)), level=post if cause == "shown" else None
    )
    if cause == "light":
        world.ambient_light = 0.1
    if cause == "stance":
        target.height = 0.9
    plain = facing_pair()
    factor = [getattr(e.explain(t).exposure, cause) for _, e, t in (plain, (world, enemy, target))]
    expected = time_to_spot(*plain) * factor[0] / factor[1]
    assert factor[1] < 0.8 * factor[0]
    assert time_to_spot(world, enemy, target) == pytest.approx(expected, rel=0.12)


def test_speed_draws_the_eye():
    levels = []
    for speed in (0, 1.5, 5):
        world, enemy, target = facing_pair(wary(awareness={"edge": 1}), (60, 50 - speed * 0.3))
        walk(world, target, (0, speed), 0.6)
        levels.append(enemy.awareness(target))
    assert levels[0] * 1.3 < levels[1] < levels[2] / 1.3


def test_a_head_over_a_wall_shows_until_it_ducks():
    level = built_of(cuboid((0, 0, -1), (20, 20, 0)), cuboid((10, 0, 0), (10.3, 20, 1.5)))
    world = lurker.World(level)
    enemy = world.spawn(wary(), (5, 10, 0), facing=(1, 0, 0))
    target = world.add_target((11, 10, 0))
    assert enemy.explain(target).exposure.shown == pytest.approx(0.2)
    world.run(1)
    level = enemy.awareness(target)
    target.height = 1.0
    world.run(1)
    assert 0 < level == enemy.awareness(target)


def test_a_shoulder_does_not_show_through_a_thin_wall():
    level = lurker.Level.from_polygons(box(0, 0, 100, 100), [box(40, 51, 70, 51.02)])
    world, enemy, target = facing_pair(at=(58, 51.05), level=level)
    world.run(5)
    assert enemy.awareness(target) == 0


def test_it_holds_then_drains_and_stays_jumpy():
    profile = wary(awareness={"hold": 2, "drain": 10, "jumpy_for": 20}, memory={"duration": 1})
    world, enemy, target = facing_pair(profile)
    first = time_to_spot(world, enemy, target)
    target.warp((10, 50))
    events = world.run(1.9)
    assert enemy.awareness(target) == 1
    events += world.run(5.1)
    assert enemy.awareness(target) == pytest.approx(0.5, abs=0.03)
    events += world.run(6)
    assert stages(events) == [("alert", "suspicious"), ("suspicious", "unaware")]
    assert enemy.awareness() == 0
    assert enemy.jumpy
    target.warp((58, 50))
    assert time_to_spot(world, enemy, target) == pytest.approx(first / 2, abs=0.25)
    target.warp((10, 50))
    world.run(26)
    assert not enemy.jumpy


def test_a_glimpse_is_remembered_but_a_flicker_is_not():
    world, enemy, target = facing_pair()
    world.run(0.3)
    assert enemy.last_known is None
    until(world, lambda: enemy.alertness(target) == "suspicious", 5)
    assert (enemy.memory.source, enemy.last_known) == ("glimpse", (58, 50))
    assert not enemy.sees(target)


def test_a_noise_raises_suspicion_and_a_wound_alarms():
    world, enemy, target = facing_pair(at=(45, 50))
    world.noise(target.position, 10, source=target)
    world.run(0.3)
    assert enemy.alertness(target) == "suspicious"
    enemy.damage(1, by=target)
    world.run(0.3)
    assert enemy.alertness(target) == "alert"


def test_at_arms_length_it_notices_at_once_and_skips_no_stage():
    world, enemy, target = facing_pair(at=(51.2, 50))
    assert len(stages(world.run(0.2))) == 2
    assert enemy.sees(target)


def test_nothing_is_left_of_a_target_that_has_gone():
    world, enemy, target = facing_pair()
    time_to_spot(world, enemy, target)
    world.despawn(target)
    newcomer = world.add_target((10, 10))
    assert stages(world.step(TICK)) == [("alert", "suspicious"), ("suspicious", "unaware")]
    assert enemy.awareness(newcomer) == enemy.awareness(target) == enemy.awareness() == 0


def test_more_targets_than_it_can_keep_in_mind():
    world, enemy, _ = facing_pair()
    targets = [world.add_target((54 + n / 2, 48 + n % 5)) for n in range(12)]
    world.run(6)
    assert all(enemy.sees(each) for each in targets)


def test_a_plain_enemy_is_all_or_nothing():
    world = lurker.World(divided())
    enemy, target = world.spawn(watcher(), (10, 10)), world.add_target((15, 10))
    assert enemy.awareness(target) == 0
    assert not stages(world.run(0.2))
    assert (enemy.awareness(target), enemy.alertness(target)) == (1, "alert")
    target.warp((30, 10))
    world.run(0.2)
    assert (enemy.awareness(target), enemy.alertness(target)) == (0.5, "suspicious")
