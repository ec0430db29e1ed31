import pickle

import pytest
from scenario_files import SENTRY, YARD, command, loaded, written
from support import ROOT

import lurker
from lurker.enemies import wander
from lurker.playtest import Scenario

BRAINS = {"drifter": wander}
FULL = """
version = 1
name = "Everything"
ambient_light = 0.2

[level]
path = "maps\\\\yard.txt"
cell = 32

[player]
start = [16, 48]
goal = "X"

[profiles.captain]
extends = "guard"
body.max_health = 250

[[enemies]]
profile = "captain"
route = [[80, 16], "X"]
group = "north"
sight.range = 7

[[enemies]]
name = "giant"
profile = "mother"
at = [200, 48]
facing = [0, 1]

[[enemies]]
profile = "kinds/dog.toml"
graph = [[[48, 80], [112, 80], [176, 80]], [[112, 80], [112, 16]]]

[[pools]]
size = 5
home = "giant"
burst = 2
movement.run_speed = 9

[[doors]]
outline = [[256, 0], [256, 96]]
open = true
opened_by = ["guard", "stalker"]
open_time = 2

[[obstacles]]
outline = [[128, 32], [150, 32], [150, 60]]
blocks = "sight"

[[areas]]
name = "mud"
outline = [[0, 0], [32, 0], [32, 32]]

[[links]]
start = [16, 16]
end = [300, 16]

[[lights]]
at = [16, 48]
range = 96

[[hiding_places]]
outline = [[0, 64], [32, 64], [32, 96], [0, 96]]
"""


def test_every_part_of_a_file_reaches_the_world(tmp_path):
    for folder, name, text in [
        ("maps", "yard.txt", "..........\n.........X\n.........#"),
        ("kinds", "dog.toml", 'extends = "zombie"\nname = "dog"'),
    ]:
        (tmp_path / folder).mkdir()
        written(tmp_path / folder, text, name)
    scenario = loaded(tmp_path, FULL)
    assert (scenario.name, scenario.start, scenario.goal) == ("Everything", (16, 48), (304, 48))
    world = scenario.world()
    captain, giant, dog = world.enemies
    assert (captain.profile.name, captain.health, captain.sight_range) == ("captain", 250, 7 * 32)
    assert (captain.position, captain.route) == ((80, 16), ((80, 16), (304, 48)))
    assert (captain.group, giant.facing, dog.profile.name) == ("north", (0, 1), "dog")
    assert sorted(map(len, dog.route_graph)) == [1, 1, 1, 3]
    (door,) = world.doors
    assert (door.open, door.opened_by, door.open_time) == (True, ("guard", "stalker"), 2)
    assert [len(each) for each in (world.areas, world.links, world.hiding_places)] == [1, 1, 1]
    assert not world.line_of_sight((100, 40), (180, 40))
    assert (world.light_at((16, 48)), world.light_at((300, 80))) == (1.0, 0.2)
    world.alert((16, 16))
    assert [each.profile.movement.run_speed for each in world.pools[0].members] == [9, 9]


def test_markers_are_read_by_the_usual_names():
    def at(x, name, **more):
        return lurker.Marker(name=name, position=(x, 1), **more)

    line = ((7, 1), (7, 2))
    markers = [
        *(at(1, "spawn"), at(2, "PlayerStart"), at(3, "Zombie_02"), at(4, "health pack")),
        *(at(5, "", kind="Enemies", properties={"patrol": [[5, 2]]}), at(6, "GUARD spawn")),
        *(at(7, "guard route", points=line), at(8, "Exit"), at(9, "plan-z")),
    ]
    scenario = Scenario(lurker.Level.from_grid(["." * 10] * 3, markers=markers))
    assert (scenario.start, scenario.goal) == ((2, 1), (8, 1))
    assert [(e.profile.name, e.position, e.route) for e in scenario.world().enemies] == [
        ("zombie", (3, 1), ()),
        ("guard", (5, 1), ((5, 1), (5, 2))),
        ("guard", (6, 1), line),
    ]


@pytest.mark.parametrize(
    ("top", "rest", "count"),
    [("", "", 1), ("markers = false", "", 0), ("", SENTRY, 1), ("markers = true", SENTRY, 2)],
)
def test_markers_supply_enemies_unless_the_file_has_its_own(tmp_path, top, rest, count):
    scenario = loaded(tmp_path, top + YARD.replace("@.....", "@....Z") + rest)
    assert len(scenario.world().enemies) == count


def test_a_missing_start_and_goal_are_chosen_far_apart():
    scenario = Scenario(lurker.Level.from_grid(["G" + "." * 39] * 2))
    assert scenario.start[0] > 35
    assert scenario.goal[0] < 5


def test_options_take_the_place_of_the_files(tmp_path):
    assert loaded(tmp_path, YARD + "cell = 8", cell=10).start == (5, 15)
    with pytest.raises(lurker.BadValueError, match="Did you mean 'walls'"):
        loaded(tmp_path, YARD, wall=["x"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_alike_however_it_was_saved(tmp_path, encoding):
    text = ('name = "Café"' + YARD + SENTRY).replace("\n", "\r\n    ")
    (tmp_path / "YARD.TOML").write_bytes(text.encode(encoding))
    scenario = Scenario.load(tmp_path / "YARD.TOML")
    assert scenario.name == "Café"
    assert scenario.world().fingerprint() == loaded(tmp_path, YARD + SENTRY).world().fingerprint()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version = 2" + YARD, "Upgrade Lurker"),
        ('extends = "guard"', "not a scenario"),
        ('levl = "a.tmx"', "Did you mean 'level'"),
        ('level = "gone.tmx"', "gone.tmx: no such file"),
        ("[level]\ncell = 2", "needs just one of path"),
        ("[level]\nrows = 5", "level: "),
        ("[level]\noutline = 5", "level: "),
        ("seconds = nan" + YARD, "seconds must be a finite number"),
        ("ambient_light = 20" + YARD, "ambient_light must be at most 1"),
        (YARD + "celll = 2", "level.celll is not a scenario key. Did you mean 'cell'"),
        (YARD + "[[enemys]]", "Did you mean 'enemies'"),
        (YARD + "[enemies]\nat = [1, 1]", "[[enemies]], in double brackets"),
        (YARD + "[[player]]", "[player], in single brackets"),
        (YARD + "[[enemies]]", "enemies[1] has no place"),
        (YARD + "[[enemies]]\nat = [1, 2, 3]", "enemies[1].at must be 2 numbers"),
        (YARD + '[[enemies]]\nat = ["1", 2]', "enemies[1].at must be a finite number"),
        (YARD + "[[enemies]]\nroute = [1, 2]", "enemies[1].route must be a list of points"),
        (YARD + SENTRY + 'profile = "gaurd"', "Did you mean 'guard'"),
        (YARD + SENTRY + "profile = guard", "Put names in quotes"),
        (YARD + SENTRY + "sight.rnage = 3", "enemies[1]: sight.rnage is not a profile key"),
        (YARD + SENTRY + 'brain = "os:system"', "sentry: There is no brain named 'os:system'"),
        (YARD + SENTRY + '[[pools]]\nsize = 2\nhome = "sentri"', "Did you mean 'sentry'"),
        (YARD + "[[pools]]\nsize = 2", "pools[1] has no 'home'"),
        (YARD + '[player]\nstart = "nowhere"', "player.start: The level has no marker"),
        (YARD + "[player]\nrun_speed = -1", "player.run_speed must be more than 0"),
        (YARD + '[[doors]]\noutline = [[1, 1], [1, 2]]\nopen = "no"', "doors[1].open must be true"),
        (YARD + "[player]\nattack_accuracy = 80", "player.attack_accuracy must be at most 1"),
        (YARD + "[player]\nhealth = true", "player.health must be a finite number"),
        (YARD + "[[pools]]\nsize = 2.5\nhome = [1, 1]", "pools[1].size must be a whole number"),
        (YARD + "[[pools]]\nsize = 2\nhome = [1, 1]\nreleased_by = [3]", "must be a name in"),
        (YARD + SENTRY + "group.shout = 3", "enemies[1].group is the name of its group"),
        (YARD + "[[doors]]\noutline = [[1, 1]]", "doors[1]: outline needs at least two"),
        (YARD + "[[lights]]\nat = [1, 1]\nrange = 3\nangle = 30", "lights[1]: A beam"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, text, words):
    with pytest.raises(lurker.BadFileError) as error:
        loaded(tmp_path, text).world()
    assert str(error.value).startswith(str(tmp_path / "level.toml"))
    assert words in str(error.value)


def test_brains_come_only_from_the_caller(tmp_path):
    world = loaded(tmp_path, YARD + SENTRY + 'brain = "drifter"', brains=BRAINS).world()
    world.run(1)
    assert world.enemies[0].move_status == "moving"


def test_varying_changes_only_those_named(tmp_path):
    others = '[[enemies]]\nat = [3, 1]\ngroup = "west"\n[[enemies]]\nat = [5, 1]\nprofile = "scout"'
    scenario = loaded(tmp_path, YARD + SENTRY + others)

    def ranges(values):
        return [enemy.sight_range for enemy in scenario.vary(values).world().enemies]

    assert ranges({"sight.range": 3}) == [3, 3, 3]
    assert ranges({"sentry:sight.range": 3, "west:sight.range": 4}) == [3, 4, 15]
    assert ranges({"scout:sight.range": 5}) == [12, 12, 5]
    assert ranges({}) == [12, 12, 15]
    for key, words in [("scot:sight.range", "'scout'"), ("player.helth", "'health'")]:
        with pytest.raises(lurker.BadValueError, match=words):
            scenario.vary({key: 1})


def test_a_scenario_survives_pickling():
    scenario = Scenario.load(ROOT / "examples" / "museum.toml")
    twin = pickle.loads(pickle.dumps(scenario))
    assert twin.world(seed=3).fingerprint() == scenario.world(seed=3).fingerprint()


def test_the_demo_plays_a_scenario(capsys):
    file = ROOT / "examples" / "museum.toml"
    status, out, _ = command(capsys, "demo", file, "--headless", "--seconds", 20)
    assert status == 0
    assert out.startswith("Enemies, from the scenario: 5 watchman.\nThe player starts at (2.5, 17")
    assert "spotted the player" in out


def test_an_obstacle_can_be_walkable(tmp_path):
    written(tmp_path, "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n", "floor.obj")
    pallet = "outline = [[3, 0, 3], [6, 0, 3], [6, 0, 6], [3, 0, 6]]\nheight = 0.3\nwalkable = true"
    world = loaded(tmp_path, f'level = "floor.obj"\n[[obstacles]]\n{pallet}').world()
    path = world.path((1, 0, 1), (4.5, 0.3, 4.5))
    assert path.points[-1] == pytest.approx((4.5, 0.3, 4.5), abs=0.02)
