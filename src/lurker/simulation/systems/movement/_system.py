"""The movement system: who moves by which mover, and how each order stands."""

from __future__ import annotations

import enum
import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np

from lurker._jit import Floats2, Ints
from lurker.geometry._frame import Inner
from lurker.navigation._mesh import NONE
from lurker.navigation.crowd import Crowd, Signal, Status
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Parts, TargetState, entity_of
from lurker.simulation.core._stored import Meta, Reader, Writer, under, within
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._walking import Walking
from lurker.simulation.systems.terrain._fixtures import LinkState
from lurker.simulation.systems.terrain._system import TerrainSystem

PATH_STEP = 1 / 32
"""What 1 stands for, in metres, in a snapshot's path."""
_MOST_CORNERS = 32
_WITH_GOALS = ("go_to", "follow", "pursue")


class MoveStatus(enum.StrEnum):
    """How an enemy's present order stands."""

    NONE = "none"
    MOVING = "moving"
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"
    """There is no way, and it has gone as near as it can."""
    BLOCKED = "blocked"
    """There is a way, but others have kept it from making progress."""


_STATUSES = [MoveStatus[status.name] for status in Status]


class Travel:
    """One enemy's mover and standing order.

    Attributes:
        order: ``"go_to"``, ``"follow"``, ``"pursue"``, ``"dash"``, or empty.
        leader: Whom it follows.
        link: The link that it is on.
    """

    __slots__ = ("leader", "link", "mover", "order")

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self.order = ""
        self.leader: BodyState | None = None
        self.link: LinkState | None = None


class MovementSystem(System):
    """Owns the pose table, and hands each enemy to its way of moving.

    Attributes:
        movers: Another system appends its own. The last that suits a profile moves its enemies.
        on_order_replaced: Called with an enemy and its old order, whenever it drops one.
    """

    events = ("Arrived", "LinkStarted", "LinkFinished")

    def __init__(self, core: Core, terrain: TerrainSystem, threads: int) -> None:
        self._core = core
        self._terrain = terrain
        self.crowd = Crowd(1 / core.clock.rate, threads)
        self.walking = Walking(self.crowd, core, terrain)
        self.movers: list[Mover] = [self.walking]
        self.travels = Parts[Travel]()
        self.on_order_replaced: list[Callable[[EnemyState, str], None]] = []
        self._factors: dict[BodyState, tuple[float, float]] = {}  # with the order's own speed
        self._followed: set[BodyState] = set()
        core.space.adopt(self.crowd.agents)
        core.space.between_ticks = self.crowd.shown

    def mover_for(self, profile: Profile) -> Mover:
        """How enemies of a profile move as a rule."""
        return next(each for each in reversed(self.movers) if each.suits(profile))

    def mover_of(self, enemy: EnemyState) -> Mover:
        """How an enemy moves now."""
        travel = self.travels.get(enemy)
        return travel.mover if travel else self.mover_for(enemy.profile)

    def hand_over(self, enemy: EnemyState, mover: Mover, old: Archetype | None = None) -> None:
        """Have another mover take an enemy on, as for the length of a fall. It keeps its order."""
        travel = self.travels[enemy]
        if travel.mover is not mover:
            travel.mover.leave(enemy)
        travel.mover = mover
        mover.enter(enemy, old)
        self._end_cut_crossing(enemy)

    def warp(self, enemy: EnemyState, place: Inner) -> None:
        """Put an enemy at once at a place that its mover's ``snap`` gave."""
        self.mover_of(enemy).warp(enemy, place)
        self._end_cut_crossing(enemy)

    def begin_order(self, enemy: EnemyState, order: str, leader: BodyState | None = None) -> Mover:
        """Note that an enemy has another order, and return the mover to give it to."""
        travel = self.travels[enemy]
        if travel.order:
            for listener in self.on_order_replaced:
                listener(enemy, travel.order)
        travel.order, travel.leader = order, leader
        if leader is not None:
            self._followed.add(leader)
        return travel.mover

    def flies(self, enemy: EnemyState) -> bool:
        """Whether it moves freely in height."""
        return enemy.profile.movement.flies and not self._core.flat

    def speed_factor(self, enemy: EnemyState) -> float:
        """What the speeds of its orders are multiplied by."""
        return self._factors[enemy][0] if enemy in self._factors else 1.0

    def set_speed_factor(self, enemy: EnemyState, factor: float) -> None:
        """Slow or hasten an enemy, in its present order too."""
        speeds = self.crowd.bodies.walkers["speed"]
        _, speed = self._factors.pop(enemy, (1.0, speeds.item(enemy.slot)))
        speeds[enemy.slot] = speed * factor
        if factor != 1.0:
            self._factors[enemy] = (factor, speed)

    def paced(self, enemy: EnemyState, speed: float) -> float:
        """The speed at which to carry out an order that is being given."""
        if enemy not in self._factors:
            return speed
        self._factors[enemy] = (self._factors[enemy][0], speed)
        return speed * self._factors[enemy][0]

    def stand(self, enemy: EnemyState) -> None:
        """Drop an enemy's order."""
        self.begin_order(enemy, "").stop(enemy.slot)

    def turn_to(self, enemy: EnemyState, place: Inner) -> None:
        """Have an enemy turn towards a place whenever it is not walking."""
        x, y, _ = enemy.place()
        if (apart := math.hypot(place[0] - x, place[1] - y)) > 1e-9:
            self.crowd.face(enemy.slot, (place[0] - x) / apart, (place[1] - y) / apart)

    def set_heading(self, enemy: EnemyState, x: float, y: float) -> None:
        """Turn an enemy at once."""
        poses = self._core.space.poses
        poses.face_x[enemy.slot], poses.face_y[enemy.slot] = x, y
        self.crowd.face(enemy.slot, x, y)

    def status(self, enemy: EnemyState) -> MoveStatus:
        """How its order stands."""
        if not enemy.alive:
            return MoveStatus.NONE
        status: int = self._core.space.poses.status[enemy.slot]
        return _STATUSES[status]

    def goal(self, enemy: EnemyState) -> Inner | None:
        """The goal of its order, if it has one."""
        if not (enemy.in_play and self.travels[enemy].order in _WITH_GOALS):
            return None
        poses = self._core.space.poses
        return enemy.vector(poses.goal_x, poses.goal_y, poses.goal_z)

    def way(self, enemy: EnemyState) -> list[Inner]:
        """Where it stands and the corners ahead, or nothing if it has no order."""
        return [enemy.place(), *self.mover_of(enemy).corners(enemy)] if self.goal(enemy) else []

    def remaining(self, enemy: EnemyState) -> float:
        """The length of its `way`."""
        return math.fsum(itertools.starmap(math.dist, itertools.pairwise(self.way(enemy))))

    def shown(self, slots: Ints) -> Floats2:
        """`EnemyState.shown` for many."""
        return self.crowd.shown_all(slots, 1.0 - self._core.clock.ahead)

    def nearest_first(self, slots: Ints, centre: Inner, reach: float) -> list[int]:
        """Those of some slots whose bodies are shown within reach of a place."""
        offsets = self.shown(slots) - centre
        ways = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        near = np.flatnonzero(ways <= reach + 1e-9)
        return list(slots[near[np.argsort(ways[near], kind="stable")]].tolist())

    def signal(self, enemy: EnemyState, signal: Signal, link_id: int) -> None:
        """Turn a mover's news into events, and wake the brain when an order ends."""
        travel, emit = self.travels[enemy], self._core.events.emit
        if signal == Signal.LINK_STARTED:
            self._start_link(enemy, travel, link_id)
        elif signal == Signal.LINK_FINISHED:
            link, travel.link = travel.link, None
            if link is not None:
                here = enemy.position()
                emit("LinkFinished", enemy, enemy=enemy.handle, link=link.handle, position=here)
        else:
            if signal == Signal.ARRIVED and travel.order != "pursue":
                emit("Arrived", enemy, enemy=enemy.handle, position=enemy.position())
            if travel.order == "go_to":
                enemy.commanded = False
            self._core.alarms.wake(enemy)

    def kernels(self) -> Iterable[Kernel]:
        return self.crowd.kernels

    def prepare(self, archetype: Archetype) -> None:
        movement = archetype.profile.movement
        jump = max(movement.jump_height, movement.jump_distance)
        self._core.geometry.check_scale(archetype.size.radius, archetype.sight_range, jump)
        self.mover_for(archetype.profile).prepare(archetype)

    def reserve(self, slots: int) -> None:
        self.crowd.reserve(slots)
        self._core.space.adopt(self.crowd.agents)

    def move(self, tick: int) -> None:
        bodies = self._core.roster.bodies
        for mover in self.movers:
            for slot, signal, link_id in mover.tick(tick):
                if isinstance(enemy := bodies[slot], EnemyState):
                    self.signal(enemy, signal, link_id)

    def on_add(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self.crowd.enter(body.slot, body.place(), body.heading())
            self.travels[body] = Travel(self.mover_for(body.profile))
        else:
            self.crowd.add_target(body.slot, body.place(), body.radius, body.height)
        if not body.alive:
            self.crowd.set_blocking(body.slot, False)

    def check_profile(self, enemy: EnemyState, profile: Profile) -> None:
        archetype = self._core.roster.archetype(profile)
        place = self.crowd.landing(enemy.slot) or enemy.place()
        name = f"The position of {enemy!r}"
        self.mover_for(profile).refit(archetype, enemy.archetype, place, name)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.hand_over(enemy, self.mover_for(enemy.profile), old)
        if old is not None and (order := self.travels[enemy].order):
            # An order under way at one of the old profile's speeds goes on at the new one's.
            before, now = old.profile.movement, enemy.profile.movement
            walk, run = {before.walk_speed: now.walk_speed}, {before.run_speed: now.run_speed}
            factor = self.speed_factor(enemy)
            self.set_speed_factor(enemy, 1.0)
            self.crowd.change_speed(enemy.slot, run | walk if order == "go_to" else walk | run)
            self.set_speed_factor(enemy, factor)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self.stand(body)
        self.crowd.set_blocking(body.slot, False)

    def on_revive(self, target: TargetState) -> None:
        self.crowd.set_blocking(target.slot, True)

    def on_remove(self, body: BodyState) -> None:
        if body in self._followed:
            self._followed.remove(body)
            for enemy in self._core.roster.enemies.values():
                if self.travels[enemy].leader is body:
                    self.stand(enemy)
                    enemy.commanded = False
                    self._core.alarms.wake(enemy)
        if isinstance(body, EnemyState):
            self.travels.pop(body).mover.leave(body)
        self._factors.pop(body, None)
        self.crowd.remove(body.slot)

    def save(self, out: Writer) -> None:
        out.meta["crowd"], arrays = self.crowd.to_data()
        out.arrays |= under("crowd", arrays)

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        data: Meta = {"followed": body in self._followed}
        if body in self._factors:
            data["speed_factor"] = self._factors[body]
        if travel := self.travels.get(body):
            data["order"] = travel.order
            data["leader"] = out.value(travel.leader and travel.leader.handle, "A leader")
            data["link"] = out.value(travel.link and travel.link.handle, "A link")
        return data

    def load(self, saved: Reader) -> None:
        exact = self._terrain.numbered_as_saved
        self.crowd.restore(saved.meta["crowd"], within("crowd", saved.arrays), exact)

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if "speed_factor" in data:
            factor, speed = map(float, data["speed_factor"])
            self._factors[body] = (factor, speed)
        if data["followed"] and body.in_play:
            self._followed.add(body)
        if travel := self.travels.get(body):
            leader, link = saved.value([data["leader"], data["link"]])
            travel.order = data["order"]
            travel.leader, travel.link = leader and entity_of(leader), link and entity_of(link)

    def snapshot_body(self, body: BodyState) -> Facts:
        if not isinstance(body, EnemyState):
            return {}
        return {"order": self.travels[body].order, "status": self.status(body).value}

    def snapshot_in_depth(self, enemy: EnemyState) -> Facts:
        corners = self.way(enemy)[:_MOST_CORNERS]
        return {"path": [round(part / PATH_STEP) for corner in corners for part in corner]}

    def _end_cut_crossing(self, enemy: EnemyState) -> None:
        """An enemy that has been taken off a link has finished with it."""
        if self.travels[enemy].link is not None and not self.crowd.is_on_link(enemy.slot):
            self.signal(enemy, Signal.LINK_FINISHED, NONE)

    def _start_link(self, enemy: EnemyState, travel: Travel, link_id: int) -> None:
        if isinstance(link := self._core.roster.others.get(link_id), LinkState):
            travel.link = link
            far_end, duration = self.crowd.crossing(enemy.slot)
            self._core.events.emit(
                "LinkStarted",
                enemy,
                enemy=enemy.handle,
                link=link.handle,
                start=enemy.position(),
                end=self._core.frame.point_out(*far_end),
                duration=duration,
            )
