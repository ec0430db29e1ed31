"""Choosing where to look: the spot that uncovers the most chance for the walk to it."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Bools, Floats, Floats2, Record, Table, helper, inline, kernel
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2, Vec3, dot, length
from lurker.navigation._heap import Slot
from lurker.navigation._mesh import NONE, span
from lurker.senses._beams import Beams, point_at, put_beam
from lurker.senses.belief._patch import Limits, Patch, Routes, flood

SPOTS = 24
"""How many places are drawn from the map, to stand both for it and for where to go."""
BEAMS = SPOTS * (SPOTS + 1) // 2
LOOKS_AT = 0.8  # metres above the ground
_HORIZON = 0.5  # the share of all the chance, nearest first, that is thought about
_TAKES_IN = 0.6  # the share of its range within which a spot's surroundings count for it
_OVERHEAD = 4.0  # metres added to every walk, so that crumbs nearby do not always win
_ABOUT_TURN = 2.0  # what turning round is worth, in metres
_CLAIMED = 0.05  # what is left of a place that another searcher is making for
_FORK = 0.7  # the share of its range at which a walk's direction is judged
_WIDE = 0.5  # and the share by which two walks must have parted by then
_IN_RANGE = 0.95
_LOYALTY = 1.3


class Seeker(NamedTuple):
    """One searcher: its eye and facing, its last choice, and how far and through what it sees."""

    eye: Vec3
    facing: Vec2
    goal: Inner
    range: float
    mask: int


class Spot(Record):
    """A cell that was drawn, and the chance that it stands for."""

    cell: int
    walk: float
    chance: float
    gain: float


class Desk(NamedTuple):
    """Room to plan in."""

    routes: Routes
    heap: Table[Slot]
    weights: Floats
    spots: Table[Spot]
    rays: Beams


@inline
def _unclaimed(a: Vec3, b: Vec3, reach: float) -> float:
    """Height counts for more, as another storey is seldom in view."""
    x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
    return min(_CLAIMED + (x * x + y * y + 16.0 * z * z) / (reach * reach), 1.0)


@helper
def _weigh(patch: Patch, desk: Desk, reached: int, claims: Floats2, reach: float) -> None:
    """Mark down what is near another's goal, and all that is reached by setting off its way.

    Without the second, searchers with different goals down one corridor would walk side by side.
    """
    order, forks = desk.routes.order[:reached], desk.routes.parents
    for index, cell in enumerate(order):
        forks[cell] = cell if desk.routes.distances[cell] <= _FORK * reach else forks[forks[cell]]
        desk.weights[index] = 1.0
    for claim in range(len(claims)):
        goal, nearest, least = point_at(claims, claim), order[0], math.inf
        for cell in order:
            apart = span(point_at(patch.points, cell), goal)
            if apart < least:
                nearest, least = cell, apart
        fork = point_at(patch.points, forks[nearest])
        for index, cell in enumerate(order):
            by_way = _unclaimed(point_at(patch.points, forks[cell]), fork, _WIDE * reach)
            desk.weights[index] *= min(
                by_way, _unclaimed(point_at(patch.points, cell), goal, reach)
            )


@inline
def _mark(patch: Patch, spot: Spot) -> Vec3:
    point = point_at(patch.points, spot.cell)
    return Vec3(point.x, point.y, point.z + LOOKS_AT)


@helper
def _neighbours(patch: Patch, a: Spot, b: Spot, seeker: Seeker) -> bool:
    return span(_mark(patch, a), _mark(patch, b)) <= _TAKES_IN * seeker.range


@helper
def _draw(patch: Patch, desk: Desk, reached: int, claims: Floats2, reach: float) -> int:
    """Draw spots at even steps through the chance, the nearer cells counting for more."""
    if reached == 0:
        return 0
    _weigh(patch, desk, reached, claims, reach)
    total = 0.0
    for index in range(reached):
        cell = desk.routes.order[index]
        chance = patch.chances[cell].settled + patch.chances[cell].moving
        desk.weights[index] *= chance / (desk.routes.distances[cell] + _OVERHEAD)
        total += desk.weights[index]
    if total <= 0.0:
        return 0
    count, stride = 0, total / SPOTS
    owed = stride / 2
    for index in range(reached):
        owed += desk.weights[index]
        if owed >= stride and count < SPOTS:
            draws, spot = math.floor(owed / stride), desk.spots[count]
            spot.cell = desk.routes.order[index]
            spot.walk = desk.routes.distances[spot.cell]
            spot.gain = spot.chance = draws * stride * (spot.walk + _OVERHEAD)
            owed -= draws * stride
            count += 1
    return count


@kernel
def shortlist(
    patch: Patch, desk: Desk, start: int, seeker: Seeker, claims: Floats2, costs: Floats
) -> tuple[int, int]:
    """Draw the spots, and ask which see one another. Returns the numbers of spots and of rays.

    With no ``start``, the searcher is off the map, and distances are taken as the crow flies.
    """
    routes, reached = desk.routes, len(patch.cells)
    for cell in range(reached):
        routes.order[cell], routes.parents[cell], routes.distances[cell] = cell, cell, math.inf
        if start == NONE:
            routes.distances[cell] = span(point_at(patch.points, cell), seeker.eye)
    if start != NONE:
        routes.distances[start] = 0.0
        horizon = _HORIZON + (1.0 - _HORIZON) * min(len(claims) / 2.0, 0.9)
        reached = flood(patch, routes, desk.heap, Limits(math.inf, horizon, costs))
    count = beam = _draw(patch, desk, reached, claims, seeker.range)
    for a in range(count):
        mark = _mark(patch, desk.spots[a])
        put_beam(desk.rays, a, seeker.eye, mark, seeker.mask)
        for b in range(a):
            if _neighbours(patch, desk.spots[a], desk.spots[b], seeker):
                put_beam(desk.rays, beam, mark, _mark(patch, desk.spots[b]), seeker.mask)
                beam += 1
    return count, beam


@kernel
def choose(patch: Patch, spots: Table[Spot], clear: Bools, seeker: Seeker) -> int:
    """The best spot's cell."""
    beam = len(spots)
    for a in range(len(spots)):
        for b in range(a):
            if _neighbours(patch, spots[a], spots[b], seeker):
                if clear[beam]:
                    spots[a].gain += spots[b].chance
                    spots[b].gain += spots[a].chance
                beam += 1

    best, most = NONE, 0.0
    for index in range(len(spots)):
        spot, mark = spots[index], _mark(patch, spots[index])
        offset = Vec2(mark.x - seeker.eye.x, mark.y - seeker.eye.y)
        turn = (1.0 - dot(offset, seeker.facing) / (length(offset) + 1e-9)) / 2
        # What is in plain view need only be brought into range.
        walk = max(spot.walk - seeker.range * _IN_RANGE, 0.0) if clear[index] else spot.walk
        score = spot.gain / (walk + _OVERHEAD / 2 + _ABOUT_TURN * turn)
        if span(mark, Vec3(*seeker.goal)) < seeker.range * _TAKES_IN:
            score *= _LOYALTY
        if score > most:
            best, most = spot.cell, score
    return best
