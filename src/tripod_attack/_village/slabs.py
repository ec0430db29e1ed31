"""The one shape that walls, roofs, stairs and hedges are all made of."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tripod_attack._village.plan import Floats, Point, Spot

Colour = tuple[float, float, float]
WHITE: Colour = (1.0, 1.0, 1.0)


class Role(enum.Enum):
    """What a slab stops."""

    SOLID = enum.auto()  # bodies and sight
    RAILING = enum.auto()  # bodies only
    COVER = enum.auto()  # sight only
    TRIM = enum.auto()  # nothing: it is only drawn
    DETAIL = enum.auto()  # nothing, and it is drawn only from near by


class Finish(NamedTuple):
    """A texture's name and its tint."""

    texture: str
    tint: Colour = WHITE


class Slab(NamedTuple):
    """A box along the line from ``a`` to ``b``, whose top and bottom may slope from end to end.

    With no ``finish`` it is unseen, and stands in for a model. ``lining`` covers its left side.
    """

    a: Spot
    b: Spot
    width: float
    bottoms: tuple[float, float]
    tops: tuple[float, float]
    finish: Finish | None = None
    role: Role = Role.SOLID
    lining: Finish | None = None


class Flame(NamedTuple):
    """A fire or a candle: how tall it burns and how far it lights."""

    at: Point
    size: float
    reach: float


# Corners are numbered 4 for the top, plus 2 for the left, plus 1 for end b.
FACES = {
    "right": (0, 1, 5, 4),
    "left": (3, 2, 6, 7),
    "top": (4, 5, 7, 6),
    "bottom": (2, 3, 1, 0),
    "start": (2, 0, 4, 6),
    "end": (1, 3, 7, 5),
}


def corners(slabs: Sequence[Slab]) -> Floats:
    """The eight corners of each slab."""
    ends = np.array([(slab.a, slab.b) for slab in slabs])
    ahead = ends[:, 1] - ends[:, 0]
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    left = ahead[:, ::-1] * (-1, 1) * np.array([[slab.width / 2] for slab in slabs])
    points = np.empty((len(slabs), 2, 2, 2, 3))
    points[:, :, 0, :, :2] = (ends - left[:, None])[:, None]
    points[:, :, 1, :, :2] = (ends + left[:, None])[:, None]
    points[..., 2] = np.array([(slab.bottoms, slab.tops) for slab in slabs])[:, :, None, :]
    return points.reshape(-1, 8, 3)
