from dataclasses import dataclass

import pytest
from brain_bench import POLL, Bench, flag, job, watched

from lurker import BadValueError
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    machine,
    selector,
    sequence,
    state,
    transition,
    wait,
)


@dataclass
class Knock:
    times: int


def test_a_transition_halts_the_body_then_exits_then_enters_then_updates():
    a, b = watched("a", job("x")), watched("b", job("y"))
    bench = Bench(machine(a, b, transition("a", "b", when=flag("go"))))
    assert bench.think() == ["enter a", "update a", "start x", "x"]
    assert bench.think(go=True) == ["halt x", "exit a", "enter b", "update b", "start y", "y"]
    assert (bench.state, bench.instance.reason) == ("b", "go")
    assert bench.halt() == ["halt y", "exit b"]


def test_a_timer_counts_from_each_entry():
    rules = transition("a", "b", after=2), transition("b", "a", on="back")
    bench = Bench(machine(state("a"), state("b"), *rules))
    bench.think()
    assert bench.wake == 2
    bench.think(after=1.9)
    assert bench.state == "a"
    bench.think(after=0.1)
    assert bench.state == "b"
    bench.think("back", after=5)
    assert bench.wake == 9


def test_all_that_a_transition_asks_for_must_be_met():
    rule = transition("a", "b", on="bell", after=1, when=lambda bench: bench.answers["awake"])
    bench = Bench(machine(state("a"), state("b"), rule), awake=True)
    bench.think("bell")
    bench.think(after=2)
    bench.think("bell", awake=False)
    assert bench.state == "a"
    bench.think("bell", awake=True)
    assert bench.state == "b"


def test_events_match_by_class_or_name_and_each_is_used_once_in_order():
    def greet(bench, run):
        bench.log.append(run.events)

    brain = machine(
        state("a"),
        state("b", enter=greet),
        state("c"),
        transition("a", "c", on="bell"),
        transition(["a", "c"], "b", on=Knock),
        transition("b", "c", on=[Knock, "bell"]),
    )
    bench = Bench(brain)
    assert bench.think(Knock(2)) == [(Knock(2),)]
    assert (bench.state, bench.instance.reason) == ("b", "received Knock")
    for events, expected in (((Knock(1), "bell"), "c"), (("bell", Knock(1)), "b"), (("x",), "a")):
        bench = Bench(brain)
        bench.think(*events)
        assert bench.state == expected


@pytest.mark.parametrize(("status", "expected"), [(SUCCESS, "won"), (FAILURE, "lost")])
def test_transitions_follow_how_the_body_ended(status, expected):
    bench = Bench(
        machine(
            *(state("try", job("x")), state("won"), state("lost")),
            transition("try", "won", on=SUCCESS),
            transition("try", "lost"),
        )
    )
    bench.think()
    assert bench.state == "try"
    bench.think(x=status)
    assert bench.state == expected


def test_a_body_that_ends_starts_again_within_the_same_stay():
    bench = Bench(machine(watched("a", job("x"))))
    bench.think()
    assert bench.think(x=SUCCESS) == ["update a", "end x", "start x", "end x"]
    assert bench.wake == POLL


def test_rules_from_any_state_rank_in_order_and_do_not_restart_their_goal():
    bench = Bench(
        machine(
            *(state("rest"), watched("bite"), state("run")),
            transition("*", "bite", when=flag("near")),
            transition("*", "run", when=flag("sees")),
            transition("*", "bite", on="again"),
        )
    )
    bench.think(sees=True)
    assert bench.state == "run"
    assert bench.think(near=True) == ["enter bite", "update bite"]
    assert bench.think() == ["update bite"]
    assert bench.think("again") == ["exit bite", "enter bite", "update bite"]
    bench.think(near=False)
    assert bench.state == "run"


def test_a_cycle_is_bounded_and_no_state_updates_after_its_exit():
    always = flag("always")
    rules = transition("a", "b", when=always), transition("b", "a", when=always)
    bench = Bench(machine(watched("a"), watched("b"), *rules), always=True)
    assert bench.think() == ["enter a", "exit a", "enter b", "update b"]
    assert bench.think() == ["exit b", "enter a", "exit a", "enter b", "update b"]


def test_machines_and_trees_nest_and_the_outer_machine_has_an_event_first():
    inner = machine(
        watched("aim"),
        watched("fire"),
        transition("aim", "fire", on=["go", "stop"]),
        transition("fire", SUCCESS, after=1),
    )
    outer = machine(
        state("fight", sequence(inner, state("gloat"), memory=True)),
        state("rest"),
        transition("fight", "rest", on="stop"),
        transition("rest", "fight", on="go"),
    )
    bench = Bench(selector(sequence(flag("flee"), state("flee")), outer))
    bench.think()
    assert bench.think("stop") == ["exit aim"]
    assert bench.think("go") == ["enter aim", "update aim"]
    bench.think("go")
    assert bench.state == "fire"
    assert bench.think(after=1) == ["exit fire"]
    assert bench.state == "gloat"
    bench.think(flee=True)
    assert bench.think(flee=False) == ["enter aim", "update aim"]


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: machine(), "at least one state"),
        (lambda: machine(wait(1)), "states and transitions"),
        (lambda: machine(state("a"), state("a")), "two states named 'a'"),
        (lambda: machine(state("chase"), transition("chase", "chas", after=1)), "mean 'chase'"),
        (lambda: machine(state("a"), transition("z", "a", after=1)), "unknown state 'z'"),
        (lambda: machine(state("a"), state("b"), transition("b", "a", after=1)), "'b' is unreach"),
        (lambda: machine(state("a"), state("b"), transition("a", "b")), "has no body"),
        (lambda: transition("a", RUNNING), "not RUNNING"),
        (lambda: transition("a", "b", when=wait(1)), "must be a condition"),
        (lambda: transition("a", "b", on=Knock(1)), "event class"),
        (lambda: state(""), "name"),
    ],
)
def test_mistakes_are_refused_when_the_machine_is_built(build, words):
    with pytest.raises(BadValueError, match=words):
        build()


DOOR = machine(
    state("shut"),
    state("open", selector(flag("held"), wait((1, 2)))),
    transition("shut", "open", on=Knock),
    transition("open", "shut"),
    transition("*", FAILURE, when=~flag("whole")),
)


def test_text_marks_the_running_branch():
    bench = Bench(DOOR, whole=True)
    bench.think(Knock(1))
    assert bench.brain.text(bench.instance).splitlines() == [
        "* machine",
        "    any state -> failure when not whole",
        "    state shut",
        "      -> open on Knock",
        "*   state open",
        "*     selector",
        "        held",
        "*       wait 1 to 2 s",
        "      -> shut on finishing",
    ]
    assert "*" not in str(DOOR)


def test_mermaid_has_every_edge_and_keeps_names_as_text():
    lines = [line.strip() for line in DOOR.mermaid().splitlines()]
    assert lines[0] == "flowchart TD"
    assert {'n1 -->|"on Knock"| n2', "n0 -->|start| n1", "n3 --- n5"} <= set(lines)
    assert state('<b>"x"\n').mermaid().endswith('n0("state #60;b#62;#34;x#34;#10;")')
