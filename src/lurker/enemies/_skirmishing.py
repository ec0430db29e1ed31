"""Ready actions for an enemy that fights from a distance."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from lurker._checks import number
from lurker.brains import FAILURE, RUNNING, Node, Run, Status, action

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._enemy import Enemy

_RETHINK = 0.25  # seconds
_RETRY = 0.1  # seconds between tries at an attack
_STEP = (1.5, 4.0)  # metres to the next place to stand
_DRAWS = 10
_SIDE_STEP_EVERY = (1.5, 3.5)  # seconds
_MARGIN = 0.25  # of the band of ranges: how far into it to go, so as not to hover at its edge
_CHEST = 1.2  # metres above a target's feet


def keep_range(least: float, most: float) -> Node:
    """An action that keeps from ``least`` to ``most`` metres from the target, with its eyes on it.

    It backs away, closes in, and side-steps now and then or when its shot is blocked, always to
    where it will still see. It fails once the target is forgotten.
    """
    least = number(least, "least", least=0)
    most = number(most, "most", least=least)

    def hold_range(enemy: Enemy, run: Run) -> Status:
        if (memory := enemy.memory) is None:
            return FAILURE
        enemy.look_at(memory.target or memory.position)
        if run.due or not run.data:
            metre = enemy.world.level.units_per_metre
            _reposition(enemy, run, memory.position, least * metre, most * metre)
            run.wake_in(_RETHINK)
        return RUNNING

    return action(hold_range, poll=False, name=f"keep_range {least:g} to {most:g} m")


def _reposition(enemy: Enemy, run: Run, threat: Point, least: float, most: float) -> None:
    data, margin = run.data, _MARGIN * (most - least)
    away, moving = math.dist(enemy.position, threat), enemy.move_status == "moving"
    data.setdefault("step_at", run.now + enemy.random.uniform(*_SIDE_STEP_EVERY))
    if away > most or not enemy.sees():
        if not (moving and data.get("closing") == enemy.sees()):
            data["closing"] = enemy.sees()
            enemy.pursue(within=max(most - margin - 2 * enemy.radius, 0.0) if enemy.sees() else 0.0)
        return
    if data.pop("closing", None) is not None:
        enemy.stop()
        moving = False
    goal = enemy.destination if moving else None
    crowded = away < least and (
        goal is None
        or math.dist(goal, threat) < away + _STEP[0] * enemy.world.level.units_per_metre / 2
    )
    blocked = enemy.attack_ready and not enemy.can_attack()
    if crowded or (not moving and not enemy.attacking and (blocked or run.now >= data["step_at"])):
        data["step_at"] = run.now + enemy.random.uniform(*_SIDE_STEP_EVERY)
        wanted = min(max(away, least + margin), most - margin)
        if spot := _spot(enemy, threat, wanted, min(away, least)):
            enemy.go_to(spot, run=crowded or blocked)


def _spot(enemy: Enemy, threat: Point, wanted: float, nearest: float) -> Point | None:
    """Of some places a straight walk away that see the threat, the one best placed."""
    world, here = enemy.world, enemy.position
    metre = world.level.units_per_metre
    drawn = (enemy.random_point(_STEP[1] * metre, least=_STEP[0] * metre) for _ in range(_DRAWS))
    spots = [each for each in drawn if each and math.dist(each, threat) > nearest]
    lift = [eye - foot for eye, foot in zip(enemy.eye, here, strict=True)]
    chest = _raised(threat, lift, _CHEST * metre / (math.hypot(*lift) or 1.0))
    for spot in sorted(spots, key=lambda each: abs(math.dist(each, threat) - wanted)):
        halfway = tuple((a + b) / 2 for a, b in zip(here, spot, strict=True))
        eyes = (_raised(each, lift, 1.0) for each in (spot, halfway))
        in_view = all(world.line_of_sight(eye, chest) for eye in eyes)
        if (
            in_view
            and world.line_of_sight(enemy.eye, _raised(spot, lift, 1.0))
            and enemy.can_reach(halfway)
        ):
            return spot
    return None


def _raised(point: Point, lift: list[float], share: float) -> Point:
    return tuple(at + step * share for at, step in zip(point, lift, strict=True))


@action(poll=False)
def open_fire(enemy: Enemy, run: Run) -> Status:
    """Attack whenever it can, for ever, and give no order to move: run it beside one that does."""
    if not enemy.attacking and not enemy.attack():
        run.wake_in(_RETRY)
    return RUNNING
