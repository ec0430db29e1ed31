"""The search system: who is searching for whom, and by which belief map."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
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
from lurker.senses._tables import NOBODY, Source
from lurker.senses.belief import BeliefMap, Lead, Seeker, Workshop
from lurker.simulation.core._archetype import Archetype, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._stored import Reader, Writer, under, within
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
        self._workshop = Workshop(terrain.collision)

    def spot_for(self, enemy: EnemyState) -> Inner | None:
        """Choose and claim where an enemy is to look next."""
        search = self._confer(enemy) if enemy.profile.search.belief else None
        if search is None:
            return None
        archetype, (x, y, z) = enemy.archetype, enemy.place()
        goal, status = search.goals[enemy.id], self._core.space.poses.status[enemy.slot]
        if goal and status >= Status.UNREACHABLE:
            search.map.write_off(goal, _WRITTEN_OFF)
        claims = [to for id, to in search.goals.items() if to and id != enemy.id]
        eye, reach = Vec3(x, y, z + enemy.eye_height()), max(self._range_of(enemy), 1.0)
        mask, movement = self._perception.eyes(archetype).sight_mask, enemy.profile.movement
        seeker = Seeker(eye, Vec2(*self._perception.gaze(enemy)), goal or _NOWHERE, reach, mask)
        costs = self._terrain.areas.costs(movement.area_costs, movement.banned_areas)
        spot = search.map.best_spot((x, y, z), seeker, np.reshape(claims, (-1, 3)), costs)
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
            self._mesh_of(archetype.profile)

    def react(self, tick: int) -> None:
        """Bring in the leads of the enemies that are due, and move on the maps that are."""
        if shift := self._shifts.get(tick % self._period):
            for id in sorted(shift):
                self._confer(shift[id])
        for search in self._searches.values():
            if tick % self._period == search.trail.phase:
                self._update(search, tick)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy.alive and enemy.profile.search.belief:
            self._shifts.setdefault(enemy.id % self._period, {})[enemy.id] = enemy
        else:
            self.on_death(enemy)

    def on_death(self, body: BodyState) -> None:
        if self._shifts.get(body.id % self._period, {}).pop(body.id, None):
            self._leave(body.id)

    def save(self, out: Writer) -> None:
        searches = out.meta.setdefault("stealth", {})["searches"] = []
        for index, search in enumerate(self._searches.values()):
            meta, arrays = search.map.to_data()
            out.arrays |= under(f"stealth/maps/{index}", arrays)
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
        for index, data in enumerate(saved.meta["stealth"]["searches"]):
            trail = _Trail(*(data["trail"][name] for name in _STORED_TRAIL))
            mesh = self._terrain.mesh_for(BodySize(**data["size"]), trail)
            search = _Search(trail, BeliefMap(self._workshop, mesh, float(data["reach"])))
            search.map.restore(data["map"], within(f"stealth/maps/{index}", saved.arrays))
            self._searches[trail.owner, trail.target] = search
            for id, goal in data["goals"]:
                search.goals[id], self._of[id] = goal and tuple(goal), search

    def _mesh_of(self, profile: Profile, holder: _Trail | None = None) -> DynamicMesh:
        """The mesh that a profile's maps are cut from."""
        why = "its map is of ground seen from above. Set search.belief to false"
        self._core.space.refuse_in_side_view("A search by belief", why)
        size = size_of(profile if profile.movement.navmesh else Profile())
        return self._terrain.mesh_for(size, holder)

    def _range_of(self, enemy: EnemyState) -> float:
        """How far it can expect to see, by the ambient light or its own."""
        profile, full = enemy.profile, enemy.archetype.sight_range
        if profile.sight.dark_range is None:
            return full
        dark = min(profile.sight.dark_range, full)
        lit = min(0.6 * profile.searchlight.range, full)
        return max(dark + (full - dark) * self._perception.light.ambient, lit)

    def _confer(self, enemy: EnemyState) -> _Search | None:
        """Put an enemy in the search that its memory calls for, and give that search its lead."""
        if (clue := self._perception.memories.recall(enemy)) is None:
            self._leave(enemy.id)
            return None
        seeing = self._perception.memories.seeing(enemy)
        current, key = self._of.get(enemy.id), self._key(enemy, clue)
        if seeing or current is not self._searches.get(key):
            self._leave(enemy.id)
        search = self._searches.get(key) or (None if seeing else self._begin(enemy, key))
        if search and clue.tick > search.trail.lead_tick:
            self._follow(search, enemy, clue)
        if seeing or search is None:
            return None
        search.goals.setdefault(enemy.id, None)
        self._of[enemy.id] = search
        return search

    def _key(self, enemy: EnemyState, clue: Recollection) -> _Key:
        """A noise with nobody behind it adds to whatever search is under way."""
        owner, current = enemy.owner(), self._of.get(enemy.id)
        if target := self._core.roster.body_at(clue.who):
            return (owner, target.id)
        if current and current.trail.owner == owner:
            return (owner, current.trail.target)
        return next((key for key in self._searches if key[0] == owner), (owner, 0))

    def _begin(self, enemy: EnemyState, key: _Key) -> _Search:
        """Its updates fall in the quietest tick, so that maps made together cause no spike."""
        tick, profile = self._core.clock.tick, enemy.profile
        taken = Counter(each.trail.phase for each in self._searches.values())
        phase = min(
            ((tick - 1 - n) % self._period for n in range(self._period)), key=taken.__getitem__
        )
        trail = _Trail(*key, phase, tick)
        map = BeliefMap(self._workshop, self._mesh_of(profile, trail), profile.search.range)
        self._searches[key] = _Search(trail, map)
        return self._searches[key]

    def _follow(self, search: _Search, enemy: EnemyState, clue: Recollection) -> None:
        (x, y, z), vx, vy, tick, who, source = clue
        trail, rate = search.trail, self._core.clock.rate
        seconds = (tick - trail.lead_tick) / rate
        if source != Source.SIGHT and who != NOBODY and seconds <= _SAME_TRAIL:
            dx, dy = x - trail.lead_place[0], y - trail.lead_place[1]
            seconds = max(seconds, _INTERVAL)
            vx, vy = (dx / seconds, dy / seconds) if dx or dy else trail.velocity
        trail.lead_tick, trail.lead_place, trail.velocity = tick, (x, y, z), (vx, vy)
        size, speed = math.hypot(vx, vy), enemy.profile.search.target_speed
        lead = Lead(
            place=(x, y, z),
            speed=max(size, enemy.profile.movement.walk_speed, 1.0) if speed is None else speed,
            heading=(vx / size, vy / size) if size else (0.0, 0.0),
            age=max(trail.updated - tick, 0) / rate,
            trust=1.0 if source == Source.SIGHT else _NAMED if who != NOBODY else _NAMELESS,
        )
        search.map.take(lead)

    def _leave(self, id: int) -> None:
        if search := self._of.pop(id, None):
            del search.goals[id]
            if not search.goals:
                del self._searches[search.trail.owner, search.trail.target]
                self._terrain.meshes.release(search.trail)

    def _update(self, search: _Search, tick: int) -> None:
        core, trail = self._core, search.trail
        seconds, trail.updated = (tick - trail.updated) / core.clock.rate, tick
        if search.map.outdated and tick - trail.recut >= _RECUT * core.clock.rate:
            trail.recut = tick
            search.map.follow_ground()
        search.map.spread(min(seconds, (tick - trail.lead_tick) / core.clock.rate))
        slots = np.array([core.roster.enemies[id].slot for id in search.goals], np.int32)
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
