"""Ready leaves for an enemy that keeps company with its ``leader``."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from lurker.brains import FAILURE, RUNNING, Run, Status, action, condition

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._body import Body
    from lurker.simulation.api._enemy import Enemy

_RETHINK = 0.1  # seconds
_LOOKS_AHEAD = 1.0  # seconds of the leader's walk that it keeps clear of
_ROOM = 0.5  # metres left beside the leader's line
_BACK_WITHIN = 0.5  # of the leash


@action(poll=False)
def escort(enemy: Enemy, run: Run) -> Status:
    """Follow its leader at ``escort.distance``, and step out of its way. With none, it fails."""
    if (leader := enemy.leader) is None:
        return FAILURE
    run.wake_in(_RETHINK)
    if run.data.get("order") == "aside" and enemy.move_status == "moving":
        return RUNNING
    if spot := _out_of_the_way(enemy, leader):
        run.data["order"] = "aside"
        enemy.go_to(spot, run=True)
    elif run.data.get("order") != leader.id:
        run.data["order"] = leader.id
        enemy.follow(
            leader, within=enemy.profile.escort.distance * enemy.world.level.units_per_metre
        )
    return RUNNING


def _out_of_the_way(enemy: Enemy, leader: Body) -> Point | None:
    """A place beside the leader's line, or in a corridor ahead of it, if it is about to be met."""
    level = enemy.world.level
    across, along = (0, 2) if level.up == "y" else (0, 1)
    going = complex(leader.velocity[across], leader.velocity[along])
    if not going or level.side_view:
        return None
    here, way = enemy.position, going / abs(going)
    offset = (
        complex(here[across] - leader.position[across], here[along] - leader.position[along]) / way
    )
    clear = enemy.radius + leader.radius + _ROOM * level.units_per_metre
    if not (0 < offset.real < clear + _LOOKS_AHEAD * abs(going) and abs(offset.imag) < 0.7 * clear):
        return None
    side = math.copysign(clear, offset.imag)
    for step in (1j * (side - offset.imag), 1j * (-side - offset.imag), 2 * clear):
        spot = list(here)
        spot[across] += (step * way).real
        spot[along] += (step * way).imag
        if enemy.can_reach(spot, exactly=True) and enemy.world.line_of_sight(
            enemy.eye, _at_eye(enemy, spot)
        ):
            return tuple(spot)
    return None


def _at_eye(enemy: Enemy, spot: list[float]) -> Point:
    return tuple(
        at + eye - foot for at, eye, foot in zip(spot, enemy.eye, enemy.position, strict=True)
    )


def _from_leader(enemy: Enemy, place: Point) -> float:
    """In lengths of its leash. With no leader, everywhere is near."""
    leash = enemy.profile.escort.leash * enemy.world.level.units_per_metre
    return 0.0 if enemy.leader is None else math.dist(place, enemy.leader.position) / leash


@condition
def leader_threatened(enemy: Enemy) -> bool:
    """It is back with its leader, and knows of somebody that it hunts within the leash of there."""
    memory = enemy.memory
    if (
        memory is None
        or memory.target is None
        or not (enemy.sees() or memory.source in ("hurt", "touch"))
    ):
        return False
    return (
        _from_leader(enemy, enemy.position) <= _BACK_WITHIN
        and _from_leader(enemy, memory.position) <= 0.8
    )


@condition
def leash_run_out(enemy: Enemy) -> bool:
    """It is farther from its leader than ``escort.leash``."""
    return _from_leader(enemy, enemy.position) > 1.0
