"""The graph of surfaces for one kind of body, and its bake."""

from __future__ import annotations

import functools
import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from lurker._jit import I32, Floats2, Ints2, Record, Table, table
from lurker.navigation.platforms._arcs import MOUNT, RIDE, Link
from lurker.navigation.platforms._blocks import Scenery
from lurker.navigation.platforms._ground import STATION, Ground
from lurker.navigation.platforms._links import (
    MOST_PER_PAIR,
    MOST_STARTS,
    PROBES,
    find_links,
    probe_falls,
)
from lurker.navigation.platforms._movers import Mover
from lurker.navigation.platforms._physique import Physique, only
from lurker.navigation.platforms._scouting import scout_links
from lurker.navigation.platforms._surfaces import cover_lines, ground_of
from lurker.navigation.platforms._trials import Desk

BAKE_KERNELS = (cover_lines, find_links, probe_falls, scout_links)

_DEPTH = 8.0  # down to which every surface is tried; for deeper ones, trial falls choose
_PLATFORM_DEPTH = 4.0
_TRAIL_STEPS = 480
_SHAPE = ["low", "high", "left", "right", "bottom", "top", "anchor", "kind", "low_end", "high_end"]

_Flown = dict[tuple[bytes, bytes], bytes]  # by the shapes of a source and a target
_Search = Callable[[Ground, Table[Physique], Ints2, Desk], tuple[int, int]]


class Node(Record):
    """A place from which links leave: those from ``first`` to ``stop``."""

    at: float
    x: float
    surface: I32
    first: I32
    stop: I32


class Network(NamedTuple):
    """All that kernels need of a graph."""

    ground: Ground
    links: Table[Link]
    nodes: Table[Node]
    bodies: Table[Physique]


class Graph:
    """Surfaces and the links between them. It never changes.

    Given the graph of the level as it was, it flies again only the arcs that a change could
    touch, and comes out the same as one baked afresh.
    """

    def __init__(self, scenery: Scenery, bodies: Table[Physique], old: Graph | None = None) -> None:
        self.scenery, self.body = scenery, only(bodies)
        ground = ground_of(scenery, self.body)
        pairs = _pairs(ground, bodies)
        shapes = _shapes(ground)
        keys = [(shapes[source], shapes[target]) for source, target in pairs.tolist()]
        self.flown: _Flown = {}
        self.scouted: _Flown = {}
        if old is not None:
            safe = _untouched(ground, self.body, pairs, _changes(old.scenery, scenery)).tolist()
            kept = [key for key, is_safe in zip(keys, safe, strict=True) if is_safe]
            self.flown = {key: old.flown[key] for key in kept if key in old.flown}
            self.scouted = {key: old.scouted[key] for key in kept if key in old.scouted}

        def found(search: _Search, known: _Flown, rows: Sequence[int]) -> list[bytes]:
            fresh = [row for row in rows if keys[row] not in known]
            for row, data in zip(fresh, _fly(search, ground, bodies, pairs[fresh]), strict=True):
                known[keys[row]] = data
            return [known[keys[row]] for row in rows]

        flown = found(find_links, self.flown, range(len(keys)))
        cut_off = _cut_off(ground, pairs, _gathered(ground, pairs, flown))
        for row, data in zip(cut_off, found(scout_links, self.scouted, cut_off), strict=True):
            flown[row] = data
        links = _with_platforms(_gathered(ground, pairs, flown), ground, scenery, self.body)
        self.network = _network(ground, links, bodies)

    @functools.cached_property
    def signature(self) -> str:
        """A hash of the links, by which a save knows that its routes still hold."""
        links = self.network.links
        columns = (links[name].tobytes() for name in ("source", "target", "start", "land", "kind"))
        return hashlib.blake2b(b"".join(columns), digest_size=8).hexdigest()


def _desk(links: int) -> Desk:
    starts, trail = np.zeros(MOST_STARTS), np.zeros((_TRAIL_STEPS, 2))
    return Desk(table(Link, links), table(Link, 1), table(Mover, 1), starts, trail, trail[:0])


def _bounds(ground: Ground) -> Floats2:
    return np.array([ground.surfaces[name] for name in ("left", "bottom", "right", "top")])


def _reach(body: Physique, depth: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """The furthest across that a jump could go, in coming down so far."""
    fall = np.maximum(depth + _apex(body), 0.0)
    seconds = body.jump / body.gravity + np.sqrt(2 * fall / body.gravity) + fall / body.max_fall
    return np.asarray(body.run * (seconds + 0.1))


def _apex(body: Physique) -> float:
    return body.jump**2 / (2 * body.gravity)


def _pairs(ground: Ground, bodies: Table[Physique]) -> Ints2:
    """The sources and targets that are worth trying, in order."""
    body, surfaces = only(bodies), ground.surfaces
    left, bottom, right, top = _bounds(ground)
    far = _reach(body, _DEPTH)
    around = shapely.box(left - far, bottom - _DEPTH, right + far, top + _apex(body) + 1e-3)
    source, target = shapely.STRtree(shapely.box(left, bottom, right, top)).query(around)
    depth = top[source] - bottom[target]
    gap = np.maximum(left[target] - right[source], left[source] - right[target])
    mover = surfaces["mover"]
    riding = np.maximum(mover[source], mover[target]) >= 0
    unlike = (mover[source] != mover[target]) & (bottom[source] - top[target] <= _PLATFORM_DEPTH)
    near = (gap <= _reach(body, depth)) & (unlike | ~riding)

    landings = np.full((len(surfaces), PROBES), -1, np.int32)
    probe_falls(ground, bodies, _desk(0), landings)
    source = np.append(source[near], np.nonzero(landings >= 0)[0])
    target = np.append(target[near], landings[landings >= 0])
    keep = (source != target) & surfaces["usable"][source] & surfaces["usable"][target]
    codes = np.unique(source[keep] * len(surfaces) + target[keep])
    return np.column_stack(np.divmod(codes, max(len(surfaces), 1))).astype(np.int32)


def _shapes(ground: Ground) -> list[bytes]:
    """For each surface, all that its links depend on but the blocks around it."""
    rows = np.column_stack([ground.surfaces[name] for name in (*_SHAPE, "mover")])
    pieces = np.column_stack([ground.pieces[n] for n in ("left", "right", "z", "slope", "one_way")])
    spans = ground.surfaces[["first", "stop"]].tolist()
    return [row.tobytes() + pieces[a:b].tobytes() for row, (a, b) in zip(rows, spans, strict=True)]


def _changes(old: Scenery, new: Scenery) -> Floats2:
    """The boxes of the blocks that have come or gone."""
    changed = set(map(tuple, old.blocks.tolist())) ^ set(map(tuple, new.blocks.tolist()))
    boxes = [(left, min(a, b), right, max(c, d)) for left, right, a, b, c, d, _ in changed]
    return np.array(boxes).reshape(-1, 4)


def _untouched(ground: Ground, body: Physique, pairs: Ints2, changes: Floats2) -> NDArray[np.bool_]:
    """Which pairs have no change within reach of any arc that they could try."""
    (left, bottom, right, top), (source, target) = _bounds(ground), pairs.T
    far = _reach(body, top[source] - bottom[target])
    room = body.height + body.radius + 1.0
    around = shapely.box(
        np.maximum(left[source], left[target] - far) - far - room,
        np.minimum(bottom[source], bottom[target]) - room,
        np.minimum(right[source], right[target] + far) + far + room,
        top[source] + 1.5 * _apex(body) + room,
    )
    safe = np.ones(len(pairs), np.bool_)
    safe[shapely.STRtree([shapely.box(*box) for box in changes.tolist()]).query(around)[0]] = False
    return safe


def _fly(search: _Search, ground: Ground, bodies: Table[Physique], pairs: Ints2) -> Iterator[bytes]:
    """The links of each pair, as the bytes of their rows."""
    while len(pairs):
        desk = _desk(2 * len(pairs) + MOST_PER_PAIR)
        done, count = search(ground, bodies, pairs, desk)
        links, size = desk.links[:count], len(ground.surfaces)
        codes = links["source"].astype(np.int64) * size + links["target"]
        stops = np.searchsorted(codes, pairs[:done] @ (size, 1), "right") * links.itemsize
        data = links.tobytes()
        yield from (data[a:b] for a, b in zip([0, *stops.tolist()], stops.tolist(), strict=False))
        pairs = pairs[done:]


def _cut_off(ground: Ground, pairs: Ints2, links: Table[Link]) -> list[int]:
    """The rows of the pairs with no way from the source to the target, but by a moving platform."""
    fixed = ground.surfaces["kind"] != STATION
    edges = set(
        links[fixed[links["source"]] & fixed[links["target"]]][["source", "target"]].tolist()
    )
    groups, order = _components(len(fixed), edges)
    onward = defaultdict(set)
    for source, target in edges:
        onward[groups[source]].add(groups[target])
    reached: dict[int, int] = {}  # as the bits of a number
    for group in reversed(order):
        reached[group] = 1 << group
        for other in onward[group]:
            reached[group] |= reached[other]
    rows = np.flatnonzero(fixed[pairs].all(axis=1))
    ends = np.array(groups, np.int64)[pairs[rows]].tolist()
    return [row for row, (a, b) in zip(rows.tolist(), ends, strict=True) if not reached[a] >> b & 1]


def _gathered(ground: Ground, pairs: Ints2, flown: list[bytes]) -> Table[Link]:
    size = table(Link, 0).itemsize
    counts = [len(data) // size for data in flown]
    links = table(Link, sum(counts))
    links.view(np.uint8)[:] = np.frombuffer(b"".join(flown), np.uint8)
    links["source"][:], links["target"][:] = np.repeat(pairs, counts, axis=0).T
    links["mover"][:] = ground.surfaces["mover"][links["target"]]
    return links[links["cost"] < math.inf]


def _with_platforms(
    links: Table[Link], ground: Ground, scenery: Scenery, body: Physique
) -> Table[Link]:
    """Add the rides from each station to the next, and mark the arcs that cross a track."""
    surfaces = ground.surfaces
    mover, usable = surfaces["mover"], surfaces["usable"] & (surfaces["kind"] == STATION)
    before = np.flatnonzero((mover[1:] == mover[:-1]) & usable[1:] & usable[:-1])
    source, target = np.append(before, before + 1), np.append(before + 1, before)
    whole = table(Link, len(links) + len(source))
    whole[: len(links)] = links
    arcs, rides = whole[: len(links)], whole[len(links) :]
    speeds = np.array([max(abs(track.speed), 0.1) for track in scenery.tracks])[mover[source]]
    x, z = surfaces["anchor"], surfaces["top"]
    seconds = np.hypot(x[source] - x[target], z[source] - z[target]) / speeds
    values = {"source": source, "target": target, "start": x[source], "land": x[target]}
    values |= {"x": x[source], "z": z[source], "aim": x[target], "aim_z": z[target]}
    for name, column in (
        values | dict.fromkeys(("seconds", "cost", "pressed_cost"), seconds)
    ).items():
        rides[name][:] = column
    rides["kind"][:], rides["mover"][:], rides["sure"][:] = RIDE, mover[source], True

    across = np.array([arcs[name] for name in ("x", "via", "aim")])
    apex = arcs["z"] + arcs["vz"] ** 2 / (2 * body.gravity)
    for track in scenery.tracks:
        (left, low), (right, high) = np.sort([track.a, track.b], axis=0)
        half = track.width / 2 + body.radius + 1.0
        crosses = (across.min(axis=0) <= right + half) & (across.max(axis=0) >= left - half)
        arcs["timed"][
            crosses & (arcs["floor"] <= high) & (apex >= low) & (arcs["kind"] < MOUNT)
        ] = True
    return whole


def _network(ground: Ground, links: Table[Link], bodies: Table[Physique]) -> Network:
    links = links[np.lexsort((links["start"], links["source"]))]
    source, start, surfaces = links["source"], links["start"], ground.surfaces
    first = np.flatnonzero((np.diff(source, prepend=-1) != 0) | (np.diff(start, prepend=0.0) != 0))
    nodes = table(Node, len(first))
    nodes["at"][:], nodes["x"][:], nodes["surface"][:] = (
        start[first],
        links["x"][first],
        source[first],
    )
    nodes["first"][:], nodes["stop"][:] = first, np.append(first, len(links))[1:]
    bounds = np.searchsorted(nodes["surface"], np.arange(len(surfaces) + 1))
    surfaces["first_node"][:], surfaces["stop_node"][:] = bounds[:-1], bounds[1:]
    # Complex numbers sort by their real part first, which makes them a key of two columns.
    places = nodes["surface"] + 1j * nodes["at"]
    links["next_node"][:] = np.searchsorted(places, links["target"] + 1j * links["land"])
    edges = set(links[["source", "target"]].tolist())
    surfaces["group"][:] = _components(len(surfaces), edges)[0]
    return Network(ground, links, nodes, bodies)


def _components(count: int, edges: set[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Kosaraju's strongly connected components, each named by one of its members.

    Returns the name for each member, and the names in an order in which no edge leads back.
    """
    onward: list[list[int]] = [[] for _ in range(count)]
    backward: list[list[int]] = [[] for _ in range(count)]
    for source, target in sorted(edges):
        onward[source].append(target)
        backward[target].append(source)
    finished, seen = [], [False] * count
    for root in range(count):
        stack = [] if seen[root] else [root]
        seen[root] = True
        while stack:
            if not onward[stack[-1]]:
                finished.append(stack.pop())
            elif not seen[following := onward[stack[-1]].pop()]:
                seen[following] = True
                stack.append(following)
    groups = [-1] * count
    for root in reversed(finished):
        stack = [root]
        while stack:
            if groups[member := stack.pop()] < 0:
                groups[member] = root
                stack += backward[member]
    return groups, [root for root in reversed(finished) if groups[root] == root]
