"""Hiding places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from lurker._checks import number
from lurker._jit import table
from lurker.senses._hideouts import Hideout, Hideouts
from lurker.simulation.core._space import Space
from lurker.simulation.systems.terrain._fixtures import Outline, OutlinedState


class HidingPlaceState(OutlinedState):
    """A locker, a bush or long grass. ``found_within`` is in the game's units."""

    stored_as = "hiding_place"
    carves = False

    def __init__(
        self, space: Space, outline: Outline, height: float | None, found_within: float | None
    ) -> None:
        super().__init__(space, outline, height)
        self.found_within = (
            None if found_within is None else number(found_within, "found_within", least=0)
        )

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"found_within": self.found_within}


def hideouts_of(places: Sequence[HidingPlaceState], units_per_metre: float) -> Hideouts:
    """Hiding places as the kernels take them."""
    rows, first = table(Hideout, len(places)), 0
    for row, place in enumerate(places):
        footprint, bottom, top, *_ = place.prism
        within = -1.0 if place.found_within is None else place.found_within / units_per_metre
        rows[row] = (place.id, first, first + len(footprint), bottom, top, within)
        first += len(footprint)
    corners = np.concatenate([np.zeros((0, 2)), *(each.prism.footprint for each in places)])
    return Hideouts(rows, corners)
