"""Random levels for the tests of rays, each with an answer that does not come from Lurker."""

import numpy as np
import shapely
import trimesh

import lurker


def blob(random, centre, size):
    """A star-shaped outline, usually concave."""
    count = random.integers(4, 9)
    turns = (np.arange(count) + random.uniform(0, 0.9, count)) * (2 * np.pi / count)
    radii = random.uniform(0.3, 1, (count, 1)) * size
    return centre + np.column_stack([np.cos(turns), np.sin(turns)]) * radii


def all_but(floor):
    return shapely.box(-1000, -1000, 1000, 1000).difference(floor)


def walls_of(solid):
    """A grid's walls as one shape, the outside included."""
    rows, columns = np.nonzero(~solid)
    return all_but(shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)))


def random_grid(random):
    """A level of 20 by 20, and all that blocks sight in it."""
    solid = random.random((20, 20)) < 0.15
    return lurker.Level.from_grid(solid), walls_of(solid)


def random_polygons(random):
    """A level of about 20 by 20 with overlapping walls, cover and glass, and what blocks sight."""
    outline = blob(random, 10, 18)
    walls, cover, glass = (
        [blob(random, random.uniform(0, 20, 2), 2.5) for _ in range(count)] for count in (12, 6, 6)
    )
    level = lurker.Level.from_polygons(outline, walls, cover=cover, barriers=glass)
    opaque = [all_but(shapely.Polygon(outline)), *map(shapely.Polygon, walls + cover)]
    return level, shapely.union_all(opaque)


def lines(starts, ends):
    return shapely.linestrings(np.stack([starts, ends], axis=1)[:, :, :2])


def box(low, high):
    return trimesh.creation.box(bounds=[low, high])


def level_of(*meshes, **options):
    """A z-up level."""
    mesh = trimesh.util.concatenate(meshes)
    return lurker.Level.from_triangles(mesh.vertices, mesh.faces, up="z", **options)


def first_crossings(corners, starts, ends):
    """For each line, the share at which it first meets a triangle, or infinity. By brute force."""
    a, b, c = corners.transpose(1, 0, 2)
    shares = []
    for start, end in zip(starts, ends, strict=True):
        sides = np.stack([b - a, c - a, np.broadcast_to(start - end, a.shape)], axis=2)
        u, v, share = np.linalg.solve(sides, (start - a)[:, :, None])[:, :, 0].T
        met = (u >= 0) & (v >= 0) & (u + v <= 1) & (share >= 0) & (share <= 1)
        shares.append(share[met].min(initial=np.inf))
    return np.array(shares)
