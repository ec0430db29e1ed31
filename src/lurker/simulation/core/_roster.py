"""Who and what is in a world: ids, slots, and the order of hooks in a body's life."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Ints, prepare
from lurker.geometry._frame import Inner, Point
from lurker.senses._tables import NOBODY
from lurker.simulation.core._archetype import Archetype, Teams
from lurker.simulation.core._entities import GONE, BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._events import Alarms, EventQueue
from lurker.simulation.core._space import Space
from lurker.simulation.core._system import System
from lurker.simulation.profiles._profile import Profile

MOST_BODIES = 2_000_000
_FIRST_CAPACITY = 16
_MOST_IDLE = 32  # archetypes

E = TypeVar("E", bound=Entity)


class Roster:
    """Gives each body a slot, which is its row in every table, and takes it back afterwards.

    Attributes:
        bodies: The body in each slot.
        others: The entities in play that are not bodies, by id.
        promised: Slots kept free for the members waiting in pools.
        prepared: The profiles that the game has asked to keep ready.
        preparing: The archetype that the systems are preparing now, if any.
        loading: A save is being read, so what seems unused may yet be wanted.
    """

    def __init__(
        self,
        space: Space,
        events: EventQueue,
        systems: Sequence[System],
        seed: int,
        make_handle: Callable[[Entity], Any],
    ) -> None:
        self._space = space
        self._events = events
        self._state_changed = events.maker("StateChanged")
        self._systems = systems
        self._seed = seed
        self._make_handle = make_handle
        self.alarms = Alarms()
        self.teams = Teams(self._teams_in_use)
        self.bodies: list[BodyState | None] = []
        self.enemies: dict[int, EnemyState] = {}
        self.targets: dict[int, TargetState] = {}
        self.others: dict[int, Entity] = {}
        self.capacity = 0
        self.promised = 0
        self.next_id = 1
        self._archetypes: dict[Profile, Archetype] = {}
        self.prepared: dict[Profile, None] = {}
        self.preparing: Archetype | None = None
        self.loading = False
        self._idle: dict[Archetype, None] = {}
        self._free: list[int] = []
        self._enemy_slots: Ints | None = None

    def find(self, id: int) -> Entity | None:
        """The entity in play that has an id."""
        return self.body(id) or self.others.get(id)

    def body(self, id: int) -> BodyState | None:
        """The body in play that has an id."""
        return self.enemies.get(id) or self.targets.get(id)

    def body_at(self, slot: int) -> BodyState | None:
        """The body in a slot. NOBODY gives None."""
        return None if slot == NOBODY else self.bodies[slot]

    def enemies_at(self, slots: Iterable[int]) -> list[EnemyState]:
        """The enemies in these slots."""
        return [body for slot in slots if isinstance(body := self.bodies[slot], EnemyState)]

    def enemy_slots(self) -> Ints:
        """The enemies' slots, in order of spawning."""
        if self._enemy_slots is None:
            self._enemy_slots = np.array([each.slot for each in self.enemies.values()], np.int32)
        return self._enemy_slots

    def of_type(self, kind: type[E]) -> list[E]:
        """The entities of one class that are not bodies, in order of making."""
        return [each for each in self.others.values() if isinstance(each, kind)]

    def archetype(self, profile: Profile) -> Archetype:
        """A profile's archetype. The first call compiles and bakes what it needs."""
        archetype = self._archetypes.get(profile)
        if archetype is None:
            archetype = Archetype(profile, self.teams)
            prepare(*(each for system in self._systems for each in system.kernels_for(profile)))
            outer, self.preparing = self.preparing, archetype
            try:
                for system in self._systems:
                    system.prepare(archetype)
            except BaseException:
                self._drop(archetype)
                raise
            finally:
                self.preparing = outer
            self._archetypes[profile], self._idle[archetype] = archetype, None
        return archetype

    def hold(self, archetype: Archetype) -> None:
        """Note one more user of an archetype, so that it and its meshes are kept."""
        archetype.users += 1
        self._idle.pop(archetype, None)

    def release(self, archetype: Archetype) -> None:
        """The reverse of `hold`."""
        archetype.users -= 1
        if not archetype.users:
            self._idle[archetype] = None
            if len(self._idle) > _MOST_IDLE:
                self.drop_idle_archetypes()
            for system in self._systems:
                system.on_archetype_idle(archetype)

    def keep_prepared(self, profile: Profile) -> None:
        """Hold a profile's archetype for good."""
        if profile not in self.prepared:
            self.hold(self.archetype(profile))
            self.prepared[profile] = None

    def idle_archetypes(self) -> Collection[Archetype]:
        """Those that nothing uses. They are kept only to save working them out again."""
        return self._idle

    def drop_idle_archetypes(self) -> None:
        """Forget them."""
        idle, self._idle = self._idle, {}
        for archetype in idle:
            del self._archetypes[archetype.profile]
            self._drop(archetype)

    def reserve(self, slots: int) -> None:
        """Make sure that every table has this many rows."""
        if slots <= self.capacity:
            return
        if slots > MOST_BODIES:
            raise BadValueError(f"A world holds at most {MOST_BODIES:,} bodies, pools included.")
        self.capacity = max(slots, self.capacity + self.capacity // 2, _FIRST_CAPACITY)
        self.alarms.reserve(self.capacity)
        for system in self._systems:
            system.reserve(self.capacity)

    def promise(self, count: int) -> None:
        """Set slots aside, so that using them later allocates nothing."""
        self.reserve(len(self.enemies) + len(self.targets) + self.promised + count)
        self.promised += count

    def find_free(self) -> None:
        """Work out which slots are free, after loading."""
        self._free = [slot for slot, body in enumerate(self.bodies) if body is None]

    def bind(self, entity: E) -> E:
        """Give an entity its handle."""
        entity.handle = self._make_handle(entity)
        return entity

    def enter(self, entity: E, id: int | None = None) -> E:
        """Bring into play something that is not a body, with a new id or a loaded one."""
        entity.id, entity.in_play = self._new_id() if id is None else id, True
        self.others[entity.id] = self.bind(entity)
        return entity

    def leave(self, entity: Entity) -> None:
        """The reverse of `enter`."""
        del self.others[entity.id]
        entity.in_play = False

    def add_target(
        self, at: Point, team: str, radius: float, height: float, health: float | None
    ) -> TargetState:
        """Bring a new target into play. It keeps ``at``, which is in the game's units, as given."""
        place = self._space.frame.point_in(at, "at")
        self.teams.number(team)
        target = self.bind(TargetState(self._space, *self._take()))
        target.team, target.given, target.radius = team, at, radius
        target.height = target.given_height = target.standing = height
        target.health = target.max_health = health
        self.seat(target, place)
        return target

    def spawn(self, profile: Profile, place: Inner, facing: tuple[float, float]) -> EnemyState:
        """Bring a new enemy into play, with no brain yet. ``place`` is where it can stand."""
        archetype = self.archetype(profile)
        enemy = self.bind(EnemyState(self._space, *self._take(), self._seed))
        enemy.take_profile(profile, archetype)
        enemy.health = profile.body.max_health
        enemy.home = self._space.frame.point_out(*place)
        self.seat(enemy, place, facing)
        for system in self._systems:
            system.on_spawn(enemy)
        self._events.emit("Spawned", None, enemy=enemy.handle, position=enemy.home)
        return enemy

    def seat(self, body: BodyState, place: Inner, facing: tuple[float, float] = (1.0, 0.0)) -> None:
        """Enter a body, new or loaded, in every table."""
        slot, poses = body.slot, self._space.poses
        self.bodies[slot] = body
        poses.x[slot], poses.y[slot], poses.z[slot] = place
        poses.face_x[slot], poses.face_y[slot] = facing
        if isinstance(body, TargetState):
            self.targets[body.id] = body
        elif isinstance(body, EnemyState):
            self.enemies[body.id], self._enemy_slots = body, None
            self.hold(body.archetype)
        for system in self._systems:
            system.on_add(body)
        if isinstance(body, EnemyState):
            for system in self._systems:
                system.on_configure(body, None)

    def check_profile(self, enemy: EnemyState, profile: Profile) -> Archetype:
        """The archetype that an enemy would have with another profile, or an error."""
        archetype = self.archetype(profile)
        for system in self._systems:
            system.check_profile(enemy, profile)
        return archetype

    def change_profile(self, enemy: EnemyState, profile: Profile) -> None:
        """Give a living enemy another profile. It keeps its share of its health."""
        old, new = enemy.archetype, self.check_profile(enemy, profile)
        enemy.health *= profile.body.max_health / old.profile.body.max_health
        enemy.take_profile(profile, new)
        self.hold(new)
        for system in self._systems:
            system.on_configure(enemy, old)
        self.release(old)
        for system in self._systems if old.profile.team != profile.team else ():
            system.on_team_changed(enemy)
        for system in self._systems if old.hunted != new.hunted else ():
            system.on_hostility_changed(enemy)
        for system in self._systems:
            system.on_profile_changed(enemy)

    def change_state(self, enemy: EnemyState, state: str) -> None:
        """Change the state that an enemy shows."""
        old, enemy.state = enemy.state, state
        event = self._state_changed(self._space.clock.now, enemy.handle, old, state)
        self._events.waiting.append(event)

    def revive(self, target: TargetState) -> None:
        """Let a dead target be hunted again."""
        target.alive = True
        for system in self._systems:
            system.on_revive(target)

    def end_life(self, body: BodyState) -> None:
        """Have a body stop sensing, thinking and blocking, and be hunted no more."""
        if isinstance(body, EnemyState):
            for system in self._systems:
                system.before_death(body)
            if not body.alive:  # A halt hook got there first.
                return
            body.commanded = False
        body.alive = False
        for system in self._systems:
            system.on_death(body)

    def remove(self, body: BodyState) -> None:
        """Take a body out of the world."""
        if body.alive:
            self.end_life(body)
        if (slot := body.slot) == GONE:
            return
        if isinstance(body, EnemyState):
            self._events.emit("Despawned", None, enemy=body.handle, position=body.position())
        body.parting = body.place()
        for system in reversed(self._systems):
            system.on_remove(body)
        if self.targets.pop(body.id, None) is None:
            del self.enemies[body.id]
            self._enemy_slots = None
        body.slot, body.in_play, self.bodies[slot] = GONE, False, None
        heapq.heappush(self._free, slot)
        if isinstance(body, EnemyState):
            self.release(body.archetype)

    def _drop(self, archetype: Archetype) -> None:
        for system in self._systems:
            system.on_archetype_dropped(archetype)

    def _teams_in_use(self) -> set[str]:
        self.drop_idle_archetypes()
        named = {team for each in self._archetypes.values() for team in each.teams_named}
        return named | {target.team for target in self.targets.values()}

    def _take(self) -> tuple[int, int]:
        """A new id, and the lowest free slot."""
        self.reserve(len(self.enemies) + len(self.targets) + self.promised + 1)
        if not self._free:
            self._free.append(len(self.bodies))
            self.bodies.append(None)
        return self._new_id(), heapq.heappop(self._free)

    def _new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1
