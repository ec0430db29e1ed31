import math
import re

import pytest
from support import cli, python

import lurker
from lurker.apps._cli import main
from lurker.apps._demo import _maps
from lurker.apps._demo._game import Controls, Game, Setting
from lurker.apps._demo._scenes import MIXED, SCENES


def played(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["demo", "--headless", *map(str, arguments)])
    out, err = capsys.readouterr()
    return out if stop.value.code == 0 else err


def own(scene):
    return Setting(getattr(_maps, SCENES[scene].map)(), SCENES[scene], 0)


@pytest.mark.parametrize("scene", SCENES)
def test_every_scene_has_a_way_to_its_goal_and_a_quiet_start(scene):
    game = Game(own(scene))
    assert game.goal == pytest.approx(game.level.marker("goal").position)
    assert not any(isinstance(event, lurker.Spotted) for event in game.world.run(3))


@pytest.mark.parametrize("scene", [name for name in SCENES if not SCENES[name].fights])
def test_the_bot_is_seen_and_lost_in_every_scene(capsys, scene):
    out = played(capsys, "--scene", scene, "--seconds", 45)
    assert "spotted the player" in out
    assert "lost the player" in out
    assert ("chaser" in out) == (scene == "tripod")


def test_the_bot_fights_all_four_kinds_in_the_arena_and_wins(capsys):
    out = played(capsys, "--scene", "arena", "--seconds", 120)
    assert all(f"killed {kind}" in out for kind in ("archer", "charger", "boss"))
    assert re.search(r"companion \d+ hit", out)
    assert "no enemy is left" in out


def test_the_squad_calls_out_as_it_fights_the_bot(capsys):
    out = played(capsys, "--scene", "squad", "--seconds", 25)
    assert all(
        words in out for words in (": contact", ": taking cover", "-> follow", "hit the player")
    )


def test_the_arenas_gun_hurts_foes_at_its_own_pace_and_spares_the_companion():
    game = Game(own("arena"))
    friend, foe = game.world.enemies[-1], game.fight.foes[-1]
    foe.warp((3.5, 12))
    foe.stun(9)
    friend.warp((3.5, 6))
    friend.stun(9)
    for _ in range(60):
        game.step(1 / 60, Controls((0, 0), shoot_at=foe.position))
    assert (foe.max_health - foe.health, friend.health) == (30, friend.max_health)


def test_a_tiled_map_is_cast_from_its_own_markers(capsys, data):
    file = data / "tiled" / "kidscancode" / "level1.tmx"
    out = played(capsys, file, "--seconds", 60)
    x, y = lurker.load_level(file).marker("player").position
    assert f"from markers: 30 zombie.\nThe player starts at ({x:.1f}, {y:.1f})" in out
    assert re.search(r"After 60 s: sightings [1-9]\d*, chases [1-9]\d*, losses [1-9]", out)


def test_a_mesh_gets_a_mixture_of_presets(capsys, data):
    out = played(capsys, data / "meshes" / "dungeon.obj", "--seconds", 30)
    assert all(kind in out.splitlines()[0] for kind in MIXED.kinds)
    assert "spotted the player" in out


def test_even_a_vast_level_has_someone_to_meet(capsys, data):
    assert "spotted the player" in played(capsys, data / "grids" / "AR0500SR.map", "--seconds", 30)


def test_the_seed_settles_the_game(capsys):
    games = [played(capsys, "--enemies", 9, "--seconds", 8, "--seed", n) for n in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@pytest.mark.parametrize("scene", [*SCENES.values(), MIXED])
@pytest.mark.filterwarnings("ignore::lurker.LurkerWarning")
def test_a_cramped_level_with_a_marker_in_a_wall_still_plays(scene):
    buried = lurker.Marker(name="enemy", position=(6.5, 0.5))
    game = Game(Setting(lurker.Level.from_grid(["...#######"] * 3, markers=[buried]), scene, 0))
    assert game.world.enemies[0].position[0] < 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--scene", "gaurds"], "Did you mean 'guards'"),
        (["nowhere.tmx"], "nowhere.tmx"),
        (["--seconds", "nan"], "--seconds"),
        (["--walls", "Solid"], "name one"),
    ],
)
def test_bad_input_gets_one_message(capsys, arguments, words):
    (line,) = played(capsys, *arguments).splitlines()
    assert line.startswith("error: ")
    assert words in line


def test_with_no_display_a_bot_plays_and_a_line_says_why():
    result = cli("demo", "--seconds", 1, env={"SDL_VIDEODRIVER": "dummy"})
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("There is no display (SDL_VIDEODRIVER is dummy)")
    assert "After 1 s" in result.stdout


def test_headless_needs_no_pygame():
    code = "import sys; sys.modules['pygame'] = None; from lurker.apps._cli import main; main()"
    assert "After 1 s" in python("-c", code, "demo", "--headless", "--seconds", 1).stdout


def test_the_window_plays_pauses_ends_and_restarts():
    pygame = pytest.importorskip("pygame")
    from lurker.apps._demo._window import Window

    pygame.init()
    window = Window(pygame.display.set_mode((800, 500)), Game(own("guards")))

    def press(*keys, frames=1):
        for key in keys:
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
        for _ in range(frames):
            window.frame(0.05)

    start = window.game.player.position
    press("b", "tab", "1", "m", frames=20)
    assert math.dist(window.game.player.position, start) > 2
    assert "navmesh" in window.layers
    press("p", frames=5)
    assert window.game.world.time == pytest.approx(1)
    window.game.player.warp(window.game.goal)
    press("p")
    assert window.game.outcome == "escaped"
    press("r")
    assert (window.game.outcome, window.game.player.position) == (None, start)
    press("escape")
    assert not window.open
    pygame.quit()


@pytest.mark.parametrize("command", [[], ["demo"], ["view"], ["audit"]], ids=str)
def test_help_shows_no_value_beside_a_plain_flag(capsys, command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    shown = capsys.readouterr().out
    assert "Show this message" in shown
    assert "bool" not in shown.lower()
