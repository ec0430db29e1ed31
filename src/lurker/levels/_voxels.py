"""Greedy meshing: the faces between solid and free voxels, merged into rectangles."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker._jit import Floats2
from lurker.levels import _limits
from lurker.levels._triangles import Triangles

_TWO_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])


def voxel_faces(given: Any, cell: float) -> Triangles:
    """Triangles that face the free voxels of an array indexed [x, y, z]. The outside is solid."""
    solid = np.pad(_checked(given), 1, constant_values=True)
    quads: list[NDArray[np.int64]] = []
    for axis in range(3):
        layers = solid.transpose(axis, (axis + 1) % 3, (axis + 2) % 3)[:, 1:-1, 1:-1]
        for faces, order in ((layers[:-1] > layers[1:], 1), (layers[:-1] < layers[1:], -1)):
            quads.append(np.roll(_rectangles(faces)[:, ::order], axis, axis=2))
            _limits.check_count(2 * sum(map(len, quads)), _limits.TRIANGLES, "triangles")
    corners = np.concatenate(quads)
    triangles = 4 * np.arange(len(corners))[:, None, None] + _TWO_TRIANGLES
    vertices: Floats2 = corners.reshape(-1, 3).astype(np.float64)
    vertices *= cell
    return vertices, triangles.reshape(-1, 3).astype(np.int32)


def _checked(given: Any) -> NDArray[np.bool_]:
    try:
        solid = np.asarray(given)
    except ValueError:
        raise BadValueError("solid must be a 3D array, with rows of one length.") from None
    if solid.ndim != 3 or not solid.size or solid.dtype.kind not in "biu":
        raise BadValueError(
            "solid must be an array of booleans indexed [x, y, z], "
            f"not {solid.dtype} of shape {solid.shape}."
        )
    _limits.check_count(solid.size, _limits.VOXELS, "voxels")
    if solid.all():
        raise BadValueError("Every voxel is solid. True means solid, and False means free.")
    return solid.astype(np.bool_, copy=False)


def _rectangles(faces: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Corners of shape (n, 4, 3), anticlockwise about the first axis, that cover the faces.

    Runs along the last axis come first. Equal runs in rows that follow one another are then joined.
    """
    changes = np.diff(faces, axis=2, prepend=np.False_, append=np.False_)
    # Joining rows seldom saves much of a surface this rough, so it is refused before the work.
    _limits.check_count(int(np.count_nonzero(changes)) // 2, _limits.TRIANGLES, "rows of faces")
    planes, rows, ends = np.nonzero(changes)
    runs = np.stack([rows[::2], ends[::2], ends[1::2], planes[::2]])
    runs = runs[:, np.lexsort(runs)]
    joined = (np.diff(runs, prepend=-2).T == (1, 0, 0, 0)).all(axis=1)
    starts = np.flatnonzero(~joined)
    row, first, stop, plane = runs[:, starts]
    last = row + np.diff(starts, append=len(joined))
    corners = [(row, first), (last, first), (last, stop), (row, stop)]
    return np.stack([np.column_stack([plane, *corner]) for corner in corners], axis=1)
