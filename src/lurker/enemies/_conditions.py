"""Ready conditions. The world wakes an enemy when any of them changes, so none is polled."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker._checks import number
from lurker.brains import Condition, condition
from lurker.enemies._leads import lead_of

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy


@condition(poll=False)
def sees_target(enemy: Enemy) -> bool:
    """It has a target in sight. For a ``relentless`` enemy, having a target is enough."""
    return enemy.sees() or (enemy.profile.memory.relentless and lead_of(enemy) == "relentless")


@condition(poll=False)
def target_in_reach(enemy: Enemy) -> bool:
    """It could strike its target from here, or has begun to and must follow through."""
    return enemy.in_reach or enemy.attacking or enemy.recovering


@condition(poll=False)
def remembers_target(enemy: Enemy) -> bool:
    """It has a last known position: from sight, a noise, a report or a wound."""
    return lead_of(enemy) != ""


@condition(poll=False)
def has_route(enemy: Enemy) -> bool:
    """It has waypoints to patrol."""
    return bool(enemy.route)


def health_below(share: float) -> Condition:
    """A condition that its health is at or under a share of the most. It is polled."""
    share = number(share, "share", least=0, most=1)
    return condition(
        lambda enemy: enemy.health <= share * enemy.max_health, name=f"health_below {share:g}"
    )


def target_near(metres: float | None = None) -> Condition:
    """A condition that any target is this near, walls and facing aside.

    With no distance, it is the enemy's sight range. Unlike the others, it is polled.
    """
    if metres is None:
        return condition(lambda enemy: enemy.is_near(), name="target_near")
    reach = number(metres, "metres", least=0)
    return condition(
        lambda enemy: enemy.is_near(within=reach * enemy.world.level.units_per_metre),
        name=f"target_near {reach:g} m",
    )
