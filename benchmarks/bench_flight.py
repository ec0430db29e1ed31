"""Flight: paths beside pathfinding3d's, the time to be ready, a swarm's step, and a long soak.

``python benchmarks/bench_flight.py [ready|paths|swarm|soak ...]`` runs some of them.
"""

from __future__ import annotations

import gc
import itertools
import math
import sys
import time
import tracemalloc
from collections.abc import Iterator

import numpy as np
from flight_trials import (
    FLIER,
    IN_VOXELS,
    TICK,
    places_in_the_air,
    read_voxels,
    soak,
    touches_solid,
)
from report import Row, UnavailableError, best_seconds, real_level, show

import lurker

MESHES = ("dungeon.obj", "nav_test.obj", "zdm2.glb")
PEER_QUERIES = 20
REPEATS = 20  # of our queries, for a clock that is coarse on some systems
PEER_MARGIN = 8  # voxels round the solid ones and the queries


def _voxel_world(solid: np.ndarray) -> lurker.World:
    world = lurker.World(lurker.Level.from_voxels(solid))
    world.path((0.5, 0.5, 0.5), (1.5, 0.5, 0.5), IN_VOXELS)
    return world


def ready() -> Iterator[Row]:
    """From the array to the first path, with the kernels loaded. Memory counts untouched pages."""
    solid = read_voxels(real_level("voxels/Complex.3dmap"))[0]
    _voxel_world(np.zeros((4, 4, 4), bool))
    seconds = math.inf
    for _ in range(2):
        gc.collect()  # An earlier world that lingered would lend its survey.
        seconds = min(seconds, best_seconds(lambda: _voxel_world(solid), 1))
    gc.collect()
    tracemalloc.start()
    _voxel_world(solid)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    met = seconds < 3 and peak < 300
    yield Row(
        "`Complex` ready for flight", f"{seconds:.2f} s, {peak:.0f} MB", "", "3 s, 300 MB", met
    )


def _peer_seconds(solid: np.ndarray, starts: np.ndarray, goals: np.ndarray) -> float:
    """pathfinding3d's A* by the maps' own rules. Building and clearing its grid are not timed.

    It gets only the part of the map that matters, as it makes an object for every voxel.
    """
    try:
        from pathfinding3d.core.diagonal_movement import DiagonalMovement
        from pathfinding3d.core.grid import Grid
        from pathfinding3d.finder.a_star import AStarFinder
    except ImportError:
        raise UnavailableError("pip install pathfinding3d") from None
    used = np.concatenate([np.argwhere(solid), starts, goals])
    low = np.maximum(used.min(axis=0) - PEER_MARGIN, 0)
    part = solid[tuple(map(slice, low, used.max(axis=0) + PEER_MARGIN + 1))]
    grid, total = Grid(matrix=(~part).astype(np.int8)), 0.0
    gc.freeze()  # Or the collector would charge its searches for the whole grid.
    for start, goal in zip((starts - low).tolist(), (goals - low).tolist(), strict=True):
        finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
        began = time.process_time()
        found, _ = finder.find_path(grid.node(*start), grid.node(*goal), grid)
        total += time.process_time() - began
        assert found
        grid.cleanup()
    gc.unfreeze()
    return total


def paths() -> Iterator[Row]:
    for name in ("Simple", "Complex"):
        solid, starts, goals, optima = read_voxels(real_level(f"voxels/{name}.3dmap"))
        world, ends = _voxel_world(solid), list(zip(starts + 0.5, goals + 0.5, strict=True))

        def plan(pairs: list, world: lurker.World = world) -> list[lurker.Path]:
            return [world.path(start, goal, IN_VOXELS) for start, goal in pairs]

        found = plan(ends)
        sound = sum(path.complete and not touches_solid(solid, path) for path in found)
        ratio = sum(path.length for path in found) / optima.sum()
        yield Row(
            f"Flight paths on `{name}`",
            f"{sound} of {len(found)} clear, {ratio:.3f} × the optimum",
            "",
            "all, 1.02 ×",
            sound == len(found) and ratio <= 1.02,
        )
        began = time.process_time()
        for _ in range(REPEATS):
            plan(ends[:PEER_QUERIES])
        ours = (time.process_time() - began) / REPEATS
        peer = _peer_seconds(solid, starts[:PEER_QUERIES], goals[:PEER_QUERIES])
        yield Row(
            f"A flight path on `{name}`, mean of the first {PEER_QUERIES}",
            f"{ours / PEER_QUERIES * 1e3:.2f} ms ({peer / ours:.0f} × faster)",
            f"pathfinding3d {peer / PEER_QUERIES * 1e3:.0f} ms",
            "50 ×",
            peer / ours >= 50,
        )


def swarm() -> Iterator[Row]:
    """Each flier gets a new goal anywhere as it arrives. Giving the orders is timed too."""
    for name in MESHES:
        level = lurker.load_level(real_level(f"meshes/{name}"))
        world, places = lurker.World(level), itertools.cycle(places_in_the_air(level, 20_000))
        waiting, times = [world.spawn(FLIER, at=next(places)) for _ in range(1000)], []
        for _ in range(round(40 / TICK)):
            began = time.perf_counter()
            for enemy in waiting:
                enemy.go_to(next(places))
            waiting = [each.enemy for each in world.step(TICK) if isinstance(each, lurker.Arrived)]
            times.append(time.perf_counter() - began)
        mean, tail = np.mean(times) * 1e3, np.percentile(times, 99) * 1e3
        ours = f"{mean:.2f} ms, 99th percentile {tail:.2f} ms"
        yield Row(f"A step of 1,000 fliers on `{name}`", ours, "", "3 ms", mean < 3)


def long_soak() -> Iterator[Row]:
    for name in MESHES:
        goals, late, crossings, stuck = soak(real_level(f"meshes/{name}"), 140, 600)
        yield Row(
            f"140 fliers for ten minutes on `{name}`",
            f"{1 - late / goals:.2%} of {goals:,} goals in time, {crossings} through a triangle, "
            f"{stuck} stuck",
            "",
            "99%, 0, 0",
            late <= goals / 100 and not crossings and not stuck,
        )


PARTS = {"ready": ready, "paths": paths, "swarm": swarm, "soak": long_soak}


def measure(names: tuple[str, ...] = tuple(PARTS)) -> Iterator[Row]:
    for name in names:
        yield from PARTS[name]()


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:] or PARTS)))
