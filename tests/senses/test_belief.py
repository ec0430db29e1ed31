"""The map of where a lost target could be."""

import functools

import numpy as np
import pytest
from stages import DOORWAY, box, divided, field, storeys, two_rooms, until, walk, watcher

import lurker


def believer(**search):
    return watcher(search={"belief": True} | search, memory={"duration": 200})


def blind(**search):
    """It clears nothing, so its map shows the spreading alone."""
    return believer(**search).replace(sight={"range": 0})


def told_of(level, at, post, profile):
    """A world in which one enemy has just been told where a target is, which then vanishes."""
    world = lurker.World(level)
    target = world.add_target(at, footsteps=False)
    enemy = world.spawn(profile, post, target=target)
    if at == post:  # Or the enemy would feel it there.
        target.warp((at[0] + 2, at[1]))
    return world, enemy, target


def chance_where(enemy, test):
    belief = enemy.belief
    return belief.chances[test(*belief.points.T)].sum()


@functools.cache
def crossroads():
    return lurker.Level.from_polygons(
        box(0, 0, 61, 61), [box(x, y, x + 30, y + 30) for x in (-1, 32) for y in (-1, 32)]
    )


def test_it_spreads_at_the_targets_speed_and_no_farther_than_the_range():
    world, enemy, _ = told_of(field(), (50, 50), (50, 50), blind(target_speed=4, range=30))
    for seconds in (2, 4, 6):
        world.run(seconds - world.time)
        belief = enemy.belief
        assert belief.chances.sum() == pytest.approx(1)
        assert belief.chance_within((50, 50), 4 * seconds + 2.5) > 0.999
        assert belief.chance_within((50, 50), 4 * seconds * 0.75 - 1) < 0.5
    world.run(10)
    assert enemy.belief.chance_within((50, 50), 33) > 0.999


def test_it_favours_the_last_heading():
    world = lurker.World(crossroads())
    enemy = world.spawn(believer().replace(sight={"range": 5}), (25.4, 30.5))
    target = world.add_target((27, 30.5), footsteps=False)
    walk(world, target, (3, 0), 1.5)
    world.run(15)
    ahead = chance_where(enemy, lambda x, y: x > 35)
    aside = chance_where(enemy, lambda x, y: y > 35), chance_where(enemy, lambda x, y: y < 26)
    assert ahead > 1.3 * max(aside)
    assert min(aside) > 0.1
    assert chance_where(enemy, lambda x, y: x < 24) < 0.01  # It would have been seen going back.


def test_ground_in_view_is_cleared_but_not_behind_a_wall_or_in_the_dark():
    def cleared(profile, light):
        world, enemy, _ = told_of(divided(), (19, 18), (12, 6), profile)
        world.ambient_light, enemy.facing = light, (-1, 0)
        world.run(25)
        before = enemy.belief
        enemy.facing = (1, 0)
        world.run(1)
        spots = (14, 6), (18, 6), (22, 6)
        return [enemy.belief.chance_within(p, 1) < before.chance_within(p, 1) / 10 for p in spots]

    assert cleared(believer(), 1) == [True, True, False]
    assert cleared(believer().replace(sight={"dark_range": 4}), 0) == [True, False, False]


def test_a_noise_adds_weight_and_keeps_the_rest():
    world, enemy, target = told_of(field(), (50, 50), (50, 50), blind(target_speed=5))
    world.run(10)
    world.noise((60, 50), 30)
    world.run(0.4)
    assert enemy.belief.target is target
    assert 0.45 < enemy.belief.chance_within((60, 50), 4) < 0.6


def test_it_stays_on_its_side_of_a_thin_wall_and_finds_a_narrow_gap():
    for gap, passes in ((0.0, False), (0.7, True)):
        wall = [[(0, 3.3), (10, 9.3), (10, 9.32), (0, 3.32)]]
        wall += [
            [(10 + gap, 9.3 + gap * 0.6), (21, 15.9), (21, 15.92), (10 + gap, 9.32 + gap * 0.6)]
        ]
        level = lurker.Level.from_polygons(box(0.5, 0, 20, 20), wall)
        world, enemy, _ = told_of(level, (5, 5.8), (5, 2), blind(target_speed=5))
        world.run(8)
        beyond = chance_where(enemy, lambda x, y: y > 3.3 + 0.6 * x)
        assert beyond > 0.2 if passes else beyond == 0


def test_it_respects_doors():
    def beyond(at_first, later):
        world, enemy, _ = told_of(two_rooms(), (3, 5), (1, 1), blind(target_speed=2))
        door = world.add_door(DOORWAY, open=at_first)
        world.run(1)
        door.open = later
        world.run(15)
        return chance_where(enemy, lambda x, y: x > 11)

    assert beyond(False, False) == beyond(True, False) == 0
    assert beyond(True, True) > 0.25
    assert beyond(True, True) > beyond(False, True) > beyond(True, True) / 4


def test_what_has_gone_behind_a_door_stays_there_and_is_not_sought():
    world, enemy, _ = told_of(two_rooms(), (9, 5), (1, 1), blind(target_speed=2))
    door = world.add_door(DOORWAY, open=True)
    world.run(2)
    beyond = chance_where(enemy, lambda x, y: x > 10.5)
    door.open = False
    world.run(10)
    assert chance_where(enemy, lambda x, y: x > 10.5) == pytest.approx(beyond, abs=0.05)
    assert chance_where(enemy, lambda x, y: x > 16) > 0.05
    assert enemy.search_spot()[0] < 10.5


def test_it_takes_links():
    level = lurker.Level.from_grid(["." * 8 + "#" + "." * 8] * 8)
    world, enemy, _ = told_of(level, (3, 4), (1, 1), blind(target_speed=4))
    world.add_link((7, 4), (10, 4), two_way=False)
    world.run(8)
    assert chance_where(enemy, lambda x, y: x > 9) > 0.3


def test_it_reaches_another_storey_only_by_the_ramp():
    world, enemy, _ = told_of(storeys(), (6, 8, 0), (2, 8, 0), blind(target_speed=4, range=60))
    world.run(4)
    assert chance_where(enemy, lambda x, y, z: z > 2.9) < 1e-9
    world.run(10)
    assert chance_where(enemy, lambda x, y, z: z > 2.9) > 0.1


def hunter(**search):
    return believer(duration=120, **search).replace(brain="guard")


def test_a_searcher_finds_a_hider_upstairs():
    world, enemy, target = told_of(storeys(), (16, 8, 0), (26, 8, 0), hunter(target_speed=4))
    enemy.facing = (1, 0, 0)
    target.warp((1, 11, 3))
    until(world, lambda: enemy.sees(target), 60)


def test_a_searcher_looks_into_hiding_places():
    world, enemy, target = told_of(two_rooms(), (5, 5), (1, 1), hunter(target_speed=4))
    world.add_hiding_place(box(17, 7, 20, 10), found_within=0.5)
    target.warp((18.5, 8.5))
    until(world, lambda: enemy.sees(target), 60)


def test_a_group_shares_one_map_and_splits_up():
    world = lurker.World(crossroads())
    target = world.add_target((30.5, 30.5), footsteps=False)
    profile = hunter(target_speed=6).replace(sight={"range": 4})
    team = [world.spawn(profile, (x, 30.5), target=target, group="a") for x in (8, 9, 10)]
    loner = world.spawn(profile, (2, 30.5), target=target)
    target.warp((1, 1))
    world.run(18)
    assert sorted(len(belief.searchers) for belief in world.beliefs) == [1, 3]
    assert loner.belief.searchers == (loner,)
    offsets = np.array([each.position for each in team]) - 30.5
    assert len({tuple(np.sign(offset) * (abs(offset) > 3)) for offset in offsets}) == 3


def test_a_map_goes_when_nobody_needs_it():
    world, enemy, target = told_of(divided(), (30, 5), (5, 5), believer())
    other = world.spawn(believer(), (5, 8), target=target)
    world.run(1)
    assert len(world.beliefs) == 2
    enemy.forget()
    world.despawn(other)
    world.run(0.25)
    assert (world.beliefs, enemy.belief, enemy.search_spot()) == ([], None, None)


def test_notice_rates_agree_with_what_a_walker_causes():
    world = lurker.World(divided())
    world.ambient_light = 0.2
    world.add_light((16, 8), 8)
    profile = watcher(sight={"dark_range": 4}, awareness={"gradual": True, "still": 1})
    enemy, target = world.spawn(profile, (10, 8)), world.add_target((1, 1))
    points = np.random.default_rng(0).uniform((8, 1), (24, 15), (200, 2))
    points = points[abs(points[:, 0] - 20) > 1]
    expected = []
    for point in points:
        target.warp(point)
        why = enemy.explain(target)
        expected.append(why.exposure.rate * why.visible if why.distance > 1.6 else None)
    rates = enemy.notice_rates(points)
    pairs = [(rate, want) for rate, want in zip(rates, expected, strict=True) if want is not None]
    assert 20 < sum(want > 0 for _, want in pairs) < 150
    assert [rate for rate, _ in pairs] == pytest.approx([want for _, want in pairs])
