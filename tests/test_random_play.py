"""Random calls over the public API: walls hold, and saves and replays match.

``benchmarks/bench_random_play.py`` plays the same games for far longer.
"""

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
    assert len(game.made) > 0.8 * len(CALLS)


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
