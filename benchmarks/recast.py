"""Recast, Detour and DetourCrowd as peers, through recast_harness.cpp. Points are y up.

It needs g++ and Debian's librecast-dev, and is compiled when first used.
"""

from __future__ import annotations

import ctypes
import functools
import hashlib
import os
import subprocess
import weakref
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from report import ROOT, UnavailableError

_SOURCE = Path(__file__).with_name("recast_harness.cpp")
_HANDLE, _INT, _FLOAT = ctypes.c_void_p, ctypes.c_int, ctypes.c_float
_FLOATS = np.ctypeslib.ndpointer(np.float32, flags="C")
_INTS = np.ctypeslib.ndpointer(np.int32, flags="C")
_SIGNATURES = {
    "bake": (_HANDLE, [_FLOATS, _FLOATS, _INT, _INTS, _INT]),
    "free_bake": (None, [_HANDLE]),
    "polygon_count": (_INT, [_HANDLE]),
    "polygon_corners": (None, [_HANDLE, _FLOATS]),
    "paths": (None, [_HANDLE, _FLOATS, _FLOATS, _INT, _FLOATS]),
    "new_crowd": (_HANDLE, [_HANDLE, _FLOATS, _INT, _FLOAT, _FLOAT, _FLOAT, _INT]),
    "free_crowd": (None, [_HANDLE]),
    "send": (None, [_HANDLE, _INTS, _FLOATS, _INT]),
    "step": (None, [_HANDLE, _FLOAT]),
    "read_crowd": (None, [_HANDLE, _FLOATS, _FLOATS]),
}


@functools.cache
def library() -> ctypes.CDLL:
    """The compiled harness. Call it before timing anything."""
    built = ROOT / "build" / f"recast-{hashlib.sha256(_SOURCE.read_bytes()).hexdigest()[:12]}.so"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        draft = built.with_suffix(f".{os.getpid()}")
        command = ["g++", "-O2", "-shared", "-fPIC", "-I/usr/include/recastnavigation"]
        command += [str(_SOURCE), "-o", str(draft), "-lRecast", "-lDetour", "-lDetourCrowd"]
        try:
            subprocess.run(command, check=True, capture_output=True, text=True)
        except (OSError, subprocess.CalledProcessError) as error:
            reason = getattr(error, "stderr", None) or error
            raise UnavailableError(f"Recast needs g++ and librecast-dev: {reason}") from None
        draft.replace(built)
    loaded = ctypes.CDLL(str(built))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def _points(points: ArrayLike) -> NDArray[np.float32]:
    """Points of shape (n, 3). Those of a flat level, (x, y), become (x, 0, y)."""
    given = np.asarray(points, np.float32)
    return np.ascontiguousarray(np.insert(given, 1, 0, axis=1) if given.shape[1] == 2 else given)


class Recast:
    """A navmesh baked as RecastDemo's single-mesh sample does it.

    Vertices of shape (n, 2) are a flat level, whose triangles may wind either way.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        radius: float = 0.6,
        height: float = 2.0,
        climb: float = 0.8,
        slope: float = 45.0,
        cell: float = 0.3,
        cell_height: float = 0.2,
    ) -> None:
        points, faces = _points(vertices), np.array(triangles, np.int32, order="C")
        if np.shape(vertices)[1] == 2:
            a, b, c = points[faces.T]
            down = np.cross(b - a, c - a)[:, 1] < 0
            faces[down] = faces[down, ::-1]
        settings = np.array([radius, height, climb, slope, cell, cell_height], np.float32)
        self.handle = library().bake(settings, points, len(points), faces, len(faces))
        if not self.handle:
            raise ValueError("Recast made no mesh: it is empty, or has over 65,535 vertices")
        weakref.finalize(self, library().free_bake, self.handle)

    @classmethod
    def from_floor(cls, floor: shapely.Geometry, **settings: float) -> Recast:
        """A flat level, from the shapely polygons of its floor."""
        pieces = shapely.get_parts(shapely.constrained_delaunay_triangles(floor))
        corners = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
        return cls(corners, np.arange(len(corners)).reshape(-1, 3), **settings)

    def polygons(self) -> NDArray[np.float32]:
        """Corners, of shape (n, 6, 3). A polygon with fewer than six repeats its last."""
        corners = np.empty((library().polygon_count(self.handle), 6, 3), np.float32)
        library().polygon_corners(self.handle, corners)
        return corners

    def path_lengths(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.float32]:
        """Detour's snap, search and straightening for each pair; infinity where incomplete."""
        first, last = _points(starts), _points(goals)
        lengths = np.empty(len(first), np.float32)
        library().paths(self.handle, first, last, len(first), lengths)
        return lengths


class DetourCrowd:
    """Agents with RecastDemo's steering. Avoidance ``quality`` runs from 0 to 3, the demo's own."""

    def __init__(
        self,
        mesh: Recast,
        places: ArrayLike,
        *,
        radius: float,
        speed: float,
        acceleration: float = 8.0,
        quality: int = 3,
    ) -> None:
        if quality not in range(4):
            raise ValueError("quality must be 0, 1, 2 or 3")
        points = _points(places)
        self._mesh, self._count = mesh, len(points)
        self._handle = library().new_crowd(
            mesh.handle, points, len(points), radius, speed, acceleration, quality
        )
        if not self._handle:
            raise ValueError(f"DetourCrowd cannot hold {len(points)} agents")
        weakref.finalize(self, library().free_crowd, self._handle)

    def go_to(self, goals: ArrayLike, agents: ArrayLike | None = None) -> None:
        """Give a goal to each of ``agents``, or to all."""
        chosen = np.array(range(self._count) if agents is None else agents, np.int32)
        points = _points(goals)
        if len(points) != len(chosen):
            raise ValueError("each agent needs one goal")
        library().send(self._handle, chosen, points, len(chosen))

    def step(self, seconds: float) -> None:
        """One update of the whole crowd."""
        library().step(self._handle, seconds)

    def state(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Positions and velocities, each of shape (n, 3)."""
        positions, velocities = np.empty((2, self._count, 3), np.float32)
        library().read_crowd(self._handle, positions, velocities)
        return positions, velocities
