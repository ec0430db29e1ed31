"""The planner beside pyperplan, both finding optimal plans for the same STRIPS operators.

Lurker's time is a new agent's whole first think: reading every fact, searching, and starting the
first step. pyperplan's is its search alone, by whichever of its optimal searches is fastest on that
problem: breadth-first, or A* with the blind, hmax or LM-cut heuristic. Neither side's set-up
(building the planner; the task and the heuristic) is timed, and neither keeps any answer between
runs. Each time is the best of five runs, or one run's processor time where pyperplan takes
long. The plans must be of the same length. pyperplan is stopped once each of its searches has run
for 2 s and for 12 times as long as Lurker, and that time then stands as a lower bound.

Lurker's search alone, which is the same work as pyperplan's, is given too, but decides nothing.
Nor does the last row, which is the smallest problem again, as the best of 100 runs on each side.
Python specialises a function only after some calls, so the first five thinks are the slowest.
"""

from __future__ import annotations

import contextlib
import functools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from types import SimpleNamespace

from report import ROOT, Row, UnavailableError, best_seconds

from lurker import brains
from lurker.brains._brain import Brain

sys.path.append(str(ROOT / "tests"))
from planning_problems import Problem, as_planner, blocks_world, gripper

_BLOCKS, _SEEDS, _BALLS = (4, 5, 6, 7, 8), (1, 2, 3), (2, 4, 6, 8)
_GOAL = 10
_LIMIT = 5_000_000
_WARM_RUNS = 100
_RUNS, _LONG = 5, 1.0  # Where pyperplan needs deadlines longer than this, it is timed once.
_FIRST_DEADLINE, _LEAST_PATIENCE, _PATIENCE = 0.03, 2.0, 12  # seconds; seconds; times our own


class _TooSlowError(Exception):
    """A trial has passed its deadline."""


def measure() -> Iterator[Row]:
    for count in _BALLS:
        yield _row(f"gripper with {count} balls", [gripper(count)])
    for count in _BLOCKS:
        yield _row(f"{count} blocks", [blocks_world(count, seed) for seed in _SEEDS])
    warm = _row(f"gripper with {_BALLS[0]} balls, warmed up", [gripper(_BALLS[0])], _WARM_RUNS)
    yield Row(*warm[:3])


def _row(name: str, problems: list[Problem], runs: int = _RUNS) -> Row:
    """Of several problems: the geometric means, and the least of the ratios."""
    ours, searches_alone, lengths = zip(*(_lurker(it, runs) for it in problems), strict=True)
    timed = map(functools.partial(_pyperplan, runs=runs), problems, ours)
    theirs, peer_lengths, searches = zip(*timed, strict=True)
    assert all(b in (a, None) for a, b in zip(lengths, peer_lengths, strict=True)), name
    over = "over " if None in peer_lengths else ""
    alone = statistics.geometric_mean(searches_alone)
    mine, peer = statistics.geometric_mean(ours), statistics.geometric_mean(theirs)
    least = min(b / a for a, b in zip(ours, theirs, strict=True))
    ratios = f"{over}{peer / mine:.0f} ×" + (f", at least {least:.1f} ×" if len(ours) > 1 else "")
    return Row(
        f"An optimal plan: {name}, {'/'.join(map(str, lengths))} steps",
        f"{mine * 1000:.3g} ms; the search alone {alone * 1000:.3g} ms",
        f"pyperplan {over}{peer * 1000:.4g} ms by {'/'.join(dict.fromkeys(searches))} ({ratios})",
        f"{_GOAL} × faster",
        least >= _GOAL,
    )


def _lurker(problem: Problem, runs: int) -> tuple[float, float, int]:
    brain = Brain(as_planner(problem, lambda _: brains.wait(1), limit=_LIMIT))
    agent, instances = SimpleNamespace(facts=problem.start), [brain.start() for _ in range(runs)]
    fresh = iter(instances)
    seconds = best_seconds(lambda: brain.think(next(fresh), agent, 0.0, (), 0.2), runs)
    plan, (search,) = instances[0].records[0], instances[0].nodes[0].searches
    return seconds, best_seconds(lambda: search.run(plan.state, {}), runs), len(plan.steps)


def _pyperplan(problem: Problem, ours: float, runs: int) -> tuple[float, int | None, str]:
    try:
        from pyperplan import search
        from pyperplan.heuristics import blind, lm_cut, relaxation
        from pyperplan.task import Operator, Task
    except ImportError:
        raise UnavailableError("pyperplan is missing: pip install pyperplan") from None
    operators = [Operator(*each) for each in problem.operators]
    task = Task("", set(problem.facts), problem.start, frozenset(problem.goal), operators)
    heuristics = {
        "LM-cut": lm_cut.LmCutHeuristic(task),
        "blind": blind.BlindHeuristic(task),
        "hmax": relaxation.hMaxHeuristic(task),
    }
    searches = {
        name: lambda task, each=each: search.astar_search(task, each)
        for name, each in heuristics.items()
    }
    searches["breadth-first"] = search.breadth_first_search
    # Trials with a growing deadline find the contenders, since the worst would take many minutes.
    lengths, deadline, last = {}, _FIRST_DEADLINE, max(_LEAST_PATIENCE, _PATIENCE * ours)
    while not lengths:
        for name, run in searches.items():
            with contextlib.suppress(_TooSlowError):
                lengths[name] = len(run(_with_deadline(task, deadline)))
        if not lengths and deadline >= last:
            return deadline, None, "none in time"
        deadline = min(3 * deadline, last)
    timed = (
        functools.partial(best_seconds, repeats=runs) if deadline < _LONG else _processor_seconds
    )
    return min(
        (timed(functools.partial(searches[name], task)), length, name)
        for name, length in lengths.items()
    )


def _processor_seconds(work: Callable[[], object]) -> float:
    """For one long run, which other programs would otherwise lengthen."""
    start = time.process_time()
    work()
    return time.process_time() - start


def _with_deadline(task: object, seconds: float) -> SimpleNamespace:
    deadline = time.process_time() + seconds

    def goal_reached(state: frozenset[str]) -> bool:
        if time.process_time() > deadline:
            raise _TooSlowError
        return task.goal_reached(state)

    successors = task.get_successor_states
    return SimpleNamespace(**vars(task), goal_reached=goal_reached, get_successor_states=successors)
