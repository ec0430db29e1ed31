import json
import math
import re

import numpy as np
import pytest
import shapely
from browsers import parts_of, shown_in_browser
from scenario_files import PATROL, SENTRY, YARD, command, loaded, written
from support import ROOT

import lurker
from lurker.playtest import Scenario, audit

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def house(doorway=1.2, extra=()):
    """Three rooms in a row. The last has a doorway of the given width, at (20, 5)."""
    walls = [box(9.9, 0, 10.1, 4), box(9.9, 6, 10.1, 10), box(3, 6, 5, 8), box(5.4, 6, 7, 8)]
    walls += [box(19.9, 0, 20.1, 5 - doorway / 2), box(19.9, 5 + doorway / 2, 20.1, 10), *extra]
    return f"""
[level]
outline = {box(0, 0, 30, 10)}
obstacles = {walls}
[player]
start = [1, 1]
goal = [18, 9]
[[enemies]]
name = "walker"
route = [[2, 4], [18, 2], [15, 8]]
[[enemies]]
name = "comer"
route = [[18, 2], [2, 4]]
[[enemies]]
profile = "zombie"
at = [0.1, 9.9]
"""


def enemy(*lines):
    return '[[enemies]]\nname = "planted"\n' + "\n".join(lines) + "\n"


def faults(folder, text):
    return audit(loaded(folder, text), seconds=60).faults


def test_a_clean_level_has_no_faults(tmp_path):
    assert faults(tmp_path, house()) == ()
    assert audit(Scenario.load(ROOT / "examples" / "museum.toml")).faults == ()


DOOR = "[[doors]]\noutline = [[20, 4], [20, 6]]\n"
CUPBOARD = [
    box(24, 1, 26, 1.2),
    box(24, 2.4, 26, 2.6),
    box(24, 1, 24.2, 2.6),
    box(25.4, 1, 26, 2.6),
]
STATUE = '[[enemies]]\nat = [20, 5]\nbrain = "unset"\nmovement.yields = false\n'
THROUGH = "route = [[15, 5], [25, 5]]"


@pytest.mark.parametrize(
    ("text", "kind", "place", "words"),
    [
        (house() + enemy("at = [4, 7]"), "spawn_in_wall", (4, 7), "nearest floor"),
        (house() + enemy("at = [10, 2]"), "spawn_in_wall", (10, 2), "in a wall"),
        (house() + enemy("at = [300, 2]"), "spawn_in_wall", (300, 2), "(29.7, 2)"),
        (house().replace("[1, 1]", "[6, 7]"), "spawn_in_wall", (6, 7), "the player"),
        (house() + "[[pools]]\nsize = 1\nhome = [4, 7]", "spawn_in_wall", (4, 7), "pools[1]"),
        (house() + enemy("route = [[1, 7], [4, 7]]"), "unreachable_waypoint", (4, 7), "wall"),
        (house(0) + enemy(THROUGH), "unreachable_waypoint", (25, 5), "Waypoint 2 of planted"),
        (house() + enemy(THROUGH) + DOOR, "unreachable_waypoint", (25, 5), "shut door"),
        (house(0).replace("[18, 9]", "[28, 9]"), "unreachable_goal", (28, 9), "no way"),
        (house(0.5), "narrow_doorway", (20, 5), "0.50 m wide"),
        (house() + enemy("at = [15, 5]", "body.radius = 0.8"), "narrow_doorway", (20, 5), "1.20"),
        (house(0.8) + enemy(THROUGH) + STATUE, "stuck_enemy", (19.5, 5), "planted"),
        (house() + enemy(THROUGH, "movement.walk_speed = 0"), "stuck_enemy", (15, 5), "tried"),
        (
            house(extra=CUPBOARD) + enemy("at = [24.8, 1.8]", 'profile = "roamer"'),
            *("stuck_enemy", (24.8, 1.8), "shut in"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_planted_fault_is_found_and_no_other(tmp_path, text, kind, place, words):
    (fault,) = faults(tmp_path, text)
    assert fault.kind == kind
    assert math.dist(fault.position, place) < 0.6
    assert words in fault.message


def test_a_door_that_an_enemy_opens_is_no_fault(tmp_path):
    assert not faults(tmp_path, house() + enemy(THROUGH) + DOOR + 'opened_by = ["guard"]\n')


@pytest.mark.parametrize("degrees", [0, 17, 45, 80])
@pytest.mark.parametrize(("width", "found"), [(0.35, 1), (0.58, 1), (0.65, 0)])
def test_a_doorway_that_forces_a_long_way_round_at_any_angle(degrees, width, found):
    def turned(corners):
        turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees))) * 32
        return [((z := complex(*at) * turn).real, z.imag) for at in corners]

    walls = [box(8, 0, 9, 3), box(8, 3 + width, 9, 18)]
    level = lurker.Level.from_polygons(
        turned(box(0, 0, 16, 20)), map(turned, walls), units_per_metre=32
    )
    places = [fault.position for fault in audit(Scenario(level), seconds=1).faults]
    assert len(places) == found
    assert all(math.dist(at, turned([(8.5, 3 + width / 2)])[0]) < 0.6 * 32 for at in places)


def test_the_heat_is_what_the_senses_report_of_real_targets(tmp_path):
    """Harmless targets stand on some of the spots, and a guard with a plain patrol scans them."""
    from lurker.enemies import patrol

    text = "ambient_light = 0" + YARD + PATROL + 'brain = "pacer"\nsight.dark_range = 3\n'
    scenario = loaded(
        tmp_path, text + "[[lights]]\nat = [5, 1]\nrange = 5", brains={"pacer": patrol}
    )
    found, world = audit(scenario, seconds=60), scenario.world()
    places = [(x, y) for x in (1.25, 5.25, 12.25, 21.75) for y in (0.4, 2.6, 4.25)]
    rows = [np.linalg.norm(found.points - at, axis=1).argmin() for at in places]
    targets = [world.add_target(found.points[row], radius=0.01) for row in rows]
    seen = np.zeros(len(rows))
    for _ in range(300):
        world.run(0.2)
        seen += [world.enemies[0].sees(target) for target in targets]
    assert found.heat[rows] == pytest.approx(seen / 300, abs=0.03)
    assert seen.min() == 0 < np.median(seen)


def test_blind_ground_is_all_that_lies_outside_a_sentrys_cone(tmp_path):
    scenario = loaded(tmp_path, YARD + SENTRY)
    found, (sentry,) = audit(scenario, seconds=2, spacing=0.2), scenario.world().enemies
    floor = shapely.union_all([shapely.Polygon(each) for each in scenario.level.navmesh().polygons])
    blind = floor - shapely.Polygon(sentry.view_polygon())
    assert [spot.area for spot in found.blind_spots] == pytest.approx([blind.area], rel=0.02)
    assert found.blind_share == pytest.approx(blind.area / floor.area, abs=0.01)
    assert (found.heat_at((10, 1.5)), found.heat_at((10, 4.5))) == (1, 0)


def test_the_safest_way_goes_round_and_the_shortest_does_not(tmp_path):
    scenario = loaded(tmp_path, YARD + SENTRY)
    found, (sentry,) = audit(scenario, seconds=2), scenario.world().enemies
    assert (found.shortest.length, found.safest.exposure) == (21, 0)
    assert found.shortest.exposure == pytest.approx(12 / 2.5, abs=0.2)
    assert (found.safest.points[0], found.safest.points[-1]) == (scenario.start, scenario.goal)
    line = shapely.LineString(found.safest.points)
    assert not line.intersects(shapely.Polygon(sentry.view_polygon()))
    assert line.distance(shapely.box(1, 3, 20, 4)) > 0.29
    assert found.safest.length < 28


def two_storeys(doorway=1.6, lintel=2.4):
    """A floor with a deck over its east end, a ramp up to that, and a room beneath it."""
    vertices, triangles = [], []

    def block(x, y, z, rise=0.0):
        first = len(vertices)
        vertices.extend(
            (x[i], y[j], z[k] + rise * i) for i in (0, 1) for j in (0, 1) for k in (0, 1)
        )
        for a, b, c, d in ["0132", "4675", "0451", "2376", "0264", "1573"]:
            triangles.extend(
                [first + int(n) for n in corners] for corners in ((a, b, c), (a, c, d))
            )

    block((0, 20), (0, 10), (-0.5, 0))
    block((12, 20), (0, 10), (2.8, 3))
    block((4, 12), (0, 2.5), (-0.2, 0), rise=3)
    block((12, 12.4), (0, 6), (0, 2.8))
    block((12, 12.4), (6 + doorway, 10), (0, 2.8))
    block((12, 12.4), (6, 6 + doorway), (lintel, 2.8))
    markers = [
        lurker.Marker(name=name, position=at)
        for name, at in [("player", (1, 8, 0)), ("goal", (19, 9, 3)), ("guard", (14, 5, 0))]
    ]
    return lurker.Level.from_triangles(vertices, triangles, up="z", markers=markers)


def test_storeys_are_kept_apart(tmp_path):
    found = audit(Scenario(two_storeys()), seconds=2)
    assert (found.heat_at((17, 5, 0)), found.heat_at((17, 5, 3)), found.faults) == (1, 0, ())
    assert found.safest.points[-1] == pytest.approx((19, 9, 3), abs=0.1)
    found.save_html(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text("utf-8").count('<svg class="map"') == 2


def test_a_narrow_doorway_is_found_in_3d():
    (fault,) = audit(Scenario(two_storeys(doorway=0.55)), seconds=1).faults
    assert (fault.kind, "0.55 m wide" in fault.message) == ("narrow_doorway", True)
    assert math.dist(fault.position, (12.2, 6.3, 0)) < 0.5


def test_a_low_doorway_is_found_for_a_tall_body():
    tall = Scenario(two_storeys(lintel=2.2)).vary({"body.height": 2.5})
    (fault,) = audit(tall, seconds=1).faults
    assert "2.20 m high" in fault.message


MARKUP = """</title></script><img src=x onerror="document.title='ran'">&amp; $name"""


@pytest.fixture
def page(tmp_path):
    names = f"name = {json.dumps(MARKUP)}\n"
    text = names + YARD + f"[profiles.{json.dumps(MARKUP)}]\n[[enemies]]\nat = [5, 3.5]\n{names}"
    text += f"profile = {json.dumps(MARKUP)}"
    audit(loaded(tmp_path, text), seconds=1).save_html(tmp_path / "page.html")
    return tmp_path / "page.html"


def test_the_page_needs_nothing_else_and_names_stay_text(page):
    tags, links, words = parts_of(page)
    assert ("img" in tags, tags.count("script")) == (False, 2)
    assert {link[:5] for link in links} == {"data:"}
    assert sum(MARKUP in each for each in words) >= 4


def test_the_pages_script_runs_in_a_browser(page):
    page.write_text(page.read_text("utf-8").replace('"heat" checked', '"heat"'), "utf-8")
    shown = shown_in_browser(page)
    assert '<g class="heat off">' in shown
    assert re.search("<title>(.*?)</title>", shown)[1].endswith("$name: audit")


def test_the_command_writes_both_files_and_fails_only_on_request(tmp_path, capsys):
    file, data = written(tmp_path, house(0.5)), tmp_path / "audit.json"
    basic = ["audit", file, "--seconds", 5]
    status, out, _ = command(capsys, *basic, "--html", tmp_path / "a.html", "--json", data)
    assert (status, "1 fault:\n  narrow_doorway" in out) == (0, True)
    assert "Doorway too narrow" in (tmp_path / "a.html").read_text("utf-8")
    report = json.loads(data.read_text("utf-8"))
    assert report == audit(Scenario.load(file), seconds=5).to_dict()
    assert [fault["kind"] for fault in report["faults"]] == ["narrow_doorway"]
    assert command(capsys, *basic, "--strict")[0] == 3
    assert command(capsys, *basic, "--strict", "--allow", "narrow_doorway")[0] == 0
    assert "does not exist" in command(capsys, *basic, "--html", tmp_path / "no" / "a.html")[2]


@pytest.mark.parametrize("name", ["tiled/kidscancode/level1.tmx", "meshes/nav_test.obj"])
def test_a_bare_real_level_is_audited(tmp_path, capsys, data, name):
    files = ["--html", tmp_path / "a.html", "--json", tmp_path / "a.json"]
    more = ["--enemies", 6] * name.endswith("obj")
    status, _, errors = command(capsys, "audit", data / name, "--seconds", 10, *files, *more)
    assert (status, "no goal" in errors) == (0, True)
    report = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert 0 < report["blind_share"] < 1
    assert report["safest"]["exposure"] <= report["shortest"]["exposure"]
