"""A 2D level in the game's units, and its conversion to the inner form."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._jit import Bools2, Floats2
from lurker.geometry._frame import Frame
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.geometry._shapes import Cells, Plan, SideParts, Track
from lurker.geometry._tracing import trace
from lurker.levels import _limits

Pair = tuple[float, float]

ONE_WAY, LADDER, HAZARD, MOVING = 32, 64, 128, 256
"""The roles that only the parts of a side view have, as bits beyond those of the layers."""

NO_FLOOR = "The walls cover the whole level, so there is no floor. Check which parts are walls."


@dataclass(frozen=True)
class Grid:
    """Cells that are walls. Cell ``[row, column]`` starts at ``corner + (column, row) * step``."""

    solid: Bools2
    corner: Pair
    step: Pair

    def area(self, cells: Bools2) -> BaseGeometry:
        """The ground that the given cells of this grid cover."""
        return shapely.transform(trace(cells), lambda points: points * self.step + self.corner)

    def is_like(self, other: Grid) -> bool:
        """Whether both have their cells in the same places."""
        same_size = self.solid.shape == other.solid.shape
        return same_size and (self.corner, self.step) == (other.corner, other.step)

    def outline(self) -> BaseGeometry:
        """The rectangle round all of the cells."""
        far = np.multiply(self.solid.shape[::-1], self.step) + self.corner
        return shapely.box(*np.minimum(self.corner, far), *np.maximum(self.corner, far))


@dataclass
class Drawing:
    """What a 2D reader found. ``shapes`` holds the polygons that have each role."""

    outline: BaseGeometry
    grid: Grid | None = None
    shapes: dict[int, list[BaseGeometry]] = field(
        default_factory=lambda: {
            role: [] for role in (WALL, COVER, BARRIER, ONE_WAY, LADDER, HAZARD)
        }
    )
    tracks: list[Track] = field(default_factory=list)

    def add(self, role: int, shapes: Sequence[BaseGeometry]) -> None:
        """Add shapes to each layer whose bit is in ``role``."""
        for layer, found in self.shapes.items():
            if role & layer:
                found.extend(shapes)
                _limits.check_count(len(found), _limits.SHAPES, "wall shapes")

    def add_cells(self, role: int, cells: Grid) -> None:
        """Add cells. Walls that lie on the drawing's own grid join it, and so can be dug out."""
        grid = self.grid
        if role == WALL and grid is not None and grid.is_like(cells):
            np.logical_or(grid.solid, cells.solid, out=grid.solid)
        elif role == ONE_WAY:
            # Rows are kept apart, since one that lies on another has a top of its own.
            odd = np.arange(len(cells.solid))[:, None] % 2 == 1
            self.add(role, [cells.area(cells.solid & odd), cells.area(cells.solid & ~odd)])
        else:
            self.add(role, [cells.area(cells.solid)])

    def flipped(self, height: float) -> Drawing:
        """The drawing with each y replaced by ``height - y``."""

        def flip(points: Floats2) -> Floats2:
            return points * (1, -1) + (0, height)

        grid = self.grid
        if grid is not None:
            (x, y), (across, down) = grid.corner, grid.step
            grid = Grid(grid.solid, (x, height - y), (across, -down))
        shapes = {
            layer: list(shapely.transform(np.array(found, dtype=object), flip))
            for layer, found in self.shapes.items()
        }
        tracks = [_moved(track, flip) for track in self.tracks]
        return Drawing(shapely.transform(self.outline, flip), grid, shapes, tracks)


def make_plan(
    drawing: Drawing, units_per_metre: float, *, needs_floor: bool = True, side: int = 0
) -> tuple[Plan, Frame]:
    """Convert to metres, and cut the walls out of the floor. ``side`` is a ``Frame``'s."""
    scale = number(units_per_metre, "units_per_metre", least=1e-9, most=1e9)
    frame = replace(_frame(drawing.outline, scale), side=side)
    _limits.check_count(sum(map(len, drawing.shapes.values())), _limits.SHAPES, "wall shapes")

    def inward(points: Floats2) -> Floats2:
        return (points - frame.origin[:2]) / scale

    def merged(shapes: Sequence[BaseGeometry]) -> BaseGeometry:
        return _union(list(shapely.transform(np.array(shapes, dtype=object), inward)))

    outline = floor = merged([drawing.outline])
    walls = merged(drawing.shapes[WALL])
    cells = None
    if (grid := drawing.grid) is not None:
        if drawing.outline.equals(grid.outline()):
            floor = shapely.transform(grid.area(~grid.solid), inward)
        else:
            floor = outline.difference(shapely.transform(grid.area(grid.solid), inward))
        x, y = inward(np.array([grid.corner]))[0].tolist()
        solid = np.array(grid.solid, order="C")
        cells = Cells(solid, (x, y), (grid.step[0] / scale, grid.step[1] / scale), walls)
    if not walls.is_empty:
        floor = floor.difference(walls)
    if floor.is_empty and needs_floor:
        raise BadValueError(NO_FLOOR)
    cover, barriers = merged(drawing.shapes[COVER]), merged(drawing.shapes[BARRIER])
    parts = None
    if side:
        ledges = [
            part for one in drawing.shapes[ONE_WAY] for part in shapely.get_parts(merged([one]))
        ]
        tracks = tracks_in(frame, drawing.tracks)
        ladders, hazards = merged(drawing.shapes[LADDER]), merged(drawing.shapes[HAZARD])
        parts = SideParts(shapely.GeometryCollection(ledges), ladders, hazards, tracks)
    return Plan(outline, floor, cover, barriers, cells, parts), frame


def side_of(side_view: bool, y_up: bool) -> int:
    """A ``Frame``'s ``side``."""
    return (1 if y_up else -1) if side_view else 0


def tracks_in(frame: Frame, tracks: Iterable[Track]) -> tuple[Track, ...]:
    """Tracks in the game's units, on the axes of a plan."""
    scale = frame.units_per_metre
    moved = (_moved(track, lambda ends: (ends - frame.origin[:2]) / scale) for track in tracks)
    inner = tuple(t._replace(width=t.width / scale, speed=t.speed / scale) for t in moved)
    way = sum(math.dist(track.a, track.b) + 1.0 for track in inner)
    _limits.check_count(int(way), _limits.TRACK_METRES, "metres of moving platforms' tracks")
    return inner


def _moved(track: Track, move: Callable[[Floats2], Floats2]) -> Track:
    a, b = map(tuple, move(np.array([track.a, track.b], np.float64)).tolist())
    return track._replace(a=a, b=b)


def _frame(outline: BaseGeometry, scale: float) -> Frame:
    left, low, right, high = outline.bounds
    across = max(right - left, high - low) / scale
    if not across <= _limits.METRES_2D:
        raise BadValueError(
            f"The level is {across:,.0f} m across, and the limit is {_limits.METRES_2D:,.0f} m. "
            "Set units_per_metre to the number of the game's units in a metre."
        )
    return Frame(None, scale, (float(math.floor(left)), float(math.floor(low)), 0.0))


def _union(shapes: list[BaseGeometry]) -> BaseGeometry:
    """One valid area from polygons that may overlap, or cross themselves."""
    parts = np.array(shapes, dtype=object)
    broken = ~shapely.is_valid(parts)
    parts[broken] = shapely.make_valid(parts[broken], method="structure", keep_collapsed=False)
    parts = parts[~shapely.is_empty(parts)]
    if len(parts) < 2:
        return parts[0] if len(parts) else shapely.Polygon()
    # A union leaves a vertex wherever two shapes met along a straight wall.
    return shapely.simplify(shapely.union_all(parts), 0.0)
