"""Finding a deck's docks: the floors that it meets, and the doorways on to them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from lurker.geometry._frame import Inner
from lurker.geometry._layers import DOOR, IMPASSABLE
from lurker.simulation.systems.jumps._aloft import Aloft, between, minus, plus
from lurker.simulation.systems.jumps._decks import MOST_DOCKS, STEP, DeckState

KNEE = 0.7
"""Metres above the feet at which a way is tried, so that a floor's own sill does not bar it."""
LASTING = IMPASSABLE & ~DOOR
"""What rules a way out. A shut door only delays it."""

_SAME_DOCK = 3.0  # metres of unbroken floor
_OUTREACH, _INREACH = 0.6, 0.3  # metres from its edge: where floor is sought, and from where
_OPEN_SIDE = 2.0, 4  # metres between the places that are tried, and the most of them
_WALLED_SIDE = 0.2, 60
_NARROWEST = 0.35  # metres of doorway


def survey(aloft: Aloft, deck: DeckState, top: Inner) -> bool:
    """Note the floors that a deck meets at a place. True if any is new."""
    known = len(deck.docks)
    for a, b in deck.sides(top):
        for dock in _docks_along(aloft, a, b):
            new = not any(_is_one_dock(aloft, dock, other) for other in deck.docks)
            if new and len(deck.docks) < MOST_DOCKS:
                deck.docks.append(dock)
    return len(deck.docks) > known


def _docks_along(aloft: Aloft, a: Inner, b: Inner) -> Iterator[Inner]:
    """A few along an open side, and one in the middle of each doorway of a walled one."""
    length = math.dist(a, b)
    out = ((b[1] - a[1]) / length, (a[0] - b[0]) / length, 0.0)
    ahead, behind = minus(out, (0, 0, 0), _OUTREACH), minus(out, (0, 0, 0), _INREACH)

    def spread(spacing: float, most: int) -> list[Inner]:
        count = min(math.ceil(length / spacing), most)
        return [between(a, b, (index + 0.5) / count) for index in range(count)]

    def is_open(edge: Inner) -> bool:
        return aloft.in_view(minus(edge, behind), plus(edge, ahead), KNEE, LASTING)

    if not all(map(is_open, edges := spread(*_OPEN_SIDE))):
        fine = spread(*_WALLED_SIDE)
        gaps = [list(run) for clear, run in itertools.groupby(fine, is_open) if clear]
        wide = (gap for gap in gaps if len(gap) * length / len(fine) >= _NARROWEST)
        edges = [between(gap[0], gap[-1], 0.5) for gap in wide]
    for x, y, z in (plus(edge, ahead) for edge in edges):
        if (depth := aloft.depth_under((x, y, z), STEP, STEP, LASTING)) < math.inf:
            yield x, y, z - depth


def _is_one_dock(aloft: Aloft, a: Inner, b: Inner) -> bool:
    if math.dist(a, b) > _SAME_DOCK or abs(a[2] - b[2]) > STEP:
        return False
    unbroken = aloft.depth_under(between(a, b, 0.5), STEP, STEP, LASTING) < math.inf
    return unbroken and aloft.in_view(a, b, KNEE, LASTING)
