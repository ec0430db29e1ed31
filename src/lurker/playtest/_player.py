"""What a bot knows and can do: no more than a person at the controls."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lurker._errors import BadValueError, suggest
from lurker.geometry._frame import Point, PointLike
from lurker.geometry._layers import OPAQUE
from lurker.levels._level import Level
from lurker.navigation._path import Path
from lurker.playtest._avatar import GAITS, Avatar
from lurker.playtest._scenario import Scenario
from lurker.playtest._schema import Gait
from lurker.senses._tables import CHEST
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.core._chance import Chance
from lurker.simulation.core._entities import entity_of
from lurker.simulation.core._route import checked_point

_THINK_EVERY = 0.2


@dataclass(frozen=True, slots=True, kw_only=True)
class Sighting:
    """An enemy as the player finds it at one moment, in the game's units.

    Attributes:
        id: The same for as long as that enemy lives.
        kind: Its profile's name.
        state: What it is doing, such as ``patrol`` or ``chase``.
        sight_range: How far its kind sees, which a player soon learns.
        dark_range: How far it sees in the dark.
        sight_angle: The full width of its view, in degrees.
        sees_player: Whether it has spotted the player.
    """

    id: int
    kind: str
    position: Point
    eye: Point
    facing: Point
    velocity: Point
    state: str
    sight_range: float
    dark_range: float
    sight_angle: float
    sees_player: bool


class Player:
    """A bot's eyes and controls. It knows the map, and only the enemies that it can sense.

    A bot is a function that takes one of these. It is called five times in each second of the
    game, and its latest order stands in between.
    """

    def __init__(self, avatar: Avatar, goal: Point) -> None:
        self._avatar, self._world, self._goal = avatar, avatar.world, goal
        self._random = Chance(core_of(self._world).seed, avatar.target.id)
        self._blackboard: dict[str, Any] = {}
        self._entered = self._world.time
        self._destination: Point | None = None
        self._way: list[Point] = []  # backwards
        self._complete = True
        self._foe: Enemy | None = None
        self._sightings: tuple[float, tuple[Sighting, ...]] = (-1.0, ())

    @property
    def level(self) -> Level:
        """The map."""
        return self._world.level

    @property
    def time(self) -> float:
        """The seconds since the player came in."""
        return self._world.time - self._entered

    @property
    def position(self) -> Point:
        """Where its feet are."""
        return self._avatar.target.position

    @property
    def goal(self) -> Point:
        """Where it must get to."""
        return self._goal

    @property
    def health(self) -> float:
        """What it has left."""
        return self._avatar.target.health or 0.0

    @property
    def moving(self) -> bool:
        """Whether it has yet to get to the end of its way."""
        return bool(self._way)

    @property
    def random(self) -> Chance:
        """A random stream from the run's seed. Draw from no other, or runs will not repeat."""
        return self._random

    @property
    def blackboard(self) -> dict[str, Any]:
        """The bot's notes, which are empty at the start of each run."""
        return self._blackboard

    @property
    def enemies(self) -> tuple[Sighting, ...]:
        """The hostile enemies in its sight, all round, or walking within earshot. Nearest first."""
        if self._sightings[0] != self._world.time:
            self._sightings = (self._world.time, tuple(map(self._sighting, self._sensed())))
        return self._sightings[1]

    def line_of_sight(self, a: PointLike, b: PointLike) -> bool:
        """Whether no wall, cover, shut door or obstacle lies between two points."""
        return self._world.line_of_sight(a, b)

    def path(self, to: PointLike) -> Path:
        """The shortest way from here."""
        goal = core_of(self._world).space.place_in(to, "to")
        return self._avatar.mesh.path(self._avatar.feet, goal)

    def go_to(self, p: PointLike, *, gait: Gait = "walk") -> bool:
        """Take the shortest way to a point, or to as near as it can get, and say if it gets there.

        ``gait`` is ``"sneak"``, which also crouches, ``"walk"`` or ``"run"``.
        """
        point = checked_point(core_of(self._world).frame, p, "p")
        self._take_gait(gait)
        if point != self._destination:
            path = self.path(point)
            self._destination, self._complete = point, path.complete
            self._way = list(path.on_ground()[:0:-1])
        return self._complete

    def stop(self, *, crouch: bool = False) -> None:
        """Stand still."""
        self._take_gait("sneak" if crouch else "walk")
        self._destination, self._way = None, []

    def throw(self, at: PointLike) -> bool:
        """Throw a stone to draw enemies off. It is False if the last was under a second ago."""
        return self._avatar.throw(checked_point(core_of(self._world).frame, at, "at"))

    def in_reach(self, enemy: Sighting) -> bool:
        """Whether an attack could hit it from here: it is near enough, with nothing in between."""
        found = self._still_sensed(enemy)
        return found is not None and self._avatar.can_reach(found)

    def attack(self, enemy: Sighting | None) -> None:
        """Attack an enemy whenever it is in reach, moving or not, or with None hold fire.

        The order ends by itself when the enemy dies, or is no longer among `enemies`.
        """
        self._foe = None if enemy is None else self._still_sensed(enemy)

    def _still_sensed(self, enemy: Sighting) -> Enemy | None:
        if not isinstance(enemy, Sighting):
            raise BadValueError(f"enemy must be one of player.enemies, not {reprlib.repr(enemy)}.")
        found = self._world.find(enemy.id) if self._senses(enemy.id) else None
        return found if isinstance(found, Enemy) else None

    def _senses(self, id: int) -> bool:
        return any(each.id == id for each in self.enemies)

    def _take_gait(self, gait: Gait) -> None:
        if gait not in GAITS:
            raise BadValueError(f"There is no gait {gait!r}. {suggest(gait, GAITS)}")
        self._avatar.take_gait(gait)

    def _sensed(self) -> list[Enemy]:
        world, avatar = self._world, self._avatar
        sight, hearing = avatar.abilities.sight_range, avatar.abilities.hearing_range
        near = world.enemies_within(self.position, max(sight, hearing) * avatar.metre)
        near = [each for each in near if entity_of(each).archetype.hunts(avatar.target.team)]
        if not near:
            return []
        chests = np.array([entity_of(each).place() for each in near])
        chests[:, 2] += [CHEST * entity_of(each).height for each in near]
        clear = systems_of(world).terrain.collision.clear(
            np.full_like(chests, avatar.eye), chests, OPAQUE
        )
        here = avatar.feet
        return [
            each
            for each, seen in zip(near, clear.tolist(), strict=True)
            if math.dist(here, entity_of(each).place()) <= (sight if seen else 0.0)
            or (math.dist(here, entity_of(each).place()) <= hearing and any(each.velocity))
        ]

    def _sighting(self, enemy: Enemy) -> Sighting:
        dark = enemy.profile.sight.dark_range
        return Sighting(
            id=enemy.id,
            kind=enemy.profile.name,
            position=enemy.position,
            eye=enemy.eye,
            facing=enemy.facing,
            velocity=enemy.velocity,
            state=enemy.state,
            sight_range=enemy.sight_range,
            dark_range=min(
                math.inf if dark is None else dark * self._avatar.metre, enemy.sight_range
            ),
            sight_angle=enemy.sight_angle,
            sees_player=enemy.sees(self._avatar.target),
        )


class Pilot(Player):
    """The side of a `Player` that users do not see: it calls a bot, and carries out its orders.

    The playtest and the demo both play through one.
    """

    def __init__(
        self, bot: Callable[[Player], object], avatar: Avatar, goal: Point, scenario: Scenario
    ) -> None:
        super().__init__(avatar, goal)
        self.avatar, self.scenario = avatar, scenario
        self._bot, self._since_thought = bot, _THINK_EVERY

    def change_goal(self, goal: Point) -> None:
        """Give the bot another place to reach."""
        self._goal = goal

    def think(self) -> None:
        """Call the bot, if it is due."""
        if self._since_thought >= _THINK_EVERY - 1e-6:
            self._since_thought = 0.0
            if self._foe and not self._senses(self._foe.id):
                self._foe = None
            self._bot(self)

    def act(self, seconds: float) -> None:
        """Carry out the standing orders for one frame."""
        self._since_thought += seconds
        self._walk(seconds)
        if self._foe:
            self.avatar.attack(self._foe)

    def _walk(self, seconds: float) -> None:
        if not (way := self._way):
            return
        here, stride = self.position, self._avatar.speed * self._avatar.metre * seconds
        while way and (apart := math.dist(here, way[-1])) <= stride:
            here, stride = way.pop(), stride - apart
        if way:
            share = stride / apart
            here = tuple([a + (b - a) * share for a, b in zip(here, way[-1], strict=True)])
        self._avatar.target.position = here


def pilot_of(player: Player) -> Pilot:
    """For Lurker's own bots, which share its maps of the level to be quick."""
    assert isinstance(player, Pilot)
    return player
