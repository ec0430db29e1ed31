"""Errors for levels that cannot be baked, each with the likely cause."""

from __future__ import annotations

import math

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats, Table
from lurker.navigation._mesh import BodySize
from lurker.navigation.voxels._facets import FORBIDDEN, Facet, bounds

_MOST_COLUMNS = 80_000_000
_MOST_FRAGMENTS = 4 * _MOST_COLUMNS
_MOST_IN_A_TILE = 16_000_000
_WIDEST = 1 << 17
"""Cells. Beyond this, tests of orientation would round."""

_SCALE = "units_per_metre= (100 for centimetres, 1000 for millimetres)"


def check_extent(extent: Floats, area: float, size: BodySize, cell: float) -> None:
    """Refuse ground that is too wide, or too much in all, before anything is made for it."""
    if extent.max() / cell > _WIDEST or area / cell**2 > _MOST_FRAGMENTS:
        raise _too_large(extent, size, cell)


def check_columns(columns: int, extent: Floats, size: BodySize, cell: float) -> None:
    if columns > _MOST_COLUMNS:
        raise _too_large(extent, size, cell)


def check_crowding(fragments: int, triangles: int) -> None:
    """Refuse a tile with many hundreds of surfaces over every point of it."""
    if fragments > max(_MOST_IN_A_TILE, 8 * triangles):
        raise BadValueError(
            f"The level is too tangled to bake: {triangles:,} triangles lie over one small area, "
            "hundreds deep. Check that the triangles' indices belong to these vertices, and that "
            "no part is repeated many times over."
        )


def _too_large(extent: Floats, size: BodySize, cell: float) -> BadValueError:
    return BadValueError(
        f"The level is too large to bake: its ground spans {extent[0]:,.0f} x {extent[1]:,.0f} m, "
        f"and the limit for a radius of {size.radius:g} m is about "
        f"{math.sqrt(_MOST_COLUMNS) * cell:,.0f} m square. If its scale is wrong, pass {_SCALE}. "
        "If it holds a sky box or distant scenery, leave that out with walls=."
    )


def no_ground(facets: Table[Facet], size: BodySize, cell: float) -> BadValueError:
    """Say why a bake came out empty."""
    if not len(facets):
        return BadValueError(
            "The level has no walkable ground: every triangle is cover or has no area. "
            "Check which parts walls= and cover= name."
        )
    west, south, east, north = bounds(facets)
    height = facets["high"].max() - facets["low"].min()
    extent = np.array([(east - west) * cell, (north - south) * cell, height])
    normals = np.column_stack([facets[f"normal_{axis}"] for axis in "xyz"])
    areas, barriers = np.linalg.norm(normals, axis=1), facets["kind"] == FORBIDDEN
    gentle = np.abs(normals) / areas[:, None] >= math.cos(math.radians(size.slope)) - 1e-6
    # Whichever of y and z was taken as up, the other is now y.
    _, sideways, upwards = (areas * ~barriers) @ gentle
    if barriers.all():
        cause = "Every solid triangle is a barrier, which cannot be stood on. Check barriers=."
    elif extent.max() < max(4 * size.radius, size.height):
        cause = (
            "It is too small for that body, so its scale is probably wrong: pass a smaller "
            "units_per_metre= (0.01 makes it a hundred times larger)."
        )
    elif sideways > 2 * upwards:
        cause = (
            "Most of it stands on edge, so the up axis is probably wrong: "
            "pass up='z' in place of up='y', or the other way round."
        )
    elif upwards == 0:
        cause = f"All of it is steeper than {size.slope:g} degrees. Allow more slope, or check up=."
    else:
        cause = (
            "Its floors are too narrow, or its ceilings too low. Use a smaller body, or check "
            "the level's scale (units_per_metre=) and up axis (up=)."
        )
    return BadValueError(
        f"The level has no walkable ground for a body of radius {size.radius:g} m and height "
        f"{size.height:g} m. It measures {extent[0]:.3g} x {extent[1]:.3g} m, and is "
        f"{extent[2]:.3g} m high. {cause}"
    )
