"""Attacks, wounds and death."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lurker._checks import number
from lurker.geometry._frame import Inner
from lurker.senses._reach import gap
from lurker.senses._tables import CHEST, NOBODY, Source
from lurker.simulation._body import Body, body_of
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import Attacked, AttackStarted, Died, Hit
from lurker.simulation._target import Target

if TYPE_CHECKING:
    from lurker.simulation._world import World

_WIDE_OF_THE_MARK = (1.5, 4.0)  # how far to the side a miss goes, in the victim's radii


class Swing(NamedTuple):
    """An attack that is winding up: at whom, where they stood, and the tick in which it lands."""

    victim: Body
    mark: Inner
    tick: int


def _chest(body: Body) -> Inner:
    x, y, z = body._place()
    return (x, y, z + CHEST * body._height)


class Combat:
    """Starts attacks, and settles them and removes corpses when their ticks come."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._diary: dict[int, list[Enemy]] = {}
        self._dying: set[Body] = set()  # Their halt hooks are running, and may deal damage.

    def book(self, enemy: Enemy, tick: int) -> None:
        """Have an enemy looked at in that tick."""
        self._diary.setdefault(tick, []).append(enemy)

    def tick(self, tick: int) -> None:
        """Land the blows that are due, and clear away the corpses."""
        while booked := self._diary.pop(tick, None):
            for enemy in sorted(booked, key=lambda enemy: enemy._id):
                if enemy._swing is not None and enemy._swing.tick == tick:
                    self._strike(enemy, enemy._swing)
                elif enemy.in_play and not enemy._alive and enemy._remove_at == tick:
                    self._world._roster.remove(enemy)

    def begin(self, enemy: Enemy, victim: Body) -> bool:
        """Start a wind-up, if the enemy is ready and the victim is open to it."""
        if victim is enemy or not enemy.attack_ready or not self._open_to(enemy, victim):
            return False
        if enemy._profile.group.attackers and not self._world._stealth.teamwork.take_turn(
            enemy, victim
        ):
            return False
        world, attack, mark = self._world, enemy._profile.attack, _chest(victim)
        clock = world._clock
        enemy._swing = Swing(victim, mark, clock.tick + clock.ticks(attack.wind_up))
        enemy._ready_at = clock.tick + max(clock.ticks(attack.cooldown), 1)
        enemy._turn_to(mark)
        self.book(enemy, enemy._swing.tick)
        self._announce(AttackStarted, enemy, victim, mark)
        return True

    def damage(self, victim: Enemy | Target, amount: float, by: Body | None) -> None:
        """Hurt a body on the game's word."""
        victim._need_in_play()
        amount = number(amount, "amount", least=0)
        attacker = None if by is None else body_of(self._world, by, "by")
        if victim._alive and victim not in self._dying:
            self._hurt(victim, amount, attacker)

    def stun(self, enemy: Enemy, seconds: float) -> None:
        """Hold an enemy still. A shorter stun does not cut a longer one."""
        clock = self._world._clock
        ticks = clock.ticks(seconds)
        if enemy._alive and ticks and clock.tick + ticks > enemy._stunned_until:
            enemy._stunned_until, enemy._swing = clock.tick + ticks, None
            self._world._crowd.hold(enemy._slot, ticks)
            self._world._thinker.wake(enemy)

    def kill(self, victim: Body, killer: Body | None) -> None:
        """End a life. An enemy lies for its profile's time, and is then removed."""
        if victim in self._dying:
            return
        world = self._world
        event = Died(time=world._clock.now, victim=victim, killer=killer, position=victim.position)
        world._emit(event, killer)
        self._dying.add(victim)
        try:
            world._roster.strike_down(victim)
        finally:
            self._dying.remove(victim)
        if isinstance(victim, Enemy) and victim.in_play:
            world._thinker.rename(victim, "dead")
            lies = world._clock.ticks(victim._profile.body.corpse_time)
            victim._remove_at = world._clock.tick + lies
            self.book(victim, victim._remove_at)

    def _open_to(self, enemy: Enemy, victim: Body) -> bool:
        if not victim._alive:
            return False
        (x, y, z), (far_x, far_y, far_z) = enemy._place(), victim._place()
        apart, radii = math.hypot(far_x - x, far_y - y), enemy._radius + victim._radius
        if gap(apart, radii, far_z - z, enemy._height, victim._height) > enemy._kind.strike_reach:
            return False
        scenery = self._world._terrain.scenery
        return scenery.is_clear(_chest(enemy), _chest(victim), enemy._kind.strike_mask)

    def _strike(self, enemy: Enemy, swing: Swing) -> None:
        attack, victim, chance = enemy._profile.attack, swing.victim, enemy._random
        enemy._swing = None
        self._world._thinker.wake(enemy)
        lands = self._open_to(enemy, victim)
        mark = _chest(victim) if lands else swing.mark
        if lands and attack.ranged and chance.random() >= attack.accuracy:
            lands, mark = False, self._astray(enemy, victim, mark)
        self._announce(Attacked, enemy, victim, mark)
        if not (lands and attack.hits and isinstance(victim, Enemy | Target)):
            return
        self._hurt(victim, chance.uniform(*attack.damage), enemy)
        if isinstance(victim, Enemy) and victim._alive:
            if attack.knockback:
                x, y, _ = self._aim(enemy, (*mark[:2], _chest(enemy)[2]))
                self._world._crowd.push(
                    victim._slot, (x * attack.knockback, y * attack.knockback, 0.0)
                )
            self.stun(victim, attack.stun)

    def _astray(self, enemy: Enemy, victim: Body, mark: Inner) -> Inner:
        """Where a miss goes, so that a game's own projectile misses too."""
        x, y, _ = self._aim(enemy, (*mark[:2], _chest(enemy)[2]))
        wide = enemy._random.uniform(*_WIDE_OF_THE_MARK) * max(victim._radius, 0.1)
        wide *= enemy._random.choice((-1, 1))
        return (mark[0] - y * wide, mark[1] + x * wide, mark[2])

    def _aim(self, enemy: Enemy, mark: Inner) -> Inner:
        x, y, z = _chest(enemy)
        x, y, z = mark[0] - x, mark[1] - y, mark[2] - z if self._world._frame.up else 0.0
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size) if size > 1e-9 else (*enemy._heading(), 0.0)

    def _announce(
        self, kind: type[Attacked | AttackStarted], enemy: Enemy, victim: Body, mark: Inner
    ) -> None:
        world = self._world
        origin = world._frame.point_out(*_chest(enemy))
        aim = world._frame.direction_out(*self._aim(enemy, mark))
        event = kind(time=world._clock.now, enemy=enemy, target=victim, origin=origin, aim=aim)
        world._emit(event, enemy)

    def _hurt(self, victim: Enemy | Target, amount: float, attacker: Body | None) -> None:
        world = self._world
        now, position = world._clock.now, victim.position
        hit = Hit(time=now, victim=victim, attacker=attacker, damage=amount, position=position)
        world._emit(hit, victim)
        if victim._health is not None:
            victim._health = max(victim._health - amount, 0.0)
        if victim._health == 0:
            self.kill(victim, attacker)
        elif isinstance(victim, Enemy):
            self._alert(victim, attacker)

    def _alert(self, victim: Enemy, attacker: Body | None) -> None:
        """It turns on a foe. Hurt by a friend or by nobody, it looks around where it stands."""
        world, who, place = self._world, NOBODY, victim._place()
        if attacker and attacker is not victim and world._kinds.hunts(victim._kind, attacker._team):
            who, place = attacker._slot if attacker._alive else NOBODY, attacker._place()
        slots = np.array([victim._slot], np.int32)
        world._senses.tell(slots, who, place, Source.HURT, world._clock.tick)
        world._thinker.wake(victim)
