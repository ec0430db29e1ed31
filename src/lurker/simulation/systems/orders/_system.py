"""The order system: settles who is in control of an enemy, and passes its orders to its mover."""

from __future__ import annotations

import math
from collections.abc import Iterable

from lurker._jit import Ints, unchecked
from lurker.geometry._frame import Inner
from lurker.senses._tables import NOBODY
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._system import Kernel, System
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.orders._pursuit import steer_pursuers
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.squads._ring import JOINS_WITHIN
from lurker.simulation.systems.squads._system import SquadSystem
from lurker.simulation.systems.thinking._system import ThinkingSystem

_ELBOW_ROOM = 0.2  # metres left between a follower and its leader
_SLACK_SHARE = 0.6  # of the room to spare; the rest allows for where a body comes to rest
_IN_PLACE = 0.25  # metres from its place in a ring
_STANDS_ITS_GROUND = 0.3  # A target slower than this share of the enemy's run can be surrounded.


class OrderSystem(System):
    """An order from a brain belongs to the action that gave it. One from the game halts the brain.

    Speeds and distances are in metres. A ``gap`` is between bodies, and None means a small one.
    """

    def __init__(
        self,
        core: Core,
        movement: MovementSystem,
        perception: PerceptionSystem,
        squads: SquadSystem,
        thinking: ThinkingSystem,
    ) -> None:
        self._core = core
        self._schedule = core.schedule
        self._movement = movement
        self._senses, self._memories = perception.senses, perception.memories
        self._squads = squads
        self._thinking = thinking
        movement.on_order_replaced.append(self._end_pursuit)
        perception.after_learning.append(self._steer_pursuers)

    def may_turn(self, enemy: EnemyState) -> bool:
        """Whether to carry out an order that takes no control from the brain, such as `face`."""
        if self._schedule.thinker is enemy:  # Its halt hooks run even after its life has ended.
            return enemy.alive and self._thinking.claim(enemy)
        enemy.need_alive()
        return True

    def take_control(self, enemy: EnemyState, lasting: bool = True) -> bool:
        """Whether to carry out an order. One of the game's that lasts keeps the brain halted."""
        if self._schedule.thinker is enemy:
            return enemy.alive and self._thinking.claim(enemy)
        enemy.need_alive()
        self._thinking.halt(enemy)
        enemy.commanded = lasting
        return enemy.alive  # A halt hook may have done away with it.

    def go_to(
        self, enemy: EnemyState, goal: Inner, speed: float, within: float, brake: bool = True
    ) -> None:
        """Go to a place."""
        if self.take_control(enemy):
            speed = self._movement.paced(enemy, speed)
            self._movement.begin_order(enemy, "go_to").go_to(enemy.slot, goal, speed, within)
            if not brake:
                self._movement.crowd.skip_braking(enemy.slot)

    def follow(self, enemy: EnemyState, leader: BodyState, speed: float, gap: float | None) -> None:
        """Keep to a body. A brain that follows one that it hunts goes by memory."""
        if self._schedule.thinker is not enemy or not enemy.archetype.hunts(leader.team):
            if self.take_control(enemy):
                mover, apart = (
                    self._movement.begin_order(enemy, "follow", leader),
                    _apart(enemy, leader, gap),
                )
                speed = self._movement.paced(enemy, speed)
                mover.follow(enemy.slot, leader.place(), speed, apart, leader.slot)
                self._movement.crowd.set_slack(enemy.slot, _slack(enemy, gap))
        elif leader is self._memories.target(enemy):
            self.pursue(enemy, speed, gap)
        elif memory := self._memories.recall(enemy, leader):
            self.go_to(enemy, self._as_told(memory.place), speed, gap or 0.0)
        else:
            self.stop(enemy)

    def pursue(self, enemy: EnemyState, speed: float, gap: float | None) -> None:
        """Head for the last known position, turning to each newer one."""
        movement, slot = self._movement, enemy.slot
        if (row := self._memories.focus(enemy)) == NOBODY:
            self.stop(enemy)
            return
        records, at = self._memories.records, (slot, row)
        place = records.x[at], records.y[at], records.z[at]
        apart = _apart(enemy, self._core.roster.body_at(records.who[at]), gap)
        if not self.take_control(enemy):
            return
        if (travel := movement.travels[enemy]).order != "pursue":
            movement.begin_order(enemy, "pursue")
            self._memories.watchers.pursuing[slot] = True
        self._core.space.poses.minds[slot] = NOBODY
        travel.mover.follow(slot, place, movement.paced(enemy, speed), apart)
        movement.crowd.set_slack(slot, _slack(enemy, gap))

    def surround(self, enemy: EnemyState, gap: float | None) -> None:
        """Run for a place in a ring round the target, or pursue it until it can be surrounded."""
        target, memory = self._memories.target(enemy), self._memories.recall(enemy)
        radius, here, speed = (
            _apart(enemy, target, gap),
            enemy.place(),
            enemy.profile.movement.run_speed,
        )
        if (
            not (self._squads and target and memory and self._memories.seeing(enemy))
            or self._core.frame.side  # There is no way round anyone there.
            or math.hypot(memory.vx, memory.vy) > _STANDS_ITS_GROUND * speed
            or math.dist(here, memory.place) > radius + JOINS_WITHIN
        ):
            self.pursue(enemy, speed, gap)
            return
        place = self._squads.rings.next_step(enemy, target, memory.place, radius)
        if math.dist(place, here) > _IN_PLACE:
            self.go_to(enemy, self._as_told(place), speed, 0.0)
        else:
            self.stop(enemy)
        self.face(enemy, self._as_told(memory.place))

    def stop(self, enemy: EnemyState) -> None:
        """Drop the order. From the game, this hands control back to the brain."""
        if self.take_control(enemy, lasting=False):
            self._movement.stand(enemy)

    def face(self, enemy: EnemyState, place: Inner) -> None:
        """Turn towards a place whenever not walking."""
        if self.may_turn(enemy):
            self._movement.turn_to(enemy, place)

    def spin(self, enemy: EnemyState, radians_a_second: float) -> None:
        """Stop, and turn on the spot."""
        if self.take_control(enemy):
            self._movement.stand(enemy)
            self._movement.crowd.spin(enemy.slot, radians_a_second)

    def kernels(self) -> Iterable[Kernel]:
        return (steer_pursuers,)

    def _as_told(self, place: Inner) -> Inner:
        """A place rounded as the game's units round it, so that a brain's own order is the same."""
        frame = self._core.frame
        return frame.point_in(frame.point_out(*place), "place")

    def _end_pursuit(self, enemy: EnemyState, order: str) -> None:
        if order == "pursue":
            self._memories.watchers.pursuing[enemy.slot] = False

    def _steer_pursuers(self, slots: Ints) -> None:
        unchecked(steer_pursuers)(self._senses.scene, slots)


def _slack(enemy: EnemyState, gap: float | None) -> float:
    """How much wider than ``gap`` a follower may let it grow, and never rest out of reach."""
    spare = gap = _ELBOW_ROOM if gap is None else gap
    for attack in enemy.profile.attacks.values() or (enemy.profile.attack,):
        if 0.0 <= attack.reach - gap < spare:
            spare = attack.reach - gap
    return _SLACK_SHARE * spare


def _apart(enemy: EnemyState, other: BodyState | None, gap: float | None) -> float:
    """The distance between centres that leaves a gap."""
    return (_ELBOW_ROOM if gap is None else gap) + enemy.radius + (other.radius if other else 0.0)
