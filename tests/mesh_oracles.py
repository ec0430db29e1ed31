"""Independent answers about navigation meshes, and random levels to ask about."""

import math

import numpy as np
import shapely
from shapely import affinity

import lurker


def read_grid(path):
    """A Moving AI map as a boolean array, True for wall."""
    rows = path.read_text().split()[7:]
    return np.array([[cell not in ".GS" for cell in row] for row in rows])


def floor_of(solid):
    """The open cells of a small grid."""
    rows, columns = np.nonzero(~solid)
    return shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)).simplify(0)


def random_shape(rng, size):
    """A turned box, a triangle or an L, somewhere in a square."""
    w, h = rng.uniform(0.3, 4.0, 2)
    corners = [
        [(0, 0), (w, 0), (w, h), (0, h)],
        [(0, 0), (w, 0), (w / 3, h)],
        [(0, 0), (w, 0), (w, h / 3), (w / 3, h / 3), (w / 3, h), (0, h)],
    ][rng.integers(3)]
    turned = affinity.rotate(shapely.Polygon(corners), rng.uniform(0, 360))
    return affinity.translate(turned, *rng.uniform(0, size, 2))


def corners_of(shape):
    return np.array(shape.exterior.coords[:-1])


def random_level(seed, size=20.0, count=18):
    """A room with overlapping obstacles, and its floor."""
    rng = np.random.default_rng(seed)
    room, shapes = shapely.box(0, 0, size, size), [random_shape(rng, size) for _ in range(count)]
    level = lurker.Level.from_polygons(corners_of(room), [corners_of(each) for each in shapes])
    return level, room.difference(shapely.union_all(shapes))


def union_of(outlines):
    """The ground that a mesh's polygons cover."""
    return shapely.union_all([shapely.Polygon(outline) for outline in outlines], grid_size=1e-9)


class Sightlines:
    """Shortest distances by brute force, over the graph of all corners that see one another."""

    def __init__(self, ground):
        self.ground = ground.buffer(1e-8, join_style="mitre")
        shapely.prepare(self.ground)
        self.corners = np.unique(shapely.get_coordinates(ground.simplify(1e-9)), axis=0)
        self.table = np.array([self._gaps(corner) for corner in self.corners])

    def _gaps(self, point, others=None):
        others = self.corners if others is None else others
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(point, others), axis=1))
        gaps = np.linalg.norm(others - point, axis=1)
        return np.where(shapely.covers(self.ground, lines) | (gaps == 0), gaps, math.inf)

    def distance(self, start, goal):
        start, goal = np.array(start), np.array(goal)
        known, done = self._gaps(start), np.zeros(len(self.corners), bool)
        while not done.all():
            corner = np.flatnonzero(~done)[known[~done].argmin()]
            done[corner], known = True, np.minimum(known, known[corner] + self.table[corner])
        return min(self._gaps(start, goal[None])[0], (known + self._gaps(goal)).min())


def flooded(solid, start):
    """The cells (column, row) that can be reached from one, never diagonally."""
    seen, waiting = {start}, [start]
    while waiting:
        x, y = waiting.pop()
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            inside = 0 <= cell[0] < solid.shape[1] and 0 <= cell[1] < solid.shape[0]
            if inside and cell not in seen and not solid[cell[1], cell[0]]:
                seen.add(cell)
                waiting.append(cell)
    return seen


def outlines_of(mesh):
    """The polygons in use of an inner mesh, as arrays of (x, y)."""
    points = np.column_stack([mesh.edges["ax"], mesh.edges["ay"]])
    spans = mesh.polygons[["first", "count"]].tolist()
    return [points[first : first + count] for first, count in spans if count]


def edges_in_use(mesh):
    spans = mesh.polygons[["first", "count"]].tolist()
    return np.concatenate([np.arange(first, first + count) for first, count in spans])


def check_joins(mesh):
    """Assert that the edges of a flat inner mesh pair up, and that its walls are real ones."""
    rows = edges_in_use(mesh)
    assert len(np.unique(rows)) == len(rows)
    edges = mesh.edges[rows]
    joined = edges["neighbour"] >= 0
    twins = mesh.edges[edges["twin"][joined]]
    assert np.array_equal(twins["twin"], rows[joined])
    assert np.array_equal(twins["polygon"], edges["neighbour"][joined])
    assert np.allclose(twins["ax"], edges["bx"][joined], rtol=0, atol=1e-6)
    assert np.allclose(twins["ay"], edges["by"][joined], rtol=0, atol=1e-6)
    walls = np.hypot(edges["bx"] - edges["ax"], edges["by"] - edges["ay"])[~joined].sum()
    ground = union_of(outlines_of(mesh)).buffer(1e-7, join_style="mitre")
    assert math.isclose(walls, ground.length, abs_tol=1e-2)


def quads(*faces):
    """Vertices and triangles for faces of four corners each."""
    triangles = np.arange(len(faces))[:, None, None] * 4 + [(0, 1, 2), (0, 2, 3)]
    return np.reshape(faces, (-1, 3)).astype(float), triangles.reshape(-1, 3)


def two_storeys(ready_made):
    """Floors at 0 and 3, both 10 by 6, and a ramp that goes out east and comes back. z is up."""
    mesh = quads(
        [(0, 0, 0), (10, 0, 0), (10, 6, 0), (0, 6, 0)],
        [(10, 0, 0), (16, 0, 1.5), (16, 2.5, 1.5), (10, 2.5, 0)],
        [(16, 0, 1.5), (19, 0, 1.5), (19, 6, 1.5), (16, 6, 1.5)],
        [(10, 3.5, 3), (16, 3.5, 1.5), (16, 6, 1.5), (10, 6, 3)],
        [(0, 0, 3), (10, 0, 3), (10, 6, 3), (0, 6, 3)],
    )
    return lurker.Level.from_triangles(*mesh, up="z", navmesh=mesh if ready_made else None)
