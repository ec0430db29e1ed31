"""Nodes that choose among several children."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker.brains._arguments import name_of, of_agent, polling
from lurker.brains._mind import NOBODY, BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Node, Status, as_node

Amount: TypeAlias = float | Callable[[Any], float]


def _nodes(children: Sequence[object], where: str) -> list[Node]:
    if not children:
        raise BadValueError(f"{where} needs at least one child.")
    return [as_node(child, where) for child in children]


class Chain(Node):
    """Runs children in turn while they answer ``onward``. Its record is the running one."""

    def __init__(self, kind: str, children: Sequence[Node], onward: Status, memory: bool) -> None:
        super().__init__(f"{kind} with memory" if memory else kind, _nodes(children, f"{kind}()"))
        self._onward = onward
        self._memory = memory

    def _tick(self, mind: BrainInstance) -> Status:
        children, onward = self._children, self._onward
        before = mind.records.get(self._index, NOBODY)
        at = before if self._memory and before > 0 else 0
        rivals = mind.rivals
        if at < before and onward is FAILURE:
            mind.rivals = (*rivals, children[before])
        while True:
            if at == before:
                mind.rivals = rivals
            status = children[at]._tick(mind)
            if status is not onward or at + 1 == len(children):
                break
            at += 1
        if at < before:
            mind.rivals = rivals
            mind.halt(children[before])
        if status is RUNNING:
            mind.records[self._index] = at
        elif before != NOBODY:
            del mind.records[self._index]
        return status


def sequence(*children: Node, memory: bool = False) -> Node:
    """Run each child in turn. Fail as soon as one fails; succeed when all have succeeded.

    Without memory it starts from the first child at every think, so a condition in front guards
    what follows: ``sequence(sees_target, chase)`` halts the chase when sight is lost. With
    memory it resumes at the running child, which suits steps: walk there, then wait, then shout.
    """
    return Chain("sequence", children, SUCCESS, memory)


def selector(*children: Node, memory: bool = False) -> Node:
    """Run the first child that does not fail. Fail when all have failed.

    Without memory it tries from the first child at every think, so the children are priorities:
    an earlier one that stops failing halts a later one. With memory it resumes at the running
    child.
    """
    return Chain("selector", children, FAILURE, memory)


class Parallel(Node):
    """Its record lists the children that have succeeded, and those that have failed."""

    def __init__(self, children: Sequence[Node], need: int | None) -> None:
        nodes = _nodes(children, "parallel()")
        self._need = len(nodes) if need is None else whole(need, "need", least=1, most=len(nodes))
        super().__init__("parallel" if need is None else f"parallel, needs {need}", nodes)

    def _tick(self, mind: BrainInstance) -> Status:
        won, lost = mind.records.setdefault(self._index, [[], []])
        for at, child in enumerate(self._children):
            if at in won or at in lost:
                continue
            status = child._tick(mind)
            if status is not RUNNING:
                (won if status is SUCCESS else lost).append(at)
                if len(won) >= self._need or len(self._children) - len(lost) < self._need:
                    for other in reversed(self._children):
                        if other._index in mind.records:
                            mind.halt(other)
                    del mind.records[self._index]
                    return status
        return RUNNING


def parallel(*children: Node, need: int | None = None) -> Node:
    """Run all the children side by side, in the order given.

    It succeeds once ``need`` of them have (all, by default), and fails once too many have failed
    for that. Those still running are then halted. A child that has ended is not run again.
    """
    return Parallel(children, need)


class _Rated(Node):
    """A selector whose children each come with a number, or a function that gives one."""

    def __init__(self, kind: str, noun: str, least: float, pairs: Sequence[object]) -> None:
        self._where, self._least = f"A {noun} of {kind}()", least
        self._amounts: list[Amount] = []
        children = []
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2 or isinstance(pair[0], Node):
                raise BadValueError(f"{kind}() takes ({noun}, node) pairs, not {pair!r}.")
            amount, child = pair
            self._amounts.append(
                of_agent(amount, self._where) if callable(amount) else self._checked(amount)
            )
            children.append(child)
        shown = ", ".join(name_of(a) if callable(a) else f"{a:g}" for a in self._amounts)
        super().__init__(f"{kind} ({shown})", _nodes(children, f"{kind}()"))

    def _checked(self, amount: object) -> float:
        return number(amount, self._where, least=self._least)

    def _rate(self, mind: BrainInstance) -> list[float]:
        mind.current = self
        return [self._checked(a(mind.agent)) if callable(a) else a for a in self._amounts]

    def _try_in_order(self, mind: BrainInstance, order: list[int]) -> Status:
        """Its record is the children yet to fail, the running one first."""
        for failed, at in enumerate(order):
            status = self._children[at]._tick(mind)
            if status is RUNNING:
                mind.records[self._index] = order[failed:]
                return RUNNING
            if status is SUCCESS:
                mind.records.pop(self._index, None)
                return SUCCESS
        mind.records.pop(self._index, None)
        return FAILURE


class RandomSelector(_Rated):
    """Tries its children in an order drawn by weight."""

    def _tick(self, mind: BrainInstance) -> Status:
        return self._try_in_order(mind, mind.records.get(self._index) or self._shuffled(mind))

    def _shuffled(self, mind: BrainInstance) -> list[int]:
        left = {at: weight for at, weight in enumerate(self._rate(mind)) if weight > 0}
        order = []
        while left:
            mark = mind.agent.random.random() * sum(left.values())
            for at in left:
                mark -= left[at]
                if mark < 0:
                    break
            order.append(at)
            del left[at]
        return order


def random_selector(*children: Node | tuple[Amount, Node]) -> Node:
    """Run a child picked by chance, and if it fails pick among the rest.

    Each child is a node or a ``(weight, node)`` pair; a bare node weighs 1, and a weight of 0 is
    never picked. A weight may be a function of the enemy. Chance comes from the enemy's own
    seeded stream.
    """
    pairs = [child if isinstance(child, tuple | list) else (1, child) for child in children]
    return RandomSelector("random_selector", "weight", 0, pairs)


class BestSelector(_Rated):
    """Tries its children from the highest score down."""

    def __init__(
        self, pairs: Sequence[object], margin: float, memory: bool, poll: bool | float
    ) -> None:
        super().__init__("best_selector", "score", float("-inf"), pairs)
        self._margin = number(margin, "margin", least=0)
        self._memory = memory
        self._poll = None if memory else polling(poll)
        if memory:
            self._label += " with memory"

    def _tick(self, mind: BrainInstance) -> Status:
        order = mind.records.get(self._index)
        if order and self._memory:
            return self._try_in_order(mind, order)
        before = order[0] if order else NOBODY
        scores = self._rate(mind)
        if order:
            scores[before] += self._margin
        if self._poll is not None:
            mind.poll_in(self._poll)
        ranked = sorted(range(len(scores)), key=lambda at: (-scores[at], at != before))
        mind.cause = "it scored best"
        if not order:
            return self._try_in_order(mind, ranked)

        rank = ranked.index(before)
        rivals = mind.rivals
        mind.rivals = (*rivals, self._children[before])
        status = self._try_in_order(mind, ranked[:rank])
        mind.rivals = rivals
        if status is FAILURE:
            return self._try_in_order(mind, ranked[rank:])
        mind.halt(self._children[before])
        return status


def best_selector(
    *children: tuple[Amount, Node],
    margin: float = 0.0,
    memory: bool = False,
    poll: bool | float = True,
) -> Node:
    """Run the child with the highest score, and if it fails the next highest.

    Each child is a ``(score, node)`` pair, where the score is a number or a function of the
    enemy. Ties go to the running child, and then to the earlier.

    Args:
        margin: How far a rival must outscore the running child to take over. It stops dithering.
        memory: Score only at the start, in place of at every think.
        poll: As for `condition`.
    """
    return BestSelector(children, margin, memory, poll)
