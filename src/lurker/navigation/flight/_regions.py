"""Regions and portals: the octree's leaves gathered into a small graph that serves every body.

The roomiest leaf that is still free becomes a hub, and claims the leaves near it that it can see.
Two regions that touch are joined by a portal, at the roomiest place on their border.
"""

from __future__ import annotations

from lurker._jit import F32, I32, Ints, Record, Table, helper, inline, kernel
from lurker.geometry._layers import IMPASSABLE
from lurker.geometry._space import apart
from lurker.geometry._sweeps import Ball, Solids, cast_triangles
from lurker.navigation.flight._octree import NO_HUB, Cell, centre_of, leaf_at

THREAD = 1e-3
"""The radius of a cast that stands for a ray. A leaf with no more clearance is in a wall."""

_ROOMY = 0.5  # of a leaf's clearance, that the line to its hub must keep
_REACH = 1.3  # clearances of a leaf within which a hub claims it, however large that is
_SQUEEZED = 0.1  # what a portal is worth, in clearances of its leaves, if only a ray gets through
_NO_PORTAL = -1


class Portal(Record):
    """Two hubs, and the leaf of each at which their regions meet."""

    hub: I32
    other: I32
    leaf: I32
    other_leaf: I32
    room: F32
    earlier: I32  # the last portal found before this one with the same ``hub``


@inline
def _beside(cells: Table[Cell], cell: Cell, face: int) -> int:
    """The leaf across the middle of one of a leaf's six faces."""
    width, axis = 1 << cell.depth, face >> 1
    half, out = width >> 1, width if face & 1 else -1
    i, j = cell.i + (out if axis == 0 else half), cell.j + (out if axis == 1 else half)
    return leaf_at(cells, i, j, cell.k + (out if axis == 2 else half))


@helper
def _joined(solids: Solids, one: Cell, other: Cell, radius: float) -> bool:
    """Whether a ball of at most half their clearance passes from one leaf to another."""
    a, b = centre_of(one), centre_of(other)
    if apart(a, b) < 0.86 * (one.clearance + other.clearance):  # Their free balls cover the way.
        return True
    return cast_triangles(solids, a, b, Ball(radius, radius), IMPASSABLE, False).layer == 0


@kernel
def claim_regions(
    solids: Solids, cells: Table[Cell], seeds: Ints, spacing: float, queue: Ints, hubs: Ints
) -> int:
    """Make a hub of each of ``seeds`` that is still unclaimed in its turn, and count them."""
    count = 0
    for seed in seeds:
        home = cells[seed]
        if home.hub >= 0:
            continue
        refused = NO_HUB - 1 - count
        hubs[count], home.hub, queue[0], done, size = seed, count, seed, 0, 1
        while done < size:
            for face in range(6):
                row = _beside(cells, cells[queue[done]], face)
                cell = cells[row]
                if cell.hub >= 0 or cell.hub == refused or cell.clearance <= 2.0 * THREAD:
                    continue
                cell.hub = refused
                reach = max(spacing, _REACH * cell.clearance)
                if apart(centre_of(cell), centre_of(home)) <= reach and _joined(
                    solids, cell, home, _ROOMY * min(cell.clearance, home.clearance)
                ):
                    cell.hub, queue[size] = count, row
                    size += 1
            done += 1
        count += 1
    return count


@helper
def _room_between(solids: Solids, one: Cell, other: Cell, best: float) -> float:
    """What the way between two leaves is worth as a portal. It may be 0 if not above ``best``."""
    room = min(one.clearance, other.clearance) + 0.0
    if room > best and _joined(solids, one, other, _ROOMY * room):
        return room
    if _SQUEEZED * room > best and _joined(solids, one, other, THREAD):
        return _SQUEEZED * room
    return 0.0


@kernel
def find_portals(solids: Solids, cells: Table[Cell], latest: Ints, portals: Table[Portal]) -> int:
    """Join the regions that touch. Returns the count of portals, or -1 if there is no room."""
    count = 0
    for hub in range(len(latest)):
        latest[hub] = _NO_PORTAL
    for here in range(len(cells)):
        for face in range(6 if cells[here].hub >= 0 else 0):
            leaf, other_leaf = here, _beside(cells, cells[here], face)
            if cells[leaf].depth == cells[other_leaf].depth and other_leaf < leaf:
                continue
            if cells[other_leaf].hub < cells[leaf].hub:
                leaf, other_leaf = other_leaf, leaf
            hub, other = cells[leaf].hub, cells[other_leaf].hub
            if hub < 0 or hub == other:
                continue
            row = latest[hub] + 0
            while row != _NO_PORTAL and portals[row].other != other:
                row = portals[row].earlier + 0
            best = 0.0 if row == _NO_PORTAL else portals[row].room + 0.0
            room = _room_between(solids, cells[leaf], cells[other_leaf], best)
            if room <= best:
                continue
            if row == _NO_PORTAL:
                if count == len(portals):
                    return -1
                row, count = count, count + 1
                portals[row].earlier, latest[hub] = latest[hub], row
            portal = portals[row]
            portal.hub, portal.other, portal.room = hub, other, room
            portal.leaf, portal.other_leaf = leaf, other_leaf
    return count
