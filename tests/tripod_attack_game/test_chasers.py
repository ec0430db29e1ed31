"""How chasers attack, where they can follow, and what keeps them off."""

import itertools
import math

import numpy as np
import pytest
import shapely
from night import STEP, causes, doorways_of, look_at, play, press, put, quiet_game

from tripod_attack._art.martians import CHASER_NOSE, CHASER_TAIL, chaser_body
from tripod_attack._art.stance import FEET, Surroundings
from tripod_attack._rules.doors import HOLDS
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import STANDING, bearing, direction
from tripod_attack._rules.profiles import CHASER
from tripod_attack._rules.solids import RADIUS, solids
from tripod_attack._village import plan
from tripod_attack._village.church import GALLERY, GALLERY_EDGE
from tripod_attack._village.village import village

HEDGE = (38, -97.7)  # it runs east and west
STREET = (3, -72)
BY_THE_HEARTH = plan.SURGERY.spot(-3, 0.5)


def hunted(spot, game=None):
    game = game or quiet_game()
    put(game, *spot)
    game.world.alert(game.player.at)
    return game


def leaper(game):
    return next((each for each in game.martians.chasers if each.attack_name == "leap"), None)


def shut_in(plot):
    game = quiet_game()
    for way in doorways_of(plot):
        game.doors.swing(way, [])
    return game


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spot", [STREET, BY_THE_HEARTH, (2, -44), (10, -20)])
def test_standing_still_is_fatal_but_not_within_six_seconds(spot, seed):
    """The last two places are within reach of the heat ray too."""
    game = hunted(spot, Game.new("normal", seed))
    play(game, 40, lambda: game.state.hurt_by)
    first_blow = game.world.time
    play(game, 40, lambda: game.state.outcome)
    assert game.state.outcome == "died"
    assert game.world.time - first_blow >= 6


@pytest.mark.parametrize("dodges", [False, True])
def test_a_chaser_warns_before_it_leaps_and_a_side_step_dodges(dodges):
    game = hunted(STREET)
    assert causes(play(game, 30, lambda: leaper(game)))[-1] == "HISS"
    chaser, warned_at = leaper(game), game.world.time
    look_at(game, chaser.eye)
    cues = play(game, 2, lambda: chaser.activity == "dash", right=dodges)
    assert game.world.time - warned_at > 0.6
    cues += play(game, 2, lambda: not chaser.attacking, right=dodges)
    assert "LEAP" in causes(cues)
    assert (game.health == 100) == dodges


def test_running_straight_on_is_no_escape():
    game = hunted((4, -66))
    play(game, 30, lambda: any(each.position[1] < -60 for each in game.martians.chasers))
    play(game, 7, lambda: game.health < 100, forward=1, sprint=True, heading=170)
    assert game.health < 100


def test_standing_on_a_table_is_no_refuge():
    game = quiet_game()
    hunted(village().places["surgery"], game)
    play(game, 40, lambda: game.health < 100)
    assert game.health < 100


@pytest.mark.parametrize("plot", [plan.CHURCH, plan.SURGERY, plan.INN, plan.HOUSES[4]])
def test_nowhere_on_a_floor_is_out_of_reach_of_a_bite(plot):
    """Between the pews, above all."""
    world, door = quiet_game().world, doorways_of(plot)[0].middle
    reach = CHASER.body.radius + CHASER.attacks["bite"].reach + RADIUS
    spans = (np.arange(0.5 - size / 2, size / 2, 0.5) for size in (plot.width, plot.depth))
    places = (village().ground.under(*plot.spot(*spot)) for spot in itertools.product(*spans))
    free = [at for at in places if solids().push_out(*at, STANDING) == at[:2]]
    assert len(free) > 100
    assert max(math.dist(world.path(door, at, CHASER).points[-1], at) for at in free) < reach


def test_chasers_vault_a_hedge():
    x, y = HEDGE
    game = hunted((x, y - 4))
    play(game, 2)
    chaser = game.martians.chasers[0]
    chaser.warp(village().ground.under(x, y + 4))
    play(game, 3, lambda: chaser.position[1] < y)
    assert chaser.position[2] - village().ground.height(*chaser.position[:2]) > 2


def test_chasers_drop_from_the_gallery_after_you():
    floor = village().ground.height(*plan.CHURCH[:2])
    game = hunted(plan.CHURCH.spot(GALLERY_EDGE - 3, 4.2))
    play(game, 2)
    chaser = game.martians.chasers[0]
    chaser.warp((*plan.CHURCH.spot(GALLERY_EDGE + 2, 4.3), floor + GALLERY))
    play(game, 2, lambda: chaser.position[2] < floor + 1)
    assert chaser.position[2] < floor + 1
    assert math.dist(chaser.position, game.player.at) < 5, "it took the stair"


def test_the_player_shuts_a_door_which_then_stops_them():
    game, front = quiet_game(), doorways_of(plan.SURGERY)[0]
    for walks_out in (False, True):
        put(game, *plan.SURGERY.spot(-1.2, 2.6))
        look_at(game, (*front.middle[:2], game.player.eye[2]))
        assert game.prompt == ("Open the door" if walks_out else "Shut the door")
        assert "DOOR" in causes(press(game, use=True))
        play(game, 1, step=0.1, forward=1, sprint=True)
        assert (plan.building_at(*game.player.at[:2]) is None) == walks_out


@pytest.mark.parametrize("plot", [plan.SURGERY, plan.INN, plan.HOUSES[3], plan.CHURCH])
def test_shut_doors_hold_for_a_while_and_are_then_broken_for_good(plot):
    game = hunted(plot.spot(-3, 0.5), shut_in(plot))
    play(game, 40, lambda: game.doors.battered)
    way, began = game.doors.battered[0], game.world.time
    cues = causes(play(game, 10, lambda: way not in game.doors.whole))
    assert game.world.time - began == pytest.approx(HOLDS, abs=0.2)
    assert (cues.count("BATTER") >= 4, "SMASH" in cues, game.health) == (True, True, 100)
    assert way.slab not in game.doors.slabs
    play(game, 20, lambda: game.health < 100)
    assert game.health < 100


def test_the_advice_for_a_house_mostly_works():
    """Shut the doors, and hide behind the curtain."""
    unhurt = 0
    for seed in range(5):
        game = quiet_game(seed=seed)
        for way in doorways_of(plan.SURGERY):
            game.doors.swing(way, [])
        play(hunted(BY_THE_HEARTH, game), 1)
        put(game, *plan.SURGERY.spot(-5.5, -3.2))
        assert game.hidden
        cues = play(game, 70, lambda g=game: g.health < 100 or not g.martians.hunting, step=0.1)
        assert "SMASH" in causes(cues)
        unhurt += game.health == 100
    assert unhurt >= 4


def test_the_model_is_as_long_as_it_is_said_to_be():
    along = [y for mesh in chaser_body().meshes for y in mesh.points[:, 1]]
    assert (max(along), -min(along)) == pytest.approx((CHASER_NOSE, CHASER_TAIL), abs=0.08)


def test_a_pack_in_a_small_room_is_drawn_clear_of_the_walls_and_of_one_another():
    game = hunted(BY_THE_HEARTH)
    game.target.health, crowded = 1e6, 0
    play(game, 30, lambda: game.state.hurt_by)
    for _ in range(100):
        play(game, 4 * STEP)
        spines, places = [], [each.position for each in game.martians.chasers]
        for chaser, at in zip(game.martians.chasers, places, strict=True):
            heading, others = bearing((0, 0), chaser.facing), [p for p in places if p != at]
            around = Surroundings(game.world, at, heading, others, game.player.at)
            (forward, hunch), (x, y, _) = around.trunk(), direction(heading)
            ends = [(0, forward + hunch * end) for end in (CHASER_NOSE, -CHASER_TAIL)]
            tips = [
                (at[0] + x * ahead + y * right, at[1] + y * ahead - x * right, at[2] + 0.6)
                for right, ahead in (*ends, *itertools.starmap(around.foothold, FEET))
            ]
            middle = at[0], at[1], at[2] + 0.6
            assert not any(game.world.raycast(middle, tip, bodies=False) for tip in tips[2:])
            assert not game.world.raycast(*tips[:2], bodies=False)
            spines.append(shapely.LineString(tips[:2]))
            crowded += (forward, hunch) != (0, 1)
        assert not any(a.intersects(b) for a, b in itertools.combinations(spines, 2))
    assert crowded > 30
