"""Watching a world tick by tick, for the trace.

The trace has no key frames, whose cost would come all in one frame of the game. Instead each
chunk states in full a share of the things in the world, so any `RESTATED` chunks in a row have all.
"""

from __future__ import annotations

import collections
import itertools
from typing import Any

from lurker.debug._recording import _beliefs, _facts
from lurker.debug._recording._facts import Facts
from lurker.debug._recording._file import sealed
from lurker.debug._recording._poses import Poses
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import Arrived, Event
from lurker.simulation._fixtures import Fixture
from lurker.simulation._target import Target
from lurker.simulation._world import World

RESTATED = 20
THE_WORLD = 0
"""The id under which the world's own facts go."""

_BODIES_A_TICK = 250  # With more than this, poses are not sampled in every tick.
_LONGEST_STRIDE = 15
_ROUNDS = 10  # how often in a second each enemy is gone into, if there are few enough
_ON_THE_ROTA = 50  # the most that are in a second
_NEWS_COST = 0.5  # of a turn on the rota
_OVERDRAFT = 50
_MOST_IN_DEPTH = 4  # in one tick
_MOST_IN_BRIEF = 64

Thing = Enemy | Target | Fixture | World


class Tracer:
    """Collects one chunk of the trace at a time."""

    def __init__(self, world: World) -> None:
        self._world, self._poses = world, Poses(world)
        self._things: dict[int, Thing] = {}
        self._facts: dict[int, Facts] = {}
        self._stale: dict[int, None] = {}
        self._news: dict[int, None] = {}  # enemies whose explanations are worth taking at once
        self._rota: collections.deque[int] = collections.deque()
        self._allowance = 0.0
        self._census = (0, 0, 0, 0)
        self._heard: tuple[list[Event], int] = ([], 0)
        self._brains: set[str] = set()
        self._chunks = 0
        self._changes: list[Any] = []
        self._index: dict[str, Any] = _blank_index()

    def touch(self, thing: object) -> None:
        """Note that something may have changed."""
        if isinstance(thing, Enemy | Target | Fixture):
            self._stale[thing._id] = None
            if isinstance(thing, Enemy):
                self._news[thing._id] = None
        elif isinstance(thing, World):
            self._stale[THE_WORLD] = None

    def sample(self, thorough: bool = False) -> None:
        """Note how things stand after a tick. To be thorough is to leave nothing for later."""
        world = self._world
        tick, roster = world._clock.tick, world._roster
        self._take_census(tick)
        self._take_events(tick)
        for enemy in world._thinker.rung:
            self._stale[enemy._id] = None
        bodies = len(roster.enemies) + len(roster.targets)
        if thorough or tick % min(bodies // _BODIES_A_TICK + 1, _LONGEST_STRIDE) == 0:
            self._poses.sample(tick)
        deep = self._due_in_depth(_MOST_IN_BRIEF if thorough else _MOST_IN_DEPTH)
        for id in [*itertools.islice(self._stale, None if thorough else _MOST_IN_BRIEF), *deep]:
            self._stale.pop(id, None)
            if id in self._things:
                self._describe(tick, id, id in deep)

    def hear(self) -> None:
        """Take the events of the game's own calls, which a step too short for a tick hands over."""
        if self._world._events:
            self._take_events(self._world._clock.tick + 1)

    def chunk(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The trace and the index since the last call."""
        share, tick = self._chunks % RESTATED, self._world._clock.tick
        restated = [
            sealed((tick, id, facts)) for id, facts in self._facts.items() if id % RESTATED == share
        ]
        poses = self._poses.pack()
        trace = {"poses": poses, "facts": [*self._changes, *restated]}
        trace["belief"] = _beliefs.noted(self._world, self._chunks)
        index = self._index | {"ticks": poses.pop("ticks")}
        self._changes, self._index, self._chunks = [], _blank_index(), self._chunks + 1
        return trace, index

    def _take_census(self, tick: int) -> None:
        roster, fixtures = self._world._roster, self._world._terrain.fixtures
        census = (roster.next_id, len(roster.enemies), len(roster.targets), len(fixtures))
        if census == self._census:
            return
        self._census, before = census, self._things
        self._things = {THE_WORLD: self._world, **roster.enemies, **roster.targets, **fixtures}
        self._poses.recount()
        for id in sorted(before.keys() - self._things.keys()):
            del self._facts[id]
            self._changes.append((tick, id, None))
        for id in sorted(self._things.keys() - before.keys()):
            self._describe(tick, id, False)
            if not isinstance(thing := self._things[id], World):
                self._index["names"][id] = sealed(_facts.name_of(thing))
                self.touch(thing)

    def _take_events(self, tick: int) -> None:
        events, (earlier, count) = self._world._events, self._heard
        for event in events[count if events is earlier else 0 :]:
            kind, fields = _facts.of_event(event, self._world._frame.units_per_metre)
            self._index["events"].append(sealed((tick, kind, fields)))
            for name, value in fields.items():
                if isinstance(value, dict):
                    handle = getattr(event, name)
                    if handle.id not in self._things:
                        self._index["names"][handle.id] = sealed(_facts.name_of(handle))
                    elif not isinstance(event, Arrived):
                        self.touch(handle)
        self._heard = (events, len(events))

    def _due_in_depth(self, most: int) -> list[int]:
        """News comes first, and may overdraw the allowance, which then holds up the rota."""
        enemies = self._world._roster.enemies
        a_second = min(_ROUNDS * len(enemies), _ON_THE_ROTA)
        self._allowance = min(self._allowance + a_second / self._world._clock.rate, _MOST_IN_DEPTH)
        due = list(itertools.islice(self._news, most if self._allowance > -_OVERDRAFT else 0))
        if len(enemies) * _ROUNDS > _ON_THE_ROTA:
            self._allowance -= _NEWS_COST * len(due)
        while self._allowance >= 1 and len(due) < most and enemies:
            self._rota = self._rota or collections.deque(enemies)
            due.append(self._rota.popleft())
            self._allowance -= 1
        for id in due:
            self._news.pop(id, None)
        return list(dict.fromkeys(due))

    def _describe(self, tick: int, id: int, deeply: bool) -> None:
        thing, known = self._things[id], self._facts.setdefault(id, {})
        if isinstance(thing, Enemy):
            facts = _facts.of_enemy(thing) | (_facts.in_depth(thing) if deeply else {})
            if not deeply and known.get("running") != facts["running"]:
                self._news[id] = None
            if (brain := thing._brain) and brain.digest not in self._brains:
                self._brains.add(brain.digest)
                self._index["brains"][brain.digest] = sealed(brain.outline)
        elif isinstance(thing, Target):
            facts = _facts.of_target(thing)
        else:
            facts = _facts.of_world(thing) if isinstance(thing, World) else _facts.of_fixture(thing)
        if new := {key: value for key, value in facts.items() if known.get(key, ...) != value}:
            known.update(new)
            self._changes.append(sealed((tick, id, new)))


def _blank_index() -> dict[str, Any]:
    return {"events": [], "names": {}, "brains": {}}
