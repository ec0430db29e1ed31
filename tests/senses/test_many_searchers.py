"""Hundreds of belief maps share their ground and a budget of work, and none is left out."""

import collections

import numpy as np
import pytest
from stages import field

import lurker
from lurker.senses.belief import _map

TICK = 1 / 60
STALKER = lurker.Profile.preset("stalker").replace(search={"range": 12})


@pytest.fixture
def work(monkeypatch):
    """Counts the costly things that maps do."""
    counts = collections.Counter()

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: counts.update([name]) or real(*args))

    count(_map, "patch_of")
    for name in ("clear", "best_spot"):
        count(_map.BeliefMap, name)
    return counts


def crowd(count, group=None):
    world = lurker.World(field())
    for n in range(count):
        world.spawn(STALKER, (20 + 3 * (n % 20), 20 + 3 * (n // 20)), group=group)
    return world


def most_in_a_tick(world, work, ticks):
    most = collections.Counter()
    for _ in range(ticks):
        work.clear()
        world.step(TICK)
        most |= work
    return most


def test_an_alert_cuts_the_ground_once_and_all_soon_have_maps(work):
    world = crowd(300)
    world.alert((50, 90))
    world.run(1)
    assert work["patch_of"] == 1
    assert all(enemy.belief.chances.sum() == pytest.approx(1) for enemy in world.enemies)
    before = [enemy.belief.chance_within((50, 90), 1.5) for enemy in world.enemies]
    assert most_in_a_tick(world, work, 60)["clear"] <= 12
    after = [enemy.belief.chance_within((50, 90), 1.5) for enemy in world.enemies]
    assert (np.array(after) < before).all()


def test_a_map_that_shares_its_ground_is_as_one_that_does_not():
    blind = STALKER.replace(sight={"range": 0}, search={"target_speed": 8})
    alone, together = lurker.World(field()), lurker.World(field())
    for world in (alone, together):
        others = [world.spawn(STALKER, (44 + n, 48)) for n in range(12)]
        world.spawn(blind, (10, 10))
        for other in others if world is alone else ():
            other.team = "deaf"
        world.alert((50, 50), team=blind.team)
        world.run(4)
    lone, sharer = alone.enemies[-1].belief, together.enemies[-1].belief
    assert len(together.beliefs) == 13
    for place in ((50, 50), (44, 48), (56, 48), (50, 58)):
        assert lone.chance_within(place, 3) > 0.02
        assert sharer.chance_within(place, 3) == pytest.approx(lone.chance_within(place, 3), 0.01)


def test_many_different_leads_are_taken_one_in_a_tick_and_all_search(work):
    world = crowd(120)
    for enemy in world.enemies:
        world.alert(enemy.position, radius=0.1)
    starts = world.positions
    most = most_in_a_tick(world, work, 360)
    assert most["patch_of"] == 1
    assert 1 < most["best_spot"] <= 6
    assert len(world.beliefs) == 120
    assert (np.linalg.norm(world.positions - starts, axis=1) > 0.3).mean() > 0.9


def test_a_changed_level_reaches_every_map_one_cut_at_a_time(work):
    world = crowd(20)
    for enemy in world.enemies:
        world.alert(enemy.position, radius=0.1)
    world.run(2)
    world.add_obstacle((0, 22, 100, 3))
    assert most_in_a_tick(world, work, 90)["patch_of"] == 1
    for belief in world.beliefs:
        assert not ((belief.points[:, 1] > 22) & (belief.points[:, 1] < 25)).any()


@pytest.mark.parametrize("group", [None, "all"])
def test_a_game_saved_while_work_is_waiting_goes_on_alike(group, tmp_path):
    world = crowd(60, group)
    world.alert((50, 23))
    for enemy in world.enemies[::3]:
        world.alert(enemy.position, radius=0.1)
    for ticks in (3, 20):
        world.run(ticks * TICK)
        world.save(tmp_path / "game")
        loaded = lurker.World.load(tmp_path / "game")
        for each in (world, loaded):
            each.run(0.5)
        assert loaded.fingerprint() == world.fingerprint()


def test_maps_give_way_to_a_rush_of_brains_but_not_for_long(work):
    world = crowd(40)
    world.run(1)
    for tick in range(40):
        world.alert((50, 90))
        world.step(TICK)
        assert tick or not work["patch_of"]
    assert len(world.beliefs) == 40
