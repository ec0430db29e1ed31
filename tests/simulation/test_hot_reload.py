"""``world.watch_files``: edits take effect, and broken ones change nothing."""

import importlib
import itertools
import os
import sys
import warnings

import pytest
from stages import TICK, field

import lurker
from lurker import debug

GRUNT = 'extends = "base.toml"\n\n[movement]\nwalk_speed = 1.0\n\n[sight]\nrange = 7\n'
AI = """\
from lurker.brains import RUNNING, action, machine, state, transition

MOOD = "calm"


def muse(enemy):
    enemy.blackboard["mood"] = MOOD
    return RUNNING


mine = machine(
    state("first"), state("second", action(muse)), transition("first", "second", after=2)
)
BRAINS = {"mine": mine}
"""
_TIMES = itertools.count(1_000_000)


def save(path, text):
    """Each save has a time of its own, however coarse the file system's clock."""
    path.write_text(text)
    os.utime(path, (next(_TIMES),) * 2)
    return path


def play(world, seconds=0.6):
    """The warnings of some frames."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(round(seconds / TICK)):
            world.step(TICK)
    return [str(each.message) for each in caught]


@pytest.fixture
def grunt(tmp_path):
    save(tmp_path / "base.toml", 'extends = "guard"\nsight.angle = 80\n')
    return lurker.Profile.load(save(tmp_path / "grunt.toml", GRUNT))


@pytest.fixture
def ai(tmp_path, monkeypatch):
    save(tmp_path / "edited_ai.py", AI)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("edited_ai")
    del sys.modules["edited_ai"]


def test_a_profile_and_what_it_extends_are_watched_and_the_recording_replays(grunt, tmp_path):
    world = lurker.World(field())
    world.watch_files()
    with debug.record(world, tmp_path / "game.rec"):
        plain = world.spawn(grunt, (5, 5))
        red = world.spawn(grunt.replace(team="red", sight={"angle": 10}), (50, 50))
        pool = world.add_pool(grunt, size=2, home=(9, 9))
        play(world)
        save(grunt.source, GRUNT.replace("7", "9"))
        assert play(world) == []
        assert [each.profile.sight.range for each in (plain, red, pool)] == [9, 9, 9]
        save(tmp_path / "base.toml", 'extends = "guard"\nsight.angle = 120\n')
        play(world)
        assert (plain.sight_angle, red.sight_angle, red.team) == (120, 10, "red")
        late = world.spawn(grunt, (20, 20))
        world.step(TICK)
        assert late.profile == plain.profile
    replayed = debug.replay(tmp_path / "game.rec")
    assert (replayed.note, replayed.world.fingerprint()) == ("", world.fingerprint())
    notes = [str(it) for it in debug.Recording(tmp_path / "game.rec").events if it.kind == "Note"]
    assert notes == ["Reloaded grunt.toml."] * 2


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("range = 7", "range = ", 7),
        ("range = 7", "rnage = 7", 7),
        ("walk_speed = 1.0\n\n[sight]\nrange = 7", "walk_speed = 2\n\n[sight]\nrange = -7", 7),
        ("[sight]", "[sigt]", 6),
        ('"\n\n', '"\nbrain = "absent"\n', 2),
        ("base.toml", "absent.toml", 1),
    ],
)
def test_a_broken_profile_warns_once_with_its_line(grunt, tmp_path, old, new, line):
    other = lurker.Profile.load(save(tmp_path / "other.toml", "sight.range = 3"))
    world = lurker.World(field())
    first, second = world.spawn(grunt, (5, 5)), world.spawn(other, (9, 5))
    world.watch_files()
    save(grunt.source, GRUNT.replace(old, new))
    save(other.source, "sight.range = 4")
    (warning,) = play(world, 1)
    assert "grunt.toml" in warning
    assert f"line {line}" in warning
    assert (first.profile, second.sight_range) == (grunt, 4)
    save(grunt.source, GRUNT.replace("7", "8"))
    assert (play(world), first.sight_range) == ([], 8)


def test_a_file_that_is_empty_or_gone_for_a_moment_is_not_read(grunt):
    world = lurker.World(field())
    enemy = world.spawn(grunt, (5, 5))
    world.watch_files()
    for spoil in (grunt.source.unlink, lambda: save(grunt.source, "")):
        spoil()
        world.run(0.3)
        assert enemy.profile == grunt
        save(grunt.source, GRUNT)
        assert play(world) == []


def test_watching_changes_nothing_by_itself_and_can_be_stopped(grunt):
    worlds = [lurker.World(field()) for _ in range(2)]
    worlds[0].watch_files()
    for world in worlds:
        world.spawn(grunt, (5, 5), route=[(5, 5), (9, 9)])
        play(world)
    assert worlds[0].fingerprint() == worlds[1].fingerprint()
    worlds[0].watch_files(enabled=False)
    save(grunt.source, GRUNT.replace("7", "9"))
    play(worlds[0])
    assert worlds[0].enemies[0].sight_range == 7


@pytest.mark.parametrize("named", ["edited_ai", "edited_ai:BRAINS", "module", "file"])
def test_an_edited_brain_goes_on_from_where_it_was_if_its_outline_allows(ai, tmp_path, named):
    world, file = lurker.World(field(), brains=ai.BRAINS), tmp_path / "edited_ai.py"
    world.watch_files({"module": ai, "file": file}.get(named, named))
    enemy, old, entered = world.spawn("guard", (5, 5), brain="mine"), ai.mine, []
    enemy.break_at("second", entered.append)
    play(world, 2.5)
    save(file, AI.replace("calm", "wary"))
    assert play(world) == []
    assert (enemy.state, enemy.blackboard["mood"], len(entered)) == ("second", "wary", 1)
    save(file, AI.replace('"first"', '"start"').replace("after=2", "after=1"))
    assert (play(world), enemy.state) == ([], "start")
    late = world.spawn("guard", (9, 5), brain=old)
    play(world, 0.9)
    assert (late.state, entered) == ("start", [enemy, enemy])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def muse(enemy):", "def muse(enemy)", "line 6: SyntaxError"),
        ('"calm"', '"wary" + 1', "line 3: TypeError"),
        ('"first", "second", after', '"first", "third", after', "line 11: BadValueError"),
        ("] = MOOD", "] = MOOOD", "line 7: NameError"),
        ('{"mine": mine}', "{}", "is gone"),
        ('MOOD = "calm"', "raise SystemExit", "line 3: SystemExit"),
    ],
)
def test_a_broken_brain_warns_once_with_its_line(ai, tmp_path, old, new, words):
    world, file = lurker.World(field(), brains=ai.BRAINS), tmp_path / "edited_ai.py"
    enemies = [world.spawn("guard", (x, 5), brain="mine") for x in (5, 9)]
    world.watch_files(ai)
    play(world, 2.5)
    save(file, AI.replace(old, new))
    (warning,) = play(world, 1)
    assert "edited_ai.py" in warning
    assert words in warning
    assert (ai.MOOD, world.time) == ("calm", pytest.approx(3.5))
    assert [each.blackboard["mood"] for each in enemies] == ["calm"] * 2
    save(file, AI.replace("calm", "glad"))
    assert (play(world, 3), enemies[0].blackboard["mood"]) == ([], "glad")


def test_a_recording_replays_up_to_an_edited_brain_and_shows_the_rest(ai, tmp_path):
    first = dict(ai.BRAINS)
    world = lurker.World(field(), brains=first)
    enemy = world.spawn("guard", (5, 5), brain="mine")
    world.watch_files(ai)
    with debug.record(world, tmp_path / "game.rec"):
        play(world, 1)
        save(tmp_path / "edited_ai.py", AI.replace('"first"', '"start"'))
        assert play(world, 1) == []
    result = debug.replay(tmp_path / "game.rec", brains=first)
    assert (result.matched, "edited_ai.py was edited" in result.note) == (True, True)
    shown = debug.Recording(tmp_path / "game.rec").at(2).enemies[enemy.id]
    assert (1, "state start", True) in shown.brain


@pytest.mark.parametrize(
    ("brains", "words"),
    [
        ("no_such_module", "cannot be imported"),
        ("edited_ai:BRANES", "Did you mean 'BRAINS'"),
        ("edited_ai:MOOD", "must be a dict"),
        ("__main__", "main script"),
        ("sys", "no source file"),
        ("absent.py", "has not imported"),
        ({"mine": None}, "must be the module"),
    ],
)
def test_what_cannot_be_watched_is_refused(ai, brains, words):
    with pytest.raises(lurker.BadValueError, match=words):
        lurker.World(field()).watch_files(brains)


def test_a_breakpoint_stops_one_enemy_at_one_node(monkeypatch):
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_locals))
    world = lurker.World(field())
    world.add_target((12, 6))
    chosen, other, cleared = (world.spawn("guard", (5, y)) for y in (5, 6, 7))
    for enemy in (chosen, cleared):
        enemy.break_at("state chase")
    cleared.break_at("state chase", None)
    world.run(0.6)
    assert (stops, other.state) == ([{"enemy": chosen}], "chase")
    with pytest.raises(lurker.BadValueError, match="Did you mean 'chase'"):
        chosen.break_at("chace")
    with pytest.raises(lurker.BadValueError, match="no brain"):
        world.spawn(lurker.Profile(), (20, 20)).break_at("chase")
