"""Blocks-world and gripper problems in STRIPS form, and an agent that acts them out."""

import itertools
import random
from typing import NamedTuple

from lurker import brains


class Operator(NamedTuple):
    name: str
    needs: tuple
    adds: tuple
    deletes: tuple


class Problem(NamedTuple):
    start: frozenset
    goal: tuple
    operators: list

    @property
    def facts(self):
        lists = (self.start, self.goal, *(part for each in self.operators for part in each[1:]))
        return sorted({fact for each in lists for fact in each})


def blocks_world(count, seed):
    """One hand restacks blocks from random towers into one tower, in a random order."""
    chance, blocks, operators = random.Random(seed), [f"b{n}" for n in range(count)], []
    for a in blocks:
        held, on_table = (f"holding {a}",), (f"{a} on table", f"{a} clear", "hand empty")
        operators.append(Operator(f"pick up {a}", on_table, held, on_table))
        operators.append(Operator(f"put down {a}", held, on_table, held))
    for a, b in itertools.permutations(blocks, 2):
        held, stacked = (f"holding {a}", f"{b} clear"), (f"{a} on {b}", f"{a} clear", "hand empty")
        operators.append(Operator(f"stack {a} on {b}", held, stacked, held))
        operators.append(Operator(f"unstack {a} from {b}", stacked, held, stacked))
    start, below = {"hand empty"}, "table"
    for block in chance.sample(blocks, count):
        below = "table" if chance.random() < 0.3 else below
        start = start - {f"{below} clear"} | {f"{block} on {below}", f"{block} clear"}
        below = block
    while True:
        goal = tuple(f"{a} on {b}" for a, b in itertools.pairwise(chance.sample(blocks, count)))
        if not start.issuperset(goal):
            return Problem(frozenset(start), goal, operators)


def gripper(count):
    """A robot with two hands carries balls from one room to another."""
    balls, rooms, hands = [f"ball{n}" for n in range(count)], ("hall", "yard"), ("left", "right")
    operators = [
        Operator(f"go to {b}", (f"robot in {a}",), (f"robot in {b}",), (f"robot in {a}",))
        for a, b in itertools.permutations(rooms)
    ]
    for ball, room, hand in itertools.product(balls, rooms, hands):
        here, held = f"robot in {room}", (f"{ball} in {hand}",)
        lying = (f"{ball} in {room}", f"{hand} free")
        operators.append(Operator(f"take {ball} {room} {hand}", (here, *lying), held, lying))
        operators.append(Operator(f"drop {ball} {room} {hand}", (here, *held), lying, held))
    start = {"robot in hall", "left free", "right free", *(f"{ball} in hall" for ball in balls)}
    return Problem(frozenset(start), tuple(f"{ball} in yard" for ball in balls), operators)


def as_planner(problem, body, **options):
    """The facts are read from the set ``agent.facts``. ``body`` makes a node of an operator."""

    def sensor(fact):
        return brains.condition(lambda agent: fact in agent.facts, name=fact, poll=False)

    sensors = {fact: sensor(fact) for fact in problem.facts}

    def every(true, false=()):
        first, *rest = [sensors[fact] for fact in true] + [~sensors[fact] for fact in false]
        for each in rest:
            first &= each
        return first

    steps = [
        brains.step(each.name, body(each), needs=every(each.needs), gives=every(*each[2:]))
        for each in problem.operators
    ]
    return brains.planner(brains.goal("solve", every(problem.goal)), *steps, **options)
