"""A planner's facts: conditions, numbered as the bits of an integer."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lurker._checks import text
from lurker._errors import BadValueError
from lurker.brains._conditions import Asked, BaseCondition, Condition, Question, as_answer
from lurker.brains._instance import BrainInstance

_MOST_SETS = 256

_Sensor = tuple[int, BaseCondition, Question | None]
"""A fact's bit, its condition, and its function if to call that is all that asking it takes."""


class Milestone(BaseCondition):
    """A fact that only a planner's steps set."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.identity = (Milestone, name)

    def holds(self, instance: BrainInstance) -> bool:
        instance.current = self
        raise BadValueError(
            f"The milestone {self.label!r} has an answer only in a planner: in what a goal wants, "
            "and in what a step needs or gives."
        )


def milestone(name: str) -> Condition:
    """A fact for a `planner` that no function could tell, such as "has taken aim".

    It is false when a goal is taken up, and changes when a step that ``gives`` it succeeds. So a
    goal that wants one is never met for good, which suits standing duties such as a patrol.
    """
    return Milestone(text(name, "A milestone's name"))


class Term(NamedTuple):
    """A conjunction: the facts that are true in it, and those that are false, as bit sets."""

    true: int
    false: int

    @property
    def facts(self) -> int:
        """All that it mentions."""
        return self.true | self.false

    def holds_in(self, state: int) -> bool:
        """Whether it is met when just these facts are true."""
        return state & (self.true | self.false) == self.true

    def applied_to(self, state: int) -> int:
        """The state once it has been made true."""
        return state & ~self.false | self.true

    def shared(self, other: Term) -> Term:
        """The part that is in another too."""
        return Term(self.true & other.true, self.false & other.false)

    def without(self, other: Term) -> Term:
        """The part that is not in another."""
        return Term(self.true & ~other.true, self.false & ~other.false)

    def joined(self, other: Term) -> Term:
        """All of both. The result may have a fact as both true and false."""
        return Term(self.true | other.true, self.false | other.false)

    def literals(self) -> list[Term]:
        """A term for each single fact."""
        true, false = ([1 << at for at in members(side)] for side in self)
        return [Term(bit, 0) for bit in true] + [Term(0, bit) for bit in false]


EMPTY = Term(0, 0)


def union(terms: Iterable[Term]) -> Term:
    """All that is in any of the terms."""
    return functools.reduce(Term.joined, terms, EMPTY)


def members(bits: int) -> Iterator[int]:
    """The numbers in a bit set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class _Sensors(dict[int, tuple[_Sensor, ...]]):
    """For a bit set, how to ask each of its facts but the milestones. The same few sets recur."""

    def __init__(self, conditions: list[BaseCondition]) -> None:
        self._conditions = conditions

    def __missing__(self, bits: int) -> tuple[_Sensor, ...]:
        found = tuple(
            (1 << at, fact, fact.function if type(fact) is Asked else None)
            for at in members(bits)
            if not isinstance(fact := self._conditions[at], Milestone)
        )
        if len(self) < _MOST_SETS:
            self[bits] = found
        return found


class Facts:
    """Numbers the simple conditions that one planner's goals and steps mention.

    Attributes:
        conditions: Each fact's condition, by number.
        milestones: The bit set of those that are milestones.
    """

    def __init__(self) -> None:
        self.conditions: list[BaseCondition] = []
        self.milestones = 0
        self._numbers: dict[str, int] = {}
        self.sensors = _Sensors(self.conditions)

    def terms(self, condition: BaseCondition | None, where: str) -> tuple[Term, ...]:
        """The ways in which a condition can hold."""
        if condition is None:
            return (EMPTY,)
        terms = []
        for literals in condition.alternatives(True):
            term = EMPTY
            for fact, value in literals:
                bit = 1 << self._number(fact)
                term = term.joined(Term(bit, 0) if value else Term(0, bit))
            if not term.true & term.false:
                terms.append(term)
        if not terms:
            raise BadValueError(f"{where} {condition.label}, which can never hold.")
        return tuple(dict.fromkeys(terms))

    def _number(self, fact: BaseCondition) -> int:
        number = self._numbers.setdefault(fact.label, len(self.conditions))
        if number == len(self.conditions):
            self.conditions.append(fact)
            self.milestones |= isinstance(fact, Milestone) << number
        elif self.conditions[number].identity != fact.identity:
            raise BadValueError(
                f"The planner has two different facts named {fact.label!r}. If they mean the same, "
                "make the condition once and use it in both places. If not, name them apart with "
                "condition(function, name=...)."
            )
        return number

    def words(self, term: Term) -> str:
        """A term as text."""
        true = [self.conditions[at].label for at in members(term.true)]
        return " and ".join(true + [self.conditions[at].opposite for at in members(term.false)])


class Readings:
    """The facts as they stand at one moment. Each is asked once, and only when it is wanted."""

    _known = _true = 0

    def read(self, facts: Facts, instance: BrainInstance, wanted: int) -> int:
        """Those of a bit set that are true. Milestones read as false."""
        true, agent = self._true, instance.agent
        for bit, fact, function in facts.sensors[wanted & ~self._known]:
            if function is None or instance.aborted:
                answer: object = fact.holds(instance)
            else:  # `Asked.holds`, whose call would be a third of the cost of a fact
                instance.current = fact
                answer = function(agent)
            if answer is not False and (answer is True or as_answer(answer)):
                true |= bit
        self._known |= wanted
        self._true = true
        return true & wanted
