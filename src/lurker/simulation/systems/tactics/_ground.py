"""What the searches share: the ground that an enemy walks, the flood over it, and a threat."""

from __future__ import annotations

from typing import NamedTuple, cast

from lurker._jit import Floats, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.senses._tables import CHEST
from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.systems.tactics._flood import Flood, flood_from, new_flood

_EYE = 0.9  # of a threat's height


class Threat(NamedTuple):
    """Where somebody's feet are thought to be, and how tall they stand."""

    place: Inner
    height: float = STANDARD.height

    def eye(self) -> Inner:
        """Where it looks and shoots from."""
        return (self.place[0], self.place[1], self.place[2] + _EYE * self.height)

    def chest(self) -> Inner:
        """Where it is shot at."""
        return (self.place[0], self.place[1], self.place[2] + CHEST * self.height)


class Footing(NamedTuple):
    """Where an enemy stands on its mesh, and what each kind of area costs it."""

    mesh: DynamicMesh
    costs: Floats
    polygon: int
    place: Inner


class Flooder:
    """Owns the flood's scratch, which grows to fit the largest mesh.

    Attributes:
        stamp: The number of the latest flood.
    """

    def __init__(self) -> None:
        self._scratch: Flood | None = None
        self.stamp = 0

    def flood(self, footing: Footing, reach: float) -> tuple[Flood, int]:
        """The polygons round an enemy, and how many there are."""
        mesh, flood = footing.mesh.mesh, self._scratch
        if (
            flood is None
            or len(flood.portals) < len(mesh.edges)
            or len(flood.stamps) < len(mesh.polygons)
        ):
            flood = self._scratch = new_flood(mesh)
        self.stamp += 1
        start, origin = footing.polygon, cast(Vec3, footing.place)
        return flood, unchecked(flood_from)(
            mesh, flood, self.stamp, start, origin, reach, footing.costs
        )
