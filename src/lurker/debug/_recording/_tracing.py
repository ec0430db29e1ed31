"""Watching a world tick by tick, for the trace.

The trace has no key frames, whose cost would come all in one frame of the game. Instead each
chunk states in full a share of the things in the world, so any `RESTATED` chunks in a row have all.
"""

from __future__ import annotations

import collections
import itertools
from collections.abc import Set
from typing import Any

from lurker.debug._recording import _beliefs, _facts, _notes
from lurker.debug._recording._file import sealed
from lurker.debug._recording._poses import Poses
from lurker.debug._recording._thoughts import Thoughts
from lurker.simulation.api._body import Body
from lurker.simulation.api._events import Event
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core import _snapshots
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, Handle, entity_of
from lurker.simulation.core._system import Facts

RESTATED = 20
THE_WORLD = 0
"""The id under which the world's own facts go."""
GONE = "-"
"""The key, in a change, of the facts that a snapshot no longer gives."""

_BODIES_A_TICK = 250  # With more than this, poses are not sampled in every tick.
_LONGEST_STRIDE = 15
_ROUNDS = 10  # how often in a second each enemy is described in depth, if there are few enough
_MOST_A_SECOND = 24  # enemies described in depth, which is the dearest part of recording
# The events after which an explanation is out of date, and those that change no fact at all.
_NEWS = ("Spotted", "Lost", "AwarenessChanged", "StateChanged", "Died", "Spawned")
_IDLE = ("Arrived", "Heard", "Shouted")
_MOST_OVER_BUDGET = 50
_MOST_IN_DEPTH = 4  # in one tick
_MOST_IN_BRIEF = 64
_MOST_NOTES = 1000  # in one tick


class Tracer:
    """Collects one chunk of the trace at a time.

    Attributes:
        sampled_at: The latest tick whose poses it has.
    """

    def __init__(self, world: World) -> None:
        self._world, self._core = world, core_of(world)
        self._thinking = systems_of(world).thinking
        self._poses = Poses(self._core.roster, systems_of(world).perception.senses)
        self._things: dict[int, Entity | None] = {}  # None is the world itself
        self._facts: dict[int, Facts] = {}
        self._given: dict[tuple[int, str], Set[str]] = {}  # the keys of each last snapshot
        self._stale: dict[int, None] = {}
        self._news: dict[int, None] = {}  # enemies whose explanations are worth taking at once
        self._round_robin: collections.deque[int] = collections.deque()
        self._budget = 0.0
        self._motion: Facts = {}
        self._census = (0, 0, 0, 0)
        self._heard: tuple[list[Event], int] = ([], 0)
        self._brains: set[str] = set()
        self._thoughts = Thoughts(self._core, self._thinking)
        self._chunks = self._notes = self.sampled_at = 0
        self._changes: list[Any] = []
        self._index: dict[str, Any] = _blank_index()

    def touch(self, thing: object) -> None:
        """Note that something may have changed."""
        if isinstance(thing, Handle):
            entity = entity_of(thing)
            self._stale[entity.id] = None
            if isinstance(entity, EnemyState):
                self._news[entity.id] = None
        elif thing is self._world:
            self._stale[THE_WORLD] = None

    def sample(self, thorough: bool = False) -> None:
        """Note how things stand after a tick. To be thorough is to leave nothing for later."""
        tick, roster = self._core.clock.tick, self._core.roster
        self._notes = 0
        self._take_census(tick)
        self._take_events(tick)
        for enemy in self._thinking.woken:
            self._stale[enemy.id] = None
        bodies = len(roster.enemies) + len(roster.targets)
        if thorough or tick % min(bodies // _BODIES_A_TICK + 1, _LONGEST_STRIDE) == 0:
            self._poses.sample(tick)
            self.sampled_at = tick
            motion = _snapshots.of_motion(self._core)
            if motion != self._motion:
                self._motion = motion
                self._note(tick, THE_WORLD, self._whole(THE_WORLD, "motion", motion))
        deep = self._due_in_depth(_MOST_IN_BRIEF if thorough else _MOST_IN_DEPTH)
        if not (deep or self._stale):
            return
        brief = itertools.islice(self._stale, None if thorough else _MOST_IN_BRIEF)
        for id in dict.fromkeys([*brief, *deep]):
            self._stale.pop(id, None)
            if id in self._things:
                self._describe(tick, id, id in deep)

    def hear(self) -> None:
        """Take the events of the game's own calls, which a step too short for a tick hands over."""
        if self._core.events.waiting:
            self._take_events(self._core.clock.tick + 1)

    def add_note(self, body: Body | None, fields: Facts) -> None:
        """Put a note among the events, at the next moment."""
        self._notes += 1
        if self._notes > _MOST_NOTES:
            return
        if not self._core.schedule.stepping:
            self.hear()
        if body is not None and body.id not in self._things:
            self._index["names"][body.id] = sealed(_snapshots.name_of(entity_of(body)))
        fields["body"] = None if body is None else {"id": body.id}
        self._index["events"].append(sealed((self._core.clock.tick + 1, _notes.KIND, fields)))

    def close(self) -> None:
        """Let the brains run at full speed again."""
        self._thoughts.close()

    def chunk(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The trace and the index since the last call."""
        share, tick = self._chunks % RESTATED, self._core.clock.tick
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
        roster = self._core.roster
        census = (roster.next_id, len(roster.enemies), len(roster.targets), len(roster.others))
        if census == self._census:
            return
        self._census, before = census, self._things
        drawn = {id: each for id, each in roster.others.items() if id in before or each.snapshot()}
        self._things = {THE_WORLD: None, **roster.enemies, **roster.targets, **drawn}
        self._poses.recount()
        for id in sorted(before.keys() - self._things.keys()):
            del self._facts[id]
            self._thoughts.forget(id)
            for snapshot in ("brief", "deep"):
                self._given.pop((id, snapshot), None)
            self._changes.append((tick, id, None))
        for id in sorted(self._things.keys() - before.keys()):
            self._describe(tick, id, False)
            if thing := self._things[id]:
                self._index["names"][id] = sealed(_snapshots.name_of(thing))
                self.touch(thing.handle)

    def _take_events(self, tick: int) -> None:
        events, (earlier, count) = self._core.events.waiting, self._heard
        for event in events[count if events is earlier else 0 :]:
            kind, fields = _facts.of_event(event, self._core.frame.units_per_metre)
            self._index["events"].append(sealed((tick, kind, fields)))
            for name, value in fields.items():
                if isinstance(value, dict):
                    handle = getattr(event, name)
                    if handle.id not in self._things:
                        self._index["names"][handle.id] = sealed(
                            _snapshots.name_of(entity_of(handle))
                        )
                    elif kind in _NEWS:
                        self.touch(handle)
                    elif kind not in _IDLE:
                        self._stale[handle.id] = None
        self._heard = (events, len(events))

    def _due_in_depth(self, most: int) -> list[int]:
        """Choose the enemies to describe in depth, within a budget.

        Those that something has just happened to go first, even over budget. The rest take turns
        with whatever budget is left.
        """
        enemies = self._core.roster.enemies
        a_second = min(_ROUNDS * len(enemies), _MOST_A_SECOND)
        self._budget = min(self._budget + a_second / self._core.clock.rate, _MOST_IN_DEPTH)
        due = list(itertools.islice(self._news, most if self._budget > -_MOST_OVER_BUDGET else 0))
        if len(enemies) * _ROUNDS > _MOST_A_SECOND:
            self._budget -= len(due)
        while self._budget >= 1 and len(due) < most and enemies:
            self._round_robin = self._round_robin or collections.deque(enemies)
            due.append(self._round_robin.popleft())
            self._budget -= 1
        for id in due:
            self._news.pop(id, None)
        return list(dict.fromkeys(due))

    def _describe(self, tick: int, id: int, deeply: bool) -> None:
        core, thing = self._core, self._things[id]
        if not isinstance(thing, BodyState):
            facts = _snapshots.of_world(core) if thing is None else thing.snapshot()
            self._note(tick, id, self._whole(id, "brief", facts))
            return
        facts = self._whole(id, "brief", _snapshots.of_body(core, thing))
        if isinstance(thing, EnemyState):
            if deeply:
                facts |= self._whole(id, "deep", _snapshots.in_depth(core, thing))
                facts |= _facts.as_text(thing.handle)
                facts["explained_at"] = core.clock.tick
            elif self._facts.get(id, {}).get("running") != facts["running"]:
                self._news[id] = None
            head = self._thinking.head(thing)
            facts |= self._thoughts.news(thing, head, self._facts.get(id, {}), deeply)
            if (brain := head.brain) and brain.digest not in self._brains:
                self._brains.add(brain.digest)
                self._index["brains"][brain.digest] = sealed(brain.outline)
                self._index["graphs"][brain.digest] = sealed(brain.graph())
        self._note(tick, id, facts)

    def _whole(self, id: int, snapshot: str, facts: Facts) -> Facts:
        """Drop the facts that a snapshot gave last time and lacks now, such as a jump's arc."""
        if (before := self._given.get((id, snapshot))) != facts.keys():
            self._given[id, snapshot] = frozenset(facts)
            if gone := sorted((before or set()) - facts.keys()):
                for key in gone:
                    self._facts[id].pop(key, None)
                self._changes.append(sealed((self._core.clock.tick, id, {GONE: gone})))
        return facts

    def _note(self, tick: int, id: int, facts: Facts) -> None:
        """Keep the facts that have changed."""
        known = self._facts.setdefault(id, {})
        if new := {key: value for key, value in facts.items() if known.get(key, ...) != value}:
            known.update(new)
            self._changes.append(sealed((tick, id, new)))


def _blank_index() -> dict[str, Any]:
    return {"events": [], "names": {}, "brains": {}, "graphs": {}}
