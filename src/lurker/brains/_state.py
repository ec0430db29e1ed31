"""Named states, which serve trees and machines alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lurker._checks import text
from lurker.brains._arguments import Hook, hook, of_agent, polling
from lurker.brains._instance import Aborted, BrainInstance
from lurker.brains._node import RUNNING, BaseNode, Node, Status, as_node
from lurker.brains._run import RunRecord


class State(BaseNode):
    """A named state with no hooks. Its record is when it was entered, and why."""

    def __init__(
        self, name: str, body: Node | None, because: str | Callable[[Any], str] | None
    ) -> None:
        name = text(name, "A state's name")
        label = f"state {name}"
        super().__init__("state", label, [] if body is None else [as_node(body, f"The {label}")])
        self.name = name
        self._explain = of_agent(because, "because") if callable(because) else None
        self._because = None if because is None or callable(because) else text(because, "because")

    def reason(self, instance: BrainInstance, otherwise: str) -> str:
        """Why it is being entered: its own ``because``, if it has one."""
        if self._explain is None:
            return self._because or otherwise
        instance.current = self
        return str(self._explain(instance.agent))

    def reason_in(self, record: Any) -> str:
        """Why it was entered."""
        reason: str = record[1]
        return reason

    def enter(self, instance: BrainInstance, reason: str) -> None:
        """Start a stay in the state."""
        if instance.aborted:
            raise Aborted
        instance.record_of[self.index] = instance.now, reason
        instance.moved = True

    def step(self, instance: BrainInstance) -> Status:
        """Run a state that has been entered."""
        return self.children[0].tick(instance) if self.children else RUNNING

    def tick(self, instance: BrainInstance) -> Status:
        if instance.record_of[self.index] is None:
            self.enter(instance, self.reason(instance, instance.cause))
        status = self.step(instance)
        if status is not RUNNING:
            instance.halt(self)
        return status

    def close(self, instance: BrainInstance, record: Any) -> None:
        instance.moved = True

    def encode(self, record: Any) -> Any:
        """As a `Run`, so that hooks can be added to a state or taken away between saves."""
        began, reason = record
        return {"began": began, "alarm": None, "reason": reason, "data": {}}

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        return float(data["began"]), str(data["reason"])


class _HookedState(State):
    """A state with an ``enter``, an ``update`` or an ``exit``. Its record is a `Run`."""

    def __init__(
        self,
        name: str,
        body: Node | None,
        hooks: dict[str, Hook | None],
        because: str | Callable[[Any], str] | None,
        poll: float | None,
    ) -> None:
        super().__init__(name, body, because)
        self._on_enter, self._on_update, self._on_exit = (
            None if function is None else hook(function, f"{key}= of the {self.label}")
            for key, function in hooks.items()
        )
        self._poll = poll

    def __repr__(self) -> str:
        return f"<state {self.label!r}>"

    def reason_in(self, record: Any) -> str:
        reason: str = record.reason
        return reason

    def enter(self, instance: BrainInstance, reason: str) -> None:
        if self._on_enter is not None:
            for rival in instance.rivals:  # So that the old state's exit comes before this enter.
                instance.halt(rival)
        if instance.aborted:
            raise Aborted
        run = instance.record_of[self.index] = RunRecord(instance, reason)
        instance.moved = True
        if self._on_enter is not None:
            instance.current = self
            self._on_enter(instance.agent, run)

    def step(self, instance: BrainInstance) -> Status:
        run = instance.record_of[self.index]
        if self._on_update is not None and not instance.aborted:
            instance.current, instance.acted = self, True
            self._on_update(instance.agent, run)
            if self._poll is not None:
                instance.poll_in(self._poll)
        instance.passed(run.alarm)
        return self.children[0].tick(instance) if self.children else RUNNING

    def close(self, instance: BrainInstance, record: Any) -> None:
        instance.moved = True
        if self._on_exit is not None:
            instance.current = self
            self._on_exit(instance.agent, record)

    def encode(self, record: Any) -> Any:
        return record.to_data()

    def decode(self, instance: BrainInstance, data: Any) -> Any:
        return RunRecord.from_data(instance, data)


def state(
    name: str,
    body: Node | None = None,
    *,
    enter: Hook | None = None,
    update: Hook | None = None,
    exit: Hook | None = None,
    because: str | Callable[[Any], str] | None = None,
    poll: bool | float = True,
) -> Node:
    """A named state, for a `machine` or for a branch of a tree.

    ``enemy.state`` is the name of the innermost state that is running. In a tree, a state lasts
    as long as its body does. In a machine it lasts until a transition leaves it, and a body that
    ends before then starts again.

    Args:
        body: Any node: a leaf, a tree or a machine. With none, the state just waits.
        enter: Called on the way in. Like each hook, it takes ``(enemy)`` or ``(enemy, run)``.
        update: Called at every think, before the body runs.
        exit: Called on the way out, once the body has been halted.
        because: The reason that ``enemy.explain`` gives for being here, in place of the condition
            or transition that led here. It may be a function of the enemy.
        poll: As for `action`. It applies to ``update``.
    """
    hooks, interval = {"enter": enter, "update": update, "exit": exit}, polling(poll)
    if all(each is None for each in hooks.values()):
        return State(name, body, because)
    return _HookedState(name, body, hooks, because, interval)
