"""Stage 7: drop the islands that nobody could stand on: those inside solids, or above ceilings.

No single triangle can be trusted to say which side is outside, so each floor gathers clues and
the floors of an island vote.
"""

from __future__ import annotations

import numpy as np

from lurker._jit import Bools, Floats, Floats2, Ints2, Longs
from lurker.navigation._mesh import Surface

CLUES = 8
COVERED = 1
"""There is a surface somewhere above."""
ODD_COVER = 2
"""The way up to the sky passes through an odd number of surfaces."""
FACES_DOWN = 4
"""The ground is the back of a triangle."""
OVER_A_ROOM = 8
"""The next floor down is the front of a triangle."""
BY_LEDGE = 16
"""The nearest obstacle is a drop or a steep slope."""
BY_WALL = 32
BEHIND_WALL = 64
"""That wall shows its back."""
OPEN_BEYOND = 128
"""The ground carries on beyond that wall, and there it is not under an odd cover."""


def real_polygons(surface: Surface, votes: Ints2, voters: Longs, radius: float) -> Bools:
    """Which polygons to keep, given how many floors each has, and how many with each clue."""
    islands = island_numbers(surface)
    totals = np.column_stack([np.bincount(islands, clue) for clue in votes.T])
    shares = totals / np.bincount(islands, voters)[:, None]
    return _worth_keeping(np.bincount(islands, polygon_areas(surface)), shares, radius)[islands]


def polygon_areas(surface: Surface) -> Floats:
    """Seen from above."""
    here = surface.vertices[surface.corners]
    ahead = np.roll(here, -1, axis=0)
    ahead[surface.starts[1:] - 1] = here[surface.starts[:-1]]
    strips = (here[:, 0] + ahead[:, 0]) * (ahead[:, 1] - here[:, 1]) / 2
    return np.add.reduceat(strips, surface.starts[:-1])


def island_numbers(surface: Surface) -> Longs:
    """A number for each polygon, from 0 up, shared by all that are joined by their vertices."""
    firsts = surface.corners[surface.starts[:-1]]
    partners = np.repeat(firsts, np.diff(surface.starts))
    leaders = np.arange(len(surface.vertices))
    while True:
        one, other = leaders[surface.corners], leaders[partners]
        if np.array_equal(one, other):
            return np.unique(leaders[firsts], return_inverse=True)[1]
        np.minimum.at(leaders, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(leaders, leaders[leaders]):
            leaders = leaders[leaders]


def _worth_keeping(areas: Floats, shares: Floats2, radius: float) -> Bools:
    """Judge islands by their areas and the share of their floors that has each clue."""

    def share(clue: int) -> Floats:
        return shares[:, clue.bit_length() - 1]

    walls = share(BY_WALL)
    enclosed = (share(COVERED) > 0.95) & (walls > share(BY_LEDGE))
    inside_out = share(BEHIND_WALL) > 0.75 * walls
    box_on_ground = (share(ODD_COVER) > 0.75) & (share(OPEN_BEYOND) > 0.2 * walls)
    ceiling = (share(FACES_DOWN) > 0.9) & (share(OVER_A_ROOM) > 0.5)
    real = ~(enclosed & (inside_out | box_on_ground)) & ~ceiling
    # A perch smaller than the body only catches points that were meant for the floor beside it.
    roomy = areas >= min((2 * radius) ** 2, np.max(areas[real], initial=0.0))
    kept: Bools = real & roomy
    return kept
