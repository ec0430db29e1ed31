"""A level as plain data, for saved games and recordings."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from lurker.geometry._frame import Frame
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.geometry._shapes import Cells, Plan, SideParts, Soup, Track
from lurker.levels import _limits
from lurker.levels._marker import Marker
from lurker.levels._triangles import Triangles

Arrays = dict[str, NDArray[Any]]
Meta = dict[str, Any]

_AREAS = ("outline", "floor", "cover", "barriers")
_SIDE_AREAS = ("one_way", "ladders", "hazards")


def to_data(shape: Plan | Soup, frame: Frame, markers: tuple[Marker, ...]) -> tuple[Meta, Arrays]:
    """JSON-like values and arrays, from which ``from_data`` makes exactly the same level."""
    meta: Meta = {
        "up": frame.up,
        "units_per_metre": frame.units_per_metre,
        "origin": list(frame.origin),
        "markers": [
            asdict(marker) | {"position": [*marker.position], "points": [*map(list, marker.points)]}
            for marker in markers
        ],
    }
    if isinstance(shape, Soup):
        arrays: Arrays = {
            "vertices": shape.vertices,
            "triangles": shape.triangles,
            "layers": shape.layers,
        }
        if shape.ready is not None:
            arrays["ready_vertices"], arrays["ready_triangles"] = shape.ready
        return meta, arrays
    arrays = {name: _packed(getattr(shape, name)) for name in _AREAS}
    if (cells := shape.cells) is not None:
        meta["cells"] = {"corner": list(cells.corner), "step": list(cells.step)}
        arrays |= {"cells": cells.solid, "rest": _packed(cells.rest)}
    if (side := shape.side) is not None:
        tracks = [[*track.a, *track.b, *track[2:]] for track in side.tracks]
        meta["side_view"] = {"y": frame.side, "tracks": tracks}
        arrays |= {name: _packed(getattr(side, name)) for name in _SIDE_AREAS}
    return meta, arrays


def from_data(meta: Meta, arrays: Arrays) -> tuple[Plan | Soup, Frame, list[Marker]]:
    """The reverse of ``to_data``. Damaged data raises KeyError, TypeError or ValueError."""
    x, y, z = map(float, meta["origin"])
    side = int(meta["side_view"]["y"]) if "side_view" in meta else 0
    frame = Frame(meta["up"], float(meta["units_per_metre"]), (x, y, z), side)
    sides = (0,) if frame.up or "side_view" not in meta else (-1, 1)
    if (
        frame.up not in (None, "y", "z")
        or side not in sides
        or not 0 < frame.units_per_metre < np.inf
    ):
        raise ValueError("its axes or scale are impossible")
    markers = [Marker(**fields) for fields in meta["markers"]]
    return (_plan(meta, arrays) if frame.up is None else _soup(arrays)), frame, markers


def _plan(meta: Meta, arrays: Arrays) -> Plan:
    cells = None
    if "cells" in meta:
        (x, y), (across, down) = (map(float, meta["cells"][key]) for key in ("corner", "step"))
        solid = np.array(arrays["cells"], dtype=np.bool_, order="C")
        if solid.ndim != 2:
            raise ValueError("its cells are not a grid")
        cells = Cells(solid, (x, y), (across, down), _unpacked(arrays["rest"]))
    outline, floor, cover, barriers = (_unpacked(arrays[name]) for name in _AREAS)
    side = None
    if "side_view" in meta:
        rows = np.array(meta["side_view"]["tracks"], np.float64).reshape(-1, 7)
        if not np.abs(rows[:, :2] - rows[:, 2:4]).sum() <= 2 * _limits.TRACK_METRES:
            raise ValueError("its moving platforms are impossible")
        tracks = tuple(Track((a, b), (c, d), *rest) for a, b, c, d, *rest in rows.tolist())
        one_way, ladders, hazards = (_unpacked(arrays[name]) for name in _SIDE_AREAS)
        side = SideParts(one_way, ladders, hazards, tracks)
    return Plan(outline, floor, cover, barriers, cells, side)


def _soup(arrays: Arrays) -> Soup:
    vertices, triangles = _mesh(arrays, "")
    layers = np.array(arrays["layers"], dtype=np.uint8)
    if layers.shape != (len(triangles),) or not np.isin(layers, (WALL, COVER, BARRIER)).all():
        raise ValueError("its layers do not match its triangles")
    ready = _mesh(arrays, "ready_") if "ready_vertices" in arrays else None
    return Soup(vertices, triangles, layers, ready)


def _mesh(arrays: Arrays, prefix: str) -> Triangles:
    vertices = np.array(arrays[f"{prefix}vertices"], dtype=np.float64, order="C").reshape(-1, 3)
    triangles = np.array(arrays[f"{prefix}triangles"], dtype=np.int32, order="C").reshape(-1, 3)
    if not (
        np.isfinite(vertices).all() and 0 <= triangles.min() <= triangles.max() < len(vertices)
    ):
        raise ValueError("its triangles do not match its vertices")
    return vertices, triangles


def _packed(area: BaseGeometry) -> NDArray[np.uint8]:
    return np.frombuffer(shapely.to_wkb(area, byte_order=1), dtype=np.uint8)


def _unpacked(packed: NDArray[Any]) -> BaseGeometry:
    area = shapely.from_wkb(packed.tobytes(), on_invalid="ignore")
    if area is None or not np.isfinite(shapely.get_coordinates(area)).all():
        raise ValueError("its outlines cannot be read")
    return area
