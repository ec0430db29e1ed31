"""The demo's rules, apart from any window."""

from __future__ import annotations

from typing import Literal, NamedTuple

from lurker import Event, Level, Path
from lurker.apps._demo._gunfight import Gunfight
from lurker.apps._demo._placement import Placement
from lurker.apps._demo._scenes import Scene
from lurker.geometry._frame import Point, PointLike
from lurker.playtest import Scenario
from lurker.playtest._avatar import Avatar
from lurker.playtest._evading import Evade
from lurker.playtest._fighting import Fight
from lurker.playtest._player import Pilot
from lurker.playtest._scenario import setup_of
from lurker.playtest._schema import Gait
from lurker.playtest._setup import standing


class Controls(NamedTuple):
    """What the player does in a frame. ``heading`` is a unit vector, or shorter to go slower."""

    heading: Point
    gait: Gait = "walk"
    throw_at: Point | None = None
    shoot_at: Point | None = None


class Setting(NamedTuple):
    """All that it takes to start a game, and to start it again."""

    level: Level
    scene: Scene
    seed: int
    enemies: int | None = None
    scenario: Scenario | None = None


class _QuickPilot(Pilot):
    """It does without the exact search where it can, so that a first run need not compile that."""

    def path(self, to: PointLike) -> Path:
        world = self.avatar.world
        if world.doors or world.obstacles or world.links:
            return super().path(to)
        return self.level.navmesh(self.avatar.profile).path(self.position, to, exact=False)


class Game:
    """A player who must reach a goal alive, or in a fight be the last alive."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.level = setting, setting.level
        self.metre = self.level.units_per_metre
        self.placement = Placement(*setting)
        self.abilities = setup_of(self.placement.scenario).player
        self.world = setup_of(self.placement.scenario).furnished(setting.seed)
        start = standing(self.world, self.placement.start, self.abilities.as_profile())
        self.avatar = Avatar(self.world, start, self.abilities)
        self.player = self.avatar.target
        setup_of(self.placement.scenario).populate(self.world)
        self.fight = Gunfight(self.avatar, setting.scene.squads) if setting.scene.fights else None
        self._aim_at(self.placement.goal)
        self._pilot: Pilot | None = None
        self.outcome: Literal["escaped", "won", "caught"] | None = None

    def play_bot(self, seconds: float) -> None:
        """Let a playtest's bot move the player, before a `step` with no controls."""
        if self.outcome is None:
            if self._pilot is None:
                bot = Fight() if self.fight else Evade()
                self._pilot = _QuickPilot(bot, self.avatar, self.goal, self.placement.scenario)
            self._pilot.change_goal(self.bound_for)
            self._pilot.think()
            self._pilot.act(seconds)

    def step(self, seconds: float, controls: Controls | None = None) -> list[Event]:
        """Play one frame. After the end the enemies carry on, but the player does not."""
        if self.outcome is None and controls:
            self._pilot = None
            self._obey(controls, seconds)
        events = self.world.step(seconds)
        if self.fight:
            self.fight.note(events)
        self.outcome = self.outcome or self._ending()
        if self.outcome == "escaped":
            self.player.alive = False
        return events

    def _ending(self) -> Literal["escaped", "won", "caught"] | None:
        if not self.player.alive:
            return "caught"
        if self.fight:
            return None if self.fight.foes else "won"
        return "escaped" if self.avatar.has_reached(self.goal, self._near_enough) else None

    @property
    def bound_for(self) -> Point:
        """The goal, or in a fight the nearest enemy."""
        foes = self.fight.foes if self.fight else []
        return foes[0].position if foes else self.goal

    def carry_on(self) -> None:
        """Play on in the same world: from a quiet place if caught, or else towards a new goal."""
        if self.outcome == "caught":
            dangers = [self.goal, *(enemy.position for enemy in self.world.enemies)]
            self.player.warp(self.placement.places.away_from(dangers, self.placement.start))
        else:
            self._aim_at(self.placement.places.far_from(self.player.position))
        self._pilot = None
        self.outcome, self.player.alive, self.player.health = None, True, self.abilities.health

    def metres_to(self, place: Point) -> float:
        """How far the player is from a place."""
        return self.avatar.metres_to(place)

    def _obey(self, controls: Controls, seconds: float) -> None:
        self.avatar.take_gait(controls.gait)
        if any(controls.heading):
            stride = self.avatar.speed * self.metre * seconds
            self.player.slide([part * stride for part in controls.heading])
        if controls.throw_at:
            self.avatar.throw(controls.throw_at)
        if controls.shoot_at and self.fight:
            self.fight.fire(controls.shoot_at)

    def _aim_at(self, goal: Point) -> None:
        # In a tiny level the player would otherwise start at the goal.
        self.goal: Point = goal
        self._near_enough: float = min(self.abilities.goal_radius, self.metres_to(goal) / 2)
