"""Seeded random brains think, sleep and save exactly as they did in the first release.

Run this file with that release on PYTHONPATH, and ``tests`` too, to print the expected hashes.
"""

import hashlib
import itertools
import json
import random

import pytest
from brain_bench import Bench

from lurker import BrainError, brains
from lurker.brains import FAILURE, RUNNING, SUCCESS

BRAINS_IN_A_BATCH = 100
EXPECTED = [
    "fd806879502e",
    "399b452baaad",
    "de5c990162c4",
    "9303c2067797",
    "2d6eb8695c53",
    "acda5f7753bc",
]


class Maker:
    """Draws brains with every kind of node, hook and transition."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = (f"n{number}" for number in itertools.count())
        self.flags = [self.flag() for _ in range(4)]

    def flag(self):
        name = next(self.names)

        def ask(bench):
            meddle(bench, name, 0.1)
            return bench.answers.get(name, False)

        return brains.condition(ask, name=name, poll=self.pick([True, False, False, 0.4]))

    def condition(self):
        a, b = self.pick(self.flags), self.pick(self.flags)
        return self.pick([a, a, a, ~a, ~~a, a & ~b, a | b, ~(a & b), brains.received("bell")])

    def hook(self):
        name = next(self.names)

        def with_run(bench, run):
            meddle(bench, (name, run.elapsed, run.events, run.due, dict(run.data)))
            if bench.random.random() < 0.2:
                run.data[name] = run.now
                run.wake_in(bench.random.choice([0, 0.3, 1]))

        return self.pick([None, None, lambda bench: meddle(bench, name), with_run])

    def action(self):
        name, hook = next(self.names), self.hook()

        def plain(bench):
            meddle(bench, name)
            return bench.random.choice([*[RUNNING] * 12, SUCCESS, FAILURE, None, False])

        def with_run(bench, run):
            if hook and hook.__name__ == "with_run":
                hook(bench, run)
            return plain(bench)

        hooks = {"start": self.hook(), "halt": self.hook(), "poll": self.pick([True, False, 0.6])}
        return brains.action(self.pick([plain, with_run]), name=name, **hooks)

    def state(self, name, body):
        hooks = {key: self.hook() for key in ("enter", "update", "exit")}
        because = self.pick([None, None, "so", lambda bench: f"at {bench.now}"])
        return brains.state(name, body, because=because, **self.pick([hooks, {}]))

    def machine(self, bodies):
        names = [next(self.names) for _ in bodies]
        ends = [*itertools.pairwise(names)]
        for _ in range(self.random.randrange(6)):
            ends.append(
                (self.pick([*names, "*", names]), self.pick([*names * 3, SUCCESS, FAILURE]))
            )
        rules = [brains.transition(*pair, **self.trigger()) for pair in ends]
        self.random.shuffle(rules)
        return brains.machine(*map(self.state, names, bodies), *rules)

    def trigger(self):
        return {
            "when": self.pick([None, self.condition(), self.condition()]),
            "after": self.pick([None, None, None, None, 0.5, (0, 1)]),
            "on": self.pick([*[None] * 5, "bell", SUCCESS, FAILURE, ["horn", FAILURE]]),
            "because": self.pick([None, None, "why not"]),
        }

    def node(self, depth):
        if depth == 0 or self.random.random() < 0.15:
            return self.pick([self.action, self.action, self.condition, self.wait])()
        some = [self.node(depth - 1) for _ in range(self.random.randint(1, 3))]
        memory, times = self.pick([True, False]), self.pick([None, 2])
        scored = [(self.pick([1, lambda bench: bench.random.random()]), each) for each in some]
        return self.pick(
            [
                *[lambda: self.machine(some)] * 4,
                *[lambda: self.state(next(self.names), some[0])] * 2,
                lambda: brains.sequence(self.condition(), *some, memory=memory),
                lambda: brains.selector(*(brains.sequence(self.condition(), n) for n in some)),
                lambda: brains.selector(*some, memory=memory),
                lambda: brains.parallel(*some, need=self.pick([1, None])),
                lambda: brains.random_selector(*scored),
                lambda: brains.best_selector(*scored, memory=memory, margin=0.2),
                lambda: brains.invert(some[0]),
                lambda: self.pick([brains.repeat, brains.retry])(some[0], times),
                lambda: self.pick([brains.cooldown, brains.timeout])(some[0], (0, 2)),
            ]
        )()

    def wait(self):
        return brains.wait(self.pick([0, 1, (0, 2)]))


def meddle(bench, line, share=1.0):
    """Log a call, and now and then give an order, raise, or halt the brain from inside."""
    chance = bench.random.random() / share
    bench.log.append([line, chance < 0.3 and bench.instance.claim()])
    if chance < 0.004:
        raise RuntimeError("by chance")
    if 0.3 < chance < 0.304:
        bench.brain.halt(bench.instance, bench, bench.now)


def story(seed, traced):
    """All that can be seen of sixty thinks of one brain, which is now and then saved and loaded."""
    maker = Maker(seed)
    bench, game = Bench(maker.node(3), seed), maker.random
    brain = bench.brain
    yield brain.digest, brain.mermaid()
    for _ in range(60):
        if traced:
            brain.trace(bench.instance)
        woken = game.random() < 0.4
        events = game.choices(["bell", "horn"], k=game.choice([0, 0, 1, 2])) if woken else []
        if game.random() < 0.3:
            bench.answers[f"n{game.randrange(4)}"] = game.random() < 0.5
        bench.now, bench.log = bench.now + 0.125, []
        try:
            if game.random() < 0.02:
                brain.halt(bench.instance, bench, bench.now)
            else:
                yield brain.think(bench.instance, bench, bench.now, events, 0.25, woken)
        except BrainError as error:
            yield str(error), getattr(error, "__notes__", [])
        saved = json.dumps(bench.instance.to_data())
        yield bench.log, saved, bench.instance.dropped, brain.text(bench.instance)
        if game.random() < 0.05:
            bench.instance = brain.restore(json.loads(saved))


def batch_hash(batch, traced=False):
    seeds = range(batch * BRAINS_IN_A_BATCH, (batch + 1) * BRAINS_IN_A_BATCH)
    stories = [[*story(seed, traced)] for seed in seeds]
    return hashlib.sha256(json.dumps(stories).encode()).hexdigest()[:12]


@pytest.mark.parametrize("batch", range(6))
def test_random_brains_behave_as_in_the_first_release(batch):
    assert batch_hash(batch) == EXPECTED[batch]


def test_a_trace_changes_no_behaviour():
    assert batch_hash(0, traced=True) == EXPECTED[0]


if __name__ == "__main__":
    print([batch_hash(batch) for batch in range(6)])
