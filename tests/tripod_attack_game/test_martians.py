"""What the player can count on the Martians to do."""

import math

import pytest
from night import causes, play, press, put, quiet_game

from tripod_attack._rules.game import Game
from tripod_attack._rules.profiles import SCOUT
from tripod_attack._village import plan
from tripod_attack._village.village import village

ALOFT = SCOUT.movement.fly_height
FIELD = (44.0, -117.0)  # dark, open, and far from the mother


def watched(distance, *, difficulty="normal", off=0.0):
    """A game in which one scout hangs still, so far west of the player, and looks east."""
    game = quiet_game(scouts=1, difficulty=difficulty)
    (scout,) = game.martians.scouts
    scout.brain_enabled = False
    scout.warp(village().ground.under(FIELD[0] - distance, FIELD[1], ALOFT))
    scout.facing = (math.cos(math.radians(off)), math.sin(math.radians(off)), 0)
    put(game, *FIELD)
    assert game.world.line_of_sight(scout.eye, game.player.eye)
    return game, scout


def seconds_to_be_seen(game, scout, **held):
    play(game, 12, lambda: scout.sees(game.target), **held)
    return game.world.time if scout.sees(game.target) else math.inf


def test_a_beam_finds_you_and_the_dark_beside_it_does_not():
    assert seconds_to_be_seen(*watched(11)) < 5
    assert seconds_to_be_seen(*watched(11, off=50)) == math.inf


def test_the_torch_gives_you_away_beyond_the_beam():
    assert seconds_to_be_seen(*watched(21)) == math.inf
    game, scout = watched(21)
    press(game, torch=True)
    assert seconds_to_be_seen(game, scout) < 6


def test_crouching_and_an_easier_game_buy_time():
    easy, normal, hard = (
        seconds_to_be_seen(*watched(10, difficulty=name)) for name in ("easy", "normal", "hard")
    )
    assert hard < normal < easy
    assert seconds_to_be_seen(*watched(10), crouch=True) > normal * 1.3


@pytest.mark.parametrize(("difficulty", "scouts"), [("easy", 15), ("normal", 20), ("hard", 24)])
def test_the_start_is_safe_on_every_difficulty(difficulty, scouts):
    game = Game.new(difficulty, 1)
    assert len(game.martians.scouts) == scouts
    assert not {"ALARM", "SUSPICION"} & set(causes(play(game, 40, step=0.1)))


def test_bracken_hides_someone_crouching_and_not_someone_standing():
    game = quiet_game(scouts=1)
    (scout,) = game.martians.scouts
    scout.brain_enabled, ground, tried = False, village().ground, 0
    game.martians.mother.brain_enabled = False
    for patch in [prop for prop in village().props if prop.kind == "bracken"][::6]:
        scout.warp(ground.under(patch.x - 4, patch.y, ALOFT))
        scout.facing = (1, 0, 0)
        put(game, patch.x, patch.y)
        play(game, 0.5, crouch=True)
        in_view = game.world.line_of_sight(scout.eye, ground.under(patch.x, patch.y, 1.6))
        if game.hidden and in_view and math.dist(scout.position[:2], patch[1:3]) > 3:
            tried += 1
            play(game, 8, lambda: not scout.awareness(), step=0.1, crouch=True)
            play(game, 2, step=0.1, crouch=True)
            assert not scout.awareness(), patch
            play(game, 6, lambda: scout.awareness() > 0, step=0.1)
            assert scout.awareness() > 0, patch
        put(game, *plan.START)
        scout.forget()
        play(game, 8, lambda: not scout.awareness(), step=0.1)
    assert tried > 8


def test_a_stone_draws_a_scout_to_where_it_fell():
    game, scout = watched(18, off=180)
    scout.brain_enabled = True
    press(game, throw="stone", heading=70, pitch=5)
    cues = play(game, 2.5)
    fell = next(cue.at for cue in cues if cue.cause.name == "CLATTER")
    assert "SUSPICION" in causes(cues)
    assert math.dist(scout.last_known, fell) < 0.01


def test_a_sighting_drops_chasers_who_search_and_go_back_to_her():
    game, scout = watched(9)
    scout.brain_enabled = True
    scout.go_to(game.player.at)
    play(game, 8, lambda: scout.awareness() > 0.4)
    scout.stop()
    cues = play(game, 8, lambda: game.martians.chasers)
    chasers = game.martians.chasers
    assert {"ALARM", "DROP", "HORN"} <= set(causes(cues + press(game)))
    assert len(chasers) == 3
    assert all(math.dist(each.position[:2], game.martians.hood[:2]) < 4 for each in chasers)
    assert all(each.airborne and each.position[2] > 10 for each in chasers)
    put(game, -90, 110)
    play(game, 30, lambda: any(each.state == "search" for each in chasers), step=0.1)
    assert min(math.dist(each.position[:2], FIELD) for each in chasers) < 3
    play(game, 90, lambda: not game.martians.chasers, step=0.1)
    assert not game.martians.chasers
    assert game.calm


def test_a_scout_flies_straight_over_a_hedge():
    game, scout = watched(11)
    (x, y), ground = (38, -97.7), village().ground
    assert not game.world.line_of_sight(ground.under(x, y - 5, 1), ground.under(x, y + 5, 1))
    scout.warp(ground.under(x, y - 5, ALOFT))
    scout.go_to(ground.under(x, y + 5))
    play(game, 10 / SCOUT.movement.walk_speed + 1.5, lambda: scout.move_status != "moving")
    assert scout.move_status == "arrived"


def test_scouts_keep_above_the_ground_and_out_of_doors_and_look_in_at_windows():
    game, ground, looked = Game.new("hard", 2), village().ground, set()
    for _ in range(240):
        play(game, 0.5, step=0.1)
        looked |= game.state.invasion.rounds.keys()
        for x, y, z in (scout.position for scout in game.martians.scouts):
            assert z - ground.height(x, y) > (2.5 if plan.building_at(x, y) else 0.5)
    assert len(looked) >= 2


@pytest.mark.parametrize("behind_the_curtain", [False, True])
def test_a_scout_that_hears_something_indoors_looks_in_at_the_windows(behind_the_curtain):
    game, house, ground = quiet_game(scouts=1), plan.SURGERY, village().ground
    (scout,) = game.martians.scouts
    put(game, *house.spot(*((-5.4, -2.4) if behind_the_curtain else (-3.5, 0))))
    scout.warp(ground.under(*house.spot(-1, 9), ALOFT))
    game.world.noise(ground.under(*house.spot(-3, 0), 1), 40)
    play(game, 15, lambda: game.state.invasion.rounds and scout.move_status == "arrived")
    assert min(math.dist(scout.eye, window.at) for window in village().windows) < 1.5
    cues = causes(play(game, 25, lambda: game.martians.chasers or not game.state.invasion.rounds))
    assert ("ALARM" in cues) == bool(game.martians.chasers) == (not behind_the_curtain)
    assert scout.brain_enabled == behind_the_curtain


def test_the_director_sends_a_scout_after_you_and_gives_you_a_rest_after_a_fright():
    game = quiet_game(scouts=1, paced=True)
    (scout,), (director,), (pool,) = game.martians.scouts, game.world.directors, game.world.pools
    scout.profile = scout.profile.replace(sight={"range": 0.1, "dark_range": 0.1})

    def gap():
        return math.dist(scout.position, game.player.at)

    play(game, 5, step=0.1)
    assert not director.enabled, "not at the start"
    put(game, *FIELD)
    play(game, 40, lambda: gap() < 12, step=0.1)
    assert gap() < 12
    game.target.damage(90)
    play(game, 30, step=0.1)
    assert director.phase == "fade", "the rest waits for the fright to pass"
    play(game, 10, lambda: director.phase == "relax", step=0.1)
    play(game, 25, lambda: gap() > 25, step=0.1)
    assert (director.phase, pool.enabled, gap() > 25) == ("relax", False, True)
    play(game, 120, lambda: director.phase != "relax", step=0.1)
    assert (director.phase, pool.enabled) == ("build_up", True)


def test_she_burns_you_at_close_range_unless_you_get_under_a_roof():
    def stand_off(*, shelter):
        game = quiet_game()
        game.world.pools[0].enabled = False
        house = plan.HOUSES[4]
        game.martians.mother.warp(village().ground.under(2, -40))
        put(game, 2, -50)
        cues = play(game, 10, lambda: game.martians.mother.attacking)
        if shelter:
            put(game, *house.spot(-3, 0))
        return game, causes(cues + play(game, 2))

    game, happened = stand_off(shelter=False)
    assert happened.index("CHARGE") < happened.index("RAY")
    assert game.health < 80
    assert game.state.hurt_by == "mother"
    assert stand_off(shelter=True)[0].health == 100
