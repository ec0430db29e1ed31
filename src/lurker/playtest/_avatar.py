"""The player's body and its rules, which the demo and the bots share."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple, get_args

import numpy as np

from lurker.geometry._frame import Point
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import entity_of
from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.targets._footsteps import Footsteps
from lurker.simulation.systems.targets._system import size_of_target

Gait = Literal["sneak", "walk", "run"]
GAITS: tuple[Gait, ...] = get_args(Gait)
_THROW_EVERY = 1.0


class Abilities(NamedTuple):
    """A scenario's numbers for the player, in metres and seconds."""

    health: float = 100.0
    radius: float = STANDARD.radius
    height: float = STANDARD.height
    sneak_height: float = 1.1
    sneak_speed: float = 1.4
    walk_speed: float = 2.5
    run_speed: float = 5.8
    sneak_noise: float = 1.0
    walk_noise: float = 5.0
    run_noise: float = 14.0
    sight_range: float = 30.0
    hearing_range: float = 8.0
    throw_range: float = 10.0
    throw_noise: float = 9.0
    goal_radius: float = 1.0
    latest_entry: float = 20.0

    def speed(self, gait: Gait) -> float:
        """Metres a second at a gait."""
        return {"sneak": self.sneak_speed, "walk": self.walk_speed, "run": self.run_speed}[gait]

    def noise(self, gait: Gait) -> float:
        """How far footsteps carry at a gait."""
        return {"sneak": self.sneak_noise, "walk": self.walk_noise, "run": self.run_noise}[gait]

    def as_profile(self) -> Profile:
        """A walker of the player's size, for finding its ground."""
        return Profile(name="player", body={"radius": self.radius, "height": self.height})


class Avatar:
    """The player in a world.

    Attributes:
        stone: Where the latest stone fell, and when.
    """

    def __init__(self, world: World, at: Point, abilities: Abilities) -> None:
        self.world, self.abilities = world, abilities
        self.metre = metre = world.level.units_per_metre
        radius, height = abilities.radius * metre, abilities.height * metre
        self.target = world.add_target(at, radius=radius, height=height, health=abilities.health)
        self.stone: tuple[Point, float] | None = None
        self._dress("walk")

    def take_gait(self, gait: Gait) -> None:
        """Change speed, noise and stance."""
        if gait != self.gait:
            self._dress(gait)

    def metres_to(self, place: Point) -> float:
        """How far it is from a place."""
        return math.dist(self.target.position, place) / self.metre

    def has_reached(self, goal: Point, near: float) -> bool:
        """Whether it is within some metres of the goal, and not just across a wall from it."""
        if self.metres_to(goal) > near:
            return False
        ground = systems_of(self.world).terrain.mesh_for(size_of_target(entity_of(self.target)))
        ends = np.array([entity_of(self.target).place(), core_of(self.world).space.place_in(goal)])
        return bool(np.isfinite(ground.distances(ends[:1], ends[1:], np.array([2.0 * near]))[0]))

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
        self.stone = (
            world.level._navmesh(size_of_target(entity_of(target))).nearest(place),
            world.time,
        )
        world.noise(self.stone[0], self.abilities.throw_noise * self.metre)
        return True

    def _dress(self, gait: Gait) -> None:
        able, reach = self.abilities, self.abilities.noise(gait) * self.metre
        self.gait, self.speed = gait, able.speed(gait)
        height = min(able.sneak_height, able.height) if gait == "sneak" else able.height
        self.target.height = height * self.metre
        self.target.footsteps = Footsteps(walk_radius=reach, run_radius=reach)
