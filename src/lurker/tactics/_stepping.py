"""A short step across a threat's line of fire. A query would do, at ten times the cost."""

from __future__ import annotations

import math

from lurker.geometry._frame import Inner, Point
from lurker.geometry._layers import OPAQUE
from lurker.senses._tables import CHEST
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._claims import elbow_room
from lurker.simulation.systems.tactics._measures import distances_to
from lurker.tactics._asking import Asker

_STRIDE, _LEAST_STRIDE = 2.5, 1.2  # metres
# Degrees from straight at the threat: when too near, in range, and about to be out of range.
_BACK, _ACROSS, _FORWARD = (110.0, 170.0), (70.0, 110.0), (40.0, 80.0)


def side_step(enemy: Enemy, least: float, most: float) -> Point | None:
    """A free place a stride to one side that sees its threat, tending to within these metres."""
    asker = Asker(enemy)
    if (threat := asker.find("threat")) is None:
        return None
    state, collision = asker.state, asker.systems.terrain.collision
    here, chest = state.place(), CHEST * state.profile.body.height
    away = math.dist(here, threat.place)
    turns = _BACK if away < least else _FORWARD if away > most - _STRIDE else _ACROSS
    turn = math.radians(enemy.random.uniform(*turns)) * enemy.random.choice((-1, 1))
    ahead = math.atan2(threat.place[1] - here[1], threat.place[0] - here[0])
    for angle in (ahead + turn, ahead - turn):
        x, y, z = spot = _stride(asker, angle)
        if (
            math.dist(here, spot) >= _LEAST_STRIDE
            and math.dist(threat.place, spot) >= min(least, away)
            and collision.is_clear(threat.eye(), (x, y, z + chest), OPAQUE)
            and distances_to(asker.friends(), spot).min(initial=math.inf) >= elbow_room(state)
        ):
            return asker.frame.point_out(x, y, z)
    return None


def _stride(asker: Asker, angle: float) -> Inner:
    state, (x, y, z) = asker.state, asker.state.place()
    east, north = _STRIDE * math.cos(angle), _STRIDE * math.sin(angle)
    end = (x + math.copysign(_STRIDE, east), y, z) if asker.frame.side else (x + east, y + north, z)
    return asker.systems.movement.mover_of(state).slide(state.archetype, (x, y, z), end)
