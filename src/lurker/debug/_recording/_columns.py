"""Columns of numbers that change little from row to row, in a form that compresses well."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Floats, Ints2, Longs


def pack(
    columns: Mapping[str, NDArray[Any]], steps: Mapping[str, float], order: Longs
) -> dict[str, Any]:
    """The rows in an order, as differences. ``steps`` says what 1 stands for in each column."""
    scaled = np.array([columns[name] / step for name, step in steps.items()])
    return pack_whole(np.rint(scaled[:, order]).astype(np.int64).astype(np.int32), steps)


def pack_whole(columns: Ints2, steps: Mapping[str, float]) -> dict[str, Any]:
    """`pack`, for columns that are already in order and counted in their steps."""
    changes = columns.copy(order="C")
    changes[:, 1:] -= columns[:, :-1]
    # With the sign in the lowest bit, the upper bytes of a small change are all zero.
    folded = ((changes << 1) ^ (changes >> 31)).astype("<i4", copy=False)
    planes = folded.view(np.uint8).reshape(len(steps), -1, 4).transpose(0, 2, 1)
    return {"steps": steps, "planes": planes.tobytes()}


def unpack(packed: Mapping[str, Any]) -> dict[str, Floats]:
    """The columns, by name."""
    steps = packed["steps"]
    planes = np.frombuffer(packed["planes"], np.uint8).reshape(len(steps), 4, -1)
    folded = np.ascontiguousarray(planes.transpose(0, 2, 1)).view("<u4").reshape(len(steps), -1)
    changes = (folded >> 1).astype(np.int32) ^ -(folded & 1).astype(np.int32)
    values = np.cumsum(changes, axis=1, dtype=np.int32)
    return {name: row * float(steps[name]) for name, row in zip(steps, values, strict=True)}
