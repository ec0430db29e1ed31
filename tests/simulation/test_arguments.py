"""The names and the forms in which games pass things."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from stages import box, field

import lurker
from lurker.enemies import guard


def test_arguments_can_be_passed_by_name():
    world = lurker.World(level=field(), seed=1)
    player = world.add_target(at=(5, 5), footsteps=np.True_)
    enemy = world.spawn(profile="guard", at=(9, 9))
    player.warp(p=(6, 6))
    enemy.warp(p=(8, 8))
    enemy.go_to(p=(20, 20))
    assert enemy.destination == (20, 20)
    enemy.follow(target=player)
    assert enemy.destination == (6, 6)
    world.despawn(enemy_or_target=enemy)
    assert not world.enemies
    nav = field().navmesh(profile="guard")
    assert nav.contains(p=nav.nearest(p=(-1, -1)))


@pytest.mark.parametrize(
    "form", [str, lambda name: iter([name]), lambda name: {name: 1}.keys(), lurker.Profile.preset]
)
def test_released_by_takes_names_or_profiles_in_any_collection(form):
    world = lurker.World(field())
    pool = world.add_pool("chaser", size=5, home=(90, 90), released_by=form("mother"))
    world.spawn("mother", (10, 10))
    world.add_target((20, 10))
    world.run(1)
    assert pool.waiting == 2


def test_what_holds_handles_can_be_copied_but_a_world_cannot():
    world = lurker.World(field())
    enemy = world.spawn("guard", (5, 5))
    handles = [enemy, world.add_door(box(8, 8, 9, 9)), world.add_pool("chaser", size=1, home=enemy)]
    assert copy.deepcopy(handles) == [copy.copy(each) for each in handles] == handles
    assert dataclasses.asdict(world.step(0)[0]) == {"time": 0, "enemy": enemy, "position": (5, 5)}
    for copier in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(lurker.LurkerError, match=r"world\.save"):
            copier(world)


def test_an_engines_vector_is_saved_as_a_point(tmp_path):
    pygame = pytest.importorskip("pygame")
    world = lurker.World(field())
    world.spawn("guard", (5, 5)).blackboard["post"] = pygame.Vector2(1, 2)
    with pytest.warns(lurker.LurkerWarning, match="Vector2, which will be a plain tuple"):
        world.save(tmp_path / "game")
    twin = lurker.World.load(tmp_path / "game")
    assert twin.enemies[0].blackboard == {"post": (1, 2)}
    assert twin.fingerprint() == world.fingerprint()


def test_a_presets_brain_given_as_a_node_need_not_be_handed_over(tmp_path):
    world = lurker.World(field())
    world.spawn(lurker.Profile(), (5, 5), brain=guard)
    world.save(tmp_path / "game")
    assert lurker.World.load(tmp_path / "game").fingerprint() == world.fingerprint()


def test_a_misspelt_brain_is_traced_to_its_file(tmp_path):
    (tmp_path / "captain.toml").write_text('brain = "gaurd"')
    profile, world = lurker.Profile.load(tmp_path / "captain.toml"), lurker.World(field())
    enemy = world.spawn("guard", (5, 5))
    for use in (
        lambda: world.spawn(profile, (9, 9)),
        lambda: world.add_pool(profile, size=1, home=enemy),
        lambda: setattr(enemy, "profile", profile),
    ):
        with pytest.raises(lurker.BadValueError, match=r"captain\.toml: .*Did you mean 'guard'"):
            use()


def test_a_suggestion_ignores_letter_case():
    world = lurker.World(field(), brains={"BOSS": guard, "Scout": guard})
    with pytest.raises(lurker.BadValueError, match="Did you mean 'BOSS'"):
        world.spawn("guard", (5, 5), brain="boss")
    assert world.spawn("boss", (5, 5)).brain_text() != world.spawn("guard", (9, 5)).brain_text()
    assert "report" in world.spawn("guard", (5, 9), brain="scout").brain_text()


def test_an_attacks_name_in_place_of_its_target_says_where_it_goes():
    boss = lurker.World(field()).spawn("boss", (5, 5))
    for call in (boss.attack, boss.can_attack):
        with pytest.raises(lurker.BadValueError, match="give name='slam'"):
            call("slam")


def test_a_function_in_place_of_a_brain_is_named():
    with pytest.raises(lurker.BadValueError, match=r"the function keep_range\. Call it"):
        lurker.World(field()).spawn("guard", (5, 5), brain=lurker.enemies.keep_range)


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: lurker.Profile(attacks={"bite": {"range": 5}}), "Did you mean 'reach'"),
        (lambda: lurker.tactics.Query(lurker.tactics.ring), r"Call it, as ring\("),
        (lambda: lurker.brains.goal("win", {"dead": True}), "Combine conditions with"),
        (lambda: lurker.World(field()).add_director(waves=[{"zombie": 5}]), r"\] \* 3"),
    ],
)
def test_a_habit_from_other_tools_is_told_what_to_write(call, says):
    with pytest.raises(lurker.BadValueError, match=says):
        call()


def test_a_jump_given_in_pixels_is_warned_of():
    level = lurker.Level.from_grid(["." * 20] * 6 + ["#" * 20], cell=32, side_view=True)
    with pytest.warns(lurker.LurkerWarning, match="jump of 96 m.*Profiles are in metres"):
        lurker.World(level).prepare(lurker.Profile(movement={"jump_height": 96, "gravity": 1800}))
