"""The combat system: starts attacks, and settles them when their ticks come."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker.geometry._frame import Inner
from lurker.senses._reach import gap
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, entity_of
from lurker.simulation.core._stored import Meta, Reader, Writer
from lurker.simulation.core._system import Facts, System
from lurker.simulation.systems.combat._attacks import Move, attacks_of
from lurker.simulation.systems.combat._turns import Turns
from lurker.simulation.systems.combat._wounds import Wounds
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

_WIDE_OF_THE_MARK = (1.5, 4.0)  # how far to the side a miss goes, in the victim's radii


class Swing(NamedTuple):
    """An attack that is winding up: at whom, where they stood, and the tick in which it lands."""

    victim: BodyState
    mark: Inner
    tick: int
    name: str | None = None


class CombatSystem(System):
    """Looks at an enemy only in the ticks that have been booked for it."""

    events = ("AttackStarted", "Attacked", "Hit", "Died")

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        perception: PerceptionSystem,
    ) -> None:
        self._core = core
        self._collision = terrain.collision
        self._movement = movement
        self._wounds = Wounds(core, perception, self._book)
        self._turns = Turns(core.clock)
        self._swings: dict[BodyState, Swing] = {}
        self._booked: dict[int, list[EnemyState]] = {}

    def attacks(self, archetype: Archetype) -> dict[str | None, Move]:
        """An archetype's attacks, by name."""
        attacks: dict[str | None, Move] = archetype.parts[self]
        return attacks

    def attacking(self, enemy: EnemyState) -> bool:
        """Whether it is winding up."""
        return enemy in self._swings

    def ready(self, enemy: EnemyState) -> bool:
        """Whether it could start an attack."""
        rested = self._core.clock.tick >= max(enemy.ready_at, enemy.stunned_until)
        return enemy.alive and rested and enemy not in self._swings

    def begin(self, enemy: EnemyState, victim: BodyState, name: str | None = None) -> bool:
        """Start a wind-up, if the enemy is ready and the victim is open to it."""
        move = self.attacks(enemy.archetype)[name]
        if victim is enemy or not self.ready(enemy) or not self._open_to(enemy, victim, move):
            return False
        if enemy.profile.group.attackers and not self._turns.take(enemy, victim, move):
            return False
        clock, attack, mark = self._core.clock, move.settings, victim.chest()
        lands_at = clock.tick + clock.ticks(attack.wind_up)
        self._swings[enemy] = Swing(victim, mark, lands_at, name)
        enemy.ready_at = clock.tick + max(clock.ticks(attack.cooldown), 1)
        self._movement.turn_to(enemy, mark)
        self._book(enemy, lands_at)
        self._announce("AttackStarted", enemy, victim, mark)
        return True

    def interrupt(self, enemy: BodyState) -> None:
        """Lose any wind-up."""
        self._swings.pop(enemy, None)

    def hurt(self, victim: BodyState, amount: float, attacker: BodyState | None) -> None:
        """Take health from a living body, which alerts or kills it."""
        self._wounds.hurt(victim, amount, attacker)

    def kill(self, victim: BodyState, killer: BodyState | None) -> None:
        """End a life."""
        self._wounds.kill(victim, killer)

    def stun(self, enemy: EnemyState, seconds: float) -> None:
        """Hold an enemy still. A shorter stun does not cut a longer one."""
        clock = self._core.clock
        ticks = clock.ticks(seconds)
        if enemy.alive and ticks and clock.tick + ticks > enemy.stunned_until:
            enemy.stunned_until = clock.tick + ticks
            self.interrupt(enemy)
            self._movement.crowd.hold(enemy.slot, ticks)
            self._core.alarms.wake(enemy)

    def prepare(self, archetype: Archetype) -> None:
        archetype.parts[self] = attacks_of(archetype.profile)

    def resolve(self, tick: int) -> None:
        """Land the blows that are due, and clear away the corpses."""
        while booked := self._booked.pop(tick, None):
            for enemy in sorted(booked, key=lambda enemy: enemy.id):
                if (swing := self._swings.get(enemy)) and swing.tick == tick:
                    self._strike(enemy, swing)
                elif self._wounds.remove_at.get(enemy) == tick:
                    self._core.roster.remove(enemy)

    def on_death(self, body: BodyState) -> None:
        self.interrupt(body)
        self._turns.drop(body)

    def on_remove(self, body: BodyState) -> None:
        self._wounds.remove_at.pop(body, None)

    def save(self, out: Writer) -> None:
        out.meta.setdefault("stealth", {}).setdefault("teamwork", {})["turns"] = (
            self._turns.to_data()
        )

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, EnemyState):
            return {}
        data: Meta = {"remove_at": self._wounds.remove_at.get(body, 0)}
        if swing := self._swings.get(body):
            fields = {"victim": swing.victim.handle, "mark": swing.mark, "tick": swing.tick}
            data["swing"] = out.value(fields, "An attack")
        return data

    def load(self, saved: Reader) -> None:
        self._turns.restore(saved.meta["stealth"]["teamwork"]["turns"])

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if not isinstance(body, EnemyState):
            return
        if "swing" in data:
            fields = saved.value(data["swing"])
            self._swings[body] = Swing(entity_of(fields["victim"]), fields["mark"], fields["tick"])
            self._book(body, fields["tick"])
        if not body.alive:
            self._wounds.lay_out(body, data["remove_at"])

    def snapshot_body(self, body: BodyState) -> Facts:
        return {"attacking": body in self._swings} if isinstance(body, EnemyState) else {}

    def _book(self, enemy: EnemyState, tick: int) -> None:
        self._booked.setdefault(tick, []).append(enemy)

    def _open_to(self, enemy: EnemyState, victim: BodyState, move: Move) -> bool:
        if not victim.alive:
            return False
        (x, y, z), (far_x, far_y, far_z) = enemy.place(), victim.place()
        apart, radii = math.hypot(far_x - x, far_y - y), enemy.radius + victim.radius
        if gap(apart, radii, far_z - z, enemy.height, victim.height) > move.reach:
            return False
        return self._collision.is_clear(enemy.chest(), victim.chest(), move.mask)

    def _strike(self, enemy: EnemyState, swing: Swing) -> None:
        move, victim, chance = self.attacks(enemy.archetype)[swing.name], swing.victim, enemy.random
        attack = move.settings
        del self._swings[enemy]
        self._core.alarms.wake(enemy)
        lands = self._open_to(enemy, victim, move)
        mark = victim.chest() if lands else swing.mark
        if lands and attack.ranged and chance.random() >= attack.accuracy:
            lands, mark = False, self._astray(enemy, victim, mark)
        self._announce("Attacked", enemy, victim, mark)
        if not (lands and attack.hits):
            return
        self.hurt(victim, chance.uniform(*attack.damage), enemy)
        if isinstance(victim, EnemyState) and victim.alive:
            if attack.knockback:
                x, y, _ = self._aim(enemy, (*mark[:2], enemy.chest()[2]))
                push = (x * attack.knockback, y * attack.knockback, 0.0)
                self._movement.mover_of(victim).push(victim, push)
            self.stun(victim, attack.stun)

    def _astray(self, enemy: EnemyState, victim: BodyState, mark: Inner) -> Inner:
        """Where a miss goes, so that a game's own projectile misses too."""
        x, y, _ = self._aim(enemy, (*mark[:2], enemy.chest()[2]))
        wide = enemy.random.uniform(*_WIDE_OF_THE_MARK) * max(victim.radius, 0.1)
        wide *= enemy.random.choice((-1, 1))
        return (mark[0] - y * wide, mark[1] + x * wide, mark[2])

    def _aim(self, enemy: EnemyState, mark: Inner) -> Inner:
        x, y, z = enemy.chest()
        x, y, z = mark[0] - x, mark[1] - y, 0.0 if self._core.flat else mark[2] - z
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size) if size > 1e-9 else (*enemy.heading(), 0.0)

    def _announce(self, kind: str, enemy: EnemyState, victim: BodyState, mark: Inner) -> None:
        frame = self._core.frame
        self._core.events.emit(
            kind,
            enemy,
            enemy=enemy.handle,
            target=victim.handle,
            origin=frame.point_out(*enemy.chest()),
            aim=frame.direction_out(*self._aim(enemy, mark)),
        )
