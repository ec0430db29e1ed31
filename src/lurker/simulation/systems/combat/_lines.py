"""Lines of fire: whether an attack can get to its victim from here, and if not, why."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.senses._bodies import first_body
from lurker.senses._reach import gap
from lurker.senses._senses import Senses
from lurker.senses._tables import HEAD, SHOULDER
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.combat import _ballistics
from lurker.simulation.systems.combat._attacks import Move
from lurker.simulation.systems.perception._sightlines import BLOCKERS

_ARC_LEGS = 8
_STILL: Inner = (0.0, 0.0, 0.0)
_AT_THE_FEET = 0.05  # metres above them, for a lob that bursts


class Line(NamedTuple):
    """From where, at what point of the victim, and for a lob whether by the high arc."""

    origin: Inner
    mark: Inner
    high: bool = False


def gap_between(one: BodyState, other: BodyState, at: Inner | None = None) -> float:
    """The gap between two bodies, or what it would be with the other ``at`` a place."""
    (x, y, z), (far_x, far_y, far_z) = one.place(), at or other.place()
    apart, radii = math.hypot(far_x - x, far_y - y), one.radius + other.radius
    return gap(apart, radii, far_z - z, one.height, other.height)


class Lines:
    """Asking changes nothing."""

    def __init__(self, core: Core, collision: CollisionWorld, senses: Senses) -> None:
        self._core = core
        self._collision = collision
        self._senses = senses

    def to_begin(self, enemy: EnemyState, victim: BodyState, move: Move) -> Line | str:
        """The line for an attack that is to start now, or the reason why there is none."""
        least = move.settings.min_range
        if least and victim.alive and gap_between(enemy, victim) < least:
            return "too near"
        line = self.to_land(enemy, victim, move)
        if isinstance(line, Line) and move.spares_friends and self.friend_in(enemy, victim, line):
            return "a friend in the line"
        return line

    def to_land(self, enemy: EnemyState, victim: BodyState, move: Move) -> Line | str:
        """The line by which a blow would land now, or the reason why there is none."""
        if not victim.alive:
            return "its target is dead"
        if gap_between(enemy, victim) > move.reach:
            return "too far"
        line = self.clear_line(enemy, victim, move)
        if line is None:
            hit = self._collision.cast(enemy.chest(), victim.chest(), move.mask)
            return f"blocked by the {BLOCKERS.get(hit.layer if hit else 0, 'wall')}"
        attack = move.settings
        lobbed = attack.projectile_speed and attack.projectile_gravity
        return self._lob(line, victim, move) if lobbed else line

    def clear_line(self, enemy: EnemyState, victim: BodyState, move: Move) -> Line | None:
        """Chest to chest, or else from the eye to whatever part shows. The senses test the same."""
        origin, chest = enemy.chest(), victim.chest()
        if self._collision.is_clear(origin, chest, move.mask):
            return Line(origin, chest)
        if not move.at_parts:
            return None
        (x, y, z), (far_x, far_y, far_z) = enemy.place(), victim.place()
        eye, east, north = (x, y, z + enemy.eye_height()), far_x - x, far_y - y
        aside = SHOULDER * victim.radius / max(math.hypot(east, north), 1e-9)
        parts = [chest, (far_x, far_y, far_z + HEAD * victim.height)]
        for side in () if self._core.frame.side else (aside, -aside):
            parts.append((far_x - north * side, far_y + east * side, chest[2]))
        is_clear = self._collision.is_clear
        # A shoulder that pokes through a thin wall cannot be hit from the far side.
        shown = (
            at for at in parts if is_clear(eye, at, move.mask) and is_clear(chest, at, move.mask)
        )
        return next((Line(eye, at) for at in shown), None)

    def friend_in(self, enemy: EnemyState, victim: BodyState, line: Line) -> bool:
        """Whether somebody that it does not hunt stands between."""
        if line.high:
            return False
        senses, level = self._senses, self._core.flat
        friends = senses.of_teams(senses.bodies(), ~enemy.archetype.hunted)
        a, b = (Vec3(x, y, 0.0 if level else z) for x, y, z in line[:2])
        ignored = np.array([enemy.slot, victim.slot], np.int32)
        return first_body(self._core.space.table, friends, ignored, a, b, 1.0)[1] <= 1.0

    def _lob(self, line: Line, victim: BodyState, move: Move) -> Line | str:
        """The low arc if that is clear, and else the high one."""
        attack, (x, y, z) = move.settings, victim.place()
        mark = (x, y, z + _AT_THE_FEET) if attack.blast_radius else line.mark
        speed, gravity = attack.projectile_speed, attack.projectile_gravity
        for high in (False, True):
            solution = _ballistics.solve(line.origin, mark, _STILL, speed, gravity, high)
            if solution is None:
                return "too far"
            points = np.array(_ballistics.arc(line.origin, solution, gravity, _ARC_LEGS))
            if self._collision.clear(points[:-1], points[1:], move.mask).all():
                return Line(line.origin, mark, high)
        return "blocked by the wall"
