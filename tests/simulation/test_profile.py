import copy
import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from support import cli

from lurker import BadFileError, BadValueError, Profile
from lurker.brains import wait


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode(encoding))
        return file

    return write


def test_a_bare_profile_has_a_body_and_no_brain():
    assert Profile().brain is None
    assert Profile().body.radius == 0.3
    assert Profile(sight={"range": 3}) == Profile().replace(sight={"range": 3})


def test_replace_changes_only_what_it_is_given():
    guard = Profile.preset("guard")
    keen = guard.replace(sight={"range": 30}, team="red")
    assert (keen.sight.range, keen.sight.angle, keen.team, keen.name) == (30, 110, "red", "guard")
    assert (guard.sight.range, guard.team) == (12, "enemy")
    assert keen.replace(sight=guard.sight, team="enemy") == guard


def test_profiles_are_frozen_hashable_and_picklable():
    profile = Profile(movement={"area_costs": {"mud": 3}}, custom={"loot": ["key", 2]})
    with pytest.raises(AttributeError, match="replace"):
        profile.team = "red"
    with pytest.raises(AttributeError):
        profile.sight.range = 3
    with pytest.raises(TypeError, match="replace"):
        profile.movement.area_costs["mud"] = 1
    assert len({profile, pickle.loads(pickle.dumps(profile)), copy.deepcopy(profile)}) == 1
    assert profile != Profile()
    assert profile.custom["loot"] == ("key", 2)


def test_units_convert_lengths_and_speeds_alone():
    profile = Profile().replace(
        units=SimpleNamespace(units_per_metre=32),
        sight={"range": 320, "angle": 64},
        movement={"run_speed": 96, "acceleration": 64, "turn_speed": 90},
        wander={"distance": (32, 64)},
        idle={"duration": (32, 64)},
    )
    assert (profile.sight.range, profile.sight.angle) == (10, 64)
    assert (profile.movement.run_speed, profile.movement.acceleration) == (3, 2)
    assert profile.movement.turn_speed == 90
    assert (profile.wander.distance, profile.idle.duration) == ((1, 2), (32, 64))
    assert profile.body.radius == 0.3


def test_values_come_in_the_forms_that_people_write():
    profile = Profile(
        attack={"damage": 7, "reach": np.float32(0.5)},
        wander={"distance": np.array([1, 2])},
        sight={"targets": "player", "range": None},
        movement={"priority": 3.0},
    )
    assert (profile.attack.damage, profile.attack.reach) == ((7, 7), 0.5)
    assert profile.wander.distance == (1, 2)
    assert profile.sight.targets == ("player",)
    assert profile.movement.priority == 3


def test_files_extend_presets_and_one_another(write):
    write("kinds/base.toml", 'extends = "guard"\nteam = "red"\n[sight]\nrange = 20\nangle = 60')
    file = write("élite.toml", "extends = 'kinds\\base.toml'\n[sight]\nangle = 30")
    profile = Profile.load(file)
    assert profile == Profile.preset("guard").replace(team="red", sight={"range": 20, "angle": 30})
    assert profile.source == file
    assert Profile.load(write("bat.toml", "")) == Profile(name="bat")
    assert Profile.load(write("guard.toml", 'extends = "guard"')) == Profile.preset("guard")


def test_a_file_can_unset_what_it_inherits(write):
    profile = Profile.load(write("a.toml", 'extends="guard"\nbrain="unset"\nsight.range="unset"'))
    assert (profile.brain, profile.sight.range) == (None, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(write, encoding):
    file = write("a.toml", 'name = "café"\r\n[sight]\r\nrange = 4\r\n', encoding)
    assert Profile.load(file) == Profile(name="café", sight={"range": 4})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[sight]\nrnage = 3", r"sight\.rnage .* Did you mean 'range'"),
        ("[Sight]\nrange = 3", "Did you mean 'sight'"),
        ("run_speed = 3", r"belongs under \[movement\]"),
        ("[body]\nwalk_sped = 3", "Did you mean 'movement.walk_speed'"),
        ("[sight]\nextends = 'guard'", "belongs at the top"),
        ("sight = 3", r"Write \[sight\]"),
        ("[movement]\nrun_speed = -1", r"movement\.run_speed must be a number from 0 .* not -1"),
        ("[movement]\nrun_speed = nan", r"movement\.run_speed .* not nan"),
        ("[sight]\nrange = inf", r"sight\.range .* not inf"),
        ("[sight]\nangle = 400", "from 0 to 360"),
        ("[sight]\nrange = true", "must be a number"),
        ("[sight]\nrange = 1" + "0" * 400, r"sight\.range"),
        ("[sight]\nrange = '12'", "without quotes"),
        ("[sight]\nblocked_by = ['wall']", "Did you mean 'walls'"),
        ("[attack]\ndamage = [9, 1]", "Swap"),
        ("[attack]\ndamage = [1, 2, 3]", r"\[least, most\]"),
        ("[custom]\nx = nan", r"custom\.x"),
        ("[sight]\nrange = 1,5", "line 2.* decimals with a point"),
        ("[sight]\nrange = 12 m", "bare number"),
        ("[sight]\nrange: 12", "no colon"),
        ("[hearing]\nthrough_walls = True", "lower case"),
        ("extends = guard", "names in quotes"),
        ("extends = “guard”", "straight quotes"),
        ("[sight]\nrange = 1\nrange = 2\n", "repeats"),
        ("extends = 'gaurd'", "Did you mean 'guard'"),
        ("extends = ['guard']", "one preset or file"),
        ("extends = './bad.toml'", "circle"),
        ("x = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_file_is_named_with_the_key_and_the_fix(write, text, words):
    with pytest.raises(BadFileError, match=rf"bad\.toml: .*{words}"):
        Profile.load(write("bad.toml", text))


def test_an_error_names_the_file_in_the_chain_that_holds_it(write):
    write("base.toml", "sight.range = -1")
    with pytest.raises(BadFileError, match=r"base\.toml: sight\.range"):
        Profile.load(write("top.toml", "extends = 'base'\nsight.range = 1"))
    write("b.toml", "extends = 'a.toml'")
    with pytest.raises(BadFileError, match=r"a\.toml -> b\.toml -> a\.toml"):
        Profile.load(write("a.toml", "extends = 'b.toml'"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Profile.preset("gard"), "Did you mean 'guard'"),
        (lambda: Profile.preset("mine.toml"), "Profile.load"),
        (lambda: Profile(sight={"range": math.nan}), r"sight\.range"),
        (lambda: Profile(sihgt={}), "Did you mean 'sight'"),
        (lambda: Profile(brain=wait(1)), r"spawn\(brain="),
        (lambda: Profile(team=3), "team"),
        (lambda: Profile(units="pixels"), "units"),
        (lambda: Profile.load(None), "path"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(BadValueError, match=words):
        call()


def test_printed_toml_reads_back_the_same(write):
    profile = Profile.preset("guard").replace(
        name='a "b"\n\\ ü😀\x7f',
        movement={"area_costs": {"deep mud": 2.5}, "banned_areas": ["ladder"]},
        custom={"rage": 1e-7, "boss": True, "m/s²": [1, "x"]},
    )
    assert Profile.load(write("out.toml", profile.to_toml())) == profile
    assert Profile.load(write("bare.toml", Profile().to_toml())) == Profile()


def test_the_command_prints_a_preset_or_a_file_with_units(write):
    printed = cli("profile", "guard").stdout
    assert "# m/s: its speed in a hurry" in printed
    file = write("mine.toml", printed)
    assert Profile.load(file) == Profile.preset("guard")
    assert cli("profile", file).stdout == printed
    failed = cli("profile", "gard")
    assert failed.returncode == 1
    assert failed.stderr == "error: There is no preset named 'gard'. Did you mean 'guard'?\n"


@pytest.mark.parametrize("name", ["archer", "boss", "soldier"])
def test_a_games_own_file_outranks_a_preset_that_came_after_the_first_release(tmp_path, name):
    (child := tmp_path / "king.toml").write_text(f'extends = "{name}"')
    assert Profile.load(child) == Profile.preset(name)

    (own := tmp_path / f"{name}.toml").write_text('extends = "guard"\nbody.max_health = 7')
    (tmp_path / "guard.toml").write_text("sight.range = 1")
    king = Profile.load(child)
    assert (king.brain, king.body.max_health, king.sight.range) == ("guard", 7, 12)

    own.write_text(f'extends = "{name}"\nbody.max_health = 7')
    assert Profile.load(child) == Profile.preset(name).replace(body={"max_health": 7})
