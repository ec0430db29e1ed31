import math

import pytest
from scenario_files import PATROL, SENTRY, YARD, loaded
from support import ROOT

import lurker
from lurker.playtest import Scenario, play, sweep

AT_ONCE = "[player]\nlatest_entry = 0\n"


def test_rushing_takes_the_shortest_way_at_a_run(tmp_path):
    run = play(loaded(tmp_path, YARD), "rush")
    assert (run.outcome, run.detected, run.damage) == ("escaped", False, 0)
    assert run.seconds == pytest.approx(20 / 5.8, abs=0.02)


def test_sneaking_goes_round_a_sentry_that_rushing_runs_into(tmp_path):
    scenario = loaded(tmp_path, YARD + SENTRY)
    sneak, rush = play(scenario, "sneak"), play(scenario, "rush")
    assert (sneak.outcome, sneak.detected, rush.detected) == ("escaped", False, True)
    assert rush.detected_at == pytest.approx(4.5 / 5.8, abs=0.25)


def test_sneaking_is_seen_far_less_than_rushing_among_patrols():
    sneak, rush = sweep(Scenario.load(ROOT / "examples" / "museum.toml"), runs=10, workers=1)
    assert sneak.detection.high < rush.detection.low
    assert sneak.escape.value > rush.escape.value


def test_a_player_who_stands_in_view_dies_and_one_who_hides_runs_out_of_time(tmp_path):
    def idler(player):
        player.stop()

    seen = play(loaded(tmp_path, YARD + SENTRY + "[player]\nstart = [9, 1.5]"), idler)
    assert (seen.outcome, seen.damage >= 100, seen.position) == ("died", True, (9, 1.5))
    hidden = play(loaded(tmp_path, YARD + SENTRY), idler, seconds=7)
    assert (hidden.outcome, hidden.seconds, hidden.detected) == ("timeout", 7, False)


def test_a_goal_across_a_thin_wall_is_not_reached(tmp_path):
    text = YARD + "[player]\ngoal = [10.4, 1.5]\n[[doors]]\noutline = [[10, 0], [10, 5]]"
    run = play(loaded(tmp_path, text), "rush", seconds=6)
    assert (run.outcome, run.position[0] < 10) == ("timeout", True)


def test_an_enemy_out_of_sight_makes_no_difference_to_the_sneak(tmp_path):
    def ends_with(extra):
        scenario = loaded(tmp_path, YARD + SENTRY + AT_ONCE + extra)
        return [play(scenario, seconds=seconds).position for seconds in (0.5, 3)]

    alone = ends_with("")
    ambush = ends_with("[[enemies]]\nat = [12, 4.5]\nfacing = [-1, 0]")
    assert ambush[0] == alone[0]
    assert ambush[1] != alone[1]


def test_a_bot_is_shown_only_hostile_enemies_in_its_sight(tmp_path):
    others = '[[enemies]]\nat = [10, 4.5]\n[[enemies]]\nat = [0.5, 0.5]\nteam = "player"\n'
    seen = []

    def look(player):
        seen.extend(player.enemies)

    play(loaded(tmp_path, YARD + SENTRY + others + AT_ONCE), look, seconds=0.1)
    assert [(each.position, each.facing, each.sight_range, each.sees_player) for each in seen] == [
        ((17, 1.5), (-1, 0), 12, False)
    ]


def test_a_stone_draws_a_sentry_off(tmp_path):
    places = []

    def thrower(player):
        if not player.time:
            assert [player.throw((10, 0.5)) for _ in range(2)] == [True, False]
        places.append(player.enemies[0].position)

    play(loaded(tmp_path, YARD + SENTRY), thrower, seconds=2)
    assert math.dist(places[0], places[-1]) > 1


def test_a_bot_carries_nothing_from_run_to_run(tmp_path):
    class Counter:
        calls = 0

        def __call__(self, player):
            self.calls += 1
            player.blackboard["calls"] = player.blackboard.get("calls", 0) + 1
            assert self.calls == player.blackboard["calls"] == round(player.time * 5) + 1

    found = sweep(loaded(tmp_path, YARD), [Counter, Counter()], runs=2, seconds=1, workers=1)
    assert [result.bot for result in found] == ["Counter", "Counter"]


def test_a_bots_error_names_it_the_seed_and_its_line(tmp_path):
    def clumsy(player):
        player.go_to(player.goal, gait="sprint")

    with pytest.raises(lurker.LurkerError, match=r"clumsy .* seed 4 .*test_bots.py, line.*gait"):
        play(loaded(tmp_path, YARD), clumsy, seed=4)


def test_the_recording_of_a_run_is_that_run_and_replays(tmp_path):
    scenario, file = loaded(tmp_path, YARD + PATROL), tmp_path / "run.rec"
    run = play(scenario, seed=5, record=file)
    assert run == play(scenario, seed=5) != play(scenario, seed=6)
    replayed = lurker.debug.replay(file)
    assert replayed.matched
    assert replayed.world.targets[0].position == run.position


def test_bots_cross_the_storeys_of_a_real_level(data):
    scenario = Scenario.load(data / "meshes" / "dungeon.obj")
    assert [play(scenario, bot).outcome for bot in ("sneak", "rush")] == ["escaped"] * 2
