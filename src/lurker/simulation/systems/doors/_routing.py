"""Choosing the door that each walker makes for, and the paths that go by doors."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats
from lurker.geometry._frame import Inner
from lurker.navigation._doorways import Passage, Prices
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import NONE
from lurker.navigation._path import Row
from lurker.navigation.crowd import Crowd
from lurker.navigation.crowd._diversion import Diversion, NewRoutes
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.movement._walking import DoorWay
from lurker.simulation.systems.terrain._fixtures import DoorState

_LOCKED = 1e7  # metres for a door that it cannot open, so that it takes any other way
_BOTHER = 1.0  # metres for any door but the one that it is bound for, so that it does not dither
_SEARCHES_IN_A_TICK, _DOORS_IN_A_TICK = 16, 60  # the second counts those that searches try
_COMPANY = 2.0  # metres. Those in one polygon and one square of this size share a search.
_NEIGHBOURLY = 8.0  # metres. Past the budget, one with no door yet takes that of another so near.
_DRIFT = 0.2  # of its distance beyond the door, by which a goal may move and need no new search
_ELBOW = 0.05  # metres, so that two who stand shoulder to shoulder can both reach a door


class Errand(NamedTuple):
    """The door that an enemy's route ends at, where it will stand, and its goal when it chose."""

    door: DoorState
    spot: Inner
    goal: Inner


class Routing:
    """Diverts walkers to doors, straight after the crowd has found their routes without any.

    Attributes:
        shut: The shut doors, by id.
        openers: The names of the profiles that can open any of them.
        opens: For each slot, whether its enemy is one of those.
    """

    def __init__(self, core: Core, movement: MovementSystem) -> None:
        self._core = core
        self._walking, self._crowd = movement.walking, movement.crowd
        self.shut: dict[int, DoorState] = {}
        self.openers: set[str] = set()
        self.opens = np.zeros(0, bool)
        self.errands: dict[EnemyState, Errand] = {}

    def divert(self, routes: NewRoutes) -> list[Diversion]:
        """Send to a door those whom one stops, and those for whom one is a short cut."""
        diversions, choices = [], _Choices(self, self._crowd, routes.mesh)
        for enemy, in_doubt, short in self._concerned(routes):
            errand = None
            if in_doubt:
                costs = self._walking.legs(enemy.archetype).costs
                errand, sure = choices.errand_for(enemy, routes, short, costs)
                if not sure:
                    self._crowd.ask_again(enemy.slot, urgently=short)
            self._set_errand(enemy, errand)
            if errand:
                opens = enemy.profile.name in errand.door.opened_by
                within = enemy.radius + _ELBOW if opens else 0.0
                diversions.append(Diversion(enemy.slot, errand.spot, within))
        return diversions

    def passages(
        self,
        profile: Profile,
        mesh: DynamicMesh,
        costs: Floats,
        ends: tuple[Inner, Inner],
        favoured: Errand | None = None,
        limit: float = math.inf,
    ) -> list[Passage]:
        """The doors on the best way, up to the first that the profile cannot open."""

        def price(id: int) -> float:
            door = self.shut[id]
            if profile.name not in door.opened_by:
                return _LOCKED
            return _BOTHER + door.open_time * profile.movement.run_speed

        mesh.refresh()
        free = favoured.door.id if favoured and price(favoured.door.id) < _LOCKED else NONE
        prices = Prices((profile.name, profile.movement.run_speed), price, free)
        way = mesh.doorways.way(*ends, costs, prices, limit)
        for number, passage in enumerate(way):
            if price(passage.door) == _LOCKED:
                island = mesh.doorways.island_at(passage.near)
                facing = _facing(mesh, passage.door, island, ends[1])
                return [*way[:number], min(facing, default=(0, passage))[1]]
        return way

    def way(
        self,
        profile: Profile,
        mesh: DynamicMesh,
        costs: Floats,
        ends: tuple[Inner, Inner],
        enemy: EnemyState | None = None,
    ) -> DoorWay | None:
        """A whole way by doors, or None if it goes by none."""
        (start, goal), errand = ends, self.errands.get(enemy) if enemy else None
        routed = enemy is not None and not self._crowd.wants_route(enemy.slot)
        if routed and errand is None:
            return None
        if profile.name not in self.openers:
            if routed and errand:
                return DoorWay(mesh.trip(start, errand.spot, costs)[0], False)
            if mesh.reachable(start, goal, costs):
                return None
        rows: list[Row] = []
        for door, near, far in self.passages(profile, mesh, costs, ends, errand):
            rows += mesh.trip(start, near, costs)[0]
            if profile.name not in self.shut[door].opened_by:
                return DoorWay(rows, False)
            start = far
        if not rows:
            return None
        last, _, complete = mesh.trip(start, goal, costs)
        return DoorWay(rows + last, complete)

    def _concerned(self, routes: NewRoutes) -> Iterator[tuple[EnemyState, bool, bool]]:
        """Each enemy, whether a door might be better than its route, and if that falls short."""
        slots, agents, short = routes.slots, routes.agents, routes.fall_short
        in_doubt = short
        if self.openers:
            squares = sum((agents[f"goal_{a}"][slots] - agents[a][slots]) ** 2 for a in "xy")
            winding = routes.walkers["span"][slots] > np.sqrt(squares) + _ELBOW
            in_doubt = short | (winding & self.opens[slots])
        if not (self.errands or in_doubt.any()):
            return
        # Starting somewhere else each tick keeps any slot from always being past the budget.
        rows = np.roll(np.arange(len(slots)), self._core.clock.tick * _SEARCHES_IN_A_TICK)
        rows = rows if self.errands else rows[in_doubt[rows]]
        enemies = self._core.roster.enemies_at(slots[rows].tolist())
        yield from zip(enemies, in_doubt[rows].tolist(), short[rows].tolist(), strict=True)

    def _set_errand(self, enemy: EnemyState, errand: Errand | None) -> None:
        old = self.errands.pop(enemy, None)
        if errand:
            self.errands[enemy] = errand
        if (old and old[:2]) != (errand and errand[:2]):
            self._crowd.resume(enemy.slot)


class _Choices:
    """One tick's choices of door on one mesh, which a mob shares."""

    def __init__(self, routing: Routing, crowd: Crowd, mesh: DynamicMesh) -> None:
        self._routing, self._crowd, self._mesh = routing, crowd, mesh
        self._islands = mesh.mesh.polygons["island"]
        self._goal_islands: dict[tuple[Inner, int], int] = {}
        self._stays: dict[tuple[Inner, int, int], Errand | None] = {}
        self._searched: dict[object, Errand | None] = {}
        self._chosen: dict[object, list[tuple[Inner, Errand]]] = {}
        self._last_work = mesh.doorways.work + _DOORS_IN_A_TICK

    def errand_for(
        self, enemy: EnemyState, routes: NewRoutes, short: bool, costs: Floats
    ) -> tuple[Errand | None, bool]:
        """The door for an enemy, if any. With False, it is only its old one: ask again."""
        routing, slot, poses = self._routing, enemy.slot, enemy.space.poses
        old, polygon = routing.errands.get(enemy), int(routes.walkers["polygon"][slot])
        goal = enemy.vector(poses.goal_x, poses.goal_y, poses.goal_z)
        island = int(self._islands[polygon])
        aim = self._goal_island(goal, island)
        if aim not in self._mesh.doorways.islands_from(island):
            return None, True
        if not routing.opens[slot]:
            if aim == island:
                return None, True
            if old and (stay := self._stay(old.door, goal, island, aim)):
                return stay, True
        elif old and short and aim != island and self._still_serves(old, enemy, goal, island):
            return old, True
        x, y, _ = start = self._crowd.landing(slot) or enemy.place()
        key = (polygon, x // _COMPANY, y // _COMPANY, goal, enemy.archetype, old)
        if key in self._searched:
            return self._searched[key], True
        alike = (island, goal, enemy.archetype)
        if (
            len(self._searched) == _SEARCHES_IN_A_TICK
            or self._mesh.doorways.work >= self._last_work
        ):
            for place, errand in self._chosen.get(alike, ()) if aim != island and not old else ():
                if math.dist(place, start) <= _NEIGHBOURLY:
                    return errand, True
            return old, False
        limit = math.inf if short else float(routes.walkers["span"][slot])
        way = routing.passages(enemy.profile, self._mesh, costs, (start, goal), old, limit)
        chosen = self._searched[key] = self._errand(way[0], goal) if way else None
        if chosen:
            self._chosen.setdefault(alike, []).append((start, chosen))
        return chosen, True

    def _errand(self, passage: Passage, goal: Inner) -> Errand:
        return Errand(self._routing.shut[passage.door], passage.near, goal)

    def _still_serves(self, old: Errand, enemy: EnemyState, goal: Inner, island: int) -> bool:
        """Whether an opener need not search again, since its goal has hardly moved."""
        if math.dist(goal, old.goal) > _DRIFT * math.dist(goal, old.spot):
            return False
        opens = enemy.profile.name in old.door.opened_by
        return opens and any(it.near == old.spot for it in self._mesh.doorways.exits(island))

    def _goal_island(self, goal: Inner, island: int) -> int:
        if (goal, island) not in self._goal_islands:
            polygon = self._mesh.place_goal(goal, island).polygon
            self._goal_islands[goal, island] = int(self._islands[polygon]) if polygon >= 0 else NONE
        return self._goal_islands[goal, island]

    def _stay(self, door: DoorState, goal: Inner, island: int, aim: int) -> Errand | None:
        """One that opens nothing keeps to the door that stopped it, while that is on the way."""
        if (key := (goal, island, door.id)) not in self._stays:
            doorways = self._mesh.doorways
            onward = (
                self._errand(passage, goal)
                for _, passage in sorted(_facing(self._mesh, door.id, island, goal))
                if aim in doorways.islands_from(doorways.exits(island)[passage], island)
            )
            self._stays[key] = next(onward, None)
        return self._stays[key]


def _facing(mesh: DynamicMesh, door: int, island: int, goal: Inner) -> list[tuple[float, Passage]]:
    """The ways off an island by a door, and how far each is from a goal. A gate has several."""
    return [
        (math.dist(passage.near, goal), passage)
        for passage, beyond in mesh.doorways.exits(island).items()
        if passage.door == door and beyond != island
    ]
