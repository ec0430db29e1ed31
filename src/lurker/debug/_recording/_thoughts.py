"""What brains do, as recorded facts: nodes' results, transitions, plans and blackboards.

Each node and each transition has a fact of its own, so that only what changes is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lurker.brains._brain import Brain
from lurker.brains._graph import Edge, Graph, Vertex
from lurker.brains._instance import NO_NODE, BrainInstance
from lurker.brains._trace import Firing, Result
from lurker.debug._recording import _facts
from lurker.debug._recording._shadows import seal_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._system import Facts
from lurker.simulation.systems.thinking._system import Head, ThinkingSystem

NODE, _RULE = "node ", "rule "
_MOST_TRACED = 500  # enemies. A traced brain thinks more slowly, which a horde would feel.


class Thoughts:
    """Switches brains' traces on, and turns what they gather into facts."""

    def __init__(self, core: Core, thinking: ThinkingSystem) -> None:
        self._clock, self._roster, self._thinking = core.clock, core.roster, thinking
        thinking.on_start = self._on_start
        self._traced: dict[int, tuple[Brain, BrainInstance]] = {}
        self._seals: dict[int, bytes | None] = {}  # of blackboards, which are slow to put in words

    def news(self, enemy: EnemyState, head: Head, known: Facts, deeply: bool) -> Facts:
        """The facts that may differ from the ``known`` ones."""
        facts = self._of_blackboard(enemy, known)
        brain, instance, old = head.brain, head.instance, self._traced.get(enemy.id)
        if old and old[1] is not instance:
            self.forget(enemy.id)
            facts |= {key: None for key in known if key.startswith((NODE, _RULE, "plans"))}
        if brain is None or instance is None:
            return facts
        if deeply and (plans := brain.plans(instance)):
            facts["plans"] = plans
        if enemy.id not in self._traced and len(self._traced) >= _MOST_TRACED:
            return facts
        self._traced[enemy.id] = brain, instance
        trace, rate = brain.trace(instance), self._clock.rate
        results, firings = trace.take_changes()
        # An answer that is merely given again has its time renewed only now and then.
        for node, (outcome, time, why) in (trace.results if deeply else results).items():
            facts[f"{NODE}{node}"] = outcome, round(time * rate), why
        for order, (time, machine, rule, *rest) in enumerate(firings):
            facts[f"{_RULE}{machine} {rule}"] = round(time * rate), order, *rest
        return facts

    def forget(self, id: int) -> None:
        """Let go of an enemy."""
        self._traced.pop(id, None)
        self._seals.pop(id, None)

    def close(self) -> None:
        """Switch off the traces that no breakpoint needs."""
        self._thinking.on_start = None
        for brain, instance in self._traced.values():
            if instance.trace and not instance.trace.breakpoints:
                brain.stop_tracing(instance)
        self._traced.clear()

    def _on_start(self, brain: Brain, instance: BrainInstance) -> None:
        if len(self._roster.enemies) <= _MOST_TRACED:
            brain.trace(instance)

    def _of_blackboard(self, enemy: EnemyState, known: Facts) -> Facts:
        if (seal := seal_of(enemy.blackboard)) and seal == self._seals.get(enemy.id):
            return {}
        self._seals[enemy.id], before = seal, known.get("blackboard", [])
        if (entries := _facts.of_blackboard(enemy.blackboard)) == before:
            return {}
        if not known:  # Nobody saw these being written.
            return {"blackboard": entries}
        old, earlier = dict(before), {each[0]: each for each in known.get("written", ())}
        written = [
            earlier.get(key) if old.get(key) == value else (key, self._clock.tick, old.get(key))
            for key, value in entries
        ]
        return {"blackboard": entries, "written": list(filter(None, written))}


class Thinking(NamedTuple):
    """One enemy's brain at one moment.

    Attributes:
        firings: The latest firing of each transition, oldest first.
        written: For the blackboard's keys, when each last changed, and what it was before.
    """

    graph: Graph
    running: frozenset[int]
    results: dict[int, Result]
    firings: list[Firing]
    plans: tuple[str, ...]
    written: dict[str, tuple[float, str | None]]


def thinking_in(graph: Graph, facts: Mapping[str, Any], rate: float) -> Thinking:
    """The reverse of `Thoughts.news`. A think's effects show in the moment after its own tick."""
    results, firings = {}, []
    for key, value in facts.items():
        if value and key.startswith(NODE):
            outcome, tick, why = value
            results[int(key.removeprefix(NODE))] = Result(outcome, (tick + 1) / rate, why)
        elif value and key.startswith(_RULE):
            (tick, order, *rest), (machine, rule) = value, map(int, key.split()[1:])
            firings.append((tick, order, Firing((tick + 1) / rate, machine, rule, *rest)))
    return Thinking(
        graph,
        frozenset(facts["running"]),
        results,
        [firing for *_, firing in sorted(firings, key=lambda each: each[:2])],
        tuple(facts.get("plans") or ()),
        {key: (tick / rate, old) for key, tick, old in facts.get("written", ())},
    )


def graph_from_outline(outline: Iterable[Sequence[Any]]) -> Graph:
    """The graph of a brain in a recording of format 1, which has only its lines of text."""
    nodes: list[Vertex] = []
    above: list[int] = []
    arrows = []
    for node, depth, label in outline:
        del above[depth:]
        if node == NO_NODE:
            arrows.append((above[-1], label))
            continue
        kind = re.split(r"\W", label)[0]
        name = label.removeprefix("state ")
        nodes.append(Vertex(kind, name, label, above[-1] if above else NO_NODE))
        above.append(node)
    edges = [Edge("child", it.parent, it.parent, n) for n, it in enumerate(nodes) if n]
    for source, line in arrows:
        machine = source if line.startswith("any state") else nodes[source].parent
        words = line.partition("-> ")[2]
        goals: dict[str, int | str] = {"success": "success", "failure": "failure"}
        goals |= {it.name: n for n, it in enumerate(nodes) if it.parent == machine}
        for name in sorted(filter(words.startswith, goals), key=len)[-1:]:
            trigger = words.removeprefix(name).strip()
            edges.append(Edge("transition", machine, source, goals[name], trigger))
    return Graph(tuple(nodes), tuple(edges))
