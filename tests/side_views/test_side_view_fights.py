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
    attack = {"reach": 13, "projectile_speed": 14, "projectile_gravity": 15}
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


# A tower reaches the top edge of the level, with steps up to it.
TOWER = ["......###.....", "....#####.....", "..#######.....", "##############"]


def tower(y_up):
    """A world, and the point at a height above the bottom of its level."""
    world, *_ = field(TOWER, y_up)
    return world, lambda x, up: (x, up if y_up else len(TOWER) - up)


@both_ways
@pytest.mark.parametrize("preset", ["jumper", "archer", "drone"])
def test_a_player_on_the_top_edge_of_the_level_is_seen_and_hit(preset, y_up):
    world, at = tower(y_up)
    player = world.add_target(at(6.2, 4), health=1000)
    world.spawn(preset, at(0.5, 1), facing=(1, 0), target=player)
    assert of_kind(world.run(10), lurker.Hit)


@both_ways
@pytest.mark.parametrize("dug", [False, True])
def test_rays_sound_and_fliers_go_over_the_top_edge(dug, y_up):
    world, at = tower(y_up)
    bat = world.spawn(Profile(body={"height": 0.5}, movement={"flies": True}), at(1, 2))
    if dug:
        world.set_cells([(8, 0)], solid=False)
    assert world.line_of_sight(at(1, 3), at(12, 7))
    assert not world.line_of_sight(at(1, 2), at(12, 5))
    assert world.raycast(at(7, 9), at(7, 0)).point == pytest.approx(at(7, 4))
    listener = world.spawn(Profile(), at(10, 1))
    assert not of_kind(world.run(0.1), lurker.Heard)
    world.noise(at(5, 3), 20)
    assert listener in [event.enemy for event in of_kind(world.run(0.2), lurker.Heard)]
    bat.go_to(at(12, 2))
    world.run(15)
    assert bat.position == pytest.approx(at(12, 2), abs=0.1)
    heights = [at(*bat.random_point(6))[1] for _ in range(30)]
    assert max(heights) < 4


@both_ways
def test_a_player_too_tall_for_a_tunnel_is_seen_and_hit_in_it(y_up, tmp_path):
    world, floor, _ = field(
        ["." * 12, "......" + "#" * 6, "......" + "#" * 6, "." * 12, "#" * 12], y_up
    )
    player = world.add_target((9, floor), health=1000)
    world.spawn(Profile.preset("jumper").replace(body={"height": 0.8}), (4, floor), facing=(1, 0))
    assert of_kind(world.run(4), lurker.Hit)
    world.save(tmp_path / "tunnel.lurker")
    for each in (world, World.load(tmp_path / "tunnel.lurker")):
        assert each.targets[0].height == player.height == 1.8
        each.targets[0].position = (2, floor)
        each.step(1 / 60)
        head = floor + (1.6 if y_up else -1.6)
        assert each.raycast((0.5, head), (3, head)).body == each.targets[0]
