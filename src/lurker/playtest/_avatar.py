"""The player's body and its rules, which the demo and the bots share."""

from __future__ import annotations

import math
from typing import get_args

import numpy as np

from lurker.geometry._frame import Inner, Point
from lurker.levels._level import geometry_of
from lurker.playtest._schema import Abilities, Gait
from lurker.senses._tables import CHEST
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._chance import Chance
from lurker.simulation.core._entities import entity_of
from lurker.simulation.systems.targets._footsteps import Footsteps
from lurker.simulation.systems.targets._system import size_of_target

GAITS: tuple[Gait, ...] = get_args(Gait)
_THROW_EVERY = 1.0
_EYE_HEIGHT = 0.9  # of its height
_AIM_STREAM = -2  # Bodies' random streams go by id, so no body has this one.


class Avatar:
    """The player in a world.

    Attributes:
        mesh: The navmesh for its size, with the world's doors and obstacles.
        stone: Where the latest stone fell, and when.
    """

    def __init__(self, world: World, at: Point, abilities: Abilities) -> None:
        self.world, self.abilities = world, abilities
        self.metre = metre = world.level.units_per_metre
        radius, height = abilities.radius * metre, abilities.height * metre
        self.target = world.add_target(at, radius=radius, height=height, health=abilities.health)
        self.stone: tuple[Point, float] | None = None
        self.profile, self._size = abilities.as_profile(), size_of_target(entity_of(self.target))
        world.prepare(self.target)  # So that its mesh is kept, and follows doors.
        self.mesh = systems_of(world).terrain.mesh_for(self._size)
        self._aim, self._attack_at = Chance(core_of(world).seed, _AIM_STREAM), 0.0
        self._set_gait("walk")

    @property
    def feet(self) -> Inner:
        """Its place, in inner coordinates."""
        feet: Inner = entity_of(self.target).place()
        return feet

    @property
    def eye(self) -> Inner:
        """Where it sees from, in inner coordinates."""
        x, y, z = self.feet
        return (x, y, z + _EYE_HEIGHT * entity_of(self.target).height)

    def take_gait(self, gait: Gait) -> None:
        """Change speed, noise and stance."""
        if gait != self.gait:
            self._set_gait(gait)

    def metres_to(self, place: Point) -> float:
        """How far it is from a place."""
        return math.dist(self.target.position, place) / self.metre

    def has_reached(self, goal: Point, near: float) -> bool:
        """Whether it is within some metres of the goal, and not just across a wall from it."""
        if self.metres_to(goal) > near:
            return False
        ends = np.array([self.feet, core_of(self.world).space.place_in(goal)])
        return bool(np.isfinite(self.mesh.distances(ends[:1], ends[1:], np.array([2.0 * near]))[0]))

    def throw(self, aim: Point) -> bool:
        """Throw a stone, which makes a noise where it falls. False if it is too soon."""
        world, target = self.world, self.target
        if not self.abilities.throw_range:
            return False
        if self.stone and world.time < self.stone[1] + _THROW_EVERY:
            return False
        hand = np.array(target.position)
        if world.level.up:
            hand["xyz".index(world.level.up)] += target.height / 2
        too_far = max(self.metres_to(aim) / self.abilities.throw_range, 1.0)
        place = hand + np.subtract(aim, target.position) / too_far
        if hit := world.raycast(hand, place, ignore=[target]):
            place = hand + (hit.point - hand) * 0.95
        self.stone = (geometry_of(world.level).navmesh(self._size).nearest(place), world.time)
        world.noise(self.stone[0], self.abilities.throw_noise * self.metre)
        return True

    def can_reach(self, enemy: Enemy) -> bool:
        """Whether a living enemy is within its attack's reach, with no wall or body in between."""
        reach = self.abilities.attack_reach * self.metre + self.target.radius + enemy.radius
        if not enemy.alive or math.dist(self.target.position, enemy.position) > reach:
            return False
        frame, (x, y, z) = core_of(self.world).frame, entity_of(enemy).place()
        chest = frame.point_out(x, y, z + CHEST * entity_of(enemy).height)
        hit = self.world.raycast(frame.point_out(*self.eye), chest, ignore=[self.target])
        return hit is None or hit.body == enemy

    def attack(self, enemy: Enemy) -> None:
        """Strike or shoot once, if the cooldown is over and the enemy is within reach."""
        able, now = self.abilities, self.world.time
        if now < self._attack_at - 1e-6 or not self.can_reach(enemy):
            return
        self._attack_at = now + able.attack_cooldown
        if able.attack_noise:
            self.world.noise(
                self.target.position, able.attack_noise * self.metre, source=self.target
            )
        if self._aim.random() < able.attack_accuracy:
            enemy.damage(able.attack_damage, by=self.target)

    def _set_gait(self, gait: Gait) -> None:
        able, reach = self.abilities, self.abilities.noise(gait) * self.metre
        self.gait, self.speed = gait, able.speed(gait)
        height = min(able.sneak_height, able.height) if gait == "sneak" else able.height
        self.target.height = height * self.metre
        self.target.footsteps = Footsteps(walk_radius=reach, run_radius=reach)
