"""The level's triangles as the bake sees them: in cells, with their corners in order of y."""

from __future__ import annotations

import math

import numpy as np
import shapely

from lurker._jit import I8, Bools, Bytes, Floats2, Ints2, Record, Table, inline, kernel, table
from lurker.geometry._layers import BARRIER, COVER
from lurker.geometry._shapes import Soup
from lurker.geometry._vectors import Vec3
from lurker.navigation.voxels._lattice import SLACK, X, Y, Z

GENTLE, STEEP, FORBIDDEN = range(3)

# Odd offsets keep walls at round coordinates off the columns' sides, centres and diagonals.
OFFSET_X, OFFSET_Y = 0.2371, 0.3137


class Facet(Record):
    """A triangle that stops a body. Corner a is the southmost and c the northmost."""

    ax: float
    ay: float
    az: float
    bx: float
    by: float
    bz: float
    cx: float
    cy: float
    cz: float
    normal_x: float  # as long as the triangle's area in square metres
    normal_y: float
    normal_z: float
    slope_x: float  # metres of rise for each cell; 0 if it is upright
    slope_y: float
    west: float
    east: float
    low: float
    high: float
    kind: I8
    facing: I8  # 1 up, -1 down, 0 upright
    shell: bool  # part of a box round the whole level


def facets_of(soup: Soup, slope: float, cell: float) -> Table[Facet]:
    """Either side of a triangle may be its top, as winding cannot be trusted."""
    facets = table(Facet, len(soup.triangles))
    upright = math.cos(math.radians(min(slope + 0.01, 90)))
    count = describe(
        np.require(soup.vertices, np.float64, ["C", "W"]),
        np.require(soup.triangles, np.int32, ["C", "W"]),
        np.require(soup.layers, np.uint8, ["C", "W"]),
        upright,
        cell,
        facets,
    )
    facets = facets[:count]
    if count:
        _mark_shell(facets, cell)
    return facets


def _mark_shell(facets: Table[Facet], cell: float) -> None:
    """A box round the whole level is a room and not a solid, whichever way it is wound."""
    top = facets["high"].max() - SLACK
    if facets["low"].min() > top:
        return
    reaching = np.flatnonzero(facets["high"] > top)
    tall = facets[reaching]
    x, y = (np.array([tall[corner + axis] for corner in "abc"]) for axis in "xy")
    lid = tall["low"] > top
    if not lid.any() or np.abs(np.subtract(bounds(tall, lid), bounds(facets))).max() > 1:
        return
    outline = shapely.LineString(
        np.column_stack([x[:, lid].ravel(), y[:, lid].ravel()])
    ).convex_hull
    if np.abs(tall["normal_z"][lid]).sum() > 0.95 * outline.area * cell**2:
        inner = shapely.contains_xy(outline.buffer(-0.1), x.mean(axis=0), y.mean(axis=0))
        facets["shell"][reaching] = lid | ~inner


def bounds(
    facets: Table[Facet], chosen: Bools | slice = slice(None)
) -> tuple[float, float, float, float]:
    """West, south, east and north, in cells."""
    west, south, east, north = (facets[field][chosen] for field in ("west", "ay", "east", "cy"))
    return west.min(), south.min(), east.max(), north.max()


@inline
def _corner(vertices: Floats2, index: int) -> Vec3:
    return Vec3(vertices[index, X], vertices[index, Y], vertices[index, Z])


@kernel
def describe(
    vertices: Floats2,
    triangles: Ints2,
    layers: Bytes,
    upright: float,
    cell: float,
    facets: Table[Facet],
) -> int:
    """Fill in and count the facets. Ground has at least ``upright`` of its unit normal vertical."""
    count = 0
    for index in range(len(triangles)):
        a = _corner(vertices, triangles[index, 0])
        b = _corner(vertices, triangles[index, 1])
        c = _corner(vertices, triangles[index, 2])
        u, v = Vec3(b.x - a.x, b.y - a.y, b.z - a.z), Vec3(c.x - a.x, c.y - a.y, c.z - a.z)
        x, y, z = u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x
        length = math.sqrt(x * x + y * y + z * z)
        if length < 1e-12 or layers[index] == COVER:
            continue
        facet = facets[count]
        count += 1
        facet.normal_x, facet.normal_y, facet.normal_z = x / 2, y / 2, z / 2
        facet.facing = int(z > 1e-6 * length) - int(z < -1e-6 * length)
        facet.kind = GENTLE if facet.facing != 0 and abs(z) >= upright * length else STEEP
        if layers[index] == BARRIER:
            facet.kind = FORBIDDEN
        if a.y > b.y:
            a, b = b, a
        if b.y > c.y:
            b, c = c, b
        if a.y > b.y:
            a, b = b, a
        facet.ax, facet.ay, facet.az = a.x / cell + OFFSET_X, a.y / cell + OFFSET_Y, a.z
        facet.bx, facet.by, facet.bz = b.x / cell + OFFSET_X, b.y / cell + OFFSET_Y, b.z
        facet.cx, facet.cy, facet.cz = c.x / cell + OFFSET_X, c.y / cell + OFFSET_Y, c.z
        facet.slope_x = -x / z * cell if facet.facing != 0 else 0.0
        facet.slope_y = -y / z * cell if facet.facing != 0 else 0.0
        facet.west = min(facet.ax, min(facet.bx, facet.cx))
        facet.east = max(facet.ax, max(facet.bx, facet.cx))
        facet.low, facet.high = min(a.z, min(b.z, c.z)), max(a.z, max(b.z, c.z))
    return count
