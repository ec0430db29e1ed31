"""Nodes that choose among several children."""

from __future__ import annotations

from collections.abc import Sequence

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker.brains._arguments import Amount, amount, amount_label, polling
from lurker.brains._instance import NO_NODE, BrainInstance
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, BaseNode, Node, Status, as_node


def _nodes(children: Sequence[object], where: str) -> list[BaseNode]:
    if not children:
        raise BadValueError(f"{where} needs at least one child.")
    return [as_node(child, where) for child in children]


class Chain(BaseNode):
    """A sequence or a selector: runs children in turn while they answer ``onward``.

    Its record is the position of the running child.
    """

    def __init__(self, kind: str, children: Sequence[Node], onward: Status, memory: bool) -> None:
        super().__init__(
            kind, f"{kind} with memory" if memory else kind, _nodes(children, f"{kind}()")
        )
        self._onward = onward
        self._memory = memory
        self._last = len(children) - 1

    def tick(self, instance: BrainInstance) -> Status:
        children, onward, records = self.children, self._onward, instance.record_of
        before, at = records[self.index], 0
        if before and self._memory:
            at = before
        elif before and onward is FAILURE:
            # The running child is a rival of those that outrank it, while they are tried.
            rivals = instance.rivals
            instance.rivals += (children[before],)
            while at < before and (status := children[at].tick(instance)) is FAILURE:
                at += 1
            instance.rivals = rivals
            if at < before:
                instance.halt(children[before])
                records[self.index] = at if status is RUNNING else None
                return status
        while (status := children[at].tick(instance)) is onward and at < self._last:
            at += 1
        if before and at < before:
            instance.halt(children[before])
        records[self.index] = at if status is RUNNING else None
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


class Parallel(BaseNode):
    """Runs all its children. Its record lists those that have succeeded, and those that failed."""

    def __init__(self, children: Sequence[Node], need: int | None) -> None:
        nodes = _nodes(children, "parallel()")
        self._need = len(nodes) if need is None else whole(need, "need", least=1, most=len(nodes))
        label = "parallel" if need is None else f"parallel, needs {need}"
        super().__init__("parallel", label, nodes)

    def tick(self, instance: BrainInstance) -> Status:
        won, lost = instance.record_of[self.index] = instance.record_of[self.index] or [[], []]
        for at, child in enumerate(self.children):
            if at in won or at in lost:
                continue
            status = child.tick(instance)
            if status is not RUNNING:
                (won if status is SUCCESS else lost).append(at)
                if len(won) >= self._need or len(self.children) - len(lost) < self._need:
                    for other in reversed(self.children):
                        if instance.record_of[other.index] is not None:
                            instance.halt(other)
                    instance.record_of[self.index] = None
                    return status
        return RUNNING


def parallel(*children: Node, need: int | None = None) -> Node:
    """Run all the children side by side, in the order given.

    It succeeds once ``need`` of them have (all, by default), and fails once too many have failed
    for that. Those still running are then halted. A child that has ended is not run again.
    """
    return Parallel(children, need)


class _Rated(BaseNode):
    """A selector whose children each come with a number, or a function that gives one."""

    def __init__(self, kind: str, noun: str, least: float, pairs: Sequence[object]) -> None:
        self._where, self._least = f"A {noun} of {kind}()", least
        self._amounts: list[Amount] = []
        children = []
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2 or isinstance(pair[0], Node):
                raise BadValueError(f"{kind}() takes ({noun}, node) pairs, not {pair!r}.")
            given, child = pair
            self._amounts.append(amount(given, self._where, least))
            children.append(child)
        shown = ", ".join(map(amount_label, self._amounts))
        super().__init__(kind, f"{kind} ({shown})", _nodes(children, f"{kind}()"))

    def _checked(self, value: object) -> float:
        return number(value, self._where, least=self._least)

    def _rate(self, instance: BrainInstance) -> list[float]:
        instance.current = self
        return [self._checked(a(instance.agent)) if callable(a) else a for a in self._amounts]

    def _try_in_order(self, instance: BrainInstance, order: list[int]) -> Status:
        """Run the first that does not fail. The record is the rest of the order, from that one."""
        for failed, at in enumerate(order):
            status = self.children[at].tick(instance)
            if status is RUNNING:
                instance.record_of[self.index] = order[failed:]
                return RUNNING
            if status is SUCCESS:
                instance.record_of[self.index] = None
                return SUCCESS
        instance.record_of[self.index] = None
        return FAILURE


class RandomSelector(_Rated):
    """Tries its children in an order drawn by weight."""

    def tick(self, instance: BrainInstance) -> Status:
        return self._try_in_order(
            instance, instance.record_of[self.index] or self._shuffled(instance)
        )

    def _shuffled(self, instance: BrainInstance) -> list[int]:
        left = {at: weight for at, weight in enumerate(self._rate(instance)) if weight > 0}
        order = []
        while left:
            mark = instance.agent.random.random() * sum(left.values())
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
            self.label = self.name = f"{self.label} with memory"

    def tick(self, instance: BrainInstance) -> Status:
        order = instance.record_of[self.index]
        if order and self._memory:
            return self._try_in_order(instance, order)
        before = order[0] if order else NO_NODE
        scores = self._rate(instance)
        if order:
            scores[before] += self._margin
        if self._poll is not None:
            instance.poll_in(self._poll)
        ranked = sorted(range(len(scores)), key=lambda at: (-scores[at], at != before))
        instance.cause = "it scored best"
        if not order:
            return self._try_in_order(instance, ranked)

        rank = ranked.index(before)
        rivals = instance.rivals
        instance.rivals = (*rivals, self.children[before])
        status = self._try_in_order(instance, ranked[:rank])
        instance.rivals = rivals
        if status is FAILURE:
            return self._try_in_order(instance, ranked[rank:])
        instance.halt(self.children[before])
        return status


def best_selector(
    *children: tuple[Amount, Node],
    margin: float = 0.0,
    memory: bool = False,
    poll: bool | float = True,
) -> Node:
    """Run the child with the highest score, and if it fails the next highest.

    Each child is a ``(score, node)`` pair, where the score is a number or a function of the
    enemy, such as a `curve`. Ties go to the running child, and then to the earlier.

    Args:
        margin: How far a rival must outscore the running child to take over. It stops dithering.
        memory: Score only at the start, in place of at every think.
        poll: As for `condition`.
    """
    return BestSelector(children, margin, memory, poll)
