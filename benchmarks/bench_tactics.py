"""Tactics: seeded firefights and chases on real levels, and the cost of cover.

    python benchmarks/bench_tactics.py [--trials 200] [--first-seed 1000] [fights|chases|costs]

Seeds under 1000 are for tuning, and the rest for reporting.

**A fight.** The bot stands at a random place. The enemies start together, 10 to 20 m from it and in
its view, and are told where it is. It sees all round, for 28 m. It aims at the nearest enemy whose
head or chest shows, keeps to that one while it does, and fires once it has aimed for 0.4 s: four
shots a second, of which half hit, for 10 each. It shifts up to 3 m every 3 to 6 s, and after 6 s of
seeing nobody it walks to the nearest. Both kinds of enemy have the soldier's profile, and differ
only in their brains. Exposure is the share of 20 s in which one enemy shows, with neither side able
to die. A win is the bot's death within 60 s, against four. The bot's health was set from guards'
fights alone, so that they win about one in four.

**A chase.** The pursuer starts 4 to 8 m away and in view. For 30 s it runs the shortest way to
where the enemy truly is, at 4 m/s, and turns at once. The enemy runs at 6 m/s, and has only its own
eyes and ears. It is caught if their centres come within 1 m.
"""

from __future__ import annotations

import argparse
import math
import random
import statistics
import time
from collections.abc import Iterator
from typing import NamedTuple

from report import Row, real_level, show

import lurker
from lurker.brains import selector, sequence
from lurker.enemies import flee, remembers_target, stand_watch

LEVELS = ("grids/den520d.map", "meshes/dungeon.obj", "meshes/zdm2.glb")
_BEAT = 0.1  # seconds between the bot's decisions
_SIGHT, _AIMING, _BETWEEN_SHOTS, _HIT_CHANCE, _DAMAGE = 28.0, 0.4, 0.25, 0.5, 10.0
_BOT_HEALTH, _BOT_SPEED, _BORED = 420.0, 3.0, 6.0
_FOR_EVER = 1e9
_SOLDIER = lurker.Profile.preset("soldier")
_RIFLE_GUARD = _SOLDIER.replace(brain="guard")
_RUNNER = lurker.Profile(
    name="runner", brain="runner", movement={"run_speed": 6}, sight={"range": 15, "angle": 140}
)
_RUNNERS_BRAIN = selector(sequence(remembers_target, flee), stand_watch)

Point = tuple[float, ...]


def _raised(level: lurker.Level, point: Point, metres: float) -> Point:
    rise = metres * level.units_per_metre
    return tuple(at + rise * (axis == level.up) for at, axis in zip(point, "xyz", strict=False))


def _places(level: lurker.Level, seed: int, least: float, most: float) -> tuple[Point, Point]:
    """Two places that see each other, with a walk between of at most twice ``most``."""
    nav, metre = level.navmesh(), level.units_per_metre
    for attempt in range(1000):
        first, *others = map(tuple, nav.random_points(200, seed=seed * 1000 + attempt).tolist())
        for other in others:
            if not least <= math.dist(first, other) / metre <= most:
                continue
            if level.line_of_sight(_raised(level, first, 1.6), _raised(level, other, 1.2)):
                way = nav.path(first, other, exact=False)
                if way.complete and way.length <= 2 * most * metre:
                    return first, other
    raise RuntimeError("The level has no two places so far apart that see each other.")


def _advance(world: lurker.World, body: lurker.Target, goal: Point, metres: float) -> None:
    here, stride = body.position, metres * world.level.units_per_metre
    for corner in world.path(here, goal).on_ground()[1:]:
        step = min(stride, away := math.dist(here, corner))
        here = tuple(a + (b - a) * step / (away or 1.0) for a, b in zip(here, corner, strict=True))
        if (stride := stride - step) <= 0.0:
            break
    body.position = here


class Bot:
    """Shoots whatever it can see."""

    def __init__(self, world: lurker.World, at: Point, health: float, seed: int) -> None:
        self.world, self.body = world, world.add_target(at, health=health)
        self._chance = random.Random(seed)
        self._foe: lurker.Enemy | None = None
        self._fires_at = self._saw_at = 0.0
        self._goal: Point | None = None
        self._shifts_at = self._chance.uniform(3, 6)

    def sees(self, enemy: lurker.Enemy) -> bool:
        level, feet, here = self.world.level, enemy.position, self.body.position
        body = enemy.profile.body
        tall = body.crouch_height if enemy.stance == "crouch" else body.height
        return math.dist(here, feet) <= _SIGHT * level.units_per_metre and any(
            self.world.line_of_sight(_raised(level, here, 1.62), _raised(level, feet, share * tall))
            for share in (0.7, 0.95)
        )

    def act(self, enemies: list[lurker.Enemy]) -> list[lurker.Enemy]:
        """Play one beat, and return those that it sees."""
        now, seen = self.world.time, [each for each in enemies if self.sees(each)]
        if self._foe not in seen:
            self._foe, self._fires_at = min(seen, key=self._away, default=None), now + _AIMING
        if self._foe:
            self._saw_at = now
            if now >= self._fires_at - 1e-6:
                self._fires_at += _BETWEEN_SHOTS
                if self._chance.random() < _HIT_CHANCE:
                    self._foe.damage(_DAMAGE, by=self.body)
        self._move(now, enemies)
        return seen

    def _away(self, enemy: lurker.Enemy) -> float:
        return math.dist(self.body.position, enemy.position)

    def _move(self, now: float, enemies: list[lurker.Enemy]) -> None:
        metre, here = self.world.level.units_per_metre, self.body.position
        if now >= self._shifts_at:
            self._shifts_at = now + self._chance.uniform(3, 6)
            nav, seed = self.world.level.navmesh(), self._chance.randrange(2**30)
            spots = nav.random_points(1, seed=seed, around=here, radius=3 * metre).tolist()
            self._goal = tuple(spots[0]) if spots else None
        if now - self._saw_at > _BORED:
            _advance(
                self.world, self.body, min(enemies, key=self._away).position, _BOT_SPEED * _BEAT
            )
        elif self._goal:
            _advance(self.world, self.body, self._goal, _BOT_SPEED * _BEAT)
            self._goal = None if math.dist(here, self.body.position) < 0.01 * metre else self._goal


class Fight(NamedTuple):
    won: bool
    exposed: float  # the share of the time
    shots: int


def fight(
    level: lurker.Level, profile: lurker.Profile, seed: int, count: int, *, mortal: bool
) -> Fight:
    world, (post, start) = lurker.World(level, seed=seed), _places(level, seed, 10, 20)
    bot = Bot(world, post, _BOT_HEALTH if mortal else _FOR_EVER, seed)
    profile = profile if mortal else profile.replace(body={"max_health": _FOR_EVER})
    facing = [a - b for a, b in zip(post, start, strict=True)]
    enemies = [world.spawn(profile, start, facing=facing, group="squad") for _ in range(count)]
    world.alert(post, target=bot.body)
    beats = exposed = shots = 0
    while enemies and bot.body.alive and beats * _BEAT < (60 if mortal else 20):
        exposed += bool(bot.act(enemies))
        shots += sum(isinstance(event, lurker.Attacked) for event in world.step(_BEAT))
        enemies, beats = [each for each in enemies if each.alive], beats + 1
    return Fight(not bot.body.alive, exposed / beats, shots)


def is_caught(level: lurker.Level, seed: int) -> bool:
    world = lurker.World(level, seed=seed, brains={"runner": _RUNNERS_BRAIN})
    behind, start = _places(level, seed, 4, 8)
    pursuer = world.add_target(behind)
    enemy = world.spawn(_RUNNER, start, facing=[a - b for a, b in zip(behind, start, strict=True)])
    world.alert(behind, target=pursuer)
    for _ in range(round(30 / _BEAT)):
        _advance(world, pursuer, enemy.position, 4.0 * _BEAT)
        world.step(_BEAT)
        if math.dist(pursuer.position, enemy.position) < level.units_per_metre:
            return True
    return False


def _rate(outcomes: list[bool]) -> str:
    """With Wilson's 95% interval."""
    count, share, z = len(outcomes), statistics.fmean(outcomes), 1.96
    middle = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return f"{share:.0%} ({abs(middle - half):.0%} to {middle + half:.0%})"


def _exposure(fights: list[Fight]) -> str:
    shares = [each.exposed for each in fights]
    half = 1.96 * statistics.stdev(shares) / math.sqrt(len(shares))
    shots = statistics.fmean(each.shots for each in fights)
    return f"{statistics.fmean(shares):.0%} ± {half:.0%}, and {shots:.0f} shots"


def _levels() -> Iterator[tuple[str, lurker.Level]]:
    for file in LEVELS:
        yield f"`{file.split('/')[1]}`", lurker.load_level(real_level(file))


def fights(seeds: range) -> Iterator[Row]:
    for name, level in _levels():
        kinds = (_SOLDIER, _RIFLE_GUARD)
        ours, theirs = ([fight(level, it, seed, 1, mortal=False) for seed in seeds] for it in kinds)
        halved = sum(it.exposed for it in ours) <= sum(it.exposed for it in theirs) / 2
        met = halved and any(each.shots for each in ours)
        work = f"One soldier's time exposed on {name}, {len(seeds)} fights"
        yield Row(work, _exposure(ours), f"guard: {_exposure(theirs)}", "half", met)
        wins, others = (
            [fight(level, it, seed, 4, mortal=True).won for seed in seeds] for it in kinds
        )
        work = f"Four soldiers' wins on {name}, {len(seeds)} fights"
        yield Row(
            work,
            _rate(wins),
            f"guards: {_rate(others)}",
            "twice",
            sum(wins) >= max(2 * sum(others), 1),
        )


def chases(seeds: range) -> Iterator[Row]:
    for name, level in _levels():
        caught = [is_caught(level, seed) for seed in seeds]
        work = f"A fleeing enemy caught on {name}, {len(seeds)} chases"
        yield Row(work, _rate(caught), "", "under 10%", statistics.fmean(caught) < 0.1)


def costs(seeds: range) -> Iterator[Row]:
    for name, level in _levels():
        world, spent, repeats = lurker.World(level), 0.0, 10
        pairs = [_places(level, seed, 10, 20) for seed in seeds]
        enemy = world.spawn(_SOLDIER, pairs[0][1])
        enemy.find_cover(pairs[0][0])
        for threat, start in pairs:
            enemy.warp(start)
            began = time.process_time()
            for _ in range(repeats):
                enemy.claim(None)
                enemy.find_cover(threat)
            spent += time.process_time() - began
        each = spent / repeats / len(pairs) * 1e3
        yield Row(
            f"A fresh search for cover within 15 m on {name}",
            f"{each:.3f} ms",
            "",
            "under 0.1 ms",
            each < 0.1,
        )
        step = _firefight(level, seeds.start)
        yield Row(
            f"100 soldiers in a firefight on {name}, a step",
            f"{step:.2f} ms",
            "",
            "under 2 ms",
            step < 2,
        )


def _firefight(level: lurker.Level, first_seed: int) -> float:
    """Milliseconds a step for 25 squads of four, against five bots. Nobody can die."""
    world, profile = lurker.World(level), _SOLDIER.replace(body={"max_health": _FOR_EVER})
    nav, metre, battles = level.navmesh(), level.units_per_metre, []
    for seed in range(first_seed, first_seed + 5):
        post, start = _places(level, seed, 10, 20)
        bot, spots = (
            Bot(world, post, _FOR_EVER, seed),
            nav.random_points(20, seed=seed, around=start, radius=8 * metre),
        )
        squads = [world.spawn(profile, at, group=f"{seed}/{n // 4}") for n, at in enumerate(spots)]
        for each in squads:
            each.damage(1, by=bot.body)
        battles.append((bot, squads))
    spent, steps = 0.0, 20 * 60
    for step in range(steps):
        for bot, squads in battles if step % 6 == 0 else ():
            bot.act(squads)
        began = time.process_time()
        world.step(1 / 60)
        spent += time.process_time() - began
    return spent / steps * 1e3


def measure() -> list[Row]:
    """All of it, on the seeds for reporting."""
    seeds = range(1000, 1200)
    return [*costs(seeds), *chases(seeds), *fights(seeds)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["costs", "chases", "fights"])
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    given = parser.parse_args()
    for part in given.parts:
        rows = {"costs": costs, "chases": chases, "fights": fights}[part]
        show(rows(range(given.first_seed, given.first_seed + given.trials)))
