"""Layers for attacks and projectiles."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from lurker.debug._ground import arc
from lurker.debug._palette import AMBER, RED, WHITE, faded
from lurker.debug._scope import DrawnBody, DrawnEnemy, Scope
from lurker.debug._shapes import Dot, Fan, Line, Shape
from lurker.geometry._frame import Inner, Point
from lurker.geometry._inner import moved
from lurker.geometry._layers import SOLID
from lurker.senses._tables import CHEST
from lurker.simulation.systems.combat._ballistics import fan_angles, turned
from lurker.simulation.systems.projectiles._system import SNAPSHOT_STEP

_RING_SPOKES = 2.0  # metres
_WAIST = 1.0  # metres: the height at which a line along the ground is tested for walls
_DANGER = (255, 110, 60, 255)


def attacks(scope: Scope) -> Iterator[Shape]:
    """The ground that each attack under way threatens, and the line of each dash."""
    for enemy in scope.living:
        if end := enemy.facts.get("dash_to"):
            feet = scope.frame.point_in(enemy.position, "position")
            stop = _cut_short(scope, feet, moved(end, feet, -1.0), 1.0)
            yield Line((enemy.position, scope.frame.point_out(*stop)), _DANGER, width=3)
        elif attack := enemy.facts.get("attack"):
            yield from _warning(scope, enemy, attack)


def projectiles(scope: Scope) -> Iterator[Shape]:
    """Each projectile in flight."""
    inner = np.reshape(scope.facts.get("projectiles", ()), (-1, 3)) * SNAPSHOT_STEP
    for point in scope.frame.points_out(inner).tolist():
        yield Dot(tuple(point), AMBER, size=7)
        yield Dot(tuple(point), WHITE, size=3)


def _warning(scope: Scope, enemy: DrawnEnemy, attack: Mapping[str, Any]) -> Iterator[Shape]:
    frame, radius = scope.frame, enemy.facts["radius"]
    feet = frame.point_in(enemy.position, "position")
    victim = next(
        (it for it in (*scope.targets, *scope.enemies) if it.id == attack["victim"]), None
    )
    mark = _chest(scope, victim) if victim and not attack["lock_aim"] else attack["mark"]
    size = math.hypot(mark[0] - feet[0], mark[1] - feet[1]) or 1.0
    aim = ((mark[0] - feet[0]) / size, (mark[1] - feet[1]) / size, 0.0)
    reach = radius + attack["reach"]
    if attack["dash"]:
        end = _cut_short(scope, feet, aim, attack["dash"])
        sides = [
            moved(at, turned(aim, math.pi / 2, False), way)
            for at, way in ((feet, radius), (end, radius), (end, -radius), (feet, -radius))
        ]
        yield from _area([frame.point_out(*corner) for corner in sides])
    elif attack["projectile_speed"] and not attack["blast_radius"]:
        way = min(reach, _RING_SPOKES + radius) if attack["spread"] >= 180 else reach
        start, toward, _ = _line_of_fire(scope, enemy, mark)
        for angle in fan_angles(attack["count"], attack["spread"]):
            end = _cut_short(scope, start, turned(toward, angle, bool(frame.side)), way, lift=0.0)
            ends = frame.point_out(*start), frame.point_out(*end)
            yield Line(ends, faded(_DANGER, 0.7), width=2)
    elif blast := attack["blast_radius"]:
        round_itself = blast >= attack["reach"] and not attack["projectile_speed"]
        centre = enemy.position if round_itself else frame.point_out(mark[0], mark[1], feet[2])
        yield from _area(arc(scope.level, centre, blast * frame.units_per_metre).tolist())
    elif attack["arc"] < 360:
        facing = frame.direction_out(*aim) if attack["lock_aim"] else enemy.facing
        rim = arc(scope.level, enemy.position, reach * frame.units_per_metre, facing, attack["arc"])
        yield from _area([enemy.position, *rim.tolist()])
    else:
        start, toward, away = _line_of_fire(scope, enemy, mark)
        end = moved(start, toward, min(away, reach))
        yield Line((frame.point_out(*start), frame.point_out(*end)), RED, width=3)


def _chest(scope: Scope, body: DrawnBody) -> Inner:
    x, y, z = scope.frame.point_in(body.position, "position")
    return x, y, z + CHEST * body.facts["height"]


def _line_of_fire(scope: Scope, enemy: DrawnEnemy, mark: Inner) -> tuple[Inner, Inner, float]:
    """Where a shot starts, its unit vector and its length. Seen from above, it is level."""
    start = _chest(scope, enemy)
    end = mark if scope.frame.has_heights else (mark[0], mark[1], start[2])
    away = math.dist(start, end) or 1.0
    return start, moved((0.0, 0.0, 0.0), moved(end, start, -1.0), 1 / away), away


def _cut_short(scope: Scope, feet: Inner, aim: Inner, way: float, lift: float = _WAIST) -> Inner:
    """Where a line meets a wall, tested at ``lift`` above it."""
    start = (*feet[:2], feet[2] + lift)
    hit = scope.collision and scope.collision.cast(start, moved(start, aim, way), SOLID)
    return moved(feet, aim, way * (hit.share if hit else 1.0))


def _area(outline: list[Point]) -> Iterator[Shape]:
    points = np.array(outline)
    yield Fan(points, faded(_DANGER, 0.3))
    yield Line(points, _DANGER, width=2, closed=True)
