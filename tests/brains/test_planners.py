import json
import math

import pytest
from brain_bench import Bench, flag, job
from stages import field
from support import python

import lurker
import lurker.debug
from lurker import BadValueError, BrainError, brains
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    goal,
    milestone,
    planner,
    selector,
    sequence,
    state,
    step,
    wait,
)
from lurker.enemies import attack, chase, remembers_target, target_in_reach

dead, loaded, near, safe, hurt = (
    flag(name, poll=False) for name in ("dead", "loaded", "near", "safe", "hurt")
)


def task(name, gives, **options):
    return step(name, job(name, poll=False), gives=gives, **options)


KILL = goal("kill", dead)
FLEE = goal("flee", safe, when=hurt, priority=1)
SHOOT = task("shoot", dead, needs=loaded)
RELOAD = task("reload", loaded, cost=2)
STAB = task("stab", dead, needs=near, cost=2)
APPROACH = task("approach", near, cost=lambda bench: bench.answers.get("distance", 5))
RUN = task("run", safe)


def gunner(*more, **options):
    return planner(KILL, SHOOT, RELOAD, STAB, APPROACH, *more, **options)


def report(bench):
    return list(bench.brain.plans(bench.instance))


def test_it_runs_the_cheapest_plan_in_order_and_then_succeeds():
    bench = Bench(sequence(gunner(), state("gloat"), memory=True))
    assert bench.think() == ["start reload", "reload"]
    assert report(bench) == ["plan for kill: reload (2), shoot (1); 3 in all"]
    assert bench.state == "reload"
    assert bench.instance.reason == "it planned reload (2), shoot (1) for kill"
    assert bench.think(loaded=True) == ["start shoot", "shoot", "halt reload"]
    assert bench.think(dead=True) == ["halt shoot"]
    assert (bench.state, bench.instance.reason) == ("gloat", "the goal kill was met")
    assert report(bench) == []


def test_costs_depend_on_the_agent():
    brain = Bench(gunner()).brain
    close, far = Bench(brain, distance=0.5), Bench(brain, distance=9)
    assert (close.think()[0], far.think()[0]) == ("start approach", "start reload")
    assert report(close) == ["plan for kill: approach (0.5), stab (2); 2.5 in all"]


def test_it_plans_again_when_a_fact_changes_but_not_when_only_a_cost_does():
    bench = Bench(gunner())
    bench.think()
    assert bench.think(distance=0) == ["reload"]
    assert bench.think(near=True) == ["start stab", "stab", "halt reload"]
    assert bench.think(near=False, distance=5) == ["start reload", "reload", "halt stab"]


def test_a_plan_is_kept_when_a_new_one_is_no_cheaper():
    bench = Bench(planner(KILL, task("stab", dead, needs=near, cost=3), SHOOT, RELOAD))
    bench.think()
    for is_near in (True, False, True):
        assert bench.think(near=is_near) == ["reload"]


def test_a_free_step_is_dropped_once_its_facts_hold():
    bench = Bench(gunner(), distance=0)
    bench.think()
    assert bench.think(near=True) == ["start stab", "stab", "halt approach"]


def test_a_step_that_succeeds_without_its_effect_is_run_again_but_once_a_think():
    bench = Bench(gunner(), loaded=True)
    bench.think()
    assert bench.think(shoot=SUCCESS) == ["end shoot", "start shoot", "end shoot"]
    assert bench.think() == ["start shoot", "end shoot"]
    assert bench.wake == 0.25


def test_a_failed_step_is_planned_round_for_as_long_as_the_way_round_takes():
    bench = Bench(gunner())
    bench.think()
    assert bench.think(reload=FAILURE) == ["end reload", "start approach", "approach"]
    assert bench.think(after=5, reload=RUNNING, distance=50) == ["approach"]
    assert bench.think(near=True) == ["start stab", "stab", "halt approach"]
    assert bench.think(near=False) == ["start approach", "approach", "halt stab"]


def test_a_failed_step_is_tried_again_once_the_way_round_has_been_followed_to_its_end():
    bench = Bench(planner(KILL, SHOOT, task("kick", dead, cost=5)), loaded=True, shoot=FAILURE)
    assert bench.think() == ["start shoot", "end shoot", "start kick", "kick"]
    assert bench.think(after=2, kick=SUCCESS, shoot=RUNNING) == ["end kick", "start shoot", "shoot"]


def test_when_every_way_has_failed_it_gives_way_and_says_why_and_tries_later():
    bench = Bench(selector(gunner(retry_after=2), state("sulk")))
    bench.think()
    bench.think(after=3, reload=FAILURE)
    assert bench.think(after=3, approach=FAILURE) == ["end approach"]
    assert report(bench) == ["no plan for kill: reload failed; approach failed"]
    assert (bench.state, bench.wake) == ("sulk", 8)
    assert bench.instance.reason == "there was no plan for kill: reload failed; approach failed"
    assert bench.think(after=1) == []
    assert bench.think(after=1, reload=RUNNING) == ["start reload", "reload"]


def test_steps_that_all_fail_at_once_end_the_think_even_with_no_rest():
    bench = Bench(selector(gunner(retry_after=0), state("sulk")), reload=FAILURE, approach=FAILURE)
    for _ in range(2):
        assert bench.think() == ["start reload", "end reload", "start approach", "end approach"]
        assert (bench.state, bench.wake) == ("sulk", 0.25)


def test_a_higher_goal_takes_over_in_mid_step_and_then_hands_back():
    bench = Bench(gunner(FLEE, RUN))
    bench.think()
    assert report(bench)[0] == "no plan for flee: it counts only when hurt"
    assert bench.think(hurt=True) == ["start run", "run", "halt reload"]
    assert "*   goal flee: wants safe, when hurt, priority 1" in bench.brain.text(bench.instance)
    assert "    goal kill" in bench.brain.text(bench.instance)
    assert bench.think(safe=True) == ["halt run", "start reload", "reload"]


def test_a_step_that_both_goals_want_goes_on_through_the_change():
    bench = Bench(gunner(FLEE, task("cover", safe, needs=loaded)))
    bench.think()
    assert bench.think(hurt=True) == ["reload"]
    assert report(bench) == ["plan for flee: reload (2), cover (1); 3 in all"]


def test_a_higher_goal_that_fails_at_once_does_not_disturb_the_running_step():
    bench = Bench(gunner(FLEE, RUN), hurt=True, run=FAILURE)
    bench.think()
    assert bench.think(after=1) == ["start run", "end run", "reload"]
    assert report(bench)[0] == "no plan for flee: run failed"


def test_a_step_starts_again_if_a_failed_rival_replaced_its_order():
    def order(bench):
        bench.log.append("order")
        bench.instance.claim()

    walk = step("walk", brains.action(lambda _: RUNNING, start=order), gives=dead)
    stumble = step("stumble", brains.action(lambda _: FAILURE, start=order), gives=safe)
    bench = Bench(planner(KILL, FLEE, walk, stumble))
    bench.think()
    assert bench.think(hurt=True) == ["order", "order"]
    assert (bench.state, bench.instance.dropped) == ("walk", False)


def test_a_step_that_is_not_interruptible_runs_to_its_end():
    throw = task("throw", dead, needs=loaded, interruptible=False)
    bench = Bench(planner(KILL, FLEE, throw, RUN), loaded=True)
    bench.think()
    assert bench.think(loaded=False, hurt=True) == ["throw"]
    assert bench.think(throw=SUCCESS) == ["end throw", "start run", "run"]


@pytest.mark.parametrize(("is_near", "then"), [(False, "approach"), (True, "idle")])
def test_such_a_step_is_not_blamed_for_failing_once_its_needs_have_lapsed(is_near, then):
    bench = Bench(planner(KILL, task("stab", dead, needs=near, interruptible=False), APPROACH))
    bench.think(near=True)
    bench.think(near=is_near, stab=FAILURE)
    assert bench.state == then


def test_priorities_may_vary_and_a_margin_stops_dithering():
    fear = goal("flee", safe, priority=lambda bench: bench.answers["fear"])
    bench = Bench(gunner(fear, RUN, margin=0.5), fear=0)
    states = []
    for level in (0, 0.4, 0.6, -0.4, -0.6):
        bench.think(fear=level)
        states.append(bench.state)
    assert states == ["reload", "reload", "run", "run", "reload"]
    assert bench.wake == 0.25


def test_of_equal_goals_the_first_written_wins():
    bench = Bench(planner(goal("flee", safe, when=hurt), KILL, RUN, SHOOT), loaded=True)
    bench.think()
    bench.think(hurt=True)
    assert bench.state == "run"


def test_milestones_order_steps_that_nothing_senses_and_last_for_one_pursuit():
    aimed, fired = milestone("aimed"), milestone("fired")
    steps = step("fire", wait(1), needs=milestone("aimed"), gives=fired)
    bench = Bench(planner(goal("harass", fired), steps, step("aim", wait(1), gives=aimed)))
    states = []
    for _ in range(4):
        bench.think(after=1)
        states.append(bench.state)
    assert states == ["aim", "fire", "aim", "fire"]
    with pytest.raises(BrainError, match="'aimed' has an answer only in a planner"):
        Bench(aimed).think()


@pytest.mark.parametrize(
    ("parts", "why"),
    [
        ([RUN], "it wants dead, which no step gives"),
        ([SHOOT], "shoot needs loaded, which no step gives"),
        ([SHOOT, task("reload", loaded, cost=lambda _: math.inf)], "reload has an infinite cost"),
        (
            [SHOOT, task("loot", loaded, needs=dead)],
            "the needs go in a circle: it wants dead; shoot needs loaded",
        ),
        (
            [
                task("execute", dead, needs=loaded & near),
                task("fetch", loaded & ~near),
                task("rush", near & ~loaded),
            ],
            "in any order, the steps undo what is needed",
        ),
    ],
)
def test_with_no_plan_it_fails_at_once_and_says_why(parts, why):
    bench = Bench(selector(planner(KILL, *parts), state("sulk")))
    assert bench.think() == []
    assert (bench.state, report(bench)) == ("sulk", [f"no plan for kill: {why}"])


def test_with_nothing_to_do_it_fails_so_that_the_next_branch_runs():
    bench = Bench(selector(gunner(), state("patrol")), dead=True)
    bench.think()
    assert (bench.state, report(bench)) == ("patrol", ["no plan for kill: it is met already"])


def test_a_search_stops_at_its_limit_and_is_not_repeated_until_a_fact_changes():
    levers = [flag(f"lever{n}", poll=False) for n in range(30)]
    every = levers[0]
    for lever in levers[1:]:
        every &= lever
    asked = []
    steps = [task(f"pull{n}", lever) for n, lever in enumerate(levers)]
    last = task("open", dead, needs=every, cost=lambda _: asked.append(1) or 1)
    bench = Bench(planner(KILL, last, *steps, limit=500))
    bench.think()
    bench.think()
    assert report(bench) == ["no plan for kill: the search reached its limit of 500 states"]
    assert len(asked) == 1
    bench.think(**{f"lever{n}": True for n in range(25)})
    assert report(bench)[0].endswith("open (1); 6 in all")


def test_an_infinite_cost_is_polled_until_it_comes_down():
    bench = Bench(selector(planner(KILL, STAB, APPROACH), state("sulk")), distance=math.inf)
    bench.think()
    assert (bench.state, bench.wake) == ("sulk", 0.25)
    bench.think(distance=3)
    assert (bench.state, bench.wake) == ("approach", math.inf)


def test_it_sleeps_and_polls_only_the_facts_that_matter():
    asked = []

    def polled(name):
        return brains.condition(lambda b: asked.append(name) or b.answers.get(name), name=name)

    quiet = Bench(gunner(FLEE, task("run", safe, needs=polled("rested"))))
    quiet.think()
    assert (quiet.wake, asked) == (math.inf, [])

    bench = Bench(
        planner(KILL, task("shoot", dead, needs=polled("armed")), task("kick", dead, cost=5))
    )
    bench.think()
    bench.think()
    bench.log, asked[:] = [], []
    assert bench.brain.think(bench.instance, bench, 1.0, (), 0.25, woken=False) == 1.25
    assert (asked, bench.log) == (["armed"], [])
    bench.answers["armed"] = True
    bench.brain.think(bench.instance, bench, 1.25, (), 0.25, woken=False)
    assert (asked, bench.state) == (["armed", "armed"], "shoot")


def test_a_planner_may_be_a_step_of_another_and_is_halted_from_the_inside_out():
    inner = planner(goal("arm", loaded), RELOAD)
    bench = Bench(planner(KILL, SHOOT, step("prepare", inner, gives=loaded)))
    bench.think()
    assert [line.split(":")[0] for line in report(bench)] == ["plan for kill", "plan for arm"]
    assert bench.halt() == ["halt reload"]
    assert (bench.instance.running, report(bench)) == ((), [])


def saved_in_mid_plan():
    bench = Bench(gunner(FLEE, RUN), hurt=True, run=FAILURE, reload=FAILURE)
    bench.think()
    return bench, json.loads(json.dumps(bench.instance.to_data(), allow_nan=False))


def test_a_plan_its_failures_and_its_reasons_are_saved():
    kept, data = saved_in_mid_plan()
    loaded_bench = Bench(gunner(FLEE, RUN), **kept.answers)
    loaded_bench.instance = loaded_bench.brain.restore(data)
    assert report(loaded_bench) == report(kept)
    assert report(kept)[1] == "plan for kill: approach (5), stab (2); 7 in all"
    for change in ({"distance": 50}, {"reload": RUNNING}, {"near": True}, {"run": RUNNING}, {}):
        assert loaded_bench.think(after=0.5, **change) == kept.think(after=0.5, **change)
        assert loaded_bench.instance.to_data() == kept.instance.to_data()


@pytest.mark.parametrize(
    "damage", [{"goal": 9}, {"steps": [4, 4]}, {"costs": []}, {"facts": [10**12]}, {"failed": 1}]
)
def test_a_damaged_plan_is_refused(damage):
    bench, data = saved_in_mid_plan()
    data["records"][0][1] |= damage
    with pytest.raises(BadValueError, match="saved state is damaged"):
        bench.brain.restore(data)


def load_gun(enemy):
    enemy.blackboard["loaded"] = True


is_loaded = brains.condition(lambda enemy: "loaded" in enemy.blackboard, name="loaded", poll=False)
FIGHTER = planner(
    goal("kill", ~remembers_target),
    step("shoot", attack, needs=is_loaded & target_in_reach, gives=~remembers_target),
    step("close in", chase, needs=is_loaded, gives=target_in_reach, cost=3),
    step("load", sequence(wait(1), brains.action(load_gun), memory=True), gives=is_loaded),
)


def test_an_enemy_fights_by_a_plan_and_a_game_saved_in_mid_plan_goes_on_the_same(tmp_path):
    world = lurker.World(field(), brains={"fighter": FIGHTER})
    enemy = world.spawn("guard", (5, 5), facing=(1, 0), brain="fighter")
    player = world.add_target((11, 5))
    world.run(0.5)
    assert "load (1), close in (3), shoot (1)" in str(enemy.explain(player))
    assert enemy.brain_text().endswith("plan for kill: load (1), close in (3), shoot (1); 5 in all")
    world.save(tmp_path / "game.save")
    other = lurker.World.load(tmp_path / "game.save", brains={"fighter": FIGHTER})
    events = world.run(6)
    assert list(map(repr, other.run(6))) == list(map(repr, events))
    assert [e.new for e in events if isinstance(e, lurker.StateChanged)] == ["close in", "shoot"]
    assert sum(isinstance(each, lurker.Hit) for each in events) >= 2


def test_explain_and_recordings_give_the_plan_or_why_there_is_none(tmp_path):
    world = lurker.World(field(), brains={"fighter": FIGHTER})
    enemy = world.spawn("guard", (5, 5), facing=(1, 0), brain="fighter")
    with lurker.debug.record(world, tmp_path / "game.lurk"):
        world.run(0.5)
        player = world.add_target((5, 15), footsteps=False)
        world.run(0.5)
        assert str(enemy.explain(player)).endswith("no plan for kill: it is met already")
        player.warp((11, 5))
        world.run(0.6)
    recording = lurker.debug.Recording(tmp_path / "game.lurk")
    (early,), (late,) = (recording.at(t).enemies[enemy.id].explanations for t in (0.9, 1.6))
    assert early.endswith("no plan for kill: it is met already")
    assert late.endswith("plan for kill: load (1), close in (3), shoot (1); 5 in all")


def test_it_prints_its_goals_and_steps():
    brain = planner(FLEE, task("run", safe & ~near, needs=hurt | near, interruptible=False))
    assert str(brain).splitlines() == [
        "planner",
        "  goal flee: wants safe, when hurt, priority 1",
        "  step run: needs hurt or near, gives safe and not near, costs 1, not interruptible",
        "    run",
    ]
    assert 'n2 -.->|"safe"| n1' in brain.mermaid()


def test_building_and_printing_a_planner_loads_no_kernel():
    code = (
        "import sys; from lurker.brains import *; done = milestone('done');"
        "print(planner(goal('g', done), step('s', wait(1), gives=done)));"
        "assert 'lurker._jit' not in sys.modules"
    )
    result = python("-c", code)
    assert result.returncode == 0, result.stderr


def too_many_ways():
    wants = dead
    for n in range(40):
        wants &= flag(f"a{n}") | flag(f"b{n}")
    return planner(goal("g", wants), RUN)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: planner(KILL), "at least one step"),
        (lambda: planner(RUN), "at least one goal"),
        (lambda: planner(KILL, wait(1)), "takes goals and steps"),
        (lambda: planner(KILL, RUN, RUN), "two steps named 'run'"),
        (lambda: planner(KILL, task("s", flag("dead"))), "two different facts named 'dead'"),
        (lambda: planner(KILL, task("s", dead | safe)), "must have one outcome"),
        (lambda: planner(KILL, task("s", dead, needs=near & ~near)), "can never hold"),
        (lambda: planner(KILL, RUN, limit=10**9), "limit must be at most"),
        (lambda: task("s", dead, cost=-1), "cost of the step 's' must be at least 0"),
        (lambda: task("s", {"dead": True}), "gives= of the step 's' must be a function"),
        (lambda: step("s", len, gives=dead), "needs a node"),
        (lambda: goal("g", wait(1)), "must be a condition"),
        (lambda: selector(RUN), "needs a node"),
        (too_many_ways, "at most 256 ways"),
    ],
)
def test_mistakes_are_named_when_it_is_built(make, words):
    with pytest.raises(BadValueError, match=words):
        make()


@pytest.mark.parametrize("cost", [-1, math.nan, None, "far"])
def test_a_bad_cost_names_its_step(cost):
    with pytest.raises(BrainError, match="cost of the step 'approach'"):
        Bench(gunner(), distance=cost).think()


def test_one_plain_function_is_one_fact():
    def is_fed(bench):
        return False

    bench = Bench(planner(goal("eat", is_fed), task("graze", is_fed)))
    assert bench.think() == ["start graze", "graze"]
