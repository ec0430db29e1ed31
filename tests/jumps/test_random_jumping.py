"""Random calls on jumpers: nobody passes through the level, and a loaded game goes on alike."""

import contextlib
import random

import numpy as np
import pytest
from jumping import FLOOR, deck, goes_on_alike, is_clear, jumper, world_of
from ray_levels import box

import lurker

MESHES = [FLOOR, deck(3), box((12, 1, 0), (15, 4, 1.2)), box((16, 6, 0), (16.1, 12, 0.8))]
PROFILES = [jumper(), jumper(1.5, 3, 5), jumper(drop=4, gravity=20)]
PROFILES += [PROFILES[1].replace(brain="guard", body={"radius": 0.4})]


def point(chance):
    x, y = chance.uniform(1, 19), chance.uniform(1, 11)
    return x, y, 3 if x < 8 else 1.2 if 12 < x < 15 and y < 4 else 0


def square(x, y, z):
    return [(x - 1, y - 1, z), (x + 1, y - 1, z), (x + 1, y + 1, z), (x - 1, y + 1, z)]


def meddle(world, chance):
    """Make one random call. Returns whether it may have moved bodies at once."""
    enemy, place = chance.choice(world.enemies), point(chance)
    throw = [chance.uniform(-7, 7) for _ in range(3)]
    gentle = [
        *[lambda: enemy.go_to(place)] * 6,
        lambda: enemy.follow(world.targets[0]),
        lambda: enemy.launch(throw),
        lambda: enemy.push(throw),
        lambda: enemy.stun(0.3),
        lambda: enemy.damage(60),
        lambda: setattr(world.links[0], "enabled", chance.random() < 0.7),
        lambda: (enemy.path, enemy.explain(), world.activities),
    ]
    sudden = [
        lambda: enemy.warp(place),
        lambda: setattr(enemy, "position", np.add(enemy.position, (0, 0, 0.5))),
        lambda: setattr(enemy, "profile", chance.choice(PROFILES)),
        lambda: setattr(world.obstacles[0], "position", place),
        lambda: world.spawn(chance.choice(PROFILES), place),
    ]
    call = chance.choice(gentle + sudden)
    with contextlib.suppress(lurker.GoneError, lurker.BadValueError):
        call()
    return call in sudden


@pytest.mark.parametrize("seed", range(3))
def test_random_calls(seed, tmp_path):
    world, chance = world_of(*MESHES, seed=seed), random.Random(seed)
    world.add_target(point(chance))
    world.add_link((7.5, 2, 3), (10, 2, 0), arc=True, one_at_a_time=True)
    world.add_platform(square(9.05, 9, 0), to=(9.05, 9, 3), speed=2)
    world.add_obstacle(square(18, 2, 0), height=1)
    for _ in range(12):
        world.spawn(chance.choice(PROFILES), point(chance))
    for turn in range(1, 241):
        if meddle(world, chance):
            world.step(1 / 60)
        enemies, tracks = world.enemies, []
        for _ in range(8):
            tracks.append([enemy.position for enemy in enemies])
            world.step(1 / 60)
        assert is_clear(MESHES, np.array(tracks)), turn
        assert turn % 60 or goes_on_alike(world, tmp_path, 1)
