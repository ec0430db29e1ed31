"""Real levels, against a search of their own physics. The benchmark tries far more pairs."""

import functools
import math
import random

import pytest
from platformers import LEVELS, ArcadeScene, Platformer, RectScene, profile_for


@functools.cache
def game_and_pairs(data, name):
    game = Platformer.real(data, name)
    return game, game.pairs()


def sample(pairs, count):
    return random.Random(1).sample(pairs, min(count, len(pairs)))


@pytest.mark.parametrize("name", LEVELS)
def test_enemies_reach_what_the_search_does_and_never_trespass(data, name):
    game, pairs = game_and_pairs(data, name)
    missed, trespassers = game.missed_alone(pairs := sample(pairs, 150))
    assert len(missed) <= len(pairs) / 100
    assert trespassers == 0


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("engine", [RectScene, ArcadeScene])
def test_they_get_there_by_controls_alone(data, engine, fps):
    if engine is ArcadeScene:
        pytest.importorskip("arcade", exc_type=ImportError)
    missed = tried = 0
    for name in ("pirate 0", "arcade ladders", "ldtk 0", "ldtk 3"):
        game, pairs = game_and_pairs(data, name)
        missed += len(game.missed_by_controls(pairs := sample(pairs, 5), engine, fps))
        tried += len(pairs)
    assert missed <= tried / 20


@pytest.mark.parametrize("name", ["arcade level 1", "ldtk 1", "ldtk 2"])
def test_a_jumper_catches_a_player_on_every_surface(data, name):
    game, pairs = game_and_pairs(data, name)
    assert game.uncaught(pairs) == []


def test_one_that_is_slow_to_turn_swings_out_to_get_under_a_ledge(data):
    game, pairs = game_and_pairs(data, "pirate 0")
    tucked = [pair for pair in pairs if math.dist(pair[1], (2272, 448)) < 8]
    assert len(tucked) == 4
    assert game.missed_alone(tucked, profile_for(game.physics, acceleration=None)) == ([], 0)


def test_a_jump_from_the_brink_is_made_when_frames_are_quicker_than_ticks(data):
    game, pairs = game_and_pairs(data, "pirate 0")
    over = [pair for pair in pairs if math.dist(pair[0], (2080, 1152)) < 8]
    assert len(over) > 5
    assert game.missed_by_controls(over, RectScene, 144) == []


def test_a_gap_hardly_higher_than_the_body_is_jumped_into_at_30_frames_a_second(data):
    game, pairs = game_and_pairs(data, "ldtk 3")
    assert game.missed_by_controls(pairs, RectScene, 30) == []


def test_one_that_overrates_its_jump_finds_another_way(data):
    game, pairs = game_and_pairs(data, "ldtk 0")
    boaster = profile_for(game.physics, jump_height=3.4)
    assert not game.missed_by_controls(sample(pairs, 10), RectScene, 60, boaster)
