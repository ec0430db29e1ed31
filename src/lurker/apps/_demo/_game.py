"""The demo's rules, apart from any window."""

from __future__ import annotations

from typing import Literal, NamedTuple

from lurker import Event, Level, Path
from lurker.apps._demo._placement import Placement
from lurker.apps._demo._scenes import Scene
from lurker.geometry._frame import Point
from lurker.playtest import Scenario
from lurker.playtest._avatar import Avatar, Gait
from lurker.playtest._setup import standing


class Controls(NamedTuple):
    """What the player does in a frame. ``heading`` is a unit vector, or shorter to go slower."""

    heading: Point
    gait: Gait = "walk"
    throw_at: Point | None = None


class Setting(NamedTuple):
    """All that it takes to start a game, and to start it again."""

    level: Level
    scene: Scene
    seed: int
    enemies: int | None = None
    scenario: Scenario | None = None


class Game:
    """A player who must reach a goal alive."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.level = setting, setting.level
        self.metre = self.level.units_per_metre
        self.placement = Placement(*setting)
        self.abilities = self.placement.scenario._given.player
        self.world = self.placement.scenario._furnished(setting.seed)
        start = standing(self.world, self.placement.start, self.abilities.as_profile())
        self.avatar = Avatar(self.world, start, self.abilities)
        self.player = self.avatar.target
        self.placement.scenario._given.populate(self.world)
        self._aim_at(self.placement.goal)
        self.outcome: Literal["escaped", "caught"] | None = None

    def step(self, seconds: float, controls: Controls) -> list[Event]:
        """Play one frame. After the end the enemies carry on, but the player does not."""
        if self.outcome is None:
            self.avatar.take_gait(controls.gait)
            if any(controls.heading):
                stride = self.avatar.speed * self.metre * seconds
                self.player.slide([part * stride for part in controls.heading])
            if controls.throw_at:
                self.avatar.throw(controls.throw_at)
        events = self.world.step(seconds)
        if self.outcome is None and not self.player.alive:
            self.outcome = "caught"
        elif self.outcome is None and self.avatar.has_reached(self.goal, self._near_enough):
            self.outcome, self.player.alive = "escaped", False
        return events

    def carry_on(self) -> None:
        """Play on in the same world: from a quiet place if caught, or else towards a new goal."""
        if self.outcome == "caught":
            dangers = [self.goal, *(enemy.position for enemy in self.world.enemies)]
            self.player.warp(self.placement.places.away_from(dangers, self.placement.start))
        else:
            self._aim_at(self.placement.places.far_from(self.player.position))
        self.outcome, self.player.alive, self.player.health = None, True, self.abilities.health

    def metres_to(self, place: Point) -> float:
        """How far the player is from a place."""
        return self.avatar.metres_to(place)

    def path_to(self, place: Point) -> Path:
        """The player's way to a place."""
        if not (self.world.doors or self.world.obstacles):  # This needs no exact search compiled.
            return self.placement.places.nav.path(self.player.position, place, exact=False)
        return self.world.path(self.player.position, place, self.abilities.as_profile())

    def _aim_at(self, goal: Point) -> None:
        # In a tiny level the player would otherwise start at the goal.
        self.goal: Point = goal
        self._near_enough: float = min(self.abilities.goal_radius, self.metres_to(goal) / 2)
