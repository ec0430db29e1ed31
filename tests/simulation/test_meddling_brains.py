"""Brains whose leaves and hooks make random calls on the world, in the middle of its tick."""

import itertools

import pytest
from stages import DOORWAY, two_rooms

import lurker
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    action,
    machine,
    parallel,
    selector,
    state,
    transition,
)
from lurker.enemies import hunt, patrol, wander

MEDDLER = lurker.Profile(brain="meddler", sight={"range": 9}, body={"corpse_time": 0.5})
RED = MEDDLER.replace(team="red", attack={"wind_up": 0, "knockback": 4, "stun": 0.3})
DEEDS = [
    lambda world, enemy, at: world.spawn(RED, at),
    lambda world, enemy, at: world.despawn(enemy),
    lambda world, enemy, at: world.noise(at, 12, source=enemy),
    lambda world, enemy, at: world.alert(at, target=enemy),
    lambda world, enemy, at: setattr(world.doors[0], "open", at[1] > 3),
    lambda world, enemy, at: enemy.damage(at[0] * 10, by=world.targets[0]),
    lambda world, enemy, at: enemy.go_to(at),
    lambda world, enemy, at: enemy.follow(world.targets[0]),
    lambda world, enemy, at: enemy.stop(),
    lambda world, enemy, at: enemy.warp(at),
    lambda world, enemy, at: enemy.stun(0.4),
    lambda world, enemy, at: enemy.send("swap"),
    lambda world, enemy, at: setattr(enemy, "route", [at, (2, 2)]),
    lambda world, enemy, at: setattr(enemy, "profile", "zombie" if at[1] > 7 else MEDDLER),
]


def meddle(enemy):
    world, chance = enemy.world, enemy.random
    if chance.random() < 0.3 and (living := [each for each in world.enemies if each.alive]):
        victim = enemy if enemy.alive and chance.random() < 0.5 else chance.choice(living)
        chance.choice(DEEDS)(world, victim, (chance.uniform(0.5, 20.5), chance.uniform(0.5, 9.5)))


@action(start=meddle, halt=meddle)
def dither(enemy):
    meddle(enemy)
    return enemy.random.choice([RUNNING, RUNNING, SUCCESS, FAILURE])


BRAINS = {
    "meddler": machine(
        state("a", selector(parallel(dither, hunt), wander), enter=meddle, exit=meddle),
        state("b", selector(dither, patrol), update=meddle, exit=meddle),
        transition("a", "b", after=0.7),
        transition("b", "a", on=["swap", lurker.Hit]),
        transition("b", "a", after=0.5),
    )
}


def play(world):
    events = []
    for x in range(2, 9):
        world.spawn(MEDDLER, (x, 5))
        events += world.run(0.7)
    return events


@pytest.mark.parametrize("seed", range(8))
def test_the_world_stays_sound_and_exactly_savable(seed, tmp_path):
    world = lurker.World(two_rooms(), seed=seed, brains=BRAINS)
    world.add_door(DOORWAY)
    world.add_target((3, 3))
    pool = world.add_pool(MEDDLER, size=3, home=(18, 8))
    events = play(world)
    world.save(tmp_path / "game")
    twin = lurker.World.load(tmp_path / "game", brains=BRAINS)
    events += (later := play(world))
    assert repr(play(twin)) == repr(later)
    assert twin.fingerprint() == world.fingerprint()

    states, deaths = {}, []
    for event in events:
        match event:
            case lurker.Spawned():
                states[event.enemy] = "idle"
            case lurker.StateChanged():
                assert states[event.enemy] == event.old != "dead"
                states[event.enemy] = event.new
            case lurker.Despawned():
                del states[event.enemy]
            case lurker.Died():
                deaths.append(event.victim)
    assert states == {enemy: enemy.state for enemy in world.enemies}
    assert len(set(deaths)) == len(deaths)
    assert all(a.time <= b.time for a, b in itertools.pairwise(events))
    assert pool.waiting + len(pool.members) == pool.size
