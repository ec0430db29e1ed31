"""Cover, found from the geometry."""

import itertools
import math

import numpy as np
import pytest
from firefights import box, pillared, shielded, yard

import lurker
from lurker.enemies import take_cover

HIDER = lurker.Profile(
    brain="hider",
    movement={"run_speed": 5},
    sight={"range": 40, "angle": 360},
    body={"crouch_height": 0.9},
)
PUPPET = HIDER.replace(brain=None)


def hiding(level, at, threat):
    world = lurker.World(level, brains={"hider": take_cover})
    return world, world.spawn(HIDER, at), world.add_target(threat)


def floor(size=30):
    corners = [(0, 0, 0), (size, 0, 0), (size, size, 0), (0, size, 0)]
    return lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="z")


def block(x, y, width, depth):
    return [(*corner, 0) for corner in box(x, y, width, depth)]


@pytest.mark.parametrize("seed", range(6))
def test_cover_shields_sees_out_and_is_about_the_nearest_that_brute_force_finds(seed):
    world = lurker.World(pillared(seed))
    nav, found = world.level.navmesh(), 0
    enemy = world.spawn(PUPPET, nav.random_point(seed=seed))
    cells = np.array(list(itertools.product(np.arange(0.5, 40), repeat=2)))
    for start, threat in nav.random_points(20, seed=seed).reshape(10, 2, 2).tolist():
        enemy.warp(start)
        enemy.claim(None)
        cover = enemy.find_cover(threat, within=12)
        if cover is not None:
            found += 1
            across = np.subtract(cover.hide, threat)[::-1] * (1, -1) / math.dist(cover.hide, threat)
            assert all(
                shielded(world, threat, cover.hide + across * out) for out in (-0.29, 0, 0.29)
            )
            assert world.line_of_sight(cover.peek, threat)
            assert world.path(cover.hide, cover.peek).length < 1.6
            assert world.path(start, cover.hide).length <= 12
        # Any cell next to a block, well in its shadow and a step from the light, would have done.
        for cell in cells[np.hypot(*(cells - start).T) < 5]:
            away = math.dist(cell, threat)
            ahead = (threat - cell) / away
            across = ahead[::-1] * (1, -1)
            if away < max(math.dist(start, threat), 4) or not enemy.can_reach(cell, exactly=True):
                continue
            if not all(
                shielded(world, cell + across * out, cell + across * out + ahead * 0.7)
                for out in (-0.4, 0.4)
            ):
                continue
            walk = world.path(start, cell).length
            if (
                walk < 5
                and world.line_of_sight(cell + across, threat)
                and enemy.can_reach(cell + across, exactly=True)
            ):
                assert cover is not None
                assert world.path(start, cover.hide).length < walk + 4
    assert found >= 5


def test_an_open_field_has_none_and_a_hedge_is_none():
    world = lurker.World(yard(40, 40, hedges=[(18, 18, 1, 4)]))
    enemy = world.spawn(PUPPET, (20, 20))
    assert not world.line_of_sight((10, 20), (20, 20))
    assert enemy.find_cover((10, 20), must_peek=False) is None


def test_it_crouches_behind_low_cover_and_leans_round_high():
    world = lurker.World(floor())
    enemy, threat = world.spawn(PUPPET, (18, 15, 0)), (5, 15, 0)
    low = world.add_obstacle(block(15, 12, 0.5, 6), height=1.1)
    cover = enemy.find_cover(threat)
    assert (cover.stance, cover.peek) == ("crouch", cover.hide)
    assert 15.5 < cover.hide[0] < 16.2
    assert enemy.find_cover((5, 15, 1.6)) == cover
    low.remove()
    world.add_obstacle(block(15, 12, 0.5, 6), height=0.6)
    assert enemy.find_cover(threat) is None
    world.add_obstacle(block(15.1, 12, 0.5, 6), height=3)
    cover = enemy.find_cover(threat)
    assert cover.stance == "stand"
    assert world.line_of_sight((*cover.peek[:2], 1.6), (5, 15, 1.26))


def test_it_follows_doors_and_digging():
    world = lurker.World(yard(30, 30))
    enemy, threat = world.spawn(PUPPET, (18, 15)), (5, 15)
    door = world.add_door(box(15, 14, 0.3, 2))
    assert enemy.find_cover(threat, within=6)
    door.open = True
    assert enemy.find_cover(threat, within=6) is None
    world.set_cells([(16, 17), (16, 18)], solid=True)
    assert enemy.find_cover(threat, within=6)
    world.set_cells([(16, 17), (16, 18)], solid=False)
    assert enemy.find_cover(threat, within=6) is None


def test_cover_behind_the_threat_is_not_run_to():
    world = lurker.World(yard(60, 30, (25, 14, 1, 2), (44, 14, 1, 2)))
    enemy = world.spawn(PUPPET, (33, 15))
    assert enemy.find_cover((29, 15), within=20).hide[0] > 45
    enemy.claim(None)
    assert enemy.find_cover((29, 15), within=11) is None


def test_cover_beyond_a_barrier_is_as_far_as_the_walk():
    world = lurker.World(yard(40, 40, (20, 22, 1, 2), (28, 14, 1, 2)))
    enemy, threat = world.spawn(PUPPET, (21, 20)), (5, 20)
    assert enemy.find_cover(threat).hide[1] > 21
    world.add_obstacle(box(8, 21, 30, 0.2), blocks="movement")
    enemy.claim(None)
    assert enemy.find_cover(threat).hide[0] > 29


def test_cover_on_another_storey_is_not_near():
    corners = [(x, y, z) for z in (0, 3) for x, y in box(0, 0, 30, 30)]
    level = lurker.Level.from_triangles(
        corners, [(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)], up="z"
    )
    world = lurker.World(level)
    world.add_obstacle([(*corner, 3) for corner in box(15, 14, 1, 2)], height=2)
    assert world.spawn(PUPPET, (17, 15, 0)).find_cover((5, 15, 0)) is None
    assert world.spawn(PUPPET, (17, 15, 3)).find_cover((5, 15, 3))


def test_a_body_is_a_threat_only_as_it_is_remembered():
    world = lurker.World(yard(40, 30, (20, 14, 1, 2)))
    enemy, player = (
        world.spawn(PUPPET.replace(sight={"range": 0}), (20, 18)),
        world.add_target((35, 15)),
    )
    assert enemy.find_cover(player) is None
    world.alert((5, 15), target=player)
    assert enemy.find_cover(player).hide[0] > 21


def test_lengths_are_in_the_games_units():
    rows = ["." * 30] * 14 + ["." * 15 + "#" + "." * 14] * 2 + ["." * 30] * 14
    world = lurker.World(lurker.Level.from_grid(rows, cell=32, units_per_metre=32))
    enemy = world.spawn(PUPPET, (22 * 32, 15 * 32))
    assert enemy.find_cover((64, 15 * 32), within=4 * 32) is None
    assert enemy.find_cover((64, 15 * 32), within=7 * 32).hide[0] == pytest.approx(
        16.34 * 32, abs=4
    )


def test_it_moves_within_a_second_of_its_cover_being_turned_or_removed():
    world, enemy, player = hiding(yard(40, 30, (28, 20, 2, 2)), (22, 15), (8, 15))
    crate = world.add_obstacle(box(19, 14, 2, 2))
    world.run(3)
    assert shielded(world, player.position, enemy.position)
    for change in (lambda: player.warp((32, 13)), crate.remove):
        was = enemy.position
        change()
        world.run(1)
        assert math.dist(enemy.position, was) > 0.5
        world.run(4)
        assert shielded(world, player.position, enemy.position)


def test_it_does_not_dither_between_two_places_alike():
    world, enemy, player = hiding(
        yard(40, 31, (20, 11, 1, 2), (20, 18, 1, 2)), (22, 15.5), (5, 15.5)
    )
    world.run(0.3)
    first = enemy.cover
    for beat in range(60):
        player.position = (5, 15.5 + 0.3 * math.sin(beat))
        world.step(0.1)
        assert enemy.cover == first


def test_a_claim_and_a_crouch_end_with_the_action():
    world, enemy, _ = hiding(floor(), (18, 15, 0), (5, 15, 0))
    world.add_obstacle(block(15, 12, 0.5, 6), height=1.1)
    world.run(2)
    assert enemy.stance == "crouch"
    assert enemy.claimed == enemy.cover.hide
    enemy.brain_enabled = False
    world.run(0.1)
    assert (enemy.stance, enemy.cover, enemy.claimed) == ("stand", None, None)


@pytest.mark.parametrize("bad", [{"within": -1}, {"least": "far"}, {"threat": (1, 2, 3)}])
def test_bad_arguments_are_named(bad):
    enemy = lurker.World(yard(9, 9)).spawn(PUPPET, (4, 4))
    with pytest.raises(lurker.BadValueError, match=next(iter(bad))):
        enemy.find_cover(**{"threat": (1, 1)} | bad)
