"""Where a map's cells and objects appear on the screen, for each orientation."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._errors import BadValueError
from lurker._jit import Bools2, Floats, Floats2
from lurker.geometry._tracing import trace
from lurker.levels import _limits
from lurker.levels._tiled._cells import Span
from lurker.levels._tiled._schema import Map


class Projection:
    """An orthogonal map. Results are the editor's pixels, with y down.

    Attributes:
        tile: The map's tile size.
        anchor: The bottom left corner of a tile's picture, from its cell's point in ``boxes``.
        middle: The centre of a cell, from the same point.
    """

    usual_alignment = "bottomleft"

    def __init__(self, header: Map) -> None:
        self.header = header
        self.tile: Floats = np.array([header.tilewidth, header.tileheight], dtype=np.float64)
        self.anchor: Floats = self.tile * (0, 1)
        self.middle: Floats = self.tile / 2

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


class Oblique(Projection):
    """A sheared grid: each row starts ``skewx`` further right, and each column ``skewy`` lower.

    Shapes are sheared with it, but the pictures of tiles stay upright.
    """

    def __init__(self, header: Map) -> None:
        super().__init__(header)
        if header.skewx * header.skewy == header.tilewidth * header.tileheight:
            raise BadValueError(
                f"A skew of {header.skewx:g} by {header.skewy:g} flattens this map's cells to "
                "lines. Change it in the map's properties."
            )
        self._steps: Floats2 = np.array(
            [(header.tilewidth, header.skewy), (header.skewx, header.tileheight)], dtype=np.float64
        )
        self.anchor, self.middle = self._steps[1], self._steps.sum(axis=0) / 2

    def on_screen(self, points: Floats2) -> Floats2:
        return self._lattice(points / self.tile)

    def _lattice(self, corners: Floats2) -> Floats2:
        return np.asarray(corners @ self._steps)


class Staggered(Projection):
    """Hexagons, or diamonds as hexagons with no sides, with every other row or column shifted."""

    def __init__(self, header: Map) -> None:
        super().__init__(header)
        self._axis = 0 if header.staggeraxis == "x" else 1
        size = np.maximum(self.tile, 2)
        # Since 1.10.1, Tiled rounds only a cell's tips and its half width down to whole pixels.
        long, wide = size[self._axis], size[1 - self._axis] // 2 * 2
        side = min(header.hexsidelength, long) if header.orientation == "hexagonal" else 0
        tip, half = (long - side) // 2, wide / 2
        pitch = tip + side
        self._pitch: Floats = np.array([pitch, wide] if self._axis == 0 else [wide, pitch])
        along = [0, tip, pitch, pitch + tip, pitch, tip]
        across = [half, 0, 0, half, wide, wide]
        self._corners = np.column_stack([along, across] if self._axis == 0 else [across, along])
        extent = self._corners.max(axis=0)
        self.anchor, self.middle = extent * (0, 1), extent / 2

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
    kinds = {"orthogonal": Projection, "isometric": Isometric, "oblique": Oblique}
    return kinds.get(header.orientation, Staggered)(header)


def cell_numbers(cells: Bools2, span: Span) -> Floats2:
    """The (column, row) of each true cell of a span."""
    return (np.argwhere(cells)[:, ::-1] + (span.left, span.top)).astype(np.float64)
