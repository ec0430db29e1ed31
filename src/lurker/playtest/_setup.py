"""What a scenario holds, as plain values, and how it becomes a world."""

from __future__ import annotations

import contextlib
import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from lurker._errors import BadFileError, BadValueError
from lurker.geometry._frame import Point
from lurker.levels._level import Level, level_to_data
from lurker.playtest._code import Brains, brains_in
from lurker.playtest._markers import ANY_ENEMY, Post
from lurker.playtest._places import Places
from lurker.playtest._schema import Abilities
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._archetype import size_of
from lurker.simulation.core._route import NO_ROUTE, Route
from lurker.simulation.profiles._profile import Profile

_CHASERS = 8


class Spawn(NamedTuple):
    """One enemy. Its name is unique in the scenario."""

    name: str
    profile: Profile
    at: Point
    route: Route = NO_ROUTE
    facing: Point | None = None
    group: str | None = None


class Reserve(NamedTuple):
    """One pool. ``home`` is a point, or an enemy's name. ``options`` are ``add_pool``'s."""

    name: str
    profile: Profile
    home: Point | str
    options: dict[str, Any]


class Fixture(NamedTuple):
    """A door, a light or the like: the World's method that adds it, and its arguments."""

    name: str
    method: str
    arguments: dict[str, Any]


class Setup(NamedTuple):
    """The contents of a scenario.

    ``source`` is the file that errors name. A start or a goal of None is yet to be chosen.
    """

    name: str
    source: str
    level: Level
    start: Point | None = None
    goal: Point | None = None
    player: Abilities = Abilities()
    spawns: tuple[Spawn, ...] = ()
    reserves: tuple[Reserve, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    ambient_light: float = 1.0
    seconds: float = 120.0
    y_up: bool = False
    brains: Brains = None

    def places(self, seed: int) -> Places:
        """A source of random places that the player can stand on."""
        return Places(self.level.navmesh(self.player.as_profile()), seed)

    def ends(self, places: Places) -> tuple[Point, Point]:
        """The start and the goal. If missing: far from the enemies, and a long walk on."""
        dangers = [spawn.at for spawn in self.spawns]
        start = self.start or places.away_from(dangers, self.goal)
        return start, self.goal or places.far_from(start)

    def with_posts(self, posts: Sequence[Post], start: Point | None) -> Setup:
        """With more enemies, and a pool of chasers for scouts and mothers that lack one."""
        new = [
            Spawn(name, Profile.preset(kind), position, Route(route))
            for kind, position, route, name in (
                post._replace(kind="guard") if post.kind == ANY_ENEMY else post for post in posts
            )
        ]
        spawns = named_apart([*self.spawns, *new])
        added = spawns[len(self.spawns) :]
        homes: list[Point | str] = [each.name for each in added if each.profile.name == "mother"]
        perches = [each.at for each in added if each.profile.name == "scout"]
        homes += sorted(perches, key=lambda at: -math.dist(at, start or at))
        pools = [
            Reserve("the chasers' pool", Profile.preset("chaser"), home, {"size": _CHASERS})
            for home in homes[:1]
        ]
        return self._replace(spawns=spawns, reserves=self.reserves or tuple(pools))

    def furnished(self, seed: int = 0) -> World:
        """A world with the doors, lights and so on, and nobody in it."""
        world = World(self.level, seed=seed, brains=brains_in(self.brains))
        world.ambient_light = self.ambient_light
        for name, method, arguments in self.fixtures:
            with self._blaming(name):
                getattr(world, method)(**arguments)
        return world

    def populate(self, world: World) -> dict[str, Enemy]:
        """Add the enemies and pools. Those in a wall go to the nearest floor, however far."""
        enemies = {}
        for name, profile, at, route, facing, group in self.spawns:
            with self._blaming(name):
                at = standing(world, at, profile)
                enemies[name] = world.spawn(profile, at, facing=facing, route=_as_given(route))
                enemies[name].group = group
        for name, profile, home, options in self.reserves:
            with self._blaming(name):
                place = enemies[home] if isinstance(home, str) else standing(world, home, profile)
                world.add_pool(profile, home=place, **options)
        return enemies

    def digest(self) -> str:
        """A hash of all that bears on how a game goes, but for the brains."""
        meta, arrays = level_to_data(self.level)
        digest = hashlib.sha256()
        for name, array in sorted(arrays.items()):
            digest.update(f"{name}{array.shape}".encode() + array.tobytes())
        rest = self._replace(name="", source="", brains=None)._asdict()
        rest |= {"level": meta, "player": msgspec.structs.asdict(self.player)}
        digest.update(json.dumps(rest, sort_keys=True, default=Profile.to_toml).encode())
        return digest.hexdigest()

    @contextlib.contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except BadValueError as error:
            raise BadFileError(f"{self.source}: {name}: {error}") from None


def standing(world: World, at: Point, profile: Profile) -> Point:
    """The nearest place where a body of this profile can stand."""
    if not profile.movement.navmesh:
        return at
    if (flying := systems_of(world).flight.flying).suits(profile):
        place = flying.skies.nearest(profile, core_of(world).space.place_in(at))
        return core_of(world).frame.point_out(*place) if place else at
    found = (
        systems_of(world)
        .terrain.mesh_for(size_of(profile))
        .nearest(core_of(world).space.place_in(at), math.inf)
    )
    return core_of(world).frame.point_out(*found[1]) if found else at


def named_apart(spawns: Sequence[Spawn]) -> tuple[Spawn, ...]:
    """Those with no name take their profile's, and those that share one are numbered."""
    stems = [spawn.name or spawn.profile.name for spawn in spawns]
    totals, taken, counts, named = Counter(stems), set(stems), Counter[str](), []
    for stem, spawn in zip(stems, spawns, strict=True):
        name = stem
        while totals[stem] > 1 and name in taken:
            counts[stem] += 1
            name = f"{stem} {counts[stem]}"
        taken.add(name)
        named.append(spawn._replace(name=name))
    return tuple(named)


def _as_given(route: Route) -> Any:
    points, neighbours = route
    if not neighbours:
        return points or None
    return {at: [points[n] for n in others] for at, others in zip(points, neighbours, strict=True)}
