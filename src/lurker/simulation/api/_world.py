"""The world: a level, the enemies and targets in it, and a clock."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from types import ModuleType
from typing import Any, NoReturn, cast

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number, text, whole
from lurker._errors import BadValueError, LurkerError
from lurker._storage import AnyPath, read_bytes, write_bytes
from lurker.brains import Node
from lurker.geometry._frame import PointLike
from lurker.geometry._layers import IMPASSABLE, OPAQUE, SOLID
from lurker.levels._level import Level
from lurker.navigation._path import Path
from lurker.simulation import saving
from lurker.simulation.api import _events
from lurker.simulation.api._answers import Belief, Memory, RayHit, belief_from, ray_hit_from
from lurker.simulation.api._body import Body, body_in, body_in_play, body_or_none
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._events import Event
from lurker.simulation.api._fixtures import Area, Door, HidingPlace, Link, Obstacle
from lurker.simulation.api._handle import (
    Delegating,
    EntityHandle,
    batched,
    core_of,
    recorded,
    recorded_setter,
)
from lurker.simulation.api._light import Light
from lurker.simulation.api._platforms import Platform
from lurker.simulation.api._pool import Director, Pool
from lurker.simulation.api._projectiles import Projectiles, projectiles_of
from lurker.simulation.api._target import Target
from lurker.simulation.core._brain_table import BrainTable
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState, entity_of
from lurker.simulation.core._features import Features, checked_features
from lurker.simulation.core._route import (
    Place,
    RouteLike,
    checked_point,
    checked_route,
    heading_along,
)
from lurker.simulation.core._schedule import Stats
from lurker.simulation.core._stored import Arrays, Meta
from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.profiles._profile import Profile, as_profile, kinds_in
from lurker.simulation.registry import Systems, required
from lurker.simulation.reloading._profiles import reload_all, take_profiles
from lurker.simulation.reloading._watcher import FileWatcher, set_watcher
from lurker.simulation.systems.animation._system import Activity
from lurker.simulation.systems.awareness._hiding import HidingPlaceState
from lurker.simulation.systems.combat._harm import Harm
from lurker.simulation.systems.director._director import DirectorState
from lurker.simulation.systems.director._pacing import Pacing
from lurker.simulation.systems.jumps._decks import DeckState
from lurker.simulation.systems.lighting._light import LightState
from lurker.simulation.systems.movement._system import MoveStatus
from lurker.simulation.systems.pools._pool import PoolState, Tally
from lurker.simulation.systems.projectiles._given import checked_launch, mind_the_floor
from lurker.simulation.systems.side_view._platforms import PlatformState
from lurker.simulation.systems.tactics._cover import Cover
from lurker.simulation.systems.targets._footsteps import Footsteps, checked_footsteps
from lurker.simulation.systems.terrain._fixtures import (
    OPEN_TIME,
    AreaState,
    Blocks,
    DoorState,
    FixtureState,
    LinkState,
    ObstacleState,
    Outline,
)

_Span = float | Sequence[float]

HANDLES: dict[type[Entity], type[EntityHandle]] = {
    EnemyState: Enemy,
    TargetState: Target,
    PoolState: Pool,
    DirectorState: Director,
    DoorState: Door,
    ObstacleState: Obstacle,
    AreaState: Area,
    LinkState: Link,
    PlatformState: Platform,
    DeckState: Platform,
    LightState: Light,
    HidingPlaceState: HidingPlace,
}
"""The public handle of each class of entity."""

# The classes that systems may make, and that a save may hold, by their stored names.
_RECORDS: dict[str, type] = {"Cover": Cover, "Memory": Memory, "MoveStatus": MoveStatus} | {
    name: kind
    for name, kind in vars(_events).items()
    if isinstance(kind, type) and issubclass(kind, Event)
}


class World(Delegating):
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
        seed, rate = whole(seed, "seed"), number(tick_rate, "tick_rate", least=10, most=1000)
        self._core = Core(level, seed, rate, BrainTable(brains), _RECORDS, self._make_handle)
        self._systems = Systems(self._core, whole(threads, "threads", least=1, most=256))
        self._advance = self._core.schedule.advance
        self._systems.side_view.add_level_platforms()

    def __repr__(self) -> str:
        enemies, targets = len(self._core.roster.enemies), len(self._core.roster.targets)
        return f"<World at {self.time:.2f} s, enemies: {enemies}, targets: {targets}>"

    def __reduce__(self) -> NoReturn:
        raise LurkerError("A world cannot be copied or pickled. Use world.save and World.load.")

    # Time.

    def step(self, dt: float) -> list[Event]:
        """Move on by a frame of ``dt`` seconds, of which at most 0.25 count.

        Returns what happened, including the events of calls made since the last step.

        Raises:
            BrainError: A brain's own code raised. The tick was finished, the world is usable,
                and the events are kept for the next step.
        """
        return self._advance(self._core.clock.frame(dt))

    def run(self, seconds: float) -> list[Event]:
        """Move on by any length of time, as `step` does by a frame."""
        return self._advance(number(seconds, "seconds", least=0))

    @property
    def time(self) -> float:
        """The seconds that have been stepped."""
        return self._core.clock.now

    @property
    def stats(self) -> Stats:
        """What the latest step did, and how long each phase took."""
        return self._core.schedule.stats

    # Bodies.

    @recorded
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
        frame, roster = self._core.frame, self._core.roster
        scale, point = frame.units_per_metre, checked_point(frame, at, "at")
        radius = STANDARD.radius if radius is None else number(radius, "radius", least=0) / scale
        height = STANDARD.height if height is None else number(height, "height", above=0) / scale
        health = None if health is None else number(health, "health", above=0)
        steps = checked_footsteps(footsteps)
        state = roster.add_target(point, text(team, "team"), radius, height, health)
        self._systems.targets.set_footsteps(state, steps)
        return cast(Target, state.handle)

    @recorded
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
            target: A body whose position it starts out knowing. A friend becomes its ``leader``.
            group: The name of the group whose blackboard it shares.
        """
        core, systems = self._core, self._systems
        profile, place = as_profile(profile), core.space.place_in(at)
        waypoints = checked_route(core.frame, route)
        heading = None if facing is None else core.space.heading_in(facing)
        known = None if target is None else body_in_play(core, target, "target")
        group = None if group is None else text(group, "group")
        if brain is None:
            core.brains.check(profile)
        own_brain = None if brain is None else core.brains.name_of(brain)
        archetype = core.roster.archetype(profile)
        place = systems.movement.mover_for(profile).snap(archetype, place, "The spawn point")

        enemy = core.roster.spawn(
            profile, place, heading or heading_along(core.frame, waypoints, place)
        )
        enemy.route, enemy.group = waypoints, group
        systems.thinking.start(enemy, own_brain)
        if known and known.alive:
            systems.perception.inform([enemy], known, known.place())
        if known and not archetype.hunts(known.team):
            systems.squads.set_leader(enemy, known)
        return cast(Enemy, enemy.handle)

    @recorded
    def despawn(self, enemy_or_target: Body) -> None:
        """Remove an enemy or a target at once. A pool's member goes back into its pool."""
        self._core.roster.remove(body_in_play(self._core, enemy_or_target, "What to despawn"))

    @recorded
    def prepare(self, *profiles: Profile | str | Target, features: Features = ()) -> None:
        """Compile and bake ahead for these profiles, so that a first spawn never stalls a fight.

        Their meshes are then kept for good. Others are freed when the last body on them leaves.
        For a target, this bakes what its ``slide`` needs.

        ``features`` does the same for what the game itself will call: ``"all"``, or any of paths,
        doors, obstacles, areas, links, cells, platforms, lights, stealth, projectiles,
        sphere_casts, tactics, looks, dashes and launches.
        """
        wanted = checked_features(features)
        for each in profiles:
            if isinstance(each, Target):
                self._systems.targets.mesh_of(entity_of(each))
            else:
                self._core.roster.keep_prepared(profile := as_profile(each))
                self._core.brains.prepare(profile)
        self._core.prepare(wanted)

    def reload_profiles(self) -> list[Enemy]:
        """Read again the files that profiles came from, and return the enemies that changed.

        If a file has a mistake in it, the error is raised and nothing changes.
        """
        return reload_all(self._core, self._take_profiles)

    def watch_files(
        self,
        brains: ModuleType | AnyPath | Iterable[ModuleType | AnyPath] | None = None,
        *,
        enabled: bool = True,
    ) -> None:
        """From now on, have `step` take up edits to the files of profiles and brains.

        A broken edit gives one ``LurkerWarning``, with the file and line, and changes nothing.
        Each call replaces the one before.

        Args:
            brains: The module that makes the game's brains, or several. Each is run again when
                any is saved. Give the module, its name, or ``"ai:BRAINS"`` to name the dict too.
            enabled: False stops the watching.
        """
        core, thinking = self._core, self._systems.thinking
        core.schedule.need_between_steps("watch_files")
        watcher = FileWatcher(core, thinking, self._take_profiles, brains) if enabled else None
        set_watcher(core, watcher)
        self._advance = (watcher or core.schedule).advance

    @property
    def enemies(self) -> list[Enemy]:
        """The enemies in play, corpses too, in order of spawning."""
        return [each.handle for each in self._core.roster.enemies.values()]

    @property
    def positions(self) -> NDArray[np.float64]:
        """The positions of `enemies`, as a new array."""
        slots = self._core.roster.enemy_slots()
        return self._core.frame.points_out(self._systems.movement.shown(slots))

    @property
    def facings(self) -> NDArray[np.float64]:
        """The facings of `enemies`, as a new array."""
        return self._core.space.facings_out(self._core.roster.enemy_slots())

    @property
    def velocities(self) -> NDArray[np.float64]:
        """The velocities of `enemies`, as a new array."""
        return self._core.space.velocities_out(self._core.roster.enemy_slots())

    @property
    def states(self) -> list[str]:
        """The states of `enemies`."""
        return [each.state for each in self._core.roster.enemies.values()]

    @property
    def activities(self) -> list[Activity]:
        """The activities of `enemies`."""
        return required(self._systems.animation).activities()

    @property
    def ids(self) -> NDArray[np.int64]:
        """The ids of `enemies`, as a new array."""
        enemies = self._core.roster.enemies
        return np.fromiter(enemies, np.int64, len(enemies))

    @property
    def targets(self) -> list[Target]:
        """The targets, in order of adding."""
        return [each.handle for each in self._core.roster.targets.values()]

    def find(self, id: int) -> Any:
        """The enemy, target, pool, door or other handle with that id, or None if it has gone."""
        found = self._core.roster.find(whole(id, "id"))
        return found and found.handle

    def enemies_within(self, at: PointLike, radius: float) -> list[Enemy]:
        """The living enemies whose positions are within a radius, nearest first, walls or no."""
        core, living = self._core, self._systems.perception.senses.listeners()
        centre, reach = core.frame.point_in(at, "at"), core.space.length_in(radius, "radius")
        near = self._systems.movement.nearest_first(living, centre, reach)
        return [each.handle for each in core.roster.enemies_at(near)]

    # Telling enemies things.

    def blackboard(self, group: str) -> dict[str, Any]:
        """The notes that a group shares. They are saved, as an enemy's own are."""
        return self._core.blackboards.setdefault(text(group, "group"), {})

    @recorded
    def noise(self, at: Place, radius: float, *, source: Body | None = None) -> None:
        """Make a sound that carries ``radius`` round corners. It is heard in the next tick."""
        place, radius = self._core.space.place_in(at), self._core.space.length_in(radius, "radius")
        self._systems.perception.make_noise(
            place, radius, body_or_none(self._core, source, "source")
        )

    @recorded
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
        place = self._core.space.place_in(at)
        reach = math.inf if radius is None else self._core.space.length_in(radius, "radius")
        team = None if team is None else text(team, "team")
        about = body_or_none(self._core, target, "target")
        self._systems.pools.alert(place, reach, team)
        told = [
            enemy
            for enemy in self._core.roster.enemies.values()
            if team in (None, enemy.team)
            and (reach == math.inf or math.dist(enemy.place(), place) <= reach)
        ]
        self._systems.perception.inform(told, about, place)

    @recorded
    def send(self, event: str, *, group: str | None = None) -> None:
        """Give one of the game's own events, by name, to every brain or to one group's."""
        self._systems.thinking.post_to_group(group, text(event, "event"))

    # Projectiles.

    @recorded
    def shoot(
        self,
        origin: PointLike | Body,
        velocity: PointLike,
        *,
        damage: float,
        by: Body | None = None,
        name: str | None = None,
        range: float | None = None,
        radius: float = 0.0,
        gravity: float = 0.0,
        blast_radius: float = 0.0,
        knockback: float = 0.0,
        friendly_fire: bool = False,
    ) -> int:
        """Fire a projectile of the game's own, and return its id.

        ``origin`` is a point, or a body, which fires from its chest and is ``by`` unless that is
        given. It passes through ``by`` and, unless ``friendly_fire``, through its team. It is spent
        after ``range``, 200 m unless given. ``gravity`` needs a level with heights. The other
        arguments are as an attack's keys, in the game's units.
        """
        core, space = self._core, self._core.space
        start = body_in_play(core, origin, "origin") if isinstance(origin, Body) else origin
        shooter = body_or_none(core, by, "by") or (start if isinstance(start, BodyState) else None)
        launch = checked_launch(space, start, velocity, range, radius, gravity)
        mind_the_floor(space, launch, shooter)
        harm = Harm(
            shooter,
            None if name is None else text(name, "name"),
            number(damage, "damage", least=0),
            space.length_in(blast_radius, "blast_radius"),
            space.length_in(knockback, "knockback"),
            team=None if friendly_fire or shooter is None else shooter.team,
        )
        return required(self._systems.projectiles).launch(launch, harm)

    @property
    def projectiles(self) -> Projectiles:
        """The projectiles in flight, as arrays to draw from."""
        return projectiles_of(required(self._systems.projectiles), self._core.frame)

    # Pools.

    @recorded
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
        profile, carrier = as_profile(profile), None
        if isinstance(home, Enemy):
            carrier = cast(EnemyState, body_in_play(self._core, home, "home"))
        tally = Tally(
            size=whole(size, "size", least=1),
            waiting=whole(size, "size"),
            burst=whole(burst, "burst", least=0),
            interval=number(interval, "interval", least=0, most=1e9),
            released_by=kinds_in(released_by, "released_by"),
            place=carrier.place() if carrier else self._core.space.place_in(home, "home"),
        )
        return cast(Pool, required(self._systems.pools).add(profile, tally, carrier).handle)

    @property
    def pools(self) -> list[Pool]:
        """The pools, in order of adding."""
        return self._handles(PoolState)

    @recorded
    def add_director(
        self,
        profiles: Sequence[Profile | str] | Profile | str | None = None,
        *,
        max_alive: int = 30,
        rate: float = 0.25,
        mob_size: _Span = (10, 30),
        mob_interval: _Span = (90, 180),
        behind: float = 0.75,
        distance: _Span | None = None,
        view_range: float | None = None,
        build_up: float = 15,
        peak: _Span = (3, 5),
        relax: _Span = (30, 45),
        peak_intensity: float = 0.9,
        pressure: _Span = (0.25, 4),
        waves: Sequence[int | Profile | str | Sequence[Profile | str]] | None = None,
        spawn_points: Sequence[Place] = (),
        route: RouteLike | None = None,
    ) -> Director:
        """Add a director, which spawns enemies out of sight until the player is hard pressed.

        Times are seconds. A pair is a least and a most, from which each value is drawn.

        Args:
            profiles: What it spawns, each as likely as the others. Waves may name their own.
            max_alive: The most of its enemies that live at once.
            rate: Enemies a second as a build-up starts. It grows by as much again every 20 s.
            mob_size: How many come together, on top of that.
            mob_interval: The time between mobs, which does not run during a lull.
            behind: The share of mobs that come from behind, and of other enemies from ahead.
            distance: How far from a target they appear: 12 to 30 m unless given.
            view_range: How far the player can see, as by fog or the screen's edge. Unset, no limit.
            build_up: The shortest build-up.
            peak: How long it presses on once ``intensity`` reaches ``peak_intensity``.
            relax: How long a rest lasts, or the pause between waves.
            peak_intensity: From 0 to 1.
            pressure: How far ``director.pressure`` may adapt to the player. One number fixes it.
            waves: Counts, profiles or lists of them. Each comes at ``rate`` once the last is dead.
            spawn_points: Places at which they appear in turn, in view or not.
            route: Each enemy's route. With one, it is not told where the target is.
        """
        pacing = Pacing.checked(
            self._core.space,
            profiles=profiles,
            max_alive=max_alive,
            rate=rate,
            mob_size=mob_size,
            mob_interval=mob_interval,
            behind=behind,
            distance=distance,
            view_range=view_range,
            build_up=build_up,
            peak=peak,
            relax=relax,
            peak_intensity=peak_intensity,
            pressure=pressure,
            waves=waves,
            spawn_points=spawn_points,
            route=route,
        )
        return cast(Director, required(self._systems.director).add(pacing).handle)

    @property
    def directors(self) -> list[Director]:
        """The directors, in order of adding."""
        return self._handles(DirectorState)

    # The level, and changes to it.

    @property
    def level(self) -> Level:
        """The level as it was made, without this world's doors and obstacles."""
        return self._core.level

    @recorded
    def add_door(
        self,
        outline: Outline,
        *,
        open: bool = False,
        height: float | None = None,
        opened_by: Iterable[Profile | str] | Profile | str = (),
        open_time: float = OPEN_TIME,
    ) -> Door:
        """Add a door, shut at first, which blocks movement, sight and sound until it is opened.

        Every ``outline`` is a list of corners, a marker, the two ends of a thin wall, or in 2D a
        rectangle as (x, y, width, height). In 3D its points lie on the floor and it rises by
        ``height``, 2.5 m unless given. The corners of an upright face or of a box will also do.

        Walkers whose profiles are named in ``opened_by`` route through it, and take ``open_time``
        seconds to open it. Others wait at it, if they have no other way.
        """
        door = DoorState(self._core.space, outline, height, open, opened_by, open_time)
        return cast(Door, self._add(door))

    @recorded
    @batched
    def add_obstacle(
        self,
        outline: Outline,
        *,
        blocks: Blocks = "all",
        height: float | None = None,
        walkable: bool = False,
    ) -> Obstacle:
        """Add something that can be moved and removed. It may block just sight, or movement.

        In 3D, the top of a ``walkable`` one is ground, which bodies step or jump on to.
        """
        obstacle = ObstacleState(self._core.space, outline, height, blocks, walkable)
        return cast(Obstacle, self._add(obstacle))

    @recorded
    def add_area(self, outline: Outline, name: str, *, height: float | None = None) -> Area:
        """Name some ground, for profiles' ``area_costs`` and ``banned_areas``."""
        why = (
            "price or ban 'jump', 'drop' and 'ladder' in the profile, or mark hazards in the level"
        )
        self._core.space.refuse_in_side_view("add_area", why)
        areas = self._systems.terrain.areas
        return cast(Area, self._add(AreaState(self._core.space, areas, outline, height, name)))

    @recorded
    def add_link(
        self,
        start: PointLike,
        end: PointLike,
        *,
        two_way: bool = True,
        kind: str = "jump",
        arc: bool | float = False,
        one_at_a_time: bool = False,
    ) -> Link:
        """Join two places that the floor does not. ``LinkStarted`` tells the game to animate.

        It is a straight line unless it has an ``arc``: True for one that clears the level, or its
        height above the higher end. With ``one_at_a_time``, others wait at its ends.
        """
        self._core.space.refuse_in_side_view(
            "add_link", "its jumps are found from each body's physics"
        )
        terrain = self._systems.terrain
        link = LinkState(
            self._core.space, terrain.areas, start, end, two_way, kind, arc, one_at_a_time
        )
        return cast(Link, terrain.add_link(link).handle)

    @recorded
    def add_platform(
        self, outline: Outline, *, to: PointLike | None = None, speed: float = 0.0
    ) -> Platform:
        """Add a floor that moves, such as a lift, to a 3D level or a side view.

        With ``to`` and ``speed`` its centre goes there and back by itself. Otherwise the game sets
        its ``position``, and enemies learn its track from its first trip.
        """
        owner = self._systems.side_view if self._core.frame.side else required(self._systems.jumps)
        return cast(Platform, owner.add_platform(outline, to, speed).handle)

    @property
    def platforms(self) -> list[Platform]:
        """The moving platforms, the level's own first."""
        return self._handles(PlatformState if self._core.frame.side else DeckState)

    @recorded
    def set_cells(self, cells: Iterable[Iterable[int]], *, solid: bool) -> None:
        """Build walls on cells of a grid or tile level, or dig them out. Each is (column, row)."""
        self._systems.terrain.set_cells(cells, bool(solid))

    @property
    def doors(self) -> list[Door]:
        """The doors, in order of making."""
        return self._handles(DoorState)

    @property
    def obstacles(self) -> list[Obstacle]:
        """The obstacles, in order of making."""
        return self._handles(ObstacleState)

    @property
    def areas(self) -> list[Area]:
        """The areas, in order of making."""
        return self._handles(AreaState)

    @property
    def links(self) -> list[Link]:
        """The links, in order of making."""
        return self._handles(LinkState)

    def line_of_sight(self, a: PointLike, b: PointLike) -> bool:
        """Whether no wall, cover, shut door or obstacle lies between two points."""
        ends = self._core.frame.point_in(a, "a"), self._core.frame.point_in(b, "b")
        return self._systems.terrain.collision.is_clear(*ends, OPAQUE)

    def path(self, start: PointLike, goal: PointLike, profile: Profile | str | None = None) -> Path:
        """The way that a body of this profile would take now, by doors, links and areas."""
        ends = self._core.frame.point_in(start, "start"), self._core.frame.point_in(goal, "goal")
        walker = Profile() if profile is None else as_profile(profile)
        return self._systems.movement.mover_for(walker).plan(walker, *ends)

    def would_block(
        self, outline: Outline, start: Place, goal: Place, profile: Profile | str | None = None
    ) -> bool:
        """Whether an obstacle there would leave a walker no way from ``start`` to ``goal``.

        It goes by the floor, links, jumps and any door that it can pass, and changes nothing.
        """
        space, terrain = self._core.space, self._systems.terrain
        space.refuse_in_side_view("would_block", "add the obstacle, ask for a path, and remove it")
        walker = Profile() if profile is None else as_profile(profile)
        ends = space.place_in(start, "start"), space.place_in(goal, "goal")
        return terrain.would_block(ObstacleState(space, outline, None, "all"), walker, *ends)

    def raycast(
        self, a: PointLike, b: PointLike, *, ignore: Iterable[Body] | Body = (), bodies: bool = True
    ) -> RayHit | None:
        """The first wall, shut door, obstacle or living body on the way from a to b, or None.

        A ray passes through cover, barriers, the bodies in ``ignore`` and any that it starts in.
        """
        ends = self._core.frame.point_in(a, "a"), self._core.frame.point_in(b, "b")
        ignored = self._bodies(ignore, "ignore")
        impact = self._systems.perception.sightlines.shoot(*ends, ignored, bodies)
        return None if impact is None else ray_hit_from(self._core, impact)

    def sphere_cast(
        self,
        a: PointLike,
        b: PointLike,
        radius: float,
        *,
        ignore: Iterable[Body] | Body = (),
        bodies: bool = True,
        barriers: bool = True,
    ) -> RayHit | None:
        """`raycast` for a sphere, or in 2D a circle, whose centre goes from a to b.

        The hit's ``point`` is where it touches, and its ``distance`` is how far the centre went.
        Barriers stop it too, unless ``barriers`` is false. A sphere that starts against a wall
        may move along it or away.
        """
        ends = self._core.frame.point_in(a, "a"), self._core.frame.point_in(b, "b")
        size, mask = self._core.space.length_in(radius, "radius"), IMPASSABLE if barriers else SOLID
        ignored, sightlines = (
            set(self._bodies(ignore, "ignore")),
            self._systems.perception.sightlines,
        )
        impact = sightlines.sweep(*ends, size, mask, ignored if bodies else None)
        return None if impact is None else ray_hit_from(self._core, impact)

    # Light and hiding. Light matters to profiles that set sight.dark_range or awareness.gradual.

    @property
    def ambient_light(self) -> float:
        """The light that is everywhere, from 0 to 1. It starts at 1: lower it for night."""
        return self._systems.perception.light.ambient

    @ambient_light.setter
    @recorded_setter
    def ambient_light(self, level: float) -> None:
        self._systems.perception.light.ambient = number(level, "ambient_light", least=0, most=1)

    @recorded
    def add_light(
        self,
        at: Place | Body,
        range: float,
        *,
        direction: PointLike | None = None,
        angle: float | None = None,
        intensity: float = 1.0,
        on: bool = True,
    ) -> Light:
        """Add a light, which fades to nothing at ``range``, and casts shadows.

        Args:
            at: A point or a marker. Or a target, whose torch it is and whom it gives away. Or an
                enemy, whose searchlight it is, and which points it where it looks.
            range: How far it reaches.
            direction: Makes it a spotlight.
            angle: The full width of its beam in degrees: 50 for a spotlight or a searchlight
                unless given, and otherwise 360.
            intensity: The light that it adds close by, where 1 is full light.
            on: Whether it starts switched on.
        """
        where = body_in_play(self._core, at, "at") if isinstance(at, Body) else at
        light = required(self._systems.lighting).add(where, range, direction, angle, intensity, on)
        return cast(Light, light.handle)

    @property
    def lights(self) -> list[Light]:
        """The lights, torches and searchlights included, in order of making."""
        return self._handles(LightState)

    def light_at(self, at: Place | Body) -> float:
        """How lit a point is, from 0 to 1. For a body: as enemies find it, its torch included."""
        lighting = required(self._systems.lighting)
        if isinstance(at, Body):
            return lighting.level_on(body_in(self._core, at, "at"))
        return float(lighting.levels(np.array([self._core.space.place_in(at)]))[0])

    def light_levels(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        """`light_at` for many points at once."""
        return required(self._systems.lighting).levels(self._core.frame.points_in(points, "points"))

    @recorded
    def add_hiding_place(
        self, outline: Outline, *, height: float | None = None, found_within: float | None = None
    ) -> HidingPlace:
        """Add a place that conceals a body from every enemy that did not see it go in.

        The body's centre must be inside the outline, and its crown no higher than ``height``, so
        that long grass can hide only those who crouch. A lit torch gives it away. So does an enemy
        coming to a gap of ``found_within``, if that is given.
        """
        why = "use an obstacle that blocks sight"
        self._core.space.refuse_in_side_view("add_hiding_place", why)
        place = HidingPlaceState(self._core.space, outline, height, found_within)
        return cast(HidingPlace, self._add(place))

    @property
    def hiding_places(self) -> list[HidingPlace]:
        """The hiding places, in order of making."""
        return self._handles(HidingPlaceState)

    @property
    def beliefs(self) -> list[Belief]:
        """A copy of each map that enemies are searching by."""
        return [belief_from(self._core, each) for each in self._systems.search.beliefs() or ()]

    # Saving.

    def save(self, path: AnyPath) -> None:
        """Write all state, the level included. A failure leaves any older file as it was."""
        self._core.schedule.need_between_steps("save")
        saving.wait_for_background_saves()
        write_bytes(path, saving.to_bytes(self._core))

    def save_in_background(self, path: AnyPath) -> Future[None]:
        """`save`, with only a quick copy in this call. A thread encodes and writes the same file.

        Returns a ``concurrent.futures.Future``, whose ``result()`` waits for that and raises any
        error. A failure also gives a ``LurkerWarning``.
        """
        self._core.schedule.need_between_steps("save_in_background")
        return saving.save_in_background(self._core, path)

    @staticmethod
    def load(path: AnyPath, *, brains: Mapping[str, Node] | None = None, threads: int = 1) -> World:
        """Open a save. Hand over the game's own ``brains`` by name; presets need nothing."""
        saving.wait_for_background_saves()
        return world_from_bytes(read_bytes(path, saving.LARGEST_FILE), str(path), brains, threads)

    def fingerprint(self) -> str:
        """A hash of all state but the events not yet handed over. Equal worlds go on alike."""
        self._core.schedule.need_between_steps("fingerprint")
        return saving.fingerprint(self._core)

    @recorded
    def _take_profiles(self, enemies: list[tuple[Enemy, Profile]], pools: list[Profile]) -> None:
        """The part of reloading that a recording can repeat without the files."""
        take_profiles(self._core, self._systems.pools, enemies, pools)

    def _bodies(self, given: Iterable[Body] | Body, name: str) -> list[BodyState]:
        several = given if isinstance(given, Iterable) else (given,)
        return [body_in(self._core, each, name) for each in several]

    def _make_handle(self, entity: Entity) -> EntityHandle:
        return HANDLES[type(entity)](self, entity)

    def _handles(self, kind: type[Entity]) -> list[Any]:
        return [each.handle for each in self._core.roster.of_type(kind)]

    def _add(self, fixture: FixtureState) -> Any:
        return self._systems.terrain.add(fixture).handle


def world_from_bytes(
    data: bytes, name: str, brains: Mapping[str, Node] | None = None, threads: int = 1
) -> World:
    """The world in a save's content. ``name`` is the file's, for errors."""
    BrainTable(brains)  # A bad argument is not the file's fault, so it is refused first.
    with saving.opened(data, name) as (meta, arrays):
        return world_from_data(meta, arrays, brains, threads)


def world_from_data(
    meta: Meta, arrays: Arrays, brains: Mapping[str, Node] | None, threads: int
) -> World:
    """The world in a save's named fields. Damaged data raises one of Python's own errors."""
    level, seed, rate = saving.level_in(meta, arrays), meta["seed"], meta["tick_rate"]
    world = World(level, seed=seed, brains=brains, tick_rate=rate, threads=threads)
    saving.restore(core_of(world), meta, arrays)
    return world
