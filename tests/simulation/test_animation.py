"""What an animator reads: activities, directions, the game's own slot and the batch readers."""

import itertools
import math

import numpy as np
import pytest
from stages import TICK, field, storeys, two_rooms, until, watcher

import lurker

PLAIN = lurker.Profile()


def spells(values):
    return [(value, len(list(run))) for value, run in itertools.groupby(values)]


def shown(world, enemy, seconds, frame=TICK):
    """The activities, in the order in which a game would show them."""
    seen = [enemy.activity]
    for _ in range(round(seconds / frame)):
        world.step(frame)
        assert world.activities[world.enemies.index(enemy)] == enemy.activity
        seen.append(enemy.activity)
    return [value for value, _ in spells(seen)]


@pytest.mark.parametrize("frame", [1 / 30, 1 / 60, 1 / 144])
@pytest.mark.parametrize(
    ("order", "way", "gait"),
    [({}, 4, "walk"), ({"run": True}, 10, "run"), ({"speed": 0.2}, 0.5, "walk")],
)
def test_a_trip_is_one_spell_of_its_gait(frame, order, way, gait):
    world = lurker.World(field())
    enemy = world.spawn(PLAIN, (10, 10))
    enemy.go_to((10 + way, 10), **order)
    assert shown(world, enemy, 4, frame) == ["idle", gait, "idle"]


def test_it_follows_a_change_of_pace_promptly():
    world = lurker.World(field())
    enemy = world.spawn(PLAIN, (10, 10))
    for run, before, after in (
        (False, "idle", "walk"),
        (True, "walk", "run"),
        (False, "run", "walk"),
    ):
        enemy.go_to((90, 10), run=run)
        assert shown(world, enemy, 0.6) == [before, after]
    enemy.stop()
    assert shown(world, enemy, 0.3) == ["walk", "idle"]


def test_a_rare_reading_is_right_at_once_and_so_is_a_reused_slot():
    world = lurker.World(field())
    enemy = world.spawn(PLAIN, (10, 10))
    assert enemy.activity == "idle"
    enemy.go_to((90, 10), run=True)
    world.run(1)
    assert enemy.activity == "run"
    world.despawn(enemy)
    assert (enemy.activity, world.activities) == ("dead", [])
    assert world.spawn(PLAIN, (10, 10)).activity == "idle"


def test_knockback_is_no_walk_and_stuns_and_deaths_show_at_once():
    world = lurker.World(field())
    enemy = world.spawn(PLAIN, (10, 10))
    enemy.push((8, 0))
    assert shown(world, enemy, 1) == ["idle"]
    enemy.stun(0.5)
    assert shown(world, enemy, 1) == ["stunned", "idle"]
    enemy.damage(1e6)
    assert (enemy.activity, world.activities) == ("dead", ["dead"])


def test_an_attack_winds_up_and_recovers_and_a_dash_shows():
    world = lurker.World(field())
    enemy = world.spawn(watcher(attack={"wind_up": 0.4, "recovery": 0.4}), (10, 10))
    world.add_target((11, 10), health=1000)
    until(world, enemy.attack, 1)
    assert shown(world, enemy, 1.5) == ["wind_up", "recover", "idle"]
    enemy.dash((0, 1), speed=10, distance=4)
    assert shown(world, enemy, 1.5) == ["dash", "idle"]


@pytest.mark.parametrize(
    ("kind", "activity"),
    [("jump", "jump"), ("ladder", "climb"), ("drop", "fall"), ("vault", "jump")],
)
def test_a_link_shows_by_its_kind(kind, activity):
    world = lurker.World(two_rooms())
    world.add_link((9, 9), (12, 9), kind=kind)
    enemy = world.spawn(PLAIN, (7, 9))
    enemy.go_to((14, 9))
    assert shown(world, enemy, 6) == ["idle", "walk", activity, "walk", "idle"]


def test_a_side_view_shows_jumps_falls_and_ladders():
    rows = ["." * 14] * 3 + ["..........H###", "..........H...", "..........H...", "####..########"]
    world = lurker.World(lurker.Level.from_grid(rows, side_view=True, ladders="H"))
    enemy = world.spawn(lurker.Profile(movement={"jump_height": 1.0}), (1, 6))
    enemy.go_to((13, 3), run=True)
    assert shown(world, enemy, 8) == ["idle", "run", "jump", "fall", "run", "climb", "run", "idle"]


def test_a_flier_flies_even_at_rest():
    world = lurker.World(field())
    bat = world.spawn(lurker.Profile(movement={"flies": True}), (10, 10))
    bat.go_to((12, 10))
    assert shown(world, bat, 3) == ["fly"]


def test_nothing_flickers_in_a_mob_that_squeezes_through_a_doorway():
    world = lurker.World(two_rooms())
    target = world.add_target((17, 8))
    mob = [world.spawn(PLAIN, (1 + n % 8, 1 + n // 8 * 1.6)) for n in range(40)]
    for enemy in mob:
        enemy.follow(target)
    frames = []
    for _ in range(900):
        world.step(TICK)
        frames.append([(each.activity, each.direction(4), each.direction(8)) for each in mob])
    for life in zip(*frames, strict=True):
        activities, *directions = map(spells, zip(*life, strict=True))
        assert min(length for _, length in activities[1:-1]) >= 15
        assert (len(activities) <= 12, activities[-1][0]) == (True, "idle")
        for rows in directions:
            for (before, _), (_, length), (after, _) in zip(rows, rows[1:], rows[2:], strict=False):
                assert before != after or length >= 15


@pytest.mark.parametrize("count", [4, 8])
def test_rows_count_from_x_towards_y(count):
    enemy = lurker.World(field()).spawn(PLAIN, (10, 10))
    for row in (*range(count), 0, count - 1, 0, 1, 0):
        enemy.facing = (math.cos(row * math.tau / count), math.sin(row * math.tau / count))
        assert enemy.direction(count) == row


def test_a_facing_that_wavers_on_a_border_keeps_its_row_and_a_turn_shows_every_row():
    world = lurker.World(field())
    enemy, rows = world.spawn(PLAIN, (10, 10)), []
    for frame in range(120):
        enemy.facing = (1, 1 + 0.2 * (-1) ** (frame // 20))
        world.step(TICK)
        rows.append(enemy.direction(4))
    assert set(rows) == {1}
    enemy.facing, rows = (1, 0), []
    enemy.spin(360)
    for _ in range(60):
        world.step(TICK)
        rows.append(enemy.direction(8))
    assert [row for row, _ in spells(rows)] == [*range(8), 0]


@pytest.mark.parametrize("count", [0, 5, "4", None, True])
def test_a_bad_count_is_named(count):
    with pytest.raises(lurker.BadValueError, match="4 or 8"):
        lurker.World(field()).spawn(PLAIN, (10, 10)).direction(count)


def test_user_data_is_the_games_alone(tmp_path):
    world = lurker.World(field())
    enemy = world.spawn(PLAIN, (10, 10))
    before = world.fingerprint()
    assert enemy.user_data is None
    enemy.user_data = sprite = object()
    assert world.fingerprint() == before
    world.save(tmp_path / "save")
    assert lurker.World.load(tmp_path / "save").enemies[0].user_data is None
    world.despawn(enemy)
    assert world.step(TICK)[-1].enemy.user_data is sprite


def y_up_floor():
    corners = [(0, 0, 0), (0, 0, 20), (20, 0, 20), (20, 0, 0)]
    return lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="y")


@pytest.mark.parametrize(
    ("level", "point"),
    [
        (lambda: lurker.Level.from_grid(["." * 20] * 20, cell=32), lambda a, b: (32 * a, 32 * b)),
        (storeys, lambda a, b: (a, b, 0)),
        (y_up_floor, lambda a, b: (a, 0, b)),
    ],
)
def test_batch_readers_agree_with_the_handles_and_change_nothing(level, point):
    read, unread = worlds = [lurker.World(level()) for _ in range(2)]
    size = read.level.dimensions
    assert read.facings.shape == read.velocities.shape == (0, size)
    assert (read.states, read.activities, len(read.ids)) == ([], [], 0)
    for world in worlds:
        world.add_target(point(9, 9))
        for n in range(5):
            world.spawn("guard", point(2 + n, 5), facing=point(0, 1))
        world.despawn(world.enemies[1])
        world.spawn("zombie", point(2, 9))
        world.enemies[0].damage(1e6)
    assert read.enemies[1].direction(4) == 1
    for _ in range(40):
        read.step(0.023), unread.step(0.023)
        enemies = read.enemies
        assert np.allclose(read.facings, [each.facing for each in enemies])
        assert np.allclose(read.velocities, [each.velocity for each in enemies])
        assert read.states == [each.state for each in enemies]
        assert read.activities == [each.activity for each in enemies]
        assert read.ids.tolist() == [each.id for each in enemies]
    assert read.velocities.any()
    assert read.fingerprint() == unread.fingerprint()
