"""The world: a level, the enemies and targets in it, and a clock."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number, text, whole
from lurker._errors import BadValueError, LurkerError
from lurker._jit import prepare
from lurker._storage import AnyPath
from lurker.brains import Node
from lurker.geometry._frame import Inner, PointLike
from lurker.levels._level import Level
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation.crowd import Crowd
from lurker.senses import _senses
from lurker.senses._bodies import first_body
from lurker.senses._tables import NOBODY
from lurker.simulation import _ticking
from lurker.simulation._body import Body, body_of
from lurker.simulation._chance import Chance
from lurker.simulation._clock import Clock
from lurker.simulation._combat import Combat
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import Event
from lurker.simulation._kind import Kinds, as_profile
from lurker.simulation._lit_stage import LitStage
from lurker.simulation._pool import Manager, Pool, PoolState, kinds_in
from lurker.simulation._profile import Profile
from lurker.simulation._registry import BrainTable
from lurker.simulation._roster import Roster
from lurker.simulation._route import Place, RouteLike, checked_point, checked_route
from lurker.simulation._stealth import Stealth
from lurker.simulation._target import STANDARD, Footsteps, Target, checked_footsteps
from lurker.simulation._terrain import Terrain
from lurker.simulation._thinking import Thinker
from lurker.simulation._walker import heading_of


class World(LitStage):
    """Everything that changes in one game. Call `step` once a frame.

    Args:
        level: Where it all happens. Many worlds can share one.
        seed: The same seed and the same calls give the same game.
        brains: The game's own trees and machines, by the names that profiles and saves use.
        tick_rate: Fixed ticks a second.
        threads: Threads for moving large crowds. The results are the same at any number.
    """

    def __init__(
        self,
        level: Level,
        *,
        seed: int = 0,
        brains: Mapping[str, Node] | None = None,
        tick_rate: float = 60,
        threads: int = 1,
    ) -> None:
        if not isinstance(level, Level):
            raise BadValueError(
                f"level must be a Level, not {reprlib.repr(level)}. "
                "Make one with lurker.load_level(path) or lurker.Level.from_grid(rows)."
            )
        self._level = level
        self._frame = level._frame
        self._seed = whole(seed, "seed")
        self._chance = Chance(self._seed, 0)
        self._clock = Clock(number(tick_rate, "tick_rate", least=10, most=1000))
        self._brains = BrainTable(brains)
        self._events: list[Event] = []
        self._blackboards: dict[str, dict[str, Any]] = {}
        self._stats = _ticking.Stats()
        self._stepping = False
        self._recorder: _ticking.Witness | None = None

        tick = 1 / self._clock.rate
        self._crowd = Crowd(tick, whole(threads, "threads", least=1, most=256))
        self._terrain = Terrain(self)
        scenery = self._terrain.scenery
        prepare(
            *self._crowd.kernels,
            *_senses.KERNELS,
            *scenery.kernels,
            *DynamicMesh.kernels,
            first_body,
        )
        self._senses = _senses.Senses(scenery, self._crowd.agents, tick, level.dimensions == 2)
        self._stealth = Stealth(self)
        self._thinker = Thinker(self)
        self._kinds = Kinds(self)
        self._roster = Roster(self)
        self._combat = Combat(self)
        self._manager = Manager(self)
        self._roster.reserve(1)

    def __repr__(self) -> str:
        enemies, targets = len(self._roster.enemies), len(self._roster.targets)
        return f"<World at {self.time:.2f} s, enemies: {enemies}, targets: {targets}>"

    def __reduce__(self) -> NoReturn:
        raise LurkerError("A world cannot be copied or pickled. Use world.save and World.load.")

    @property
    def level(self) -> Level:
        """The level as it was made, without this world's doors and obstacles."""
        return self._level

    @property
    def time(self) -> float:
        """The seconds that have been stepped."""
        return self._clock.now

    @property
    def enemies(self) -> list[Enemy]:
        """The enemies in play, corpses too, in order of spawning."""
        return list(self._roster.enemies.values())

    @property
    def positions(self) -> NDArray[np.float64]:
        """The positions of `enemies`, as a new array."""
        inner = self._crowd.shown_all(self._roster.enemy_slots(), 1.0 - self._clock.ahead)
        return self._frame.points_out(inner)

    @property
    def targets(self) -> list[Target]:
        """The targets, in order of adding."""
        return list(self._roster.targets.values())

    @property
    def pools(self) -> list[Pool]:
        """The pools, in order of adding."""
        return list(self._manager.pools)

    @property
    def stats(self) -> _ticking.Stats:
        """What the latest step did, and how long each phase took."""
        return self._stats

    def find(self, id: int) -> Any:
        """The enemy, target, pool, door or other handle with that id, or None if it has gone."""
        id = whole(id, "id")
        found = self._roster.enemies.get(id) or self._roster.targets.get(id)
        pools = (pool for pool in self._manager.pools if pool._id == id)
        return found or self._terrain.fixtures.get(id) or next(pools, None)

    def blackboard(self, group: str) -> dict[str, Any]:
        """The notes that a group shares. They are saved, as an enemy's own are."""
        return self._blackboards.setdefault(text(group, "group"), {})

    def step(self, dt: float) -> list[Event]:
        """Move on by a frame of ``dt`` seconds, of which at most 0.25 count.

        Returns what happened, including the events of calls made since the last step.

        Raises:
            BrainError: A brain's own code raised. The tick was finished, the world is usable,
                and the events are kept for the next step.
        """
        return _ticking.advance(self, self._clock.frame(dt))

    def run(self, seconds: float) -> list[Event]:
        """Move on by any length of time, as `step` does by a frame."""
        return _ticking.advance(self, number(seconds, "seconds", least=0))

    def add_target(
        self,
        at: Place,
        *,
        radius: float | None = None,
        height: float | None = None,
        health: float | None = None,
        footsteps: Footsteps | bool = True,
        team: str = "player",
    ) -> Target:
        """Add something for enemies to hunt, 0.3 m in radius and 1.8 m tall unless given.

        With no ``health``, the game keeps the health itself, and sets ``alive``.
        """
        scale, point = self._frame.units_per_metre, checked_point(self._frame, at, "at")
        radius = STANDARD.radius if radius is None else number(radius, "radius", least=0) / scale
        height = STANDARD.height if height is None else number(height, "height", above=0) / scale
        health = None if health is None else number(health, "health", above=0)
        steps = checked_footsteps(footsteps)
        self._kinds.team(text(team, "team"))

        target = Target(self, *self._roster.take())
        target._team, target._given, target._radius = team, point, radius
        target._height = target._standing = height
        target._health = target._max_health = health
        self._roster.seat_target(target, self._frame.point_in(point, "at"))
        target.footsteps = steps
        return target

    def spawn(
        self,
        profile: Profile | str,
        at: Place,
        *,
        facing: PointLike | None = None,
        route: RouteLike | None = None,
        brain: Node | str | None = None,
        target: Body | None = None,
        group: str | None = None,
    ) -> Enemy:
        """Bring an enemy into play, on the nearest floor within 2 m plus its radius.

        Args:
            profile: A profile, or a preset's name.
            at: A point or a marker.
            facing: A direction. By default it faces along its route, or else along +x.
            route: Waypoints: a list, a marker's line, or a dict from each point to its neighbours.
            brain: A tree or a machine, or the name of one, in place of the profile's.
            target: A body whose position it starts out knowing.
            group: The name of the group whose blackboard it shares.
        """
        profile, place = as_profile(profile), self._place(at)
        waypoints = checked_route(self._frame, route)
        heading = None if facing is None else heading_of(self, facing)
        if target is not None:
            body_of(self, target, "target")._need_in_play()
        group = None if group is None else text(group, "group")
        if brain is None:
            self._brains.check(profile)
        name = profile.brain if brain is None else self._brains.name_of(brain)
        kind = self._kinds.of(profile)
        place = self._terrain.snap(kind.ground, place, "The spawn point")

        heading = heading or self._towards(place, waypoints.points)
        enemy = self._roster.spawn(profile, kind, place, heading)
        enemy._route, enemy._group, enemy._own_brain = waypoints, group, brain is not None
        self._thinker.give_brain(enemy, name)
        if target is not None and target._alive:
            self._manager.inform([enemy], target, target._place())
        return enemy

    def despawn(self, enemy_or_target: Body) -> None:
        """Remove an enemy or a target at once. A pool's member goes back into its pool."""
        body_of(self, enemy_or_target, "What to despawn")._need_in_play()
        self._roster.remove(enemy_or_target)

    def prepare(self, *profiles: Profile | str | Target) -> None:
        """Bake ahead for these profiles, so that a first spawn never stalls a fight.

        For a target, this bakes what its ``slide`` needs.
        """
        for each in profiles:
            if isinstance(each, Target):
                self._terrain.ground(each._size())
            else:
                self._kinds.of(as_profile(each))

    def reload_profiles(self) -> list[Enemy]:
        """Read again the files that profiles came from, and return the enemies that changed.

        If a file has a mistake in it, the error is raised and nothing changes.
        """
        living = [enemy for enemy in self._roster.enemies.values() if enemy._alive]
        holders: list[Enemy | Pool] = [*living, *self._manager.pools]
        old = {id(each._profile): each._profile for each in holders}
        new = {key: profile._reloaded() for key, profile in old.items()}
        changed = [each for each in living if new[id(each._profile)] != each._profile]
        self._take_profiles(
            [(enemy, new[id(enemy._profile)]) for enemy in changed],
            [new[id(pool._profile)] for pool in self._manager.pools],
        )
        return changed

    def add_pool(
        self,
        profile: Profile | str,
        *,
        size: int,
        home: Place | Enemy,
        burst: int = 3,
        interval: float = 3.0,
        released_by: Iterable[Profile | str] | Profile | str = ("scout",),
    ) -> Pool:
        """Add reinforcements, which come out at ``home`` on an `alert` or a report.

        A sighting releases ``burst`` at once, and one more for each ``interval`` seconds that it
        lasts. ``released_by`` names the profiles whose reports count.
        """
        profile = as_profile(profile)
        if isinstance(home, Enemy):
            body_of(self, home, "home")._need_in_play()
        state = PoolState(
            size=whole(size, "size", least=1),
            waiting=whole(size, "size"),
            burst=whole(burst, "burst", least=0),
            interval=number(interval, "interval", least=0, most=1e9),
            released_by=kinds_in(released_by),
            place=home._place() if isinstance(home, Enemy) else self._place(home, "home"),
        )
        self._manager.make_ready(profile)
        carrier = home if isinstance(home, Enemy) else None
        if carrier is None:
            self._terrain.snap(self._kinds.of(profile).ground, state.place, "The pool's home")
        self._roster.promise(state.size)
        self._manager.pools.append(Pool(self, self._roster.new_id(), profile, state, carrier))
        return self._manager.pools[-1]

    def noise(self, at: Place, radius: float, *, source: Body | None = None) -> None:
        """Make a sound that carries ``radius`` round corners. It is heard in the next tick."""
        place = self._place(at)
        radius = number(radius, "radius", least=0) / self._frame.units_per_metre
        who = NOBODY
        if source is not None and body_of(self, source, "source")._alive:
            who = source._slot
        self._senses.noises.append((*place, radius, who))

    def alert(
        self,
        at: Place,
        *,
        radius: float | None = None,
        team: str | None = None,
        target: Body | None = None,
    ) -> None:
        """Report a position to every living enemy, and release the pools.

        ``radius`` and ``team`` narrow who is told. With ``target``, they learn who is there.
        """
        place, scale = self._place(at), self._frame.units_per_metre
        reach = math.inf if radius is None else number(radius, "radius", least=0) / scale
        team = None if team is None else text(team, "team")
        target = None if target is None else body_of(self, target, "target")
        self._manager.alert(place, reach, team, target)

    def send(self, event: str, *, group: str | None = None) -> None:
        """Give one of the game's own events, by name, to every brain or to one group's."""
        event = text(event, "event")
        for enemy in self._roster.enemies.values():
            if group in (None, enemy._group):
                self._thinker.post(enemy, event)

    def save(self, path: AnyPath) -> None:
        """Write all state, the level included. A failure leaves any older file as it was."""
        from lurker.simulation.saving import save

        self._need_between_steps("save")
        save(self, path)

    @staticmethod
    def load(path: AnyPath, *, brains: Mapping[str, Node] | None = None, threads: int = 1) -> World:
        """Open a save. Hand over the game's own ``brains`` by name; presets need nothing."""
        from lurker.simulation.saving import load

        return load(path, brains, threads)

    def fingerprint(self) -> str:
        """A hash of all state but the events not yet handed over. Equal worlds go on alike."""
        from lurker.simulation.saving import fingerprint

        self._need_between_steps("fingerprint")
        return fingerprint(self)

    def _take_profiles(self, enemies: list[tuple[Enemy, Profile]], pools: list[Profile]) -> None:
        """The part of reloading that a recording can repeat without the files."""
        for enemy, profile in enemies:
            self._roster.check_fit(enemy, profile)
        for profile in pools:
            self._manager.make_ready(profile)
        for pool, profile in zip(self._manager.pools, pools, strict=True):
            pool._profile = profile
        for enemy, profile in enemies:
            self._roster.refit(enemy, profile)

    def _emit(self, event: Event, concerned: Body | None) -> None:
        """Hand an event to the game, and to the brain of the enemy that it concerns."""
        self._events.append(event)
        if isinstance(concerned, Enemy):
            self._thinker.post(concerned, event)

    def _place(self, place: Place, name: str = "at") -> Inner:
        return self._frame.point_in(checked_point(self._frame, place, name), name)

    def _towards(self, place: Inner, waypoints: Iterable[PointLike]) -> tuple[float, float]:
        for waypoint in waypoints:
            x, y, _ = self._frame.point_in(waypoint, "route")
            if (way := math.hypot(x - place[0], y - place[1])) > 0.5:
                return (x - place[0]) / way, (y - place[1]) / way
        return (1.0, 0.0)

    def _need_between_steps(self, call: str) -> None:
        if self._stepping or self._thinker.current is not None:
            raise LurkerError(f"world.{call}() cannot be called from a brain, inside a step.")
