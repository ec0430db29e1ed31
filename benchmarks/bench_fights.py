"""Fights: what projectiles add to a step, and how well the presets can be dodged."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator

import numpy as np
from horde import TICK, WARM_UP, Horde
from report import ROOT, Row, show

sys.path.append(str(ROOT / "tests"))
from dodging import arrows_that_hit, damage_taken

ENEMIES, IN_FLIGHT, SPEED, RANGE = 1_000, 10_000, 10.0, 30.0
STEPS, SEEDS = 300, range(10)


def _added_seconds(by_player: bool) -> tuple[float, float]:
    """Twin hordes step by turns, one under harmless fire. Returns the extra time and hits a step.

    Projectiles that end are replaced between steps, which is not timed.
    """
    calm, fierce, chance = Horde(ENEMIES), Horde(ENEMIES), np.random.default_rng(0)
    world = fierce.world
    muzzles = fierce.level.navmesh().random_points(IN_FLIGHT, seed=2).tolist()
    shooter = fierce.targets[0] if by_player else world.enemies[0]
    times, hits = [], 0
    for step in range(WARM_UP + STEPS):
        for _ in range(IN_FLIGHT - len(world.projectiles)):
            turn, way = chance.uniform(0, math.tau), chance.uniform(RANGE / 2, RANGE)
            velocity = SPEED * math.cos(turn), SPEED * math.sin(turn)
            muzzle = muzzles[chance.integers(IN_FLIGHT)]
            world.shoot(muzzle, velocity, damage=0, by=shooter, range=way, radius=0.1)
        for horde in (calm, fierce):
            horde.move_targets()
            start = time.thread_time()
            events = horde.world.step(TICK)
            times.append(time.thread_time() - start)
        hits += (step >= WARM_UP) * sum(getattr(it, "part", None) is not None for it in events)
    without, under_fire = np.reshape(times, (-1, 2))[WARM_UP:].mean(axis=0)
    return under_fire - without, hits / STEPS


def projectiles() -> Iterator[Row]:
    for by_player in (False, True):
        seconds, hits = _added_seconds(by_player)
        whose = "the player's" if by_player else "the enemies'"
        work = f"10,000 of {whose} projectiles in the horde at 1,000, {hits:.0f} hits a step"
        yield Row(work, f"{seconds * 1e3:.2f} ms more", "", "1 ms", seconds < 1e-3)


def dodging() -> Iterator[Row]:
    for reverses, goal in ((False, "80% or more"), (True, "under 30%")):
        arrows, hits, losses = np.sum([arrows_that_hit(seed, reverses) for seed in SEEDS], axis=0)
        work = f"Arrows that hit a runner who {'reverses' if reverses else 'keeps on'}"
        met = (hits / arrows < 0.3 if reverses else hits / arrows >= 0.8) and not losses
        yield Row(
            work, f"{hits / arrows:.0%} of {arrows}; lost sight {losses} times", "", goal, met
        )
    for kind in ("charger", "boss"):
        still, quick = (sum(damage_taken(n, kind, way) for n in SEEDS) for way in (False, True))
        work = f"Damage from a {kind} to a player who dodges, over one who stands"
        yield Row(work, f"{quick / still:.0%}", "", "under a third", quick < still / 3)


def measure() -> Iterator[Row]:
    yield from projectiles()
    yield from dodging()


if __name__ == "__main__":
    show(measure())
