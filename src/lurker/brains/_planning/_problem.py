"""One goal as a STRIPS problem: the steps that bear on it, and why it may have no plan."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from lurker.brains._planning._facts import EMPTY, Facts, Term, union

_MOST_CAUSES = 4  # in the text of why there is no plan


class Operator(NamedTuple):
    """A step, by its number, with one of the ways in which its needs can be met."""

    step: int
    needs: Term
    gives: Term


class Problem:
    """A goal, and the operators that could be in its cheapest plan.

    Attributes:
        wants: The ways in which the goal can be met.
        wanted: The bit set of the facts in those.
        facts: The bit set of all the facts that bear on it. Its states hold no others.
        steps: The bit set of its operators' steps.
    """

    def __init__(self, wants: Sequence[Term], operators: Sequence[Operator]) -> None:
        self.wants = tuple(wants)
        self.wanted = union(wants).facts
        chosen, useful = _backchain(union(wants), operators)
        self.facts = facts = useful.facts
        self.operators = tuple(
            each._replace(gives=each.gives.shared(Term(facts, facts))) for each in chosen
        )
        self.steps = 0
        self._by_step: dict[int, list[Operator]] = {}
        for each in self.operators:
            self.steps |= 1 << each.step
            self._by_step.setdefault(each.step, []).append(each)

    def is_met(self, state: int) -> bool:
        """Whether the goal holds."""
        for true, false in self.wants:
            if state & (true | false) == true:
                return True
        return False

    def after(self, step: int, state: int) -> int:
        """The state that a step is expected to lead to."""
        return self._by_step[step][0].gives.applied_to(state)

    def allows(self, step: int, state: int) -> bool:
        """Whether a step's needs are met."""
        return any(each.needs.holds_in(state) for each in self._by_step[step])

    def is_plan(self, steps: Sequence[int], state: int) -> bool:
        """Whether these steps lead from the state to the goal."""
        for step in steps:
            if not self.allows(step, state):
                return False
            state = self.after(step, state)
        return self.is_met(state)

    def obstacles(
        self, state: int, ruled_out: dict[int, str], facts: Facts, names: Sequence[str]
    ) -> str:
        """What would stop a plan even if no step undid anything, as text; or "" if nothing would.

        ``ruled_out`` says, for each step that may not be used, why not.
        """
        reached = self._reachable(state, ruled_out)
        if any(term.without(reached) == EMPTY for term in self.wants):
            return ""
        # Work back from the goal, through the facts that cannot be had, to where the trail ends.
        lacking = [("it wants", term.without(reached)) for term in self.wants]
        seen, causes, links = EMPTY, [], []
        for who, term in lacking:
            for literal in term.without(seen).literals():
                seen = seen.joined(literal)
                links.append(f"{who} {facts.words(literal)}")
                givers = [each for each in self.operators if each.gives.shared(literal) != EMPTY]
                if not givers:
                    causes.append(f"{links[-1]}, which no step gives")
                for step, needs, _ in givers:
                    if step in ruled_out:
                        causes.append(f"{names[step]} {ruled_out[step]}")
                    else:
                        lacking.append((f"{names[step]} needs", needs.without(reached)))
        return _listed(causes) if causes else f"the needs go in a circle: {_listed(links)}"

    def _reachable(self, state: int, ruled_out: dict[int, str]) -> Term:
        """The values that each fact could take in the delete relaxation."""
        reached, before = Term(state, self.facts & ~state), None
        while reached != before:
            before = reached
            for step, needs, gives in self.operators:
                if step not in ruled_out and needs.without(reached) == EMPTY:
                    reached = reached.joined(gives)
        return reached


def _backchain(useful: Term, operators: Sequence[Operator]) -> tuple[list[Operator], Term]:
    """The operators that give something useful, which makes what they need useful too."""
    chosen: list[Operator] = []
    while True:
        count = len(chosen)
        chosen = [each for each in operators if each.gives.shared(useful) != EMPTY]
        if len(chosen) == count:
            return chosen, useful
        useful = useful.joined(union(each.needs for each in chosen))


def _listed(parts: list[str]) -> str:
    distinct = list(dict.fromkeys(parts))
    more = len(distinct) - _MOST_CAUSES
    return "; ".join(distinct[:_MOST_CAUSES] + [f"and {more} more"] * (more > 0))
