import math
from collections import Counter

import pytest
from brain_bench import POLL, Bench, flag, job, note, watched

from lurker import BadValueError, BrainError
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    action,
    best_selector,
    condition,
    cooldown,
    invert,
    machine,
    parallel,
    random_selector,
    received,
    repeat,
    retry,
    selector,
    sequence,
    state,
    timeout,
    wait,
)


def reporting(node):
    """A bench whose state is how the node ended, or "running"."""
    won = sequence(state("running", node), state("success"), memory=True)
    return Bench(selector(won, state("failure"), memory=True))


@pytest.mark.parametrize(
    ("make", "a", "b", "expected"),
    [
        (sequence, SUCCESS, SUCCESS, "success"),
        (sequence, SUCCESS, FAILURE, "failure"),
        (sequence, FAILURE, RUNNING, "failure"),
        (sequence, SUCCESS, RUNNING, "running"),
        (selector, FAILURE, FAILURE, "failure"),
        (selector, FAILURE, SUCCESS, "success"),
        (selector, SUCCESS, RUNNING, "success"),
        (selector, FAILURE, RUNNING, "running"),
        (parallel, SUCCESS, RUNNING, "running"),
        (parallel, RUNNING, FAILURE, "failure"),
        (parallel, SUCCESS, SUCCESS, "success"),
        (lambda a, b: parallel(a, b, need=1), RUNNING, SUCCESS, "success"),
        (lambda a, b: parallel(a, b, need=1), FAILURE, RUNNING, "running"),
        (lambda a, b: parallel(a, b, need=1), FAILURE, FAILURE, "failure"),
        (random_selector, FAILURE, SUCCESS, "success"),
        (random_selector, FAILURE, FAILURE, "failure"),
        (lambda a, b: best_selector((2, a), (1, b)), FAILURE, SUCCESS, "success"),
        (lambda a, b: best_selector((1, a), (2, b)), SUCCESS, RUNNING, "running"),
        (lambda a, _: invert(a), SUCCESS, None, "failure"),
        (lambda a, _: invert(a), FAILURE, None, "success"),
        (lambda a, _: invert(a), RUNNING, None, "running"),
        (lambda a, _: repeat(a), FAILURE, None, "failure"),
        (lambda a, _: retry(a), SUCCESS, None, "success"),
        (lambda a, _: a, None, None, "success"),
        (lambda a, _: a, True, None, "success"),
        (lambda a, _: a, False, None, "failure"),
    ],
)
def test_status(make, a, b, expected):
    bench = reporting(make(job("a"), job("b")))
    bench.think(a=a, b=b)
    assert bench.state == expected


@pytest.mark.parametrize(
    "wrap",
    [
        lambda node: node,
        sequence,
        selector,
        lambda node: sequence(node, memory=True),
        lambda node: selector(node, memory=True),
        parallel,
        random_selector,
        lambda node: best_selector((1, node)),
        invert,
        repeat,
        retry,
        lambda node: cooldown(node, 0),
        lambda node: timeout(node, 9),
        lambda node: state("busy", node),
        lambda node: machine(state("busy", node)),
    ],
)
def test_an_action_pre_empted_under_any_node_is_halted_once_and_starts_afresh(wrap):
    bench = Bench(selector(sequence(flag("alarm"), job("flee")), wrap(job("work"))))
    assert bench.think() == ["start work", "work"]
    assert bench.think() == ["work"]
    assert bench.think(alarm=True) == ["start flee", "flee", "halt work"]
    assert bench.think() == ["flee"]
    assert bench.think(alarm=False) == ["halt flee", "start work", "work"]


def test_an_earlier_child_that_starts_running_halts_the_later_one_once():
    bench = Bench(sequence(job("a"), job("b")), a=SUCCESS)
    assert bench.think() == ["start a", "end a", "start b", "b"]
    assert bench.think() == ["start a", "end a", "b"]
    assert bench.think(a=RUNNING) == ["start a", "a", "halt b"]
    assert bench.think() == ["a"]


@pytest.mark.parametrize(("make", "onward"), [(sequence, SUCCESS), (selector, FAILURE)])
def test_memory_resumes_at_the_running_child(make, onward):
    bench = Bench(make(job("a"), job("b"), memory=True), a=onward)
    bench.think()
    assert bench.think(a=RUNNING) == ["b"]


def test_parallel_leaves_ended_children_alone_and_halts_the_rest():
    bench = Bench(sequence(parallel(job("a"), job("b"), job("c"), need=2), wait(9), memory=True))
    bench.think(a=SUCCESS)
    assert bench.think() == ["b", "c"]
    assert bench.think(b=SUCCESS) == ["end b", "halt c"]


def test_random_selector_follows_its_weights_and_keeps_its_choice():
    tree = random_selector((3, job("a")), job("b"), (lambda bench: 0, job("never")))
    firsts = Counter()
    for seed in range(2000):
        bench = Bench(tree, seed)
        chosen = bench.think()[-1]
        assert bench.think() == [chosen]
        firsts[chosen] += 1
    assert set(firsts) == {"a", "b"}
    assert firsts["a"] / 2000 == pytest.approx(0.75, abs=0.03)


def test_best_selector_switches_only_past_its_margin():
    def fear(bench):
        return bench.answers["fear"]

    bench = Bench(best_selector((fear, job("flee")), (5, job("fight")), margin=1), fear=0)
    assert bench.think() == ["start fight", "fight"]
    assert bench.think(fear=5.9) == ["fight"]
    assert bench.think(fear=6.1) == ["start flee", "flee", "halt fight"]
    assert bench.think(fear=4.1) == ["flee"]
    assert bench.think(flee=FAILURE) == ["end flee", "start fight", "fight"]

    fixed = Bench(best_selector((fear, job("flee")), (5, job("fight")), memory=True), fear=0)
    fixed.think()
    assert fixed.think(fear=99) == ["fight"]


@pytest.mark.parametrize(("loop", "status"), [(repeat, SUCCESS), (retry, FAILURE)])
def test_loops_count_their_runs_and_never_hang(loop, status):
    bench = reporting(loop(job("a"), 3))
    for expected in ("running", "running", status.value):
        assert bench.think(a=status) == ["start a", "end a"]
        assert bench.state == expected
    assert Bench(loop(job("a")), a=status).think() == ["start a", "end a"]


def test_a_repeated_wait_loses_no_time():
    bench = Bench(repeat(wait(2)))
    bench.think()
    bench.think(after=2)
    assert bench.wake == 4


def test_cooldown_runs_on_world_time_while_its_branch_is_left():
    shoot = cooldown(job("shoot"), 2)
    bench = Bench(selector(sequence(flag("away"), wait(99)), shoot, wait(99)), shoot=SUCCESS)
    assert bench.think() == ["start shoot", "end shoot"]
    assert bench.think(after=1.9) == []
    assert bench.think(after=0.1) == ["start shoot", "end shoot"]
    bench.think(away=True)
    assert bench.think(after=3, away=False)[:2] == ["start shoot", "end shoot"]


def test_cooldown_starts_on_a_halt_but_not_on_a_false_condition():
    guarded = cooldown(sequence(flag("near"), job("bite")), 2)
    bench = Bench(selector(sequence(flag("away"), wait(99)), guarded, wait(99)))
    bench.think()
    assert bench.think(near=True) == ["start bite", "bite"]
    assert bench.think(away=True) == ["halt bite"]
    assert bench.think(after=1, away=False) == []
    assert bench.think(after=1) == ["start bite", "bite"]


def test_timeout_halts_and_fails():
    bench = reporting(timeout(job("a", poll=False), 3))
    bench.think()
    assert bench.wake == 3
    assert bench.think(after=2.9) == ["a"]
    assert bench.think(after=0.1) == ["halt a"]
    assert bench.state == "failure"


def test_times_can_be_ranges_or_functions():
    wakes = []
    for seed in range(200):
        bench = Bench(wait(lambda bench: (1, 2.5)), seed)
        bench.think()
        wakes.append(bench.wake)
    assert 1 <= min(wakes) < 1.1
    assert 2.4 < max(wakes) <= 2.5


@pytest.mark.parametrize(
    ("tree", "wake"),
    [
        (job("a"), POLL),
        (job("a", poll=3), 3),
        (job("a", poll=False), math.inf),
        (selector(flag("x"), wait(7)), POLL),
        (selector(flag("x", poll=False), wait(7)), 7),
        (selector(flag("x", poll=False) & flag("y"), wait(7)), 7),
        (selector(wait(7), flag("x")), 7),
        (parallel(wait(7), wait(4)), 4),
        (state("rest"), math.inf),
        (watched("rest"), POLL),
        (flag("x", poll=False), POLL),
    ],
)
def test_a_brain_sleeps_unless_something_polled_is_in_play(tree, wake):
    bench = Bench(tree)
    bench.think()
    assert bench.wake == wake


def test_a_run_has_its_own_scratch_and_alarm():
    @action(start=lambda bench, run: run.wake_in(5), poll=False)
    def count(bench, run):
        run.data["calls"] = run.data.get("calls", 0) + 1
        bench.log.append((run.data["calls"], run.elapsed, run.now))
        return SUCCESS if run.due else RUNNING

    bench = Bench(count)
    bench.think(after=1)
    assert bench.think(after=2) == [(2, 2, 3)]
    assert bench.wake == 6
    assert bench.think(after=3) == [(3, 5, 6), (1, 0, 6)]


def test_an_alarm_of_no_time_asks_for_the_next_tick():
    bench = Bench(action(lambda bench, run: run.wake_in(0) or RUNNING, poll=False))
    bench.think(after=3)
    assert bench.wake == 3


def test_conditions_combine():
    a, b = flag("a"), flag("b")
    for x in (False, True):
        for y in (False, True):
            for node, expected in ((a & ~b, x and not y), (~(a | b), not (x or y))):
                bench = reporting(node)
                bench.think(a=x, b=y)
                assert (bench.state == "success") == expected
    assert str(~a & (a | b)) == "not a and (a or b)"
    assert str(invert(~a)) == "a"


def test_a_tree_reacts_to_an_event():
    bench = Bench(selector(sequence(received("alarm"), job("run"), memory=True), job("rest")))
    assert bench.brain.listens("alarm")
    assert not bench.brain.listens("lunch")
    assert bench.think("lunch") == ["start rest", "rest"]
    assert bench.think("alarm") == ["start run", "run", "halt rest"]
    assert bench.think() == ["run"]


def test_the_innermost_state_is_reported_with_its_reason():
    hunt = state("hunt", selector(sequence(flag("near"), state("bite")), job("run")))
    bench = Bench(selector(sequence(flag("sees"), hunt), state("rest", because="all is quiet")))
    seen = []
    for answers in ({}, {"sees": True}, {"near": True}, {}, {"near": False}, {"sees": False}):
        bench.think(after=1, **answers)
        seen.append((bench.state, bench.instance.since))
    assert seen == [("rest", 1), ("hunt", 2), ("bite", 3), ("bite", 3), ("hunt", 5), ("rest", 6)]
    assert bench.instance.reason == "all is quiet"
    bench.think(sees=True, near=True)
    assert bench.instance.reason == "near"


@pytest.mark.parametrize(
    "choose",
    [selector, lambda first, second: best_selector((2, first), (1, second))],
)
def test_in_a_tree_the_old_state_exits_before_the_new_one_enters(choose):
    bench = Bench(choose(sequence(flag("x"), watched("new")), watched("old", job("a"))))
    bench.think()
    assert bench.think(x=True) == ["halt a", "exit old", "enter new", "update new"]


def test_a_node_used_twice_runs_twice_over():
    pause = wait(1)
    bench = reporting(parallel(pause, sequence(wait(0.5), pause, memory=True)))
    for after in (0, 0.5, 0.5):
        bench.think(after=after)
    assert (bench.state, bench.wake) == ("running", 1.5)


@pytest.mark.parametrize("hook", ["start", "tick", "halt"])
def test_a_leaf_that_raises_is_named_and_leaves_the_mind_usable(hook):
    def step(name):
        def run(bench):
            if name == hook and bench.answers["broken"]:
                raise KeyError("oops")
            return RUNNING

        return run

    risky = action(step("tick"), start=step("start"), halt=step("halt"), name="risky")
    tree = parallel(job("beside"), state("busy", risky), job("last"))
    bench = Bench(tree, broken=True, last=FAILURE)
    with pytest.raises(BrainError, match=r"'risky' raised KeyError: 'oops'") as caught:
        bench.think()
    assert isinstance(caught.value.__cause__, KeyError)
    assert bench.log.count("halt beside") == 1
    assert bench.instance.running == ()
    assert bench.think(broken=False, last=RUNNING)[0] == "start beside"
    assert bench.state == "busy"


@pytest.mark.parametrize(
    ("leaf", "words"),
    [
        (action(lambda bench: "done", name="x"), "must return SUCCESS"),
        (condition(lambda bench: FAILURE, name="x"), "must return True or False"),
        (best_selector((lambda bench: math.nan, wait(1))), "finite number"),
        (wait(lambda bench: -1), "at least 0"),
    ],
)
def test_a_bad_answer_is_an_error(leaf, words):
    with pytest.raises(BrainError, match=words):
        Bench(leaf).think()


def test_a_halt_from_inside_a_think_follows_it():
    def leave(bench):
        bench.brain.halt(bench.instance, bench, bench.now)
        return RUNNING

    bench = Bench(parallel(job("a"), action(leave, halt=note("halt leave"))))
    assert bench.think() == ["start a", "a", "halt leave", "halt a"]


def paused(enemy):
    yield


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: sequence(), "at least one child"),
        (lambda: sequence(lambda enemy: True), "@condition or @action"),
        (lambda: selector([wait(1)]), "Unpack it"),
        (lambda: repeat("chase"), "needs a node"),
        (lambda: repeat(wait(1), 0), "at least 1"),
        (lambda: parallel(wait(1), need=2), "at most 1"),
        (lambda: wait(math.nan), "finite"),
        (lambda: wait((3, 1)), "upper end"),
        (lambda: cooldown(2, wait(1)), "needs a node"),
        (lambda: random_selector((-1, wait(1))), "weight"),
        (lambda: best_selector((wait(1), 3)), r"\(score, node\) pairs"),
        (lambda: condition(lambda: True), "one argument"),
        (lambda: action(lambda a, b, c: None), r"\(enemy\) or \(enemy, run\)"),
        (lambda: action(paused), "could not be saved"),
        (lambda: job("a", poll=0), "poll"),
        (lambda: not flag("x"), "~, & and"),
        (lambda: received(3), "event class"),
    ],
)
def test_mistakes_are_refused_when_the_tree_is_built(build, words):
    with pytest.raises(BadValueError, match=words):
        build()
