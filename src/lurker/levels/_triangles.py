"""Levels made of triangles, and their conversion to the inner form."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError, warn
from lurker._jit import Bools, Bytes, Floats2, Ints2
from lurker.geometry._frame import Frame
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.geometry._shapes import Soup
from lurker.levels import _limits

Triangles = tuple[Floats2, Ints2]
"""Vertices, and three indices into them for each triangle."""

_SMALLEST_METRES = 0.5


def checked_triangles(vertices: Any, triangles: Any, what: str = "The mesh") -> Triangles:
    """A user's arrays as (n, 3) floats and (m, 3) indices. Flat arrays are taken in threes."""
    if isinstance(triangles, list | tuple) and triangles:
        # Converting a long list is slow, so it is counted first.
        count = len(triangles) if hasattr(triangles[0], "__len__") else len(triangles) // 3
        _limits.check_count(count, _limits.TRIANGLES, "triangles")
    points, corners = _in_threes(vertices, "vertices"), _in_threes(triangles, "triangles")
    if not len(points) or not len(corners):
        raise BadValueError(f"{what} is empty: it has no triangles.")
    _limits.check_count(len(corners), _limits.TRIANGLES, "triangles")
    if corners.dtype.kind == "f" and not (corners == np.floor(corners)).all():
        raise BadValueError("triangles must be whole numbers: indices into vertices.")
    if corners.min() < 0 or corners.max() >= len(points):
        wrong = corners.min() if corners.min() < 0 else corners.max()
        raise BadValueError(
            f"A triangle uses vertex {wrong:.0f}, but there are {len(points)} vertices, "
            "numbered from 0."
        )
    if not (finite := np.isfinite(points).all(axis=1)).all():
        first = int(np.argmin(finite))
        raise BadValueError(
            f"{what} holds NaN or infinity: vertex {first} is {tuple(points[first].tolist())}. "
            "Mend or remove the vertices that are not finite."
        )
    return _without_spare_vertices(points.astype(np.float64), corners.astype(np.int32))


def chosen_layers(count: int, cover: Any, barriers: Any) -> Bytes:
    """The layer of each triangle, from a user's masks or lists of indices."""
    hides, bars = _chosen(count, cover, "cover"), _chosen(count, barriers, "barriers")
    return np.where(hides == bars, WALL, np.where(hides, COVER, BARRIER)).astype(np.uint8)


def checked_up(up: object) -> Literal["y", "z"]:
    """The axis that points up."""
    if not isinstance(up, str) or up.lower() not in ("y", "z"):
        raise BadValueError(f'up must be "y" or "z", not {up!r}.')
    return "y" if up.lower() == "y" else "z"


def make_soup(
    mesh: Triangles, layers: Bytes, ready: Triangles | None, up: str, units_per_metre: float
) -> tuple[Soup, Frame]:
    """Convert checked triangles to metres, with z up."""
    scale = number(units_per_metre, "units_per_metre", least=1e-9, most=1e9)
    vertices, triangles = mesh
    low = vertices.min(axis=0)
    _check_size(float((vertices.max(axis=0) - low).max()), scale)
    x, y, z = np.floor(low).tolist()
    frame = Frame(checked_up(up), scale, (x, y, z))
    if ready is not None:
        ready = (frame.points_in(ready[0], "navmesh"), ready[1])
    return Soup(frame.points_in(vertices, "vertices"), triangles, layers, ready), frame


def _check_size(across: float, scale: float) -> None:
    metres = across / scale
    if metres == 0:
        raise BadValueError("The mesh is empty: all of its vertices are at one point.")
    if metres > _limits.METRES_3D:
        raise BadValueError(
            f"The mesh is too large: {metres:,.0f} m across at units_per_metre={scale:g}, and the "
            f"limit is {_limits.METRES_3D:,.0f} m. Its scale is probably wrong: give "
            "units_per_metre=1000 if it is in millimetres, or 100 for centimetres."
        )
    if metres < _SMALLEST_METRES:
        warn(
            f"The mesh is only {metres:.3g} m across at units_per_metre={scale:g}, too small for a "
            "body to stand on. Set units_per_metre to the number of its units in a metre."
        )


def _in_threes(given: Any, name: str) -> Any:
    try:
        if not isinstance(given, np.ndarray):
            given = [tuple(row) if hasattr(row, "__len__") else row for row in given]
        array = np.asarray(given)
    except (TypeError, ValueError):
        raise BadValueError(f"{name} must be an array of shape (n, 3).") from None
    if array.ndim == 1 and len(array) % 3 == 0:
        array = array.reshape(-1, 3)
    if array.ndim != 2 or array.shape[1] != 3 or array.dtype.kind not in "iuf":
        raise BadValueError(
            f"{name} must be numbers of shape (n, 3), not {array.dtype} of shape {array.shape}."
        )
    return array


def _without_spare_vertices(vertices: Floats2, triangles: Ints2) -> Triangles:
    used = np.zeros(len(vertices), dtype=np.bool_)
    used[triangles] = True
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return vertices[used], np.ascontiguousarray(renumbered[triangles])


def _chosen(count: int, choice: Any, name: str) -> Bools:
    picked = np.zeros(count, dtype=np.bool_)
    if choice is None:
        return picked
    try:
        given = np.asarray(choice)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "biu"):
            raise IndexError
        picked[given if given.size else []] = True
    except (IndexError, ValueError):
        raise BadValueError(
            f"{name} must be indices of triangles, or a boolean for each of the {count} triangles."
        ) from None
    return picked
