"""Crossing links along arcs, and taking turns at them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from lurker._jit import unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation.crowd import Signal
from lurker.navigation.jumps._arcs import NO_ARC, choose_arc
from lurker.navigation.jumps._leap import KINDS, Leap
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.systems.jumps._aloft import Aloft, between, minus
from lurker.simulation.systems.jumps._turns import ELBOW_ROOM, Turns
from lurker.simulation.systems.terrain._fixtures import LinkState

_RETRY = 0.05  # seconds between a waiting body's tries at a link
_IN_THE_QUEUE = 2.5  # metres from a take-off
_ASIDE = 2.5  # metres that a body will add to its way, to take a jump that is free
_PATIENCE = 1.5  # seconds that a body gives way for, since a stream may never end
_LANDING_CLEARS = 0.3  # seconds in which one that has landed gets out of the next one's way
_EASY_RISE, _HIGH_RISE = 0.2, 0.75  # of a link's length, above its higher end
_LEAST_RISE = 0.15  # metres


@dataclass(slots=True)
class Crossing:
    """A step from ``origin`` to ``start``, a level run of ``lead``, and a parabola to ``end``.

    Attributes:
        apex: Its height above the start.
        speed: Of the step and the run.
        key: That of the link on the body's mesh.
    """

    origin: Inner
    start: Inner
    end: Inner
    apex: float
    lead: float
    speed: float
    gravity: float
    key: int
    elapsed: float = 0.0

    @property
    def take_off(self) -> float:
        """The time at which the feet leave the ground."""
        return (math.dist(self.origin, self.start) + self.lead) / self.speed

    @property
    def rising(self) -> float:
        """The seconds from the take-off to the apex."""
        return math.sqrt(2.0 * self.apex / self.gravity)

    @property
    def flight(self) -> float:
        """The seconds in the air."""
        fall = max(self.start[2] + self.apex - self.end[2], 0.0)
        return max(self.rising + math.sqrt(2.0 * fall / self.gravity), 1e-6)

    @property
    def left(self) -> float:
        """The seconds until it lands."""
        return self.take_off + self.flight - self.elapsed

    def at(self, time: float) -> Inner:
        """Where the feet are at a time."""
        step, run = math.dist(self.origin, self.start), time * self.speed
        if run < step:
            return between(self.origin, self.start, run / step)
        length = max(math.dist(self.start[:2], self.end[:2]), 1e-9)
        aloft = max(time - self.take_off, 0.0)
        way = min(run - step, self.lead) + (length - self.lead) * aloft / self.flight
        x, y, _ = between(self.start, self.end, way / length)
        return x, y, self.start[2] + self.gravity * aloft * (self.rising - 0.5 * aloft)


class Crossings:
    """Takes over from the crowd when a walker starts on a link that is not a plain one."""

    def __init__(self, aloft: Aloft) -> None:
        self._aloft, self._core, self._rows = aloft, aloft.core, aloft.rows
        self._users: dict[LinkState, EnemyState] = {}
        self.turns = Turns(aloft.core.clock)

    def wait(self, enemy: EnemyState) -> None:
        """Have an enemy that has come to a link try it again shortly."""
        self._rows.wait(enemy.slot, self._core.clock.ticks(_RETRY))

    def start_found(self, enemy: EnemyState, mesh: DynamicMesh, key: int) -> None:
        """Take a jump or a drop that was found for an enemy, when it is its turn."""
        assert mesh.jumps is not None
        ax, ay, az, bx, by, bz, apex, lead, kind, *_ = mesh.jumps.row(key)
        crossing = self._crossing(enemy, (ax, ay, az), (bx, by, bz), (apex, lead), key)
        if self._is_a_trap(enemy, mesh, crossing):
            self._rows.stop_short(enemy.slot)
            return
        waited = self.turns.note_try(enemy, crossing.start, crossing.end)
        if self._would_follow_closely(enemy, crossing) or (
            waited < _PATIENCE and self._must_give_way(enemy, crossing)
        ):
            self.wait(enemy)
            # The longer the wait, the longer the way round that is worth it.
            self._spread_out([enemy.slot], mesh, key, _ASIDE + waited * crossing.speed)
        else:
            self.turns.leave(enemy)
            link = self._aloft.passing_link(crossing.start, crossing.end, KINDS[kind])
            self._set_off(enemy, link, crossing)
            queue = self._rows.queue_for(enemy.slot, mesh.jumps.link_row(key), _IN_THE_QUEUE)
            self._spread_out(queue, mesh, key, _ASIDE)

    def start_own(self, enemy: EnemyState, mesh: DynamicMesh, link: LinkState) -> None:
        """Take one of the game's links, when it is free."""
        if link.one_at_a_time and self._is_taken(link):
            self.wait(enemy)
            return
        self.note_user(enemy, link)
        if link.arc is False:
            self._aloft.movement.signal(enemy, Signal.LINK_STARTED, link.id)
            return
        start, (end, _) = enemy.place(), self._aloft.movement.crowd.crossing(enemy.slot)
        arc = self._arc_of(link, mesh.size, start, end)
        self._set_off(enemy, link, self._crossing(enemy, start, end, arc, link.id))

    def note_user(self, enemy: EnemyState, link: LinkState) -> None:
        """Note who is on a link that holds one body."""
        if link.one_at_a_time:
            self._users = {each: by for each, by in self._users.items() if self._is_taken(each)}
            self._users[link] = enemy

    def advance(self, enemy: EnemyState, crossing: Crossing) -> None:
        """Move an enemy on by a tick."""
        aloft, was = self._aloft, crossing.at(crossing.elapsed)
        crossing.elapsed += aloft.seconds
        lands = crossing.left <= 1e-9
        here = crossing.end if lands else crossing.at(crossing.elapsed)
        if self._core.flat:
            was, here = (was[0], was[1], 0.0), (here[0], here[1], 0.0)
        velocity = minus(here, was, self._core.clock.rate)
        self._rows.move(enemy.slot, here, velocity, minus(crossing.end, crossing.start))
        if lands:
            del aloft.states[enemy]
            self._rows.land(enemy.slot, minus(crossing.end, crossing.start, 1 / crossing.flight))
            aloft.finish_link(enemy)
            aloft.tell_landed(enemy, crossing.start[2] + crossing.apex)

    def _crossing(
        self, enemy: EnemyState, start: Inner, end: Inner, arc: tuple[float, float], key: int
    ) -> Crossing:
        speed, gravity = self._aloft.stride(enemy), enemy.profile.movement.gravity
        return Crossing(enemy.place(), start, end, *arc, speed, gravity, key)

    def _set_off(self, enemy: EnemyState, link: LinkState, crossing: Crossing) -> None:
        clock = self._core.clock
        self._aloft.begin(enemy, crossing)
        self._aloft.start_link(
            enemy,
            link,
            crossing.end,
            duration=max(clock.ticks(crossing.left), 1) / clock.rate,
            height=crossing.apex * self._core.frame.units_per_metre,
            take_off=crossing.take_off,
            apex_time=crossing.take_off + crossing.rising,
        )

    def _spread_out(self, slots: list[int], mesh: DynamicMesh, key: int, extra: float) -> None:
        """Send bodies that want a busy jump to a free one beside it, if there is one."""
        if not (slots and mesh.jumps):
            return
        busy = [
            state.key
            for other, state in self._aloft.states.items()
            if isinstance(state, Crossing)
            and self._aloft.mesh_of(other) is mesh
            and mesh.jumps.has(state.key, state.start)
        ]
        for slot in slots:
            self._rows.avoid_links(slot, mesh, [*map(mesh.jumps.link_row, (key, *busy))], extra)

    def _arc_of(self, link: LinkState, size: BodySize, a: Inner, b: Inner) -> tuple[float, float]:
        """The apex and the lead. With none that is clear, the game's link is still taken."""
        floor, length = max(b[2] - a[2], 0.0), math.dist(a[:2], b[:2])
        if link.arc is not True:
            return floor + link.arc / self._core.frame.units_per_metre, 0.0
        if not self._core.flat:
            able = Leap(floor + max(_HIGH_RISE * length, size.height), length, math.inf)
            body, solids = BodySize(*map(float, size)), self._aloft.solids()
            apex, lead = unchecked(choose_arc)(solids, body, able, Vec3(*a), Vec3(*b))
            if apex != NO_ARC:
                return apex, lead
        return floor + max(_EASY_RISE * length, _LEAST_RISE), 0.0

    def _is_taken(self, link: LinkState) -> bool:
        user = self._users.get(link)
        return user is not None and user.in_play and self._aloft.movement.travels[user].link is link

    def _is_a_trap(self, enemy: EnemyState, mesh: DynamicMesh, crossing: Crossing) -> bool:
        """Whether it would drop with no way back, only to be nearer to a goal that is not there."""
        order, start, end = self._rows.goal(enemy.slot), crossing.start, crossing.end
        if not (order and self._rows.falls_short(enemy.slot)):
            return False
        if math.dist(order[0], end) < math.dist(order[0], start) and (
            order[0][2] - end[2] < min(enemy.height, (start[2] - end[2]) / 2)
        ):
            return False
        return not mesh.reachable(end, start, self._aloft.movement.walking.legs(enemy.archetype)[2])

    def _would_follow_closely(self, enemy: EnemyState, mine: Crossing) -> bool:
        """Whether another has just left its take-off, or will land with it."""
        return any(
            math.dist(other.place(), mine.start) < room
            or (
                math.dist(theirs.end, mine.end) < room and mine.left - theirs.left < _LANDING_CLEARS
            )
            for other, theirs, room in self._others(enemy)
        )

    def _must_give_way(self, enemy: EnemyState, mine: Crossing) -> bool:
        """Whether one comes the other way, or has waited longer, or is jammed on its landing."""
        return (
            any(math.dist(it.end, mine.start) < room for _, it, room in self._others(enemy))
            or self.turns.must_yield(enemy)
            or self._rows.is_jammed_at(mine.end, 2 * enemy.radius)
        )

    def _others(self, enemy: EnemyState) -> Iterator[tuple[EnemyState, Crossing, float]]:
        """Those who are crossing, each with the room that it and an enemy need."""
        for other, state in self._aloft.states.items():
            if isinstance(state, Crossing):
                yield other, state, enemy.radius + other.radius + ELBOW_ROOM
