"""Ready actions for an enemy that knows of something but does not see it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status, action
from lurker.enemies._leads import lead_of
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_SAME_PLACE = 1.0  # metres
_UNDERFOOT = 0.3  # metres
_RETHINK = 1.5  # seconds between choices from a belief map
_FAINT = ("noise", "glimpse")


@action(poll=False)
def investigate(enemy: Enemy, run: Run) -> Status:
    """Go to the last known position, turning to any newer one, and succeed as near as it can get.

    It walks to a noise or a glimpse, and runs to anything else. It fails once its memory is empty.
    """
    if not (lead := lead_of(enemy)):
        return FAILURE
    if not run.data.get("hurry") and ((hurry := lead not in _FAINT) or not run.data):
        run.data["hurry"] = hurry
        enemy.pursue(run=hurry, within=0.0)
    return RUNNING if enemy.move_status == "moving" else SUCCESS


@action(start=lambda enemy, run: run.wake_in(enemy.profile.search.pause), poll=False)
def hesitate(enemy: Enemy, run: Run) -> Status:
    """Stop and peer at a noise or a glimpse for ``search.pause``. If alarmed, succeed at once."""
    memory = enemy.memory
    if memory is None:
        return FAILURE
    if run.due or memory.source not in _FAINT or enemy.alertness() == "alert":
        return SUCCESS
    enemy.stop()
    enemy.face(memory.position)
    return RUNNING


def _duration(enemy: Enemy) -> float:
    profile = enemy.profile
    in_doubt = profile.awareness.gradual and not enemy.jumpy and enemy.alertness() != "alert"
    return profile.search.duration * (profile.search.doubt if in_doubt else 1.0)


def _begin_search(enemy: Enemy, run: Run) -> None:
    memory, here = enemy.memory, enemy.position
    run.data.update(spot=here, lead=memory.position if memory else here)
    run.data.update(known_at=memory.time if memory else -1.0)
    run.data.update(until=run.now + _duration(enemy))
    _look_around(enemy, run)


def _wait_for_spot(enemy: Enemy, run: Run) -> float:
    """The seconds until its turn to choose a spot. There is a wait only among many searchers."""
    searches, state = systems_of(enemy).search, entity_of(enemy)
    if (early := run.data.get("turn", 0.0) - run.now) > 1e-6:
        return float(early)
    booked = run.data.pop("turn", None) is not None
    if wait := searches.wait_for_map(state):
        return wait
    if not booked and (wait := searches.book_spot(state)):
        run.data["turn"] = run.now + wait
    return wait


def _look_around(enemy: Enemy, run: Run) -> None:
    settings = enemy.profile.search
    # One direction for the whole search, so that short looks add up to a full turn.
    side = run.data.setdefault("side", enemy.random.choice((-1, 1)))
    if settings.belief and (wait := _wait_for_spot(enemy, run)):
        run.data["looking_until"] = run.now + wait
        return
    run.data["looking_until"] = run.now + (_RETHINK if settings.belief else settings.pause)
    spot = enemy.search_spot() if settings.belief else None
    if spot and math.dist(spot, enemy.position) > _UNDERFOOT * enemy.world.level.units_per_metre:
        enemy.go_to(spot)
    else:
        enemy.spin(side * settings.turn_speed)


@action(start=_begin_search, poll=False)
def search(enemy: Enemy, run: Run) -> Status:
    """Look around here and at spots nearby for the profile's time, then forget and succeed.

    With ``search.belief`` it goes instead to wherever it would uncover the most.

    It fails on fresh news, for the brain to investigate. News of the very place that it has just
    come to only restarts the clock.
    """
    data, settings, metre = run.data, enemy.profile.search, enemy.world.level.units_per_metre
    memory = enemy.memory
    if memory and memory.time > data["known_at"]:
        drift = math.dist(memory.position, data["lead"]), math.dist(enemy.position, data["spot"])
        if max(drift) > _SAME_PLACE * metre or enemy.sees():
            return FAILURE
        data.update(known_at=memory.time, until=run.now + _duration(enemy))
        _look_around(enemy, run)
    elif run.due and run.now >= data["until"] - 1e-6:
        enemy.forget()
        enemy.stop()
        return SUCCESS
    elif settings.belief:
        if run.due or enemy.move_status not in ("moving", "none"):
            _look_around(enemy, run)
    elif data["looking_until"] is None:
        if enemy.move_status != "moving":
            _look_around(enemy, run)
    elif run.due:
        radius = settings.radius * metre
        goal = radius and enemy.random_point(radius, least=radius / 3, around=data["spot"])
        if goal:
            data["looking_until"] = None
            enemy.go_to(goal)
        else:
            _look_around(enemy, run)
    run.wake_in(max(min(data["looking_until"] or math.inf, data["until"]) - run.now, 0.0))
    return RUNNING
