"""What an audit finds, apart from how it is found or shown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lurker.geometry._frame import Point
from lurker.playtest._faults import Fault
from lurker.playtest._safest import Way
from lurker.playtest._scenario import Scenario
from lurker.playtest._spots import Spots, components

_SMALLEST_BLIND = 1.0  # square metres


@dataclass(frozen=True, slots=True, kw_only=True)
class BlindSpot:
    """A connected piece of ground that no enemy ever watched.

    ``position`` is a point in it, and ``area`` is in the game's square units.
    """

    position: Point
    area: float


class Findings(Protocol):
    """What the audit's page reads of an ``Audit``, where each is described."""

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


def blind_spots(spots: Spots, heat: NDArray[np.float64]) -> tuple[BlindSpot, ...]:
    """The connected pieces of ground that were never watched, largest first."""
    frame, blind = spots.ground.frame, heat == 0
    labels = components(len(spots), spots.pairs[:, blind[spots.pairs].all(axis=0)])
    areas, found = np.bincount(labels, spots.areas * blind), []
    for label in np.flatnonzero(areas >= _SMALLEST_BLIND).tolist():
        rows = np.flatnonzero(labels == label)
        middle = np.average(spots.feet[rows], axis=0, weights=spots.areas[rows])
        nearest = rows[np.square(spots.feet[rows] - middle).sum(axis=1).argmin()]
        area = float(areas[label]) * frame.units_per_metre**2
        found.append(BlindSpot(position=frame.point_out(*spots.feet[nearest].tolist()), area=area))
    return tuple(sorted(found, key=lambda spot: -spot.area))
