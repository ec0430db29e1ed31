"""Attacks, projectiles, dashes and light in a side view."""

import pytest

import lurker
from lurker import Level, Profile, World

OPEN = [*["." * 30] * 10, "#" * 30]
both_ways = pytest.mark.parametrize("y_up", [True, False])


def field(rows, y_up=True):
    """A world, the height of its floor, and which way is up."""
    world = World(Level.from_grid(rows, side_view=True, y_up=y_up), seed=2)
    return (world, 1, 1) if y_up else (world, len(rows) - 1, -1)


def of_kind(events, kind):
    return [each for each in events if isinstance(each, kind)]


@both_ways
def test_an_archer_backs_away_with_its_eyes_on_the_player_and_hits(y_up):
    world, floor, _ = field(OPEN, y_up)
    player = world.add_target((10, floor), health=1000)
    archer, events = world.spawn("archer", (13, floor), facing=(-1, 0)), []
    for _ in range(480):
        events += world.step(1 / 60)
        assert archer.facing == pytest.approx((-1, 0))
    assert 6 <= archer.position[0] - player.position[0] <= 12
    assert len(of_kind(events, lurker.Hit)) >= 3


def test_an_archer_shoots_down_from_a_ledge():
    world, *_ = field([*OPEN[:6], "####" + "." * 26, *OPEN[7:]])
    archer = world.spawn("archer", (3, 5))
    world.add_target((12, 1), health=1000)
    assert of_kind(world.run(4), lurker.Hit)
    assert archer.position[1] == 5


@both_ways
def test_a_lob_rises_and_comes_down_on_the_player(y_up):
    world, floor, up = field(OPEN, y_up)
    attack = {"reach": 15, "projectile_speed": 14, "projectile_gravity": 15}
    world.spawn(Profile.preset("guard").replace(attack=attack), (3, floor))
    world.add_target((13, floor), health=1000)
    heights, events = [], []
    for _ in range(180):
        events += world.step(1 / 60)
        heights += [(y - floor) * up for _, y in world.projectiles.positions]
    # To carry 10 m it leaves at 25 degrees, and so rises 1.16 m above the chest.
    assert max(heights) - heights[0] == pytest.approx(1.16, abs=0.05)
    assert of_kind(events, lurker.Hit)


def test_a_shot_ends_at_the_ground_and_one_that_leaves_the_level_does_not_fly_for_ever():
    world, *_ = field([*OPEN[:-1], "#" * 10 + "." * 20])
    world.shoot((5, 5), (0, -20), damage=1)
    world.shoot((20, 5), (0, -20), damage=1)
    world.shoot((20, 5), (0, 20), damage=1)
    world.run(0.5)
    assert len(world.projectiles.ids) <= 2
    world.run(30)
    assert len(world.projectiles.ids) == 0


@pytest.mark.parametrize(
    ("last_rows", "end"), [(["......#.", "########"], 5.7), (["........", "######.."], 6.3)]
)
def test_a_dash_ends_at_a_wall_or_a_ledge(last_rows, end):
    world, *_ = field(["........", "........", *last_rows])
    enemy = world.spawn(Profile.preset("jumper").replace(brain=None), (1, 1))
    enemy.dash((1, 0), speed=12, distance=10)
    (bump,) = of_kind(world.run(2), lurker.Bumped)
    assert bump.normal == pytest.approx((-1, 0))
    assert enemy.position == pytest.approx((end, 1), abs=0.01)


@pytest.mark.parametrize("preset", ["charger", "boss"])
def test_the_fighting_presets_work_there(preset):
    world, *_ = field(OPEN)
    world.spawn(preset, (5, 1), target=world.add_target((13, 1), health=1e4))
    assert of_kind(world.run(8), lurker.Hit)


def test_a_stunned_jumper_falls_on_and_then_goes_on():
    world, *_ = field([*OPEN[:8], "....----" + "." * 22, *OPEN[9:]])
    enemy = world.spawn(Profile.preset("jumper").replace(brain=None), (1, 1))
    enemy.go_to((6, 3), run=True)
    while not enemy.airborne:
        world.step(1 / 60)
    enemy.stun(2)
    world.run(1.5)
    assert not enemy.airborne
    assert enemy.velocity == (0, 0)
    world.run(4)
    assert enemy.position == pytest.approx((6, 3), abs=0.02)


@both_ways
def test_a_floor_casts_a_shadow(y_up):
    world, floor, up = field([*OPEN[:6], "#" * 15 + "." * 15, *OPEN[7:]], y_up)
    world.ambient_light = 0
    world.add_light((8, floor + 7 * up), 12)
    assert world.light_at((8, floor + 5 * up)) > 0.3
    assert world.light_at((8, floor + up)) == 0
