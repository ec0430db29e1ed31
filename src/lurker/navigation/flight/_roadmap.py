"""The roadmap for one size of body: a volume's hubs, joined by the lines that it can fly."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Floats, Floats2, Ints, Ints2, Table, helper, inline, kernel
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._space import apart, mix, point_at, set_point, sub, unit
from lurker.geometry._sweeps import Ball, Solids, ball_passes
from lurker.navigation.flight._fitting import BENDS, Hull, fit, fit_across, slide_to
from lurker.navigation.flight._octree import Cell, Grid, centre_of
from lurker.navigation.flight._regions import Portal

NO_NODE = -1
_TRAIL = 2 * BENDS + 4


class Roadmap(NamedTuple):
    """Nodes where a ball fits, and straight lines between them that are clear of the level.

    The hubs come first, by their own numbers, and then bends. Node n is joined to ``others`` from
    ``firsts[n]`` to ``firsts[n + 1]``. Nodes that lines connect have one number in ``islands``,
    and a hub that the ball does not fit has NO_NODE.
    """

    cells: Table[Cell]
    grid: Grid
    points: Floats2
    firsts: Ints
    others: Ints
    islands: Ints


class _Draft(NamedTuple):
    """A roadmap in the making. Each line is two rows of ``lines``, one from each end."""

    points: Floats2
    room: Floats  # for a hub, how far along any line the ball is sure to be free
    latest: Ints  # each node's last row of lines
    lines: Ints2  # the node that it leads to, and the row before it from the same node
    islands: Ints  # a union-find forest
    sizes: Ints  # how many nodes and rows of lines there are
    trail: Floats2


@helper
def _root(islands: Ints, node: int) -> int:
    while islands[node] != node:
        islands[node] = islands[islands[node]]
        node = islands[node] + 0
    return node


@helper
def _join(draft: _Draft, one: int, other: int) -> None:
    for _ in range(2):
        row = draft.sizes[1]
        draft.lines[row, 0], draft.lines[row, 1] = other, draft.latest[one]
        draft.latest[one], draft.sizes[1] = row, row + 1
        one, other = other, one
    one, other = _root(draft.islands, one), _root(draft.islands, other)
    draft.islands[max(one, other)] = min(one, other)


@helper
def _share_a_neighbour(draft: _Draft, one: int, other: int) -> bool:
    row = draft.latest[one]
    while row != NO_NODE:
        onward = draft.latest[draft.lines[row, 0]]
        while onward != NO_NODE:
            if draft.lines[onward, 0] == other:
                return True
            onward = draft.lines[onward, 1]
        row = draft.lines[row, 1]
    return False


@helper
def _thread(solids: Solids, hull: Hull, draft: _Draft, cells: Table[Cell], portal: Portal) -> None:
    """Join two hubs that no straight line joins, by bends that lead through their portal."""
    middle = mix(centre_of(cells[portal.leaf]), centre_of(cells[portal.other_leaf]), 0.5)
    one, other, trail = portal.hub + 0, portal.other + 0, draft.trail
    axis = unit(sub(point_at(draft.points, other), point_at(draft.points, one)))
    middle, fits = fit_across(solids, hull, middle, axis)
    if not fits:
        middle = fit(solids, hull, middle)[0]
    for _ in range(2):
        set_point(trail, 0, point_at(draft.points, one))
        count = slide_to(solids, hull, middle, trail, 1)[0]
        count, there = slide_to(solids, hull, point_at(draft.points, other), trail, count)
        if there:
            kept = 0
            for index in range(1, count - 1):
                onward = point_at(trail, index + 1)
                if not ball_passes(solids, point_at(trail, kept), onward, hull.ball, hull.mask):
                    bend = draft.sizes[0] + 0
                    set_point(draft.points, bend, point_at(trail, index))
                    draft.islands[bend], draft.sizes[0] = bend, bend + 1
                    _join(draft, one, bend)
                    one, kept = bend, index
            _join(draft, one, other)
            return
        one, other = other, one


@inline
def _has_room(draft: _Draft) -> bool:
    spare_nodes, spare_lines = len(draft.points) - draft.sizes[0], len(draft.lines) - draft.sizes[1]
    return bool(min(spare_nodes, spare_lines // 2) > _TRAIL)


@kernel
def lay_roadmap(
    solids: Solids,
    ball: Ball,
    cells: Table[Cell],
    step: float,
    hubs: Ints,
    portals: Table[Portal],
    draft: _Draft,
) -> bool:
    """Fit the ball to each hub, and join those that share a portal. False if the draft is full."""
    hull, widest = Hull(ball, IMPASSABLE), max(ball)
    for hub in range(len(hubs)):
        cell = cells[hubs[hub]]
        at, fits = centre_of(cell), cell.clearance > widest
        draft.room[hub] = math.sqrt(cell.clearance**2 - widest**2) if fits else 0.0
        if not fits and cell.clearance + step > min(ball):
            at, fits = fit(solids, hull, at)
        set_point(draft.points, hub, at)
        draft.islands[hub] = hub if fits else NO_NODE
    # Straight lines come first, as most of the rest then have a short way round.
    for straight in (True, False):
        for row in range(len(portals)):
            portal = portals[row]
            one, other = portal.hub + 0, portal.other + 0
            if not _has_room(draft):
                return False
            if draft.islands[one] == NO_NODE or draft.islands[other] == NO_NODE:
                continue
            if straight:
                a, b = point_at(draft.points, one), point_at(draft.points, other)
                sure = apart(a, b) < draft.room[one] + draft.room[other]
                if sure or ball_passes(solids, a, b, ball, IMPASSABLE):
                    _join(draft, one, other)
                    portal.room = -1.0
            elif portal.room >= 0.0 and not _share_a_neighbour(draft, one, other):
                _thread(solids, hull, draft, cells, portal)
    for node in range(draft.sizes[0]):
        if draft.islands[node] != NO_NODE:
            draft.islands[node] = _root(draft.islands, node)
    return True


def make_roadmap(
    solids: Solids, ball: Ball, cells: Table[Cell], grid: Grid, hubs: Ints, portals: Table[Portal]
) -> Roadmap:
    """The roadmap of a volume for one ball."""
    bends = len(hubs) + 2 * _TRAIL
    while True:
        nodes = len(hubs) + bends
        draft = _Draft(
            np.zeros((nodes, 3)),
            np.zeros(len(hubs)),
            np.full(nodes, NO_NODE, np.int32),
            np.zeros((2 * (len(portals) + bends), 2), np.int32),
            np.zeros(nodes, np.int32),
            np.array([len(hubs), 0], np.int32),
            np.zeros((_TRAIL, 3)),
        )
        if lay_roadmap(solids, ball, cells, grid.step, hubs, portals.copy(), draft):
            break
        bends *= 4
    nodes, rows = draft.sizes.tolist()
    ends = draft.lines[:rows, 0]
    starts = ends.reshape(-1, 2)[:, ::-1].ravel()
    order = np.argsort(starts, kind="stable")
    firsts = np.searchsorted(starts[order], np.arange(nodes + 1)).astype(np.int32)
    points, islands = draft.points[:nodes].copy(), draft.islands[:nodes].copy()
    return Roadmap(cells, grid, points, firsts, ends[order], islands)
