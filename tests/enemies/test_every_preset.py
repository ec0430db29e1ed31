import math

import pytest
from encounters import DEN, film, stage, states, until_state, walk_to, walled
from stages import built_of, cuboid
from support import cli, only

import lurker
from lurker import enemies
from lurker.brains import RUNNING, action, condition, selector, sequence, state

PRESETS = ["guard", "guard_tree", "roamer", "zombie", "scout", "chaser", "mother"]
STATES = {"idle", "wander", "patrol", "investigate", "chase", "attack", "search", "return"}
every = pytest.mark.parametrize("preset", PRESETS)


@every
def test_it_does_not_cheat(preset):
    def trace(side):
        world, enemy = stage(preset, (20, 30), level=walled(), route=[(20, 30), (20, 25)])
        player = world.add_target((24, 30), footsteps=False)
        world.run(0.3)
        assert enemy.sees(player)
        player.warp((32, 30))
        frames = []
        for step in range(200):
            player.position = (32, 30 + side * step / 40)
            frames += film(world, enemy, 0.05)
            assert step < 5 or not enemy.sees(player)
        return frames

    assert trace(-1) == trace(1)


@every
def test_it_uses_the_shared_names_for_states_and_leaves_a_dead_target_alone(preset):
    world, enemy = stage(preset, route=[(60, 60), (65, 60)])
    player = world.add_target((64, 60))
    events = world.run(3) + walk_to(world, player, (90, 60), 9) + world.run(3)
    player.alive = False
    events += world.run(1)
    assert "chase" in states(events)
    assert set(states(events)) <= STATES
    assert enemy.state in {"idle", "wander", "patrol", "return"}


@every
def test_it_sleeps_while_nothing_happens(preset):
    world, _ = stage(preset, route=[(60, 60), (80, 60)])
    world.add_target(DEN)
    world.run(60)
    assert world.stats.thinks < 40


@pytest.mark.parametrize("preset", ["guard", "guard_tree", "roamer", "zombie", "chaser"])
def test_it_sleeps_through_a_chase(preset):
    world, enemy = stage(preset, (10, 60))
    enemy.profile = enemy.profile.replace(movement={"run_speed": 1})
    world.add_target((21, 60))
    until_state(world, enemy, "chase", 1)
    world.run(5)
    assert (enemy.state, world.stats.thinks) == ("chase", 0)


@every
def test_it_behaves_alike_in_pixels_and_in_metres(preset):
    def story(scale):
        level = lurker.Level.from_grid(["." * 40] * 40, cell=scale)
        route = [(20 * scale, 20 * scale), (26 * scale, 20 * scale)]
        world, enemy = stage(preset, route[0], level=level, route=route)
        player = world.add_target((25 * scale, 20 * scale))
        events = world.run(1)
        world.despawn(player)
        world.noise((12 * scale, 12 * scale), 30 * scale)
        events += world.run(40)
        return states(events), [at / scale for at in enemy.position]

    (seen, end), (seen_in_pixels, end_in_pixels) = story(1), story(32)
    assert seen == seen_in_pixels
    assert end == pytest.approx(end_in_pixels, abs=1e-6)


@every
def test_its_brain_and_profile_are_public(preset, tmp_path):
    profile = lurker.Profile.preset(preset)
    assert (profile.name, profile.brain) == (preset, preset)
    assert profile.body.radius <= 0.3 or not profile.movement.navmesh
    world, enemy = stage(preset)
    assert enemy.brain_text() == str(getattr(enemies, preset))
    world.run(0.1)
    assert enemy.brain_text().startswith("* ")


def test_the_command_shows_a_brain():
    assert cli("brain", "guard").stdout == f"{enemies.guard}\n"
    assert cli("brain", "scout", "--mermaid").stdout == f"{enemies.scout.mermaid()}\n"
    assert "Did you mean 'zombie'?" in cli("brain", "zombi").stderr


def test_the_command_shows_a_brain_of_your_own(tmp_path):
    (tmp_path / "sitter.toml").write_text('brain = "sitter"')
    (tmp_path / "ai.py").write_text("from lurker.enemies import idle\nBRAINS = {'sitter': idle}")
    asked = ("brain", str(tmp_path / "sitter.toml"))
    assert "--brains FILE.py:NAME" in cli(*asked).stderr
    assert cli(*asked, "--brains", f"{tmp_path / 'ai.py'}:BRAINS").stdout == "idle\n"


def test_a_halted_action_stops_moving_and_its_halt_cannot_undo_its_rival():
    def going(goal):
        hooks = {"start": lambda enemy: enemy.go_to(goal), "halt": lambda enemy: enemy.stop()}
        return action(lambda enemy: RUNNING, **hooks)

    def told(word):
        return condition(lambda enemy: enemy.blackboard.get("told") == word)

    west = action(lambda enemy: RUNNING, start=lambda enemy: enemy.go_to((10, 60)))
    brain = selector(
        sequence(told("wait"), state("idle")), sequence(told("west"), west), going((110, 60))
    )
    world, enemy = stage(lurker.Profile(), brain=brain)
    for word, velocity in (("east", 1.5), ("west", -1.5), ("wait", 0)):
        enemy.blackboard["told"] = word
        world.run(2)
        assert enemy.velocity == pytest.approx((velocity, 0), abs=0.01)


def test_target_near_ignores_walls_and_facing():
    brain = selector(sequence(enemies.target_near(5), state("uneasy")), state("idle"))
    world, enemy = stage("guard", (28, 30), level=walled(), brain=brain)
    player = world.add_target((33.5, 30))
    assert states(world.run(1)) == []
    player.warp((32.5, 30))
    assert states(world.run(0.3)) == ["uneasy"]
    assert enemy.last_known is None


def test_an_archer_keeps_its_distance():
    archer = lurker.Profile.preset("guard").replace(attack={"ranged": True, "reach": 8})
    world, enemy = stage(archer)
    player = world.add_target((71, 60))
    assert len(only(world.run(6), lurker.Hit)) >= 5
    assert math.dist(enemy.position, player.position) > 6


def test_an_archer_comes_round_a_wall_that_it_can_see_over_but_not_shoot_over():
    level = built_of(cuboid((0, 0, -0.2), (20, 12, 0)), cuboid((5, 5, 0), (5.2, 7, 1.4)))
    archer = lurker.Profile.preset("zombie").replace(attack={"ranged": True, "reach": 12})
    world, enemy = stage(archer, (4, 6, 0), level=level, facing=(1, 0, 0))
    world.add_target((10, 6, 0))
    world.run(0.25)
    assert (enemy.state, enemy.in_reach) == ("chase", False)
    assert only(world.run(3), lurker.Hit)


def test_a_new_speed_takes_effect_in_the_middle_of_a_leg():
    world, guard = stage("guard", route=[(110, 60)])
    world.run(3)
    guard.profile = guard.profile.replace(movement={"walk_speed": 3})
    world.run(1)
    assert guard.velocity == pytest.approx((3, 0), abs=0.01)


@every
def test_times_and_distances_of_zero_neither_hang_it_nor_put_it_to_sleep(preset):
    hasty = lurker.Profile.preset(preset).replace(
        idle={"first": 0, "duration": 0},
        wander={"distance": 0, "duration": 0},
        patrol={"pause": 0},
        search={"duration": 0, "radius": 0},
        attack={"wind_up": 0, "cooldown": 0},
    )
    world, enemy = stage(hasty, route=[(60, 60), (64, 60)])
    player = world.add_target((63, 60), footsteps=False)
    events = world.run(2)
    player.warp(DEN)
    events += world.run(5)
    assert "chase" in states(events)
    assert set(states(events)) <= STATES
    assert enemy.state in {"idle", "wander", "patrol"}


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "mother"])
def test_an_ordinary_body_fits_a_winding_corridor_one_tile_wide(preset):
    assert lurker.Profile.preset(preset).body.radius <= 0.3
    level = lurker.Level.from_grid([".....", "####.", ".....", ".####", "....."], cell=16)
    world, enemy = stage(preset, (8, 8), level=level)
    world.alert((72, 72))
    until_state(world, enemy, "search", 10)
    assert math.dist(enemy.position, (72, 72)) < 16


@pytest.mark.parametrize(
    ("preset", "keeps"), [("guard", False), ("roamer", False), ("scout", True)]
)
def test_only_the_scout_sees_all_round_once_it_has_a_target(preset, keeps):
    world, enemy = stage(preset)
    enemy.brain_enabled = False
    player = world.add_target((65, 60))
    world.run(0.25)
    assert enemy.sees(player)
    player.warp((55, 60))
    world.run(0.25)
    assert enemy.sees(player) == keeps
