"""News for hundreds at once is thought about over several ticks, so that no frame stalls."""

import numpy as np
import pytest

import lurker
from lurker.brains import RUNNING, action

TICK = 1 / 60


def guards(count, **options):
    level = lurker.Level.from_grid(np.zeros((120, 120), bool))
    world = lurker.World(level, **options)
    for place in level.navmesh().random_points(count, seed=1):
        world.spawn("guard", place)
    world.run(3)
    return world


def alerted(world):
    return sum(each.state in ("investigate", "search") for each in world.enemies)


@pytest.mark.parametrize("count", [200, 499, 500])
def test_an_alarm_is_taken_up_by_a_few_dozen_in_a_tick_and_by_all_in_a_fifth_of_a_second(count):
    world, counts = guards(count), [0]
    world.alert((60, 60))
    for _ in range(12):
        world.step(TICK)
        counts.append(alerted(world))
    assert 40 <= max(np.diff(counts)) <= 80
    assert counts[-1] == count


def test_an_alarm_to_fifty_is_taken_up_at_once():
    world = guards(50)
    world.alert((60, 60))
    world.step(TICK)
    assert alerted(world) == 50


def test_first_thinks_are_no_burst_and_timers_do_not_wait_for_one():
    calls = []

    @action(poll=False)
    def count(enemy, run):
        calls.append(enemy)
        enemy.stop()
        run.wake_in(0)
        return RUNNING

    world = guards(300, brains={"count": count})
    profile = lurker.Profile.preset("guard").replace(team="clocks", sight={"targets": []})
    clocks = [world.spawn(profile, (10 + n % 90, 5 + n // 90), brain=count) for n in range(150)]
    world.step(TICK)
    assert calls == clocks
    world.alert((60, 60), team=world.enemies[0].team)
    for _ in range(3):
        calls.clear()
        world.step(TICK)
        assert calls == clocks
    assert alerted(world) < 300


def test_a_save_in_the_middle_of_an_alarm_goes_on_alike(tmp_path):
    world = guards(400)
    world.alert((60, 60))
    world.run(3 * TICK)
    world.save(tmp_path / "alarm.lurker")
    loaded = lurker.World.load(tmp_path / "alarm.lurker")
    assert 0 < alerted(loaded) < 400
    for each in (world, loaded):
        each.run(1)
    assert loaded.fingerprint() == world.fingerprint()


def test_a_large_world_begins_on_an_alarm_at_once():
    world = guards(600)
    world.alert((60, 60))
    world.step(TICK)
    assert alerted(world) >= 40
