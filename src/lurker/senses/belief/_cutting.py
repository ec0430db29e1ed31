"""Cutting a mesh into a patch's cells."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import (
    I32,
    Floats2,
    Ints,
    Record,
    Table,
    dtype_of,
    helper,
    inline,
    kernel,
    table,
    unchecked,
)
from lurker.geometry._clipping import HalfPlane, box_of, clip, point_in_row
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec2, between, distance
from lurker.navigation._locate import ground_height
from lurker.navigation._mesh import (
    NONE,
    Mesh,
    column_at,
    first_entry,
    left_end,
    right_end,
    row_at,
    span,
)
from lurker.senses._beams import point_at
from lurker.senses.belief._patch import WAYS, Cell, Chance, Lattice, Patch, line_at
from lurker.senses.belief._reserve import Zeros

_FINEST = 1.0  # metres
_SQUARES_ACROSS = 64
_MOST_CELLS = 8000
_SKEW = 0.01371  # keeps the lattice's lines off the round numbers that walls lie on
_LEAST_SIZE, _LEAST_LENGTH = 1e-4, 0.01
_WHOLE, _BAND, _BOX, _HALF, _OUTLINES = range(5)  # the equal parts of _Scraps.corners
_EAST, _NORTH = Vec2(1.0, 0.0), Vec2(0.0, 1.0)


class _Piece(Record):
    """The part of one polygon in one square."""

    x: float
    y: float
    size: float
    polygon: I32
    square: I32
    root: I32  # leads to the largest piece of its cell
    cell: I32


class _Strip(Record):
    """One polygon's pieces in one row. The first strip of a polygon also counts its rows."""

    row: I32
    rows: I32
    column: I32
    count: I32
    first: I32


class _Scraps(NamedTuple):
    pieces: Table[_Piece]
    strips: Table[_Strip]
    strip_of: Ints  # for each polygon: its first strip, or NONE
    corners: Floats2


@helper
def _slice(corners: Floats2, outline: int, count: int, axis: Vec2, low: float, step: float) -> int:
    """Write the part of an outline between two lines across an axis as the next outline."""
    room = len(corners) // _OUTLINES
    count = clip(corners, outline * room, count, HalfPlane(-axis.x, -axis.y, -low), _HALF * room)
    below = HalfPlane(axis.x, axis.y, low + step)
    return clip(corners, _HALF * room, count, below, (outline + 1) * room)


@helper
def _measure(corners: Floats2, count: int, piece: _Piece) -> None:
    first = _BOX * (len(corners) // _OUTLINES)
    before, x, y, twice = point_in_row(corners, first + count - 1), 0.0, 0.0, 0.0
    for row in range(first, first + count):
        here = point_in_row(corners, row)
        x, y, twice = x + here.x, y + here.y, twice + (before.x - here.x) * (before.y + here.y)
        before = here
    piece.x, piece.y, piece.size = x / count, y / count, max(abs(twice) / 2, _LEAST_SIZE)


@helper
def _cut(
    mesh: Mesh, lattice: Lattice, polygon: int, scraps: _Scraps, used: tuple[int, int]
) -> tuple[int, int]:
    """Cut one polygon. Returns how many strips and pieces are in use, or NONE if out of room."""
    shape, corners, (strips, pieces) = mesh.polygons[polygon], scraps.corners, used
    for index in range(shape.count):
        edge = mesh.edges[shape.first + index]
        corners[index, 0], corners[index, 1] = edge.ax - lattice.x, edge.ay - lattice.y
    (_, south), (_, north) = box_of(corners, 0, shape.count)
    low, high = max(line_at(lattice, south), 0), min(line_at(lattice, north), lattice.side - 1)
    if strips + lattice.side >= len(scraps.strips):
        return NONE, NONE
    scraps.strip_of[polygon] = strips
    scraps.strips[strips].row, scraps.strips[strips].rows = low, max(high - low + 1, 0)
    middle = lattice.side / 2
    for row in range(low, high + 1):
        if pieces + lattice.side > len(scraps.pieces):
            return NONE, NONE
        band = _slice(corners, _WHOLE, shape.count, _NORTH, row * lattice.step, lattice.step)
        (west, _), (east, _) = box_of(corners, _BAND * (len(corners) // _OUTLINES), band)
        margin = int(middle - math.sqrt(middle * middle - (row + 0.5 - middle) ** 2))
        strip = scraps.strips[strips + row - low]
        strip.column, strip.first = max(line_at(lattice, west), margin), pieces
        for column in range(strip.column, min(line_at(lattice, east) + 1, lattice.side - margin)):
            count = _slice(corners, _BAND, band, _EAST, column * lattice.step, lattice.step)
            if count == 0:
                break
            piece = scraps.pieces[pieces]
            _measure(corners, count, piece)
            piece.polygon, piece.square, piece.root = polygon, row * lattice.side + column, pieces
            pieces += 1
        strip.count = pieces - strip.first
    return strips + max(high - low + 1, 1), pieces


@inline
def _piece_at(scraps: _Scraps, polygon: int, column: int, row: int) -> int:
    first = NONE if polygon == NONE else scraps.strip_of[polygon]
    if first == NONE or not 0 <= row - scraps.strips[first].row < scraps.strips[first].rows:
        return NONE
    strip = scraps.strips[first + row - scraps.strips[first].row]
    return strip.first + column - strip.column if 0 <= column - strip.column < strip.count else NONE


@inline
def _piece_under(scraps: _Scraps, lattice: Lattice, polygon: int, point: Vec2) -> int:
    column, row = line_at(lattice, point.x - lattice.x), line_at(lattice, point.y - lattice.y)
    return _piece_at(scraps, polygon, column, row)


@helper
def _root(pieces: Table[_Piece], piece: int) -> int:
    while pieces[piece].root != piece:
        piece = pieces[piece].root
    return piece


@helper
def _border(
    mesh: Mesh, lattice: Lattice, scraps: _Scraps, polygon: int, pairs: Ints, count: int
) -> int:
    """Merge the pieces that meet across a polygon's edges, or list them if their areas differ."""
    shape, pieces = mesh.polygons[polygon], scraps.pieces
    for number in range(shape.first, shape.first + shape.count):
        edge = mesh.edges[number]
        if edge.neighbour < polygon:
            continue
        a, b = right_end(edge), left_end(edge)
        steps = int(3.0 * distance(a, b) / lattice.step) + 1
        for step in range(steps):
            point = between(a, b, (step + 0.5) / steps)
            mine = _piece_under(scraps, lattice, polygon, point)
            other = _piece_under(scraps, lattice, edge.neighbour, point)
            if mine == NONE or other == NONE:
                continue
            mine, other = _root(pieces, mine), _root(pieces, other)
            if shape.area != mesh.polygons[edge.neighbour].area:
                if count + 2 <= len(pairs):
                    pairs[count], pairs[count + 1] = mine, other
                    count += 2
            elif pieces[mine].size < pieces[other].size:
                pieces[mine].root = other
            else:
                pieces[other].root = mine
    return count


@kernel
def cut(mesh: Mesh, lattice: Lattice, scraps: _Scraps, pairs: Ints) -> tuple[int, int, int]:
    """Returns the numbers of pieces (NONE if out of room), of cells, and of ``pairs`` written."""
    grid, width, used = mesh.grid, lattice.side * lattice.step, (0, 0)
    for row in range(row_at(grid, lattice.y), row_at(grid, lattice.y + width) + 1):
        for column in range(column_at(grid, lattice.x), column_at(grid, lattice.x + width) + 1):
            entry = first_entry(mesh, column, row)
            while entry != NONE:
                polygon = mesh.entries[entry].polygon
                if scraps.strip_of[polygon] == NONE:
                    used = _cut(mesh, lattice, polygon, scraps, used)
                    if used[0] == NONE:
                        return NONE, 0, 0
                entry = mesh.entries[entry].next

    pieces, paired, cells = scraps.pieces[: used[1]], 0, 0
    for index in range(len(pieces)):
        if index == 0 or pieces[index].polygon != pieces[index - 1].polygon:
            paired = _border(mesh, lattice, scraps, pieces[index].polygon, pairs, paired)
    for index in range(len(pieces)):
        if pieces[index].root == index:
            pieces[index].cell = cells
            cells += 1
    for index in range(len(pieces)):
        pieces[index].cell = pieces[_root(pieces, index)].cell
    return len(pieces), cells, paired


@inline
def _lead(patch: Patch, start: int, end: int) -> None:
    cell = patch.cells[start]
    for way in range(cell.ways):
        if patch.ways[start, way] == end:
            return
    if cell.ways < WAYS and start != end:
        length = span(point_at(patch.points, start), point_at(patch.points, end))
        patch.ways[start, cell.ways] = end
        patch.lengths[start, cell.ways] = max(length, _LEAST_LENGTH)
        cell.ways += 1


@inline
def _join(patch: Patch, pieces: Table[_Piece], a: int, b: int) -> None:
    for _ in range(0 if b == NONE else 2):
        _lead(patch, pieces[a].cell, pieces[b].cell)
        a, b = b, a


@inline
def _cut_corners(patch: Patch, cell: int) -> None:
    """Add the diagonals that two steps reach, without which distances would be Manhattan's."""
    side, square = patch.lattice.side, patch.cells[cell].square
    for way in range(patch.cells[cell].ways):
        between = patch.ways[cell, way]
        first = abs(patch.cells[between].square - square)
        for onward in range(patch.cells[between].ways if first == 1 or first == side else 0):
            end = patch.ways[between, onward]
            second = abs(patch.cells[end].square - patch.cells[between].square)
            if first + second == side + 1 and (second == 1 or second == side):
                _lead(patch, cell, end)


@kernel
def assemble(mesh: Mesh, scraps: _Scraps, count: int, pairs: Ints, patch: Patch) -> None:
    """Make the cells of the first ``count`` pieces, and the ways between them."""
    lattice, pieces = patch.lattice, scraps.pieces
    for index in range(count):
        piece = pieces[index]
        cell, points = patch.cells[piece.cell], patch.points
        cell.size += piece.size
        if piece.root == index:
            at = Vec2(lattice.x + piece.x, lattice.y + piece.y)
            points[piece.cell, 0], points[piece.cell, 1] = at
            points[piece.cell, 2] = ground_height(mesh, piece.polygon, at)
            cell.square, cell.area = piece.square, mesh.polygons[piece.polygon].area
            cell.next, patch.heads[piece.square] = patch.heads[piece.square], piece.cell

    for index in range(count):
        piece = pieces[index]
        row, column = divmod(piece.square, lattice.side)
        for north in range(2):
            beside = _piece_at(scraps, piece.polygon, column + 1 - north, row + north)
            _join(patch, pieces, index, beside)
    for index in range(0, len(pairs), 2):
        _join(patch, pieces, pairs[index], pairs[index + 1])
    for index in range(len(mesh.links)):
        link = mesh.links[index]
        start = _piece_under(scraps, lattice, link.polygon, Vec2(link.ax, link.ay))
        end = _piece_under(scraps, lattice, link.neighbour, Vec2(link.bx, link.by))
        if link.open and start != NONE and end != NONE:
            _lead(patch, pieces[start].cell, pieces[end].cell)
    for number in range(len(patch.cells)):
        _cut_corners(patch, number)


class Bench(NamedTuple):
    """Scratch for cutting. What an earlier cut left in it never affects a result."""

    pieces: Table[_Piece]
    strips: Table[_Strip]
    pairs: Ints


def new_bench(room: int = 2 * _MOST_CELLS) -> Bench:
    """Room for so many pieces."""
    return Bench(table(_Piece, room), table(_Strip, room), np.zeros(room, np.int32))


def patch_of(mesh: Mesh, centre: Inner, radius: float, bench: Bench, zeros: Zeros) -> Patch:
    """The ground within a radius of a point, on every storey."""
    step = max(_FINEST, 2 * radius / _SQUARES_ACROSS)
    corners = np.zeros((_OUTLINES * (int(mesh.polygons["count"].max()) + 8), 2))
    while True:
        half = math.ceil(radius / step) + 1
        x, y = ((round(part / step) - half + _SKEW) * step for part in centre[:2])
        lattice, pairs = Lattice(x, y, step, 2 * half), bench.pairs
        unseen = np.full(len(mesh.polygons), NONE, np.int32)
        scraps = _Scraps(bench.pieces, bench.strips, unseen, corners)
        pieces, cells, paired = unchecked(cut)(mesh, lattice, scraps, pairs)
        if pieces == NONE or paired == len(pairs):
            bench = new_bench(4 * len(pairs))
        elif cells > _MOST_CELLS and step < radius / 4:
            step *= 1.5
        else:
            patch = empty_patch(lattice, cells, zeros)
            unchecked(assemble)(mesh, scraps, pieces, pairs[:paired], patch)
            return patch


def empty_patch(lattice: Lattice, cells: int, zeros: Zeros = np.zeros) -> Patch:
    """Room for this many cells."""
    return Patch(
        lattice,
        zeros((cells,), dtype_of(Cell)),
        zeros((cells,), dtype_of(Chance)),
        zeros((cells, 3), np.float64),
        zeros((cells, WAYS), np.int32),
        zeros((cells, WAYS), np.float32),
        np.full(lattice.side**2, NONE, np.int32),
    )
