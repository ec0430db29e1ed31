"""The playtest's page."""

import dataclasses
import json
import math
import pickle
import re
from xml.etree import ElementTree

import pytest
from browsers import parts_of, shown_in_browser
from pinned.sites import cuboid, joined, quad
from scenario_files import PATROL, SENTRY, SENTRY_ASIDE, YARD, command, loaded, written

import lurker
from lurker.playtest import Scenario, sweep

MARKUP = "<img src=x onerror=alert(1)> \"$name' &"
DEADLY = "attack = {ranged = true, reach = 12, damage = 500, wind_up = 0.5}\n"


def cases_of(found, tmp_path):
    found.save_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    figures = re.findall(r'<figure class="case".*?</figure>', page, re.S)
    return page, [ElementTree.fromstring(each) for each in figures]


def marks(case, layer, storey=0):
    """Each mark's caption, centre and radius."""
    found = case.findall(f"svg[@data-storey='{storey}']/g[@class='{layer}']/g")
    return [
        (
            each.findtext("g/title"),
            *(float(each.find("g/circle").get(key)) for key in ("cx", "cy", "r")),
        )
        for each in found
        if each.get("class") != "elsewhere"
    ]


def listed(case, title):
    table = case.find(f"div/div[h3='{title}']")
    return {row.findtext("span"): row.findtext("b") for row in table.iter("li")}


def test_each_value_has_a_map_of_where_and_by_whom(tmp_path):
    scenario = loaded(tmp_path, YARD + SENTRY_ASIDE + DEADLY)
    found = sweep(scenario, "rush", runs=4, vary={"sight.range": [0, 6, 12]}, workers=1)
    page, cases = cases_of(found, tmp_path)
    assert [each.findtext("header/h2") for each in cases] == [
        f"rush, sight.range = {each}" for each in (0, 6, 12)
    ]
    assert marks(cases[0], "spotted") == marks(cases[0], "killed") == []
    assert listed(cases[0], "Killed by") == {}
    start, goal = (
        float(re.search(f'class="{end}" cx="(.*?)"', page)[1]) for end in ("start", "goal")
    )
    for case, result in zip(cases[1:], found[1:], strict=True):
        assert listed(case, "First spotted by") == listed(case, "Killed by") == {"sentry": "100%"}
        assert listed(case, "Mean damage from") == {"sentry": "500.0"}
        for layer, field in (("spotted", "detected_by"), ("killed", "killed_by")):
            places = [getattr(run, field).position[0] for run in result.runs]
            for _, x, _, _ in marks(case, layer):
                along = 0.5 + 21 * (x - start) / (goal - start)
                assert min(abs(along - each) for each in places) < 0.01
    assert marks(cases[1], "spotted")[0][1] > marks(cases[2], "spotted")[0][1] + 200


def test_marks_count_every_run_once_and_their_areas_are_their_shares(tmp_path):
    found = sweep(loaded(tmp_path, YARD + PATROL), "rush", runs=60, workers=1)
    _, (case,) = cases_of(found, tmp_path)
    spotted = [
        (int(caption.split()[0]), radius) for caption, _, _, radius in marks(case, "spotted")
    ]
    assert sum(count for count, _ in spotted) == found[0].detection.count
    assert 3 < len(spotted) < 30
    sizes = [radius / math.sqrt(count) for count, radius in spotted if count > 1]
    assert max(sizes) == pytest.approx(min(sizes), rel=0.03)


def test_runs_that_time_out_are_marked_with_their_seeds(tmp_path):
    found = sweep(loaded(tmp_path, YARD), "rush", runs=7, seed=3, seconds=1, workers=1)
    _, (case,) = cases_of(found, tmp_path)
    (caption,) = (each[0] for each in marks(case, "timeouts"))
    assert caption == "7 runs ran out of time near (6.3, 1.5). Seeds 3, 4, 5, 6, 7, …"


def test_a_death_is_marked_on_its_own_storey(tmp_path):
    places = {"player": (3, 8, 3), "goal": (28, 8, 0), "guard": (1.5, 8, 3)}
    markers = [lurker.Marker(name=name, position=at) for name, at in places.items()]
    ground, deck = cuboid((0, 0, -0.2), (30, 12, 0)), cuboid((0, 0, 2.8), (12, 12, 3))
    ramp = quad((12, 0, 3), (22, 0, 0), (22, 3, 0), (12, 3, 3))
    level = lurker.Level.from_triangles(*joined(ground, deck, ramp), up="z", markers=markers)
    found = sweep(Scenario(level), lambda player: None, runs=1, workers=1)
    page, (case,) = cases_of(found, tmp_path)
    assert re.findall(r"<button[^>]*>(.*?)<", page) == ["z = 0", "z = 3"]
    assert [len(marks(case, "killed", storey)) for storey in (0, 1)] == [0, 1]


@pytest.fixture
def hostile(tmp_path):
    name = f"name = {json.dumps(MARKUP)}\n"
    scenario = loaded(tmp_path, name + YARD + SENTRY.replace('name = "sentry"\n', name) + DEADLY)
    found = sweep(scenario, "rush", runs=2, vary={"custom.note": [MARKUP, "plain"]}, workers=1)
    found.save_html(tmp_path / "page.html")
    return tmp_path / "page.html"


def test_the_page_needs_nothing_else_and_names_stay_text(hostile):
    tags, links, words = parts_of(hostile)
    assert ("img" in tags, tags.count("script"), tags.count("image")) == (False, 1, 1)
    assert {link[:5] for link in links} == {"data:", "#case", "#leve"}
    assert sum(MARKUP in each for each in words) >= 12


def test_the_pages_script_runs_in_a_browser(hostile):
    hostile.write_text(hostile.read_text("utf-8").replace('"killed" checked', '"killed"'), "utf-8")
    assert shown_in_browser(hostile).count('<g class="killed off">') == 2


def test_a_sweep_keeps_its_level_when_pickled_but_not_as_data(tmp_path):
    found = sweep(loaded(tmp_path, YARD), "rush", runs=1, workers=1)
    assert cases_of(pickle.loads(pickle.dumps(found)), tmp_path)[0] == cases_of(found, tmp_path)[0]
    assert list(dataclasses.asdict(found)) == ["name", "seconds", "results"]


def test_the_command_writes_the_page(tmp_path, capsys):
    basic = ["playtest", written(tmp_path, YARD + SENTRY), "--runs", 2, "--workers", 1]
    status, out, _ = command(capsys, *basic, "--bot", "fight", "--html", tmp_path / "a.html")
    assert (status, "Wrote" in out) == (0, True)
    assert "<b>1.0</b> kills a run" in (tmp_path / "a.html").read_text("utf-8")
    assert "does not exist" in command(capsys, *basic, "--html", tmp_path / "no" / "a.html")[2]


def test_deaths_are_told_apart_by_attack(tmp_path):
    text = YARD + SENTRY + DEADLY + "[player]\nstart = [9, 1.5]"
    found = sweep(loaded(tmp_path, text), lambda player: None, runs=4, workers=1)
    runs = [
        dataclasses.replace(run, killed_by=dataclasses.replace(run.killed_by, attack=attack))
        for run, attack in zip(found[0].runs, ["slam", "rock", "slam", "slam"], strict=True)
    ]
    result = dataclasses.replace(found[0], runs=tuple(runs))
    _, (case,) = cases_of(dataclasses.replace(found, results=(result,)), tmp_path)
    assert listed(case, "Killed by") == {"sentry (slam)": "75%", "sentry (rock)": "25%"}
    assert [caption.partition(" near")[0] for caption, *_ in marks(case, "killed")] == [
        "3 runs killed by sentry (slam)",
        "1 run killed by sentry (rock)",
    ]
