"""Putting the player, the goal and the enemies in a level."""

from __future__ import annotations

import itertools
import math
import random

import numpy as np

from lurker import Enemy, Level, Profile, World
from lurker.apps._demo._markers import ANY_ENEMY, Point, Post, read_cast
from lurker.apps._demo._scenes import MIXED, Scene

_CHOICES = 96
_FEWEST, _MOST = 3, 40
_HEAD_START = 14.0
_BEAT = 14.0
_CHASERS = 8


class Stage:
    """Chooses places. Markers come first, and what they leave open is drawn from the seed."""

    def __init__(self, level: Level, scene: Scene, seed: int, enemies: int | None = None) -> None:
        self._level, self._scene, self._nav = level, scene, level.navmesh()
        self._chance = random.Random(seed)
        start, goal, posts = read_cast(level)
        self.marked = bool(posts) and enemies is None
        posts = posts if self.marked else []
        self.start = (
            self._nav.nearest(start) if start else self.away_from([post.position for post in posts])
        )
        if goal and self._nav.path(self.start, goal, exact=False).complete:
            self.goal = self._nav.nearest(goal)
        else:
            self.goal = self.far_from(self.start)
        self._posts = self._with_kinds(posts) if self.marked else self._scattered(enemies)

    def fill(self, world: World) -> None:
        """Spawn the enemies, and give scouts and mothers a pool of chasers to call on."""
        spawned = [self._spawn(world, post) for post in self._posts]
        mothers = [enemy for enemy in spawned if enemy.profile.name == "mother"]
        perches = [enemy.position for enemy in spawned if enemy.profile.name == "scout"]
        if mothers:
            world.add_pool("chaser", size=_CHASERS, home=mothers[0])
        elif perches:
            home = max(perches, key=lambda at: math.dist(at, self.start))
            world.add_pool("chaser", size=_CHASERS, home=home)

    def far_from(self, place: Point) -> Point:
        """A place that is a long walk from another."""
        choices = self._places(_CHOICES, place)
        walks = self._nav.paths([place] * len(choices), choices, exact=False)
        return choices[int(np.argmax(walks.lengths * walks.complete))]

    def away_from(self, dangers: list[Point], around: Point | None = None) -> Point:
        """A place far from all dangers, on the ground that ``around`` is on or else the largest."""
        choices = self._places(_CHOICES, around)
        if not dangers:
            return self.far_from(choices[0])
        return max(choices, key=lambda at: min(math.dist(at, danger) for danger in dangers))

    def _places(self, count: int, around: Point | None, metres: float | None = None) -> list[Point]:
        radius = metres and metres * self._level.units_per_metre
        points = self._nav.random_points(count, around, radius, seed=self._chance.getrandbits(62))
        return [tuple(point) for point in points.tolist()]

    def _along_the_way(self, count: int) -> list[Point]:
        """Places near the way to the goal, so that even a vast level has someone to meet."""
        corners = np.array(self._nav.path(self.start, self.goal, exact=False).points)
        walked = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
        stops = np.linspace(0, walked[-1], count + 1)[1:]
        points = np.column_stack([np.interp(stops, walked, axis) for axis in corners.T])
        return [self._places(1, self._nav.nearest(point), _BEAT / 2)[0] for point in points]

    def _with_kinds(self, posts: list[Post]) -> list[Post]:
        """A scene puts its own family at the marked places. With none, the markers' names hold."""
        if self._scene is MIXED:
            return [p._replace(kind="guard") if p.kind == ANY_ENEMY else p for p in posts]
        kinds, kept = itertools.cycle(self._scene.kinds), {*self._scene.kinds, *self._giants()}
        posts = [post if post.kind in kept else post._replace(kind=next(kinds)) for post in posts]
        return self._with_giants(posts)

    def _scattered(self, count: int | None) -> list[Post]:
        scale = self._level.units_per_metre
        if count is None:
            room = self._nav.islands[0].area / scale**2 / self._scene.room
            count = min(max(round(room), _FEWEST), _MOST)
        places = self._along_the_way(count // 2) + self._places(4 * count, self.start)
        places.sort(key=lambda at: -min(math.dist(at, self.start), _HEAD_START * scale))
        posts = [
            Post(kind, at, (at, *self._places(2, at, _BEAT)))
            for at, kind in zip(places[:count], itertools.cycle(self._scene.kinds))
        ]
        return self._with_giants(posts)

    def _giants(self) -> tuple[str, ...]:
        return ("mother",) if "scout" in self._scene.kinds and self._scene is not MIXED else ()

    def _with_giants(self, posts: list[Post]) -> list[Post]:
        missing = [kind for kind in self._giants() if all(post.kind != kind for post in posts)]
        return posts + [
            Post(kind, self.goal, (self.goal, *self._places(3, self.goal))) for kind in missing
        ]

    def _spawn(self, world: World, post: Post) -> Enemy:
        profile, at = Profile.preset(post.kind), post.position
        if profile.movement.navmesh:
            at = self._level.navmesh(profile).nearest(at)
        turn = self._chance.uniform(0, math.tau)
        facing = along_ground(self._level, math.cos(turn), math.sin(turn))
        return world.spawn(profile, at, facing=facing, route=post.route or None)


def along_ground(level: Level, x: float, y: float) -> Point:
    """A level vector, from its two parts along the ground."""
    return {None: (x, y), "y": (x, 0.0, y), "z": (x, y, 0.0)}[level.up]
