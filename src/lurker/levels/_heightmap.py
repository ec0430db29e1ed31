"""Terrain from a grid of heights."""

from __future__ import annotations

from typing import Any

import numpy as np

from lurker._errors import BadValueError
from lurker.levels import _limits
from lurker.levels._triangles import Triangles, checked_triangles


def terrain(heights: Any, cell: float, height: float, up: str) -> Triangles:
    """Two triangles, facing up, between each four samples. Masked samples leave holes."""
    try:
        samples = np.ma.asarray(heights)
    except ValueError:
        raise BadValueError("The rows of heights must all be of one length.") from None
    if samples.ndim != 2 or min(samples.shape) < 2 or samples.dtype.kind not in "biuf":
        raise BadValueError(
            "heights must be a 2D array of numbers, at least 2 x 2, "
            f"not {samples.dtype} of shape {samples.shape}."
        )
    rows, columns = samples.shape
    _limits.check_count(2 * (rows - 1) * (columns - 1), _limits.TRIANGLES, "triangles")
    rise = samples.filled(0).astype(np.float64) * height
    if not (finite := np.isfinite(rise)).all():
        row, column = np.argwhere(~finite)[0]
        raise BadValueError(
            f"heights holds NaN or infinity, first at [{row}, {column}]. "
            "To leave holes there, pass numpy.ma.masked_invalid(heights)."
        )
    along, across = np.indices(samples.shape) * cell
    vertices = np.stack([across, rise, along] if up == "y" else [across, along, rise], axis=-1)
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    triangles = triangles[~np.ma.getmaskarray(samples).ravel()[triangles].any(axis=1)]
    facing_up = triangles[:, ::-1] if up == "y" else triangles
    return checked_triangles(vertices.reshape(-1, 3), facing_up, "The height map")
