"""The worst call or frame at each moment that could make a game stutter.

Each scene runs three times, in a new process each time, since a first use comes only once. The
kernels are already on disk. A scene loads as the manual says: it prepares its profiles and all
features, spawns, and calls ``gc.freeze``. A run's figure is its worst frame, which is the game's
calls and one step of 1/60 s, in the processor time of the game's thread. A row is the median run.

The 2D level is 200 m square, with a pillar on one square metre in a hundred. The 3D level is a
hall 48 m square, with blocks to jump on.
"""

from __future__ import annotations

import gc
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from report import Row

import lurker

Figures = Iterator[tuple[str, float]]

_GOAL = 8.0  # milliseconds
_RUNS = 3
_MANY = 500
_NO_GOAL = ("25,000", "in all", "ordinary", "not frozen")


def measure() -> list[Row]:
    figures: dict[str, list[float]] = {}
    for scene in [*_SCENES] * _RUNS:
        done = subprocess.run([sys.executable, __file__, scene], stdout=subprocess.PIPE, check=True)
        for line in done.stdout.splitlines():
            milliseconds, work = json.loads(line)
            figures.setdefault(work, []).append(milliseconds)
    return [_row(work, statistics.median(runs)) for work, runs in figures.items()]


def _row(work: str, milliseconds: float) -> Row:
    if any(words in work for words in _NO_GOAL):
        return Row(work, f"{milliseconds:.1f} ms")
    return Row(work, f"{milliseconds:.1f} ms", "", f"under {_GOAL:g} ms", milliseconds < _GOAL)


def _pillars(side: int = 200) -> lurker.Level:
    return lurker.Level.from_grid(np.random.default_rng(7).random((side, side)) < 0.01)


def _hall() -> lurker.Level:
    solid = np.zeros((48, 48, 8), bool)
    for x in range(6, 44, 12):
        for y in range(6, 44, 12):
            solid[x : x + 4, y : y + 4, :1] = True
    return lurker.Level.from_voxels(solid)


def _loaded(
    level: lurker.Level, profile: str, count: int, *others: str, freeze: bool = True
) -> lurker.World:
    world = lurker.World(level)
    world.prepare(profile, *others, features="all")
    for point in level.navmesh().random_points(count, seed=1):
        world.spawn(profile, point)
    world.run(2.5)
    gc.unfreeze()
    gc.collect()
    if freeze:
        gc.freeze()
    return world


def _milliseconds(
    work: Callable[[], object], clock: Callable[[], float] = time.thread_time
) -> float:
    start = clock()
    work()
    return 1000 * (clock() - start)


def _worst(world: lurker.World, call: Callable[[], object], frames: int = 30) -> float:
    """The worst of the frame with a call, and of those that follow."""
    first = _milliseconds(lambda: (call(), world.step(1 / 60)))
    return max([first, *(_milliseconds(lambda: world.step(1 / 60)) for _ in range(frames - 1))])


def _alerts() -> Figures:
    level = _pillars()
    for profile, count in (("guard", _MANY), ("stalker", 50), ("stalker", _MANY)):
        world = _loaded(level, profile, count)
        worst = _worst(world, lambda world=world: world.alert((100, 100)), 600)
        yield f"An alert to {count} {profile}s, and the next 10 s", worst
    world = _loaded(_pillars(700), "guard", _MANY)
    worst = _worst(world, lambda: world.alert((100, 100)), 600)
    yield f"An alert to {_MANY} guards on a level 700 m square, and the next 10 s", worst


def _first_uses() -> Figures:
    world = _loaded(_pillars(), "guard", 100, "stalker", "soldier", "archer", "charger", "boss")
    player, guard = world.add_target((100, 100)), world.enemies[0]
    world.prepare(player)
    calls: dict[str, Callable[[], object]] = {
        "`world.path`": lambda: world.path((5, 5), (190, 180)),
        "door": lambda: world.add_door((60, 60, 1, 2), opened_by="guard"),
        "obstacle": lambda: world.add_obstacle((70, 60, 1, 1)),
        "area": lambda: world.add_area((80, 60, 4, 4), "mud"),
        "link": lambda: world.add_link((90, 60), (93, 60)),
        "built cell": lambda: world.set_cells([(50, 50)], solid=True),
        "light": lambda: world.light_at(world.add_light((100, 104), 8).position),
        "hiding place": lambda: world.add_hiding_place((104, 100, 2, 2)),
        "projectile": lambda: world.shoot((100, 100), (10, 0), damage=1, by=player),
        "ray": lambda: world.raycast((100, 100), (120, 110)),
        "sphere cast": lambda: world.sphere_cast((100, 100), (120, 110), 0.3),
        "slide": lambda: player.slide((0.1, 0)),
        "noise": lambda: world.noise((100, 100), 15),
        "cover query": lambda: guard.find_cover(player.position, within=15),
        "`look_at`": lambda: guard.look_at((0, 0)),
        "dash": lambda: guard.dash((1, 0), speed=8, distance=2),
        "`explain`": lambda: str(guard.explain(player)),
        "view polygon": guard.view_polygon,
        "`notice_rates`": lambda: guard.notice_rates([(100, 100)]),
        "death": lambda: guard.damage(1e6, by=player),
    }
    for name in ("stalker", "soldier", "archer", "charger", "boss"):
        calls[name] = lambda name=name: world.spawn(name, (108, 100), target=player)
    for name, call in calls.items():
        yield f"The first {name}", _worst(world, call)


def _first_uses_in_3d() -> Figures:
    world = _loaded(_hall(), "guard", 30, "jumper", "drone")
    player, guard = world.add_target((8, 8, 1)), world.enemies[0]
    square = [(24, 2, 0), (26, 2, 0), (26, 4, 0), (24, 4, 0)]
    calls: dict[str, Callable[[], object]] = {
        "jumper": lambda: world.spawn("jumper", (13, 13, 0), target=player),
        "flier": lambda: world.spawn("drone", (26, 14, 2), target=player),
        "door": lambda: world.add_door([(14, 2, 0), (14, 4, 0)]),
        "launch": lambda: guard.launch((1, 0, 4)),
        "arc": lambda: world.add_link((17, 20, 0), (20, 20, 1), arc=True),
        "platform": lambda: world.add_platform(square, to=(25, 3, 3), speed=1),
    }
    for name, call in calls.items():
        yield f"The first {name} in 3D", _worst(world, call, 120)


def _edits() -> Figures:
    level = _pillars()
    world = _loaded(level, "roamer", _MANY)
    places = level.navmesh().random_points(1000, seed=2).tolist()
    crates = [world.add_obstacle((x, y, 1, 1)) for x, y in places[:50]]
    world.run(0.5)

    def move() -> None:
        for number, (crate, (x, y)) in enumerate(zip(crates, places, strict=False)):
            turn = world.time + number
            crate.position = (x + 2 * math.cos(turn), y + 2 * math.sin(turn))

    move()
    world.run(0.5)
    worst = max(_worst(world, move, 1) for _ in range(120))
    yield f"50 obstacles that all move in every frame, among {_MANY} roamers", worst
    world, calls = _loaded(level, "roamer", _MANY), []
    for x, y in places:
        calls.append(_milliseconds(lambda x=x, y=y: world.add_obstacle((x, y, 0.5, 0.5))))
    step = _worst(world, lambda: None)
    yield "Adding 1,000 obstacles at once: the worst call", max(calls)
    yield "Adding 1,000 obstacles at once: in all, with the next step", sum(calls) + step


def _saves() -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        file, level = Path(folder) / "auto.lurker", _pillars()
        for count in (200, _MANY):
            world = _loaded(level, "guard", count)
            world.alert((100, 100), radius=60, target=world.add_target((100, 100)))
            world.run(1)
            copies, frames = [], []
            for _ in range(3):
                start = time.thread_time()
                saving = world.save_in_background(file)
                copies.append(1000 * (time.thread_time() - start))
                while not saving.done():
                    # By the wall clock, since the game may have to wait for the saving thread.
                    frames.append(_milliseconds(lambda w=world: w.step(1 / 60), time.perf_counter))
                    time.sleep(1 / 120)
                saving.result()
            yield f"A background save of {count} guards: the call", max(copies)
            yield f"A background save of {count} guards: a step meanwhile", max(frames)
        yield f"An ordinary save of {_MANY} guards", _milliseconds(lambda: world.save(file))


def _collections() -> Figures:
    pauses: list[float] = []

    def note(phase: str, _: object) -> None:
        pauses.append(time.thread_time() - (pauses.pop() if phase == "stop" else 0.0))

    gc.callbacks.append(note)
    for count, side, seconds in ((_MANY, 200, 30), (25_000, 500, 5)):
        world = _loaded(_pillars(side), "guard", count, freeze=False)
        yield f"A full collection with {count:,} guards, not frozen", _milliseconds(gc.collect)
        player = world.add_target((side / 2, side / 2))
        for state in ("not frozen", "frozen"):
            pauses.clear()
            world.alert(player.position, target=player)
            for _ in range(60 * seconds):
                world.step(1 / 60)
            work = f"The longest collection in {seconds} s after an alert to {count:,} guards"
            yield f"{work}, {state}", 1000 * max(pauses, default=0.0)
            gc.freeze()


_SCENES = {
    scene.__name__.strip("_"): scene
    for scene in (_alerts, _first_uses, _first_uses_in_3d, _edits, _saves, _collections)
}

if __name__ == "__main__":
    lurker.on_progress(lambda *_: None)
    for work, milliseconds in _SCENES[sys.argv[1]]():
        print(json.dumps([round(milliseconds, 2), work]), flush=True)
