"""Who is searching for whom, and by which belief map."""

from __future__ import annotations

import dataclasses
import math
import operator
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number
from lurker._jit import dtype_of
from lurker.geometry._frame import Inner, PointLike
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation.crowd import Status
from lurker.senses._lookout import Silhouette
from lurker.senses._tables import NOBODY, MemoryRecord, Source
from lurker.senses.belief import BeliefMap, Lead, Seeker, Workshop
from lurker.simulation._body import Body
from lurker.simulation._kind import size_of
from lurker.simulation._profile import Profile
from lurker.simulation._route import checked_point

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._world import World

_INTERVAL = 0.2  # seconds between the updates of a map
_RECUT = 0.5  # the least seconds between two cuts of ground that keeps changing
_SAME_TRAIL = 1.0  # leads this few seconds apart show which way the target is going
_CROUCHED = Silhouette(height=1.1, radius=0.3, still=True, rummage=0.7)
_NAMED, _NAMELESS = 0.9, 0.5  # the trust in a lead, other than sight, by whether it says who
_WRITTEN_OFF = 2.5  # metres
_NOWHERE = (math.inf, math.inf, math.inf)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Belief:
    """A copy of a map of where a lost target could be.

    Attributes:
        target: Who is sought, or None if only a noise or a body has been found.
        searchers: The enemies that share the map.
        points: A point on the ground in each cell that has any chance, as an array.
        chances: The chance that the target is in each of those cells. They add up to 1.
        cell: The width of a cell.
    """

    target: Body | None
    searchers: tuple[Enemy, ...]
    points: NDArray[np.float64]
    chances: NDArray[np.float64]
    cell: float

    def chance_within(self, at: PointLike, radius: float) -> float:
        """The chance that the target is within a radius of a point."""
        centre = checked_point(self.searchers[0]._world._frame, at, "at")
        ways = np.linalg.norm(self.points - centre, axis=1)
        return float(self.chances[ways <= number(radius, "radius", least=0)].sum())


class _Clue(NamedTuple):
    """The fields of a trace that a search goes by."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    tick: int
    who: int
    source: int


_CLUE = operator.itemgetter(*map((dtype_of(MemoryRecord).names or ()).index, _Clue._fields))
_Key = tuple[str | int, int]


@dataclass(slots=True)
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


def owner_of(enemy: Enemy) -> str | int:
    """What an enemy shares its knowledge under."""
    return enemy._id if enemy._group is None else enemy._group


class Searches:
    """Keeps a map going for as long as any enemy remembers its target without seeing it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._period = max(round(_INTERVAL * world._clock.rate), 1)
        self._shifts: dict[
            int, dict[int, Enemy]
        ] = {}  # believers, by the tick in which they confer
        self._searches: dict[_Key, _Search] = {}
        self._of: dict[int, _Search] = {}
        self._workshop = Workshop(world._terrain.scenery)

    def enrol(self, enemy: Enemy) -> None:
        """Note whether an enemy searches by belief."""
        if enemy._alive and enemy._profile.search.belief:
            self._shifts.setdefault(enemy._id % self._period, {})[enemy._id] = enemy
        elif enemy._id in (shift := self._shifts.get(enemy._id % self._period, {})):
            del shift[enemy._id]
            self._leave(enemy._id)

    def tick(self, tick: int) -> None:
        """Bring in the leads of the enemies that are due, and move on the maps that are."""
        if shift := self._shifts.get(tick % self._period):
            for id in sorted(shift):
                self._confer(shift[id])
        for search in self._searches.values():
            if tick % self._period == search.trail.phase:
                self._update(search, tick)

    def spot_for(self, enemy: Enemy) -> Inner | None:
        """Choose and claim where an enemy is to look next."""
        search = self._confer(enemy) if enemy._profile.search.belief else None
        if search is None:
            return None
        world, kind, (x, y, z) = self._world, enemy._kind, enemy._place()
        goal, status = search.goals[enemy._id], world._roster.agents.status[enemy._slot]
        if goal and status >= Status.UNREACHABLE:
            search.map.write_off(goal, _WRITTEN_OFF)
        claims = [to for id, to in search.goals.items() if to and id != enemy._id]
        eye, reach = Vec3(x, y, z + kind.eye_height), max(self._range_of(enemy), 1.0)
        seeker = Seeker(eye, Vec2(*enemy._heading()), goal or _NOWHERE, reach, kind.sight_mask)
        spot = search.map.best_spot((x, y, z), seeker, np.reshape(claims, (-1, 3)), kind.costs)
        search.goals[enemy._id] = spot
        return spot

    def belief_of(self, enemy: Enemy) -> Belief | None:
        """A copy of the map that an enemy goes by."""
        search = self._of.get(enemy._id)
        return None if search is None else self._copy(search)

    def beliefs(self) -> list[Belief]:
        """A copy of each map."""
        return [self._copy(search) for search in self._searches.values()]

    def leaders(self) -> list[int]:
        """For each map, the lowest id among those who go by it."""
        return [min(search.goals) for search in self._searches.values() if search.goals]

    def to_data(self) -> tuple[list[dict[str, Any]], dict[str, NDArray[Any]]]:
        """Every search, by name."""
        searches = []
        arrays: dict[str, NDArray[Any]] = {}
        for index, search in enumerate(self._searches.values()):
            meta, fields = search.map.to_data()
            arrays |= {f"{index}/{name}": array for name, array in fields.items()}
            searches.append(
                {
                    "trail": dataclasses.asdict(search.trail),
                    "goals": list(search.goals.items()),
                    "size": search.map.ground.nav._size._asdict(),
                    "reach": search.map.reach,
                    "map": meta,
                }
            )
        return searches, arrays

    def restore(self, searches: list[dict[str, Any]], arrays: dict[str, NDArray[Any]]) -> None:
        """The reverse of `to_data`."""
        for index, data in enumerate(searches):
            trail, start = _Trail(**data["trail"]), f"{index}/"
            ground = self._world._terrain.ground(BodySize(**data["size"]))
            search = _Search(trail, BeliefMap(self._workshop, ground, float(data["reach"])))
            mine = {k.removeprefix(start): v for k, v in arrays.items() if k.startswith(start)}
            search.map.restore(data["map"], mine)
            self._searches[trail.owner, trail.target] = search
            for id, goal in data["goals"]:
                search.goals[id], self._of[id] = goal and tuple(goal), search

    def ground_of(self, profile: Profile) -> DynamicMesh:
        """The mesh that a profile's maps are cut from."""
        return self._world._terrain.ground(
            size_of(profile if profile.movement.navmesh else Profile())
        )

    def _range_of(self, enemy: Enemy) -> float:
        """How far it can expect to see, by the ambient light or its own."""
        profile, full = enemy._profile, enemy._kind.sight_range
        if profile.sight.dark_range is None:
            return full
        dark = min(profile.sight.dark_range, full)
        lit = min(0.6 * profile.searchlight.range, full)
        return max(dark + (full - dark) * self._world.ambient_light, lit)

    def _confer(self, enemy: Enemy) -> _Search | None:
        """Put an enemy in the search that its memory calls for, and give that search its lead."""
        if (trace := enemy._focus()) is None:
            self._leave(enemy._id)
            return None
        clue, seeing = _Clue(*_CLUE(trace)), enemy.sees()
        current, key = self._of.get(enemy._id), self._key(enemy, clue)
        if seeing or current is not self._searches.get(key):
            self._leave(enemy._id)
        search = self._searches.get(key) or (None if seeing else self._begin(enemy, key))
        if search and clue.tick > search.trail.lead_tick:
            self._follow(search, enemy, clue)
        if seeing or search is None:
            return None
        search.goals.setdefault(enemy._id, None)
        self._of[enemy._id] = search
        return search

    def _key(self, enemy: Enemy, clue: _Clue) -> _Key:
        """A noise with nobody behind it adds to whatever search is under way."""
        owner, current = owner_of(enemy), self._of.get(enemy._id)
        if target := self._world._roster.body_at(clue.who):
            return (owner, target._id)
        if current and current.trail.owner == owner:
            return (owner, current.trail.target)
        return next((key for key in self._searches if key[0] == owner), (owner, 0))

    def _begin(self, enemy: Enemy, key: _Key) -> _Search:
        """Its updates fall in the quietest tick, so that maps made together cause no spike."""
        tick, profile = self._world._clock.tick, enemy._profile
        taken = Counter(each.trail.phase for each in self._searches.values())
        phase = min(
            ((tick - 1 - n) % self._period for n in range(self._period)), key=taken.__getitem__
        )
        map = BeliefMap(self._workshop, self.ground_of(profile), profile.search.range)
        self._searches[key] = _Search(_Trail(*key, phase, tick), map)
        return self._searches[key]

    def _follow(self, search: _Search, enemy: Enemy, clue: _Clue) -> None:
        x, y, z, vx, vy, tick, who, source = clue
        trail, rate = search.trail, self._world._clock.rate
        seconds = (tick - trail.lead_tick) / rate
        if source != Source.SIGHT and who != NOBODY and seconds <= _SAME_TRAIL:
            dx, dy = x - trail.lead_place[0], y - trail.lead_place[1]
            seconds = max(seconds, _INTERVAL)
            vx, vy = (dx / seconds, dy / seconds) if dx or dy else trail.velocity
        trail.lead_tick, trail.lead_place, trail.velocity = tick, (x, y, z), (vx, vy)
        size, speed = math.hypot(vx, vy), enemy._profile.search.target_speed
        lead = Lead(
            place=(x, y, z),
            speed=max(size, enemy._profile.movement.walk_speed, 1.0) if speed is None else speed,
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

    def _update(self, search: _Search, tick: int) -> None:
        world, trail = self._world, search.trail
        seconds, trail.updated = (tick - trail.updated) / world._clock.rate, tick
        if search.map.outdated and tick - trail.recut >= _RECUT * world._clock.rate:
            trail.recut = tick
            search.map.follow_ground()
        search.map.spread(min(seconds, (tick - trail.lead_tick) / world._clock.rate))
        slots = np.array([world._roster.enemies[id]._slot for id in search.goals], np.int32)
        lookout, scene = world._stealth.lookout(), world._senses.scene
        keenness = world._stealth.noticing().keenness
        search.map.clear(
            lambda feet: lookout.scan(scene, slots, feet, _CROUCHED), keenness, seconds
        )

    def _copy(self, search: _Search) -> Belief:
        world, patch, chances = self._world, search.map.patch, search.map.chances
        held = chances > 0.0
        return Belief(
            target=world.find(search.trail.target),
            searchers=tuple(world._roster.enemies[id] for id in search.goals),
            points=world._frame.points_out(patch.points[held]),
            chances=chances[held] / chances.sum(),
            cell=patch.lattice.step * world._frame.units_per_metre,
        )
