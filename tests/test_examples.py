"""Each example is played with scripted keys."""

import json

import pytest
from PIL import Image
from support import ROOT, python

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
SHOOTER = ROOT / "examples" / "pygame_shooter.py"
WAIT = [[[], 180]]
WALK_INTO_VIEW = [[["tab"], 1], [["d"], 105], [[], 560]]
JUMP_INTO_VIEW = [[["tab"], 1], [["d"], 35], [["d", "space"], 36], [[], 420]]


def play(example, script, folder, request):
    engine = example.stem.partition("_")[0]
    env = {} if engine == "pygame" else request.getfixturevalue("opengl")
    player = ROOT / "tests" / "example_player.py"
    result = python(player, example, json.dumps(script), folder, env=env, cwd=folder)
    assert result.returncode == 0, result.stderr
    return json.loads((folder / "events.json").read_text())


@pytest.mark.parametrize(
    "example", [each for each in EXAMPLES if each != SHOOTER], ids=lambda example: example.stem
)
def test_an_enemy_reacts_to_the_player_and_only_then(example, tmp_path, request):
    script = JUMP_INTO_VIEW if example.stem.endswith("platformer") else WALK_INTO_VIEW
    events = play(example, WAIT + script, tmp_path, request)
    first = {name: time for time, name in reversed(events)}
    assert first["patrol"] < 3 < first["Spotted"] <= first["chase"] < first["Hit"]
    assert len(Image.open(tmp_path / "screen.png").getcolors(1 << 24)) > 100


def test_the_shooters_first_wave_comes_for_the_player_and_can_be_shot(tmp_path, request):
    events = play(SHOOTER, [[["space"], 700], [["tab"], 1]], tmp_path, request)
    first = {name: time for time, name in reversed(events)}
    assert first["Spawned"] < first["chase"] < first["AttackStarted"]
    assert first["ProjectileStopped"] < first["Died"]


def test_there_is_an_example_for_each_engine():
    engines = {file.stem for file in (ROOT / "src/lurker/engines").glob("[a-z]*.py")}
    assert {example.stem.partition("_")[0] for example in EXAMPLES} == engines
