"""The 3D bake against Recast, and how it grows with a level's area."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest import mock

import numpy as np
from recast import Recast, library
from report import ROOT, Row, real_level, show

import lurker
from lurker.levels._level import geometry_of
from lurker.navigation import voxels
from lurker.navigation._bake import bake
from lurker.navigation._mesh import BodySize

sys.path.append(str(ROOT / "tests"))
from bake_levels import level_of, village

DETOUR = BodySize(radius=0.6, height=2.0, climb=0.8, slope=45.0)
PERSON = BodySize(radius=0.4, height=1.8, climb=0.4, slope=45.0)
RECAST_CELL = 0.3


def _ours(level: lurker.Level, size: BodySize, cell: float, cores: int) -> None:
    """All that ``level.navmesh`` does for a new size, with no cache."""
    with (
        mock.patch.multiple(voxels._cache, file_for=lambda *_: None),
        mock.patch.multiple(voxels, cell_for=lambda _: cell),
        mock.patch.multiple(os, cpu_count=lambda: cores),
    ):
        bake(geometry_of(level).shape, geometry_of(level).frame, size)


def _in_turns(*works: Callable[[], object], repeats: int) -> list[float]:
    """The best time of each. Taking turns exposes all to the same disturbances."""
    best = [np.inf] * len(works)
    for _ in range(repeats):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def _against_recast(
    name: str, level: lurker.Level, size: BodySize, cell: float, repeats: int
) -> list[Row]:
    y_up = geometry_of(level).shape.vertices[:, [0, 2, 1]] * (1, 1, -1)
    own_cell, cores = voxels.cell_for(size), os.cpu_count() or 1
    theirs, alike, default = _in_turns(
        partial(Recast, y_up, geometry_of(level).shape.triangles, **size._asdict(), cell=cell),
        partial(_ours, level, size, cell, 1),
        partial(_ours, level, size, own_cell, cores),
        repeats=repeats,
    )
    return [
        Row(
            f"Bake {name}, {how}",
            f"{ours * 1e3:,.0f} ms ({ours / theirs:.2f} ×)",
            f"Recast, {cell:g} m cells, one thread: {theirs * 1e3:,.0f} ms",
            "within 2 ×",
            ours <= 2 * theirs,
        )
        for how, ours in (
            ("same cells, one thread", alike),
            (f"as shipped ({own_cell:g} m cells, {cores} cores)", default),
        )
    ]


def _quality(name: str, level: lurker.Level) -> Row:
    pairs = np.loadtxt(real_level(f"meshes/{name}.tsv"), skiprows=1)
    nav = level.navmesh(**DETOUR._asdict())
    paths = nav.paths(pairs[:, :3], pairs[:, 3:6])
    ratio, complete = paths.lengths.mean() / pairs[:, 6].mean(), paths.complete.mean()
    ours = f"{complete:.0%} complete, {ratio:.3f} × as long, {len(nav.polygons)} polygons"
    met = complete >= 0.99 and ratio <= 1.01
    return Row(f"Detour's pairs on {name}.obj", ours, "", "99%, 1.01 ×", met)


def _alone(side: float) -> tuple[float, float]:
    """Seconds and peak megabytes of baking a square village, in a process of its own."""
    command = [sys.executable, __file__, str(side)]
    seconds, megabytes = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return float(seconds), float(megabytes)


def _bake_village(side: float) -> None:
    import resource

    work = partial(_ours, size=PERSON, cell=voxels.cell_for(PERSON), cores=os.cpu_count() or 1)
    work(level_of(village(25, 25)[0]))
    (seconds,) = _in_turns(partial(work, level_of(village(side, side)[0])), repeats=2)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(seconds, peak / (1 << (20 if sys.platform == "darwin" else 10)))


def measure() -> list[Row]:
    library()
    rows = []
    for file in ("dungeon.obj", "nav_test.obj", "undulating.obj", "zdm2.glb"):
        level = lurker.load_level(real_level(f"meshes/{file}"))
        rows += _against_recast(file, level, DETOUR, RECAST_CELL, repeats=9)
        if file.endswith(".obj"):
            rows.append(_quality(file.removesuffix(".obj"), level))
    rows += _against_recast("a 200 × 250 m village", level_of(village(200, 250)[0]), PERSON, 0.2, 2)
    (small, _), (large, peak) = _alone(500 / 10**0.5), _alone(500)
    return [
        *rows,
        Row(
            "Bake a 500 × 500 m village", f"{large:.1f} s, {peak:,.0f} MB", "", "2 GB", peak < 2000
        ),
        Row(
            "Bake ten times the area",
            f"{large / small:.1f} × the time",
            "",
            "about 10 ×",
            large < 13 * small,
        ),
    ]


if __name__ == "__main__":
    if len(sys.argv) > 1:
        _bake_village(float(sys.argv[1]))
    else:
        show(measure())
