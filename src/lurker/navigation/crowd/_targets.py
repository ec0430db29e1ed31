"""Keeping bodies out of targets, however hard those behind them push."""

from __future__ import annotations

from lurker._jit import Ints, helper
from lurker.geometry._vectors import Vec2, distance, dot, length, minus, plus, scaled
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._snapshot import LONGEST_STEP, find_neighbours, level_with
from lurker.navigation.crowd._state import Snapshot, place_of

_NEAREST = 0.98  # of the sum of the radii: just touching, so that a hidden target can be felt
_STEP_OUT = 2.0  # metres a second at which a body leaves a target that it is inside
_STANDING = 0.05  # metres a second below which a target is not walking into it


@helper
def keep_out_of_targets(
    snapshot: Snapshot, agent: Agent, step: Vec2, shove: Vec2, seconds: float, found: Ints
) -> tuple[Vec2, Vec2]:
    """Slide a step and a shove round the targets, and leave any that the body is inside.

    Only a move that would touch a target is changed, so a hidden one changes no other track. A
    target that walks on into a body does not drive it back.
    """
    here = place_of(agent)
    for index in range(find_neighbours(snapshot, here, agent.radius + LONGEST_STEP, found)):
        other = snapshot.neighbours[found[index]]
        if not other.target or not level_with(agent, other):
            continue
        offset = minus(Vec2(other.x, other.y), here)
        between, nearest = length(offset), _NEAREST * (agent.radius + other.radius)
        if between > nearest and distance(plus(step, shove), offset) >= nearest:
            continue
        normal = (
            scaled(offset, 1.0 / between) if between > 1e-9 else Vec2(agent.face_x, agent.face_y)
        )
        advancing = dot(Vec2(other.vx, other.vy), normal) < -_STANDING
        room = max(between - nearest, 0.0 if advancing else -_STEP_OUT * seconds)
        step = minus(step, scaled(normal, max(dot(step, normal) - max(room, 0.0), 0.0)))
        shove = minus(shove, scaled(normal, max(dot(plus(step, shove), normal) - room, 0.0)))
    return step, shove
