"""`Core`: what every system is handed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from lurker._jit import prepare
from lurker.levels._level import Level, geometry_of
from lurker.simulation.core._brain_table import BrainTable
from lurker.simulation.core._chance import RandomStream
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import Entity
from lurker.simulation.core._events import EventQueue
from lurker.simulation.core._features import Feature
from lurker.simulation.core._roster import Roster
from lurker.simulation.core._schedule import Schedule
from lurker.simulation.core._space import Space
from lurker.simulation.core._system import System


class Core:
    """The parts of a world that know of no feature.

    Args:
        classes: The public classes of events, by name.
        make_handle: Makes the public handle for an entity.

    Attributes:
        random: The world's own stream. Each enemy has another.
        blackboards: Each group's notes.
        flat: Whether the level is 2D and seen from above, so that heights do not matter.
    """

    def __init__(
        self,
        level: Level,
        seed: int,
        tick_rate: float,
        brains: BrainTable,
        classes: Mapping[str, Any],
        make_handle: Callable[[Entity], Any],
    ) -> None:
        self.level = level
        self.geometry = geometry_of(level)
        self.frame = self.geometry.frame
        self.flat = not self.frame.has_heights
        self.seed = seed
        self.random = RandomStream(seed, 0)
        self.clock = Clock(tick_rate)
        self.brains = brains
        self.blackboards: dict[str, dict[str, Any]] = {}
        self.systems: list[System] = []
        self.space = Space(self.frame, self.clock)
        self.events = EventQueue(self.clock, classes)
        self.schedule = Schedule(self.clock, self.events)
        self.roster = Roster(self.space, self.events, self.systems, seed, make_handle)
        self.alarms = self.roster.alarms

    def start(self, systems: Iterable[System]) -> None:
        """Take on the systems, in the order in which they run, and compile what they need."""
        self.systems += systems
        self.schedule.plan(self.systems)
        prepare(*(kernel for system in self.systems for kernel in system.kernels()))
        self.roster.reserve(1)

    def prepare(self, features: Sequence[Feature]) -> None:
        """Do now what the first use of each feature would. All compile together, on every core."""
        pairs = [(system, feature) for system in self.systems for feature in features]
        prepare(*(each for system, it in pairs for each in system.kernels_for_feature(it)))
        for system, feature in pairs:
            system.prepare_feature(feature)
