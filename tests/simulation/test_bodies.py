"""Gaze, stance, dashes, speed factors and teams."""

import math

import pytest
from stages import blocks, box, field
from support import only

import lurker
from lurker.brains import RUNNING, action, condition, selector, sequence

SEER = lurker.Profile(sight={"range": 30, "angle": 60})


def degrees(vector):
    return math.degrees(math.atan2(vector[1], vector[0]))


def test_it_backs_away_with_its_eyes_on_a_body():
    world = lurker.World(field())
    player, enemy = world.add_target((55, 50)), world.spawn(SEER, (50, 50))
    world.run(0.3)
    enemy.look_at(player)
    enemy.go_to((44, 58), run=True)
    assert not only(world.run(4), lurker.Lost)
    assert enemy.facing == enemy.gaze == pytest.approx((11 / 185**0.5, -8 / 185**0.5))
    enemy.look_at(None)
    enemy.go_to((30, 58))
    assert only(world.run(2), lurker.Lost)


def test_it_looks_where_it_remembers_a_body_and_not_where_that_has_gone():
    world = lurker.World(field())
    player, enemy = world.add_target((55, 50)), world.spawn(SEER, (50, 50))
    world.run(0.3)
    enemy.look_at(player)
    player.warp((50, 40))
    world.run(2)
    assert enemy.gaze == pytest.approx((1, 0))


def test_the_head_turns_as_far_as_it_can_and_the_body_does_the_rest():
    world = lurker.World(field())
    enemy = world.spawn(SEER.replace(movement={"head_turn": 70, "turn_speed": 180}), (50, 50))
    player = world.add_target((50 + 5 * 0.5, 50 + 5 * 0.75**0.5))
    enemy.look_at(player.position)
    world.run(0.1)
    assert degrees(enemy.gaze) == pytest.approx(18)
    world.run(1)
    assert (degrees(enemy.facing), degrees(enemy.gaze)) == pytest.approx((0, 60))
    assert enemy.sees(player)
    assert degrees(enemy.view_polygon()[1] - enemy.position) == pytest.approx(30)
    enemy.look_at((50, 60))
    world.run(1)
    assert (degrees(enemy.facing), degrees(enemy.gaze)) == pytest.approx((20, 90))
    enemy.look_at(None)
    world.run(1)
    assert enemy.gaze == enemy.facing


def test_a_look_ends_with_the_action_that_gave_it():
    watch = action(lambda enemy: RUNNING, start=lambda enemy: enemy.look_at((50, 90)))
    walk = action(lambda enemy: RUNNING, start=lambda enemy: enemy.go_to((10, 50)))
    world = lurker.World(field())
    brain = selector(sequence(condition(lambda enemy: enemy.world.time < 1), watch), walk)
    enemy = world.spawn(SEER, (50, 50), brain=brain)
    world.run(0.9)
    assert enemy.gaze == pytest.approx((0, 1))
    world.run(2)
    assert enemy.gaze == pytest.approx((-1, 0))


def test_the_cone_has_a_height_and_tilts_with_the_gaze():
    world = lurker.World(blocks(((0, 0, -1), (30, 20, 0))))
    high, level = world.add_target((10, 10, 6)), world.add_target((12, 10, 0))
    enemy = world.spawn(SEER.replace(sight={"vertical_angle": 40}), (5, 10, 0))
    world.run(0.3)
    assert (enemy.visible, enemy.explain(high).in_height) == ([level], False)
    enemy.look_at((10, 10, 7))
    world.run(0.6)
    assert enemy.visible == [high]
    assert enemy.gaze[2] == pytest.approx(math.sin(math.atan2(7 - 1.62, 5)))


def test_a_crouch_lowers_the_eye_and_the_body():
    world = lurker.World(blocks(((0, 0, -1), (30, 20, 0)), ((7, 0, 0), (7.2, 20, 1.2))))
    player = world.add_target((15, 10, 0))
    enemy = world.spawn(SEER.replace(body={"crouch_height": 1}), (6, 10, 0))
    for stance, height in (("stand", 1.8), ("crouch", 1), ("stand", 1.8)):
        enemy.stance = stance
        enemy.profile = enemy.profile.replace(name=stance)
        world.run(0.3)
        assert (enemy.height, enemy.eye[2]) == pytest.approx((height, 0.9 * height))
        assert enemy.sees(player) == (stance == "stand")
        assert bool(world.raycast((9, 10, 1.4), (3, 10, 1.4))) == (stance == "stand")
    with pytest.raises(lurker.BadValueError, match="'stand' or 'crouch'"):
        enemy.stance = "prone"


@pytest.mark.parametrize("speed", [8, 300])
@pytest.mark.parametrize("what", ["wall", "door", "friend", "player", "nothing"])
def test_a_dash_bumps_once_and_crosses_nothing(what, speed):
    walls = [box(55.3, 40, 55.32, 60)] if what == "wall" else []
    world, body = lurker.World(lurker.Level.from_polygons(box(0, 0, 99, 99), walls)), None
    if what == "door":
        world.add_door(box(55.3, 40, 55.32, 60))
    elif what in ("friend", "player"):
        body = world.add_target((55.6, 50)) if what == "player" else world.spawn(SEER, (55.6, 50))
    enemy = world.spawn(SEER, (50, 50))
    enemy.dash((3, 0), speed=speed, distance=9)
    assert enemy.move_status == "moving"
    bumps = only(world.run(2), lurker.Bumped)
    assert enemy.position == pytest.approx((59 if what == "nothing" else 55, 50), abs=0.02)
    assert enemy.move_status == ("arrived" if what == "nothing" else "blocked")
    expected = [] if what == "nothing" else [(body, pytest.approx((-1, 0), abs=1e-3))]
    assert [(each.body, each.normal) for each in bumps] == expected


def test_a_dash_at_a_slant_stops_at_the_wall_and_does_not_slide():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 20, 10)))
    enemy = world.spawn(SEER, (2, 5))
    enemy.dash((2, 1), speed=10, distance=15)
    (bump,) = only(world.run(2), lurker.Bumped)
    assert (*enemy.position, *bump.normal) == pytest.approx((11.4, 9.7, 0, -1), abs=0.01)


@pytest.mark.parametrize("accident", ["stun", "death", "order", "stop"])
def test_a_dash_that_is_cut_short_leaves_nothing_behind(accident):
    world = lurker.World(field())
    enemy = world.spawn(SEER, (50, 50))
    enemy.dash((1, 0), speed=10, distance=20)
    world.run(0.5)
    {
        "stun": lambda: enemy.stun(0.5),
        "death": lambda: enemy.damage(999),
        "order": lambda: enemy.go_to((55, 50)),
        "stop": enemy.stop,
    }[accident]()
    assert not only(world.run(2), lurker.Bumped)
    assert enemy.position == pytest.approx((55, 50), abs=0.2)


def test_a_speed_factor_changes_the_present_order_and_later_ones(tmp_path):
    world = lurker.World(field())
    enemy = world.spawn(SEER, (5, 50))
    enemy.go_to((95, 50), run=True)
    for factor in (0.5, 0, 2, 1, 0.25):
        enemy.speed_factor = factor
        world.run(1)
        assert enemy.velocity[0] == pytest.approx(4 * factor)
    world.save(tmp_path / "save")
    (enemy,) = (world := lurker.World.load(tmp_path / "save")).enemies
    enemy.go_to((95, 50))
    world.run(1)
    assert (enemy.speed_factor, enemy.velocity[0]) == pytest.approx((0.25, 1.5 / 4))


def test_a_charmed_enemy_turns_on_its_old_team():
    world = lurker.World(field())
    world.add_target((58, 50))
    charmed, other = world.spawn("guard", (50, 50)), world.spawn("guard", (53, 51))
    world.run(0.3)
    charmed.team = "player"
    hits = only(world.run(6), lurker.Hit)
    assert {each.victim for each in hits if each.attacker is charmed} == {other}


@pytest.mark.parametrize("side_view", [False, True])
@pytest.mark.parametrize(("distance", "ends_at"), [(3.5, 8.5), (20, 14.4)])
def test_a_dash_does_not_slide_on_past_its_end(side_view, distance, ends_at):
    rows = ["." * 30] * 6 + ["#" * 30]
    world = lurker.World(lurker.Level.from_grid(rows, side_view=side_view))
    y = 6 if side_view else 3
    world.add_target((15, y))
    enemy = world.spawn(lurker.Profile(), (5, y))
    enemy.dash((1, 0), speed=14, distance=distance)
    world.run(2)
    assert enemy.position == pytest.approx((ends_at, y), abs=0.02)


def test_a_flier_does_not_drift_on_past_the_end_of_its_dash():
    world = lurker.World(blocks(((0, 0, -1), (30, 8, 0)), ((0, 0, 6), (30, 8, 7))))
    enemy = world.spawn(lurker.Profile(movement={"flies": True}), (5, 4, 2))
    x, y, z = enemy.position
    enemy.dash((1, 0, 0), speed=14, distance=3.5)
    world.run(2)
    assert enemy.position == pytest.approx((x + 3.5, y, z), abs=0.02)
