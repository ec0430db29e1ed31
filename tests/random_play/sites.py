"""Random levels, each with its walls as shapely knows them. Units are metres, and z is up."""

import math
from typing import NamedTuple

import numpy as np
import shapely

import lurker

DECK = 3.0
"""The height of the upper storey of a 3D site."""
WALKERS, FLIERS, SHOTS, SIGHT = "walkers", "fliers", "shots", "sight"


class Solid(NamedTuple):
    """A shape that stops the bodies whose feet are between two heights."""

    shape: shapely.Geometry
    low: float = -math.inf
    high: float = math.inf
    stops: frozenset[str] = frozenset({WALKERS, FLIERS, SHOTS, SIGHT})
    tall: float = 0.0  # of a fixture in 3D


class Site(NamedTuple):
    """A square level. ``cells`` is its grid of walls by [row, column], if it has one.

    ``hollows`` stop nobody, but look like the inside of a solid, so a point there has no side.
    ``triangles`` are a 3D level's. ``up`` is the sign of y that is up in a side view, or else 0.
    """

    level: lurker.Level
    size: int
    walls: list[Solid]
    cells: np.ndarray | None = None
    hollows: tuple[Solid, ...] = ()
    triangles: np.ndarray | None = None
    up: int = 0

    @property
    def is_top_down(self):
        return self.triangles is None and not self.up

    def point(self, chance, near=None, spread=3.0):
        """A point at the height of a floor, in a wall or not."""
        if near is None:
            x, y = chance.uniform(0.01, self.size - 0.01), chance.uniform(0.01, self.size - 0.01)
        else:
            x, y = (part + chance.uniform(-spread, spread) for part in near[:2])
            x, y = (min(max(part, 0.01), self.size - 0.01) for part in (x, y))
        if self.level.dimensions == 2:
            return (x, y)
        upstairs = chance.random() < 0.4 if near is None else near[2] > DECK / 2
        return (x, y, DECK if upstairs and x > self.size / 2 else 0.0)

    def vector(self, chance, longest):
        turn, length = chance.uniform(0, math.tau), chance.uniform(0.05, 1) * longest
        return (length * math.cos(turn), length * math.sin(turn), 0.0)[: self.level.dimensions]


def grid(chance, size):
    """Rooms of wall cells, with gaps, and some loose cells."""
    cells = np.array([[chance.random() < 0.06 for _ in range(size)] for _ in range(size)])
    for line in range(6, size - 2, 7):
        cells[line, :] = [chance.random() < 0.7 for _ in range(size)]
        cells[:, line] = [chance.random() < 0.7 for _ in range(size)]
    return Site(lurker.Level.from_grid(cells), size, [_outside(size)], cells)


def slanted(chance, size):
    """Walls 2 to 15 cm thick at any angle, many of them in sharp corners, and some pits."""
    walls = _thin_walls(chance, shapely.box(0, 0, size, size), size * size // 45)
    corners = [(chance.uniform(0, size), chance.uniform(0, size)) for _ in range(size // 8)]
    pits = [shapely.box(x, y, x + chance.uniform(0.5, 2.5), y + 7) for x, y in corners]
    level = lurker.Level.from_polygons(
        _corners(shapely.box(0, 0, size, size)), map(_corners, walls), barriers=map(_corners, pits)
    )
    barriers = [Solid(pit, stops=frozenset({WALKERS})) for pit in pits]
    return Site(level, size, [_outside(size), *map(Solid, walls), *barriers])


def storeys(chance, size):
    """A deck over half of the floor, a ramp up to it, and thin walls on both storeys."""
    half = size / 2
    ramp = shapely.box(half - 6, 0, half, 3)
    faces = [
        [(0, 0, 0), (size, 0, 0), (size, size, 0), (0, size, 0)],
        [(half, 0, DECK), (size, 0, DECK), (size, size, DECK), (half, size, DECK)],
        [(half - 6, 0, 0), (half, 0, DECK), (half, 3, DECK), (half - 6, 3, 0)],
    ]
    solids, triangles = [_outside(size)], [_split(faces)]
    for z, west in ((0.0, 0), (DECK, half)):
        area = shapely.box(west, 0, size, size)
        for wall in _thin_walls(chance, area, int(area.area) // 70):
            if wall.distance(ramp) > 1 and area.covers(wall):
                triangles.append(prism(wall, z, z + 2.6))
                solids.append(Solid(wall, z - 0.5, z + 1.0))
    triangles = np.concatenate(triangles)
    numbers = np.arange(3 * len(triangles)).reshape(-1, 3)
    level = lurker.Level.from_triangles(triangles.reshape(-1, 3), numbers, up="z")
    return Site(level, size, solids, hollows=(Solid(ramp, high=0.01),), triangles=triangles)


def ledges(chance, size):
    """A side view, whose y runs either way: solid and one-way ledges, ladders, spikes and gaps."""
    tiles = np.full((size, size), ".")
    for row in range(4, size - 2, 3):
        for _ in range(size // 8):
            column = chance.randrange(size - 1)
            tiles[row, column : column + chance.randint(2, 7)] = chance.choice("##-")
            if chance.random() < 0.3:
                tiles[row : row + 3, column] = "H"
            elif tiles[row, column] == "#" and chance.random() < 0.4:
                tiles[row - 1, column] = chance.choice("#^")
    tiles[-1] = ["#" if chance.random() < 0.9 else "." for _ in range(size)]
    up = chance.choice([-1, 1])
    level = lurker.Level.from_grid([*map("".join, tiles)], side_view=True, y_up=up > 0)
    sides = [Solid(shapely.box(x, 0, x + 1, size)) for x in (-1, size)]
    return Site(level, size, sides, (tiles == "#")[::-up], up=up)


SITES = {"grid": grid, "slanted": slanted, "storeys": storeys, "ledges": ledges}


def prism(shape, bottom, top):
    """The sides and the top of a shape with four corners, as triangles that face outwards."""
    ring = _corners(shapely.orient_polygons(shape))
    pairs = zip(ring, [*ring[1:], ring[0]], strict=True)
    sides = [[(*a, bottom), (*b, bottom), (*b, top), (*a, top)] for a, b in pairs]
    return _split([[(*corner, top) for corner in ring], *sides])


def _split(quads):
    return np.array(quads, float)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


def _thin_walls(chance, area, count):
    west, south, east, north = area.bounds
    walls = []
    for _ in range(count):
        x, y = chance.uniform(west, east), chance.uniform(south, north)
        turn, half = chance.uniform(0, math.tau), chance.uniform(0.01, 0.075)
        for angle in (turn, turn + chance.uniform(0.2, 2.0))[: chance.randint(1, 2)]:
            length = chance.uniform(2, 7)
            end = (x + length * math.cos(angle), y + length * math.sin(angle))
            wall = shapely.LineString([(x, y), end]).buffer(half, cap_style="square")
            walls.append(wall.minimum_rotated_rectangle)
    return walls


def _outside(size):
    return Solid(shapely.box(-1, -1, size + 1, size + 1).difference(shapely.box(0, 0, size, size)))


def _corners(polygon):
    return list(polygon.exterior.coords)[:-1]
