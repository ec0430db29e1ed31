"""Random calls over the public API: walls hold, and saves and replays match.

``benchmarks/bench_random_play.py`` plays the same games for far longer.
"""

import inspect
import random
import re
from pathlib import Path

import pytest
import shapely
from random_play.game import Game
from random_play.referee import Referee
from random_play.sites import SITES, Site, Solid
from random_play.turn import CALLS
from walking import box, room

import lurker


@pytest.mark.parametrize("site", SITES)
def test_random_play_finds_no_fault(site, tmp_path):
    game = Game(site, 0, tmp_path, enemies=25).play(30)
    assert game.enemy_seconds > 600
    assert game.seen.keys() >= {"Hit", "Died", "Arrived", "ProjectileStopped"}
    assert len(game.made) > 0.7 * len(CALLS)  # Each kind of level refuses some.


@pytest.mark.parametrize("kind", [lurker.World, lurker.Enemy, lurker.Target, lurker.Director])
def test_random_play_names_every_method_and_setting(kind):
    """A new one needs a call in ``tests/random_play/calls``. Properties are all read there."""
    files = Path(__file__).with_name("random_play").rglob("*.py")
    words = {*re.findall(r'[."](\w+)', "".join(file.read_text("utf-8") for file in files))}
    members = inspect.getmembers(kind, lambda it: callable(it) or getattr(it, "fset", None))
    assert not [name for name, _ in members if not name.startswith("_") and name not in words]


def test_the_referee_catches_a_flier_that_goes_through_a_deck():
    site = SITES["storeys"](random.Random(0), 24)
    world = lurker.World(site.level)
    drone, referee = world.spawn("drone", (20, 1, 4)), Referee(site, world)
    referee.note_fixtures()
    referee.watch()
    drone.warp((20, 1, 1))
    with pytest.raises(AssertionError, match="through the triangle"):
        referee.watch()


def test_the_referee_catches_a_body_that_changes_sides():
    wall = box(5, 0, 5.1, 8)
    site = Site(room(10, 10, wall), 10, [Solid(shapely.Polygon(wall))])
    world = lurker.World(site.level)
    enemy, referee = world.spawn(lurker.Profile(), (4, 4)), Referee(site, world)
    world.add_door([(0, 6), (5, 6)])
    referee.note_fixtures()
    for beyond in ((6, 4), (4, 7)):
        enemy.warp((4, 4))
        referee.excuse(enemy)
        referee.watch()
        enemy.warp(beyond)
        with pytest.raises(AssertionError, match="through POLYGON"):
            referee.watch()
