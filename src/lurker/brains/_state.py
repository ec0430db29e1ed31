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
    """A name, hooks and a body. Its record is a `Run`."""

    def __init__(
        self,
        name: str,
        body: Node | None,
        hooks: dict[str, Hook | None],
        because: str | Callable[[Any], str] | None,
        poll: bool | float,
    ) -> None:
        name = text(name, "A state's name")
        label = f"state {name}"
        super().__init__("state", label, [] if body is None else [as_node(body, f"The {label}")])
        self.name = name
        self._on_enter, self._on_update, self._on_exit = (
            None if function is None else hook(function, f"{key}= of the {label}")
            for key, function in hooks.items()
        )
        self._because = because
        if callable(because):
            of_agent(because, "because")
        elif because is not None:
            text(because, "because")
        self._poll = polling(poll)

    def reason(self, instance: BrainInstance, otherwise: str) -> str:
        """Why it is being entered: its own ``because``, if it has one."""
        if callable(self._because):
            instance.current = self
            return str(self._because(instance.agent))
        return self._because or otherwise

    def enter(self, instance: BrainInstance, reason: str) -> None:
        """Start a stay in the state."""
        if self._on_enter is not None:
            for rival in instance.rivals:  # So that the old state's exit comes before this enter.
                instance.halt(rival)
        if instance.aborted:
            raise Aborted
        run = instance.records[self.index] = RunRecord(instance, reason)
        instance.moved = True
        if self._on_enter is not None:
            instance.current = self
            self._on_enter(instance.agent, run)

    def step(self, instance: BrainInstance) -> Status:
        """Run ``update`` and then the body, in a state that has been entered."""
        run = instance.records[self.index]
        if self._on_update is not None and not instance.aborted:
            instance.current, instance.acted = self, True
            self._on_update(instance.agent, run)
            if self._poll is not None:
                instance.poll_in(self._poll)
        instance.passed(run.alarm)
        return self.children[0].tick(instance) if self.children else RUNNING

    def tick(self, instance: BrainInstance) -> Status:
        if self.index not in instance.records:
            self.enter(instance, self.reason(instance, instance.cause))
        status = self.step(instance)
        if status is not RUNNING:
            instance.halt(self)
        return status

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
    return State(name, body, {"enter": enter, "update": update, "exit": exit}, because, poll)
