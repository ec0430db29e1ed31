"""A small modelling kit: boxes, tubes, turned shapes and sheets, and ways to put them together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripod_attack._village.ground import grid_triangles
from tripod_attack._village.plan import Floats, Point
from tripod_attack._village.slabs import FACES, Finish, Slab, corners

REPEAT = 2.0  # metres that a texture covers


class Mesh(NamedTuple):
    """Triangles with one texture. A colour's fourth number is how much it shines by itself."""

    texture: str
    points: Floats
    normals: Floats
    uvs: Floats
    colours: Floats
    triangles: NDArray[np.int64]


class Model:
    """Some meshes that move together. Every method returns a new model."""

    def __init__(self, meshes: Iterable[Mesh] = ()) -> None:
        self.meshes = list(meshes)

    def __add__(self, other: Model) -> Model:
        return Model(self.meshes + other.meshes)

    def at(self, x: float, y: float, z: float) -> Model:
        """Moved."""
        return Model(mesh._replace(points=np.add(mesh.points, (x, y, z))) for mesh in self.meshes)

    def turned(self, z: float = 0.0, *, x: float = 0.0, y: float = 0.0) -> Model:
        """Turned by degrees about x, then y, then z."""
        turn = np.eye(3)
        for degrees, (a, b) in ((x, (1, 2)), (y, (2, 0)), (z, (0, 1))):
            cos, sin, step = (
                math.cos(math.radians(degrees)),
                math.sin(math.radians(degrees)),
                np.eye(3),
            )
            step[[a, a, b, b], [a, b, a, b]] = cos, sin, -sin, cos
            turn = turn @ step
        return Model(
            mesh._replace(points=mesh.points @ turn, normals=mesh.normals @ turn)
            for mesh in self.meshes
        )

    def scaled(self, by: float | Point) -> Model:
        """Stretched about the origin."""
        return Model(
            mesh._replace(points=mesh.points * by, normals=unit(mesh.normals / by))
            for mesh in self.meshes
        )

    def glowing(self, strength: float = 1.0) -> Model:
        """Shining in its own colour."""
        return Model(
            mesh._replace(colours=mesh.colours * (1, 1, 1, 0) + (0, 0, 0, strength))
            for mesh in self.meshes
        )

    def around(self, count: int) -> Model:
        """Copies spread evenly about the z axis."""
        return together(self.turned(360 * index / count) for index in range(count))

    def merged(self) -> Model:
        """The same, with one mesh for each texture."""
        groups: dict[str, list[Mesh]] = {}
        for mesh in self.meshes:
            groups.setdefault(mesh.texture, []).append(mesh)
        return Model(_joined(meshes) for meshes in groups.values())


def _joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes[:-1])])
    return Mesh(
        meshes[0].texture,
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        np.concatenate([mesh.colours for mesh in meshes]),
        np.concatenate([m.triangles + start for m, start in zip(meshes, starts, strict=True)]),
    )


def together(models: Iterable[Model]) -> Model:
    """Many models as one."""
    return Model(mesh for model in models for mesh in model.meshes).merged()


def unit(vectors: Floats) -> Floats:
    """Vectors of length 1."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))


def quads(texture: str, points: Floats, tints: ArrayLike, uvs: Floats | None = None) -> Model:
    """Flat faces from anticlockwise corners, (n, 4, 3). Each shows the whole texture by default."""
    count = len(points)
    normals = unit(np.cross(points[:, 2] - points[:, 0], points[:, 3] - points[:, 1]))
    colours = np.zeros((count, 4, 4))
    colours[..., :3] = np.reshape(tints, (-1, 1, 3))
    mapped = np.zeros((count, 4, 2)) + ([(0, 0), (1, 0), (1, 1), (0, 1)] if uvs is None else uvs)
    triangles = (np.arange(count)[:, None] * 4 + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
    parts = points.reshape(-1, 3), normals.repeat(4, 0), mapped.reshape(-1, 2)
    return Model([Mesh(texture, *parts, colours.reshape(-1, 4), triangles)])


def slab_model(slabs: Sequence[Slab]) -> Model:
    """The faces of slabs, with textures that run on from one to the next."""
    points = corners(slabs)
    ahead = unit((points[:, 1] - points[:, 0]) * (1, 1, 0))[:, None]
    along = (points * ahead).sum(axis=2)
    across = points[..., 1] * ahead[..., 0] - points[..., 0] * ahead[..., 1]
    up = points[..., 2]
    hidden = _hidden_faces(points).tolist()
    parts = []
    for side, (name, face) in enumerate(FACES.items()):
        if name in ("top", "bottom"):
            uvs = np.stack([across, along + up * 0.4], axis=-1)
        else:
            uvs = np.stack([along if name in ("left", "right") else across, up], axis=-1)
        groups: dict[Finish, list[int]] = {}
        for index, slab in enumerate(slabs):
            finish = slab.lining if name == "left" and slab.lining else slab.finish
            if finish and not hidden[index][side]:
                groups.setdefault(finish, []).append(index)
        for finish, chosen in groups.items():
            faces = np.ix_(chosen, face)
            parts.append(quads(finish.texture, points[faces], finish.tint, uvs[faces] / REPEAT))
    return together(parts)


def _hidden_faces(points: Floats) -> NDArray[np.bool_]:
    """For each slab and face, whether it lies exactly against another: half of those in a wall."""
    faces = points[:, list(FACES.values())]
    boxes = np.concatenate([faces.min(axis=2), faces.max(axis=2)], axis=-1).reshape(-1, 6)
    keys = np.round(boxes * 500 + 0.123) @ np.sqrt([2, 3, 5, 7, 11, 13])
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(counts[which] == 2).reshape(len(points), len(FACES))


def box(finish: Finish, size: Point, at: Point = (0, 0, 0)) -> Model:
    """A box that stands on ``at``."""
    (length, width, height), (x, y, z) = size, at
    ends = (x - length / 2, y), (x + length / 2, y)
    return slab_model([Slab(*ends, width, (z, z), (z + height, z + height), finish)])


def sheet(finish: Finish, grid: Floats, uvs: Floats, *, closed: bool = False) -> Model:
    """A smooth surface through a grid of points. ``closed`` joins its first and last columns."""
    rows, columns = grid.shape[:2]
    sideways = np.gradient(grid, axis=1)
    if closed:
        sideways[:, 0] = sideways[:, -1] = grid[:, 1] - grid[:, -2]
    normals = unit(np.cross(sideways, np.gradient(grid, axis=0)))
    colours = np.tile((*finish.tint, 0.0), (rows * columns, 1))
    flat = grid.reshape(-1, 3), normals.reshape(-1, 3), uvs.reshape(-1, 2)
    return Model([Mesh(finish.texture, *flat, colours, grid_triangles(rows, columns))])


def _skin(finish: Finish, rings: Floats) -> Model:
    girth = np.linalg.norm(np.diff(rings, axis=1), axis=2).sum(axis=1).max()
    run = np.cumsum([0, *np.linalg.norm(np.diff(rings[:, 0], axis=0), axis=1)])
    laps = round(girth / REPEAT) or girth / REPEAT
    uvs = np.stack(np.meshgrid(np.linspace(0, laps, rings.shape[1]), run / REPEAT), axis=-1)
    return sheet(finish, rings, uvs, closed=True)


def lathe(finish: Finish, outline: ArrayLike, sides: int = 10) -> Model:
    """A shape turned about z from (radius, height) pairs, listed from the bottom up."""
    radius, height = np.array(outline, dtype=float).T[:, :, None]
    angles = np.linspace(0, math.tau, sides + 1)
    radius = np.maximum(radius, 1e-4)
    parts = np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height)
    return _skin(finish, np.stack(parts, axis=-1))


def ball(finish: Finish, radius: float, sides: int = 8) -> Model:
    """A sphere about the origin."""
    angles = np.linspace(0, math.pi, sides // 2 + 2)
    return lathe(finish, radius * np.stack([np.sin(angles), -np.cos(angles)], axis=1), sides)


def tube(finish: Finish, path: ArrayLike, radii: ArrayLike, sides: int = 5) -> Model:
    """A pipe along a path. ``radii`` is one number, or several spread along its length."""
    spine, given = np.array(path, dtype=float), np.atleast_1d(np.array(radii, dtype=float))
    widths = np.interp(np.linspace(0, 1, len(spine)), np.linspace(0, 1, len(given)), given)
    widths = np.maximum(widths, 1e-3)  # a true point would have no normal
    ahead = unit(np.gradient(spine, axis=0))
    # The axis that the path runs least along gives a sideways direction that never flips.
    aside = unit(np.cross(ahead, np.eye(3)[abs(ahead).max(axis=0).argmin()]))
    angles = np.linspace(0, math.tau, sides + 1)[:, None]
    ring = aside[:, None] * np.cos(angles) + np.cross(ahead, aside)[:, None] * np.sin(angles)
    return _skin(finish, spine[:, None] + ring * widths[:, None, None])


def curve(*controls: Point, steps: int = 7) -> Floats:
    """Points along a Bézier curve."""
    share = np.linspace(0, 1, steps)[:, None]
    points = [np.array(point, dtype=float) for point in controls]
    while len(points) > 1:
        points = [a + (b - a) * share for a, b in itertools.pairwise(points)]
    return points[0]


def card(finish: Finish, width: float, height: float) -> Model:
    """An upright picture that stands on the origin and faces +y."""
    half = width / 2
    points = np.array([[(half, 0, 0), (-half, 0, 0), (-half, 0, height), (half, 0, height)]])
    return quads(finish.texture, points, finish.tint)
