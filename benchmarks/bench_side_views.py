"""Side views: the bake, a mob of jumpers, and how many trips succeed on real platformers."""

from __future__ import annotations

import functools
import math
import random
import statistics
import sys
import time
from collections.abc import Iterator

from report import DATA, ROOT, Row, best_seconds, real_level

import lurker
from lurker.levels._level import geometry_of
from lurker.simulation.systems.side_view._graphs import Graphs

sys.path.append(str(ROOT / "tests"))
from platformers import LEVELS, TILE, ArcadeScene, Platformer, RectScene, profile_for

_JUMPERS, _SECONDS = 500, 20
_PAIRS_BY_CONTROLS = 50  # from each level, since the engines are Python
_CLUTTERED = range(100, 130)  # seeds that no test uses


def measure() -> Iterator[Row]:
    yield from speed()
    yield from trips()
    yield from clutter()


@functools.cache
def _games() -> dict[str, Platformer]:
    real_level("platformers")
    return {name: Platformer.real(DATA, name) for name in LEVELS}


def speed() -> Iterator[Row]:
    games = _games()
    bakes = {name: _bake(game.level, game) for name, game in games.items()}
    slowest = max(bakes, key=bakes.__getitem__)
    work = f"Baking the slowest of {len(games)} platformers, {slowest}"
    yield Row(work, f"{bakes[slowest] * 1e3:.0f} ms", "", "under 200 ms", bakes[slowest] < 0.2)
    game = games["pirate 1"]
    one = _bake(_repeated(game, 1, 1), game)
    for across, up in ((10, 1), (1, 10)):
        ratio = _bake(_repeated(game, across, up), game) / one
        work = f"Baking pirate 1 {across} times across and {up} up, against once"
        yield Row(work, f"{ratio:.1f} times", "", "under 15", ratio < 15)
    world = game.send([])
    world.prepare(profile_for(game.physics))
    door = world.add_door((7 * TILE, 17 * TILE, 8, 2 * TILE))
    seconds = best_seconds(lambda: setattr(door, "open", not door.open))
    yield Row("Opening or shutting a door there", f"{seconds * 1e3:.0f} ms")
    yield _mob(game)


def _bake(level: lurker.Level, game: Platformer) -> float:
    profile = profile_for(game.physics)
    lurker.World(level).prepare(profile)
    # Graphs are kept with their level, so each try has a fresh one.
    copies = [level.__reduce__() for _ in range(3)]
    fresh = [geometry_of(make(*data)) for make, data in copies]
    return best_seconds(lambda: Graphs(fresh.pop(), 1 / 60).course(profile), 3)


def _repeated(game: Platformer, across: int, up: int) -> lurker.Level:
    (width, height), shapes = game.shapes.size, game.shapes
    shifts = [(x * width, y * height) for x in range(across) for y in range(up)]

    def copies(boxes: list) -> list:
        corners = [[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in boxes]
        return [[(x + dx, y + dy) for x, y in each] for each in corners for dx, dy in shifts]

    right, top = width * across, height * up
    return lurker.Level.from_polygons(
        [(0, 0), (right, 0), (right, top), (0, top)],
        copies([tile.bounds for tile in game.tiles()]),
        one_way=copies([(left, y - 8, far, y) for left, far, y in shapes.one_way]),
        hazards=copies([part.bounds for part in shapes.hazards.geoms]),
        side_view=True,
        y_up=True,
        units_per_metre=TILE,
    )


def _mob(game: Platformer) -> Row:
    """Jumpers with their own brains hunt a player who turns up somewhere else every 4 s."""
    chance, places = random.Random(1), sorted({goal for _, goal in game.pairs()})
    world, profile = lurker.World(game.level), profile_for(game.physics)
    player = world.add_target(places[0])
    for _ in range(_JUMPERS):
        world.spawn(profile, chance.choice(places), target=player)
    times, landings = [], 0
    for frame in range(60 * _SECONDS):
        if frame % 240 == 0:
            x, y = chance.choice(places)
            player.warp((x, y))
            world.alert((x, y), target=player)
        player.position = (x + 12 * math.sin(frame / 20), y)
        began = time.perf_counter()
        events = world.step(1 / 60)
        times.append(time.perf_counter() - began)
        landings += sum(isinstance(each, lurker.Landed) for each in events)
    mean, slow = statistics.mean(times), statistics.quantiles(times, n=100)[-1]
    work = f"A step of {_JUMPERS} hunting jumpers there ({landings // _SECONDS} landings a second)"
    return Row(
        work, f"{mean * 1e3:.2f} ms; 99% under {slow * 1e3:.1f}", "", "under 1 ms", mean < 1e-3
    )


def trips() -> Iterator[Row]:
    games = [(game, game.pairs()) for game in _games().values()]
    alone = [game.missed_alone(pairs) for game, pairs in games]
    total, trespassers = sum(len(pairs) for _, pairs in games), sum(count for _, count in alone)
    yield _share(
        "Trips between surfaces, by themselves", sum(len(m) for m, _ in alone), total, 0.99
    )
    yield Row("Of those, ever in a solid or a hazard", str(trespassers), "", "0", trespassers == 0)
    gentle = [g.missed_alone(p, profile_for(g.physics, acceleration=None))[0] for g, p in games]
    yield _share("The same, with the default acceleration", sum(map(len, gentle)), total, 0.99)
    places = sum(len({goal for _, goal in pairs}) for _, pairs in games)
    for who, tall in (("as tall as it", False), ("of 1.8 m", True)):
        safe = sum(len(g.uncaught(p, None if tall else g.physics.height)) for g, p in games)
        yield _share(f"Surfaces on which a jumper catches a player {who}", safe, places, 1.0)
    for name, engine in (("a rect-and-gravity loop", RectScene), ("Arcade's engine", ArcadeScene)):
        for fps in (30, 60, 144):
            yield _by_controls(f"By controls, in {name} at {fps} frames a second", engine, fps)


def clutter() -> Iterator[Row]:
    """Levels made at random, which are far more awkward than any that was designed."""
    tried = missed = trespassers = sampled = slipped = 0
    for game in map(Platformer.cluttered, _CLUTTERED):
        pairs = game.pairs()
        misses, count = game.missed_alone(pairs, seconds=60)
        tried, missed, trespassers = tried + len(pairs), missed + len(misses), trespassers + count
        pairs = random.Random(1).sample(pairs, min(len(pairs), _PAIRS_BY_CONTROLS))
        slipped += len(game.missed_by_controls(pairs, RectScene, 60, seconds=60))
        sampled += len(pairs)
    yield _share(f"Trips in {len(_CLUTTERED)} cluttered levels, by themselves", missed, tried, 0.99)
    yield Row("Of those, ever in a solid or a hazard", str(trespassers), "", "0", trespassers == 0)
    yield _share("The same by controls, in a rect-and-gravity loop", slipped, sampled, 0.95)


def _by_controls(work: str, engine: type, fps: int) -> Row:
    """Each level must pass by itself, on the trips that are possible in that engine."""
    counts = []
    for game in _games().values():
        pairs = game.pairs(engine, fps)
        pairs = random.Random(1).sample(pairs, min(len(pairs), _PAIRS_BY_CONTROLS))
        counts.append((len(game.missed_by_controls(pairs, engine, fps)), len(pairs)))
    (missed, tried), worst = map(sum, zip(*counts, strict=True)), min(1 - m / t for m, t in counts)
    result = f"{1 - missed / tried:.1%} of {tried:,}; {worst:.1%} on the worst level"
    return Row(work, result, "", "95% on each", worst >= 0.95)


def _share(work: str, missed: int, tried: int, goal: float) -> Row:
    share = 1 - missed / tried
    return Row(work, f"{share:.1%} of {tried:,}", "", f"{goal:.0%}", share >= goal)
