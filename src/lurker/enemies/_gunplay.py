"""What a gunman does both in cover and out of it: fire, reload, and look for cover in range."""

from __future__ import annotations

from typing import Any

from lurker.brains import Run
from lurker.enemies import _squads
from lurker.enemies._manoeuvres import firing_range
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.combat._sections import Attack
from lurker.simulation.systems.tactics._cover import Cover

NEAR_COVER, FAR_COVER = 14.0, 35.0
"""Metres that it will run for cover: as a rule, and once it has been hit in the open."""
TRIGGER = 0.15
"""Seconds between tries at a shot."""
STEP_OUT, LONGEST_PEEK = 0.3, 1.3
"""Seconds that it takes to come into view, and that it waits there for a shot."""
PAUSE = 0.5
"""The most seconds that it stays down for no reason, so that it cannot be timed."""


def seek_cover(enemy: Enemy, **wish: Any) -> Cover | None:
    """`Enemy.find_cover`, but a side view has none, so there it fights in the open."""
    return None if enemy.world.level.side_view else enemy.find_cover(**wish)


def cover_in_range(enemy: Enemy, within: float = NEAR_COVER) -> Cover | None:
    """Keep or claim cover that its gun reaches the target from, within a walk in metres."""
    metre, (least, most) = enemy.world.level.units_per_metre, firing_range(enemy)
    return seek_cover(enemy, within=within * metre, least=least * metre, most=most * metre)


def cover_at_any_range(enemy: Enemy) -> Cover | None:
    """Keep or claim cover within a long run, from which it may have to wait for the target."""
    metre, (least, _) = enemy.world.level.units_per_metre, firing_range(enemy)
    return seek_cover(enemy, within=FAR_COVER * metre, least=least * metre)


def _gun(enemy: Enemy) -> Attack:
    profile = enemy.profile
    name = profile.attacks and (enemy.attack_name or enemy.next_attack)
    return profile.attacks[name] if name else profile.attack


def shoot(enemy: Enemy, run: Run) -> None:
    """Start a burst if it can, and note when to duck, peek and fire next."""
    data = run.data
    if run.now < data.get("ready_at", 0.0) - 1e-6:
        return
    if enemy.attack():
        gun = _gun(enemy)
        hurried = _squads.gives_covering_fire(enemy, run.now)
        pause = 0.0 if hurried else enemy.random.uniform(0.0, PAUSE)
        burst = gun.wind_up + (gun.burst - 1) * gun.burst_interval
        data.update(empty_peeks=0, fired=True, duck_at=run.now + burst + 0.02)
        data["ready_at"] = run.now + (burst if enemy.profile.attacks else gun.cooldown)
        data["peek_at"] = run.now + gun.cooldown - STEP_OUT + pause
    elif enemy.rounds() == 0:
        data["ready_at"] = run.now + 2 * TRIGGER


def is_reloading(enemy: Enemy, run: Run) -> bool:
    """It tops up while the target is away, and early in a squad, lest all run dry at once."""
    gun, data = _gun(enemy), run.data
    if not gun.magazine or (rounds := enemy.rounds()) is None:
        return False
    low = gun.burst if enemy.group is None else gun.magazine // 2 + 1
    wanted = gun.magazine if data.get("empty_peeks") else min(low, gun.magazine)
    if 0 < rounds < wanted and _squads.takes_turn_to_reload(enemy, run.now, gun.reload):
        rounds = 0 if enemy.reload() else rounds
    if not rounds and not data.get("reloading"):
        _squads.call_out(enemy, run.now, "reloading")
    data["reloading"] = not rounds
    return not rounds
