"""The tests of sight that come before the ray: range, then view angle."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import helper, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, dot, length
from lurker.navigation.crowd import Agent
from lurker.senses._tables import CHEST, HEAD, SHOULDER, Scene, SenseParameters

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
def eye_of(agent: Agent, params: SenseParameters) -> Vec3:
    return Vec3(agent.x, agent.y, agent.z + params.eye_height)


@inline
def gaze_of(agent: Agent, params: SenseParameters) -> Vec2:
    """Its facing, turned as its head is. A row that sets no turn has a head_sin of 0."""
    cos, sin = params.head_cos if params.head_sin != 0.0 else 1.0, params.head_sin
    return Vec2(agent.face_x * cos - agent.face_y * sin, agent.face_x * sin + agent.face_y * cos)


@inline
def part_of(other: Agent, eye: Vec3, side: float) -> Vec3:
    """A shoulder, with a side of 1 or -1 as seen from an eye, or with 0 the head."""
    if side == 0.0:
        return Vec3(other.x, other.y, other.z + HEAD * other.height)
    x, y = other.x - eye.x, other.y - eye.y
    aside = side * SHOULDER * other.radius / max(math.hypot(x, y), 1e-9)
    return Vec3(other.x - y * aside, other.y + x * aside, other.z + CHEST * other.height)


@inline
def chest_of(agent: Agent) -> Vec3:
    return Vec3(agent.x, agent.y, agent.z + CHEST * agent.height)


@helper
def glimpse_at(agent: Agent, params: SenseParameters, chasing: bool, chest: Vec3) -> Glimpse:
    """Range and angle are in the plane of the ground or of a side view. Its own spot is in view."""
    rise = chest.z - eye_of(agent, params).z
    offset = Vec2(chest.x - agent.x, rise if params.upright else chest.y - agent.y)
    distance = length(offset)
    cosine = dot(offset, gaze_of(agent, params)) / distance if distance > _SLACK else 1.0
    least = params.chase_cosine if chasing else params.cosine
    in_height = abs(rise) <= params.vertical_range + _SLACK
    if params.half_height > 0.0:
        in_height &= abs(math.atan2(rise, distance) - params.pitch) <= params.half_height + _SLACK
    return Glimpse(
        distance,
        rise,
        cosine,
        distance <= params.range + _SLACK and params.range > 0.0,
        in_height,
        cosine >= least - _SLACK,
    )


@inline
def glimpse(agent: Agent, params: SenseParameters, chasing: bool, other: Agent) -> Glimpse:
    return glimpse_at(agent, params, chasing, chest_of(other))


@inline
def passes(view: Glimpse) -> bool:
    return view.in_range and view.in_height and view.in_view


@kernel
def view_of(scene: Scene, slot: int, who: int) -> tuple[float, float, bool, bool, bool]:
    """What a scan would find now: distance, cosine, and whether in range, height and view."""
    chasing = scene.watchers[slot].seeing
    view = glimpse(scene.agents[slot], scene.parameters[slot], chasing, scene.agents[who])
    return view.distance, view.cosine, view.in_range, view.in_height, view.in_view
