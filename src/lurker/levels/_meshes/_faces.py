"""Splitting polygon faces, concave ones too, into triangles."""

from __future__ import annotations

import numpy as np
import shapely

from lurker._jit import Floats2, Floats3, Longs
from lurker.levels import _limits
from lurker.levels._files import damaged


def triangulate(vertices: Floats2, corners: Longs, sizes: Longs) -> tuple[Longs, Longs]:
    """Triangles that keep their faces' winding, and the face that each came from.

    ``corners`` holds the faces' vertex numbers end to end, and ``sizes`` how many each face has.
    """
    _limits.check_count(int(np.maximum(sizes - 2, 0).sum()), _limits.TRIANGLES, "triangles")
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(vertices):
        raise damaged(f"a face uses a vertex that is not among the {len(vertices):,} in the file")
    starts = np.cumsum(sizes) - sizes
    triangles, owners = [np.zeros((0, 3), dtype=np.int64)], [np.zeros(0, dtype=np.int64)]
    for size in np.unique(sizes[sizes >= 3]).tolist():
        numbers = np.flatnonzero(sizes == size)
        faces = corners[starts[numbers, None] + np.arange(size)]
        fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
        folded = _fan_folds(vertices[faces]) if size > 3 else np.zeros(len(faces), dtype=np.bool_)
        triangles.append(faces[~folded][:, fan].reshape(-1, 3))
        owners.append(np.repeat(numbers[~folded], size - 2))
        for number, face in zip(numbers[folded], faces[folded], strict=True):
            pieces = _concave(vertices[face])
            triangles.append(face[pieces if len(pieces) else fan])
            owners.append(np.full(len(triangles[-1]), number))
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    return np.concatenate(triangles)[order], owner[order]


def _blades(faces: Floats3) -> Floats3:
    """Twice the vector area of each triangle in a fan from each face's first corner."""
    spokes = faces[:, 1:] - faces[:, :1]
    return np.cross(spokes[:, :-1], spokes[:, 1:])


def _fan_folds(faces: Floats3) -> np.typing.NDArray[np.bool_]:
    """Whether a triangle fan would cover ground outside the face, as it can if that is concave."""
    with np.errstate(all="ignore"):
        blades = _blades(faces)
        normals = blades.sum(axis=1, keepdims=True)
        backwards = (blades * normals).sum(axis=2) < -1e-9 * (normals * normals).sum(axis=2)
    return np.asarray(backwards.any(axis=1))


def _concave(face: Floats2) -> Longs:
    """Triangles as positions in the face. There are none if the face crosses itself."""
    normal = _blades(face[None])[0].sum(axis=0)
    axis = int(np.abs(normal).argmax())
    flat = face[:, [(axis + 1) % 3, (axis + 2) % 3]]
    position = {point: index for index, point in enumerate(map(tuple, flat.tolist()))}
    # Modellers join a hole to its face by a doubled edge, which is not a valid ring as it stands.
    polygon = shapely.make_valid(shapely.Polygon(flat), method="structure", keep_collapsed=False)
    try:
        points = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon))
        found = [position[point] for point in map(tuple, points.tolist())]
    except (KeyError, shapely.errors.GEOSException):
        found = []
    triangles = np.array(found, dtype=np.int64).reshape(-1, 4)[:, :3]
    backwards = _blades(face[triangles])[:, 0] @ normal < 0
    triangles[backwards] = triangles[backwards, ::-1]
    return triangles
