"""The graph, the trace and the breakpoints on which a brain debugger is built."""

import json
import sys

import pytest
from brain_bench import Bench, flag, job

from lurker import BadValueError
from lurker.brains import (
    FAILURE,
    SUCCESS,
    goal,
    machine,
    planner,
    selector,
    sequence,
    state,
    step,
    transition,
)
from lurker.brains._graph import Graph

near, fed, armed, work = flag("near"), flag("fed"), flag("armed"), job("work")
TREE = selector(sequence(near, state("fight", job("hit"))), work)
MACHINE = machine(
    state("calm", work),
    state("cross", job("shout")),
    transition("*", "cross", on="alarm", because="it was woken"),
    transition("cross", "calm", on=SUCCESS),
    transition(["calm", "cross"], FAILURE, when=near),
)
PLANNER = planner(
    goal("eat", fed),
    step("hunt", job("stalk"), needs=armed, gives=fed),
    step("arm", work, gives=armed),
)


def results(bench):
    nodes = bench.brain.graph().nodes
    return {nodes[at].name: tuple(each) for at, each in bench.instance.trace.results.items()}


def traced(root, **answers):
    bench = Bench(root, **answers)
    return bench, bench.brain.trace(bench.instance)


def test_a_graph_has_every_node_and_transition():
    graph = Bench(MACHINE).brain.graph()
    assert graph.nodes == (
        ("machine", "machine", "machine", -1),
        ("state", "calm", "state calm", 0),
        ("action", "work", "work", 1),
        ("state", "cross", "state cross", 0),
        ("action", "shout", "shout", 3),
    )
    assert set(graph.edges) == {
        *(("child", a, a, b, "", -1) for a, b in [(0, 1), (1, 2), (0, 3), (3, 4)]),
        ("start", 0, 0, 1, "", -1),
        ("transition", 0, 0, 3, "on 'alarm'", 0),
        ("transition", 0, 3, 1, "on success", 1),
        ("transition", 0, 1, "failure", "when near", 2),
        ("transition", 0, 3, "failure", "when near", 2),
    }


def test_a_graph_shows_what_each_step_of_a_planner_is_for_and_survives_json():
    graph = Bench(selector(TREE, MACHINE, PLANNER)).brain.graph()
    names = [each.name for each in graph.nodes]
    gives = {(names[e.source], e.label, names[e.target]) for e in graph.edges if e.kind == "gives"}
    assert gives == {("hunt", "fed", "eat"), ("arm", "armed", "hunt")}
    assert [each.kind for each in graph.nodes[-6:-3]] == ["planner", "goal", "step"]
    assert Graph.from_data(json.loads(json.dumps(graph))) == graph


def test_a_trace_has_each_nodes_last_result_and_when():
    bench, _ = traced(TREE)
    bench.think(after=1)
    assert results(bench)["near"] == ("failure", 1, "not near")
    bench.think(after=1, near=True)
    bench.think(after=1)
    assert results(bench) == {
        "selector": ("running", 1, ""),
        "near": ("success", 3, "near"),
        "work": ("halted", 2, ""),
        **dict.fromkeys(["sequence", "fight", "hit"], ("running", 2, "")),
    }


def test_a_trace_has_the_transitions_that_fired_and_why():
    bench, trace = traced(sequence(MACHINE, work))
    bench.think()
    bench.think("alarm", after=1)
    assert results(bench)["calm"] == ("halted", 1, "")
    bench.think(after=1, shout=SUCCESS)
    assert results(bench)["cross"] == ("success", 2, "cross succeeded")
    bench.think(after=1, near=True)
    assert list(trace.firings)[:3] == [
        (1, 1, 0, 2, 4, "received 'alarm'"),
        (2, 1, 1, 4, 2, "cross succeeded"),
        (3, 1, 2, 2, "failure", "near"),
    ]


def test_a_trace_says_what_became_of_a_goal():
    bench, _ = traced(selector(PLANNER, state("rest")), work=FAILURE)
    bench.think()
    assert results(bench)["eat"] == ("failure", 0, "arm failed")
    bench.think(after=1, armed=True)
    assert results(bench)["eat"] == ("running", 1, "")
    bench.think(after=1, fed=True)
    assert results(bench)["eat"][:2] == ("success", 2)


def test_a_recorder_can_take_only_what_has_changed():
    bench, trace = traced(MACHINE)
    bench.think()
    assert sorted(trace.take_changes()[0]) == [0, 1, 2]
    bench.think(after=1)
    assert trace.take_changes() == ({}, [])
    bench.think("alarm", after=1)
    changed, firings = trace.take_changes()
    assert (sorted(changed), [each.rule for each in firings]) == ([1, 2, 3, 4], [0])


def test_tracing_may_begin_and_end_in_mid_run():
    bench = Bench(TREE)
    bench.think()
    assert bench.instance.trace is None
    bench.brain.trace(bench.instance)
    assert set(results(bench)) == {"selector", "work"}
    bench.brain.stop_tracing(bench.instance)
    assert bench.think(near=True) == ["start hit", "hit", "halt work"]
    assert bench.instance.trace is None


@pytest.mark.parametrize(
    ("root", "node"),
    [
        *((TREE, node) for node in (work, "work", 5)),
        *((MACHINE, node) for node in ("calm", "state calm")),
        *((PLANNER, node) for node in ("arm", work)),
    ],
)
def test_a_breakpoint_stops_one_agent_before_it_enters_a_node(root, node):
    chosen = Bench(root)
    other = Bench(chosen.brain)
    chosen.brain.break_at(chosen.instance, node, lambda bench: bench.log.append("break"))
    assert other.think() == ["start work", "work"]
    assert chosen.think() == ["break", "start work", "work"]
    assert chosen.think() == ["work"]
    chosen.halt()
    chosen.brain.break_at(chosen.instance, node, None)
    assert chosen.think() == ["start work", "work"]


def test_a_breakpoint_opens_the_games_debugger_with_the_enemy_in_scope(monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: seen.append(sys._getframe(1).f_locals))
    bench = Bench(PLANNER)
    bench.brain.break_at(bench.instance, "eat")
    bench.think()
    assert seen == [{"enemy": bench}]
    with pytest.raises(BadValueError, match=r"no node 'hunts'\. Did you mean 'hunt'"):
        bench.brain.break_at(bench.instance, "hunts")
