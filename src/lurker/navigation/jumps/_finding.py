"""Finding a body's jumps and drops on a baked mesh, and keeping them with the bake."""

from __future__ import annotations

import hashlib
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import shapely

from lurker._jit import Bools, Floats, Floats2, Table, dtype_of, prepare, table
from lurker.geometry._collision_world import CollisionWorld, collision_world_of
from lurker.geometry._layers import BARRIER, WALL
from lurker.geometry._shapes import Soup
from lurker.geometry._soup_index import SoupIndex
from lurker.geometry._sphere_cast import solids_of, sphere_cast, sphere_kernel
from lurker.navigation._baked import BakedMesh
from lurker.navigation._cutters import Box
from lurker.navigation._mesh import NONE, BodySize
from lurker.navigation.jumps._landings import (
    FENCED,
    WALLED,
    Brink,
    Landing,
    list_landings,
    longest_reach,
    probe_brinks,
    sweep_landings,
)
from lurker.navigation.jumps._leap import Jump, Leap
from lurker.navigation.voxels import _cache

# Along an edge, jumps are about this many radii apart, and at least this many metres.
_RADII_APART, _LEAST_APART = 4.0, 1.0
_SHORTEST_EDGE = 1e-3  # metres
_LEAST_STEP, _MOST_STEPS = 0.2, 48  # in looking out from an edge
_EASY = 4.3  # radii: the length of jump that is tried first, as a shorter one looks cramped
# A jump is no short cut if the walk is within this many times its length, plus this many metres.
_DETOUR, _DETOUR_BEYOND = 1.5, 2.0
_SET_BACK = (0.0, 0.8, 2.0)  # radii before a railing at which a jump over it may start
_AT_A_TIME = 4096  # brinks
_FLAT_RISE = 0.2  # of its length: the height of a jump in a top-down level, which sets its time
_SQUEEZE = 0.95  # of its radius, that a body keeps from walls as it leaps in a top-down level

_FOUND: weakref.WeakKeyDictionary[BakedMesh, dict[Leap, Table[Jump]]] = weakref.WeakKeyDictionary()


class Locality(NamedTuple):
    """Where to look for jumps, and which pairs of a brink and a landing are worth trying."""

    box: Box
    wanted: Callable[[Floats2, Floats2], Bools]


def kernels_for(shape: Any) -> tuple[Callable[..., Any], ...]:
    """What finding jumps needs in a level of this shape."""
    if isinstance(shape, Soup):
        return probe_brinks, list_landings, sweep_landings
    return list_landings, sphere_kernel(collision_world_of(shape))


def jumps_of(baked: BakedMesh, leap: Leap) -> Table[Jump]:
    """A body's jumps, from memory or the disk cache if they have been found before."""
    known = _FOUND.setdefault(baked, {})
    if leap not in known:
        file = _file_for(baked, leap)
        if file and (stored := _cache.load_arrays(file, 1)):
            known[leap] = cast("Table[Jump]", stored[0].view(dtype_of(Jump)))
        else:
            known[leap] = find_jumps(baked, leap)
            if file:
                _cache.store_arrays(file, [known[leap].view(np.uint8)])
    return known[leap]


def find_jumps(baked: BakedMesh, leap: Leap, near: Locality | None = None) -> Table[Jump]:
    """The jumps that join islands or cut a walk short, spread along each edge."""
    prepare(*kernels_for(baked.shape))
    size, world = BodySize(*map(float, baked.size)), collision_world_of(baked.shape)
    apart = max(_RADII_APART * size.radius, _LEAST_APART)
    brinks, found = _brinks(baked, apart), [table(Jump, 0)]
    if near:
        brinks = brinks[shapely.intersects_xy(shapely.box(*near.box), brinks["x"], brinks["y"])]
    if isinstance(world.fixed, SoupIndex):
        probe_brinks(baked.mesh, solids_of(world.fixed), size, leap, brinks)
        brinks = _take_offs(brinks[brinks["beyond"] != WALLED], size)
    for first in range(0, len(brinks), _AT_A_TIME):
        landings = _landings(baked, size, leap, brinks[first : first + _AT_A_TIME])
        landings = landings[near.wanted(*ends_of(landings))] if near else landings
        if isinstance(world.fixed, SoupIndex):
            jumps = table(Jump, 2 * len(landings))
            count = sweep_landings(solids_of(world.fixed), size, leap, landings, jumps)
            found.append(jumps[:count].copy())
        else:
            found.append(_over_barriers(world, size, landings))
    jumps = cast("Table[Jump]", np.concatenate(found, dtype=dtype_of(Jump)))
    return _thinned(jumps[_saves_a_walk(baked, jumps)], apart)


def ends_of(rows: Table[Any]) -> tuple[Floats2, Floats2]:
    """The starts and the ends of jumps."""
    a, b = (np.column_stack([rows[end + axis] for axis in "xyz"]) for end in "ab")
    return a, b


def clear_of_walls(world: CollisionWorld, size: BodySize, a: Floats2, b: Floats2) -> list[bool]:
    """Whether a body passes between the walls of a top-down level on each of these leaps."""
    lines = zip(a.tolist(), b.tolist(), strict=True)
    return [not sphere_cast(world, p, q, _SQUEEZE * size.radius, WALL) for p, q in lines]


def _file_for(baked: BakedMesh, leap: Leap) -> Path | None:
    shape = baked.shape
    if not isinstance(shape, Soup) or not (bake := _cache.file_for(shape, baked.size)):
        return None
    digest = hashlib.sha256(_cache.version(Path(__file__).parent) + repr(leap).encode())
    digest.update(baked.surface.vertices.tobytes())
    return bake.with_stem(f"{bake.stem}-{digest.hexdigest()[:16]}")


def _brinks(baked: BakedMesh, apart: float) -> Table[Brink]:
    """Points along every edge that has no neighbour. In a top-down level, only by barriers."""
    edges = baked.mesh.edges[baked.mesh.edges["neighbour"] == NONE]
    a, b = (end[:, :2] for end in ends_of(edges))
    lengths = np.linalg.norm(b - a, axis=1)
    counts = np.ceil((lengths - _SHORTEST_EDGE) / apart).astype(int)
    owners = np.repeat(np.arange(len(edges)), counts)
    shares = (np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners] + 0.5) / counts[owners]
    along, brinks = (b - a)[owners], table(Brink, len(owners))
    brinks["x"], brinks["y"] = (a[owners] + along * shares[:, None]).T
    brinks["out_x"], brinks["out_y"] = along[:, 1] / lengths[owners], -along[:, 0] / lengths[owners]
    brinks["polygon"], brinks["number"] = edges["polygon"][owners], np.arange(len(owners))
    if baked.plan is None:
        return brinks
    out = 1.1 * baked.size.radius + _SHORTEST_EDGE
    x, y = (brinks[axis] + out * brinks[f"out_{axis}"] for axis in "xy")
    return cast("Table[Brink]", brinks[shapely.intersects_xy(baked.plan.barriers, x, y)])


def _take_offs(brinks: Table[Brink], size: BodySize) -> Table[Brink]:
    """The brinks, and more behind those that are fenced, since a body needs room to rise."""
    counts = np.where(brinks["beyond"] == FENCED, len(_SET_BACK), 1)
    more = cast("Table[Brink]", np.repeat(brinks, counts))
    turns = np.arange(len(more)) - np.repeat(np.cumsum(counts) - counts, counts)
    more["back"] = np.take(_SET_BACK, turns) * size.radius
    return more


def _landings(baked: BakedMesh, size: BodySize, leap: Leap, brinks: Table[Brink]) -> Table[Landing]:
    reach = longest_reach(size, leap)
    step = max(size.radius, _LEAST_STEP, reach / _MOST_STEPS)
    ways: Floats = np.arange(reach, size.radius, -step)
    easy = _EASY * size.radius
    ways = np.concatenate([ways[ways >= easy][::-1], ways[ways < easy]])
    landings = table(Landing, len(brinks) * len(ways))
    while True:
        count = list_landings(baked.mesh, size, leap, brinks, ways, 0.75 * step, landings)
        if count <= len(landings):
            return landings[:count]
        landings = table(Landing, count)


def _over_barriers(world: CollisionWorld, size: BodySize, landings: Table[Landing]) -> Table[Jump]:
    """From each brink to each island, the first leap that crosses a barrier and no wall."""
    a, b = ends_of(landings)
    rows = np.flatnonzero(world.clear(a, b, WALL) & ~world.clear(a, b, BARRIER))
    rows = rows[clear_of_walls(world, size, a[rows], b[rows])]
    rows = rows[_first_of_each(np.column_stack([landings["brink"], landings["end_island"]])[rows])]
    jumps = table(Jump, 2 * len(rows))
    ends = (a[rows], landings["start_island"][rows]), (b[rows], landings["end_island"][rows])
    for way, (start, end) in ((jumps[::2], ends), (jumps[1::2], ends[::-1])):
        way["ax"], way["ay"], way["az"] = start[0].T
        way["bx"], way["by"], way["bz"] = end[0].T
        way["start_island"], way["end_island"] = start[1], end[1]
        way["apex"] = _FLAT_RISE * np.linalg.norm(end[0] - start[0], axis=1)
    return jumps


def _saves_a_walk(baked: BakedMesh, jumps: Table[Jump]) -> Bools:
    a, b = ends_of(jumps)
    limits = _DETOUR * np.linalg.norm(b - a, axis=1) + _DETOUR_BEYOND
    return np.isinf(baked.queries().distances(a, b, limits))


def _thinned(jumps: Table[Jump], apart: float) -> Table[Jump]:
    """Of the jumps that go much the same way from much the same place, the shortest."""
    a, b = ends_of(jumps)
    way = b - a
    order = np.argsort(np.linalg.norm(way[:, :2], axis=1), kind="stable")
    quarter = np.round(np.arctan2(way[:, 1], way[:, 0]) / (np.pi / 2)) % 4
    places = np.floor(np.column_stack([(a + b)[:, :2] / 2, a[:, 2], b[:, 2]]) / apart)
    keys = np.column_stack([places, quarter, jumps["start_island"], jumps["end_island"]])
    kept = np.sort(order[_first_of_each(keys[order])])
    # Field by field into zeros, so that the padding of equal tables is equal too.
    thinned = table(Jump, len(kept))
    for field in thinned.dtype.names or ():
        thinned[field] = jumps[field][kept]
    return thinned


def _first_of_each(keys: Any) -> Any:
    """The row at which each distinct key first comes."""
    return np.unique(keys, axis=0, return_index=True)[1]
