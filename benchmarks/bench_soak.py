"""An hour of spawning, dying and doors, in which memory must stay flat; and the cost of edits."""

from __future__ import annotations

import gc
import math
import random
import statistics
import time

import psutil
from report import Row, real_level, show

import lurker

KINDS = ("guard", "guard_tree", "roamer", "zombie", "scout", "stalker")
ENEMIES = 200


def square(x: float, y: float, half: float) -> list[tuple[float, float]]:
    return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]


def soak() -> Row:
    """Nine rooms with a door in each wall. Twice a second an enemy dies and a door swings."""
    rows = [
        "".join(
            "#"
            if (x % 21 == 20 and y % 21 not in (9, 10)) or (y % 21 == 20 and x % 21 not in (9, 10))
            else "."
            for x in range(62)
        )
        for y in range(62)
    ]
    level = lurker.Level.from_grid(rows)
    world, chance = lurker.World(level, seed=1), random.Random(1)
    walls, gaps = (20.5, 41.5), (10, 31, 52)
    doors = [world.add_door([(x, y - 1), (x, y + 1)]) for x in walls for y in gaps]
    doors += [world.add_door([(x - 1, y), (x + 1, y)]) for x in gaps for y in walls]
    spots = level.navmesh().random_points(1000, seed=1)
    player = world.add_target((31, 31))
    world.add_pool("chaser", size=10, home=(5, 5))
    sizes, deaths = [], 0
    for frame in range(60 * 3600):
        player.position = (31 + 8 * math.cos(frame / 160), 31 + 8 * math.sin(frame / 160))
        if frame % 30 == 0:
            while len(world.enemies) < ENEMIES:
                route = chance.choices(spots, k=3)
                world.spawn(chance.choice(KINDS), route[0], route=route)
            chance.choice(world.enemies).damage(1e6, by=player)
            door = chance.choice(doors)
            door.open = not door.open
        deaths += sum(isinstance(event, lurker.Died) for event in world.step(1 / 60))
        if frame % 36000 == 35999:
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss / 2**20)
    return Row(
        f"An hour with {ENEMIES} enemies, {deaths:,} deaths and swinging doors",
        f"{sizes[0]:.1f} MB after 10 minutes, {sizes[-1]:.1f} MB after 60",
        goal="flat",
        met=sizes[-1] - sizes[0] < 1,
    )


def edits(name: str) -> Row:
    """The slowest frames: an obstacle moves, and 200 walkers take their step."""
    level = lurker.load_level(real_level(name))
    world, spots = lurker.World(level), level.navmesh().random_points(400, seed=1)
    for spot in spots[:200]:
        world.spawn("roamer", spot)
    x, *height, y = spots[-1]
    crate = world.add_obstacle([(a, *height, b) for a, b in square(x, y, 0.5)])
    world.run(4)
    moves, frames = [], []
    for spot in spots[200:]:
        start = time.perf_counter()
        crate.position = spot
        moves.append(time.perf_counter() - start)
        world.step(1 / 60)
        frames.append(time.perf_counter() - start)
    return Row(
        f"Moving an obstacle among 200 walkers on `{name.split('/')[-1]}`",
        f"{1e3 * statistics.median(moves):.2f} ms; slowest whole frame {1e3 * max(frames):.1f} ms",
        goal="no dropped frame",
        met=max(frames) < 1 / 60,
    )


def fixtures() -> Row:
    """Ten times the obstacles or links, on ten times the ground, should cost about ten times."""

    def seconds(count: int, linked: bool) -> float:
        side = round(math.sqrt(30 * count))
        level = lurker.Level.from_grid(["." * side] * side)
        world, spots = lurker.World(level), level.navmesh().random_points(count, seed=1)
        world.prepare(lurker.Profile())
        start = time.process_time()
        for x, y in spots:
            if linked:
                world.add_link((x, y), (x + 1, y))
            else:
                world.add_obstacle(square(x, y, 0.25))
        return time.process_time() - start

    costs = [
        [min(seconds(count, linked) for _ in range(3)) for count in (100, 1000)]
        for linked in (False, True)
    ]
    return Row(
        "Adding 1,000 obstacles, or 1,000 links, to open ground",
        ", or ".join(
            f"{many:.2f} s ({many / few:.0f} times the cost of 100)" for few, many in costs
        ),
        goal="under 20 times",
        met=all(many < 20 * few for few, many in costs),
    )


def measure() -> list[Row]:
    return [soak(), fixtures(), edits("grids/AR0500SR.map"), edits("meshes/dungeon.obj")]


if __name__ == "__main__":
    show(measure())
