"""Finding the surfaces: the tops of hulls, less what other hulls cover, joined end to end."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from lurker._jit import Floats2, Ints2, Table, kernel, table
from lurker.navigation.platforms._blocks import HAZARD, LADDER, ONE_WAY, SOLID, Scenery
from lurker.navigation.platforms._ground import (
    FLOOR,
    HAZARD_END,
    NEAR,
    OPEN_END,
    RUNGS,
    STATION,
    WALL_END,
    Ground,
    Piece,
    Surface,
)
from lurker.navigation.platforms._movers import station_count
from lurker.navigation.platforms._physique import Physique
from lurker.navigation.platforms._space import SKIN, Hull, binned, boxes_of, crossing, space_of

_HAZARD_BERTH = 0.01
_JOINT = 1e-4  # pieces whose ends are so near are joined
_NARROWEST = 0.02
_REST_FROM_LEDGE = 1.5  # radii, so that most of a body at rest is over the ground
_REST_FROM_HAZARD = 0.15
_LADDER_REACH = 0.5  # of its height: how far below a ladder's end a body's feet may hang
_NO_OWNER = -1


class _Stretch(NamedTuple):
    """A line that feet could follow, and what ends it each way."""

    x: float
    z: float
    far_x: float
    far_z: float
    owner: int = _NO_OWNER
    low_end: int = OPEN_END
    high_end: int = OPEN_END


@kernel
def cover_lines(hulls: Table[Hull], lines: Floats2, pairs: Ints2, shares: Floats2) -> None:
    """For each pair of a line and a hull, the shares of the line that the hull takes from it."""
    for row in range(len(pairs)):
        line, number = lines[pairs[row, 0]], pairs[row, 1]
        hull, owner = hulls[number], int(line[4])
        shares[row, 0], shares[row, 1] = 1.0, 0.0
        thin = owner >= 0 and hulls[owner].kind == ONE_WAY
        if number == owner or hull.kind == LADDER or (hull.kind == ONE_WAY and not thin):
            continue
        # A ladder may be exactly as wide as the body. Of two tops that coincide, the first stays.
        wider = _HAZARD_BERTH if hull.kind == HAZARD else (SKIN if line[2] > line[0] else -SKIN)
        # A ladder's foot is on the floor, not a skin's depth in it, or one would fall through.
        higher = (SKIN if number < owner else -SKIN) * (line[2] > line[0])
        dx, dz = line[2] - line[0], line[3] - line[1]
        shares[row, 0], shares[row, 1] = crossing(hull, line[0], line[1], dx, dz, wider, higher)


def ground_of(scenery: Scenery, body: Physique) -> Ground:
    """All of a body's surfaces: stations first, then floors, then ladders."""
    space = space_of(scenery, body.radius, body.height)
    cutter = _Cutter(space.hulls)
    found = [*_stations(scenery, body, cutter)]
    fixed = len(found)
    tops = cutter.free(list(_tops(space.hulls, body.slope, scenery.box[3])))
    for chain in _chains([part for parts in tops for part in parts], body.step):
        if chain[-1].far_x - chain[0].x >= _NARROWEST:
            found.append((chain, {"kind": FLOOR}))
    if body.ladder_price < math.inf:
        found += [([rungs], {"kind": RUNGS}) for rungs in _ladders(scenery, body, cutter)]

    surfaces, rows = table(Surface, len(found)), list[tuple[Any, ...]]()
    one_way = (space.hulls["kind"] == ONE_WAY).tolist()
    described = []
    for number, (chain, extras) in enumerate(found):
        first = len(rows)
        for x, z, far_x, far_z, owner, *_ in chain:
            slope = (far_z - z) / (far_x - x) if far_x > x else 0.0
            rows.append((x, far_x, z, slope, number, owner >= 0 and one_way[owner]))
        more = {"first": first, "stop": len(rows), "one_way": any(r[-1] for r in rows[first:])}
        described.append(_described(chain, body.radius) | more | extras)
    for name in described[0] if described else ():
        surfaces[name][:] = [each[name] for each in described]
    pieces = table(Piece, len(rows))
    pieces[:] = np.array(rows, pieces.dtype)
    ends = np.array([part[:4] for chain, _ in found for part in chain]).reshape(-1, 2, 2)
    boxes = np.hstack([ends.min(axis=1), ends.max(axis=1)])
    cells = binned(space.lattice, boxes[fixed:], NEAR)
    cells[cells[0] :] += fixed
    return Ground(space, pieces, cells, surfaces)


class _Cutter:
    """Takes out of lines what is inside solids and hazards."""

    def __init__(self, hulls: Table[Hull]) -> None:
        self._hulls = hulls
        reach = 2 * _HAZARD_BERTH * np.array([-1, -1, 1, 1])
        self._tree = shapely.STRtree(shapely.box(*(boxes_of(hulls) + reach).T))

    def free(self, lines: list[_Stretch]) -> list[list[_Stretch]]:
        """What is left of each line, in order along it."""
        return [
            list(_gaps(line, covers))
            for line, covers in zip(lines, self._covers(lines), strict=True)
        ]

    def harms(self, lines: list[_Stretch]) -> list[bool]:
        """Which lines meet a hazard."""
        return [any(end == HAZARD_END for *_, end in each) for each in self._covers(lines)]

    def _covers(self, lines: list[_Stretch]) -> list[list[tuple[Any, ...]]]:
        rows = np.array([line[:5] for line in lines], np.float64).reshape(-1, 5)
        near = self._tree.query(shapely.linestrings(rows[:, :4].reshape(-1, 2, 2)))
        pairs, shares = np.array(near.T, np.int32, order="C"), np.zeros((near.shape[1], 2))
        cover_lines(self._hulls, rows, pairs, shares)
        hit = (shares[:, 0] < shares[:, 1]) & (shares[:, 0] < 1.0) & (shares[:, 1] > 0.0)
        causes = np.where(self._hulls["kind"][pairs[hit, 1]] == HAZARD, HAZARD_END, WALL_END)
        covers = defaultdict(list)
        for line, span, cause in zip(
            pairs[hit, 0].tolist(), shares[hit].tolist(), causes.tolist(), strict=True
        ):
            covers[line].append((*span, cause))
        return [sorted(covers[number]) for number in range(len(lines))]


def _gaps(line: _Stretch, covers: list[tuple[Any, ...]]) -> Iterator[_Stretch]:
    dx, dz = line.far_x - line.x, line.far_z - line.z
    begin, cause = 0.0, OPEN_END
    for enter, leave, end in (*covers, (1.0, 1.0, OPEN_END)):
        if (enter - begin) * (abs(dx) + abs(dz)) > 4 * SKIN:
            ends = [each for t in (begin, enter) for each in (line.x + dx * t, line.z + dz * t)]
            yield _Stretch(ends[0], ends[1], ends[2], ends[3], line.owner, cause, end)
        if leave > begin:
            begin, cause = leave, end


def _tops(hulls: Table[Hull], steepest: float, sky: float) -> Iterator[_Stretch]:
    """A hull's top is a slope and then a level stretch, over which a box rests on the corner."""
    for owner, (left, right, _, top, slope, at, _, _, kind) in enumerate(hulls.tolist()):
        if kind not in (SOLID, ONE_WAY) or top > sky + NEAR:
            continue
        bend = left + (top - at) / slope if slope else left
        if slope >= 0:
            level, rest = (bend, top, right, top), (left, at, bend, top)
        else:
            level, rest = (left, top, bend, top), (bend, top, right, at + slope * (right - left))
        yield _Stretch(*level, owner)
        if 0 < abs(slope) <= steepest + 1e-6:
            yield _Stretch(*rest, owner)


def _chains(parts: list[_Stretch], step: float) -> list[list[_Stretch]]:
    """Join each stretch to the one that ends where it begins, at most a step above or below."""
    chains: list[list[_Stretch]] = []
    ending: defaultdict[int, list[list[_Stretch]]] = defaultdict(list)
    for part in sorted(parts):
        key = round(part.x / _JOINT)
        near = [(k, chain) for k in (key - 1, key, key + 1) for chain in ending.get(k, ())]
        rises = [abs(chain[-1].far_z - part.z) for _, chain in near]
        if rises and min(rises) <= step + _JOINT:
            key, chain = near[rises.index(min(rises))]
            ending[key].remove(chain)
        else:
            chains.append(chain := [])
        chain.append(part)
        ending[round(part.far_x / _JOINT)].append(chain)
    return chains


def _stations(
    scenery: Scenery, body: Physique, cutter: _Cutter
) -> Iterator[tuple[list[_Stretch], dict[str, Any]]]:
    for mover, track in enumerate(scenery.tracks):
        half = track.width / 2 + body.radius
        middles = np.linspace(track.a, track.b, station_count(math.dist(track.a, track.b))).tolist()
        lines = [_Stretch(x - half, z, x + half, z) for x, z in middles]
        rides = [_Stretch(*a, *b) for a, b in zip(middles[:1] + middles, middles, strict=False)]
        rows = zip(
            middles,
            lines,
            cutter.free(lines),
            cutter.harms(lines),
            cutter.harms(rides),
            strict=True,
        )
        for (x, _), line, parts, *harmed in rows:
            widest = max(parts, key=lambda part: part.far_x - part.x, default=line)
            usable = bool(parts) and not any(harmed)
            yield [widest], {"kind": STATION, "mover": mover, "anchor": x, "usable": usable}


def _ladders(scenery: Scenery, body: Physique, cutter: _Cutter) -> Iterator[_Stretch]:
    """A body climbs up the middle, unless keeping to one side gets it further."""
    lines = [
        _Stretch(x, bottom - _LADDER_REACH * body.height, x, top)
        for left, right, bottom, top in scenery.ladders.tolist()
        for x in ((left + right) / 2, left + body.radius, right - body.radius)
    ]
    free = cutter.free(lines)
    for first in range(0, len(lines), 3):
        best = max(free[first : first + 3], key=lambda parts: round(_length(parts), 3))
        yield from (part for part in best if _length([part]) > NEAR)


def _length(parts: list[_Stretch]) -> float:
    return sum(part.far_z - part.z for part in parts)


def _described(chain: list[_Stretch], radius: float) -> dict[str, Any]:
    first, last = chain[0], chain[-1]
    upright = first.x == last.far_x
    low, high = (first.z, last.far_z) if upright else (first.x, last.far_x)
    room = {WALL_END: 0.0, OPEN_END: _REST_FROM_LEDGE * radius, HAZARD_END: _REST_FROM_HAZARD}
    heights = [(z, x) for part in chain for x, z in (part[:2], part[2:4])]
    return {
        "low": low,
        "high": high,
        "rest_low": min(low + room[first.low_end], (low + high) / 2),
        "rest_high": max(high - room[last.high_end], (low + high) / 2),
        "left": first.x,
        "right": last.far_x,
        "bottom": min(heights)[0],
        "top": max(heights)[0],
        "peak": max(heights)[1],
        "low_end": first.low_end,
        "high_end": last.high_end,
        "kind": FLOOR,
        "mover": -1,
        "anchor": 0.0,
        "usable": True,
    }
