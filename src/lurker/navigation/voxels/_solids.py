"""Stage 7: drop the islands that nobody could stand on: those inside solids, or above ceilings.

No single triangle can be trusted to say which side is outside, so each floor gathers clues and
the floors of an island vote.
"""

from __future__ import annotations

from typing import NamedTuple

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

_BARE_POLYGONS = 3


class Verdict(NamedTuple):
    """What to make of a bake."""

    kept: Bools  # for each polygon
    places: Floats2  # a vertex of each island that is kept
    areas: Floats
    backwards: bool  # the level seems to be wound backwards throughout


def judge(surface: Surface, votes: Ints2, voters: Longs, radius: float) -> Verdict:
    """Each polygon has ``voters`` floors, and ``votes`` says how many of them have each clue."""
    islands = island_numbers(surface)
    areas, polygons = np.bincount(islands, polygon_areas(surface)), np.bincount(islands)

    def share(clue: int) -> Floats:
        return np.bincount(islands, votes[:, clue.bit_length() - 1]) / np.bincount(islands, voters)

    walls = share(BY_WALL)
    enclosed = (share(COVERED) > 0.95) & (walls > share(BY_LEDGE))
    inside_out = enclosed & (share(BEHIND_WALL) > 0.75 * walls)
    on_ground = enclosed & (share(ODD_COVER) > 0.75) & (share(OPEN_BEYOND) > 0.2 * walls)
    # That clue does not tell a box from a hall on a field, but a hall has things in it.
    on_ground &= polygons <= _BARE_POLYGONS
    ceiling = (share(FACES_DOWN) > 0.9) & (share(OVER_A_ROOM) > 0.5)
    real = ~(inside_out | on_ground | ceiling)
    largest = float(np.max(areas[real], initial=0.0))
    # A perch smaller than the body only catches points that were meant for the floor beside it.
    roomy = areas >= min((2 * radius) ** 2, largest)
    # Rooms wound backwards look like solids, but no solid is more intricate than all outside it.
    intricate = polygons > 2 * np.max(polygons[real], initial=0)
    rooms = inside_out & ~on_ground & intricate & (share(FACES_DOWN) > 0.9) & (areas > largest / 2)
    kept, firsts = real & roomy, np.unique(islands, return_index=True)[1]
    places = surface.vertices[surface.corners[surface.starts[firsts[kept]]]]
    return Verdict(kept[islands], places, areas[kept].astype(float), bool(rooms.any()))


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
