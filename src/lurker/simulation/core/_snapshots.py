"""Snapshots: plain facts about a world, gathered from its systems, for drawing and recording.

The keys are part of the recording format. Add to them, and never change one.
"""

from __future__ import annotations

from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._system import Facts


def of_world(core: Core) -> Facts:
    """What changes only when the game changes it."""
    facts: Facts = {"type": "world"}
    for snapshot in core.schedule.snapshots["snapshot"]:
        facts |= snapshot()
    return facts


def of_motion(core: Core) -> Facts:
    """What changes by itself, other than bodies' poses."""
    facts: Facts = {}
    for snapshot in core.schedule.snapshots["snapshot_motion"]:
        facts |= snapshot()
    return facts


def of_body(core: Core, body: BodyState) -> Facts:
    """All that is quick to find about a body, but its pose."""
    facts: Facts = {
        "name": name_of(body),
        "team": body.team,
        "alive": body.alive,
        "health": body.health,
        "radius": body.radius,
        "height": body.height,
    }
    if isinstance(body, TargetState):
        facts |= {"type": "target", "max_health": body.max_health}
    elif isinstance(body, EnemyState):
        facts |= {
            "type": "enemy",
            "max_health": body.profile.body.max_health,
            "group": body.group,
            "route": (*body.route, body.profile.patrol.mode),
            "state": body.state,
            "stunned_until": body.stunned_until,
        }
    for snapshot in core.schedule.snapshots["snapshot_body"]:
        facts |= snapshot(body)
    return facts


def in_depth(core: Core, enemy: EnemyState) -> Facts:
    """What takes longer to find about an enemy."""
    facts: Facts = {}
    for snapshot in core.schedule.snapshots["snapshot_in_depth"]:
        facts |= snapshot(enemy)
    return facts


def name_of(entity: Entity) -> str:
    """A word for its kind."""
    if isinstance(entity, EnemyState):
        return entity.profile.name
    return entity.team if isinstance(entity, BodyState) else type(entity.handle).__name__.lower()
