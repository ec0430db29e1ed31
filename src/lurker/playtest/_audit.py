"""Checking a scenario without playing it."""

from __future__ import annotations

import dataclasses
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number
from lurker._storage import AnyPath, write_bytes
from lurker.geometry._frame import PointLike
from lurker.playtest._doorways import narrow_doorways
from lurker.playtest._faults import FAULT_KINDS, Fault, misplaced, unreachable_waypoints
from lurker.playtest._findings import BlindSpot, blind_spots
from lurker.playtest._keys import duration
from lurker.playtest._perches import perches
from lurker.playtest._safest import Crossing, Way
from lurker.playtest._scenario import Scenario, checked_scenario, setup_of
from lurker.playtest._setup import standing
from lurker.playtest._spots import Spots
from lurker.playtest._stuck import StuckWatch
from lurker.playtest._survey import long_enough, watch
from lurker.playtest._text import counted, printable
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.core._archetype import size_of
from lurker.simulation.core._entities import entity_of

_FINEST, _MOST_SPOTS, _MOST_ASKED = 0.5, 40_000, 1_000_000


class Audit:
    """What `audit` found. Print it for a summary. Lengths and areas are in the game's units.

    Attributes:
        scenario: What was checked.
        seconds: For how long it was watched.
        faults: What is wrong, grouped by kind.
        points: The middle of each square of the heat map, on the ground, in an array.
        heat: For each of those, the share of the time that it was watched, from 0 to 1.
        spacing: The side of those squares.
        blind_share: The share of the ground that was never watched.
        mean_heat: The share of the ground that was watched at an average moment.
        blind_spots: Those of a square metre or more, largest first.
        safest: The way to the goal that is least watched, or None if there is no way.
        shortest: The shortest way, to compare it with, or None.
    """

    scenario: Scenario
    seconds: float
    faults: tuple[Fault, ...]
    points: NDArray[np.float64]
    heat: NDArray[np.float64]
    spacing: float
    blind_share: float
    mean_heat: float
    blind_spots: tuple[BlindSpot, ...]
    safest: Way | None
    shortest: Way | None

    def __init__(self, scenario: Scenario, seconds: float | None, seed: int, spacing: Any) -> None:
        setup, world = setup_of(scenario), setup_of(scenario).furnished(seed)
        walker, metre = setup.player.as_profile(), setup.level.units_per_metre
        stuck = StuckWatch(world, setup.populate(world))
        self.scenario, self._world, self._seed = scenario, world, seed
        self.seconds = long_enough(world, setup.spawns) if seconds is None else seconds
        faults = [*misplaced(scenario, world), *unreachable_waypoints(scenario, world)]
        faults += [*narrow_doorways(scenario, world), *perches(scenario, world)]

        start, goal = (
            core_of(world).space.place_in(standing(world, end, walker))
            for end in (scenario.start, scenario.goal)
        )
        movements = ((enemy, enemy.profile.movement) for enemy in world.enemies)
        walkers = [enemy for enemy, moves in movements if moves.navmesh and not moves.flies]
        around = [start, goal, *(entity_of(enemy).place() for enemy in walkers)]
        fineness = (spacing / metre, _MOST_ASKED) if spacing else (_FINEST, _MOST_SPOTS)
        self._spots = spots = Spots(
            systems_of(world).terrain.mesh_for(size_of(walker)), around, *fineness
        )
        self.points = core_of(world).frame.points_out(spots.feet)
        self.heat = watch(world, spots, stuck, self.seconds, setup.player)
        self.spacing = spots.spacing * metre
        self.blind_share = float(np.average(self.heat == 0, weights=spots.areas))
        self.mean_heat = float(np.average(self.heat, weights=spots.areas))
        self.blind_spots = blind_spots(spots, self.heat)
        ways = Crossing(spots, self.heat, setup.player.walk_speed).both(start, goal)
        self.safest = ways[0] if ways else None
        self.shortest = ways[1] if ways else None

        # One that cannot reach a waypoint is bound to be stuck, and that has been said.
        explained = {fault.subject for fault in faults if fault.kind == "unreachable_waypoint"}
        faults += [fault for fault in stuck.faults() if fault.subject not in explained]
        self.faults = tuple(sorted(faults, key=lambda fault: FAULT_KINDS.index(fault.kind)))

    def heat_at(self, point: PointLike) -> float:
        """The share of the time that the ground nearest to a point was watched."""
        return float(self.heat[self._spots.at(core_of(self._world).space.place_in(point, "point"))])

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON values."""
        scenario, level = self.scenario, self.scenario.level
        data = {
            "format": "lurker-audit",
            "version": 1,
            "scenario": scenario.name,
            "seconds": self.seconds,
            "seed": self._seed,
            "units_per_metre": level.units_per_metre,
            "start": scenario.start,
            "goal": scenario.goal,
            "enemies": len(setup_of(scenario).spawns),
            "faults": self.faults,
            "blind_share": self.blind_share,
            "mean_heat": self.mean_heat,
            "safest": self.safest,
            "shortest": self.shortest,
            "blind_spots": self.blind_spots,
            "spacing": self.spacing,
            "points": self.points.round(3).tolist(),
            "heat": self.heat.round(5).tolist(),
        }
        plain: dict[str, Any] = json.loads(json.dumps(data, default=dataclasses.asdict))
        return plain

    def save_json(self, path: AnyPath) -> None:
        """Write `to_dict` to a file, with a line for each key."""
        lines = [f' "{key}": {json.dumps(value)}' for key, value in self.to_dict().items()]
        write_bytes(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    def save_html(self, path: AnyPath) -> None:
        """Write one page, which needs no other file and no network."""
        from lurker.playtest._audit_page import audit_page

        write_bytes(path, audit_page(self, self._world, self._spots).encode())

    def __repr__(self) -> str:
        return f"<Audit of {self.scenario.name!r}: {counted(len(self.faults), 'fault')}>"

    def __str__(self) -> str:
        metre, count = self.scenario.level.units_per_metre, len(setup_of(self.scenario).spawns)
        lines = [
            f"{self.scenario.name}: {counted(count, 'enemy', 'enemies')}, "
            f"watched for {self.seconds:g} s.",
            f"{self.blind_share:.0%} of the ground is never watched, "
            f"in {counted(len(self.blind_spots), 'blind spot')}.",
        ]
        for name, way in (("Safest", self.safest), ("Shortest", self.shortest)):
            if way:
                lines += [f"{name} way: {way.length / metre:.0f} m, {way.exposure:.1f} s in view."]
        lines += [f"{counted(len(self.faults), 'fault')}:" if self.faults else "No faults."]
        lines += [f"  {fault.kind}: {fault.message}" for fault in self.faults]
        return "\n".join(map(printable, lines))


def audit(
    scenario: Scenario, *, seconds: float | None = None, seed: int = 0, spacing: float | None = None
) -> Audit:
    """Run a scenario with no player, and report what is watched and what is wrong.

    Args:
        scenario: What to check.
        seconds: How long to watch. By default two minutes, or more for a patrol that needs it.
        seed: The world's, which settles where wanderers go.
        spacing: The side of the heat map's squares. By default half a metre, or more on ground of
            over 10,000 square metres.
    """
    metre = checked_scenario(scenario).level.units_per_metre
    seconds = None if seconds is None else duration(seconds, "seconds")
    spacing = None if spacing is None else number(spacing, "spacing", least=0.05 * metre)
    return Audit(scenario, seconds, seed, spacing)
