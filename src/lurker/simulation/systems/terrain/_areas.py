"""The names of areas and link kinds, and what a profile pays to cross them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np

from lurker._checks import text
from lurker._errors import BadValueError
from lurker._jit import Floats
from lurker.navigation._mesh import AREAS


class AreaNames:
    """Gives each name the number by which polygons and links carry it."""

    def __init__(self) -> None:
        self.names = ["ground"]

    def number(self, name: str, what: str = "An area's name") -> int:
        """The number of an area or a link kind. ``what`` names the argument in errors."""
        if text(name, what) not in self.names:
            if len(self.names) == AREAS:
                raise BadValueError(
                    f"A world has at most {AREAS - 1} names for areas and links, "
                    f"and {name!r} is one more."
                )
            self.names.append(name)
        return self.names.index(name)

    def costs(
        self, prices: Mapping[str, float], bans: Iterable[str], only: str | None = None
    ) -> Floats:
        """A profile's price for a metre of each area. With ``only``, all others are banned."""
        costs = np.ones(AREAS)
        for name, price in (*sorted(prices.items()), *((name, math.inf) for name in bans)):
            costs[self.number(name)] = price
        if only is not None:
            costs[np.arange(AREAS) != self.number(only)] = math.inf
        return costs
