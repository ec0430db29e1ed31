"""``lurker play``, and whole games by the bots."""

import sys

import pytest
from support import cli, python

import lurker.debug
from tripod_attack._headless import play
from tripod_attack._options import Options


def outcome(bot, seed):
    return play(Options(bot=bot, seed=seed), lambda _: None).state.outcome


def test_the_reckless_bot_mostly_dies():
    assert [outcome("reckless", seed) for seed in range(5)].count("died") >= 4


def test_the_careful_bot_mostly_wins():
    """The best of five. benchmarks/bench_game.py plays twenty."""
    outcomes = []
    while outcomes.count("won") < 3 and len(outcomes) < 5:
        outcomes.append(outcome("careful", len(outcomes)))
    assert outcomes.count("won") == 3, outcomes


def test_a_headless_game_repeats_and_its_recording_replays(tmp_path):
    arguments = ("play", "--headless", "--bot", "reckless", "--seed", 7)
    first, second = cli(*arguments), cli(*arguments, "--record", tmp_path / "game.rec")
    assert first.stdout.splitlines()[-1].startswith("died ")
    assert first.stdout == second.stdout
    assert lurker.debug.replay(tmp_path / "game.rec").matched


def test_headless_needs_no_panda3d_and_a_window_says_how_to_get_it():
    code = "import sys; sys.modules['panda3d'] = None; from lurker.apps._cli import main; main()"
    headless = python("-c", code, "play", "--headless", "--seconds", 2)
    assert headless.stdout.splitlines()[-1].startswith("timeout ")
    windowed = python("-c", code, "play")
    assert windowed.returncode == 1
    assert "pip install panda3d" in windowed.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_gives_one_clear_message():
    pytest.importorskip("panda3d")
    done = cli("play", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}, timeout=60)
    assert done.returncode == 1
    assert done.stderr.startswith("error: Tripod Attack could not open a window")
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("--size", "big"), "640x360"),
        (("--size", "0x0"), "640x360"),
        (("--seconds", "nan"), "above 0"),
        (("--bot", "clever"), "careful"),
        (("--record", "no/such/folder/game.rec"), "does not exist"),
    ],
)
def test_bad_options_are_refused(arguments, said):
    done = cli("play", "--headless", *arguments)
    assert done.returncode != 0
    assert said in done.stderr
    assert "Traceback" not in done.stderr
