"""How large a level may be. Each limit is far above real levels, and is checked before the work."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TypeVar

from lurker._errors import BadValueError
from lurker._storage import MEGABYTE

T = TypeVar("T")

FILE_BYTES = 256 * MEGABYTE
MAP_FILE_BYTES = 64 * MEGABYTE
UNPACKED_BYTES = 256 * MEGABYTE
CELLS = 4096 * 4096
VOXELS = 512**3
SHAPES = 500_000
TRACK_METRES = 20_000
MARKERS = 100_000
TRIANGLES = 10_000_000
NESTING = 100
METRES_2D = 1_000_000.0
METRES_3D = 4_000.0


def check_cells(columns: int, rows: int) -> None:
    """Refuse a grid that is too large, before it is allocated."""
    if max(columns, 1) * max(rows, 1) > CELLS:
        raise BadValueError(
            f"The level is {columns:,} x {rows:,} cells, and the limit is {CELLS:,} in all "
            "(4,096 x 4,096). Split it into smaller levels."
        )


def check_count(count: int, limit: int, what: str) -> None:
    """Refuse too many of something."""
    if count > limit:
        raise BadValueError(
            f"The level has at least {count:,} {what}, and the limit is {limit:,}. "
            "Simplify it, or split it into smaller levels."
        )


def listed_within(items: Iterable[T], limit: int, what: str) -> list[T]:
    """A user's items as a list. Too many are refused unread, even from an endless generator."""
    found = list(itertools.islice(items, limit + 1))
    check_count(len(found), limit, what)
    return found
