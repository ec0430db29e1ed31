"""Path queries beside Detour and pynavmesh, the 2D bake, and edits to a large level."""

from __future__ import annotations

import itertools
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import trimesh
from recast import Recast
from report import Row, UnavailableError, best_seconds, real_level, show

import lurker

MESHES = ("dungeon", "nav_test", "undulating")
BODY = {"radius": 0.6, "height": 2.0, "climb": 0.8, "slope": 45.0}
BATCH = 4000


def side_by_side(*works: Callable[[], object]) -> list[float]:
    """The best time of each, taken in turns so that all meet the same disturbances."""
    rounds = [[best_seconds(work, 1) for work in works] for _ in range(9)]
    return [min(times) for times in zip(*rounds, strict=True)]


def python_peer(recast: Recast) -> Callable[..., list[object]]:
    """pynavmesh's path search, on Recast's polygons."""
    try:
        from pathfinder import PathFinder
    except ImportError:
        raise UnavailableError("The peer for single paths needs: pip install pynavmesh") from None
    vertices, numbers = np.unique(recast.polygons().reshape(-1, 3), axis=0, return_inverse=True)
    polygons = [list(dict.fromkeys(row)) for row in numbers.reshape(-1, 6).tolist()]
    return PathFinder(list(map(tuple, vertices.tolist())), polygons).search_path


def path_rows(name: str) -> Iterator[Row]:
    file = real_level(f"meshes/{name}.obj")
    pairs = np.loadtxt(file.with_suffix(".tsv"), skiprows=1)[:, :6]
    nav, source = lurker.load_level(file).navmesh(**BODY), trimesh.load_mesh(file, process=False)
    recast = Recast(source.vertices, source.faces, **BODY)

    # The listed points are paired afresh, since repeating a short list trains branch prediction.
    starts, goals = np.random.default_rng(0).choice(pairs.reshape(-1, 3), (2, BATCH))
    ours, theirs = side_by_side(
        lambda: nav.paths(starts, goals, exact=False), lambda: recast.path_lengths(starts, goals)
    )
    paths, lengths = nav.paths(starts, goals, exact=False), recast.path_lengths(starts, goals)
    both = paths.complete & np.isfinite(lengths)
    ratio = paths.lengths[both].mean() / lengths[both].mean()
    yield Row(
        f"Near-shortest paths in a batch, {name}",
        f"{ours / BATCH * 1e6:.1f} µs each, {ratio:.3f} × as long",
        f"Detour: {theirs / BATCH * 1e6:.1f} µs",
        "within 2 ×, and at most 1.01 × as long",
        ours <= 2 * theirs and ratio <= 1.01,
    )

    ends = [(tuple(row[:3]), tuple(row[3:])) for row in pairs.tolist()]
    peer = python_peer(recast)
    # Its quick refusals of points that it cannot place on the mesh are not searches.
    ends = [pair for pair in ends if peer(*pair)]
    ours, theirs = side_by_side(
        lambda: [nav.path(*pair).points for pair in ends], lambda: [peer(*pair) for pair in ends]
    )
    yield Row(
        f"One `nav.path` call, {name}",
        f"{ours / len(ends) * 1e6:.1f} µs",
        f"pynavmesh: {theirs / len(ends) * 1e6:.0f} µs",
        "5 × faster",
        5 * ours <= theirs,
    )


def large_grids() -> Iterator[tuple[str, np.ndarray]]:
    """Maps of 1024 × 768 cells, True for wall."""
    for name in ("den520d", "AR0500SR"):
        rows = real_level(f"grids/{name}.map").read_text().split()[7:]
        solid = np.array([[cell not in ".GS" for cell in row] for row in rows])
        yield f"{name} repeated", np.tile(solid, (3, 4))[:768, :1024]
    rng, solid = np.random.default_rng(0), np.zeros((768, 1024), bool)
    for y, x in itertools.product(range(0, 768, 14), range(0, 1024, 14)):
        (top, left), (bottom, right) = rng.integers(1, 6, 2), rng.integers(7, 12, 2)
        solid[y + top : y + bottom, x + left : x + right] = True
    yield "4,000 boxes", solid


def bake_row(name: str, solid: np.ndarray) -> Row:
    lines = ["".join(row) for row in np.where(solid, "@", ".")]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "large.map"
        file.write_text("\n".join(["type octile", "height 768", "width 1024", "map", *lines]))
        seconds = best_seconds(lambda: lurker.load_level(file).navmesh(), 3)
    work = f"Load and bake a 1024 × 768 grid, {name}"
    return Row(work, f"{seconds:.2f} s", goal="under 2 s", met=seconds < 2)


def edit_rows(name: str, solid: np.ndarray) -> Iterator[Row]:
    """Each edit is timed with the short path query that makes the world apply it."""
    level = lurker.Level.from_grid(solid)
    world, body = lurker.World(level), lurker.Profile()
    places = level.navmesh(body).random_points(60, seed=1)
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2)])
    edits: dict[str, Callable[[np.ndarray], object]] = {
        "Add an obstacle": lambda place: world.add_obstacle(square + place),
        "Build a cell": lambda place: world.set_cells([tuple(place.astype(int))], solid=True),
    }
    for kind, edit in edits.items():
        times = []
        for place in places:
            start = time.perf_counter()
            edit(place)
            world.path(place, place, body)
            times.append(time.perf_counter() - start)
        yield Row(f"{kind}, {name}", f"{statistics.median(times) * 1e3:.1f} ms")


def measure() -> list[Row]:
    rows = [row for name in MESHES for row in path_rows(name)]
    with warnings.catch_warnings(action="ignore", category=lurker.LurkerWarning):
        grids = list(large_grids())
        return [*rows, *(bake_row(*grid) for grid in grids), *edit_rows(*grids[0])]


if __name__ == "__main__":
    show(measure())
