"""The search system: who is searching for whom, and by which belief map."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats, Floats2
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation.crowd import Status
from lurker.senses import _lookout, _noticing, belief
from lurker.senses._lookout import Silhouette
from lurker.senses._tables import NOBODY, WAKE_NOW, Source
from lurker.senses.belief import BeliefMap, Lead, Seeker, Workshop
from lurker.simulation.core._archetype import Archetype, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._stored import Reader, Writer, within
from lurker.simulation.core._system import Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.perception._memories import Recollection
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

_INTERVAL = 0.2  # seconds between the updates of a map
_RECUT = 0.5  # the least seconds between two cuts of ground that keeps changing
_SAME_TRAIL = 1.0  # leads this few seconds apart show which way the target is going
_CROUCHED = Silhouette(height=1.1, radius=0.3, still=True, rummage=0.7)
_NAMED, _NAMELESS = 0.9, 0.5  # the trust in a lead, other than sight, by whether it says who
_WRITTEN_OFF = 2.5  # metres
_NOWHERE = (math.inf, math.inf, math.inf)
# What a tick may do for all maps together, so that an alert to hundreds is spread over many. The
# workshop counts the work of taking leads. Only a tick's first work may be to cut ground.
_WORK_IN_A_TICK = 24
_UPDATE_WORK, _SCAN_WORK = 1.5, 0.5  # for a map, and for each of its searchers
_LEAST_UPDATES = 2
_RUSH = 24  # brains with news in one tick. Maps give way to them, but for one period at most.
_SPOTS_IN_A_TICK = 4
_MOST_HEEDED = 12  # of a large group: those who clear the map in one update, or whose goals count


class BeliefSnapshot(NamedTuple):
    """A copy of a map's cells that have any chance. Bodies are ids, and 0 is nobody."""

    target: int
    searchers: list[int]
    points: Floats2
    chances: Floats
    cell: float


_STORED_TRAIL = [
    "owner",
    "target",
    "phase",
    "updated",
    "recut",
    "lead_tick",
    "lead_place",
    "velocity",
]
_Key = tuple[str | int, int]


@dataclass(slots=True, eq=False)
class _Trail:
    """What a search goes by. Times are ticks, and bodies are ids."""

    owner: str | int  # a group, or an enemy that has none
    target: int  # 0 for nobody
    phase: int
    updated: int
    recut: int = -(2**40)
    lead_tick: int = -(2**40)
    lead_place: Inner = (0.0, 0.0, 0.0)
    velocity: tuple[float, float] = (0.0, 0.0)


@dataclass(slots=True, eq=False)
class _Search:
    trail: _Trail
    map: BeliefMap
    goals: dict[int, Inner | None] = field(default_factory=dict)  # by member


class SearchSystem(System):
    """Keeps a map going for as long as any enemy remembers its target without seeing it."""

    def __init__(self, core: Core, terrain: TerrainSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._terrain = terrain
        self._perception = perception
        self._period = max(round(_INTERVAL * core.clock.rate), 1)
        self._shifts: dict[int, dict[int, EnemyState]] = {}  # by the tick in which they are due
        self._searches: dict[_Key, _Search] = {}
        self._of: dict[int, _Search] = {}
        self._owned: dict[str | int, list[_Key]] = {}
        self._phases, self._users = Counter[int](), Counter[DynamicMesh]()
        self._workshop = Workshop(terrain.collision)
        self._busy_until = 0.0  # the tick by which the spots that are booked will be chosen
        self._rushed_for = 0  # ticks

    def book_spot(self, enemy: EnemyState) -> float:
        """The seconds until a brain's turn to choose a spot. Turns go in the order of asking."""
        clock, search = self._core.clock, self._of.get(enemy.id)
        others = min(len(search.goals) - 1, _MOST_HEEDED) if search else 0
        start = max(self._busy_until, clock.tick)
        self._busy_until = start + (1 + others / _MOST_HEEDED) / _SPOTS_IN_A_TICK
        return (int(start) - clock.tick) / clock.rate

    def wait_for_map(self, enemy: EnemyState) -> float:
        """The seconds to wait, if this tick has no work to spare for an enemy's latest lead."""
        return 0.0 if self._confer(enemy, thrifty=True) else _INTERVAL

    def spot_for(self, enemy: EnemyState) -> Inner | None:
        """Choose and claim where an enemy is to look next."""
        if not enemy.profile.search.belief:
            return None
        self._confer(enemy, thrifty=False)
        if (search := self._of.get(enemy.id)) is None:
            return None
        archetype, (x, y, z) = enemy.archetype, enemy.place()
        goal, status = search.goals[enemy.id], self._core.space.poses.status[enemy.slot]
        if goal and status >= Status.UNREACHABLE:
            search.map.write_off(goal, _WRITTEN_OFF)
        claims = [to for id, to in search.goals.items() if to and id != enemy.id]
        if len(claims) > _MOST_HEEDED:
            claims = heapq.nsmallest(_MOST_HEEDED, claims, partial(math.dist, (x, y, z)))
        eye, reach = Vec3(x, y, z + enemy.eye_height()), max(self._range_of(enemy), 1.0)
        mask, movement = self._perception.eyes(archetype).sight_mask, enemy.profile.movement
        seeker = Seeker(eye, Vec2(*self._perception.gaze(enemy)), goal or _NOWHERE, reach, mask)
        costs = self._terrain.areas.costs(movement.area_costs, movement.banned_areas)
        spot = search.map.best_spot(
            (x, y, z), seeker, np.array(claims, float).reshape(-1, 3), costs
        )
        search.goals[enemy.id] = spot
        return spot

    def belief_of(self, enemy: EnemyState) -> BeliefSnapshot | None:
        """A copy of the map that an enemy goes by."""
        search = self._of.get(enemy.id)
        return None if search is None else _copy(search)

    def beliefs(self) -> list[BeliefSnapshot]:
        """A copy of each map."""
        return [_copy(search) for search in self._searches.values()]

    def leaders(self) -> list[int]:
        """For each map, the lowest id among those who go by it."""
        return [min(search.goals) for search in self._searches.values() if search.goals]

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        needed = (*_noticing.KERNELS, *_lookout.KERNELS, *belief.KERNELS)
        return needed if profile.search.belief else ()

    def prepare(self, archetype: Archetype) -> None:
        if archetype.profile.search.belief:
            self._perception.lookout()
            self._workshop.prepare()
            self._mesh_of(archetype.profile)

    def react(self, tick: int) -> None:
        """Bring in the leads of the enemies that are due, and move on the maps that are."""
        if not self._shifts:
            return
        rushed = np.count_nonzero(self._core.alarms.at <= WAKE_NOW) >= _RUSH
        self._rushed_for = self._rushed_for + 1 if rushed else 0
        self._workshop.work = _WORK_IN_A_TICK if 0 < self._rushed_for <= self._period else 0
        if shift := self._shifts.get(tick % self._period):
            for id in self._in_turn(sorted(shift), tick, 1):
                self._confer(shift[id], thrifty=True)
        if self._searches:
            self._update_maps(tick)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy.alive and enemy.profile.search.belief:
            self._shifts.setdefault(enemy.id % self._period, {})[enemy.id] = enemy
        else:
            self.on_death(enemy)

    def on_death(self, body: BodyState) -> None:
        if self._shifts.get(body.id % self._period, {}).pop(body.id, None):
            self._leave(body.id)
            if not any(self._shifts.values()):
                self._shifts, self._rushed_for, self._workshop.work = {}, 0, 0

    def save(self, out: Writer) -> None:
        searches = out.meta.setdefault("stealth", {})["searches"] = []
        if self._rushed_for:
            out.meta["searches_rushed_for"] = self._rushed_for
        if self._busy_until > self._core.clock.tick:
            out.meta["spots_booked_until"] = self._busy_until
        for index, search in enumerate(self._searches.values()):
            meta, arrays = search.map.to_data()
            out.later(f"stealth/maps/{index}", arrays)
            searches.append(
                {
                    "trail": {name: getattr(search.trail, name) for name in _STORED_TRAIL},
                    "goals": list(search.goals.items()),
                    "size": search.map.ground.size._asdict(),
                    "reach": search.map.reach,
                    "map": meta,
                }
            )

    def load(self, saved: Reader) -> None:
        self._rushed_for = int(saved.meta.get("searches_rushed_for", 0))
        self._busy_until = float(saved.meta.get("spots_booked_until", 0.0))
        for index, data in enumerate(saved.meta["stealth"]["searches"]):
            trail = _Trail(*(data["trail"][name] for name in _STORED_TRAIL))
            mesh = self._terrain.mesh_for(BodySize(**data["size"]))
            search = _Search(trail, BeliefMap(self._workshop, mesh, float(data["reach"])))
            search.map.restore(data["map"], within(f"stealth/maps/{index}", saved.arrays))
            self._enter(search)
            for id, goal in data["goals"]:
                search.goals[id], self._of[id] = goal and tuple(goal), search

    def _mesh_of(self, profile: Profile) -> DynamicMesh:
        """The mesh that a profile's maps are cut from."""
        why = "its map is of ground seen from above. Set search.belief to false"
        self._core.space.refuse_in_side_view("A search by belief", why)
        size = size_of(profile if profile.movement.navmesh else Profile())
        return self._terrain.mesh_for(size)

    def _range_of(self, enemy: EnemyState) -> float:
        """How far it can expect to see, by the ambient light or its own."""
        profile, full = enemy.profile, enemy.archetype.sight_range
        if profile.sight.dark_range is None:
            return full
        dark = min(profile.sight.dark_range, full)
        lit = min(0.6 * profile.searchlight.range, full)
        return max(dark + (full - dark) * self._perception.light.ambient, lit)

    def _in_turn(self, ids: list[int], tick: int, stride: int) -> list[int]:
        """Ids, from another start in each period, so that none is always past the budget."""
        first = tick // self._period * stride % len(ids)
        return ids[first:] + ids[:first]

    def _confer(self, enemy: EnemyState, *, thrifty: bool) -> bool:
        """Put an enemy in the search that its memory calls for, and give that search its lead.

        If it is ``thrifty`` and the tick's work is done, the lead waits, and it returns False.
        """
        if (clue := self._perception.memories.recall(enemy)) is None:
            self._leave(enemy.id)
            return True
        seeing = self._perception.memories.seeing(enemy)
        current, key = self._of.get(enemy.id), self._key(enemy, clue)
        if seeing or current is not self._searches.get(key):
            self._leave(enemy.id)
        search, taken = self._searches.get(key), True
        if clue.tick > search.trail.lead_tick if search else not seeing:
            work = self._workshop.work if thrifty else 0
            if taken := work < _WORK_IN_A_TICK:
                follower = search or self._new_search(enemy, key)
                taken = self._follow(follower, enemy, clue, may_cut=not work)
                search = search or (self._enter(follower) if taken else None)
        if search and not seeing:
            search.goals.setdefault(enemy.id, None)
            self._of[enemy.id] = search
        return taken

    def _key(self, enemy: EnemyState, clue: Recollection) -> _Key:
        """A noise with nobody behind it adds to whatever search is under way."""
        owner, current = enemy.owner(), self._of.get(enemy.id)
        if target := self._core.roster.body_at(clue.who):
            return (owner, target.id)
        if current and current.trail.owner == owner:
            return (owner, current.trail.target)
        return self._owned[owner][0] if owner in self._owned else (owner, 0)

    def _new_search(self, enemy: EnemyState, key: _Key) -> _Search:
        """Its updates fall in the quietest tick, so that maps made together cause no spike."""
        tick, profile = self._core.clock.tick, enemy.profile
        phases = ((tick - 1 - n) % self._period for n in range(self._period))
        trail = _Trail(*key, min(phases, key=self._phases.__getitem__), tick)
        return _Search(
            trail, BeliefMap(self._workshop, self._mesh_of(profile), profile.search.range)
        )

    def _enter(self, search: _Search) -> _Search:
        trail, ground = search.trail, search.map.ground
        self._searches[trail.owner, trail.target] = search
        self._owned.setdefault(trail.owner, []).append((trail.owner, trail.target))
        self._workshop.maps[search.map] = None
        self._phases[trail.phase] += 1
        self._users[ground] += 1
        self._terrain.meshes.hold((self, ground), ground)
        return search

    def _end(self, search: _Search) -> None:
        trail, ground = search.trail, search.map.ground
        del self._searches[trail.owner, trail.target], self._workshop.maps[search.map]
        self._owned[trail.owner].remove((trail.owner, trail.target))
        if not self._owned[trail.owner]:
            del self._owned[trail.owner]
        self._phases[trail.phase] -= 1
        self._users[ground] -= 1
        if not self._users[ground]:
            del self._users[ground]
            self._terrain.meshes.release((self, ground))

    def _follow(
        self, search: _Search, enemy: EnemyState, clue: Recollection, *, may_cut: bool
    ) -> bool:
        (x, y, z), vx, vy, tick, who, source = clue
        trail, rate = search.trail, self._core.clock.rate
        seconds = (tick - trail.lead_tick) / rate
        if source != Source.SIGHT and who != NOBODY and seconds <= _SAME_TRAIL:
            dx, dy = x - trail.lead_place[0], y - trail.lead_place[1]
            seconds = max(seconds, _INTERVAL)
            vx, vy = (dx / seconds, dy / seconds) if dx or dy else trail.velocity
        size, speed = math.hypot(vx, vy), enemy.profile.search.target_speed
        lead = Lead(
            place=(x, y, z),
            speed=max(size, enemy.profile.movement.walk_speed, 1.0) if speed is None else speed,
            heading=(vx / size, vy / size) if size else (0.0, 0.0),
            age=max(trail.updated - tick, 0) / rate,
            trust=1.0 if source == Source.SIGHT else _NAMED if who != NOBODY else _NAMELESS,
        )
        if taken := search.map.take(lead, may_cut=may_cut):
            trail.lead_tick, trail.lead_place, trail.velocity = tick, (x, y, z), (vx, vy)
        return taken

    def _leave(self, id: int) -> None:
        if search := self._of.pop(id, None):
            del search.goals[id]
            if not search.goals:
                self._end(search)

    def _update_maps(self, tick: int) -> None:
        """Move on the maps that are due, as far as the budget goes, the longest waiting first."""
        period, workshop = self._period, self._workshop
        due = [
            each
            for each in self._searches.values()
            if (tick - each.trail.phase) % period < tick - each.trail.updated
        ]
        before = tick - _RECUT * self._core.clock.rate
        stale = [each for each in due if each.trail.recut <= before and each.map.outdated]
        for search in sorted(stale, key=lambda each: each.trail.recut):
            if workshop.work >= _WORK_IN_A_TICK:
                break
            if not search.map.follow_ground(may_cut=not workshop.work):
                break
            search.trail.recut = tick
        work: float = workshop.work
        for count, search in enumerate(sorted(due, key=lambda each: each.trail.updated)):
            if count >= _LEAST_UPDATES and work >= _WORK_IN_A_TICK:
                break
            work += _UPDATE_WORK + _SCAN_WORK * min(len(search.goals), _MOST_HEEDED)
            self._update(search, tick)

    def _update(self, search: _Search, tick: int) -> None:
        core, trail, ids = self._core, search.trail, list(search.goals)
        seconds, trail.updated = (tick - trail.updated) / core.clock.rate, tick
        search.map.spread(min(seconds, (tick - trail.lead_tick) / core.clock.rate))
        if len(ids) > _MOST_HEEDED:
            ids = self._in_turn(ids, tick, _MOST_HEEDED)[:_MOST_HEEDED]
        slots = np.array([core.roster.enemies[id].slot for id in ids], np.int32)
        lookout, scene = self._perception.lookout(), self._perception.senses.scene
        parameters = self._perception.noticing().parameters
        search.map.clear(
            lambda feet: lookout.scan(scene, slots, feet, _CROUCHED), parameters, seconds
        )


def _copy(search: _Search) -> BeliefSnapshot:
    patch, chances = search.map.patch, search.map.chances
    held = chances > 0.0
    odds, cell = chances[held] / chances.sum(), patch.lattice.step
    return BeliefSnapshot(search.trail.target, list(search.goals), patch.points[held], odds, cell)
