"""The tests of sight that come before the ray: range, then view angle."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, dot, length
from lurker.navigation.crowd import Agent
from lurker.senses._tables import CHEST, Scene, SenseParameters

_SLACK = 1e-9  # So that a target exactly at a limit is inside it, however the level is placed.


class Glimpse(NamedTuple):
    """Where a body lies in an enemy's view, and which tests it passes."""

    distance: float
    rise: float
    cosine: float
    in_range: bool
    in_height: bool
    in_view: bool


@inline
def eye_of(agent: Agent, acuity: SenseParameters) -> Vec3:
    return Vec3(agent.x, agent.y, agent.z + acuity.eye_height)


@inline
def chest_of(agent: Agent) -> Vec3:
    return Vec3(agent.x, agent.y, agent.z + CHEST * agent.height)


@helper
def glimpse_at(agent: Agent, acuity: SenseParameters, chasing: bool, chest: Vec3) -> Glimpse:
    """Range and angle are on the ground plane. A body at the enemy's own spot is in view."""
    offset = Vec2(chest.x - agent.x, chest.y - agent.y)
    distance = length(offset)
    rise = chest.z - eye_of(agent, acuity).z
    cosine = dot(offset, Vec2(agent.face_x, agent.face_y)) / distance if distance > _SLACK else 1.0
    least = acuity.chase_cosine if chasing else acuity.cosine
    return Glimpse(
        distance,
        rise,
        cosine,
        distance <= acuity.range + _SLACK and acuity.range > 0.0,
        abs(rise) <= acuity.vertical_range + _SLACK,
        cosine >= least - _SLACK,
    )


@inline
def glimpse(agent: Agent, acuity: SenseParameters, chasing: bool, other: Agent) -> Glimpse:
    return glimpse_at(agent, acuity, chasing, chest_of(other))


@inline
def passes(view: Glimpse) -> bool:
    return view.in_range and view.in_height and view.in_view


@kernel
def view_of(scene: Scene, slot: int, who: int) -> tuple[float, float, bool, bool, bool]:
    """What a scan would find now: distance, cosine, and whether in range, height and view."""
    chasing = scene.watchers[slot].seeing
    view = glimpse(scene.agents[slot], scene.acuities[slot], chasing, scene.agents[who])
    return view.distance, view.cosine, view.in_range, view.in_height, view.in_view
