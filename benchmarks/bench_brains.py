"""What the nodes themselves cost: polls, transitions and memory, with leaves that do nothing."""

from __future__ import annotations

import tracemalloc

from report import Row, best_seconds

from lurker import brains
from lurker.brains import RUNNING, machine, selector, sequence, state, transition
from lurker.brains._brain import Brain

_AGENTS, _ROUNDS, _POLL = 2000, 15, 0.2


class _Agent:
    __slots__ = ("instance", "near", "seen")

    def __init__(self, brain: Brain) -> None:
        self.instance, self.near, self.seen = brain.start(), False, True


@brains.action(start=lambda agent: None, poll=False)
def _busy(agent: _Agent, run: brains.Run) -> brains.Status:
    return RUNNING


_near = brains.condition(lambda agent: agent.near, name="near", poll=False)
_seen = brains.condition(lambda agent: agent.seen, name="seen", poll=False)
_hurt = brains.condition(lambda agent: False, name="hurt")
_attack, _chase, _patrol = (state(name, _busy) for name in ("attack", "chase", "patrol"))

_TREE = selector(
    sequence(_hurt, state("flee")),
    brains.repeat(selector(sequence(_near, _attack), sequence(_seen, _chase))),
    _patrol,
)
_MACHINE = machine(
    _patrol,
    _chase,
    _attack,
    transition("*", "attack", when=_near),
    transition("*", "chase", when=_seen),
    transition(["chase", "attack"], "patrol", when=~_seen & ~_near),
)
_done, _armed = brains.milestone("done"), brains.condition(lambda _: True, name="armed", poll=False)
_PLANNER = brains.planner(
    brains.goal("recover", ~_hurt),
    brains.goal("win", _done),
    brains.step("attack", _busy, needs=_near & _armed, gives=_done),
    brains.step("chase", _busy, needs=_seen, gives=_near, cost=lambda _: 3.0),
    brains.step("search", _busy, gives=_seen),
    brains.step("arm", _busy, gives=_armed),
    brains.step("heal", _busy, gives=~_hurt),
)


def measure() -> list[Row]:
    rows = [
        Row("A poll of one condition", _think(_TREE, woken=False)),
        Row("A tree: a think that changes nothing", _think(_TREE)),
        Row("A tree: a change of state", _think(_TREE, changing=True)),
        Row("A machine: a think that changes nothing", _think(_MACHINE)),
        Row("A machine: a change of state", _think(_MACHINE, changing=True)),
        Row("A planner of five steps: a think that changes nothing", _think(_PLANNER)),
        Row("A planner of five steps: a new plan", _think(_PLANNER, changing=True)),
    ]
    sizes = f"{_size(_TREE)} and {_size(_MACHINE)} bytes"
    return [*rows, Row("An agent's running state, in the tree and the machine", sizes)]


class _Crowd:
    def __init__(self, brain: Brain) -> None:
        self._brain, self._tick = brain, 0
        self._agents = [_Agent(brain) for _ in range(_AGENTS)]

    def think(self, woken: bool = True, changing: bool = False) -> None:
        self._tick += 1
        think, tick = self._brain.think, self._tick
        for agent in self._agents:
            agent.near ^= changing
            think(agent.instance, agent, tick * _POLL, (), _POLL, woken)


def _think(root: brains.Node, *, woken: bool = True, changing: bool = False) -> str:
    crowd = _Crowd(Brain(root))
    crowd.think()
    crowd.think()
    seconds = best_seconds(lambda: crowd.think(woken, changing), _ROUNDS)
    return f"{seconds / _AGENTS * 1e6:.2f} µs"


def _size(root: brains.Node) -> int:
    brain = Brain(root)
    tracemalloc.start()
    crowd = _Crowd(brain)
    for changing in (*[True] * 6, False):
        crowd.think(changing=changing)
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size // _AGENTS
