"""The sneaking bot's knowledge of a level, worked out once for all runs of a scenario."""

from __future__ import annotations

import threading
import weakref
from typing import NamedTuple

from lurker._jit import Floats
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._spots import Spots
from lurker.playtest._ways import Ways
from lurker.senses._tables import CHEST
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.core._archetype import size_of

_FINEST, _MOST_SPOTS = 1.0, 8000


class Chart(NamedTuple):
    """For each spot: the walk that remains to the goal's, and how the fixed lights light it."""

    spots: Spots
    goal: int
    remaining: Floats
    light: Floats


_charts = weakref.WeakKeyDictionary[Scenario, Chart]()
_charting = threading.Lock()


def chart_of(scenario: Scenario) -> Chart:
    """A scenario's chart, made at first use from a world with no enemies in it."""
    with _charting:
        if scenario not in _charts:
            world, able = setup_of(scenario).furnished(0), setup_of(scenario).player
            ground = systems_of(world).terrain.mesh_for(size_of(able.as_profile()))
            spots = Spots(
                ground, [core_of(world).space.place_in(scenario.start)], _FINEST, _MOST_SPOTS
            )
            goal, chests = spots.at(core_of(world).space.place_in(scenario.goal)), spots.feet.copy()
            chests[:, 2] += CHEST * able.height
            light = systems_of(world).lighting.levels(chests)
            _charts[scenario] = Chart(spots, goal, Ways(spots).distances(goal), light)
        return _charts[scenario]
