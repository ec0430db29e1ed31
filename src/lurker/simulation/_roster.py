"""Who is in the world: slots, arrivals and removals."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Columns, Ints
from lurker.geometry._frame import Inner
from lurker.senses._tables import NOBODY
from lurker.simulation._body import GONE, Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import Despawned, Lost, Spawned
from lurker.simulation._kind import Kind
from lurker.simulation._pace import Pace
from lurker.simulation._profile import Profile
from lurker.simulation._target import Target
from lurker.simulation._thinking import NEVER

if TYPE_CHECKING:
    from lurker.simulation._world import World

MOST_BODIES = 2_000_000
_FIRST_CAPACITY = 16


class Roster:
    """Gives each body a slot, which is its row in every table, and takes it back afterwards.

    Attributes:
        agents: The crowd's table, by field.
        promised: Slots kept free for the members waiting in pools.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.bodies: list[Body | None] = []
        self.enemies: dict[int, Enemy] = {}
        self.targets: dict[int, Target] = {}
        self.agents = Columns(world._crowd.agents)
        self.capacity = 0
        self.promised = 0
        self.next_id = 1
        self._free: list[int] = []
        self._enemy_slots: Ints | None = None

    def reserve(self, slots: int) -> None:
        """Make sure that every table has this many rows."""
        if slots <= self.capacity:
            return
        if slots > MOST_BODIES:
            raise BadValueError(f"A world holds at most {MOST_BODIES:,} bodies, pools included.")
        world = self._world
        self.capacity = max(slots, self.capacity + self.capacity // 2, _FIRST_CAPACITY)
        world._crowd.reserve(self.capacity)
        world._thinker.reserve(self.capacity)
        agents = world._crowd.agents
        world._senses.reserve(agents, world._thinker.wake_at)
        self.agents = Columns(agents)

    def promise(self, count: int) -> None:
        """Set slots aside, so that using them later allocates nothing."""
        self.reserve(len(self.enemies) + len(self.targets) + self.promised + count)
        self.promised += count

    def take(self) -> tuple[int, int]:
        """A new id, and the lowest free slot."""
        self.reserve(len(self.enemies) + len(self.targets) + self.promised + 1)
        if not self._free:
            self._free.append(len(self.bodies))
            self.bodies.append(None)
        return self.new_id(), heapq.heappop(self._free)

    def new_id(self) -> int:
        """Bodies, pools and fixtures all draw their ids from one count."""
        self.next_id += 1
        return self.next_id - 1

    def find_free(self) -> None:
        """Work out which slots are free, after loading."""
        self._free = [slot for slot, body in enumerate(self.bodies) if body is None]

    def body_at(self, slot: int) -> Body | None:
        """The body in a slot. NOBODY gives None."""
        return None if slot == NOBODY else self.bodies[slot]

    def enemies_at(self, slots: Iterable[int]) -> list[Enemy]:
        """The enemies in these slots."""
        return [body for slot in slots if isinstance(body := self.bodies[slot], Enemy)]

    def enemy_slots(self) -> Ints:
        """The enemies' slots, in order of spawning."""
        if self._enemy_slots is None:
            self._enemy_slots = np.array([each._slot for each in self.enemies.values()], np.int32)
        return self._enemy_slots

    def spawn(
        self, profile: Profile, kind: Kind, place: Inner, facing: tuple[float, float]
    ) -> Enemy:
        """Bring a new enemy into play, with no brain yet. ``place`` is on its mesh."""
        world = self._world
        enemy = Enemy(world, *self.take())
        enemy._health = profile.body.max_health
        enemy._home = position = world._frame.point_out(*place)
        self.seat_enemy(enemy, profile, kind, place, facing)
        world._stealth.issue_searchlight(enemy)
        world._events.append(Spawned(time=world._clock.now, enemy=enemy, position=position))
        return enemy

    def seat_enemy(
        self, enemy: Enemy, profile: Profile, kind: Kind, place: Inner, facing: tuple[float, float]
    ) -> None:
        """Enter an enemy, new or loaded, in every table."""
        world, slot = self._world, enemy._slot
        self.bodies[slot] = self.enemies[enemy._id] = enemy
        self._enemy_slots = None
        world._crowd.add(slot, place, facing, kind.gait, kind.ground)
        self._dress(enemy, profile, kind)
        if enemy._alive:
            world._senses.wake(slot, enemy._id % 2**30)
            world._senses.show(slot)
        else:
            world._crowd.set_blocking(slot, False)

    def seat_target(self, target: Target, place: Inner) -> None:
        """Enter a target, new or loaded, in every table."""
        world, slot = self._world, target._slot
        self.bodies[slot] = self.targets[target._id] = target
        target._pace = Pace(place)
        world._crowd.add_target(slot, place, target._radius, target._height)
        world._senses.presences["team"][slot] = world._kinds.team(target._team)
        world._senses.presences["standing"][slot] = target._standing
        if target._alive:
            world._senses.show(slot)
        else:
            world._crowd.set_blocking(slot, False)

    def refit(self, enemy: Enemy, profile: Profile) -> None:
        """Give a living enemy another profile."""
        world = self._world
        kind, place = self.check_fit(enemy, profile)
        moved, old_team = kind.ground is not enemy._kind.ground, enemy._team
        old_hunts = enemy._kind.hunts
        enemy._health *= profile.body.max_health / enemy._profile.body.max_health
        world._crowd.configure(enemy._slot, kind.gait, kind.ground)
        self._keep_pace(enemy, profile)
        if moved:
            world._crowd.warp(enemy._slot, place)
        self._dress(enemy, profile, kind)
        world._stealth.issue_searchlight(enemy)
        if old_team != profile.team:
            self._erase_from_minds(enemy)
            world._senses.show(enemy._slot)
        if old_hunts != kind.hunts:
            self._make_peace(enemy)
            world._stealth.make_peace(enemy)
        if not enemy._own_brain and profile.brain != enemy._brain_name:
            world._thinker.give_brain(enemy, profile.brain)
        elif not (enemy._commanded or world._thinker.current is enemy):
            world._thinker.wake(enemy)

    def check_fit(self, enemy: Enemy, profile: Profile) -> tuple[Kind, Inner]:
        """The kind and the place that an enemy would have with another profile, or an error."""
        world = self._world
        if not enemy._own_brain:
            world._brains.check(profile)
        kind = world._kinds.of(profile)
        return kind, world._terrain.snap(kind.ground, enemy._place(), f"The position of {enemy!r}")

    def revive(self, target: Target) -> None:
        """Let a dead target be hunted again."""
        target._alive = True
        self._world._crowd.set_blocking(target._slot, True)
        self._world._senses.show(target._slot)

    def strike_down(self, body: Body) -> None:
        """Have a body stop sensing, thinking and blocking, and be hunted no more."""
        world = self._world
        if isinstance(body, Enemy):
            world._thinker.halt(body, for_good=True)
            if not body._alive:  # A halt hook got there first.
                return
            body._stand()
            body._swing, body._mail, body._commanded = None, (), False
            world._senses.numb(body._slot)
            world._manager.radios.pop(body, None)
            world._thinker.wake_at[body._slot] = NEVER
        body._alive = False
        if isinstance(body, Enemy):
            world._stealth.numb(body)
        world._crowd.set_blocking(body._slot, False)
        self._erase_from_minds(body)

    def remove(self, body: Body) -> None:
        """Take a body out of the world."""
        world = self._world
        if body._alive:
            self.strike_down(body)
        if (slot := body._slot) == GONE:
            return
        world._stealth.take_away(body)
        if body._followed:
            for enemy in [each for each in self.enemies.values() if each._leader is body]:
                enemy._stand()
                enemy._commanded = False
                world._thinker.wake(enemy)
        if isinstance(body, Enemy):
            world._events.append(Despawned(time=world.time, enemy=body, position=body.position))
            del self.enemies[body._id]
            self._enemy_slots = None
            world._manager.take_back(body)
        else:
            del self.targets[body._id]
        body._parting, body._slot = body._place(), GONE
        world._crowd.remove(slot)
        world._senses.clear(slot)
        self.bodies[slot] = None
        heapq.heappush(self._free, slot)

    def _keep_pace(self, enemy: Enemy, profile: Profile) -> None:
        """An order under way at one of the old profile's speeds goes on at the new one's."""
        if enemy._order:
            old, new = enemy._profile.movement, profile.movement
            walk, run = {old.walk_speed: new.walk_speed}, {old.run_speed: new.run_speed}
            speeds = run | walk if enemy._order == "go_to" else walk | run
            self._world._crowd.change_speed(enemy._slot, speeds)

    def _dress(self, enemy: Enemy, profile: Profile, kind: Kind) -> None:
        enemy._wear(profile, kind)
        self._world._senses.equip(enemy._slot, kind.acuity, kind.team)
        self._world._manager.tune_in(enemy)
        self._world._stealth.dress(enemy)

    def _erase_from_minds(self, body: Body) -> None:
        for enemy in self.enemies_at(self._world._senses.hide(body._slot, self._world._clock.tick)):
            self._lost(enemy, body)
        self._world._stealth.erase(body)

    def _make_peace(self, enemy: Enemy) -> None:
        """Drop what an enemy knows of those that it no longer hunts."""
        world, slots = self._world, np.array([enemy._slot], np.int32)
        traces = world._senses.scene.traces[enemy._slot]
        for who in traces["who"][traces["source"] > 0].tolist():
            other = self.body_at(who)
            at_peace = other and not world._kinds.hunts(enemy._kind, other._team)
            if other and at_peace and world._senses.forget(slots, who, world._clock.tick):
                self._lost(enemy, other)

    def _lost(self, enemy: Enemy, body: Body) -> None:
        world = self._world
        world._emit(Lost(time=world.time, enemy=enemy, target=body, position=body.position), enemy)
