"""Where a map's cells and objects appear on the screen, for each orientation."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._jit import Bools2, Floats, Floats2
from lurker.geometry._tracing import trace
from lurker.levels import _limits
from lurker.levels._tiled._cells import Span
from lurker.levels._tiled._schema import Map


class Projection:
    """An orthogonal map. Results are the editor's pixels, with y down."""

    usual_alignment = "bottomleft"

    def __init__(self, header: Map) -> None:
        self.header = header
        self.tile: Floats = np.array([header.tilewidth, header.tileheight], dtype=np.float64)

    def on_screen(self, points: Floats2) -> Floats2:
        """Where objects' own coordinates appear."""
        return points

    def boxes(self, cells: Floats2) -> Floats2:
        """The top left corner of the box round each cell, given as (column, row)."""
        return self._lattice(cells)

    def cell_at(self, points: Floats2) -> Floats2:
        """Roughly, the (column, row) of points on the screen."""
        origin, across, down = self._lattice(np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]))
        return np.asarray((points - origin) @ np.linalg.inv([across - origin, down - origin]))

    def areas(self, cells: Bools2, span: Span) -> list[BaseGeometry]:
        """The ground that some cells of a span cover."""
        first = (span.left, span.top)
        return [shapely.transform(trace(cells), lambda points: self._lattice(points + first))]

    def outline(self, span: Span) -> BaseGeometry:
        """The ground that all the cells of a span cover."""
        return shapely.transform(
            shapely.box(span.left, span.top, span.right, span.bottom), self._lattice
        )

    def _lattice(self, corners: Floats2) -> Floats2:
        return corners * self.tile


class Isometric(Projection):
    """Diamonds. Objects are stored along the diamond's axes, in units of a tile's height."""

    usual_alignment = "bottom"

    def on_screen(self, points: Floats2) -> Floats2:
        return self._lattice(points / self.header.tileheight)

    def boxes(self, cells: Floats2) -> Floats2:
        return self._lattice(cells) - (self.header.tilewidth / 2, 0)

    def _lattice(self, corners: Floats2) -> Floats2:
        column, row = corners.T
        halves: Floats2 = np.column_stack([column - row + self.header.height, column + row])
        return halves * self.tile / 2


class Staggered(Projection):
    """Hexagons, or diamonds as hexagons with no sides, with every other row or column shifted."""

    def __init__(self, header: Map) -> None:
        super().__init__(header)
        self._axis = 0 if header.staggeraxis == "x" else 1
        # The editor rounds these sizes down to even numbers, so that the cells meet.
        size = np.maximum(self.tile // 2 * 2, 2)
        long, wide = size[self._axis], size[1 - self._axis]
        side = min(header.hexsidelength, long) if header.orientation == "hexagonal" else 0
        tip, half = (long - side) // 2, wide / 2
        pitch = tip + side
        self._pitch: Floats = np.array([pitch, wide] if self._axis == 0 else [wide, pitch])
        along = [0, tip, pitch, pitch + tip, pitch, tip]
        across = [half, 0, 0, half, wide, wide]
        self._corners = np.column_stack([along, across] if self._axis == 0 else [across, along])

    def boxes(self, cells: Floats2) -> Floats2:
        shifted = cells[:, self._axis] % 2 == (self.header.staggerindex == "odd")
        corners = self._lattice(cells)
        corners[shifted, 1 - self._axis] += self._pitch[1 - self._axis] / 2
        return corners

    def areas(self, cells: Bools2, span: Span) -> list[BaseGeometry]:
        _limits.check_count(int(cells.sum()), _limits.SHAPES, "hexagonal or staggered wall tiles")
        corners = self.boxes(cell_numbers(cells, span))[:, None] + self._corners
        return list(np.asarray(shapely.polygons(corners)))

    def outline(self, span: Span) -> BaseGeometry:
        border = np.ones(span.shape, dtype=np.bool_)
        border[2:-2, 2:-2] = False
        ring = shapely.get_parts(shapely.union_all(self.areas(border, span)))
        return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(ring)))

    def _lattice(self, corners: Floats2) -> Floats2:
        return corners * self._pitch


def projection_of(header: Map) -> Projection:
    """The projection for a map's orientation."""
    kinds = {"orthogonal": Projection, "isometric": Isometric}
    return kinds.get(header.orientation, Staggered)(header)


def cell_numbers(cells: Bools2, span: Span) -> Floats2:
    """The (column, row) of each true cell of a span."""
    return (np.argwhere(cells)[:, ::-1] + (span.left, span.top)).astype(np.float64)
