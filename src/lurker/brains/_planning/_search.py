"""A problem as the kernel's arrays. Importing this brings in the compiler, so it is done late."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lurker._jit import Columns, table, unchecked
from lurker.brains._planning import _astar
from lurker.brains._planning._astar import PAST_LIMIT, WORD_BITS
from lurker.brains._planning._problem import Problem
from lurker.navigation._heap import new_heap

_WORD = (1 << WORD_BITS) - 1


class _Scratch(threading.local):
    """The kernel's working arrays. Each thread has its own, since worlds share their brains.

    Attributes:
        parts: The room that it has; the arrays; and views of the start state, and of each visit's
            operator and parent. They are one tuple, since a thread's own attributes are slow.
    """

    parts: tuple[Any, ...] = (0, 0, 0, (), None, None, None)

    def grow(self, *needed: int) -> tuple[Any, ...]:
        """Make room for so many states, words in a state, and wanted facts."""
        limit, words, wants = map(max, needed, self.parts)
        states, visits = np.zeros((limit + 1) * words, np.int64), table(_astar.Visit, limit)
        buckets, columns = np.zeros(_astar.buckets_for(limit), np.int32), Columns(visits)
        arrays = states, visits, new_heap(limit), buckets, np.zeros(wants)
        self.parts = limit, words, wants, arrays, states.data, columns.operator, columns.parent
        return self.parts


_SCRATCH = _Scratch()


class Search:
    """Finds the cheapest plans for one problem. Making one loads or compiles the kernel."""

    def __init__(self, problem: Problem, costs: Sequence[float], limit: int) -> None:
        self._kernel = unchecked(_astar.search)
        self._shifts = range(0, problem.facts.bit_length(), WORD_BITS)
        self._steps = [each.step for each in problem.operators]
        self._costs = np.array([costs[step] for step in self._steps], np.float64)
        self._operators: dict[int, list[int]] = {}
        for operator, step in enumerate(self._steps):
            self._operators.setdefault(step, []).append(operator)

        rules = [
            tuple(
                bits >> shift & _WORD for bits in (needs.facts, needs.true, gives.facts, gives.true)
            )
            for _, needs, gives in problem.operators
            for shift in self._shifts
        ]
        wants = [
            (way, word, literal.facts >> shift & _WORD, literal.true >> shift & _WORD)
            for way, term in enumerate(problem.wants)
            for literal in term.literals()
            for word, shift in enumerate(self._shifts)
            if literal.facts >> shift & _WORD
        ]
        self._rules, self._wants = table(_astar.Rule, len(rules)), table(_astar.Want, len(wants))
        self._rules[:], self._wants[:] = rules, wants
        self._needs = limit, len(self._shifts), len(wants)

    def run(self, state: int, costs: Mapping[int, float]) -> tuple[tuple[int, ...], bool]:
        """The steps of the cheapest plan, if any; and whether the limit cut the search short.

        ``costs`` replaces those that it was made with, by step. An infinite one bars a step.
        """
        prices = self._costs
        if costs:
            prices = prices.copy()
            for step, cost in costs.items():
                for operator in self._operators[step]:
                    prices[operator] = cost
        limit, words, wants = self._needs
        parts = _SCRATCH.parts
        if limit > parts[0] or words > parts[1] or wants > parts[2]:
            parts = _SCRATCH.grow(limit, words, wants)
        _, _, _, arrays, start, operators, parents = parts
        if words == 1:
            start[0] = state
        else:
            for word, shift in enumerate(self._shifts):
                start[word] = state >> shift & _WORD
        node = last = self._kernel(self._rules, prices, self._wants, words, limit, *arrays)
        steps, step_of = [], self._steps
        while node > 0:
            steps.append(step_of[operators[node]])
            node = parents[node]
        steps.reverse()
        return tuple(steps), last == PAST_LIMIT
