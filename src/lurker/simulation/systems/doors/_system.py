"""The door system: walkers wait at shut doors, and open those that they may."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from lurker.geometry._frame import Inner
from lurker.navigation.crowd import Signal
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import System
from lurker.simulation.systems.doors._routing import Errand, Routing
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.terrain._fixtures import DoorState
from lurker.simulation.systems.terrain._system import TerrainSystem

# Metres, beyond its radius, from which one that others keep from a door reaches over them.
_OVER_HEADS = 2.0
_STOPS = (Signal.UNREACHABLE, Signal.BLOCKED)


class _Opening(NamedTuple):
    """Who is opening a door, and the tick in which it will have.

    Attributes:
        spot: Where it stands, if it came by no route, as at a lift's gate.
    """

    enemy: EnemyState
    done_at: int
    spot: Inner | None = None


class DoorSystem(System):
    """It takes part in the crowd's tick only while some door is shut."""

    events = ("DoorOpened",)

    def __init__(self, core: Core, terrain: TerrainSystem, movement: MovementSystem) -> None:
        self._core = core
        self._terrain = terrain
        self._movement = movement
        self._crowd = movement.crowd
        self._routing = Routing(core, movement)
        self._errands = self._routing.errands
        self._openings: dict[DoorState, _Opening] = {}
        self.way = self._routing.way

    def opener_of(self, door: DoorState) -> EnemyState | None:
        """Who is opening a door now."""
        opening = self._openings.get(door)
        return opening.enemy if opening else None

    def sift(self, news: Iterable[tuple[int, Signal, int]]) -> Iterator[tuple[int, Signal, int]]:
        """The crowd's signals, less the stops of those whose door is about to open."""
        bodies = self._core.roster.bodies
        for each in news:
            slot, signal, _ = each
            enemy = bodies[slot]
            if signal in _STOPS and isinstance(enemy, EnemyState) and self._waits_to_open(enemy):
                self._crowd.keep_moving(slot)
            else:
                yield each

    def knock(self, enemy: EnemyState, beyond: Inner) -> bool:
        """Have one who is off its mesh open a door before a place. False if it is out of reach."""
        if not self._routing.opens[enemy.slot] or enemy.stunned():
            return True
        here, clock = enemy.place(), self._core.clock
        way = shapely.LineString([here[:2], beyond[:2]])
        for _, door in sorted(self._routing.shut.items()):
            prism = door.prism
            level = prism.bottom < here[2] + enemy.height and here[2] < prism.top
            if not level or enemy.profile.name not in door.opened_by or door in self._openings:
                continue
            outline = shapely.Polygon(prism.footprint)
            if outline.distance(way) <= enemy.radius:
                if outline.distance(shapely.Point(here[:2])) > enemy.radius + _OVER_HEADS:
                    return False
                done_at = clock.tick + clock.ticks(door.open_time)
                self._openings[door] = _Opening(enemy, done_at, here)
        return True

    def prepare(self, archetype: Archetype) -> None:
        self._survey()

    def reserve(self, slots: int) -> None:
        opens = self._routing.opens
        self._routing.opens = np.append(opens, np.zeros(slots - len(opens), bool))

    def resolve(self, tick: int) -> None:
        if not self._openings:
            return
        for door in sorted(self._openings, key=lambda each: each.id):
            enemy, done_at, spot = self._openings[door]
            if not self._is_at_work(enemy, door, spot):
                self._let_go(door)
            elif tick >= done_at:
                door.open = True
                self._terrain.update(door)
                self._core.events.emit("DoorOpened", enemy, enemy=enemy.handle, door=door.handle)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        self._routing.opens[enemy.slot] = enemy.profile.name in self._routing.openers
        if old and old.profile.name != enemy.profile.name and self._errands.pop(enemy, None):
            self._crowd.resume(enemy.slot)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState) and self._routing.shut:
            self._errands.pop(body, None)
            for door in [each for each in self._openings if self.opener_of(each) is body]:
                self._let_go(door)

    def on_level_changed(self, fixture: Entity | None) -> None:
        if not isinstance(door := fixture, DoorState):
            return
        routing, was_shut = self._routing, door.id in self._routing.shut
        if door.in_play and not door.open:
            routing.shut[door.id] = door
        else:
            routing.shut.pop(door.id, None)
        self._movement.walking.doors = self if routing.shut else None
        self._crowd.diverter = routing.divert if routing.shut else None
        self._let_go(door)
        if self._core.clock.tick == 0:
            self._survey()
        # A lock that has changed may spoil any opener's way, whichever door it is bound for.
        relocked = was_shut and door.id in routing.shut
        others = [each for each in self._errands if routing.opens[each.slot]] if relocked else []
        for enemy in {*self._bound_for(door), *others}:
            del self._errands[enemy]
            self._crowd.resume(enemy.slot)
            self._crowd.ask_again(enemy.slot, urgently=True)
        openers = {name for each in routing.shut.values() for name in each.opened_by}
        if openers != routing.openers or relocked:
            routing.openers = openers
            for enemy in self._core.roster.enemies.values():
                routing.opens[enemy.slot] = enemy.profile.name in openers
                if relocked and routing.opens[enemy.slot]:
                    self._crowd.ask_again(enemy.slot, urgently=False)

    def save(self, out: Writer) -> None:
        if self._openings:
            out.meta["door_openings"] = [
                {"door": door.id, "enemy": enemy.id, "done_at": done_at}
                | ({"spot": spot} if spot else {})
                for door, (enemy, done_at, spot) in sorted(
                    self._openings.items(), key=lambda it: it[0].id
                )
            ]

    def is_unused(self) -> bool:
        return not self._errands

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        errand = self._errands.get(body) if isinstance(body, EnemyState) else None
        if errand is None:
            return {}
        return {"door": {"id": errand.door.id, "spot": errand.spot, "goal": errand.goal}}

    def load(self, saved: Reader) -> None:
        for each in saved.meta.get("door_openings", ()):
            enemy = self._core.roster.enemies[each["enemy"]]
            spot = inner(each["spot"]) if "spot" in each else None
            opening = _Opening(enemy, int(each["done_at"]), spot)
            self._openings[self._routing.shut[each["door"]]] = opening

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if isinstance(body, EnemyState) and (door := data.get("door")):
            shut = self._routing.shut[door["id"]]
            self._errands[body] = Errand(shut, inner(door["spot"]), inner(door["goal"]))

    def after_load(self) -> None:
        self._survey()

    def _survey(self) -> None:
        """Do while a level loads what the first search would otherwise do for every door."""
        for mesh in self._terrain.meshes.in_use() if self._routing.shut else ():
            if not mesh.pending:
                mesh.doorways.survey()

    def _waits_to_open(self, enemy: EnemyState) -> bool:
        """For one that has stopped: whether its door is being opened, by itself if need be."""
        errand = self._errands.get(enemy)
        if errand is None or enemy.profile.name not in errand.door.opened_by:
            return False
        door, clock = errand.door, self._core.clock
        if door not in self._openings and self._is_at_work(enemy, door):
            self._openings[door] = _Opening(enemy, clock.tick + clock.ticks(door.open_time))
            x, y = door.prism.footprint.mean(axis=0).tolist()
            self._movement.turn_to(enemy, (x, y, 0.0))
        return door in self._openings

    def _is_at_work(self, enemy: EnemyState, door: DoorState, spot: Inner | None = None) -> bool:
        """Whether an enemy still means to go through a door, and can reach it."""
        errand, travel = self._errands.get(enemy), self._movement.travels[enemy]
        knocked = spot is not None
        if not knocked and errand and errand.door is door:
            spot = errand.spot
        if spot is None or enemy.profile.name not in door.opened_by:
            return False
        if (
            enemy.stunned()
            or travel.order in ("", "dash")
            or travel.mover is not self._movement.walking
        ):
            return False
        if (
            knocked
            and (off_floor := self._movement.walking.off_floor)
            and enemy in off_floor.aloft()
        ):
            return True  # Its lift may never rest for as long as the door takes.
        return math.dist(enemy.place(), spot) <= enemy.radius + _OVER_HEADS

    def _let_go(self, door: DoorState) -> None:
        """End any opening of a door. Those who stood waiting set off, for another to take over."""
        if opening := self._openings.pop(door, None):
            if self._movement.travels[opening.enemy].order:
                self._crowd.face(opening.enemy.slot, 0.0, 0.0)
            for enemy in self._bound_for(door):
                self._crowd.resume(enemy.slot)

    def _bound_for(self, door: DoorState) -> list[EnemyState]:
        return [enemy for enemy, errand in self._errands.items() if errand.door is door]
