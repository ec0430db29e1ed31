"""The player's attack, the bots that use it or run, and what a run notes of who did what."""

import math

import pytest
from scenario_files import SENTRY, YARD, loaded

import lurker
from lurker.playtest import Wound, play, sweep

AT_ONCE = "[player]\nlatest_entry = 0\n"
DUMMY = """
[profiles.dummy]
body.max_health = 1e6
sight.range = 0
[[enemies]]
profile = "dummy"
at = {at}
"""


def dummy(at):
    return DUMMY.format(at=list(at))


def gunner(player):
    player.attack(player.enemies[0] if player.enemies else None)


def hits_in(tmp_path, text, bot=gunner, seconds=10):
    """Each hit of a run, as its recording has it."""
    play(loaded(tmp_path, YARD + text), bot, seconds=seconds, record=tmp_path / "run.rec")
    return [
        each for each in lurker.debug.Recording(tmp_path / "run.rec").events if each.kind == "Hit"
    ]


@pytest.mark.parametrize("cooldown", [0.1, 0.5, 0.7])
def test_attacks_come_at_the_cooldown_and_not_at_the_pace_of_thinking(tmp_path, cooldown):
    weapon = f"attack_cooldown = {cooldown}\nattack_accuracy = 1\nattack_damage = 7\n"
    hits = hits_in(tmp_path, AT_ONCE + weapon + dummy((5, 1.5)))
    assert len(hits) == math.ceil(10 / cooldown)
    assert {each.fields["damage"] for each in hits} == {7}


def test_the_share_that_hit_is_the_accuracy(tmp_path):
    weapon = "attack_cooldown = 0.1\nattack_accuracy = 0.3\n"
    assert len(hits_in(tmp_path, AT_ONCE + weapon + dummy((5, 1.5)), seconds=60)) == pytest.approx(
        180, abs=35
    )


@pytest.mark.parametrize(
    ("at", "rest", "reached"),
    [
        ((9.05, 1.5), "", True),  # a gap of 7.95 m between the bodies
        ((9.15, 1.5), "", False),
        ((5, 1.5), "[[doors]]\noutline = [[3, 0], [3, 3]]", False),
        ((5, 1.5), '[[obstacles]]\noutline = [[3, 0], [3, 3]]\nblocks = "sight"', False),
        ((5, 1.5), '[[obstacles]]\noutline = [[3, 0], [3, 3]]\nblocks = "movement"', True),
        ((5, 1.5), '[[enemies]]\nprofile = "dummy"\nteam = "player"\nat = [3, 1.5]', False),
    ],
)
def test_an_attack_needs_reach_sight_and_a_clear_line(tmp_path, at, rest, reached):
    assert bool(hits_in(tmp_path, AT_ONCE + dummy(at) + rest, seconds=3)) == reached


def test_an_order_to_attack_stands_until_the_enemy_is_out_of_sight(tmp_path):
    def once(player):
        if not player.time:
            player.attack(player.enemies[0])
            player.go_to((8, 1.5), gait="sneak")

    hedge = '[[obstacles]]\noutline = [[7, 1], [7.4, 1], [7.4, 2], [7, 2]]\nblocks = "sight"'
    weapon = "attack_accuracy = 1\nattack_reach = 20\n"
    assert len(hits_in(tmp_path, AT_ONCE + weapon + dummy((12, 0.4)), once)) == 20
    assert 1 <= len(hits_in(tmp_path, AT_ONCE + weapon + dummy((12, 0.4)) + hedge, once)) <= 5


def test_attacking_is_heard(tmp_path):
    listener = "[[enemies]]\nat = [9, 0.5]\nfacing = [1, 0]"
    for noise, comes in ((0, False), (12, True)):
        text = YARD + AT_ONCE + f"attack_noise = {noise}\n" + dummy((3, 1.5)) + listener
        assert play(loaded(tmp_path, text), gunner, seconds=3).detected == comes


def test_only_a_sighting_can_be_attacked(tmp_path):
    with pytest.raises(lurker.LurkerError, match=r"enemy must be one of player\.enemies, not 3"):
        play(loaded(tmp_path, YARD), lambda player: player.attack(3))


def test_the_fighter_gets_past_a_sentry_that_kills_a_runner(tmp_path):
    text = YARD + SENTRY + "attack.wind_up = 0\n[player]\nhealth = 10\nattack_damage = 50"
    fight, rush = sweep(loaded(tmp_path, text), ["fight", "rush"], runs=8, workers=1)
    assert (rush.death.value, fight.escape.value) == (1, 1)
    assert {run.kills for run in fight.runs} == {1}


def test_the_fighter_charges_an_archer_that_outranges_it(tmp_path):
    archer = "attack.ranged = true\nattack.reach = 12\nattack.damage = 1\n"
    run = play(loaded(tmp_path, YARD + SENTRY + archer + AT_ONCE + "attack_reach = 1"), "fight")
    assert (run.outcome, run.kills, run.damage > 0) == ("escaped", 1, True)


def test_the_fighter_gives_up_on_what_it_cannot_kill(tmp_path):
    run = play(loaded(tmp_path, YARD + AT_ONCE + dummy((12, 0.5))), "fight")
    assert (run.outcome, run.kills) == ("escaped", 0)
    assert run.seconds == pytest.approx(15 + 20 / 2.5, abs=0.5)


def test_a_badly_hurt_fighter_runs_for_the_goal(tmp_path):
    tough = "body.max_health = 1e6\nattack.damage = 20\n"
    run = play(loaded(tmp_path, YARD + SENTRY + tough + AT_ONCE), "fight")
    assert (run.outcome, run.damage) == ("escaped", 80)


def test_the_evader_walks_until_it_is_seen_and_then_runs(tmp_path):
    assert play(loaded(tmp_path, YARD), "evade").seconds == pytest.approx(20 / 2.5, abs=0.05)
    places = [
        play(loaded(tmp_path, YARD + SENTRY + AT_ONCE), "evade", seconds=seconds).position
        for seconds in (2.4, 2.8)
    ]
    assert math.dist(*places) > 0.4 * 2.5 + 0.3


def test_a_run_says_who_spotted_and_who_killed_the_player(tmp_path):
    sentry = SENTRY + "attack.damage = 30\nattack.wind_up = 2\nattack.cooldown = 9\n"
    archer = (
        '[[enemies]]\nname = "archer"\nat = [1, 0.5]\nfacing = [-1, 0]\n'
        "attack = {ranged = true, reach = 20, damage = 80, wind_up = 5}\n"
    )

    def shouter(player):
        if 1 < player.time < 1.3:
            player.throw((3, 0.5))

    run = play(loaded(tmp_path, YARD + sentry + archer + AT_ONCE + "start = [9, 1.5]"), shouter)
    assert (run.detected_by.enemy, run.detected_by.position) == ("sentry", (9, 1.5))
    assert run.detected_by.enemy_position == pytest.approx((17, 1.5), abs=0.1)
    assert (run.outcome, run.killed_by.enemy, run.killed_by.position) == (
        "died",
        "archer",
        (9, 1.5),
    )
    assert run.wounds == (
        Wound(enemy="sentry", attack=None, hits=1, damage=30),
        Wound(enemy="archer", attack=None, hits=1, damage=80),
    )


def test_an_enemy_from_a_pool_goes_by_its_profiles_name(tmp_path):
    pool = '[[enemies]]\nprofile = "scout"\nat = [3, 1.5]\nfacing = [-1, 0]\n'
    pool += "[[pools]]\nsize = 2\nhome = [20, 1]\n"
    run = play(loaded(tmp_path, YARD + pool + AT_ONCE), lambda player: None)
    assert (run.detected_by.enemy, run.killed_by.enemy) == ("scout", "chaser")


def test_a_run_tells_an_enemys_named_attacks_apart(tmp_path):
    brute = (
        '[[enemies]]\nname = "brute"\nat = [3, 1.5]\nfacing = [-1, 0]\n'
        "attacks.jab = {damage = 1, cooldown = 1}\nattacks.hook = {damage = 5, cooldown = 3}\n"
    )
    run = play(loaded(tmp_path, YARD + brute + AT_ONCE), lambda player: None, seconds=12)
    assert {each.attack: each.damage / each.hits for each in run.wounds} == {"jab": 1, "hook": 5}
