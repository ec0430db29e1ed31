"""A problem as the kernel's arrays. Importing this brings in the compiler, so it is done late."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from lurker._jit import Columns, table, unchecked
from lurker.brains._planning import _astar
from lurker.brains._planning._astar import PAST_LIMIT, WORD_BITS
from lurker.brains._planning._problem import Problem
from lurker.navigation._heap import new_heap

_WORD = (1 << WORD_BITS) - 1


class _Scratch(threading.local):
    """The kernel's working arrays. Each thread has its own, since worlds share their brains."""

    room = (0, 0, 0)

    def reserve(self, limit: int, words: int, wants: int) -> None:
        """Make sure that there is room for a search."""
        room = self.room
        if limit <= room[0] and words <= room[1] and wants <= room[2]:
            return
        limit, words, wants = max(limit, room[0]), max(words, room[1]), max(wants, room[2])
        states, visits = np.zeros((limit + 1) * words, np.int64), table(_astar.Visit, limit)
        buckets = np.zeros(_astar.buckets_for(limit), np.int32)
        self.arrays = states, visits, new_heap(limit), buckets, np.zeros(wants)
        self.start, self.visits = states.data, Columns(visits)
        self.room = limit, words, wants


_SCRATCH = _Scratch()


class Search:
    """Finds the cheapest plans for one problem. Making one loads or compiles the kernel."""

    def __init__(self, problem: Problem, costs: Sequence[float], limit: int) -> None:
        self._kernel, self._limit = unchecked(_astar.search), limit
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

    def run(self, state: int, costs: Mapping[int, float]) -> tuple[tuple[int, ...], bool]:
        """The steps of the cheapest plan, if any; and whether the limit cut the search short.

        ``costs`` replaces those that it was made with, by step. An infinite one bars a step.
        """
        prices = self._costs.copy() if costs else self._costs
        for step, cost in costs.items():
            for operator in self._operators[step]:
                prices[operator] = cost
        scratch, words = _SCRATCH, len(self._shifts)
        scratch.reserve(self._limit, words, len(self._wants))
        for word, shift in enumerate(self._shifts):
            scratch.start[word] = state >> shift & _WORD
        last = self._kernel(self._rules, prices, self._wants, words, self._limit, *scratch.arrays)
        steps, node, visits = [], last, scratch.visits
        while node > 0:
            steps.append(self._steps[visits.operator[node]])
            node = visits.parent[node]
        return tuple(reversed(steps)), last == PAST_LIMIT
