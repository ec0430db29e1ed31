"""Programs written against a release keep working."""

import importlib
import inspect
import re

import pytest
import reference
import surface
from screens import unavailable
from support import ROOT

import lurker
from lurker.playtest import Scenario
from lurker.simulation.profiles._sections import SECTIONS


@pytest.fixture
def engines():
    """Arcade loads OpenGL as it is imported, and a server may have none."""
    for module in surface.MODULES:
        try:
            importlib.import_module(module)
        except ImportError as error:
            unavailable(f"{module} cannot be imported: {error}")


def test_nothing_public_is_lost_or_changed(engines):
    kept = surface.kept()
    assert len(kept) > 500
    assert sorted(kept - surface.facts()) == []


def test_all_that_is_public_is_on_the_list(engines):
    assert sorted(surface.facts() - surface.kept()) == [], "run: python tests/surface.py"


def test_whatever_is_handed_out_has_a_public_name(engines):
    public = [each for module in surface.MODULES for each in surface.exported(module).values()]
    classes = [each for each in public if inspect.isclass(each)]
    given = [(owner, text) for kind in classes for _, owner, text in surface.results(kind)]
    given += [(each, each.__annotations__["return"]) for each in filter(inspect.isfunction, public)]
    found = [each for owner, text in given for each in surface.annotated(owner, text)]
    ours = {each for each in found if inspect.isclass(each) and surface.is_ours(each)}
    assert len(ours) > 20
    assert ours - {*classes, *SECTIONS.values()} == set()


def test_all_that_is_public_is_described(engines):
    assert re.findall(r"^### (\w+)\n\n(?=##)|^\*\*`(.*)`.*: $", reference.text(), re.M) == []


def test_a_scenario_and_a_profile_of_the_first_release_open_whole():
    scenario = Scenario.load(surface.SCENARIO)
    world = scenario.world()
    captain, walker = world.enemies
    assert (scenario.name, scenario.start, scenario.goal) == ("Yard", (0.5, 0.5), (15.5, 0.5))
    assert (captain.profile.name, captain.max_health, captain.group) == ("captain", 250, "watch")
    assert (captain.profile.sight.range, captain.profile.custom["bounty"]) == (6, 50)
    assert (len(walker.route_graph), world.ambient_light, world.pools[0].size) == (3, 0.5, 2)
    fittings = (world.doors, world.obstacles, world.areas, world.links, world.hiding_places)
    assert [len(each) for each in (*fittings, world.lights)] == [1] * 6

    stalker = lurker.Profile.load(ROOT / "tests" / "simulation" / "profiles" / "format-1.toml")
    assert (stalker.brain, stalker.awareness.gradual, stalker.sight.range) == ("stalker", True, 15)


def test_the_reference_is_up_to_date(engines):
    assert reference.PAGE.read_text("utf-8") == reference.text(), "run: python tests/reference.py"
