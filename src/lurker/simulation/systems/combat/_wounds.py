"""Wounds, blasts, death, and the clearing away of corpses."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator

import numpy as np

from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._layers import SOLID
from lurker.senses._tables import NOBODY, Source
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.combat._harm import Harm
from lurker.simulation.systems.perception._sightlines import Part, part_at
from lurker.simulation.systems.perception._system import PerceptionSystem


class Wounds:
    """Takes health, and ends lives.

    Args:
        book: Asks for an enemy to be looked at in a tick.

    Attributes:
        remove_at: The tick at which each corpse is removed.
    """

    def __init__(
        self,
        core: Core,
        collision: CollisionWorld,
        perception: PerceptionSystem,
        book: Callable[[EnemyState, int], None],
        push: Callable[[EnemyState, Inner], None],
        stun: Callable[[EnemyState, float], None],
    ) -> None:
        self._core = core
        self._collision = collision
        self._perception = perception
        self._push, self._stun = push, stun
        self._book = book
        self.remove_at: dict[BodyState, int] = {}
        self._dying: set[BodyState] = set()  # Their halt hooks are running, and may deal damage.
        self._hit = core.events.maker("Hit")
        # In a volley, the slots of those who have yet to be told who hurt them, and from where.
        self._untold: dict[tuple[int, Inner], dict[int, None]] | None = None

    @contextlib.contextmanager
    def volley(self) -> Iterator[None]:
        """Tell the victims of each attacker together, which costs no more than telling one."""
        self._untold = {}
        try:
            yield
        finally:
            self._tell_victims()
            self._untold = None

    def land(
        self, harm: Harm, body: BodyState | None, at: Inner, way: Inner, shot: int | None = None
    ) -> None:
        """Settle a blow or a projectile that came along ``way``: the body met, then any blast."""
        if body is not None:
            self.strike(harm, body, way, shot, part_at(body, at, self._core.flat) if shot else None)
        if not harm.blast_radius:
            return
        core, by = self._core, harm.by and harm.by.handle
        where = {
            "position": core.frame.point_out(*at),
            "radius": harm.blast_radius * core.frame.units_per_metre,
        }
        core.events.emit("Exploded", None, attacker=by, name=harm.name, **where)
        for other in self.bodies_near(at, harm.blast_radius):
            chest = other.chest()
            if (
                other is not body
                and harm.harms(other)
                and self._collision.is_clear(at, chest, SOLID)
            ):
                self.strike(harm, other, (chest[0] - at[0], chest[1] - at[1], 0.0), shot)

    def strike(
        self,
        harm: Harm,
        body: BodyState,
        way: Inner,
        shot: int | None = None,
        part: Part | None = None,
    ) -> None:
        """Hurt one body. An enemy is also knocked along ``way``, dead or alive, and stunned."""
        if not body.alive:
            return
        self.hurt(body, harm.damage, harm.by, harm.name, shot, part)
        if isinstance(body, EnemyState) and body.in_play:
            if harm.knockback and (size := math.hypot(way[0], way[1])):
                self._push(
                    body, (way[0] / size * harm.knockback, way[1] / size * harm.knockback, 0.0)
                )
            if harm.stun:
                self._stun(body, harm.stun)

    def bodies_near(self, at: Inner, reach: float) -> list[BodyState]:
        """The living bodies with any part within reach of a point, in order of id."""
        slots = self._perception.senses.bodies()
        rows = self._core.space.table
        x, y, z, radius, height = (
            rows[name][slots] for name in ("x", "y", "z", "radius", "height")
        )
        across = np.maximum(np.hypot(x - at[0], y - at[1]) - radius, 0.0)
        upright = np.maximum(np.maximum(z - at[2], at[2] - z - height), 0.0) * (not self._core.flat)
        near = [
            self._core.roster.bodies[slot]
            for slot in slots[np.hypot(across, upright) <= reach].tolist()
        ]
        return sorted(filter(None, near), key=lambda body: body.id)

    def hurt(
        self,
        victim: BodyState,
        amount: float,
        attacker: BodyState | None,
        name: str | None = None,
        shot: int | None = None,
        part: Part | None = None,
    ) -> None:
        """Take health from a living body, which alerts or kills it."""
        if not victim.alive or victim in self._dying:
            return
        core, by, at = self._core, attacker and attacker.handle, victim.position()
        hit = self._hit(core.clock.now, victim.handle, by, amount, at, name, shot, part)
        core.events.post(hit, victim)
        if victim.health is not None:
            victim.health = max(victim.health - amount, 0.0)
        if victim.health == 0:
            self.kill(victim, attacker)
        elif isinstance(victim, EnemyState):
            self._alert(victim, attacker)

    def kill(self, victim: BodyState, killer: BodyState | None) -> None:
        """End a life. An enemy lies for its profile's time, and is then removed."""
        if victim in self._dying:
            return
        core, by, at = self._core, killer and killer.handle, victim.position()
        core.events.emit("Died", killer, victim=victim.handle, killer=by, position=at)
        self._dying.add(victim)
        self._tell_victims()  # A death runs hooks, which may read memories or remove bodies.
        untold, self._untold = self._untold, None
        try:
            core.roster.end_life(victim)
        finally:
            self._dying.remove(victim)
            self._untold = untold
        if isinstance(victim, EnemyState) and victim.in_play:
            core.roster.change_state(victim, "dead")
            self.lay_out(
                victim, core.clock.tick + core.clock.ticks(victim.profile.body.corpse_time)
            )

    def lay_out(self, corpse: EnemyState, until: int) -> None:
        """Have a corpse removed in a tick."""
        self.remove_at[corpse] = until
        self._book(corpse, until)

    def _alert(self, victim: EnemyState, attacker: BodyState | None) -> None:
        """It turns on a foe. Hurt by a friend or by nobody, it looks around where it stands."""
        if attacker and attacker is not victim and victim.archetype.hunts(attacker.team):
            who, place = attacker.slot if attacker.alive else NOBODY, attacker.place()
        else:
            who, place = NOBODY, victim.place()
        if self._untold is None:
            self._perception.tell([victim.slot], who, place, Source.HURT)
        else:
            self._untold.setdefault((who, place), {})[victim.slot] = None
        self._core.alarms.wake(victim)

    def _tell_victims(self) -> None:
        if self._untold:
            for (who, place), slots in self._untold.items():
                self._perception.tell([*slots], who, place, Source.HURT)
            self._untold.clear()
