"""Ways out for a body whose box overlaps a solid, as when a crate has come down on it."""

from __future__ import annotations

import math

from lurker._jit import Floats2, helper, kernel
from lurker.navigation.platforms._blocks import SOLID
from lurker.navigation.platforms._graph import Network
from lurker.navigation.platforms._ground import NOWHERE, nearest, point_on
from lurker.navigation.platforms._space import SKIN, Space, cell_of, crossing, sweep

DIRECTIONS = 16
_FARTHEST = 12.0  # metres, which is more than the half-width of any building that a game drops


@helper
def _way_out(space: Space, x: float, z: float, dx: float, dz: float) -> float:
    """How far a point must go along a unit vector to be in no solid hull."""
    gone, was = 0.0, -1.0
    while was < gone <= _FARTHEST:
        was = gone
        here_x, here_z = x + dx * was, z + dz * was
        cell = cell_of(space.lattice, here_x, here_z)
        for place in range(space.cells[cell], space.cells[cell + 1]):
            hull = space.hulls[space.cells[place]]
            enter, leave = crossing(hull, here_x, here_z, dx, dz, -SKIN, -SKIN)
            if hull.kind == SOLID and enter < 0.0 < leave:
                gone = max(gone, was + leave + SKIN)
    return gone if gone <= _FARTHEST else math.inf


@kernel
def list_exits(net: Network, x: float, z: float, exits: Floats2) -> tuple[float, float]:
    """Write the first free place in each direction. Returns the nearest surface, walls or no.

    A row is a distance, an x and a z, and then 1 if the box meets nothing new on the way.
    """
    ground = net.ground
    for row in range(DIRECTIONS):
        turn = math.tau * row / DIRECTIONS
        dx, dz = math.sin(turn), math.cos(turn)
        exits[row, 0] = way = _way_out(ground.space, x, z, dx, dz)
        dx, dz = dx * min(way, _FARTHEST), dz * min(way, _FARTHEST)
        exits[row, 1], exits[row, 2] = x + dx, z + dz
        exits[row, 3] = 1.0 if sweep(ground.space, x, z, dx, dz, -math.inf)[1] < 0 else 0.0
    spot = nearest(ground, x, z)
    if spot.surface == NOWHERE:
        return x, z
    return point_on(ground.pieces, ground.surfaces[spot.surface], spot.at)
