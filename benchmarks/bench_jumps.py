"""Jumps: the time to find them beside the bake's, and a long soak with Embree watching.

``python benchmarks/bench_jumps.py [finding|soak ...]`` runs some of them.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator

from jump_trials import JUMPER, soak
from report import Row, real_level, show

import lurker
from lurker.levels._level import geometry_of
from lurker.navigation._bake import bake
from lurker.navigation._navmesh import baked_of
from lurker.navigation.jumps._finding import find_jumps
from lurker.simulation.core._archetype import leap_of, size_of

MESHES = ("dungeon.obj", "nav_test.obj", "zdm2.glb")
# The largest island of zdm2 is its roof, and the arena is the next.
SOAKS = (
    ("nav_test.obj", 0, ""),
    ("zdm2.glb", 1, ", in the arena"),
    ("dungeon.obj", 0, ""),
    ("zdm2.glb", 0, ", on the roof"),
)


def _processor_seconds(work: Callable[..., object], *arguments: object) -> float:
    """The least of three runs. It counts every thread, and no time spent waiting for a core."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def finding() -> Iterator[Row]:
    os.environ["LURKER_BAKE_CACHE"] = "0"
    for name in MESHES:
        level = geometry_of(lurker.load_level(real_level(f"meshes/{name}")))
        baked, leap = baked_of(level.navmesh(size_of(JUMPER), quiet=True)), leap_of(JUMPER)
        count = len(find_jumps(baked, leap))
        ours = _processor_seconds(find_jumps, baked, leap)
        baking = _processor_seconds(bake, level.shape, level.frame, baked.size, lambda _: None)
        yield Row(
            f"Finding {count:,} jumps on `{name}`",
            f"{ours * 1000:.0f} ms",
            f"its bake: {baking * 1000:.0f} ms",
            "no longer than the bake",
            ours <= baking,
        )


def long_soak() -> Iterator[Row]:
    for name, island, part in SOAKS:
        goals, late, crossings, stuck, jumps, step = soak(
            real_level(f"meshes/{name}"), 140, 600, island
        )
        yield Row(
            f"140 jumpers for ten minutes on `{name}`{part}",
            f"{1 - late / goals:.2%} of {goals:,} goals in time, {jumps:,} jumps, "
            f"{crossings} through a triangle, {stuck} stuck, {step * 1000:.2f} ms a step",
            "",
            "99%, 0, 0",
            late <= goals / 100 and not crossings and not stuck,
        )


PARTS = {"finding": finding, "soak": long_soak}


def measure(names: tuple[str, ...] = tuple(PARTS)) -> Iterator[Row]:
    for name in names:
        yield from PARTS[name]()


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:] or PARTS)))
