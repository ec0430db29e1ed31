"""The projectiles in flight, as a game draws them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lurker.geometry._frame import Frame
from lurker.simulation.systems.projectiles._system import ProjectileSystem


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Projectiles:
    """A copy of the projectiles in flight, in order of firing. ``len`` counts them.

    Attributes:
        positions: Where each is, between ticks so that it moves smoothly.
        velocities: In the game's units a second.
        ids: The numbers by which ``Hit`` and ``ProjectileStopped`` name them. None is used twice.
        heights: In a top-down level, how high above the ground a lob is. Otherwise 0.
        names: The attack that each came from, or None.
    """

    positions: NDArray[np.float64]
    velocities: NDArray[np.float64]
    ids: NDArray[np.int64]
    heights: NDArray[np.float64]
    names: list[str | None]

    def __len__(self) -> int:
        return len(self.ids)


def projectiles_of(system: ProjectileSystem, frame: Frame) -> Projectiles:
    """Those of one world."""
    shots, places = system.flight().shots, system.shown()
    velocities = np.column_stack([shots["vx"], shots["vy"], shots["vz"]])
    lobbed = (shots["gravity"] > 0) & (not frame.has_heights)
    return Projectiles(
        positions=frame.points_out(places),
        velocities=frame.points_out(velocities) - frame.point_out(0.0, 0.0, 0.0),
        ids=shots["id"].copy(),
        heights=places[:, 2] * lobbed * frame.units_per_metre,
        names=system.names(),
    )
