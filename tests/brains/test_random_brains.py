"""Properties that hold for any tree, machine or planner, however nested."""

import contextlib
import itertools
import json
import random

from brain_bench import Bench
from hypothesis import given, settings
from hypothesis import strategies as st

from lurker import BrainError, brains
from lurker.brains import FAILURE, RUNNING, SUCCESS
from lurker.brains._brain import Brain

_serial = itertools.count()


def logger(what, name):
    def log(bench):
        bench.log.append((what, name))
        if bench.random.random() < bench.answers["raising"]:
            raise RuntimeError(name)

    return log


def chancy_action(_):
    name = next(_serial)

    def tick(bench, run):
        logger("tick", name)(bench)
        run.data["ticks"] = run.data.get("ticks", 0) + 1
        bench.log.append(("count", name, run.data["ticks"]))
        status = bench.random.choice([RUNNING, RUNNING, RUNNING, SUCCESS, FAILURE])
        if status is not RUNNING:
            bench.log.append(("finish", name))
        return status

    return brains.action(tick, start=logger("start", name), halt=logger("halt", name))


def chance(bench):
    return bench.random.random()


def logged_state(label, body):
    name = next(_serial)
    hooks = {"enter": "start", "update": "tick", "exit": "halt"}
    return brains.state(label, body, **{hook: logger(what, name) for hook, what in hooks.items()})


def chancy_machine(bodies, seed):
    rng = random.Random(seed)
    names = [f"s{place}" for place in range(len(bodies))]
    triggers = [{}, {"after": (0, 1)}, {"on": "bell"}, {"on": SUCCESS}, {"when": coin}]
    ends = [*itertools.pairwise(names)]
    ends += [(rng.choice([*names, "*"]), rng.choice([*names, SUCCESS, FAILURE])) for _ in range(3)]
    rules = [brains.transition(*pair, **rng.choice(triggers)) for pair in ends]
    return brains.machine(*map(logged_state, names, bodies), *rules)


def chancy_planner(bodies, seed):
    rng = random.Random(seed)
    facts = [coin, *map(brains.milestone, "abc")]
    goals = [brains.goal(f"g{n}", rng.choice(facts), priority=chance) for n in range(2)]
    steps = [
        brains.step(
            f"s{place}",
            body,
            needs=rng.choice([None, None, *facts]),
            gives=rng.choice(facts),
            cost=chance,
            interruptible=rng.random() < 0.8,
        )
        for place, body in enumerate([*bodies, *map(chancy_action, range(5))])
    ]
    return brains.planner(*goals, *steps, retry_after=(0, 1))


def branches(child):
    some = st.lists(child, min_size=1, max_size=3)
    chains = st.sampled_from([brains.sequence, brains.selector])
    return st.one_of(
        st.builds(lambda make, nodes, keep: make(*nodes, memory=keep), chains, some, st.booleans()),
        st.builds(lambda n, need: brains.parallel(*n, need=need), some, st.sampled_from([1, None])),
        some.map(lambda nodes: brains.random_selector(*nodes)),
        st.builds(
            lambda nodes, keep: brains.best_selector(*((chance, n) for n in nodes), memory=keep),
            some,
            st.booleans(),
        ),
        child.map(brains.invert),
        st.builds(brains.repeat, child, st.sampled_from([None, 2])),
        st.builds(brains.retry, child, st.sampled_from([None, 2])),
        st.builds(brains.cooldown, child, st.just((0, 1))),
        st.builds(brains.timeout, child, st.just((0, 1))),
        st.builds(logged_state, st.just("named"), child),
        st.builds(chancy_machine, some, st.integers(0, 999)),
        st.builds(chancy_planner, some, st.integers(0, 999)),
    )


coin = brains.condition(lambda bench: chance(bench) < 0.5)
actions = st.integers(0, 1).map(chancy_action)
leaves = st.one_of(actions, st.sampled_from([coin, brains.wait((0, 1)), brains.received("bell")]))
trees = branches(st.recursive(leaves, branches, max_leaves=12))
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def play(bench, thinks):
    log = []
    for _ in range(thinks):
        with contextlib.suppress(BrainError):
            bench.think(*["bell"] * bench.random.randrange(3), after=0.25)
        log += [*bench.log, ("state", bench.state, bench.instance.reason, bench.instance.since)]
    return log


@seeded
@given(trees, st.integers(0, 999), st.sampled_from([0, 0.02]))
def test_each_start_has_exactly_one_finish_or_halt(tree, seed, raising):
    bench = Bench(tree, seed, raising=raising)
    log = play(bench, 40)
    bench.answers["raising"] = 0
    counts = {}
    for what, name, *rest in log + bench.halt():
        if what == "start":
            assert name not in counts
            counts[name] = 0
        elif what == "tick":
            assert name in counts
        elif what == "count":
            counts[name] += 1
            assert rest == [counts[name]]
        elif what in ("finish", "halt"):
            del counts[name]
    assert not counts
    assert bench.instance.running == ()


@seeded
@given(trees, st.integers(0, 999), st.integers(0, 12))
def test_an_instance_goes_on_the_same_after_json_and_beside_another(tree, seed, thinks):
    brain = Brain(tree)
    kept, neighbour = Bench(brain, seed, raising=0), Bench(brain, seed + 1, raising=0)
    play(kept, thinks)
    loaded = Bench(Brain(tree), raising=0)
    loaded.instance = loaded.brain.restore(
        json.loads(json.dumps(kept.instance.to_data(), allow_nan=False))
    )
    loaded.random.setstate(kept.random.getstate())
    loaded.now = kept.now
    for _ in range(15):
        play(neighbour, 1)
        assert play(loaded, 1) == play(kept, 1)
        assert loaded.wake == kept.wake
    assert loaded.instance.to_data() == kept.instance.to_data()


def test_the_digest_follows_the_structure():
    def digest(seconds, memory=False):
        return Brain(brains.sequence(coin, brains.wait(seconds), memory=memory)).digest

    assert digest(1) == digest(1)
    assert len({digest(1), digest(2), digest(1, memory=True)}) == 3
