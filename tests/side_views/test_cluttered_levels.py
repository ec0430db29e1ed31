"""Awkward levels, against a search of their own physics."""

import pytest
from platformers import BUILDS, TILE, Platformer, RectScene, clutter, profile_for

import lurker

TALL, SMALL, HEAVY = BUILDS


@pytest.mark.parametrize("seed", [2, 3, 8, 10, 18, 20])
def test_enemies_reach_all_that_the_search_does(seed):
    game = Platformer.cluttered(seed)
    assert game.missed_alone(game.pairs(), seconds=40) == ([], 0)


@pytest.mark.parametrize("physics", BUILDS)
def test_nobody_lets_go_of_a_ladder_through_the_floor_at_its_foot(physics):
    rows = [".H......", ".H......", ".H......", "######..", "........", "........", "########"]
    game, trip = Platformer.drawn(rows, physics), ((96, 320), (96, 64))
    way = game.send([]).path(*trip, profile_for(physics))
    assert max(x for x, _ in way.points) > 6 * TILE
    assert game.missed_alone([trip], seconds=10) == ([], 0)


def test_a_full_jump_is_held_until_the_feet_are_over_the_ledge():
    game = Platformer.drawn(["......", "......", "..---.", "......", "......", "######"], TALL)
    assert game.missed_by_controls([((32, 64), (224, 256))], RectScene, 60, seconds=3) == []


@pytest.mark.parametrize("seed", [8, 20])
def test_odd_jumps_follow_changes_as_if_the_level_had_been_made_so(seed):
    rows, cells = [list(row) for row in clutter(seed)], [(1, 9), (9, 2), (20, 6)]
    for column, row in cells:
        rows[row][column] = "#"
    made = Platformer.drawn(["".join(row) for row in rows], HEAVY)
    fresh, profile = lurker.World(made.level), profile_for(HEAVY)
    changed = lurker.World(Platformer.cluttered(seed).level)
    changed.spawn(profile.replace(brain=None), made.pairs()[0][0])
    for cell in cells:
        changed.set_cells([cell], solid=True)
    for trip in made.pairs()[::3]:
        ours, theirs = (world.path(*trip, profile) for world in (changed, fresh))
        assert (ours.complete, ours.length) == (theirs.complete, pytest.approx(theirs.length))
