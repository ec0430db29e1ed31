"""Plans, carried out to their ends, are as cheap as any that brute force finds."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from brain_bench import Bench
from planning_problems import as_planner, blocks_world, gripper

from lurker import brains
from lurker.brains._brain import Brain


def act_out(operator):
    def act(bench):
        assert bench.facts.issuperset(operator.needs)
        bench.facts = bench.facts.difference(operator.deletes).union(operator.adds)
        bench.log.append(operator.name)

    return brains.action(act)


def steps_taken(brain, problem):
    bench, taken = Bench(brain), []
    bench.facts = problem.start
    for _ in range(30):
        taken += bench.think(after=0.25)
    assert bench.facts.issuperset(problem.goal)
    return taken


def fewest_steps(problem):
    layer, seen, depth = {problem.start}, set(), 0
    while not any(state.issuperset(problem.goal) for state in layer):
        seen |= layer
        layer = {
            state.difference(each.deletes).union(each.adds)
            for state in layer
            for each in problem.operators
            if state.issuperset(each.needs)
        } - seen
        depth += 1
    return depth


@pytest.mark.parametrize(("count", "seed"), [(n, seed) for n in (3, 4, 5, 6) for seed in range(4)])
def test_blocks_are_restacked_in_the_fewest_moves(count, seed):
    problem = blocks_world(count, seed)
    assert len(steps_taken(as_planner(problem, act_out), problem)) == fewest_steps(problem)


@pytest.mark.parametrize("count", range(1, 7))
def test_balls_are_carried_in_the_fewest_moves(count):
    problem, trips = gripper(count), math.ceil(count / 2)
    taken = steps_taken(as_planner(problem, act_out), problem)
    assert len(taken) == fewest_steps(problem) == 2 * count + 2 * trips - 1


def test_a_problem_may_have_more_facts_than_a_word_has_bits():
    problem = blocks_world(12, 0)
    start = {"hand empty", "b11 on b10", "b11 clear"} | {f"b{n} on table" for n in range(11)}
    start |= {f"b{n} clear" for n in range(10)}
    problem = problem._replace(start=frozenset(start), goal=("b10 on b11", "b0 on b10"))
    assert len(problem.facts) > 128
    assert len(steps_taken(as_planner(problem, act_out, limit=100_000), problem)) == 6


def test_threads_may_plan_with_one_brain_at_once():
    problems = [blocks_world(6, seed) for seed in range(8)]
    problems = [each._replace(goal=problems[0].goal) for each in problems]
    brain = Brain(as_planner(problems[0], act_out))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda each: steps_taken(brain, each), problems))
    assert together == [steps_taken(brain, each) for each in problems]


FACTS = 6
SENSORS = [
    brains.condition(lambda bench, n=n: bench.facts[n], name=f"f{n}", poll=False)
    for n in range(FACTS)
]


def formula(chance, free):
    """A random condition on some facts, and the same as a function of a tuple of them."""
    if len(free) == 1:
        condition, test = SENSORS[free[0]], lambda facts: facts[free[0]]
    else:
        cut = chance.randrange(1, len(free))
        (a, left), (b, right) = formula(chance, free[:cut]), formula(chance, free[cut:])
        if chance.random() < 0.7:
            condition, test = a & b, lambda facts: left(facts) and right(facts)
        else:
            condition, test = a | b, lambda facts: left(facts) or right(facts)
    if chance.random() < (0.4 if len(free) == 1 else 0.1):
        return ~condition, lambda facts: not test(facts)
    return condition, test


def random_step(chance, name):
    needs, allowed = formula(chance, chance.sample(range(FACTS), chance.randint(1, 3)))
    effects = {n: chance.random() < 0.6 for n in chance.sample(range(FACTS), chance.randint(1, 3))}
    gives, *more = [SENSORS[n] if value else ~SENSORS[n] for n, value in effects.items()]
    for each in more:
        gives &= each
    cost = chance.choice([0, 1, 1, 2, 5, chance.uniform(0, 9), chance.uniform(0, 9), math.inf])

    def after(facts):
        return tuple(effects.get(n, fact) for n, fact in enumerate(facts))

    def act(bench):
        assert allowed(bench.facts)
        bench.facts = after(bench.facts)
        bench.log.append(cost)

    given = (lambda _: cost) if cost == math.inf or chance.random() < 0.5 else cost
    step = brains.step(name, brains.action(act), needs=needs, gives=gives, cost=given)
    return step, (allowed, after, cost)


def least_costs(start, moves):
    """Bellman-Ford over every state."""
    costs, before = {start: 0}, None
    while costs != before:
        before = dict(costs)
        for facts, so_far in before.items():
            for allowed, after, cost in moves:
                if allowed(facts) and so_far + cost < costs.get(after(facts), math.inf):
                    costs[after(facts)] = so_far + cost
    return costs


def test_random_problems_get_the_cheapest_plan_or_a_reason_for_none():
    long_plans = without = 0
    for seed in range(800):
        chance = random.Random(seed)
        pairs = [random_step(chance, f"s{n}") for n in range(chance.randint(3, 20))]
        steps, moves = zip(*pairs, strict=True)
        wants, is_met = formula(chance, chance.sample(range(FACTS), chance.randint(1, 5)))
        bench = Bench(brains.planner(brains.goal("g", wants), *steps))
        bench.facts = tuple(chance.random() < 0.4 for _ in range(FACTS))
        costs = least_costs(bench.facts, moves)
        least = min((cost for facts, cost in costs.items() if is_met(facts)), default=None)
        paid = [cost for _ in range(4) for cost in bench.think(after=0.25)]
        if least is None:
            (why,) = bench.brain.plans(bench.instance)
            assert not paid
            assert why.startswith("no plan for g: ")
            assert "limit" not in why
        else:
            assert is_met(bench.facts)
            assert sum(paid) == pytest.approx(least)
        long_plans, without = long_plans + (len(paid) >= 3), without + (least is None)
    assert min(long_plans, without) > 50
