"""Filling in whatever a level's markers leave open, so that the demo can play any level."""

from __future__ import annotations

import itertools
import math

from lurker import Level
from lurker.apps._demo._scenes import MIXED, Scene
from lurker.geometry._frame import Point
from lurker.playtest import Scenario
from lurker.playtest._markers import Post, read_cast
from lurker.playtest._scenario import scenario_from, setup_of
from lurker.playtest._setup import Fixture, Setup, Spawn

_FEWEST, _MOST = 3, 40
_LAMP, _LAMP_HEIGHT = 6.5, 1.8
_SEARCHLIGHT = {"range": 11, "angle": 45}


class Placement:
    """Where the player, the goal and the enemies go.

    A scenario or the level's markers say what they can, and the rest is drawn from the seed.

    Attributes:
        origin: Where the enemies came from, in words.
    """

    def __init__(
        self, level: Level, scene: Scene, seed: int, enemies: int | None, scenario: Scenario | None
    ) -> None:
        start, goal, posts = read_cast(level)
        setup = setup_of(scenario) if scenario else Setup("", "The level", level, start, goal)
        if enemies is not None:
            setup = setup._replace(spawns=(), reserves=())
        posts = posts if enemies is None and not scenario else []
        self._scene, self.places = scene, setup.places(seed)
        nav, dangers = self.places.nav, [post.position for post in posts]
        dangers += [spawn.at for spawn in setup.spawns]
        self.start = nav.nearest(setup.start) if setup.start else self.places.away_from(dangers)
        if setup.goal and nav.path(self.start, setup.goal, exact=False).complete:
            self.goal = nav.nearest(setup.goal)
        else:
            self.goal = self.places.far_from(self.start)

        self.origin = "from the scenario"
        if enemies is not None or not scenario:
            self.origin = "from markers" if posts else "placed at random"
            posts = self._with_kinds(posts) if posts else self._scattered(level, enemies)
            setup = setup.with_posts(posts, self.start)
            setup = setup._replace(spawns=tuple(self._turned(level, each) for each in setup.spawns))
        if scene.ambient_light < 1 and not scenario:
            setup = self._at_night(level, setup)
        self.scenario = scenario_from(setup)

    def _with_kinds(self, posts: list[Post]) -> list[Post]:
        """Put the scene's kinds of enemy at the markers. With no scene, their names decide."""
        if self._scene is MIXED:
            return posts
        kinds, kept = itertools.cycle(self._scene.kinds), {*self._scene.kinds, *self._scene.giants}
        posts = [post if post.kind in kept else post._replace(kind=next(kinds)) for post in posts]
        return self._with_giants(posts)

    def _scattered(self, level: Level, count: int | None) -> list[Post]:
        if count is None:
            room = self.places.nav.islands[0].area / level.units_per_metre**2 / self._scene.room
            count = min(max(round(room), _FEWEST), _MOST)
        posts = self.places.scattered(self._scene.kinds, count, self.start, self.goal)
        return self._with_giants(posts)

    def _with_giants(self, posts: list[Post]) -> list[Post]:
        missing = [kind for kind in self._scene.giants if all(post.kind != kind for post in posts)]
        return posts + [
            Post(kind, self.goal, (self.goal, *self.places.near(self.goal, 3))) for kind in missing
        ]

    def _at_night(self, level: Level, setup: Setup) -> Setup:
        """Lamps stand at the markers of that kind, or else at random."""
        metre, marked = level.units_per_metre, level.markers
        lamps = [each.position for each in marked if each.kind.lower() in ("lamp", "light")]
        if not lamps:
            overhead = [_LAMP_HEIGHT * metre * (axis == level.up) for axis in "xyz"]
            lamps = [
                tuple(at + rise for at, rise in zip(place, overhead, strict=False))
                for each in setup.spawns[:_MOST]
                for place in self.places.near(each.at, 2)
            ]
        fixtures = [
            Fixture("a lamp", "add_light", {"at": at, "range": _LAMP * metre}) for at in lamps
        ]
        fixtures += [
            Fixture(
                "a hiding place", "add_hiding_place", {"outline": each, "found_within": metre / 2}
            )
            for each in marked
            if each.kind == "hiding place" and each.closed
        ]
        spawns = tuple(
            each._replace(profile=each.profile.replace(searchlight=_SEARCHLIGHT), group="watch")
            for each in setup.spawns
        )
        ambient = self._scene.ambient_light
        return setup._replace(spawns=spawns, fixtures=tuple(fixtures), ambient_light=ambient)

    def _turned(self, level: Level, spawn: Spawn) -> Spawn:
        turn = self.places.chance.uniform(0, math.tau)
        return spawn._replace(facing=along_ground(level, math.cos(turn), math.sin(turn)))


def along_ground(level: Level, x: float, y: float) -> Point:
    """A level vector, from its two parts along the ground."""
    return {None: (x, y), "y": (x, 0.0, y), "z": (x, y, 0.0)}[level.up]
