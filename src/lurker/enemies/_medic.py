"""The medic's brain: a planner that treats a squad's wounded, and keeps out of harm's way."""

from __future__ import annotations

import math

from lurker import tactics
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Node,
    Run,
    Status,
    action,
    condition,
    goal,
    milestone,
    planner,
    selector,
    sequence,
    state,
    step,
    wait,
)
from lurker.enemies._conditions import remembers_target
from lurker.enemies._covering import take_cover
from lurker.enemies._manoeuvres import ROUTE_WORK, flee, run_along, tactic
from lurker.enemies._squads import has_squad_leader, keep_formation
from lurker.geometry._frame import Point
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._system import ROUTE_KERNELS

_TOO_NEAR, _CLEAR = 6.0, 12.0  # metres from the threat, at which it starts and stops running
_SAFE_TO_TREAT = 8.0  # metres between a patient and the threat
_WOUNDED, _HEALS = 0.65, 0.5  # of a patient's health
_BESIDE, _REACH = 1.5, 3.5  # metres at which it starts, and within which the patient must stay
_UNPACKS_IN, _TREATS_IN, _BEAT = 0.6, 1.2, 0.2  # seconds
_MOVED = 3.0  # metres that a patient may go before it looks for another way there


def _metres(enemy: Enemy, a: Point, b: Point | None) -> float:
    return math.inf if b is None else math.dist(a, b) / enemy.world.level.units_per_metre


def _patient(enemy: Enemy) -> Enemy | None:
    """The nearest of the wounded that it dares go to."""
    threat, here = enemy.last_known, enemy.position
    wounded = (
        each
        for each in enemy.squad
        if each is not enemy
        and each.health < _WOUNDED * each.max_health
        and _metres(enemy, each.position, threat) > _SAFE_TO_TREAT
    )
    return min(wounded, key=lambda each: math.dist(each.position, here), default=None)


@condition
def in_danger(enemy: Enemy) -> bool:
    """Whoever it knows of is too near. Once it runs, it wants twice the room."""
    memory, room = enemy.memory, _CLEAR if enemy.state == "flee" else _TOO_NEAR
    return bool(memory and memory.target and _metres(enemy, enemy.position, memory.position) < room)


@condition
def has_patient(enemy: Enemy) -> bool:
    """One of its squad is wounded, and not close to the threat."""
    return _patient(enemy) is not None


@condition
def beside_patient(enemy: Enemy) -> bool:
    """It is near enough to treat that one."""
    return _way_to_patient(enemy) <= _BESIDE


def _way_to_patient(enemy: Enemy) -> float:
    patient = _patient(enemy)
    return _metres(enemy, enemy.position, patient.position if patient else None)


def seconds_to_patient(enemy: Enemy) -> float:
    """At a run, in a straight line."""
    return round(_way_to_patient(enemy) / (enemy.profile.movement.run_speed or 1.0), 1)


@tactic(*ROUTE_KERNELS)
def run_to_patient(enemy: Enemy, run: Run) -> Status:
    """Go there out of the threat's view where it can. It fails if it cannot get there."""
    if (patient := _patient(enemy)) is None:
        return FAILURE
    data, there = run.data, patient.position
    if _metres(enemy, there, data.get("bound_for")) > _MOVED:
        if pause := tactics.wait_for_turn(enemy, ROUTE_WORK):
            run.wake_in(pause)
            return RUNNING
        route = tactics.covert_route(enemy, there)
        data.update(bound_for=there, way=list(route.points) if route else [there])
    data["way"][-1] = there
    if not run_along(enemy, data["way"]):
        return SUCCESS if _way_to_patient(enemy) <= _BESIDE else FAILURE
    run.wake_in(_BEAT)
    return RUNNING


@action(poll=False)
def treat(enemy: Enemy, run: Run) -> Status:
    """Stay by the patient for a moment, and give back half of its health."""
    if "patient" not in run.data:
        run.data["patient"] = _patient(enemy)
        run.wake_in(_TREATS_IN)
        enemy.stop()
        enemy.bark("patching you up")
    patient = run.data["patient"]
    if not (patient and patient.alive) or _metres(enemy, enemy.position, patient.position) > _REACH:
        return FAILURE
    if not run.due:
        enemy.face(patient.position)
        return RUNNING
    patient.health = min(patient.health + _HEALS * patient.max_health, patient.max_health)
    return SUCCESS


def medic_brain(at_its_post: Node) -> Node:
    """With nothing to plan it hides, or keeps its place in the squad, or stays at its post."""
    ready, treated = milestone("dressing_ready"), milestone("treated")
    plans = planner(
        goal("keep clear", ~in_danger, priority=1),
        goal("help", treated, when=has_patient),
        step("flee", flee, gives=~in_danger),
        step("unpack", wait(_UNPACKS_IN), gives=ready, cost=_UNPACKS_IN),
        step(
            "approach", run_to_patient, needs=ready, gives=beside_patient, cost=seconds_to_patient
        ),
        step(
            "treat",
            treat,
            needs=ready & beside_patient,
            gives=treated,
            cost=_TREATS_IN,
            interruptible=False,
        ),
        retry_after=2,
    )
    hiding = selector(state("cover", take_cover), state("flee", flee), memory=True)
    return selector(
        plans,
        sequence(remembers_target, hiding),
        sequence(has_squad_leader, state("follow", keep_formation)),
        at_its_post,
    )
