"""How the chance spreads, and is cleared.

Plain diffusion spreads with the square root of time, which is far too slow for someone running
away. Here every cell is a place that the target may be making for, by nearly the shortest way. The
chance of all those trips moves outwards as one wave at the target's speed, and each cell keeps its
own share as the wave passes. Seeing a doorway as the wave reaches it thus clears all behind it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Floats, Floats2, Ints, Record, Table, inline, kernel
from lurker.geometry._vectors import Vec2, Vec3, dot, length
from lurker.navigation._heap import Slot
from lurker.navigation._mesh import span
from lurker.senses._beams import point_at, put_point
from lurker.senses._exposure import AwarenessParameters
from lurker.senses._lookout import Sighting
from lurker.senses.belief._patch import Limits, Patch, Routes, cells_near, flood

_HEADING_PULL = 1.0  # a trip straight on is e to this power likelier than one to the side
_HEADING_HOLDS = 4.0  # the metres of a trip that count as its start
_THINNING = 1.0  # the farthest ground is e to this power less likely than the nearest
_DOUBLING_BACK = 0.1
_OVERLOOKED = 0.02  # what a look leaves, since it sees only the middle of a cell
_CREEP = 0.03  # the share of what has settled that sneaks to neighbouring cells each second
_NEGLIGIBLE = 1e-30
_WORTH_A_RAY = 2e-6


class Flow(Record):
    """One cell's part in the wave."""

    favour: float  # how well a trip to it fits what is known
    want: float  # the weight of the trips that end here
    demand: float  # that, and those that pass through
    inflow: float  # the sum of the slopes that lead in


class Wave(NamedTuple):
    """``routes.order`` is cut to the cells that the wave will reach."""

    routes: Routes
    flows: Table[Flow]


@inline
def _slope(patch: Patch, distances: Floats, cell: int, way: int) -> float:
    """Near 1 for a way that leads straight outwards, and 0 for one that does not lead out."""
    rise: float = distances[patch.ways[cell, way]] - distances[cell]
    if not 0.0 < rise < math.inf:
        return 0.0
    share: float = rise / patch.lengths[cell, way]
    return share * share * share * share


@kernel
def launch(patch: Patch, wave: Wave, heap: Table[Slot], limits: Limits, heading: Vec2) -> int:
    """Plan a wave from wherever chance is moving. Returns how many cells it will reach."""
    routes, flows = wave
    for cell in range(len(patch.cells)):
        routes.distances[cell] = 0.0 if patch.chances[cell].moving > 0.0 else math.inf
        flows[cell].inflow = 0.0
    count = flood(patch, routes, heap, limits)

    for cell in routes.order[:count]:
        flow, distance = flows[cell], routes.distances[cell]
        if length(heading) > 0.0 and distance > 0.0:
            start, here = point_at(patch.points, routes.order[0]), point_at(patch.points, cell)
            offset = Vec2(here.x - start.x, here.y - start.y)
            flow.favour = flows[routes.parents[cell]].favour
            if routes.distances[routes.parents[cell]] < _HEADING_HOLDS:
                flow.favour = math.exp(
                    _HEADING_PULL * dot(offset, heading) / (length(offset) + 1e-9)
                )
        thinning = math.exp(-_THINNING * distance / limits.distance)
        flow.want = patch.cells[cell].size * flow.favour * thinning
        for way in range(patch.cells[cell].ways):
            flows[patch.ways[cell, way]].inflow += _slope(patch, routes.distances, cell, way)

    for index in range(count - 1, -1, -1):
        cell = routes.order[index]
        flows[cell].demand = flows[cell].want
        for way in range(patch.cells[cell].ways):
            onward, slope = flows[patch.ways[cell, way]], _slope(patch, routes.distances, cell, way)
            if slope > 0.0:
                flows[cell].demand += onward.demand * slope / onward.inflow
    return count


@kernel
def advance(patch: Patch, wave: Wave, done: int, front: float) -> int:
    """Move the wave on to a distance. ``done`` cells were behind it; returns how many now are."""
    routes, flows = wave
    while done < len(routes.order) and routes.distances[routes.order[done]] <= front:
        cell = routes.order[done]
        here, done = patch.chances[cell], done + 1
        each, here.moving = here.moving / flows[cell].demand, 0.0
        here.settled += each * flows[cell].want
        for way in range(patch.cells[cell].ways):
            other, slope = patch.ways[cell, way], _slope(patch, routes.distances, cell, way)
            if slope > 0.0:
                patch.chances[other].moving += (
                    each * flows[other].demand * slope / flows[other].inflow
                )
    return done


@kernel
def list_likely(patch: Patch, likely: Ints, points: Floats2) -> int:
    """Write the cells that are worth a look, and where they are, and count them."""
    count = 0
    for cell in range(len(patch.cells)):
        if patch.chances[cell].settled + patch.chances[cell].moving > _WORTH_A_RAY:
            likely[count] = cell
            put_point(points, count, point_at(patch.points, cell))
            count += 1
    return count


@kernel
def sweep(
    patch: Patch,
    likely: Ints,
    sightings: Table[Sighting],
    keenness: Table[AwarenessParameters],
    seconds: float,
    gains: Floats,
) -> None:
    """Clear what is in view, let what has settled creep, and make the chances add up to 1."""
    cells, chances = patch.cells, patch.chances
    for index in range(len(sightings)):
        sighting = sightings[index]
        enough = max(keenness[sighting.slot].suspicious, 1e-9)
        left = max(1.0 - sighting.rate * seconds / enough, _OVERLOOKED)
        chances[likely[sighting.point]].settled *= left
        chances[likely[sighting.point]].moving *= left

    total, creep = 0.0, _CREEP * seconds / 8.0
    for cell in range(len(cells)):
        gains[cell] = 0.0
    for cell in range(len(cells)):
        here = cells[cell]
        total += chances[cell].settled + chances[cell].moving
        density = creep * chances[cell].settled / here.size
        for way in range(here.ways if density > 0.0 else 0):
            other = patch.ways[cell, way]
            amount = density * min(here.size, cells[other].size)
            gains[other] += amount
            gains[cell] -= amount

    scale = 1.0 / total if total > 0.0 else 0.0
    for cell in range(len(cells)):
        chance = chances[cell]
        chance.settled = (chance.settled + gains[cell]) * scale
        chance.moving *= scale
        chance.settled *= chance.settled > _NEGLIGIBLE
        chance.moving *= chance.moving > _NEGLIGIBLE


@kernel
def locate(patch: Patch, point: Vec3, found: Ints) -> int:
    """`cells_near`, for Python."""
    return cells_near(patch, point, found)


@kernel
def carry_over(
    old: Patch, wave: Wave, front: float, new: Patch, flows: Table[Flow], found: Ints
) -> None:
    """Move each cell's chance to the nearest cell of another patch."""
    for cell in range(len(old.cells)):
        point = point_at(old.points, cell)
        if cells_near(new, point, found) == 0:
            continue
        heir = found[0]
        if span(point_at(new.points, heir), point) <= 2.0 * new.lattice.step:
            new.chances[heir].settled += old.chances[cell].settled
            new.chances[heir].moving += old.chances[cell].moving
            passed = wave.routes.distances[cell] <= front
            flows[heir].favour = _DOUBLING_BACK if passed else wave.flows[cell].favour
