"""Ready actions for an enemy that has its target in sight."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from lurker._checks import text
from lurker.brains import FAILURE, RUNNING, SUCCESS, Node, Run, Status, action, condition, sequence
from lurker.enemies._leads import lead_of
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._enemy import Enemy
    from lurker.simulation.systems.combat._sections import Attack

_MELEE_GAP, _RANGED_GAP = 0.5, 0.8  # shares of the reach, so that a small step does not escape it
_CLOSE_UP = 0.2  # metres: the gap to close to when something is in the way of a blow
_REPLACE = 0.2  # seconds between looks at its place in a ring
_REPLAN = 0.4  # seconds between choices of where to stand
_DETOUR = 3.0  # metres longer than the straight line
_STRIDE = 0.5  # metres between tests of the floor
_SLACK = 1.0  # metres beyond an attack's least range that still count as no room to close in
_RAGE = 1.4
_RETRY = 0.05  # seconds; reach is known a few ticks late, so an attack can be refused


def _settings(enemy: Enemy, name: str | None) -> Attack:
    return enemy.profile.attack if name is None else enemy.profile.attacks[name]


def _shoots(attack: Attack) -> bool:
    return attack.ranged or attack.projectile_speed > 0


def _is_ranged(attack: Attack) -> bool:
    return _shoots(attack) or attack.dash_speed > 0


def _can_be_foiled(attack: Attack) -> bool:
    """A charge needs a clear run and a lob a clear arc, of which `Enemy.in_reach` knows nothing."""
    return bool(attack.dash_speed or (attack.projectile_speed and attack.projectile_gravity))


def _usable_attack(enemy: Enemy) -> str | None:
    """Its next attack, or one that shoots if there is no walking to the target, as on a perch."""
    name, there = enemy.next_attack, enemy.last_known
    shots = [key for key, each in enemy.profile.attacks.items() if _shoots(each)]
    if not shots or name in shots or there is None or not enemy.sees() or enemy.can_reach(there):
        return name
    return systems_of(enemy).combat.next_attack(entity_of(enemy), shots) or name


def _close_in(enemy: Enemy, run: Run) -> None:
    """Close to within the reach of the attack that it means to use next."""
    profile, metre = enemy.profile, enemy.world.level.units_per_metre
    name = _usable_attack(enemy) if profile.attacks else None
    attack, gap = (
        profile.attack if name is None else profile.attacks[name],
        profile.movement.chase_gap,
    )
    if gap is None:
        share = _RANGED_GAP if _is_ranged(attack) else _MELEE_GAP
        gap = attack.min_range + (attack.reach - attack.min_range) * share
    if _can_be_foiled(attack):
        if foiled := systems_of(enemy).combat.must_close_in(entity_of(enemy), name):
            gap = attack.min_range + _CLOSE_UP
        if _try_another_side(enemy, run, attack.min_range * metre, foiled):
            return
    order = enemy.surround if profile.group.surround else enemy.pursue
    order(within=gap * metre)
    if _shoots(attack) and enemy.sees():
        _shoot_across(enemy, run, gap * metre, attack.reach * metre)
    if attack.min_range and (memory := enemy.memory):
        _make_room(enemy, memory.position, attack.min_range)


def _try_another_side(enemy: Enemy, run: Run, min_range: float, foiled: bool) -> bool:
    """Foiled from as near as its attack allows, it walks round. Says whether it is doing so."""
    memory, slack = enemy.memory, _SLACK * enemy.world.level.units_per_metre
    centre = run.data.pop("circling", None)
    if memory is None:
        return False
    here, there = enemy.position, memory.position
    if centre is None or enemy.move_status != "moving" or math.dist(centre, there) > slack:
        least = min_range + enemy.radius + (memory.target or enemy).radius
        if not foiled or math.dist(here, there) > least + slack:
            return False
        drawn = (enemy.random_point(least + slack, least=least, around=there) for _ in range(3))
        spot = min(filter(None, drawn), key=lambda each: math.dist(each, here), default=None)
        if spot is None:
            return False
        centre = there
        enemy.go_to(spot, run=True)
        enemy.look_at(there)
    run.data.update(circling=centre, across=True)
    return True


def _shoot_across(enemy: Enemy, run: Run, gap: float, reach: float) -> None:
    """Where the way to its target leads round a pit, a few steps to the edge may do instead."""
    here, there, metre = enemy.position, enemy.last_known, enemy.world.level.units_per_metre
    assert there is not None
    away = math.dist(here, there)
    if enemy.remaining_distance > away + _DETOUR * metre or not enemy.can_reach(there):
        run.data["across"] = True
        spot, walked = here, 0.0
        while away - walked > gap:
            share = (walked + _STRIDE * metre) / away
            ahead = tuple(a + (b - a) * share for a, b in zip(here, there, strict=True))
            if not enemy.can_reach(ahead, exactly=True):
                break
            spot, walked = ahead, share * away
        if away - walked <= reach and (walked or enemy.in_reach):
            enemy.go_to(spot, run=True)


def _make_room(enemy: Enemy, threat: Point, least: float) -> None:
    """Too near for the attack that is ready, and with no other to use, it steps back."""
    if systems_of(enemy).combat.remembered_gap(entity_of(enemy)) < least and enemy.attack_ready:
        step = _DETOUR * enemy.world.level.units_per_metre
        spots = filter(None, (enemy.random_point(step) for _ in range(4)))
        if spot := max(spots, key=lambda each: math.dist(each, threat), default=None):
            enemy.go_to(spot, run=True)
            enemy.look_at(threat)


def _replan(enemy: Enemy, run: Run) -> None:
    """With several attacks, or a place chosen by hand, the best gap changes as time passes."""
    if run.data.get("across") or enemy.profile.attacks or enemy.profile.attack.min_range:
        if run.now >= run.data.setdefault("planned", run.now) + _REPLAN - 1e-6:
            run.data["planned"] = run.now
            _close_in(enemy, run)
        run.wake_in(_RETRY * 2)


def _keep_place(enemy: Enemy, run: Run) -> None:
    """A place in a ring shifts as others come and go."""
    if run.now >= run.data.get("placed", -_REPLACE) + _REPLACE - 1e-6:
        run.data["placed"] = run.now
        _close_in(enemy, run)
    run.wake_in(run.data["placed"] + _REPLACE - run.now)


@action(start=_close_in, poll=False)
def chase(enemy: Enemy, run: Run) -> Status:
    """Run at the target and stay with it. It fails once the target is forgotten."""
    if not lead_of(enemy):
        return FAILURE
    profile = enemy.profile
    if profile.group.surround:
        _keep_place(enemy, run)
    elif profile.attacks or run.data.get("across"):
        _replan(enemy, run)
    elif enemy.move_status == "arrived" and profile.movement.chase_gap is None:
        _clear_the_line(enemy, run)
    return RUNNING


def _clear_the_line(enemy: Enemy, run: Run) -> None:
    """Near enough, yet unable to strike: something low is in the way, so close in round it."""
    if enemy.in_reach or not enemy.sees():
        run.data.clear()
    elif not run.data:
        run.data["closer"] = False
        run.wake_in(2 * _RETRY)
    elif run.due and not run.data["closer"]:
        run.data["closer"] = True
        gap = min(_CLOSE_UP, _MELEE_GAP * enemy.profile.attack.reach)
        enemy.pursue(within=gap * enemy.world.level.units_per_metre)


def _follow_through(enemy: Enemy) -> None:
    """Stand for the blow, or lunge at where a moving target is now.

    Without the lunge a stroll would dodge every blow, and with homing nothing would dodge any.
    """
    memory, attack = enemy.memory, _settings(enemy, enemy.attack_name)
    stands = _is_ranged(attack) or attack.lock_aim or attack.blast_radius
    if memory and memory.target and any(memory.velocity) and not stands:
        enemy.go_to(memory.position, run=True, within=enemy.radius + memory.target.radius)
    else:
        enemy.stop()
    if attack.lock_aim:
        enemy.look_at(None)
    elif memory:
        enemy.face(memory.position)


def _see_it_through(enemy: Enemy, run: Run) -> Status:
    """An attack that has begun is over when its recovery is."""
    if enemy.recovering:
        run.wake_in(_RETRY)
    return RUNNING if enemy.attacking or enemy.recovering else SUCCESS


@action(poll=False)
def attack(enemy: Enemy, run: Run) -> Status:
    """Strike once, keeping up with the target until ready. It fails if the target is out of reach.

    It picks among the attacks that fit. It succeeds when the blow has been struck and recovered
    from, whether or not it landed.
    """
    if enemy.attacking or enemy.recovering:
        _see_it_through(enemy, run)
        return RUNNING
    if "struck" in run.data:
        return SUCCESS
    if not enemy.in_reach:
        return FAILURE
    if enemy.attack_ready:
        if enemy.attack():
            run.data["struck"] = True
            _follow_through(enemy)
            return RUNNING
        if _can_be_foiled(enemy.profile.attack):
            run.data["across"] = True  # so that it keeps choosing where to stand
        run.wake_in(_RETRY)
    elif enemy.profile.attack.magazine:
        run.wake_in(_RETRY)
    if enemy.profile.group.surround:
        _keep_place(enemy, run)
    elif "closing" not in run.data:
        run.data["closing"] = True
        _close_in(enemy, run)
    _replan(enemy, run)
    return RUNNING


def use_attack(name: str) -> Node:
    """A leaf that makes one named attack on the target, to the end of its recovery.

    It fails if that attack cannot start now, so a selector goes on to its next choice.
    """
    name = text(name, "name")

    def make(enemy: Enemy, run: Run) -> Status:
        if not run.data:
            if not enemy.attack(name=name):
                return FAILURE
            run.data["struck"] = True
            _follow_through(enemy)
        return _see_it_through(enemy, run)

    fits = condition(lambda enemy: enemy.can_attack(name=name), name=f"can_attack {name}")
    return sequence(fits, action(make, poll=False, name=f"use_attack {name}"), memory=True)


@action(poll=False)
def enrage(enemy: Enemy) -> Status:
    """Become 40% faster for good, and `report`, which calls any pool that it releases."""
    enemy.speed_factor *= _RAGE
    enemy.blackboard["enraged"] = True
    enemy.report()
    return SUCCESS


@action
def report(enemy: Enemy) -> Status:
    """Keep telling the team's pools and their members where the target is, until sight is lost."""
    memory = enemy.memory
    if memory is None or not (enemy.sees() or memory.source == "relentless"):
        return FAILURE
    enemy.report()
    return RUNNING


@action(start=lambda enemy: enemy.stop())
def stare(enemy: Enemy) -> Status:
    """Stand, and keep turning to the target. It fails once the target is forgotten."""
    if (position := enemy.last_known) is None:
        return FAILURE
    enemy.face(position)
    return RUNNING
