"""The dash system: straight moves at speed, which end at the first thing that they meet."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lurker._jit import prepare
from lurker.geometry._frame import Inner
from lurker.geometry._inner import moved
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd import Status
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.dash._contact import first_contact
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem

_ON_COURSE = 1e-4  # metres that a wall may turn a step before it counts as met
_HALVINGS = 10  # in finding where a step meets a wall
_SKID_SECONDS = 0.25  # A corpse slides as far as a living body is knocked back.
_SKID_SPENT = 0.05  # metres a second


@dataclass(slots=True)
class _Dash:
    direction: Inner
    speed: float
    left: float


class DashSystem(System):
    """Overrules the step that an enemy's mover gave it, and asks that mover what is in the way.

    Attributes:
        on_end: Called with an enemy whose dash is over, whether it bumped, and into what body.
    """

    events = ("Bumped",)

    def __init__(self, core: Core, movement: MovementSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._movement = movement
        self._senses = perception.senses
        self._dashes: dict[EnemyState, _Dash] = {}
        self._skids: dict[EnemyState, tuple[float, float]] = {}
        self.on_end: list[Callable[[EnemyState, bool, BodyState | None], None]] = []
        movement.on_order_replaced.append(self._on_order_replaced)

    def heading(self, enemy: EnemyState, direction: Inner) -> Inner | None:
        """The unit vector of a dash in a direction. Only a flier can go up or down."""
        x, y, z = direction if self._movement.flies(enemy) else (*direction[:2], 0.0)
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size) if size else None

    def start(self, enemy: EnemyState, direction: Inner, speed: float, distance: float) -> None:
        """Begin a dash along a unit vector, in place of any other order."""
        prepare(first_contact)
        self._movement.stand(enemy)
        self._movement.begin_order(enemy, "dash")
        self._core.space.poses.status[enemy.slot] = Status.MOVING
        self._dashes[enemy] = _Dash(direction, speed, distance)

    def has_room(self, enemy: EnemyState, victim: BodyState) -> bool:
        """Whether a walker could run straight into a body. A clear line of sight is not enough."""
        if self._movement.mover_of(enemy) is not self._movement.walking:
            return True
        start = enemy.place()
        east, north, _ = moved(victim.place(), start, -1.0)
        apart = math.hypot(east, north)
        end = start
        if (stride := apart - enemy.radius - victim.radius) > 0.0:
            direction = east / apart, north / apart, 0.0
            end = self._slide(enemy, start, direction, stride)
            if self._miss(enemy, end, moved(start, direction, stride)) is not None:
                return False
        return -victim.height <= victim.place()[2] - end[2] <= enemy.height

    def dashing(self, enemy: EnemyState) -> bool:
        """Whether it is dashing."""
        return enemy in self._dashes

    def cut_short(self, enemy: EnemyState) -> None:
        """End its dash, if it is dashing."""
        if enemy in self._dashes:
            self._end(enemy, Status.BLOCKED)

    def dashers(self) -> Iterable[EnemyState]:
        """Those that are dashing."""
        return self._dashes.keys()

    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        """Knock back an enemy, alive or dead."""
        mover = self._movement.mover_of(enemy)
        if enemy.alive or mover is not self._movement.walking:
            mover.push(enemy, velocity)
        else:
            x, y = self._skids.get(enemy, (0.0, 0.0))
            self._skids[enemy] = (x + velocity[0], y + velocity[1])

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return (first_contact,) if feature == "dashes" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        dashes = any(each.dash_speed for each in (profile.attack, *profile.attacks.values()))
        return (first_contact,) if dashes else ()

    def move(self, tick: int) -> None:
        if self._dashes or self._skids:
            for enemy in sorted([*self._dashes, *self._skids], key=lambda each: each.id):
                if not enemy.in_play or self._movement.travels[enemy].link:
                    continue
                if self._movement.crowd.is_on_link(enemy.slot):  # It falls, or is carried.
                    self._skids.pop(enemy, None)
                    self.cut_short(enemy)
                elif enemy in self._skids:
                    self._skid(enemy)
                elif enemy in self._dashes:
                    self._advance(enemy, self._dashes[enemy])

    def before_death(self, enemy: EnemyState) -> None:
        """Knockback that it was given just before goes on."""
        walkers = self._movement.crowd.bodies.walkers
        kick = walkers["kick_x"].item(enemy.slot), walkers["kick_y"].item(enemy.slot)
        if any(kick) and self._movement.mover_of(enemy) is self._movement.walking:
            self._skids[enemy] = kick

    def on_remove(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self._skids.pop(body, None)

    def is_unused(self) -> bool:
        return not (self._dashes or self._skids)

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, EnemyState):
            return {}
        if dash := self._dashes.get(body):
            return {"dash": {"direction": dash.direction, "speed": dash.speed, "left": dash.left}}
        return {"skid": self._skids[body]} if body in self._skids else {}

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if isinstance(body, EnemyState) and (dash := data.get("dash")):
            prepare(first_contact)
            self._dashes[body] = _Dash(inner(dash["direction"]), dash["speed"], dash["left"])
        elif isinstance(body, EnemyState) and "skid" in data:
            x, y = map(float, data["skid"])
            self._skids[body] = (x, y)

    def snapshot_body(self, body: BodyState) -> Facts:
        """Where its dash would end, if nothing were in the way."""
        if not isinstance(body, EnemyState):
            return {}
        dash = self._dashes.get(body)
        return {"dash_to": dash and moved(body.place(), dash.direction, dash.left)}

    def _on_order_replaced(self, enemy: EnemyState, order: str) -> None:
        if self._dashes.pop(enemy, None):
            self._pull_up(enemy)
            for listener in self.on_end:
                listener(enemy, False, None)

    def _pull_up(self, enemy: EnemyState) -> None:
        """Walkers stop by themselves. Other movers would take a dash's speed for momentum."""
        mover, poses = self._movement.mover_of(enemy), self._core.space.poses
        thrown = mover.airborne(enemy) and not self._movement.flies(enemy)
        if mover is not self._movement.walking and not thrown:
            poses.vx[enemy.slot] = poses.vy[enemy.slot] = poses.vz[enemy.slot] = 0.0

    def _advance(self, enemy: EnemyState, dash: _Dash) -> None:
        poses, rate = self._core.space.poses, self._core.clock.rate
        start = enemy.vector(poses.last_x, poses.last_y, poses.last_z)
        if enemy.stunned():
            self._end(enemy, Status.BLOCKED)
            return
        stride = min(dash.speed * self._movement.speed_factor(enemy) / rate, dash.left)
        end, normal = self._as_far_as_walls_allow(enemy, start, dash.direction, stride)
        ray = Vec3(*start), Vec3(*end)
        who, share = first_contact(self._core.space.table, self._senses.bodies(), enemy.slot, *ray)
        if body := self._core.roster.body_at(who):
            end = self._slide(
                enemy, start, dash.direction, share * self._progress(start, end, dash.direction)
            )
            normal = _unit(end[0] - body.place()[0], end[1] - body.place()[1], 0.0, dash.direction)
        self._put(enemy, start, end)
        if size := math.hypot(*dash.direction[:2]):
            self._movement.set_heading(enemy, dash.direction[0] / size, dash.direction[1] / size)
        dash.left -= stride
        if normal is not None:
            self._end(enemy, Status.BLOCKED, normal, body)
        elif dash.left <= 1e-9:
            self._end(enemy, Status.ARRIVED)

    def _as_far_as_walls_allow(
        self, enemy: EnemyState, start: Inner, direction: Inner, stride: float
    ) -> tuple[Inner, Inner | None]:
        """Where a straight step ends, and the normal of any wall that cut it short."""
        end = self._slide(enemy, start, direction, stride)
        if self._miss(enemy, end, moved(start, direction, stride)) is None:
            return end, None
        free, blocked = 0.0, stride
        for _ in range(_HALVINGS):
            middle = (free + blocked) / 2
            reached = self._slide(enemy, start, direction, middle)
            if self._miss(enemy, reached, moved(start, direction, middle)) is None:
                free = middle
            else:
                blocked, end = middle, reached
        pushed = self._miss(enemy, end, moved(start, direction, blocked)) or (0.0, 0.0, 0.0)
        return self._slide(enemy, start, direction, free), _unit(*pushed, direction)

    def _miss(self, enemy: EnemyState, reached: Inner, wanted: Inner) -> Inner | None:
        """How a wall has turned a step aside. A slope does not count for one on its feet."""
        rise = reached[2] - wanted[2] if self._movement.flies(enemy) else 0.0
        miss = (reached[0] - wanted[0], reached[1] - wanted[1], rise)
        return miss if math.hypot(*miss) > _ON_COURSE else None

    def _slide(self, enemy: EnemyState, start: Inner, direction: Inner, stride: float) -> Inner:
        mover = self._movement.mover_of(enemy)
        return mover.slide(enemy.archetype, start, moved(start, direction, stride))

    @staticmethod
    def _progress(start: Inner, end: Inner, direction: Inner) -> float:
        return sum((b - a) * part for a, b, part in zip(start, end, direction, strict=True))

    def _put(self, enemy: EnemyState, start: Inner, end: Inner) -> None:
        poses, slot, rate = self._core.space.poses, enemy.slot, self._core.clock.rate
        mover = self._movement.mover_of(enemy)
        mover.warp(enemy, end)
        poses.last_x[slot], poses.last_y[slot], poses.last_z[slot] = start
        velocity = [(b - a) * rate for a, b in zip(start, end, strict=True)]
        poses.vx[slot], poses.vy[slot], poses.vz[slot] = velocity
        poses.want_x[slot], poses.want_y[slot], poses.want_z[slot] = velocity

    def _end(
        self,
        enemy: EnemyState,
        status: Status,
        normal: Inner | None = None,
        body: BodyState | None = None,
    ) -> None:
        del self._dashes[enemy]
        self._pull_up(enemy)
        self._movement.stand(enemy)
        self._core.space.poses.status[enemy.slot], enemy.commanded = status, False
        self._core.alarms.wake(enemy)
        if normal is not None:
            fields = {
                "body": body and body.handle,
                "normal": self._core.frame.direction_out(*normal),
            }
            self._core.events.emit(
                "Bumped", enemy, enemy=enemy.handle, position=enemy.position(), **fields
            )
        for listener in self.on_end:
            listener(enemy, normal is not None, body)

    def _skid(self, corpse: EnemyState) -> None:
        (x, y), start, seconds = self._skids.pop(corpse), corpse.place(), 1 / self._core.clock.rate
        self._put(corpse, start, self._slide(corpse, start, (x, y, 0.0), seconds))
        if math.hypot(x, y) > _SKID_SPENT:
            left = max(1.0 - seconds / _SKID_SECONDS, 0.0)
            self._skids[corpse] = (x * left, y * left)


def _unit(x: float, y: float, z: float, against: Inner) -> Inner:
    """A vector at unit length. One of no length gives the reverse of ``against``."""
    size = math.hypot(x, y, z)
    return (x / size, y / size, z / size) if size > 1e-12 else moved((0.0, 0.0, 0.0), against, -1.0)
