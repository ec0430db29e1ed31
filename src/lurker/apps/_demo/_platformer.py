"""The platformer demo's rules, apart from any window, and its game with none."""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import Literal

import lurker
from lurker import Controls, Level, Profile, World
from lurker._errors import BadValueError
from lurker.apps._demo._headless import describe
from lurker.apps._demo._platformer_body import Ledge, PlayerBody
from lurker.apps._demo._recordings import Recordings
from lurker.geometry._frame import Point
from lurker.levels._level import geometry_of
from lurker.playtest._text import printable

HEALTH = 100.0

_ROOFTOPS = r"""
................................................
................................................
..........................................G.....
..............W.......................#######H##
..........#########......----................H..
.............................................H..
.....----...........---........J.............H..
.............................######...----...H..
.............................######..........H..
..####H##........A.............##............H..
......H........#####...----....##............H..
......H........................##.......W....H..
......H......................................H..
.P....H......./###\...........J.........#####H##
#########..########################..^^..####H##
#########..#####################################
"""
_CAST = {"j": "jumper", "w": "walker", "a": "archer"}
_ENEMY_WORDS = ("mob", "enemy", "monster", "tooth", "shell", "robot", "zombie")
_STARTS, _GOALS = ("player", "start", "p", "@"), ("goal", "flag", "exit", "g")
_JUMPS = (3.3, 5.0)  # metres; the higher is for a level that the lower leaves in pieces
_SAMPLES = 14
_QUIET = 8.0  # metres round the start
_ROOM = 150  # square metres for each enemy
_FRAME = 1 / 60


def rooftops() -> Level:
    """The demo's own level."""
    return Level.from_grid(_ROOFTOPS, side_view=True)


class Platformer:
    """A player who must get to a goal, past enemies that jump as well as the player does."""

    def __init__(self, level: Level, seed: int, enemies: int | None) -> None:
        self.level, self.metre, self.setting = level, level.units_per_metre, (level, seed, enemies)
        self.world, self._chance = World(level, seed=seed), random.Random(seed)
        # The bot is an enemy in a world of its own, whose controls are pressed as keys would be.
        self._shadow = World(level)
        spots = self._spots()
        hero, start = self._fitted(spots)
        self._start = self._marked(_STARTS, hero) or start
        self._bot = self._shadow.spawn(hero, self._start)
        self.player = self.world.add_target(
            self._start, height=hero.body.height * self.metre, health=HEALTH
        )
        self._body = PlayerBody(level, hero)
        self._body.put(self._start)
        goal = self._marked(_GOALS, hero)
        self.goal = goal if goal and self._bot.can_reach(goal) else self._far_place()
        self._populate(hero, enemies)
        self._platforms = [each.position for each in self.world.platforms]
        self.outcome: Literal["escaped", "caught"] | None = None

    def step(self, seconds: float, controls: Controls | None) -> list[lurker.Event]:
        """Play a frame, which the bot does if there are no controls."""
        events = self.world.step(seconds)
        for real, shadow in zip(self.world.platforms, self._shadow.platforms, strict=True):
            shadow.position = real.position
        if controls is not None:
            self._bot.stop()
        elif self._bot.move_status == "none":
            self._bot.go_to(self.goal, run=True)
        self._shadow.step(seconds)
        ledges = self._ledges()
        if self.outcome is None:
            self._body.press(self._bot.controls if controls is None else controls, seconds, ledges)
            self.player.position = self._body.position
            if self._body.lost or not self.player.alive:
                self.outcome, self.player.alive = "caught", False
            elif math.dist(self.player.position, self.goal) < 0.7 * self.metre:
                self.outcome, self.player.alive = "escaped", False
            else:
                self._bot.position = self._body.position
        return events

    def carry_on(self) -> None:
        """Play on in the same world: from the start if caught, and towards a new goal."""
        if self.outcome == "caught" or self._bot.airborne:
            self._body.put(self._start)
            self._bot.warp(self._start)
            self.player.warp(self._start)
        self.goal = self._far_place()
        self._bot.stop()
        self.outcome, self.player.alive, self.player.health = None, True, HEALTH

    def _ledges(self) -> list[tuple[Ledge, float]]:
        frame, found = geometry_of(self.level).frame, []
        for platform, was in zip(self.world.platforms, self._platforms, strict=True):
            (x, _, z), half = frame.point_in(platform.position, ""), platform.width / self.metre / 2
            found.append(((x - half, x + half, z), (platform.position[0] - was[0]) / self.metre))
        self._platforms = [each.position for each in self.world.platforms]
        return found

    def _spots(self) -> list[Point]:
        sides = list(zip(*self.level.bounds, strict=True))
        return [tuple(self._chance.uniform(*side) for side in sides) for _ in range(_SAMPLES)]

    def _fitted(self, spots: list[Point]) -> tuple[Profile, Point]:
        """The lowest jump that gets about this level, and a start from which it gets furthest."""
        found = []
        for order, height in enumerate(_JUMPS):
            movement = {
                "jump_height": height,
                "run_speed": 6,
                "acceleration": 1000,
                "link_speed": 4,
            }
            hero = Profile.preset("jumper").replace(brain=None, movement=movement)
            places = [self._shadow.path(spot, spot, hero).points[0] for spot in spots]
            for place in places:
                reached = sum(self._shadow.path(place, to, hero).complete for to in places)
                found.append((reached - 2 * order, hero, place))
        reached, hero, start = max(found, key=lambda each: each[0])
        if not reached:
            raise BadValueError("This level has nothing to stand on. See lurker info --side-view.")
        return hero, start

    def _marked(self, names: tuple[str, ...], hero: Profile) -> Point | None:
        for marker in self.level.markers:
            if {marker.name.lower(), marker.kind.lower()} & {*names}:
                return self._shadow.path(marker.position, marker.position, hero).points[0]
        return None

    def _far_place(self) -> Point:
        here = self._bot.position
        drawn = (self._bot.random_point(1e4 * self.metre) or here for _ in range(4))
        return max(drawn, key=lambda place: math.dist(place, here))

    def _populate(self, hero: Profile, count: int | None) -> None:
        cast: list[tuple[str, Point]] = []
        for marker in self.level.markers if count is None else ():
            word = (marker.name or marker.kind).lower()
            if word in (*_CAST, *_CAST.values(), *_ENEMY_WORDS):
                usual = word if word in _CAST.values() else ("jumper", "walker")[len(cast) % 2]
                cast.append((_CAST.get(word, usual), marker.position))
        if count is None:
            area = math.prod(high - low for low, high in zip(*self.level.bounds, strict=True))
            count = 0 if cast else min(max(round(area / self.metre**2 / _ROOM), 2), 200)
        for number in range(count):
            place = self._bot.random_point(1e4 * self.metre, least=_QUIET * self.metre)
            cast.append((("jumper", "walker")[number % 2], place or self._far_place()))
        profiles = {name: Profile.preset(name) for name in ("walker", "archer")}
        movement = {"jump_height": hero.movement.jump_height, "run_speed": 4.5}
        profiles["jumper"] = Profile.preset("jumper").replace(
            movement=movement, sight={"range": 12}
        )
        profiles["archer"] = profiles["archer"].replace(
            body={"height": 1.2}, movement={"gravity": 30, "drop_height": 1}
        )
        for name, place in cast:
            self.world.spawn(
                profiles[name], self.world.path(place, place, profiles[name]).points[0]
            )


def play_platformer_headless(game: Platformer, seconds: float, recordings: Recordings) -> None:
    """Let the bot play for a span of the world's time, and print what happens."""
    recordings.start(game.world)
    kinds, tally = Counter(enemy.profile.name for enemy in game.world.enemies), Counter[str]()
    print(f"Enemies: {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}.")
    for _ in range(round(seconds / _FRAME)):
        for event in game.step(_FRAME, None):
            tally[name := type(event).__name__] += 1
            if line := describe(event):
                print(f"{event.time:7.2f} s  {name:<16} {printable(line)}")
        if game.outcome:
            tally[game.outcome] += 1
            print(f"{game.world.time:7.2f} s  {game.outcome.title():<16} the player goes on")
            game.carry_on()
    totals = {"sightings": "Spotted", "landings": "Landed", "hits": "Hit"}
    totals |= {"caught": "caught", "escaped": "escaped"}
    counts = ", ".join(f"{word} {tally[key]}" for word, key in totals.items())
    print(f"After {game.world.time:.4g} s: {counts}.")
