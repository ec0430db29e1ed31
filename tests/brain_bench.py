"""Runs a brain without a world, on a clock of the test's own."""

import math
import random

from lurker.brains import RUNNING, action, condition, state
from lurker.brains._brain import Brain

POLL = 0.25


class Bench:
    """One agent and its brain instance. Leaves read ``answers`` and write to ``log``."""

    def __init__(self, root, seed=0, **answers):
        self.brain = root if isinstance(root, Brain) else Brain(root)
        self.instance = self.brain.start()
        self.random = random.Random(seed)
        self.answers = answers
        self.log = []
        self.now = 0.0
        self.wake = math.inf

    def think(self, *events, after=0.0, **answers):
        """Think once, and return what the leaves logged."""
        self.answers |= answers
        self.now += after
        self.log = []
        self.wake = self.brain.think(self.instance, self, self.now, events, POLL)
        return self.log

    def halt(self):
        self.log = []
        self.brain.halt(self.instance, self, self.now)
        return self.log

    @property
    def state(self):
        return self.instance.state


def note(line):
    """A hook that logs a line."""
    return lambda bench: bench.log.append(line)


def job(name, **options):
    """An action that runs until ``answers`` holds another status for it."""

    def tick(bench):
        status = bench.answers.get(name, RUNNING)
        bench.log.append(name if status is RUNNING else f"end {name}")
        return status

    return action(
        tick, start=note(f"start {name}"), halt=note(f"halt {name}"), name=name, **options
    )


def flag(name, **options):
    """A condition that holds when ``answers`` says so."""
    return condition(lambda bench: bench.answers.get(name, False), name=name, **options)


def watched(name, body=None):
    """A state that logs each of its hooks."""
    hooks = {hook: note(f"{hook} {name}") for hook in ("enter", "update", "exit")}
    return state(name, body, **hooks)
