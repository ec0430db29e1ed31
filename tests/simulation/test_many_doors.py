"""A horde among many shut doors keeps to a budget of work, and all of it gets through."""

import collections

import numpy as np
import pytest

import lurker
from lurker.simulation.systems.doors import _routing

TICK, ROOM, SIDE = 1 / 60, 10, 40


def rooms(opened_by):
    """Sixteen rooms with a door in every wall, and 300 followers of a target in the last."""
    cells = [(x, y) for y in range(1, SIDE) for x in range(1, SIDE)]
    gaps = [(x, y) for x, y in cells if {x % ROOM, y % ROOM} == {0, ROOM // 2}]
    solid = np.zeros((SIDE, SIDE), bool)
    solid[::ROOM] = solid[:, ::ROOM] = True
    solid[tuple(np.transpose(gaps))] = False
    world = lurker.World(lurker.Level.from_grid(solid))
    for x, y in gaps:
        world.add_door((x, y, 1, 1), opened_by=opened_by)
    target = world.add_target((35, 35))
    for x, y in [(x, y) for x, y in cells if x % ROOM and y % ROOM][::4][:300]:
        world.spawn(lurker.Profile(), (x + 0.5, y + 0.5)).follow(target, run=True)
    return world, target


@pytest.fixture
def choices(monkeypatch):
    counts, errand_for = collections.Counter(), _routing._Choices.errand_for

    def counted(self, enemy, *rest):
        counts[enemy.id] += 1
        return errand_for(self, enemy, *rest)

    monkeypatch.setattr(_routing._Choices, "errand_for", counted)
    return counts


def test_those_who_wait_are_reviewed_a_few_at_a_time_and_none_is_forgotten(choices):
    world, target = rooms(())
    world.run(8)
    choices.clear()
    for tick in range(180):
        target.position = (33 + tick / 45, 35)
        world.step(TICK)
    assert choices.total() < 180 * 15
    assert {each.id for each in world.enemies if min(each.position) < 30} <= choices.keys()


def test_a_horde_opens_its_way_to_a_target_and_a_save_on_the_way_goes_on_alike(tmp_path):
    world, target = rooms("enemy")
    for seconds in (3 * TICK, 3):
        world.run(seconds)
        world.save(tmp_path / "game")
        loaded = lurker.World.load(tmp_path / "game")
        for each in (world, loaded):
            each.run(1)
        assert loaded.fingerprint() == world.fingerprint()
    world.run(45)
    assert np.linalg.norm(world.positions - target.position, axis=1).max() < 16
