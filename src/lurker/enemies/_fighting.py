"""Ready actions for an enemy that has its target in sight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status, action

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_MELEE_GAP, _RANGED_GAP = 0.5, 0.8  # shares of the reach, so that a small step does not escape it
_CLOSE_UP = 0.2  # metres: the gap to close to when something is in the way of a blow
_REPLACE = 0.2  # seconds between looks at its place in a ring
_RETRY = 0.05  # seconds; reach is known a few ticks late, so an attack can be refused


def _close_in(enemy: Enemy) -> None:
    profile = enemy.profile
    gap = profile.movement.chase_gap
    if gap is None:
        gap = profile.attack.reach * (_RANGED_GAP if profile.attack.ranged else _MELEE_GAP)
    order = enemy.surround if profile.group.surround else enemy.pursue
    order(within=gap * enemy.world.level.units_per_metre)


def _keep_place(enemy: Enemy, run: Run) -> None:
    """A place in a ring shifts as others come and go."""
    if run.now >= run.data.get("placed", -_REPLACE) + _REPLACE - 1e-6:
        run.data["placed"] = run.now
        _close_in(enemy)
    run.wake_in(run.data["placed"] + _REPLACE - run.now)


@action(start=_close_in, poll=False)
def chase(enemy: Enemy, run: Run) -> Status:
    """Run at the target and stay with it. It fails once the target is forgotten."""
    if enemy.last_known is None:
        return FAILURE
    if enemy.profile.group.surround:
        _keep_place(enemy, run)
    elif enemy.move_status == "arrived" and enemy.profile.movement.chase_gap is None:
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
    memory = enemy.memory
    if memory and memory.target and any(memory.velocity) and not enemy.profile.attack.ranged:
        enemy.go_to(memory.position, run=True, within=enemy.radius + memory.target.radius)
    else:
        enemy.stop()
    if memory:
        enemy.face(memory.position)


@action(poll=False)
def attack(enemy: Enemy, run: Run) -> Status:
    """Strike once, keeping up with the target until ready. It fails if the target is out of reach.

    It succeeds when the blow has been struck, whether or not it landed.
    """
    if enemy.attacking:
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
        run.wake_in(_RETRY)
    if enemy.profile.group.surround:
        _keep_place(enemy, run)
    elif "closing" not in run.data:
        run.data["closing"] = True
        _close_in(enemy)
    return RUNNING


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
