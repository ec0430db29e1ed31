"""Asking the senses' own kernels about one enemy and one body. It changes nothing."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from lurker.geometry import _layers
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.senses._bodies import first_body
from lurker.senses._sight import view_of
from lurker.senses._tables import CHEST
from lurker.simulation._body import Body
from lurker.simulation._explanation import Blocker, Explanation, Exposure

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy

_BLOCKERS: dict[int, Blocker] = {
    _layers.COVER: "cover",
    _layers.BARRIER: "barrier",
    _layers.DOOR: "door",
    _layers.OBSTACLE: "obstacle",
}


def explain(enemy: Enemy, target: Body) -> Explanation:
    """Gather what ``enemy.explain`` says."""
    world = enemy._world
    alive = enemy._alive and target._alive
    hunted = alive and target is not enemy and world._kinds.hunts(enemy._kind, target._team)
    reason, since = _why(enemy)
    return Explanation(
        enemy=enemy,
        target=target,
        time=world.time,
        hunted=hunted,
        seen=enemy.sees(target),
        half_angle=enemy.sight_angle / 2,
        heard=_heard(enemy, target),
        memory=enemy.memory_of(target),
        awareness=enemy.awareness(target),
        alertness=enemy.alertness(target),
        state=enemy._state,
        reason=reason,
        since=since,
        **(_sight(enemy, target, hunted) if alive else _no_sight(enemy, target)),
    )


def _sight(enemy: Enemy, target: Body, hunted: bool) -> dict[str, Any]:
    world, senses, scale = enemy._world, enemy._world._senses, enemy._world._frame.units_per_metre
    distance, cosine, in_range, in_height, in_view = view_of(
        senses.scene, enemy._slot, target._slot
    )
    blocked_at, blocked_by = _blockage(enemy, target)
    reach, concealed, light, exposure = enemy._kind.sight_range, False, None, None
    if senses.noticing:
        world._stealth.refresh()
        look = senses.noticing.look(senses.scene, enemy._slot, target._slot, world._clock.tick)
        reach, concealed = look["range"], look["concealed"]
        in_range = in_range and distance <= reach + 1e-9
        if look["shown"] and blocked_by != "enemy":
            blocked_at = blocked_by = None
        if enemy._kind.keenness is not None:
            light = look["light"]
        if enemy._profile.awareness.gradual:
            names = ("distance", "angle", "light", "stance", "speed", "nerves")
            factors = {name: look[f"by_{name}"] for name in names}
            exposure = Exposure(rate=look["rate"], shown=look["shown"], **factors)
    in_cone = hunted and in_range and in_height and in_view
    return {
        "visible": in_cone and blocked_at is None and not concealed,
        "distance": distance * scale,
        "range": reach * scale,
        "in_range": in_range,
        "in_height": in_height,
        "angle": math.degrees(math.acos(min(max(cosine, -1.0), 1.0))),
        "in_view": in_view,
        "blocked_at": blocked_at and world._frame.point_out(*blocked_at),
        "blocked_by": blocked_by,
        "concealed": concealed,
        "light": light,
        "exposure": exposure,
    }


def _no_sight(enemy: Enemy, target: Body) -> dict[str, Any]:
    apart = math.dist(enemy._place()[:2], target._place()[:2]) * enemy._world._frame.units_per_metre
    return (
        {"distance": apart, "range": 0.0, "angle": 0.0}
        | dict.fromkeys(("visible", "in_range", "in_height", "in_view", "concealed"), False)
        | dict.fromkeys(("blocked_at", "blocked_by", "light", "exposure"))
    )


def _blockage(enemy: Enemy, target: Body) -> tuple[Inner | None, Blocker | None]:
    world, kind = enemy._world, enemy._kind
    (x, y, z), (far_x, far_y, far_z) = enemy._place(), target._place()
    eye, chest = Vec3(x, y, z + kind.eye_height), Vec3(far_x, far_y, far_z + CHEST * target._height)
    share, blocker = math.inf, None
    if hit := world._terrain.scenery.cast(eye, chest, kind.sight_mask):
        share, blocker = hit.share, _BLOCKERS.get(hit.layer, "wall")
    elif "enemies" in enemy._profile.sight.blocked_by:
        a, b = (each if world._frame.up else each._replace(z=0.0) for each in (eye, chest))
        both = np.array([enemy._slot, target._slot], np.int32)
        _, share = first_body(world._crowd.agents, world._senses.listeners(), both, a, b, 1.0)
        blocker = "enemy"
    if share > 1.0:
        return None, None
    x, y, z = (near + (far - near) * share for near, far in zip(eye, chest, strict=True))
    return (x, y, z), blocker


def _heard(enemy: Enemy, target: Body) -> float | None:
    world, row = enemy._world, enemy._row_of(target)
    ended: int = 0 if row is None else world._senses.traces["heard_by"].item(enemy._slot, row)
    return max(world.time - (ended - 1) / world._clock.rate, 0.0) if ended else None


def _why(enemy: Enemy) -> tuple[str, float | None]:
    if not enemy._alive:
        return "it has died" if enemy._state == "dead" else "it has left the world", None
    if enemy._mind is None:
        return "it has no brain, and obeys orders", None
    if not enemy._brain_enabled:
        return "the game has switched its brain off", None
    if enemy._commanded:
        return "the game has given it an order", None
    return enemy._mind.reason, enemy._mind.since
