"""``enemy.explain``."""

import dataclasses

import numpy as np
import pytest
from stages import DOORWAY, TICK, box, divided, field, two_rooms, until, watcher

import lurker

PRESETS = ("guard", "guard_tree", "roamer", "zombie", "scout", "chaser", "mother", "stalker")


def test_it_reads_as_plain_lines():
    world = lurker.World(divided())
    enemy, target = world.spawn(watcher(), (15, 5)), world.add_target((23, 11))
    world.noise(target.position, 40, source=target)
    world.run(1.4)
    assert str(enemy.explain(target)).splitlines() == [
        "Enemy 1 (enemy) does not see Target 2",
        "in range (10.0 of 12 m), in view (37° of 45°), blocked by the wall at (19.5, 8.4)",
        "heard 1.4 s ago; last heard at (23.0, 11.0), 1.4 s ago",
        "in `idle`: it has no brain, and obeys orders",
    ]


def test_it_says_why_and_since_when():
    world = lurker.World(divided())
    enemy, target = world.spawn("guard", (5, 5)), world.add_target((15, 5))
    world.run(0.5)
    target.warp((30, 5))
    until(world, lambda: enemy.state == "investigate", 1)
    why = enemy.explain(target)
    assert why.since == pytest.approx(world.time - TICK)
    assert f"in `investigate` since the target was lost at {why.since:.1f} s" in str(why)
    with pytest.raises(dataclasses.FrozenInstanceError):
        why.seen = True


@pytest.mark.parametrize("subtle", [False, True])
def test_it_agrees_with_the_next_scan(subtle):
    random = np.random.default_rng(3)
    pillars = [box(x, y, x + 1.5, y + 1.5) for x, y in random.uniform(1, 27, (12, 2))]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 30, 30), pillars))
    profile = watcher(sight={"interval": 0, "angle": 200, "blocked_by": ["walls", "enemies"]})
    if subtle:
        profile = profile.replace(sight={"dark_range": 4}, awareness={"gradual": True, "time": 0})
        world.ambient_light = 0.1
        world.add_light((15, 15), 14)
        world.add_hiding_place(box(5, 5, 12, 12))
    spots = world.level.navmesh(profile).random_points(70, seed=1)
    enemies = [world.spawn(profile, at, facing=random.normal(size=2)) for at in spots[:30]]
    target, verdicts = world.add_target((1, 1), footsteps=False), set()
    for at in spots[30:]:
        target.warp(at)
        before = [enemy.explain(target) for enemy in enemies]
        world.step(TICK)
        assert [why.visible for why in before] == [enemy.sees(target) for enemy in enemies]
        verdicts |= {(why.visible, why.blocked_by) for why in before}
    assert verdicts == {(True, None), (False, None), (False, "wall"), (False, "enemy")}


def test_lengths_are_in_the_games_units_and_the_text_in_metres():
    world = lurker.World(lurker.Level.from_grid(["." * 20] * 5, cell=32))
    why = world.spawn(watcher(), (32, 64)).explain(world.add_target((192, 64)))
    assert (why.distance, why.range) == (160, 384)
    assert "(5.0 of 12 m)" in str(why)


def test_it_names_a_door():
    world = lurker.World(two_rooms())
    world.add_door(DOORWAY)
    why = world.spawn(watcher(), (8, 5)).explain(world.add_target((13, 5)))
    assert why.blocked_by == "door"
    assert why.blocked_at == pytest.approx((10.3, 5), abs=1e-4)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_explains_itself_to_the_end_and_asking_changes_nothing(preset):
    world = lurker.World(field())
    enemy, target = world.spawn(preset, (50, 50)), world.add_target((54, 50))
    world.run(2)
    before = world.fingerprint()
    why = enemy.explain(target)
    assert world.fingerprint() == before
    assert why.seen
    assert f"in `{enemy.state}` since " in str(why)
    assert "does not hunt" in str(enemy.explain(enemy))
    enemy.health = 0
    assert "is dead" in str(enemy.explain(target))
    world.despawn(enemy)
    assert not enemy.explain(target).visible
    with pytest.raises(lurker.BadValueError, match="target"):
        enemy.explain((1, 2))


def test_with_no_argument_it_is_about_its_target_or_the_nearest():
    world = lurker.World(lurker.Level.from_grid(["." * 20] * 3))
    enemy = world.spawn(lurker.Profile(sight={"range": 10}), (5, 1.5), facing=(1, 0))
    with pytest.raises(lurker.BadValueError, match="target"):
        enemy.explain()
    ahead, behind = world.add_target((12, 1.5)), world.add_target((2, 1.5))
    assert enemy.explain().target == behind
    world.run(0.5)
    assert enemy.explain().target == ahead
