"""What happens when a wind-up ends: a blow, a sweep, a blast, a shot or a volley."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._inner import moved
from lurker.geometry._layers import OPAQUE
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.combat import _ballistics
from lurker.simulation.systems.combat._attacks import Move
from lurker.simulation.systems.combat._harm import Harm, Launch
from lurker.simulation.systems.combat._lines import Line, Lines, gap_between
from lurker.simulation.systems.combat._wounds import Wounds

_WIDE_OF_THE_MARK = (1.5, 4.0)  # how far to the side a miss goes, in the victim's radii
_RUNNING = 5.0  # metres a second, at which ``moving_accuracy`` applies in full
_RANGE_IN_REACHES = 2.0
_LONGEST_LOB = 30.0  # seconds
_STILL: Inner = (0.0, 0.0, 0.0)


@dataclass(slots=True)
class Swing:
    """An attack under way. Times are ticks.

    Attributes:
        mark: Where the victim stood at the start, or was expected to by a locked aim.
        tick: When it next strikes, or DASHING.
        strikes: How many of its burst are still to come.
    """

    victim: BodyState
    mark: Inner
    tick: int
    name: str | None = None
    began: int = 0
    strikes: int = 1
    high: bool = False


DASHING = -1


class Strikes:
    """Settles one strike of a swing.

    Attributes:
        launch: Puts a projectile in flight.
    """

    def __init__(self, core: Core, collision: CollisionWorld, lines: Lines, wounds: Wounds) -> None:
        self._core = core
        self._collision = collision
        self._lines = lines
        self._wounds = wounds
        self.launch: Callable[[Launch, Harm], object] = lambda shot, harm: None

    def strike(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        """Make one strike."""
        attack = move.settings
        if attack.projectile_speed:
            self._fire(enemy, swing, move)
        elif attack.blast_radius and not move.ranged:
            self._slam(enemy, swing, move)
        elif attack.arc < 360.0:
            self._sweep(enemy, swing, move)
        else:
            self._single(enemy, swing, move)

    def harm(self, enemy: EnemyState, move: Move) -> Harm:
        """What one hit does. The damage is drawn now."""
        attack, profile = move.settings, enemy.profile
        sides = (None, None) if attack.friendly_fire else (profile.team, profile.sight.targets)
        effects = attack.blast_radius, attack.knockback, attack.stun
        return Harm(enemy, move.name, enemy.random.uniform(*attack.damage), *effects, *sides)

    def _harm_for(self, enemy: EnemyState, victim: BodyState, move: Move) -> Harm:
        """`harm`, widened to the victim's team if it was told to attack one that it spares."""
        harm = self.harm(enemy, move)
        if harm.harms(victim):
            return harm
        hunts = None if harm.hunts is None else (*harm.hunts, victim.team)
        return harm._replace(team=None, hunts=hunts)

    def locked_mark(self, line: Line, victim: BodyState, move: Move) -> Inner:
        """Where a locked aim points: ahead of the victim, for a projectile that leads it."""
        attack, drift = move.settings, self._drift(victim, move)
        if not (attack.lock_aim and attack.projectile_speed and any(drift)):
            return line.mark
        mark = moved(line.mark, drift, attack.wind_up)
        flight = _ballistics.solve(
            line.origin, mark, drift, attack.projectile_speed, attack.projectile_gravity, line.high
        )
        return moved(mark, drift, flight.seconds if flight else 0.0)

    def announce(
        self, kind: str, enemy: EnemyState, swing: Swing, origin: Inner, aim: Inner
    ) -> None:
        """Emit ``AttackStarted`` or ``Attacked``."""
        frame = self._core.frame
        self._core.events.emit(
            kind,
            enemy,
            enemy=enemy.handle,
            target=swing.victim.handle,
            origin=frame.point_out(*origin),
            aim=frame.direction_out(*aim),
            name=swing.name,
        )

    def aim(self, enemy: EnemyState, origin: Inner, mark: Inner) -> Inner:
        """The unit vector from an origin to a mark."""
        x, y, z = (
            mark[0] - origin[0],
            mark[1] - origin[1],
            0.0 if self._core.flat else mark[2] - origin[2],
        )
        size = math.hypot(x, y, z)
        return (x / size, y / size, z / size) if size > 1e-9 else (*enemy.heading(), 0.0)

    def _single(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        attack, victim = move.settings, swing.victim
        found = self._lines.to_land(enemy, victim, move)
        lands = isinstance(found, Line)
        origin, mark, _ = found if isinstance(found, Line) else Line(enemy.chest(), swing.mark)
        if attack.lock_aim:
            lands, mark = lands and self._on_line(enemy, victim, swing.mark), swing.mark
        if lands and move.ranged and enemy.random.random() >= self._accuracy(enemy, victim, move):
            lands, mark = False, self._astray(enemy, victim, mark)
        self.announce("Attacked", enemy, swing, origin, aim := self.aim(enemy, origin, mark))
        if lands and attack.hits:
            self._wounds.land(self.harm(enemy, move), victim, mark, aim)

    def _sweep(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        """It hits everybody in the arc: round its locked aim, or else round its facing."""
        attack, here = move.settings, enemy.chest()
        aim = self.aim(enemy, here, swing.mark) if attack.lock_aim else (*enemy.heading(), 0.0)
        self.announce("Attacked", enemy, swing, here, aim)
        if not attack.hits:
            return
        harm, bearing = self.harm(enemy, move), math.atan2(aim[1], aim[0])
        for body in self._wounds.bodies_near(here, enemy.radius + move.reach + enemy.height):
            (x, y, _), chosen = body.place(), body is swing.victim
            turn = math.remainder(math.atan2(y - here[1], x - here[0]) - bearing, math.tau)
            if abs(turn) > math.radians(attack.arc) / 2 + 1e-9 or not (chosen or harm.harms(body)):
                continue
            in_line = isinstance(self._lines.to_land(enemy, body, move), Line)
            if in_line and (
                not move.ranged or enemy.random.random() < self._accuracy(enemy, body, move)
            ):
                self._wounds.strike(harm, body, self.aim(enemy, here, body.chest()))

    def _slam(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        """A blast round the attacker if it covers its reach, and otherwise where it aimed."""
        attack, here, victim = move.settings, enemy.chest(), swing.victim
        follows = not attack.lock_aim and isinstance(self._lines.to_land(enemy, victim, move), Line)
        mark = victim.chest() if follows else swing.mark
        self.announce("Attacked", enemy, swing, here, self.aim(enemy, here, mark))
        if attack.hits:
            centre = here if attack.blast_radius >= attack.reach else mark
            self._wounds.land(self._harm_for(enemy, victim, move), None, centre, _STILL)

    def _fire(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        attack, victim = move.settings, swing.victim
        origin, mark, drift = enemy.chest(), swing.mark, _STILL
        line = self._lines.clear_line(enemy, victim, move) if victim.alive else None
        if (
            line
            and not attack.lock_aim
            and self._collision.is_clear(line.origin, line.mark, OPAQUE)
        ):
            lobbed = self._lines.to_land(enemy, victim, move) if attack.projectile_gravity else line
            origin, mark, swing.high = lobbed if isinstance(lobbed, Line) else line
            drift, swing.mark = self._drift(victim, move), mark
        elif line:
            origin = line.origin
        if move.spares_friends and self._lines.friend_in(
            enemy, victim, Line(origin, mark, swing.high)
        ):
            return
        if (
            accuracy := self._accuracy(enemy, victim, move)
        ) < 1.0 and enemy.random.random() >= accuracy:
            mark = self._astray(enemy, victim, mark)
        velocity = self._velocity(enemy, Line(origin, mark, swing.high), drift, move)
        self.announce("Attacked", enemy, swing, origin, self.aim(enemy, _STILL, velocity))
        way = attack.projectile_range or _RANGE_IN_REACHES * (
            move.reach + enemy.radius + victim.radius
        )
        seconds = way / attack.projectile_speed
        if attack.projectile_gravity:  # A lob's range is over the ground, and has no default.
            across = math.hypot(*velocity[:2]) if attack.projectile_range else 0.0
            seconds = min(way / across, _LONGEST_LOB) if across else _LONGEST_LOB
        for angle in _ballistics.fan_angles(attack.count, attack.spread) if attack.hits else ():
            each = _ballistics.turned(velocity, angle, bool(self._core.frame.side))
            shot = Launch(
                origin, each, attack.projectile_gravity, attack.projectile_radius, seconds
            )
            self.launch(shot, self._harm_for(enemy, victim, move))

    def _velocity(self, enemy: EnemyState, line: Line, drift: Inner, move: Move) -> Inner:
        speed, gravity = move.settings.projectile_speed, move.settings.projectile_gravity
        origin, mark, high = line
        if self._core.flat and not gravity:
            mark = (*mark[:2], origin[2])
        if solution := _ballistics.solve(origin, mark, drift, speed, gravity, high):
            return solution.velocity
        # The target has got out of range meanwhile, so it is thrown as far as it will go.
        x, y, _ = self.aim(enemy, origin, (*mark[:2], origin[2]))
        return moved(_STILL, (x, y, 1.0), speed / math.sqrt(2))

    def _drift(self, victim: BodyState, move: Move) -> Inner:
        """The velocity to allow for. A hop or a fall is not led, since it does not last."""
        x, y, z = victim.velocity()
        flies = isinstance(victim, EnemyState) and victim.profile.movement.flies
        return moved(_STILL, (x, y, z if flies else 0.0), move.settings.lead)

    def _accuracy(self, enemy: EnemyState, victim: BodyState, move: Move) -> float:
        attack, chance = move.settings, move.settings.accuracy
        if attack.far_accuracy is not None:
            chance += (attack.far_accuracy - chance) * min(
                gap_between(enemy, victim) / move.reach, 1.0
            )
        pace = min(math.hypot(*victim.velocity()) / _RUNNING, 1.0)
        return chance * (1.0 + (attack.moving_accuracy - 1.0) * pace)

    def _on_line(self, enemy: EnemyState, victim: BodyState, mark: Inner) -> bool:
        """Whether a victim is still on the line of a locked aim."""
        here, (x, y, _) = enemy.chest(), victim.place()
        east, north, _ = self.aim(enemy, here, (*mark[:2], here[2]))
        x, y = x - here[0], y - here[1]
        return x * east + y * north >= 0.0 and abs(x * north - y * east) <= victim.radius + 1e-9

    def _astray(self, enemy: EnemyState, victim: BodyState, mark: Inner) -> Inner:
        """Where a miss goes, so that a game's own projectile misses too."""
        here = enemy.chest()
        x, y, _ = self.aim(enemy, here, (*mark[:2], here[2]))
        wide = enemy.random.uniform(*_WIDE_OF_THE_MARK) * max(victim.radius, 0.1)
        if self._core.frame.side:
            return (*mark[:2], victim.place()[2] + victim.height + wide)
        wide *= enemy.random.choice((-1, 1))
        return (mark[0] - y * wide, mark[1] + x * wide, mark[2])
