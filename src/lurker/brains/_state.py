"""Named states, which serve trees and machines alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lurker._checks import text
from lurker.brains._arguments import Hook, hook, of_agent, polling
from lurker.brains._mind import Aborted, BrainInstance, Run
from lurker.brains._node import RUNNING, Node, Status, as_node


class State(Node):
    """A name, hooks and a body. Its record is a `Run`."""

    def __init__(
        self,
        name: str,
        body: Node | None,
        hooks: dict[str, Hook | None],
        because: str | Callable[[Any], str] | None,
        poll: bool | float,
    ) -> None:
        self._name = text(name, "A state's name")
        label = f"state {name}"
        super().__init__(label, [] if body is None else [as_node(body, f"The {label}")])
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

    def _reason(self, mind: BrainInstance, otherwise: str) -> str:
        if callable(self._because):
            mind.current = self
            return str(self._because(mind.agent))
        return self._because or otherwise

    def _enter(self, mind: BrainInstance, reason: str) -> None:
        if self._on_enter is not None:
            for rival in mind.rivals:  # So that the old state's exit comes before this enter.
                mind.halt(rival)
        if mind.doomed:
            raise Aborted
        run = mind.records[self._index] = Run(mind, reason)
        mind.moved = True
        if self._on_enter is not None:
            mind.current = self
            self._on_enter(mind.agent, run)

    def _step(self, mind: BrainInstance) -> Status:
        run = mind.records[self._index]
        if self._on_update is not None and not mind.doomed:
            mind.current, mind.acted = self, True
            self._on_update(mind.agent, run)
            if self._poll is not None:
                mind.poll_in(self._poll)
        mind.passed(run._alarm)
        return self._children[0]._tick(mind) if self._children else RUNNING

    def _tick(self, mind: BrainInstance) -> Status:
        if self._index not in mind.records:
            self._enter(mind, self._reason(mind, mind.cause))
        status = self._step(mind)
        if status is not RUNNING:
            mind.halt(self)
        return status

    def _close(self, mind: BrainInstance, record: Any) -> None:
        mind.moved = True
        if self._on_exit is not None:
            mind.current = self
            self._on_exit(mind.agent, record)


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
