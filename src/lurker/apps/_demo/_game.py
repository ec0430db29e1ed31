"""The demo's rules, apart from any window."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from lurker import Event, Footsteps, Level, World
from lurker.apps._demo._markers import Point
from lurker.apps._demo._scenes import Scene
from lurker.apps._demo._staging import Stage

HEALTH = 100.0
GOAL_RADIUS = 1.0
STONE_NOISE = 9.0
_THROW = 10.0
_THROW_EVERY = 1.0


class Gait(NamedTuple):
    """A way of moving: its speed, how far its footsteps carry, and the player's height."""

    name: str
    speed: float
    noise: float
    height: float


SNEAK = Gait("sneak", 1.4, 1.0, 1.1)
WALK = Gait("walk", 2.5, 5.0, 1.8)
RUN = Gait("run", 5.8, 14.0, 1.8)


class Controls(NamedTuple):
    """What the player does in a frame. ``heading`` is a unit vector, or shorter to go slower."""

    heading: Point
    gait: Gait = WALK
    throw_at: Point | None = None


class Setting(NamedTuple):
    """All that it takes to start a game, and to start it again."""

    level: Level
    scene: Scene
    seed: int
    enemies: int | None = None


class Game:
    """A player who must reach a goal alive."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.level = setting, setting.level
        self.metre = self.level.units_per_metre
        self.world = World(self.level, seed=setting.seed)
        self.stage = Stage(*setting)
        self.player = self.world.add_target(self.stage.start, health=HEALTH)
        self.world.prepare(self.player)
        self.stage.fill(self.world)
        self._aim_at(self.stage.goal)
        self.outcome: Literal["escaped", "caught"] | None = None
        self.stone: tuple[Point, float] | None = None
        self.gait = WALK
        self._take_gait(WALK)

    def step(self, seconds: float, controls: Controls) -> list[Event]:
        """Play one frame. After the end the enemies carry on, but the player does not."""
        if self.outcome is None:
            if controls.gait is not self.gait:
                self._take_gait(controls.gait)
            if any(controls.heading):
                stride = self.gait.speed * self.metre * seconds
                self.player.slide([part * stride for part in controls.heading])
            if controls.throw_at:
                self._throw(controls.throw_at)
        events = self.world.step(seconds)
        if self.outcome is None and not self.player.alive:
            self.outcome = "caught"
        elif self.outcome is None and self.metres_to(self.goal) < self._near_enough:
            self.outcome, self.player.alive = "escaped", False
        return events

    def carry_on(self) -> None:
        """Play on in the same world: from a quiet place if caught, or else towards a new goal."""
        if self.outcome == "caught":
            dangers = [self.goal, *(enemy.position for enemy in self.world.enemies)]
            self.player.warp(self.stage.away_from(dangers, self.stage.start))
        else:
            self._aim_at(self.stage.far_from(self.player.position))
        self.outcome, self.player.alive, self.player.health = None, True, HEALTH

    def metres_to(self, place: Point) -> float:
        """How far the player is from a place."""
        return math.dist(self.player.position, place) / self.metre

    def _aim_at(self, goal: Point) -> None:
        # In a tiny level the player would otherwise start at the goal.
        self.goal: Point = goal
        self._near_enough: float = min(GOAL_RADIUS, self.metres_to(goal) / 2)

    def _take_gait(self, gait: Gait) -> None:
        self.gait, reach = gait, gait.noise * self.metre
        self.player.height = gait.height * self.metre
        self.player.footsteps = Footsteps(walk_radius=reach, run_radius=reach)

    def _throw(self, aim: Point) -> None:
        if self.stone and self.world.time < self.stone[1] + _THROW_EVERY:
            return
        hand = np.array(self.player.position)
        if self.level.up:
            hand["xyz".index(self.level.up)] += self.player.height / 2
        flight = np.subtract(aim, self.player.position) / max(self.metres_to(aim) / _THROW, 1.0)
        place = hand + flight
        if hit := self.world.raycast(hand, place, ignore=[self.player]):
            place = hand + (hit.point - hand) * 0.95
        self.stone = (self.level.navmesh().nearest(place), self.world.time)
        self.world.noise(self.stone[0], STONE_NOISE * self.metre)
