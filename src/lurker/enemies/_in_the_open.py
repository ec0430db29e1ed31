"""The action for a gunman that has no cover."""

from __future__ import annotations

import math

from lurker import tactics
from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status
from lurker.enemies import _squads
from lurker.enemies._gunplay import (
    FAR_COVER,
    LONGEST_PEEK,
    TRIGGER,
    cover_at_any_range,
    cover_in_range,
    shoot,
)
from lurker.enemies._manoeuvres import firing_range, tactic
from lurker.geometry._frame import Point
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._system import COVER_KERNELS
from lurker.tactics._stepping import side_step

_LOOK_AROUND = (0.8, 1.4)  # seconds between thoughts of moving
_RESTLESS = 0.35  # the chance of a side-step at each of those
# A search that found nothing holds for these seconds, unless either side moves these metres.
_NOTHING_HOLDS, _OTHER_GROUND = 3.0, 3.0
_NEAR_WORK, _FAR_WORK = 1.0, 6.0  # in searches for cover
_LONG_GUN = 10.0  # metres of range. With less it must close in, and never gives ground.
_GIVES_GROUND_EVERY = 20.0  # seconds, or a longer gun could keep it running to and fro for ever


@tactic(*COVER_KERNELS)
def fight_in_the_open(enemy: Enemy, run: Run) -> Status:
    """Fire, close to within range and side-step. It succeeds once there is cover to be had."""
    if (threat := enemy.last_known) is None:
        return FAILURE
    data, sees, now = run.data, enemy.sees(), run.now + 1e-6
    if not data:
        data.update(health=enemy.health, look_at=0.0, far_at=0.0)
        _put_off_searching(enemy, run, threat, _LOOK_AROUND[0])  # It has just come from cover.
    if sees:
        _squads.share_sighting(enemy, run.now)
        shoot(enemy, run)
    else:
        _squads.share_wound(enemy, run.now, enemy.memory)
    if is_hit := enemy.health < data["health"]:
        _squads.note_hit_in_the_open(enemy, run.now)
    flinches = now >= data["far_at"] and (is_hit or _squads.is_under_fire(enemy, run.now))
    if flinches or now >= data["look_at"] or (sees and data.get("closing") == "blind"):
        searches = flinches or _is_worth_a_search(enemy, run, threat)
        work = _FAR_WORK if flinches else _NEAR_WORK
        if wait := searches and tactics.wait_for_turn(enemy, work):
            data["look_at"] = run.now + wait
        elif searches and _finds_cover(enemy, run, threat, far=flinches):
            return SUCCESS
        else:
            _shift(enemy, run, threat, sees)
            data["look_at"] = run.now + enemy.random.uniform(*_LOOK_AROUND)
    shoot_at = max(data.get("ready_at", 0.0), now + TRIGGER) if sees else math.inf
    run.wake_in(min(data["look_at"], shoot_at) - run.now)
    return RUNNING


def _put_off_searching(enemy: Enemy, run: Run, threat: Point, seconds: float) -> None:
    run.data["no_cover"] = (run.now + seconds, enemy.position, threat)


def _is_worth_a_search(enemy: Enemy, run: Run, threat: Point) -> bool:
    until, stood, faced = run.data["no_cover"]
    moved = max(math.dist(stood, enemy.position), math.dist(faced, threat))
    metre = enemy.world.level.units_per_metre
    return bool(run.now >= until) or moved > _OTHER_GROUND * metre


def _finds_cover(enemy: Enemy, run: Run, threat: Point, *, far: bool) -> bool:
    """With its squad under fire it will run much farther, and if hit itself even out of range."""
    _put_off_searching(enemy, run, threat, _NOTHING_HOLDS)
    if not far:
        return cover_in_range(enemy) is not None
    is_hit = enemy.health < run.data["health"]
    run.data.update(health=enemy.health, far_at=run.now + _NOTHING_HOLDS)
    notes = enemy.blackboard
    if cover_in_range(enemy, FAR_COVER):
        notes["far_cover"] = "in range"
        return True
    stands = firing_range(enemy)[1] < _LONG_GUN or run.now < notes.get("stands_ground_until", 0.0)
    if stands or not is_hit:
        return False
    if cover_at_any_range(enemy):
        notes.update(far_cover="any range", stands_ground_until=run.now + _GIVES_GROUND_EVERY)
        _squads.call_out(enemy, run.now, "falling back")
        return True
    return False


def _shift(enemy: Enemy, run: Run, threat: Point, sees: bool) -> None:
    """Get a clear shot from a good range, and do not stand still for long."""
    data, metre, (least, most) = run.data, enemy.world.level.units_per_metre, firing_range(enemy)
    away = math.dist(enemy.position, threat) / metre
    enemy.look_at(enemy.target or threat)
    blocked = run.now > data.get("ready_at", math.inf) + LONGEST_PEEK and enemy.attack_ready
    if not sees or away > most or blocked:
        data["closing"] = "far" if sees else "blind"
        enemy.pursue(within=0.8 * min(most, away) * metre if sees else 0.0)
        return
    if data.pop("closing", None):
        enemy.stop()
    restless = away < least or (enemy.move_status != "moving" and enemy.random.random() < _RESTLESS)
    if restless and (spot := side_step(enemy, 2.0 * least, most)):
        enemy.go_to(spot, run=away < least)
