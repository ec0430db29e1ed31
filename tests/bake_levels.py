"""3D levels made of boxes and sheets, z up. A part is an array of triangles, shape (n, 3, 3)."""

import numpy as np

import lurker


def quad(a, b, c, d):
    return np.array([[a, b, c], [a, c, d]], float)


def sheet(x0, y0, x1, y1, z=0.0, z1=None):
    """A floor that faces up. With ``z1`` it is a ramp that rises along x."""
    z1 = z if z1 is None else z1
    return quad((x0, y0, z), (x1, y0, z1), (x1, y1, z1), (x0, y1, z))


def wall(a, b, z0=0.0, z1=3.0):
    """A wall with no thickness, which faces right of a to b."""
    return quad((*a, z0), (*b, z0), (*b, z1), (*a, z1))


def flipped(part):
    return part[:, ::-1]


def box(x0, y0, z0, x1, y1, z1, *, bottom=True, top=True):
    ring = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
    faces = [wall(ring[n], ring[n + 1], z0, z1) for n in range(4)]
    faces += [sheet(x0, y0, x1, y1, z1)] * top + [flipped(sheet(x0, y0, x1, y1, z0))] * bottom
    return np.concatenate(faces)


def stairs(x, y0, y1, z, *, steps, rise, tread):
    """Solid steps that climb along x."""
    return np.concatenate(
        [
            box(x + n * tread, y0, z, x + (n + 1) * tread, y1, z + (n + 1) * rise)
            for n in range(steps)
        ]
    )


def terrain(height, width, depth, step):
    x, y = np.meshgrid(np.arange(0, width + step / 2, step), np.arange(0, depth + step / 2, step))
    p = np.stack([x, y, height(x, y)], axis=-1)
    a, b, c, d = p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def placed(points, degrees=0.0, offset=(0.0, 0.0, 0.0)):
    """Points or triangles, turned about z and then moved."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points, float) @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + offset


def arrays(*parts):
    vertices = np.concatenate(parts).reshape(-1, 3)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def level_of(*parts, **options):
    return lurker.Level.from_triangles(*arrays(*parts), up="z", **options)


def bake(*parts, radius=0.4, height=1.8, climb=0.4, slope=45):
    return level_of(*parts).navmesh(radius=radius, height=height, climb=climb, slope=slope)


def rolling(x, y):
    return 2.0 * np.sin(x / 23) * np.cos(y / 29) + 0.5 * np.sin(x / 7 + y / 11)


def house():
    """Two storeys and a roof, round the origin. A ramp leads to a doorway 1 m wide."""
    return np.concatenate(
        [
            box(-4, -4, -3, 4, 4, 0),
            sheet(-9, -1, -4, 1, -2.0, 0.0),
            box(-4, -4, 0, -3.8, -0.5, 6),
            box(-4, 0.5, 0, -3.8, 4, 6),
            box(-4, -0.5, 2.1, -3.8, 0.5, 6),
            box(3.8, -4, 0, 4, 4, 6),
            box(-4, -4, 0, 4, -3.8, 6),
            box(-4, 3.8, 0, 4, 4, 6),
            stairs(-2.2, 2.4, 3.8, 0, steps=15, rise=0.2, tread=0.28),
            box(-3.8, -3.8, 2.8, 3.8, 2.4, 3),
            box(2.0, 2.4, 2.8, 3.8, 3.8, 3),
            quad((-4.4, -4.4, 6), (4.4, -4.4, 6), (4.4, 0, 11), (-4.4, 0, 11)),
            quad((4.4, 4.4, 6), (-4.4, 4.4, 6), (-4.4, 0, 11), (4.4, 0, 11)),
        ]
    )


def village(width, depth, seed=0):
    """Rolling ground with a house and a crate on each 25 m plot, and a point upstairs in each."""
    random = np.random.default_rng(seed)
    parts, bedrooms = [terrain(rolling, width, depth, 2.0)], []
    for x in np.arange(12.5, width - 12, 25):
        for y in np.arange(12.5, depth - 12, 25):
            turn, base = random.uniform(0, 360), (x, y, rolling(x, y) + 0.8)
            parts += [placed(house(), turn, base), placed(box(7, -1, -3, 9, 1, 2), turn, base)]
            bedrooms.append(placed((0, 0, 3), turn, base))
    return np.concatenate(parts), np.array(bedrooms)
